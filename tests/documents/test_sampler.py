"""The sampler PDFs that the README links to."""

import sys

import pytest
from support import ROOT, read_pdf_pages, run_subprocess


def test_samplers_are_small_and_current():
    run_subprocess(ROOT / "scripts/sampler.py", ".", program=sys.executable)
    first_screen = "".join((ROOT / "README.md").read_text().splitlines()[:20])
    words = {"a4": "Magnet", "letter": "Magnet", "de-a4": "Laterne", "es-a4": "Campana"}
    for name, word in words.items():
        stored = ROOT / f"docs/sampler-{name}.pdf"
        assert stored.stat().st_size < 500_000
        assert f"(docs/{stored.name})" in first_screen
        pages = read_pdf_pages(stored)
        assert pages == read_pdf_pages(stored.name), "Run: python scripts/sampler.py"
        assert all(part in " ".join(pages) for part in ("GURPS", "Riveted", "SAMPLER", word))
    english = " ".join(read_pdf_pages("sampler-a4.pdf"))
    assert all(part in english for part in ("d20", "No. 9", "GM prompts"))


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_sampler_starts_with_four_player_scenario(paper):
    """docs/first-game-night.md cites these page numbers."""
    pages = read_pdf_pages(ROOT / f"docs/sampler-{paper}.pdf")
    titles = {1: "Saltmarrow", 3: "Procedure and odds", 4: "Mishap flowchart", 5: "The Idea table"}
    for number, title in titles.items():
        assert title.lower() in pages[number - 1].lower()
    for number in range(1, 13):
        assert f"SAMPLER, sheet {number}" in pages[4 + number]
    assert "GURPS" in pages[17]
