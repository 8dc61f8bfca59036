"""A saved technician: ranks and a bonus, with or without an item to build."""

from tinkerpress.engine.system import Inventors, Line
from tinkerpress.formatting import format_number, format_probability, format_signed
from tinkerpress.i18n import gettext, gettext_noop

from .forecast import Forecast, ForecastInput, validate_input
from .report import build_item_entries, format_mean_checks, format_work_time
from .rules import Technical


def _build_personal_entries(rules: Technical, inputs: ForecastInput) -> dict[str, object]:
    """Return the boxes that are known before the item is."""
    return {
        "ranks": inputs.ranks,
        "interval": rules.format_check_time(inputs.ranks),
        "bonus": format_signed(inputs.total_bonus),
        "crew": inputs.workers if inputs.workers > 1 else None,
        "leader": inputs.leader,
        **build_item_entries(inputs),
        "hit-points": inputs.hit_points,
    }


def _build_sample_jobs(rules: Technical) -> dict[str, dict[str, object]]:
    """Return items across the range of prices."""
    dcs = (10, 14, 18, 22, 26, 30)
    return {
        gettext("DC {dc}, {price}", dc=dc, price=rules.format_amount(rules.get_price(dc))): {
            "dc": dc
        }
        for dc in dcs
    }


def _summarize_forecast(rules: Technical, inputs: ForecastInput, forecast: Forecast) -> list[Line]:
    """Return the points, the work that they take, and the probability of a Quick Build."""
    return [
        (gettext("Points"), format_number(forecast.points)),
        (gettext("Average checks"), format_mean_checks(forecast)),
        (gettext("Average time"), format_work_time(rules, forecast.mean_hours)),
        (gettext("Quick Build"), format_probability(forecast.p_quick_build)),
    ]


INVENTORS = Inventors(
    personal_labels={
        "ranks": gettext_noop("Ranks in Technical"),
        "bonus": gettext_noop("Total bonus"),
    },
    build_personal_entries=_build_personal_entries,
    build_sample_jobs=_build_sample_jobs,
    sample_heading=gettext_noop("Item"),
    summarize_forecast=_summarize_forecast,
    validate_input=validate_input,
    job_fields=("dc", "price"),
    exclusive_fields=(("dc", "price"), ("levels_short", "higher_technology")),
)
