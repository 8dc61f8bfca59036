"""Compute the possible results of one visit to a step, with their probabilities."""

import ast
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from .definition import MAX_DICE, Formula, ProcedureError, Step
from .expressions import (
    COUNT_FUNCTIONS,
    KEEP_FUNCTIONS,
    ROLL_FUNCTIONS,
    ROLL_NAMES,
    Number,
    Variables,
    compile_node,
)

# Rolls that a step's expressions can tell apart.
MAX_DISTINCT_ROLLS = 200_000


class StepResult(NamedTuple):
    """What one visit to a step does. `outcome_index` is None if the step has no outcomes."""

    outcome_index: int | None
    # (track id, amount) pairs.
    additions: tuple[tuple[str, int], ...]
    cost: Number
    time: Number


def evaluate_formula(formula: Formula | None, variables: Variables) -> Any:
    """Return the value of `formula`, or 0 for None. Raise ProcedureError on division by zero."""
    if formula is None:
        return 0
    try:
        return formula.expression.evaluate(variables)
    except ZeroDivisionError:
        hint = "Raise the input's min, or divide by max(1, ...)."
        raise describe_failure(formula, variables, "divides by zero", hint) from None


def describe_failure(
    formula: Formula, variables: Variables, problem: str, hint: str
) -> ProcedureError:
    """Return an error that names `formula`, the `problem` and the values that cause it."""
    names = sorted(formula.expression.names.difference(ROLL_FUNCTIONS))
    values = " and ".join(f"{name} is {variables[name]}" for name in names)
    message = f'"{formula.expression.source}" {problem}{" when " if values else ""}{values}.'
    return ProcedureError(formula.keys, message, hint)


def _evaluate_amount(formula: Formula | None, variables: Variables) -> Number:
    """Return a cost or a time. Percentiles rely on totals that never fall."""
    amount: Number = evaluate_formula(formula, variables)
    if formula and amount < 0:
        raise describe_failure(formula, variables, "is negative", "Write max(0, ...) around it.")
    return amount


def apply_roll(step: Step, variables: Variables) -> StepResult:
    """Return the result of `step` for `variables`, which include those of any roll."""
    if step.dice:
        total = evaluate_formula(step.total, variables) if step.total else variables["sum"]
        variables = {**variables, "total": total}
    cost, time = _evaluate_amount(step.cost, variables), _evaluate_amount(step.time, variables)
    for index, outcome in enumerate(step.outcomes):
        if outcome.when is None or evaluate_formula(outcome.when, variables):
            return StepResult(
                index,
                tuple((track, evaluate_formula(f, variables)) for track, f in outcome.add.items()),
                cost + _evaluate_amount(outcome.cost, variables),
                time + _evaluate_amount(outcome.time, variables),
            )
    return StepResult(None, (), cost, time)


@lru_cache(maxsize=256)
def _enumerate_rolls(
    count: int, sides: int, statistics: frozenset[str], thresholds: tuple[int, ...]
) -> list[tuple[dict[str, Any], int]]:
    """Return the variables of each distinguishable roll, and the number of ways to roll it.

    Only the named `statistics` and the number of dice at or above each of `thresholds` are
    tracked, which keeps the list far shorter than the list of all combinations of faces.
    """
    # The counts and the sum are additive, so they are packed as the digits of one integer.
    base = count + 1
    sum_weight = base ** len(thresholds)
    faces = Counter(
        (
            sum(base**digit for digit, low in enumerate(thresholds) if face >= low)
            + (face * sum_weight if "sum" in statistics else 0),
            face if "highest" in statistics else 0,
            face if "lowest" in statistics else 0,
        )
        for face in range(1, sides + 1)
    )
    rolls: dict[tuple[int, int, int], int] = dict(faces) if count else {(0, 0, 0): 1}
    for _ in range(count - 1):
        previous, rolls = rolls, {}
        if len(previous) * len(faces) > 10 * MAX_DISTINCT_ROLLS:
            raise OverflowError
        for (added, high, low), face_count in faces.items():
            for (packed, highest, lowest), ways in previous.items():
                key = (packed + added, max(highest, high), min(lowest, low))
                rolls[key] = rolls.get(key, 0) + ways * face_count
    if len(rolls) > MAX_DISTINCT_ROLLS:
        raise OverflowError

    def unpack(packed: int, highest: int, lowest: int) -> dict[str, Any]:
        at_least = {low: packed // base**digit % base for digit, low in enumerate(thresholds)}

        def count_at_least(face: Number) -> int:
            return count if face <= 1 else at_least.get(-int(-face // 1), 0)

        def sum_highest(kept: Number) -> Number:
            return sum(max(0, min(kept, count_at_least(face))) for face in range(1, sides + 1))

        return {
            "sum_highest": sum_highest,
            "sum_lowest": lambda kept: sum_highest(count) - sum_highest(count - kept),
            "sum": packed // sum_weight,
            "highest": highest,
            "lowest": lowest,
            "count": lambda face: (
                0 if face % 1 else count_at_least(face) - count_at_least(face + 1)
            ),
            "count_at_least": count_at_least,
        }

    return [(unpack(*key), ways) for key, ways in rolls.items()]


class StepEvaluator:
    """Computes the results of `step`, caching them by the variables that the step reads."""

    def __init__(self, step: Step) -> None:
        self.step = step
        expressions = [formula.expression for formula in step.iter_formulas()]
        used_names = {name for expression in expressions for name in expression.names}
        if "total" in used_names and not step.total:
            used_names.add("sum")
        self._statistics = frozenset(used_names.intersection(ROLL_NAMES))
        self._keeps_dice = not used_names.isdisjoint(KEEP_FUNCTIONS)
        self.variable_names = sorted(used_names - {*ROLL_NAMES, *ROLL_FUNCTIONS, "total"})
        # The face argument of each count, and whether it is an exact count.
        self._counted_faces = [
            (compile_node(node.args[0], used_names), node.func.id == "count")
            for expression in expressions
            for node in ast.walk(expression.node)
            if isinstance(node, ast.Call)
            and isinstance(node.func, ast.Name)
            and node.func.id in COUNT_FUNCTIONS
        ]
        self._results: dict[tuple[int, ...], list[tuple[StepResult, float]]] = {}
        # The number of rolls evaluated so far, for callers that limit their work.
        self.evaluation_count = 0

    def _iter_thresholds(self, variables: Variables, sides: int) -> Iterator[int]:
        """Yield each face at or above which the step needs to know the number of dice."""
        if self._keeps_dice:
            yield from range(sides + 1)
        for argument, is_exact in self._counted_faces:
            try:
                face = -int(-argument.evaluate(variables) // 1)
                yield from (face, face + 1) if is_exact else (face,)
            except KeyError, ZeroDivisionError:
                # The face depends on the roll, as in count(highest).
                yield from range(sides + 1)

    def list_rolls(self, variables: Variables) -> list[tuple[dict[str, Any], int]]:
        """Return the variables of each distinguishable roll, and its number of ways."""
        if not (dice := self.step.dice):
            return [({}, 1)]
        count = evaluate_formula(dice.number, variables)
        if not 0 <= count <= MAX_DICE:
            hint = f"A step can roll from 0 to {MAX_DICE} dice."
            raise describe_failure(dice.number, variables, f"gives {count} dice", hint)
        faces = {f for f in self._iter_thresholds(variables, dice.sides) if 1 < f <= dice.sides}
        try:
            return _enumerate_rolls(int(count), dice.sides, self._statistics, tuple(sorted(faces)))
        except OverflowError:
            raise ProcedureError(
                dice.number.keys,
                f"The step tells apart too many results of {count}d{dice.sides} to compute.",
                "Roll fewer dice, or use fewer of sum, highest, lowest and count in one step.",
            ) from None

    def get_results(self, variables: Variables) -> list[tuple[StepResult, float]]:
        """Return each distinct result and its probability, given the inputs and the tracks."""
        key = tuple([variables[name] for name in self.variable_names])
        if key not in self._results:
            ways: Counter[StepResult] = Counter()
            for roll, count in self.list_rolls(variables):
                ways[apply_roll(self.step, {**variables, **roll})] += count
                self.evaluation_count += 1
            total = ways.total()
            self._results[key] = [(result, count / total) for result, count in ways.items()]
        return self._results[key]
