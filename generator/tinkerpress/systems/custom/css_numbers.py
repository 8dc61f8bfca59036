"""Format a number that CSS computes, as alternative runs of text and counters."""

from itertools import product
from typing import NamedTuple

from tinkerpress.i18n import get_catalog

from .css_arithmetic import LIMB_BASE, MINUS_ONE, ONE, ZERO, Arithmetic, Integer, create_constant
from .css_expressions import Rational


class Counter(NamedTuple):
    """The digits of the CSS property `name`."""

    name: str


type _Fragments = list[str | Counter]


class CssNumber(NamedTuple):
    """The renderings of a number. The property `selector` is the index of the one to show."""

    selector: str
    variants: list[_Fragments]


def _format_integer(math: Arithmetic, value: Integer) -> str | Counter:
    return str(value.low) if value.is_constant else Counter(math.export(value))


def _format_padded(math: Arithmetic, value: Integer, digit_count: int) -> _Fragments:
    digits = []
    for _ in range(digit_count):
        value, digit = math.divide_with_remainder(value, 10)
        digits.append(_format_integer(math, digit))
    return digits[::-1]


def _format_whole(
    math: Arithmetic, value: Integer, separator: str
) -> tuple[Integer, list[_Fragments]]:
    """Return the number of separators in `value` >= 0, and its rendering for each such number."""
    separator_count, variants, lower = ZERO, [], list[str | Counter]()
    while value.high >= LIMB_BASE:
        value, group = math.divide_with_remainder(value, LIMB_BASE)
        variants.append([_format_integer(math, group), *lower])
        lower = [separator, *_format_padded(math, group, 3), *lower]
        separator_count = math.add(separator_count, math.is_nonzero(value))
    return separator_count, [*variants, [_format_integer(math, value), *lower]]


def format_css_number(
    math: Arithmetic, value: Rational, is_money: bool = False, has_separators: bool = True
) -> CssNumber:
    """Return `value` to at most two decimal places, with "≈" in front if that rounds it."""
    whole, denominator = value
    catalog = get_catalog()
    is_negative = math.is_less(whole, ZERO)
    sign = math.select(is_negative, MINUS_ONE, ONE)
    whole = math.sum_products((whole, sign), bounds=(0, whole.magnitude))
    is_rounded, decimal_count, decimals = ZERO, ZERO, [list[str | Counter]()]
    if denominator != ONE:
        scaled = math.multiply(whole, create_constant(100))
        hundredths = math.divide_floor(
            math.add(scaled, scaled, denominator), math.add(denominator, denominator)
        )
        if not denominator.is_constant or 100 % denominator.low:
            is_rounded = math.invert(math.is_equal(scaled, math.multiply(hundredths, denominator)))
        whole, cents = math.divide_with_remainder(hundredths, 100)
        digits = _format_padded(math, cents, 2)
        decimals += [[catalog.decimal_symbol, *digits[:n]] for n in ((2,) if is_money else (1, 2))]
        decimal_count = math.is_nonzero(cents)
        if not is_money:
            last_digit = math.divide_with_remainder(cents, 10)[1]
            decimal_count = math.add(decimal_count, math.is_nonzero(last_digit))
    parts: list[tuple[Integer, list[_Fragments]]] = [
        (is_rounded, [[], ["≈"]]),
        (is_negative, [[], ["−"]]),
        _format_whole(math, whole, catalog.group_symbol if has_separators else ""),
        (decimal_count, decimals),
    ]
    # The selector is a mixed-radix number, with one digit for each part.
    selector, alternatives = ZERO, []
    for index, variants in parts:
        alternatives.append(variants[index.low : index.high + 1])
        offset = math.subtract(index, create_constant(index.low))
        selector = math.sum_products(
            (selector, create_constant(len(alternatives[-1]))), (offset, ONE)
        )
    renderings = [
        [fragment for part in parts for fragment in part] for parts in product(*alternatives)
    ]
    return CssNumber(math.export(selector), renderings)
