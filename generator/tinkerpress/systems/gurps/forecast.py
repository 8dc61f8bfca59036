"""The forecast of a GURPS invention's cost and duration."""

from fractions import Fraction

from msgspec.structs import replace

from tinkerpress.engine.dice import MEDIAN, P90, compute_mean, map_outcomes
from tinkerpress.engine.rules import Frozen
from tinkerpress.engine.system import OptionConflictError
from tinkerpress.i18n import gettext_noop

from .bugs import BugForecast, forecast_bugs
from .cost import CostDistribution
from .project import ForecastInput, Project, build_project, validate_input
from .rules import Gurps, Level
from .run import build_run
from .time import compute_days_percentile


class ProductionForecast(Frozen, frozen=True):
    """What one copy costs and takes, by hand and on a line."""

    parts: Fraction
    with_labour: Fraction
    mean_days: Fraction
    line_cost: Fraction
    line_parts: Fraction
    line_with_labour: Fraction
    line_mean_hours: Fraction
    break_even: int | None


class Improvement(Frozen, frozen=True):
    """One input that the inventor could change, and the resulting averages."""

    change: str
    mean_cost: Fraction
    mean_days: Fraction


class Forecast(Frozen, frozen=True):
    """The keys of `odds --json`. Those with a default need a roll to be allowed."""

    complexity: Level
    price: Fraction
    price_is_reference: bool
    concept_target: int
    prototype_target: int
    possible: bool
    verdict: str
    bonus_needed: int
    facilities: Fraction
    rebuild_cost: Fraction
    attempt_cost: Fraction
    scrounging_modifier: int | None
    test_interval_days: int
    production: ProductionForecast
    helps: list[Improvement]
    p_flawed: Fraction | None = None
    failures_to_doubt: int | None = None
    mean_attempts: Fraction | None = None
    median_attempts: int | None = None
    p90_attempts: int | None = None
    mean_accidents: Fraction | None = None
    median_accidents: int | None = None
    p90_accidents: int | None = None
    mean_cost: Fraction | None = None
    median_cost: Fraction | None = None
    p90_cost: Fraction | None = None
    mean_days: Fraction | None = None
    median_days: Fraction | None = None
    p90_days: Fraction | None = None
    p_within_budget: float | None = None
    bugs: BugForecast | None = None
    mean_testing_days: Fraction | None = None


def forecast_production(rules: Gurps, project: Project) -> ProductionForecast:
    """Return what copies of a project's item cost and take."""
    rates, price = rules.production, project.production_price
    days = rules.get_attempt_day_distribution(project.level, project.workers, project.quick)

    def get_line_hours(length: Fraction) -> Fraction:
        return min(
            length * rates.line_day / rates.line_time_divisor, price / rates.line_price_per_hour
        )

    return ProductionForecast(
        parts=price * rates.parts_percent / 100,
        with_labour=price * rates.labour_percent / 100,
        mean_days=compute_mean(days) / rates.time_divisor,
        line_cost=price * rates.line_cost,
        line_parts=price * rates.line_parts_percent / 100,
        line_with_labour=price * rates.line_labour_percent / 100,
        line_mean_hours=compute_mean(map_outcomes(days, get_line_hours)),
        break_even=rules.break_even,
    )


def _suggest_improvements(rules: Gurps, inputs: ForecastInput) -> list[Improvement]:
    """Return the single changes that lower the mean cost or time, best first."""
    changes = {
        gettext_noop("One more point of skill"): replace(
            inputs,
            skill=inputs.skill + 1,
            related_skill=inputs.related_skill and inputs.related_skill + 1,
        ),
        gettext_noop("One more assistant"): replace(
            inputs, assistants=inputs.assistants + 1, workers=inputs.workers and inputs.workers + 1
        ),
        gettext_noop("A working model"): replace(inputs, working_model=True, exists=False),
        gettext_noop("The best tools"): replace(inputs, tools=0),
    }
    baseline = build_run(rules, build_project(rules, inputs))
    improvements = [
        Improvement(name, run.mean_cost, run.mean_days)
        for name, changed in changes.items()
        if (run := build_run(rules, build_project(rules, changed)))
        and (
            not baseline
            or (run.mean_cost, run.mean_days) < (baseline.mean_cost, baseline.mean_days)
        )
    ]
    return sorted(improvements, key=lambda change: (change.mean_cost, change.mean_days))


def compute_forecast(rules: Gurps, inputs: ForecastInput) -> Forecast:
    """Return the odds, cost and time for `inputs`.

    Raise OptionConflictError if they are invalid.
    """
    if inputs.price is None and inputs.complexity is None and inputs.program is None:
        raise OptionConflictError(
            "The invention has no price.", "Give {price}, {complexity} or both."
        )
    validate_input(rules, inputs)
    project = build_project(rules, inputs)
    run = build_run(rules, project)
    forecast = Forecast(
        complexity=project.complexity,
        price=project.price,
        price_is_reference=inputs.price is None,
        concept_target=project.concept_target,
        prototype_target=project.prototype_target,
        possible=run is not None,
        verdict=rules.get_verdict(run.mean_attempts) if run else gettext_noop("No roll"),
        bonus_needed=max(0, rules.rolls.lowest_target - project.lowest_target),
        facilities=project.remaining_expenses.facilities,
        rebuild_cost=project.expenses.rebuild,
        attempt_cost=project.expenses.attempt,
        scrounging_modifier=project.level.scrounging if inputs.scrounge else None,
        test_interval_days=rules.get_test_days(project.level),
        production=forecast_production(rules, project),
        helps=_suggest_improvements(rules, inputs),
        p_within_budget=None if inputs.budget is None else 0.0,
    )
    if run is None:
        return forecast
    cost = CostDistribution(run)
    test_target = rules.get_test_target(
        inputs.operation or rules.reference_operation, inputs.description
    )
    bugs = forecast_bugs(rules, project.prototype_target, test_target, inputs.is_gadgeteer)
    return replace(
        forecast,
        p_flawed=run.p_first_flawed,
        failures_to_doubt=run.failures_to_doubt,
        mean_attempts=run.mean_attempts,
        median_attempts=run.compute_attempts_percentile(MEDIAN),
        p90_attempts=run.compute_attempts_percentile(P90),
        mean_accidents=run.mean_accidents,
        median_accidents=run.compute_accidents_percentile(MEDIAN),
        p90_accidents=run.compute_accidents_percentile(P90),
        mean_cost=run.mean_cost,
        median_cost=cost.compute_percentile(MEDIAN),
        p90_cost=cost.compute_percentile(P90),
        mean_days=run.mean_days,
        median_days=compute_days_percentile(run, MEDIAN),
        p90_days=compute_days_percentile(run, P90),
        p_within_budget=None
        if inputs.budget is None
        else cost.compute_probability_within(inputs.budget),
        bugs=bugs,
        mean_testing_days=bugs.mean_tests and bugs.mean_tests * forecast.test_interval_days,
    )
