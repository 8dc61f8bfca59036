"""The value types of redaction."""

from enum import Enum, StrEnum, auto
from pathlib import Path
from typing import NamedTuple


class Classification(Enum):
    SECRET = auto()
    # Withheld, and an error in any command that would publish it.
    AMBIGUOUS = auto()
    PUBLIC = auto()

    @property
    def is_withheld(self) -> bool:
        return self is not Classification.PUBLIC


class LabelKind(StrEnum):
    """Where a label stands. Each value describes what it labels, in reports to the GM."""

    HEADING = "a section"
    PAGE_TITLE = "a page"
    LEAD_IN = "a labelled passage"
    ASIDE = "an aside"
    CALLOUT_TITLE = "a callout"
    # The `secret` of `> [!secret]`, of `::: secret` or of a code fence.
    BLOCK_TYPE = "a block"
    TAG = "tagged text"
    HTML_CLASS = "an HTML element"
    PROPERTY = "a page with a property"
    FILE_NAME = "a file or directory"
    COLUMN_HEADING = "a column"
    DIVIDER_ROW = "a group of rows"
    TABLE_NAME = "a table"


class Source(Enum):
    """A kind of user text. A command is blocked only by the sources that it publishes."""

    SETTINGS = auto()
    WORDS = auto()
    PROMPTS = auto()
    INVENTIONS = auto()
    PAGES = auto()


class Location(NamedTuple):
    file: Path | str = ""
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else str(self.file)


class Policy(NamedTuple):
    """The labels under `[secrets]` in campaign.toml."""

    hide: tuple[str, ...] = ()
    show: tuple[str, ...] = ()


class Finding(NamedTuple):
    """One occurrence of withheld or ambiguous text."""

    description: str
    # Empty for a marker that has no label, such as a comment.
    label: str
    location: Location


class Span(NamedTuple):
    """A range of offsets to remove from a text."""

    start: int
    end: int
    classification: Classification
    # Whether the marker has no closer and reaches the end of the text, so that it also covers
    # any list or quotation that the text introduces.
    is_open_ended: bool = False


class RedactedText(NamedTuple):
    public: str
    # The text of each of `spans`.
    removed: tuple[str, ...] = ()
    # Sorted and disjoint, with offsets into the original text.
    spans: tuple[Span, ...] = ()
