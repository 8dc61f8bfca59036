"""Saved Mad Science inventors, whose options are enough for a forecast."""

from tinkerpress.engine.system import Inventors, Line
from tinkerpress.formatting import format_dice, format_probability, format_signed
from tinkerpress.i18n import gettext, gettext_noop

from .forecast import Forecast, ForecastInput, compute_forecast
from .report import build_entries, build_idea_entries
from .rules import MadScience


def _build_personal_entries(rules: MadScience, inputs: ForecastInput) -> dict[str, object]:
    """Return the boxes that are known before the Creation is."""
    forecast = compute_forecast(rules, inputs)
    entries = build_entries(rules, inputs, forecast) | build_idea_entries(rules, inputs, forecast)
    if not inputs.abhorrent:
        del entries["abhorrent"]  # the GM has yet to judge
    return entries


def _build_sample_jobs(rules: MadScience) -> dict[str, dict[str, object]]:
    """Return the two kinds of Creation."""
    return {gettext("Ordinary"): {"abhorrent": False}, gettext("Abhorrent"): {"abhorrent": True}}


def _summarize_forecast(rules: MadScience, inputs: ForecastInput, forecast: Forecast) -> list[Line]:
    """Return the Ideas, the Construction roll and the probability of each result."""
    return [
        (gettext("Ideas"), f"{forecast.ideas}"),
        (gettext("Roll"), format_dice(2, 6) + format_signed(forecast.modifier)),
        *(
            (row.name, format_probability(forecast.outcomes[row.key]))
            for row in rules.list_results()
        ),
    ]


INVENTORS = Inventors(
    personal_labels={
        "cha": gettext_noop("Charisma modifier"),
        "intelligence": gettext_noop("Intelligence modifier"),
        "lab": gettext_noop("Invested in the lab"),
        "magic_user": gettext_noop("Magic-User"),
        "tinker": gettext_noop("Tinker"),
        "inspired": gettext_noop("Inspired last time"),
        "assistants": gettext_noop("Assistants"),
    },
    build_personal_entries=_build_personal_entries,
    build_sample_jobs=_build_sample_jobs,
    sample_heading=gettext_noop("Creation"),
    summarize_forecast=_summarize_forecast,
)
