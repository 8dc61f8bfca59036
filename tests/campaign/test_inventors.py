"""Saved inventors: their numbers are read, checked and used just as typed ones are."""

import random
from pathlib import Path

import pytest
from support import (
    invoke_command,
    run_command,
    run_failing_command,
    run_json_command,
    write_test_file,
)
from tinkerpress.campaign import party
from tinkerpress.campaign.loader import load_campaign
from tinkerpress.systems import BUILTIN_SYSTEMS

PARTY = """\
[inventors."Ada Vane".mad-science]
cha = 1
int = 2
lab = 2000
magic_user = true

[inventors."Ada Vane".gurps]
skill = 18

[inventors."Dr. Okoro".d20]
ranks = 8
bonus = 11
dc = 18

[inventors.Quill.riveted]
"""


@pytest.fixture
def campaign():
    write_test_file("campaign.toml", PARTY)
    diagnostics = []
    loaded = load_campaign(Path(), diagnostics)
    assert diagnostics == []
    return loaded


@pytest.mark.parametrize(
    ("saved", "typed"),
    [
        (
            "mad-science --inventor 'ada  VANE'",
            "mad-science --cha 1 --int 2 --lab 2000 --magic-user",
        ),
        (
            "mad-science --inventor 'Ada Vane' --cha 0 --no-magic-user",
            "mad-science --int 2 --lab 2000",
        ),
        ("gurps --inventor 'Ada Vane' --price 2000", "gurps --skill 18 --price 2000"),
        ("d20 --inventor 'Dr. Okoro'", "d20 --ranks 8 --bonus 11 --dc 18"),
        ("d20 --inventor 'Dr. Okoro' --price 50", "d20 --ranks 8 --bonus 11 --price 50"),
        ("riveted --inventor Quill --trait 9", "riveted --trait 9"),
    ],
)
def test_saved_options_match_typed_options(campaign, saved, typed):
    assert run_json_command(f"odds {saved}") == run_json_command(f"odds {typed}")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("gurps --inventor Ada", "Those saved for gurps are: Ada Vane."),
        ("d20 --inventor Quill", '[inventors."Quill".d20]'),
        ("gurps --inventor 'Ada Vane'", "--price"),
        ("riveted --inventor Quill", "--trait"),
    ],
)
def test_missing_inventor_or_option_is_reported(campaign, line, expected):
    assert expected in run_failing_command(f"odds {line}")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "[inventors.Ada.mad-science]\n\ncha = 21",
            "line 3: Ada: cha cannot be 21. It must be a whole number from -20 to 5.",
        ),
        ("[inventors.Ada.mad-science]\ncha = true", "line 2: Ada: cha cannot be true."),
        ("[inventors.Ada.mad-science]\ntinker = 6", "true or false"),
        ("[inventors.Ada.mad-science]\nlab = nan", "line 2: Ada: lab cannot be"),
        (
            "[inventors.Ada.mad-science]\nchar = 1",
            "line 2: Ada: char is not an option of mad-science. Did you mean cha?",
        ),
        ("[inventors.Ada.mad-science]\nmagic-user = true\nmagic_user = false", "set twice"),
        (
            '[inventors."Dr. Vane".d20]\nbonus = 2\nranks = 0',
            "line 3: Dr. Vane: Technical work needs ranks of at least 1.",
        ),
        (
            "[inventors.Ada.d20]\nranks = 2\ndc = 18\nprice = 5",
            "line 4: Ada: That price is DC 2, but dc is 18.",
        ),
        (
            "[d20.interval.novice]\nranks = 3\n[inventors.Ada.d20]\nranks = 2",
            "line 4: Ada: Technical work needs ranks of at least 3",
        ),
        (
            "[inventors.Ada.grups]\nskill = 1",
            'line 1: Ada: "grups" is not a system. Did you mean gurps?',
        ),
        ("[inventors.Dr.Vane.gurps]\nskill = 1", '[inventors."Dr. Vane".'),
        ("[inventors.Ada]\ncha = 1", "line 2: Ada: cha is not under a system."),
        ("[inventors.Ada.gurps]\nrules = 'wiki'", "Set variants under [gurps]."),
        ("[inventors.Ada.d20]\n[inventors.ADA.gurps]", "ADA is saved twice"),
        ("inventors = ['Ada']", "line 1: inventors is a heading"),
        ("[inventor.Ada.d20]", "Did you mean inventors?"),
    ],
)
def test_inventor_error_has_line_and_hint(text, expected):
    write_test_file("campaign.toml", text)
    (message,) = run_failing_command("check").splitlines()
    assert "campaign.toml" in message and expected in message


@pytest.mark.parametrize("key", ["cha", "int"])
@pytest.mark.parametrize("score", [6, 10, 16])
def test_ability_score_is_rejected_as_modifier(key, score):
    assert "modifier, not the score" in run_failing_command(f"odds mad-science --{key} {score}")
    write_test_file("campaign.toml", f"[inventors.Ada.mad-science]\n{key} = {score}")
    assert "modifier, not the score" in run_failing_command("check")


@pytest.mark.parametrize("system", BUILTIN_SYSTEMS)
def test_saved_and_typed_values_have_same_validation(system):
    required = {
        "gurps": "skill = 14\nprice = 50",
        "riveted": "trait = 9",
        "d20": "ranks = 3\ndc = 9",
    }
    base = dict(line.split(" = ") for line in required.get(system, "").splitlines())
    rng = random.Random(system)
    options = [
        option
        for option in BUILTIN_SYSTEMS[system].options.values()
        if option.value_type is not bool
    ]
    for option in options:
        boundary_values = [
            int(end) + step for end in (option.minimum, option.maximum) if end for step in (-1, 1)
        ]
        for value in rng.sample([*boundary_values, 0, 2.5, '"huge"', '"easy"', '"$1,000"'], 3):
            values = base | {option.key: str(value)}
            flags = [f"--{k.replace('_', '-')}=" + text.strip('"') for k, text in values.items()]
            write_test_file("campaign.toml", "")
            typed = invoke_command(f"odds {system}", *flags)
            saved = "\n".join(f"{key} = {text}" for key, text in values.items())
            write_test_file("campaign.toml", f"[inventors.A.{system}]\n{saved}")
            assert (invoke_command("draw").exit_code == 0) == (typed.exit_code == 0), values


def test_sheet_without_job_has_only_personal_values(campaign):
    ada, okoro, quill = campaign.inventors

    def prefill_sheet(inventor, system, **typed):
        prefilled = party.prefill_for_inventor(
            inventor, BUILTIN_SYSTEMS[system], campaign.get_rules(system), typed
        )
        return {
            field: text for field, text in prefilled.entries.items() if text
        }, prefilled.idea_count

    entries, _ = prefill_sheet(ada, "gurps")
    assert (entries["inventor"], entries["skill"]) == ("Ada Vane", 18)
    assert not {"price", "concept", "prototype", "facilities", "attempt"} & set(entries)
    assert prefill_sheet(quill, "riveted") == ({"inventor": "Quill"}, 0)
    entries, ideas = prefill_sheet(ada, "mad-science")
    assert (ideas, entries["ideas"], entries["charisma"]) == (9, 9, "+1")
    assert "abhorrent" not in entries
    assert prefill_sheet(okoro, "d20")[0]["points"] == "66"
    assert prefill_sheet(okoro, "d20", dc=10)[0]["points"] == "12"


def test_inventor_odds_match_odds_command(campaign):
    ada, okoro, quill = campaign.inventors
    assert (
        party.compute_inventor_odds(
            quill, BUILTIN_SYSTEMS["riveted"], campaign.get_rules("riveted")
        )
        is None
    )
    odds = party.compute_inventor_odds(ada, BUILTIN_SYSTEMS["gurps"], campaign.get_rules("gurps"))
    average = dict(zip(odds.headings, odds.rows[1], strict=True))
    assert average["Item"] == "Average, $2,000"
    assert f"costs {average['Typical cost']}" in run_command("odds gurps --skill 18 --price 2000")
    odds = party.compute_inventor_odds(okoro, BUILTIN_SYSTEMS["d20"], campaign.get_rules("d20"))
    assert odds.rows[0] == ["As saved", "66", "3.6", "3.6 days", "20%"]
