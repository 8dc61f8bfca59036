"""Printing worksheets, and the PDFs that the site offers."""

import os
import pty
import re
import subprocess
from pathlib import Path
from statistics import mean

import pikepdf
import pypdfium2
import pytest
from pdf_metrics import (
    MM,
    PAPER_SIZES,
    assert_text_within_margins,
    find_min_font_size,
    list_fonts,
    read_secret_dice,
)
from support import (
    PROGRAM,
    read_directory,
    read_idea_words,
    read_pdf_pages,
    run_command,
    run_failing_command,
    run_json_command,
    write_test_file,
)
from tinkerpress.systems import BUILTIN_SYSTEMS
from tinkerpress.words.wordlist import load_builtin_word_list

TWO_PAGES = ("d20-sheet", "d20-fillable", "d20-example", "gm-prompts", "mad-science-first-evening")
# These have tests of their own.
BOOKS_AND_CARDS = re.compile("rulebook|booklet|cards")
PARTY = """
[inventors."Ada Vane".mad-science]
cha = 2
lab = 3000
[inventors."Ada Vane".gurps]
skill = 17
gadgeteer = true
[inventors.Bo.gurps]
skill = 13
"""


def list_downloads(site, paper):
    paths = sorted(site.glob(f"pdf/*-{paper}.pdf"))
    paths = [path for path in paths if not BOOKS_AND_CARDS.search(path.name)]
    assert paths
    return paths


@pytest.mark.parametrize("paper", PAPER_SIZES)
def test_download_page_counts_fonts_and_margins(site, example_site, paper):
    names = {path.stem.removesuffix(f"-{paper}") for path in list_downloads(site, paper)}
    kinds = ("players-kit", "gm-kit", "fillable", "large-print", "sheet", "procedure", "example")
    assert {f"{system}-{kind}" for system in BUILTIN_SYSTEMS for kind in kinds} < names
    for path in (*list_downloads(site, paper), *list_downloads(example_site, paper)):
        name, pages = path.stem.removesuffix(f"-{paper}"), read_pdf_pages(path)
        if not re.search("kit|large|prompts", name):
            assert len(pages) == (
                30 if "pack" in name else 2 if name.startswith(TWO_PAGES) else 1
            ), path
        with pikepdf.open(path) as pdf:
            assert pdf.check_pdf_syntax() == []
            boxes = {pikepdf.Rectangle(page.MediaBox) for page in pdf.pages}
            assert {(round(box.width), round(box.height)) for box in boxes} == {PAPER_SIZES[paper]}
            assert ("/AcroForm" in pdf.Root) == ("fillable" in name)
        embedded = list_fonts(path)
        assert embedded, path
        for font in embedded:
            assert re.search("Besley|Source", font[0]) and font[-5] == "yes", (path, font)
        assert "website" not in " ".join(pages)
        assert not name.startswith("gurps") or "Steve Jackson Games" in pages[0]
        # A kit is made of the others, and of cards.
        if "kit" not in name:
            assert find_min_font_size(path) >= (16 if "large" in name else 8), path
            assert_text_within_margins(path, paper)


def test_sheet_fill_and_ink_coverage(site):
    for path in list_downloads(site, "letter"):
        if not re.search("pack|large", path.name):
            for page in pypdfium2.PdfDocument(path):
                image = page.render(1, grayscale=True).to_pil()
                edges = (16 * MM, 12 * MM, image.width - 16 * MM, image.height - 23 * MM)
                inside = image.crop(tuple(map(int, edges)))
                assert inside.point(lambda v: 255 - v).getbbox()[3] > 0.85 * inside.height, path
                assert image.resize((1, 1), resample=4).getpixel((0, 0)) > 255 * 0.86, path


def test_sheets_match_draw_and_reprint():
    code = run_command("sheets mad-science --count 3 --sheet 99 -o a.pdf").split()[-1]
    draws = [
        run_json_command(f"draw --ideas 12 --seed {code} --sheet {n}")["words"]
        for n in (99, 100, 101)
    ]
    assert read_idea_words("a.pdf") == draws
    pages = read_pdf_pages("a.pdf")
    assert [re.search(rf"Code {code}, sheet (\d+)", page)[1] for page in pages] == [
        "99",
        "100",
        "101",
    ]
    run_command(f"sheets mad-science --seed {code} --sheet 100 -o b.pdf")
    assert read_pdf_pages("b.pdf") == [pages[1]] and "Fold this strip under" in pages[1]


@pytest.mark.parametrize("paper", PAPER_SIZES)
@pytest.mark.parametrize("ideas", [1, 5, 19, 30])
def test_ideas_option_sets_exact_count(ideas, paper):
    run_command(f"sheets mad-science --ideas {ideas} --seed 1 --paper {paper} -o a.pdf")
    assert read_pdf_pages("a.pdf")[0].count(" · ") == ideas


def test_no_built_in_word_is_broken():
    run_command("sheets mad-science --count 150 --seed 1 -o a.pdf")
    assert {word for sheet in read_idea_words("a.pdf") for word in sheet} == {
        w.text for w in load_builtin_word_list().words
    }


def test_short_word_list_is_printed_in_full():
    run_command("sheets mad-science -o a.pdf --words", write_test_file("w.txt", "Cog\nRod\nŁódź\n"))
    assert all(word in read_pdf_pages("a.pdf")[0] for word in ("Cog", "Rod", "Łódź"))
    assert "earn 6 Ideas" in run_failing_command("sheets mad-science --lab 2000 --ideas 3")
    assert "only 3 words" in run_failing_command("sheets mad-science --ideas 4 --words w.txt")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("mad-science --cha 2 --lab 3000 --assistants 4", ["+3", "3,000 gp", "400 gp"]),
        (
            "gurps --skill 14 --price 2000 --modifier 3 --rules wiki",
            ["$2,000", "Variants: wiki", "15+"],
        ),
        ("gurps --skill 5 --price 2000", ["no roll"]),
        (
            "gurps --skill 30 --price 999999999 --higher-tl --rules scaled-testing",
            ["$2,999,999,997"],
        ),
        ("riveted --trait 13 --scale centuries", ["13"]),
        ("d20 --dc 50 --ranks 8 --bonus 11 --hit-points 77", ["$12,000,000", "240,000", "77"]),
        ("gurps --skill 14 --price 2000 --quick --scrounge", ["(1d−1) × $100"]),
    ],
)
def test_options_prefill_the_sheet(options, expected):
    name = "Ångström’s Größte Überraschungs-Maschine of Perpetual and Rather Alarming Delight"
    run_command(
        f"sheets {options} --paper letter -o a.pdf --inventor Ζωή "
        "--seed Wednesday-Workshop-Night --name",
        name,
    )
    text = " ".join(read_pdf_pages("a.pdf"))
    assert all(part in text for part in (*expected, "Ζωή", *name.split()))
    assert_text_within_margins(Path("a.pdf"), "letter")
    assert find_min_font_size("a.pdf") >= 8


def test_long_campaign_values_stay_within_margins():
    changes = "[mad-science]\ndrawback_percent = 100\nmonths = 3\n[gurps]\nvariants = ['wiki']\n"
    changes += "complexity.amazing.facilities = 900_000_000\n[d20]\nprice_growth = 20"
    write_test_file(
        "campaign.toml",
        f'title = "{"Mammoth " * 10}"\ncurrency = "imperial gold crowns"\n{changes}',
    )
    saved = {
        "mad-science": "lab = 90_000_000\nassistants = 900",
        "gurps": "skill = 30\nprice = 9_000_000\nbudget = 90_000_000_000\nexists = true",
        "riveted": "trait = 9",
        "d20": "ranks = 3\ndc = 40\nhit_points = 9000\nsize = 'gargantuan'",
    }
    name = "Her Serene Highness, the Very Learned " * 4
    with Path("campaign.toml").open("a") as file:
        file.writelines(f'\n[inventors."{name}".{key}]\n{text}' for key, text in saved.items())
    run_command("kit --paper letter -o kit")
    for path in ("kit/players.pdf", "kit/gm.pdf"):
        assert_text_within_margins(path, "letter")
        assert "is put to use" not in " ".join(read_pdf_pages(path)), "a sheet ran over its page"


def test_long_words_fit_or_are_rejected():
    long = "Donaudampfschifffahrtsgesellschaftskapitän of the Seven Seas"
    run_command(
        "sheets mad-science -o a.pdf --words",
        write_test_file("w.txt", "\n".join([long, *"abcdefghijk"])),
    )
    assert long.replace(" ", "") in "".join(read_pdf_pages("a.pdf", "-raw")[0].split())
    assert_text_within_margins(Path("a.pdf"), "a4")
    assert "too long for its box" in run_failing_command("sheets riveted --name", "W" * 200)


def test_missing_glyph_error_names_character():
    assert "U+10FFFD" in run_failing_command("sheets riveted -o a.pdf --name", "a\U0010fffd")
    assert "U+10FFFD" in run_failing_command(
        "sheets mad-science -o a.pdf --words", write_test_file("w.txt", "a\U0010fffd")
    )
    assert read_directory(".").keys() == {"w.txt"}


def test_gm_pages_are_separate_and_their_dice_secret(site):
    for name in "ab":
        run_command(
            f"sheets gurps --count 25 --seed S --skill 14 --price 2000 --modifier 3 -o {name}.pdf"
        )
    assert Path("a.pdf").read_bytes() == Path("b.pdf").read_bytes()
    player = " ".join(read_pdf_pages("a.pdf"))
    assert not re.search("Silent|Major bugs|Flawed theory|1d6", player)
    assert "$110,000" in read_pdf_pages("a-gm.pdf")[0]
    dice = read_secret_dice("a-gm.pdf") + read_secret_dice("b-gm.pdf")
    assert len({tuple(page) for page in dice}) == 50 and {len(page) for page in dice} == {75}
    assert mean(roll for page in dice for roll in page[:50]) == pytest.approx(10.5, abs=0.35)
    assert {roll for page in dice for roll in page[50:]} == {1, 2, 3, 4, 5, 6}
    hosted = [page for path in site.glob("pdf/gurps-*") for page in read_secret_dice(path)]
    assert len(hosted) > 4 and not any(hosted)
    run_command("build --no-pdf")
    assert "players can read" in run_failing_command("sheets gurps -o site/a.pdf")


def test_omitted_price_prints_no_derived_amount():
    def read_amounts(path):
        return set(re.findall(r"\$[\d,]+", " ".join(read_pdf_pages(path))))

    run_command("sheets gurps --backs -o blank.pdf")
    run_command("sheets gurps --skill 30 --complexity amazing --backs -o a.pdf")
    assert read_amounts("a.pdf") == read_amounts("blank.pdf")
    assert read_amounts("a-gm.pdf") - read_amounts("blank-gm.pdf") == {"$500,000"}  # the facilities


def test_gm_page_forecast_matches_odds():
    run_command("sheets gurps --backs -o a.pdf")
    odds = run_json_command("odds gurps --skill 17 --price 2000 --assistants 1")
    assert odds["concept_target"] == 7
    page = read_pdf_pages("a-gm.pdf", "-raw")[1]
    assert "Attempts at target 3 4 5 6 7 8" in page and "Accidents at target 3 4 5 6 7 8+" in page
    rows = re.findall(r"1 assistant((?: [\d,]+ \([\d,]+\))+)", page)
    for row, key in zip(rows, ("attempts", "accidents"), strict=True):
        at_seven = re.findall(r"[\d,]+ \([\d,]+\)", row)[4]
        assert at_seven == f"{odds[f'median_{key}']} ({odds[f'p90_{key}']})"


def test_saved_inventor_prefills_the_sheet():
    write_test_file("campaign.toml", PARTY)
    run_command("sheets mad-science --inventor 'ada vane' -o a.pdf")
    assert all(part in read_pdf_pages("a.pdf")[0] for part in ("Ada Vane", "3,000 gp", "+2", "+3"))
    run_command("sheets mad-science --inventor 'Ada Vane' --lab 9000 -o a.pdf")
    assert "9,000 gp" in read_pdf_pages("a.pdf")[0] and "3,000 gp" not in read_pdf_pages("a.pdf")[0]
    run_command("sheets mad-science --inventor 'Ada Vane' --ideas 3 -o a.pdf")
    assert len(read_idea_words("a.pdf")[0]) == 3
    for unsaved_name in ("Bo", "Someone Else"):
        run_command("sheets mad-science -o a.pdf --inventor", unsaved_name)
        assert unsaved_name in read_pdf_pages("a.pdf")[0] and "+0" not in read_pdf_pages("a.pdf")[0]


def test_party_option_prints_each_inventor():
    assert "No inventor is saved" in run_failing_command("sheets gurps --party")
    write_test_file("campaign.toml", PARTY)
    assert "4 sheets" in run_command("sheets gurps --party --count 2 --price 2000 -o a.pdf")
    for name in ("a.pdf", "a-gm.pdf"):
        owners = [re.search(r"(Ada Vane|Bo)\b", page)[1] for page in read_pdf_pages(name)]
        assert owners == ["Ada Vane", "Ada Vane", "Bo", "Bo"]
        assert [re.search(r"sheet (\d)", page)[1] for page in read_pdf_pages(name)] == list("1234")
    assert "exclude each other" in run_failing_command("sheets gurps --party --inventor Bo")


def test_default_names_never_overwrite():
    write_test_file("gurps-a-b-gm.pdf", "an earlier print")
    for _ in range(2):
        run_command("sheets gurps --seed ../A/b")
    assert (
        read_directory(".")["gurps-a-b-gm.pdf"] == b"an earlier print"
        and len(read_directory(".")) == 5
    )
    assert "--force" in run_failing_command("sheets gurps -o gurps-a-b.pdf")
    assert ".pdf" in run_failing_command("sheets d20 -o notes.txt")


def test_interrupted_print_leaves_no_files(monkeypatch):
    def write_and_interrupt(path, data):
        path.write_text("half a file")
        raise KeyboardInterrupt

    write_test_file("a.pdf", "an earlier print")
    monkeypatch.setattr(Path, "write_bytes", write_and_interrupt)
    run_failing_command("sheets riveted -o a.pdf --force")
    assert read_directory(".") == {"a.pdf": b"an earlier print"}


def test_bulk_pdf_size_and_layout_progress(monkeypatch):
    run_command("sheets mad-science --count 1000 -o a.pdf")
    monkeypatch.setenv("TINKERPRESS_CACHE", "empty")
    screen, terminal = pty.openpty()
    command = [PROGRAM, "kit", "riveted"]
    with subprocess.Popen(command, stderr=terminal, stdout=subprocess.DEVNULL) as job:
        os.close(terminal)
        shown = b""
        with os.fdopen(screen, "rb", buffering=0) as output, pytest.raises(OSError):  # at its end
            while True:
                shown += output.read(4096)
    assert job.returncode == 0 and b"100%" in shown
    assert len(pypdfium2.PdfDocument("a.pdf")) == 1000 and Path("a.pdf").stat().st_size < 1_000_000
    assert "20000" in run_failing_command("sheets mad-science --count 20001")
