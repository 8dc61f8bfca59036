"""The row model that table readers share, and CSV output."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tinkerpress.errors import create_error

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".ods")
DELIMITED_SUFFIXES = (".csv", ".tsv")
MAX_CELLS = 2_000_000
_MAX_LINES = 200_000
FORMULA_ERROR = re.compile(r"#(N/A|(REF|VALUE|DIV/0|NUM|NULL|SPILL)!|NAME\?)")


class TableRow(NamedTuple):
    """The cells of one row, and its number as an editor or a spreadsheet shows it."""

    number: int
    cells: list[str]


class HiddenCells(NamedTuple):
    """The non-empty rows and columns that a spreadsheet program hides, counted from 1.

    Each may be a secret or only a filter, so none is published and none is dropped.
    """

    rows: frozenset[int] = frozenset()
    columns: frozenset[int] = frozenset()


def format_column_letters(number: int) -> str:
    """Return the letters of the column `number`: A for 1, AA for 27."""
    quotient, remainder = divmod(number - 1, 26)
    return (format_column_letters(quotient) if quotient else "") + chr(ord("A") + remainder)


def escape_formula(cell: str) -> str:
    """Return `cell`, with a leading apostrophe if a spreadsheet would run it as a formula."""
    return re.sub(r"^(?='*[=+\-@])", "'", cell)


def unescape_formula(cell: str) -> str:
    """Return `cell` without the apostrophe that `escape_formula` adds."""
    return re.sub(r"^'(?='*[=+\-@])", "", cell) if cell.startswith("'") else cell


def format_raw_csv(rows: Iterable[Iterable[object]]) -> str:
    """Return `rows` as CSV with no formula escaping, which user text would need."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def format_safe_csv(rows: Iterable[Iterable[object]]) -> str:
    """Return `rows` as CSV in which a spreadsheet program runs no formula."""
    text = format_raw_csv([escape_formula(str(cell)) for cell in row] for row in rows)
    # Without the byte-order mark, Excel garbles accents.
    return text if text.isascii() else "\ufeff" + text


def iter_nonempty_lines(text: str, padding: str = "") -> Iterator[tuple[int, str]]:
    """Yield the number and text of each line of `text` that has more than spaces and `padding`.

    Empty lines cost no memory, however many there are.
    """
    number, offset = 1, 0
    for count, match in enumerate(re.finditer(rf"[^\s{padding}].*", text)):
        if count == _MAX_LINES:
            raise create_error(
                f"The file is over the limit of {_MAX_LINES:,} lines.", "Shorten it."
            )
        start = text.rfind("\n", 0, match.start()) + 1
        number += text.count("\n", offset, start)
        offset = start
        yield number, text[start : match.end()]
