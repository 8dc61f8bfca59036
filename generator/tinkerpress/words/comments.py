"""The comment syntax of word files, and the divider lines that mark the rest of a file as secret.

The `redaction` package decides which labels are secret.
"""

import re
from itertools import pairwise

from tinkerpress.formats.table_rows import TableRow
from tinkerpress.redaction import LabelKind, has_sensitive_word, is_marker, lexicon
from tinkerpress.redaction.labels import has_gm_word, is_explicit

from .rows import ParseReport

TRAILING_COMMENT = re.compile(r"\s(#+|//)\s+[^\d\s].*|\s//\w.*")
# Roll-table importers put a result's description after "###".
_DESCRIPTION = re.compile(r"\s##+\s.*|###\w\w.*", re.DOTALL)
_COMMENT_LINE = re.compile(r"#+(\s|$)|//|[(\[]?(notes?|todo)\s?:\s|[-=_*]{3,}$", re.IGNORECASE)
_LEAD_IN = re.compile(r"([^:]{1,30}):\s")
# "# label", "// label", "-- label --", "== label ==" and "**label**"
_DECORATED_LINE = re.compile(r"#+\s|//|[-=~–—]{2}|[*_]{2}.*[*_]{2}$")
_MAX_LABEL_LENGTH = 60


def is_comment_line(text: str) -> bool:
    """Return whether the stripped line `text` is a comment, or starts with a label like "GM:"."""
    lead_in = _LEAD_IN.match(text)
    return bool(
        _COMMENT_LINE.match(text) or (lead_in and is_explicit(lead_in[1], LabelKind.LEAD_IN))
    )


def redact_file(text: str, report: ParseReport) -> str:
    """Return `text` without its enclosed secrets, such as comments. Line numbers do not change."""
    parts, offset = [], 0
    for span in report.redactor.redact(text, report.get_location(1), enclosed_only=True).spans:
        before = text[offset : span.start]
        is_aside = text[span.start] in "(["
        starts_line = not before.rpartition("\n")[2].strip() and ("\n" in before or not offset)
        # A line that starts with "(GM: ...)" is a note as a whole, as one that starts "GM:" is.
        if is_aside and starts_line and is_comment_line(text[span.start : span.end]):
            line_end = text.find("\n", span.end)
            span = span._replace(end=len(text) if line_end < 0 else line_end)
        if span.end <= offset:
            continue
        parts.append(before.removesuffix(" ") if is_aside else before)
        parts.append("\n" * text.count("\n", max(span.start, offset), span.end))
        offset = span.end
    return "".join([*parts, text[offset:]])


def redact_cell(text: str, line: int, report: ParseReport) -> str:
    """Return the cell `text` at `line` without its secrets or a trailing description."""
    text = report.redact(text, line)
    if "##" in text and (description := _DESCRIPTION.search(text)):
        report.record_note(line)
        return text[: description.start()]
    return text


def get_divider_label(text: str) -> str:
    """Return the label of the stripped line `text` if it has the form of a divider, or else ""."""
    if not _DECORATED_LINE.match(text) and not text.rstrip("*_").endswith(":"):
        return ""
    label = text.partition(":")[0].strip("#/-=_*~–— ")
    return label if len(label) <= _MAX_LABEL_LENGTH else ""


def _is_bare_divider(text: str, is_table_row: bool) -> bool:
    """Return whether undecorated `text` is a divider, like "GM only". "Secret" may be a word."""
    rest, _, last_word = text.lower().lstrip("-*+• ").rpartition(" ")
    if len(text) > _MAX_LABEL_LENGTH or not (rest or is_table_row):
        return False
    if last_word in lexicon.GROUP_WORDS:
        return has_sensitive_word(rest)
    return is_marker(text) and (
        is_table_row or has_gm_word(text) or is_explicit(text, LabelKind.LEAD_IN)
    )


def _classify_nested_labels(lines: list[TableRow], report: ParseReport) -> None:
    """Classify the labels in the withheld `lines`, so that one error lists every question."""
    for number, cells in lines:
        text = " ".join(cells).strip()
        if label := get_divider_label(text):
            report.is_withheld(label, LabelKind.DIVIDER_ROW, number)
        elif not is_comment_line(text):
            report.redact(text, number)


def strip_secret_section(lines: list[TableRow], report: ParseReport) -> list[TableRow]:
    """Return the `lines` above the first withheld divider, such as "# GM notes".

    A later comment could either subdivide the section or end it, so it runs to the last line.
    """
    is_table = any(any(cells[1:]) for _, cells in lines)
    texts = [" ".join(cells).strip() for _, cells in lines]
    # A divider with only comments below it covers nothing.
    while texts and is_comment_line(texts[-1]):
        texts.pop()
    for index, (text, next_text) in enumerate(pairwise(texts)):
        number, cells = lines[index]
        is_single_cell = len(cells) - cells.count("") == 1
        if cells[:1] == ["#"] and not is_single_cell:  # a header, with "#" above the rolls
            continue
        label = get_divider_label(text)
        if not label and is_single_cell and not text.startswith("["):
            is_underlined = next_text.startswith(("===", "---"))
            label = text if is_underlined or _is_bare_divider(text, is_table) else ""
        if not label:
            continue
        is_hidden = report.redactor.is_hidden(label)
        # The title of the whole file may mention the GM, as in "The GM's junk".
        is_title = index == 0 and not is_hidden and not is_marker(label)
        if not is_title and report.is_withheld(label, LabelKind.DIVIDER_ROW, number):
            if not is_hidden:
                _classify_nested_labels(lines[index + 1 :], report)
            return lines[:index]
    return lines
