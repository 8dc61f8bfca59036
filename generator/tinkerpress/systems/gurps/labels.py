"""The display names of GURPS identifiers, for the Play page and the look-up."""

from tinkerpress.i18n import gettext, pgettext

from .rolls import Result
from .rules import Level


def get_level_labels() -> dict[Level, str]:
    """Return the name of each complexity, the simplest first."""
    return {
        "simple": pgettext("complexity", "Simple"),
        "average": pgettext("complexity", "Average"),
        "complex": pgettext("complexity", "Complex"),
        "amazing": pgettext("complexity", "Amazing"),
    }


def get_setting_labels() -> dict[str, str]:
    """Return the name of each variant, and of each choice of a setting."""
    return {
        "wiki": pgettext("variant", "wiki"),
        "scaled-testing": pgettext("variant", "scaled-testing"),
        "minutes": pgettext("unit of time", "minutes"),
        "hours": pgettext("unit of time", "hours"),
        "days": pgettext("unit of time", "days"),
        "months": pgettext("unit of time", "months"),
        "down": pgettext("rounding", "down"),
        "up": pgettext("rounding", "up"),
    }


def get_result_labels() -> dict[Result, str]:
    """Return the name of each result of a success roll."""
    return {
        "critical success": gettext("Critical success"),
        "success": gettext("Success"),
        "failure": gettext("Failure"),
        "critical failure": gettext("Critical failure"),
    }
