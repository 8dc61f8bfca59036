"""The script of the Play pages, in every engine. Each system's own sequences are in test_play."""

import csv
import gzip
import io
import shutil
from pathlib import Path

import pytest
from browsers import serve_directory
from rolling import (
    get_button_selector,
    is_in_pdf_text,
    is_unrolled,
    press_roller,
    press_with_results,
    read_ideas,
    read_pdf_text,
    read_result,
    select_options,
)
from support import run_command, write_test_file
from tinkerpress.rendering.assets import read_assets

NAME_FIELD = "[name=invention]"
SOUND_THEORY = {"die-1": 1, "die-2": 2, "die-3": 3}
FLAWED_THEORY = {"die-1": 6, "die-2": 6, "die-3": 6}
HARSH_CONSTRUCTION_RULES = """[mad-science.construction]
up_to = {mishap = 12, detested = 13, success = 14, inspired = 15}"""
# WebDriver can read neither downloads nor the clipboard, and would stop at a dialog.
CAPTURE_SCRIPT = """
URL.createObjectURL = file => {
  file.text().then(text => document.body.dataset.csv = text);
  return "#main";
};
HTMLAnchorElement.prototype.click = () => {};
window.confirm = () => true;
"""


@pytest.fixture
def site_copy(screen_site):
    """A copy of the site that a test may change.

    Its path, and so its storage, is the test's own.
    """
    directory = Path(shutil.copytree(screen_site, "copy"))
    prepend_script(directory, CAPTURE_SCRIPT)
    return directory


def prepend_script(site, code):
    script = site / "play.js"
    write_test_file(script, code + script.read_text(encoding="utf-8"))


def read_value(tab, selector=NAME_FIELD):
    return tab.evaluate("selector => document.querySelector(selector).value", selector)


def reload_page(tab):
    tab.reload()
    tab.wait_until_idle()


def open_in_new_session(tab, page):
    """Open `page` as a new tab would."""
    tab.evaluate("() => window.sessionStorage.clear()")
    tab.open(page, keep_storage=True)


def list_saved_names(tab):
    script = "() => [...document.querySelector('#saved-work').options].map(option => option.text)"
    return [label.partition(" · ")[0] for label in tab.evaluate(script)[1:]]


def reopen_work(tab, name):
    script = "index => document.querySelector('#saved-work').options[index].text"
    tab.select_option("#saved-work", tab.evaluate(script, list_saved_names(tab).index(name) + 1))


def send_csv(tab):
    tab.evaluate("() => delete document.body.dataset.csv")
    tab.press("#send-work")
    tab.wait_until("() => document.body.dataset.csv")
    text = tab.evaluate("() => document.body.dataset.csv")
    return dict(csv.reader(io.StringIO(text, newline="")))


def copy_chat_text(tab):
    tab.press("#copy-work")
    return read_value(tab, "#chat-text")


def count_log_entries(tab):
    return tab.evaluate("() => document.querySelectorAll('#roll-log li').length")


def test_script_is_small_and_only_play_pages_load_it(screen_site):
    shipped = (screen_site / "play.js").read_bytes()
    assert len(gzip.compress(shipped)) < 5000
    assert shipped.count(b"function ") == read_assets("site")["play.js"].count(b"function ")
    pages = [page for page in screen_site.rglob("*.html") if b"<script" in page.read_bytes()]
    assert [page.name for page in pages] == ["play.html"] * 4


@pytest.mark.parametrize("is_served", [True, False], ids=["http", "file"])
def test_work_survives_reload_print_back_and_new_tab(scripted_tab, site_copy, is_served):
    tab = scripted_tab

    def read_state():
        tab.wait_until_idle()
        values = [read_value(tab, field) for field in (NAME_FIELD, "[name=charisma]")]
        return values, read_result(tab, "research"), read_result(tab, "construction")

    with serve_directory(site_copy) as server_url:
        home = server_url if is_served else site_copy.resolve().as_uri() + "/"
        tab.open(home + "mad-science/play.html")
        tab.type(NAME_FIELD, "Frost Bell")
        select_options(tab, charisma="+2")
        press_roller(tab, "research")
        press_roller(tab, "construction")
        expected = read_state()
        assert expected[0] == ["Frost Bell", "2"] and not is_unrolled(tab, "construction")
        reload_page(tab)
        assert read_state() == expected
        tab.print("page.pdf")
        tab.navigate_and_go_back(home + "index.html")
        assert read_state() == expected
        open_in_new_session(tab, home + "mad-science/play.html")
        assert read_state() == expected
        assert not list_saved_names(tab) and not tab.is_visible("#outdated")
        ideas = read_ideas(tab, "research")
        press_roller(tab, "research")
        assert read_ideas(tab, "research") != ideas
    pdf_text = read_pdf_text("page.pdf")
    assert all(is_in_pdf_text(text, pdf_text) for text in ["Frost Bell", *ideas, *expected[2]])
    assert not is_in_pdf_text("Send to GM", pdf_text)


def test_new_invention_keeps_earlier_work_until_deleted(scripted_tab, site_copy):
    tab = scripted_tab
    tab.open(site_copy / "mad-science/play.html")
    tab.type(NAME_FIELD, "Kite")
    select_options(tab, charisma="+2")
    ideas = press_roller(tab, "research")
    tab.press("#new-work")
    reload_page(tab)
    assert (read_value(tab), read_value(tab, "[name=charisma]")) == ("", "0")
    assert is_unrolled(tab, "research") and count_log_entries(tab) == 0
    tab.type(NAME_FIELD, "Bell")
    reopen_work(tab, "Kite")
    assert (read_value(tab), read_result(tab, "research")) == ("Kite", ideas)
    assert list_saved_names(tab) == ["Bell"]
    tab.press("#delete-work")
    assert (read_value(tab), list_saved_names(tab)) == ("", ["Bell"])


def test_campaigns_on_one_host_are_separate(scripted_tab, site_copy):
    tab = scripted_tab
    shutil.copytree(site_copy, "other")
    with serve_directory(Path.cwd()) as home:
        for directory in ("copy", "other"):
            tab.open(f"{home}{directory}/d20/play.html", keep_storage=True)
            tab.type(NAME_FIELD, directory)
        for directory in ("copy", "other"):
            open_in_new_session(tab, f"{home}{directory}/d20/play.html")
            assert (read_value(tab), list_saved_names(tab)) == (directory, [])


def test_edit_in_another_window_keeps_both_versions(scripted_tab, site_copy):
    tab = scripted_tab
    field = f"document.querySelector('iframe').contentDocument.querySelector('{NAME_FIELD}')"
    with serve_directory(site_copy) as home:
        tab.open(home + "d20/play.html")
        tab.type(NAME_FIELD, "Kite")
        # The WebKit driver has one window, so a frame stands in for the second.
        tab.evaluate("() => { document.body.appendChild(document.createElement('iframe')) }")
        tab.evaluate("() => { document.querySelector('iframe').src = location.href }")
        tab.wait_until(f"() => {field}?.value == 'Kite'")
        tab.evaluate(f"() => {{ {field}.value = 'Bell' }}")
        tab.evaluate(f"() => {field}.dispatchEvent(new Event('input', {{bubbles: true}}))")
        tab.wait_until("() => !document.querySelector('#saved-work').hidden")
        assert (read_value(tab), list_saved_names(tab)) == ("Kite", ["Bell"])


def test_each_tab_reloads_its_own_work(browser, screen_site):
    with serve_directory(screen_site) as home, browser.new_context() as context:
        pages = {name: context.new_page() for name in ("Kite", "Bell")}
        for name, page in pages.items():
            page.goto(home + "d20/play.html")
            page.fill(NAME_FIELD, name)
        for name, page in pages.items():
            page.reload()
            assert page.input_value(NAME_FIELD) == name


@pytest.mark.parametrize(
    ("settings", "changed_roller"),
    [('words = "words.txt"', "research"), (HARSH_CONSTRUCTION_RULES, "construction")],
    ids=["words", "rules"],
)
def test_rebuild_never_changes_a_saved_roll(scripted_tab, settings, changed_roller):
    tab = scripted_tab
    write_test_file("campaign.toml", "")
    write_test_file("words.txt", "".join(f"Cog{n}\n" for n in range(30)))
    run_command("build --no-pdf")
    tab.open(Path("site/mad-science/play.html"))
    tab.type(NAME_FIELD, "Kite")
    press_roller(tab, "research")
    ideas = read_ideas(tab, "research")
    construction = press_with_results(tab, "construction", {"die-1": 4, "die-2": 5})
    write_test_file("campaign.toml", settings)
    run_command("build --no-pdf")
    reload_page(tab)
    assert read_value(tab) == "Kite"
    if changed_roller == "construction":
        # Its result was frozen, so it still reads as it was played.
        assert read_result(tab, "construction") == construction
        assert read_ideas(tab, "research") == ideas
    else:
        assert is_unrolled(tab, "research") and tab.is_visible("#outdated")
        for text in (tab.read_text("#roll-log"), copy_chat_text(tab)):
            assert all(word in text for word in ideas) and "Total 9" in text


@pytest.mark.parametrize("failure", ["blocked", "full"])
def test_page_works_without_storage(scripted_tab, site_copy, failure):
    tab = scripted_tab
    code = {
        "blocked": """for (const name of ["localStorage", "sessionStorage"])
            Object.defineProperty(window, name, {get() { throw new DOMException("Denied") }});""",
        "full": """for (let size = 2 ** 22; size > 8; size /= 2)
            try { localStorage[size] = "x".repeat(size) } catch {}""",
    }
    prepend_script(site_copy, code[failure])
    with serve_directory(site_copy) as home:
        tab.open(home + "mad-science/play.html", keep_storage=True)
        tab.type(NAME_FIELD, "Kite")
        press_roller(tab, "research")
        assert len(read_ideas(tab, "research")) >= 2 and tab.is_visible("#not-saved")
        assert send_csv(tab)["name"] == "Kite"


def test_dropdown_changes_the_next_roll_but_not_the_last(scripted_tab, site_copy):
    tab = scripted_tab
    tab.open(site_copy / "gurps/play.html")
    select_options(tab, skill=24)
    press_with_results(tab, "concept", SOUND_THEORY)
    dice = {"die-1": 5, "die-2": 5, "die-3": 5}
    failure = press_with_results(tab, "prototype", dice)
    assert failure[0] == "It does not work"
    select_options(tab, assistants=4, skill=25)
    reload_page(tab)
    assert read_result(tab, "prototype") == failure
    tab.press("#prototype-secret summary")
    assert "1 over the target of 14" in tab.read_text("#prototype-secret")
    assert press_with_results(tab, "prototype", dice)[0] == "It works!"


def test_exports_are_readable_and_hold_no_secret(scripted_tab, site_copy):
    tab = scripted_tab
    tab.open(site_copy / "gurps/play.html")
    tab.type(NAME_FIELD, '=1+1, "Kite"')
    tab.type("[name=inventor]", "Zoë")
    select_options(tab, skill=24)
    exports = []
    for dice in (SOUND_THEORY, FLAWED_THEORY):
        press_with_results(tab, "concept", dice)
        tab.press("#concept-secret summary")
        exports.append((send_csv(tab), copy_chat_text(tab)))
    assert "flawed" in tab.read_text("#concept-secret")
    (sound_rows, _), (rows, text) = exports
    assert rows["_sent"] > sound_rows["_sent"] and rows["_id"] == sound_rows["_id"]
    assert (rows["_system"], rows["name"], rows["inventor"]) == ("gurps", '\'=1+1, "Kite"', "Zoë")
    assert "\nInventor: Zoë\n" in text and "You have a theory" in text
    for secret in ("flawed", "Total 18", "Critical"):
        assert secret not in text + str(rows)


def test_send_downloads_a_readable_file_and_copy_fills_the_clipboard(browser, screen_site):
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        page = context.new_page()
        page.goto((screen_site / "d20/play.html").as_uri())
        page.fill(NAME_FIELD, "+1 Winch")
        with page.expect_download() as download:
            page.click("#send-work")
        assert download.value.suggested_filename.startswith("1-Winch-")
        download.value.save_as(Path("returned-sheets", download.value.suggested_filename))
        page.click("#copy-work")
        page.get_by_text("Copied.").wait_for()
        assert "Invention: +1 Winch" in page.evaluate("navigator.clipboard.readText()")
    write_test_file("campaign.toml", 'inventions = ["returned-sheets"]')
    run_command("build --no-pdf")
    assert ">+1 Winch<" in Path("site/gallery.html").read_text(encoding="utf-8")


def test_phone_shares_the_file(browser, site_copy):
    code = "navigator.canShare = () => true; navigator.share = async data => window.shared = data;"
    prepend_script(site_copy, code)
    with browser.new_context(has_touch=True, is_mobile=True) as context:
        page = context.new_page()
        page.goto((site_copy / "d20/play.html").resolve().as_uri())
        page.tap("#send-work")
        assert '"_system","d20"' in page.evaluate("window.shared.files[0].text()")


def test_preset_link_sets_inventor_and_numbers(scripted_tab, site_copy):
    tab = scripted_tab
    url = (site_copy / "mad-science/play.html").resolve().as_uri()

    def read_inventor():
        return read_value(tab, "[data-key=inventor]"), read_value(tab, "[name=charisma]")

    tab.open(url + "?inventor=Ada+Byron&charisma=2&unknown=1")
    assert read_inventor() == ("Ada Byron", "2")
    tab.type(NAME_FIELD, "Kite")
    tab.open(url + "?inventor=Bram&charisma=99", keep_storage=True)
    assert (read_inventor(), read_value(tab)) == (("Bram", "0"), "")
    open_in_new_session(tab, url + "?inventor=Ada+Byron&charisma=2&unknown=1")
    assert read_value(tab) == "Kite"
    tab.press("#new-work")
    assert (read_inventor(), read_value(tab)) == (("Ada Byron", "2"), "")


@pytest.mark.parametrize("has_scripts", [True, False])
def test_double_tap_rolls_once(tab, site_copy, has_scripts):
    tab.enable_scripts(has_scripts)
    tab.open(site_copy / "mad-science/play.html")
    for is_open in (True, False):
        tab.double_tap(get_button_selector("research"))
        assert (
            tab.evaluate("() => document.querySelector('#roll-research > .trigger').open")
            == is_open
        )
    assert count_log_entries(tab) == 2 * has_scripts and not is_unrolled(tab, "research")


@pytest.mark.parametrize("has_scripts", [True, False])
def test_next_roll_hides_an_open_secret(tab, site_copy, has_scripts):
    tab.enable_scripts(has_scripts)
    tab.open(site_copy / "gurps/play.html")
    press_roller(tab, "concept")
    tab.press("#concept-secret summary")
    tab.press("#concept-secret > div")
    assert "Total" in tab.read_text("#concept-secret")
    press_roller(tab, "concept")
    assert tab.read_lines("#concept-secret") == ["For the GM’s eyes only"]
    assert tab.is_visible("#send-work") == has_scripts


def test_long_text_is_kept_and_printed(scripted_tab, site_copy):
    tab = scripted_tab
    tab.open(site_copy / "d20/play.html")
    text = "Brass cog. " * 300 + "Zanzibar"
    script = """text => {
      document.querySelector('.long textarea').focus();
      document.execCommand('insertText', false, text);
    }"""
    tab.evaluate(script, text)
    reload_page(tab)
    assert read_value(tab, ".long textarea") == text
    tab.print("page.pdf")
    assert is_in_pdf_text("Zanzibar", read_pdf_text("page.pdf"))
