"""The look-up on a custom system's odds page: a forecast for each combination of listed values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import log, prod

import msgspec

from tinkerpress.engine.rules import Rules
from tinkerpress.engine.system_cache import get_system_result
from tinkerpress.engine.widgets.calculation import Calculation, Lookup
from tinkerpress.engine.widgets.dropdowns import build_list_dropdown

from .chain import build_chain
from .definition import Input, Procedure, ProcedureError
from .forecast import compute_visits, forecast_procedure
from .markov import WorkCounter
from .rolls import StepEvaluator
from .workload import list_sample_inputs
lazy from .system import CustomSystem

# These bound the page's size: forecasts, figures in all of them, and options of one drop-down.
_MAX_ROW_COUNT, _MAX_FIGURE_COUNT, _MAX_OPTION_COUNT = 900, 8000, 60
# This bounds the build time: transitions and evaluated rolls, summed over all forecasts.
_MAX_WORK = 1_500_000
# The values of an input that changes only cost or time, until every other input is complete.
_RESERVED_VALUE_COUNT = 3


class Row(msgspec.Struct, array_like=True):
    """The figures of one forecast. A figure is None if the forecast lacks it."""

    possible: bool
    endings: list[float]
    mean_rolls: float | None
    mean_cost: float | None
    p90_cost: float | None
    median_time: float | None
    p90_time: float | None


@dataclass(frozen=True)
class CustomLookup(Lookup):
    """`row_index` is the expression for an index into `rows`, in which None is a ProcedureError."""

    row_index: str
    rows: Sequence[Row | None]
    # The labels of the inputs whose drop-downs omit some values.
    sampled_labels: Sequence[str]


def count_values(spec: Input) -> int:
    return len(set(spec.choices.values())) or spec.maximum - spec.minimum + 1


def sample_values(spec: Input, count: int) -> list[int]:
    """Return up to `count` values of `spec` in order, always with its default."""
    low, high, default = spec.minimum, spec.maximum, spec.default
    if not spec.choices and count_values(spec) > _MAX_OPTION_COUNT:
        # Round numbers, those nearest to the default first.
        exponents = range(len(str(max(-low, high))))
        factors = (0, 1, 2, 5, -1, -2, -5)
        rounded = {factor * 10**exponent for exponent in exponents for factor in factors}
        if len(inside := {value for value in rounded if low <= value <= high}) < count:
            inside |= {low + (high - low) * n // max(1, count - 1) for n in range(count)}
        # With few values, powers of ten cover more of the range.
        return sorted(
            sorted(
                inside | {default},
                key=lambda value: (
                    value != default,
                    count <= len(exponents) and str(abs(value)).rstrip("0") != "1",
                    abs(log(abs(value) + 1) - log(abs(default) + 1)),
                    -value,
                ),
            )[:count]
        )
    values = list(dict.fromkeys(spec.choices.values())) or list(range(low, high + 1))
    # Evenly spaced values on either side of the default.
    stride, center = max(1, len(values) // count), values.index(default)
    indexes = sorted(range(center % stride, len(values), stride), key=lambda n: abs(n - center))
    return [values[index] for index in sorted(indexes[:count])]


def _list_flow_names(procedure: Procedure) -> set[str]:
    """Return the names that can change the course of a run, and not only its cost or time."""
    formulas = [
        formula for track in procedure.tracks.values() for formula in (track.size, track.start)
    ]
    for step in procedure.steps.values():
        formulas += [step.dice.number if step.dice else None, step.total]
        formulas += [formula for o in step.outcomes for formula in (o.when, *o.add.values())]
    return {name for formula in formulas if formula for name in formula.expression.names}


def _estimate_work(procedure: Procedure, values: Mapping[str, int]) -> int:
    """Return a measure of the time that a forecast takes, which is the same on every machine."""
    counter = WorkCounter()
    try:
        chain = build_chain(procedure, values)
        compute_visits(chain, counter)
    except ProcedureError:
        return _MAX_WORK // _MAX_OPTION_COUNT
    variables = {**values, **dict(zip(procedure.tracks, chain.states[0].tracks, strict=True))}
    roll_count = sum(
        len(StepEvaluator(procedure.steps[step_id]).list_rolls(variables))
        for step_id in {state.node_id for state in chain.states} & procedure.steps.keys()
        if (dice := procedure.steps[step_id].dice) and dice.number.expression.names <= values.keys()
    )
    # The percentiles visit a transition once for each total that can reach it.
    transition_count = sum(map(len, chain.transitions))
    return int(transition_count**1.5) + 3 * roll_count + counter.operation_count // 100 + 1


def _allocate_value_counts(procedure: Procedure, row_limit: int) -> dict[str, int]:
    """Return how many values of each input to list, so that their product is within `row_limit`."""
    flow_names, inputs = _list_flow_names(procedure), procedure.inputs
    counts = dict.fromkeys(inputs, 1)
    full = {name: min(count_values(spec), _MAX_OPTION_COUNT) for name, spec in inputs.items()}
    reserved = {n: c if n in flow_names else min(c, _RESERVED_VALUE_COUNT) for n, c in full.items()}
    for limits in (reserved, full):
        while growable := [
            name
            for name, count in counts.items()
            if count < limits[name] and prod(counts.values()) // count * (count + 1) <= row_limit
        ]:
            counts[min(growable, key=lambda name: (counts[name], name not in flow_names))] += 1
    return counts


def _compute_row(procedure: Procedure, values: Mapping[str, int]) -> Row | None:
    try:
        forecast = forecast_procedure(procedure, values)
    except ProcedureError:
        return None
    figures = (getattr(forecast, name) for name in Row.__struct_fields__[2:])
    endings = list(forecast.endings.values())
    return Row(forecast.possible, endings, *(None if f is None else float(f) for f in figures))


def _tabulate(procedure: Procedure) -> tuple[dict[str, list[int]], list[Row | None]]:
    """Return the listed values of each input, and a row for each combination of them."""
    samples = list_sample_inputs(procedure)
    work = sum(_estimate_work(procedure, values) for values in samples) // len(samples)
    figure_count = len(procedure.endings) + len(Row.__struct_fields__[2:])
    row_limit = min(_MAX_ROW_COUNT, _MAX_FIGURE_COUNT // figure_count, _MAX_WORK // work)
    values = {
        name: sample_values(procedure.inputs[name], count)
        for name, count in _allocate_value_counts(procedure, row_limit).items()
    }
    combinations = (
        dict(zip(values, combination, strict=True)) for combination in product(*values.values())
    )
    return values, [_compute_row(procedure, combination) for combination in combinations]


def build_lookup(system: CustomSystem, rules: Rules) -> CustomLookup:
    """Return a drop-down for each input, and the forecast for each combination of their options."""
    procedure, wording = system.procedure, system.get_wording(rules)
    data = get_system_result(system, "lookup", lambda: msgspec.json.encode(_tabulate(procedure)))
    values, rows = msgspec.json.decode(data, type=tuple[dict[str, list[int]], list[Row | None]])
    dropdowns, sampled_labels, row_index = {}, [], "0"
    for name, options in values.items():
        spec = procedure.inputs[name]
        labels = [wording.format_input(spec, value) for value in options]
        dropdown = build_list_dropdown(
            f"input-{name}", spec.label, labels, options.index(spec.default)
        )
        dropdowns[name] = dropdown
        if len(options) > 1:
            row_index = f"({row_index}) * {len(options)} + {dropdown.value}"
        if len(options) < count_values(spec):
            sampled_labels.append(spec.label)
    return CustomLookup(dropdowns, Calculation(dropdowns.values()), row_index, rows, sampled_labels)
