"""Parsing of a user's TOML file, and the line number of each key, which tomllib does not keep."""

import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from tinkerpress.errors import create_error

type _Path = tuple[str, ...]

# A hint for each pattern that a line with a syntax error may match. The first match applies.
_SYNTAX_HINTS = {
    "\N{NO-BREAK SPACE}": "It has a no-break space, as text from a web page may. "
    "Type its spaces again.",
    r"(^|[=\[,.])\s*[“”„‘’]|[“”’]\s*[\],]?\s*$": 'Change its curly quotes to straight ones: ". '
    "In TextEdit, turn off Edit › Substitutions › Smart Quotes.",
    r"^\s*\[\s*inventors\.": 'Put the name in quotes, as in [inventors."Ada Vane".mad-science].',
    r"^\s*\[": "Write a heading alone on its line, with no spaces, as in [mad-science.lab].",
    r"=\s*(yes|no|on|off|true|false)\s*(#|$)": "Write true or false, in small letters.",
    r"=\s*[$£€¥]?\s*[-+−]?\d": "Write a number like 5000 or -1, with no commas or units. "
    'Text goes in "quotes".',
    r"=\s*\".*\\": "Write / in place of \\.",
    r"^[^=\"]*$": "If it is a note, start it with #. Otherwise write name = value.",
    r"^\s*\"[^=]*$": "In a list, put each item in quotes, with a comma after it, and end with ].",
    "": 'Write name = value, with text in straight "quotes" and numbers like 80000.',
}
_TOKEN = re.compile(
    r'(?P<text>"""(?:\\.|[^\\])*?"{3,5}' + r"|'''.*?'{3,5}"
    r"""|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+'|[^\s"'#=.,\[\]{}]++)"""
    r"|#[^\n]*+|[\n=,\[\]{}]",
    re.DOTALL,
)


def _find_unclosed_line(text: str) -> int:
    """Return the line of the array, table or multi-line string that `text` leaves open."""
    offsets: list[int] = []
    for token in _TOKEN.finditer(text):
        if token[0] in ('""', "''") and text.startswith(token[0][0], token.end()):
            offsets = [token.start()]
            break
        if token[0] in ("[", "{"):
            offsets.append(token.start())
        elif token[0] in ("]", "}") and offsets:
            offsets.pop()
    return text.count("\n", 0, offsets[0] if offsets else len(text.rstrip())) + 1


def parse_toml(path: Path, text: str) -> dict[str, Any]:
    """Return the tables of `text`, or raise an error that names the line of `path`."""
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        is_at_end = error.pos >= len(text)
        cause, line_number = error.msg, _find_unclosed_line(text) if is_at_end else error.lineno
    except ValueError, RecursionError:
        message = "This file has a number with too many digits, or lists nested too deeply."
        raise create_error(message, "Remove that value.", path) from None
    line = text.split("\n")[line_number - 1][:500]
    if re.search("twice|overwrite", cause):
        hint = "Each [heading] and each setting may appear once: join the two."
    elif "Unclosed array" in cause or (is_at_end and re.search(r"=\s*\[", line)):
        hint = "The list here or above needs a comma between its items, and a ] at its end."
    elif is_at_end and (quotes := re.search("\"{3}|'{3}", line)):
        hint = f"The text that starts here needs {quotes[0]} at its end."
    else:
        hint = next(hint for key, hint in _SYNTAX_HINTS.items() if re.search(key, line, re.I))
    raise create_error("This line cannot be read.", hint, path, line_number)


def iter_comments(text: str) -> Iterator[tuple[int, str]]:
    """Yield the line number and the text, without its #, of each comment in the TOML `text`."""
    line = 1
    for match in _TOKEN.finditer(text):
        if match[0].startswith("#"):
            yield line, match[0].lstrip("#").strip()
        line += match[0].count("\n")


def _decode_key(token: str) -> str:
    return str(tomllib.loads(f"key = {token}")["key"]) if token[0] in "\"'" else token


class LineIndex:
    """The line of each key in the valid TOML `text`. An array item's key is its index.

    Keys match if `normalize_key` makes them equal.
    """

    def __init__(self, text: str, normalize_key: Callable[[str], str] = str) -> None:
        self._normalize_key = normalize_key
        # The index of the last table in each array of tables.
        self._table_indexes: dict[_Path, int] = {}
        # For each normalized path, the first line of each spelling of it.
        self._lines: dict[_Path, dict[_Path, int]] = {}
        # The open arrays and inline tables: each one's path, and an array's next index.
        containers: list[tuple[_Path, int | None]] = []
        table: _Path = ()
        path: _Path = ()
        line, expects_key, is_header = 1, True, False
        for match in _TOKEN.finditer(text):
            token = match[0]
            if expects_key and match["text"]:
                if path in self._table_indexes:
                    path = (*path, str(self._table_indexes[path]))
                path = (*path, _decode_key(token))
                self._add_path(path, line)
            elif expects_key and token == "[":
                path, is_header = (), True
            elif is_header and token == "]" and text.startswith("]", match.end()):
                self._table_indexes[path] = self._table_indexes.get(path, -1) + 1
                path = (*path, str(self._table_indexes[path]))
                self._add_path(path, line)
            elif token == "=":
                expects_key = False
            elif token == "\n" and not containers:
                table = path if is_header else table
                path, expects_key, is_header = table, True, False
            elif token == "," and containers[-1][1] is None:
                path, expects_key = containers[-1][0], True
            elif token in ("]", "}") and containers:
                containers.pop()
                expects_key = False
            elif match["text"] or token in ("[", "{"):
                parent, index = containers[-1] if containers else ((), None)
                if index is not None:
                    path, containers[-1] = (*parent, str(index)), (parent, index + 1)
                    self._add_path(path, line)
                if not match["text"]:
                    containers.append((path, 0 if token == "[" else None))
                    expects_key = token == "{"
            line += token.count("\n")

    def _normalize_path(self, path: Sequence[str | int]) -> _Path:
        return tuple(self._normalize_key(str(key)) for key in path)

    def _add_path(self, path: _Path, line: int) -> None:
        self._lines.setdefault(self._normalize_path(path), {}).setdefault(path, line)

    def find_depth(self, path: Sequence[str | int]) -> int:
        """Return how many leading keys of `path` the file has."""
        keys = self._normalize_path(path)
        return next((depth for depth in range(len(keys), 0, -1) if keys[:depth] in self._lines), 0)

    def find_line(self, path: Sequence[str | int]) -> int | None:
        """Return the line of `path` or of its nearest parent, preferring the exact spelling."""
        keys = tuple(map(str, path[: self.find_depth(path)]))
        spellings = self._lines.get(self._normalize_path(keys), {})
        return spellings.get(keys) or next(iter(spellings.values()), None)
