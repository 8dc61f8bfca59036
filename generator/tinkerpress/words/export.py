"""Exporting a word list. Each format reads back with the same words, weights and phrases."""

from collections.abc import Callable

from tinkerpress.formats.foundry import add_core_version, escape_foundry_html, serialize_document
from tinkerpress.formats.markup import escape_obsidian_text
from tinkerpress.formats.table_rows import format_safe_csv

from .wordlist import WordList


def _list_extra_fields(words: WordList) -> list[str]:
    """Return the names of the category field and, if any word has a phrase, the phrases."""
    has_phrases = any(word.does or word.drawback for word in words.words)
    return ["category", "does", "drawback"] if has_phrases else ["category"]


def _export_csv(title: str, words: WordList) -> str:
    """Return CSV with a row for each word. `title` is unused."""
    fields = _list_extra_fields(words)
    rows = [
        [word.text, word.weight, *(getattr(word, name) for name in fields)] for word in words.words
    ]
    return format_safe_csv([["Word", "Weight", *map(str.title, fields)], *rows])


def _export_markdown(title: str, words: WordList) -> str:
    """Return Markdown with the heading `title` and a table of the words and their rolls."""
    fields = _list_extra_fields(words)
    lines = [
        f"# {escape_obsidian_text(title)}\n",
        f"| d{words.total_weight} | Word | {' | '.join(map(str.title, fields))} |",
        "|--:|---|" + "---|" * len(fields),
    ]
    for entry in words.entries:
        cells = [entry.word.text, *(getattr(entry.word, name) for name in fields)]
        lines.append(f"| {entry.rolls} | {' | '.join(map(escape_obsidian_text, cells))} |")
    return "\n".join(lines) + "\n"


def _export_foundry(title: str, words: WordList) -> str:
    """Return the JSON of a Foundry VTT roll table named `title`."""
    fields = _list_extra_fields(words)
    results: list[dict[str, object]] = [
        {
            "type": "text",
            "name": "",
            "description": escape_foundry_html(word.text),
            "range": [low, high],
            "weight": word.weight,
            "drawn": False,
            "flags": {"tinkerpress": {name: getattr(word, name) for name in fields}},
        }
        for word, low, high in words.entries
    ]
    results = list(map(add_core_version, results))
    return serialize_document(
        {"name": title, "formula": f"1d{words.total_weight}", "results": results}
    )


WORD_LIST_EXPORTERS: dict[str, Callable[[str, WordList], str]] = {
    "foundry": _export_foundry,
    "csv": _export_csv,
    "markdown": _export_markdown,
}
