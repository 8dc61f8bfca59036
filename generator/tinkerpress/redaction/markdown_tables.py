"""Redaction of the columns, rows and cells of one Markdown table."""

import re
from collections.abc import Iterator
from itertools import batched, groupby

from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from .labels import has_gm_word, is_marker, is_yes
from .model import Classification, LabelKind, Location
from .redactor import Redactor

_SPOILER = re.compile(r"(?<!\S)\|\|(?P<text>[^|\s][^|\n]*+)\|\|")


def split_row(line: str) -> list[str]:
    """Return the cells of the table row `line`, including any that the parser drops as surplus."""
    cells = escapedSplit(line.strip(" \t>"))
    cells = cells[0 if cells[0] else 1 : None if cells[-1] else -1]
    return [cell.strip() for cell in cells]


def _redact_spoilers(line: str, cells: list[Token], redactor: Redactor, location: Location) -> str:
    """Remove each `||spoiler||` of the row `line` from `cells`, and return the row's new text."""
    if len(split_row(line)) > len(cells) and _SPOILER.search(line):
        redactor.record_withheld("a spoiler", location)
        line = _SPOILER.sub("", line)
        for cell, text in zip(cells, [*split_row(line), *[""] * len(cells)], strict=False):
            cell.content = text
    # In a row that fits the table, the pipes may delimit empty cells.
    texts = {
        match["text"].strip()
        for match in _SPOILER.finditer(line)
        if redactor.classify_uncertain(match[0], "a spoiler or a cell", location).is_withheld
    }
    for cell in cells:
        cell.content = "" if cell.content in texts else cell.content
    return line


def _classify_row(cells: list[Token], redactor: Redactor, location: Location) -> Classification:
    """Classify a row by any cell that is only a label, as in `| Secret | He is a spy |`."""
    for cell in cells:
        if is_marker(cell.content) and not cell.content.startswith("#"):
            if cell.content.rstrip("*_ ").endswith(":"):
                result = redactor.classify(cell.content, LabelKind.LEAD_IN, location)
            else:
                result = redactor.classify_uncertain(cell.content, "a row", location)
            if result.is_withheld:
                return result
    return Classification.PUBLIC


def _redact_cells(cells: list[Token], redactor: Redactor, location: Location) -> bool:
    """Redact each of `cells`. Return whether a tag in one of them withholds the whole row."""
    is_tagged = False
    for cell in cells:
        result = redactor.redact(cell.content, location)
        is_tagged |= not result.public and any("#" in text for text in result.removed)
        cell.content = result.public
    return is_tagged


def _split_rows(table: list[Token]) -> Iterator[list[Token]]:
    """Yield the tokens of each row of `table`, and each run of tokens between rows."""
    row_index = 0

    def get_group(token: Token) -> tuple[int, bool]:
        nonlocal row_index
        row_index += token.type == "tr_open"
        return row_index, token.tag in ("table", "thead", "tbody")

    return (list(tokens) for _, tokens in groupby(table, get_group))


def redact_table(table: list[Token], redactor: Redactor, file: str) -> tuple[list[Token], bool]:
    """Return the public tokens of `table`, and whether it had a withheld column.

    The content of each "tr_open" token must be the row's source line.
    """
    public: list[Token] = []
    headings: list[str] = []
    withheld_columns: set[int] = set()
    is_under_divider = False
    for row in _split_rows(table):
        if row[0].type != "tr_open":
            public += row
            continue
        location = Location(file, row[0].map[0] + 1 if row[0].map else None)
        cells = row[2::3]
        if not headings:
            headings = [cell.content for cell in cells]
            withheld_columns = {
                index
                for index, heading in enumerate(headings)
                if redactor.classify(heading, LabelKind.COLUMN_HEADING, location).is_withheld
            }
        else:
            line = _redact_spoilers(row[0].content, cells, redactor, location)
            visible = [cell for index, cell in enumerate(cells) if index not in withheld_columns]
            is_withheld = _classify_row(visible, redactor, location).is_withheld
            is_under_divider |= is_withheld and sum(bool(cell.content) for cell in cells) == 1
            if withheld_columns and any(split_row(line)[len(cells) :]):
                # A surplus pipe may have moved a secret into a public column.
                redactor.record_withheld("a row with more cells than its table", location)
                is_withheld = True
            for index in withheld_columns:
                is_flag = is_marker(headings[index]) and not has_gm_word(headings[index])
                is_withheld |= is_flag and is_yes(cells[index].content)
            if is_withheld or is_under_divider or _redact_cells(visible, redactor, location):
                continue
        row[0].content = ""
        public.append(row[0])
        for index, cell_tokens in enumerate(batched(row[1:-1], 3, strict=True)):
            public += () if index in withheld_columns else cell_tokens
        public.append(row[-1])
    return [] if len(withheld_columns) == len(headings) else public, bool(withheld_columns)
