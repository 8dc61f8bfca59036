"""Cache what WeasyPrint's HTML and SVG parsers would compute again. The results are identical."""

import re
from collections.abc import Collection
from typing import Any

from tinyhtml5 import inputstream
from weasyprint.svg import TAGS

_MAX_CACHED_PATHS = 5000

_draw_path = TAGS["path"]
# The PDF operators and the vertices of each SVG path, by its data, which has no relative units.
_paths: dict[str, tuple[list[Any], list[Any]]] = {}


class _CharacterPatterns(dict[tuple[Collection[str], bool], re.Pattern[str]]):
    """Patterns for a run of some characters, or of all others.

    tinyhtml5 2.1 stores each under the wrong key, and so builds it again for every token.
    """

    def __missing__(self, key: tuple[Collection[str], bool]) -> re.Pattern[str]:
        characters, is_included = key
        negation = "" if is_included else "^"
        pattern = self[key] = re.compile(f"[{negation}{re.escape(''.join(characters))}]+")
        return pattern


def _draw_path_cached(svg: Any, node: Any, font_size: float) -> None:
    """Replace `weasyprint.svg.path.path`. Many pages have the same drawing."""
    data, operators = node.get("d", ""), svg.stream.stream
    if cached := _paths.get(data):
        operators.extend(cached[0])
        node.vertices.extend(cached[1])
        return
    start = len(operators)
    _draw_path(svg, node, font_size)
    if len(_paths) < _MAX_CACHED_PATHS:
        _paths[data] = operators[start:], list(node.vertices)


def install_parser_cache() -> None:
    """Replace WeasyPrint's functions with the cached ones."""
    inputstream.characters_until_regex = _CharacterPatterns()
    TAGS["path"] = _draw_path_cached
