"""Exact probability distributions for small numbers of dice."""

from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache


def add_die(counts: Counter[int], faces: range) -> Counter[int]:
    """Return the number of rolls for each total, after adding a die with `faces` to `counts`."""
    new_counts: Counter[int] = Counter()
    for total, roll_count in counts.items():
        new_counts.update(dict.fromkeys(range(total + faces.start, total + faces.stop), roll_count))
    return new_counts


@cache
def compute_sum_distribution(count: int, sides: int = 6) -> Mapping[int, Fraction]:
    """Return the probability of each total of `count` dice with `sides` sides."""
    counts = Counter({0: 1})
    for _ in range(count):
        counts = add_die(counts, range(1, sides + 1))
    return {total: Fraction(roll_count, sides**count) for total, roll_count in counts.items()}


def map_outcomes[Outcome, Result](
    distribution: Mapping[Outcome, Fraction], function: Callable[[Outcome], Result]
) -> dict[Result, Fraction]:
    """Return the distribution of `function` applied to the outcomes of `distribution`."""
    results: dict[Result, Fraction] = {}
    for outcome, probability in distribution.items():
        result = function(outcome)
        results[result] = results.get(result, 0) + probability
    return results


def compute_mean(distribution: Mapping[int, Fraction] | Mapping[Fraction, Fraction]) -> Fraction:
    """Return the mean of `distribution`."""
    return sum((value * probability for value, probability in distribution.items()), Fraction())


# The percentiles that players see as a "typical" and an "unlucky" run.
MEDIAN, P90 = 0.5, 0.9


def is_level_reached(probability: float, level: float) -> bool:
    """Return whether `probability` >= `level`, with a tolerance, since exact ties are common."""
    return probability >= level - 1e-12


def bisect_first(low: int, high: int, predicate: Callable[[int], bool]) -> int:
    """Return the first integer from `low` to `high` for which the monotonic `predicate` holds.

    Unlike `bisect`, this accepts integers of any size.
    """
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if predicate(middle) else (middle + 1, high)
    return low
