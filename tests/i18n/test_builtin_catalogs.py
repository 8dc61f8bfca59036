"""The catalogs that ship with the program. scripts/update_catalogs.py refreshes them."""

import re
from collections import Counter
from itertools import product
from pathlib import Path

import pytest
from support import run_command, run_json_command
from tinkerpress.campaign import Campaign
from tinkerpress.campaign.language import list_builtin_languages, load_language, read_po_files
from tinkerpress.cli.campaigns import STARTERS
from tinkerpress.i18n import activate_catalog
from tinkerpress.i18n.po_files import list_forms, parse_locale, parse_po_file
from tinkerpress.inventions.catalogue import Invention
from tinkerpress.inventions.drawing_names import select_drawing
from tinkerpress.rendering.messages import extract_messages
from tinkerpress.words.gadgets import compose_gadget

pytestmark = pytest.mark.parametrize("language", list_builtin_languages()[1:])


def read_entries(language):
    (file,) = read_po_files(language, None)
    return [entry for entry in parse_po_file(file, parse_locale(language)) if entry.id]


def test_catalog_has_exactly_the_current_messages(language):
    expected = {(message.context, message.forms[0]) for _, message in extract_messages()}
    actual = {(entry.context, list_forms(entry.id)[0]) for entry in read_entries(language)}
    assert actual == expected, "Run scripts/update_catalogs.py, and translate the new messages."


def test_catalog_has_no_missing_or_fuzzy_translation(language):
    unfinished = [
        entry.id
        for entry in read_entries(language)
        if entry.fuzzy or not all(map(str.strip, list_forms(entry.string)))
    ]
    assert unfinished == []


def test_idea_words_are_distinct(language):
    words = run_json_command("check --language", language)["words"]
    counts = Counter(word["word"].casefold() for word in words)
    assert [word for word, count in counts.items() if count > 1] == []
    assert len(counts) == 200


def test_starter_is_valid_and_has_the_builtin_words_and_gadgets(language):
    run_command("init game --language", language, *(f"--starter={name}" for name in STARTERS))
    config_path = Path("game/campaign.toml")
    text = re.sub(r"(?m)^# (?=inventions = |\[prompts]|Backers = )", "", config_path.read_text())
    config_path.write_text(text)
    result = run_json_command("check --campaign game")
    assert {each["description"] for each in result["withheld"]} == {"a note", "a comment"}
    assert result["remarks"] == []
    assert result["words"] == run_json_command("check --language", language)["words"]
    assert "0 inventions" in run_command("check --campaign game")
    expected = run_command("gadget --count 50 --seed a --language", language)
    assert run_command("gadget --count 50 --seed a --campaign game") == expected


def test_exported_words_are_read_back(language):
    expected = run_json_command("check --language", language)["words"]
    for export_format, name in (("csv", "a.csv"), ("markdown", "a.md"), ("foundry", "a.json")):
        run_command(f"export --to {export_format} -o {name} --language", language)
        assert run_json_command(f"check --words {name} --language", language)["words"] == expected


def test_every_gadget_name_selects_the_drawing_of_its_form(language):
    def list_drawings(code):
        activate_catalog(load_language(code))
        powers, forms, drawbacks = Campaign().gadget_parts
        names = (compose_gadget(*pair, drawbacks[0]).name for pair in product(powers, forms))
        return [select_drawing(Invention(name)) for name in names]

    assert list_drawings(language) == list_drawings("en")
