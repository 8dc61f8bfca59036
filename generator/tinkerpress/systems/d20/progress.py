"""How many rounds of checks it takes for a running total to reach a goal.

The job is unfinished after r rounds when the total of r rounds is short of the goal. Up to a
first round that is certain, and from a last one it is impossible, to within 1e-14. Between
them every likely total lies in one window of integers, so a Fourier series over that window gives
the probability, and the rounds sum as a geometric series. The time does not grow with the goal.
"""

import cmath
from collections import Counter
from collections.abc import Sequence
from math import atan2, ceil, cos, floor, log, log1p, pi, sin, sqrt

from tinkerpress.engine.dice import bisect_first, is_level_reached

_LOG_TAIL = -log(1e-14)


class RoundDistribution:
    """The distribution of the number of rounds needed to reach a goal."""

    def __init__(self, gains: Sequence[int], goal: int, crew: int = 1) -> None:
        """Fit the series. `gains` are a check's equally likely results; a round has `crew`."""
        self.probabilities = {gain: n / len(gains) for gain, n in sorted(Counter(gains).items())}
        self.low, self.high = min(gains), max(gains)
        self.mean_gain = sum(gains) / len(gains)
        self.variance = sum(
            p * (gain - self.mean_gain) ** 2 for gain, p in self.probabilities.items()
        )
        max_rounds = 100 * (goal + 1000)
        self._first_round = bisect_first(
            0, max_rounds, lambda r: self._get_total_bounds(r * crew)[1] >= goal
        )
        self._last_round = bisect_first(
            0, max_rounds, lambda r: self._get_total_bounds(r * crew)[0] >= goal
        )
        self._constant_term = 0.0
        self._terms: list[tuple[complex, complex]] = []
        if self._first_round < self._last_round:
            self._fit_series(goal, crew)

    def _get_total_bounds(self, checks: int) -> tuple[int, int]:
        """Return bounds on the total of `checks` checks, by Bernstein's inequality."""
        deviation = (self.high - self.low) * _LOG_TAIL / 3
        deviation += sqrt(deviation**2 + 2 * checks * self.variance * _LOG_TAIL)
        mean = checks * self.mean_gain
        return (
            max(checks * self.low, floor(mean - deviation)),
            min(checks * self.high, ceil(mean + deviation)),
        )

    def _fit_series(self, goal: int, crew: int) -> None:
        """Compute the Fourier terms of the probability that `crew` workers are below `goal`."""
        start = self._get_total_bounds(self._first_round * crew)[0]
        width = (
            self._get_total_bounds(self._last_round * crew)[1] - start + 1
        ) | 1  # odd: the terms form conjugate pairs
        self._constant_term = (goal - start) / width
        for k in range(1, width // 2 + 1):
            angle = 2 * pi * k / width
            if self._first_round * crew * -log(self._get_amplitude_bound(angle)) > _LOG_TAIL:
                break
            difference = cmath.exp(-2j * pi * (k * start % width) / width)
            difference -= cmath.exp(-2j * pi * (k * goal % width) / width)
            weight = difference / (1j * sin(angle / 2) * cmath.exp(-0.5j * angle) * width)
            self._terms.append((weight, crew * self._log_characteristic(angle)))

    def _get_amplitude_bound(self, angle: float) -> float:
        """Return a bound on the amplitude at `angle` and above, at which to truncate the series.

        The gains are consecutive, so they include a uniform distribution, whose transform is known.
        """
        sides = len(self.probabilities)
        flat = sin(sides * angle / 2) / (sides * sin(angle / 2)) if sides * angle < 2 * pi else 0
        return 1 - sides * min(self.probabilities.values()) * (1 - max(flat, 1 / 3))

    def _log_characteristic(self, angle: float) -> complex:
        """Return the log of one check's characteristic function, precise for a small `angle`."""
        x = -2 * sum(p * sin(angle * gain / 2) ** 2 for gain, p in self.probabilities.items())
        y = sum(p * sin(angle * gain) for gain, p in self.probabilities.items())
        if x > -0.1:
            return complex(log1p(2 * x + x * x + y * y) / 2, atan2(y, 1 + x))
        return cmath.log(
            sum(p * complex(cos(angle * g), sin(angle * g)) for g, p in self.probabilities.items())
            or 1e-300
        )

    def compute_mean(self) -> float:
        """Return the mean number of rounds that the work takes."""
        rounds = self._last_round - self._first_round
        # Sum each term over the rounds, with sinh instead of 1 - exp to keep precision.
        series = sum(
            weight
            * (
                cmath.exp(step * (self._last_round - 0.5))
                - cmath.exp(step * (self._first_round - 0.5))
            )
            / (2 * cmath.sinh(step / 2))
            for weight, step in self._terms
            if step.real > -100
        )
        return self._first_round + rounds * self._constant_term + series.real

    def compute_percentile(self, level: float) -> int:
        """Return the fewest rounds that finish the work with probability `level`."""

        def is_finished(rounds: int) -> bool:
            series = sum(weight * cmath.exp(step * rounds) for weight, step in self._terms)
            return is_level_reached(1 - self._constant_term - series.real, level)

        return bisect_first(self._first_round, self._last_round, is_finished)
