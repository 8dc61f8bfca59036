"""Translate the starter files. Keys, column headings and comments on settings stay English."""

import csv
import io
import json
import re
from collections.abc import Callable

from tinkerpress.engine.content import get_content_path, read_content_text

type Translate = Callable[[str], str]

CONTEXT = "starter"
_STRING = re.compile(r'"([^"]*)"')
_TEXT_VALUE = re.compile(
    r'\b((?:name|summary|label|title|text|default|(?:currency|time_unit)\w*) = )"([^"]*)"'
)
_CHOICE_LABEL = re.compile(r"\w+(?= = -?\d)")
_TEXT_COLUMNS = ("Name", "Does", "Drawbacks", "Stats", "Ideas", "Secret")


def _translate_system_line(line: str, translate: Translate) -> str:
    def quote_translation(text: str) -> str:
        return json.dumps(translate(text), ensure_ascii=False)

    def translate_choice(match: re.Match[str]) -> str:
        return match[0] if translate(match[0]) == match[0] else quote_translation(match[0])

    if line.startswith("choices = "):
        return _CHOICE_LABEL.sub(translate_choice, line)
    if line.startswith("fields = "):
        # A lower-case field is an id.
        return _STRING.sub(lambda m: m[0] if m[1].islower() else quote_translation(m[1]), line)
    return _TEXT_VALUE.sub(lambda match: match[1] + quote_translation(match[2]), line)


def _translate_line(line: str, translate: Translate) -> str:
    """Return the translation of `line`, which stays a comment if it is one."""
    text = line.removeprefix("# ")
    return line.removesuffix(text) + translate(text) if text else line


def _translate_spreadsheet(text: str, translate: Translate) -> str:
    headings, *rows = csv.reader(text.splitlines())
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(headings)
    for row in rows:
        writer.writerow(
            _translate_line(cell, translate) if heading in _TEXT_COLUMNS else cell
            for heading, cell in zip(headings, row, strict=True)
        )
    return output.getvalue()


def read_starter(name: str, translate: Translate) -> str:
    """Return the starter file with the relative path `name`, with `translate` applied."""
    text = read_content_text("starter", *name.split("/"))
    if name == "inventions.csv":
        return _translate_spreadsheet(text, translate)
    if name.startswith("systems/"):
        return "\n".join(_translate_system_line(line, translate) for line in text.split("\n"))
    if name in ("words.txt", "backers.txt"):
        return "\n".join(_translate_line(line, translate) for line in text.split("\n"))
    return text


def extract_starter_messages() -> list[tuple[str, str]]:
    """Return the relative path and the text of each message in the starter files."""
    directory, messages = get_content_path("starter"), []

    def record_message(text: str) -> str:
        messages.append((name, text))
        return text

    for path in sorted(filter(lambda path: path.is_file(), directory.rglob("*"))):
        name = path.relative_to(directory).as_posix()
        read_starter(name, record_message)
    return messages
