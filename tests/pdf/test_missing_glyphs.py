"""Text that a PDF cannot print is reported with its file and line, also by `check`."""

import pytest
from pdf_forms import fill_with_pdfium
from support import run_command, run_failing_command, write_test_file
from tinkerpress.pdf.fonts import FONTS, load_harfbuzz_font
from tinkerpress.site.print_check import COMMON_CHARACTERS
from workbooks import write_workbook

# These code points are unassigned, so no font has them.
CHAR_1, CHAR_2 = "\u0378", "\u0379"


def test_all_inventions_are_reported_in_one_error():
    run_command("sheets gurps --fillable --count 2 -o back/ada.pdf")
    fill_with_pdfium("back/ada.pdf", {"_2.name": "Awl", "_2.how": f"Bores {CHAR_1}"})
    write_test_file(
        "a.csv",
        f'Name,Does\nKey,"Opens,\nand shuts"\nBell,Rings {CHAR_1}\nFan,Blows {CHAR_2}\n',
    )
    write_workbook("b.ods", Inventions=[["Name", "Secret"], ["Lamp"], ["Net", CHAR_1]])
    write_test_file("campaign.toml", 'inventions = ["a.csv", "b.ods", "back"]')
    message = run_failing_command("cards")
    assert "a.csv, rows 3 and 4: No font" in message and "(U+0379)" in message
    assert 'b.ods, tab "Inventions", row 3: No font' in message
    assert "ada.pdf, sheet 2: No font" in message


def test_page_and_house_rule_are_reported():
    write_test_file(
        "campaign.toml", f'systems = ["riveted"]\n[riveted]\nhouse_rules = ["No {CHAR_2}."]'
    )
    write_test_file("pages/lore.md", f"# Lore\n\nOld {CHAR_1}\n")
    message = run_failing_command("book")
    assert "lore.md, line 3: No font" in message and "campaign.toml, line 3: No font" in message


def test_word_is_reported():
    write_test_file("words.txt", f"Kite\nFog {CHAR_1}\nTin\n")
    assert f'words.txt, "Fog {CHAR_1}": No font' in run_failing_command(
        "sheets mad-science --words words.txt"
    )


@pytest.mark.parametrize(
    ("config", "file_name", "text"),
    [
        (f'title = "A {CHAR_1}"', "campaign.toml", None),
        (f'[d20]\nhouse_rules = ["A {CHAR_1}"]', "campaign.toml", None),
        (f'[inventors."A {CHAR_1}".d20]', "campaign.toml", None),
        ('words = "a.txt"', "a.txt", f"Kite\nFog {CHAR_1}\n"),
        ('[prompts]\nOmens = "a.txt"', "a.txt", f"Kite\nFog {CHAR_1}\n"),
        ('inventions = ["a.csv"]', "a.csv", f"Name,Does\nKite,Flies {CHAR_1}\n"),
        ("", "pages/a.md", f"# A {CHAR_1}\n"),
        ("", "pages/a.md", f"# A\n\nB\n\n## C\n\nD {CHAR_1}\n"),
    ],
)
def test_check_reports_missing_glyph(config, file_name, text):
    write_test_file("campaign.toml", config)
    if text:
        write_test_file(file_name, text)
    message = run_failing_command("check")
    assert file_name.rpartition("/")[2] in message and "(U+0378)" in message


def test_check_ignores_missing_glyph_in_comment():
    write_test_file("campaign.toml", f'title = "Éther %%{CHAR_1}%%"')
    write_test_file("pages/a.md", f"# A\n\nB %%{CHAR_1}%%\n")
    assert "No problems" in run_command("check")


@pytest.mark.slow
def test_check_reports_word_that_does_not_fit():
    write_test_file("campaign.toml", 'words = "a.txt"')
    write_test_file(
        "a.txt", "\n".join([*"abcdefghi", "W" * 80, "An ordinary clockwork owl", "M" * 20])
    )
    (message,) = run_failing_command("check").splitlines()
    assert 'a.txt: "WWW' in message and "too long" in message
    assert "too long" in run_failing_command("sheets mad-science")


@pytest.mark.slow
def test_check_reports_inventor_name_that_does_not_fit():
    write_test_file("campaign.toml", f'systems = ["riveted"]\n[inventors.{"W" * 200}.riveted]')
    assert "too long" in run_failing_command("check")
    write_test_file("campaign.toml", f'systems = ["riveted"]\n[inventors.{"W" * 30}.riveted]')
    run_command("kit")


@pytest.mark.slow
def test_check_reports_currency_that_does_not_fit():
    rules = "lab.cost = 10000000\nideas.investment = 10000000\nassistants.wage = 10000000"
    config = f'systems = ["mad-science"]\ncurrency = "{"W" * 20}"\n[mad-science]\n{rules}'
    write_test_file("campaign.toml", config)
    assert "Shorten the title, the currency" in run_failing_command("check")


def test_builtin_fonts_have_every_character_that_check_skips():
    fonts = [load_harfbuzz_font(name) for name in FONTS]
    missing = [c for c in COMMON_CHARACTERS if not any(f.get_nominal_glyph(ord(c)) for f in fonts)]
    assert COMMON_CHARACTERS and not missing
