"""The success roll: 3d6, at or under a target."""

from fractions import Fraction
from functools import cache
from itertools import groupby, pairwise
from typing import Annotated, ClassVar, Literal, NamedTuple

from msgspec import Meta

from tinkerpress.engine.dice import compute_sum_distribution, map_outcomes
from tinkerpress.engine.rules import Frozen
from tinkerpress.formatting import format_range

Result = Literal["critical success", "success", "failure", "critical failure"]
Target = Annotated[int, Meta(ge=3, le=25)]


class RollProbabilities(NamedTuple):
    """The chances of a critical success, any success and a critical failure."""

    critical: Fraction
    success: Fraction  # critical ones included
    critical_failure: Fraction


class Rolls(Frozen, frozen=True):
    """Which totals succeed, and which are critical."""

    # The keys of the rules behind each kind of critical roll.
    CRITICAL_SUCCESS: ClassVar[tuple[str, ...]] = (
        "rolls.critical_success",
        "rolls.five_is_critical_from",
        "rolls.six_is_critical_from",
    )
    CRITICAL_FAILURE: ClassVar[tuple[str, ...]] = (
        "rolls.critical_failure",
        "rolls.seventeen_is_critical_up_to",
        "rolls.critical_margin",
    )

    # These bounds leave every roll a way to succeed critically and to fail critically. Without
    # them a flawed theory might never be exposed, and the forecast would have no end.
    lowest_target: Annotated[int, Meta(ge=1, le=10)]
    critical_success: Annotated[int, Meta(ge=3, le=8)]
    five_is_critical_from: Target
    six_is_critical_from: Target
    always_fails: Annotated[int, Meta(ge=12, le=18)]
    critical_failure: Annotated[int, Meta(ge=12, le=18)]
    seventeen_is_critical_up_to: Target
    critical_margin: Annotated[int, Meta(ge=5, le=18)]

    def get_result(self, roll: int, target: int) -> Result:
        """Return the result of a total of `roll` at `target`."""
        critical_from = {5: self.five_is_critical_from, 6: self.six_is_critical_from}
        if roll <= self.critical_success or target >= max(roll, critical_from.get(roll, 10**6)):
            return "critical success"
        if roll >= min(self.critical_failure, target + self.critical_margin) or (
            roll == 17 and target <= self.seventeen_is_critical_up_to
        ):
            return "critical failure"
        return "success" if roll <= min(target, self.always_fails - 1) else "failure"

    def get_probabilities(self, target: int) -> RollProbabilities:
        """Return the probabilities at `target`."""
        return _compute_probabilities(self, target)

    def _get_bands(self, target: int) -> list[tuple[Result, int, int]]:
        """Return each result, with the lowest and highest roll that gives it."""
        runs = groupby(compute_sum_distribution(3), lambda roll: self.get_result(roll, target))
        return [(result, rolls[0], rolls[-1]) for result, (*rolls,) in runs]

    def format_totals(self, target: int, result: Result) -> str:
        """Return the rolls that give `result` at this target, as in "3–4"; a dash if none does."""
        spans = [
            format_range(low, high) for band, low, high in self._get_bands(target) if band == result
        ]
        return ", ".join(spans) or "—"

    @property
    def targets(self) -> range:
        """From the lowest target allowed to the one that no higher target improves on."""
        best = self.get_probabilities(100)
        highest = max(target for target in range(27) if self.get_probabilities(target) != best) + 1
        return range(self.lowest_target, max(highest, self.lowest_target) + 1)

    @property
    def critical_ranges(self) -> list[tuple[int, int | None]]:
        """The ranges of targets with the same critical rolls. The last has no upper bound."""

        def get_critical_bands(target: int) -> list[tuple[Result, int, int]]:
            critical = ("critical success", "critical failure")
            return [band for band in self._get_bands(target) if band[0] in critical]

        starts = [next(targets) for _, targets in groupby(self.targets, get_critical_bands)]
        return [*((low, end - 1) for low, end in pairwise(starts)), (starts[-1], None)]


@cache
def _compute_probabilities(rolls: Rolls, target: int) -> RollProbabilities:
    """Return the probabilities at `target` under `rolls`."""
    results = map_outcomes(compute_sum_distribution(3), lambda roll: rolls.get_result(roll, target))
    critical = results["critical success"]
    return RollProbabilities(
        critical, critical + results.get("success", 0), results["critical failure"]
    )
