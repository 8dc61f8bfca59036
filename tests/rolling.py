"""Helpers that operate rollers in a `Tab`. `roller` is the element's id without "roll-"."""

import re

from browsers import READ_LINES_SCRIPT
from support import read_pdf_pages

_SET_RESULTS_SCRIPT = """([selector, results]) => {
  const thrown = document.querySelector(selector);
  for (const [name, value] of Object.entries(results)) thrown.style.setProperty("--" + name, value);
}"""
_ADD_STYLE_SCRIPT = """rule => {
  const style = document.head.appendChild(document.createElement("style"));
  style.id = "forced-results";
  style.textContent = rule;
}"""


def get_button_selector(roller):
    return f"#roll-{roller} > .trigger summary"


def read_result(tab, roller):
    """Return the visible lines of the result of `roller`."""
    return [line.replace("−", "-") for line in tab.read_lines(f"#{roller}-result")]


def press_roller(tab, roller):
    tab.press(get_button_selector(roller))
    # WebKit may take the click only after the wait for it, and then the result is still hidden.
    tab.wait_until(f"selector => ({READ_LINES_SCRIPT})(selector).length > 0", f"#{roller}-result")
    return read_result(tab, roller)


def press_with_results(tab, roller, results):
    """Press `roller` with the CSS integers `results` forced. The script then freezes them."""
    declarations = "".join(f"--{name}: {value} !important;" for name, value in results.items())
    rule = f"#roll-{roller} > * > * > * > * > .thrown {{ {declarations} }}"
    tab.evaluate(_ADD_STYLE_SCRIPT, rule)
    press_roller(tab, roller)
    tab.evaluate("() => document.querySelector('#forced-results').remove()")
    return read_result(tab, roller)


def is_enabled(tab, roller):
    return tab.is_visible(get_button_selector(roller))


def is_unrolled(tab, roller):
    return read_result(tab, roller)[0].startswith("Press “")


def select_options(tab, within="main", **labels):
    for name, label in labels.items():
        tab.select_option(f"{within} select[name={name}]", str(label).replace("-", "−"))


def force_dice(tab, roller, name, *faces):
    """Set the dice NAME-1, NAME-2 and so on to `faces`, and return the result's lines."""
    results = {f"{name}-{n}": face for n, face in enumerate(faces, 1)}
    tab.evaluate(_SET_RESULTS_SCRIPT, [f"#roll-{roller} .thrown", results])
    return read_result(tab, roller)


def _normalize_pdf_text(text):
    # Some engines print apostrophes and the ligatures of f with other text behind them.
    return re.sub(r"[\s’\u02bc\ufffd\ufb00-\ufb04fijlt]", "", text)


def read_pdf_text(path):
    return _normalize_pdf_text("".join(read_pdf_pages(path, "-raw")))


def is_in_pdf_text(text, pdf_text):
    return _normalize_pdf_text(text) in pdf_text


def split_into_three_dice(total):
    return [(total + n) // 3 for n in range(3)]


def read_ideas(tab, roller):
    """Return the visible Ideas of `roller`, from top to bottom."""
    script = """selector => [...document.querySelectorAll(selector)]
      .filter(word => word.getClientRects().length)
      .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
      .map(word => word.textContent)"""
    return tab.evaluate(script, f"#{roller}-result .word b")
