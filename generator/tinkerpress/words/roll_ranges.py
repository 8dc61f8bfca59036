"""Rewriting other spellings of a roll range, such as "1 bis 3" and "4,5", as "1-3" and "4-5".

The same text can be a word or a decimal number, so it is rewritten only where it must be a roll.
"""

import re
from itertools import pairwise

from tinkerpress.formats.table_rows import TableRow, iter_nonempty_lines

from .headings import get_role

_RANGE_CONNECTOR = r"(?: ?(?:-+|[\u2010-\u2014−~…]|\.\.\.?) ?| (?i:to|through|thru|bis|à|al?|até) )"
_LIST_CONNECTOR = r"(?:,? (?i:or|and|oder|und|ou|et|o|y|e) | ?[,;/&] ?)"
_RANGE = rf"\d{{1,7}}{_RANGE_CONNECTOR}\d{{1,7}}"
_ROLLS = re.compile(rf"{_RANGE}|\d{{1,7}}(?:{_LIST_CONNECTOR}\d{{1,7}}){{0,99}}")
_LEADING_ROLLS = re.compile(rf"^( *+(?:[-*+•] )?)({_ROLLS.pattern})(?=[\s.):])", re.MULTILINE)


def _parse_bounds(text: str) -> tuple[str, str] | None:
    """Return the first and last number of `text` if it covers every roll between them."""
    if not _ROLLS.fullmatch(text):
        return None
    numbers = re.findall(r"\d+", text)
    # 0 follows 9, and 00 follows 99.
    steps = {(int(high) or 10 ** len(high)) - int(low) for low, high in pairwise(numbers)}
    return (numbers[0], numbers[-1]) if steps <= {1} or re.fullmatch(_RANGE, text) else None


def _rewrite_range(text: str) -> str:
    bounds = None if text.isdecimal() else _parse_bounds(text)
    return "-".join(bounds) if bounds else text


def _is_sequence(texts: list[str]) -> bool:
    """Return whether `texts` are several ranges, each of which starts where the last one ends."""
    bounds = [pair for pair in map(_parse_bounds, texts) if pair]
    return len(bounds) == len(texts) > 1 and all(
        (int(low) or 10 ** len(low)) == int(high) + 1 for (_, high), (low, _) in pairwise(bounds)
    )


def normalize_leading_ranges(text: str) -> str:
    """Rewrite the ranges that start the lines of `text`, if most lines form one sequence."""
    rolls = [match[2] for match in _LEADING_ROLLS.finditer(text)]
    # A list that has no other Spanish range may end with "6 a 10 foot pole".
    if rolls and " a " in rolls[-1] and not any(" a " in roll for roll in rolls[:-1]):
        rolls.pop()
    if not _is_sequence(rolls) or len(rolls) * 2 < sum(1 for _ in iter_nonempty_lines(text)):
        return text
    return _LEADING_ROLLS.sub(lambda match: match[1] + _rewrite_range(match[2]), text, len(rolls))


def normalize_range_columns(lines: list[TableRow]) -> None:
    """Rewrite in place the ranges of each column that has a roll heading or is a sequence."""
    columns: dict[int, list[list[str]]] = {}
    for _, cells in lines:
        for index, cell in enumerate(cells):
            if cell:
                columns.setdefault(index, []).append(cells)
    for index, rows in columns.items():
        roll_rows = [cells for cells in rows if _ROLLS.fullmatch(cells[index])]
        if len(roll_rows) * 2 >= len(rows) and (
            any(get_role(cells[index]) == "roll" for cells in rows[:5])
            or _is_sequence([cells[index] for cells in roll_rows])
        ):
            for cells in roll_rows:
                cells[index] = _rewrite_range(cells[index])
