"""The site's gallery of inventions, its party page and the campaign's prompt tables."""

import re
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from site_links import check_links
from support import (
    ROOT,
    read_directory,
    read_html_text,
    run_command,
    run_failing_command,
    run_json_command,
    write_test_file,
)
from tinkerpress.formatting import format_probability

CAMPAIGN = """
systems = ["mad-science", "d20"]
inventions = ["made.csv"]
[prompts]
Rumours = "rumours.txt"
[inventors."Ada Vane".mad-science]
cha = 2
[inventors."Ada Vane".gurps]
skill = 14
[inventors."<i>Bram".d20]
ranks = 6
"""
INVENTIONS_CSV = f"""Name,Inventor,System,Does,Drawbacks,Picture,Secret,Hidden,Aside
Storm Umbrella,Ada Vane,Mad Science,Keeps a bolt.,Hums,,MARKER,,MARKER
Storm Umbrella,ada vane,d20,<q>Another</q>,,photo.jpg,,,
MARKER,MARKER,Riveted,MARKER,,hidden.png,,yes,
CON,,,{"Unbroken" * 20},,,,,
{"Long" * 20},Cato,,,,,,,
🔥,Cato,,,,,,,
"""


@pytest.fixture
def site_directory():
    write_test_file("campaign.toml", CAMPAIGN)
    write_test_file("made.csv", INVENTIONS_CSV)
    write_test_file(
        "rumours.txt", f"1-3 The well is dry.\n4 {'The mayor, they say, ticks. ' * 60}\n"
    )
    write_test_file("pages/news.md", "# News\n\nSee [it](inventions/storm-umbrella.md).")
    Image.new("RGB", (3000, 2000), "teal").save("photo.jpg", comment="MARKER")
    Image.new("RGB", (9, 9)).save("hidden.png")
    run_command("build --no-pdf")
    return Path("site").resolve()


def test_each_invention_has_a_page_and_is_grouped(site_directory):
    check_links(site_directory)
    names = {"storm-umbrella", "storm-umbrella-2", "con-2", "long" * 15, "invention"}
    assert {path.stem for path in site_directory.glob("inventions/*")} == names
    page = read_html_text(site_directory / "inventions/storm-umbrella.html")
    assert "Keeps a bolt. No. 1 Inventor Ada Vane System Mad Science Drawbacks Hums" in page
    assert "<q>Another</q>" in read_html_text(site_directory / "inventions/storm-umbrella-2.html")
    by_inventor, by_system = (
        read_html_text(site_directory / "gallery.html"),
        read_html_text(site_directory / "gallery-by-system.html"),
    )
    assert re.search(r"Ada Vane No. 1 .* No. 2 .* Cato No. 4 .* unknown No. 3", by_inventor)
    assert re.search(r"d20 No. 2 .* Mad Science No. 1 .* No system No. 3", by_system)
    assert "#drawing.umbrella" in (site_directory / "gallery.html").read_text("utf-8")


def test_site_contains_no_secret(site_directory):
    assert not [name for name, data in read_directory(site_directory).items() if b"MARKER" in data]
    assert sorted(Image.open(path).width for path in site_directory.glob("pictures/*")) == [
        480,
        1400,
    ]


def test_invalid_image_is_an_error(site_directory):
    write_test_file("photo.jpg", "no picture")
    for line in ("check", "build --no-pdf"):
        assert "photo.jpg: This file is not a complete" in run_failing_command(line)


def test_party_page_matches_odds_command(site_directory):
    page = read_html_text(site_directory / "party.html")
    outcomes = run_json_command("odds mad-science --inventor 'Ada Vane'")["outcomes"]
    assert " ".join(map(format_probability, outcomes.values())) in page
    assert "2 inventions in the gallery" in page and "<i>Bram" in page and "GURPS" not in page


def test_campaign_prompts_are_added_to_builtin_ones(site_directory):
    page = read_html_text(site_directory / "prompts.html")
    assert "Roll a d4. Roll Result 1–3 The well is dry. 4 The mayor" in page and "Twists" in page


def test_campaign_pages_are_valid_accessible_and_fit_phone_width(site_directory, browser):
    modules = ROOT / ".venv/node_modules"
    pages = [site_directory / f"{name}.html" for name in ("gallery", "party", "prompts", "index")]
    pages += site_directory.glob("inventions/*")
    command = ["java", "-jar", modules / "vnu-jar/build/dist/vnu.jar", "--errors-only", *pages]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[:3000]
    with browser.new_context(viewport={"width": 360, "height": 740}) as context:
        tab = context.new_page()
        for page in pages:
            tab.goto(page.as_uri())
            tab.add_script_tag(path=modules / "axe-core/axe.min.js")
            assert not tab.evaluate("axe.run().then(found => found.violations)"), page
            assert tab.evaluate("document.documentElement.scrollWidth") == 360, page
