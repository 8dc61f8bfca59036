"""A campaign's own PO file: reading, validation, coverage and export."""

import re
from pathlib import Path

import pytest
from catalog_support import format_entry, write_translated_campaign
from support import list_words, run_command, run_failing_command, write_test_file
from tinkerpress.campaign.language import load_language
from tinkerpress.errors import UserError

DAYS = ("{count} day", "{count} days")
ROLL = "Roll a d{sides} for the row and a d10 for the column."
LANTERN = format_entry("Lantern", "Lanterna è", context="Idea word")
POEDIT_FILE = r"""# Translator's note
msgid ""
msgstr ""
"Project-Id-Version: \n"
"POT-Creation-Date: \n"
"PO-Revision-Date: \n"
"Language: it_IT\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"
"X-Generator: Poedit 3.8\n"

#: content/words.csv
msgctxt "Idea word"
msgid "Lantern"
msgstr ""
"Lanterna "
"è"

#, fuzzy
#| msgid "Bells"
msgctxt "Idea word"
msgid "Bell"
msgstr "Campane"

#~ msgid "Removed"
#~ msgstr "Rimosso"
"""


def load_entries(entries, language="it"):
    return load_language(language, write_test_file("my.po", entries))


@pytest.mark.parametrize(
    "content",
    [
        POEDIT_FILE,
        "\ufeff" + POEDIT_FILE.replace("\n", "\r\n"),
        POEDIT_FILE.rstrip(),
        LANTERN,
    ],
    ids=["poedit", "bom-crlf", "no-final-newline", "no-header"],
)
def test_saved_file_is_read_and_other_messages_stay_english(content):
    write_translated_campaign(content)
    assert {"Lanterna è", "Bell", "Book"} <= set(list_words())
    assert re.search(r"Language it: 1 of [\d,]+ messages are translated", run_command("check"))


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (format_entry(ROLL, "Tira un d{facce}."), "unknown placeholder {facce}"),
        (format_entry(ROLL, "Tira un dado."), "lacks the placeholder {sides}"),
        (format_entry(DAYS, "un giorno", "giorni"), "lacks the placeholder {count}"),
        (format_entry("See <a>this</a>.", "Vedi <a>questo."), "tags differ"),
        (format_entry("See <a>this</a>.", "Vedi </a>questo<a>."), "tags differ"),
        (format_entry("Bonus", "x" * 5001), "over 5,000 characters"),
        (format_entry(DAYS, *["{count}"] * 4), "more plural forms"),
        ("Bonus = Bonus\n", "cannot be read"),
    ],
    ids=range(8),
)
def test_invalid_entry_is_an_error_with_its_line(entry, expected):
    write_translated_campaign(LANTERN + entry)
    error = run_failing_command("gadget")
    assert "my.po, line 5" in error
    assert expected in error


@pytest.mark.parametrize("rule", ["n / 0", "n + 5", "__import__('os')", "EXPRESSION"])
def test_invalid_plural_rule_is_an_error_with_its_line(rule):
    with pytest.raises(UserError, match=r"line 9: .* is not valid"):
        load_entries(POEDIT_FILE.replace("(n != 1)", rule))


@pytest.mark.parametrize("header", ["", 'msgid ""\nmsgstr ""\n"Language: \\n"\n\n'])
def test_three_plural_forms_follow_the_rule_of_the_language(header):
    catalog = load_entries(header + format_entry(DAYS, "one", "few {count}", "many {count}"), "pl")
    counts = ("1", "2", "5", "22", f"1{catalog.group_symbol}005")
    forms = [catalog.get_plural_text(*DAYS, count).split()[0] for count in counts]
    assert forms == ["one", "few", "many", "few", "many"]


def test_language_without_a_catalog_suggests_a_command_that_works():
    write_test_file("campaign.toml", 'language = "pl"')
    error = run_failing_command("gadget")
    assert "campaign.toml, line 1" in error
    run_command(re.search(r"tinkerpress (export [^,]+)", error)[1])
    text = Path("pl.po").read_text(encoding="utf-8")
    assert "nplurals=3" in text
    assert "msgstr[2]" in text


def test_invalid_language_code_is_an_error():
    assert "not a language code" in run_failing_command("export --to po --language Klingon")


def test_export_keeps_every_translation_and_is_stable():
    reworded = format_entry(ROLL.replace("Roll", "Throw"), "Tira un d{sides}.")
    write_translated_campaign(
        f"{POEDIT_FILE}\n# Check this.\n{format_entry(DAYS, *DAYS)}{reworded}"
    )
    expected_words = list_words()
    run_command("export --to po -o my.po --force")
    text = Path("my.po").read_text(encoding="utf-8")
    for expected in ('msgstr "Campane"', '#~ msgstr "Rimosso"', "# Check this."):
        assert expected in text
    assert f'#, fuzzy\nmsgid "{ROLL}"\nmsgstr "Tira un d{{sides}}."' in text
    assert list_words() == expected_words
    assert run_command("export --to po") == text


def test_reports_for_the_gm_stay_english():
    entries = format_entry(ROLL, "Tira un d{sides}.")
    entries += format_entry("{items} or {last}", "{items} o {last}")
    write_translated_campaign(entries)
    assert "200 words (first edition). Roll a d20" in run_command("check")
    write_translated_campaign(entries, settings='[riveted]\nvariants = 3\n[columns]\nA = "b"')
    assert " o " not in run_failing_command("check")
