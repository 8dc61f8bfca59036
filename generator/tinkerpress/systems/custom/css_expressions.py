"""Compile a validated expression to CSS, with the meaning that it has in Python."""

import ast
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import starmap
from math import gcd
from typing import NamedTuple

from .css_arithmetic import MINUS_ONE, ONE, ZERO, Arithmetic, Integer, create_constant


class Rational(NamedTuple):
    """An unreduced fraction. The bounds of `denominator` are positive."""

    numerator: Integer
    denominator: Integer = ONE


class Die(NamedTuple):
    face: Integer
    # 1 if the die is one of those rolled, and otherwise 0.
    is_used: Integer


class CssCompiler:
    """Compiles expressions that read `variables` and `dice` into the properties of `arithmetic`.

    CSS evaluates every branch. A division by zero therefore divides by 1, and sets `has_failed`
    only if Python would have reached it.
    """

    def __init__(self, arithmetic: Arithmetic, variables: Mapping[str, Integer]) -> None:
        self.arithmetic, self.variables = arithmetic, dict(variables)
        self.dice: Sequence[Die] = ()
        self.has_failed = ZERO

    def bind_dice(self, dice: Sequence[Die], sides: int) -> None:
        """Make `dice` available as sum, highest, lowest and the functions of a roll."""
        math, self.dice = self.arithmetic, dice
        faces = [math.multiply(die.face, die.is_used) for die in dice] or [ZERO]
        # The first die is unused only if all are, and then the lowest is 0.
        for_lowest = [
            math.select(die.is_used, die.face, create_constant(sides)) for die in dice[1:]
        ]
        self.variables |= {
            "sum": math.add(*faces),
            "highest": reduce(lambda a, b: math.get_extreme(a, b, True), faces),
            "lowest": reduce(lambda a, b: math.get_extreme(a, b, False), for_lowest, faces[0]),
        }

    def record_failure(self, condition: Integer, is_reached: Integer = ONE) -> None:
        """Set `has_failed` whenever `condition` and `is_reached` are both 1."""
        failure = self.arithmetic.multiply(condition, is_reached)
        self.has_failed = self.arithmetic.get_extreme(self.has_failed, failure, True)

    def compile(self, node: ast.expr, is_reached: Integer = ONE) -> Rational:
        """Return the value of `node`. `is_reached` is 1 when Python would evaluate it."""
        math = self.arithmetic
        match node:
            case ast.Constant(value=int() | float() as value):
                number = Fraction(value) if isinstance(value, int) else Fraction(str(value))
                return Rational(*map(create_constant, number.as_integer_ratio()))
            case ast.Name(id=name):
                return Rational(self.variables[name])
            case ast.UnaryOp(op=ast.Not()):
                return Rational(math.invert(self.compile_condition(node.operand, is_reached)))
            case ast.UnaryOp(op=ast.USub()):
                return self._negate(self.compile(node.operand, is_reached))
            case ast.UnaryOp():
                return self.compile(node.operand, is_reached)
            case ast.BinOp():
                left, right = (
                    self.compile(operand, is_reached) for operand in (node.left, node.right)
                )
                return self._apply_operator(node.op, left, right, is_reached)
            case ast.Compare():
                left, result = self.compile(node.left, is_reached), ONE
                for op, operand in zip(node.ops, node.comparators, strict=True):
                    right = self.compile(operand, math.multiply(is_reached, result))
                    left, result = right, math.multiply(result, self._compare(op, left, right))
                return Rational(result)
            case ast.BoolOp():
                left = self.compile(node.values[0], is_reached)
                for operand in node.values[1:]:
                    is_true = math.is_nonzero(left.numerator)
                    proceeds = is_true if isinstance(node.op, ast.And) else math.invert(is_true)
                    right = self.compile(operand, math.multiply(is_reached, proceeds))
                    left = self.select(proceeds, right, left)
                return left
            case ast.IfExp():
                test = self.compile_condition(node.test, is_reached)
                body = self.compile(node.body, math.multiply(is_reached, test))
                other = self.compile(node.orelse, math.multiply(is_reached, math.invert(test)))
                return self.select(test, body, other)
            case ast.Call(func=ast.Name(id=name)):
                return self._call(
                    name, [self.compile(argument, is_reached) for argument in node.args]
                )
        raise AssertionError(f"{ast.unparse(node)} was not rejected by parse_expression.")

    def compile_condition(self, node: ast.expr, is_reached: Integer = ONE) -> Integer:
        """Return 1 if `node` is true, and otherwise 0."""
        return self.arithmetic.is_nonzero(self.compile(node, is_reached).numerator)

    def compile_in_range(self, node: ast.expr, low: int, high: int) -> Integer:
        """Return the integer `node`, clamped from `low` to `high`. Clamping sets `has_failed`."""
        math, value = self.arithmetic, self.compile(node).numerator
        self.record_failure(math.is_less(value, create_constant(low)))
        self.record_failure(math.is_less(create_constant(high), value))
        return math.clamp(value, create_constant(low), create_constant(high))

    def _align(self, first: Rational, second: Rational) -> tuple[Integer, Integer, Integer]:
        """Return the numerators of two values over a common denominator, and that denominator."""
        a, b = first.denominator, second.denominator
        if a == b:
            return first.numerator, second.numerator, a
        if a.is_constant and b.is_constant:
            a, b = (create_constant(operand.low // gcd(a.low, b.low)) for operand in (a, b))
        multiply = self.arithmetic.multiply
        denominator = multiply(first.denominator, b)
        return multiply(first.numerator, b), multiply(second.numerator, a), denominator

    def add(self, first: Rational, second: Rational) -> Rational:
        """Return `first` + `second`."""
        a, b, denominator = self._align(first, second)
        return Rational(self.arithmetic.add(a, b), denominator)

    def select(self, flag: Integer, if_one: Rational, if_zero: Rational) -> Rational:
        """Return `if_one` if `flag` is 1, and `if_zero` if it is 0."""
        select = self.arithmetic.select
        return Rational(*(select(flag, a, b) for a, b in zip(if_one, if_zero, strict=True)))

    def _negate(self, value: Rational) -> Rational:
        return Rational(self.arithmetic.multiply(value.numerator, MINUS_ONE), value.denominator)

    def _apply_operator(
        self, op: ast.operator, left: Rational, right: Rational, is_reached: Integer
    ) -> Rational:
        math = self.arithmetic
        if isinstance(op, ast.Add | ast.Sub):
            return self.add(left, right if isinstance(op, ast.Add) else self._negate(right))
        if not isinstance(op, ast.Mult):
            divisor = right.numerator
            self.record_failure(math.invert(math.is_nonzero(divisor)), is_reached)
            sign = math.select(math.is_less(divisor, ZERO), MINUS_ONE, ONE)
            absolute = math.sum_products((divisor, sign), bounds=(0, divisor.magnitude))
            right = Rational(
                math.multiply(right.denominator, sign), math.get_extreme(absolute, ONE, True)
            )
        result = Rational(*map(math.multiply, left, right, strict=True))
        return Rational(math.divide_floor(*result)) if isinstance(op, ast.FloorDiv) else result

    def _compare(self, op: ast.cmpop, left: Rational, right: Rational) -> Integer:
        math = self.arithmetic
        a, b, _ = self._align(left, right)
        if isinstance(op, ast.Eq | ast.NotEq):
            result = math.is_nonzero(math.subtract(a, b))
        else:
            result = math.is_less(a, b) if isinstance(op, ast.Lt | ast.GtE) else math.is_less(b, a)
        return math.invert(result) if isinstance(op, ast.Eq | ast.GtE | ast.LtE) else result

    def _sum_highest(self, kept: Rational) -> Rational:
        """Return the sum of the `kept` highest dice.

        Of two equal dice, the earlier ranks higher.
        """
        math, terms = self.arithmetic, []
        faces = [math.multiply(die.face, die.is_used) for die in self.dice]
        for index, face in enumerate(faces):
            rank = math.add(
                create_constant(index),
                *(math.is_less(face, later) for later in faces[index + 1 :]),
            )
            rank = math.subtract(rank, math.add(*(math.is_less(e, face) for e in faces[:index])))
            excess = math.subtract(kept.numerator, math.multiply(rank, kept.denominator))
            terms.append((face, math.clamp(excess, ZERO, kept.denominator)))
        return Rational(reduce(math.add, starmap(math.multiply, terms), ZERO), kept.denominator)

    def _call(self, name: str, arguments: list[Rational]) -> Rational:
        math, result = self.arithmetic, arguments[0]
        if name in ("min", "max"):
            for argument in arguments[1:]:
                a, b, denominator = self._align(result, argument)
                result = Rational(math.get_extreme(a, b, name == "max"), denominator)
            return result
        if name == "sum_highest":
            return self._sum_highest(result)
        if name == "sum_lowest":
            dice_count = Rational(math.add(*(die.is_used for die in self.dice)))
            dropped = self._sum_highest(self.add(dice_count, self._negate(result)))
            return self.add(Rational(self.variables["sum"]), self._negate(dropped))
        op = ast.Eq() if name == "count" else ast.GtE()
        matches = (
            (die.is_used, self._compare(op, Rational(die.face), result)) for die in self.dice
        )
        return Rational(math.sum_products(*matches))
