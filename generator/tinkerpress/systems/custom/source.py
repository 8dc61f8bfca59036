"""A custom system's TOML file: typed access to its tables, and errors at the line of a key."""

import re
from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any
lazy import json

from tinkerpress.errors import Diagnostic, UserError, suggest_choice
from tinkerpress.formats.files import read_text
from tinkerpress.formats.toml import LineIndex, parse_toml
from tinkerpress.redaction import Location, Redactor

from .definition import Formula, Keys, ProcedureError
from .expressions import MAX_CONSTANT, ExpressionError, NamedValue, parse_expression

MAX_LABEL_LENGTH, MAX_TEXT_LENGTH = 80, 5000
_MAX_MEGABYTES = 1
# Markdown that needs a page: it cannot be set on a sheet, or redacted one string at a time.
# A pattern is compiled only for text that has one of its characters, to save start-up time.
_PAGE_SYNTAX = {
    "a heading": ("#\n", r"^[ \t>*+\-\d.)]*#{1,6}(\s|$)|\S\n[ \t]*(=+|-+)[ \t]*$"),
    "a table": ("|", r"^[ \t>:-]*\|[ \t:|-]*-[ \t:|-]*$|^[ \t>:-]*-[ \t:]*\|[ \t]*$"),
    "a quotation or a callout": (">:", r"^[ \t*+\-\d.)]*(>|:::)"),
    "a code block": ("`~", r"```|~~~"),
    "a picture": ("[", r"!\["),
    "a footnote, a wiki link or a link definition": ("[", r"\[\^|\^\[|\[\[|^[ \t]*\[[^\[\]\n]+\]:"),
}


class SourceFile:
    """The file at `path`. Errors in its values accumulate in `diagnostics`."""

    def __init__(self, path: Path, redactor: Redactor) -> None:
        self.path, self._redactor = path, redactor
        self.text = read_text(path, _MAX_MEGABYTES)
        self.values = parse_toml(path, self.text)
        self.diagnostics: list[Diagnostic] = []
        self.public_texts: list[str] = []
        # The named values that have been read so far, by id. Any later formula may use them.
        self.named_values: dict[str, NamedValue] = {}

    @cached_property
    def _line_index(self) -> LineIndex:
        return LineIndex(self.text)

    def create_diagnostic(self, keys: Keys, message: str, hint: str) -> Diagnostic:
        """Return a diagnostic that names the line and the key of `keys`."""
        name = ".".join(key for key in keys if isinstance(key, str))
        message = f"In {name}: {message}" if name else message
        return Diagnostic(message, hint, str(self.path), self._line_index.find_line(keys))

    def convert_error(self, error: ProcedureError) -> UserError:
        return UserError(self.create_diagnostic(error.keys, error.message, error.hint))

    def redact(self, text: str, keys: Keys) -> str:
        """Return the public part of `text`, which is the value at `keys`."""
        if self._redactor.may_redact(text):
            location = Location(self.path, self._line_index.find_line(keys))
            text = self._redactor.redact(text, location).public
        self.public_texts.append(text)
        return text


class TableReader:
    """Reads the table `values`, at `keys` in `source`. An invalid value yields a fallback."""

    def __init__(self, source: SourceFile, keys: Keys, values: Mapping[str, Any]) -> None:
        self.source, self.keys, self.values = source, keys, values

    def report_error(self, key: str | None, message: str, hint: str) -> None:
        keys = self.keys if key is None else (*self.keys, key)
        self.source.diagnostics.append(self.source.create_diagnostic(keys, message, hint))

    def report_value(self, key: str, expected: str) -> None:
        """Report that the value of `key` is missing or is not the `expected` kind."""
        if key in self.values:
            value = json.dumps(self.values[key], default=str, ensure_ascii=False)[:60]
            self.report_error(key, f"The value cannot be {value}.", f"It must be {expected}.")
        else:
            self.report_error(None, f"{key} is missing.", f"Add it. It must be {expected}.")

    def reject_unknown_keys(self, known_keys: Collection[str]) -> None:
        for key in self.values:
            if key not in known_keys:
                self.report_error(key, f"{key} is not a key here.", suggest_choice(key, known_keys))

    def read_boolean(self, key: str) -> bool:
        if not isinstance(value := self.values.get(key, False), bool):
            self.report_value(key, "true or false, with no quotes")
        return value is True

    def read_integer(
        self, key: str, minimum: int = -MAX_CONSTANT, maximum: int = MAX_CONSTANT
    ) -> int:
        value = self.values.get(key)
        if type(value) is int and minimum <= value <= maximum:
            return value
        bounds = "" if minimum == -MAX_CONSTANT else f" from {minimum:,} to {maximum:,}"
        self.report_value(key, f"a whole number{bounds}, with no quotes")
        return minimum

    def read_string(self, key: str, max_length: int = MAX_LABEL_LENGTH) -> str:
        """Return the string at `key`, which is not redacted, or "" if there is none."""
        value = self.values.get(key, "")
        if isinstance(value, str) and len(value) <= max_length:
            return value.strip()
        self.report_value(key, f"text in quotes, of up to {max_length:,} characters")
        return ""

    def read_text(self, key: str, max_length: int = MAX_TEXT_LENGTH) -> str:
        """Return the public part of the string at `key`, without control characters."""
        text = self.read_string(key, max_length)
        text = "".join(char for char in text if char >= " " or char in "\n\t")
        return text and self.source.redact(text, (*self.keys, key)).strip()

    def read_markdown(self, key: str) -> str:
        """Return the public part of the Markdown at `key`."""
        source = self.values.get(key)
        source = source[:MAX_TEXT_LENGTH] if isinstance(source, str) else ""
        for description, (characters, pattern) in _PAGE_SYNTAX.items():
            if not set(characters).isdisjoint(source) and re.search(pattern, source, re.M):
                hint = "Use paragraphs, lists, emphasis and links, and put the rest on a page."
                self.report_error(key, f"The text cannot have {description}.", hint)
                return ""
        return self.read_text(key)

    def read_label(self, key: str, default: str = "", max_length: int = MAX_LABEL_LENGTH) -> str:
        """Return the public text at `key` as one line, or `default` if that is empty."""
        return " ".join(self.read_text(key, max_length).split()) or default

    def read_required_label(self, key: str) -> str:
        error_count = len(self.source.diagnostics)
        label = self.read_label(key)
        if not label and error_count == len(self.source.diagnostics):
            self.report_value(key, "text in quotes that players may see")
        return label

    def read_formula(
        self, key: str, names: Collection[str], allows_fractions: bool = False
    ) -> Formula | None:
        """Return the number or expression at `key`, which may use `names`."""
        if key not in self.values:
            return None
        if not isinstance(value := self.values[key], int | float | str):
            self.report_value(key, 'a number, or an expression in quotes such as "skill + 2"')
            return None
        try:
            expression = parse_expression(
                str(value), names, allows_fractions, self.source.named_values
            )
        except ExpressionError as error:
            self.report_error(key, f'"{str(value)[:60]}": {error.message}', error.hint)
            return None
        return Formula(expression, (*self.keys, key))

    def read_table(self, key: str, expected: str) -> TableReader:
        """Return a reader for the table at `key`, which is empty if there is none."""
        if not isinstance(values := self.values.get(key, {}), dict):
            self.report_value(key, expected)
            values = {}
        return TableReader(self.source, (*self.keys, key), values)

    def _check_count(self, key: str, count: int, max_count: int) -> None:
        if count > max_count:
            message = f"There are {count:,} entries, and the limit is {max_count}."
            raise self.source.convert_error(
                ProcedureError((*self.keys, key), message, "Remove some.")
            )

    def read_named_tables(self, key: str, max_count: int) -> dict[str, TableReader]:
        """Return a reader for each table [`key`.ID], by ID."""
        expected = f"a heading such as [{key}.example], with its keys on the lines below"
        parent = self.read_table(key, expected)
        self._check_count(key, len(parent.values), max_count)
        tables = {name: parent.read_table(name, expected) for name in parent.values}
        return {
            name: table for name, table in tables.items() if table.values is parent.values[name]
        }

    def read_table_list(self, key: str, max_count: int, expected: str) -> list[TableReader]:
        """Return a reader for each table in the array at `key`."""
        items = self.values.get(key, [])
        if not (isinstance(items, list) and all(isinstance(item, dict) for item in items)):
            self.report_value(key, expected)
            return []
        self._check_count(key, len(items), max_count)
        return [
            TableReader(self.source, (*self.keys, key, n), item) for n, item in enumerate(items)
        ]
