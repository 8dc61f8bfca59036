"""Parsing a one-column table: each line is a word, with an optional bullet, roll or weight."""

import re
from itertools import pairwise

from tinkerpress.errors import create_error
from tinkerpress.formats.row_errors import quote_excerpt

from .comments import TRAILING_COMMENT, is_comment_line
from .list_markers import (
    BULLET,
    CARET_WEIGHT,
    NUMBERED_LINE,
    detect_bullet,
    has_roll,
    has_rolls_after_bullets,
    is_numbered,
    parse_bulleted_rows,
    parse_numbered_rows,
    repair_pasted_rows,
)
from .rows import (
    ParseReport,
    Row,
    RowSet,
    Table,
    make_multiple_tables_error,
    make_nested_table_error,
)
from .titles import strip_titles

_MAX_LINE_LENGTH = 5000
_CATEGORY = re.compile(r"\[([^\[\]]+)\]")
_COMMA_WEIGHT = re.compile(
    r"(?P<text>.*?\S)\s*(?:[,;|]\s+|(?<!\d)[,;|])(?P<weight>-?\d(?:[\d.,]*\d)?%?)"
)
# Kite x3, Kite (3), Kite: 3, Kite - 3, Kite 30%
_POSSIBLE_WEIGHT = re.compile(
    r".*\S(\s[x×*] ?\d+|\s\([x×]?\d+%?\)|\s?[:=] ?\d+%?|\s[-–] \d+%?|\s\d+%)"
)
_TWO_COMMAS = re.compile(r",(?!\d{3})[^,]*,(?!\d{3})")
_PERCHANCE_REFERENCE = re.compile(r"\[\w[\w.]*\]|\{.*\|.*\}")
_WEIGHT_HINT = 'Write a weight like "Kite ^3". To keep a number in a word, put " ^1" after it.'


def _measure_indent(row: Row) -> int:
    text = row.text.expandtabs(2)
    return len(text) - len(text.lstrip())


def _collect_rows(table: Table, report: ParseReport) -> list[Row]:
    """Return a row, still indented, for each line that is neither a note nor a category."""
    rows: list[Row] = []
    category = ""
    lines = [(number, "".join(cells)) for number, cells in table.lines]
    for (number, line), (next_number, next_line) in pairwise([*lines, (0, "")]):
        text = line.strip()
        if is_comment_line(text) or (next_line.startswith("===") and next_number == number + 1):
            report.record_note(number)
        elif len(text) > _MAX_LINE_LENGTH:
            message = f"This line is over the limit of {_MAX_LINE_LENGTH:,} characters."
            report.add(number, message, "Put one entry on each line.")
        elif match := _CATEGORY.fullmatch(text):
            if line.startswith(("  ", "\t")) and rows and not category:
                raise make_nested_table_error(number)
            category = match[1]
        else:
            if note := TRAILING_COMMENT.search(line):
                report.record_note(number)
                line = line[: note.start()]
            rows.append(Row(number, line, category=category))
    return rows


def _has_marker(row: Row) -> bool:
    return has_roll(row) or bool(BULLET.match(row.text))


def _resolve_indents(rows: list[Row], report: ParseReport) -> list[Row]:
    """Strip indents. A parent of indented rows is their category if bulleted, else their title."""
    margin = min(map(_measure_indent, rows), default=0)
    parent_indexes = [index for index, row in enumerate(rows) if _measure_indent(row) < margin + 2]
    stripped = [row._replace(text=row.text.strip()) for row in rows]
    groups = [
        (stripped[start], stripped[start + 1 : end])
        for start, end in pairwise([*parent_indexes, len(rows)])
    ]
    indented = [row for _, children in groups for row in children]
    if not indented or parent_indexes[0]:
        return stripped
    is_nested_list = any(
        _has_marker(parent) and children and _has_marker(children[0]) for parent, children in groups
    )
    title, first_children = groups[0]
    is_unmarked = sum(map(_has_marker, indented)) * 2 <= len(indented) and not _has_marker(title)
    if not is_nested_list and not (is_unmarked and len(first_children) > 1):
        return stripped
    indents = {indent for indent in map(_measure_indent, rows) if indent >= margin + 2}
    if not all(children for _, children in groups) or max(indents) - min(indents) > 1:
        raise create_error(
            "Some lines are indented under others, so they could be words or notes.",
            'Give all words the same indent, and put "# " before a note.',
            line=indented[0].line,
        )
    if is_nested_list:
        return [
            row._replace(category=parent.text.partition(" ")[2])
            for parent, children in groups
            for row in children
        ]
    if len(groups) > 1:
        raise make_multiple_tables_error([(parent.text, parent.line) for parent, _ in groups])
    report.record_omission(f"the title {quote_excerpt(title.text)}", title.line)
    for row in indented:
        if _PERCHANCE_REFERENCE.search(row.text):
            raise make_nested_table_error(row.line)
    return [row._replace(text=f"- {row.text}") for row in indented]


def _check_one_word_per_row(rows: list[Row]) -> None:
    """Raise an error if `rows` look like space-separated columns or comma-separated words."""
    spaced = [row for row in rows if re.search(r"[^\W\d]\s{2,}\w", row.text)]
    if len(spaced) > max(1, len(rows) / 2):
        message = "The lines seem to hold columns separated by spaces."
        hint = "Put one word on each line, or separate the columns with tabs."
        raise create_error(message, hint, line=spaced[0].line)
    lists = [
        row for row in rows if _TWO_COMMAS.search(row.text) and not CARET_WEIGHT.fullmatch(row.text)
    ]
    if lists and (len(lists) * 2 >= len(rows) or lists[0].text.count(",") > 3):
        hint = 'Put one word on each line. If the line is one word, put " ^1" after it.'
        raise create_error("This line holds several commas.", hint, line=lists[0].line)


def _has_leading_range(row: Row, is_prompt_table: bool) -> bool:
    """Return True for "4-6 Balloon", but not for "24-7 Diner" or the prompt "1-3 rats appear"."""
    match = NUMBERED_LINE.fullmatch(row.text)
    if not match or row.roll or (is_prompt_table and match["text"][:1].islower()):
        return False
    return int(match["high"] or 0) > int(match["low"])


def _extract_weights(rows: list[Row], report: ParseReport) -> list[Row]:
    """Move the number of "Kite ^5" and "Kite, 5" to `Row.weight`. Report ambiguous numbers."""
    numbers = [match["weight"] for row in rows if (match := _COMMA_WEIGHT.fullmatch(row.text))]
    # "Paris, 1889" is a word, unless other numbers show that the list has weights.
    has_only_years = all(len(number) == 4 and number.isdecimal() for number in numbers)
    has_comma_weights = not has_only_years and len(numbers) >= min(2, len(rows))
    weighted = []
    for row in rows:
        comma = None if row.roll else _COMMA_WEIGHT.fullmatch(row.text)
        if match := CARET_WEIGHT.fullmatch(row.text) or (comma if has_comma_weights else None):
            row = row._replace(text=match["text"], weight=match["weight"])
        elif comma and len(comma["weight"]) < 4:
            report.add(
                row.line, f"{quote_excerpt(row.text)} could be a word with a weight.", _WEIGHT_HINT
            )
        elif _has_leading_range(row, report.is_prompt_table):
            message = (
                f"{quote_excerpt(row.text)} starts with a range, but other lines have no rolls."
            )
            report.add(row.line, message, _WEIGHT_HINT)
        weighted.append(row)
    if len(rows) > 1 and all(
        not (row.roll or row.weight)
        and (_POSSIBLE_WEIGHT.fullmatch(row.text) or _COMMA_WEIGHT.fullmatch(row.text))
        for row in weighted
    ):
        message = "Every line ends in a number that could be a weight."
        report.add(rows[0].line, message, _WEIGHT_HINT)
    return weighted


def parse_lines(table: Table, report: ParseReport) -> RowSet:
    """Return the rows of the one-column `table`. Record errors and omissions in `report`."""
    rows = _resolve_indents(_collect_rows(table, report), report)
    titles: list[Row] = []
    if bullet := detect_bullet(rows):
        start = next(index for index, row in enumerate(rows) if bullet.match(row.text))
        titles, rows = rows[:start], parse_bulleted_rows(rows[start:], bullet)
    else:
        rows = repair_pasted_rows(rows)
    if has_rolls_after_bullets(rows) if bullet else is_numbered(rows):
        start = next(index for index, row in enumerate(rows) if NUMBERED_LINE.fullmatch(row.text))
        titles += rows[:start]
        rows = parse_numbered_rows(rows[start:], titles)
    elif not bullet:
        rows = [
            row._replace(text=row.text[match.end() :]) if (match := BULLET.match(row.text)) else row
            for row in rows
        ]
        if not report.is_prompt_table and not table.is_spreadsheet:
            _check_one_word_per_row(rows)
        return RowSet(strip_titles(_extract_weights(rows, report), table.is_spreadsheet, report))
    if len(titles) > 3 and not any(len(row.text.split()) > 3 for row in titles):
        hint = 'Give every word a number or a bullet, or put "# " before a title.'
        report.add(titles[0].line, "The lines above the list could be words or titles.", hint)
    for row in titles:
        report.record_omission(f"the title {quote_excerpt(row.text)}", row.line)
    preamble = ("".join(line.cells) for line in table.lines if rows and line.number < rows[0].line)
    return RowSet(_extract_weights(rows, report), title="\n".join([table.title, *preamble]))
