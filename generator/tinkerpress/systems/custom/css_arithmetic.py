"""Exact signed integer arithmetic as CSS custom properties.

Firefox calculates with 24 bits, and Chromium inherits a property with six digits. Every value
therefore carries its bounds. One that stays under a million is a single property, and any other
is stored as base-1,000 limbs.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from tinkerpress.engine.widgets.expressions import var

LIMB_BASE = 1000
SMALL_LIMIT = LIMB_BASE**2
_MAX_LIMB_COUNT = 10
# A sum of this many products of limbs stays under 2**23, where 24-bit `mod()` is exact.
_MAX_COLUMN_TERMS = 8

type Bounds = tuple[int, int]


class Integer(NamedTuple):
    """An integer from `low` to `high`, as one CSS expression per limb, the lowest first.

    Only the last limb has a sign. A value whose bounds are under SMALL_LIMIT has one limb.
    """

    limbs: tuple[str, ...]
    low: int
    high: int

    @property
    def is_constant(self) -> bool:
        return self.low == self.high

    @property
    def magnitude(self) -> int:
        """The largest absolute value."""
        return max(-self.low, self.high)

    @property
    def approximation(self) -> str:
        """A floating-point expression for the value. Its sign is exact."""
        expression = self.limbs[-1]
        for limb in reversed(self.limbs[:-1]):
            expression = f"({expression} * {LIMB_BASE} + {limb})"
        return expression


def _count_limbs(magnitude: int) -> int:
    return (len(str(magnitude)) + 2) // 3


def _split_constant(value: int) -> tuple[str, ...]:
    top = _count_limbs(abs(value)) - 1
    lower = (value // LIMB_BASE**index % LIMB_BASE for index in range(top))
    return tuple(map(str, (*lower, value // LIMB_BASE**top)))


def create_constant(value: int) -> Integer:
    """Return `value` as an Integer."""
    limbs = (str(int(value)),) if abs(value) < SMALL_LIMIT else _split_constant(value)
    return Integer(limbs, value, value)


def read_property(name: str, low: int, high: int) -> Integer:
    """Return the CSS property `name`, whose bounds must be under SMALL_LIMIT."""
    return create_constant(low) if low == high else Integer((var(name),), low, high)


def find_references(expression: str) -> list[str]:
    """Return the names of the properties that the CSS `expression` reads."""
    return re.findall(r"var\(--([^)]+)\)", expression)


def _multiply_terms(first: str, second: str) -> str:
    return first if second == "1" else second if first == "1" else f"{first} * {second}"


def _compute_modulo(dividend: str, divisor: str | int) -> str:
    # Some engines return the divisor, and not 0, for a multiple of the opposite sign.
    return f"mod(mod({dividend}, {divisor}), {divisor})"


ZERO, ONE, MINUS_ONE = map(create_constant, (0, 1, -1))


class Arithmetic:
    """The properties of one CSS rule. An operation raises OverflowError past about 24 digits.

    Each intermediate result is one property, so the CSS grows linearly with the operations.
    """

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._names: dict[str, str] = {}  # by expression
        self._exported_names: set[str] = set()

    def _define(self, expression: str) -> str:
        if re.fullmatch(r"-?\d+|var\([^)]+\)", expression):
            return expression
        return var(self._names.setdefault(expression, f"{self._prefix}{len(self._names)}"))

    def define(self, expression: str, low: int, high: int) -> Integer:
        """Return `expression`, rounded to an integer, whose bounds are under SMALL_LIMIT."""
        if low == high:
            return create_constant(low)
        return Integer((self._define(expression),), low, high)

    def define_named(self, name: str, expression: str, low: int, high: int) -> Integer:
        """Like `define`, as the exported property `name`."""
        self._names[expression] = name
        self._exported_names.add(name)
        return read_property(name, low, high)

    def export(self, value: Integer) -> str:
        """Return the name of a property that holds the one-limb `value`, for a template to read."""
        (expression,) = value.limbs
        name = self._names.setdefault(expression, f"{self._prefix}{len(self._names)}")
        self._exported_names.add(name)
        return name

    def collect_properties(self, required: Iterable[str] = ()) -> dict[str, str]:
        """Return the exported and `required` properties and those that they read, by name."""
        expressions = {name: text for text, name in self._names.items()}
        used = {*self._exported_names, *required}
        # A property reads only earlier ones.
        for name, expression in reversed(expressions.items()):
            if name in used:
                used.update(find_references(expression))
        return {name: expression for name, expression in expressions.items() if name in used}

    def _split_column(self, total: str) -> tuple[str, str]:
        """Return the limb and the carry of the column sum `total`."""
        limb = self._define(_compute_modulo(total, LIMB_BASE))
        return limb, self._define(f"({total} - {limb}) / {LIMB_BASE}")

    def _split_limbs(self, value: Integer) -> tuple[str, ...]:
        """Return limbs of `value` whose absolute values are at most LIMB_BASE."""
        if value.is_constant:
            return _split_constant(value.low)
        if len(value.limbs) > 1 or value.magnitude < LIMB_BASE:
            return value.limbs
        return self._split_column(value.limbs[0])

    def sum_products(
        self, *terms: tuple[Integer, Integer], bounds: Bounds | None = None
    ) -> Integer:
        """Return the sum of the product of each pair. The caller may know tighter `bounds`."""
        terms = tuple(pair for pair in terms if ZERO not in pair)
        corners = [[x * y for x in (a.low, a.high) for y in (b.low, b.high)] for a, b in terms]
        low, high = sum(map(min, corners)), sum(map(max, corners))
        if bounds:
            low, high = max(low, bounds[0]), min(high, bounds[1])
        if low == high:
            return create_constant(low)
        is_small = max(-low, high) < SMALL_LIMIT
        if (
            is_small
            and all(len(a.limbs) == len(b.limbs) == 1 for a, b in terms)
            and sum(a.magnitude * b.magnitude for a, b in terms) < _MAX_COLUMN_TERMS * SMALL_LIMIT
        ):
            products = (_multiply_terms(a.limbs[0], b.limbs[0]) for a, b in terms)
            return self.define(" + ".join(products), low, high)
        limb_count = 1 if is_small else _count_limbs(max(-low, high))
        return Integer(self._sum_limb_products(terms, limb_count), low, high)

    def _sum_limb_products(
        self, terms: tuple[tuple[Integer, Integer], ...], limb_count: int
    ) -> tuple[str, ...]:
        """Return the `limb_count` limbs of a sum of products, by long multiplication."""
        columns = defaultdict[int, list[str]](list)
        for pair in terms:
            first, second = (enumerate(self._split_limbs(factor)) for factor in pair)
            for (i, a), (j, b) in product(first, second):
                if "0" not in (a, b):
                    columns[i + j].append(_multiply_terms(a, b))
        if limb_count > _MAX_LIMB_COUNT or max(map(len, columns.values())) > _MAX_COLUMN_TERMS:
            raise OverflowError
        limbs, carry = [], "0"
        for index in range(max(limb_count, max(columns) + 1)):
            limb, carry = self._split_column(" + ".join([*columns[index], carry]))
            limbs.append(limb)
        top = Integer((*limbs[limb_count - 1 :], carry), 0, 0).approximation
        return (*limbs[: limb_count - 1], self._define(top))

    def add(self, *values: Integer) -> Integer:
        """Return the sum of `values`."""
        return self.sum_products(*((value, ONE) for value in values))

    def subtract(self, first: Integer, second: Integer) -> Integer:
        """Return `first` - `second`."""
        return self.sum_products((first, ONE), (second, MINUS_ONE))

    def multiply(self, first: Integer, second: Integer) -> Integer:
        """Return `first` * `second`."""
        return self.sum_products((first, second))

    def is_less(self, first: Integer, second: Integer) -> Integer:
        """Return 1 if `first` < `second`, and otherwise 0."""
        if first.high < second.low or first.low >= second.high:
            return create_constant(int(first.high < second.low))
        if len(first.limbs) == len(second.limbs) == 1:
            return self.define(f"clamp(0, {second.limbs[0]} - {first.limbs[0]}, 1)", 0, 1)
        return self.define(f"clamp(0, {self.subtract(second, first).approximation}, 1)", 0, 1)

    def is_nonzero(self, value: Integer) -> Integer:
        """Return 0 if `value` is 0, and otherwise 1."""
        if value.low >= 0 and value.high <= 1:
            return value
        if value.low > 0 or value.high < 0:
            return ONE
        text = value.approximation
        return self.define(f"min(1, max({text}, -1 * {text}))", 0, 1)

    def invert(self, flag: Integer) -> Integer:
        """Return 1 if `flag` is 0, and 0 if it is 1."""
        return self.define(f"1 - {flag.limbs[0]}", 1 - flag.high, 1 - flag.low)

    def is_equal(self, first: Integer, second: Integer) -> Integer:
        """Return 1 if `first` == `second`, and otherwise 0."""
        return self.invert(self.is_nonzero(self.subtract(first, second)))

    def select(
        self, flag: Integer, if_one: Integer, if_zero: Integer, bounds: Bounds | None = None
    ) -> Integer:
        """Return `if_one` if `flag` is 1, and `if_zero` if it is 0."""
        bounds = bounds or (min(if_one.low, if_zero.low), max(if_one.high, if_zero.high))
        return self.sum_products((flag, if_one), (self.invert(flag), if_zero), bounds=bounds)

    def get_extreme(self, first: Integer, second: Integer, is_maximum: bool) -> Integer:
        """Return the greater of two values if `is_maximum`, and otherwise the lesser."""
        choose = max if is_maximum else min
        bounds = choose(first.low, second.low), choose(first.high, second.high)
        if first.high <= second.low or second.high <= first.low:
            return choose(first, second, key=lambda value: (value.low, value.high))
        if len(first.limbs) == len(second.limbs) == 1:
            return self.define(f"{choose.__name__}({first.limbs[0]}, {second.limbs[0]})", *bounds)
        branches = (second, first) if is_maximum else (first, second)
        return self.select(self.is_less(first, second), *branches, bounds)

    def clamp(self, value: Integer, low: Integer, high: Integer) -> Integer:
        """Return `value`, limited to the range from `low` to `high`."""
        return self.get_extreme(self.get_extreme(value, low, True), high, False)

    def divide_floor(self, dividend: Integer, divisor: Integer) -> Integer:
        """Return `dividend` // `divisor`. The bounds of `divisor` must be positive."""
        if divisor == ONE:
            return dividend
        corners = [
            a // b for a in (dividend.low, dividend.high) for b in (divisor.low, divisor.high)
        ]
        low, high = min(corners), max(corners)
        if len(dividend.limbs) == len(divisor.limbs) == 1:
            a, b = dividend.limbs[0], divisor.limbs[0]
            return self.define(f"({a} - {_compute_modulo(a, b)}) / {b}", low, high)
        # Long division. Each digit is a rounded estimate, so it and the remainder may be negative.
        remainder, quotient = dividend, ZERO
        for index in reversed(range(_count_limbs(max(-low, high)))):
            weight = create_constant(LIMB_BASE**index)
            estimate = f"{remainder.approximation} / {divisor.approximation} / 1e{3 * index}"
            digit = self.define(estimate, -LIMB_BASE, LIMB_BASE)
            term, limit = self.multiply(digit, weight), divisor.high * weight.low
            quotient = self.add(quotient, term)
            subtrahend = self.multiply(term, divisor), MINUS_ONE
            remainder = self.sum_products((remainder, ONE), subtrahend, bounds=(-limit, limit))
        correction = self.is_less(remainder, ZERO), MINUS_ONE
        return self.sum_products((quotient, ONE), correction, bounds=(low, high))

    def divide_with_remainder(self, value: Integer, divisor: int) -> tuple[Integer, Integer]:
        """Return `divmod(value, divisor)` for a positive `divisor`."""
        if divisor == LIMB_BASE and len(value.limbs) > 1 and not value.is_constant:
            low, high = value.low // divisor, value.high // divisor
            quotient = Integer(value.limbs[1:], low, high)
            if quotient.magnitude < SMALL_LIMIT:
                quotient = self.define(quotient.approximation, low, high)
            return quotient, Integer(value.limbs[:1], 0, divisor - 1)
        quotient = self.divide_floor(value, create_constant(divisor))
        terms = (value, ONE), (quotient, create_constant(-divisor))
        return quotient, self.sum_products(*terms, bounds=(0, divisor - 1))
