"""An error in campaign.toml names the line that causes it."""

import pytest
from support import run_failing_command, write_test_file
from tinkerpress.formats.toml import LineIndex


@pytest.mark.parametrize(
    ("text", "expected_line"),
    [
        ('[d20]\nhouse_rules = ["""\nworking_day = 1\n[gurps]\n"""]\nworking_day = 0', 6),
        ("[d20]\nhouse_rules = [\n  'a = [b',  # ] c = d\n  '''\n[e]''',\n]\nworking_day = 0", 7),
        ('systems = [\n  "gurps",\n  "gurpz",\n]', 3),
        ('inventions = [\n  ".",\n  "missing.csv",\n]', 3),
        ('title = "A"\n"mad-science" . \'lab\'.cost = -1', 2),
        ('[inventors."A.B".d20]\nranks = 1\n[inventors."A=]\\u0042".d20]\nranks = -1', 4),
        (
            "[inventors]\nA = {d20 = {ranks = 1}}\nB = {d20 = {\nbonus = 1,\nranks = -1}}",
            5,
        ),
        ("[d20]\nworking_day = 9\n\nWorking-Day = 9", 4),
        ('title = "A"\nwords = "../words.txt"', 2),
        ('title = "A"\nseed = """open\n\npaper = "a4"\n', 2),
        ('title = "A"\nsystems = [\n  "gurps",\n\n', 2),
        ('title = "A"\n\npaper = a4\nseed = "b"', 3),
    ],
)
def test_error_names_line(text, expected_line):
    write_test_file("campaign.toml", text)
    (message,) = run_failing_command("odds mad-science").splitlines()
    assert f"campaign.toml, line {expected_line}: " in message


def test_array_items_are_indexed():
    index = LineIndex(
        "[[steps]]\nname = 1\n[[steps]]\noutcomes = [\n"
        "{ when = 1 },\n{ a = [1, 2],\nwhen = 2 },\n]\n"
        "[[steps.rolls]]\n[[steps.rolls]]\nsides = 6\n"
    )
    assert index.find_line(("steps", 0, "name")) == 2
    assert index.find_line(("steps", 1, "outcomes", 1, "when")) == 7
    assert index.find_line(("steps", 1, "rolls", 1, "sides")) == 11
    assert index.find_line(("steps", 1, "missing")) == 3
