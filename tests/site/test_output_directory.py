"""How `build` treats the manifest, stale files and user files in the output directory."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from support import PROGRAM, ROOT, read_directory, run_command, run_failing_command, write_test_file

BUILD = "build --no-pdf"
MANIFEST = "site/.tinkerpress-site.json"
WITHOUT_PANGO = """
import cffi
def dlopen(*args): raise OSError("cannot load library")
cffi.FFI.dlopen = dlopen
"""


def test_other_files_are_kept_and_stale_ones_removed():
    user_files = {"CNAME": b"x", ".git/HEAD": b"y", "riveted/notes.txt": b"z"}
    for name, data in user_files.items():
        write_test_file(f"site/{name}", data)
    run_command(BUILD)
    write_test_file("site/riveted/odds.html", "edited by hand")
    write_test_file("campaign.toml", 'systems = ["gurps"]')
    run_command(BUILD)
    site = read_directory("site")
    assert user_files.items() <= site.items() and site["riveted/odds.html"] == b"edited by hand"
    assert "riveted/index.html" not in site and not Path("site/d20").exists()


@pytest.mark.parametrize("name", ["index.html", "gurps", "site.css/notes.txt"])
def test_conflicting_file_stops_the_build(name):
    write_test_file(f"notes/{name}", "mine")
    assert "Nothing was changed" in run_failing_command(f"{BUILD} -o notes")
    assert read_directory("notes") == {name: b"mine"}


def test_edited_page_is_not_overwritten():
    run_command(BUILD)
    write_test_file("site/index.html", "mine")
    assert "index.html" in run_failing_command(BUILD)
    assert Path("site/index.html").read_text() == "mine"


def test_files_outside_output_directory_are_unchanged():
    run_command(BUILD)
    manifest = json.loads(Path(MANIFEST).read_text())
    write_test_file("keep.css", Path("site/site.css").read_bytes())
    manifest |= dict.fromkeys(
        ("../keep.css", str(Path("keep.css").resolve())), manifest["site.css"]
    )
    write_test_file(MANIFEST, json.dumps(manifest))
    run_command(BUILD)
    assert Path("keep.css").exists()
    Path("site/gurps").rename("elsewhere")
    Path("site/gurps").symlink_to("../elsewhere")
    assert "gurps" in run_failing_command(BUILD)


@pytest.mark.parametrize("error", [OSError(28, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize("move_index", [0, 20, 40])
def test_failed_build_is_rolled_back(monkeypatch, error, move_index):
    run_command(BUILD)
    before, moves, replace = read_directory("site"), iter(range(1000)), Path.replace

    def replace_or_raise(path, target):
        if next(moves) == move_index:
            raise error
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", replace_or_raise)
    write_test_file("campaign.toml", 'title = "New"')
    run_failing_command(BUILD)
    assert read_directory("site") == before


@pytest.mark.slow
def test_only_pdf_commands_require_pango():
    # Python imports sitecustomize at startup, including in worker processes.
    write_test_file("patch/sitecustomize.py", WITHOUT_PANGO)
    environment = os.environ | {"PYTHONPATH": "patch", "TINKERPRESS_CACHE": "empty"}

    def run_without_pango(line):
        return subprocess.run(
            [PROGRAM, *line.split()], capture_output=True, text=True, env=environment
        )

    for line in (BUILD, "odds mad-science", "draw", "check"):
        assert run_without_pango(line).returncode == 0
    for line in ("build", "sheets d20", "kit"):
        result = run_without_pango(line)
        assert result.returncode == 1 and result.stdout == ""
        assert result.stderr.startswith("Error: PDFs need the Pango library")


def test_stale_page_with_converted_newlines_is_removed():
    write_test_file("campaign.toml", "")
    write_test_file("pages/plot.md", "# The plot")
    run_command(BUILD)
    for name, data in read_directory("site").items():
        if name.endswith((".html", ".css", ".csv", ".json")):
            write_test_file(f"site/{name}", re.sub(rb"(?m)(?<=.)$|^(?=\n)", b"\r", data))
    Path("pages/plot.md").unlink()
    run_command(BUILD)
    assert not any(b"The plot" in data for data in read_directory("site").values())


def test_edited_stale_page_is_reported_until_removed():
    write_test_file("campaign.toml", "")
    write_test_file("pages/plot.md", "# The plot")
    run_command(BUILD)
    write_test_file("site/plot.html", "edited by hand")
    Path("pages/plot.md").unlink()
    for _ in range(2):
        assert "site/plot.html" in run_command(BUILD)
    assert "plot" not in run_command(f"{BUILD} --force") and not Path("site/plot.html").exists()


def test_unchanged_build_rewrites_no_file():
    def get_change_times():
        return {path: path.stat().st_ctime_ns for path in Path("site").rglob("*")}

    run_command(BUILD)
    before = get_change_times()
    run_command(BUILD)
    assert get_change_times() == before


def test_damaged_manifest_requires_force():
    run_command(BUILD)
    before = read_directory("site")
    write_test_file(MANIFEST, b'{"\xff')
    assert "damaged" in run_failing_command(BUILD)
    run_command(f"{BUILD} --force")
    assert read_directory("site") == before


@pytest.mark.parametrize("manifest", [None, "{", "{}"], ids=["missing", "damaged", "incomplete"])
def test_lost_manifest_stops_build_until_withdrawn_files_are_deleted(manifest):
    write_test_file("campaign.toml", 'systems = ["riveted"]')
    write_test_file("pages/plot.md", "# The plot\n\n![Map](map.png)")
    write_test_file("pages/map.png", (ROOT / "examples/undermarket/pictures/map.png").read_bytes())
    run_command(BUILD)
    user_files = {"CNAME": b"x", ".git/notes.html": b"y"}
    for name, data in {**user_files, "pdf/rulebook-a4.pdf": b"%PDF-The plot"}.items():
        write_test_file(f"site/{name}", data)
    Path(MANIFEST).unlink()
    if manifest:
        write_test_file(MANIFEST, manifest)
    Path("pages/plot.md").unlink()
    before = read_directory("site")

    reported = re.findall(r"(?m)^  site/(.*)", run_failing_command(f"{BUILD} --force"))
    assert [Path(name).suffix for name in reported] == [".pdf", ".png", ".html"]
    assert read_directory("site") == before

    for name in reported:
        Path("site", name).unlink()
    run_command(f"{BUILD} --force")
    run_command(f"{BUILD} -o expected")
    assert read_directory("site") == read_directory("expected") | user_files


def test_identical_rebuild_restores_lost_manifest():
    write_test_file("campaign.toml", 'systems = ["riveted"]')
    write_test_file("pages/plot.md", "# The plot")
    run_command(BUILD)
    Path(MANIFEST).unlink()
    run_command(BUILD)
    Path("pages/plot.md").unlink()
    run_command(BUILD)
    assert not Path("site/plot.html").exists()


def test_user_pages_do_not_stop_first_or_later_build():
    write_test_file("site/index.html", "mine")
    write_test_file("site/about.html", "mine")
    run_command(f"{BUILD} --force")
    run_command(BUILD)
    assert Path("site/about.html").read_text() == "mine"
