"""Reading cells from text: a typed list, a CSV file, or a script for Roll20's table importer."""

import re
from itertools import islice

from tinkerpress.errors import create_error
from tinkerpress.formats.delimited import (
    find_header_separator,
    parse_rows,
    split_separator_declaration,
)
from tinkerpress.formats.row_errors import quote_excerpt
from tinkerpress.formats.table_rows import TableRow, iter_nonempty_lines

from .comments import TRAILING_COMMENT, is_comment_line
from .headings import get_role
from .rows import ParseReport, Table, make_multiple_tables_error, make_nested_table_error

# A one-column spreadsheet has no separator, but still quotes its cells.
_UNUSED_SEPARATOR = "\x1f"
# Separators as programs write them. People put a space after a comma or a semicolon.
_UNSPACED_SEPARATORS = {";": ";(?! )", "|": r"\|", ",": r",(?! |\d{3}\b)|(?<!\d),(?! )"}
_SAMPLE_LINE_COUNT = 200
_ENTRY_ENDING = re.compile(r'[.!?"],?$')


def _detect_separator(text: str, is_spreadsheet: bool, is_prompt_table: bool) -> str:
    """Return the column separator of `text`, or "" for a list whose commas belong to its words."""
    content = (line for _, line in iter_nonempty_lines(text) if not is_comment_line(line.strip()))
    sample = list(islice(content, _SAMPLE_LINE_COUNT))
    lines = [re.sub(r'"[^"]*"', "x", line).strip(" ") for line in sample]
    if separator := find_header_separator(lines[:5], get_role, min_count=2):
        return separator
    tab_count = sum("\t" in line.strip() for line in lines)
    if tab_count * 2 > len(lines) or (tab_count and not is_spreadsheet):
        return "\t"
    unspaced = {
        separator: [bool(re.search(pattern, line)) for line in lines]
        for separator, pattern in _UNSPACED_SEPARATORS.items()
    }
    line_counts = {separator: sum(separator in line for line in lines) for separator in unspaced}
    separator = max(line_counts, key=line_counts.__getitem__)
    is_punctuation = is_prompt_table and not any(unspaced[separator])
    is_frequent = line_counts[separator] * 2 > len(lines)
    if is_frequent and (is_spreadsheet or len(lines) == 1) and not is_punctuation:
        return separator
    separator = max(unspaced, key=lambda separator: sum(unspaced[separator]))
    unspaced_count = sum(unspaced[separator])
    # Any number of short rows may follow a table.
    is_ragged = unspaced_count > 1 and unspaced[separator][0] and not is_prompt_table
    if unspaced_count * 2 > len(lines) or is_ragged:
        return separator
    return _UNUSED_SEPARATOR if is_spreadsheet else ""


def _check_group_titles(text: str) -> None:
    """Raise an error if the line above each group lacks the punctuation that all others end in."""
    groups: list[list[tuple[int, str]]] = []
    previous_number = -1
    for number, line in iter_nonempty_lines(text):
        if number > previous_number + 1:
            groups.append([])
        previous_number = number
        if not is_comment_line(line.strip()):
            groups[-1].append((number, line.strip()))
    groups = [group for group in groups if group]
    entries = [line for group in groups for _, line in group[1:]]
    titles = [group[0] for group in groups if group[0][1][-1].isalnum()]
    is_source_code = all(line.startswith('"') for line in entries) and '",' in "".join(entries)
    if (
        titles
        and len(entries) > len(groups)
        and (len(titles) == len(groups) > 1 or is_source_code)
        and all(_ENTRY_ENDING.search(line) for line in entries)
        and not any(re.search(r"[,;|\t]|^\d", title) or get_role(title) for _, title in titles)
    ):
        number, title = titles[0]
        hint = f'Write a category like [{title[:40]}], or put "# " before a title.'
        raise create_error(
            f"{quote_excerpt(title)} could be a title or an entry.", hint, line=number
        )


def parse_text_table(text: str, is_spreadsheet: bool, report: ParseReport) -> Table:
    """Return the cells of `text`. A typed list has one cell per line, with its indent."""
    separator, text = split_separator_declaration(text)
    separator = separator or _detect_separator(text, is_spreadsheet, report.is_prompt_table)
    if separator:
        lines = parse_rows(text, separator)
    else:
        lines = [TableRow(number, [line.rstrip()]) for number, line in iter_nonempty_lines(text)]
    if not any(any(cells[1:]) for _, cells in lines):
        _check_group_titles(text)
    for number, cells in lines:
        if len(cells) > 1 and (comment := TRAILING_COMMENT.search(cells[-1])):
            report.record_note(number)
            cells[-1] = cells[-1][: comment.start()].rstrip()
    return Table(lines, is_spreadsheet=is_spreadsheet)


def parse_roll20_table(text: str, report: ParseReport) -> Table:
    """Return the cells of `!import-table-item --TABLE --WORD --WEIGHT --IMAGE` lines."""
    lines = [TableRow(0, ["Word", "Weight"])]
    first_lines_by_table: dict[str, int] = {}
    for number, line in iter_nonempty_lines(text):
        command, *arguments = (part.strip() for part in re.split(r"\s--", line))
        if command == "!import-table-item" and len(arguments) > 1:
            first_lines_by_table.setdefault(arguments[0], number)
            word = re.sub(r"<%%(\d{1,4})%%>", lambda escape: chr(int(escape[1])), arguments[1])
            if re.search(r"\dt\[", word):
                raise make_nested_table_error(number)
            word = re.sub(r"\[\[([^\[\]]*)\]\]", r"\1", word)
            lines.append(TableRow(number, [word, "".join(arguments[2:3])]))
        elif command == "!import-table" or is_comment_line(command):
            report.record_omission("a heading", number)
        else:
            hint = "Write it like: !import-table-item --Parts --Cog --1 --"
            report.add(number, "This line is not an item of a Roll20 table.", hint)
    if len(first_lines_by_table) > 1:
        raise make_multiple_tables_error(list(first_lines_by_table.items()))
    return Table(lines, has_header=True)
