"""The GURPS look-up: the targets, prices and exact forecast of a player's own invention."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from itertools import product
from math import ceil, lcm
from typing import Any, NamedTuple

from tinkerpress.engine.dice import MEDIAN, P90, compute_mean
from tinkerpress.engine.widgets.calculation import (
    GROUP_BASE,
    BigInteger,
    Calculation,
    Lookup,
    build_constant,
    split_divisor,
)
from tinkerpress.engine.widgets.dropdowns import (
    Dropdown,
    build_boolean_dropdown,
    build_list_dropdown,
    build_number_dropdown,
)
from tinkerpress.engine.widgets.expressions import add_terms, is_equal
from tinkerpress.engine.widgets.number_formats import FormattedNumber, format_minutes, format_money
from tinkerpress.formatting import format_probability, format_signed
from tinkerpress.i18n import gettext, gettext_noop, ngettext

from .labels import get_level_labels
from .lookup_percentiles import BLUEPRINTS_COLUMN, LISTED_PRICES, Percentiles, get_percentiles
from .project import (
    ForecastInput,
    build_complexity_term,
    compute_expenses,
    get_base_level,
)
from .rules import LEVELS, MINUTE, Gurps, Level
from .run import Run
from .tables import build_project_at_target, require_run

_ROLL_COUNT = 6**3
_BILL_DROPDOWNS = ("inventor", "ahead", "reused")
_INVENTORS: dict[str, dict[str, Any]] = {
    gettext_noop("Ordinary"): {},
    gettext_noop("Gadgeteer"): {"gadgeteer": True},
    gettext_noop("Quick: buys"): {"quick": True},
    gettext_noop("Quick: scrounges"): {"scrounge": True},
}
_PROGRAM_RATINGS = range(1, 11)
# The first item takes its complexity from the price.
_ITEMS: list[dict[str, Any]] = [
    {},
    *({"complexity": level} for level in LEVELS),
    *({"program": rating} for rating in _PROGRAM_RATINGS),
]


class Outlook(NamedTuple):
    """The formatted figures that depend on the two targets and not on the price."""

    verdict: str
    flawed: str
    typical: tuple[str, str]  # the attempts and the accidents
    unlucky: tuple[str, str]


class Targets(NamedTuple):
    """Expressions for both targets and their rows. The Concept row past the last is blueprints."""

    concept: str
    prototype: str
    concept_row: str
    prototype_row: str
    bonus_needed: str


@dataclass(frozen=True)
class GurpsLookup(Lookup):
    """The data of the GURPS look-up template. `outlooks` is by Concept and Prototype row."""

    targets: Targets
    too_far_ahead: str
    scrounges: str
    level: str  # the expression for an index into `level_labels`
    level_labels: list[str]
    has_percentiles: str  # the expression that is 1 if median_cost and p90_cost are valid
    listed_prices: tuple[int, ...]
    figures: dict[str, FormattedNumber]
    outlooks: dict[tuple[int, int], Outlook]


def _build_dropdowns(rules: Gurps) -> list[Dropdown]:
    penalties = range(rules.modifiers.tools_up_to + 1)
    items = [
        gettext("From the price"),
        *get_level_labels().values(),
        *(gettext("{rating} (program)", rating=rating) for rating in _PROGRAM_RATINGS),
    ]
    return [
        build_list_dropdown("inventor", gettext("Inventor"), map(gettext, _INVENTORS)),
        build_number_dropdown("skill", gettext("Skill"), range(3, 41), 18),
        build_list_dropdown("item", gettext("Complexity"), items),
        build_number_dropdown("ahead", gettext("TLs above yours"), range(7), 0),
        build_number_dropdown("figures", gettext("Retail price"), range(1, 100), 20),
        build_number_dropdown(
            "zeros", gettext("Multiplied by"), range(9), 2, lambda n: rules.format_amount(10**n)
        ),
        build_number_dropdown(
            "other", gettext("Other modifiers"), range(-15, 26), 0, format_signed
        ),
        build_number_dropdown("assistants", gettext("Assistants"), range(7), 0),
        Dropdown(
            "tools",
            gettext("Tools"),
            {n: format_signed(-n) if n else gettext("The best") for n in penalties},
        ),
        build_boolean_dropdown("reused", gettext("Reused lab")),
        build_boolean_dropdown("blueprints", gettext("Blueprints")),
    ]


@cache
def _build_input(inventor: int, item: int = 0, ahead: int = 0, reused: int = 0) -> ForecastInput:
    """Return the forecast input for these drop-down values."""
    options = list(_INVENTORS.values())[inventor] | _ITEMS[item]
    return ForecastInput(1, tl_above=ahead, leftover_facilities=bool(reused), **options)


class _Levels:
    """The complexity that the price suggests and the one in effect, as indexes into LEVELS."""

    def __init__(self, calculation: Calculation, rules: Gurps) -> None:
        self.calculation, dropdowns = calculation, calculation.dropdowns
        self.from_price = calculation.compile_signed(
            lambda figures, zeros: LEVELS.index(rules.find_level("price", figures * 10**zeros)),
            dropdowns["figures"],
            dropdowns["zeros"],
        )
        from_item = calculation.compile_signed(
            lambda item: LEVELS.index(get_base_level(rules, _build_input(0, item))),
            dropdowns["item"],
        )
        self.selected = calculation.define(
            f"{from_item} + {self.from_price} * {is_equal(dropdowns['item'].value, 0)}"
        )

    def compile_unsigned(self, function: Callable[..., int], *dropdowns: Dropdown) -> BigInteger:
        """Return the non-negative `function` of the complexity in effect and of `dropdowns`."""
        return self.calculation.select_number(
            self.selected,
            [self.calculation.compile_unsigned(partial(function, n), *dropdowns) for n in LEVELS],
        )

    def compile_signed(self, function: Callable[..., int], *dropdowns: Dropdown) -> str:
        """Return the same as `compile_unsigned`, for a small `function` of either sign."""
        return add_terms(
            f"{is_equal(self.selected, index)} * "
            + self.calculation.compile_signed(partial(function, level), *dropdowns)
            for index, level in enumerate(LEVELS)
        )


def _build_targets(calculation: Calculation, rules: Gurps, levels: _Levels) -> Targets:
    """Return both targets, computed from the drop-downs."""
    dropdowns, rows = calculation.dropdowns, rules.rolls.targets

    def get_complexity_modifier(level: Level, inventor: int, item: int = 0) -> int:
        return build_complexity_term(rules, _build_input(inventor, item), level).value

    def get_item_modifier(inventor: int, item: int) -> int:
        level = get_base_level(rules, _build_input(inventor, item))
        return get_complexity_modifier(level, inventor, item) if item else 0

    price_modifier = levels.compile_signed(get_complexity_modifier, dropdowns["inventor"])
    terms = [
        dropdowns["skill"].value,
        calculation.compile_signed(get_item_modifier, dropdowns["inventor"], dropdowns["item"]),
        f"{price_modifier} * {is_equal(dropdowns['item'].value, 0)}",
        f"{dropdowns['ahead'].value} * {rules.modifiers.higher_tl}",
        dropdowns["other"].value,
    ]
    concept = calculation.define(" + ".join(terms))
    assistant_bonus = calculation.compile_signed(rules.get_assistant_bonus, dropdowns["assistants"])
    prototype = calculation.define(f"{concept} + {assistant_bonus} - {dropdowns['tools'].value}")
    skipped = dropdowns["blueprints"].value
    return Targets(
        concept,
        prototype,
        calculation.define(
            f"max(clamp({rows[0]}, {concept}, {rows[-1]}), {skipped} * {rows.stop})"
        ),
        calculation.define(f"clamp({rows[0]}, {prototype}, {rows[-1]})"),
        calculation.define(
            f"max(0, {rows[0]} - {prototype}, ({rows[0]} - {concept}) * (1 - {skipped}))"
        ),
    )


def _iter_runs(rules: Gurps) -> Iterator[tuple[int, Run]]:
    """Yield each Concept row with a run that has that target, and last one with blueprints."""
    rows = rules.rolls.targets
    for target in rows:
        yield target, require_run(rules, build_project_at_target(rules, target))
    yield rows.stop, require_run(rules, build_project_at_target(rules, rows[0], blueprints=True))


def build_runs(rules: Gurps) -> dict[tuple[int, int], Run]:
    """Return the run for each Concept row and Prototype target."""
    return {
        (row, target): run._replace(prototype=rules.rolls.get_probabilities(target))
        for row, run in _iter_runs(rules)
        for target in rules.rolls.targets
    }


def _build_outlook(rules: Gurps, run: Run) -> Outlook:
    """Return a run's figures that do not depend on the price."""

    def format_percentile(level: float) -> tuple[str, str]:
        attempts, accidents = (
            run.compute_attempts_percentile(level),
            run.compute_accidents_percentile(level),
        )
        return ngettext("{count} attempt", "{count} attempts", attempts), ngettext(
            "{count} accident", "{count} accidents", accidents
        )

    return Outlook(
        gettext(rules.get_verdict(run.mean_attempts)),
        format_probability(run.p_flawed),
        format_percentile(MEDIAN),
        format_percentile(P90),
    )


class _Figures:
    """The costs and times of `Run` in CSS, with each probability as a count of the 216 rolls.

    The mean attempts are 216 × `weight` ÷ (`sound` × `critical` × `success`).
    """

    def __init__(
        self, calculation: Calculation, rules: Gurps, rows: Targets, levels: _Levels
    ) -> None:
        self.calculation, self.rules, self.rows, self.levels = calculation, rules, rows, levels
        concept = dict(_iter_runs(rules))
        prototype = {
            target: rules.rolls.get_probabilities(target) for target in rules.rolls.targets
        }

        def count_rolls(row: str, chances: dict[int, Fraction]) -> BigInteger:
            return calculation.compile_indexed(
                row, {key: int(p * _ROLL_COUNT) for key, p in chances.items()}
            )

        first, second = rows.concept_row, rows.prototype_row
        flawed = count_rolls(first, {n: run.p_theory * run.p_flawed for n, run in concept.items()})
        sound = count_rolls(
            first, {n: run.p_theory * (1 - run.p_flawed) for n, run in concept.items()}
        )
        self.critical = count_rolls(second, {n: roll.critical for n, roll in prototype.items()})
        self.success = count_rolls(second, {n: roll.success for n, roll in prototype.items()})
        self.fumble = count_rolls(
            second, {n: roll.critical_failure for n, roll in prototype.items()}
        )
        self.weight = calculation.sum_products((flawed, self.success), (sound, self.critical))
        self.divisors = [count.groups[0] for count in (sound, self.critical, self.success)]

        self.bills = {
            (level, inventor, ahead, reused): compute_expenses(
                rules,
                _build_input(inventor, 0, ahead, reused),
                rules.get_complexity(level),
                Fraction(1),
            )
            for level in LEVELS
            for inventor, ahead, reused in product(
                *(calculation.dropdowns[name].options for name in _BILL_DROPDOWNS)
            )
        }

    def _compile_percentiles(
        self, runs: Mapping[tuple[int, int], Run], attempt: BigInteger, max_rebuild: int
    ) -> tuple[BigInteger, BigInteger, str]:
        """Return the median and p90 cost less the first facilities, and whether they are valid."""
        calculation, levels, dropdowns = self.calculation, self.levels, self.calculation.dropdowns
        price_dropdowns = dropdowns["figures"], dropdowns["zeros"]
        tables: dict[tuple[int, ...], Percentiles] = {
            (price // 10**zeros, zeros): table
            for price, table in get_percentiles(self.rules, runs).items()
            for zeros in dropdowns["zeros"].options
            if Fraction(price, 10**zeros) in dropdowns["figures"].options
        }
        has_blueprints = dropdowns["blueprints"].value
        column = calculation.define(
            f"{has_blueprints} * {BLUEPRINTS_COLUMN} + "
            f"(1 - {has_blueprints}) * ({self.rows.prototype_row} - {self.rows.concept_row})"
        )
        divisor = calculation.compile_signed(
            lambda *key: tables[key].attempt_units if key in tables else 1, *price_dropdowns
        )
        # The unit divides both the cost of an attempt and that of an accident.
        unit = calculation.divide(attempt, [divisor]).truncate(max_rebuild)
        median, p90 = (
            calculation.compile_tables(cells, price_dropdowns, self.rows.prototype_row, column)
            for cells in (
                {key: table.median for key, table in tables.items()},
                {key: table.p90 for key, table in tables.items()},
            )
        )

        def has_listed_ratio(level: Level, inventor: int, ahead: int) -> int:
            bill, listed = self.bills[level, inventor, ahead, 0], self.bills[level, 0, 0, 0]
            is_proportional = bill.attempt * listed.rebuild == listed.attempt * bill.rebuild
            return int(is_proportional and bill.attempt > 0 and bill.rebuild > 0)

        conditions = [
            f"min(1, {add_terms(median.groups)})",
            is_equal(levels.selected, levels.from_price),
            levels.compile_signed(has_listed_ratio, dropdowns["inventor"], dropdowns["ahead"]),
        ]
        return (
            calculation.sum_products((median, unit)),
            calculation.sum_products((p90, unit)),
            calculation.define(" * ".join(conditions)),
        )

    def build_costs(
        self, runs: Mapping[tuple[int, int], Run]
    ) -> tuple[dict[str, FormattedNumber], str]:
        """Return the price, the bills and the run's costs, and `GurpsLookup.has_percentiles`."""
        calculation, rules, dropdowns = self.calculation, self.rules, self.calculation.dropdowns
        bills, inputs = self.bills, [dropdowns[name] for name in _BILL_DROPDOWNS]
        # Scaling by a common denominator keeps every amount an integer until the final rounding.
        denominator = lcm(
            GROUP_BASE, *{amount.denominator for payments in bills.values() for amount in payments}
        )

        def scale_amount(amount: Fraction) -> int:
            return amount.numerator * denominator // amount.denominator

        def format_amount(amount: BigInteger) -> FormattedNumber:
            return format_money(
                calculation,
                calculation.divide(amount, split_divisor(denominator // GROUP_BASE)),
                rules,
            )

        facilities = self.levels.compile_unsigned(
            lambda *key: scale_amount(bills[key].facilities), *inputs
        )
        rebuild = self.levels.compile_unsigned(
            lambda level, inventor, ahead: scale_amount(bills[level, inventor, ahead, 0].rebuild),
            *inputs[:2],
        )
        rate = calculation.compile_unsigned(
            lambda inventor, ahead: scale_amount(bills[LEVELS[0], inventor, ahead, 0].attempt),
            dropdowns["inventor"],
            dropdowns["ahead"],
        )
        figures = BigInteger((dropdowns["figures"].value,), max(dropdowns["figures"].options))
        price = calculation.sum_products(
            (figures, calculation.compile_unsigned(lambda zeros: 10**zeros, dropdowns["zeros"]))
        )
        attempt = calculation.sum_products((price, rate))
        scaled_attempt_cost = calculation.sum_products(
            (attempt, build_constant(_ROLL_COUNT)), (rebuild, self.fumble)
        )
        spent = calculation.divide(
            calculation.sum_products((scaled_attempt_cost, self.weight)), self.divisors
        )
        median, p90, has_percentiles = self._compile_percentiles(runs, attempt, rebuild.maximum)
        return {
            "price": format_money(
                calculation, BigInteger(("0", *price.groups), price.maximum * GROUP_BASE), rules
            ),
            "facilities": format_amount(facilities),
            "attempt": format_amount(attempt),
            "accident": format_amount(rebuild),
            "mean_cost": format_amount(calculation.sum_products(facilities, spent)),
            "median_cost": format_amount(calculation.sum_products(facilities, median)),
            "p90_cost": format_amount(calculation.sum_products(facilities, p90)),
        }, has_percentiles

    def build_mean_time(self) -> FormattedNumber:
        """Return the average time."""
        calculation, rules, dropdowns = self.calculation, self.rules, self.calculation.dropdowns

        def get_mean_ticks(days: dict[Fraction, Fraction]) -> int:
            # Millionths of a minute, rounded up so that a half still rounds up.
            return ceil(compute_mean(days) / MINUTE * GROUP_BASE**2)

        def get_concept_ticks(inventor: int, blueprints: int) -> int:
            return (
                0
                if blueprints
                else get_mean_ticks(
                    rules.get_concept_day_distribution(_build_input(inventor).is_quick)
                )
            )

        def get_attempt_ticks(level: Level, inventor: int, assistants: int) -> int:
            return get_mean_ticks(
                rules.get_attempt_day_distribution(
                    rules.get_complexity(level), 1 + assistants, _build_input(inventor).is_quick
                )
            )

        thinking = calculation.compile_unsigned(
            get_concept_ticks, dropdowns["inventor"], dropdowns["blueprints"]
        )
        building = self.levels.compile_unsigned(
            get_attempt_ticks, dropdowns["inventor"], dropdowns["assistants"]
        )
        both = calculation.sum_products(
            (thinking, calculation.sum_products((self.critical, self.success))),
            (building, self.weight),
        )
        total = calculation.sum_products((both, build_constant(_ROLL_COUNT))).drop_lowest_group()
        return format_minutes(calculation, calculation.divide(total, self.divisors))


def build_lookup(rules: Gurps) -> Lookup:
    """Return the look-up for these rules."""
    calculation = Calculation(_build_dropdowns(rules))
    levels = _Levels(calculation, rules)
    rows = _build_targets(calculation, rules, levels)
    builder = _Figures(calculation, rules, rows, levels)
    too_far = calculation.compile_signed(
        lambda inventor, ahead: int(_build_input(inventor, 0, ahead).is_too_far_ahead),
        calculation.dropdowns["inventor"],
        calculation.dropdowns["ahead"],
    )
    runs = build_runs(rules)
    scrounges = calculation.compile_signed(
        lambda n: int(_build_input(n).scrounge), calculation.dropdowns["inventor"]
    )
    costs, has_percentiles = builder.build_costs(runs)
    return GurpsLookup(
        calculation.dropdowns,
        calculation,
        targets=rows,
        too_far_ahead=too_far,
        scrounges=scrounges,
        level=levels.selected,
        level_labels=list(get_level_labels().values()),
        has_percentiles=has_percentiles,
        listed_prices=LISTED_PRICES,
        figures=costs | {"mean_time": builder.build_mean_time()},
        outlooks={key: _build_outlook(rules, run) for key, run in runs.items()},
    )
