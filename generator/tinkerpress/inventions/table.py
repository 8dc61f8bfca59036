"""Locating the table of inventions in a CSV, workbook or JSON file, and its header."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tinkerpress.errors import Diagnostic, UserError, create_error
from tinkerpress.formats.delimited import (
    find_header_separator,
    parse_rows,
    split_separator_declaration,
)
from tinkerpress.formats.files import read_bytes, read_text
from tinkerpress.formats.row_errors import quote_excerpt
from tinkerpress.formats.table_rows import (
    DELIMITED_SUFFIXES,
    WORKBOOK_SUFFIXES,
    HiddenCells,
    TableRow,
    iter_nonempty_lines,
)
lazy from tinkerpress.formats.workbooks import read_workbook_sheets

from .columns import FIELDS, ColumnResolver, format_setting
lazy from .json_table import parse_json_table

MAX_FILE_MEGABYTES = 50
TABLE_SUFFIXES = (*DELIMITED_SUFFIXES, *WORKBOOK_SUFFIXES, ".json")
# A date in one of these is a typed "1/3" or "1-2" that the spreadsheet program converted.
NUMERIC_FIELDS = ("uses", "stats", "price")
_SHEET_NAME = re.compile(r"\s*inventions\s*", re.IGNORECASE)
_COMMENT = re.compile(r"#+\s|```")
_OTHER_SEPARATOR = re.compile(r"\bname([#~^:])\w", re.IGNORECASE)
_MAX_HEADER_INDEX = 30
_MAX_HEADING_LENGTH = 40


class Table(NamedTuple):
    header: TableRow
    rows: list[TableRow]
    # The rows above `header`.
    title_rows: Sequence[TableRow] = ()
    # The name of the sheet, or the keys and titles of the JSON wrappers.
    names: Sequence[str] = ()
    hidden_cells: HiddenCells = HiddenCells()


def is_comment(row: TableRow) -> bool:
    """Return whether `row` starts with "# " or is a code fence."""
    return bool(_COMMENT.match(row.cells[0]))


def _find_header_index(
    rows: list[TableRow], resolver: ColumnResolver, with_aliases: bool
) -> int | None:
    """Return the index of the row that has a name heading and the most other known headings."""
    scores = {}
    candidates = ((index, row) for index, row in enumerate(rows) if not is_comment(row))
    for index, row in islice(candidates, _MAX_HEADER_INDEX):
        roles = {resolver.get_role(cell, with_aliases) for cell in row.cells if cell}
        if "name" in roles:
            # An alias can also be a title, which has only one cell.
            scores[index] = len(roles.intersection(FIELDS)), with_aliases and len(roles) > 1
    return max(scores, key=scores.__getitem__, default=None)


def _create_missing_name_error(row: TableRow) -> UserError:
    headings = [cell for cell in row.cells if cell]
    heading = next((cell for cell in headings if "name" in cell.lower()), headings[0])
    hint = "Put a row of headings on top, such as: Name, Inventor, Does, Drawbacks."
    if len(headings) > 1 and len(heading) <= _MAX_HEADING_LENGTH:
        line = format_setting(heading, "name")
        hint = f"Add one or, under [columns] in campaign.toml, name one with a line such as: {line}"
    return create_error('No column is headed "Name".', hint, line=row.number)


def _split_at_header(rows: list[TableRow], resolver: ColumnResolver) -> Table | None:
    """Return the table in `rows`, or None if there are only comments."""
    index = _find_header_index(rows, resolver, with_aliases=False)
    if index is None:
        index = _find_header_index(rows, resolver, with_aliases=True)
    data_rows = [row for row in rows if not is_comment(row)]
    if index is None:
        if data_rows:
            raise _create_missing_name_error(data_rows[0])
        return None
    header = rows[index]
    get_role = cache(resolver.get_role)
    # Under a second header, a secret could be in a column that the first one makes public.
    for number, cells in data_rows:
        headings = [cell for cell in cells if 0 < len(cell) <= _MAX_HEADING_LENGTH]
        roles = [get_role(heading, True) for heading in headings]
        if "name" not in roles or cells == header.cells or sum(map(bool, cells)) < 2:
            continue
        if resolver.get_role(headings[0]) == "name" or len(set(roles).intersection(FIELDS)) > 1:
            message = f"This row is a table's header, and so is row {header.number}."
            raise create_error(message, "Keep one table in each file or tab.", line=number)
    return Table(header, rows[index + 1 :], rows[:index])


def read_csv_rows(path: Path, resolver: ColumnResolver | None = None) -> list[TableRow]:
    """Return the rows of the CSV file `path`, numbered as a spreadsheet program numbers them."""
    get_role = (resolver or ColumnResolver({})).get_role
    separator, text = split_separator_declaration(read_text(path, MAX_FILE_MEGABYTES))
    if separator:
        return parse_rows(text.removeprefix("\n"), separator, number_by_row=True)
    lines = [line for _, line in islice(iter_nonempty_lines(text), _MAX_HEADER_INDEX)]
    separator = find_header_separator(lines, lambda cell: get_role(cell, with_aliases=True))
    if not separator and (match := _OTHER_SEPARATOR.search("".join(lines[:1]))):
        hint = f'If "{match[1]}" separates the columns, add this as the first line: sep={match[1]}'
        raise create_error('No column is headed "Name".', hint, line=1)
    # With no known heading, any separator gives an error, but the right one gives a better hint.
    separator = separator or find_header_separator(lines[:1], bool) or ","
    return parse_rows(text, separator, number_by_row=True)


def _read_workbook(path: Path, resolver: ColumnResolver, remarks: list[Diagnostic]) -> Table | None:
    sheets = read_workbook_sheets(read_bytes(path, MAX_FILE_MEGABYTES), _SHEET_NAME)

    def list_named_sheets(with_aliases: bool) -> list[str]:
        indexes = (_find_header_index(s.rows, resolver, with_aliases) for s in sheets.values())
        return [name for name, index in zip(sheets, indexes, strict=True) if index is not None]

    names = [name for name in sheets if _SHEET_NAME.fullmatch(name)]
    names = names or list_named_sheets(False) or list_named_sheets(True) or list(sheets)[:1]
    if not names:
        return None
    # A sheet of NPCs has a Name column too, and must not be published.
    if len(names) > 1:
        message = f"Several tabs have a Name column: {', '.join(map(quote_excerpt, names[:10]))}."
        raise create_error(message, 'Call the right one "Inventions".')
    if other_names := [quote_excerpt(name) for name in sheets if name not in names]:
        message = (
            f"Only the tab {quote_excerpt(names[0])} is read, and not {', '.join(other_names)}."
        )
        remarks.append(Diagnostic(message, "", str(path)))
    sheet = sheets[names[0]]
    sheet.errors.raise_if_any()
    if not (table := _split_at_header(sheet.rows, resolver)):
        return None
    roles = resolver.get_roles(table.header.cells)
    cells_by_row = dict(table.rows)
    for (row, column), text in sheet.displayed_dates.items():
        if row in cells_by_row and roles[column - 1] not in NUMERIC_FIELDS:
            cells_by_row[row][column - 1] = text
    rows = [
        row for row in sheet.get_unmerged_rows({roles.index("name")}) if row.number in cells_by_row
    ]
    return table._replace(rows=rows, names=names, hidden_cells=sheet.hidden_cells)


def read_table(path: Path, resolver: ColumnResolver, remarks: list[Diagnostic]) -> Table | None:
    """Return the table in the file `path`, or None if it is empty. Unread tabs go in `remarks`."""
    suffix = path.suffix.lower()
    if suffix in WORKBOOK_SUFFIXES:
        return _read_workbook(path, resolver, remarks)
    if suffix in DELIMITED_SUFFIXES:
        return _split_at_header(read_csv_rows(path, resolver), resolver)
    rows, names = parse_json_table(read_text(path, MAX_FILE_MEGABYTES), resolver)
    if rows and "name" not in resolver.get_roles(rows[0].cells):
        raise _create_missing_name_error(rows[0])
    return Table(rows[0], rows[1:], names=names) if rows else None
