"""Item lists from other sources: `[columns]`, other headings, JSON, other games and markup."""

import json

import pytest
from invention_support import export_inventions, export_text, write_campaign
from support import read_html_text, read_pdf_pages, run_command, run_failing_command
from workbooks import write_workbook

ITEM_LIST = "Item Name,Description,Rarity,GM notes\nTin Lark,Sings at noon.,Rare,QUOKKA\n"
SUGGESTION = '[columns]\nDescription = "does"\nRarity = "public"\n'
KITE = {"name": "Kite", "does": "Flies."}


def test_suggested_settings_publish_the_columns():
    write_campaign(ITEM_LIST)
    assert export_inventions() == [{"Name": "Tin Lark"}]
    for command in ("check", "build --no-pdf", "cards -o first.pdf"):
        assert SUGGESTION in run_command(command)
    write_campaign(ITEM_LIST, SUGGESTION)
    assert export_inventions() == [{"Name": "Tin Lark", "Does": "Sings at noon.", "Rarity": "Rare"}]
    assert "Players do not see" not in run_command("build --no-pdf") + run_command(
        "cards -o cards.pdf"
    )
    for text in (read_html_text("site/inventions/tin-lark.html"), read_pdf_pages("cards.pdf")[0]):
        assert "Sings at noon." in text and "Rare" in text and "QUOKKA" not in text
    assert "**Rarity:** Rare" in export_text("markdown") and "Rare" in export_text("foundry")


def test_suggestion_does_not_repeat_an_existing_table_heading():
    write_campaign(ITEM_LIST, '[columns]\nDescription = "does"')
    assert 'here.\nRarity = "public"\n' in run_command("check")


def test_settings_join_and_withhold_columns():
    settings = (
        '[columns]\ntitle = "Name"\nA = "does"\nB = "does"\nPrice = "private"\nOff = "hidden"'
    )
    write_campaign("Title,A,B,Price,Off\nKey,One,Two,5,\nBell,,,,x\n", settings)
    assert export_inventions() == [{"Name": "Key", "Does": "One\nTwo"}]
    assert "Players do not see" not in run_command("check")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('Effect = "dose"', "Did you mean does?"),
        ("Owner = true", "must be text in quotes"),
        ('Secret = "does"', "marked as secret"),
        ('"GM notes" = "public"', "marked as secret"),
        ('Hidden = "private"', "would publish the hidden rows"),
    ],
)
def test_invalid_setting_is_an_error(line, expected):
    write_campaign("Name\nKey\n", f"[columns]\n{line}")
    message = run_failing_command("check")
    assert "line 3" in message and expected in message


def test_name_alias_is_private_beside_a_name_column():
    write_campaign("Item,Name\nQUOKKA,Key\n")
    assert export_inventions() == [{"Name": "Key"}]
    write_campaign("", name="items.xlsx")
    write_workbook("items.xlsx", Loot=[["Item"], ["QUOKKA"]], Made=[["Name"], ["Key"]])
    assert export_inventions() == [{"Name": "Key"}]


def test_title_that_is_an_alias_is_not_the_header():
    write_campaign("Gadget\nItem Name;Rarity\nKey;Rare\n")
    assert export_inventions() == [{"Name": "Key"}]


def test_system_may_be_another_game():
    write_campaign("Name,System\nKite,D&D 5e\nKey,GURPS 4e\n")
    assert [row["System"] for row in export_inventions()] == ["D&D 5e", "gurps"]
    run_command("build --no-pdf")
    assert "D&D 5e No. 1 Kite" in read_html_text("site/gallery-by-system.html")


def test_markup_is_read_as_text_after_redaction():
    does = "**Boils** [[Works|here]].<br>Sulks.<span class=secret>QUOKKA</span>"
    write_campaign(f"Name,Does\n<b>Kettle</b>,{does}\n")
    assert export_inventions() == [{"Name": "Kettle", "Does": "Boils here.\nSulks."}]


@pytest.mark.parametrize(
    "document",
    [
        [KITE, {"Name": "Bomb", "hidden": True}],
        KITE,
        {"count": 1, "results": [KITE]},
        {"name": "Shed", "items": [KITE]},
        {"data": {"items": [KITE]}},
        {"npcs": [{"name": "QUOKKA"}], "inventions": [KITE]},
        {"Kite": {"does": "Flies."}},
        {"k1": KITE},
        {"items": {"k1": KITE}},
        {"tags": ["QUOKKA"], "items": [KITE]},
        [{"itemName": "Kite", "does": ["Flies.", {"gm": "QUOKKA"}], "price": None}],
    ],
)
def test_json_shapes(document):
    write_campaign(json.dumps(document), name="items.json")
    assert export_inventions() == [{"Name": "Kite", "Does": "Flies."}]


def test_nested_json_key_is_a_column():
    text = (
        '[{"name": "Kite", "price": 1.50, "system": {"description": {"value": "<p>Flies.</p>"}}}]'
    )
    settings = '[columns]\n"system.description.value" = "does"'
    write_campaign(text, name="items.json")
    assert settings in run_command("check")
    write_campaign(text, settings, "items.json")
    assert export_inventions() == [{"Name": "Kite", "Does": "Flies.", "Price": "1.50"}]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"items": [{"name": "A"}], "npcs": [{"name": "B"}]}', 'several lists: "items", "npcs"'),
        ('[{"name": "A", "hidden": true, "hidden": false}]', '"hidden" twice'),
        ('{"hidden": true, "items": [{"name": "A"}]}', "may mark a secret"),
        ('{"Secret items": [{"name": "A"}]}', "may mark a secret"),
        ('[{"name": "A"},\n{"name" "B"}]', "line 2"),
        ('[{"name": "A"}, {"does": "B"}]', "In item 2: This invention has no Name"),
        ('[{"title": "A", "does": "B"}]', 'title = "name"'),
        ('{"audience": "GM", "items": [{"name": "A"}]}', "may mark a secret"),
        ('{"name": "A", "tags": ["B"]}', "one invention or a list of names"),
        ('[["A"]]', "a list where an invention should be"),
        ("3", "no list"),
        ("[" * 200_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_invalid_json_is_an_error(text, expected):
    write_campaign(text, name="items.json")
    assert expected in run_failing_command("export --inventions --to csv")
