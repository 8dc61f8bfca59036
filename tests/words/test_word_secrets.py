"""Secret markers in word lists and prompt tables are withheld, or are an error."""

import json
import random

import pytest
from support import (
    invoke_command,
    list_words,
    run_command,
    run_failing_command,
    run_json_command,
    write_test_file,
)
from tinkerpress.redaction import Redactor, Source
from tinkerpress.words.reading import load_word_list
from workbooks import write_workbook


def write_campaign(name, text, secrets=""):
    write_test_file(name, text)
    write_test_file("campaign.toml", f'words = "{name}"\n[secrets]\n{secrets}\n')


@pytest.mark.parametrize(
    ("name", "text", "label"),
    [
        ("a.txt", "Cog\nWax\n\n# GM notes\nXYZZY\n", "GM notes"),
        ("a.txt", "Cog\nWax\n// Nur SL\n# later\nXYZZY\n", "Nur SL"),
        ("a.txt", "Cog\nWax\nGM only:\nXYZZY\n", "GM only"),
        ("a.txt", "Cog\nWax\nGM only\nXYZZY\n", "GM only"),
        ("a.txt", "Cog\nWax\nSecret items\nXYZZY\n", "Secret items"),
        ("a.txt", "Cog\nWax\n--- Secretos ---\nXYZZY\n", "Secretos"),
        ("a.txt", "Cog\nWax\n\nSpoilers\n=====\nXYZZY\n", "Spoilers"),
        ("a.txt", "Cog\n[secret]\nXYZZY\n[stuff]\nWax\n", "secret"),
        ("a.txt", "Cog\nXYZZY (hidden)\nWax\n", "hidden"),
        ("a.csv", "Word,Weight\nCog,1\nWax,1\nGeheim,\nXYZZY,1\n", "Geheim"),
        ("a.csv", "Word,Category\nCog,\nXYZZY,GM only\nWax,\n", "GM only"),
        ("a.csv", "form,stuff,Geheimnis\nCog,Wax,XYZZY\n", "Geheimnis"),
        ("a.csv", "Word,Is secret\nCog,FALSE\nXYZZY,TRUE\nWax,\n", "Is secret"),
        ("a.csv", "Word,Revealed\nCog,x\nXYZZY,\nWax,x\n", "Revealed"),
        ("a.csv", "d3,Word,Status\n1,Cog,built\n2,XYZZY,Hidden\n3,Wax,\n", "Hidden"),
        ("a.md", "# Junk\n\nCog\nWax\n\n## Secretos\n\nXYZZY\n", "Secretos"),
        ("a.md", "- Cog\n- Wax\n\nNotes du MJ:\n\n- XYZZY\n", "Notes du MJ"),
        ("a.json", '{"form": ["Cog", "Wax"], "secrets": ["XYZZY"]}', "secrets"),
    ],
)
def test_ambiguous_label_is_an_error_until_answered(name, text, label):
    write_campaign(name, text)
    for command in ("draw --ideas 1", "export --to csv"):
        message = run_failing_command(command)
        assert f'"{label}"' in message and "XYZZY" not in message
    write_campaign(name, text, f'hide = ["{label}"]')
    assert list_words() == ["Cog", "Wax"]
    write_campaign(name, text, f'show = ["{label}"]')
    assert any("XYZZY" in word for word in list_words())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Cog ^2 (GM: XYZZY)\n**GM:** XYZZY\nWax\n"),
        ("a.txt", "Cog\nWax\n# GM notes\n# XYZZY\n"),
        ("a.md", "- Cog -- GM: XYZZY\n- Wax - Secret: XYZZY\n"),
        ("a.txt", "1\tCog # XYZZY\n2\tWax\n"),
        ("a.txt", "1. Cog\n2. Secret: XYZZY\n3. Wax\n"),
        ("a.csv", "1|Cog ### XYZZY\n2|Wax###XYZZY\n"),
        ("a.csv", "Junk,,\n#,Word,GM notes\n1,Cog,XYZZY\n2,Wax,\n"),
        ("a.csv", "Word,Spielleiter\nCog,XYZZY\nWax,XYZZY\n"),
        ("a.md", "- Cog\n- XYZZY #secret\n- Wax #junk\n"),
        ("a.md", "- Cog\n- Wax\n\nGM note: the culprits are:\n\n- XYZZY\n"),
        ("a.md", "## GM notes\n- XYZZY\n### More\n- XYZZY 2\n## Junk\n- Cog\n- Wax\n"),
        ("a.md", '- Cog\n\n<section class="secret">\n\n- XYZZY\n\n</section>\n\n- Wax'),
    ],
)
def test_explicit_marker_is_withheld(name, text):
    write_campaign(name, text)
    assert list_words() == ["Cog", "Wax"]
    assert "XYZZY" not in run_command("export --to csv")


def test_words_about_secrets_are_public():
    words = ["Keeper", "Secret", "Hidden Door", "The Master", "Private", "Kite"]
    for name, separator in (("a.txt", "\n"), ("a.md", "\n- ")):
        write_campaign(name, separator.join(["# The GM's junk", *words]))
        assert list_words() == words


def test_short_row_beside_private_column_is_an_error():
    message = run_failing_command(
        "check --words", write_test_file("a.csv", "Word,Category,Secret\nCog\nWax,XYZZY\n")
    )
    assert "line 3" in message and "too few cells" in message


@pytest.mark.parametrize(
    ("name", "text", "label"),
    [
        ("a.txt", "# GM only\nXYZZY\n", "GM only"),
        ("a.md", "# GM notes\n- XYZZY\n", "GM notes"),
        ("a.json", '{"hidden": true, "things": ["XYZZY"]}', "hidden"),
        ("a.json", '{"about": "Junk", "secrets": ["XYZZY"]}', "secrets"),
    ],
)
def test_fully_withheld_list_names_its_label(name, text, label):
    assert f'"{label}"' in run_failing_command(
        "draw --ideas 1 --words", write_test_file(name, text)
    )


def test_only_tab_with_secret_name_is_an_error():
    assert '"Geheim"' in run_failing_command(
        "check --words", write_workbook("a.xlsx", Geheim=[["XYZZY"]])
    )


def test_prompt_table_is_redacted():
    write_test_file("a.txt", "It leaks (GM: XYZZY).\nIt hums. Secret: XYZZY\n")
    write_test_file("campaign.toml", '[prompts]\nDrawbacks = "a.txt"\n')
    drawbacks = {gadget["drawback"] for gadget in run_json_command("gadget --count 9")["gadgets"]}
    assert drawbacks == {"It leaks.", "It hums."}
    write_test_file("a.txt", "It leaks.\n\n# GM notes\nXYZZY\n")
    assert '"GM notes"' in invoke_command("gadget").output


LABELS = ["GM", "gm note", "DM", "GM only", "Secret", "SPOILER", "Spielleiter", "MJ", "Secreto"]
MARKERS = [
    *(" ({label}: {text})", " [{label}: {text}]", " ({label}: {text} (really))"),
    *(" %%{text}%%", " <!-- {text} -->", ' <span class="secret">{text}</span>'),
    *(" ({label}: %%{text}%% {text})", " ### {text}"),
]
SERIALIZERS = {
    "lines.txt": lambda cells: "\n".join(cells),
    "rolls.txt": lambda cells: "".join(f"{n}. {cell}\n" for n, cell in enumerate(cells, 1)),
    "tabs.txt": lambda cells: "".join(f"{n}\t{cell}\n" for n, cell in enumerate(cells, 1)),
    "list.md": lambda cells: "".join(f"- {cell}\n" for cell in cells),
    "table.md": lambda cells: "|Word|Weight|\n|-|-|\n" + "".join(f"|{c}|1|\n" for c in cells),
    "table.csv": lambda cells: "Word,Weight\n" + "".join(f"{cell},1\n" for cell in cells),
    "array.json": json.dumps,
    "foundry.json": lambda cells: json.dumps(
        {"results": [{"description": c, "range": [n, n]} for n, c in enumerate(cells, 1)]}
    ),
}


@pytest.mark.parametrize("source", [Source.WORDS, Source.PROMPTS])
@pytest.mark.parametrize("name", SERIALIZERS)
def test_any_marker_is_withheld_and_public_words_are_unchanged(name, source):
    generator = random.Random(name)
    words = ["Cog", "Tin Ear", "Wax", "Rod"]
    for _ in range(40):
        cells = list(words)
        for index in generator.sample(range(len(words)), generator.randint(1, 3)):
            emphasis = generator.choice(["", "*", "**", "__"])
            before, after = generator.choices(["", " "], k=2)
            label = f"{before}{emphasis}{generator.choice(LABELS)}{emphasis}{after}"
            cells[index] += generator.choice(MARKERS).format(label=label, text="XYZZY")
        redactor = Redactor(source)
        word_list = load_word_list(write_test_file(name, SERIALIZERS[name](cells)), redactor)
        assert [word.text for word in word_list.words] == words, cells
        assert redactor.withheld or redactor.ambiguous, cells
