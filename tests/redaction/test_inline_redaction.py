"""Inline markers in a cell, a setting or a paragraph."""

import pytest
from tinkerpress.redaction import Location, Policy, Redactor, Source

LOCATION = Location("notes.md", 1)


@pytest.mark.parametrize("source", [Source.INVENTIONS, Source.PAGES])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(GM: cursed) Glows", "Glows"),
        ("The mayor (**GM:** a (bad) spy) waves.", "The mayor waves."),
        ("The mayor *( gm note : a spy)* waves.", "The mayor waves."),
        ("The mayor [DM's notes:: a [[spy]]].", "The mayor."),
        ("Glows.  GM: cursed. Badly.", "Glows."),
        ("Glows.GM:cursed", "Glows."),
        ("Glows - Secret: cursed", "Glows"),
        ("**Odo** rules. **Secret:** a spy.", "**Odo** rules."),
        ("Odo rules **Secret**: a spy.", "Odo rules"),
        ("Glows<br><b>GM only</b>: cursed", "Glows<br>"),
        ("- Hums\n- Secret: cursed\n- Leaks", "- Hums\n- Leaks"),
        ("- Hums\n- GM: the spies are:\n- Odo", "- Hums"),
        ("**GM note** a spy", ""),
        ("Odo is a spy #secret", ""),
        ("A %%b%% c <!-- d <!-- e --> f --> g", "A c g"),
        ("A || b || c >!d!< e [spoiler]f[/spoiler]", "A c e"),
        ("A {{secret b {{c}} d}} e {>>f<<}", "A e"),
        ('A <div class="secret">b <div>c</div> d</div> e', "A e"),
        ("A <span hidden>b</span> <i style='display: none'>c</i>.", "A."),
        ("<details><summary>GM only</summary>b</details>c", "c"),
    ],
)
def test_explicit_marker_is_removed(source, text, expected):
    redactor = Redactor(source)
    assert redactor.redact(text, LOCATION).public == expected
    assert redactor.withheld
    assert not redactor.ambiguous


@pytest.mark.parametrize(
    "text",
    [
        "Ask the GM before you open the secret door. The Hidden Blade is here.",
        "Range: 30 ft (or more). See [the secret door](secret.md) and [[Secret door]].",
        "**The Hidden Blade** is at https://example.org/#secret by 10:30.",
        "Secretary: Odo",
        "Write `%%` or `(GM: text)`.",
        "A (note: it hums) b",
    ],
)
def test_prose_is_unchanged(text):
    redactor = Redactor(Source.PAGES)
    assert redactor.redact(text, LOCATION).public == text
    assert not redactor.withheld + redactor.ambiguous


@pytest.mark.parametrize(
    ("source", "text", "label", "expected_if_hidden"),
    [
        (Source.PAGES, "Offen. Nur für den SL: ein Spion", "Nur für den SL", "Offen."),
        (Source.PAGES, "Odo (secretly a spy) waves", "secretly a spy", "Odo waves"),
        (Source.PAGES, "Odo (GM knows (why) he lies) waves", "GM knows", "Odo waves"),
        (Source.PAGES, "Odo (Secret! Job: spy) waves", "Secret", "Odo waves"),
        (Source.PAGES, "Odo is a spy (GM only).", "GM only", ""),
        (Source.PAGES, "GM: The door opens.\nAda: I run.", "GM", ""),
        (Source.PAGES, "Roll d%% for loot", "%% for loot", "Roll d"),
        (Source.PAGES, "Odo (GM: a spy", "(GM: a spy", "Odo"),
        (Source.PAGES, "Odo #geheim", "geheim", ""),
        (Source.PAGES, "A\n<!-- gm-only -->\nb\n<!-- /gm-only -->\nc", "gm-only", "A\n\nc"),
        (Source.PAGES, "A %%^Campaign:none%% b %%^End%% c", "^Campaign:none", "A c"),
        (Source.PAGES, "A %% GM start %% b %% GM end %% c", "GM start", "A c"),
        (Source.PAGES, 'A <p class="geheim">b</p> c', "geheim", "A c"),
        (Source.INVENTIONS, "Glows (note: hums)", "note", "Glows"),
    ],
)
def test_policy_resolves_ambiguous_label(source, text, label, expected_if_hidden):
    undecided = Redactor(source)
    assert undecided.redact(text, LOCATION).public == expected_if_hidden
    assert [finding.label for finding in undecided.ambiguous] == [label]
    hiding = Redactor(source, Policy(hide=(label.upper(),)))
    assert hiding.redact(text, LOCATION).public == expected_if_hidden
    showing = Redactor(source, Policy(show=(label,)))
    assert len(showing.redact(text, LOCATION).public) > len(expected_if_hidden)
    assert not hiding.ambiguous + showing.ambiguous


@pytest.mark.parametrize(
    ("source", "expected"), [(Source.PAGES, "Lamp (tin;) glows"), (Source.WORDS, "Lamp (tin;")]
)
def test_lead_in_inside_bracket(source, expected):
    assert Redactor(source).redact("Lamp (tin; GM: cursed) glows", LOCATION).public == expected


def test_show_does_not_override_explicit_marker():
    redactor = Redactor(Source.PAGES, Policy(show=("GM",)))
    assert redactor.redact("Odo (GM: a spy)", LOCATION).public == "Odo"


def test_finding_has_line_of_marker():
    redactor = Redactor(Source.PAGES)
    redactor.redact("A\nb\n%%c%%", Location("notes.md", 10))
    assert [finding.location.line for finding in redactor.withheld] == [12]
