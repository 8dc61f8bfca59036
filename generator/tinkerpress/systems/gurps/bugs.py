"""The bugs in a working prototype, and the testing that finds them."""

from collections import Counter
from fractions import Fraction
from itertools import product

from tinkerpress.engine.dice import P90, compute_sum_distribution, is_level_reached
from tinkerpress.engine.rules import Frozen

from .rules import Gurps

_FACES = range(1, 7)


class BugForecast(Frozen, frozen=True):
    """The bugs to expect in a prototype that works, and the tests that find them all."""

    p_none: Fraction
    p_major: Fraction
    mean_major: Fraction
    mean_minor: Fraction
    test_target: int
    # None where the target is too low to roll.
    mean_tests: Fraction | None
    p90_tests: int | None


def _compute_bug_distribution(
    rules: Gurps, target: int, gadgeteer: bool
) -> dict[tuple[int, int], Fraction]:
    """Return the probability of each (major, minor) pair, given that the prototype works."""
    counts: Counter[tuple[int, int]] = Counter()
    for roll, probability in compute_sum_distribution(3).items():
        if quality := rules.get_quality(roll, target):
            major, minor = rules.get_bug_dice(quality, gadgeteer)
            for first, second in product(_FACES, _FACES):
                pair = rules.count_bugs(major, first), rules.count_bugs(minor, second)
                counts[pair] += int(probability * 6**3)
    return {pair: Fraction(count, counts.total()) for pair, count in counts.items()}


def _count_tests(rules: Gurps, distribution: list[Fraction], target: int) -> tuple[Fraction, int]:
    """Return the mean and 90th-percentile test counts. `distribution[n]` is P(n bugs)."""
    roll = rules.rolls.get_probabilities(target)
    finds_one = roll.success - roll.critical
    tests = mean = Fraction()
    for probability in distribution[1:]:
        tests = (1 + finds_one * tests) / roll.success
        mean += probability * tests
    remaining = [float(probability) for probability in distribution[1:]]
    p_one, p_none = float(finds_one), float(1 - roll.success)
    test_count = 0
    while not is_level_reached(1 - sum(remaining), P90):
        test_count += 1
        remaining = [
            p * p_none + p_next * p_one
            for p, p_next in zip(remaining, [*remaining[1:], 0], strict=True)
        ]
    return mean, test_count


def forecast_bugs(
    rules: Gurps, target: int, test_target: int, gadgeteer: bool = False
) -> BugForecast:
    """Return the bugs of a prototype built at `target` and tested at `test_target`."""
    counts = _compute_bug_distribution(rules, target, gadgeteer).items()
    distribution = [Fraction()] * (max(sum(pair) for pair, _ in counts) + 1)
    for pair, probability in counts:
        distribution[sum(pair)] += probability
    can_test = test_target >= rules.rolls.lowest_target
    tests = _count_tests(rules, distribution, test_target) if can_test else (None, None)
    return BugForecast(
        distribution[0],
        sum((probability for (major, _), probability in counts if major), Fraction()),
        sum((probability * major for (major, _), probability in counts), Fraction()),
        sum((probability * minor for (_, minor), probability in counts), Fraction()),
        test_target,
        *tests,
    )
