"""The rulebook, its large print and the booklets, as real PDFs."""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import pikepdf
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps
from support import (
    ROOT,
    read_pdf_pages,
    run_command,
    run_failing_command,
    run_subprocess,
    write_test_file,
)
from tinkerpress.campaign import Campaign
from tinkerpress.cli import common
from tinkerpress.documents.book.booklets import Booklet, compute_folding_order
from tinkerpress.documents.book.fitting import is_one_full_page
from tinkerpress.documents.book.formats import BOOKLET
from tinkerpress.documents.book.grids import Cell, TableLimits, fit_table
from tinkerpress.pdf import layouts
from tinkerpress.systems import BUILTIN_SYSTEMS
from tinkerpress.words.wordlist import load_builtin_word_list

MM = 72 / 25.4
EXAMPLE = ROOT / "examples/undermarket"
NOTICE = "GURPS is a trademark of Steve Jackson Games"
ONE_SYSTEM = 'format = 1\nsystems = ["riveted"]\n'
SCREEN_TERMS = r"(?i)\b(click|tap|roller|look-up|website|download|browser|button|CSV|scroll)"


class TextSpan(NamedTuple):
    """A span of text in one font, positioned in points from the top left of its page."""

    left: float
    top: float
    right: float
    bottom: float
    size: float
    font: str
    text: str


class Page(NamedTuple):
    """A logical page: a side of a book, or half a side of a booklet."""

    head: list[TextSpan]
    body: list[TextSpan]
    foot: list[TextSpan]
    middle: float
    # The used fraction of the height between the header and the footer.
    fill_fraction: float

    @property
    def text(self):
        return " ".join(" ".join(span.text for span in self.body).split())


def read_spans(path):
    xml = run_subprocess("-xml", "-i", "-stdout", "-zoom", "3", path, program="pdftohtml")
    fonts = {}
    for page in ElementTree.fromstring(xml):
        fonts |= {font.get("id"): font.attrib for font in page.iter("fontspec")}
        spans = []
        for text in page.iter("text"):
            left, top, width, height = (
                int(text.get(n)) / 3 for n in ("left", "top", "width", "height")
            )
            font, words = fonts[text.get("font")], "".join(text.itertext()).strip()
            spans.append(
                TextSpan(
                    left,
                    top,
                    left + width,
                    top + height,
                    int(font["size"]) / 3,
                    font["family"],
                    words,
                )
            )
        if page.tag == "page":
            yield (
                int(page.get("width")) / 3,
                int(page.get("height")) / 3,
                [r for r in spans if r.text],
            )


def build_page(spans, middle, top, bottom):
    foot_top = min(
        (span.top for span in spans if NOTICE[:20] in span.text and "Sans" in span.font),
        default=bottom,
    )
    foot_top = min(foot_top, bottom) - 1
    body = [span for span in spans if top - 3 * MM < span.top < foot_top]
    fill_fraction = (max(span.bottom for span in body) - top) / (bottom - top)
    head = [span for span in spans if span.top <= top - 3 * MM]
    return Page(head, body, [span for span in spans if span.top >= foot_top], middle, fill_fraction)


@cache
def read_pages(path):
    """Return the pages in reading order, reversing a booklet's imposition."""
    sides = list(read_spans(path))
    width, height, _ = sides[0]
    if width < height:
        top = (height - 279 * MM) / 2 + 21 * MM
        return [build_page(spans, width / 2, top, top + 242 * MM) for _, _, spans in sides]
    top = (height - 210 * MM) / 2 + 16.5 * MM

    def build_half_page(side, right):
        spans = [span for span in side[2] if (span.left > width / 2) == right]
        return build_page(spans, width * (0.75 if right else 0.25), top, top + 182.5 * MM)

    # From the innermost sheet out, each wraps two pages before those inside it and two after.
    pages = []
    for front, back in reversed(list(zip(sides[::2], sides[1::2], strict=True))):
        pages = [
            build_half_page(front, True),
            build_half_page(back, False),
            *pages,
            build_half_page(back, True),
            build_half_page(front, False),
        ]
    return pages


@pytest.fixture(scope="module")
def build_book(tmp_path_factory):
    directory = tmp_path_factory.mktemp("books")

    @cache
    def build_pdf(campaign, options):
        path = directory / f"{campaign} {options}.pdf"
        run_subprocess("book", *options.split(), "-o", path, cwd=EXAMPLE if campaign else directory)
        return path

    return build_pdf


BOOKS = [("", "--paper a4"), ("", "--paper letter"), ("example", "--paper a4")]
BOOKLETS = [
    *(("", f"{system} --booklet") for system in BUILTIN_SYSTEMS),
    *(("example", f"{system} --booklet") for system in ("mad-science", "gurps", "d20")),
]
LARGE = [("", "--large-print"), ("example", "--large-print")]
SINGLE = [("", "riveted"), ("", "gurps --large-print")]


def parametrize_cases(*kinds):
    cases = [case for kind in kinds for case in kind]
    return pytest.mark.parametrize("case", cases, ids=" ".join)


def split_columns(page, case):
    if case not in BOOKS:
        return [page.body]
    sides = ([r for r in page.body if (r.left > page.middle) == right] for right in (False, True))
    return [column for column in sides if column]


def is_opening(page):
    return not page.head


@parametrize_cases(BOOKS, BOOKLETS, LARGE)
def test_heading_is_followed_by_text(build_book, case):
    """A heading is followed in its column by two lines, or by one complete sentence."""
    headings = 0
    for page in read_pages(build_book(*case)):
        if is_opening(page) or re.search(r"terms \d+ ", page.text):  # its bold lines are contents
            continue
        for column in split_columns(page, case):
            for heading in (r for r in column if "Besley" in r.font and len(r.text) > 1):
                below = [r for r in column if r.top > heading.bottom - 3 and "Besley" not in r.font]
                is_centred = heading.size > 20
                lines = {round(span.top / 4) for span in below}
                assert len(lines) > 1 or is_centred or below[-1].text.endswith("."), heading
                headings += 1
    assert headings > 20


@parametrize_cases(BOOKS, BOOKLETS, LARGE, SINGLE)
def test_page_fill_is_above_limit(build_book, case):
    for page_number, page in enumerate(read_pages(build_book(*case)), 1):
        assert page.fill_fraction > 0.38, (page_number, page.text)


@parametrize_cases(BOOKS, BOOKLETS, LARGE)
def test_bottom_gap_is_below_limit(build_book, case):
    """Text or a drawing ends near the bottom of each page. Large print allows a larger gap."""
    max_gap = (75 if case in LARGE else 40) * MM
    for number, side in enumerate(pypdfium2.PdfDocument(build_book(*case)), 1):
        image = ImageOps.invert(side.render(1, grayscale=True).to_pil())
        width, height = image.size
        is_folded = width > height
        # Just above any notice. A drawing is centred in its room, so it may stop short too.
        foot = height / 2 + (88 if is_folded else 105 if case in LARGE else 120.5) * MM
        for left, right in [(0, width / 2), (width / 2, width)] if is_folded else [(0, width)]:
            gap = foot - image.crop((left, 0, right, foot)).getbbox()[3]
            assert gap < max_gap or (not is_folded and number <= 3), (number, gap / MM)


@parametrize_cases(BOOKS[:2], BOOKLETS[:4])
def test_no_table_breaks_under_standard_rules(build_book, case):
    text = " ".join(page.text for page in read_pages(build_book(*case)))
    captions = re.findall(r"Table \d+\. [A-Z]\w* \w+", text)
    assert len(captions) >= 3 and len(captions) == len(set(captions))


@parametrize_cases(BOOKS, BOOKLETS, LARGE)
def test_heading_stays_with_its_table(build_book, case):
    checked_count = 0
    for page in read_pages(build_book(*case)):
        for sentence, row in [
            ("Where there is a range", "You have a working model"),
            ("For a price that falls between", "Price Points"),
            ("Find your skill, and read across", "Ruinous (4)"),
            ("change that number for each line", "You are a Magic-User"),
            ("count the successes among these alone", "As planned"),
        ]:
            if sentence in page.text:
                assert row in page.text.partition(sentence)[2]
                checked_count += 1
    assert checked_count


def test_table_column_gap_is_above_limit(build_book):
    rows = [span for page in read_pages(build_book(*BOOKS[0]))[9:16] for span in page.body]
    amounts = [span for span in rows if re.fullmatch(r"\$[\d,]+|\d+ \([\d,]+\)", span.text)]
    gaps = [b.left - a.right for a, b in pairwise(amounts) if a.top == b.top and a.left < b.left]
    assert len(gaps) > 50 and min(gaps) > 7.5


@parametrize_cases(BOOKS, BOOKLETS, LARGE)
def test_page_numbers_are_sequential(build_book, case):
    """For a booklet, this folds the printed sheets and finds its pages in order."""
    pages = read_pages(build_book(*case))
    for page_number, page in enumerate(pages, 1):
        numbers = [span for span in page.head if "Besley" in span.font]
        if not is_opening(page):
            assert [span.text for span in numbers] == [str(page_number)]
            assert (numbers[0].left > page.middle) == (page_number % 2 == 1)
            assert len(page.head) > 1
    assert is_opening(pages[0]) and sum(map(is_opening, pages)) <= 5


@parametrize_cases(BOOKS, BOOKLETS, LARGE)
def test_text_meets_min_font_size_and_margins(build_book, case):
    for width, height, spans in read_spans(build_book(*case)):
        for span in spans:
            assert span.size >= (16 if case in LARGE else 8), span
            edges = (span.left, span.top, width - span.right, height - span.bottom)
            assert min(edges) >= 7 * MM, span
            assert width < height or not span.left < width / 2 < span.right, span


@parametrize_cases(BOOKS, BOOKLETS, LARGE)
def test_text_has_no_screen_terms(build_book, case):
    assert not re.findall(SCREEN_TERMS, " ".join(read_pdf_pages(build_book(*case))))


@parametrize_cases(BOOKS, [case for case in BOOKLETS if "gurps" in case[1]], LARGE)
def test_gurps_pages_carry_their_notice(build_book, case):
    pages = [
        page
        for page in read_pages(build_book(*case))
        if "GURPS" in " ".join(span.text for span in page.head + page.body)
    ]
    assert pages
    for page in pages:
        assert NOTICE in " ".join(span.text for span in page.foot), page.text


@parametrize_cases(BOOKS[:1], BOOKLETS[:4])
def test_chart_ink_coverage_is_below_limit(build_book, case):
    for page in pypdfium2.PdfDocument(build_book(*case)):
        image = page.render(2, grayscale=True).to_pil()
        # No patch the size of part of a bar, 14 by 3 mm, is even half black.
        assert image.reduce((80, 17)).getextrema()[0] > 90


def read_text_in_order(path):
    """Return each page's text in content stream order."""
    texts = (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path))
    return [" ".join(text.split()) for text in texts]


@parametrize_cases(BOOKS, LARGE)
def test_page_references_match_link_targets(build_book, case):
    path, checked_count = build_book(*case), 0
    with pikepdf.open(path) as pdf:
        page_numbers = {page.objgen: page_number for page_number, page in enumerate(pdf.pages, 1)}
        for page, drawn in zip(pdf.pages, pypdfium2.PdfDocument(path), strict=True):
            for link in page.get("/Annots", ()):
                if "/Dest" not in link:
                    assert str(link.A.URI).startswith("http")
                    continue
                text = drawn.get_textpage().get_text_bounded(*map(float, link.Rect))
                if number := re.search(r"(?:\(page (\d+)\)\W?|(?<![\w(])(\d+))\s*$", text):
                    assert int(number[1] or number[2]) == page_numbers[link.Dest[0].objgen], text
                    checked_count += 1
    assert checked_count > 150


@parametrize_cases(BOOKS, LARGE)
def test_contents_and_references_have_correct_page_numbers(build_book, case):
    path = build_book(*case)
    pages = read_pages(path)
    contents = run_subprocess("-raw", "-f", "2", "-l", "2", path, "-", program="pdftotext")
    entries = re.findall(r"(?m)^(\D.{4,}?)\s+(\d+)$", contents.partition(NOTICE)[0])
    assert len(entries) > 10
    for title, page_number in entries:
        assert title in " ".join(
            r.text for r in pages[int(page_number) - 1].body if "Besley" in r.font
        )
    text = " ".join(read_text_in_order(path))
    for words, heading in [
        ("Idea table", "The Idea table"),
        (r"stinks\. The GM prompts", "Drawbacks"),
        (r"using it\. The GM prompts", "Minor bugs"),
        ("what it will really cost", "What will it cost and take?"),
        ("price table", "Prices"),
        ("Gadgeteers", "Gadgeteers"),
    ]:
        (page_number,) = set(re.findall(rf"{words} \(page (\d+)\)", text))
        assert heading in [span.text for span in pages[int(page_number) - 1].body]


def read_booklet_contents(path):
    """Return the title and the page number of each contents entry on a booklet's cover."""
    cover = ("-raw", "-l", "1", "-x", "400", "-W", "450", "-H", "620")
    lines = run_subprocess(*cover, path, "-", program="pdftotext").partition("IN FORCE")[0]
    return re.findall(r"(?m)^(.{5,}?)\s+(\d+)$", lines)


@parametrize_cases(BOOKLETS)
def test_booklet_size_and_contents(build_book, case):
    path = build_book(*case)
    pages = read_pages(path)
    assert len(pages) <= 16 and len(pages) % 4 == 0
    assert next(read_spans(path))[:2] == pytest.approx((792, 612) if case[0] else (842, 595), abs=1)
    assert "flipping on the short edge" in pages[0].text
    entries = read_booklet_contents(path)
    assert len(entries) > 8
    for title, page_number in entries:
        assert title in " ".join(
            r.text for r in pages[int(page_number) - 1].body if "Besley" in r.font
        )
    full_text = " ".join(page.text for page in pages)
    assert " odds" in full_text and "worked example" in full_text and "rulings" in full_text
    assert "full rulebook" not in full_text


@parametrize_cases(BOOKLETS)
def test_booklet_has_no_filler_and_cover_lists_every_part(build_book, case):
    pages = read_pages(build_book(*case))
    entries = read_booklet_contents(build_book(*case))
    parts = [
        (span.text, str(page_number))
        for page_number, page in enumerate(pages[1:], 2)
        for span in page.body
        if "Besley" in span.font and span.size > 12.5 and not span.text.endswith("continued")
    ]
    assert len(parts) >= 5 and set(parts) <= set(entries)
    assert all(len(page.text.split()) > 60 for page in pages[1:])
    assert not any("An invention of your own" in page.text for page in pages)


@pytest.mark.parametrize("system", BUILTIN_SYSTEMS)
def test_builtin_spare_pages_fill_one_page(system):
    site = common.open_site(None)
    spare = Booklet(site, system).build_spare_pages(())
    builtin = [page for page in spare if page.title != "GM prompts"]
    assert builtin and all(is_one_full_page(page, BOOKLET) for page in builtin)


def test_back_cover_uses_house_rules(build_book):
    back = read_pages(build_book("example", "d20 --booklet"))[-1]
    assert back.text.startswith("At a glance")
    assert "purchase DC +14†" in back.text and "12 working hours†" in back.text
    assert "† House rule." in " ".join(span.text for span in back.foot)
    (page_number,) = re.findall(r"house rules \(page (\d+)\) override this page", back.text)
    assert (
        "one Quick Build try"
        in read_pages(build_book("example", "d20 --booklet"))[int(page_number) - 1].text
    )


def test_notes_page_is_the_fallback():
    """The campaign replaces the rules and the odds, and its prompt tables are too long."""
    tables = "\n".join(f'"{name}" = "long.txt"' for name in Campaign().prompts)
    write_test_file("campaign.toml", f'format = 1\nsystems = ["d20"]\n[prompts]\n{tables}')
    write_test_file("long.txt", "\n".join(f"Omen {n}" for n in range(40)))
    write_test_file("pages/d20/index.md", "# Ours\n\nRoll high.\n\n" + "Then roll again.\n\n" * 30)
    write_test_file("pages/d20/odds.md", "# Our odds\n\nThey are poor.")
    run_command("book --booklet -o a.pdf")
    pages = read_pages(Path("a.pdf").resolve())
    assert "An invention of your own" in pages[-1].text and "At a glance" not in pages[0].text
    assert read_booklet_contents("a.pdf")[-1] == ("Notes", str(len(pages)))


@parametrize_cases([case for case in BOOKLETS if "d20" not in case[1]])
def test_booklet_includes_cited_prompt_tables(build_book, case):
    path = build_book(*case)
    text = " ".join(read_text_in_order(path))
    (page_number,) = set(re.findall(r"[Tt]he GM prompts \(page (\d+)\)", text))
    assert not re.search(r"[Tt]he GM prompts (?!\(page|list features \(page)", text)
    assert "GM prompts" in [span.text for span in read_pages(path)[int(page_number) - 1].body]
    references = re.findall(r"(features|drawbacks|malfunctions) \(page (\d+)\)", text)
    assert references or "riveted" not in case[1]
    for name, page_number in references:
        assert name.title() in read_pages(path)[int(page_number) - 1].text
    if case == ("example", "mad-science --booklet"):  # a house rule names this table
        assert "Roll Backers" in text


def test_house_rules_describe_their_effects(build_book):
    text = " ".join(read_text_in_order(build_book(*BOOKS[2])))
    assert "Length of a working day 8 hours 12 hours† Time to build a DC 26 item, with" in text
    assert "Minutes for a Quick Build of a DC 22 item 32 36" in text
    assert re.search(
        r"Time to repair \d+ hit points, with 13 ranks \(\+16\) \S+ days \S+ days", text
    )


@parametrize_cases(BOOKS[2:], BOOKLETS[6:], LARGE[1:])
def test_chapter_has_house_rule_notice(build_book, case):
    pages = [page.text for page in read_pages(build_book(*case))]
    (first,) = (page for page in pages if "A check is d20 + your total bonus in Technical:" in page)
    page_number = re.search(r"house rules \(page (\d+)\) override the text here", first)[1]
    assert "one Quick Build try" in pages[int(page_number) - 1]


def test_only_the_tables_that_house_rules_change_are_marked(build_book):
    text = " ".join(read_text_in_order(build_book(*BOOKS[2])))
    assert re.findall(r"Table \d+\. ([A-Za-z ]+) †", text) == [
        "Construction outcomes by net modifier",
        "Repair time by hit points and ranks",
        "Working time by DC and ranks",
        "Quick Build odds by total bonus",
    ]


@parametrize_cases(BOOKS[2:], BOOKLETS[4:5])
def test_no_text_assumes_the_builtin_word_list(build_book, case):
    text = " ".join(read_text_in_order(build_book(*case)))
    assert "Roll a d6 for the row" in text
    assert not re.search(r"20 rows|d20 (picks|for) the row|built-in|200 words", text)


@parametrize_cases(BOOKS, BOOKLETS, LARGE)
def test_term_page_numbers_match_term_locations(build_book, case):
    pages = [" ".join(page.text.split()) for page in read_pages(build_book(*case))]
    text, checked_count = " ".join(pages), 0
    for term, words in {
        "Accident": "is an accident",
        "Assistant": "Each assistant with",
        "Inspired": "Inspired You have materials",
        "Abhorrent": "the Creation abhorrent",
        "Leader check": "makes a Leader check",
        "Progress Level": "(step of technology)",
        "Drawback": "drawbacks (ways in",
    }.items():
        cited = rf"{term}\. [A-Z][^()]+\. \(page (\d+)\)|{term} \([\w ]+\) ?, (\d+)"
        for page_numbers in re.findall(cited, text):
            assert words in pages[int("".join(page_numbers)) - 1], term
            checked_count += 1
    assert checked_count


@parametrize_cases(BOOKS, BOOKLETS, LARGE)
def test_page_reference_never_cites_current_page(build_book, case):
    pages = read_pages(build_book(*case))
    assert all(
        f"(page {page_number})" not in page.text for page_number, page in enumerate(pages, 1)
    )


def test_same_page_reference_gives_direction():
    write_test_file("campaign.toml", ONE_SYSTEM)
    write_test_file(
        "pages/lore.md",
        "# Lore\n\nIt began.\n\nSee [rats](#rats).\n\n## Rats\n\nSee [rats](#rats).",
    )
    run_command("book -o a.pdf")
    assert "See rats (below). Rats See rats (above)." in " ".join(read_text_in_order("a.pdf"))


@parametrize_cases(BOOKS[:1], LARGE)
def test_no_ornament_follows_a_flowchart_or_example(build_book, case):
    """Below the text of a column that ends in either, there is no ink."""
    path, checked_count = build_book(*case), 0
    endings = ("If you dare", "as many words, rounded up.", "walking pace.", "It works")
    for page, side in zip(read_pages(path), pypdfium2.PdfDocument(path), strict=True):
        for column in split_columns(page, case):
            text = [span for span in column if len(span.text) > 1]  # a drawing has only numerals
            last = max(text, key=lambda span: span.bottom)
            if last.text.endswith(endings):
                image = ImageOps.invert(side.render(1, grayscale=True).to_pil())
                left, right = min(span.left for span in text), max(span.right for span in text)
                below = (left, last.bottom + 12, right, max(last.bottom + 13, 700))
                assert not image.crop(below).getbbox(), last
                checked_count += 1
    assert checked_count


@parametrize_cases(BOOKS, BOOKLETS, LARGE)
def test_no_line_ends_between_a_number_and_its_unit(build_book, case):
    lines = run_subprocess("-raw", build_book(*case), "-", program="pdftotext")
    breaks = r"\bpp?\.\n\d|[a-z] DC\n[+−]?\d|[a-z,] \d+\n(?:April|month|day|malfunction)"
    assert not re.findall(breaks + r"|not\nendorsed", lines)


def test_booklet_cover_frames_have_equal_height(build_book):
    def measure_frame(case):
        image = pypdfium2.PdfDocument(build_book(*case))[0].render(1, grayscale=True).to_pil()
        left = image.width * 0.75 - 61 * MM
        _, top, _, bottom = ImageOps.invert(image.crop((left, 0, left + 8, 590))).getbbox()
        return bottom - top

    heights = list(map(measure_frame, BOOKLETS))
    assert max(heights) - min(heights) <= 2


def test_split_idea_table_is_labelled_and_aligned(build_book):
    left, right = read_pages(build_book(*BOOKLETS[0]))[5:7]
    assert "Columns 1–5. The rest follow." in left.text and "Columns 6–10." in right.text
    tops = [
        [span.top for span in page.body if span.text in ("Row", "20")] for page in (left, right)
    ]
    assert len(tops[0]) == 2 and tops[0] == pytest.approx(tops[1], abs=0.5)


@parametrize_cases(BOOKS[2:], BOOKLETS[4:], LARGE[1:])
def test_house_rule_table_headings_are_not_split(build_book, case):
    assert "Rule Standard House rule" in " ".join(read_text_in_order(build_book(*case)))


def test_twists_reference_cites_twists_page(build_book):
    pages = read_text_in_order(build_book(*BOOKS[0]))
    page_number = re.search(r"prompts \(page (\d+)\) have twists", " ".join(pages))[1]
    assert "Twists Roll a d20." in pages[int(page_number) - 1]


def test_continued_table_repeats_its_caption(build_book):
    pages = read_text_in_order(build_book(*LARGE[0]))
    captions = re.findall(r"Verdicts by skill and complexity (.*?)Skill", " ".join(pages[:50]))
    assert captions == ["", "(continued) "]


def test_large_print_keeps_related_text_on_one_page(build_book):
    pages = read_text_in_order(build_book(*LARGE[0]))
    for start, end in [
        ("It takes 3 successes to try", "Both even"),
        ("Buy facilities.", "It works"),
        ("Where does the trouble start?", "With its maker"),
        ("145 (484)", "8 to 16 0 (0)"),
        ("The power supply catches fire", "It quietly poisons"),
    ]:
        (page,) = (page for page in pages if start in page)
        assert end in page.partition(start)[2]


def test_repeated_rows_and_notes_are_printed_once(build_book):
    text = " ".join(read_text_in_order(build_book(*BOOKS[0])))
    assert "8 to 16 0 (0) 0 (0) 0 (0) 0 (0) 0 (0) Read it as you do Table 9." in text
    assert text.count("A typical run, with an unlucky one in brackets") == 1


def test_table_splits_between_column_groups(build_book):
    text = " ".join(read_text_in_order(build_book(*BOOKS[0])))
    assert "TLs ahead Modifier Price 1 −5 ×3 2" in text


def test_folding_order():
    assert list(compute_folding_order(8)) == [(7, 0), (1, 6), (5, 2), (3, 4)]


def test_booklets_do_not_share_sheets(build_book):
    alone = [read_pdf_pages(build_book("", f"{system} --booklet")) for system in ("riveted", "d20")]
    assert read_pdf_pages(build_book("", "riveted d20 --booklet")) == [*alone[0], *alone[1]]


def test_mad_science_booklet_has_every_idea(build_book):
    text = " ".join(read_pdf_pages(build_book("", "mad-science --booklet"))).split()
    assert {word.text for word in load_builtin_word_list().words} <= set(text)


def walk_elements(element):
    yield element
    kids = element.K if isinstance(element.K, pikepdf.Array) else [element.K]
    for kid in kids:
        if isinstance(kid, pikepdf.Dictionary) and "/S" in kid:
            yield from walk_elements(kid)


@parametrize_cases(BOOKS[::2], LARGE[:1])
def test_pdf_structure_tags(build_book, case):
    with pikepdf.open(build_book(*case)) as pdf:
        assert pdf.check_pdf_syntax() == []
        assert pdf.Root.MarkInfo.Marked and "/Metadata" not in pdf.Root
        assert len(pdf.open_outline().root) >= 8
        elements = list(walk_elements(pdf.Root.StructTreeRoot.K))
        descriptions = [str(element.Alt) for element in elements if element.S == "/Figure"]
        assert len(descriptions) >= 4 and all(len(text.split()) >= 8 for text in descriptions)
        assert case in LARGE or any("Mishap, from" in text for text in descriptions)
        levels = [
            int(str(element.S)[2]) for element in elements if re.fullmatch(r"/H\d", str(element.S))
        ]
        assert levels[0] == 1 and all(after <= before + 1 for before, after in pairwise(levels))
        assert {str(element.A.Scope) for element in elements if element.S == "/TH"} == {
            "/Row",
            "/Column",
        }
        tagged = [
            e.K[-1].Obj.objgen for e in elements if e.S == "/Link" and type(e.K[-1]) is not int
        ]
        assert tagged == [link.objgen for page in pdf.pages for link in page.get("/Annots", ())]
        # All that is marked on a page is in the structure, once.
        for page in pdf.pages:
            steps = pikepdf.parse_content_stream(page, "BDC")
            marked = sorted(int(step.operands[1].MCID) for step in steps)
            page_children = (e.K for e in elements if "/Pg" in e and e.Pg.objgen == page.objgen)
            assert marked == sorted(
                kid for kids in page_children for kid in kids if isinstance(kid, int)
            )


def test_text_is_drawn_in_reading_order():
    numbers = [f"N{n:03}" for n in range(330)]
    forms = ("{}", "- {}", "1. {}", "## {}", "> {}", "|{}|\n|-|", "[{}](../prompts.md)")
    text = "\n\n".join(forms[n % len(forms)].format(word) for n, word in enumerate(numbers))
    write_test_file("campaign.toml", ONE_SYSTEM)
    write_test_file("pages/riveted/lore.md", f"# Lore\n\n{text}")
    run_command("book -o a.pdf")
    drawn = " ".join(read_text_in_order("a.pdf"))
    assert re.findall(r"N\d{3}", drawn) == numbers
    assert re.search(r"• N001 1\. N002 N003 N004 N005 N006 \(page \d+\) N007", drawn)


def test_book_omits_odds_not_needed_in_play(build_book):
    text = " ".join(read_pdf_pages(build_book(*BOOKS[0])))
    assert "Verdicts by skill" in text and "The chance that it works as planned" in text
    assert "Cost and time" not in text and "Outcomes at" not in text


def test_book_includes_campaign_content(build_book):
    text = " ".join(read_text_in_order(build_book(*BOOKS[2])))
    for words in (
        "The Undermarket",
        "Nine levels below the last streetlight",
        "It floods when it rains upstairs.",
        "Netrunners count as Magic-Users.",
        "¥4,000†",
        (EXAMPLE / "prompts/backers.txt").read_text(encoding="utf-8").splitlines()[-1][-25:],
    ):
        assert words in text
    assert "Riveted" not in text


@pytest.mark.parametrize("options", ["", "--large-print", "--booklet"])
def test_wide_table_is_complete_and_secrets_are_omitted(options):
    cells = [f"Heading{n}" for n in range(16)], [f"${n}00,000,000" for n in range(1, 17)]
    table = "\n".join(f"|{'|'.join(row)}|" for row in (cells[0], ["-"] * 16, cells[1]))
    write_test_file("campaign.toml", ONE_SYSTEM + 'inventions = ["made.csv"]')
    write_test_file("made.csv", "Name,Secret\nKite,MARKER")
    write_test_file(
        "pages/riveted/prices.md",
        f"# Prices\n\n<!-- MARKER -->\n\n{table}\n\n> [!secret]\n> MARKER",
    )
    write_test_file("pages/_gm/plot.md", "# MARKER")
    run_command(f"book {options} -o a.pdf")
    words = " ".join(read_pdf_pages("a.pdf")).split()
    assert {*cells[0], *cells[1]} <= set(words) and "MARKER" not in " ".join(words)


@given(
    st.integers(1, 30).flatmap(
        lambda n: st.lists(
            st.lists(st.text("ab W$1,か", max_size=60), min_size=n, max_size=n),
            min_size=1,
            max_size=4,
        )
    ),
    st.sampled_from([TableLimits(85, 135, 8.3), TableLimits(180, 110, 16)]),
)
def test_splitting_a_table_loses_no_column(texts, limits):
    rows = [[Cell(text, text) for text in row] for row in texts]
    grids = fit_table(rows, limits)
    for number, row in enumerate(rows):
        assert [cell for grid in grids for cell in grid.rows[number][1:]] == row[1:]
        assert all(grid.rows[number][0] == row[0] for grid in grids)
    assert all(sum(grid.widths) == 100 and min(grid.widths) > 0 for grid in grids)


def test_booklet_omits_sections_to_stay_within_16_pages():
    write_test_file("campaign.toml", ONE_SYSTEM)
    write_test_file(
        "pages/riveted/saga.md", "# Saga\n\n" + "Far too much happened that year.\n\n" * 500
    )
    run_command("book --booklet -o a.pdf")
    text = " ".join(read_pdf_pages("a.pdf"))
    assert (
        len(read_pdf_pages("a.pdf")) <= 8 and "too much" not in text and "Riveted rulings" in text
    )
    assert "ONLY IN THE FULL RULEBOOK Saga." in read_text_in_order("a.pdf")[0]


@pytest.mark.parametrize(
    ("count", "kept", "omitted"),
    [
        (30, ["worked example", "GURPS odds", "GURPS terms"], []),
        (62, ["worked example", "GURPS odds", "GM prompts"], ["GURPS terms"]),
        (100, ["GURPS odds", "GURPS rulings", "GM prompts"], ["worked example"]),
        (180, ["GURPS rulings", "GM prompts"], ["GURPS odds", "worked example"]),
    ],
)
def test_house_rules_displace_lowest_priority_sections(count, kept, omitted):
    rules = [
        f"Rule {n} is that every lab needs a licence, a guard dog and a very large umbrella."
        for n in range(count)
    ]
    write_test_file(
        "campaign.toml", f'format = 1\nsystems = ["gurps"]\n[gurps]\nhouse_rules = {rules}'
    )
    run_command("book --booklet -o a.pdf")
    cover, *pages = read_pages(Path("a.pdf").resolve())
    inside, _, outside = cover.text.partition("ONLY IN THE FULL RULEBOOK")
    text = " ".join(page.text for page in pages)
    assert len(pages) == 15 and all(rule in text for rule in rules)
    assert "This is a play aid" in text and "have a rich Patron" in text
    assert all(title in inside for title in kept) and all(title in outside for title in omitted)


def test_booklet_prefers_short_user_page_to_glossary():
    write_test_file("campaign.toml", 'format = 1\nsystems = ["gurps"]')
    write_test_file("pages/gurps/a-saga.md", "# Saga\n\n" + "Far too much happened.\n\n" * 300)
    write_test_file("pages/gurps/guild.md", "# The guild\n\n" + "Dues are paid monthly.\n\n" * 45)
    run_command("book --booklet -o a.pdf")
    text = " ".join(read_pdf_pages("a.pdf"))
    assert len(read_pdf_pages("a.pdf")) == 8 and text.count("Dues are paid") == 45
    assert "too much" not in text and "Verdicts by skill" in text


def test_booklet_cites_omitted_long_table():
    write_test_file("campaign.toml", ONE_SYSTEM + '[prompts]\nTwists = "twists.txt"')
    write_test_file("twists.txt", "\n".join(f"Twist {n}" for n in range(40)))
    run_command("book --booklet -o a.pdf")
    assert "GM prompts (in the full rulebook) have twists" in " ".join(read_text_in_order("a.pdf"))


def test_edit_lays_out_one_chapter_and_paper_change_lays_out_none(monkeypatch):
    write_test_file("campaign.toml", ONE_SYSTEM)
    for number in range(25):
        write_test_file(f"pages/day-{number:02}.md", f"# Day {number}\n\n" + "It rained. " * 40)
    run_command("book -o a.pdf")
    laid_out, compute_layouts = [], layouts.compute_layouts
    monkeypatch.setattr(
        layouts, "compute_layouts", lambda new: laid_out.extend(new) or compute_layouts(new)
    )
    run_command("book --paper letter -o a.pdf")
    assert laid_out == []
    write_test_file(
        "pages/day-22.md", f"# Day 22\n\n## {Path.cwd().parent.name}\n\n" + "It snowed. " * 900
    )
    run_command("book -o a.pdf")
    assert laid_out and all("It snowed" in s.html and "Day 3<" not in s.html for s in laid_out)


def test_output_names_and_option_errors():
    write_test_file("campaign.toml", ONE_SYSTEM)
    assert "rulebook.pdf" in run_command("book") and "rulebook.pdf" not in run_command("book")
    write_test_file("mine.pdf", "my own")
    assert (
        "--force" in run_failing_command("book -o mine.pdf")
        and Path("mine.pdf").read_text() == "my own"
    )
    run_command("book d20 --force -o mine.pdf")
    text = " ".join(read_pdf_pages("mine.pdf"))
    assert "Quick Build" in text and "Riveted" not in text
    assert "End it with .pdf" in run_failing_command("book -o book.txt")
    assert "run: tinkerpress book d20 --large-print" in run_failing_command(
        "book d20 --booklet --large-print"
    )


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_site_offers_rulebook_and_booklets(site, build_book, paper):
    page = (site / "downloads.html").read_text(encoding="utf-8")
    for name in ("rulebook", *(f"{system}-booklet" for system in BUILTIN_SYSTEMS)):
        assert f"pdf/{name}-{paper}.pdf" in page and (site / f"pdf/{name}-{paper}.pdf").exists()
    with Image.open(site / "previews/gurps-booklet.png") as cover:
        assert cover.height > cover.width
    assert read_pdf_pages(site / f"pdf/rulebook-{paper}.pdf") == read_pdf_pages(
        build_book("", f"--paper {paper}")
    )


@pytest.mark.parametrize("options", ["", "--large-print", "--booklet"])
def test_long_text_and_embedded_figures_stay_on_their_pages(options):
    title = "The Society of Very Long Names " * 2
    write_test_file(
        "campaign.toml", f'{ONE_SYSTEM}title = "{title}"\n[prompts]\nOmens = "omens.txt"'
    )
    write_test_file(
        "omens.txt", "\n".join(f"Omen {n} " + "unfolds slowly " * 130 + "END" for n in range(3))
    )
    figures = "```diagram\nriveted/procedure\n```\n\n```table\nriveted/normal\n```"
    write_test_file("pages/lore.md", f"# {title * 3}\n\n{figures}")
    write_test_file(
        "pages/riveted/index.md", "# Ours\n\n" + "So it goes. " * 200 + "\n\n## Step\n\nGo." * 40
    )
    run_command(f"book {options} -o a.pdf")
    for width, height, spans in read_spans("a.pdf"):
        assert all(r.bottom < height - 7 * MM and r.right < width - 7 * MM for r in spans)
    text = " ".join(read_text_in_order("a.pdf"))
    assert text.count("So it goes.") >= 195 and text.count("Step Go.") == 40
    assert options == "--booklet" or (text.count("END") == 3 and "Stand:" in text)


def test_long_word_list_is_printed_in_full():
    words = [f"Word{n}" for n in range(700)]
    write_test_file("campaign.toml", ONE_SYSTEM + 'words = "words.txt"')
    write_test_file("words.txt", "\n".join(words))
    run_command("book -o a.pdf")
    drawn = re.findall(r"(\d+) (Word\d+)", " ".join(read_text_in_order("a.pdf")))
    assert drawn == [(str(roll), word) for roll, word in enumerate(words, 1)]


def test_links_to_omitted_and_renamed_targets():
    write_test_file("campaign.toml", ONE_SYSTEM)
    write_test_file("pages/riveted/terms.md", "# Our jargon\n\n" + "Words fail us.\n\n" * 120)
    links = (
        "[Odds](riveted/odds.md#every-outcome), [dice](roller.md), [web](https://example.org/a)."
    )
    write_test_file("pages/lore.md", f"# Lore\n\n{links}")
    run_command("book -o a.pdf")
    pages = read_text_in_order("a.pdf")
    match = re.search(
        r"Odds \(page (\d+)\), dice \(not in this book\), web \(https://example.org/a\)\.",
        " ".join(pages),
    )
    assert "The chance that it works as planned" in pages[int(match[1]) - 1]
    terms = int(re.search(r"Riveted terms (\d+)", pages[1])[1])
    assert "Riveted terms" in pages[terms - 1]
