"""Item cards, as real PDFs."""

import re
from pathlib import Path

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pdf_metrics import read_word_boxes
from PIL import Image, ImageOps
from support import (
    read_pdf_pages,
    run_command,
    run_failing_command,
    run_json_command,
    run_subprocess,
    write_test_file,
)
from tinkerpress.documents.card import parse_uses, render_drawing
from tinkerpress.documents.cards import build_player_cards
from tinkerpress.inventions.catalogue import Invention
from tinkerpress.inventions.drawing_names import list_drawings
from tinkerpress.pdf import layouts
from tinkerpress.pdf.document_spec import POINTS_PER_MM
from tinkerpress.pdf.writer import write_pdfs
from tinkerpress.rendering.drawings import get_drawing_svg

WIDTH, HEIGHT = 63 * POINTS_PER_MM, 88 * POINTS_PER_MM


def read_cards(path):
    """Return the text of each card, by dividing each page into a 3 by 3 grid."""
    cards = []
    for page in pypdfium2.PdfDocument(path):
        left, bottom, right, top = page.get_mediabox()
        left, top = (left + right - 3 * WIDTH) / 2, (bottom + top + 3 * HEIGHT) / 2
        text = page.get_textpage()
        for index in range(9):
            x, y = left + index % 3 * WIDTH, top - index // 3 * HEIGHT
            cards.append(" ".join(text.get_text_bounded(x, y - HEIGHT, x + WIDTH, y).split()))
    return [card for card in cards if card]


def normalize_text(text):
    return re.sub(r"\W", "", text).casefold()


def print_cards(*inventions):
    (pdf,) = write_pdfs([build_player_cards(inventions, "a4").build_document("a4")])
    return read_cards(write_test_file("cards.pdf", pdf))


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_nine_cards_fit_within_page_margins(paper, size):
    output = run_command(f"cards --random 10 --blank 2 --seed friday --paper {paper} -o loot.pdf")
    assert output == "Wrote 12 cards to loot.pdf. Code friday\n"
    *loot, blank, other_blank = read_cards("loot.pdf")
    gadgets = run_json_command("gadget --count 10 --seed friday")["gadgets"]
    assert len(loot) == 10
    for card, gadget in zip(loot, gadgets, strict=True):
        assert all(
            normalize_text(gadget[key]) in normalize_text(card)
            for key in ("name", "does", "drawback")
        )
    assert blank == other_blank and "DRAWBACKS" in blank
    first, _ = pypdfium2.PdfDocument("loot.pdf")
    assert tuple(map(round, first.get_size())) == size
    ink = ImageOps.invert(first.render(scale=5 / POINTS_PER_MM, grayscale=True).to_pil())
    left, top, right, bottom = ink.getbbox()
    assert min(left, top, ink.width - right, ink.height - bottom) / 5 >= 6


def test_invalid_card_requests_are_rejected():
    assert "--random 9" in run_failing_command("cards")
    assert "End it with .pdf" in run_failing_command("cards --blank 1 -o cards.txt")


def test_second_run_uses_new_file_name():
    run_command("cards --blank 1")
    assert run_command("cards --blank 1") == "Wrote 1 card to cards-2.pdf.\n"
    assert len(read_pdf_pages("cards-2.pdf")) == 1


def test_long_text_shrinks_and_then_continues():
    words = [f"word{n}" for n in range(130)]
    assert len(print_cards(Invention("Long", does=" ".join(words[:50])))) == 1
    first, second = print_cards(Invention("Long", does=" ".join(words)))
    assert "continued" in first and "Card 2 of 2" in second
    assert re.findall(r"word\d+", (first + second).lower()) == words


CELLS = ("name", "inventor", "does", "features", "drawbacks", "stats", "uses", "price")


@settings(max_examples=25)
@given(
    st.lists(st.sampled_from([1, 2, 5, 15, 30, 90]), min_size=8, max_size=8),
    st.sampled_from([" ", "\n", "", " <b>&"]),
)
def test_card_text_is_never_truncated(lengths, gap):
    words = {
        cell: [f"W{cell[:2]}{n}x" for n in range(length)]
        for cell, length in zip(CELLS, lengths, strict=True)
    }
    cards = print_cards(Invention(**{cell: gap.join(words[cell]) for cell in CELLS}))
    text = normalize_text("".join(cards))
    missing = [word for cell in CELLS for word in words[cell] if normalize_text(word) not in text]
    # With no gaps, the end of a card may fall inside a word.
    assert len(missing) <= (0 if gap else len(cards) - 1)


@pytest.mark.parametrize(
    ("uses", "expected"),
    [
        ("", (None, "")),
        ("3", (3, "")),
        ("3 a day", (3, "a day")),
        ("2/day", (2, "/day")),
        ("3d6", (0, "3d6")),
        ("3 - 5", (0, "3 - 5")),
        ("3 to 5", (0, "3 to 5")),
        ("1 000", (0, "1 000")),
        ("1/2", (0, "1/2")),
        ("21", (0, "21")),
        ("0", (0, "0")),
    ],
)
def test_parse_uses(uses, expected):
    assert parse_uses(uses) == expected


def write_campaign(rows):
    write_test_file("campaign.toml", 'inventions = ["inventions.csv"]\n')
    write_test_file("inventions.csv", rows)


def test_card_shows_invention_fields():
    Image.new("RGB", (3000, 2000), "teal").save("kite.jpg", comment="MARKER")
    write_campaign(
        "Name,System,Inventor,Does,Features,Drawbacks,Stats,Uses,Price,Picture\n"
        "Storm Kite,gurps,Ada Vane,d6 sparks \\<i>,Folds,Hums,2 lb,3 a day,a favour,kite.jpg\n"
    )
    assert run_command("cards") == "Wrote cards for 1 invention to cards.pdf.\n"
    (card,) = read_cards("cards.pdf")
    for text in ("Storm Kite", "Ada Vane · GURPS", "d6 sparks <i>", "Folds", "Hums", "2 lb"):
        assert text in card
    assert "a day" in card and "a favour" in card
    assert " 640 " in run_subprocess("-list", "cards.pdf", program="pdfimages")
    assert b"MARKER" not in Path("cards.pdf").read_bytes()
    assert not Path("cards-gm.pdf").exists()


def test_secrets_are_only_on_gm_cards():
    write_campaign("Name,Does\nKite,Flies\nBell,Rings\n")
    run_command("cards -o plain.pdf")
    write_campaign(
        "Name,Does,Secret,Hidden,Where\n"
        f"Kite,Flies,{'Cursed. ' * 90},,Attic\n"
        "Doom Clock,Ticks,,yes,\n"
        "Bell,Rings,,,\n"
    )
    assert "table-gm.pdf" in run_command("cards -o table.pdf")
    assert Path("table.pdf").read_bytes() == Path("plain.pdf").read_bytes()
    kite, more, clock = read_cards("table-gm.pdf")
    assert (kite + more).count("Cursed.") == 90 and "Attic" in more
    assert "Doom Clock" in clock and "Hidden" in clock
    assert all("FOR THE GM" in card for card in (kite, more, clock))


def test_name_shrinks_before_wrapping():
    print_cards(Invention("The Pendulum Ointment"))
    (words,) = read_word_boxes("cards.pdf")
    assert len({top for _, top, _, _, word in words if word in ("The", "Ointment")}) == 1


def test_cut_marks_avoid_footer_text():
    write_campaign("Name,Secret\nKite,Cursed\n")
    run_command("cards --paper a4")
    (words,) = read_word_boxes("cards-gm.pdf")
    marks = [10.5 * POINTS_PER_MM + column * WIDTH for column in range(4)]
    footer = [(left, right) for left, top, right, _, _ in words if top > 280 * POINTS_PER_MM]
    assert len(footer) > 10
    assert not any(left - 3 < mark < right + 3 for left, right in footer for mark in marks)


def test_all_hidden_inventions_give_a_blank_card():
    write_campaign("Name,Hidden\nDoom Clock,yes\n")
    assert "only a blank card" in run_command("cards")
    assert "Doom" not in "".join(read_pdf_pages("cards.pdf"))
    assert "Doom" in read_cards("cards-gm.pdf")[0]


def test_new_invention_lays_out_only_its_own_text(monkeypatch, tmp_path):
    monkeypatch.setenv("TINKERPRESS_CACHE", str(tmp_path / "cache"))
    rows = "Name,Does\n" + "".join(f"Bell {n},Rings {n} times\n" for n in range(10))
    write_campaign(rows)
    run_command("cards")
    write_campaign(rows.replace("Bell 0", "First Bell,Is new\nBell 0"))
    laid_out, lay_out = [], layouts.compute_layouts
    monkeypatch.setattr(
        layouts, "compute_layouts", lambda new: laid_out.extend(new) or lay_out(new)
    )
    run_command("cards")
    assert ["Is new" in source.html for source in laid_out] == [True]


def test_picture_may_name_a_builtin_drawing():
    write_campaign("Name,Picture\nStorm Bell,Lamp\n")
    run_command("build --no-pdf -o site")
    html = Path("site/inventions/storm-bell.html").read_text()
    assert get_drawing_svg("lantern").split('d="')[-1][:20] in html
    (card,) = build_player_cards([Invention("Storm Bell", drawing="lantern")], "a4").cards
    assert card.image == render_drawing("lantern")
    write_campaign("Name,Picture\nStorm Bell,lantren\n")
    assert "Did you mean lantern?" in run_failing_command("cards")


def test_manual_lists_every_drawing():
    manual = (Path(__file__).parents[2] / "docs/cards.md").read_text()
    assert [name for name in list_drawings() if f"`{name}`" not in manual] == []


def test_only_and_copies_select_and_repeat_public_cards():
    write_campaign("Name,Secret,Hidden\nKite,Cursed,\nBell,Cracked,\nLamp,,\nDoom Clock,,yes\n")
    output = run_command("cards --only lamp --only KITE --only Lamp --only 'doom clock' --copies 2")
    assert "Wrote cards for 2 inventions, 2 of each, to cards.pdf." in output
    assert [card.split()[0] for card in read_cards("cards.pdf")] == ["Lamp", "Lamp", "Kite", "Kite"]
    assert not re.search("Cursed|Doom", "".join(read_pdf_pages("cards.pdf")))
    kite, clock = read_cards("cards-gm.pdf")
    assert "Cursed" in kite and "Doom Clock" in clock
    assert 'Did you mean "Kite"?' in run_failing_command("cards --only kyte")
    assert "--blank prints none" in run_failing_command("cards --only Kite --blank 1")
    assert "limit is 10,000" in run_failing_command("cards --copies 5000")


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_backs_align_with_their_fronts_in_duplex(paper):
    run_command(f"cards --blank 1 --copies 10 --backs --paper {paper}")
    pages = list(pypdfium2.PdfDocument("cards.pdf"))
    assert len(pages) == 4

    def find_centre(page, mirror):
        """Return the centre of the ink on the top row of cards, in pixels."""
        ink = ImageOps.invert(page.render(scale=2, grayscale=True).to_pil())
        ink = ImageOps.mirror(ink) if mirror else ink
        left, top = round(ink.width / 2 - 3 * WIDTH), round(ink.height / 2 - 3 * HEIGHT)
        # The inset excludes the cut marks.
        box = (left + 10, top + 10, left + 6 * WIDTH - 10, top + 2 * HEIGHT - 10)
        left, top, right, bottom = ink.crop(box).getbbox()
        return (left + right) / 2, (top + bottom) / 2

    assert find_centre(pages[3], True) == pytest.approx(find_centre(pages[2], False), abs=3)


def test_public_columns_have_their_own_labels():
    (card,) = print_cards(Invention("Kite", custom_fields=(("Owner", "The Guild of Kites " * 3),)))
    assert "OWNER The Guild" in card and "STATS" not in card


def test_card_shows_every_status_except_working():
    statuses = ("in-progress", "broken", "failed", "lost", "working", "")
    cards = print_cards(*(Invention("Kite", does="Flies", status=status) for status in statuses))
    banners = [re.search("kite(.*)flies", normalize_text(card))[1] for card in cards]
    assert banners == ["inprogress", "broken", "failed", "lost", "", ""]
