"""Worksheet usability: instructions, font sizes, log lengths and form fields."""

import re
from pathlib import Path

import pikepdf
import pypdfium2
import pytest
from pdf_forms import VIEWERS, read_widgets
from pdf_metrics import (
    MM,
    PAPER_SIZES,
    assert_text_within_margins,
    count_font_sizes,
    find_min_font_size,
    read_word_boxes,
)
from support import ROOT, read_pdf_pages, run_command, run_json_command, write_test_file
from tinkerpress.systems import BUILTIN_SYSTEMS

STEPS = {
    "mad-science": "Research Concept Describe Drawbacks Construction Aftermath",
    "gurps": "Concept Prototype Bugs Testing Production",
    "riveted": "Concept Function The Preliminary Decisive Double Malfunction",
    "d20": "Parts Invention Checks",
}


def list_outputs(stem, system):
    """Return the files that `sheets -o STEM.pdf` writes for `system`."""
    return [Path(f"{stem}.pdf"), *([Path(f"{stem}-gm.pdf")] if system == "gurps" else [])]


def count_log_rows(path, name):
    """Return the last row number of the log `name`, asserting that its rows are consecutive."""
    names = [box for page in read_widgets(path) for box, _, _ in page]
    rows = [int(row[1]) for box in names if (row := re.fullmatch(rf"{name}-(\d+)(-1)?", box))]
    assert rows == list(range(rows[0], rows[-1] + 1))
    return rows[-1]


@pytest.mark.parametrize("system", BUILTIN_SYSTEMS)
def test_front_font_size_and_step_order(system):
    run_command(f"sheets {system} --seed K7M-4RX -o a.pdf")
    front = read_pdf_pages("a.pdf", "-raw")[0]
    assert "Fig. 1." in front
    sizes = count_font_sizes("a.pdf", "-l", "1")
    assert sum(count for size, count in sizes.items() if size >= 9) >= 0.75 * sizes.total()
    indexes = [front.index(f"{n} {step}") for n, step in enumerate(STEPS[system].split(), 1)]
    assert indexes == sorted(indexes)
    with pikepdf.open("a.pdf") as pdf:
        assert pdf.Root.MarkInfo.Marked and "/Metadata" not in pdf.Root
        assert len(pdf.pages) == (2 if system == "d20" else 1)


@pytest.mark.parametrize("system", ["mad-science", "gurps", "d20"])
def test_house_rules_keep_the_page_count(system):
    run_command(
        f"sheets {system} --seed K7M-4RX -o a.pdf --campaign", str(ROOT / "examples/undermarket")
    )
    pages = read_pdf_pages("a.pdf")
    assert "House rules (†)" in pages[0] and len(pages) == (2 if system == "d20" else 1)


@pytest.mark.parametrize("kind", ["gadgeteer", "quick"])
def test_gadgeteers_front_is_one_page_at_full_size(kind):
    write_test_file("campaign.toml", f"[inventors.Ada.gurps]\nskill = 15\n{kind} = true")
    run_command("sheets gurps --inventor Ada --seed K7M-4RX -o a.pdf")
    (front,) = read_pdf_pages("a.pdf")
    assert "Gadgeteer’s application" in front
    assert count_font_sizes("a.pdf").most_common(1)[0][0] >= 9


def test_gadgeteer_front_has_gadgeteer_values():
    run_command("sheets gurps --skill 18 --price 4000 --quick --tl-above 2 -o a.pdf")
    (front,) = read_pdf_pages("a.pdf", "-raw")
    assert all(
        part in front
        for part in ("2d minutes", "×3, ×7, ×15", "$1,000,000", "both costs by 100", "$280")
    )
    assert not any(part in front for part in ("−22", "3d months", "one TL ahead"))


def read_front_text(path):
    return " ".join(read_pdf_pages(path, "-raw")[0].split())


def test_gurps_front_states_times_and_who_rolls():
    write_test_file("campaign.toml", "[gurps.prototype]\nminimum_days = 2")
    run_command("sheets gurps --backs -o a.pdf")
    front = read_front_text("a.pdf")
    for expected in ("minimum is 2 days", "1 hour per $100", "Roll 3d6 yourself", "Spent in all"):
        assert expected in front.replace("†", "")
    gm_front, gm_back = read_pdf_pages("a-gm.pdf", "-raw")
    assert "562 (1,864)" in gm_back and "562 (1,864)" not in gm_front


@pytest.mark.parametrize(
    ("system", "settings", "field_names"),
    [
        (
            "gurps",
            "modifiers = { weird_science = 0, tools_up_to = 0 }\nassistants.bonus = 0",
            {"has-weird-science", "tools", "assistants"},
        ),
        ("d20", "parts = { per_level_short = 0, higher_technology = 0 }", {"short", "higher"}),
        (
            "mad-science",
            "ideas = { class_bonus = 0, inspired_bonus = 0 }\nconstruction.abhorrent = 0",
            {"ideas-class", "ideas-inspired", "next-time", "abhorrent"},
        ),
    ],
)
def test_zero_modifiers_are_omitted(system, settings, field_names):
    run_command(f"sheets {system} --fillable -o standard.pdf")
    write_test_file("campaign.toml", f"[{system}]\n{settings}")
    run_command(f"sheets {system} --fillable -o changed.pdf")
    standard, changed = (
        {name for name, _, _ in read_widgets(path)[0]} for path in ("standard.pdf", "changed.pdf")
    )
    assert standard - changed == field_names


def test_gurps_steps_have_one_numbering():
    run_command("kit gurps --players 1 -o kit")
    text = " ".join(
        page for name in ("players", "gm") for page in read_pdf_pages(f"kit/{name}.pdf", "-raw")
    )
    for number, step in enumerate(STEPS["gurps"].split(), 1):
        assert set(re.findall(rf"(?<![\w+−$,])(\d)\.? {step}\b(?! roll)", text)) == {str(number)}


def test_print_templates_have_no_inline_styles():
    directory = ROOT / "templates/tinkerpress_templates"
    sheets = [path for path in directory.glob("*/**/*.html") if "paper/" in path.read_text()]
    assert len(sheets) > 25
    assert [path for path in sheets if "style=" in path.read_text()] == []


@pytest.mark.parametrize("system", BUILTIN_SYSTEMS)
def test_field_labels_sizes_and_tab_order(system):
    run_command(f"sheets {system} --fillable --backs -o a.pdf")
    for path in list_outputs("a", system):
        assert all(read_widgets(path))
        for page in read_widgets(path):
            for name, label, (left, bottom, right, top) in page:
                assert label != name and label[0].isalnum() | (label[0] in "+−"), name
                assert right - left < 4 * MM or top - bottom > 6.3 * MM, name
    names = [name for name, _, _ in read_widgets("a.pdf")[0]]
    play_order = {
        "mad-science": "name ideas-lab ideas concept describe-1 describe-15 drawback-1 dice total",
        "gurps": "name is-simple skill day-1 prototype facilities attempt-1-1 failed-attempts copy",
        "riveted": "name concept function trait feature-6 drawback-1 preliminary-1 push-2",
        "d20": "name does parts-dc points bonus build-1-1 build-1-2 build-2-1 quick-roll",
    }
    indexes = [
        names.index(name) for name in (*play_order[system].split(), "status-working", "stats")
    ]
    assert indexes == sorted(indexes)


@pytest.mark.parametrize("fill", VIEWERS)
def test_long_field_text_is_not_clipped(fill):
    run_command("sheets riveted --fillable -o a.pdf")
    typed = "Leaves a glassy tunnel that whistles whenever the wind is in the east"
    boxes = {name: box for name, _, box in read_widgets("a.pdf")[0]}
    fill("a.pdf", {".feature-1": typed, ".name": typed.upper()})
    for name, text in (("feature-1", typed), ("name", typed.upper())):
        left, bottom, right, top = boxes[name]
        # The page is 279 mm high, and centred on A4.
        top, bottom = 288 * MM - top, 288 * MM - bottom
        shown = [
            word
            for x0, y0, x1, y1, word in read_word_boxes("a.pdf")[0]
            if left - 1 <= x0 and x1 <= right + 1 and top <= (y0 + y1) / 2 <= bottom
        ]
        assert shown == text.split()


def test_log_row_count_follows_forecast():
    run_command("sheets d20 --fillable -o blank.pdf")
    assert count_log_rows("blank.pdf", "build") >= 70
    # An unlucky run of each: eighty checks or so, and then more than a back can hold.
    for dc, options in ((29, ""), (36, "--backs")):
        job = f"d20 --dc {dc} --ranks 1 --bonus 2"
        odds = run_json_command(f"odds {job}")
        assert "--backs" not in run_command(f"sheets {job} {options} --fillable -o a.pdf")
        assert count_log_rows("a.pdf", "build") >= odds["p90_hours"] / odds["check_hours"] > 75
        assert len(read_pdf_pages("a.pdf")) % 2 == 0
    assert (
        "Add --backs" in run_command(f"sheets {job} -o a.pdf") and len(read_pdf_pages("a.pdf")) == 2
    )
    assert "a new sheet" in run_command("sheets d20 --dc 44 --ranks 1 --bonus 2 --backs -o a.pdf")
    assert len(read_pdf_pages("a.pdf")) == 6


def test_gurps_logs_have_rows_for_long_runs():
    job = "gurps --skill 16 --price 2000 --operation 9"
    odds = run_json_command(f"odds {job}")
    run_command(f"sheets {job} --backs --fillable -o a.pdf")
    for path, attempts, tests in (
        ("a", "attempt", "test"),
        ("a-gm", "prototype-roll", "test-roll"),
    ):
        assert count_log_rows(f"{path}.pdf", attempts) >= odds["p90_attempts"] > 100
        assert count_log_rows(f"{path}.pdf", tests) >= odds["bugs"]["p90_tests"]
        assert_text_within_margins(Path(f"{path}.pdf"), "a4")
    assert "99 100 101 102" in " ".join(read_pdf_pages("a.pdf", "-raw"))


@pytest.mark.parametrize("system", ["mad-science", "riveted"])
def test_card_cutout_overlaps_no_front_text(system):
    run_command(f"sheets {system} --backs -o a.pdf")
    front, back = read_word_boxes("a.pdf")
    (left, top, *_), *_ = (word for word in back if word[4] == "NAME")
    # The card's label is about 6 mm in from its corner. The front is its mirror image.
    right, top = PAPER_SIZES["a4"][0] - left + 6 * MM, top - 8 * MM
    overlapped = [
        text
        for x0, y0, x1, y1, text in front
        if right - 63 * MM < x1 and x0 < right and top < y1 and y0 < top + 88 * MM
    ]
    assert set(overlapped) <= {"Fig.", "1."}


@pytest.mark.parametrize("system", BUILTIN_SYSTEMS)
def test_large_print_has_the_same_boxes(system):
    run_command(f"sheets {system} --fillable --inventor Ada -o small.pdf")
    run_command(
        f"sheets {system} --fillable --inventor Ada --large-print --paper letter -o large.pdf"
    )
    for path in list_outputs("large", system):
        assert find_min_font_size(path) >= 16
        assert_text_within_margins(path, "letter")
        small, large = (read_widgets(name) for name in (path.name.replace("large", "small"), path))
        front = [name for name, _, _ in small[0]]
        assert front
        assert [name for page in large for name, _, _ in page][: len(front)] == front
        assert len(pypdfium2.PdfDocument(path)) > len(small)


def test_large_print_mad_science_has_four_pages():
    run_command("sheets mad-science --large-print --seed K7M-4RX -o a.pdf")
    assert len(read_pdf_pages("a.pdf")) == 4


def test_eighty_japanese_characters_fit_the_strip():
    word = "あいうえお、かきくけ" * 8
    run_command(
        "sheets mad-science -o a.pdf --words",
        write_test_file("w.txt", "\n".join([word, *"abcdefghijk"])),
    )
    assert word in "".join(read_pdf_pages("a.pdf", "-raw")[0].split())


def test_lab_record_checks_only_true_options():
    write_test_file(
        "campaign.toml", "[inventors.Ada.mad-science]\nmagic_user = true\ntinker = false\nint = 2"
    )
    run_command("kit mad-science -o kit")
    pages = read_pdf_pages("kit/players.pdf", "-raw")
    (number,) = (n for n, page in enumerate(pages) if "Fitted out" in page)
    assert "+2" in pages[number] and not re.search(r"\b(yes|no)\b", pages[number])
    image = pypdfium2.PdfDocument("kit/players.pdf")[number].render(4).to_pil().convert("L")

    def is_checked(label):
        (left, top, _, bottom, _), *_ = (
            w for w in read_word_boxes("kit/players.pdf")[number] if w[4] == label
        )
        x, y = (left - 6.5) * 4, (top + bottom) * 2
        return image.crop((x - 8, y - 8, x + 8, y + 8)).getextrema()[0] < 100

    assert is_checked("Magic-User") and not is_checked("Tinker")


def test_d20_sheet_prices_use_house_rules():
    write_test_file("campaign.toml", "[d20]\nprice_growth = 12")
    run_command("sheets d20 -o a.pdf")
    front, back = read_pdf_pages("a.pdf", "-raw")
    assert "multiplies the price by 12†" in front and "is $1,440†" in front
    assert "Price $1,440†" in back and "Points 80" in back
    assert "$17,280†" in back and " 664 " in back


def test_mad_science_front_has_every_mishap():
    run_command("sheets mad-science -o a.pdf")
    troubles = "1–2 Explosion or Acid. 3 Theft or Seizure. 4–5 Revolt or Loss of control. 6 Fusion"
    assert troubles in read_front_text("a.pdf")


def test_long_sheet_has_page_numbers_and_log_headers():
    run_command("sheets d20 --large-print --count 2 -o a.pdf")
    pages = read_pdf_pages("a.pdf", "-raw")
    count = len(pages) // 2
    for n, page in enumerate(pages):
        assert f"sheet {n // count + 1}. Page {n % count + 1} of {count}" in page
    assert " ".join(pages).count("Points 66 78") == 2
    assert sum(page.startswith("Check Total") for page in pages) >= 2, "no repeated log header"
