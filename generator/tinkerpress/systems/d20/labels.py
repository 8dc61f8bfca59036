"""The display names of the Technical skill's identifiers."""

from tinkerpress.i18n import pgettext


def get_item_labels() -> dict[str, str]:
    """Return the name of each size and of each restriction."""
    return {
        "fine": pgettext("size", "Fine"),
        "diminutive": pgettext("size", "Diminutive"),
        "tiny": pgettext("size", "Tiny"),
        "small": pgettext("size", "Small"),
        "medium": pgettext("size", "Medium"),
        "large": pgettext("size", "Large"),
        "huge": pgettext("size", "Huge"),
        "gargantuan": pgettext("size", "Gargantuan"),
        "colossal": pgettext("size", "Colossal"),
        "none": pgettext("restriction", "None"),
        "licensed": pgettext("restriction", "Licensed"),
        "restricted": pgettext("restriction", "Restricted"),
        "military": pgettext("restriction", "Military"),
        "illegal": pgettext("restriction", "Illegal"),
    }
