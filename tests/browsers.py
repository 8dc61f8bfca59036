"""One tab in each of three browser engines, behind one interface.

Elements are named by CSS selectors. Clicks and keys are real input. A page's own script runs only
after `enable_scripts`. Every wait polls a condition.
"""

import base64
import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

TIMEOUT_SECONDS = 90  # generous, for a machine under load
PHONE_SIZE = 360, 740
# Unlike innerText, this has the numbers that CSS counters write.
READ_LINES_SCRIPT = r"""selector => {
  const generated = (element, part) => {
    const style = getComputedStyle(element, part);
    const counters = style.counterReset.split(" ");
    const pieces = style.content.matchAll(/counter\(([\w-]+)[^)]*\)|"([^"]*)"/g);
    const text = ([, name, words]) => words ?? counters[counters.indexOf(name) + 1];
    return style.display == "none" ? "" : [...pieces].map(text).join("");
  };
  const read = node => {
    if (node.nodeType == Node.TEXT_NODE) return node.data.replace(/\s+/g, " ");
    if (node.nodeType != Node.ELEMENT_NODE || node.matches("select")) return "";
    const {display, visibility} = getComputedStyle(node);
    if (display == "none" || visibility == "hidden") return "";
    const folded = node.matches("details:not([open])");
    const inside = [...(folded ? [node.firstElementChild] : node.childNodes)].map(read).join("");
    const text = generated(node, "::before") + inside + generated(node, "::after");
    return display.startsWith("inline") ? text : `\n${text}\n`;
  };
  const lines = read(document.querySelector(selector)).split("\n");
  return lines.map(line => line.replace(/ +/g, " ").trim()).filter(Boolean);
}"""
_SELECT_OPTION_SCRIPT = """([selector, label]) => {
  const select = document.querySelector(selector);
  const option = [...select.options].find(option => option.text == label);
  if (option) option.selected = true;
  for (const type of ["input", "change"]) select.dispatchEvent(new Event(type, {bubbles: true}));
  document.body.getBoundingClientRect();
  return Boolean(option);
}"""
_CLEAR_STORAGE_SCRIPT = """() => {
  const hadWork = window.localStorage.length > 0;
  window.localStorage.clear();
  window.sessionStorage.clear();
  return hadWork;
}"""
# A roller's clocks run for days. A short animation is the delay after a press.
_IS_IDLE_SCRIPT = """() => document.getAnimations()
  .filter(animation => animation.timeline === document.timeline)
  .every(({pending, playState, effect}) =>
    !pending && (playState != "running" || effect.getComputedTiming().endTime > 10000))"""


def _find_executable(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, f"The tests need {names[0]} on the PATH."
    return path


class Tab:
    """The engine-independent methods. Subclasses implement the rest, including `evaluate`."""

    size = PHONE_SIZE
    has_scripts = False

    def enable_scripts(self, enabled=True):
        """Set whether the pages that are loaded from now on run their scripts."""
        self.has_scripts = enabled
        self.set_scripts(enabled)

    def wait_until(self, script, argument=None):
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not self.evaluate(script, argument):
            assert time.monotonic() < deadline, f"Timed out waiting for: {script}"
            time.sleep(0.02)

    def wait_until_idle(self):
        self.wait_until(_IS_IDLE_SCRIPT)

    def open(self, page, keep_storage=False):
        """Load `page`, a path or a URL, with no earlier state unless `keep_storage` is true."""
        self.navigate("about:blank")
        self.navigate(page.resolve().as_uri() if isinstance(page, Path) else page)
        self.wait_until("() => document.readyState == 'complete'")
        if self.has_scripts and not keep_storage and self.evaluate(_CLEAR_STORAGE_SCRIPT):
            # Checked again after loading, because WebKit can restore work that was just cleared.
            self.open(page)
        self.wait_until("() => document.body.offsetWidth && document.fonts.status == 'loaded'")
        self.wait_until_idle()

    def read_lines(self, selector):
        """Return the visible lines of text in the element at `selector`."""
        return self.evaluate(READ_LINES_SCRIPT, selector)

    def read_text(self, selector):
        return " ".join(self.read_lines(selector))

    def is_visible(self, selector):
        script = "selector => document.querySelector(selector).getClientRects().length > 0"
        return self.evaluate(script, selector)

    def select_option(self, selector, label):
        assert self.evaluate(_SELECT_OPTION_SCRIPT, [selector, str(label)]), (
            f"{selector} has no {label}."
        )

    def _scroll_to(self, selector):
        """Scroll the element at `selector` into view, and return the coordinates of its centre."""
        script = """selector => {
          const element = document.querySelector(selector);
          element.scrollIntoView({block: 'center'});
          const {x, y, width, height} = element.getBoundingClientRect();
          return [Math.round(x + width / 2), Math.round(y + height / 2)];
        }"""
        return self.evaluate(script, selector)

    def press(self, selector):
        """Click the element at `selector`, and wait for the animations that it starts."""
        # A changed drop-down restarts a clock, which must run for a frame before a press counts.
        self.wait_until_idle()
        self._scroll_to(selector)
        self.click(selector)
        self.wait_until_idle()

    def double_tap(self, selector):
        self.wait_until_idle()
        self.double_click(*self._scroll_to(selector))
        self.wait_until_idle()

    def resize(self, width, height):
        self.size = width, height
        self.set_size(width, height)
        self.wait_until("width => innerWidth == width", width)

    def zoom(self, factor):
        self.set_zoom(factor)
        self.wait_until("width => Math.abs(innerWidth - width) < 2", self.size[0] / factor)

    def emulate_dark_mode(self, enabled):
        self.set_dark(enabled)
        self.wait_until("on => matchMedia('(prefers-color-scheme: dark)').matches == on", enabled)

    def navigate_and_go_back(self, url):
        """Navigate to `url`, then go back."""
        current_url = self.evaluate("() => location.href")
        is_loaded_script = (
            "address => location.href == address && document.readyState == 'complete'"
        )
        self.navigate(url)
        self.wait_until(is_loaded_script, url)
        self.back()
        self.wait_until(is_loaded_script, current_url)
        self.wait_until_idle()

    def reset(self):
        self.navigate("about:blank")
        self.enable_scripts(False)
        self.set_zoom(1)
        self.set_dark(False)
        self.resize(*PHONE_SIZE)


class Chromium(Tab):
    name = "chromium"

    def __init__(self, page):
        self.page, self.version = page, page.context.browser.version
        self.devtools = page.context.new_cdp_session(page)
        self.set_scripts(False)

    def set_scripts(self, enabled):
        self.devtools.send("Emulation.setScriptExecutionDisabled", {"value": not enabled})

    def evaluate(self, script, argument=None):
        # Playwright's own loses track of a page that returns from the back-forward cache.
        call = {"expression": f"({script})({json.dumps(argument)})", "returnByValue": True}
        response = self.devtools.send("Runtime.evaluate", call)
        assert "exceptionDetails" not in response, response
        return response["result"].get("value")

    def navigate(self, url):
        self.page.goto(url, timeout=TIMEOUT_SECONDS * 1000)

    def reload(self):
        self.page.reload(timeout=TIMEOUT_SECONDS * 1000)

    def back(self):
        history = self.devtools.send("Page.getNavigationHistory")
        entry = history["entries"][history["currentIndex"] - 1]
        with self.page.expect_event("framenavigated", timeout=TIMEOUT_SECONDS * 1000):
            self.devtools.send("Page.navigateToHistoryEntry", {"entryId": entry["id"]})

    def click(self, selector):
        box = self.evaluate(
            "selector => document.querySelector(selector).getBoundingClientRect().toJSON()",
            selector,
        )
        assert box["width"], f"{selector} is not visible."
        self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def double_click(self, x, y):
        self.page.mouse.dblclick(x, y)

    def type(self, selector, text):
        self.evaluate("selector => document.querySelector(selector).focus()", selector)
        self.page.keyboard.type(text)

    def set_size(self, width, height):
        self.set_zoom(1)

    def set_zoom(self, factor):
        width, height = (round(length / factor) for length in self.size)
        metrics = {"width": width, "height": height, "deviceScaleFactor": factor, "mobile": False}
        self.devtools.send("Emulation.setDeviceMetricsOverride", metrics)

    def set_dark(self, enabled):
        self.page.emulate_media(color_scheme="dark" if enabled else "light")

    def print(self, path):
        self.page.pdf(path=path)

    def screenshot(self, path):
        capture = self.devtools.send("Page.captureScreenshot")
        Path(path).write_bytes(base64.b64decode(capture["data"]))


class WebDriverTab(Tab):
    """The methods that have the same API in Marionette and Selenium."""

    def reload(self):
        self.driver.refresh()

    def type(self, selector, text):
        self.driver.find_element("css selector", selector).send_keys(text)


class Firefox(WebDriverTab):
    name = "firefox"

    def __init__(self, driver):
        self.driver, self.version = driver, driver.start_session()["browserVersion"]
        self.navigate, self.back = driver.navigate, driver.go_back

    def evaluate(self, script, argument=None):
        return self.driver.execute_script(f"return ({script})(arguments[0])", [argument])

    def click(self, selector):
        # Marionette's plain click leaves an unload listener, which would spoil Back.
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.click(self.driver.find_element("css selector", selector)).perform()

    def double_click(self, x, y):
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(x, y).click().click().perform()

    def set_scripts(self, enabled):
        self.driver.set_pref("javascript.enabled", enabled)

    def _execute_in_chrome(self, script):
        with self.driver.using_context("chrome"):
            self.driver.execute_script(script)

    def set_size(self, width, height):
        # No window can be as narrow as a phone, but the page inside one can.
        self.driver.set_window_rect(width=max(width, 600), height=height + 100)
        self._execute_in_chrome(f"gBrowser.selectedBrowser.style.maxWidth = '{width}px'")

    def set_zoom(self, factor):
        self._execute_in_chrome(f"ZoomManager.zoom = {factor}")

    def set_dark(self, enabled):
        self.driver.set_pref(
            "layout.css.prefers-color-scheme.content-override", 0 if enabled else 1
        )

    def print(self, path):
        pdf = self.driver._send_message("WebDriver:Print", {}, key="value")
        Path(path).write_bytes(base64.b64decode(pdf))

    def screenshot(self, path):
        Path(path).write_bytes(self.driver.screenshot(format="binary", full=False))


class WebKit(WebDriverTab):
    name = "webkit"

    def __init__(self, driver):
        self.driver, self.version = driver, driver.capabilities["browserVersion"]
        self.navigate, self.back = driver.get, driver.back
        self.screenshot = lambda path: driver.save_screenshot(str(path))

    def evaluate(self, script, argument=None):
        return self.driver.execute_script(f"return ({script})(arguments[0])", argument)

    def click(self, selector):
        self.driver.find_element("css selector", selector).click()

    def double_click(self, x, y):
        from selenium.webdriver.common.actions.action_builder import ActionBuilder

        actions = ActionBuilder(self.driver)
        actions.pointer_action.move_to_location(x, y).click().click()
        actions.perform()

    def _send_to_window(self, *message):
        self.evaluate("message => { webkit.messageHandlers.window.postMessage(message) }", message)

    def set_size(self, width, height):
        self._send_to_window("resize", width, height)

    def set_zoom(self, factor):
        self._send_to_window("zoom", factor)

    def set_scripts(self, enabled):
        self._send_to_window("scripts", enabled)

    def set_dark(self, enabled):
        self._send_to_window("dark", enabled)

    def print(self, path):
        self.evaluate("() => { window.printed = false }")
        self._send_to_window("print", Path(path).resolve().as_uri())
        self.wait_until("() => window.printed")


def launch_chromium(playwright):
    return playwright.chromium.launch(
        executable_path=_find_executable("chromium"),
        args=["--disable-background-networking", "--disable-component-update", "--disable-sync"],
        ignore_default_args=["--disable-back-forward-cache"],
    )


@contextmanager
def chromium(browser):
    with browser.new_context(no_viewport=True) as context:
        yield Chromium(context.new_page())


@contextmanager
def firefox():
    from marionette_driver.marionette import Marionette

    # Marionette deletes whatever is at its log's path, so use a temporary directory.
    with TemporaryDirectory() as logs:
        driver = Marionette(
            bin=os.path.realpath(_find_executable("firefox-esr", "firefox")),
            port=_find_free_port(),
            headless=True,
            app_args=["-remote-allow-system-access"],
            prefs={"javascript.enabled": False},
            gecko_log=logs,
        )
        try:
            yield Firefox(driver)
        finally:
            driver.quit(in_app=False)
            driver.cleanup()
            driver.instance.profile.cleanup()


@contextmanager
def webkit():
    from selenium.webdriver import WebKitGTK, WebKitGTKOptions, WebKitGTKService

    with ExitStack() as stack:
        # Xvfb picks a free display and prints its number.
        command = [_find_executable("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24"]
        xvfb = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(xvfb.terminate)
        environment = os.environ | {
            "DISPLAY": f":{xvfb.stdout.readline().strip()}",
            "GDK_BACKEND": "x11",
            "GTK_PRINT_BACKENDS": "file",
            "LC_ALL": "C.UTF-8",  # the printer is found by its English name
        }
        options = WebKitGTKOptions()
        options.binary_location = str(Path(__file__).with_name("webkit_window.py"))
        options.set_capability("browserName", None)
        service = WebKitGTKService(_find_executable("WebKitWebDriver"), env=environment)
        yield WebKit(stack.enter_context(WebKitGTK(options, service)))


@contextmanager
def serve_directory(directory):
    """Serve `directory` and yield its URL. Chromium's back-forward cache skips file URLs."""

    class SilentHandler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SilentHandler, directory=directory)
    ) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def _find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]
