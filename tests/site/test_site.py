"""The built site, read as files."""

import gzip
import re
import subprocess
import zipfile
from pathlib import Path

import pytest
from pypdf import PdfReader
from site_links import check_links
from support import ROOT, read_directory, read_html_text, run_command
from tinkerpress.site.builder import minify_css
from tinkerpress.systems import BUILTIN_SYSTEMS


def test_every_link_works(site, example_site):
    check_links(site)
    check_links(example_site)


def test_every_link_works_without_pdfs():
    run_command("build --no-pdf")
    check_links(Path("site"))


def test_zip_contains_complete_site(site):
    zipfile.ZipFile(site / "site.zip").extractall()
    check_links(Path("site"))
    assert read_directory("site").keys() == read_directory(site).keys() - {
        "site.zip",
        ".tinkerpress-site.json",
    }


def test_html_is_valid(site, example_site):
    checker = ROOT / ".venv/node_modules/vnu-jar/build/dist/vnu.jar"
    command = ["java", "-jar", checker, "--errors-only", "--skip-non-html", site, example_site]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[:3000]


def list_pages(*directories):
    """Return the HTML files of the sites in `directories`, each of which must have some."""
    groups = [sorted(directory.rglob("*.html")) for directory in directories]
    assert all(groups)
    return [path for group in groups for path in group]


def measure_gzip_size(*paths):
    return sum(len(gzip.compress(path.read_bytes())) for path in paths)


def test_page_gzip_sizes_are_below_limits(site):
    fonts = [*site.glob("fonts/*-latin-[0-9]*.woff2")]
    assert len(fonts) == 6
    for page in list_pages(site):
        assert measure_gzip_size(page) <= 30_000, page
        assert measure_gzip_size(page, site / "site.css", site / "favicon.svg", *fonts) <= 200_000


def test_roller_gzip_size_is_below_limit(screen_site):
    page = screen_site / "roller.html"
    names = re.findall(r'rel="stylesheet" href="(.*?)"', page.read_text("utf-8"))
    assert "site.css" in names
    assert measure_gzip_size(page) < 25_000
    assert measure_gzip_size(page, *(screen_site / name for name in names)) < 35_000


def test_roller_stylesheet_defines_every_panel_on_the_page(screen_site):
    names = set(re.findall(r" (panel-[\w-]+)", (screen_site / "roller.html").read_text("utf-8")))
    css = (screen_site / "rollers.css").read_text("utf-8")
    assert names and names == set(re.findall(r"\.(panel-[\w-]+)", css))


def test_minify_css_keeps_strings_and_descendant_combinators():
    css = '/* a */\n.a :is(b, i) > u {\n  content: "x,  /* y */";\n  top: calc(1px +\n 2px);\n}\n'
    assert minify_css(css) == '.a :is(b,i)>u{content: "x,  /* y */";top: calc(1px +\n2px);}'


def test_downloads_state_true_page_and_player_counts(site):
    html = (site / "downloads.html").read_text("utf-8")
    counts = dict(re.findall(r'href="(pdf/[^"]+)">\s*<b>[^<]*</b>\s*<small>(\d+) page', html))
    assert counts and counts == {
        f"pdf/{path.name}": str(len(PdfReader(path).pages)) for path in site.glob("pdf/*")
    }
    for system in BUILTIN_SYSTEMS:
        path = f"pdf/{system}-players-kit-a4.pdf"
        player_count = re.search(r"for (\d+) players", html.partition(path)[2])[1]
        bookmarks = [item for item in PdfReader(site / path).outline if not isinstance(item, list)]
        assert sum(item.title.startswith("Player ") for item in bookmarks) == int(player_count)


def test_no_page_shows_a_settings_key(screen_site):
    key = re.compile(r"\b(mad-science|gurps|riveted|d20)\.[a-z_]+|\b[a-z]+_[a-z]+\b")
    for path in list_pages(screen_site):
        assert not key.search(read_html_text(path)), path


@pytest.mark.parametrize("system", BUILTIN_SYSTEMS)
def test_pages_list_rulings_and_sources(site, system):
    page, everything = (
        read_html_text(site / system / "rulings.html"),
        read_html_text(site / "all-rules.html"),
    )
    assert BUILTIN_SYSTEMS[system].about.rulings
    for ruling in BUILTIN_SYSTEMS[system].about.rulings:
        assert ruling.title in page and ruling.title in everything
    assert BUILTIN_SYSTEMS[system].about.sources[0].title in page


def test_gurps_pages_carry_the_notice(site):
    for path in (*list_pages(site / "gurps"), site / "index.html", *site.glob("*.html")):
        assert "trademark of Steve Jackson Games" in read_html_text(path), path


def test_pages_contain_no_unrendered_markup(site, example_site):
    for path in list_pages(site, example_site):
        assert not re.search(r"\{\{|\{%|\*\*|\\|\|-|&lt;|Fraction", read_html_text(path)), path
    assert "†" not in read_html_text(site / "all-rules.html")


def test_example_site_uses_campaign_settings(example_site):
    assert "¥40,000†" in read_html_text(example_site / "labs.html")
    assert "Roll a d6 for the row and a d10 for the column" in read_html_text(
        example_site / "words.html"
    )
    assert not (example_site / "riveted").exists()
