"""The properties of xlsx and ods sheets that calamine does not report, read from their XML."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import IO, NamedTuple
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from tinkerpress.errors import create_error

from .number_format import BUILTIN_FORMATS
from .table_rows import MAX_CELLS

# The row and the column of a cell, each counted from 1.
type CellPosition = tuple[int, int]

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_CELL_REFERENCE = re.compile(r"([A-Z]{1,3})(\d+)")
_TRUE = ("1", "true")


class MergedRange(NamedTuple):
    """The rows that a merged cell covers, and its first column. All are counted from 1."""

    first_row: int
    last_row: int
    column: int


class ConditionalFormat(NamedTuple):
    """A number format that an xlsx rule may apply to a range of cells, counted from 1."""

    rows: range
    columns: range
    code: str


@dataclass
class SheetProperties:
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    merged_ranges: list[MergedRange] = field(default_factory=list)
    uncached_formulas: list[CellPosition] = field(default_factory=list)
    # xlsx stores each cell's format code, with its value if that is a number.
    formats: dict[CellPosition, tuple[str, float | None]] = field(default_factory=dict)
    conditional_formats: set[ConditionalFormat] = field(default_factory=set)
    epoch: datetime = datetime(1899, 12, 30)
    # ods stores the displayed text of a number or a date. None means that it is missing.
    displayed_texts: dict[CellPosition, str | None] = field(default_factory=dict)
    row_count: int = 0
    column_count: int = 0

    def extend_to(self, row: int, column: int) -> None:
        """Include a cell with a value. Calamine allocates every cell up to the last such one."""
        self.row_count, self.column_count = max(self.row_count, row), max(self.column_count, column)
        if self.row_count * self.column_count > MAX_CELLS:
            raise create_error(
                f"A tab reaches row {self.row_count:,} and column {self.column_count:,}, "
                f"which is over the limit of {MAX_CELLS:,} cells.",
                "Delete any stray cell far from the table: Ctrl+End goes to it.",
            )


def _parse_cell_reference(reference: str) -> CellPosition:
    """Return the position of a `reference` such as "AB12"."""
    if not (parts := _CELL_REFERENCE.fullmatch(reference)):
        raise ValueError(reference)
    column = 0
    for letter in parts[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(parts[2]), column


def _is_hidden(element: Element) -> bool:
    """Return whether the xlsx row or column `element` is hidden or has no size."""
    return element.get("hidden") in _TRUE or element.get("ht", element.get("width")) == "0"


def _parse_format_codes(styles: Element) -> list[str]:
    """Return the number format code of each cell style in the xlsx part `styles`."""
    codes = BUILTIN_FORMATS | {
        int(element.attrib["numFmtId"]): element.get("formatCode") or "General"
        for element in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    ids = (int(style.get("numFmtId", 0)) for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return [codes.get(format_id, f"[built-in format {format_id}]") for format_id in ids]


def _get_differential_code(style: Element | None) -> str:
    """Return the number format code that the dxf element `style` sets, or "" if it sets none."""
    element = None if style is None else style.find("{*}numFmt")
    if element is None:
        return ""
    return element.get("formatCode") or BUILTIN_FORMATS.get(int(element.get("numFmtId", 0)), "")


def _parse_range(reference: str) -> tuple[range, range]:
    """Return the rows and the columns of a `reference` such as "B2", "B2:C9", "B:C" or "2:9"."""
    parts = reference.replace("$", "").split(":")
    first, last = parts[0], parts[-1]
    if first.isalpha():
        first, last = f"{first}1", f"{last}{MAX_CELLS}"
    elif first.isdecimal():
        first, last = f"A{first}", f"XFD{last}"
    (top, left), (bottom, right) = _parse_cell_reference(first), _parse_cell_reference(last)
    return range(top, bottom + 1), range(left, right + 1)


def _parse_conditional_formats(
    element: Element, differential_codes: dict[str, str]
) -> Iterator[ConditionalFormat]:
    """Yield the number formats of the conditionalFormatting `element`."""
    # Excel's extension of this element has its range and its styles as children.
    references = (element.get("sqref") or element.findtext("{*}sqref") or "").split()
    for rule in element.iterfind("{*}cfRule"):
        code = differential_codes.get(rule.get("dxfId", ""))
        if code := code or _get_differential_code(rule.find("{*}dxf")):
            yield from (ConditionalFormat(*_parse_range(each), code) for each in references)


def _scan_xlsx_sheet(
    xml: IO[bytes], codes: list[str], differential_codes: dict[str, str], is_uncalculated: bool
) -> SheetProperties:
    """Scan one worksheet. With `is_uncalculated`, a formula's value of 0 is only a placeholder."""
    sheet, row = SheetProperties(), 0
    codes_by_style = {str(index): code for index, code in enumerate(codes) if code != "General"}
    for _, element in iterparse(xml):
        tag = element.tag
        if tag.endswith("}col") and _is_hidden(element):
            first, last = int(element.attrib["min"]), int(element.attrib["max"])
            sheet.hidden_columns.append(range(first, last + 1))
        elif tag.endswith("}mergeCell"):
            corners = [_parse_cell_reference(part) for part in element.attrib["ref"].split(":")]
            sheet.merged_ranges.append(MergedRange(corners[0][0], corners[-1][0], corners[0][1]))
        elif tag.endswith("}conditionalFormatting"):
            sheet.conditional_formats.update(
                _parse_conditional_formats(element, differential_codes)
            )
        elif tag.endswith("}row"):
            namespace, row, column = tag.removesuffix("row"), int(element.get("r", row + 1)), 0
            if _is_hidden(element):
                sheet.hidden_rows.append(range(row, row + 1))
            for cell in element:
                reference = cell.get("r")
                row, column = _parse_cell_reference(reference) if reference else (row, column + 1)
                if not len(cell):
                    continue
                sheet.extend_to(row, column)
                value, cell_type = cell.findtext(namespace + "v"), cell.get("t", "n")
                has_value = bool(value) or (value == "" and cell_type == "str")
                is_placeholder = is_uncalculated and value == "0" and cell_type == "n"
                if cell.find(namespace + "f") is not None and (is_placeholder or not has_value):
                    sheet.uncached_formulas.append((row, column))
                elif cell_type not in ("b", "e") and (
                    code := codes_by_style.get(cell.get("s", "0"))
                ):
                    number = float(value) if value and cell_type == "n" else None
                    sheet.formats[row, column] = code, number
            element.clear()
    return sheet


def _scan_xlsx(archive: ZipFile) -> Iterator[tuple[str, SheetProperties]]:
    member_names = {name.lower(): name for name in archive.namelist()}

    def open_part(target: str) -> IO[bytes]:
        path = posixpath.normpath(posixpath.join("/xl", target))
        return archive.open(member_names[path[1:].lower()])

    def parse_part(target: str) -> Element:
        with open_part(target) as part:
            return fromstring(part.read())

    workbook = parse_part("workbook.xml")
    flags = {key for element in workbook for key, value in element.items() if value in _TRUE}
    targets = {
        link.get("Id"): link.attrib["Target"] for link in parse_part("_rels/workbook.xml.rels")
    }
    styles = parse_part("styles.xml") if "xl/styles.xml" in member_names else Element("styleSheet")
    codes = _parse_format_codes(styles)
    differential_codes = {
        str(index): _get_differential_code(style)
        for index, style in enumerate(styles.iterfind("{*}dxfs/{*}dxf"))
    }
    for element in workbook.iterfind("{*}sheets/{*}sheet"):
        if link_id := next((value for key, value in element.items() if key.endswith("}id")), None):
            with open_part(targets[link_id]) as xml:
                sheet = _scan_xlsx_sheet(xml, codes, differential_codes, "fullCalcOnLoad" in flags)
            if "date1904" in flags:
                sheet.epoch = datetime(1904, 1, 1)
            yield element.attrib["name"], sheet


def _get_repeat_range(element: Element, axis: str, previous: range) -> range:
    """Return the "rows" or "columns" (`axis`) that an ods `element` covers after `previous`."""
    count = int(element.get(f"{_TABLE}number-{axis}-repeated", 1))
    return range(previous.stop, previous.stop + count)


def _get_paragraph_text(element: Element) -> str:
    parts = [" " if element.tag == _TEXT + "s" else element.text or ""]
    return "".join(parts + [_get_paragraph_text(child) + (child.tail or "") for child in element])


def _scan_ods_row(element: Element, rows: range, sheet: SheetProperties) -> None:
    """Add the cells of the ods row `element`, which is repeated over `rows`, to `sheet`."""
    columns = range(1)
    for cell in element:
        columns = _get_repeat_range(cell, "columns", columns)
        value_type, paragraph = cell.get(_OFFICE + "value-type"), cell.find(_TEXT + "p")
        if not value_type:
            if cell.get(_TABLE + "formula") and paragraph is None:
                sheet.uncached_formulas.append((rows.start, columns.start))
            continue
        sheet.extend_to(rows.stop - 1, columns.stop - 1)
        if (span := int(cell.get(_TABLE + "number-rows-spanned", 1))) > 1:
            sheet.merged_ranges.append(
                MergedRange(rows.start, rows.start + span - 1, columns.start)
            )
        is_plain = paragraph is None and value_type in ("float", "date")
        if not is_plain and value_type not in ("string", "boolean"):
            text = None if paragraph is None else " ".join(_get_paragraph_text(paragraph).split())
            sheet.displayed_texts |= {(row, column): text for row in rows for column in columns}


def _scan_ods(xml: IO[bytes]) -> Iterator[tuple[str, SheetProperties]]:
    sheet, rows, columns = SheetProperties(), range(1), range(1)
    for _, element in iterparse(xml):
        is_hidden = element.get(_TABLE + "visibility", "visible") != "visible"
        if element.tag == _TABLE + "table-column":
            columns = _get_repeat_range(element, "columns", columns)
            if is_hidden:
                sheet.hidden_columns.append(columns)
        elif element.tag == _TABLE + "table-row":
            rows = _get_repeat_range(element, "rows", rows)
            if is_hidden:
                sheet.hidden_rows.append(rows)
            _scan_ods_row(element, rows, sheet)
            element.clear()
        elif element.tag == _TABLE + "table":
            yield element.get(_TABLE + "name", ""), sheet
            sheet, rows, columns = SheetProperties(), range(1), range(1)


def scan_workbook(archive: ZipFile) -> dict[str, SheetProperties]:
    """Return the properties of each sheet in the xlsx or ods `archive`, by sheet name.

    A damaged file raises KeyError, ValueError or SyntaxError.
    """
    if "content.xml" not in archive.namelist():
        return dict(_scan_xlsx(archive))
    with archive.open("content.xml") as xml:
        return dict(_scan_ods(xml))
