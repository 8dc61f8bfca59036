"""The Riveted look-up. Its template lists the odds for every Trait and difficulty."""

from tinkerpress.engine.widgets.calculation import Lookup
from tinkerpress.engine.widgets.dropdowns import build_list_dropdown, build_number_dropdown
from tinkerpress.i18n import gettext

from .labels import get_difficulty_labels
from .tables import LEVELS


def build_lookup() -> Lookup:
    """Return the drop-downs for the Trait and the difficulty."""
    labels = (get_difficulty_labels()[level] for level in LEVELS)
    dropdowns = {
        "trait": build_number_dropdown("a", gettext("Trait"), range(1, 21), 12),
        "difficulty": build_list_dropdown(
            "b", gettext("Difficulty"), labels, LEVELS.index("normal")
        ),
    }
    return Lookup(dropdowns, None)
