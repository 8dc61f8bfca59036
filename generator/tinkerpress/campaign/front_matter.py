"""The properties that Obsidian, Jekyll and Hugo store at the top of a page."""

import re
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

lazy import yaml

from tinkerpress.errors import create_error
from tinkerpress.formatting import slugify

# mdit-py-plugins' front matter rule is not used. It reads no TOML, and it closes at an indented
# "---" inside a value, which would publish the properties after it.
_OPENER = re.compile(r"\s*(---|\+\+\+)-*[ \t]*\n")
_CLOSER = re.compile(r"^(?:---+|\.\.\.|\+\+\+)[ \t]*$", re.MULTILINE)
_PROPERTY = re.compile(r"^[\w-][\w -]*(?::\s| *=)", re.MULTILINE)
_TEMPLATE_SYNTAX = re.compile(r"<%|\{\{")


class FrontMatter(NamedTuple):
    # The values of each property, by the slug of its name.
    properties: Mapping[str, list[str]] = {}
    # In characters, including the delimiters.
    length: int = 0
    # Whether it is invalid because a template's commands have not been run.
    is_template: bool = False

    @property
    def title(self) -> str:
        return " ".join(" ".join(self.properties.get("title", ())).split())

    @property
    def aliases(self) -> list[str]:
        return [*self.properties.get("aliases", ()), *self.properties.get("alias", ())]


def _list_strings(value: object) -> list[str]:
    """Return a property's `value`, which is a scalar or a list, as a list of strings."""
    items = value if isinstance(value, list) else [value]
    return [str(item).strip() for item in items if isinstance(item, str | int) and item != ""]


@lru_cache(maxsize=4096)  # A page's properties are read to classify it, and again to render it.
def _parse_yaml(block: str) -> Any:
    return yaml.load(block, yaml.BaseLoader)


def parse_front_matter(text: str, path: Path) -> FrontMatter:
    """Return the front matter of the page `text`, read from `path`.

    Raise a UserError if invalid.
    """
    if not (opener := _OPENER.match(text)):
        return FrontMatter()
    if not (closer := _CLOSER.search(text, opener.end())):
        if _PROPERTY.match(text, opener.end()):
            message = "The properties at the top of this page have no closing line."
            raise create_error(message, f"End them with a line of {opener[1]}.", path, 1)
        return FrontMatter()
    block = text[opener.end() : closer.start()].replace("\N{NO-BREAK SPACE}", " ")
    if block.strip() and not _PROPERTY.search(block):
        return FrontMatter()  # prose between two thematic breaks
    try:
        raw = tomllib.loads(block) if opener[1] == "+++" else _parse_yaml(block)
        properties = {slugify(key): _list_strings(value) for key, value in (raw or {}).items()}
    except (yaml.YAMLError, ValueError, RecursionError, AttributeError) as error:
        if _TEMPLATE_SYNTAX.search(block):
            return FrontMatter(length=closer.end(), is_template=True)
        mark = getattr(error, "problem_mark", None)
        raise create_error(
            "The properties at the top of this page cannot be read.",
            'Write each as name: value, with "quotes" around a value that has punctuation.',
            path,
            opener[0].count("\n") + 1 + (mark.line if mark else 0),
        ) from None
    return FrontMatter(properties, closer.end())
