"""Extract every translatable message from the code, the templates and the content."""

import ast
import csv
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, nodes

from tinkerpress.cache import CODE_DIRECTORY
from tinkerpress.campaign import starter_text
from tinkerpress.engine.content import get_content_path
from tinkerpress.engine.content_text import TEMPLATED_FILES, TEXT_PATHS, map_text
from tinkerpress.engine.options import derive_option_label
from tinkerpress.formatting import get_count_messages
from tinkerpress.i18n.catalog import PLACEHOLDER, make_message_key
from tinkerpress.i18n.segments import Syntax, extract_segments
from tinkerpress.words.gadget_phrases import CONTEXT_NOTES, build_phrases

from .assets import TEMPLATE_DIRECTORY
from .templates import get_syntax

# The index of the noun among the arguments of each function or filter that counts something.
_NOUN_INDEXES = {"format_count": 1, "format_rule": 1, "counted": 0}
# Text in these packages and templates is for the GM's terminal, and stays English.
_DIAGNOSTIC_SOURCES = ("cli", "formats", "output", "redaction", "site/fault.html")


class SourceMessage(NamedTuple):
    # The message, followed by its plural if it has one.
    forms: tuple[str, ...]
    context: str | None = None
    # Notes for the translator.
    comments: Sequence[str] = ()

    @property
    def key(self) -> str:
        return make_message_key(self.forms[0], self.context)


def _read_call(name: str, arguments: Sequence[object]) -> Iterator[SourceMessage]:
    """Yield the message of a call to `name`, whose constant `arguments` are strings."""
    match name, arguments:
        case "_" | "gettext" | "gettext_noop", [str(message), *_]:
            yield SourceMessage((message,))
        case "OptionSpec", [str(help), *_]:
            yield SourceMessage((derive_option_label(help),), comments=["The label of a value."])
        case "pgettext", [str(context), str(message), *_]:
            yield SourceMessage((message,), context)
        case "ngettext", [str(singular), str(plural), *_]:
            yield SourceMessage((singular, plural))
        case _ if name in _NOUN_INDEXES:
            noun, plural, *_ = [*arguments[_NOUN_INDEXES[name] :], "", ""]
            if noun and isinstance(noun, str) and isinstance(plural, str):
                yield SourceMessage(get_count_messages(noun, plural))


def _extract_from_python(source: str) -> Iterator[SourceMessage]:
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        name = getattr(call.func, "id", "") or getattr(call.func, "attr", "")
        constants = [
            argument.value if isinstance(argument, ast.Constant) else None for argument in call.args
        ]
        yield from _read_call(name, constants)


def _extract_from_template(source: str, syntax: Syntax | None) -> Iterator[SourceMessage]:
    for message, sources in extract_segments(source, syntax) if syntax else ():
        comments = [
            f"{marker} is {' '.join(code.strip('{}-').split())[:80]}"
            for marker, code in sources.items()
            if marker.startswith("{")
        ]
        yield SourceMessage((message,), comments=comments)
    for call in Environment().parse(source).find_all(nodes.Expr):
        if isinstance(call, nodes.Call | nodes.Filter):
            function = call if isinstance(call, nodes.Filter) else call.node
            name = getattr(function, "name", "") or getattr(function, "attr", "")
            constants = [arg.value if isinstance(arg, nodes.Const) else None for arg in call.args]
            yield from _read_call(name, constants)


def _extract_from_toml(path: Path) -> Iterator[SourceMessage]:
    values, texts = tomllib.loads(path.read_text(encoding="utf-8")), list[str]()
    map_text(path.name, values, texts.append)
    for text in texts:
        if path.name in TEMPLATED_FILES:
            yield from _extract_from_template(text, "plain")
        elif any(map(str.isalpha, PLACEHOLDER.sub("", text))):
            yield SourceMessage((text,))
    if path.name == "about.toml":
        # These keys are both ids and labels, so they are translated where they are shown.
        for table in ("compare", "glossary", "shortcuts"):
            yield from (SourceMessage((label,)) for label in values.get(table, ()))
        for field, text in values["example"]["written"].items():
            if isinstance(text, str) and text.isalpha():
                note = f"Fills the example’s box {field}. Numbered boxes form one sentence."
                yield SourceMessage((text,), comments=[note])
    for entry in values.values() if path.name == "rule-names.toml" else ():
        yield from _read_call("counted", [entry.get("unit"), entry.get("units", "")])


def _extract_from_content(path: Path) -> Iterator[SourceMessage]:
    if path.suffix == ".md":
        yield from _extract_from_template(path.read_text(encoding="utf-8"), "markdown")
    elif path.name in TEXT_PATHS:
        yield from _extract_from_toml(path)
    elif path.name == "gadgets.toml":
        messages = []

        def record_message(context: str, text: str) -> str:
            notes = [CONTEXT_NOTES[context]] if context in CONTEXT_NOTES else []
            messages.append(SourceMessage((text,), context, notes))
            return text

        build_phrases(record_message)
        yield from messages
    elif path.name == "words.csv":
        for word, category in list(csv.reader(path.read_text(encoding="utf-8").splitlines()))[1:]:
            yield SourceMessage((word,), "Idea word", ["Each must differ from all the others."])
            yield SourceMessage((category,), "Idea category")


def _list_files(directory: Path, *suffixes: str) -> Iterator[tuple[str, Path]]:
    """Yield the relative name and the path of each file below `directory` with `suffixes`."""
    for path in sorted(directory.rglob("*")):
        name = path.relative_to(directory).as_posix()
        if path.suffix in suffixes and not name.startswith(("starter/", "locales/")):
            yield name, path


def extract_messages() -> Iterator[tuple[str, SourceMessage]]:
    """Yield each use of a message, with the name of the file that holds it."""
    for name, path in _list_files(get_content_path(), ".md", ".toml", ".csv"):
        yield from ((f"content/{name}", message) for message in _extract_from_content(path))
    for name, text in starter_text.extract_starter_messages():
        yield f"content/starter/{name}", SourceMessage((text,), starter_text.CONTEXT)
    for name, path in _list_files(TEMPLATE_DIRECTORY, ".html", ".svg", ".jinja"):
        if not name.startswith(_DIAGNOSTIC_SOURCES):
            messages = _extract_from_template(path.read_text(encoding="utf-8"), get_syntax(name))
            yield from ((f"templates/{name}", message) for message in messages)
    for name, path in _list_files(CODE_DIRECTORY, ".py"):
        for message in _extract_from_python(path.read_text(encoding="utf-8")):
            if not (name.startswith(_DIAGNOSTIC_SOURCES) and message.forms[1:]):
                yield f"code/{name}", message
