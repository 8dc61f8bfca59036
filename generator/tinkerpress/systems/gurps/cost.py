"""The exact distribution of what a run costs.

Any attempt is an accident with the same chance, whatever the theory. So, given m attempts that
are not accidents, the number of accidents k is negative binomial, and the cost is
facilities + m * attempt + k * (attempt + rebuild). The probability of staying within a budget is
summed along the frontier of the (m, k) pairs that it can just afford.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from math import ceil, exp, gcd, lcm, lgamma, log, sqrt
from typing import NamedTuple

from tinkerpress.engine.dice import bisect_first, is_level_reached

from .run import Run

_EPSILON = 1e-13


class _Frontier(NamedTuple):
    """The probability of staying within a budget, and the runs one accident short of it."""

    probability: float
    runs: list[tuple[int, float]]  # the cost in units and the probability of each


@lru_cache(maxsize=128)
def _create_survival_function(terms: tuple[tuple[float, float], ...]) -> Callable[[int], float]:
    """Return the probability that a run needs more than m non-accident attempts, as a function.

    It is memoized, because every price and budget of a run evaluates it at the same points.
    """
    return lru_cache(maxsize=4096)(lambda m: sum([weight * ratio**m for weight, ratio in terms]))


class CostDistribution:
    """The distribution of a run's cost, in the largest `unit` that divides every expense."""

    def __init__(self, run: Run) -> None:
        self.run = run
        attempt, rebuild = run.expenses.attempt, run.expenses.rebuild
        scale = lcm(attempt.denominator, rebuild.denominator)
        self.unit = Fraction(gcd(int(attempt * scale), int(rebuild * scale)) or 1, scale)
        self.attempt_units = int(attempt / self.unit)
        self.accident_units = int((attempt + rebuild) / self.unit)
        p_accident = run.prototype.critical_failure
        self.p_accident = float(p_accident)
        terms = tuple(
            (float(w), float(1 - p_end / (1 - p_accident))) for w, p_end in run.survival_terms
        )
        self._compute_survival = _create_survival_function(terms)
        self.max_attempts = bisect_first(1, 10**9, lambda m: self._compute_survival(m) < _EPSILON)

    def _get_max_accidents(self, m: int) -> int:
        """Return a near-certain upper bound on the accidents in `m` non-accident attempts."""
        p_no_accident = 1 - self.p_accident
        return ceil((m * self.p_accident + 8 * sqrt(m * self.p_accident) + 32) / p_no_accident)

    def _trace_frontier(self, units: int) -> _Frontier:
        """Return the frontier for a budget of `units`, excluding the first facilities."""

        def get_max_affordable(m: int) -> int:
            return (units - m * self.attempt_units) // self.accident_units

        # Shorter runs can afford any likely number of accidents, so the walk starts here. Its
        # length then grows only as the square root of the run's.
        m = bisect_first(
            1, self.max_attempts, lambda m: get_max_affordable(m) < self._get_max_accidents(m)
        )
        k, p_accident = self._get_max_accidents(m), self.p_accident
        # The probabilities of exactly k, and of at most k, accidents before the mth non-accident.
        log_orderings = lgamma(m + k) - lgamma(m) - lgamma(k + 1)
        p_exactly = exp(log_orderings + m * log(1 - p_accident) + k * log(p_accident))
        p_at_most = 1.0
        survival = self._compute_survival(m - 1)
        total, runs = 1 - survival, []
        while survival * p_at_most > _EPSILON and (limit := get_max_affordable(m)) >= 0:
            while k > limit:
                p_at_most -= p_exactly
                p_exactly *= k / ((m + k - 1) * p_accident)
                k -= 1
            next_survival = self._compute_survival(m)
            total += (survival - next_survival) * p_at_most
            if k == limit:
                cost = m * self.attempt_units + k * self.accident_units
                runs.append((cost, (survival - next_survival) * p_exactly))
            p_exactly *= (m + k) / m
            p_at_most -= p_exactly * p_accident
            p_exactly *= 1 - p_accident
            m, survival = m + 1, next_survival
        return _Frontier(total, runs)

    def compute_probability_within(self, budget: Fraction) -> float:
        """Return the chance that the whole run costs at most `budget`."""
        units = (budget - self.run.expenses.facilities) // self.unit
        if units < self.attempt_units:
            return 0.0
        if not self.accident_units:
            return 1.0
        # No budget is certain, since there can always be another accident.
        return min(self._trace_frontier(units).probability, 1 - _EPSILON)

    def compute_percentile(self, level: float) -> Fraction:
        """Return the lowest cost that a run stays within with probability `level`."""
        facilities = self.run.expenses.facilities
        if not self.accident_units:
            return facilities
        # Start from the percentile of attempts at their mean cost, which is a few accidents off.
        mean_attempt_cost = (self.run.mean_cost - facilities) / self.run.mean_attempts
        units = ceil(self.run.compute_attempts_percentile(level) * mean_attempt_cost / self.unit)
        while not is_level_reached((frontier := self._trace_frontier(units)).probability, level):
            units += self.accident_units
        while is_level_reached(
            (lower := self._trace_frontier(units - self.accident_units)).probability, level
        ):
            units, frontier = units - self.accident_units, lower
        # The costs between those two budgets are the runs on the higher one's frontier.
        probability, runs = frontier.probability, sorted(frontier.runs)
        while len(runs) > 1 and is_level_reached(probability - runs[-1][1], level):
            probability -= runs.pop()[1]
        return facilities + runs[-1][0] * self.unit
