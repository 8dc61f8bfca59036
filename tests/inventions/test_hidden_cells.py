"""A hidden row or column may be a secret or a filter, so it is neither published nor dropped."""

import openpyxl
import pytest
from invention_support import export_text
from support import run_failing_command, run_json_command, write_test_file
from workbooks import write_workbook

INVENTIONS = [
    ["The workshop"],
    [],
    ["Name", "Does", "Plot", "Secret", "Hidden", "Price"],
    ["Key", "Opens", "It is stolen", "It bites"],
    ["Bell", "Rings"],
    ["Bomb", "Ticks", None, None, "yes", 50],
    ["Lamp", "Glows"],
]
WORDS = [["Word", "Category", "Notes"], ["Kite", "form", "Cursed"], ["Fog", "power"], ["Tin"]]


@pytest.fixture(params=["items.xlsx", "items.ods"])
def name(request):
    return request.param


def write_inventions(name, *hidden):
    write_workbook(name, hidden, Cast=[["Who"], ["Ada"]], Inventions=INVENTIONS)
    write_test_file("campaign.toml", f'inventions = ["{name}"]\n')


def test_hidden_invention_rows_give_one_error(name):
    write_inventions(name, 5, 6, 7)
    message = run_failing_command("export --inventions --to csv")
    assert f"{name}: In row 5: This row is hidden" in message
    assert 'write yes in it under "Hidden". The same goes for row 7.' in message


def test_hidden_public_column_is_an_error(name):
    write_inventions(name, "B", "C")
    message = run_failing_command("cards")
    assert 'Column B, "Does", is hidden' in message and "Plot" not in message


def test_private_cells_may_be_hidden(name):
    write_inventions(name)
    expected = export_text()
    write_inventions(name, 1, 2, 6, 9, "C", "D", "E", "F", "H")
    assert export_text() == expected and "Lamp" in expected


@pytest.mark.parametrize("setting", ['words = "{}"', '[prompts]\nOmens = "{}"'])
def test_hidden_words_and_prompts_are_an_error(name, setting):
    write_test_file("campaign.toml", setting.format(name))
    write_workbook(name, (3, 4), Words=WORDS)
    message = run_failing_command("check")
    assert "In row 3: This row is hidden" in message and "The same goes for row 4." in message
    write_workbook(name, ("B", "C"), Words=WORDS)
    assert "Column B is hidden" in run_failing_command("check")


def test_hidden_note_column_does_not_change_words(name):
    expected = run_json_command("draw --seed A --words", write_workbook(name, Words=WORDS))
    assert (
        run_json_command("draw --seed A --words", write_workbook(name, (1, "C"), Words=WORDS))
        == expected
    )


@pytest.mark.parametrize("tab", ["Inventions", "Words"])
def test_hidden_named_sheet_is_an_error(tab):
    book = openpyxl.load_workbook(
        write_workbook("a.xlsx", Cast=[["Name"], ["Ada"]], **{tab: WORDS})
    )
    book[tab].sheet_state = "hidden"
    book.save("a.xlsx")
    write_test_file("campaign.toml", f'{tab.lower()} = "a.xlsx"')
    assert f'a.xlsx: The tab "{tab}" is hidden.' in run_failing_command("check")
