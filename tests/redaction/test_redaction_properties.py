"""Any marker, in any source, with any spacing, emphasis or nesting, is withheld or is an error."""

import csv
import io
import json
import re
from itertools import count
from pathlib import Path
from random import Random

import pytest
from support import invoke_command, read_directory, read_html_text, run_command, write_test_file

SECRET = "XYZZY"
EXPLICIT_LABELS = ["GM", "DM", "Secret", "Spoiler", "GM note", "DM's notes", "GM only", "G.M."]
AMBIGUOUS_LABELS = ["Geheim", "Nur für den SL", "Notes du MJ", "Secreto", "Segredo", "GM Prep"]
ENCLOSURES = [
    ("%%", "%%"),
    ("<!--", "-->"),
    ("{>>", "<<}"),
    (">!", "!<"),
    ("[spoiler]", "[/spoiler]"),
    ("{{secret ", "}}"),
    ('<span class="secret">', "</span>"),
    ("<span hidden>", "</span>"),
    ("<SPAN STYLE='display : none'>", "</SPAN>"),
    ('<section id="secret-a1" class="secret">', "</section>"),
]
RANGES = [("<!-- gm -->", "<!-- /gm -->"), ("%% GM start %%", "%% GM end %%")]
EMPHASES = [("", ""), ("*", "*"), ("**", "**"), ("__", "__"), ("***", "***"), ("<b>", "</b>")]
PAGE_CONTEXTS = [
    "{}",
    "- {}",
    "1. {}",
    "> {}",
    "> [!note]\n> {}",
    "- A\n  - {}",
    "| A |\n|---|\n| {} |",
]
SAMPLE_COUNT = 12


class SampleGenerator:
    """Generates texts that each hide SECRET, and records the public text expected of each."""

    def __init__(self, seed, is_explicit):
        self._random = Random(seed)
        self._labels = EXPLICIT_LABELS + ([] if is_explicit else AMBIGUOUS_LABELS)
        self._ranges = [] if is_explicit else RANGES
        self._numbers = count()
        self.expected_texts = []

    def choose(self, items):
        return self._random.choice(items)

    def _generate_space(self):
        return self.choose(["", " ", "  ", "\N{NO-BREAK SPACE}"])

    def _generate_label(self):
        label = self.choose([str, str.upper, str.lower])(self.choose(self._labels))
        label = label.replace(" ", self.choose([" ", "  "]))
        opener, closer = self.choose(EMPHASES)
        space = self._generate_space()
        return self.choose([f"{opener}{label}{closer}{space}:", f"{opener}{label}:{closer}"])

    def _generate_enclosed(self, outer_text="", depth=0):
        if self._random.random() < 0.4:
            opener, closer = self.choose(["()", "[]"])
            opener += self._generate_space() + self._generate_label()
        else:
            # A comment ends at its first closer, so %% cannot nest in itself.
            pairs = [pair for pair in ENCLOSURES + self._ranges if pair[0][:2] not in outer_text]
            opener, closer = self.choose(pairs)
        content = SECRET
        if depth < 2 and self._random.random() < 0.5:
            content += f" {self._generate_enclosed(outer_text + opener, depth + 1)} {SECRET}"
        return f"{opener}{self._generate_space()}{content}{self._generate_space()}{closer}"

    def generate_text(self):
        number = next(self._numbers)
        before, after = f"Brass{number}", f"tin{number}"
        marker = self._generate_enclosed()
        text, expected = self.choose(
            [
                (f"{before} {marker} {after}", f"{before} {after}"),
                (f"{before} *{marker}* {after}", f"{before} {after}"),
                (f"{marker} {before} {after}", f"{before} {after}"),
                (f"{before} {after} {marker}", f"{before} {after}"),
                (
                    f"{before} {after}.  {self._generate_label()} {SECRET} {marker}",
                    f"{before} {after}",
                ),
            ]
        )
        self.expected_texts.append(expected)
        return text

    def generate_texts(self):
        return [self.generate_text() for _ in range(SAMPLE_COUNT)]


def format_csv(rows):
    output = io.StringIO()
    csv.writer(output).writerows(rows)
    return output.getvalue()


def write_campaign(generator):
    # In a word list, a line that starts with a label is a note, so each starts with a word.
    words = [(f"Cog. {text}",) for text in generator.generate_texts()]
    write_test_file("words.csv", format_csv([["Word"], *words]))
    write_test_file("omens.json", json.dumps(generator.generate_texts()))
    rows = [(f"Lamp {index}", text) for index, text in enumerate(generator.generate_texts())]
    write_test_file("items.csv", format_csv([["Name", "Does"], *rows]))
    blocks = [generator.choose(PAGE_CONTEXTS).format(text) for text in generator.generate_texts()]
    write_test_file("pages/town.md", "# Town\n\n" + "\n\nNext.\n\n".join(blocks))
    write_test_file(
        "campaign.toml",
        f"title = {json.dumps(generator.generate_text())}\n"
        'systems = ["riveted"]\nwords = "words.csv"\ninventions = ["items.csv"]\n'
        f'[prompts]\nOmens = "omens.json"\n'
        f"[riveted]\nhouse_rules = {json.dumps(generator.generate_texts())}\n"
        f"[inventors.{json.dumps(generator.generate_text())}.riveted]\ntrait = 12\n",
    )


@pytest.mark.slow
@pytest.mark.parametrize("is_explicit", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_marker_is_withheld_and_public_text_is_unchanged(seed, is_explicit):
    generator = SampleGenerator(seed, is_explicit)
    write_campaign(generator)
    result = invoke_command("build --no-pdf")
    if is_explicit:
        assert result.exit_code == 0, result.stderr
    else:
        assert result.exit_code == 1 and not Path("site").exists()
        table = re.search(r"(?s)\n\[secrets\]\n.*?\n\n", result.stderr)[0]
        write_test_file("campaign.toml", Path("campaign.toml").read_text(encoding="utf-8") + table)
        run_command("build --no-pdf")
    assert [name for name, data in read_directory("site").items() if SECRET.encode() in data] == []
    site_text = " ".join(read_html_text(path) for path in Path("site").rglob("*.html"))
    assert [text for text in generator.expected_texts if text not in site_text] == []
