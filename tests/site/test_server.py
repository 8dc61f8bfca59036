"""`serve`, run as a subprocess while the campaign is edited."""

import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from support import PROGRAM, read_pdf_pages, run_command, run_failing_command, write_test_file
from tinkerpress.campaign import Campaign
from tinkerpress.site.builder import Site
from tinkerpress.site.server import Preview, PreviewServer

TIMEOUT_SECONDS = 60

pytestmark = pytest.mark.slow


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


@contextmanager
def start_server(*options, log="../output.txt"):
    """Start a server whose output goes to the file `log`, and yield its URL."""
    with Path(log).open("w") as output:
        command = [PROGRAM, "serve", "--port", "0", *options]
        with subprocess.Popen(command, stdout=output, stderr=output) as server:
            try:
                yield wait_until(lambda: re.search(r"http://\S+/", Path(log).read_text()))[0]
            finally:
                server.terminate()
    assert "Traceback" not in Path(log).read_text()


def fetch_text(url):
    try:
        return urlopen(url).read().decode()
    except HTTPError as error:
        return error.read().decode()


def wait_for_text(url, text):
    return wait_until(lambda: text in fetch_text(url))


@pytest.fixture(autouse=True)
def campaign_directory(isolated_working_directory, monkeypatch):
    Path("game").mkdir()
    monkeypatch.chdir("game")


def test_pdfs_are_built_on_request_from_current_campaign():
    write_test_file("campaign.toml", 'title = "First"')
    with start_server() as url:
        assert "pdf/riveted-sheet-a4.pdf" in fetch_text(f"{url}downloads.html")
        assert urlopen(f"{url}previews/riveted-sheet.png").read().startswith(b"\x89PNG")
        for title in ("First", "Second"):
            write_test_file("campaign.toml", f'title = "{title}"')
            assert wait_for_text(url, f"<title>{title}")
            sheet = urlopen(f"{url}pdf/riveted-sheet-letter.pdf")
            assert sheet.headers["Content-Type"] == "application/pdf"
            assert (
                title.upper()
                in read_pdf_pages(write_test_file("../sheet.pdf", sheet.read()))[0].upper()
            )
        with pytest.raises(HTTPError, match="404"):
            urlopen(f"{url}pdf/none-a4.pdf")
        write_test_file("campaign.toml", 'title = "Third \U0010fffd"')
        assert wait_for_text(url, "<title>Third")
        assert "No font" in fetch_text(f"{url}pdf/riveted-sheet-a4.pdf")


def test_invalid_edit_shows_error_until_corrected():
    write_test_file("campaign.toml", 'title = "First"')
    with start_server() as url:
        assert wait_for_text(url, "<title>First")
        write_test_file("campaign.toml", 'titel = "Second"')
        assert wait_for_text(url, "Did you mean title?")
        write_test_file("pages/map.md", "![m](http://a].png)")
        write_test_file("campaign.toml", 'title = "Third"')
        wait_until(lambda: "Did you mean title?" not in fetch_text(url))
        write_test_file("pages/map.md", "# Map")
        assert wait_for_text(url, "<title>Third")
        with pytest.raises(HTTPError, match="404"):
            urlopen(f"{url}campaign.toml")
        # With no-store, a browser would reload the page on Back, and lose its rolls.
        assert urlopen(url).headers["Cache-Control"] == "no-cache"


def test_internal_error_is_shown_and_cleared():
    messages, builds = [], iter([lambda: int("x"), lambda: Site(Campaign())])
    preview = Preview(lambda: next(builds)(), messages.append)
    preview.rebuild()
    assert b"ValueError" in preview.error_page and "ValueError" in messages[0]
    preview.rebuild()
    assert not preview.error_page and "Built" in messages[1]


def test_campaign_created_or_replaced_after_start_is_served():
    with start_server("--campaign", "new/pirates") as url:
        assert wait_for_text(url, "tinkerpress init")
        run_command("init new/pirates")
        assert wait_for_text(url, "<title>pirates")
        shutil.rmtree("new")
        write_test_file("new/pirates/campaign.toml", 'title = "Again"')
        assert wait_for_text(url, "<title>Again")
        write_test_file("new/pirates/campaign.toml", 'title = "Still"')
        assert wait_for_text(url, "<title>Still")


@pytest.mark.parametrize("log", ["serve.log", "notes.txt"])
def test_log_in_campaign_directory_causes_no_rebuild_loop(log):
    write_test_file("campaign.toml", 'title = "First"')
    with start_server(log=log) as url:
        for text, expected in (("titel = 1", "Did you mean"), ('title = "Last"', "<title>Last")):
            write_test_file("../next.toml", text).replace("campaign.toml")
            assert wait_for_text(url, expected)
            time.sleep(0.5)
    output = Path(log).read_text()
    assert (output.count("Built"), output.count("Did you mean")) == (2, 1)


def test_back_navigation_restores_page_state(tab):
    """Roll results are page state, so they survive Back only through the back/forward cache."""
    write_test_file("campaign.toml", 'systems = ["riveted"]')

    def is_restored(url):
        tab.open(f"{url}roller.html")
        tab.evaluate("() => { document.body.id = 'kept' }")
        tab.navigate_and_go_back(f"{url}index.html")
        return tab.evaluate("() => document.body.id") == "kept"

    # Retry: a browser may evict any page, but always evicts one sent with no-store.
    with start_server() as url:
        assert any(is_restored(url) for _ in range(5))


@pytest.mark.parametrize("exists_at_start", [True, False])
def test_deleted_campaign_file_shows_error_until_restored(exists_at_start):
    if exists_at_start:
        write_test_file("campaign.toml", 'title = "First"')
        write_test_file("../campaign.toml", 'title = "Parent"')
    with start_server() as url:
        write_test_file("campaign.toml", 'title = "First"')
        assert wait_for_text(url, "<title>First")
        Path("campaign.toml").unlink()
        assert wait_for_text(url, "<title>Something to fix")
        assert "campaign.toml" in fetch_text(url)
        write_test_file("campaign.toml", 'title = "Restored"')
        assert wait_for_text(url, "<title>Restored")


def test_port_in_use_is_an_error():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        assert f"Port {port} cannot be used" in run_failing_command("serve --port", port)


@pytest.mark.parametrize(("platform", "expected"), [("win32", False), ("linux", True)])
def test_address_reuse_is_disabled_only_on_windows(monkeypatch, platform, expected):
    monkeypatch.setattr(sys, "platform", platform)
    with PreviewServer(Preview(Site, print), 0) as server:
        assert bool(server.socket.getsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR)) == expected
