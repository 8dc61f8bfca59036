"""The Mad Science look-up. Its template lists the result for every net modifier."""

from tinkerpress.engine.widgets.calculation import Lookup
from tinkerpress.engine.widgets.dropdowns import build_boolean_dropdown, build_number_dropdown
from tinkerpress.formatting import format_signed
from tinkerpress.i18n import gettext

_MODIFIERS = range(-5, 6)


def build_lookup() -> Lookup:
    """Return the drop-downs for the Construction roll."""
    dropdowns = {
        "charisma": build_number_dropdown(
            "a", gettext("Charisma modifier"), _MODIFIERS, 0, format_signed
        ),
        "abhorrent": build_boolean_dropdown("b", gettext("Abhorrent?")),
        "other": build_number_dropdown(
            "c", gettext("Other modifiers"), _MODIFIERS, 0, format_signed
        ),
    }
    return Lookup(dropdowns, None)
