"""How each command treats existing files, concurrent runs, interruptions and GM files."""

import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pikepdf
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    PROGRAM,
    read_directory,
    read_pdf_pages,
    run_command,
    run_failing_command,
    write_test_file,
)
from tinkerpress import output
from tinkerpress.output import checksums

TABLE_PATH = "out/mad-science/tables/construction.csv"
COMMAND_OUTPUTS = [
    ("sheets gurps -o out/a.pdf", "out/a.pdf"),
    ("sheets gurps -o out/a.pdf", "out/a-gm.pdf"),
    ("kit riveted --players 1 -o out", "out/gm.pdf"),
    ("tables -o out", TABLE_PATH),
    ("export --to csv -o out/a.csv", "out/a.csv"),
    ("build --no-pdf -o out", "out/index.html"),
]
# Usage: SIGNAL N ARGUMENTS... Runs a command, and sends it SIGNAL before its Nth file move.
INTERRUPTING_SCRIPT = """
import itertools, os, pathlib, sys
from tinkerpress.cli import main
signal_number, move_index = int(sys.argv.pop(1)), int(sys.argv.pop(1))
moves, replace = itertools.count(), pathlib.Path.replace
def replace_or_signal(path, target):
    if ".tinkerpress-work" in f"{path}{target}" and next(moves) == move_index:
        os.kill(os.getpid(), signal_number)
    return replace(path, target)
pathlib.Path.replace = replace_or_signal
main()
"""
PDF = b"%%PDF-1.7\n%b\nstartxref\n9\n%%%%EOF\n"


def write_campaign(number):
    settings = f'title = "Edition {number}"\nsystems = ["mad-science"]\nwords = "words.txt"\n'
    write_test_file(
        "campaign.toml", f"{settings}[mad-science.construction.up_to]\nmishap = {number + 1}"
    )
    write_test_file("words.txt", f"Cog\nRod\nSpring {number}")


@pytest.mark.parametrize(("command", "name"), COMMAND_OUTPUTS)
def test_only_unmodified_generated_files_are_replaced(command, name):
    write_campaign(1)
    write_test_file(name, "mine")
    assert name in (message := run_failing_command(command)) and "--force" in message
    assert list(read_directory("out").values()) == [b"mine"]
    run_command(f"{command} --force")
    first = Path(name).read_bytes()
    write_campaign(2)
    run_command(command)
    assert first != Path(name).read_bytes()
    write_test_file(name, Path(name).read_bytes() + b"Gear,1,\n")
    edited = read_directory("out")
    assert name in run_failing_command(command)
    assert read_directory("out") == edited


def test_init_replaces_nothing_unless_forced():
    write_test_file("game/words.txt", "mine")
    assert "--force" in run_failing_command("init game")
    assert read_directory("game") == {"words.txt": b"mine"}
    run_command("init game --force")
    run_command("check --campaign game")


def test_generated_files_are_recognized_after_move_and_newline_conversion(monkeypatch):
    commands = ("tables -o {}", "export --to markdown -o {}/a.md", "sheets riveted -o {}/a.pdf")
    write_campaign(1)
    for command in commands:
        run_command(command.format("out"))
    write_test_file(TABLE_PATH, Path(TABLE_PATH).read_bytes().replace(b"\n", b"\r\n"))
    Path("out").rename("moved")
    monkeypatch.setenv("TINKERPRESS_CACHE", "empty")
    write_campaign(2)
    for command in commands:
        run_command(command.format("moved"))


def test_unwritable_state_directory_requires_force_to_overwrite(monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(write_test_file("state", "a file").resolve()))
    write_campaign(1)
    for _ in range(2):
        run_command("export --to csv -o a.csv")
    write_campaign(2)
    assert "--force" in run_failing_command("export --to csv -o a.csv")


def test_filled_form_is_not_overwritten():
    run_command("sheets riveted --fillable -o a.pdf")
    with pikepdf.open("a.pdf") as pdf:
        assert pdf.check_pdf_syntax() == []
        next(f for f in pdf.acroform.fields if f.is_text).set_value("Zoë Quill")
        pdf.save("rewritten.pdf")
    pypdfium2.PdfDocument("a.pdf").save("added-to.pdf", flags=pypdfium2.raw.FPDF_INCREMENTAL)
    for name in ("rewritten.pdf", "added-to.pdf"):
        assert "--force" in run_failing_command(f"sheets riveted --fillable -o {name}")


@given(st.binary(), st.booleans(), st.data())
def test_pdf_checksum_detects_any_changed_byte(body, is_for_gm, data):
    pdf = checksums.embed_checksum(PDF % body, is_for_gm)
    index = data.draw(st.integers(0, len(pdf) - 1))
    assert checksums.is_generated(pdf)
    assert not checksums.is_generated(pdf[:index] + bytes([pdf[index] ^ 1]) + pdf[index + 1 :])


def test_symlinks_directories_and_pipes_are_not_written_through():
    write_test_file("notes.txt", "")
    Path("a.csv").symlink_to("notes.txt")
    assert "link" in run_failing_command("export --to csv -o a.csv")
    run_command("export --to csv -o a.csv --force")
    assert Path("notes.txt").read_text() == "" and not Path("a.csv").is_symlink()
    os.mkfifo("pipe")
    assert "not a file" in run_failing_command("export --to csv -o pipe --force")
    write_test_file("kit/gm.pdf/notes.txt", "mine")
    assert "directory" in run_failing_command("kit -o kit --force")
    assert read_directory("kit") == {"gm.pdf/notes.txt": b"mine"}


@pytest.mark.parametrize(("command", "file_count"), [("sheets gurps --seed S", 8), ("tables", 12)])
@pytest.mark.slow
def test_concurrent_processes_use_different_names(command, file_count):
    write_test_file("game/campaign.toml", 'systems = ["mad-science"]')
    Path("out").mkdir()
    arguments = [PROGRAM, *command.split(), "--campaign", "../game"]
    children = [subprocess.Popen(arguments, cwd="out", stdout=subprocess.PIPE) for _ in range(4)]
    assert len({child.communicate()[0] for child in children}) == 4
    assert len(read_directory("out")) == file_count


def test_concurrent_threads_use_different_names():
    def write_numbered(number):
        return output.write_file(Path("a.pdf"), PDF % str(number).encode(), numbered=True)

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(write_numbered, range(40)))) == len(read_directory(".")) == 40


@pytest.mark.parametrize("name", ["players.pdf", "gm.pdf"])
def test_file_in_use_rolls_back_the_kit(monkeypatch, name):
    run_command("kit riveted --players 1 --seed OLD -o kit")
    before, replace = read_directory("kit"), Path.replace

    def replace_unless_open(path, target):
        if Path("kit", name) in (path, target):
            raise PermissionError(13, "Access is denied", str(path), 5, str(target))
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", replace_unless_open)
    assert f"kit/{name}: Access is denied" in run_failing_command("kit riveted --players 1 -o kit")
    assert read_directory("kit") == before


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("move_index", [3, 20])
@pytest.mark.slow
def test_build_interrupted_by_signal_is_recovered(signal_number, move_index):
    write_campaign(1)
    write_test_file("pages/withdrawn.md", "# Withdrawn")
    run_command("build --no-pdf")
    before = read_directory("site")
    write_campaign(2)
    Path("pages/withdrawn.md").unlink()
    arguments = [
        sys.executable,
        "-c",
        INTERRUPTING_SCRIPT,
        str(int(signal_number)),
        str(move_index),
        "build",
        "--no-pdf",
    ]
    assert subprocess.run(arguments).returncode in (-signal_number, 128 + signal_number)
    assert (read_directory("site") == before) == (signal_number == signal.SIGTERM)
    write_campaign(3)
    run_command("build --no-pdf")
    run_command("build --no-pdf -o fresh")
    assert read_directory("site") == read_directory("fresh")


@pytest.mark.parametrize("move_index", range(4))
@pytest.mark.slow
def test_killed_write_never_mixes_old_and_new_sheets(move_index):
    def find_old_codes():
        return ["OLDCODE" in read_pdf_pages(path)[0] for path in Path().glob("a*.pdf")]

    run_command("sheets gurps --seed OLDCODE -o a.pdf")
    arguments = [
        sys.executable,
        "-c",
        INTERRUPTING_SCRIPT,
        "9",
        str(move_index),
        "sheets",
        "gurps",
        "-o",
        "a.pdf",
    ]
    assert subprocess.run(arguments).returncode == -9
    assert len(set(find_old_codes())) <= 1
    run_command("export --to csv -o other.csv")
    assert find_old_codes() == [move_index < 2] * 2
    assert read_directory(".").keys() == {"a.pdf", "a-gm.pdf", "other.csv"}


def test_files_have_default_permissions(monkeypatch):
    """On Windows, files inherit owner-only access from a directory created with mode 700."""
    modes, mkdir = set(), os.mkdir

    def record_mode(path, mode=0o777):
        if "site" in Path(path).parts:
            modes.add(mode)
        mkdir(path, mode)

    monkeypatch.setattr(os, "mkdir", record_mode)
    run_command("build --no-pdf")
    assert modes == {0o777}
    assert Path("site/index.html").stat().st_mode == write_test_file("plain", "").stat().st_mode


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_piped_output_is_utf8(encoding):
    write_test_file("words.txt", "Łódź")
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    for line in ("draw --words words.txt", "check --words Łódź.txt"):
        result = subprocess.run([PROGRAM, *line.split()], env=environment, capture_output=True)
        assert "Łódź" in (result.stdout + result.stderr).decode()


@pytest.mark.parametrize("name", ["friday/gm.pdf", "friday/renamed.pdf", "linked"])
def test_build_rejects_directory_containing_gm_file(name):
    run_command("kit riveted --players 1 -o site/friday")
    if name == "linked":
        shutil.move("site/friday", "friday")
        Path("site/linked").symlink_to("../friday")
    else:
        Path("site/friday/gm.pdf").rename(f"site/{name}")
    assert f"site/{name}" in (message := run_failing_command("build --no-pdf --force"))
    assert "players.pdf" not in message and not Path("site/index.html").exists()


def test_no_gm_file_is_written_into_a_site():
    run_command("build --no-pdf")
    Path("outside").mkdir()
    Path("site/a-gm.pdf").symlink_to("../outside/a-gm.pdf")
    Path("b-gm.pdf").symlink_to("site/b-gm.pdf")
    Path("way-in").symlink_to("site/gurps")
    Path("site/way-out").symlink_to("../outside")
    before = read_directory(".")
    for name in ("site/a.pdf", "b.pdf", "way-in/c.pdf", "site/way-out/d.pdf", "site/new/e.pdf"):
        assert "players can read" in run_failing_command(f"sheets gurps --force -o {name}")
    assert "players can read" in run_failing_command("kit --force -o site/friday")
    assert read_directory(".") == before


@pytest.mark.parametrize("output_directory", [".", "game"])
def test_build_rejects_directory_containing_campaign(output_directory):
    write_test_file("game/campaign.toml", "")
    assert "players could" in run_failing_command(
        f"build --no-pdf --force --campaign game -o {output_directory}"
    )
    assert read_directory(".").keys() == {"game/campaign.toml"}


def test_build_rejects_campaign_directory_in_another_letter_case(monkeypatch):
    # Simulate macOS: both names are one directory, and realpath preserves the typed case.
    write_test_file("game/campaign.toml", "")
    Path("GAME").symlink_to("game")
    monkeypatch.setattr(os.path, "realpath", lambda path, **_: os.path.abspath(path))  # noqa: PTH100
    assert "players could" in run_failing_command("build --no-pdf --force --campaign game -o GAME")
    assert read_directory("game").keys() == {"campaign.toml"}
