"""Test workbooks, written by libraries other than the one that reads them."""

from datetime import date
from pathlib import Path

import openpyxl
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableColumn, TableRow
from odf.text import P


def _create_ods_cell(value):
    if value is None:
        return TableCell()
    if isinstance(value, bool):
        return TableCell(valuetype="boolean", booleanvalue=str(value).lower())
    if isinstance(value, date):
        return TableCell(valuetype="date", datevalue=value.isoformat())
    if not isinstance(value, str):
        return TableCell(valuetype="float", value=value)
    cell = TableCell(valuetype="string")
    for line in value.split("\n"):
        cell.addElement(P(text=line))
    return cell


def write_workbook(name, hidden=(), **sheets):
    """Write an .xlsx or .ods file. Each keyword is a sheet name, and its value the rows.

    The last sheet hides the rows (numbers) and the columns (letters) in `hidden`.
    """
    if name.endswith(".xlsx"):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        for key in hidden:
            dimensions = sheet.column_dimensions if isinstance(key, str) else sheet.row_dimensions
            dimensions[key].hidden = True
    else:
        book = OpenDocumentSpreadsheet()
        for title, rows in sheets.items():
            table = Table(name=title)
            hidden_keys = hidden if title == list(sheets)[-1] else ()
            for letter in "ABCDEFGH":
                visibility = "collapse" if letter in hidden_keys else "visible"
                table.addElement(TableColumn(visibility=visibility))
            for number, values in enumerate(rows, 1):
                row = TableRow(visibility="filter" if number in hidden_keys else "visible")
                for value in values or [None]:
                    row.addElement(_create_ods_cell(value))
                table.addElement(row)
            book.spreadsheet.addElement(table)
    book.save(name)
    return Path(name)
