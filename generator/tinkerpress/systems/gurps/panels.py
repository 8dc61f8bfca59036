"""The panels of GURPS inventing."""

from dataclasses import replace
from enum import IntEnum
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from tinkerpress.engine.dice import compute_sum_distribution
from tinkerpress.engine.system import OptionConflictError
from tinkerpress.engine.widgets.dropdowns import (
    Dropdown,
    build_boolean_dropdown,
    build_list_dropdown,
    build_number_dropdown,
)
from tinkerpress.engine.widgets.expressions import (
    add_terms,
    compile_cases,
    compile_function,
    compile_table,
    is_at_least,
    is_equal,
    var,
)
from tinkerpress.engine.widgets.panel_set import PanelSet
from tinkerpress.engine.widgets.panels import ROLLED, Panel, Roller, get_script_value
from tinkerpress.engine.widgets.random_source import RandomSource, sum_dice
from tinkerpress.formatting import format_number, format_signed, get_currency_affixes
from tinkerpress.i18n import gettext, gettext_noop

from .labels import get_level_labels, get_result_labels
from .project import (
    ForecastInput,
    build_complexity_term,
    build_shared_terms,
    compute_expenses,
    validate_input,
)
from .rolls import Result
from .rules import LEVELS, MINUTE, Gurps, Level, Quality
from .testing_panels import Finding, build_testing_panels

_KINDS: dict[str, dict[str, Any]] = {
    gettext_noop("Ordinary"): {},
    gettext_noop("Gadgeteer"): {"gadgeteer": True},
    gettext_noop("Quick Gadgeteer"): {"quick": True},
}
_KIND = var("kind"), range(len(_KINDS))
_LEVEL = var("level"), range(len(LEVELS))
_TLS = var("tls"), range(7)
_MAX_ASSISTANT_COUNT = 10
_MAX_WORKER_COUNT = 12


class Grade(NamedTuple):
    """The result of a success roll and, if it succeeds, the quality of the prototype."""

    result: Result
    quality: Quality | None


_GRADES = (
    Grade("critical failure", None),
    Grade("failure", None),
    Grade("success", "narrow"),
    Grade("success", "clean"),
    Grade("critical success", "critical"),
)
_GRADE = var("grade"), range(len(_GRADES))
_FACES = range(1, 7)
_MAX_TARGET = 40  # under any house rule, a higher target has the same odds


class Theory(IntEnum):
    NONE = 0
    SOUND = 1
    FLAWED = 2


class Attempt(IntEnum):
    ACCIDENT = 0
    FAILS = 1
    EXPOSES_FLAW = 2
    WORKS = 3


class Costs(NamedTuple):
    """The prices of new and reused facilities, and an attempt's percentage of retail."""

    facilities: Fraction
    reused_facilities: Fraction
    attempt_percent: Fraction


def _build_input(kind: int, **options: Any) -> ForecastInput:
    """Return the forecast input for the inventor at index `kind` of _KINDS, with `options`."""
    return ForecastInput(skill=1, **list(_KINDS.values())[kind], **options)


def _get_theory(grade: int) -> Theory:
    """Return the outcome of a Concept roll at index `grade` of _GRADES."""
    result, _ = _GRADES[grade]
    return {"critical failure": Theory.FLAWED, "failure": Theory.NONE}.get(result, Theory.SOUND)


def _get_attempt(theory: int, grade: int) -> Attempt:
    """Return the outcome of a Prototype roll at index `grade` of _GRADES, given the `theory`."""
    result, quality = _GRADES[grade]
    if result == "critical failure":
        return Attempt.ACCIDENT
    if theory == Theory.FLAWED:
        return Attempt.EXPOSES_FLAW if result == "critical success" else Attempt.FAILS
    return Attempt.WORKS if quality else Attempt.FAILS


def build_preset(inputs: ForecastInput) -> dict[str, int]:
    """Return the values of the Play page's drop-downs for a saved inventor's `inputs`."""
    preset = {
        "kind": inputs.is_gadgeteer + inputs.is_quick,
        "skill": min(inputs.skill, inputs.related_skill or inputs.skill),
        "assistants": min(inputs.assistants, _MAX_ASSISTANT_COUNT),
    }
    optional = {
        "operation": inputs.operation,
        "workers": inputs.workers,
        "tools": inputs.tools,
        "other": inputs.modifier,
        "weird": inputs.weird_science,
        "reused": inputs.leftover_facilities,
    }
    return preset | {name: int(value) for name, value in optional.items() if value}


class Panels(PanelSet):
    """The standalone rollers, and those of one invention from its Concept to its last test."""

    grades, kinds, levels, tls = _GRADES, _KIND[1], LEVELS, _TLS[1]
    Theory, Attempt, Finding = Theory, Attempt, Finding
    worker_counts = range(1, _MAX_WORKER_COUNT + 1)
    minute = MINUTE
    run_count = 6
    tests_per_run = 8

    def __init__(self, rules: Gurps) -> None:
        self.rules, self.result_labels = rules, get_result_labels()
        self.level_labels = list(get_level_labels().values())
        self.currency_affixes = get_currency_affixes(rules.currency)
        kind = build_list_dropdown("kind", gettext("Kind of inventor"), map(gettext, _KINDS))
        level = build_list_dropdown("level", gettext("Complexity"), self.level_labels, 1)
        targets = range(rules.rolls.lowest_target, _MAX_TARGET + 1)
        self.grade = compile_function(
            lambda target, roll: _GRADES.index(
                Grade(rules.rolls.get_result(roll, target), rules.get_quality(roll, target))
            ),
            (var("target"), targets),
            (var("total"), compute_sum_distribution(3)),
        )
        self.max_time_dice_count = max(
            max(row.time_dice, row.quick_dice) for _, row in rules.complexity.items()
        )
        self.bugs = self._build_bug_roller(var("works"))

        target = build_number_dropdown("target", gettext("Target"), range(targets[0], 31), 10)
        source = RandomSource()
        self.success = Roller(
            "success", [target], source=source, results=self._build_success_roll(source)
        )
        succeeded = compile_function(lambda grade: _GRADES[grade].quality is not None, _GRADE)
        self.any_bugs = replace(
            self.bugs, name="any-bugs", dropdowns=[kind], enabled=f"{ROLLED} * {succeeded}"
        )
        source = RandomSource()
        self.time = Roller(
            "time", [kind, level], source=source, results=self._build_time_roll(source)
        )

        self.concept_minutes = compute_sum_distribution(rules.quick.concept_dice)
        self.scrounge_rolls = compute_sum_distribution(rules.quick.scrounge_dice)
        self.project = self._build_project_panel(kind, level)
        self.concept = self._build_concept_roller()
        self.scrounge = self._build_scrounge_roller()
        self.prototype = self._build_prototype_roller()
        self.tester, self.tests = build_testing_panels(rules, self.tests_per_run)

    @property
    def roller_page_panels(self) -> list[Panel]:
        return [self.success, self.any_bugs, self.time]

    def _can_roll(self) -> str:
        """Return an expression that is 1 if the target is high enough to roll against."""
        return is_at_least(var("target"), self.rules.rolls.lowest_target)

    def _build_success_roll(self, source: RandomSource) -> dict[str, str]:
        """Return the results of 3d6 against the target."""
        return source.allocate_dice("die", 3) | {
            "total": sum_dice("die", 3),
            "grade": self.grade,
            "under": f"{var('target')} - {var('total')}",
            "over": f"{var('total')} - {var('target')}",
        }

    def _count_time_dice(self, kind: int, level: Level) -> int:
        """Return how many dice give the time of an attempt."""
        row = self.rules.get_complexity(level)
        return row.quick_dice if self.is_quick(kind) else row.time_dice

    def get_attempt_days(self, kind: int, level: Level) -> dict[int, Fraction]:
        """Return the days of an attempt by one worker, for each total of its dice."""
        row, quick = self.rules.get_complexity(level), self.is_quick(kind)
        rolls = compute_sum_distribution(self._count_time_dice(kind, level))
        return {roll: self.rules.get_attempt_days(row, roll, quick=quick) for roll in rolls}

    def _build_time_roll(self, source: RandomSource) -> dict[str, str]:
        """Return the results for the time of an attempt."""
        counts = range(1, self.max_time_dice_count + 1)
        return source.allocate_dice("time-die", self.max_time_dice_count) | {
            "thrown": compile_function(
                lambda k, n: self._count_time_dice(k, LEVELS[n]), _KIND, _LEVEL
            ),
            "time": compile_cases(var("thrown"), {n: sum_dice("time-die", n) for n in counts}),
        }

    def is_quick(self, kind: int) -> bool:
        """Return whether that kind of inventor is a Quick Gadgeteer."""
        return _build_input(kind).is_quick

    def is_gadgeteer(self, kind: int) -> bool:
        """Return whether that kind of inventor is a Gadgeteer, quick or not."""
        return _build_input(kind).is_gadgeteer

    def get_costs(self, kind: int, level: Level, tls: int) -> Costs:
        """Return the costs for an inventor of `kind` who works `tls` TLs ahead."""
        new, reused = (
            compute_expenses(
                self.rules,
                _build_input(kind, tl_above=tls, leftover_facilities=is_reused),
                self.rules.get_complexity(level),
                Fraction(100),
            )
            for is_reused in (False, True)
        )
        return Costs(new.facilities, reused.facilities, new.attempt)

    def is_in_reach(self, kind: int, tls: int) -> bool:
        """Return whether an inventor of `kind` may work `tls` TLs ahead."""
        try:
            validate_input(self.rules, _build_input(kind, tl_above=tls))
        except OptionConflictError:
            return False
        return True

    def _build_project_panel(self, kind: Dropdown, level: Dropdown) -> Panel:
        """Return the panel for the inventor and the invention, which sets the Concept target."""
        rules, limits = self.rules, self.rules.modifiers

        def sum_modifiers(kind: int = 0, **options: Any) -> int:
            return sum(
                term.value for term in build_shared_terms(rules, _build_input(kind, **options))
            )

        def get_complexity_modifier(kind: int, level: int, rating: int) -> int:
            return build_complexity_term(
                rules, _build_input(kind, program=rating or None), LEVELS[level]
            ).value

        skill = build_number_dropdown("skill", gettext("Invention skill"), range(1, 41), 18)
        description_bonuses = range(limits.description_up_to + 1)
        described = build_number_dropdown(
            "described",
            gettext("Clear or clever description"),
            description_bonuses,
            0,
            format_signed,
        )
        model = build_list_dropdown(
            "model",
            gettext("Is there one already?"),
            (gettext("No"), gettext("Yes, elsewhere"), gettext("Yes, to copy")),
        )
        variant_bonuses = range(limits.variant_up_to + 1)
        variant = build_number_dropdown(
            "variant", gettext("Variant of an item"), variant_bonuses, 0, format_signed
        )
        new = build_boolean_dropdown("new", gettext("Technology new to the campaign"))
        weird = build_boolean_dropdown("weird", gettext("Weird Science applies"))
        ratings = {0: gettext("Not a program")} | {n: format_number(n) for n in range(1, 13)}
        program = Dropdown("program", gettext("A program’s Complexity"), ratings)
        other = build_number_dropdown(
            "other", gettext("Any other modifier"), range(-10, 11), 0, format_signed
        )
        terms = [
            *(choice.value for choice in (skill, described, variant, other)),
            compile_function(get_complexity_modifier, _KIND, _LEVEL, program.argument),
            compile_function(
                lambda n: sum_modifiers(exists=n == 1, working_model=n == 2), model.argument
            ),
            compile_function(lambda k, n: sum_modifiers(k, new_technology=n), _KIND, new.argument),
            compile_function(lambda n: sum_modifiers(tl_above=n), _TLS),
            compile_function(lambda n: sum_modifiers(weird_science=n), weird.argument),
        ]
        variables = {
            "concept": add_terms(terms),
            "quick": compile_function(self.is_quick, _KIND),
            "in-reach": compile_function(self.is_in_reach, _KIND, _TLS),
        }
        advanced_dropdowns = [described, model, variant, new, weird, program, other]
        tls = build_number_dropdown("tls", gettext("TLs above the inventor"), _TLS[1], 0)
        return Panel("project", [kind, skill, level, tls], variables, advanced_dropdowns)

    @property
    def _project_dropdown_names(self) -> list[str]:
        """The drop-downs that both the Concept and the Prototype roll depend on."""
        return [dropdown.name for dropdown in self.project.all_dropdowns]

    def _build_concept_roller(self) -> Roller:
        """Return the Concept roller. With blueprints, `theory` is sound without a roll."""
        blueprints, source = (
            build_boolean_dropdown("blueprints", gettext("You have blueprints")),
            RandomSource(),
        )
        quick = self.rules.quick
        minutes = quick.concept_dice
        rolled = f"{ROLLED} * {var('rolled-theory')}"
        results = self._build_success_roll(source) | source.allocate_dice("time-die", minutes)
        results |= {
            "fast": f"{var('quick')} * {int(quick.fast_concept)} * {sum_dice('time-die', minutes)}",
            "rolled-theory": compile_function(_get_theory, _GRADE),
            "theory": compile_cases(blueprints.value, {0: rolled, 1: str(int(Theory.SOUND))}),
        }
        return Roller(
            "concept",
            [blueprints],
            {"target": var("concept"), "failures": get_script_value("total-failures")},
            source=source,
            results=results,
            enabled=f"{self._can_roll()} * {var('in-reach')} * (1 - {blueprints.value})",
            live_properties=["theory"],
            cleared_by=self._project_dropdown_names,
        )

    def _build_scrounge_roller(self) -> Roller:
        """Return a Quick Gadgeteer's Scrounging roll, with the dice for the parts' price."""
        skill, source = (
            build_number_dropdown("scrounging", gettext("Scrounging skill"), range(1, 31), 12),
            RandomSource(),
        )
        penalty = compile_function(
            lambda n: self.rules.get_complexity(LEVELS[n]).scrounging, _LEVEL
        )
        dice = self.rules.quick.scrounge_dice
        results = self._build_success_roll(source) | source.allocate_dice("price-die", dice)
        is_found = compile_function(lambda grade: _GRADES[grade].quality is not None, _GRADE)
        results |= {
            "price": sum_dice("price-die", dice),
            "parts-change": f"{is_found} - {get_script_value('total-parts')}",
        }
        variables = {
            "target": f"{skill.value} + {penalty}",
            "too-hard": f"{var('quick')} * (1 - {self._can_roll()})",
        }
        return Roller(
            "scrounge",
            [skill],
            variables,
            source=source,
            results=results,
            enabled=f"{var('quick')} * {self._can_roll()}",
            cleared_by=[skill.name, "level"],
        )

    def _build_attempt_length(self) -> str:
        """Return an attempt's length times its workers: in minutes if quick, otherwise in days."""

        def compile_length(kind: int, level: Level) -> str:
            unit = MINUTE if self.is_quick(kind) else 1
            days = self.get_attempt_days(kind, level)
            return compile_table(var("time"), {roll: int(days[roll] / unit) for roll in days})

        lengths = {
            kind: compile_cases(
                var("level"), {n: compile_length(kind, level) for n, level in enumerate(LEVELS)}
            )
            for kind in self.kinds
        }
        minimum = f"{self.rules.prototype.minimum_days} * {var('crew')} * (1 - {var('quick')})"
        return f"max({compile_cases(var('kind'), lengths)}, {minimum})"

    def _build_prototype_roller(self) -> Roller:
        """Return the roller for one attempt: its time, its roll and its outcome."""
        rules, source = self.rules, RandomSource()
        label = gettext("Assistants with skill {skill}+", skill=rules.format_assistant_skill())
        assistants = build_number_dropdown(
            "assistants",
            label,
            range(max(_MAX_ASSISTANT_COUNT, rules.assistants.bonus_up_to) + 1),
            0,
        )
        max_penalty = rules.modifiers.tools_up_to
        tools = build_number_dropdown(
            "tools", gettext("Poor tools"), range(max_penalty + 1), 0, lambda n: format_signed(-n)
        )
        counts = {n: format_number(n) for n in self.worker_counts}
        workers = Dropdown(
            "workers", gettext("Skilled workers"), {0: gettext("Assistants + 1")} | counts
        )
        reused = build_boolean_dropdown("reused", gettext("You reuse a suitable lab"))
        bonus = compile_function(rules.get_assistant_bonus, assistants.argument)
        results = self._build_success_roll(source) | self._build_time_roll(source)
        results["attempt"] = compile_function(_get_attempt, (var("theory"), Theory), _GRADE)
        results |= {
            "length-in-all": self._build_attempt_length(),
            "works": f"{ROLLED} * {is_equal(var('attempt'), Attempt.WORKS)}",
            "theory-failures": f"{var('failures')} * "
            f"(1 - {ROLLED} * {is_equal(var('attempt'), Attempt.EXPOSES_FLAW)})",
        }
        is_first = f"(1 - {is_at_least(get_script_value('total-attempts'), 1)})"
        default_crew = f"{is_equal(workers.value, 0)} * (1 + {assistants.value})"
        variables = {
            "target": f"{var('concept')} + {bonus} - {tools.value}",
            "crew": f"min({workers.value} + {default_crew}, {_MAX_WORKER_COUNT})",
            # The rest are 0 or 1, for the totals that play.js keeps.
            "scrounged": f"{var('quick')} * {get_script_value('total-parts')}",
            "buys": f"1 - {var('scrounged')}",
            "priced": is_at_least(get_script_value("retail-price"), 1),
            "keeps-reused": f"{var('buys')} * {reused.value}",
            "needs-lab": f"{var('buys')} * (1 - {get_script_value('total-labs')})",
            "reuses-lab": f"{var('needs-lab')} * {reused.value} * {is_first}",
            "builds-lab": f"{var('needs-lab')} - {var('reuses-lab')}",
            "has-lab": f"{var('needs-lab')} + {get_script_value('total-labs')}",
        }
        return Roller(
            "prototype",
            [assistants, tools, workers, reused],
            variables,
            source=source,
            results=results,
            enabled=f"{is_at_least(var('theory'), 1)} * {self._can_roll()} * {var('in-reach')}",
            live_properties=["theory-failures"],
            cleared_by=[*self._project_dropdown_names, "blueprints", assistants.name, tools.name],
        )

    def _build_bug_roller(self, enabled: str) -> Roller:
        """Return the roller for the bugs that follow from the enclosing roller's grade."""

        def count_bugs(kind: int, grade: int, face: int, severity: str) -> int:
            _, quality = _GRADES[grade]
            if not quality:
                return 0
            dice = self.rules.get_bug_dice(quality, self.is_gadgeteer(kind))
            return self.rules.count_bugs(getattr(dice, severity), face)

        source = RandomSource()
        results = source.allocate_dice("bug-die", 2) | {
            severity: compile_function(
                partial(count_bugs, severity=severity), _KIND, _GRADE, (var(die), _FACES)
            )
            for severity, die in (("major", "bug-die-1"), ("minor", "bug-die-2"))
        }
        return Roller("bugs", source=source, results=results, enabled=enabled)
