"""The display names of Riveted's identifiers, for the Play page and the look-up."""

from tinkerpress.i18n import pgettext


def get_difficulty_labels() -> dict[str, str]:
    """Return the name of each difficulty, by its key in the rules."""
    return {
        "trivial": pgettext("difficulty", "Trivial"),
        "easy": pgettext("difficulty", "Easy"),
        "normal": pgettext("difficulty", "Normal"),
        "tricky": pgettext("difficulty", "Tricky"),
        "tough": pgettext("difficulty", "Tough"),
    }


def get_scale_labels() -> dict[str, str]:
    """Return the name of each step of `Riveted.LADDER`."""
    return {
        "instantly": pgettext("time scale", "Instantly"),
        "seconds": pgettext("time scale", "Seconds"),
        "minutes": pgettext("time scale", "Minutes"),
        "hours": pgettext("time scale", "Hours"),
        "days": pgettext("time scale", "Days"),
        "weeks": pgettext("time scale", "Weeks"),
        "months": pgettext("time scale", "Months"),
        "years": pgettext("time scale", "Years"),
        "decades": pgettext("time scale", "Decades"),
        "generations": pgettext("time scale", "Generations"),
        "centuries": pgettext("time scale", "Centuries"),
    }
