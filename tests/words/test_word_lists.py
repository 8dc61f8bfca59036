"""Parsing and exporting word lists in each supported format."""

import json
import tracemalloc
from datetime import date
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import (
    invoke_command,
    run_command,
    run_failing_command,
    run_json_command,
    write_test_file,
)
from tinkerpress.errors import UserError
from tinkerpress.formats.table_rows import format_safe_csv
from tinkerpress.redaction import Location, Policy, Redactor, Source
from tinkerpress.words.interpreter import normalize_text
from tinkerpress.words.reading import load_word_list
from tinkerpress.words.wordlist import Word
from workbooks import write_workbook


def write_and_summarize(name, text):
    return summarize_words(write_test_file(name, text))


def summarize_words(path):
    words = run_json_command("check --words", path)["words"]
    return " | ".join(
        word["word"]
        + f" ×{word['weight']}" * (word["weight"] > 1)
        + f" ({word['category']})" * bool(word["category"])
        for word in words
    )


UNWEIGHTED = "Cog | Tin Ear | Wax"
WEIGHTED = "Cog ×3 | Tin Ear ×2 | Wax"
CATEGORIZED = "Cog (form) | Wax (stuff)"
FOUNDRY_RESULTS = [
    {"text": "<p>Tin <b>Ear</b></p>", "range": [4, 5], "weight": 1},
    {"name": "Cog", "description": "<p>A wheel.</p>", "range": [1, 3], "weight": 9},
    {"name": "", "description": "<p>Wax</p>", "range": [6, 6]},
]
ROLL20_SCRIPT = """!import-table --Junk --show
!import-table-item --Junk --Cog --3 --https://example.org/cog.png
!import-table-item --Junk --Tin<%%32%%>Ear --2 --
!import-table-item --Junk --Wax --1 --
"""


def make_foundry_json(*texts, formula=""):
    results = [{"text": text, "range": [n, n]} for n, text in enumerate(texts, 1)]
    return json.dumps({"formula": formula, "results": results})


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.txt", "\ufeffCog\r\nTin\u00a0Ear \r\n\r\nWax", UNWEIGHTED),
        ("a.txt", "# mine\nCog\nTin Ear\nWax\n", UNWEIGHTED),
        ("a.txt", "Workshop words\n\nCog\nTin Ear\nWax\n", UNWEIGHTED),
        ("a.txt", "Junk\n====\n- Cog\n- Tin Ear\n- Wax\n", UNWEIGHTED),
        ("a.txt", "Junk (d4)\n\n1. Cog\n2) Tin Ear\n3 - Wax", UNWEIGHTED),
        ("a.txt", "Cog, Tin Ear, Wax\n", UNWEIGHTED),
        ("a.txt", "```\nCog\nTin Ear\nWax\n```\n", UNWEIGHTED),
        ("a.txt", "10 Foot Pole\nWax, Molten\n2d6 Rats\n", "10 Foot Pole | Wax, Molten | 2d6 Rats"),
        ("a.txt", "{{ x }}\n<b>\n=1+1\n", "{{ x }} | <b> | =1+1"),
        ("a.txt", "[form]\nCog\n\n[stuff]\nWax\n", CATEGORIZED),
        ("a.txt", "1-3\tCog\n4–5\tTin Ear\n6\tWax\n", WEIGHTED),
        ("a.txt", "Cog\t1-3\nTin Ear\t4-5\nWax\t6\n", WEIGHTED),
        ("a.txt", "1 - 3 Cog\n4 to 5: Tin Ear\n6. Wax\n", WEIGHTED),
        ("a.txt", "0-2 Cog\n3-4 Tin Ear\n5 Wax\n", WEIGHTED),
        ("a.txt", "1-7 Cog\n8-0 Wax\n", "Cog ×7 | Wax ×3"),
        ("a.txt", "Roll 2d6\n2-6 Cog\n7 Tin Ear\n8-12 Wax\n", "Cog ×15 | Tin Ear ×6 | Wax ×15"),
        ("a.txt", "11-26 Cog\n31-66 Wax\n", "Cog ×12 | Wax ×24"),
        ("a.txt", "1 Cog\n2 Tin Ear\n3 Wax\n4 Roll again\n", UNWEIGHTED),
        ("a.csv", 'Word\nCog\n"Tin Ear"\nWax\n', UNWEIGHTED),
        ("a.txt", "1. Cog 3. Wax\n2. Tin Ear 4. Tar\n", f"{UNWEIGHTED} | Tar"),
        ("a.txt", "1\nCog\n2\nTin Ear\n3\nWax\n", UNWEIGHTED),
        ("a.txt", "a) Cog\nb) Tin Ear\nc) Wax\n", UNWEIGHTED),
        ("a.md", "- [ ] Cog\n- [x] Tin Ear\n- [ ] Wax\n", UNWEIGHTED),
        ("a.md", "- form\n  - Cog\n- stuff\n  - Wax\n", CATEGORIZED),
        ("a.csv", "Noun,Notes\nCog,old\nWax,\n", "Cog (Noun) | Wax (Noun)"),
        ("a.csv", "d6,Description\n1-3,Cog\n4-5,Tin Ear\n6,Wax\n", WEIGHTED),
        ("a.csv", "Tar,form\nCog,form\nWax,stuff\n", f"Tar (form) | {CATEGORIZED}"),
        ("a.json", '{"results": [{"text": "@UUID[Item.a]{Cog}", "range": [1, 1]}]}', "Cog"),
        ("a.csv", "Cog,3\nTin Ear,2\nWax,1\n", WEIGHTED),
        ("a.csv", "My list;;\n;;\nWEIGHT;Notes;word\n3;x;Cog\n;;\n2;;Tin Ear\n;y;Wax\n", WEIGHTED),
        ("a.csv", "sep=;\nFrom;To;Result\n1;3;Cog\n4;5;Tin Ear\n6;6;Wax\n", WEIGHTED),
        ("a.csv", "#,Word,Weight\n1,Cog,3\n2,Tin Ear,2\n3,Wax,1\n", WEIGHTED),
        ("a.csv", "Roll,Word,Category\n1,Cog,form\n2,Wax,stuff\n", CATEGORIZED),
        ("a.csv", "form,stuff\nCog,Wax\n,Tar\n", f"{CATEGORIZED} | Tar (stuff)"),
        (
            "a.csv",
            "Cog,form\nWax,stuff\nTar,stuff\nOil,stuff\n",
            f"{CATEGORIZED} | Tar (stuff) | Oil (stuff)",
        ),
        ("a.csv", "d4,1,2\n1,Cog,Tin Ear\n2,Wax,\n", UNWEIGHTED),
        ("a.md", "# Junk\n\nRoll once.\n\n1. Cog\n1. *Tin Ear*\n1. Wax\n", UNWEIGHTED),
        (
            "a.md",
            "| d100 | Word |\n|-|-|\n| 01–60 | **Cog** |\n| 61-00 | Wax |\n| | |",
            "Cog ×60 | Wax ×40",
        ),
        (
            "a.md",
            "| | | | |\n|-|-|-|-|\n|d3|Word|d3|Word|\n|1|Cog|3|Wax|\n|2|Tin Ear|||",
            UNWEIGHTED,
        ),
        ("a.json", json.dumps({"formula": "1d6", "results": FOUNDRY_RESULTS}), WEIGHTED),
        ("a.json", json.dumps({"formula": "1d7", "results": FOUNDRY_RESULTS}), WEIGHTED),
        (
            "a.json",
            make_foundry_json("[[/r 2d4 # rats]] rats", "<![x", "a <b"),
            "2d4 rats | <![x | a <b",
        ),
        ("a.json", '["Cog", "Tin Ear", "Wax"]', UNWEIGHTED),
        ("a.json", '["Word", "1-2 Punch", "# 1"]', "Word | 1-2 Punch | # 1"),
        ("a.json", '{"Cog": 3, "Tin Ear": 2, "Wax": 1}', WEIGHTED),
        ("a.json", '{"form": ["Cog"], "stuff": ["Wax"]}', CATEGORIZED),
        ("a.json", '[{"name": "Cog", "weight": 2}, {"name": "Wax"}]', "Cog ×2 | Wax"),
        # A first line that resembles a title or a heading.
        ("a.txt", "Name\nCog\nWax\n", "Name | Cog | Wax"),
        ("a.txt", "Bad Ideas\nCog\nWax\n", "Bad Ideas | Cog | Wax"),
        ("a.txt", "Last Words\n\nCog\n\nWax\n", "Last Words | Cog | Wax"),
        ("a.txt", "[a]\nCog\n\n[b]\nWord\nWax\n", "Cog (a) | Word (b) | Wax (b)"),
        ("a.txt", "Dagger (1d4)\nAxe (1d8)\n", "Dagger (1d4) | Axe (1d8)"),
        ("a.txt", "Text ^1\n1-2 Punch ^1\nE=mc^2\n", "Text | 1-2 Punch | E=mc^2"),
        ("a.txt", "Name, Cog, Wax\n", "Name | Cog | Wax"),
        ("a.txt", "Paris, 1889\n1,000 Bees\n", "Paris, 1889 | 1,000 Bees"),
        ("a.txt", "d3 Under the bench\nCog\nTin Ear\nWax\n", UNWEIGHTED),
        ("a.md", "| Part |\n|-|\n| Cog |\n| Tin Ear |\n| Wax |", UNWEIGHTED),
        ("a.csv", "Nouns,Names\nCog,Ada\n", "Cog (Nouns) | Ada (Names)"),
        ("a.csv", "form,drawback\nCog,Wax\n", "Cog (form) | Wax (drawback)"),
        # Weights and dice.
        ("a.txt", "Cog, 3\nTin Ear, 2\nWax\n", WEIGHTED),
        ("a.txt", "Cog, 3\nTin Ear, 2\nWax, 1\nTotal, 6\n", WEIGHTED),
        ("a.txt", "1 Ring\nCog\n2 Faces\nWax\n", "1 Ring | Cog | 2 Faces | Wax"),
        ("a.md", "- 1 Ring\n- 2 Faces\n", "1 Ring | 2 Faces"),
        ("a.txt", "Cog,3\nTin Ear,2\nWax\n", WEIGHTED),
        ("a.txt", "Cog ^3\nTin Ear^2\nWax\n", WEIGHTED),
        ("a.md", "- Cog, 3\n- Tin Ear, 2\n- Wax, 1\n", WEIGHTED),
        ("a.md", "- 1-3 Cog\n- 4-5 Tin Ear\n- 6 Wax\n", WEIGHTED),
        ("a.txt", "junk\n  Cog^3\n  // fresh\n  Tin Ear^2\n  Wax\n", WEIGHTED),
        ("a.txt", ROLL20_SCRIPT, WEIGHTED),
        ("a.csv", "Word,Chance\nCog,75%\nWax,25%\nTotal,100%\n", "Cog ×75 | Wax ×25"),
        ("a.csv", "Word;Chance\nCog;0,875\nWax;0,125\n", "Cog ×875 | Wax ×125"),
        ("a.csv", "Word,Weight\nCog,3\nTin Ear,2\nWax,1\n,6\n", WEIGHTED),
        ("a.csv", "Word,Price\nCog,30\nTin Ear,2\nWax,1\n", UNWEIGHTED),
        ("a.csv", "Result,Word\n1-3,Cog\n4-5,Tin Ear\n6,Wax\n", WEIGHTED),
        ("a.csv", "Word,On\nCog,1-3\nTin Ear,4-5\nWax,6\n", WEIGHTED),
        ("a.csv", "1,3,Cog\n4,5,Tin Ear\n6,6,Wax\n", WEIGHTED),
        ("a.csv", ",Word,Weight\n0,Cog,3\n1,Tin Ear,2\n2,Wax,1\n", WEIGHTED),
        ("a.csv", "d6+2,Word\n3-5,Cog\n6-7,Tin Ear\n8+,Wax\n", WEIGHTED),
        ("a.csv", "1d4+1d6-1,Word\n1,Cog\n2-5,Rod\n6-9,Wax\n", "Cog | Rod ×13 | Wax ×10"),
        ("a.txt", "Junk (1d4 + 1d6 - 1)\n1-2 Cog\n3-9 Wax\n", "Cog ×3 | Wax ×21"),
        ("a.json", make_foundry_json("Cog", "Rod", "Wax", formula="2d2 - 1"), "Cog | Rod ×2 | Wax"),
        ("a.md", "# Junk, 2W4\n|Roll|Part|\n|-|-|\n|2|Cog|\n|3-8|Wax|", "Cog | Wax ×15"),
        # Other spellings of a range.
        ("a.md", "|d6|Part|\n|-|-|\n|1, 2 or 3|Cog|\n|4 or 5|Tin Ear|\n|6|Wax|", WEIGHTED),
        ("a.md", "|Wurf|Teil|\n|-|-|\n|1 bis 3|Cog|\n|4/5|Tin Ear|\n|6|Wax|", WEIGHTED),
        ("a.csv", "1 à 3;Cog\n4,5;Tin Ear\n6;Wax\n", WEIGHTED),
        ("a.csv", "d100,Word\n01 thru 98,Cog\n99 & 00,Wax\n", "Cog ×98 | Wax ×2"),
        ("a.txt", "1,2,3 Cog\n4,5 Tin Ear\n6 Wax\n", WEIGHTED),
        ("a.txt", "1 a 3: Cog\n4 a 5: Tin Ear\n6: Wax\n", WEIGHTED),
        ("a.md", "- 1-3 Cog\n- 4 Rod\n- 5 or 6 Wax", "Cog ×3 | Rod | Wax ×2"),
        ("a.txt", "1 Cog\n2 Wax\n3 a 10 foot pole\n", "Cog | Wax | a 10 foot pole"),
        ("a.txt", "Cog\n1 or 2 Lumps\nWax\n", "Cog | 1 or 2 Lumps | Wax"),
        # Wrapped JSON, and ids.
        ("a.json", '{"about": "Junk", "things": ["Cog", "Tin Ear", "Wax"]}', UNWEIGHTED),
        ("a.json", '{"name": "Junk", "results": ["Cog", "Tin Ear", "Wax"]}', UNWEIGHTED),
        ("a.json", '{"v": 2, "tags": ["a"], "entries": ["Cog", "Tin Ear", "Wax"]}', UNWEIGHTED),
        ("a.json", '{"data": {"form": ["Cog"], "stuff": ["Wax"]}}', CATEGORIZED),
        ("a.json", '{"results": [{"text": "Cog", "weight": 2}, {"text": "Wax"}]}', "Cog ×2 | Wax"),
        ("a.json", '[{"id": "512", "name": "Wax"}, {"id": 77.0, "name": "Cog"}]', "Wax | Cog"),
        ("a.json", '[{"id": "x1", "name": "Wax"}, {"id": "a7", "name": "Cog"}]', "Wax | Cog"),
        ("a.json", '[{"id": 2, "name": "Wax"}, {"id": 1, "name": "Cog"}]', "Cog | Wax"),
        ("a.txt", '[form]\n"Cog",\n\n[stuff]\n"Wax",\n"Tar",\n', f"{CATEGORIZED} | Tar (stuff)"),
        # Pasted and marked up.
        (
            "a.txt",
            "1 Cog made by\nOld Tom\n2 Wax that\nhums\n",
            "Cog made by Old Tom | Wax that hums",
        ),
        ("a.txt", "1 A jar of\n30 bees\n2 Wax\n", "A jar of 30 bees | Wax"),
        (
            "a.md",
            "---\ntags:\n  - junk\n---\n- [[Cog]]\n- [[a/b|Tin Ear]]\n- Wax ^x1\n",
            UNWEIGHTED,
        ),
        (
            "a.md",
            "|dice: 1d3|Part|\n|-|-|\n|1|<b>Cog</b>|\n|2|Tin<br>Ear|\n|3|==Wax==|\n^id",
            UNWEIGHTED,
        ),
    ],
)
def test_supported_formats_are_parsed(name, text, expected):
    assert write_and_summarize(name, text) == expected


@pytest.mark.parametrize(
    ("name", "text", "expected_parts"),
    [
        (
            "a.txt",
            "1-2 Cog\n2-4 Rod\n6 Wax\n",
            ["line 2: 2 is in two rows", "line 3: 5 is in no row"],
        ),
        ("a.txt", "Cog\nRod\ncog\n", ["line 3", "listed twice", "line 1"]),
        (
            "a.txt",
            "Metal\n1. Cog\n2. Rod\nSoft\n1. Wax\n2. Tar",
            ['"Metal"', '"Soft"', "one table"],
        ),
        ("a.txt", "Junk\n\nCog\nRod\nWax\n", ["line 1", "title or a word"]),
        ("a.txt", "3-1 Cog\n4 Rod\n", ["backwards"]),
        ("a.txt", "1-3\n4-6\n", ["no words"]),
        ("a.txt", "x" * 81, ["limit of 80"]),
        ("a.txt", "1-100001 Cog", ["100,000"]),
        ("a.txt", "".join(f"w{n}\n" for n in range(20_001)), ["20,000"]),
        ("a.txt", "Cog\nÉther".encode("cp1252"), ["line 2", "UTF-8"]),
        ("a.txt", "Cog   Rod\nWax   Tar\n", ["separated by spaces"]),
        ("a.rtf", "{\\rtf1 Cog}", ["plain text"]),
        ("a.csv", "", ["no words"]),
        ("a.csv", "Word,Weight\nCog,0\nRod,lots\n", ["line 2", "line 3"]),
        ("a.csv", "Roll,Word\n03-Jan,Cog\n4,Rod\n", ['line 2: "03-Jan" is not a roll']),
        ("a.csv", 'Roll,Word\n1,"Cog\n2,Rod\n3,Wax\n', ["never closed"]),
        ("a.csv", "d4,Gadget,Effect\n1,Cog,spins\n", ['"Gadget", "Effect"']),
        (
            "a.md",
            "# A\n|d2|Word|\n|-|-|\n|1|Cog|\n\n# B\n|d2|Word|\n|-|-|\n|1|Rod|",
            ['"A"', '"B"'],
        ),
        ("a.md", "|d6|Word|\n|-|-|\n|1-5|Cog|", ["6 is in no row"]),
        ("a.json", '{"results": [}', ["line 1", "not JSON"]),
        ("a.json", '{"name": "x"}', ["results"]),
        ("a.json", '{"Cog": 1, "Cog": 2}', ["listed twice"]),
        ("a.json", make_foundry_json("Cog", formula="4d6kh3"), ['"4d6kh3"']),
        (
            "a.json",
            make_foundry_json("Cog", "@UUID[RollTable.a]{More}"),
            ["result 2", "another table"],
        ),
        ("a.json", make_foundry_json("@UUID[Item.a]"), ["result 1", "no label"]),
        ("a.txt", "Harbour ideas\nCog\nRod\n", ["line 1", "title or a word"]),
        ("a.csv", "Name\nCog\nRod\n", ["line 1", "title or a word"]),
        ("a.csv", "Rod\nCog,3\nWax,2\n", ["line 1", "title or a word"]),
        ("a.txt", "Cog\n4-6 Rod\nWax\n", ["line 2", "range"]),
        ("a.txt", "Cog\nApollo, 13\nWax\n", ["line 2", "weight"]),
        ("a.txt", "Cog (3)\nWax x2\n", ["weight"]),
        ("a.txt", "1. Cog\nRod\n2. Wax\n", ["line 2", "no roll"]),
        ("a.txt", "Cog\n<!-- old\nWax\n", ["line 2", "<!-- old"]),
        ("a.txt", "junk\n  Cog\n  [metal] rod\n", ["line 3", "another table"]),
        ("a.csv", "Word,Weight\nCog,1,000\nRod,2\n", ["line 2", "more cells"]),
        ("a.csv", "Word,Paino\nCog,5\nRod,2\n", ['"Paino"', "weights"]),
        ("a.csv", "Word,Weight\nCog,1\nRod,2\nTotal,4\n", ["line 4", "total"]),
        ("a.csv", "Name,Form\nAda,Cog\n", ['"Name", "Form"']),
        ("a.csv", "03-Jan,Cog\n06-Apr,Rod\n", ["for a date"]),
        ("a.csv", "Word\nCog\n#REF!\n", ["line 3", "formula"]),
        ("a.csv", "99d99,Word\n99-9801,Cog\n", ["100,000"]),
        ("a.md", "|d2|Word|\n|-|-|\n|1|Cog|Rod|\n|2|Wax|", ["line 3", "more cells"]),
        ("a.md", "|Word|\n|-|\n|Cog|\n\n|Wax|", ["line 5", "cut off"]),
        ("a.md", "|d1|Word|\n|-|-|\n|1|`dice: [[Junk^metal]]`|", ["line 3", "another table"]),
        ("a.md", "Cog\nRod\n\n- Wax\n", ["line 1", "look like words"]),
        ("a.csv", "Forms,Words\nCog,Quiet\n", ['"Forms", "Words"']),
        ("a.csv", "2d6kh1,Word\n1-6,Cog\n", ["2d6kh1", "not known"]),
        ("a.txt", "Cog\nRoll on the Metals table\n", ["line 2", "another table"]),
        ("a.txt", "1. A brass cog that hums whenever the rain comes.\nRod\n2. Wax", ["no roll"]),
        ("a.txt", "Cog, 1,000\nWax, 2\n", ["line 1", '"1,000"']),
        ("a.txt", "Cog, 1000\nWax, 2000\n", ["weight"]),
        ("a.csv", "d6;Part\n1 tot 3;Cog\n4 tot 6;Wax\n", ['line 2: "1 tot 3" is not a roll']),
        ("a.csv", "d4;Part\n1,3;Cog\n2,4;Wax\n", ['line 2: "1,3" is not a roll']),
        ("a.csv", "d6;Part\n1 or 2;Cog\n5 or 6;Wax\n", ["3–4 is in no row"]),
        ("a.txt", 'Metal\n"Cog",\n"Rod",\n\nSoft\n"Wax",\n', ['line 1: "Metal" could be a title']),
        ("a.txt", "Sea\nIt leaks.\nIt rolls.\n\nAir\nIt dips.\n", ['"Sea" could be a title']),
        ("a.json", '{"about": "x", "a": ["Cog"], "b": ["Wax"]}', ['"a", "b"']),
        ("a.xlsx", "Cog", ["cannot be opened"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_invalid_file_error_names_location_and_cause(name, text, expected_parts):
    message = run_failing_command("check --words", write_test_file(name, text))
    assert all(part in message for part in (name, *expected_parts)), message


@given(
    st.sampled_from(["txt", "csv", "md", "json"]), st.text('ab01-,;|\t\n\n"# d[]{}:', max_size=60)
)
@settings(max_examples=600)
def test_arbitrary_input_gives_no_traceback(suffix, text):
    assert invoke_command("check --words", write_test_file(f"a.{suffix}", text)).exit_code in (0, 1)


MARKUP_TEXT = st.text(
    st.sampled_from(list("ab É=+-@'\"\\|*_`<>&;,#[]{}!~1d.%^/")), min_size=1, max_size=8
)
WORD_TEXT = (
    (MARKUP_TEXT | st.text(st.characters(categories=["L", "N", "P", "S"]), max_size=20))
    .map(normalize_text)
    # Text such as "%%a" is a secret marker, and so never becomes a word.
    .filter(lambda text: text and not Redactor(Source.WORDS).redact(text, Location()).spans)
)


@pytest.mark.slow
@given(
    st.lists(
        st.tuples(WORD_TEXT, st.integers(1, 999)),
        min_size=1,
        max_size=12,
        unique_by=lambda word: word[0].casefold(),
    )
)
@settings(max_examples=150)
def test_export_round_trips(words):
    results, low = [], 1
    for word, weight in words:
        results.append({"name": word, "range": [low, low + weight - 1]})
        low += weight
    write_test_file("source.json", json.dumps({"results": results}))
    for form, name in (("csv", "a.csv"), ("markdown", "a.md"), ("foundry", "a.json")):
        run_command(f"export --words source.json --to {form} -o {name}")
        # `check` would also refuse characters that no font has.
        word_list = load_word_list(Path(name), Redactor(Source.WORDS, Policy()))
        assert [(word.text, word.weight) for word in word_list.words] == words


def test_exports_escape_formulas_and_html():
    write_test_file("a.txt", "=SUM(A1)\n<b>&\n")
    assert "\n'=SUM(A1),1," in run_command("export --words a.txt --to csv")
    table = json.loads(run_command("export --words a.txt --to foundry"))
    assert table["formula"] == "1d2"
    assert table["_stats"] == {"coreVersion": "13.341"}
    assert "text" not in table["results"][1]
    expected = {
        "type": "text",
        "description": "&lt;b&gt;&amp;",
        "_stats": {"coreVersion": "13.341"},
        "range": [2, 2],
        "weight": 1,
        "drawn": False,
    }
    assert expected.items() <= table["results"][1].items()


def test_export_never_replaces_its_source():
    write_test_file("a.txt", "Cog\n")
    assert "your own files" in run_failing_command("export --words a.txt --to csv -o ./a.txt")
    assert "--force" in run_failing_command("export --to markdown -o a.txt")
    assert Path("a.txt").read_text() == "Cog\n"


@pytest.mark.parametrize(("form", "name"), [("csv", "a.csv"), ("markdown", "a.md")])
def test_export_does_not_overwrite_edited_export(form, name):
    run_command(f"export --to {form} -o {name}")
    annotated = "Ask Sam about these.\n\n" + Path(name).read_text()
    write_test_file(name, annotated)
    assert "--force" in run_failing_command(f"export --to {form} -o {name}")
    assert Path(name).read_text() == annotated


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Cog # XYZZY\n// XYZZY\nWax (GM: XYZZY)\nGM note: XYZZY\n"),
        ("a.txt", "Cog %%XYZZY\nXYZZY%%\nWax <!-- XYZZY -->\n"),
        ("a.csv", "Word,Weight\n# XYZZY, really\nCog %%XYZZY%%,1\nWax,1\n"),
        ("a.csv", "Word,Why,\nCog,XYZZY,\nWax,,XYZZY\n"),
        ("a.csv", "form,stuff,DM's notes\nCog,Wax,XYZZY\n"),
        ("a.csv", "d2,Part,Secret\n1,Cog,XYZZY\n2,Wax,\n"),
        ("a.md", "- Cog[^1] #XYZZY\n- Wax ^[XYZZY]\n\n[^1]: XYZZY\n\n> [!secret]\n> - XYZZY\n"),
        ("a.md", "# Junk\n- Cog\n- Wax\n## GM notes\n- XYZZY\n"),
        ("a.md", "Cog\nWax\n\n> XYZZY\n\n```dataview\nXYZZY\n```\n"),
        ("a.md", '- Cog <span class="secret">XYZZY</span>\n- Wax\n'),
        (
            "a.json",
            make_foundry_json(
                'Cog<section class="secret"><p>XYZZY</p></section>', "Wax<!--XYZZY-->"
            ),
        ),
    ],
)
def test_notes_are_omitted(name, text):
    result = run_json_command("check --words", write_test_file(name, text))
    assert [word["word"] for word in result["words"]] == ["Cog", "Wax"]
    assert "XYZZY" not in str(result)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "1,Cog,XYZZY the duke did it\n2,Wax,\n"),
        ("a.csv", "form,later\nCog,XYZZY the duke did it\nWax,\n"),
        ("a.md", "- Cog\n  - XYZZY\n- Wax\n"),
    ],
)
def test_ambiguous_note_is_an_error(name, text):
    assert "notes" in run_failing_command("check --words", write_test_file(name, text))


def test_check_lists_omitted_parts():
    output = run_command("check --words", write_test_file("a.csv", "Junk,\nWord,Why\nCog,old\n"))
    assert 'the title "Junk" (line 1)' in output
    assert 'the column "Why"' in output


def test_repeated_row_errors_share_one_message():
    rows = "".join(f"w{n},heavy\n" for n in range(500))
    message = run_failing_command("check --words", write_test_file("a.csv", f"Word,Weight\n{rows}"))
    assert len(message.splitlines()) == 1
    assert "line 2" in message and "491 more" in message


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.md"])
def test_empty_lines_take_no_memory(name):
    path = write_test_file(name, "# Junk\nCog" + "\n" * 2_000_000 + "Cog")
    tracemalloc.start()
    message = run_failing_command("check --words", path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert "line 2000002" in message
    assert peak < 15_000_000


@pytest.mark.parametrize("name", ["a.xlsx", "a.ods"])
def test_workbook_tab_is_selected_and_parsed(name):
    rows = [[], [None, "Junk"], [], [None, "Word", "Chance"], [None, "Cog", 0.7], [None, 8, 0.3]]
    assert summarize_words(write_workbook(name, Junk=rows, Notes=[["XYZZY"]])) == "Cog ×70 | 8 ×30"
    assert summarize_words(write_workbook(name, Old=[["Rod"]], Words=[["Cog"]])) == "Cog"
    assert '"Old", "New"' in run_failing_command(
        "check --words", write_workbook(name, Old=[["a"]], New=[["b"]])
    )
    dated = write_workbook(name, Junk=[["Roll", "Word"], [date(2027, 1, 3), "Cog"]])
    assert "In row 2" in run_failing_command("check --words", dated)


@pytest.mark.parametrize("name", ["a.xlsx", "a.ods"])
def test_distant_workbook_cell_is_an_error(name):
    rows = [["Cog"], *[[]] * 3000, [*[None] * 999, "x"]]
    assert "row 3,002 and column 1,000" in run_failing_command(
        "check --words", write_workbook(name, Junk=rows)
    )


def test_number_format_does_not_change_weights():
    book = openpyxl.Workbook()
    for row in (["Word", "Chance"], ["Cog", 0.875], ["Wax", 0.125]):
        book.active.append(row)
    for cell in book.active["B"][1:]:
        cell.number_format = "0%"
    book.save("a.xlsx")
    assert summarize_words("a.xlsx") == "Cog ×875 | Wax ×125"


# Each function serializes (word, weight) pairs. A "flat" format omits the weights.
SERIALIZERS = {
    "lines-flat.txt": lambda words: "".join(f"{word}\n" for word, _ in words),
    "sorted-flat.txt": lambda words: "[form]\n" + "".join(f"{word}\n" for word, _ in words),
    "lines-flat.md": lambda words: "".join(f"{word}\n" for word, _ in words),
    "bullets-flat.md": lambda words: "".join(f"- {word}\n" for word, _ in words),
    "numbers-flat.txt": lambda words: "".join(
        f"{n}. {word}\n" for n, (word, _) in enumerate(words, 1)
    ),
    "column-flat.csv": lambda words: format_safe_csv([["Word"], *([word] for word, _ in words)]),
    "array-flat.json": lambda words: json.dumps([word for word, _ in words]),
    "table-flat.md": lambda words: "|Part|\n|-|\n" + "".join(f"|{word}|\n" for word, _ in words),
    "commas.txt": lambda words: "".join(f"{word}, {weight}\n" for word, weight in words),
    "carets.txt": lambda words: "junk\n" + "".join(f"  {word} ^{n}\n" for word, n in words),
    "tabs.txt": lambda words: "".join(f"{word}\t{weight}\n" for word, weight in words),
    "headed.csv": lambda words: format_safe_csv([["Word", "Weight"], *words]),
    "bare.csv": lambda words: format_safe_csv(words),
}
AMBIGUOUS_WORDS = [
    *("Name", "Names", "Item", "Result", "Weight", "Notes", "Type", "Roll", "Count", "Source"),
    *("Bad Ideas", "Last Words", "3 Wishes", "10 Foot Pole", "2d6 Rats", "Area 51", "Wax, Molten"),
    *("d20 Charm", "Secret", "Tin Ear", "cog", "Éther", "Jack-of-all", "Sum"),
]


@pytest.mark.slow
@pytest.mark.parametrize("file_name", SERIALIZERS)
@given(
    words=st.lists(
        st.tuples(st.sampled_from(AMBIGUOUS_WORDS), st.integers(1, 9)),
        min_size=3,
        max_size=7,
        unique_by=lambda word: word[0],
    ),
    index=st.integers(0, 6),
)
@settings(max_examples=150)
def test_adding_a_word_never_loses_or_reweights_another(file_name, words, index):
    def read_or_none(pairs):
        try:
            return {
                word.text: word.weight
                for word in load_word_list(
                    write_test_file(file_name, SERIALIZERS[file_name](pairs)),
                    Redactor(Source.WORDS),
                ).words
            }
        except UserError:
            return None

    added = words[index % len(words)]
    before, after = read_or_none([word for word in words if word != added]), read_or_none(words)
    if before and after:
        assert before.items() <= after.items()


@pytest.mark.parametrize(
    ("form", "name"), [("csv", "b.csv"), ("markdown", "b.md"), ("foundry", "b.json")]
)
def test_gadget_phrases_round_trip(form, name):
    write_test_file("a.csv", "Word,Does,Drawback\nCog,turns | twists,-1 to all\nWax,,\n")
    run_command(f"export --words a.csv --to {form} -o {name}")
    assert load_word_list(Path(name), Redactor(Source.WORDS)).words == (
        Word("Cog", does="turns | twists", drawback="-1 to all"),
        Word("Wax"),
    )


def test_unclosed_brackets_are_an_error():
    words = write_test_file("words.md", "- Kite\n\n" + "Fog [[[\n" * 5000)
    assert "line 3: This paragraph has over 20 square brackets" in run_failing_command(
        "draw --words", words
    )
