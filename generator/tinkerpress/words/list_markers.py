"""Parsing the numbers and bullets that start entries, and joining wrapped entries."""

import re
from itertools import batched, pairwise

from tinkerpress.errors import create_error

from .rolls import ROLL, is_roll
from .rows import Row, make_multiple_tables_error

NUMBERED_LINE = re.compile(rf"\(?(?P<roll>{ROLL})(?:[.):]+\s*|\s+(?:[-–—:=]\s+)?|$)(?P<text>.*)")
BULLET = re.compile(r"[-*+•–]\s+(?:\[[ xX]\]\s+)?")
CARET_WEIGHT = re.compile(r"(?P<text>[^=]*[^=\s]{2}|.*\S\s)\s*\^(?P<weight>\d[\d.]*)")
_LETTER_MARKER = re.compile(r"[a-z][.)]\s+")
_UNNAMED_ROLL = re.sub(r"\?P<\w+>", "?:", ROLL)
_COLUMN_GAP = re.compile(rf"\s+(?={_UNNAMED_ROLL}[.)]\s)|\s{{2,}}(?={_UNNAMED_ROLL}\s+\D)")
_INCOMPLETE_ENDING = re.compile(
    r"([,;:–—-]|\b(an?|and|at|by|for|from|in|of|on|or|that|the|to|with))$"
)
_CAPITALIZED_TERM = re.compile(r"[A-Z][\w-]*( [\w-]+)?")
# The number of characters at which a book's column wraps.
_WRAP_WIDTH = 40


def has_roll(row: Row) -> bool:
    """Return whether `row` starts with a roll. A caret weight marks its number as text."""
    return bool(NUMBERED_LINE.fullmatch(row.text) and not CARET_WEIGHT.fullmatch(row.text))


def repair_pasted_rows(rows: list[Row]) -> list[Row]:
    """Return one row per entry of a numbered table that was pasted from a PDF.

    Pasting puts each roll on a line of its own, or side-by-side entries on one line.
    """
    start = next((index for index, row in enumerate(rows[:4]) if is_roll(row.text)), len(rows))
    roll_flags = [is_roll(row.text) for row in rows[start:]]
    if len(roll_flags) > 2 and roll_flags == [True, False] * (len(roll_flags) // 2):
        pairs = batched(rows[start:], 2, strict=True)
        return rows[:start] + [row._replace(text=f"{roll.text} {row.text}") for roll, row in pairs]
    numbered = [row for row in rows if NUMBERED_LINE.fullmatch(row.text)]
    multicolumn_count = sum(bool(_COLUMN_GAP.search(row.text)) for row in numbered)
    if multicolumn_count > 1 and multicolumn_count * 2 > len(numbered):
        return [row._replace(text=text) for row in rows for text in _COLUMN_GAP.split(row.text)]
    return rows


def _is_wrapped(text: str) -> bool:
    """Return whether the line `text` is long enough to wrap, or ends in mid-sentence."""
    return " " in text and (len(text) > _WRAP_WIDTH or bool(_INCOMPLETE_ENDING.search(text)))


def _is_continuation(entry: Row, row: Row, previous_line: int) -> bool:
    """Return whether `row` continues `entry`, whose text so far ends at `previous_line`."""
    if row.line != previous_line + 1 or row.category != entry.category:
        return False
    if _is_wrapped(entry.text):
        # After a complete sentence, a line such as "Glue Pot" is a new entry.
        return not (entry.text.endswith((".", "!", "?")) and _CAPITALIZED_TERM.fullmatch(row.text))
    word_count = len(entry.text.split())
    is_mid_sentence = not row.text[:1].isupper() and not entry.text.islower()
    return is_mid_sentence and word_count > 1 and word_count + len(row.text.split()) > 3


def _join_rows(entry: Row, continuation: Row) -> Row:
    separator = "" if re.search(r"\w-$", entry.text) else " "
    return entry._replace(text=entry.text + separator + continuation.text)


def _find_sequential_rows(rows: list[Row]) -> list[int]:
    """Return the indexes of the `rows` whose rolls are consecutive, as in 1, 2-4, 5."""
    indexes: list[int] = []
    expected = range(3)
    for index, row in enumerate(rows):
        if (match := NUMBERED_LINE.fullmatch(row.text)) and int(match["low"]) in expected:
            indexes.append(index)
            high = int(match["high"] or match["low"])
            expected = range(high + 1, high + 2)
    return indexes


def is_numbered(rows: list[Row]) -> bool:
    """Return whether most `rows` start with a roll or continue a row that does."""
    if sum(map(has_roll, rows)) * 2 > len(rows):
        return True
    indexes = _find_sequential_rows(rows)
    if len(indexes) < 2 or indexes[0] > 3:
        return False
    wrapped_count = sum(_is_continuation(above, row, above.line) for above, row in pairwise(rows))
    return (len(indexes) + wrapped_count) * 2 > len(rows) - indexes[0]


def has_rolls_after_bullets(rows: list[Row]) -> bool:
    """Return whether all `rows` start with a number, and one is a range or is punctuated.

    Otherwise a bulleted "3 Wishes" is a word.
    """
    matches = [match for row in rows if (match := NUMBERED_LINE.fullmatch(row.text))]
    return len(matches) == len(rows) and any(
        match["high"] or re.match(r"\d+[.):]\s", match[0]) for match in matches
    )


def parse_numbered_rows(rows: list[Row], titles: list[Row]) -> list[Row]:
    """Move each leading roll from `Row.text` to `Row.roll`. The first of `rows` must have one."""
    entries: list[Row] = []
    tables = [(titles[0].text if titles else "", rows[0].line)]
    sequential = set(_find_sequential_rows(rows))
    last_sequential = max(sequential, default=0)
    for index, row in enumerate(rows):
        match = NUMBERED_LINE.fullmatch(row.text)
        previous = entries[-1] if entries else None
        # In "holds up to / 30 gallons", the number is part of the sentence.
        if match and index and index not in sequential and _is_wrapped(rows[index - 1].text):
            is_lowercase = len(sequential) > 1 and match["text"][:1].islower()
            match = None if index < last_sequential or is_lowercase else match
        if match:
            if previous and int(match["low"]) == 1 and previous.roll != match["roll"]:
                tables.append(("" if previous.roll else previous.text, row.line))
            entries.append(row._replace(text=match["text"], roll=match["roll"]))
        elif (
            previous
            and previous.roll
            and (not previous.text or _is_continuation(previous, row, rows[index - 1].line))
        ):
            entries[-1] = _join_rows(previous, row)
        else:
            entries.append(row)
    if not any(row.text for row in entries):
        raise create_error("The list holds numbers but no words.", "Put a word after each number.")
    # Markdown allows every item of an ordered list to be numbered 1.
    if len(entries) > 1 and {row.roll for row in entries} == {"1"}:
        return [row._replace(roll="") for row in entries]
    if len(tables) > 1:
        raise make_multiple_tables_error(tables)
    return entries


def detect_bullet(rows: list[Row]) -> re.Pattern[str] | None:
    """Return the pattern of the marker that starts most `rows`, or None."""
    for bullet in (BULLET, _LETTER_MARKER):
        if sum(bool(bullet.match(row.text)) for row in rows) * 2 > len(rows):
            return bullet
    return None


def parse_bulleted_rows(rows: list[Row], bullet: re.Pattern[str]) -> list[Row]:
    """Remove `bullet` from the start of each row. The first of `rows` must have one."""
    entries: list[Row] = []
    for index, row in enumerate(rows):
        if match := bullet.match(row.text):
            entries.append(row._replace(text=row.text[match.end() :]))
        elif row.text.endswith(":"):
            raise make_multiple_tables_error([("", rows[0].line), (row.text, row.line)])
        elif _is_continuation(entries[-1], row, rows[index - 1].line):
            entries[-1] = _join_rows(entries[-1], row)
        else:
            entries.append(row)
    return entries
