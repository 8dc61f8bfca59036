"""Compatibility with the commands, campaigns, codes and sites of earlier releases.

Do not edit their stored files.
"""

import json
import shutil
from pathlib import Path

import pytest
from support import (
    ROOT,
    read_directory,
    read_html_text,
    run_command,
    run_failing_command,
    run_json_command,
    write_test_file,
)

RELEASE_DIRECTORY = ROOT / "tests/version-1.0.0"
CODES = [
    code | {"campaign": path.parent / "campaign"}
    for path in sorted(ROOT.glob("tests/version-*/codes.json"))
    for code in json.loads(path.read_text(encoding="utf-8"))
]


@pytest.mark.slow
@pytest.mark.parametrize("version", ["1.0.0", "1.2.0"])
def test_documented_commands_succeed(version):
    if version == "1.2.0":  # --party and cards need saved inventors and inventions
        shutil.copytree(ROOT / "tests/version-1.2.0/my-campaign", "my-campaign")
    for line in (ROOT / f"tests/version-{version}/commands.txt").read_text().splitlines()[1:]:
        assert run_command(line), line


@pytest.mark.parametrize("code", CODES, ids=range(len(CODES)))
def test_printed_codes_draw_same_words(code):
    campaign = ["--campaign", code["campaign"]] if code["own_words"] else []
    drawn = run_json_command(
        "draw --ideas 8 --seed", code["seed"], "--sheet", code["sheet"], *campaign
    )
    assert drawn["words"] == code["words"]


@pytest.mark.slow
def test_campaign_with_every_setting_builds_over_old_site():
    shutil.copytree(RELEASE_DIRECTORY / "campaign", ".", dirs_exist_ok=True)
    shutil.copytree(RELEASE_DIRECTORY / "site", "site")
    run_command("build")
    assert "In Salt and Sprockets, a lab costs 10,000 gp." in read_html_text("site/labs.html")
    assert "needs $100,000" in read_html_text("site/gurps/rulings.html")
    assert run_json_command("odds mad-science")["outcomes"]["mishap"] == pytest.approx(3 / 36)

    manifest = json.loads((RELEASE_DIRECTORY / "site/.tinkerpress-site.json").read_text())
    urls = {name for name in manifest if name.endswith((".html", ".pdf", ".csv", ".zip"))}
    assert urls - read_directory("site").keys() == set()


@pytest.mark.slow
def test_version_1_2_campaign_builds_over_its_site():
    shutil.copytree(ROOT / "tests/version-1.2.0/campaign", ".", dirs_exist_ok=True)
    shutil.copytree(ROOT / "tests/version-1.2.0/site", "site")
    manifest = json.loads(Path("site/.tinkerpress-site.json").read_text())
    run_command("build")
    assert "stands on stilts" in read_html_text("site/docks.html")
    assert "5,000 crowns" in read_html_text("site/house-rules.html")
    assert "Floats." in read_html_text("site/inventions/tide-cart-2.html")
    files = read_directory("site")
    assert not [name for name, data in files.items() if b"Kraken Lure" in data]
    assert b"calls the fog" not in files["inventions/fog-bell.html"]
    urls = {name for name in manifest if name.endswith((".html", ".pdf", ".csv", ".zip"))}
    assert urls - files.keys() == set()


def test_build_over_version_1_2_site_removes_only_withdrawn_pages():
    shutil.copytree(ROOT / "tests/version-1.2.0/campaign", ".", dirs_exist_ok=True)
    shutil.copytree(ROOT / "tests/version-1.2.0/site", "site")
    withdrawn_paths = [Path("site/docks.html"), Path("site/inventions/fog-bell.html")]
    assert all(path.exists() for path in withdrawn_paths)
    user_files = {"CNAME": b"example.org", "inventions/sketch.html": b"<p>Mine</p>"}
    for name, data in user_files.items():
        write_test_file(f"site/{name}", data)
    Path("pages/docks.md").unlink()
    write_test_file("inventions.csv", "Name,Hidden\nFog Bell,yes\nTide Cart,\n")
    run_command("build --no-pdf")
    assert not any(path.exists() for path in withdrawn_paths)
    assert read_directory("site").items() >= user_files.items()


def test_old_manifest_removes_stale_page():
    shutil.copytree(RELEASE_DIRECTORY / "site", "site")
    run_command("build --no-pdf")
    assert not Path("site/labs.html").exists()


@pytest.mark.parametrize(
    ("filename", "command", "output_path"),
    [
        ("sheet.pdf", "sheets riveted -o a.pdf", "a.pdf"),
        ("verdicts.csv", "tables -o out", "out/gurps/tables/verdicts.csv"),
    ],
)
def test_output_without_checksum_requires_force(filename, command, output_path):
    original = (RELEASE_DIRECTORY / filename).read_bytes()
    write_test_file(output_path, original)
    assert "--force" in run_failing_command(command)
    run_command(f"{command} --force")
    assert Path(output_path).read_bytes() != original


def test_build_rejects_unmarked_gm_file():
    write_test_file("site/friday/gm.pdf", (RELEASE_DIRECTORY / "sheet.pdf").read_bytes())
    assert "gm.pdf" in run_failing_command("build --no-pdf")
