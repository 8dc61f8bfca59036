"""Common mistakes on the command line and in campaign.toml get specific hints."""

import pytest
from pdf_forms import fill_with_pdfium
from support import run_command, run_failing_command, write_test_file


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("title = “The Salt Dogs”", "curly quotes"),
        ('title = "The Salt Dogs”', "curly quotes"),
        ("[inventors.“Meg”.gurps]", "curly quotes"),
        ("[inventors.Black Meg.gurps]", "Put the name in quotes"),
        ("[mad science]", "with no spaces"),
        ("[mad-science.lab]\ncost = 5,000", "no commas or units"),
        ("[mad-science.lab]\ncost = $5000", "no commas or units"),
        ("[inventors.Meg.mad-science]\ntinker = yes", "true or false"),
        ("[inventors.Meg.mad-science]\ntinker = True", "in small letters"),
        ('words = "lists\\pirates.txt"', "Write / in place of"),
        ("Rules in your own words go here.", "start it with #"),
        ('[gurps]\nhouse_rules = [\n"One."\n"Two."\n]', "a comma between its items"),
        ("title = The Salt Dogs", 'straight "quotes"'),
        ("[gurps]\n[gurps]", "join the two"),
        ("cha = 1", '[inventors."NAME".mad-science]'),
        ("[inventors.Meg.mad-science]\ncharisma = 1", "Did you mean cha?"),
        ('[prompts]\nDrawbacks = "drawbacks.txt"', "Save it in the campaign's folder"),
        ('[prompts]\nBackers = "Backers"', "Did you mean backers.txt?"),
    ],
)
def test_config_mistake_gets_specific_hint(text, hint):
    write_test_file("backers.txt", "A widow.\n")
    write_test_file("campaign.toml", text)
    message = run_failing_command("check")
    assert hint in message and "campaign.toml, line " in message


def test_repeated_init_does_not_suggest_force():
    run_command("init game")
    assert "--force" not in run_failing_command("init game")


@pytest.mark.parametrize("command", ["check", "kit", "build", "cards", "sheets gurps"])
def test_positional_campaign_suggests_option(command):
    run_command("init game")
    assert '--campaign "game"' in run_failing_command(f"{command} game")


def test_check_reports_missing_campaign():
    output = run_command("check")
    assert "No campaign was checked" in output and "No problems" not in output


def test_invalid_system_argument_suggests_names():
    assert "Did you mean mad-science?" in run_failing_command("sheets mad science")
    assert "write one of: mad-science, gurps" in run_failing_command("sheets --party")


def test_check_reports_unreferenced_invention_files():
    run_command("init .")
    write_test_file("loot.csv", "Name,Does\nFog Cannon,Fires fog.\n")
    write_test_file("budget.csv", "Month,Snacks\nMay,12\n")
    write_test_file("_mine.csv", "Name\nThe Kraken\n")
    run_command("sheets riveted --fillable -o unused.pdf")
    run_command("sheets riveted --fillable -o returned-sheets/meg.pdf")
    fill_with_pdfium("returned-sheets/meg.pdf", {".name": "Hook"})
    remarks = [line for line in run_command("check").splitlines() if "is not read" in line]
    assert [line.partition("inventions = ")[2] for line in remarks] == [
        '["loot.csv"]',
        '["returned-sheets"]',
    ]
    write_test_file("campaign.toml", 'inventions = ["loot.csv", "returned-sheets"]')
    output = run_command("check")
    assert "2 inventions" in output and "is not read" not in output


def test_sheets_reports_unknown_inventor():
    write_test_file("campaign.toml", '[inventors."Black Meg".riveted]\ntrait = 12')
    assert "not a saved inventor" in run_command("sheets riveted --inventor 'Blak Meg'")
    assert "not a saved inventor" not in run_command("sheets riveted --inventor 'black meg'")
