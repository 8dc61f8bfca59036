"""A custom system's forecast in words, with the change of input that helps most."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from tinkerpress.engine.rules import Frozen, Rules
from tinkerpress.engine.system import Line, Report, Section
from tinkerpress.formatting import format_number, format_probability
from tinkerpress.i18n import gettext

from .chain import State, compute_track_sizes
from .definition import Input, Procedure, ProcedureError
from .forecast import Forecast, forecast_procedure
from .inputs import get_choice_label, get_input_values, get_start_state
from .markov import WorkCounter
from .wording import Wording

# Forecasts that differ by less than this are equal but for rounding.
_DECIMAL_PLACES = 9
# No further input is tried for advice after this many operations, which take a few seconds.
_MAX_ADVICE_WORK = 30_000_000


def _format_spending(wording: Wording, rules: Rules, forecast: Forecast) -> list[Line]:
    """Return the mean time and the mean cost, if they are not zero."""
    lines = []
    if forecast.mean_time:
        lines.append((gettext("Average time"), wording.format_time(forecast.mean_time)))
    if forecast.mean_cost:
        lines.append((gettext("Average cost"), rules.format_amount(forecast.mean_cost)))
    return lines


def get_main_ending(procedure: Procedure) -> str:
    """Return the ending to aim for: the first whose invention works, or else the first."""
    working = (ending.id for ending in procedure.endings.values() if ending.status == "working")
    return next(working, next(iter(procedure.endings)))


def summarize_forecast(procedure: Procedure, rules: Rules, forecast: Forecast) -> list[Line]:
    """Return the main figures.

    Their labels depend only on `procedure`, so they can head a table.
    """
    wording, ending_id = Wording(procedure, rules), get_main_ending(procedure)
    chance = format_probability(forecast.endings[ending_id])
    lines = [(procedure.endings[ending_id].label, chance)]
    if procedure.has_time:
        time = "—" if forecast.mean_time is None else wording.format_time(forecast.mean_time)
        lines.append((gettext("Average time"), time))
    if procedure.has_cost:
        cost = "—" if forecast.mean_cost is None else rules.format_amount(forecast.mean_cost)
        lines.append((gettext("Average cost"), cost))
    return lines


def _list_adjacent_values(item: Input, value: int) -> list[int]:
    """Return the allowed values of `item` that are one step from `value`."""
    if item.choices:
        lower = [other for other in item.choices.values() if other < value]
        higher = [other for other in item.choices.values() if other > value]
        return [*sorted(lower)[-1:], *sorted(higher)[:1]]
    # One coin more or less is no advice.
    step = max(1, abs(value) // 10) if item.is_money else 1
    return [
        other for other in (value - step, value + step) if item.minimum <= other <= item.maximum
    ]


def _rank_forecast(procedure: Procedure, forecast: Forecast) -> tuple[float, ...]:
    """Return a key that is lowest for the best odds, then for the least time, cost and rolls."""
    means = (forecast.mean_time, forecast.mean_cost, forecast.mean_rolls)
    figures = [-forecast.endings[get_main_ending(procedure)]]
    figures += [float("inf") if mean is None else mean for mean in means]
    return tuple(round(figure, _DECIMAL_PLACES) for figure in figures)


def _iter_changes(
    procedure: Procedure,
    item: Input,
    values: Mapping[str, int],
    start: State | None,
    counter: WorkCounter,
) -> Iterator[tuple[Input, int, Forecast]]:
    """Yield `item` with each adjacent value, and the forecast for that change alone."""
    for value in _list_adjacent_values(item, values[item.id]):
        changed = {**values, item.id: value}
        with suppress(ProcedureError):  # `check` reports it
            sizes = compute_track_sizes(procedure, changed)
            # A project that is under way cannot change the size of its tracks.
            if start is None or sizes == compute_track_sizes(procedure, values):
                yield item, value, forecast_procedure(procedure, changed, start, False, counter)


def find_improvements(
    procedure: Procedure, values: Mapping[str, int], start: State | None, forecast: Forecast
) -> tuple[list[tuple[Input, int, Forecast]], list[Input]]:
    """Return the best one-step change of each input that improves on `forecast`, best first.

    Also return the inputs that were skipped because the work exceeded `_MAX_ADVICE_WORK`.
    """
    baseline = _rank_forecast(procedure, forecast)
    best: dict[str, tuple[Input, int, Forecast]] = {}
    counter, changes, skipped = WorkCounter(), list[tuple[Input, int, Forecast]](), []
    for item in procedure.inputs.values():
        if counter.operation_count > _MAX_ADVICE_WORK:
            skipped.append(item)
        else:
            changes += _iter_changes(procedure, item, values, start, counter)
    for change in sorted(changes, key=lambda change: _rank_forecast(procedure, change[2])):
        if _rank_forecast(procedure, change[2]) < baseline:
            best.setdefault(change[0].id, change)
    return list(best.values()), skipped


def _describe_improvement(
    procedure: Procedure, rules: Rules, before: Forecast, after: Forecast
) -> str:
    """Return the first figure of `_rank_forecast` that differs."""
    chance, time, cost, _ = (
        old != new
        for old, new in zip(*(_rank_forecast(procedure, f) for f in (before, after)), strict=True)
    )
    if chance:
        ending = procedure.endings[get_main_ending(procedure)]
        value = format_probability(after.endings[ending.id])
        return gettext("“{ending}” rises to {chance}", ending=ending.label, chance=value)
    if time:
        value = Wording(procedure, rules).format_time(after.mean_time or 0)
        return gettext("the average time falls to {time}", time=value)
    if cost:
        value = rules.format_amount(after.mean_cost or 0)
        return gettext("the average cost falls to {cost}", cost=value)
    return gettext("it takes {rolls} rolls on average", rolls=format_number(after.mean_rolls or 0))


def _build_verdict(
    procedure: Procedure, rules: Rules, forecast: Forecast, is_continued: bool
) -> str:
    ending = procedure.endings[get_main_ending(procedure)]
    chance = format_probability(forecast.endings[ending.id])
    sentences = [
        gettext("The chance of “{ending}” is {chance}.", ending=ending.label, chance=chance)
    ]
    if not forecast.possible:
        sentences.append(gettext("With these numbers, the project may never end."))
    elif forecast.mean_time:
        time = Wording(procedure, rules).format_time(forecast.mean_time)
        if is_continued:
            sentences.append(gettext("The rest takes {time} on average.", time=time))
        else:
            sentences.append(gettext("It takes {time} on average.", time=time))
    return " ".join(sentences)


def _build_spending_section(
    wording: Wording, rules: Rules, forecast: Forecast, is_continued: bool
) -> Section:
    lines = []
    if forecast.mean_rolls:
        lines.append((gettext("Average number of rolls"), format_number(forecast.mean_rolls)))
    lines += _format_spending(wording, rules, forecast)
    percentiles = (
        (gettext("Time, in half of all runs"), forecast.median_time, wording.format_time),
        (gettext("Time, in nine runs of ten"), forecast.p90_time, wording.format_time),
        (gettext("Cost, in half of all runs"), forecast.median_cost, rules.format_amount),
        (gettext("Cost, in nine runs of ten"), forecast.p90_cost, rules.format_amount),
    )
    lines += [
        (label, gettext("up to {amount}", amount=format_amount(value)))
        for label, value, format_amount in percentiles
        if value
    ]
    if is_continued:
        return Section(gettext("What the rest takes, however it ends"), lines)
    return Section(gettext("What it takes, however it ends"), lines)


def format_tracks(
    procedure: Procedure, inputs: Mapping[str, int], values: Mapping[str, int]
) -> list[Line]:
    """Return the label and the value of each track that is in `values`."""
    return [
        (procedure.tracks[name].label, gettext("{value} of {size}", value=values[name], size=size))
        for name, size in compute_track_sizes(procedure, inputs).items()
        if name in values
    ]


def build_report(procedure: Procedure, rules: Rules, inputs: Frozen, forecast: Forecast) -> Report:
    """Return `forecast` in words."""
    wording = Wording(procedure, rules)
    values, start = get_input_values(procedure, inputs), get_start_state(procedure, inputs)
    project_lines = [
        (item.label, get_choice_label(item, inputs) or wording.format_input(item, values[item.id]))
        for item in procedure.inputs.values()
    ]
    if start:
        project_lines += format_tracks(
            procedure, values, dict(zip(procedure.tracks, start.tracks, strict=True))
        )
        project_lines.append((gettext("Continues from"), wording.get_target_label(start.node_id)))
    endings = [
        (procedure.endings[ending_id].label, format_probability(probability))
        for ending_id, probability in forecast.endings.items()
    ]
    changes, skipped = find_improvements(procedure, values, start, forecast)
    improvements = [
        (
            f"{item.label}: {wording.format_input(item, value)}",
            _describe_improvement(procedure, rules, forecast, changed),
        )
        for item, value, changed in changes
    ]
    if skipped:
        labels = ", ".join(item.label for item in skipped)
        improvements.append((gettext("Too slow to try"), labels))
    return Report(
        procedure.name,
        _build_verdict(procedure, rules, forecast, start is not None),
        [
            Section(gettext("The project"), project_lines),
            Section(gettext("How it ends"), endings),
            _build_spending_section(wording, rules, forecast, start is not None),
            Section(gettext("What helps most"), improvements),
        ],
    )
