"""Reading of the inventions spreadsheet, and its exports."""

import csv
import io
import json
from datetime import date
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from invention_support import export_inventions, export_text
from markdown_it import MarkdownIt
from odf.opendocument import load
from odf.table import TableCell
from support import (
    invoke_command,
    read_directory,
    run_command,
    run_failing_command,
    run_json_command,
    write_test_file,
)
from tinkerpress.formats.table_rows import format_safe_csv
from workbooks import write_workbook

ROWS = [
    ["Name", "System", "Inventor", "Does", "Stats", "Uses", "Price", "Ideas", "Secret", "Hidden"],
    ["Fog Kettle", "Mad Science", "Ada", "Boils fog, thickly.", "AC 12\nHP 4", 3, 1200, "Fog, Tin"],
    ["Éther Key", "GURPS 4e", None, "Opens.", None, None, None, None, "It bites.", False],
    ["Last Bell", None, None, None, None, None, None, None, None, True],
]
EXPECTED_ROWS = [
    {
        "Name": "Fog Kettle",
        "System": "mad-science",
        "Inventor": "Ada",
        "Does": "Boils fog, thickly.",
        "Stats": "AC 12\nHP 4",
        "Uses": "3",
        "Price": "1200",
        "Ideas": "Fog, Tin",
    },
    {"Name": "Éther Key", "System": "gurps", "Does": "Opens."},
]


def write_campaign(path):
    write_test_file("campaign.toml", f'inventions = "{path}"\n')


def export_file(path):
    write_campaign(path)
    return export_inventions()


def format_csv(rows, separator=","):
    text = io.StringIO()
    width = max(map(len, rows))
    padded_rows = ([*row, *[None] * (width - len(row))] for row in rows)
    csv.writer(text, delimiter=separator).writerows(padded_rows)
    return text.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        format_csv(ROWS),
        "\ufeff" + format_csv(ROWS, ";") + ";;;;\r\n" * 3,
        "sep=|\n" + format_csv(ROWS, "|"),
        format_csv([["Our inventions, so far"], [], *ROWS], "\t"),
        format_csv([[f" {heading.upper()} " for heading in ROWS[0]], *ROWS[1:]]),
        format_csv([*ROWS, ["# Still to do: the mill"], [*[""] * 9, "FALSE"]]),
        format_csv([[*row, *[None] * (10 - len(row))][::-1] for row in ROWS]),
    ],
)
def test_csv_variants_give_the_same_rows(text):
    assert export_file(write_test_file("a.csv", text)) == EXPECTED_ROWS


@pytest.mark.parametrize("name", ["a.xlsx", "a.ods"])
def test_workbook_sheet_selection_and_dates(name):
    assert (
        export_file(write_workbook(name, Notes=[["later"]], Ours=[["Title"], [], *ROWS]))
        == EXPECTED_ROWS
    )
    people = [["Name", "Does"], ["The duke", "murder"]]
    assert export_file(write_workbook(name, People=people, Inventions=ROWS)) == EXPECTED_ROWS
    write_workbook(name, People=people, Ours=ROWS)
    assert '"People", "Ours"' in run_failing_command("check")
    write_workbook(name, Ours=[["Name", "Uses"], ["Key", date(2027, 1, 3)]])
    assert "In row 2: The spreadsheet made Uses into the date" in run_failing_command("check")


MERGED_ROWS = [["Hidden", "Name"], ["yes", "One"], [None, "Two"], [None, "Three"]]


def test_merged_hidden_cell_applies_to_each_row():
    book = openpyxl.load_workbook(write_workbook("a.xlsx", Ours=MERGED_ROWS))
    book.active.merge_cells("A2:A3")
    book.save("a.xlsx")
    document = load(write_workbook("a.ods", Ours=MERGED_ROWS))
    document.getElementsByType(TableCell)[2].setAttribute("numberrowsspanned", 2)
    document.save("a.ods")
    assert export_file("a.xlsx") == export_file("a.ods") == [{"Name": "Three"}]


@pytest.mark.parametrize(
    ("text", "expected_parts"),
    [
        ("Title,Does\nKey,opens\n", ["row 1", '"Name"', 'Title = "name"']),
        ('Name,Does\nKey,"opens\nany door"\n,shuts\n', ["row 3", "no Name"]),
        ("Name,Does,Price,Hidden\nKey,opens,yes\n", ["row 2", "3 of 4 cells"]),
        ('Name,Does,Secret\nKey,"opens,bites\nBell,"rings",\n', ["row 2", "never closed"]),
        ('Name,Does,Secret\nKey,"opens,bites\nBell,tall 5",\n', ["row 2", "never closed"]),
        ("Name#Does\nKey#opens\n", ["row 1", "sep=#"]),
        ("Item,Item Name\n1,Key\n", ['"Item" and "Item Name"', "[columns]"]),
        ("Name,Hidden\nKey,until May\n", ["row 2", "yes or no"]),
        ("Name,Secret\nKey,yes\n", ["row 2", '"Hidden"']),
        ("Name,Secret,Does\nKey,It bites, hard,\nBell,,rings\n", ["row 2", "more cells"]),
        ("Name,Does\nKey,opens\n\nName,Motive\nDuke,greed\n", ["row 4", "one table"]),
        ("Name,Does,does\nKey,a,b\n", ["row 1", '"Does"']),
        ('Name,Does\nKey,"opens\nBell,rings\n', ["row 2", "never closed"]),
        ("Name,Picture\nKey,key.png\n", ["row 2", "no picture"]),
        ("Name,Picture\nKey,../key.png\n", ["row 2", "outside"]),
        ("Name,Picture\nKey,campaign.toml\n", ["row 2", "not a picture"]),
        ("Name,Price\nKey,#REF!\n", ["row 2", "formula"]),
        ("Name\n" + "x" * 201, ["row 2", "200"]),
        ("Name\n" + "Key\n" * 10_001, ["10,000"]),
        ("Name,Hidden\n" + "Key,soon\n" * 50, ["row 2", "41 more"]),
    ],
    ids=lambda value: str(value)[:24],
)
def test_invalid_csv_gives_one_error(text, expected_parts):
    write_campaign(write_test_file("a.csv", text))
    message = run_failing_command("check")
    assert all(part in message for part in ("a.csv", *expected_parts)), message
    assert len(message.splitlines()) == 1


def test_missing_file_error_has_line_number():
    write_test_file("inventions.csv", "Name\n")
    write_test_file("campaign.toml", '\ninventions = ["invention.csv"]\n')
    assert (
        'line 2: There is no file or folder "invention.csv". Did you mean'
        in run_failing_command("check")
    )


def test_check_suggests_settings_for_withheld_columns():
    write_campaign(
        write_test_file("a.csv", "Name,Drawback,Owed to,Hidden?\nKey,loud,Sam,\nBell,,,x\n")
    )
    output = run_command("check")
    assert '[columns]\nDrawback = "drawbacks"\n"Owed to" = "public"\n' in output
    assert "2 inventions, of which players see 1" in output
    assert "Owed to" in str(run_json_command("check")["remarks"])


def test_commands_that_need_no_inventions_do_not_read_them():
    write_campaign(write_test_file("a.csv", "Title\nKey\n"))
    write_test_file("pages/lore.md", "# Lore\n")
    for line in ("draw", "odds mad-science", "sheets riveted", "export --to csv"):
        run_command(line)


def test_export_does_not_overwrite_the_spreadsheet():
    write_campaign(write_test_file("a.csv", format_csv(ROWS)))
    before = read_directory(".")
    assert "your own files" in run_failing_command("export --inventions --to csv -o a.csv --force")
    assert read_directory(".") == before


def test_exports_escape_user_text():
    rows = [
        ["Name", "Does", "Features"],
        ["=1+1", r"1. \<b>\[\[/r 1d6\]\]", "\\*loud\\*\n+2 to hit"],
    ]
    write_campaign(write_test_file("a.csv", format_safe_csv(rows)))
    assert "\n'=1+1," in export_text()
    journal = json.loads(export_text("foundry"))
    (page,) = journal["pages"]
    assert journal["_stats"] == page["_stats"] == {"coreVersion": "13.341"}
    assert page["name"] == "=1+1"
    assert page["text"]["content"].startswith("<p>1. &lt;b&gt;&#91;&#91;/r 1d6]]</p>")
    html = MarkdownIt().render(export_text("markdown"))
    for part in ("<h2>=1+1</h2>", "<p>1. &lt;b&gt;[[/r 1d6]]</p>", "<li>*loud*</li>", "<li>+2 to"):
        assert part in html


def test_csv_export_round_trips():
    write_test_file("pictures/key.png", b"")
    rows = [["Name", "Does", "Picture"], ["-Key", r"\*Loud\*", "key.png"]]
    first = export_file(write_test_file("a.csv", format_csv(rows)))
    assert first == [{"Name": "'-Key", "Does": r"\*Loud\*", "Picture": "pictures/key.png"}]
    run_command("export --inventions --to csv -o b.csv")
    assert export_file(Path("b.csv")) == first


@given(st.text('ab,;\t\n"# =', max_size=40), st.sampled_from(["", "Name,Secret,Picture\n"]))
@settings(max_examples=150)
def test_arbitrary_csv_gives_no_traceback(text, headings):
    write_campaign(write_test_file("a.csv", headings + text))
    assert invoke_command("export --inventions --to markdown").exit_code in (0, 1)
