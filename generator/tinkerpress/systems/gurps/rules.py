"""The rules of GURPS inventing, as read from rules.toml."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain
from typing import Annotated, ClassVar, Literal, NamedTuple, get_args

from msgspec import Meta

from tinkerpress.engine.dice import compute_mean, compute_sum_distribution, map_outcomes
from tinkerpress.engine.rules import (
    Count,
    Frozen,
    Modifier,
    Money,
    Percent,
    Positive,
    Price,
    RuleConflict,
    Rules,
    check_ascending,
)
from tinkerpress.formatting import (
    format_dice,
    format_list,
    format_signed,
)
from tinkerpress.i18n import gettext, gettext_noop, pgettext

from .rolls import Rolls
lazy from .labels import get_level_labels, get_setting_labels

Level = Literal["simple", "average", "complex", "amazing"]
LEVELS: tuple[Level, ...] = get_args(Level)
Dice = Annotated[int, Meta(ge=1, le=10)]
MINUTE, HOUR = Fraction(1, 24 * 60), Fraction(1, 24)  # in days

# A Prototype roll that works is critical, made by the clean margin, or made by less.
Quality = Literal["critical", "clean", "narrow"]
QUALITIES: tuple[Quality, ...] = get_args(Quality)
BugDie = Literal["", "1d/2", "1d"]


class BugDice(NamedTuple):
    """What the GM rolls for each kind of bug."""

    major: BugDie = ""
    minor: BugDie = ""

    @property
    def text(self) -> str:
        """A description such as "1d/2 major and 1d minor", or "none"."""
        major, minor = (die.replace("1d", format_dice(1)) for die in self)
        if major:
            return gettext("{major} major and {minor} minor", major=major, minor=minor)
        return gettext("{dice} minor", dice=minor) if minor else pgettext("bugs", "none")


def _format_dice(count: int, adds: int) -> str:
    """Return `count` six-sided dice plus `adds` in GURPS notation, such as "1d−2"."""
    return format_dice(count) + (format_signed(adds) if adds else "")


def _format_time_roll(count: int, adds: int, unit: str) -> str:
    """Return `count` dice plus `adds` of the time `unit`, such as "1d−2 days"."""
    return f"{_format_dice(count, adds)} {get_setting_labels()[unit]}"


class Complexity(Frozen, frozen=True):
    modifier: Modifier
    gadgeteer: Modifier
    time_dice: Dice
    time_adds: Modifier
    time_unit: Literal["days", "months"]
    facilities: Money
    test_days: Positive
    scaled_test_days: Positive
    reference_price: Price
    tl_facilities: Money
    quick_dice: Dice
    quick_adds: Modifier
    quick_unit: Literal["minutes", "hours"]
    scrounging: Modifier

    @property
    def time(self) -> str:
        """The roll for the length of one attempt: "2d days"."""
        return _format_time_roll(self.time_dice, self.time_adds, self.time_unit)

    @property
    def quick_time(self) -> str:
        """The same for a Quick Gadgeteer: "1d−2 hours"."""
        return _format_time_roll(self.quick_dice, self.quick_adds, self.quick_unit)


class BoundedComplexity(Complexity, frozen=True):
    """A complexity with upper bounds on skill, price and program rating: all but the last."""

    skill_up_to: Positive
    price_up_to: Price
    program_up_to: Positive


class Complexities(Frozen, frozen=True):
    simple: BoundedComplexity
    average: BoundedComplexity
    complex: BoundedComplexity
    amazing: Complexity


class Modifiers(Frozen, frozen=True):
    description_up_to: Count
    working_model: Modifier
    exists: Modifier
    variant_up_to: Count
    new_technology: Modifier
    higher_tl: Modifier
    weird_science: Modifier
    program: Modifier
    tools_up_to: Count


class Assistants(Frozen, frozen=True):
    bonus: Count
    bonus_up_to: Count
    skill: Positive
    wiki_skill: Positive


class Prototype(Frozen, frozen=True):
    higher_tl_facilities: Positive
    higher_tl_attempt: Positive
    leftover_divisor: Positive
    attempt_percent: Annotated[int, Meta(ge=1, le=1000, title="percent")]
    minimum_days: Positive
    accident_dice: Positive


class Bugs(Frozen, frozen=True):
    clean_margin: Annotated[int, Meta(ge=1, le=15)]
    rounding: Literal["down", "up"]
    testing: Modifier
    surface_margin: Annotated[int, Meta(ge=1, le=15)]


class Production(Frozen, frozen=True):
    parts_percent: Percent
    labour_percent: Percent
    time_divisor: Positive
    line_cost: Positive
    line_parts_percent: Percent
    line_labour_percent: Percent
    line_time_divisor: Positive
    line_price_per_hour: Price
    line_day: Annotated[int, Meta(ge=1, le=24)]


class Gadgeteer(Frozen, frozen=True):
    program: Modifier
    new_technology: Modifier
    tl_growth: Annotated[int, Meta(ge=1, le=10)]


class Quick(Frozen, frozen=True):
    fast_concept: bool
    concept_dice: Dice
    shortest_minutes: Annotated[int, Meta(ge=1, le=60)]
    cost_divisor: Positive
    scrounge_dice: Dice
    scrounge_adds: Modifier
    scrounge_price: Money
    accident_ruins_parts: bool

    def get_scrounge_cost(self, roll: int) -> int:
        """Return the cost of a set of scrounged parts when the dice total `roll`."""
        return max(0, roll + self.scrounge_adds) * self.scrounge_price

    @property
    def mean_scrounge_cost(self) -> Fraction:
        """What a set of scrounged parts costs on average."""
        return compute_mean(
            map_outcomes(compute_sum_distribution(self.scrounge_dice), self.get_scrounge_cost)
        )


class Verdict(NamedTuple):
    """The label for a mean of up to `attempts` attempts. None means no limit."""

    word: str
    attempts: int | None

    @property
    def label(self) -> str:
        """`word` in the active language."""
        return gettext(self.word)


class Gurps(Rules, frozen=True):
    VARIANTS: ClassVar[tuple[str, ...]] = ("wiki", "scaled-testing")
    STEPS: ClassVar[tuple[str, ...]] = ("Concept", "Prototype", "Bugs", "Testing", "Production")
    VERDICTS: ClassVar[tuple[Verdict, ...]] = (
        Verdict(gettext_noop("Routine"), 3),
        Verdict(gettext_noop("Fair"), 6),
        Verdict(gettext_noop("Hard"), 15),
        Verdict(gettext_noop("Dire"), 50),
        Verdict(gettext_noop("Ruinous"), None),
    )

    month: Positive
    concept_days: Positive
    reference_operation: Annotated[int, Meta(ge=1, le=50)]
    complexity: Complexities
    modifiers: Modifiers
    rolls: Rolls
    assistants: Assistants
    prototype: Prototype
    bugs: Bugs
    production: Production
    gadgeteer: Gadgeteer
    quick: Quick

    def find_conflicts(self) -> Iterator[RuleConflict]:
        for guide in ("skill_up_to", "price_up_to", "program_up_to"):
            levels = self.complexity.items()[:-1]
            yield from check_ascending(
                {f"complexity.{k}.{guide}": getattr(v, guide) for k, v in levels}
            )

    def get_label(self, identifier: str) -> str:
        labels = dict(chain(get_level_labels().items(), get_setting_labels().items()))
        return labels.get(identifier, identifier)

    def get_level_label(self, level: Level) -> str:
        """Return the display name of the complexity `level`."""
        return get_level_labels()[level]

    def get_step_number(self, name: str) -> int:
        """Return the number that the step called `name` has on every page."""
        return self.STEPS.index(name) + 1

    def get_verdict(self, attempts: Fraction) -> str:
        """Return the English verdict for a project with a mean of `attempts` attempts."""
        return next(word for word, limit in self.VERDICTS if limit is None or attempts <= limit)

    def get_complexity(self, name: Level) -> Complexity:
        """Return the amounts of the complexity called `name`."""
        level: Complexity = getattr(self.complexity, name)
        return level

    def find_level(self, guide: Literal["price", "program"], amount: Fraction | int) -> Level:
        """Return the complexity that goes with a price, or with a program's rating."""
        for name in LEVELS[:-1]:
            if amount <= getattr(self.get_complexity(name), f"{guide}_up_to"):
                return name
        return LEVELS[-1]

    @property
    def assistant_skill_rule(self) -> str:
        """The key of the skill from which an assistant earns the bonus."""
        return "assistants.wiki_skill" if "wiki" in self.variants else "assistants.skill"

    @property
    def assistant_skill(self) -> int:
        """The skill from which an assistant earns the bonus."""
        return int(self.get_value(self.assistant_skill_rule))

    def get_assistant_bonus(self, assistants: int) -> int:
        """Return the Prototype bonus for `assistants` skilled assistants."""
        return min(assistants * self.assistants.bonus, self.assistants.bonus_up_to)

    def get_new_technology_key(self, gadgeteer: bool) -> str:
        """Return the key of this inventor's modifier for technology that is new to the campaign."""
        if gadgeteer and "wiki" not in self.variants:
            return "gadgeteer.new_technology"
        return "modifiers.new_technology"

    def get_gadget_multiplier(self, tls_ahead: int) -> int:
        """Return the price multiplier of a Gadgeteer's item that is `tls_ahead` TLs ahead."""
        return sum(self.gadgeteer.tl_growth**tl for tl in range(tls_ahead + 1))

    @property
    def _test_days_field(self) -> str:
        """Which setting of each complexity gives the days of a test."""
        return "scaled_test_days" if "scaled-testing" in self.variants else "test_days"

    def get_test_days(self, level: Complexity) -> int:
        """Return the days that one test takes at the given complexity."""
        return int(getattr(level, self._test_days_field))

    @property
    def slower_if_scaled(self) -> list[Level]:
        """The complexities whose tests take longer with scaled testing than by the book."""
        levels = ((name, self.get_complexity(name)) for name in LEVELS)
        return [name for name, level in levels if level.scaled_test_days > level.test_days]

    def format_slower_if_scaled(self) -> str:
        """Return `slower_if_scaled` as text, with any dagger."""
        keys = [
            f"complexity.{k}.{days}" for k in LEVELS for days in ("test_days", "scaled_test_days")
        ]
        return self.add_dagger(format_list(map(self.get_level_label, self.slower_if_scaled)), *keys)

    def get_test_target(self, operation: int, description: int = 0) -> int:
        """Return the target of a test, given the operation skill and the description bonus."""
        return operation + self.bugs.testing + description

    def get_quality(self, roll: int, target: int) -> Quality | None:
        """Return the quality of a Prototype `roll` at `target`, or None if it failed."""
        match self.rolls.get_result(roll, target):
            case "critical success":
                return "critical"
            case "success":
                return "clean" if target - roll >= self.bugs.clean_margin else "narrow"
        return None

    def get_bug_dice(self, quality: Quality, gadgeteer: bool = False) -> BugDice:
        """Return the dice for the bugs in a prototype of this quality."""
        if gadgeteer:
            return BugDice(minor="1d/2") if quality == "narrow" else BugDice()
        if quality == "narrow":
            return BugDice(major="1d/2", minor="1d")
        return BugDice(minor="1d/2") if quality == "clean" else BugDice()

    def count_bugs(self, die: BugDie, face: int) -> int:
        """Return the number of bugs that `die` gives when it shows `face`."""
        if die == "1d/2":
            return self.halve_die(face)
        return face if die else 0

    def halve_die(self, face: int) -> int:
        """Return the value of 1d/2 when the die shows `face`."""
        return (face + 1) // 2 if self.bugs.rounding == "up" else face // 2

    def get_attempt_days(
        self, level: Complexity, roll: int, workers: int = 1, quick: bool = False
    ) -> Fraction:
        """Return the days that an attempt takes when its time dice total `roll`."""
        if quick:
            unit = HOUR if level.quick_unit == "hours" else MINUTE
            shortest = min(unit, self.quick.shortest_minutes * MINUTE)
            return max((roll + level.quick_adds) * unit, shortest) / workers
        days = (roll + level.time_adds) * (self.month if level.time_unit == "months" else 1)
        return max(Fraction(days, workers), Fraction(self.prototype.minimum_days))

    def get_attempt_day_distribution(
        self, level: Complexity, workers: int, quick: bool = False
    ) -> dict[Fraction, Fraction]:
        """Return the probability of each length of an attempt, in days."""
        dice = compute_sum_distribution(level.quick_dice if quick else level.time_dice)
        return map_outcomes(dice, lambda roll: self.get_attempt_days(level, roll, workers, quick))

    def get_concept_day_distribution(self, quick: bool = False) -> dict[Fraction, Fraction]:
        """Return the probability of each length of a Concept roll, in days."""
        if quick and self.quick.fast_concept:
            return map_outcomes(
                compute_sum_distribution(self.quick.concept_dice), lambda roll: roll * MINUTE
            )
        return {Fraction(self.concept_days): Fraction(1)}

    def format_attempt_time(self, name: Level, quick: bool = False) -> str:
        """Return the roll for the length of an attempt at the given complexity, with its dagger."""
        level, prefix = self.get_complexity(name), "quick" if quick else "time"
        keys = (f"complexity.{name}.{prefix}_{part}" for part in ("dice", "adds", "unit"))
        return self.add_dagger(level.quick_time if quick else level.time, *keys)

    def format_concept_time(self, quick: bool = False) -> str:
        """Return the formatted duration of one Concept roll, with any dagger."""
        if not quick:
            return self.format_rule("concept_days", "day")
        if self.quick.fast_concept:
            return self.add_dagger(
                _format_time_roll(self.quick.concept_dice, 0, "minutes"), "quick.concept_dice"
            )
        return self.add_dagger(self.format_concept_time(), "quick.fast_concept")

    def get_test_days_key(self, name: Level) -> str:
        """Return the key of the days that one test takes at the given complexity."""
        return f"complexity.{name}.{self._test_days_field}"

    def format_test_days(self, name: Level) -> str:
        """Return the formatted duration of one test at complexity `name`, with any dagger."""
        return self.format_rule(self.get_test_days_key(name), "day")

    def format_assistant_skill(self) -> str:
        """Return the skill from which an assistant earns the bonus, with its dagger."""
        return self.format_rule(self.assistant_skill_rule)

    def format_scrounge_cost(self, compact: bool = False) -> str:
        """Return the roll for what scrounged parts cost, with its dagger: "(1d−1) × $100"."""
        quick = self.quick
        dice = _format_dice(quick.scrounge_dice, quick.scrounge_adds)
        keys = ("quick.scrounge_dice", "quick.scrounge_adds", "quick.scrounge_price")
        times = "×" if compact else " × "
        return self.add_dagger(f"({dice}){times}{self.format_amount(quick.scrounge_price)}", *keys)

    def format_quality(self, quality: Quality) -> str:
        """Return the Prototype rolls that have this quality, in words."""
        if quality == "clean":
            return gettext(
                "Success by {margin} or more", margin=self.format_rule("bugs.clean_margin")
            )
        return (
            gettext("Critical success") if quality == "critical" else gettext("Any other success")
        )

    @property
    def break_even(self) -> int | None:
        """The copies at which a line, with labour, has paid for itself."""
        saved = self.production.labour_percent - self.production.line_labour_percent
        return -(-100 * self.production.line_cost // saved) if saved > 0 else None
