"""Reading a word file: a format's parser produces cells, and the interpreter converts them."""

import re
from pathlib import Path

from tinkerpress.errors import create_error
from tinkerpress.formats.files import MARKDOWN_SUFFIXES, read_bytes, read_text
from tinkerpress.formats.row_errors import quote_excerpt
from tinkerpress.formats.table_rows import DELIMITED_SUFFIXES, WORKBOOK_SUFFIXES
from tinkerpress.redaction import LabelKind, Redactor, is_marker
lazy from tinkerpress.formats.workbooks import read_workbook_sheets

from .comments import redact_file
from .headings import WORD_HEADING, get_role
from .interpreter import parse_words
from .plain_text import parse_roll20_table, parse_text_table
from .roll_ranges import normalize_leading_ranges
from .rows import ParseReport, Table, make_empty_list_error
from .wordlist import WordList
lazy from .json_tables import parse_json_table
lazy from .markdown import parse_markdown_table

_MAX_MEGABYTES = 20
_UNSUPPORTED_SUFFIXES = (".doc", ".docx", ".html", ".numbers", ".odt", ".pdf", ".rtf", ".xls")
# Text that is copied from a chat or a forum often keeps its code fence.
_DATA_FENCE = re.compile(r"^```(csv|tsv|json|markdown|md|te?xt|plaintext)?$", re.MULTILINE)
_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*("[^"\n]*"\s*,|\{\s*"))')
_TABLE_DELIMITER_ROW = re.compile(r"^(?=.*\|)(?=.*-)[-|: \t]+$", re.MULTILINE)
_FRONT_MATTER = re.compile(
    r"\A---[ \t]*\n(?=[\w -]+:)(.+\n|\n){1,200}?(---|\.\.\.)[ \t]*$", re.MULTILINE
)


def _read_workbook_table(path: Path, report: ParseReport) -> Table:
    """Return the cells of the tab that holds the words. Record the other tabs in `report`."""
    report.row_unit = "row"
    tabs = read_workbook_sheets(read_bytes(path, _MAX_MEGABYTES), WORD_HEADING)
    names = [name for name in tabs if WORD_HEADING.fullmatch(name)]
    names = names or [name for name in tabs if get_role(name) != "note"] or list(tabs)
    if len(names) > 1:
        message = (
            f"The workbook holds {len(names)} tables: {', '.join(map(quote_excerpt, names[:10]))}."
        )
        raise create_error(message, 'Name the right tab "Words".')
    for name in tabs:
        if name not in names:
            report.record_omission(f"the tab {quote_excerpt(name)}")
    if not names:
        return Table([])
    if is_marker(names[0]) and report.is_withheld(names[0], LabelKind.TABLE_NAME, 0):
        raise make_empty_list_error(report)
    tab = tabs[names[0]]
    return Table(
        tab.get_unmerged_rows(),
        is_spreadsheet=True,
        hidden=tab.hidden_cells,
        stored_texts=tab.stored_texts,
    )


def _read_table(path: Path, report: ParseReport) -> Table:
    """Return the cells of the file at `path`, whose suffix or content selects the parser."""
    suffix = path.suffix.lower()
    if suffix in _UNSUPPORTED_SUFFIXES:
        hint = "Save it as plain text or, from a spreadsheet, as .xlsx, .ods or CSV."
        raise create_error(f"A {path.suffix} file cannot be read as a word list.", hint)
    if suffix in WORKBOOK_SUFFIXES:
        return _read_workbook_table(path, report)
    text = read_text(path, _MAX_MEGABYTES)
    if "```" in text and not re.search(r"^```\w", _DATA_FENCE.sub("", text), re.MULTILINE):
        text = _DATA_FENCE.sub("", text)
    if suffix == ".json" or _JSON_START.match(text):
        return parse_json_table(text, report)
    if suffix in DELIMITED_SUFFIXES:
        return parse_text_table(text, True, report)
    if text.startswith("!import-table") or "\n!import-table" in text:
        return parse_roll20_table(text, report)
    if front_matter := _FRONT_MATTER.match(text):
        report.record_omission("the front matter", 1)
        text = "\n" * front_matter[0].count("\n") + text[front_matter.end() :]
    text = normalize_leading_ranges(redact_file(text, report))
    if suffix in MARKDOWN_SUFFIXES or ("|" in text and _TABLE_DELIMITER_ROW.search(text)):
        return parse_markdown_table(text, report)
    return parse_text_table(text, False, report)


def load_word_list(path: Path, redactor: Redactor) -> WordList:
    """Return the word list in the file at `path`. Raise one error that holds all its faults.

    `redactor` records what is withheld. If its source is PROMPTS, entries can be sentences.
    """
    report = ParseReport(path, redactor)
    with report.attribute_to_file(path):
        words = parse_words(_read_table(path, report), report)
    return WordList(path.name, words, report.describe_omissions())
