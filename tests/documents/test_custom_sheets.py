"""A custom system's worksheets, as real PDFs."""

import re
from collections import Counter
from pathlib import Path

import pikepdf
import pytest
from pdf_forms import fill_with_pdfium, get_selector_name, read_widgets
from pdf_metrics import assert_text_within_margins, find_min_font_size
from support import read_pdf_pages, run_command, run_json_command, write_test_file
from tinkerpress.engine.content import get_content_path

STARTERS = ("progress-clock", "skill-challenge", "single-roll")
FORGE = """
format = 1
name = "Forge"
summary = "Hammer until it holds."
currency = "gp"

[inputs.arm_strength]
label = "Arm"
min = 0
max = 5
default = 1
personal = true

[inputs.weight]
label = "Weight"
{weight}

[tracks.shape]
label = "Shape"
size = "weight"
goto = "done"

[tracks.cracks]
label = "Cracks"
size = 3
goto = "split"

[[steps]]
id = "design"
title = "Design"
text = {text}
draw = 2
fields = ["name", "does"]
cost = 10

[[steps]]
id = "strike"
title = "Strike"
dice = "2d6"
total = "sum + arm_strength"
time = 1
goto = "strike"
outcomes = [
  {{ when = "total >= 9", label = "True", add = {{ shape = 2, cracks = -1 }} }},
  {{ when = "total >= 5", label = "Glancing", add = {{ shape = 1 }} }},
  {{ label = "Wild", add = {{ cracks = 1 }}, cost = 3, prompt = "Drawbacks" }},
]

[endings.done]
label = "Tempered"

[endings.split]
label = "Split"
status = "failed"
"""
CHOICES = 'choices = { Light = 4, Heavy = 6 }\ndefault = "Light"'


def write_system(source, name="forge"):
    write_test_file(f"{name}.toml", source)
    write_test_file("campaign.toml", f'systems = ["{name}.toml"]\n')


def write_forge(weight=CHOICES, text='"Say what it is."'):
    write_system(FORGE.format(weight=weight, text=text))


def print_pages(command):
    run_command(f"{command} --force -o out.pdf")
    return read_pdf_pages("out.pdf", "-raw")


def list_fields(prefix):
    names = (name for page in read_widgets("out.pdf") for name, _, _ in page)
    return [name for name in names if name.startswith(prefix)]


@pytest.mark.parametrize(
    ("name", "paper"), list(zip(STARTERS, ("a4", "letter", "letter"), strict=True))
)
def test_starter_fits_one_page(name, paper):
    write_system(get_content_path("starter", "systems", f"{name}.toml").read_text(), name)
    (page,) = print_pages(f"sheets {name} --paper {paper}")
    assert all(label in page for label in ("What it does", "Drawbacks", "Stats", "The ending"))
    assert_text_within_margins("out.pdf", paper)
    assert find_min_font_size("out.pdf") >= 8


def test_front_states_every_rule():
    write_forge()
    (page,) = print_pages("sheets forge --seed friday")
    for sentence in (
        "Light = 4",
        "Pay 10 gp.",
        "Roll 2d6. Your total is the sum of the dice + Arm. Each roll takes 1 day.",
        "9 or more True Add 2 to Shape. Take 1 off Cracks (never below 0).",
        "5–8 Glancing Add 1 to Shape.",
        "Add 1 to Cracks. Pay 3 gp. The GM rolls on the Drawbacks table.",
        "Repeat this step until Shape or Cracks is full.",
        "Use the one clock that matches Weight. When it fills, go to the ending “Tempered”.",
    ):
        assert sentence in page
    ideas = run_json_command("draw --seed friday --ideas 2")
    assert len(ideas["words"]) == 2 and all(word in page for word in ideas["words"])


@pytest.mark.parametrize(
    ("weight", "options", "expected_counts"),
    [
        (CHOICES, "", {"segment-shape-4": 4, "segment-shape-6": 6}),
        (CHOICES, "--weight heavy", {"segment-shape-6": 6}),
        ("min = 1\nmax = 30\ndefault = 4", "", {"segment-shape-0": 30}),
        ("min = 1\nmax = 90000\ndefault = 4", "", {"running-shape": 12}),
    ],
)
def test_track_form_holds_every_possible_size(weight, options, expected_counts):
    write_forge(weight)
    assert len(print_pages(f"sheets forge --fillable {options}")) == 1
    names = list_fields(("segment-shape", "running-shape"))
    assert Counter(name.rpartition("-")[0] for name in names) == expected_counts


def test_log_grows_with_the_forecast():
    write_forge("min = 1\nmax = 200\ndefault = 4")
    counts = []
    for weight in (4, 120):
        print_pages(f"sheets forge --fillable --backs --weight {weight} --arm-strength 3")
        counts.append(len([name for name in list_fields("roll-") if name.endswith("-1")]))
    unlucky_roll_count = run_json_command("odds forge --weight 120 --arm-strength 3")["p90_time"]
    assert counts[0] < unlucky_roll_count <= counts[1]


def test_thirty_steps_flow_over_pages_in_order():
    steps = "".join(
        f'[[steps]]\nid = "s{n}"\ntitle = "Stage{n}"\ndice = "1d6"\nfields = ["Note{n}"]\n'
        f'outcomes = [{{ when = "sum > 1", label = "Pass{n}" }}, '
        '{ label = "Fail", goto = "lost" }]\n'
        for n in range(1, 31)
    )
    endings = 'goto = "won"\n[endings.won]\nlabel = "Won"\n[endings.lost]\nlabel = "Lost"\n'
    write_system(f'format = 1\nname = "Long"\nsummary = "Long."\n{steps}{endings}')
    pages = print_pages("sheets forge --paper letter")
    assert len(pages) > 1 and "The ending" in pages[-1]
    numbers = [list(map(int, re.findall(r"Stage(\d+)", page))) for page in pages]
    assert [n for page in numbers for n in page] == list(range(1, 31))
    for page, page_numbers in zip(pages, numbers, strict=True):
        assert all(f"Pass{n} " in page and f"Note{n} " in f"{page} " for n in page_numbers)
    assert_text_within_margins("out.pdf", "letter")


def test_file_text_stays_text():
    write_forge(text="""'{{ 7 * 7 }} <div data-slot="x">**bold** [link](http://a.invalid)'""")
    (page,) = print_pages("sheets forge")
    assert '{{ 7 * 7 }} <div data-slot="x">bold link' in page
    assert b"a.invalid" not in Path("out.pdf").read_bytes()


def test_large_print_is_at_least_16_points():
    write_forge()
    text = " ".join(print_pages("sheets forge --large-print --backs --weight heavy"))
    assert "Glancing" in text and "Tempered" in text
    assert find_min_font_size("out.pdf") >= 16
    assert_text_within_margins("out.pdf", "a4")


def test_kit_and_booklet_include_the_system():
    write_forge()
    run_command("kit --players 1 -o kit")
    (path,) = Path("kit").glob("*player*.pdf")
    kit = read_pdf_pages(path, "-raw")
    for kind in ("Procedure and odds", "Patent application", "Schedule to the application"):
        assert any(f"Forge {kind}" in page for page in kit)
    assert "Glancing" in " ".join(print_pages("book forge --booklet"))


def return_sheet(values, weight=CHOICES):
    """Fill in a blank sheet with `values`, and add it to the campaign."""
    write_forge(weight)
    Path("returned").mkdir()
    run_command("sheets forge --fillable -o returned/axe.pdf")
    fill_with_pdfium("returned/axe.pdf", {"name": "Axe", "does": "Chops", **values})
    write_test_file("campaign.toml", 'systems = ["forge.toml"]\ninventions = ["returned"]\n')


def test_returned_sheet_becomes_a_card_with_its_ending():
    return_sheet({"ending-split": True, "drawbacks": "Hums", "stats": "1d8"})
    (page,) = print_pages("cards")
    assert "AxeFAILEDChopsDRAWBACKHums1d8" in page.replace(" ", "")


def test_returned_ideas_reach_the_invention():
    return_sheet({"ideas": "Frost, Bell"})
    run_command("export --to markdown --inventions -o out.md")
    assert "Frost, Bell" in Path("out.md").read_text(encoding="utf-8")


def test_unfinished_sheet_continues_from_its_tracks():
    ticks = ("choice-weight-2", "segment-shape-6-2", "segment-shape-6-5", "segment-cracks-3-1")
    return_sheet({"input-arm-strength": "+3", "roll-2-1": "4 5", **dict.fromkeys(ticks, True)})
    typed = run_json_command("odds forge --arm-strength 3 --weight heavy --shape 2 --cracks 1")
    assert run_json_command("odds forge --project Axe") == typed
    print_pages("sheets forge --project Axe --fillable")
    with pikepdf.open("out.pdf") as pdf:
        checked = [get_selector_name(w) for w in pdf.pages[0].Annots if w.get("/AS") == "/Yes"]
    names = [name.partition(".segment-")[2] for name in checked]
    assert names == ["shape-6-1", "shape-6-2", "cracks-3-1"]
    assert list_fields("roll-")[0] == "roll-3-1"


def test_continued_sheet_has_only_the_last_running_total():
    values = {"input-weight": "90", "running-shape-1": "41", "running-shape-2": "57"}
    return_sheet(values, weight="min = 1\nmax = 200\ndefault = 4")
    (page,) = print_pages("sheets forge --project Axe --seed a")
    assert "Full at 57 " in page and "41" not in page.partition("Strike")[2]


def test_continued_sheet_has_one_word_in_each_idea_box():
    def print_idea_boxes():
        print_pages("sheets forge --project Axe --fillable")
        with pikepdf.open("out.pdf") as pdf:
            return [
                str(w.get("/V")) for w in pdf.pages[0].Annots if ".idea-" in get_selector_name(w)
            ]

    return_sheet({"ideas": "Frost, Bell"})
    assert print_idea_boxes() == ["Frost", "Bell"]
    Path("out.pdf").replace("returned/axe.pdf")
    fill_with_pdfium("returned/axe.pdf", {"idea-2": "Owl"})
    first_word, second_word = print_idea_boxes()
    assert first_word == "Frost" and "Owl" in second_word


def test_project_forecast_shows_the_elapsed_time_in_a_custom_unit():
    return_sheet({"time": "3"})
    source = Path("forge.toml").read_text(encoding="utf-8")
    write_test_file("forge.toml", f'time_unit = "shifts"\n{source}')
    assert re.search(r"So far\n +Time, in shifts +3\n", run_command("odds --project Axe"))


@pytest.mark.parametrize(
    "values, expected",
    [({}, 10), ({"roll-2-4": "4"}, 14), ({"roll-2-4": "4", "spent": "25"}, 25)],
    ids=["unchanged", "log", "total"],
)
def test_continued_sheet_adds_its_log_to_the_earlier_total(values, expected):
    return_sheet({"next-step": "2", "spent": "10", "roll-1-1": "4 5"})
    assert len(print_pages("sheets forge --project Axe --fillable")) == 1
    Path("out.pdf").replace("returned/axe-2.pdf")
    fill_with_pdfium("returned/axe-2.pdf", {"roll-2-1": "3 3", **values})
    assert re.search(rf"Spent +{expected}\sgp", run_command("odds --project Axe"))


def test_project_forecast_says_that_its_figures_exclude_earlier_work():
    return_sheet({"next-step": "2", "spent": "10", "roll-1-1": "4 5"})
    report = run_command("odds --project Axe")
    assert "The rest takes " in report and "What the rest takes" in report
    assert report.count("0 of 3") == 1
    assert "he rest" not in run_command("odds forge")


def test_kit_draws_different_ideas_for_each_system_in_a_pack():
    write_forge()
    write_test_file("campaign.toml", 'systems = ["mad-science", "forge.toml"]\n')
    run_command("kit --players 2 --seed friday -o kit")
    pages = read_pdf_pages("kit/players.pdf", "-raw")
    fronts = [page for page in pages if "Patent application" in page and ", sheet " in page]
    numbers = [re.search(r", sheet (\d+)", page)[1] for page in fronts]
    assert numbers == ["1", "3", "2", "4"]
    words = run_json_command("draw --seed friday --sheet 3 --ideas 2")["words"]
    assert all(word in fronts[1] for word in words)
