"""Assigning one role to each column of a table, from its heading or else from its cells."""

import re
from dataclasses import dataclass
from itertools import pairwise

from tinkerpress.errors import UserError, create_error
from tinkerpress.formats.row_errors import quote_excerpt
from tinkerpress.formatting import capitalize_first
from tinkerpress.redaction import LabelKind, has_sensitive_word
from tinkerpress.redaction.flag_columns import FlagColumn

from .headings import ATTRIBUTE_HEADING, WORD_HEADING, get_role
from .rolls import D66_ROLLS, ROLL_CELL, find_formulas, is_number, is_range
from .rows import ParseReport

NUMERIC_ROLES = ("roll", "from", "to", "weight")
_PHRASE_ROLES = ("does", "drawback")
_ID_HEADINGS = ("id", "_id", "uuid", "index")
# Numbers with any word or symbol between them, such as "1 tot 3" or "1, 3, 5".
_JOINED_NUMBERS = re.compile(r"\d+(?:(?: ?[^\w\s]{1,3} ?| [^\W\d]{1,8} )\d+)+")


@dataclass(eq=False)
class Column:
    # One-based, as in messages.
    number: int
    heading: str
    # The non-empty cells, by line number.
    cells: dict[int, str]
    # A result of `get_role`, or "list" for words whose category is the heading.
    role: str = ""

    @property
    def is_numeric(self) -> bool:
        """Whether most cells are meant as rolls or weights, valid or not."""
        cells = self.cells.values()
        numbers = [cell for cell in cells if is_number(cell) or _JOINED_NUMBERS.fullmatch(cell)]
        return len(numbers) * 2 > len(cells)

    @property
    def is_identifier(self) -> bool:
        """Whether the column holds arbitrary ids. Ranges and consecutive ids are rolls."""
        cells = self.cells.values()
        if self.heading.lower() not in _ID_HEADINGS or any(map(is_range, cells)):
            return False
        ids = sorted(int(match["low"]) for match in map(ROLL_CELL.fullmatch, cells) if match)
        sequences = [list(range(start, start + len(cells))) for start in range(4)]
        return ids not in (D66_ROLLS, *sequences)

    @property
    def is_prose(self) -> bool:
        return sum(len(cell.split()) > 3 for cell in self.cells.values()) * 2 > len(self.cells)

    @property
    def is_row_index(self) -> bool:
        numbers = [cell.rstrip(".)").lstrip("0") or "0" for cell in self.cells.values()]
        return any(numbers == [str(start + n) for n in range(len(numbers))] for start in (0, 1))

    @property
    def description(self) -> str:
        return (
            f"the column {quote_excerpt(self.heading)}" if self.heading else f"column {self.number}"
        )

    def make_error(self, predicate: str, hint: str) -> UserError:
        """Return an error whose message is the column's description followed by `predicate`."""
        message = f"{capitalize_first(self.description)} {predicate}"
        return create_error(message, hint, line=min(self.cells, default=None))


def filter_by_role(columns: list[Column], *roles: str) -> list[Column]:
    """Return the `columns` that have one of `roles`. The role "" means unassigned."""
    return [column for column in columns if column.role in roles]


def _make_ambiguous_columns_error(columns: list[Column], header_line: int) -> UserError:
    names = ", ".join(quote_excerpt(column.heading) for column in columns[:10])
    hint = 'Name the right one "Word", and the others "Category" or "Notes".'
    return create_error(
        f"Any of these columns could hold the words: {names}.", hint, line=header_line
    )


def _assign_by_heading(columns: list[Column], header_line: int, report: ParseReport) -> None:
    """Assign each heading's role, except where the cells of the table contradict it."""
    for column in columns:
        is_omitted = column.is_identifier or report.redactor.is_hidden(column.heading)
        column.role = "note" if is_omitted else get_role(column.heading)
    # Beside a singular heading such as "Word", no unknown column is published.
    if all(column.heading.lower().endswith("s") for column in filter_by_role(columns, "text")):
        for column in filter_by_role(columns, ""):
            if report.is_withheld(column.heading, LabelKind.COLUMN_HEADING, header_line):
                column.role = "note"
    else:
        for column in filter_by_role(columns, ""):
            column.role = "note" if has_sensitive_word(column.heading) else ""
    for column in filter_by_role(columns, "text"):
        has_other_text = any(not other.is_numeric for other in filter_by_role(columns, "text", ""))
        if column.is_numeric and has_other_text and not WORD_HEADING.fullmatch(column.heading):
            column.role = "roll"  # "Result" above 1-3
    if filter_by_role(columns, "text"):
        return
    unassigned = [column for column in filter_by_role(columns, "") if not column.is_numeric]
    if not any(column.is_numeric for column in columns):
        # Beside category names, "Drawback", "Number" and "Weight" are category names too.
        for column in filter_by_role(columns, *_PHRASE_ROLES, *NUMERIC_ROLES):
            if len(unassigned) != 1 or column.role != "does":
                column.role = ""
    elif not unassigned:
        # In "d6 | Description", the descriptions are the words.
        for column in filter_by_role(columns, "note", "category", *_PHRASE_ROLES):
            if column.role != "note" or column.heading.lower().startswith(("desc", "source")):
                column.role = "text"
                break


def _assign_list_roles(columns: list[Column], header_line: int, report: ParseReport) -> bool:
    """Assign the role "list" if each heading is a category name, and return whether it is."""
    has_numbers = any(column.is_numeric for column in filter_by_role(columns, ""))
    if has_numbers or filter_by_role(columns, *NUMERIC_ROLES, "category"):
        return False
    lists = filter_by_role(columns, "text", "")
    if text_columns := filter_by_role(columns, "text"):
        candidates = [
            column
            for column in lists
            if column.heading
            and (
                column.role or not (column.is_prose or ATTRIBUTE_HEADING.fullmatch(column.heading))
            )
        ]
        # "Names" beside "Verbs" is a category, but "Name" beside "Colour" may be the word column.
        is_plural = all(column.heading.lower().endswith("s") for column in text_columns)
        is_explicit = any(WORD_HEADING.fullmatch(column.heading) for column in text_columns)
        if len({column.heading for column in candidates}) == 1 or (is_explicit and not is_plural):
            return False
        if is_explicit or not is_plural:
            raise _make_ambiguous_columns_error(candidates, header_line)
    allows_prose = report.is_prompt_table or all(column.is_prose for column in lists)
    for column in lists:
        if not column.heading:
            hint = "Put a category above each column, or put quotes around a word with a comma."
            raise column.make_error("has words but no heading.", hint)
        if column.is_prose and not allows_prose:
            hint = 'Name it "Notes", or list all words under "Word" with a "Category" beside them.'
            raise column.make_error("could hold words or notes.", hint)
        column.role = "list"
    if len(lists) > 1 and not any(column.cells for column in lists[1:]):
        hint = "Put one word on each line, or words below each category."
        raise create_error(
            "This row could be words or the names of categories.", hint, line=header_line
        )
    return True


def _assign_text_role(columns: list[Column], header_line: int) -> None:
    """Assign "text" to each column that follows rolls, or else to the first non-numeric one."""
    candidates = [column for column in filter_by_role(columns, "") if not column.is_numeric]
    if not candidates:
        raise create_error("No column holds words.", 'Name the right one "Word".', line=header_line)
    selected = [
        column
        for previous, column in pairwise(columns)
        if column in candidates and (previous.role in ("roll", "to") or previous.is_numeric)
    ]
    if not selected or (columns[0] in candidates and len(selected) == 1):
        selected = candidates[:1]
    for column in candidates:
        if column in selected:
            column.role = "text"
        elif any(other.heading for other in columns):
            raise _make_ambiguous_columns_error(candidates, header_line)
        elif column.is_prose or len(column.cells) * 2 <= len(selected[0].cells):
            hint = 'Add a row of headings, with "Word", and "Category" or "Notes" above this.'
            raise column.make_error("could hold categories or notes.", hint)
        else:
            column.role = "category"


def _assign_numeric_roles(columns: list[Column]) -> None:
    """Assign unassigned numeric columns: rolls if they precede the words or contain ranges."""
    has_header = any(column.heading for column in columns)
    unassigned = [column for column in filter_by_role(columns, "") if column.is_numeric]
    has_numeric_role = bool(filter_by_role(columns, *NUMERIC_ROLES))
    for column in unassigned:
        index = columns.index(column)
        following = columns[index + 1 : index + 3]
        has_ranges = any(map(is_range, column.cells.values()))
        is_range_start = filter_by_role(following[1:], "text") and following[0] in unassigned
        if ATTRIBUTE_HEADING.fullmatch(column.heading):
            column.role = "note"
        elif filter_by_role(following[:1], "text") and not filter_by_role(columns, "weight"):
            column.role = "to" if index and columns[index - 1].role == "from" else "roll"
        elif not has_header:
            column.role = "roll" if has_ranges else "from" if is_range_start else "weight"
        elif is_range_start:
            column.role = "from"
        elif index == 0 and column.is_row_index:
            column.role = "note"
        elif not has_numeric_role and (has_ranges or find_formulas(column.heading)):
            column.role = "roll"
        elif not column.heading or not has_numeric_role:
            hint = 'Name it "Weight", "Roll" or "Notes", and write 1000 with no comma.'
            raise column.make_error("holds numbers that could be weights.", hint)


def _withhold_flagged_rows(column: Column, lines: set[int], report: ParseReport) -> None:
    """Classify each of `lines` that the omitted `column` flags, as "yes" does below "Hidden"."""
    flag_column = FlagColumn(column.heading, column.cells.values(), report.redactor)
    for line in sorted(lines):
        cell = column.cells.get(line, "")
        if flag_column.classify_row(cell, report.get_location(line)).is_withheld:
            report.withheld_lines.add(line)


def assign_roles(columns: list[Column], header_line: int, report: ParseReport) -> None:
    """Set the role of each of `columns`. Raise an error at `header_line` if one is ambiguous."""
    _assign_by_heading(columns, header_line, report)
    if not _assign_list_roles(columns, header_line, report):
        if not filter_by_role(columns, "text"):
            _assign_text_role(columns, header_line)
        _assign_numeric_roles(columns)
    text_columns = filter_by_role(columns, "text")
    if len({column.heading.lower() for column in text_columns if get_role(column.heading)}) > 1:
        raise _make_ambiguous_columns_error(text_columns, header_line)
    lines = {line for column in columns for line in column.cells}
    unused_roles = _PHRASE_ROLES if report.is_prompt_table else ()
    for column in filter_by_role(columns, "", "note", *unused_roles):
        column.role = "note"
        report.omitted_column_numbers.add(column.number)
        _withhold_flagged_rows(column, lines, report)
        if column.cells:
            report.record_omission(column.description)
