"""The word list model, its roll numbers, and the dice that roll it uniformly."""

import csv
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, batched, groupby
from typing import NamedTuple

from tinkerpress.engine.content import read_content_text
from tinkerpress.formatting import format_range
from tinkerpress.i18n import cache_by_language, get_catalog, gettext, pgettext

MAX_WORDS = 20_000
MAX_TOTAL_WEIGHT = 100_000
_DIE_SIDES = (4, 6, 8, 10, 12, 20)
_MAX_GRID_WIDTH = 112  # characters


class Word(NamedTuple):
    text: str
    weight: int = 1
    category: str = ""
    # User-supplied phrases for a gadget that is made from this word.
    does: str = ""
    drawback: str = ""


class Entry(NamedTuple):
    """A word with the inclusive range of rolls that select it."""

    word: Word
    low: int
    high: int

    @property
    def rolls(self) -> str:
        return format_range(self.low, self.high).replace(get_catalog().group_symbol, "")


@dataclass(frozen=True)
class WordList:
    name: str
    words: tuple[Word, ...]
    # The omitted parts of the file, such as 'the column "Notes"'. Only `check` shows them.
    omissions: tuple[str, ...] = field(default=(), compare=False, repr=False)

    @cached_property
    def entries(self) -> list[Entry]:
        highs = accumulate(word.weight for word in self.words)
        return [
            Entry(word, high - word.weight + 1, high)
            for word, high in zip(self.words, highs, strict=True)
        ]

    @property
    def total_weight(self) -> int:
        return self.entries[-1].high

    @property
    def is_weighted(self) -> bool:
        return self.total_weight > len(self.words)

    @property
    def categories(self) -> list[tuple[str, int, int]]:
        """The name, first roll and last roll of each run of words in one category."""
        runs = groupby(self.entries, lambda entry: entry.word.category)
        return [(name, run[0].low, run[-1].high) for name, (*run,) in runs if name]

    @cached_property
    def grid(self) -> list[list[Entry]]:
        """The entries in rows of ten, or [] unless two dice can roll them and a page fits them."""
        if self.is_weighted or not 20 < self.total_weight <= 200:
            return []
        width = sum(max(len(word.text) for word in self.words[n::10]) for n in range(10))
        rows = batched(self.entries, 10, strict=False)
        return list(map(list, rows)) if width <= _MAX_GRID_WIDTH else []

    @property
    def _scaled_die(self) -> tuple[int, int]:
        """The sides of the first die, and its multiplier: a power of ten that d10s cover."""
        multiplier = 1
        while multiplier * _DIE_SIDES[-1] < self.total_weight:
            multiplier *= 10
        return next(
            sides for sides in _DIE_SIDES if sides * multiplier >= self.total_weight
        ), multiplier

    @property
    def dice_counts(self) -> dict[int, int]:
        """The number of dice that one roll needs, by their number of sides."""
        die, multiplier = self._scaled_die
        return dict(Counter([die, *(10 for _ in str(multiplier)[1:])]))

    @property
    def dice_instruction(self) -> str:
        """The instruction for rolling every number of the table with equal probability."""
        die, multiplier = self._scaled_die
        maximum = die * multiplier
        reroll_range = (
            format_range(self.total_weight + 1, maximum).replace(get_catalog().group_symbol, "")
            if maximum > self.total_weight
            else ""
        )
        if self.grid:
            if reroll_range:
                return gettext(
                    "Roll a d{sides} for the row and a d10 for the column, "
                    "and reroll both if no word is there.",
                    sides=die,
                )
            return gettext("Roll a d{sides} for the row and a d10 for the column.", sides=die)
        if multiplier == 1:
            dice = _describe_die(die)
        elif die == 10:
            dice = _describe_die(multiplier * 10)
        else:
            dice = gettext(
                "(d{sides} − 1) × {multiplier} and add {die}",
                sides=die,
                multiplier=multiplier,
                die=_describe_die(multiplier),
            )
        if reroll_range:
            return gettext("Roll {dice}, reroll {numbers}.", dice=dice, numbers=reroll_range)
        return gettext("Roll {dice}.", dice=dice)


def _describe_die(sides: int) -> str:
    """Return the phrase for a die of `sides`. One of 100 or more is rolled with d10s."""
    if sides < 100:
        return gettext("a d{sides}", sides=sides)
    zeros = str(sides)[1:]
    return gettext(
        "a d{sides} ({count} d10s read as digits; {zeros} is {sides})",
        sides=sides,
        count=len(zeros),
        zeros=zeros,
    )


@cache_by_language
def load_builtin_word_list() -> WordList:
    """Return edition 1 of the built-in list. Printed codes depend on its words and their order."""
    _, *rows = csv.reader(read_content_text("words.csv").splitlines())
    words = (
        Word(pgettext("Idea word", text), 1, pgettext("Idea category", category))
        for text, category in rows
    )
    return WordList(gettext("first edition"), tuple(words))
