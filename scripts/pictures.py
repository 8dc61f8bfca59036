"""Generate the README's image from a built site. Usage: python scripts/pictures.py SITE"""

import io
import shutil
import sys
from pathlib import Path

import pypdfium2
from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

OUTPUT_DIRECTORY = Path(__file__).parent.parent / "docs/pictures"
HEIGHT, GAP, BACKGROUND_COLOR = 900, 24, "#e9e1cd"


def render_first_page(pdf: Path) -> Image.Image:
    page = pypdfium2.PdfDocument(pdf)[0]
    return page.render(3 * HEIGHT / page.get_height()).to_pil().reduce(3)


def take_phone_screenshot(page: Path, roll: bool = False) -> Image.Image:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 375, "height": 750}, device_scale_factor=2.4)
        tab.goto(page.resolve().as_uri())
        if roll:
            button = tab.locator(".trigger summary").first
            button.click()
            tab.wait_for_timeout(1000)
            button.evaluate("button => button.scrollIntoView({block: 'center'})")
        return Image.open(io.BytesIO(tab.screenshot())).convert("RGB").reduce(2)


def save_montage(name: str, *images: Image.Image) -> None:
    bordered_images = [ImageOps.expand(image, 1, "#9a917d") for image in images]
    width = sum(image.width + GAP for image in bordered_images) + GAP
    montage, left = Image.new("RGB", (width, HEIGHT + 2 * GAP), BACKGROUND_COLOR), GAP
    for image in bordered_images:
        montage.paste(image, (left, GAP))
        left += image.width + GAP
    montage.quantize(128, dither=Image.Dither.NONE).save(OUTPUT_DIRECTORY / name, optimize=True)


if __name__ == "__main__":
    site_directory = Path(sys.argv[1])
    pages = (
        render_first_page(site_directory / f"pdf/{name}-letter.pdf")
        for name in ("riveted-example", "loot-cards")
    )
    save_montage(
        "overview.png",
        *pages,
        take_phone_screenshot(site_directory / "mad-science/play.html", roll=True),
    )
