"""Forecast a custom procedure: its endings, rolls, cost and time."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import lcm
from typing import Literal

from tinkerpress.engine.rules import Frozen

from .chain import Chain, State, build_chain
from .definition import MAX_DRAW, Procedure, ProcedureError
from .expressions import Number
from .markov import VisitSolver, WorkCounter, compute_percentiles, find_trapped_states, sum_visits
from .rolls import describe_failure, evaluate_formula

_LEVELS = (0.5, 0.9)
# With fewer states, elimination is always fast.
_MIN_ITERATED_STATES = 2000


class Forecast(Frozen, frozen=True):
    """The keys of `odds --json`. Every mean and percentile is None unless `possible`."""

    possible: bool
    endings: dict[str, float]
    mean_rolls: float | None = None
    mean_cost: float | None = None
    median_cost: Number | None = None
    p90_cost: Number | None = None
    mean_time: float | None = None
    median_time: Number | None = None
    p90_time: Number | None = None
    # The Idea words that the steps draw, on one visit to each.
    idea_count: int = 0


def compute_visits(
    chain: Chain, counter: WorkCounter | None = None
) -> tuple[dict[int, float], bool]:
    """Return the expected visits to each state, and whether every run reaches an ending."""
    matrix: list[dict[int, float]] = [{} for _ in chain.states]
    for row, outgoing in zip(matrix, chain.transitions, strict=True):
        for target, probability, *_ in outgoing:
            row[target] = row.get(target, 0.0) + probability
    trapped = find_trapped_states(matrix)
    for state in trapped:
        matrix[state] = {}
    if len(matrix) > _MIN_ITERATED_STATES and (visits := sum_visits(matrix, counter)):
        return visits, not trapped
    exits = [0.0 if row else 1.0 for row in matrix]
    try:
        return VisitSolver(matrix, exits, counter).solve({0: 1.0}), not trapped
    except OverflowError:
        message = f"The {len(matrix):,} states lead back to each other in too many ways to solve."
        hint = "Use fewer or smaller tracks that can both rise and fall."
        raise ProcedureError(("tracks",), message, hint) from None


def compute_total_percentiles(
    chain: Chain, quantity: Literal["cost", "time", "rolls"], levels: Sequence[float] = _LEVELS
) -> list[Number | None]:
    """Return the percentiles of a run's total `quantity`. One that exceeds the limit is None."""
    amounts = [
        [getattr(transition, quantity) for transition in outgoing] for outgoing in chain.transitions
    ]
    # Whole multiples of one unit are exact, and much faster than fractions.
    scale = lcm(*{amount.denominator for row in amounts for amount in row})
    weighted = [
        [
            (
                transition.target,
                transition.probability,
                amount.numerator * scale // amount.denominator,
            )
            for transition, amount in zip(outgoing, row, strict=True)
        ]
        for outgoing, row in zip(chain.transitions, amounts, strict=True)
    ]
    totals = [Fraction(total, scale) for total in compute_percentiles(weighted, levels)]
    return [*totals, *[None] * (len(levels) - len(totals))]


def count_ideas(procedure: Procedure, inputs: Mapping[str, int]) -> dict[str, int]:
    """Return the number of Idea words of each step that draws any, by step id."""
    counts = {}
    for step in procedure.steps.values():
        if step.draw:
            counts[step.id] = count = int(evaluate_formula(step.draw, inputs))
            if not 0 <= count <= MAX_DRAW:
                hint = f"A step can draw from 0 to {MAX_DRAW} words."
                raise describe_failure(step.draw, inputs, f"gives {count} words", hint)
    return counts


def forecast_procedure(
    procedure: Procedure,
    inputs: Mapping[str, int],
    start: State | None = None,
    with_percentiles: bool = True,
    counter: WorkCounter | None = None,
) -> Forecast:
    """Return the forecast for `inputs`, from `start` if given. May raise ProcedureError."""
    chain = build_chain(procedure, inputs, start, counter)
    visits, always_ends = compute_visits(chain, counter)
    endings = dict.fromkeys(procedure.endings, 0.0)
    mean_rolls = mean_cost = mean_time = 0.0
    for index, count in visits.items():
        if (node_id := chain.states[index].node_id) in endings:
            endings[node_id] = count
        for _, probability, cost, time, rolls in chain.transitions[index]:
            mean_rolls += count * probability * rolls
            mean_cost += count * probability * cost
            mean_time += count * probability * time
    idea_count = sum(count_ideas(procedure, inputs).values())
    if not always_ends:
        return Forecast(False, endings, idea_count=idea_count)
    # Dividing by the total makes a certain ending exactly 1.
    total = sum(endings.values())
    endings = {ending_id: probability / total for ending_id, probability in endings.items()}
    # Rounding error would otherwise give 0.9999999999 for exactly one roll.
    mean_rolls, mean_cost, mean_time = (
        float(f"{mean:.14g}") for mean in (mean_rolls, mean_cost, mean_time)
    )
    (median_cost, p90_cost), (median_time, p90_time) = (
        compute_total_percentiles(chain, quantity) if with_percentiles else [None, None]
        for quantity in ("cost", "time")
    )
    return Forecast(
        True,
        endings,
        mean_rolls,
        mean_cost,
        median_cost,
        p90_cost,
        mean_time,
        median_time,
        p90_time,
        idea_count,
    )
