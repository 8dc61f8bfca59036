"""A saved GURPS inventor: a skill and advantages, with or without an item in mind."""

from tinkerpress.engine.system import Inventors, Line
from tinkerpress.formatting import format_number
from tinkerpress.i18n import gettext, gettext_noop

from .entries import build_inventor_entries
from .forecast import Forecast
from .labels import get_level_labels
from .project import ForecastInput, validate_input
from .report import format_figures
from .rules import LEVELS, Gurps


def _build_personal_entries(rules: Gurps, inputs: ForecastInput) -> dict[str, object]:
    """Return the boxes that are known before the item is."""
    return build_inventor_entries(inputs) | {
        "skill": min(inputs.skill, inputs.related_skill or inputs.skill),
        "budget": None if inputs.budget is None else rules.format_amount(inputs.budget),
    }


def _build_sample_jobs(rules: Gurps) -> dict[str, dict[str, object]]:
    """Return an item of each complexity, at the price that the tables use."""
    prices = {name: rules.get_complexity(name).reference_price for name in LEVELS}
    return {
        f"{label}, {rules.format_amount(prices[name])}": {"complexity": name}
        for name, label in get_level_labels().items()
    }


def _summarize_forecast(rules: Gurps, inputs: ForecastInput, forecast: Forecast) -> list[Line]:
    """Return the targets, the verdict, and the cost and time of a working prototype."""
    formatted = format_figures(rules, forecast)
    return [
        (gettext("Concept target"), format_number(forecast.concept_target)),
        (gettext("Prototype target"), format_number(forecast.prototype_target)),
        (gettext("Verdict"), gettext(forecast.verdict)),
        (gettext("Typical cost"), formatted.get("median_cost", "—")),
        (gettext("Unlucky cost"), formatted.get("p90_cost", "—")),
        (gettext("Typical time"), formatted.get("median_days", "—")),
    ]


INVENTORS = Inventors(
    personal_labels={
        "skill": gettext_noop("Invention skill"),
        "related_skill": gettext_noop("Lowest related skill"),
        "operation": gettext_noop("Operation skill"),
        "gadgeteer": gettext_noop("Gadgeteer"),
        "quick": gettext_noop("Quick Gadgeteer"),
        "assistants": gettext_noop("Skilled assistants"),
        "budget": gettext_noop("Budget"),
    },
    build_personal_entries=_build_personal_entries,
    build_sample_jobs=_build_sample_jobs,
    sample_heading=gettext_noop("Item"),
    summarize_forecast=_summarize_forecast,
    validate_input=validate_input,
    job_fields=("price", "complexity", "program"),
    exclusive_fields=(("working_model", "exists"), ("higher_tl", "tl_above", "tl_below")),
)
