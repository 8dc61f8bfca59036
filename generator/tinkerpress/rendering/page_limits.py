"""Limits on page content whose rendering cost is out of proportion to its size."""

import re
from collections.abc import Iterable
from pathlib import Path

from markdown_it.token import Token

from tinkerpress.errors import create_error

_MAX_WORD_LENGTH, _MAX_URL_MEGABYTES, _MAX_NESTING_LEVEL = 2000, 2, 60
# WeasyPrint takes quadratic time on text with no line-break opportunity. Scripts above the
# Cyrillic block can break without spaces.
_LETTER = r"[!-\u052f]"
_LONG_WORD = re.compile(rf"(?<!{_LETTER}){_LETTER}{{{_MAX_WORD_LENGTH + 1}}}")


def check_nesting_level(level: int, path: Path, line: int) -> None:
    """Raise a UserError if `level` nears the depth at which the parser drops the rest of a page."""
    if level > _MAX_NESTING_LEVEL:
        raise create_error(
            "Lists or quotations are nested too deeply.", "Flatten them.", path, line
        )


def check_text_limits(tokens: Iterable[Token], path: Path) -> None:
    """Raise a UserError at the first of `tokens`, from the file `path`, that exceeds a limit."""
    line, url_length = 1, 0
    for token in tokens:
        line = token.map[0] + 1 if token.map else line
        for child in token.children or [token]:
            if child.type != "image" and _LONG_WORD.search(child.content):
                message = f"This text has over {_MAX_WORD_LENGTH:,} characters without a space."
                raise create_error(message, "Add spaces, or remove it.", path, line)
            # A reference link repeats its URL at each use.
            url_length += sum(len(str(value)) for value in child.attrs.values())
        if url_length > _MAX_URL_MEGABYTES * 1_000_000:
            message = f"The URLs of this page's links total over {_MAX_URL_MEGABYTES} MB."
            raise create_error(message, "Shorten them, or use fewer links.", path, line)
