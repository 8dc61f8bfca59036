"""Text is drawn in reading order, and the structure tree agrees (PDF 1.7, 14.7)."""

import re
from itertools import groupby
from pathlib import Path

import pikepdf
import pytest
from support import read_pdf_pages, run_command, run_json_command, run_subprocess, write_test_file
from tinkerpress.pdf.document_spec import DocumentSpec, Placement, Side
from tinkerpress.pdf.pages import Source
from tinkerpress.pdf.writer import write_pdfs

PAINT_OPERATORS = {"TJ", "Tj", "Do", "S", "s", "f", "f*", "B", "B*", "b", "b*", "sh"}


def extract_drawn_text(path):
    return read_pdf_pages(path, "-raw")


def extract_tagged_text(path):
    """Return the text of the PDF `path` in structure order, as Poppler extracts it."""
    structure = run_subprocess("-struct-text", path, program="pdfinfo")
    return " ".join(" ".join(re.findall(r'(?m)^ *"(.*)"$', structure)).split())


def iter_content(element):
    """Yield each content id and annotation under `element`, paired with its parent."""
    assert element.K or element.S in ("/TH", "/TD")
    for kid in element.K:
        if isinstance(kid, int) or "/Obj" in kid:
            yield element, kid
        else:
            assert kid.P.objgen == element.objgen
            assert not (element.S == "/P" and kid.S in ("/P", "/H1", "/H2", "/L"))
            yield from iter_content(kid)


def read_content_ids(page):
    """Return the content ids of `page` in order, and check that all else is an artifact."""
    content_ids, mark_depth, state_depth = [], 0, 0
    for operands, operator in pikepdf.parse_content_stream(page):
        name = str(operator)
        mark_depth += (name in ("BMC", "BDC")) - (name == "EMC")
        state_depth += (name == "q") - (name == "Q")
        assert (
            mark_depth in (0, 1)
            and state_depth >= 0
            and (mark_depth or name not in PAINT_OPERATORS)
        )
        if name == "BDC":
            content_ids.append(operands[1].MCID)
    assert mark_depth == state_depth == 0
    assert not any(b"/MCID" in form.read_bytes() for form in page.Resources.XObject.values())
    return content_ids


def check_structure(path):
    """Check the structure tree of `path`, and return the alt text of its figures and ticks."""
    with pikepdf.open(path) as pdf:
        assert pdf.check_pdf_syntax() == []
        assert pdf.Root.MarkInfo.Marked and "/Metadata" not in pdf.Root
        parents = pikepdf.NumberTree(pdf.Root.StructTreeRoot.ParentTree)
        contents = list(iter_content(pdf.Root.StructTreeRoot.K))
        content_ids, annotations = {page.objgen: [] for page in pdf.pages}, []
        for element, kid in contents:
            if isinstance(kid, int):
                content_ids[element.Pg.objgen].append(kid)
                assert parents[element.Pg.StructParents][kid].objgen == element.objgen
            else:
                annotations.append(kid.Obj.objgen)
                assert parents[kid.Obj.StructParent].objgen == element.objgen
        for page in pdf.pages:
            assert read_content_ids(page) == content_ids[page.objgen]
        on_pages = [each.objgen for page in pdf.pages for each in page.get("/Annots", ())]
        assert annotations == on_pages
        return [str(element.Alt) for element, _ in contents if element.S in ("/Figure", "/Span")]


@pytest.mark.parametrize("count", [1, 12])
def test_value_follows_its_label_and_the_footer_is_last(count):
    run_command(
        f"sheets mad-science --name Kite --inventor Ada --cha 2 --count {count} --seed A -o a.pdf"
    )
    for number, page in enumerate(extract_drawn_text("a.pdf"), 1):
        assert re.search(r"Creation Kite \w+ Ada ", page) and re.search(
            r"Charisma[\w ]* \+? ?\+2", page
        )
        assert page.endswith(f"Code A, sheet {number}")


@pytest.mark.parametrize("count", [1, 12, 300])
def test_idea_is_adjacent_to_its_number_and_roll(count):
    run_command(f"sheets mad-science --ideas 5 --count {count} --seed A -o a.pdf")
    ideas = re.findall(r"(\d) \d+ · \w+ (\w+)", extract_drawn_text("a.pdf")[-1])
    words = run_json_command(f"draw --ideas 5 --seed A --sheet {count}")["words"]
    assert ideas == [(str(number), word) for number, word in enumerate(words, 1)]


def test_each_extra_copy_adds_few_bytes():
    for count in (300, 400):
        run_command(f"sheets mad-science --count {count} --seed A -o {count}.pdf")
    assert Path("400.pdf").stat().st_size - Path("300.pdf").stat().st_size < 100 * 400
    with pikepdf.open("400.pdf") as pdf:
        assert pdf.check_pdf_syntax() == [] and "/MarkInfo" not in pdf.Root


def test_secret_dice_follow_their_row_header():
    run_command("sheets gurps --count 12 -o a.pdf")
    for page in extract_drawn_text("a-gm.pdf"):
        assert re.search(r"(3d6( \d+){25} ){2}1d6( [1-6]){25} ", page)


def test_tagged_text_order_matches_drawn_text_order():
    run_command("sheets gurps --skill 14 --price 2000 --gadgeteer --name 歯車 -o a.pdf")
    for path in ("a.pdf", "a-gm.pdf"):
        assert set(check_structure(path)) == {"Ticked"}
        assert extract_tagged_text(path).replace(" ", "") == extract_drawn_text(path)[0].replace(
            " ", ""
        )


def test_line_ends_with_a_space_unless_it_ends_with_a_hyphen():
    css = '@page { size: 60pt; margin: 0 } body { font: 10pt "Source Sans 3" } div { height: 26pt }'
    source = Source('<p>Patented clock-winders</p><div data-slot="a"></div>', css + "p {margin: 0}")

    def build_sides(layouts):
        return [Side(page, {"a": "Folding kite"}) for page in layouts[source]]

    write_test_file(
        "a.pdf", *write_pdfs([DocumentSpec("", (60, 60), [source], build_sides, is_tagged=True)])
    )
    assert extract_tagged_text("a.pdf") == "Patented clock-winders Folding kite"


def test_cover_lists_each_title_with_its_page():
    run_command("kit riveted --players 2 --seed A -o kit")
    cover = extract_drawn_text("kit/players.pdf")[0]
    assert re.search(r"What is inside [^\d]+ 2 .* Player 1 \d+ Player 2 \d+ ", cover)


def test_cards_are_read_one_by_one():
    run_command("cards --random 10 --seed friday -o a.pdf")
    figures = check_structure("a.pdf")
    assert len(figures) == 20 and all(uses.isdigit() for uses in figures[1::2])
    assert all(figure.startswith("Patent drawing") for figure in figures[::2])
    gadgets = run_json_command("gadget --count 10 --seed friday")["gadgets"]
    expected = ".*".join(
        f"{re.escape(gadget['name'])} .*DRAWBACK .*USES .*No. {number} · Code friday"
        for number, gadget in enumerate(gadgets, 1)
    )
    for text in (extract_tagged_text("a.pdf"), " ".join(extract_drawn_text("a.pdf"))):
        assert re.search(expected, text) and text.endswith("Page 2")


def test_sides_placed_without_a_parent_page_follow_their_order():
    html = "".join(f"<p style='break-after: page'>Leaf {number}</p>" for number in range(1, 5))
    source = Source(html, '@page { size: 99pt; margin: 9pt } p { font-family: "Source Sans 3" }')

    def build_sides(layouts):
        def place_half(number, left):
            artifact = Placement(Side(layouts[source][0]), 0, 0, 0.2, is_artifact=True)
            leaf = Side(layouts[source][number - 1], placements=[artifact])
            return Placement(leaf, left, 0, reading_order=number)

        return [
            Side(None, placements=[place_half(a, 0), place_half(b, 99)])
            for a, b in ((4, 1), (2, 3))
        ]

    write_test_file(
        "a.pdf", *write_pdfs([DocumentSpec("", (198, 99), [source], build_sides, is_tagged=True)])
    )
    check_structure("a.pdf")
    assert extract_tagged_text("a.pdf") == "Leaf 1 Leaf 2 Leaf 3 Leaf 4"


def test_booklets_are_read_in_page_order():
    run_command("book riveted d20 --booklet -o a.pdf")
    with pikepdf.open("a.pdf") as pdf:
        pages = [page.objgen for page in pdf.pages]
        page_indexes = [pages.index(element.Pg.objgen) for element in pdf.Root.StructTreeRoot.K.K]
    # Each booklet runs in to its middle sheet and back out to its first.
    sides = [side for side, _ in groupby(page_indexes)]
    half = sides.index(0, 1) // 2
    first = [*range(half + 1), *range(half - 1, -1, -1)]
    assert sides[: len(first)] == first and min(sides[len(first) :]) == half + 1


def test_every_download_except_packs_has_a_valid_structure_tree(example_site):
    paths = set(example_site.glob("pdf/*-a4.pdf")) - set(example_site.glob("pdf/*-pack-a4.pdf"))
    figures = {path.name: check_structure(path) for path in paths}
    assert all(description for each in figures.values() for description in each)
    for name in ("mad-science-example-a4.pdf", "mad-science-players-kit-a4.pdf"):
        assert "Patent drawing: umbrella" in figures[name]
