"""Equivalent jobs for Chromium, Typst and MkDocs. Preparing their input is not timed."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

from tinkerpress.campaign import Campaign
from tinkerpress.documents.print_context import PrintContext
from tinkerpress.documents.sheets import build_worksheet
from tinkerpress.pdf.fonts import FONTS, get_font_path
from tinkerpress.rendering.assets import TEMPLATE_DIRECTORY
from tinkerpress.rendering.system_view import SystemView
from tinkerpress.site.builder import Site
from tinkerpress.systems import BUILTIN_SYSTEMS
from tinkerpress.words.draw import WordSampler
lazy from markdownify import markdownify

Command = list[str]


def draw_words(count: int) -> list[list[tuple[int, str, str]]]:
    deck = WordSampler(Campaign().words, "BENCH")
    return [
        [(entry.low, entry.word.text, entry.word.category) for entry in deck.draw(sheet, 12)]
        for sheet in range(1, count + 1)
    ]


def write_html_sheets(directory: Path, count: int) -> Path:
    """Write `count` worksheets as one HTML file in `directory`, and return its path."""
    campaign = Campaign()
    chapter = SystemView(BUILTIN_SYSTEMS["mad-science"], campaign.get_rules("mad-science"))
    source = build_worksheet(PrintContext(campaign), chapter, {}).faces[0]
    prefix, start, page = source.html.removesuffix("</html>").partition('<div class="page')
    pages = []
    for draw in draw_words(count):
        text = start + page.replace("</body>", "")
        for index, (number, word, category) in enumerate(draw, 1):
            text = text.replace(f' data-slot="roll-{index}">', f">{number} · {category}")
            text = text.replace(f' data-slot="word-{index}">', f">{word}")
        pages.append(text)
    css = source.css + "".join(
        f'@font-face {{ font-family: "{family}"; font-weight: {weight}; font-style: {style};'
        f"src: url({get_font_path(name).as_uri()}) }}"
        for name, (family, weight, style) in FONTS.items()
    )
    # Chromium has no running elements, so the footer becomes a plain margin box.
    css += """@page { @bottom-left { content: "Mad Science. Standard rules. Code BENCH, sheet "
        counter(page); font: 8pt "Source Sans 3" } } footer { display: none }
        .page { height: 246mm; overflow: hidden }"""
    head = f'<head><meta charset="utf-8"><style>{css}</style></head><body'
    path = directory / f"sheets-{count}.html"
    path.write_text(prefix.replace("<body", head) + "".join(pages), encoding="utf-8")
    return path


def prepare_chromium(directory: Path, count: int, output: Path) -> Command:
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    return [
        shutil.which("chromium") or "chromium",
        *("--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"),
        *("--disable-component-update", "--disable-sync", "--no-pdf-header-footer"),
        *(["--no-sandbox"] if is_root else []),
        f"--user-data-dir={directory / 'profile'}",
        f"--print-to-pdf={output}",
        write_html_sheets(directory, count).as_uri(),
    ]


def prepare_typst(directory: Path, count: int, output: Path) -> Command:
    source = shutil.copy(Path(__file__).with_name("sheet.typ"), directory)
    (directory / "draws.json").write_text(json.dumps(draw_words(count)))
    emblem = (TEMPLATE_DIRECTORY / "systems/mad-science/emblem.svg").read_text()
    frame = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100" fill="none" stroke="#000">'
    )
    (directory / "emblem.svg").write_text(f"{frame}{emblem}</svg>")
    fonts = [str(TEMPLATE_DIRECTORY / "fonts/print")]
    call = (
        f"typst.compile({source!r}, {str(output)!r}, font_paths={fonts}, ignore_system_fonts=True)"
    )
    return [sys.executable, "-c", f"import typst; {call}"]


def prepare_mkdocs(directory: Path) -> Command:
    """Write the site's pages as a Material for MkDocs project, and return its build command."""
    site = Site(Campaign())
    for name, page in site.pages.all.items():
        path = directory / "docs" / f"{name}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        body = site.get_body(name)
        text = convert_to_markdown(body.lead + body.top + body.html)
        path.write_text(f"# {page.prose.title}\n\n{text}", encoding="utf-8")
    config = "site_name: Tinkerpress\ntheme:\n  name: material\n  font: false\n"
    (directory / "mkdocs.yml").write_text(config)
    return [sys.executable, "-m", "mkdocs", "build", "-q", "-f", str(directory / "mkdocs.yml")]


def convert_to_markdown(html: str) -> str:
    # SVG and output elements have no Markdown form, and MkDocs passes their HTML through.
    parts = re.split(r"(<svg.*?</svg>|<output.*?</output>)", str(html), flags=re.DOTALL)
    return "\n\n".join(
        f"<div>{part}</div>" if index % 2 else markdownify(part, heading_style="ATX")
        for index, part in enumerate(parts)
    )
