"""A Technical skill forecast in words, and on the worksheet."""

from collections.abc import Iterator

from msgspec.structs import replace

from tinkerpress.engine.system import Line, Report, Section
from tinkerpress.formatting import (
    format_count,
    format_dice,
    format_hours,
    format_number,
    format_probability,
    format_signed,
)
from tinkerpress.i18n import gettext

from .forecast import (
    CREW_SIZES,
    Forecast,
    ForecastInput,
    RepairForecast,
    WorkForecast,
    forecast_work,
)
from .labels import get_item_labels
from .rules import Technical


def format_work_time(rules: Technical, work_hours: float | None) -> str:
    """Return `work_hours` as text. None means that the work never ends."""
    return gettext("never") if work_hours is None else format_hours(work_hours, rules.working_day)


def _format_shortfall(rules: Technical, inputs: ForecastInput) -> str:
    """Return the DC modifier for the Progress Levels that the parts lack."""
    added = format_signed(inputs.levels_short * rules.parts.per_level_short)
    return rules.add_dagger(added, "parts.per_level_short") if inputs.levels_short else added


def _format_dc(rules: Technical, dc: int) -> str:
    return gettext("DC {dc}, {price}", dc=dc, price=rules.format_price(dc))


def format_mean_checks(work: WorkForecast) -> str:
    """Return the average number of checks in words."""
    return gettext("no end") if work.mean_checks is None else format_number(work.mean_checks)


def _suggest_improvements(
    rules: Technical, inputs: ForecastInput, forecast: Forecast
) -> Iterator[Line]:
    """Yield the changes that would shorten the job by enough to show, best first."""
    changes = {
        gettext("One more rank"): replace(inputs, ranks=inputs.ranks + 1, bonus=forecast.bonus + 1),
        gettext("Better tools or a feat (+2)"): replace(inputs, bonus=forecast.bonus + 2),
    }
    if inputs.size in (None, *CREW_SIZES):
        label = gettext("One more worker (Large or bigger)")
        changes[label] = replace(inputs, workers=inputs.workers + 1)
    times = [
        (forecast_work(rules, change, forecast.remaining_points).mean_hours, label)
        for label, change in changes.items()
    ]
    current_time = format_work_time(rules, forecast.mean_hours)
    for hours, label in sorted((hours, label) for hours, label in times if hours):
        time = format_work_time(rules, hours)
        if time != current_time and (forecast.mean_hours is None or hours < forecast.mean_hours):
            yield label, gettext("{time} on average", time=time)


def _format_verdict(rules: Technical, inputs: ForecastInput, forecast: Forecast) -> str:
    """Return the forecast in a sentence or two."""
    if inputs.leader == 0:
        return gettext("It can never progress: a Leader check of 0 caps every check at nothing.")
    if not forecast.possible:
        return gettext(
            "It can never progress: at {bonus} even a 20 adds nothing. "
            "The total bonus must be −19 or better.",
            bonus=format_signed(forecast.bonus),
        )
    time = format_work_time(rules, forecast.median_hours)
    if inputs.completed_points:
        return gettext("The rest of the build typically takes {time} of work.", time=time)
    text = gettext(
        "It will get built, typically in {time} of work, from {price} of parts.",
        time=time,
        price=rules.format_amount(forecast.parts_price),
    )
    if not forecast.p_quick_build:
        return text
    quick_build = gettext(
        "A Quick Build takes {time}, and each try has a chance of {chance}.",
        time=format_count(forecast.quick_build_minutes, "minute"),
        chance=format_probability(forecast.p_quick_build),
    )
    return f"{text} {quick_build}"


def _build_parts_section(rules: Technical, inputs: ForecastInput, forecast: Forecast) -> Section:
    lines = [(gettext("Item"), _format_dc(rules, forecast.dc))]
    if inputs.levels_short:
        lines.append((gettext("Parts fall short"), _format_shortfall(rules, inputs)))
    if inputs.higher_technology:
        lines.append((gettext("Higher technology"), rules.format_rule("parts.higher_technology")))
    lines.append((gettext("Parts"), _format_dc(rules, forecast.parts_dc)))
    if inputs.budget is not None:
        label = gettext("Within {budget}", budget=rules.format_amount(inputs.budget))
        lines.append((label, gettext("yes") if forecast.p_within_budget else gettext("no")))
    notes = []
    if inputs.completed_points:
        notes.append(gettext("The parts are already paid for."))
    elif forecast.parts_dc == forecast.dc:
        notes.append(gettext("By these rules, the parts cost as much as the item."))
    if inputs.restriction not in (None, "none"):
        notes.append(gettext("The parts have the same restriction as the item."))
    return Section(gettext("Parts"), lines, " ".join(notes))


def _build_crafting_section(rules: Technical, inputs: ForecastInput, forecast: Forecast) -> Section:
    roll = format_dice("", 20) + format_signed(forecast.bonus)
    if inputs.leader is not None:
        roll = gettext("{roll}, capped at {points}", roll=roll, points=inputs.leader)
    lines = [(gettext("Invention points"), format_number(forecast.points))]
    if inputs.completed_points:
        lines.append((gettext("Points that remain"), format_number(forecast.remaining_points)))
    lines += [
        (gettext("Each check"), f"{roll}, {rules.format_check_time(inputs.ranks)}"),
        (gettext("Workers"), f"{inputs.workers}"),
        (gettext("Checks, on average"), format_mean_checks(forecast)),
        (gettext("Typical time"), format_work_time(rules, forecast.median_hours)),
        (
            gettext("Unlucky time (9 in 10 are no worse)"),
            format_work_time(rules, forecast.p90_hours),
        ),
        (gettext("Average time"), format_work_time(rules, forecast.mean_hours)),
    ]
    notes = [gettext("A day is {hours}.", hours=rules.format_rule("working_day", "working hour"))]
    if (forecast.mean_hours or 0) > (forecast.p90_hours or 0) and lines[-1][1] != lines[-2][1]:
        notes.append(
            gettext("The average is above the unlucky time because a few runs are longer.")
        )
    return Section(gettext("Crafting"), lines, " ".join(notes))


def _build_quick_build_section(forecast: Forecast) -> Section:
    label = gettext("Chance to reach DC {dc}", dc=forecast.quick_build_dc)
    lines = [(label, format_probability(forecast.p_quick_build))]
    if not forecast.p_quick_build:
        return Section(gettext("Quick Build"), lines, gettext("Even a 20 falls short."))
    lines.append((gettext("Each try"), format_count(forecast.quick_build_minutes, "minute")))
    return Section(gettext("Quick Build"), lines)


def _build_repair_section(rules: Technical, repair: RepairForecast) -> Section:
    """Return the part of the report on mending and destroying."""
    quick_fix = gettext(
        "a chance of {chance}, {time} for each try",
        chance=format_probability(repair.p_quick_fix),
        time=format_count(repair.quick_fix_minutes, "minute"),
    )
    return Section(
        gettext("Repair or destroy"),
        [
            (gettext("Repair parts"), _format_dc(rules, repair.parts_dc)),
            (gettext("Checks, on average"), format_mean_checks(repair.repair)),
            (gettext("Time, on average"), format_work_time(rules, repair.repair.mean_hours)),
            (gettext("As medical repair"), format_work_time(rules, repair.medical.mean_hours)),
            (gettext("Quick Fix (DC {dc})", dc=repair.quick_fix_dc), quick_fix),
        ],
        gettext("Destroying it takes the same checks as repairing that many hit points."),
    )


def build_report(rules: Technical, inputs: ForecastInput, forecast: Forecast) -> Report:
    """Return the forecast in words."""
    return Report(
        gettext("d20 Technical skill: purchase DC {dc}", dc=forecast.dc),
        _format_verdict(rules, inputs, forecast),
        [
            _build_parts_section(rules, inputs, forecast),
            _build_crafting_section(rules, inputs, forecast),
            _build_quick_build_section(forecast),
            *([_build_repair_section(rules, forecast.mending)] if forecast.mending else []),
            Section(
                gettext("What helps most"), list(_suggest_improvements(rules, inputs, forecast))
            ),
        ],
    )


def build_item_entries(inputs: ForecastInput) -> dict[str, object]:
    """Return the boxes for the item's size and restriction."""
    labels = get_item_labels()
    return {
        "size": inputs.size and labels[inputs.size],
        "restriction": inputs.restriction and labels[inputs.restriction],
    }


def _count_p90_checks(inputs: ForecastInput, forecast: Forecast, task: WorkForecast) -> int | None:
    """Return the crew's total checks at the 90th percentile, or None if `task` never ends."""
    return task.p90_hours and task.p90_hours // forecast.check_hours * inputs.workers


def build_entries(rules: Technical, inputs: ForecastInput, forecast: Forecast) -> dict[str, object]:
    """Return the worksheet entries, by box name."""
    entries: dict[str, object] = {
        **build_item_entries(inputs),
        "dc": forecast.dc,
        "short": _format_shortfall(rules, inputs),
        "higher": rules.format_rule("parts.higher_technology")
        if inputs.higher_technology
        else format_signed(0),
        "parts-dc": forecast.parts_dc,
        "parts-price": rules.format_amount(forecast.parts_price),
        "price": rules.format_amount(forecast.price),
        "points": format_number(forecast.points),
        "ranks": inputs.ranks,
        "interval": rules.format_check_time(inputs.ranks),
        "bonus": format_signed(forecast.bonus),
        "checks": format_mean_checks(forecast),
        "time": format_work_time(rules, forecast.mean_hours),
        "crew": inputs.workers,
        "leader": inputs.leader,
        "quick-dc": forecast.quick_build_dc,
        "quick-minutes": forecast.quick_build_minutes,
        "quick-odds": format_probability(forecast.p_quick_build),
        "repair-dc": rules.get_repair_dc(forecast.dc),
        "hit-points": inputs.hit_points,
        "unlucky-checks": _count_p90_checks(inputs, forecast, forecast),
    }
    if inputs.completed_points:
        entries |= {"is-continued": True, "carried-points": format_number(inputs.completed_points)}
    if repair := forecast.mending:
        entries |= {
            "unlucky-repairs": _count_p90_checks(inputs, forecast, repair.repair),
            "fix-dc": repair.quick_fix_dc,
            "fix-minutes": repair.quick_fix_minutes,
            "fix-odds": format_probability(repair.p_quick_fix),
        }
    return entries
