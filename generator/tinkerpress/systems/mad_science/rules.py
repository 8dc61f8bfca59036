"""The rules of Mad Science, as read from rules.toml."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated, NamedTuple

from msgspec import Meta

from tinkerpress.engine.dice import compute_sum_distribution, map_outcomes
from tinkerpress.engine.rules import (
    Count,
    Frozen,
    Modifier,
    Money,
    Positive,
    Price,
    RuleConflict,
    Rules,
    check_ascending,
)
from tinkerpress.formatting import format_count, format_range
from tinkerpress.i18n import gettext

Total = Annotated[int, Meta(ge=-50, le=50)]


class Ideas(Frozen, frozen=True):
    base: Count
    minimum: Positive
    investment: Price
    class_bonus: Modifier
    tinker_rank: Positive
    inspired_bonus: Annotated[int, Meta(ge=0, le=100, title="modifier")]
    reverse_engineered: Count
    to_combine: Positive


class Lab(Frozen, frozen=True):
    cost: Money
    months: Positive
    cost_buys_ideas: bool


class Assistants(Frozen, frozen=True):
    wage: Money
    minding_wage: Money
    copies: Count
    large_limit: Positive


class Bands(Frozen, frozen=True):
    mishap: Total
    detested: Total
    success: Total
    inspired: Total


class Construction(Frozen, frozen=True):
    abhorrent: Modifier
    up_to: Bands


class Result(NamedTuple):
    """A row of the Construction table: its totals as numbers (None if open) and as text."""

    key: str
    name: str
    effect: str
    low: int | None
    high: int | None
    totals: str


class MadScience(Rules, frozen=True):
    months: Positive
    drawback_percent: Annotated[int, Meta(ge=1, le=300, title="percent")]
    ideas: Ideas
    lab: Lab
    assistants: Assistants
    construction: Construction

    def find_conflicts(self) -> Iterator[RuleConflict]:
        yield from check_ascending(
            {f"construction.up_to.{k}": v for k, v in self.construction.up_to.items()}
        )
        if self.count_ideas(0) < self.ideas.to_combine:
            keys = ("ideas.to_combine", "ideas.base", "ideas.minimum")
            yield keys, f"{keys[0]} is more Ideas than {keys[1]} and {keys[2]} give."

    def get_drawback_allowance(self, words: int) -> int:
        """Return the maximum drawback words for a description of `words` words."""
        return -(-words * self.drawback_percent // 100)

    def count_lab_ideas(self, invested: int | Fraction) -> int:
        """Return the Ideas bought by `invested`, the money spent beyond the lab's setup cost."""
        amount = invested + (self.lab.cost if self.lab.cost_buys_ideas else 0)
        return int(amount // self.ideas.investment)

    def count_ideas(self, extra: int) -> int:
        """Return the Ideas to roll, where `extra` is the sum of their modifiers."""
        return max(self.ideas.minimum, self.ideas.base + extra)

    @property
    def ideas_with_setup(self) -> int:
        """The Idea count with no investment, if the setup cost counted as one."""
        return self.count_ideas(self.lab.cost // self.ideas.investment)

    def list_results(self) -> list[Result]:
        """Return the Construction table, worst result first."""
        bonus = self.add_dagger(
            format_count(self.ideas.inspired_bonus, "more Idea"), "ideas.inspired_bonus"
        )
        rows = [
            (
                "mishap",
                gettext("Mishap"),
                gettext("Nobody can use it until the party puts things right."),
            ),
            (
                "detested",
                gettext("Detested"),
                gettext(
                    "Your name is ruined. The locals barely bear it, and any slight raises a mob."
                ),
            ),
            ("success", gettext("Success"), gettext("It works, and nobody minds.")),
            (
                "inspired",
                gettext("Inspired"),
                gettext(
                    "You have materials to spare: {more_ideas} in your next Mad Science downtime.",
                    more_ideas=bonus,
                ),
            ),
            (
                "two_copies",
                gettext("Two copies"),
                gettext("You finish a pair, whatever their size."),
            ),
        ]
        results, low = [], None
        bounds: list[str] = []
        for key, name, effect in rows:
            high = getattr(self.construction.up_to, key, None)
            if high is not None:
                bounds.append(f"construction.up_to.{key}")
            label = self.add_dagger(format_range(low, high), *bounds)
            results.append(Result(key, name, effect, low, high, label))
            if high is not None:
                low, bounds = high + 1, bounds[-1:]
        return results

    @property
    def totals(self) -> dict[str, str]:
        """The totals of each Construction result in words, by its key."""
        return {row.key: row.totals for row in self.list_results()}

    def get_result(self, total: int) -> Result:
        """Return the row of the Construction table for `total`."""
        return next(row for row in self.list_results() if row.high is None or total <= row.high)

    def compute_outcomes(self, modifier: int) -> dict[str, Fraction]:
        """Return the probability of each Construction result at `modifier`, by result key."""
        probabilities = map_outcomes(
            compute_sum_distribution(2), lambda roll: self.get_result(roll + modifier).key
        )
        return {row.key: probabilities.get(row.key, Fraction()) for row in self.list_results()}
