"""How commands report ambiguous labels and withheld text, and redact campaign.toml."""

import json
import tomllib
from pathlib import Path

import pytest
from support import (
    ROOT,
    invoke_command,
    read_directory,
    run_command,
    run_failing_command,
    run_json_command,
    write_test_file,
)

AMBIGUOUS_RULE = '[riveted]\nhouse_rules = ["Rust spreads. Nur für den SL: XYZZY"]\n'


def extract_secrets_table(message):
    return "[secrets]\n" + message.partition("\n[secrets]\n")[2].partition("\n\n")[0]


def read_site():
    return b"".join(read_directory("site").values()).decode(errors="replace")


def test_config_strings_are_redacted():
    write_test_file("backers.txt", "A widow\nA bank\n")
    write_test_file("plots.txt", "XYZZY one\nXYZZY two\n")
    write_test_file(
        "campaign.toml",
        """title = "Brass Reef (GM: XYZZY)"
systems = ["riveted"]
currency = "crowns %%XYZZY%%"
seed = "tide <!-- XYZZY -->"
[riveted]
house_rules = [
  "A mast breaks. %%XYZZY%%",
  "GM: XYZZY",
]
[inventors."Ada [secret: XYZZY]".riveted]
trait = 12
[prompts]
"Backers (GM: XYZZY)" = "backers.txt"
"GM only" = "plots.txt"
""",
    )
    output = run_command("build --no-pdf")
    site = read_site()
    assert "XYZZY" not in site + output
    assert all(text in site for text in ("Brass Reef", "A mast breaks.", "Ada", "A widow"))
    assert "Withheld from players" in output and 'a labelled passage "GM" (line 8)' in output


def test_one_pasted_table_answers_every_source():
    config = (
        'words = "words.txt"\ninventions = ["items.csv"]\n'
        f'{AMBIGUOUS_RULE}[prompts]\n"Geheime Pläne" = "plots.txt"\n'
    )
    write_test_file(
        "campaign.toml", config + '[secrets]\nhide = ["Plans"]\nshow = ["secret door"]\n'
    )
    write_test_file("words.txt", "Cog (geheim: XYZZY)\nRod\n")
    write_test_file("plots.txt", "XYZZY (segreto: a)\nXYZZY two\n")
    write_test_file(
        "items.csv", 'Name,Does\nLamp,"Glows. Notes du ""MJ"": XYZZY"\nKey,Opens (secret door)\n'
    )
    write_test_file(
        "pages/town.md", "# Town\n\n## DM Wissen\n\nXYZZY\n\n### Oculto\n\n## dm wissen\n\nXYZZY\n"
    )
    message = run_failing_command("build --no-pdf")
    assert not Path("site").exists()
    assert f'"DM Wissen" (a section): 2 times, first in {Path("pages/town.md")}, line 3' in message
    table = extract_secrets_table(message)
    secrets = tomllib.loads(table)["secrets"]
    assert secrets["show"] == ["secret door"]
    assert set(secrets["hide"]) == {
        *("Plans", "Nur für den SL", "Geheime Pläne", "geheim", "segreto"),
        *('Notes du "MJ"', "DM Wissen", "Oculto"),
    }
    write_test_file("campaign.toml", config + table)
    run_command("build --no-pdf")
    site = read_site()
    assert "XYZZY" not in site and "Opens (secret door)" in site


def test_command_is_blocked_only_by_sources_that_it_publishes():
    write_test_file("campaign.toml", 'inventions = ["items.csv"]')
    write_test_file("items.csv", "Name,Does\nLamp,Glows (geheim: cursed)\n")
    write_test_file("pages/town.md", "# Town\n\n## DM Wissen\n\nA spy.\n")
    for command in ("odds mad-science", "draw", "gadget", "export --to csv"):
        run_command(command)
    for command in ("export --to csv --inventions", "cards", "kit"):
        message = run_failing_command(command)
        assert '"geheim"' in message and "DM Wissen" not in message
    message = run_failing_command("book")
    assert "DM Wissen" in message and '"geheim"' not in message


def test_word_list_without_campaign_explains_how_to_answer():
    write_test_file("words.txt", "Cog (geheim: cursed)\nRod\n")
    message = run_failing_command("draw --words words.txt --ideas 1")
    assert "words.txt, line 1" in message and "tinkerpress init" in message


def test_label_in_both_lists_is_an_error():
    write_test_file("campaign.toml", '[secrets]\nhide = ["GM Prep"]\nshow = ["gm prep"]')
    assert 'line 3: "gm prep" is in both' in run_failing_command("check")


def test_export_keeps_summary_out_of_its_data():
    write_test_file("campaign.toml", 'title = "Reef %%XYZZY%%"')
    result = invoke_command("export --to foundry")
    assert json.loads(result.stdout)["name"] == "Reef Ideas"
    assert "campaign.toml: a comment (line 1)" in result.stderr


@pytest.mark.slow
@pytest.mark.parametrize("command", ["kit --players 1", "cards --blank 1", "book --booklet"])
def test_print_command_summarises_withheld_text(command):
    write_test_file("campaign.toml", 'systems = ["riveted"]\ntitle = "Tinkerpress %%XYZZY%%"')
    assert "campaign.toml: a comment (line 2)" in run_command(command)


def test_check_prints_findings_first():
    write_test_file("campaign.toml", 'title = "Reef %%XYZZY%%"')
    assert run_command("check").startswith(
        "Withheld from players:\n  campaign.toml: a comment (line 1)"
    )
    assert list(run_json_command("check"))[:5] == [
        "ok",
        "problems",
        "ambiguous",
        "withheld",
        "remarks",
    ]
    write_test_file("campaign.toml", AMBIGUOUS_RULE)
    (finding,) = json.loads(invoke_command("check --json").stdout)["ambiguous"]
    assert (finding["label"], finding["line"]) == ("Nur für den SL", 2)


def test_example_campaign_has_no_ambiguous_label():
    assert run_json_command("check --campaign", ROOT / "examples/undermarket")["ambiguous"] == []


@pytest.mark.parametrize("name", ["words.txt", "words.csv"])
def test_word_list_line_that_starts_with_aside_is_a_note(name):
    write_test_file(name, "Rod\n(GM: remember) XYZZY %%a%% XYZZY\nPin (GM: a fake)\n")
    assert [item["word"] for item in run_json_command("check --words", name)["words"]] == [
        "Rod",
        "Pin",
    ]
