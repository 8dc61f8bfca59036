"""The GURPS tables of odds and costs."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from tinkerpress.engine.dice import MEDIAN, P90
from tinkerpress.engine.tables import Cell, Chart, Column, Row, Table
from tinkerpress.formatting import format_count, format_list, format_number, format_signed
from tinkerpress.i18n import gettext, pgettext

from .bugs import forecast_bugs
from .cost import CostDistribution
from .forecast import forecast_production
from .project import ForecastInput, Project, Term, build_project
from .rule_tables import build_level_columns, build_rule_tables
from .rules import LEVELS, Gurps, Level
from .run import Run, build_run
from .time import compute_days_percentile

_ASSISTANT_COUNTS = range(5)  # the numbers of assistants that have a column
_DOUBT_BONUSES = (2, 4)
_TESTING_TARGET = 10  # the Prototype target of the table of testing


def build_project_at_target(
    rules: Gurps, target: int, level: Level = "average", **options: Any
) -> Project:
    """Return a project with Concept `target` at the reference price. `options` are input fields."""
    project = build_project(rules, ForecastInput(target, complexity=level, **options))
    return project._replace(concept_terms=[Term("skill", "Skill", target)])


def require_run(rules: Gurps, project: Project) -> Run:
    """Return the run of a project whose targets are known to allow a roll."""
    run = build_run(rules, project)
    assert run
    return run


def _build_target_column() -> Column:
    return Column(gettext("Target"), "number", "target")


def _build_verdict_table(rules: Gurps, gadgeteer: bool) -> Table:
    """Return the verdict for each skill and complexity, for a Gadgeteer or anyone else."""

    def format_cell(skill: int, level: Level) -> str:
        project = build_project(rules, ForecastInput(skill, complexity=level, gadgeteer=gadgeteer))
        run = build_run(rules, project)
        return (
            f"{gettext(rules.get_verdict(run.mean_attempts))} ({project.concept_target})"
            if run
            else gettext("No roll")
        )

    def build_rows() -> Iterator[Row]:
        for skill in range(6, 21) if gadgeteer else range(10, 35):
            yield {"skill": skill} | {level: format_cell(skill, level) for level in LEVELS}

    *bounded, worst = rules.VERDICTS
    bounds = format_list(
        [
            gettext(
                "{verdict} up to {attempts}",
                verdict=verdict.label,
                attempts=verdict.attempts,
            )
            for verdict in bounded
        ]
    )
    return Table(
        "gadgeteer-verdicts" if gadgeteer else "verdicts",
        gettext("Verdicts for a Gadgeteer")
        if gadgeteer
        else gettext("Verdicts by skill and complexity"),
        [Column(gettext("Skill"), "number", "skill"), *build_level_columns()],
        build_rows,
        gettext(
            "First add to your skill the modifiers that apply to "
            "both rolls. Do not add assistants: "
            "they cannot keep a theory from being flawed. The Concept target is in brackets. "
            "By average attempts: {bounds}; beyond that, {worst}.",
            bounds=bounds,
            worst=worst.label,
        ),
    )


def _build_risk_table(rules: Gurps) -> Table:
    """Return what a run averages at each target, and when to doubt a theory."""

    def build_rows() -> Iterator[Row]:
        for target in rules.rolls.targets:
            project = build_project_at_target(rules, target)
            run = require_run(rules, project)
            row: dict[str, Cell] = {
                "target": target,
                "verdict": gettext(rules.get_verdict(run.mean_attempts)),
                "flawed": run.p_flawed,
                "attempts": run.mean_attempts,
                "accidents": run.mean_accidents,
                "doubt": run.failures_to_doubt,
            }
            for bonus in _DOUBT_BONUSES:
                assisted = project._replace(
                    prototype_terms=[Term("assistants", "Assistants", bonus)]
                )
                row[f"doubt_at_{bonus}"] = require_run(rules, assisted).failures_to_doubt
            yield row

    return Table(
        "risks",
        gettext("Attempts, accidents and flawed theories"),
        [
            _build_target_column(),
            Column(gettext("Verdict"), "text", "verdict"),
            Column(gettext("Theory is flawed"), "chance", "flawed"),
            Column(gettext("Average attempts"), "number", "attempts"),
            Column(gettext("Average accidents"), "number", "accidents"),
            Column(gettext("Doubt after"), "number", "doubt"),
            *(
                Column(gettext("Doubt after, at +{bonus}", bonus=n), "number", f"doubt_at_{n}")
                for n in _DOUBT_BONUSES
            ),
        ],
        build_rows,
        gettext(
            "The target is that of both rolls. Doubt after: the "
            "failures, accidents aside, that make "
            "a theory more likely flawed than not. At {bonuses}, "
            "assistants raise the Prototype target alone by that much.",
            bonuses=format_list(map(format_signed, _DOUBT_BONUSES)),
        ),
    )


def _build_run_table(rules: Gurps) -> Table:
    """Return the attempts that a run takes at each target, with a chart."""

    def build_rows() -> Iterator[Row]:
        for target in rules.rolls.targets:
            run = require_run(rules, build_project_at_target(rules, target))
            yield {
                "target": target,
                "typical": run.compute_attempts_percentile(MEDIAN),
                "unlucky": run.compute_attempts_percentile(P90),
                "mean": run.mean_attempts,
            }

    return Table(
        "runs",
        gettext("Attempts to a working prototype"),
        [
            _build_target_column(),
            Column(pgettext("statistic", "Typical"), "number", "typical"),
            Column(pgettext("statistic", "Unlucky"), "number", "unlucky"),
            Column(pgettext("statistic", "Average"), "number", "mean"),
        ],
        build_rows,
        gettext("The target is that of both rolls. The last row stands for every higher one too."),
        Chart("lines", ["typical", "unlucky", "mean"]),
    )


def _build_count_table(rules: Gurps, statistic: str) -> Table:
    """Return the "attempts" or the "accidents" of a typical and an unlucky run, by assistants."""
    percentile = (
        Run.compute_attempts_percentile
        if statistic == "attempts"
        else Run.compute_accidents_percentile
    )

    def format_cell(target: int, assistant_count: int) -> str:
        run = require_run(rules, build_project_at_target(rules, target, assistants=assistant_count))
        return f"{format_number(percentile(run, MEDIAN))} ({format_number(percentile(run, P90))})"

    def build_rows() -> Iterator[Row]:
        for target in rules.rolls.targets:
            yield {"target": target} | {
                f"with_{assistant_count}": format_cell(target, assistant_count)
                for assistant_count in _ASSISTANT_COUNTS
            }

    assistant_columns = [
        Column(gettext("Alone"), "text", "with_0"),
        *(
            Column(
                format_count(n, "assistant"),
                "text",
                f"with_{n}",
                book_label=pgettext("assistants", "With {number}", number=n),
            )
            for n in _ASSISTANT_COUNTS[1:]
        ),
    ]
    return Table(
        statistic,
        gettext("Attempts with and without assistants")
        if statistic == "attempts"
        else gettext("Accidents with and without assistants"),
        [Column(gettext("Concept target"), "number", "target"), *assistant_columns],
        build_rows,
        gettext(
            "A typical run, with an unlucky one in brackets. "
            "The same at any price, and for every kind of inventor. The last row stands for every "
            "higher target too."
        ),
    )


# The House rules page recomputes every table for each rule, and most rules change no run.
@lru_cache(maxsize=1024)
def _compute_cost_and_days(run: Run) -> Row:
    """Return the typical, unlucky and average cost and time of a run."""
    cost = CostDistribution(run)
    return {
        "typical_cost": cost.compute_percentile(MEDIAN),
        "unlucky_cost": cost.compute_percentile(P90),
        "mean_cost": run.mean_cost,
        "typical_days": compute_days_percentile(run, MEDIAN),
        "unlucky_days": compute_days_percentile(run, P90),
        "mean_days": run.mean_days,
    }


def _build_cost_table(rules: Gurps, level: Level) -> Table:
    """Return the cost and time of an item of this complexity at its reference price."""

    def build_rows() -> Iterator[Row]:
        for target in rules.rolls.targets:
            yield {
                "target": target,
                **_compute_cost_and_days(
                    require_run(rules, build_project_at_target(rules, target, level))
                ),
            }

    return Table(
        f"cost-{level}",
        gettext("Cost and time: {complexity}", complexity=rules.get_level_label(level)),
        [
            _build_target_column(),
            Column(gettext("Typical cost"), "money", "typical_cost", group="cost"),
            Column(gettext("Unlucky cost"), "money", "unlucky_cost", group="cost"),
            Column(gettext("Average cost"), "money", "mean_cost", group="cost"),
            Column(gettext("Typical time"), "days", "typical_days", group="time"),
            Column(gettext("Unlucky time"), "days", "unlucky_days", group="time"),
            Column(gettext("Average time"), "days", "mean_days", group="time"),
        ],
        build_rows,
        gettext(
            "For an item priced {price}, of the inventor’s own TL, with no assistants. "
            "The target is that of both rolls.",
            price=rules.format_rule(f"complexity.{level}.reference_price"),
        ),
    )


def _build_quick_table(rules: Gurps) -> Table:
    """Return a Quick Gadgeteer's average time at each complexity, and the cost of scrounging."""

    def build_rows() -> Iterator[Row]:
        for target in rules.rolls.targets:
            runs = {
                k: require_run(rules, build_project_at_target(rules, target, k, scrounge=True))
                for k in LEVELS
            }
            times: dict[str, Cell] = {level: run.mean_days for level, run in runs.items()}
            yield {"target": target, **times, "scrounged": runs["average"].mean_cost}

    return Table(
        "quick",
        gettext("A Quick Gadgeteer’s average time and cost"),
        [
            _build_target_column(),
            *build_level_columns("days"),
            Column(gettext("Cost if scrounged"), "money", "scrounged"),
        ],
        build_rows,
        gettext(
            "The times leave out the search for parts. With bought parts, divide the costs in the "
            "tables of cost and time by {divisor}.",
            divisor=rules.format_rule("quick.cost_divisor"),
        ),
    )


def _build_bug_table(rules: Gurps, gadgeteer: bool) -> Table:
    """Return the bugs at each Prototype target, for a Gadgeteer or anyone else."""

    def build_rows() -> Iterator[Row]:
        for target in range(rules.rolls.lowest_target, 20):
            bugs = forecast_bugs(
                rules, target, rules.get_test_target(rules.reference_operation), gadgeteer
            )
            yield {
                "target": target,
                "no_bugs": bugs.p_none,
                "minor_only": 1 - bugs.p_none - bugs.p_major,
                "any_major": bugs.p_major,
                "major": bugs.mean_major,
                "minor": bugs.mean_minor,
                "tests": bugs.mean_tests,
            }

    columns = [
        _build_target_column(),
        Column(gettext("No bugs"), "chance", "no_bugs"),
        Column(gettext("Minor only"), "chance", "minor_only"),
        Column(gettext("Any major"), "chance", "any_major", group="major"),
        Column(gettext("Average major"), "number", "major", group="major"),
        Column(gettext("Average minor"), "number", "minor"),
        Column(gettext("Average tests"), "number", "tests"),
    ]
    return Table(
        "gadgeteer-bugs" if gadgeteer else "bugs",
        gettext("Bugs in a Gadgeteer’s prototype")
        if gadgeteer
        else gettext("Bugs in a working prototype"),
        [c for c in columns if not (gadgeteer and c.key in ("any_major", "major"))],
        build_rows,
        gettext(
            "By Prototype target. Tests are at operation skill {skill}. Where no bugs is certain, "
            "that is not good news: only a critical success works at all.",
            skill=rules.format_rule("reference_operation"),
        ),
    )


def _build_testing_table(rules: Gurps) -> Table:
    """Return the days of testing at each operation skill, by the book and with scaled testing."""
    intervals = {}
    for name in LEVELS:
        level = rules.get_complexity(name)
        label = rules.get_level_label(name)
        book = Column(gettext("{complexity}, book", complexity=label), "number", f"{name}_book")
        intervals[book] = level.test_days
        scaled = Column(
            gettext("{complexity}, scaled", complexity=label), "number", f"{name}_scaled"
        )
        intervals[scaled] = level.scaled_test_days

    def build_rows() -> Iterator[Row]:
        for operation in range(8, 21, 2):
            tests = forecast_bugs(
                rules, _TESTING_TARGET, rules.get_test_target(operation)
            ).mean_tests
            days = {
                column.key: tests and tests * interval for column, interval in intervals.items()
            }
            yield {"operation": operation, "tests": tests, **days}

    return Table(
        "testing",
        gettext("Days to find every bug"),
        [
            Column(gettext("Operation skill"), "number", "operation"),
            Column(gettext("Tests"), "number", "tests"),
            *intervals,
        ],
        build_rows,
        gettext(
            "Averages for a prototype built at target {target} by an inventor who is no "
            "Gadgeteer, by the book and with scaled testing.",
            target=_TESTING_TARGET,
        ),
    )


def _build_production_table(rules: Gurps) -> Table:
    """Return copies of an item of each complexity at its reference price."""

    def build_rows() -> Iterator[Row]:
        for level in LEVELS:
            project = build_project(rules, ForecastInput(1, complexity=level))
            production = forecast_production(rules, project)
            yield {
                "complexity": rules.get_level_label(level),
                "price": project.price,
                "by_hand": production.with_labour,
                "hand_days": production.mean_days,
                "line": production.line_cost,
                "off_the_line": production.line_with_labour,
                "line_hours": production.line_mean_hours,
                "break_even": production.break_even,
            }

    return Table(
        "production",
        gettext("When does a production line pay?"),
        [
            Column(gettext("Complexity"), "text", "complexity"),
            Column(gettext("Price"), "money", "price"),
            Column(gettext("Copy by hand"), "money", "by_hand", group="hand"),
            Column(gettext("Time by hand"), "days", "hand_days", group="hand"),
            Column(pgettext("production line", "Line"), "money", "line"),
            Column(gettext("Copy off the line"), "money", "off_the_line", group="line"),
            Column(gettext("Time on the line"), "hours", "line_hours", group="line"),
            Column(gettext("Copies to pay back"), "number", "break_even"),
        ],
        build_rows,
        gettext("Copies include labour. Times are averages for one worker."),
        hours_per_day=rules.production.line_day,
    )


def build_tables(rules: Gurps) -> list[Table]:
    """Return every GURPS table. Rows are computed on demand."""
    return [
        *build_rule_tables(rules),
        _build_verdict_table(rules, gadgeteer=False),
        _build_verdict_table(rules, gadgeteer=True),
        _build_run_table(rules),
        _build_risk_table(rules),
        _build_count_table(rules, "attempts"),
        _build_count_table(rules, "accidents"),
        *(_build_cost_table(rules, level) for level in LEVELS),
        _build_quick_table(rules),
        _build_bug_table(rules, gadgeteer=False),
        _build_bug_table(rules, gadgeteer=True),
        _build_testing_table(rules),
        _build_production_table(rules),
    ]
