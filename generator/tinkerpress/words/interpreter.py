"""Converting a table's cells to validated words."""

import re
import unicodedata

from tinkerpress.errors import create_error
from tinkerpress.formats.row_errors import quote_excerpt
from tinkerpress.formats.table_rows import FORMULA_ERROR, HiddenCells, format_column_letters
from tinkerpress.formatting import format_english_list
from tinkerpress.redaction import LabelKind

from .columns import parse_columns
from .comments import redact_cell, strip_secret_section
from .headings import get_role
from .lines import parse_lines
from .rolls import is_roll
from .rows import (
    ParseReport,
    Row,
    RowSet,
    Table,
    check_word_count,
    make_empty_list_error,
    make_nested_table_error,
)
from .weights import compute_weights
from .wordlist import MAX_TOTAL_WEIGHT, Word

_MAX_WORD_LENGTH = 80
_MAX_PHRASE_LENGTH = 300
_MAX_PROMPT_LENGTH = 2000
_ZERO_WIDTH_CHARACTERS = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u00ad"))
_CONTROL_CHARACTER = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_DICE_ROLLER_LINK = re.compile(r"`?dice: ?\[\[")
_TABLE_REFERENCE = re.compile(r"roll (\w+ )?on .*table\b.*", re.IGNORECASE)
_REROLL_ENTRIES = ("reroll", "re-roll", "roll again")


def normalize_text(text: str) -> str:
    """Return `text` in NFC, with collapsed whitespace and no zero-width characters."""
    return unicodedata.normalize("NFC", " ".join(text.translate(_ZERO_WIDTH_CHARACTERS).split()))


def _parse_rows(table: Table, report: ParseReport) -> RowSet:
    """Parse `table` as columns or, if only one column has cells, as lines."""
    if len({index for _, cells in table.lines for index, cell in enumerate(cells) if cell}) > 1:
        return parse_columns(table, report)
    if not table.has_header or not table.lines:
        return parse_lines(table, report)
    header, *body = table.lines
    heading = "".join(header.cells)
    if get_role(heading) == "text" and table.has_literal_cells:
        return RowSet([Row(number, "".join(cells)) for number, cells in body if any(cells)])
    lines = table.lines if is_roll(heading) else [line for line in body if any(line.cells)]
    report.record_omission(f"the heading {quote_excerpt(heading)}", header.number)
    return parse_lines(table._replace(lines=lines), report)


def _find_withheld_categories(rows: list[Row], report: ParseReport) -> set[str]:
    """Classify each category of `rows` as a divider, and return those that are withheld."""
    first_lines = {row.category: row.line for row in reversed(rows) if row.category}
    withheld = set()
    for category, line in reversed(first_lines.items()):
        # Only the label counts, and not an aside such as "(GM: ...)" after it.
        label = report.redactor.redact(category, report.get_location(line), enclosed_only=True)
        if report.is_withheld(label.public.partition(":")[0], LabelKind.DIVIDER_ROW, line):
            withheld.add(category)
    return withheld


def _check_hidden_cells(rows: list[Row], hidden: HiddenCells, report: ParseReport) -> None:
    """Report `rows` and published columns that are `hidden` in the workbook."""
    for row in rows:
        if row.line in hidden.rows:
            report.add(
                row.line,
                "This row is hidden or filtered out in the spreadsheet, but players would get it.",
                "Show the row again or, to keep it from them, move it to a tab called Notes.",
            )
    if columns := list(
        map(format_column_letters, sorted(hidden.columns - report.omitted_column_numbers))
    ):
        subject = (
            f"Columns {format_english_list(columns)} are"
            if columns[1:]
            else f"Column {columns[0]} is"
        )
        message = f"{subject} hidden in the spreadsheet, but players would get what is there."
        raise create_error(message, 'Show it again or, to keep it from them, name it "Notes".')


def _find_word_error(word: Word, max_text_length: int) -> tuple[str, str] | None:
    """Return the message and hint for the first invalid field of `word`, or None."""
    if not word.text:
        return "This row has no word.", "Add one, or remove the row."
    for text, limit in (
        (word.text, max_text_length),
        (word.category, _MAX_WORD_LENGTH),
        (word.does, _MAX_PHRASE_LENGTH),
        (word.drawback, _MAX_PHRASE_LENGTH),
    ):
        if not text:
            continue
        if len(text) > limit:
            message = f"{quote_excerpt(text)} is over the limit of {limit:,} characters."
            return message, "Shorten it, or put one entry on each line."
        if _CONTROL_CHARACTER.search(text):
            return "This row holds a control character.", "Save the file as UTF-8 text."
        if FORMULA_ERROR.fullmatch(text):
            return f"A formula gives {text}.", "Correct the formula in the spreadsheet."
    return None


def parse_words(table: Table, report: ParseReport) -> tuple[Word, ...]:
    """Return the words of `table` in order. Raise an error with one message per kind of fault."""
    table = table._replace(lines=strip_secret_section(table.lines, report))
    row_set = _parse_rows(table, report)
    check_word_count(len(row_set.rows))
    _check_hidden_cells(row_set.rows, table.hidden, report)
    max_text_length = _MAX_PROMPT_LENGTH if report.is_prompt_table else _MAX_WORD_LENGTH
    withheld_categories = _find_withheld_categories(row_set.rows, report)
    words: list[Word] = []
    lines_by_text: dict[str, int] = {}
    for row, weight in compute_weights(row_set, table.formula, report):
        text, category, does, drawback = (
            cell and normalize_text(redact_cell(cell, row.line, report))
            for cell in (row.text, row.category, row.does, row.drawback)
        )
        is_redacted = not text and bool(normalize_text(row.text))
        if is_redacted or row.line in report.withheld_lines or row.category in withheld_categories:
            continue
        word = Word(text, weight, category, does, drawback)
        is_reference = not report.is_prompt_table and _TABLE_REFERENCE.fullmatch(text)
        if error := _find_word_error(word, max_text_length):
            report.add(row.line, *error)
        elif is_reference or _DICE_ROLLER_LINK.match(text):
            raise make_nested_table_error(row.line)
        elif first_line := lines_by_text.get(text.casefold()):
            message = (
                f"{quote_excerpt(text)} is listed twice, here and "
                f"at {report.row_unit} {first_line}."
            )
            hint = 'Remove one. To make a word likelier, use a Weight column or write "Kite ^3".'
            report.add(row.line, message, hint)
        elif text.lower() in _REROLL_ENTRIES:
            report.record_omission("a reroll", row.line)
        else:
            words.append(word)
            lines_by_text[text.casefold()] = row.line
    report.raise_if_any()
    if sum(word.weight for word in words) > MAX_TOTAL_WEIGHT:
        raise create_error(f"The weights add up to over {MAX_TOTAL_WEIGHT:,}.", "Scale them down.")
    if not words:
        raise make_empty_list_error(report)
    return tuple(words)
