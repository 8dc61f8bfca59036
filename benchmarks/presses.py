"""Measure the latency of every roller button in Chromium, with 4x CPU throttling.

Usage: python benchmarks/presses.py SITE
"""

import gzip
import shutil
import sys
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

CPU_THROTTLING_RATE = 4
PRESS_COUNT = 5
# Choices that make the later steps likely to be offered.
CHOICES = {"skill": "30", "trait": "19", "difficulty": "0", "dc": "30", "length": "8"}
# Measures from the click to the frame after the one in which the result is no longer hidden.
LATENCY_SCRIPT = """button => { window.shown = new Promise(done => button.onclick = async click => {
  const frame = () => new Promise(requestAnimationFrame);
  const result = button.closest(".roller").querySelector("output");
  do await frame(); while (result.getAnimations().length);
  await frame();
  done(performance.now() - click.timeStamp);
}) }"""


def find_slowest_button(page: Page) -> tuple[float, str]:
    """Return the median latency in milliseconds and the label of the slowest button."""
    for name, value in CHOICES.items():
        for select in page.locator(f"select[name={name}]:visible").all():
            select.select_option(value)
    medians = []
    for button in page.locator(".trigger summary").all():
        if button.is_visible():
            samples = []
            for _ in range(PRESS_COUNT):
                button.evaluate(LATENCY_SCRIPT)
                button.tap()
                samples.append(page.evaluate("window.shown"))
            medians.append((median(samples), button.inner_text()))
    return max(medians)


def main(site_directory: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 360, "height": 740}, has_touch=True)
        page.context.new_cdp_session(page).send(
            "Emulation.setCPUThrottlingRate", {"rate": CPU_THROTTLING_RATE}
        )
        for path in (
            *sorted(site_directory.glob("*/play.html")),
            site_directory / "roller.html",
            site_directory / "prompts.html",
        ):
            page.goto(path.resolve().as_uri())
            stylesheets = [
                link.get_attribute("href") for link in page.locator("[rel=stylesheet]").all()
            ]
            files = [path, *(path.parent / stylesheet for stylesheet in stylesheets if stylesheet)]
            size = sum(len(gzip.compress(file.read_bytes())) for file in files)
            latency, button = find_slowest_button(page)
            name = path.relative_to(site_directory)
            print(f"{name}: {size / 1000:.0f} KB, {latency:.0f} ms ({button})")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
