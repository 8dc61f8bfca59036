"""Loading the built-in fonts, the errors when that fails, and the temporary files it makes."""

import locale
import os
import sys
from pathlib import Path

import pytest
from support import run_command, run_failing_command, run_subprocess
from tinkerpress.pdf.pango import get_pango_version
from tinkerpress.pdf.weasy import font_config, layout
from weasyprint.text import ffi, fonts


@pytest.fixture(autouse=True)
def entries_directory(tmp_path_factory, monkeypatch):
    """Use an empty cache and unloaded fonts, and return the directory of the cache's entries."""
    directory = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("TINKERPRESS_CACHE", str(directory))
    font_config.load_font_config.cache_clear()
    yield directory / "results"
    font_config.load_font_config.cache_clear()


def test_font_that_fails_to_load_is_an_error_on_every_run(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(font_config, "read_font", lambda name: b"not a font")
        for _ in range(2):
            assert 'The font "Besley" could not be loaded' in run_failing_command(
                "sheets riveted -o a.pdf"
            )
    run_command("sheets riveted -o a.pdf")
    assert "Besley" in run_subprocess("a.pdf", program="pdffonts")


def test_silently_substituted_font_is_an_error_and_is_not_cached(monkeypatch):
    monkeypatch.setattr(layout, "load_font_config", fonts.FontConfiguration)
    for _ in range(2):  # A cached layout would let the second run succeed.
        assert "could not be loaded" in run_failing_command("sheets riveted -o a.pdf")
    assert not Path("a.pdf").exists()


def test_font_paths_use_the_code_page_on_windows(monkeypatch):
    monkeypatch.setattr(fonts, "PREFERRED_ENCODING", "utf-8")
    monkeypatch.setattr(locale, "getencoding", lambda: "cp1252")
    monkeypatch.setattr(sys, "platform", "win32")
    font_config.load_font_config()
    assert fonts.PREFERRED_ENCODING == "cp1252"


def test_temporary_path_outside_the_code_page_is_an_error(monkeypatch, tmp_path):
    (tmp_path / "歯車").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "歯車"))
    monkeypatch.setattr(fonts, "PREFERRED_ENCODING", "cp1252")
    assert "Set the TMPDIR" in run_failing_command("sheets riveted -o a.pdf")


def test_pango_version_is_that_of_the_library_weasyprint_loads():
    assert get_pango_version() == ffi.pango.pango_version()


@pytest.mark.slow
@pytest.mark.parametrize("command", ["sheets riveted", "sheets gurps --backs"])
def test_uncached_run_leaves_no_temporary_files(command, tmp_path_factory):
    """The first command lays out in its own process, and the second in workers."""
    directory = tmp_path_factory.mktemp("temporary")
    run_subprocess(*command.split(), env=os.environ | {"TMPDIR": str(directory)})
    assert list(directory.iterdir()) == []
