"""Reading a custom system's file: errors, limits, secrets, starters, and campaign settings."""

from pathlib import Path

import click
import pytest
from custom_support import CLOCK, TRIAL, load_system, read_starter, write_campaign
from support import ROOT, run_command, run_failing_command, run_json_command, write_test_file
from tinkerpress.campaign.custom_systems import RESERVED_SITE_NAMES
from tinkerpress.cli import main
from tinkerpress.cli.campaigns import STARTERS
from tinkerpress.engine.options import RESERVED_OPTION_KEYS
from tinkerpress.pages.specs import SHARED_PAGES


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("time = 5", "tiem = 5", "tiem is not a key here. Did you mean time?"),
        ('"sum + bonus"', '"sum + bonsu"', "Did you mean bonus?"),
        ('goto = "proof"', 'goto = "prof"', "Did you mean proof?"),
        ("successes = 2", "sucesses = 2", "Did you mean successes?"),
        ('"Drawbacks"', '"Drawback"', "Did you mean drawbacks?"),
        ('"failed"', '"fialed"', "Did you mean failed?"),
        ('"total >= 6"', '"total = 6"', "To compare, write =="),
        ('"sum + bonus"', '"sum / 2"', "Write // to divide"),
        ('"sum + bonus"', '"bonus.real"', "is not allowed"),
        ('"sum + bonus"', '"total + 1"', "total is not available here"),
        ('"price / 2"', '"sum"', "sum is not available here"),
        ('"1d20"', '"1d20+3"', "A modifier goes in total"),
        ('"1d20"', '"31d20"', "from 1 to 30"),
        ('"1d20"', '"1d1001"', "from 2 to 1,000"),
        ("default = 15", "default = 26", "from 10 to 25"),
        ('id = "buy"', 'id = "Buy it"', 'Write "buy-it"'),
        ('{ label = "Odd"', '{ when = "total < 6", label = "Odd"', "last outcome"),
        ('{ when = "total >= 6", ', "{ ", "the ones after it are unreachable"),
        ("[inputs.price]", "[inputs.count]", "already has a meaning"),
        ("[inputs.price]", "[inputs.paper]", "--paper is already an option"),
        ('title = "Buy"', 'text = "## GM only"\ntitle = "Buy"', "cannot have a heading"),
        ('title = "Buy"', 'text = "> [!secret]"\ntitle = "Buy"', "or a callout"),
        ('"price / 2"', '"price / (25 - dc)"', "divides by zero when dc is 25"),
        ('"sum - failures"', '"sum // (2 - failures)"', "divides by zero when failures is 2"),
        ('"price / 2"', '"1 / (price - 100000) + 1"', "when price is 100000"),
        ('"price / 2"', '"bonus"', "is negative when bonus is -2"),
        ('"total > dc - 10"', '"total > dc"', 'The outcome "Bad" is unreachable'),
        ('"total >= 6"', '"total >= 13"', 'The outcome "Sound" is unreachable'),
        (
            "[endings.scrap]",
            '[endings.lost]\nlabel = "L"\n[endings.scrap]',
            '"lost" is unreachable',
        ),
    ],
)
def test_check_gives_the_line_and_a_hint(old, new, expected):
    write_campaign(TRIAL.replace(old, new, 1))
    line_number = TRIAL[: TRIAL.index(old)].count("\n") + 1
    lines = run_failing_command("check").splitlines()
    assert any(f"mine.toml, line {line_number}: In " in line and expected in line for line in lines)


def test_division_by_a_track_value_that_cannot_occur_is_no_error():
    write_campaign(TRIAL.replace('"sum - failures"', '"sum // (3 - failures)"'))
    assert "No problems" in run_command("check")


def test_unreachable_step():
    write_campaign(TRIAL.replace('title = "Buy"', 'title = "Buy"\ngoto = "proof"'))
    assert '"build" is unreachable' in run_failing_command("check")


def test_odds_reports_division_by_zero_only_for_the_given_inputs():
    write_campaign(TRIAL.replace('"price / 2"', '"price / (dc - 10)"'))
    assert run_json_command("odds mine")["mean_cost"] == 40
    assert "In steps.cost" in run_failing_command("odds mine --dc 10")


def test_state_count_above_limit_is_an_error():
    write_campaign(TRIAL.replace("size = 3", "size = 5000"))
    assert "100,000 states" in run_failing_command("odds mine")


@pytest.mark.parametrize("name", ["gurps", "gallery", "theme", "inventions"])
def test_colliding_id_is_an_error(name):
    write_test_file(f"{name}.toml", TRIAL)
    write_test_file("campaign.toml", f'title = "T"\nsystems = ["{name}.toml"]')
    assert "line 2: In systems, the id of" in run_failing_command("check")


def test_reserved_names_cover_every_option_and_page():
    context = click.Context(main)
    params = [
        param for name in ("odds", "sheets") for param in main.get_command(context, name).params
    ]
    flags = [flag for param in params for flag in param.opts if flag.startswith("--")]
    assert {flag[2:].replace("-", "_") for flag in flags} <= set(RESERVED_OPTION_KEYS)
    assert {page.name for page in SHARED_PAGES} <= set(RESERVED_SITE_NAMES)


def test_invalid_file_causes_no_errors_in_its_settings():
    write_campaign("name = ", '[mine]\ncurrency = "£"\n[inventors.Ada.mine]\nbonus = 1')
    assert "campaign.toml" not in run_failing_command("check")


def test_saved_inventor_and_currency():
    write_campaign(TRIAL, '[mine]\ncurrency = "£"\n[inventors.Ada.mine]\nbonus = 2\ndc = 18')
    expected = run_command("odds mine --bonus 2 --dc 18")
    assert run_command("odds mine.toml --inventor ada") == expected
    assert "£200" in expected


def test_choice_that_is_named_like_a_builtin_system():
    write_campaign(CLOCK.replace("Large", "d20"))
    Path("elsewhere").mkdir()
    assert run_json_command("odds mine --size d20 --campaign .")["system"] == "mine"


@pytest.mark.parametrize(
    "text",
    [
        "Pay up. (GM: xyzzy)",
        "Pay up. %% xyzzy %%",
        "Pay up.\\n\\nGM only: xyzzy\\nand xyzzy",
        "Pay up.\\n\\n**GM only:**\\n\\n- xyzzy\\n- xyzzy",
        "Pay up.\\n\\nGM only: xyzzy\\n\\n- xyzzy",
        "Pay up.\\n\\n**GM only**\\n\\nxyzzy",
    ],
)
def test_secret_text_is_withheld(text):
    system = load_system(
        TRIAL.replace('title = "Buy"', f'title = "Buy (GM: xyzzy)"\ntext = "{text}"')
    )
    step = system.procedure.steps["buy"]
    assert (step.title, step.text) == ("Buy", "Pay up.")


@pytest.mark.parametrize("name", STARTERS)
def test_starter_plays_in_a_new_campaign(name):
    run_command(f"init new --starter {name}")
    assert f"  {name}, standard rules" in run_command("check --campaign new")
    assert run_json_command(f"odds {name} --campaign new")["possible"]


def test_starter_changes_nothing_in_an_existing_campaign():
    config = write_test_file("campaign.toml", 'title = "Ours"')
    assert 'add "single-roll.toml" to systems' in run_command("init . --starter single-roll")
    assert Path("single-roll.toml").read_text() == read_starter("single-roll")
    assert "exists already" in run_failing_command("init . --starter single-roll")
    assert config.read_text() == 'title = "Ours"'
    assert 'Add "single-roll.toml" to systems' in run_failing_command("odds single-roll")


def test_system_in_the_manual_is_valid():
    page = (ROOT / "docs/custom-systems.md").read_text(encoding="utf-8")
    write_campaign(page[page.index("format = 1") :].partition("```")[0])
    assert "No problems" in run_command("check")
