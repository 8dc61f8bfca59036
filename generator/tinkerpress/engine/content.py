"""The content package: access to its files, and the schemas of a system's TOML files."""

from pathlib import Path
from typing import NamedTuple

import msgspec
import tinkerpress_content

from tinkerpress.formatting import format_range
from tinkerpress.i18n import gettext

from .rules import Frozen


class Citation(Frozen, frozen=True):
    title: str
    detail: str
    url: str = ""


class Ruling(Frozen, frozen=True):
    title: str
    ruling: str
    reason: str
    # The id of its heading, which is the same in every language.
    id: str = ""
    setting: str = ""


class Example(Frozen, frozen=True):
    """The worked example: its options, and what its players wrote on the sheet."""

    options: dict[str, object]
    written: dict[str, str | bool]
    # The patent drawing in its Fig. 1.
    drawing: str = ""
    ideas: tuple[str, ...] = ()


class About(Frozen, frozen=True):
    """A system's descriptive text. See `System.has_templated_text`."""

    name: str
    short_name: str
    tagline: str
    sources: tuple[Citation, ...]
    compare: dict[str, str]
    rulings: tuple[Ruling, ...]
    glossary: dict[str, str]
    example: Example
    notice: str = ""
    # Where the rule for each term of the glossary is, relative to the system's directory.
    glossary_links: dict[str, str] = msgspec.field(default_factory=dict)
    # What each variant does in play, by its name.
    variants: dict[str, str] = msgspec.field(default_factory=dict)
    # The buttons above its rules that lead to its rollers: the label, and the URL.
    shortcuts: dict[str, str] = msgspec.field(default_factory=dict)
    # Whether the back of its worksheet is always printed.
    two_sided: bool = False
    # Handouts beyond the procedure and the example: the template's name, and the title.
    handouts: dict[str, str] = msgspec.field(default_factory=dict)


class RuleName(Frozen, frozen=True):
    """The display name of a setting, and the format of its value."""

    name: str
    unit: str = ""
    units: str = ""
    written: str = "{value}"
    choices: dict[str, str] = msgspec.field(default_factory=dict)
    # For a list: the name of each item, and the number of the first.
    item: str = "{number}"
    first: int = 1


class Exit(NamedTuple):
    """A side branch from a step of a diagram."""

    label: str
    text: str


class Step(Frozen, frozen=True):
    title: str
    text: str = ""
    outcomes: tuple[Exit, ...] = msgspec.field(default=(), name="exits")
    # If the text is a question: where each answer leads.
    yes: Exit | None = None
    no: Exit | None = None
    # The label of the arrow to the next step.
    then: str = ""
    # In a diagram that branches on its first step: the die faces that lead here.
    faces: tuple[int, ...] = ()
    # Whether an arrow joins it to the step below.
    leads_to_next: bool = True

    @property
    def rolls(self) -> str:
        """The formatted range of `faces`, such as "1–2"."""
        return format_range(self.faces[0], self.faces[-1])

    @property
    def exits(self) -> list[Exit]:
        """Every branch, with its label in the diagram."""
        exits = list(self.outcomes)
        if self.yes:
            exits.append(Exit(gettext("Yes: {result}", result=self.yes.label), self.yes.text))
        if self.no:
            exits.append(Exit(gettext("No: {result}", result=self.no.label), self.no.text))
        return exits


class Diagram(Frozen, frozen=True):
    title: str
    steps: tuple[Step, ...]


class Character(Frozen, frozen=True):
    """A pregenerated inventor of a scenario."""

    name: str
    calling: str
    story: str
    drawing: str
    investments: int
    options: dict[str, int | bool]


class Scenario(Frozen, frozen=True):
    inventors: tuple[Character, ...]


def get_content_path(*path: str) -> Path:
    """Return the path of a file in the content package, given its parts."""
    return Path(tinkerpress_content.__path__[0], *path)


def read_content_text(*path: str) -> str:
    return get_content_path(*path).read_text(encoding="utf-8")
