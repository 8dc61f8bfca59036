"""A custom system's tables: the outcomes of each step, and the odds for each input."""

from collections.abc import Callable, Iterator
from functools import partial

from tinkerpress.engine.rules import Rules
from tinkerpress.engine.tables import Cell, Chart, Column, Kind, Row, Table
from tinkerpress.formatting import capitalize_first
from tinkerpress.i18n import gettext
lazy from tinkerpress.formats.markdown_text import strip_markdown

from .definition import Input, Procedure, Step, Value
from .forecast import Forecast
from .phrases import PhraseBuilder
from .wording import Wording, are_conditions_short
lazy from .lookup import count_values, sample_values

# Returns the forecast for the default inputs, with the given ones replaced.
type Forecaster = Callable[[dict[str, int]], Forecast]

_MAX_ROW_COUNT, _MAX_CHART_SERIES = 21, 5
# The operations of all the odds tables together, which take about 15 seconds.
_MAX_TABLE_WORK = 150_000_000


def list_sample_values(item: Input, max_count: int = _MAX_ROW_COUNT) -> list[int]:
    """Return every value of `item`, or up to `max_count` typical ones if it has more."""
    if item.choices:
        return list(dict.fromkeys(item.choices.values()))
    span = item.maximum - item.minimum
    if span < max_count:
        return list(range(item.minimum, item.maximum + 1))
    round_numbers = [digit * 10**power for power in range(13) for digit in (1, 2, 5)]
    if item.minimum >= 0 and span > 100 * max(1, item.minimum):
        values = [n for n in round_numbers if item.minimum <= n <= item.maximum]
        values = sorted(values, key=lambda n: max(n, item.default) / max(1, min(n, item.default)))
    else:
        step = next(n for n in round_numbers if span // n < max_count - 1)
        values = list(range(-(-item.minimum // step) * step, item.maximum + 1, step))
    return sorted({item.default, *values[: max_count - 1]})


def _build_outcome_table(wording: Wording, step: Step) -> Table:
    conditions = wording.describe_conditions(step)
    rows = [
        {
            "when": condition,
            "outcome": outcome.label,
            "effect": " ".join(
                [strip_markdown(outcome.text), *wording.describe_effects(step, outcome)]
            ).strip()
            or None,
        }
        for outcome, condition in zip(step.outcomes, conditions, strict=True)
    ]
    columns = [
        Column(gettext("Result") if step.dice else gettext("Case"), key="when"),
        Column(gettext("Outcome"), key="outcome"),
    ]
    if not are_conditions_short(conditions):
        # A sentence makes a poor row heading.
        columns = [columns[1], Column(gettext("When"), key="when")]
    if any(row["effect"] for row in rows):
        columns.append(Column(gettext("Effect"), key="effect"))
    title = gettext("{step}: outcomes", step=step.title)
    note = gettext("Use the first row that applies.")
    return Table(f"outcomes-{step.id}", title, columns, lambda: rows, note, is_stored=False)


def _build_value_table(
    procedure: Procedure, wording: Wording, value_id: str, value: Value
) -> Table:
    heading = capitalize_first(PhraseBuilder(procedure).describe_value(value.subject))
    columns = [Column(heading, key="keys"), Column(value.label, key="number")]
    rows = [{"keys": keys, "number": number} for keys, number in wording.list_table_entries(value)]
    return Table(f"values-{value_id}", value.label, columns, lambda: rows, is_stored=False)


def _build_odds_columns(procedure: Procedure) -> list[Column]:
    endings = procedure.endings.values()
    columns = [Column(ending.label, "chance", f"ending-{ending.id}") for ending in endings]
    columns.append(Column(gettext("Average rolls"), "number", "mean_rolls"))
    if procedure.has_time:
        label = gettext("Average time ({unit})", unit=procedure.time_unit_label)
        columns.append(Column(label, "number", "mean_time"))
    if procedure.has_cost:
        columns.append(Column(gettext("Average cost"), "money", "mean_cost"))
    return columns


def _iter_odds_rows(
    wording: Wording, item: Input | None, values: list[int], forecaster: Forecaster
) -> Iterator[Row]:
    for value in values:
        forecast = forecaster({item.id: value} if item else {})
        row: dict[str, Cell] = {f"ending-{name}": p for name, p in forecast.endings.items()}
        yield row | {
            "input": _get_row_heading(wording, item, value),
            "mean_rolls": forecast.mean_rolls,
            "mean_time": forecast.mean_time,
            "mean_cost": forecast.mean_cost,
        }


def _get_row_heading(wording: Wording, item: Input | None, value: int) -> Cell:
    if item is None:
        return gettext("Any")
    return value if item.kind == "integer" else wording.format_input(item, value)


def _build_odds_table(
    procedure: Procedure,
    wording: Wording,
    item: Input | None,
    forecaster: Forecaster,
    max_row_count: int,
) -> Table:
    """Return the odds for each value of `item`. It is None if the procedure has no inputs."""
    columns = _build_odds_columns(procedure)
    values = list_sample_values(item) if item else [0]
    if item and len(values) > max_row_count:
        values = sample_values(item, max_row_count)
    rows = partial(_iter_odds_rows, wording, item, values, forecaster)
    if item is None:
        return Table(
            "odds", gettext("The odds"), [Column(gettext("Project"), key="input"), *columns], rows
        )
    heading = Column(item.label, key="input")
    if item.kind == "integer":
        kind: Kind = "money" if item.is_money else "signed" if item.minimum < 0 else "number"
        heading = heading._replace(kind=kind)
    others = [
        f"{other.label}: {wording.format_input(other, other.default)}"
        for other in procedure.inputs.values()
        if other is not item
    ]
    notes = [gettext("It assumes {inputs}.", inputs="; ".join(others))] if others else []
    if len(values) < count_values(item):
        notes.append(gettext("Only typical values are listed."))
    chart = None
    if item is get_main_input(procedure):
        if 1 < len(procedure.endings) <= _MAX_CHART_SERIES:
            chart = Chart("shares", [column.key for column in columns if column.kind == "chance"])
        else:
            chart = Chart("bars", ["mean_time" if procedure.has_time else "mean_rolls"])
    title = gettext("Odds by {input}", input=item.label)
    return Table(f"odds-{item.id}", title, [heading, *columns], rows, " ".join(notes), chart)


def get_main_input(procedure: Procedure) -> Input | None:
    """Return the input to chart: the first that has several values, preferring a personal one."""
    items = [item for item in procedure.inputs.values() if item.minimum < item.maximum]
    return min(items, key=lambda item: (item.kind == "switch", not item.is_personal), default=None)


def build_tables(
    procedure: Procedure, rules: Rules, forecaster: Forecaster, forecast_work: int
) -> list[Table]:
    """Return the rules' tables, and then the odds tables with the charted one first."""
    wording, main_input = Wording(procedure, rules), get_main_input(procedure)
    items: list[Input | None] = [*procedure.inputs.values()] or [None]
    max_row_count = max(1, _MAX_TABLE_WORK // forecast_work // len(items))
    items.sort(key=lambda item: item is not main_input)
    return [
        *(
            _build_value_table(procedure, wording, i, v)
            for i, v in procedure.values.items()
            if v.entries
        ),
        *(_build_outcome_table(wording, s) for s in procedure.steps.values() if s.outcomes),
        *(_build_odds_table(procedure, wording, item, forecaster, max_row_count) for item in items),
    ]
