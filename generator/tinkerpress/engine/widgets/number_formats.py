"""Number formatting in CSS that agrees with the Python formatters.

Every input is in thousandths, rounded down, which is enough to round it correctly.
"""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from tinkerpress.engine.rules import Rules
from tinkerpress.formatting import get_currency_affixes
from tinkerpress.i18n import get_catalog, ngettext

from .calculation import GROUP_BASE, BigInteger, Calculation, build_constant

# Fills {count} in a unit's message, where CSS supplies the digits.
DIGITS_MARKER = "\N{OBJECT REPLACEMENT CHARACTER}"

# Returns a unit's message in the plural form for a count, with DIGITS_MARKER for the number.
type Unit = Callable[[int], str]


class Digits(NamedTuple):
    """A number under 1,000, shown as it is or padded to two or three digits."""

    value: str
    style: Literal["plain-digits", "two-digits", "three-digits"] = "plain-digits"


_Fragments = list[str | Digits]


class FormattedNumber(NamedTuple):
    """The possible renderings of a number. `selector` is the index of the one to show."""

    selector: str
    variants: Sequence[_Fragments | FormattedNumber]


def _is_at_least(groups: Sequence[str], minimum: int = 1) -> str:
    """Return an expression that is 1 if the digit `groups` are >= `minimum`, and otherwise 0."""
    first, *higher = groups or ["0"]
    terms = [first if minimum == 1 else f"max(0, {first} - {minimum - 1})", *higher]
    return f"min(1, {' + '.join(terms)})"


def _format_integer(
    calculation: Calculation, thousandths: BigInteger, prefix: str, suffix: str
) -> FormattedNumber:
    """Return a number rounded to an integer, with separators, between `prefix` and `suffix`."""
    groups = (
        calculation.sum_products(thousandths, build_constant(GROUP_BASE // 2))
        .drop_lowest_group()
        .groups
    )
    variants = []
    for index, leading in enumerate(groups):
        text: _Fragments = [prefix, Digits(leading)]
        for group in reversed(groups[:index]):
            text += [get_catalog().group_symbol, Digits(group, "three-digits")]
        variants.append([*text, suffix])
    separators = [_is_at_least(groups[index:]) for index in range(1, len(groups))]
    return FormattedNumber(calculation.define(" + ".join(separators) or "0"), variants)


def _round_decimal(
    calculation: Calculation, thousandths: BigInteger, decimal_places: int
) -> tuple[str, str]:
    """Return the integer and fractional digits of a number under 1,000, after rounding."""
    step = GROUP_BASE // 10**decimal_places
    fraction, units, *_ = (*thousandths.groups, "0")
    biased = calculation.define(f"{fraction} + {step // 2}")
    steps = calculation.define(f"({biased} - mod({biased}, {step})) / {step}")
    decimals = calculation.define(f"mod({steps}, {10**decimal_places})")
    return calculation.define(f"{units} + ({steps} - {decimals}) / {10**decimal_places}"), decimals


def format_money(
    calculation: Calculation, thousandths: BigInteger, rules: Rules
) -> FormattedNumber:
    """Return an amount in the campaign's currency, with cents if it is small and has any."""
    prefix, suffix = get_currency_affixes(rules.currency)
    units, cents = _round_decimal(calculation, thousandths, 2)
    has_cents = (
        f"{_is_at_least(thousandths.groups[:1])} * (1 - {_is_at_least(thousandths.groups[2:])})"
    )
    with_cents: _Fragments = [
        prefix,
        Digits(units),
        get_catalog().decimal_symbol,
        Digits(cents, "two-digits"),
        suffix,
    ]
    return FormattedNumber(
        calculation.define(has_cents),
        [_format_integer(calculation, thousandths, prefix, suffix), with_cents],
    )


def format_count(calculation: Calculation, thousandths: BigInteger, unit: Unit) -> FormattedNumber:
    """Return a number and its `unit`, with one decimal if it is under 100 and needs one."""
    units, tenths = _round_decimal(calculation, thousandths, 1)
    prefix, _, suffix = unit(2).partition(DIGITS_MARKER)
    is_not_one = f"min(1, max({units} - 1, 1 - {units}))"
    without_tenths = FormattedNumber(
        calculation.define(is_not_one),
        [[unit(1).replace(DIGITS_MARKER, "1")], [prefix, Digits(units), suffix]],
    )
    with_tenths: _Fragments = [
        prefix,
        Digits(units),
        get_catalog().decimal_symbol,
        Digits(tenths),
        suffix,
    ]
    small = FormattedNumber(
        calculation.define(_is_at_least([tenths])), [without_tenths, with_tenths]
    )
    is_large = calculation.define(_is_at_least(thousandths.groups[1:], 100))
    return FormattedNumber(
        is_large, [small, _format_integer(calculation, thousandths, prefix, suffix)]
    )


def format_hours(calculation: Calculation, thousandths: BigInteger, day: int) -> FormattedNumber:
    """Return a duration of at least an hour, in days of `day` hours once it reaches one."""
    in_days = calculation.divide(thousandths, [day])
    variants = [
        format_count(
            calculation,
            thousandths,
            lambda n: ngettext("{count} hour", "{count} hours", n, count=DIGITS_MARKER),
        ),
        format_count(
            calculation,
            in_days,
            lambda n: ngettext("{count} day", "{count} days", n, count=DIGITS_MARKER),
        ),
    ]
    return FormattedNumber(calculation.define(_is_at_least(in_days.groups[1:])), variants)


def format_minutes(calculation: Calculation, thousandths: BigInteger) -> FormattedNumber:
    """Return a number of minutes as minutes, hours, days or, from 1,000 days, years."""
    in_hours = calculation.divide(thousandths, [60])
    in_days = calculation.divide(in_hours, [24])
    variants = [
        format_count(
            calculation,
            thousandths,
            lambda n: ngettext("{count} minute", "{count} minutes", n, count=DIGITS_MARKER),
        ),
        format_hours(calculation, in_hours, 24),
        format_count(
            calculation,
            calculation.divide(in_days, [365]),
            lambda n: ngettext("{count} year", "{count} years", n, count=DIGITS_MARKER),
        ),
    ]
    return FormattedNumber(
        calculation.define(
            f"{_is_at_least(in_hours.groups[1:])} + {_is_at_least(in_days.groups[2:])}"
        ),
        variants,
    )
