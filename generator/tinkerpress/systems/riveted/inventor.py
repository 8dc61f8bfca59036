"""A saved Riveted inventor: a Trait, with the difficulty left to the GM."""

from tinkerpress.engine.system import Inventors, Line
from tinkerpress.formatting import format_probability
from tinkerpress.i18n import gettext, gettext_noop

from .forecast import Forecast, ForecastInput
from .labels import get_difficulty_labels
from .rules import OUTCOMES, Riveted


def _build_personal_entries(rules: Riveted, inputs: ForecastInput) -> dict[str, object]:
    """Return the boxes that are known before the invention is."""
    return {"trait": inputs.trait}


def _build_sample_jobs(rules: Riveted) -> dict[str, dict[str, object]]:
    """Return a job of each difficulty."""
    return {label: {"difficulty": name} for name, label in get_difficulty_labels().items()}


def _summarize_forecast(rules: Riveted, inputs: ForecastInput, forecast: Forecast) -> list[Line]:
    """Return the probability of each outcome of the decisive rolls."""
    keys = ("planned", "different", "catastrophe")
    return [(gettext(OUTCOMES[key]), format_probability(forecast.stand[key])) for key in keys]


INVENTORS = Inventors(
    personal_labels={"trait": gettext_noop("Trait")},
    build_personal_entries=_build_personal_entries,
    build_sample_jobs=_build_sample_jobs,
    sample_heading=gettext_noop("Difficulty"),
    summarize_forecast=_summarize_forecast,
    job_fields=("difficulty", "scale"),
)
