"""A run: all the rolls that remain before a working prototype, with no budget limit."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from tinkerpress.engine.dice import bisect_first, compute_mean, is_level_reached

from .project import Expenses, Project
from .rolls import RollProbabilities
from .rules import Gurps


class GeometricTerm(NamedTuple):
    """A term of P(a run exceeds n attempts): weight × (1 − probability)ⁿ."""

    weight: Fraction
    probability: Fraction


class Run(NamedTuple):
    """The chances, prices and times of every roll of a run."""

    expenses: Expenses
    p_theory: Fraction  # a Concept roll ends in a theory, sound or flawed
    p_flawed: Fraction  # that theory is flawed
    prototype: RollProbabilities
    concept_days: dict[Fraction, Fraction]
    attempt_days: dict[Fraction, Fraction]
    # The theory that the run starts with is flawed. None if it starts with Concept rolls.
    p_current_flawed: Fraction | None = None

    def __hash__(self) -> int:
        """Hash the fields that are not dictionaries, so that a run can be a cache key."""
        return hash((self.expenses, self.p_theory, self.p_first_flawed, self.prototype))

    @property
    def p_first_flawed(self) -> Fraction:
        """The probability that the run's first theory is flawed."""
        return self.p_flawed if self.p_current_flawed is None else self.p_current_flawed

    @property
    def mean_attempts(self) -> Fraction:
        """The mean attempts: a flawed theory ends on a critical success, a sound one on any."""
        flawed_theories = self.p_first_flawed / (1 - self.p_flawed)
        return flawed_theories / self.prototype.critical + 1 / self.prototype.success

    @property
    def mean_accidents(self) -> Fraction:
        """The mean number of accidents."""
        return self.mean_attempts * self.prototype.critical_failure

    @property
    def mean_cost(self) -> Fraction:
        """The mean cost."""
        expenses = self.expenses
        return (
            expenses.facilities
            + self.mean_attempts * expenses.attempt
            + self.mean_accidents * expenses.rebuild
        )

    @property
    def mean_days(self) -> Fraction:
        """The mean time, in days."""
        return self.mean_concept_days + self.mean_attempts * compute_mean(self.attempt_days)

    @property
    def mean_concept_days(self) -> Fraction:
        """The mean days spent on Concept rolls."""
        days = compute_mean(self.concept_days) / (self.p_theory * (1 - self.p_flawed))
        return days if self.p_current_flawed is None else days * self.p_current_flawed

    @property
    def survival_terms(self) -> list[GeometricTerm]:
        """The length of a run, as two geometric terms: see docs/odds.md."""
        p_success = self.prototype.success
        if not self.p_flawed:
            return [GeometricTerm(Fraction(1), p_success)]
        p_escape = self.prototype.critical * (1 - self.p_flawed)
        weight = self.p_first_flawed * p_success / (p_success - p_escape)
        return [GeometricTerm(weight, p_escape), GeometricTerm(1 - weight, p_success)]

    def compute_attempts_percentile(self, level: float) -> int:
        """Return the fewest attempts that a run stays within with probability `level`."""
        return self._compute_steps_percentile(level, lambda p_end: 1 - p_end)

    def compute_accidents_percentile(self, level: float) -> int:
        """Return the fewest accidents that a run stays within with probability `level`."""
        p_accident = self.prototype.critical_failure
        # Counting only accidents and the attempt that ends the run, the last step is no accident.
        return (
            self._compute_steps_percentile(level, lambda p_end: p_accident / (p_accident + p_end))
            - 1
        )

    def _compute_steps_percentile(
        self, level: float, get_ratio: Callable[[Fraction], Fraction]
    ) -> int:
        """Return the percentile `level` of steps. `get_ratio` gives a term's common ratio."""
        terms = [
            (float(weight), float(get_ratio(probability)))
            for weight, probability in self.survival_terms
        ]

        def is_reached(steps: int) -> bool:
            return is_level_reached(
                1 - sum(weight * ratio**steps for weight, ratio in terms), level
            )

        return bisect_first(
            1, ceil(self.mean_attempts / (1 - level)), is_reached
        )  # Markov's inequality

    @property
    def failures_to_doubt(self) -> int | None:
        """The plain failures after which the theory is more likely flawed than not.

        Accidents strike both kinds of theory alike, so they are no evidence and are not counted.
        """
        roll = self.prototype
        flawed, sound = self.p_first_flawed, 1 - self.p_first_flawed
        if flawed <= sound and (not flawed or roll.critical == roll.success):
            return None
        failures = 0
        while flawed <= sound:
            flawed *= 1 - roll.critical - roll.critical_failure
            sound *= 1 - roll.success - roll.critical_failure
            failures += 1
        return failures


def _update_p_flawed(prior: Fraction, roll: RollProbabilities, failure_count: int) -> Fraction:
    """Return the probability of a flawed theory after `failure_count` failures with no accident."""
    flawed = prior * (1 - roll.critical - roll.critical_failure) ** failure_count
    sound = (1 - prior) * (1 - roll.success - roll.critical_failure) ** failure_count
    # House rules can make a plain failure impossible under either theory.
    return flawed / (flawed + sound) if flawed else Fraction()


def build_run(rules: Gurps, project: Project) -> Run | None:
    """Return the run of a project, or None where a target is too low to roll."""
    if project.lowest_target < rules.rolls.lowest_target:
        return None
    concept = rules.rolls.get_probabilities(project.concept_target)
    theory = Fraction(1) if project.blueprints else concept.success + concept.critical_failure
    no_time = {Fraction(): Fraction(1)}
    p_flawed = Fraction() if project.blueprints else concept.critical_failure / theory
    prototype = rules.rolls.get_probabilities(project.prototype_target)
    return Run(
        expenses=project.remaining_expenses,
        p_theory=theory,
        p_flawed=p_flawed,
        p_current_flawed=None
        if project.failed_attempts is None
        else _update_p_flawed(p_flawed, prototype, project.failed_attempts),
        prototype=prototype,
        concept_days=no_time
        if project.blueprints
        else rules.get_concept_day_distribution(project.quick),
        attempt_days=rules.get_attempt_day_distribution(
            project.level, project.workers, project.quick
        ),
    )
