"""The files that `init` writes, and the example campaign."""

import re
from pathlib import Path

from support import (
    ROOT,
    read_directory,
    read_html_text,
    run_command,
    run_json_command,
    write_test_file,
)


def read_site_text(directory="site"):
    return " ".join(read_html_text(page) for page in Path(directory).rglob("*.html"))


def test_new_campaign_is_valid_and_publishes_no_starter_text():
    run_command("init .")
    assert Path("pages").is_dir()
    result = run_json_command("check")
    assert result["ok"] and not result["ambiguous"]
    assert all("a note" in remark["what"] for remark in result["remarks"])
    run_command("build --no-pdf")
    assert not re.search("Ada Vane|costs a mast|lamplighters|bell foundry stands", read_site_text())


def test_starter_files_are_published_when_enabled():
    run_command("init .")
    for name, comment_pattern in (
        ("campaign.toml", r"# (\[|\w+ = )"),
        ("inventions.csv", "# (The )"),
    ):
        write_test_file(
            name, re.sub(f"(?m)^{comment_pattern}", r"\1", Path(name).read_text(encoding="utf-8"))
        )
    write_test_file(
        "pages/labs.md", "# " + Path("pages/_about-pages.txt").read_text().partition("\n# ")[2]
    )
    run_command("build --no-pdf")
    site_text = read_site_text()
    for text in ("Ada Vane", "costs a mast", "lamplighters", "3d6 damage", "lab costs £5,000†"):
        assert text in site_text
    assert "storm wants it back" not in site_text


def test_init_preserves_existing_spreadsheet_and_pages():
    write_test_file("game/inventions.csv", "Name\nMine\n")
    write_test_file("game/pages/lore.md", "# Lore")
    run_command("init game")
    run_command("init game --force")
    assert Path("game/inventions.csv").read_text() == "Name\nMine\n"
    assert list(read_directory("game/pages")) == ["lore.md"]
    assert not re.search("(?m)^Status", Path("game/campaign.toml").read_text(encoding="utf-8"))


def test_example_campaign_publishes_all_but_secrets():
    run_command("build --no-pdf -o site --campaign", ROOT / "examples/undermarket")
    site_text = read_site_text()
    for text in (
        "Mirri Nine",
        "Netrunners count",
        "retired police drone",
        "The Alibi Jacket",
        "Itches near its real owner",
    ):
        assert text in site_text
    assert not re.search("second life|Curfew Bell|last owner", site_text)
