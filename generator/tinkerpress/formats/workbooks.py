"""The cells of an xlsx or ods workbook, as the text that a spreadsheet program displays."""

import datetime
import io
import re
import zipfile
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Container
from typing import NamedTuple, cast

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetVisibleEnum,
)

from tinkerpress.errors import create_error

from .number_format import format_number, format_text, is_date_format
from .row_errors import RowErrors, quote_excerpt
from .table_rows import HiddenCells, TableRow, format_column_letters, unescape_formula
from .workbook_xml import CellPosition, MergedRange, SheetProperties, scan_workbook

_MAX_UNPACKED_MEGABYTES = 200
_ARCHIVE_ERRORS = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


class WorkbookSheet(NamedTuple):
    """The non-empty rows of one tab."""

    # A date is in ISO format here, so that a reader can detect "1-2" or "1/3" turned into one.
    rows: list[TableRow]
    displayed_dates: dict[CellPosition, str]
    # The unformatted text of each cell that a number format changed.
    stored_texts: dict[CellPosition, str]
    merged_ranges: list[MergedRange]
    hidden_cells: HiddenCells
    # Raised only if this sheet is used.
    errors: RowErrors

    def get_unmerged_rows(self, excluded_columns: Container[int] = ()) -> list[TableRow]:
        """Return the rows, with a merged cell's text in each row that it covers.

        `excluded_columns` are indexes from 0. Raise if a cell's displayed text is unknown.
        """
        self.errors.raise_if_any()
        numbers = [row.number for row in self.rows]
        for first_row, last_row, column in self.merged_ranges:
            rows = self.rows[bisect_left(numbers, first_row) : bisect_right(numbers, last_row)]
            for row in rows[1:]:
                if column <= len(row.cells) and column - 1 not in excluded_columns:
                    row.cells[column - 1] = rows[0].cells[column - 1]
        return self.rows


def _convert_to_text(value: object) -> str:
    """Return the text of a cell's `value`, without its number format."""
    match value:
        case CellError():
            return value.value
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"
        case datetime.datetime() if value.time() == datetime.time():
            return str(value.date())
    return unescape_formula(str(value).replace("\r\n", "\n").strip())


def _format_cell_name(position: CellPosition) -> str:
    return f"{format_column_letters(position[1])}{position[0]}"


def _apply_format(
    text: str, number: float | None, code: str, properties: SheetProperties
) -> str | None:
    """Return `number`, or else `text`, in the format `code`. Return None if that is unsupported."""
    try:
        if number is None:
            return format_text(text, code)
        return format_number(number, code, properties.epoch)
    except ValueError, ArithmeticError:
        return None


def _get_displayed_text(
    position: CellPosition, text: str, properties: SheetProperties, errors: RowErrors
) -> str:
    """Return the unformatted `text` of the cell at `position` as it is displayed."""
    displayed = properties.displayed_texts.get(position)
    code, number = properties.formats.get(position, ("", None))
    if code:
        displayed = _apply_format(text, number, code, properties)
    if displayed or (displayed == "" and text == "0"):
        return displayed
    name = _format_cell_name(position)
    if displayed is None:
        message = f"Cell {name} has a number format that cannot be read{code and ': ' + code}."
    else:
        # An invisible "yes" under Hidden must not be read as an empty cell.
        message = f"Cell {name} has a number format that hides its value."
    errors.add(position[0], message, "Give the cell another format, or type it as text.")
    return text


def _select_in_ranges(numbers: list[int], ranges: list[range]) -> frozenset[int]:
    """Return those of the sorted `numbers` that are in any of `ranges`."""
    slices = (slice(bisect_left(numbers, r.start), bisect_left(numbers, r.stop)) for r in ranges)
    return frozenset(number for part in slices for number in numbers[part])


def _find_conditional_cells(
    values: list[list[object]], properties: SheetProperties
) -> set[CellPosition]:
    """Return the cells of `values` whose text depends on a conditional format's condition."""
    positions = set()
    for rows, columns, code in properties.conditional_formats:
        for row, cells in enumerate(values[rows.start - 1 : rows.stop - 1], rows.start):
            selected = cells[columns.start - 1 : columns.stop - 1]
            for column, value in enumerate(selected, columns.start):
                if value == "" or isinstance(value, bool | CellError):
                    continue
                text = _convert_to_text(value)
                unformatted = "General", value if isinstance(value, int | float) else None
                own_code, number = properties.formats.get((row, column), unformatted)
                own_text = _apply_format(text, number, own_code, properties)
                if _apply_format(text, number, code, properties) != own_text:
                    positions.add((row, column))
    return positions


def _read_sheet(source: CalamineSheet, properties: SheetProperties) -> WorkbookSheet:
    values = cast("list[list[object]]", source.to_python(False, preserve_errors=True))
    cells_by_row = {
        number: [_convert_to_text(value) for value in row]
        for number, row in enumerate(values, 1)
        if row.count("") < len(row)
    }
    errors, displayed_dates, stored_texts = RowErrors("row"), {}, {}
    for position in properties.uncached_formulas:
        message = f"Cell {_format_cell_name(position)} has a formula with no saved value."
        hint = "Open the workbook in a spreadsheet program, recalculate it and save it."
        errors.add(position[0], message, hint)
    for position in sorted(_find_conditional_cells(values, properties)):
        name = _format_cell_name(position)
        message = f"Cell {name} has a conditional number format, so its displayed text is unknown."
        hint = "Remove the number format from the conditional formatting rule. Colours can stay."
        errors.add(position[0], message, hint)
    for position in (*properties.formats, *properties.displayed_texts):
        row, index = position[0], position[1] - 1
        if not any(cells_by_row.get(row, [])[index : index + 1]):
            continue
        displayed = _get_displayed_text(position, cells_by_row[row][index], properties, errors)
        if isinstance(values[row - 1][index], datetime.date) and (
            position not in properties.formats or is_date_format(properties.formats[position][0])
        ):
            displayed_dates[position] = displayed
        else:
            stored_texts[position] = cells_by_row[row][index]
            cells_by_row[row][index] = displayed
    rows = [TableRow(number, cells) for number, cells in cells_by_row.items() if any(cells)]
    columns = list(range(1, len(rows[0].cells) + 1)) if rows else []
    hidden_columns = _select_in_ranges(columns, properties.hidden_columns)
    hidden_cells = HiddenCells(
        _select_in_ranges([row.number for row in rows], properties.hidden_rows),
        frozenset(
            column for column in hidden_columns if any(row.cells[column - 1] for row in rows)
        ),
    )
    return WorkbookSheet(
        rows, displayed_dates, stored_texts, properties.merged_ranges, hidden_cells, errors
    )


def read_workbook_sheets(
    data: bytes, expected_name: re.Pattern[str] | None = None
) -> dict[str, WorkbookSheet]:
    """Return each visible, non-empty sheet of the workbook `data`, by name.

    Raise if a hidden sheet matches `expected_name`, since another would be published instead.
    """
    sheets: dict[str, WorkbookSheet] = {}
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED_MEGABYTES * 10**6:
                message = f"The workbook unpacks to over the limit of {_MAX_UNPACKED_MEGABYTES} MB."
                raise create_error(message, "Copy the table into a new workbook.")
            properties = scan_workbook(archive)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for metadata in workbook.sheets_metadata:
            name = metadata.name
            if metadata.visible == SheetVisibleEnum.Visible:
                source = workbook.get_sheet_by_name(name, load_merged_cells=False)
                sheet = _read_sheet(source, properties[name])
                if sheet.rows or properties[name].uncached_formulas:
                    sheets[name] = sheet
            elif expected_name and expected_name.fullmatch(name):
                hint = "Show it again or, if it is not the one to read, rename it."
                raise create_error(f"The tab {quote_excerpt(name)} is hidden.", hint)
    except (*_ARCHIVE_ERRORS, KeyError, SyntaxError, ValueError):
        raise create_error(
            "This workbook cannot be opened: it is damaged, locked or another kind of file.",
            "Save it again as .xlsx or .ods, with no password.",
        ) from None
    return sheets
