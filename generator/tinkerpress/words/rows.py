"""The intermediate forms of a word file, from cells to rows, and the report of its parsing."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from tinkerpress.errors import UserError, create_error
from tinkerpress.formats.row_errors import RowErrors, format_row_numbers, quote_excerpt
from tinkerpress.formats.table_rows import HiddenCells, TableRow
from tinkerpress.redaction import LabelKind, Location, Redactor, Source

from .wordlist import MAX_WORDS


class Table(NamedTuple):
    """The cells of a word file in any format."""

    lines: list[TableRow]
    # Text above the cells, which may name the dice.
    title: str = ""
    # Whether the format itself defines the first line as the header.
    has_header: bool = False
    # In a spreadsheet, even a single column often has a heading.
    is_spreadsheet: bool = False
    # The dice formula of a program that rerolls totals outside the table.
    formula: str = ""
    hidden: HiddenCells = HiddenCells()
    # Whether cells are exact strings, as in JSON, with no bullets, rolls or weights to parse.
    has_literal_cells: bool = False
    # The unformatted value of each formatted workbook cell, by row and column number.
    stored_texts: Mapping[tuple[int, int], str] = frozendict()


class Row(NamedTuple):
    """The unvalidated cells of one word."""

    line: int
    text: str
    roll: str = ""
    weight: str = ""
    category: str = ""
    does: str = ""
    drawback: str = ""


class RowSet(NamedTuple):
    """The rows of a table, with the text that may name their dice."""

    rows: list[Row]
    # Dice named in the roll column's heading must match the rows.
    roll_heading: str = ""
    # Dice named in the title are used only if they match the rows.
    title: str = ""


class ParseReport(RowErrors):
    """The errors in a word file, and the parts of it that are omitted from the list."""

    def __init__(self, path: Path, redactor: Redactor) -> None:
        super().__init__()
        self.redactor = redactor
        self.path = path
        # The lines whose words are dropped once their rolls have been checked.
        self.withheld_lines: set[int] = set()
        # A prompt table's entries are sentences, which may be long and contain commas.
        self.is_prompt_table = redactor.source is Source.PROMPTS
        self.omitted_column_numbers: set[int] = set()
        self._omitted_lines: dict[str, list[int]] = {}

    def record_omission(self, description: str, *line_numbers: int) -> None:
        """Record an omitted part. `description`, such as "a note", must not quote a note's text."""
        self._omitted_lines.setdefault(description, []).extend(line_numbers)

    def get_location(self, line: int) -> Location:
        """Return the location of `line`. The number of a JSON entry is not a line number."""
        return Location(self.path, line if line and self.row_unit in ("line", "row") else None)

    def record_note(self, line: int) -> None:
        """Record that a note at `line` is withheld."""
        self.redactor.record_withheld("a note", self.get_location(line))

    def is_withheld(self, label: str, kind: LabelKind, line: int) -> bool:
        """Classify and record the `label` at `line`, and return whether to omit its content."""
        return self.redactor.classify(label, kind, self.get_location(line)).is_withheld

    def redact(self, text: str, line: int) -> str:
        """Return the public part of `text`, and record the rest."""
        return self.redactor.redact(text, self.get_location(line)).public

    def describe_omissions(self) -> tuple[str, ...]:
        """Return each description given to `record_omission`, with its line numbers."""
        return tuple(
            f"{description} ({format_row_numbers(self.row_unit, sorted(set(lines)))})"
            if lines
            else description
            for description, lines in self._omitted_lines.items()
        )


def check_word_count(count: int, allowance: int = 0) -> None:
    """Raise an error if `count` exceeds MAX_WORDS plus an `allowance` for titles and notes."""
    if count > MAX_WORDS + allowance:
        raise create_error(f"The list is over the limit of {MAX_WORDS:,} words.", "Shorten it.")


def make_multiple_tables_error(tables: Sequence[tuple[str, int]]) -> UserError:
    """Return the error for a file with several `tables`, each a title and a line number."""
    names = [
        f"{quote_excerpt(title)} (line {line})" if title else f"one at line {line}"
        for title, line in tables[:10]
    ]
    return create_error(
        f"The file holds {len(tables)} tables: {', '.join(names)}.",
        "Keep one table in each file. In a plain list, write a category name like [this].",
        line=tables[1][1],
    )


def make_empty_list_error(report: ParseReport) -> UserError:
    """Return the error for a file with no public word, naming any labels that withheld one."""
    labels = {
        finding.label: finding.location.line
        for finding in (*report.redactor.ambiguous, *report.redactor.withheld)
        if finding.label and finding.location.file == report.path
    }
    if not labels:
        return create_error("The file holds no words.", "Put one word on each line.")
    return create_error(
        "The file holds no words for players, because of: "
        f"{', '.join(map(quote_excerpt, labels))}.",
        "If that marks no secret, reword it, or add it to show under [secrets] in campaign.toml.",
        line=next(iter(labels.values())),
    )


def make_nested_table_error(line: int) -> UserError:
    """Return the error for an entry at `line` that refers to another table."""
    hint = "Replace the entry with that table's words."
    return create_error("This entry rolls on another table.", hint, line=line)
