"""Distinguishing the title of an unnumbered, unbulleted list from its first word."""

import re

from tinkerpress.errors import UserError, create_error
from tinkerpress.formats.row_errors import quote_excerpt

from .headings import WORD_HEADING, get_role
from .rolls import DIE, FORMULA, Dice
from .rows import ParseReport, Row, make_multiple_tables_error

# "Junk:", "Roll 2d6", "d6 junk table", "Junk word list"
_DEFINITE_TITLE = re.compile(
    rf".*:|(roll (an? )?)?{FORMULA}|{DIE}\s.*(table|\.\.\.|…|\?)|.*\sword list", re.IGNORECASE
)
# "d4 Smells", "Junk (d6)"
_TITLE_WITH_DIE = re.compile(rf"(?:roll (?:an? )?)?({DIE})[\s:].*|.*\(({DIE})\)", re.IGNORECASE)
# "Harbour ideas"
_TITLE_WITH_SUFFIX = re.compile(r".*\s(words|ideas)", re.IGNORECASE)
_MAX_TITLE_LINES = 4


def has_title_form(text: str) -> bool:
    """Return whether `text` is worded like a title."""
    patterns = (_DEFINITE_TITLE, _TITLE_WITH_DIE, _TITLE_WITH_SUFFIX)
    return any(pattern.fullmatch(text) for pattern in patterns)


def _make_ambiguous_title_error(row: Row) -> UserError:
    hint = 'Put "# " before a title, or " ^1" after a word.'
    return create_error(
        f"{quote_excerpt(row.text)} could be a title or a word.", hint, line=row.line
    )


def _is_title_with_die(first: Row, rest: list[Row], die: str) -> bool:
    """Return True for "d4 Smells" and "Junk (d6)", and False for "2d6 Rats" and "Dagger (1d4)"."""
    has_count, is_prefix = die[0].isdigit(), first.text.startswith(die)
    if has_count and any(_TITLE_WITH_DIE.fullmatch(row.text) for row in rest):
        return False
    matches_row_count = Dice(die).maximum == len(rest)
    if has_count and is_prefix:
        if not (matches_row_count and die.startswith("1")):
            return False
    elif matches_row_count or not (has_count or is_prefix):
        return True
    raise _make_ambiguous_title_error(first)


def _is_title(first: Row, rest: list[Row], is_spreadsheet: bool) -> bool:
    """Return whether `first` is a title above `rest`. Raise an error if it is ambiguous."""
    if first.category or first.weight or not rest:
        return False
    if _DEFINITE_TITLE.fullmatch(first.text) or WORD_HEADING.fullmatch(first.text):
        return True
    is_double_spaced = len(rest) > 1 and rest[1].line > rest[0].line + 1
    is_separated = rest[0].line > first.line + 1 and not is_double_spaced
    if match := _TITLE_WITH_DIE.fullmatch(first.text):
        return is_separated or _is_title_with_die(first, rest, match[1] or match[2])
    is_heading, is_name = get_role(first.text) == "text", first.text.lower() == "name"
    has_suffix = _TITLE_WITH_SUFFIX.fullmatch(first.text)
    if is_separated and (is_heading or has_suffix):
        return True
    if is_heading and is_spreadsheet and not is_name:
        return True
    # "Harbour ideas" has a title's capitalization, and "Bad Ideas" has a word's.
    is_sentence_case = has_suffix and first.text[0].isupper() and has_suffix[1][0].islower()
    is_contiguous = len(rest) > 1 and rest[-1].line - rest[0].line == len(rest) - 1
    if (
        (is_heading and (is_spreadsheet or not is_name))
        or is_sentence_case
        or (is_separated and is_contiguous and not rest[0].category)
    ):
        raise _make_ambiguous_title_error(first)
    return False


def strip_titles(rows: list[Row], is_spreadsheet: bool, report: ParseReport) -> list[Row]:
    """Return `rows` without leading titles. Raise an error if a title could be a word."""
    if len(titles := [(row.text, row.line) for row in rows if row.text.endswith(":")]) > 1:
        raise make_multiple_tables_error(titles)
    # In a spreadsheet, everything above an empty row and a "Word" heading is a title.
    heading_indexes = (
        index
        for index, row in enumerate(rows[1:_MAX_TITLE_LINES], 1)
        if WORD_HEADING.fullmatch(row.text)
        and row.line > rows[index - 1].line + 1
        and not row.category
    )
    start = next(heading_indexes, 0) if is_spreadsheet else 0
    for row in rows[start:_MAX_TITLE_LINES]:
        if not _is_title(row, rows[start + 1 :], is_spreadsheet):
            break
        start += 1
        if WORD_HEADING.fullmatch(row.text):
            break
    for row in rows[:start]:
        report.record_omission(f"the title {quote_excerpt(row.text)}", row.line)
    return rows[start:]
