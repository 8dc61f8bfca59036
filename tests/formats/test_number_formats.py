"""Workbook cells are read as displayed, and a cell whose display is unknown is an error."""

import io
import random
import zipfile
from datetime import date
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest
from invention_support import export_inventions
from odf.opendocument import load
from odf.table import TableCell
from odf.text import P
from openpyxl.formatting.rule import Rule
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.numbers import NumberFormat
from support import run_failing_command, write_test_file
from tinkerpress.formats.number_format import format_number, format_text
from workbooks import write_workbook

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'


@pytest.mark.parametrize(
    ("value", "code", "expected"),
    [
        (1.005, "0.00", "1.01"),
        (2.5, "0", "3"),
        (-0.2, "0", "0"),
        (0.5, "#.##", ".5"),
        (12.5, 'General" gp"', "12.5 gp"),
        (5, "0\\ \\g\\p", "5 gp"),
        (5, "@", "5"),
        (7, "000", "007"),
        (1500.5, "#,##0.00\\ [$€-407]", "1,500.50 €"),
        (-3, "[$$-409]#,##0.00;[RED]\\-[$$-409]#,##0.00", "-$3.00"),
        (1500.5, ACCOUNTING, "$1,500.50"),
        (-2, ACCOUNTING, "$(2.00)"),
        (0, ACCOUNTING, "$-"),
        (2, "+0;-0;0", "+2"),
        (-2, '0" lb"', "-2 lb"),
        (1, '[=1]0" use";0" uses"', "1 use"),
        (3, '[=1]0" use";0" uses"', "3 uses"),
        (-3, '[=1]0" use";0" uses"', "-3 uses"),
        (1500, '[>=1000]0.0,"k";0', "1.5k"),
        (12345, "0.00E+00", "1.23E+04"),
        (2.25, "# ?/?", "2 1/4"),
        (1 / 3, "# ?/?", "1/3"),
        (0.5, "?/8", "4/8"),
        (0.75, "h:mm AM/PM", "6:00 PM"),
        (90 / 86400, "mm:ss", "01:30"),
        (46000, "dddd, mmmm d, yyyy", "Tuesday, December 9, 2025"),
    ],
)
def test_format_number(value, code, expected):
    assert format_number(value, code) == expected


def test_only_a_text_section_changes_text():
    codes = ["0.00", '"Mk "@', ACCOUNTING, "0;-0;0"]
    assert [format_text("II", code) for code in codes] == ["II", "Mk II", "II", "II"]


def test_random_numbers_match_python_formatting():
    generator = random.Random(1)
    for _ in range(500):
        value = Decimal(generator.randint(-(10**11), 10**11) // 10 ** generator.randint(0, 9)) / 100
        assert format_number(float(value), "#,##0.00") == f"{value:,.2f}"
        assert format_number(float(value), "0%") == f"{value:.0%}"


def test_random_codes_raise_only_documented_errors():
    generator = random.Random(2)
    tokens = [*'0#?.,%/;@"\\ hmsdy5', "E+00", "[h]", "[>1]", "General", "AM/PM"]
    rendered_count = 0
    for _ in range(3000):
        code = "".join(generator.choices(tokens, k=generator.randint(1, 6)))
        try:
            format_number(generator.choice([0, -1.5, 1234.567, 1e300]), code)
            rendered_count += 1
        except ValueError, ArithmeticError:
            continue
    assert rendered_count > 1000


def write_xlsx(heading, value, code="General"):
    """Write a campaign with one invention, whose cell B2 has `value` and the format `code`."""
    book = openpyxl.load_workbook(
        write_workbook("a.xlsx", Items=[["Name", heading], ["Key", value]])
    )
    book.active["B2"].number_format = code
    book.save("a.xlsx")
    write_test_file("campaign.toml", 'inventions = ["a.xlsx"]')


def export_first_row():
    return export_inventions()[0]


@pytest.mark.parametrize(
    ("value", "code", "expected"),
    [
        (500, '0" gp"', "500 gp"),
        (0.25, "0%", "25%"),
        (1500.5, '"$"#,##0.00', "$1,500.50"),
        (1000 / 3, "0", "333"),
        (1.5, "[h]:mm", "36:00"),
        (0.0625, "h:mm", "1:30"),
        (0, "0;-0;", ""),
    ],
)
def test_xlsx_cell_is_read_as_displayed(value, code, expected):
    write_xlsx("Price", value, code)
    assert export_first_row().get("Price", "") == expected


@pytest.mark.parametrize(
    ("value", "code", "expected"),
    [
        (5, "[DBNum1]0", "Cell B2 has a number format that cannot be read: [DBNum1]0."),
        ("yes", ";;;", "Cell B2 has a number format that hides its value."),
        ('=IF(1=1,"yes","")', "General", "Cell B2 has a formula with no saved value."),
    ],
)
def test_xlsx_cell_with_unknown_display_is_an_error(value, code, expected):
    write_xlsx("Hidden", value, code)
    assert expected in run_failing_command("check")
    assert expected in run_failing_command("draw --words a.xlsx")


@pytest.mark.parametrize(
    ("attribute", "value", "is_saved"), [(' t="str"', "", True), ("", "5", True), ("", "0", False)]
)
def test_formula_needs_a_calculated_value(attribute, value, is_saved):
    """Some libraries store 0 for every formula, and request a calculation on load."""
    write_xlsx("Price", "=1")
    with zipfile.ZipFile(io.BytesIO(Path("a.xlsx").read_bytes())) as source:
        parts = {name: source.read(name).decode() for name in source.namelist()}
    start, _, rest = parts["xl/worksheets/sheet1.xml"].partition('<c r="B2"')
    cell = f'<c r="B2"{attribute}><f>1</f><v>{value}</v></c>'
    parts["xl/worksheets/sheet1.xml"] = start + cell + rest.partition("</c>")[2]
    with zipfile.ZipFile("a.xlsx", "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    if is_saved:
        assert export_first_row().get("Price", "") == value
    else:
        assert "no saved value" in run_failing_command("check")


def test_date_is_read_as_displayed_unless_it_replaced_a_number():
    write_xlsx("Does", date(1989, 3, 4), "d mmmm yyyy")
    assert export_first_row()["Does"] == "4 March 1989"
    write_xlsx("Uses", date(2027, 1, 3), "m/d")
    assert "made Uses into the date 2027-01-03" in run_failing_command("check")


@pytest.mark.parametrize(
    ("value", "cells", "code", "is_error"),
    [
        (5, "B2:B1048576", '0" gp"', True),
        ("a favour", "D4 B2:C2", ";;;", True),
        (5, "B3:B9", '0" gp"', False),
        (5, "A1:B2", "0", False),
        (5, "B2", None, False),
    ],
)
def test_conditional_number_format_is_an_error_if_it_changes_a_cell(value, cells, code, is_error):
    write_xlsx("Price", value)
    book = openpyxl.load_workbook("a.xlsx")
    style = DifferentialStyle(numFmt=code and NumberFormat(164, code))
    book.active.conditional_formatting.add(cells, Rule("expression", formula=["TRUE"], dxf=style))
    book.save("a.xlsx")
    if is_error:
        assert "Cell B2 has a conditional number format" in run_failing_command("check")
    else:
        assert export_first_row()["Price"] == "5"


def test_error_in_an_unused_sheet_is_ignored():
    write_workbook("a.xlsx", Sums=[["=1+1"]], Inventions=[["Name"], ["Key"]])
    write_test_file("campaign.toml", 'inventions = ["a.xlsx"]')
    assert export_first_row()["Name"] == "Key"


def test_ods_cells_are_read_as_displayed():
    rows = [["Name", "Uses", "Price", "Hidden"], ["Key", 0.25, 1500.5, None]]
    document = load(write_workbook("a.ods", Items=rows))
    uses, price, hidden = document.getElementsByType(TableCell)[5:]
    uses.addElement(P(text="25%"))
    price.addElement(P(text="1.500,50 €"))
    document.save("a.ods")
    write_test_file("campaign.toml", 'inventions = ["a.ods"]')
    row = export_first_row()
    assert (row["Uses"], row["Price"]) == ("25%", "1.500,50 €")
    hidden.setAttribute("formula", "of:=TRUE()")
    document.save("a.ods")
    assert "Cell D2 has a formula with no saved value" in run_failing_command("check")
