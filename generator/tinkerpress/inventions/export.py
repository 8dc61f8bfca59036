"""Export of the public inventions as CSV, Markdown or a Foundry VTT journal."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from tinkerpress.formats.foundry import add_core_version, escape_foundry_html, serialize_document
from tinkerpress.formats.markup import escape_obsidian_text, strip_markup
from tinkerpress.formats.table_rows import format_safe_csv
from tinkerpress.i18n import gettext

from .catalogue import Invention
from .columns import PUBLIC_FIELDS
from .progress_cells import describe_cells, format_cells

_FOUNDRY_HTML_FORMAT = 1


def _get_image_path(invention: Invention, directory: Path) -> str:
    """Return the path of the picture of `invention` relative to `directory`, or ""."""
    if not invention.picture:
        return ""
    return Path(os.path.relpath(invention.picture, directory)).as_posix()


def _list_facts(invention: Invention) -> list[tuple[str, str]]:
    """Return the label and the text of each non-empty, single-line field of `invention`."""
    facts = {
        gettext("Inventor"): invention.inventor,
        gettext("System"): invention.system_name,
        gettext("Uses"): invention.uses,
        gettext("Price"): invention.price,
        gettext("Ideas"): ", ".join(invention.ideas),
        **describe_cells(invention.status_label, invention.progress),
    }
    return [(label, text) for label, text in (*facts.items(), *invention.custom_fields) if text]


def _escape_cell(text: str) -> str:
    """Return `text`, escaped only if it would otherwise be read back as markup."""
    return text if strip_markup(text) == text else escape_obsidian_text(text)


def _get_extra_cells(invention: Invention) -> dict[str, str]:
    """Return the cells of `invention` that follow those of PUBLIC_FIELDS, by heading."""
    return format_cells(invention.status, invention.progress) | dict(invention.custom_fields)


def _export_csv(title: str, inventions: Sequence[Invention], directory: Path) -> str:
    labels = dict.fromkeys(label for item in inventions for label in _get_extra_cells(item))
    rows = [[*map(str.title, PUBLIC_FIELDS), *labels]]
    for invention in inventions:
        values = invention._asdict() | {"ideas": ", ".join(invention.ideas)}
        extra_cells = _get_extra_cells(invention)
        row = [
            _get_image_path(invention, directory) or invention.drawing
            if field == "picture"
            else _escape_cell(values[field])
            for field in PUBLIC_FIELDS
        ]
        rows.append(row + [_escape_cell(extra_cells.get(label, "")) for label in labels])
    return format_safe_csv(rows)


def _escape_markdown_line(text: str) -> str:
    """Return `text` escaped so that it starts no list and no horizontal rule."""
    return re.sub(r"^(\d+(?=[.)])|(?=[-+=]))", r"\1\\", escape_obsidian_text(text))


def _export_markdown(title: str, inventions: Sequence[Invention], directory: Path) -> str:
    blocks = [f"# {escape_obsidian_text(title)}"]
    for invention in inventions:
        name = escape_obsidian_text(invention.name)
        blocks.append(f"## {name}")
        if picture_path := _get_image_path(invention, directory):
            url = re.sub(r"[<>\\]", r"\\\g<0>", picture_path)
            blocks.append(f"![{name}](<{url}>)")
        blocks += map(_escape_markdown_line, invention.does.splitlines())
        if facts := [map(escape_obsidian_text, fact) for fact in _list_facts(invention)]:
            blocks.append("\n".join(f"- **{label}:** {text}" for label, text in facts))
        for heading, items in invention.lists.items():
            bullets = "\n".join(f"- {_escape_markdown_line(item)}" for item in items)
            blocks += [f"### {escape_obsidian_text(gettext(heading))}", bullets]
    return "\n\n".join(blocks) + "\n"


def _render_journal_html(invention: Invention) -> str:
    parts = [f"<p>{escape_foundry_html(line)}</p>" for line in invention.does.splitlines()]
    for fact in _list_facts(invention):
        label, text = map(escape_foundry_html, fact)
        parts.append(f"<p><strong>{label}:</strong> {text}</p>")
    for heading, items in invention.lists.items():
        bullets = "".join(f"<li>{escape_foundry_html(item)}</li>" for item in items)
        parts.append(f"<h2>{escape_foundry_html(gettext(heading))}</h2><ul>{bullets}</ul>")
    return "".join(parts)


def _export_foundry(title: str, inventions: Sequence[Invention], directory: Path) -> str:
    """Return one journal entry with a page per invention, since Import Data takes one document."""
    pages = [
        {
            "name": invention.name,
            "type": "text",
            "title": {"show": True, "level": 1},
            "text": {"format": _FOUNDRY_HTML_FORMAT, "content": _render_journal_html(invention)},
            "sort": number,
        }
        for number, invention in enumerate(inventions, 1)
    ]
    return serialize_document({"name": title, "pages": list(map(add_core_version, pages))})


# Each takes a title, the inventions, and the directory to which picture paths are relative.
INVENTION_EXPORTERS: dict[str, Callable[[str, Sequence[Invention], Path], str]] = {
    "foundry": _export_foundry,
    "csv": _export_csv,
    "markdown": _export_markdown,
}
