"""Built-in and user prompt tables."""

from pathlib import Path

import pytest
from support import run_command, run_failing_command, run_json_command, write_test_file
from tinkerpress.campaign.loader import load_campaign
from tinkerpress.redaction import Redactor, Source
from tinkerpress.words.prompts import load_prompt_tables


def load_entries(settings):
    write_test_file("campaign.toml", f"[prompts]\n{settings}\n")
    problems = []
    campaign = load_campaign(Path(), problems)
    assert not problems
    return {
        t.title: [(w.text, w.weight) for w in t.word_list.words] for t in campaign.prompts.values()
    }


def test_user_table_replaces_builtin_or_is_appended():
    builtin_titles = list(load_entries(""))
    write_test_file("a.txt", "Smells of tar.\nLeaks.\n")
    entries = load_entries('minor_bugs = "a.txt"\n"Sea omens" = "a.txt"')
    assert list(entries) == [*builtin_titles, "Sea omens"]
    assert entries["Minor bugs"] == entries["Sea omens"] == [("Smells of tar.", 1), ("Leaks.", 1)]
    assert "Sea omens: 2 entries (a.txt). Roll a d4, reroll 3–4." in run_command("check")


LONG_ENTRY = "It hums, then it sings, and " + "so on " * 320 + "for ever."


@pytest.mark.parametrize(
    ("name", "text", "entries"),
    [
        ("a.txt", "It creaks, groans, and sinks.\n", [("It creaks, groans, and sinks.", 1)]),
        ("a.txt", f"1-3 {LONG_ENTRY}\n4 Leaks; badly.\n", [(LONG_ENTRY, 3), ("Leaks; badly.", 1)]),
        ("a.txt", "1-3 rats flee.\nIt leaks.\nIt hums.", [("1-3 rats flee.", 1), ("It leaks.", 1)]),
        ("a.csv", "Hot, and wet.\nCold, and dry.\n", [("Hot, and wet.", 1), ("Cold, and dry.", 1)]),
        ("a.csv", 'd4,Drawback\n1-3,"Hot, wet."\n4,Dry.\n', [("Hot, wet.", 3), ("Dry.", 1)]),
        (
            "a.md",
            f"|d2|Omen|GM notes|\n|-|-|-|\n|1|{LONG_ENTRY}|no|\n|2|Fog.||",
            [(LONG_ENTRY, 1), ("Fog.", 1)],
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_entries_can_be_sentences(name, text, entries):
    write_test_file(name, text)
    assert load_entries(f'Omens = "{name}"')["Omens"][:2] == entries


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ('Omens = "long.txt"', "long.txt, line 2: "),
        ('Omens = "long.txt"', "2,000 characters"),
        (
            'Omens = "lung.txt"',
            'line 2: There is no prompt table "lung.txt". Did you mean long.txt',
        ),
        ("Omens = 3", "line 2: The table Omens must be the name of a file"),
        ('Omens = "../a.txt"', "outside the campaign"),
        ('inventions = "long.txt"', "It belongs at the top"),
    ],
)
def test_invalid_table_error_names_the_cause(settings, expected):
    write_test_file("long.txt", "Short.\n" + "x" * 2001)
    write_test_file("campaign.toml", f"[prompts]\n{settings}\n")
    assert expected in run_failing_command("check")


def test_ids_are_independent_of_key_spelling():
    write_test_file("a.txt", "Leaks.\n")
    keys = ("MINOR_BUGS", "Sea omens")
    tables = load_prompt_tables(dict.fromkeys(keys, Path("a.txt")), Redactor(Source.PROMPTS))
    builtin_ids = ["minor-bugs", "major-bugs", "drawbacks", "features", "malfunctions", "twists"]
    assert list(tables) == [*builtin_ids, "sea-omens"]
    user_titles = [table.title for table in tables.values() if not table.is_builtin]
    assert user_titles == ["Minor bugs", "Sea omens"]


def test_keys_with_equal_slugs_keep_both_tables():
    paths = dict.fromkeys(("Omens?", "Omens!"), write_test_file("a.txt", "Fog.\n"))
    tables = load_prompt_tables(paths, Redactor(Source.PROMPTS))
    assert [table.title for table in tables.values()][-2:] == ["Omens?", "Omens!"]


def test_gadgets_use_user_drawbacks():
    write_test_file("a.txt", "Smells of tar.\n")
    write_test_file("campaign.toml", '[prompts]\nDrawbacks = "a.txt"\n')
    assert {gadget["drawback"] for gadget in run_json_command("gadget --count 9")["gadgets"]} == {
        "Smells of tar."
    }
