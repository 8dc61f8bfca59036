"""Each way to mark a row or a passage as secret withholds it or is an error."""

import csv
import io
import random
from pathlib import Path

import pytest
from invention_support import export_inventions, export_names, export_text, write_campaign
from support import invoke_command, run_command, run_failing_command, run_json_command
from workbooks import write_workbook

EXPORT = "export --inventions --to csv"
ENCLOSED_MARKERS = [
    "%%{}%%",
    "<!-- {} -->",
    "||{}||",
    "(GM: {})",
    "[DM note: {}]",
    "(**GM:** {})",
    "<section class='secret'>{}</section>",
    "<span hidden>{}</span>",
]
LEAD_INS = ["GM: {}", "Secret: {}", "**GM only:** {}", "GM’s note: {}", "<b>Secret</b>: {}"]


def format_policy(key, label):
    return f'[secrets]\n{key} = ["{label}"]'


@pytest.mark.parametrize(
    ("heading", "secret_cell", "public_cell", "label"),
    [
        ("Is secret", "TRUE", "FALSE", "Is secret"),
        ("Hiden", "x", "", "Hiden"),
        ("GM only", "x", "", "GM only"),
        ("Versteckt", "ja", "nein", "Versteckt"),
        ("Oculto", "sí", "no", "Oculto"),
        ("Revealed", "no", "yes", "Revealed"),
        ("Revealed", "", "x", "Revealed"),
        ("Not revealed", "x", "", "Not revealed"),
        ("Status", "Hidden", "built", "Hidden"),
        ("Visibility", "GM only", "all", "GM only"),
    ],
)
def test_flag_column_is_ambiguous_until_answered(heading, secret_cell, public_cell, label):
    text = f"Name,{heading}\nKey,{public_cell}\nBell,{secret_cell}\n"
    write_campaign(text)
    assert f'"{label}" (a row): once, in items.csv, line 3' in run_failing_command(EXPORT)
    write_campaign(text, format_policy("hide", label))
    assert export_names() == ["Key"]
    write_campaign(text, format_policy("show", label))
    assert export_names() == ["Key", "Bell"]
    write_campaign(f"Name,{heading},Hidden\nKey,{secret_cell},no\nBell,{secret_cell},yes\n")
    assert export_names() == ["Key"]


@pytest.mark.parametrize(
    "label",
    [
        "GM only:",
        "# Hidden",
        "[secret]",
        "Secret items",
        "Geheime Erfindungen",
        "# All that is below this line is for the GM.",
    ],
)
def test_divider_row_is_ambiguous_until_answered(label):
    text = f"Name,Does\nKey,Opens\n{label}\nBell,Rings\n"
    write_campaign(text)
    assert "may mark a secret" in run_failing_command(EXPORT)
    write_campaign(text, format_policy("hide", label))
    assert export_names() == ["Key"]
    write_campaign(text, format_policy("show", label))
    assert "Bell" in export_names()


@pytest.mark.parametrize(
    "cell",
    ["Opens %% QUOKKA", "Opens <!-- QUOKKA", "Opens -- GM: QUOKKA", "Opens (x; GM: y) QUOKKA"],
)
def test_open_ended_marker_is_never_published(cell):
    write_campaign(f"Name,Does\nKey,{cell}\n")
    result = invoke_command(EXPORT)
    assert "QUOKKA" not in result.stdout
    assert "Opens" in result.stdout or "may mark a secret" in result.stderr


def test_starter_file_needs_no_answer():
    run_command("init .")
    write_campaign(Path("inventions.csv").read_text("utf-8") + "Key" + "," * 14)
    assert export_names() == ["Key"]


def test_sheet_name_is_classified():
    write_campaign("", name="items.xlsx")
    write_workbook("items.xlsx", Geheim=[["Name"], ["Key"]])
    assert '"Geheim"' in run_failing_command(EXPORT)
    write_workbook("items.xlsx", **{"GM only": [["Name"], ["Key"]]})
    assert export_names() == []


def test_name_is_public_unless_it_has_a_marker():
    names = ["Hidden Blade", "Secret Weapon: Mk II", "Key (secret compartment)", "Lamp"]
    write_campaign("\n".join(["Name", *names]) + " (GM: QUOKKA)")
    assert export_names() == names
    write_campaign("Name\nKey\nBell [GM only]\n")
    assert '"GM only"' in run_failing_command(EXPORT)
    write_campaign("Name\nKey\nBell [GM only]\n", format_policy("hide", "GM only"))
    assert export_names() == ["Key"]


def test_numbered_row_is_ambiguous_and_comment_is_skipped():
    text = "No,Name\n# 1,Key\n# not yet,Bell\n"
    write_campaign(text)
    assert '"#"' in run_failing_command(EXPORT)
    write_campaign(text, format_policy("show", "#"))
    assert export_names() == ["Key"]


def test_hidden_row_needs_no_answer():
    write_campaign("Name,Does,Hidden\nKey,Opens (note: QUOKKA),yes\n")
    assert export_names() == []


def test_withheld_passage_is_reported_with_its_row():
    write_campaign('Name,Does\nKey,"Opens\nany\ndoor %%QUOKKA%%"\n')
    assert [finding["line"] for finding in run_json_command("check")["withheld"]] == [2]


def format_row(cells):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(cells)
    return text.getvalue()


def test_random_markers_are_removed_and_public_text_is_kept():
    generator = random.Random(1)
    rows = []
    for _ in range(300):
        space = generator.choice([" ", "  ", "\n", "\xa0", "\n- "])
        marker = generator.choice(ENCLOSED_MARKERS).format("QUOKKA")
        lead_in = generator.choice(LEAD_INS).format("QUOKKA, QUOKKA")
        parts = generator.choice(
            [[marker, "Hums."], ["Hums.", marker], ["Hums.", lead_in], [marker, "Hums.", lead_in]]
        )
        cell = space.join(parts)
        rows.append(format_row(["Key", cell, cell, cell]))
    write_campaign("Name,Does,Drawbacks,Owner\n" + "".join(rows), '[columns]\nOwner = "public"')
    inventions = export_inventions()
    assert len(inventions) == len(rows)
    for invention, row in zip(inventions, rows, strict=True):
        cells = {invention[heading].strip("'-/ \n") for heading in ("Does", "Drawbacks", "Owner")}
        assert cells == {"Hums."}, row


def test_random_missing_or_extra_delimiter_never_publishes_a_secret():
    generator = random.Random(2)
    error_count = 0
    for _ in range(150):
        cells = {"Name": "Key", "Does": "Hums, glows", "Price": "5", "Secret": "QUOKKA"}
        cells["Stats"] = generator.choice(["", "AC 1\nHP 2", 'Tall: 5"'])
        headings = generator.sample(list(cells), len(cells))
        body = format_row(cells[heading] for heading in headings) * 3
        if generator.random() < 0.5:
            index = generator.choice([i for i, character in enumerate(body) if character in ',"'])
            body = body[:index] + body[index + 1 :]
        else:
            index = generator.choice([i for i, character in enumerate(body) if character in ",\n"])
            body = body[: index + 1] + generator.choice(',"') + body[index + 1 :]
        write_campaign(format_row(headings) + body)
        result = invoke_command(EXPORT)
        assert "QUOKKA" not in result.stdout, (headings, body)
        error_count += result.exit_code
    assert 75 < error_count < 150


def test_short_row_is_valid_without_a_private_column():
    write_campaign("Name,Does,Price,,\nKey,Opens\n")
    assert "Key,,,Opens" in export_text()
