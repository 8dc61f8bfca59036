"""Rolls on weighted lists: Ideas and prompts."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, batched, groupby
from math import gcd, isqrt
from typing import NamedTuple

from .dropdowns import Dropdown
from .expressions import add_terms, compile_table, is_at_least, var
from .panels import Roller
from .random_source import RandomSource

MAX_IDEA_COUNT = 20
# A longer list is split into groups, so that the browser skips most of it.
_MAX_UNGROUPED_ROWS = 250


class RollRange[Item](NamedTuple):
    """The rolls from `low` to `high` inclusive, and the item that they select."""

    low: int
    high: int
    item: Item


class WeightedList[Item]:
    """Items numbered from 1, each taking as many numbers as its weight."""

    def __init__(self, items: Sequence[Item], weights: Sequence[int]) -> None:
        rows = zip(items, weights, accumulate(weights), strict=True)
        self.rows = [RollRange(high - weight + 1, high, item) for item, weight, high in rows]
        self.total = self.rows[-1].high

    @property
    def groups(self) -> list[RollRange[Sequence[RollRange[Item]]]]:
        """The rows in consecutive batches."""
        count = len(self.rows)
        size = count if count <= _MAX_UNGROUPED_ROWS else isqrt(count) // 2
        runs = batched(self.rows, size, strict=False)
        return [RollRange(run[0].low, run[-1].high, run) for run in runs]


class IdeaDraw[Item]:
    """A weighted draw of `words` without replacement."""

    def __init__(self, words: Sequence[Item], weights: Sequence[int]) -> None:
        # Sorted by weight, an expression needs one term per distinct weight instead of per word.
        ordered = sorted(zip(words, weights, strict=True), key=lambda pair: pair[1])
        unit = gcd(*weights)
        self.table = WeightedList([word for word, _ in ordered], [w // unit for _, w in ordered])
        self.max_count = min(MAX_IDEA_COUNT, len(ordered))
        self.source = RandomSource()
        self.expressions = self._build_expressions()

    def _build_expressions(self) -> dict[str, str]:
        """Return the expressions for word-0, word-1 and so on: a roll in `table`, or else 0."""
        runs = groupby(self.table.rows, lambda row: row.high - row.low + 1)
        weights = {next(run).low - 1: weight for weight, run in runs}
        run_starts = {first: first for first in weights}
        results = {"left-0": str(self.table.total)}
        for n in range(self.max_count):
            roll, slot, weight = var(f"roll-{n}"), var(f"slot-{n}"), var(f"weight-{n}")
            # Offset the roll by the end of each earlier word, modulo that draw's total weight.
            offset_roll = roll
            for earlier in reversed(range(n)):
                end, remaining = var(f"end-{earlier}"), var(f"left-{earlier}")
                offset_roll = f"mod({end} + {offset_roll}, {remaining})"
            within_word = f"mod({slot} - {compile_table(slot, run_starts)}, {weight})"
            value = self.source.allocate_value(self.table.total)
            results |= {
                f"roll-{n}": f"mod({value}, {var(f'left-{n}')})",
                f"slot-{n}": offset_roll,
                f"weight-{n}": compile_table(slot, weights),
                f"end-{n}": f"{roll} - {within_word} + {weight}",
                f"left-{n + 1}": f"{var(f'left-{n}')} - {weight}",
                f"word-{n}": f"{is_at_least(var('ideas'), n + 1)} * ({slot} + 1)",
            }
        return results

    @property
    def position(self) -> str:
        """The 1-based position of the word with rolls --lo to --hi, or 0 if it is not drawn."""
        words = (var(f"word-{n}") for n in range(self.max_count))
        return add_terms(
            f"{position} * clamp(0, min({word} - var(--lo), var(--hi) - {word}) + 1, 1)"
            for position, word in enumerate(words, 1)
        )

    def build_roller(
        self, dropdowns: Iterable[Dropdown], variables: Mapping[str, str], name: str = "research"
    ) -> Roller:
        """Return a roller that draws as many words as the drop-down or variable "ideas" says.

        ideas.css applies to the default `name`, which is for systems, and to "any-ideas".
        """
        return Roller(name, dropdowns, variables, source=self.source, is_frozen=False)


class PromptRoll[Item]:
    """One roll on the prompt `table`. A Play page embeds the table only if `is_short`."""

    def __init__(self, name: str, table: WeightedList[Item], is_short: bool, enabled: str) -> None:
        self.table, self.is_short = table, is_short
        source = RandomSource()
        results = {"prompt": source.allocate_die(table.total)}
        self.roller = Roller(name, source=source, results=results, enabled=enabled)
