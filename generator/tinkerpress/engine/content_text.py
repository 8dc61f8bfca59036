"""The text in the content package's TOML files, and its translation."""

import tomllib
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import Any

from tinkerpress.i18n import get_catalog, gettext
from tinkerpress.i18n.catalog import ENGLISH
lazy from tinkerpress.i18n.segments import translate_template

from .content import read_content_text

# By file name, glob patterns for the dotted paths of the values that players read.
TEXT_PATHS = {
    "about.toml": (
        *("name", "short_name", "tagline", "notice", "sources.*.title", "sources.*.detail"),
        *("compare.*", "glossary.*", "variants.*", "handouts.*", "example.written.*"),
        *("rulings.*.title", "rulings.*.ruling", "rulings.*.reason"),
    ),
    "diagrams.toml": ("*",),
    "figure-names.toml": ("*",),
    "first-evening.toml": ("*.name", "*.calling", "*.story"),
    "prompts.toml": ("*",),
    "rule-names.toml": ("*.name", "*.written", "*.item", "*.choices.*"),
}
# Strings in these files are Jinja templates. Those in the others are messages as they stand.
TEMPLATED_FILES = ("about.toml", "diagrams.toml")


def map_text(file_name: str, value: Any, convert: Callable[[str], object], path: str = "") -> Any:
    """Return `value`, which is at `path` in `file_name`, with `convert` applied to its text."""
    if isinstance(value, dict):
        return {k: map_text(file_name, v, convert, f"{path}.{k}") for k, v in value.items()}
    if isinstance(value, list):
        return [map_text(file_name, v, convert, f"{path}.{i}") for i, v in enumerate(value)]
    patterns = TEXT_PATHS.get(file_name, ())
    is_text = isinstance(value, str) and any(fnmatchcase(path[1:], pattern) for pattern in patterns)
    return convert(value) if is_text else value


def load_translated_toml(*path: str) -> dict[str, Any]:
    """Return the content file at `path`, with its text in the active language."""
    values, catalog = tomllib.loads(read_content_text(*path)), get_catalog()
    if catalog is ENGLISH:
        return values

    def translate(text: str) -> str:
        is_template = path[-1] in TEMPLATED_FILES
        return translate_template(text, "plain", catalog) if is_template else gettext(text)

    translated: dict[str, Any] = map_text(path[-1], values, translate)
    return translated
