"""Compile one visit to a step to CSS. It mirrors `rolls.apply_roll` and `chain.advance_state`."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from tinkerpress.engine.widgets.random_source import RandomSource

from .controls import TrackControl
from .css_arithmetic import LIMB_BASE, ONE, ZERO, Arithmetic, Integer, create_constant
from .css_expressions import CssCompiler, Die, Rational
from .css_numbers import CssNumber, format_css_number
from .definition import MAX_DICE, Dice, Formula, Step

# The precision with which the page's running totals add a fraction whose denominator varies.
_TOTAL_DENOMINATOR = 10**6


class Amount(NamedTuple):
    """A cost or a time."""

    text: CssNumber
    # Pairs of a weight and a property name. The amount is the sum of their products.
    terms: list[tuple[Fraction, str]]


class TrackChange(NamedTuple):
    """Each string is the name of a CSS property. At most one of the two changes is positive."""

    track: TrackControl
    increase: str
    decrease: str
    new_value: str
    size: str


class Visit(NamedTuple):
    """The result of a step. Each string but those of `target_ids` names a CSS property."""

    max_dice_count: int
    dice_count: str
    total: CssNumber | None
    # An index into the step's outcomes.
    outcome: str
    changes: list[TrackChange]
    cost: Amount | None
    time: Amount | None
    # `target` is an index into the ids of the steps and endings that can follow.
    target_ids: list[str]
    target: str
    # 1 if Python would raise ProcedureError.
    has_failed: str


def compile_amount(
    compiler: CssCompiler, formulas: Sequence[tuple[Formula | None, Integer]], is_money: bool
) -> Amount | None:
    """Return the sum of each of `formulas` whose flag is 1, or None if that is always 0."""
    math, total = compiler.arithmetic, Rational(ZERO)
    for formula, applies in formulas:
        if formula:
            value = compiler.compile(formula.expression.node, applies)
            compiler.record_failure(math.is_less(value.numerator, ZERO), applies)
            numerator = math.multiply(math.get_extreme(value.numerator, ZERO, True), applies)
            denominator = value.denominator
            if not denominator.is_constant:
                denominator = math.select(applies, denominator, ONE)
            total = compiler.add(total, Rational(numerator, denominator))
    if total.numerator == ZERO:
        return None
    numerator, scale = total.numerator, total.denominator.low
    if not total.denominator.is_constant:
        scale = _TOTAL_DENOMINATOR
        scaled = math.multiply(numerator, create_constant(scale))
        numerator = math.divide_floor(scaled, total.denominator)
    terms = [
        (Fraction(LIMB_BASE**index, scale), math.export(Integer((limb,), 0, 0)))
        for index, limb in enumerate(numerator.limbs)
    ]
    return Amount(format_css_number(math, total, is_money), terms)


def _compile_dice(compiler: CssCompiler, dice: Dice, source: RandomSource) -> Integer:
    """Bind the dice die-1, die-2 and so on in `compiler`, and return how many are rolled."""
    math = compiler.arithmetic
    count = compiler.compile_in_range(dice.number.expression.node, 0, MAX_DICE)
    faces = [
        math.define_named(name, expression, 1, dice.sides)
        for name, expression in source.allocate_dice("die", count.high, dice.sides).items()
    ]
    compiler.bind_dice(
        [Die(face, math.is_less(create_constant(n), count)) for n, face in enumerate(faces)],
        dice.sides,
    )
    return count


def _compile_outcome_flags(compiler: CssCompiler, step: Step) -> list[Integer]:
    """Return a flag for each outcome of `step`, of which that of the first true one is 1."""
    math, flags, is_undecided = compiler.arithmetic, [], ONE
    for outcome in step.outcomes:
        when = outcome.when
        is_true = compiler.compile_condition(when.expression.node, is_undecided) if when else ONE
        flags.append(math.multiply(is_undecided, is_true))
        is_undecided = math.multiply(is_undecided, math.invert(is_true))
    return flags


def _select_index(math: Arithmetic, cases: Sequence[tuple[Integer, int]]) -> Integer:
    """Return the index in the pair of `cases` whose flag is 1, or 0 if there are no cases."""
    terms = [(flag, create_constant(index)) for flag, index in cases]
    return math.sum_products(*terms, bounds=(0, max((index for _, index in cases), default=0)))


def compile_visit(
    compiler: CssCompiler, step: Step, tracks: Mapping[str, TrackControl], source: RandomSource
) -> Visit:
    """Return the result of `step`, with dice from `source`. May raise OverflowError."""
    math, dice_count, total = compiler.arithmetic, ZERO, None
    if step.dice:
        dice_count = _compile_dice(compiler, step.dice, source)
        variables = compiler.variables
        value = compiler.compile(step.total.expression.node) if step.total else None
        variables["total"] = value.numerator if value else variables["sum"]
        total = format_css_number(math, Rational(variables["total"]))
    flags = _compile_outcome_flags(compiler, step)
    outcomes = list(zip(step.outcomes, flags, strict=True))

    changed_tracks = [t for t in tracks.values() if any(t.spec.id in o.add for o in step.outcomes)]
    gotos = [outcome.goto or step.goto for outcome in step.outcomes] or [step.goto]
    target_ids = list(dict.fromkeys([*gotos, *filter(None, (t.spec.goto for t in changed_tracks))]))
    target = _select_index(
        math, [(flag, target_ids.index(outcome.goto or step.goto)) for outcome, flag in outcomes]
    )
    changes: list[TrackChange] = []
    # In reverse, so that the first track to be declared decides the target.
    for track in reversed(changed_tracks):
        amount = ZERO
        for outcome, flag in outcomes:
            if formula := outcome.add.get(track.spec.id):
                addend = compiler.compile(formula.expression.node, flag).numerator
                amount = math.select(flag, addend, amount)
        new_value = math.clamp(math.add(track.value, amount), ZERO, track.size)
        increase = math.get_extreme(math.subtract(new_value, track.value), ZERO, True)
        decrease = math.get_extreme(math.subtract(track.value, new_value), ZERO, True)
        names = map(math.export, (increase, decrease, new_value, track.size))
        changes.insert(0, TrackChange(track, *names))
        if track.spec.goto:
            fills = math.multiply(math.is_nonzero(increase), math.is_equal(new_value, track.size))
            target = math.select(fills, create_constant(target_ids.index(track.spec.goto)), target)

    cost = compile_amount(compiler, [(step.cost, ONE), *((o.cost, f) for o, f in outcomes)], True)
    time = compile_amount(compiler, [(step.time, ONE), *((o.time, f) for o, f in outcomes)], False)
    return Visit(
        max_dice_count=dice_count.high,
        dice_count=math.export(dice_count),
        total=total,
        outcome=math.export(_select_index(math, [(flag, n) for n, flag in enumerate(flags)])),
        changes=changes,
        cost=cost,
        time=time,
        target_ids=target_ids,
        target=math.export(target),
        has_failed=math.export(compiler.has_failed),
    )
