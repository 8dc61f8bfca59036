"""The offline kit."""

import re

import pikepdf
import pypdfium2
import pytest
from pdf_metrics import MM, assert_text_within_margins, find_min_font_size, read_secret_dice
from PIL import ImageOps
from support import (
    ROOT,
    read_idea_words,
    read_pdf_pages,
    run_command,
    run_json_command,
    run_subprocess,
    write_test_file,
)


def read_bookmarks(path):
    """Return the page number of each top-level bookmark, by title."""
    with pikepdf.open(path) as pdf:
        numbers = {page.objgen: number for number, page in enumerate(pdf.pages, 1)}
        return {mark.title: numbers[mark.destination[0].objgen] for mark in pdf.open_outline().root}


def assert_duplex_safe(pages):
    """Assert that every page has its number, and that both sides of a leaf have one owner."""
    assert pages
    for number, page in enumerate(pages, 1):
        assert re.search(rf"Page {number}\b", page)
    owners = [re.findall(r", sheet (\d+)", page) for page in pages]
    assert owners[::2] == owners[1::2]


def test_kit_contents_and_pagination():
    run_command("kit --players 3 --seed NIGHT -o kit")
    players, gm = read_pdf_pages("kit/players.pdf"), read_pdf_pages("kit/gm.pdf")
    assert not re.search("Silent dice|GM prompts|Saltmarrow", " ".join(players))
    assert [len(page) for page in read_secret_dice("kit/gm.pdf")] == [0, 75, 75, 75]
    fronts = [page for page in players if "Patent application" in page and ", sheet " in page]
    assert len(fronts) == 12
    assert len(players) <= 44 and "Critical rolls" in " ".join(players)
    for path, pages in (("kit/players.pdf", players), ("kit/gm.pdf", gm)):
        assert_duplex_safe(pages)
        assert_text_within_margins(path, "a4")
        cover = read_pdf_pages(path, "-layout")[0]
        _, *marks = read_bookmarks(path).items()
        assert len(marks) > 10 and all(f"{title} {number}" in cover for title, number in marks)
    sheets = [n for n, page in enumerate(players) if "Fold this strip under" in page]
    assert (
        f"Mad Science worksheet {sheets[0] + 1}" in read_pdf_pages("kit/players.pdf", "-layout")[0]
    )
    expected = [
        run_json_command(f"draw --ideas 12 --seed NIGHT --sheet {n}")["words"] for n in (1, 2, 3)
    ]
    assert [read_idea_words("kit/players.pdf")[n] for n in sheets] == expected


@pytest.mark.parametrize(
    ("system", "words", "dice"),
    [
        ("mad-science", 200, "2d6, a d10 and a d20"),
        ("mad-science", 36, "a d4, 2d6 and a d10"),
        ("mad-science", 950, "2d6 and 3d10"),
        ("gurps", 36, "3d6"),
        ("riveted", 36, "3d20"),
    ],
)
def test_cover_lists_required_dice(system, words, dice):
    write_test_file("w.txt", "\n".join(f"word{n}" for n in range(words)))
    write_test_file("campaign.toml", 'words = "w.txt"')
    run_command(f"kit {system} --players 1 -o kit")
    assert f"pencils and dice: {dice}." in read_pdf_pages("kit/players.pdf")[0]


def test_kit_is_tagged_up_to_30_packs():
    for players, tagged in ((30, True), (31, False)):
        run_command(f"kit riveted --players {players} -o kit")
        with pikepdf.open("kit/players.pdf") as pdf:
            assert ("/MarkInfo" in pdf.Root) == ("/StructTreeRoot" in pdf.Root) == tagged


def test_saved_inventors_get_named_packs():
    saved = (
        "[inventors.Ada.d20]\nranks = 9\nbonus = 13\ndc = 22\n[inventors.Bo.gurps]\nskill = 18\n"
    )
    write_test_file("campaign.toml", saved)
    run_command("kit d20 gurps -o kit")
    pages, marks = read_pdf_pages("kit/players.pdf"), read_bookmarks("kit/players.pdf")
    ada, bo = pages[marks["Ada"] - 1 : marks["Bo"] - 1], pages[marks["Bo"] - 1 :]
    assert len(ada) == len(bo) == 4 and all("Ada" in page and "GURPS" not in page for page in ada)
    assert "Lab record" in ada[2] and "+13" in ada[2] and "purchase DC: 22" in ada[2]
    assert "Bo" in read_bookmarks("kit/gm.pdf") and "Ada" not in read_bookmarks("kit/gm.pdf")
    run_command("kit d20 --players 3 -o kit")
    assert list(read_bookmarks("kit/players.pdf"))[-3:] == ["Ada", "Player 2", "Player 3"]


def test_kit_includes_campaign_rules_prompts_and_cards():
    long = "The mast splits. " * 117 + "The end."
    write_test_file("seas.txt", f"1-3 A squall\n4 {long}\n")
    write_test_file(
        "things.csv", "Name,Does,Secret,Hidden\nOpen Lamp,Glows,It fibs,\nDark Lamp,Dims,,yes\n"
    )
    settings = 'inventions = ["things.csv"]\n[prompts]\nSeas = "seas.txt"\n'
    write_test_file(
        "campaign.toml", f'{settings}[riveted]\nhouse_rules = ["A <b>mishap</b> costs a mast."]'
    )
    run_command("kit riveted --players 1 -o kit")
    players, gm = (
        " ".join(read_pdf_pages(f"kit/{name}.pdf", "-raw")) for name in ("players", "gm")
    )
    assert all("A <b>mishap</b> costs a mast." in text for text in (players, gm))
    assert "1–3 A squall" in gm and long in gm and "a d4" in gm
    assert "Open Lamp" in players and not re.search("It fibs|Dark Lamp", players)
    assert "It fibs" in gm and "Dark Lamp" in gm
    assert_duplex_safe(read_pdf_pages("kit/players.pdf"))
    cards = read_bookmarks("kit/players.pdf")["Item cards"]
    assert (
        cards % 2 == 1 and read_pdf_pages("kit/players.pdf", "-raw")[cards - 1].count("NAME") == 8
    )


def test_short_user_tables_share_pages():
    run_command("kit --players 1 -o kit --campaign", str(ROOT / "examples/undermarket"))
    pages = read_pdf_pages("kit/gm.pdf", "-raw")
    assert sum("How this table plays it" in page for page in pages) == 1
    assert all(part in pages[1] for part in ("Netrunners", "scaled-testing", "+10 +14†"))
    prompts = [page for page in pages[1:] if "GM prompts" in page]
    assert len(prompts) == 2 and "Minor bugs" in prompts[0] and "Backers" in prompts[0]


@pytest.mark.parametrize("size", ["", "--large-print"])
def test_blank_ruling_lines_never_add_a_page(size):
    page_count = 0
    for count in (1, 17, 18, 19, 20, 21, 36, 37, 38, 39, 40, 41, 42):
        write_test_file(
            "campaign.toml", f"[riveted]\nhouse_rules = {[f'Rule {n}.' for n in range(count)]}"
        )
        run_command(f"kit riveted --players 1 {size} -o kit")
        pages = [page for page in read_pdf_pages("kit/gm.pdf") if "Agreed at the table" in page]
        assert all("follow these" in page for page in pages)
        page_count += len(pages)
    assert 0 < page_count < 13


def test_scenario_uses_house_rules():
    write_test_file("campaign.toml", "[mad-science.ideas]\nbase = 7\ninvestment = 350")
    run_command("kit mad-science --players 1 -o kit")
    first = read_bookmarks("kit/gm.pdf")["Mad Science: A first evening"]
    pages = read_pdf_pages("kit/gm.pdf", "-raw")
    assert "350 gp†" in pages[first - 1] and "GM prompts" in pages[first + 1]
    odds = run_json_command("odds mad-science --int 2 --cha -1 --lab 350")
    assert f"{odds['ideas']} 2d6−1 {odds['outcomes']['mishap']:.1%}" in pages[first]


def test_large_print_kit_font_size_and_margins():
    write_test_file("things.csv", "Name,Does\nOpen Lamp,Glows\n")
    write_test_file("campaign.toml", 'inventions = ["things.csv"]')
    run_command("kit mad-science --players 2 --large-print -o kit")
    for path in ("kit/players.pdf", "kit/gm.pdf"):
        assert find_min_font_size(path) >= 16
        assert_text_within_margins(path, "a4")
    assert_duplex_safe(read_pdf_pages("kit/players.pdf"))


@pytest.mark.parametrize(("size", "min_fill"), [("", 0.8), ("--large-print", 0.4)])
def test_page_fill_is_above_limit(size, min_fill):
    run_command(f"kit --players 1 {size} -o kit")
    for path in ("kit/players.pdf", "kit/gm.pdf"):
        for number, page in enumerate(pypdfium2.PdfDocument(path), 1):
            # Inside the frame, and above the deepest foot.
            inside = page.render(crop=[length * MM for length in (13, 48, 13, 21)]).to_pil()
            _, _, _, lowest = ImageOps.invert(inside.convert("L")).getbbox()
            assert lowest / inside.height >= min_fill, (path, number)


def test_site_gm_kits_contain_no_secret(site):
    kits = sorted(site.glob("pdf/*-gm-kit-*.pdf"))
    assert len(kits) == 8
    dice = [page for path in kits for page in read_secret_dice(path)]
    assert len(dice) == 10 and not any(dice)
    assert "Keep this file" not in run_subprocess(kits[0], "-", program="pdftotext")
