"""The layout cache changes only how long a command takes, never its output."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import msgspec
import pytest
from support import (
    PROGRAM,
    read_directory,
    read_pdf_pages,
    run_command,
    run_subprocess,
    write_test_file,
)
from tinkerpress import cache
from tinkerpress.pdf import layouts
from tinkerpress.pdf.pages import Source
from tinkerpress.pdf.workers import share_workers


@pytest.fixture(autouse=True)
def entries_directory(tmp_path_factory, monkeypatch):
    """Use an empty cache, and return the directory of its entries."""
    directory = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("TINKERPRESS_CACHE", str(directory))
    return directory / "results"


def list_imports(*args):
    command = [sys.executable, "-X", "importtime", "-m", "tinkerpress", *args]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


def imports_weasyprint(*args):
    return "weasyprint" in list_imports(*args)


def test_cached_sheet_skips_jinja_until_its_inputs_change():
    def print_sheet(*args):
        imports = list_imports("sheets", "gurps", "--seed", "A", "-o", "a.pdf", *args)
        return imports, Path("a.pdf").read_bytes()

    (_, fresh), (imports, cached) = print_sheet(), print_sheet()
    assert cached == fresh and "jinja2" not in imports
    write_test_file("campaign.toml", 'currency = "crowns"')
    imports, changed = print_sheet()
    assert "jinja2" in imports and changed != fresh


def test_key_changes_with_a_file_of_the_same_size_and_mtime(monkeypatch):
    monkeypatch.setattr(cache, "_compute_fingerprint", cache._compute_fingerprint.__wrapped__)
    path, keys = Path("package/templates/a.html"), set()
    path.parent.mkdir(parents=True)
    for text in ("A", "B"):
        time.sleep(0.02)  # longer than the file system's timestamp resolution
        path.write_text(text)
        os.utime(path, (0, 0))
        keys |= {cache.create_key((Path("package"),)) for _ in range(2)}
    assert len(keys) == 2


def test_cached_and_fresh_runs_give_the_same_bytes(entries_directory):
    # The sheet is laid out alone, then by a worker among the kit's other pages.
    run_subprocess("sheets", "riveted", "--seed", "A", "-o", "alone.pdf")
    for path in entries_directory.iterdir():
        path.unlink()
    for name in ("fresh", "cached"):
        run_subprocess("kit", "riveted", "--seed", "A", "-o", name)
    run_subprocess("sheets", "riveted", "--seed", "A", "-o", "after.pdf")
    assert read_directory("fresh") == read_directory("cached")
    assert Path("alone.pdf").read_bytes() == Path("after.pdf").read_bytes()


def test_new_code_draw_or_name_needs_no_layout():
    write_test_file("words.txt", "\n".join(f"歯車{n}" if n % 2 else f"Cog {n}x" for n in range(40)))
    sheets = ("sheets", "mad-science", "--words", "words.txt")
    assert imports_weasyprint(*sheets)
    assert not imports_weasyprint(*sheets, "--count", "30", "--inventor", "Zoë", "--cha", "2")


def test_kit_with_a_new_code_needs_no_layout(entries_directory):
    run_subprocess("kit", "riveted")
    before = set(entries_directory.iterdir())
    run_subprocess("kit", "riveted")
    assert set(entries_directory.iterdir()) == before


def test_secret_dice_are_never_cached(entries_directory):
    run_command("sheets gurps --seed A -o a.pdf")
    before = read_directory(entries_directory)
    run_command("sheets gurps --seed A -o b.pdf")
    assert read_directory(entries_directory) == before and read_pdf_pages(
        "a-gm.pdf"
    ) != read_pdf_pages("b-gm.pdf")


@pytest.mark.parametrize("damage", [b"", b"junk", None])
def test_damaged_entry_is_recomputed(entries_directory, damage):
    run_command("sheets riveted --seed A -o a.pdf")
    for path in entries_directory.iterdir():
        path.write_bytes(path.read_bytes()[:-9] if damage is None else damage)
    run_command("sheets riveted --seed A -o b.pdf")
    assert Path("a.pdf").read_bytes() == Path("b.pdf").read_bytes()


def test_unusable_cache_directory_gives_the_same_output(monkeypatch):
    run_command("sheets riveted --seed A -o a.pdf")
    monkeypatch.setenv(
        "TINKERPRESS_CACHE", str(write_test_file("file", "not a directory").resolve())
    )
    run_subprocess("sheets", "riveted", "--seed", "A", "-o", "b.pdf")
    assert Path("a.pdf").read_bytes() == Path("b.pdf").read_bytes()


def test_least_recently_used_entries_are_evicted_first(entries_directory, monkeypatch):
    monkeypatch.setattr(cache, "MAX_SIZE_BYTES", 3500)
    for age, key in enumerate("abcde"):
        cache.write_entry(key, bytes(1000))
        os.utime(entries_directory / key, (age, age))
    assert cache.read_entry("a") == bytes(1000)
    cache.evict_entries()
    assert sorted(path.name for path in entries_directory.iterdir()) == ["a", "d", "e"]


def test_every_input_is_in_the_key(monkeypatch):
    source = Source("<p>A", "p { margin: 0 }", (("a.png", b"1"),))
    changed = [
        source._replace(html="<p>B"),
        source._replace(css=""),
        source._replace(images=(("a.png", b"2"),)),
    ]
    keys = {layouts.compute_layout_key(each) for each in (source, *changed)}
    monkeypatch.setattr(cache, "_compute_fingerprint", cache._compute_fingerprint.__wrapped__)
    monkeypatch.setattr(layouts, "get_pango_version", lambda: 10000)
    keys.add(layouts.compute_layout_key(source))
    monkeypatch.setattr(cache, "_list_libraries", lambda: ["weasyprint-99.dist-info"])
    assert len(keys | {layouts.compute_layout_key(source)}) == 6


def test_stored_layout_is_messagepack():
    source = Source("<p>A", "")
    layouts.lay_out_sources([source])
    _, (page,) = msgspec.msgpack.decode(cache.read_entry(layouts.compute_layout_key(source)))
    assert page[:2] == pytest.approx([595.3, 841.9], abs=0.1)


def test_concurrent_runs_share_the_cache():
    command = [PROGRAM, "sheets", "riveted", "--seed", "A", "-o"]
    jobs = [subprocess.Popen([*command, f"{n}.pdf"], stdout=subprocess.DEVNULL) for n in range(3)]
    assert [job.wait() for job in jobs] == [0, 0, 0] and len(set(read_directory(".").values())) == 1


def test_workers_start_early_only_if_no_layout_is_cached(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    with layouts.start_workers(), share_workers() as pool:
        assert pool.executor
        layouts.lay_out_sources([Source("<p>A", "")])
    with layouts.start_workers(), share_workers() as pool:
        assert not pool.executor


def wait_for_workers(job):
    """Return the ids of the child processes of `job`, once two have loaded Pango."""
    while True:
        assert job.poll() is None
        children = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()
        workers = [int(n) for n in children if "libpango" in Path(f"/proc/{n}/maps").read_text()]
        if len(workers) >= 2:
            return workers
        time.sleep(0.02)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("killed", ["worker", "parent"])
def test_no_process_hangs_when_another_is_killed(killed):
    with subprocess.Popen([PROGRAM, "build"], stderr=subprocess.PIPE, text=True) as job:
        workers = wait_for_workers(job)
        os.kill(workers[0] if killed == "worker" else job.pid, signal.SIGKILL)
        _, message = job.communicate(timeout=120)
    assert job.returncode != 0 and not Path("site").exists()
    if killed == "worker":
        assert "Run the command again" in message and "Traceback" not in message
    deadline = time.monotonic() + 60
    while any(map(is_running, workers)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_site_pdfs_are_rebuilt_after_any_campaign_edit():
    settings = 'systems = ["riveted"]\ninventions = ["made.csv"]\n[prompts]\nTwists = "t.txt"\n'
    write_test_file("campaign.toml", settings)
    write_test_file("made.csv", "Name,Does\nKite,Flies\n")
    write_test_file("t.txt", "It hums\nIt sings\n")
    write_test_file("pages/lore.md", "# Lore\n\nOld tales.")
    edits = [
        ("made.csv", "Name,Does\nKite,Soars\n", "riveted-players-kit", "Soars"),
        ("t.txt", "It hums\nIt yodels\n", "gm-prompts", "yodels"),
        ("pages/lore.md", "# Lore\n\nNew yarns.", "rulebook", "yarns"),
        ("campaign.toml", f'seed = "OTHER"\n{settings}', "loot-cards", "Code OTHER"),
    ]
    run_command("build")
    for name, text, pdf, expected in edits:
        write_test_file(name, text)
        run_command("build")
        assert expected in " ".join(read_pdf_pages(f"site/pdf/{pdf}-a4.pdf"))
    run_subprocess("build", "-o", "again")
    assert read_directory("again") == read_directory("site")
