"""The Technical skill tables."""

from collections.abc import Iterator

from tinkerpress.engine.system import Line
from tinkerpress.engine.tables import Cell, Chart, Column, Row, Table, build_modifier_column
from tinkerpress.formatting import format_count, format_number, format_signed
from tinkerpress.i18n import gettext

from .forecast import ForecastInput, compute_forecast, forecast_work
from .rules import QuickCheck, Technical

_BONUSES = {f"bonus_{bonus}": bonus for bonus in range(0, 31, 5)}
_QUICK_DCS = range(2, 41, 2)


def _build_quick_row(dc: int, check: QuickCheck) -> Row:
    chances = {key: check.compute_probability(bonus) for key, bonus in _BONUSES.items()}
    return {"dc": dc, "minutes": check.minutes, **chances}


def build_tables(rules: Technical) -> list[Table]:
    """Return every table of the system, for these rules."""
    bands = rules.list_rank_bands()
    workers = {
        band.key: ForecastInput(band.typical, bonus=band.typical + rules.reference_bonus)
        for band in bands
    }
    rank_columns = [
        Column(
            f"{format_count(inputs.ranks, 'rank')} ({format_signed(inputs.total_bonus)})",
            "hours",
            key=key,
        )
        for key, inputs in workers.items()
    ]
    bonus_columns = [build_modifier_column(bonus, "chance", key) for key, bonus in _BONUSES.items()]
    dc_column, minutes = (
        Column(gettext("DC"), "number", key="dc"),
        Column(gettext("Minutes"), "number", key="minutes", short_label=gettext("Mins")),
    )
    note = gettext(
        "Average time for one worker. Each column stands for a band of ranks, with the total "
        "bonus in brackets (ranks {bonus}). A day is {hours}.",
        bonus=rules.format_rule("reference_bonus"),
        hours=rules.format_rule("working_day", "working hour"),
    )

    def compute_mean_hours(goal: int) -> dict[str, Cell]:
        return {
            key: forecast_work(rules, inputs, goal).mean_hours for key, inputs in workers.items()
        }

    return [
        Table(
            "intervals",
            gettext("Time per check"),
            [
                Column(gettext("Ranks"), key="ranks"),
                Column(gettext("Each check takes"), key="time"),
            ],
            lambda: [band._asdict() for band in bands],
            is_stored=False,
        ),
        Table(
            "prices",
            gettext("Price and points by purchase DC"),
            [
                dc_column,
                Column(gettext("Price"), "money", key="price"),
                Column(gettext("Points"), "number", key="points"),
            ],
            lambda: [
                {"dc": dc, "price": rules.get_price(dc), "points": rules.get_points(dc)}
                for dc in rules.PRINTED_DCS
            ],
            gettext(
                "Past the last row, each +{step} DC multiplies the price by {factor}.",
                step=rules.CYCLE,
                factor=rules.format_rule("price_growth"),
            ),
        ),
        Table(
            "working-time",
            gettext("Working time by DC and ranks"),
            [dc_column, *rank_columns],
            lambda: (
                {"dc": dc, **compute_mean_hours(rules.get_points(dc))} for dc in rules.PRINTED_DCS
            ),
            note,
            Chart("lines", list(workers)),
            hours_per_day=rules.working_day,
        ),
        Table(
            "quick-build",
            gettext("Quick Build odds by total bonus"),
            [
                Column(gettext("Purchase DC"), "number", key="dc", short_label=gettext("Item DC")),
                minutes,
                *bonus_columns,
            ],
            lambda: [_build_quick_row(dc, rules.get_quick_build(dc)) for dc in _QUICK_DCS],
            gettext(
                "The row is the item’s purchase DC, not the DC of the "
                "check. Between rows and columns, "
                "add 5% for each point of bonus and take off 5% for each point of DC."
            ),
        ),
        Table(
            "quick-fix",
            gettext("Quick Fix odds by total bonus"),
            [dc_column, minutes, *bonus_columns],
            lambda: [
                _build_quick_row(dc, rules.get_quick_fix(dc, hit_points=1)) for dc in _QUICK_DCS
            ],
            gettext("The DC is the hit points to mend or the purchase DC, whichever is higher."),
        ),
        Table(
            "repair-time",
            gettext("Repair time by hit points and ranks"),
            [Column(gettext("Hit points"), "number", key="hit_points"), *rank_columns],
            lambda: (
                {"hit_points": hit_points, **compute_mean_hours(hit_points)}
                for hit_points in (5, 10, 20, 30, 50, 75, 100, 200, 500)
            ),
            note,
            hours_per_day=rules.working_day,
        ),
    ]


def compute_reference_metrics(rules: Technical) -> Iterator[Line]:
    """Yield sample figures that depend on rules which no table shows."""
    ranks = rules.interval.novice.ranks
    forecast = compute_forecast(
        rules, ForecastInput(ranks, dc=18, bonus=11, levels_short=1, hit_points=30)
    )
    yield (
        gettext("Parts for a DC 18 item, a Progress Level short"),
        rules.format_amount(forecast.parts_price),
    )
    advanced = compute_forecast(rules, ForecastInput(ranks, dc=18, higher_technology=True))
    yield (
        gettext("Parts for a DC 18 item, with higher technology"),
        rules.format_amount(advanced.parts_price),
    )
    for dc in (18, 6):
        yield (
            gettext("Parts to repair a DC {dc} item", dc=dc),
            rules.format_amount(rules.get_price(rules.get_repair_dc(dc))),
        )
    if forecast.mending:
        checks = format_number(forecast.mending.medical.mean_checks or 0)
        yield gettext("Average checks for a medical repair of 30 hit points, at +11"), checks
