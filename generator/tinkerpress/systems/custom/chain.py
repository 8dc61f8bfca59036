"""Build the absorbing Markov chain of a procedure, whose states are (step, track values)."""

from collections.abc import Mapping
from typing import NamedTuple

from .definition import MAX_STATES, MAX_TRACK_SIZE, Procedure, ProcedureError
from .expressions import Number
from .markov import WorkCounter
from .rolls import StepEvaluator, StepResult, describe_failure, evaluate_formula

MAX_TRANSITIONS, MAX_EVALUATIONS = 2_000_000, 2_000_000
# The time to build one transition or to evaluate one roll, in operations of the solver.
_OPERATIONS_PER_TRANSITION = 50


class State(NamedTuple):
    """A step or an ending, and the value of each track in the order of the file."""

    node_id: str
    tracks: tuple[int, ...]


class Transition(NamedTuple):
    target: int
    probability: float
    cost: Number
    time: Number
    # 1 if the step rolls dice.
    rolls: int


class Chain(NamedTuple):
    """The reachable states, starting from state 0. An ending has no transitions and no tracks."""

    states: list[State]
    transitions: list[list[Transition]]


def compute_track_sizes(procedure: Procedure, inputs: Mapping[str, int]) -> dict[str, int]:
    """Return the size of each track for `inputs`, by track id."""
    sizes = {}
    for track in procedure.tracks.values():
        sizes[track.id] = size = int(evaluate_formula(track.size, inputs))
        if not 1 <= size <= MAX_TRACK_SIZE:
            hint = f"A track's size must be from 1 to {MAX_TRACK_SIZE:,}."
            raise describe_failure(track.size, inputs, f"gives a size of {size}", hint)
    return sizes


def compute_initial_state(procedure: Procedure, inputs: Mapping[str, int]) -> State:
    """Return the first step, with each track at its `start`."""
    values = (
        min(max(int(evaluate_formula(procedure.tracks[name].start, inputs)), 0), size)
        for name, size in compute_track_sizes(procedure, inputs).items()
    )
    return State(next(iter(procedure.steps)), tuple(values))


def advance_state(
    procedure: Procedure, sizes: Mapping[str, int], state: State, result: StepResult
) -> State:
    """Return the state that follows `state` when its step gives `result`."""
    step = procedure.steps[state.node_id]
    outcome_goto = "" if result.outcome_index is None else step.outcomes[result.outcome_index].goto
    if not result.additions:
        return State(outcome_goto or step.goto, state.tracks)
    amounts, values, track_goto = dict(result.additions), [], ""
    for (track_id, size), before in zip(sizes.items(), state.tracks, strict=True):
        after = min(max(before + amounts.get(track_id, 0), 0), size)
        if before < size == after:
            track_goto = track_goto or procedure.tracks[track_id].goto
        values.append(after)
    return State(track_goto or outcome_goto or step.goto, tuple(values))


def build_chain(
    procedure: Procedure,
    inputs: Mapping[str, int],
    start: State | None = None,
    counter: WorkCounter | None = None,
) -> Chain:
    """Return the chain for `inputs`, from `start` or else from the first step.

    Raise ProcedureError if an expression fails or the chain exceeds a limit.
    """
    sizes = compute_track_sizes(procedure, inputs)
    evaluators = {step.id: StepEvaluator(step) for step in procedure.steps.values()}
    states = [start or compute_initial_state(procedure, inputs)]
    indexes, transitions, transition_count = {states[0]: 0}, list[list[Transition]](), 0
    variables, counter = dict(inputs), counter or WorkCounter()
    for state in states:  # grows as new states are found
        transitions.append(outgoing := [])
        if not (evaluator := evaluators.get(state.node_id)):
            continue
        variables.update(zip(sizes, state.tracks, strict=True))
        rolls, earlier_count = 1 if evaluator.step.dice else 0, evaluator.evaluation_count
        for result, probability in evaluator.get_results(variables):
            target = advance_state(procedure, sizes, state, result)
            if target.node_id not in evaluators:
                target = State(target.node_id, ())
            if (index := indexes.get(target)) is None:
                index = indexes[target] = len(states)
                states.append(target)
            outgoing.append(Transition(index, probability, result.cost, result.time, rolls))
        transition_count += len(outgoing)
        item_count = len(outgoing) + evaluator.evaluation_count - earlier_count
        counter.operation_count += item_count * _OPERATIONS_PER_TRANSITION
        if len(states) > MAX_STATES:
            excess = f"{MAX_STATES:,} states (combinations of a step and track values)"
        elif transition_count > MAX_TRANSITIONS or evaluator.evaluation_count > MAX_EVALUATIONS:
            excess = f"{MAX_TRANSITIONS:,} combinations of a state and a roll"
        else:
            continue
        message = f"The procedure has more than {excess}, which is the limit."
        raise ProcedureError(("tracks",), message, "Use fewer or smaller tracks.")
    return Chain(states, transitions)
