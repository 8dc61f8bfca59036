"""The d20 look-up: the checks and time that an item takes with a player's own bonus."""

from dataclasses import dataclass
from functools import cache
from math import ceil

from tinkerpress.engine.widgets.calculation import GROUP_BASE, Calculation, Lookup, build_constant
from tinkerpress.engine.widgets.dropdowns import build_list_dropdown, build_number_dropdown
from tinkerpress.engine.widgets.number_formats import (
    DIGITS_MARKER,
    FormattedNumber,
    format_count,
    format_hours,
)
from tinkerpress.formatting import format_probability, format_signed
from tinkerpress.i18n import gettext, ngettext

from .forecast import ForecastInput, compute_gains
from .rules import QuickCheck, Technical

_MILLION = GROUP_BASE**2
_FACE_COUNT = 20


@dataclass(frozen=True)
class TechnicalLookup(Lookup):
    """The data of the d20 look-up template."""

    figures: dict[str, FormattedNumber]
    # The expression for the bonus minus the Quick Build DC, and the chance at each of its values.
    quick_margin: str
    quick_chances: dict[int, str]


def _get_gains(bonus: int) -> list[int]:
    """Return the points that each face of the die adds, with this bonus."""
    return compute_gains(ForecastInput(1, bonus=bonus))


@cache
def compute_overshoots(bonus: int) -> list[int]:
    """Return, for each goal from 0, the mean checks beyond goal ÷ mean gain, in millionths.

    The values converge as the goal grows, so the last one applies to every greater goal.
    """
    positive_gains = [gain for gain in _get_gains(bonus) if gain]
    low, high, total = positive_gains[0], positive_gains[-1], sum(positive_gains)
    means = [0.0] * (high + 1)
    for _ in range(300 + high**3 // 50):
        means.append((_FACE_COUNT + sum(means[-high : len(means) - low + 1])) / len(positive_gains))
    # Rounded up, so that a half still rounds up, with a tolerance for floating-point error.
    return [
        ceil((mean - goal * _FACE_COUNT / total) * _MILLION - 0.001)
        for goal, mean in enumerate(means[high:])
    ]


def build_lookup(rules: Technical) -> Lookup:
    """Return the look-up for these rules."""
    bands = rules.list_rank_bands()
    dc = build_number_dropdown("dc", gettext("Purchase DC"), rules.PRINTED_DCS, 18)
    band = build_list_dropdown("ranks", gettext("Ranks"), (row.ranks for row in bands), 1)
    bonus = build_number_dropdown("bonus", gettext("Total bonus"), range(-5, 41), 11, format_signed)
    calculation = Calculation([dc, band, bonus])
    points = {n: rules.get_points(n) for n in dc.options}

    def get_overshoot(bonus: int, dc: int) -> int:
        overshoots = compute_overshoots(bonus)
        # Add 1 to compensate for the truncating division below.
        return overshoots[min(points[dc], len(overshoots) - 1)] + 1

    scaled = calculation.sum_products(
        (
            calculation.compile_unsigned(lambda n: points[n], dc),
            build_constant(_FACE_COUNT * _MILLION),
        )
    )
    asymptotic = calculation.divide(
        scaled, [calculation.compile_signed(lambda n: sum(_get_gains(n)), bonus)]
    )
    checks = calculation.sum_products(
        asymptotic, calculation.compile_matrix(get_overshoot, bonus, dc)
    )
    check_hours = calculation.compile_unsigned(
        lambda n: rules.get_check_hours(bands[n].typical), band
    )
    time = calculation.sum_products((checks, check_hours)).drop_lowest_group()
    figures = {
        "mean_checks": format_count(
            calculation,
            checks.drop_lowest_group(),
            lambda n: ngettext("{count} check", "{count} checks", n, count=DIGITS_MARKER),
        ),
        "mean_time": format_hours(calculation, time, rules.working_day),
    }
    quick_dc = calculation.compile_signed(lambda n: rules.get_quick_build(n).dc, dc)
    margin = calculation.define(f"clamp({-_FACE_COUNT - 1}, {bonus.value} - {quick_dc}, -1)")
    chances = {
        n: format_probability(QuickCheck(0, 0).compute_probability(n))
        for n in range(-_FACE_COUNT - 1, 0)
    }
    return TechnicalLookup(calculation.dropdowns, calculation, figures, margin, chances)
