"""Parsing of delimited text (CSV, TSV) into rows. No malformed row may move text between cells."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence

from tinkerpress.errors import create_error

from .table_rows import MAX_CELLS, TableRow, iter_nonempty_lines, unescape_formula

SEPARATORS = ",;\t|"
_SEPARATOR_DECLARATION = re.compile(r"\Asep=(.)\n")  # Excel's convention
_QUOTE_HINT = 'Add the closing quote, or remove the opening one. Inside quotes, write " as "".'


def find_header_separator(
    lines: Sequence[str], is_heading: Callable[[str], object], min_count: int = 1
) -> str | None:
    """Return the separator that splits one of `lines` into the most known headings.

    Return None if no line has `min_count` cells that satisfy `is_heading`.
    """

    def score_separator(separator: str) -> tuple[int, bool]:
        """Return the best line's heading count, then whether it is split, as a title is not."""
        rows = (line.replace('"', "").split(separator, 500) for line in lines)
        scores = (
            (sum(bool(is_heading(cell.strip())) for cell in row), len(row) > 1) for row in rows
        )
        return max(scores, default=(0, False))

    separator = max(SEPARATORS, key=score_separator)
    return separator if score_separator(separator)[0] >= min_count else None


def _iter_quoted_fields(record: str, separator: str) -> Iterator[tuple[str, str]]:
    """Yield each quoted field of `record`: the text inside its quotes, and the text after them."""
    escaped = re.escape(separator)
    for field in re.finditer(rf' *"((?:[^"]|"")*+)"([^{escaped}]*)|[^{escaped}]+', record):
        if field[1]:
            yield field[1], field[2].strip()


def _has_unclosed_quote(lines: list[str], separator: str, cell_count: int) -> bool:
    """Return whether the record on `lines` has a quote that only an unrelated quote closes."""
    for content, trailing_text in _iter_quoted_fields("\n".join(lines), separator):
        if trailing_text and (separator in content or "\n" in content):
            return True
        # Prose has a space after a comma. Without one, lines of full width are separate rows.
        later_lines = content.partition("\n")[2]
        if re.search(rf"{re.escape(separator)}(?! |\d{{3}}\b|$)", later_lines, re.MULTILINE):
            return all(line.count(separator) >= cell_count - 1 for line in lines)
    return False


def parse_rows(text: str, separator: str, number_by_row: bool = False) -> list[TableRow]:
    """Return the non-empty rows of `text`, with stripped cells. Raise if a quote is unclosed.

    A row's number is its first line or, with `number_by_row`, its row in a spreadsheet program.
    """
    source = list(iter_nonempty_lines(text, re.escape(separator)))
    lines = [line for _, line in source]
    if sum(line.count(separator) for line in lines) > MAX_CELLS:
        raise create_error(
            f"The table is over the limit of {MAX_CELLS:,} cells.", "Make it smaller."
        )
    # A quote that is open at the end of the text consumes the sentinel line.
    reader = csv.reader(
        [*(line + "\n" for line in lines), "sentinel"], delimiter=separator, skipinitialspace=True
    )
    rows: list[TableRow] = []
    start = continuation_count = 0
    while start < len(lines):
        number = source[start][0] - continuation_count
        try:
            cells = next(reader)
        except csv.Error as error:
            raise create_error(
                f"The row cannot be read: {error}.", _QUOTE_HINT, line=number
            ) from None
        end = reader.line_num
        if end > len(lines) or (
            '"' in lines[start] and _has_unclosed_quote(lines[start:end], separator, len(cells))
        ):
            raise create_error("A quote is never closed.", _QUOTE_HINT, line=number)
        if number_by_row:
            continuation_count += source[end - 1][0] - source[start][0]
        start = end
        if any(cells := [unescape_formula(cell.strip()) for cell in cells]):
            rows.append(TableRow(number, cells))
    return rows


def split_separator_declaration(text: str) -> tuple[str | None, str]:
    """Return the separator that a first line such as `sep=;` declares, and the remaining text.

    The declaration becomes an empty line, so that line numbers do not change.
    """
    if declaration := _SEPARATOR_DECLARATION.match(text):
        return declaration[1], text[declaration.end() - 1 :]
    return None, text


def find_uneven_rows(
    header: TableRow, rows: Sequence[TableRow], has_private_column: bool
) -> list[TableRow]:
    """Return the `rows` in which an extra or missing separator may have shifted the cells.

    Text beyond the last column of `header` always counts. With `has_private_column`, so does any
    other difference in width, since the shift could put private text in a public column.
    """
    width = len(header.cells)
    if not has_private_column:
        return [row for row in rows if any(row.cells[width:])]
    # Empty columns on the right are padding, as is a trailing separator on every row.
    min_width = width
    while not any(any(row.cells[min_width - 1 : min_width]) for row in (header, *rows)):
        min_width -= 1
    max_width = max(width, min((len(row.cells) for row in rows), default=0))
    return [
        row
        for row in rows
        if any(row.cells[width:]) or not min_width <= len(row.cells) <= max_width
    ]
