"""Menus, the glossary and the index, and a site that fits its campaign."""

import re
from itertools import pairwise
from pathlib import Path

import pytest
from site_links import check_links
from support import read_html_text, run_command, write_test_file
from tinkerpress.campaign import Campaign
from tinkerpress.campaign.theme import Theme, compute_contrast
from tinkerpress.cli.common import open_site
from tinkerpress.pages.validation import _find_broken_links, find_page_remarks
from tinkerpress.site.builder import Site
from tinkerpress.systems import BUILTIN_SYSTEMS

NAMES = {"mad-science": "Mad Science", "gurps": "GURPS", "riveted": "Riveted", "d20": "Technical"}
PDF_LINK = re.compile(r'"[./]*(pdf/[^"]*-(\w+).pdf)"[^>]*>(.*?)</a', re.DOTALL)


def test_site_construction_and_link_check_render_no_pages():
    write_test_file("campaign.toml", "")
    write_test_file("pages/a.md", "[a](gurps/index.md#bugs)\n\n```table\ngurps/risks\n```\n")
    site = open_site(None)
    assert find_page_remarks(site.pages) == ()
    assert not site._bodies
    read = [name for name, page in site.pages.all.items() if "prose" in vars(page)]
    assert read == ["gurps/index"]


def test_builtin_links_resolve():
    site = Site(Campaign())
    for name, page in site.pages.all.items():
        assert not list(_find_broken_links(site.pages, page.prose))
        assert not re.search(r"<a\s*>", site.render_page(name, site.get_body(name))), name


def test_links_to_template_anchors_are_valid():
    write_test_file("campaign.toml", "")
    links = ("roller.md#ideas", "roller.md#gurps", "gurps/odds.md#look-up", "glossary.md#gurps-bug")
    write_test_file(
        "pages/a.md", " ".join(f"[a]({link})" for link in (*links, "d20/rulings.md#sources"))
    )
    assert "No problems" in run_command("check")


@pytest.mark.parametrize("system", BUILTIN_SYSTEMS)
def test_glossary_terms_link_to_their_rules(system):
    site = Site(Campaign())
    entries = [entry for letter in site.build_index().values() for entry in letter]
    for term in site.menus.get_terms(site.pages.views[system]):
        assert (term.text, term.target, BUILTIN_SYSTEMS[system].about.short_name) in entries
        assert f'href="{term.target}">{term.text}</a>' in site.get_body("glossary").html
        page, name = term.target.split(".html#")
        rule = re.split(r"<h2", site.get_body(page).html.partition(f' id="{name}"')[2])[0]
        assert re.match(r"\w{3,5}", term.text)[0].lower() in rule.lower(), term.text


def test_index_entries_are_normalized_and_unique():
    texts = {entry.text for letter in Site(Campaign()).build_index().values() for entry in letter}
    assert {"Lists", "Gadgeteer", "Flawed theory", "Tech level (TL)"} <= texts
    assert not {"The lists", "Gadgeteers", "Flawed theories", "Decisive rolls"} & texts


@pytest.mark.parametrize("system", BUILTIN_SYSTEMS)
def test_campaign_shows_only_its_systems(system):
    write_test_file("campaign.toml", f'systems = ["{system}"]')
    write_test_file("pages/a.md", "[Which?](compare.md)")
    run_command("build --no-pdf")
    check_links(Path("site"))
    others = [name for other, name in NAMES.items() if other != system]
    if system != "mad-science":
        others += ["Roll some Ideas", "Roll Ideas", "Idea table"]
    for path in Path("site").rglob("*.html"):
        text = read_html_text(path).replace(BUILTIN_SYSTEMS[system].about.sources[0].title, "")
        assert not [name for name in others if name in text], path
    assert not Path("site/compare.html").exists()
    assert 'href="../roller.html#' in Path(f"site/{system}/index.html").read_text("utf-8")


def test_user_prose_keeps_required_builtin_content():
    write_test_file("campaign.toml", "[mad-science.lab]\ncost = 5000")
    needed = {
        "words": "Roll a d20 for the row and a d10 for the column",
        "prompts": "Roll a d20.",
        "credits": "MIT licence",
        "downloads": "actual size",
        "house-rules": "carries a †",
        "gurps/index": "trademark",
    }
    for name in needed:
        write_test_file(f"pages/{name}.md", "# Ours\n\nWelcome.")
    run_command("build --no-pdf")
    check_links(Path("site"))
    for name, text in needed.items():
        assert text in read_html_text(f"site/{name}.html"), name


@pytest.mark.parametrize("count", [1, 40])
def test_user_pages_are_in_menu_and_index(count):
    write_test_file("campaign.toml", 'systems = ["d20"]')
    for number in range(count):
        write_test_file(f"pages/p{number}.md", f"# The Quay {number}\n")
    run_command("build --no-pdf")
    masthead = Path("site/d20/odds.html").read_text("utf-8").partition("</header>")[0]
    assert 'href="../p0.html"' in masthead and ("All our pages" in masthead) == (count > 1)
    for number in range(count):
        assert f"Quay {number} This campaign" in read_html_text("site/glossary.html")
        assert f"The Quay {number}" in read_html_text("site/index.html")


@pytest.mark.parametrize("accent", ["#000", "#102040", "#fff"])
def test_any_accent_meets_minimum_contrast(accent):
    for colours in (Theme(accent=accent).light, Theme(accent=accent).dark):
        assert compute_contrast(colours["accent"], colours["paper"]) >= 4.5
        assert compute_contrast(colours["ornament"], colours["paper"]) >= 3


def test_downloads_start_with_kits_and_pdf_links_name_paper_size():
    site = Site(Campaign(), with_pdfs=True)
    assert site.get_body("downloads").page_context.headings[0].text == "For tonight"
    linked = set()
    for name in site.pages.all:
        for file, paper, text in PDF_LINK.findall(site.render_page(name, site.get_body(name))):
            assert paper in text.lower(), (name, file)
            linked.add(file)
    assert linked == {each.get_path(paper) for each in site.downloads for paper in ("a4", "letter")}


def test_each_system_card_has_three_links():
    html = Site(Campaign(), with_pdfs=True).get_body("index").html
    cards = re.findall(r'<section class="card".*?</section>', html, re.DOTALL)
    assert [card.count("<a ") for card in cards] == [3] * len(BUILTIN_SYSTEMS)


def test_downloads_keep_their_anchors():
    ids = Site(Campaign(), with_pdfs=True).get_body("downloads").page_context.ids
    system_ids = {prefix + system for system in BUILTIN_SYSTEMS for prefix in ("", "tonight-")}
    assert ids >= {"for-tonight", "for-every-system", "take-it-offline", *system_ids}


@pytest.mark.parametrize("width", [360, 1200])
def test_masthead_has_large_targets_in_tab_order(tab, width):
    write_test_file("campaign.toml", 'title = "Brass Reef"\n[d20]\nworking_day = 9')
    write_test_file("pages/lore.md", "# Lore")
    run_command("build --no-pdf")
    tab.open(Path("site/lore.html").resolve())
    tab.resize(width, 740)
    boxes = tab.evaluate(
        "() => [...document.querySelectorAll('.masthead a:not(.skip)')]"
        ".map(a => a.getBoundingClientRect()).map(b => [b.left, b.top, b.right, b.bottom])"
    )
    assert all(right - left >= 43.9 and bottom - top >= 43.9 for left, top, right, bottom in boxes)
    for (_, _, right, bottom), (left, top, _, _) in pairwise(boxes):
        assert left >= right - 1 or top >= bottom - 1


@pytest.mark.parametrize("page", ["d20/index", "d20/odds", "riveted/odds", "prompts"])
def test_long_tables_have_sticky_headers(tab, screen_site, page):
    tab.open(screen_site / f"{page}.html")
    tab.resize(360, 500)
    tab.evaluate("() => document.querySelectorAll('details').forEach(fold => fold.open = true)")
    tables = "[...document.querySelectorAll('table')].filter(t => t.offsetHeight > 500)"
    count = tab.evaluate(f"() => {tables}.length")
    assert count
    for table in (f"{tables}[0]", f"{tables}[{count - 1}]"):
        tab.evaluate(f"() => [...{table}.rows].pop().scrollIntoView({{block: 'end'}})")
        tab.wait_until(
            f"""() => {{
                const heading = {table}.rows[0].cells[0], box = heading.getBoundingClientRect();
                return heading.contains(document.elementFromPoint(box.left + 4, box.bottom - 4));
            }}"""
        )


def test_long_amounts_on_party_page_do_not_overflow(tab):
    write_test_file("campaign.toml", 'currency = "doubloons"\n[inventors.Meg.gurps]\nskill = 14\n')
    run_command("build --no-pdf -o site")
    tab.open(Path("site/party.html").resolve())
    tab.resize(360, 740)
    spills = tab.evaluate(
        "() => [...document.querySelectorAll('.standing td')]"
        ".map(cell => cell.scrollWidth - cell.clientWidth)"
    )
    assert max(spills) <= 1
