"""The GURPS forecast input, and the targets and expenses that follow from it."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated, NamedTuple

from tinkerpress.engine.options import OptionSpec
from tinkerpress.engine.rules import Frozen
from tinkerpress.engine.system import OptionConflictError
from tinkerpress.i18n import gettext, ngettext

from .labels import get_level_labels
from .rules import LEVELS, Complexity, Gurps, Level


class ForecastInput(Frozen, frozen=True):
    skill: Annotated[int, OptionSpec("The invention skill.", 1, 100)]
    price: Annotated[Fraction | None, OptionSpec("Retail price of one item.", 0.01)] = None
    complexity: Annotated[
        Level | None,
        OptionSpec("The item's complexity. Default: picked by a program's rating, or the price."),
    ] = None
    related_skill: Annotated[int | None, OptionSpec("The lowest related skill.", 1, 100)] = None
    description: Annotated[int, OptionSpec("Bonus for a clear or clever description.", 0)] = 0
    working_model: Annotated[bool, OptionSpec("You have a working model to copy.")] = False
    exists: Annotated[bool, OptionSpec("It exists, but you have no model.")] = False
    variant: Annotated[int, OptionSpec("Bonus for a variant of an existing item.", 0)] = 0
    new_technology: Annotated[bool, OptionSpec("The technology is new to the campaign.")] = False
    higher_tl: Annotated[bool, OptionSpec("It is one TL above the inventor.")] = False
    tl_above: Annotated[
        int, OptionSpec("TLs above the inventor. More than 1 needs a Gadgeteer.", 0, 20)
    ] = 0
    tl_below: Annotated[
        int, OptionSpec("TLs below the inventor: each is a step simpler.", 0, 20)
    ] = 0
    weird_science: Annotated[bool, OptionSpec("The wiki's bonus for Weird Science applies.")] = (
        False
    )
    gadgeteer: Annotated[bool, OptionSpec("The inventor is a Gadgeteer.")] = False
    quick: Annotated[bool, OptionSpec("The inventor is a Quick Gadgeteer.")] = False
    scrounge: Annotated[bool, OptionSpec("A Quick Gadgeteer scrounges the parts.")] = False
    program: Annotated[int | None, OptionSpec("A program's Complexity rating.", 1, 50)] = None
    modifier: Annotated[int, OptionSpec("Any other modifier to both rolls.", -100, 100)] = 0
    assistants: Annotated[int, OptionSpec("Assistants skilled enough for the bonus.", 0, 1000)] = 0
    workers: Annotated[
        int | None,
        OptionSpec("All who share the time. Default: inventor and assistants.", 1, 10000),
    ] = None
    tools: Annotated[int, OptionSpec("Penalty for poor tools, as a positive number.")] = 0
    blueprints: Annotated[bool, OptionSpec("You have blueprints, so skip the Concept.")] = False
    leftover_facilities: Annotated[bool, OptionSpec("You reuse a suitable lab.")] = False
    operation: Annotated[int | None, OptionSpec("Operation skill, for testing.", 1, 100)] = None
    budget: Annotated[Fraction | None, OptionSpec("The most that you can spend.", 0)] = None
    failed_attempts: Annotated[
        int | None,
        OptionSpec("Attempts that failed on this theory, not counting accidents.", 0, 5000),
    ] = None

    @property
    def is_quick(self) -> bool:
        """Whether the inventor is a Quick Gadgeteer, as all who scrounge are."""
        return self.quick or self.scrounge

    @property
    def is_gadgeteer(self) -> bool:
        """Whether the inventor is a Gadgeteer of either kind."""
        return self.gadgeteer or self.is_quick

    @property
    def tls_ahead(self) -> int:
        """How many TLs the item is above the inventor."""
        return 1 if self.higher_tl else self.tl_above

    @property
    def is_too_far_ahead(self) -> bool:
        """Whether the item is further ahead than this inventor may work."""
        return self.tls_ahead > 1 and not self.is_gadgeteer


class Term(NamedTuple):
    """One term of a target. Its key names its box on the worksheet."""

    key: str
    label: str
    value: int
    rule_keys: tuple[str, ...] = ()  # the keys of the settings that it follows from


class Expenses(NamedTuple):
    """What is paid before the first attempt, for each attempt, and after each accident."""

    facilities: Fraction
    attempt: Fraction
    rebuild: Fraction


class Project(NamedTuple):
    """A forecast input with the rules applied to it."""

    complexity: Level
    level: Complexity
    price: Fraction
    production_price: Fraction
    workers: int
    blueprints: bool
    quick: bool
    concept_terms: list[Term]
    prototype_terms: list[Term]
    expenses: Expenses
    # None until the inventor has a theory and has paid for the facilities.
    failed_attempts: int | None = None

    @property
    def remaining_expenses(self) -> Expenses:
        """`expenses`, without the facilities if they are paid for."""
        if self.failed_attempts is None:
            return self.expenses
        return self.expenses._replace(facilities=Fraction())

    @property
    def concept_target(self) -> int:
        """The target of the Concept roll."""
        return sum(term.value for term in self.concept_terms)

    @property
    def prototype_target(self) -> int:
        """The target of the Prototype roll."""
        return self.concept_target + sum(term.value for term in self.prototype_terms)

    @property
    def lowest_target(self) -> int:
        """The lowest target that must be rolled against."""
        return (
            self.prototype_target
            if self.blueprints
            else min(self.concept_target, self.prototype_target)
        )


def validate_input(rules: Gurps, inputs: ForecastInput) -> None:
    """Raise a OptionConflictError if `inputs` contradict each other or the rules."""
    if inputs.working_model and inputs.exists:
        raise OptionConflictError(
            "{working_model} and {exists} exclude each other.",
            "Give {working_model} if you have one to copy, or {exists} if you do not.",
        )
    if inputs.higher_tl and inputs.tl_above > 1:
        raise OptionConflictError(
            "{higher_tl} means one TL above, but {tl_above} is {tls}.",
            "Leave out {higher_tl}.",
            tls=inputs.tl_above,
        )
    if inputs.tls_ahead and inputs.tl_below:
        raise OptionConflictError(
            "The item cannot be both above and below the inventor's TL.",
            "Give {tl_below} without {higher_tl} or {tl_above}, or leave it out.",
        )
    if inputs.is_too_far_ahead:
        raise OptionConflictError(
            "Only a Gadgeteer can work {tls} TLs ahead.",
            "Add {gadgeteer}, or make {tl_above} 1.",
            tls=inputs.tls_ahead,
        )
    if inputs.scrounge and inputs.leftover_facilities:
        raise OptionConflictError(
            "Someone who scrounges pays for no lab, so there is none to reuse.",
            "Give {scrounge} or {leftover_facilities}, not both.",
        )
    for name in ("description", "variant", "tools"):
        value, maximum = getattr(inputs, name), rules.get_value(f"modifiers.{name}_up_to")
        if not 0 <= value <= maximum:
            raise OptionConflictError(
                f"{{{name}}} is {value}.", f"Give it with no sign, from 0 to {maximum}."
            )


def get_base_level(rules: Gurps, inputs: ForecastInput) -> Level:
    """Return the complexity at the item's own TL: as given, or from the program rating or price."""
    if inputs.complexity:
        return inputs.complexity
    if inputs.program:
        return rules.find_level("program", inputs.program)
    return rules.find_level("price", inputs.price or 0)


def _build_rule_term(rules: Gurps, key: str, label: str, rule: str, times: int = 1) -> Term:
    """Return the term that is the setting `rule`, multiplied by `times`."""
    return Term(key, label, rules.get_value(rule) * times, (rule,))


def build_complexity_term(rules: Gurps, inputs: ForecastInput, name: Level) -> Term:
    """Return the modifier for the complexity called `name`, or for the program's rating."""
    label = get_level_labels()[name]
    if inputs.program:
        label = gettext("Complexity {rating} program", rating=inputs.program)
    if inputs.is_gadgeteer:
        label = gettext("{complexity}, for a Gadgeteer", complexity=label)
        rule = "gadgeteer.program" if inputs.program else f"complexity.{name}.gadgeteer"
    else:
        rule = "modifiers.program" if inputs.program else f"complexity.{name}.modifier"
    return _build_rule_term(rules, "complexity", label, rule, inputs.program or 1)


def build_shared_terms(rules: Gurps, inputs: ForecastInput) -> Iterator[Term]:
    """Yield the modifiers that `inputs` apply to both rolls."""
    if inputs.description:
        yield Term("description", gettext("Description"), inputs.description)
    if inputs.working_model:
        yield _build_rule_term(
            rules, "working-model", gettext("Working model"), "modifiers.working_model"
        )
    if inputs.exists:
        yield _build_rule_term(rules, "exists", gettext("It exists"), "modifiers.exists")
    if inputs.variant:
        yield Term("variant", gettext("Variant of an item"), inputs.variant)
    if inputs.new_technology:
        rule = rules.get_new_technology_key(inputs.is_gadgeteer)
        yield _build_rule_term(rules, "new-technology", gettext("New technology"), rule)
    if ahead := inputs.tls_ahead:
        label = ngettext("{count} TL higher", "{count} TLs higher", ahead)
        yield _build_rule_term(rules, "higher-tl", label, "modifiers.higher_tl", ahead)
    if inputs.weird_science:
        yield _build_rule_term(
            rules, "weird-science", gettext("Weird Science"), "modifiers.weird_science"
        )
    if inputs.modifier:
        yield Term("other", gettext("Other modifiers"), inputs.modifier)


def compute_expenses(
    rules: Gurps, inputs: ForecastInput, level: Complexity, price: Fraction
) -> Expenses:
    """Return what this inventor pays to build an item of this complexity and retail price."""
    if inputs.scrounge:
        parts_cost = rules.quick.mean_scrounge_cost
        return Expenses(
            parts_cost, Fraction(), parts_cost if rules.quick.accident_ruins_parts else Fraction()
        )
    costs = rules.prototype
    facilities, attempt = Fraction(level.facilities), price * costs.attempt_percent / 100
    if inputs.is_gadgeteer:
        facilities += level.tl_facilities * inputs.tls_ahead
        attempt *= rules.get_gadget_multiplier(inputs.tls_ahead)
    elif inputs.tls_ahead:
        facilities *= costs.higher_tl_facilities
        attempt *= costs.higher_tl_attempt
    if inputs.is_quick:
        facilities /= rules.quick.cost_divisor
        attempt /= rules.quick.cost_divisor
    return Expenses(
        facilities / costs.leftover_divisor if inputs.leftover_facilities else facilities,
        attempt,
        facilities,
    )


def build_project(rules: Gurps, inputs: ForecastInput) -> Project:
    """Return the targets and prices for `inputs`. With no price, it takes the reference price."""
    name = LEVELS[max(0, LEVELS.index(get_base_level(rules, inputs)) - inputs.tl_below)]
    level = rules.get_complexity(name)
    price = inputs.price or Fraction(level.reference_price)
    multiple = rules.get_gadget_multiplier(inputs.tls_ahead) if inputs.is_gadgeteer else 1
    skill = min(inputs.skill, inputs.related_skill or inputs.skill)
    assistant_keys = ("assistants.bonus", "assistants.bonus_up_to")
    prototype_terms = [
        Term(
            "assistants",
            gettext("Assistants"),
            rules.get_assistant_bonus(inputs.assistants),
            assistant_keys,
        ),
        Term("tools", gettext("Tools"), -inputs.tools),
    ]
    return Project(
        complexity=name,
        level=level,
        price=price,
        production_price=price * multiple,
        workers=inputs.workers or 1 + inputs.assistants,
        blueprints=inputs.blueprints,
        quick=inputs.is_quick,
        concept_terms=[
            Term(
                "skill",
                gettext("Skill") if skill == inputs.skill else gettext("Lowest related skill"),
                skill,
            ),
            build_complexity_term(rules, inputs, name),
            *build_shared_terms(rules, inputs),
        ],
        prototype_terms=[term for term in prototype_terms if term.value],
        expenses=compute_expenses(rules, inputs, level, price),
        failed_attempts=inputs.failed_attempts,
    )
