"""Reading cells from Markdown, as Obsidian, GitHub and chat programs write it."""

import html
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from tinkerpress.errors import create_error
from tinkerpress.formats import brackets
from tinkerpress.formats.obsidian import BLOCK_ID, CALLOUT, strip_inline_syntax
from tinkerpress.formats.table_rows import TableRow, iter_nonempty_lines
from tinkerpress.redaction import LabelKind, is_marker
from tinkerpress.redaction.labels import is_explicit

from .comments import get_divider_label
from .headings import get_role
from .html_text import extract_text
from .rolls import is_formula
from .rows import (
    ParseReport,
    Table,
    check_word_count,
    make_multiple_tables_error,
    make_nested_table_error,
)

_MAX_LINE_LENGTH = 10_000
_DICE_ROLLER = re.compile(r"`dice(?:-mod|[+-])?:\s*([^`]*)`")
# A definition, a reference or an inline footnote.
_FOOTNOTE = re.compile(r"^\[\^[^\]]+\]:.*|\[\^[^\]]+\]|\^\[[^\]]*\]")
_TRAILING_HASHTAGS = re.compile(r"(?<=[\w)*])(\s#[^\W\d][\w/-]*)+(?=\s*(\||$))")
_KNOWN_HTML_TAG = re.compile(
    r"</?(a|b|br|del|details|div|em|font|i|img|mark|p|s|small|span|strong|su[bp]|u)\b"
)
_ONE_OR_TWO_WORDS = re.compile(r"[^\W\d_]+( [^\W\d_]+)?")


class _Heading(NamedTuple):
    tag: str
    text: str
    is_withheld: bool


@dataclass
class _Block:
    """A table, or all the lists under one heading."""

    heading: str
    line: int
    is_table: bool
    # In a quotation or under a heading such as "Notes". Used only if no other block exists.
    is_aside: bool
    lines: list[TableRow] = field(default_factory=list)

    @property
    def is_prose(self) -> bool:
        sentence_count = sum(len(cells[0].split()) > 4 for _, cells in self.lines)
        return not self.is_table and sentence_count * 2 > len(self.lines)


def _strip_obsidian_syntax(number: int, line: str, report: ParseReport) -> str:
    """Return `line` with Obsidian's additions to Markdown replaced by the text that they show."""

    def get_dice_text(roller: re.Match[str]) -> str:
        if is_formula(roller[1].strip()):
            return roller[1]
        if line.lstrip().startswith(("- ", "* ")) or line[0].isdigit() or "|" in line:
            raise make_nested_table_error(number)
        return ""

    def keep_secret_tags(tags: re.Match[str]) -> str:
        # The marker must stay, for the heading or the cell that it withholds.
        names = tags[0].replace("#", "").split()
        return "".join(f" #{n}" for n in names if report.is_withheld(n, LabelKind.TAG, number))

    if len(line) > _MAX_LINE_LENGTH:
        message = f"This line is over the limit of {_MAX_LINE_LENGTH:,} characters."
        raise create_error(message, "Put one word on each line.", line=number)
    text = strip_inline_syntax(_DICE_ROLLER.sub(get_dice_text, line))
    # An all-digit block id is a weight, as in "Kite ^3".
    if (block_id := BLOCK_ID.search(text.rstrip())) and not block_id[0].strip(" ^").isdigit():
        text = text[: block_id.start()]
    return _TRAILING_HASHTAGS.sub(keep_secret_tags, _FOOTNOTE.sub("", text))


def _extract_inline_text(inline: Token) -> str:
    """Return the text of a paragraph's or a cell's `inline` token, without markup."""
    children = inline.children or []
    parts = []
    for child in children:
        if child.type == "html_inline" and _KNOWN_HTML_TAG.match(child.content.lower()):
            parts.append(child.content)
        elif child.type.endswith("break"):
            parts.append("\n")
        elif child.type != "image" or len(children) == 1:
            parts.append(html.escape(child.content, quote=False))
    text = "".join(parts)
    return extract_text(text) if "<" in text or "&" in text else text.strip()


class _Outline:
    """A document's `blocks` that could hold its words, and its `other_lines`."""

    def __init__(self, text: str, report: ParseReport) -> None:
        self.blocks: list[_Block] = []
        self.other_lines: list[TableRow] = []
        self._report = report
        self._source: list[tuple[int, str]] = []
        for number, line in iter_nonempty_lines(text):
            # Collapse runs of empty lines, because the parser stores each line.
            if self._source and number > self._source[-1][0] + 1:
                self._source.append((number - 1, ""))
            self._source.append((number, _strip_obsidian_syntax(number, line, report)))
        check_word_count(sum(bool(line) for _, line in self._source), allowance=1000)
        self._headings: list[_Heading] = []
        # Whether each open quotation is a withheld callout.
        self._quotations: list[bool] = []
        # Whether a paragraph such as "GM only:" precedes, since the last heading.
        self._is_below_secret_label = False
        self._block: _Block | None = None
        self._source_index, self._list_depth, self._list_marker = 0, 0, ""
        previous = None
        for token in self._tokenize():
            self._source_index = token.map[0] if token.map else self._source_index
            if token.type == "inline" and previous:
                self._add_text(_extract_inline_text(token), previous)
            else:
                self._track_structure(token)
            previous = token

    def _tokenize(self) -> list[Token]:
        parser = (
            MarkdownIt("js-default", {"html": True})
            .disable("html_block")
            .use(brackets.bracket_limit_plugin)
        )
        try:
            return parser.parse("\n".join(line for _, line in self._source))
        except brackets.BracketLimitError as error:
            raise create_error(
                brackets.ERROR_MESSAGE, brackets.ERROR_HINT, line=self._source[error.row][0]
            ) from None

    @property
    def _line_number(self) -> int:
        return self._source[self._source_index][0]

    @property
    def _is_secret(self) -> bool:
        is_in_section = any(heading.is_withheld for heading in self._headings)
        return is_in_section or self._is_below_secret_label or any(self._quotations)

    @property
    def _is_aside(self) -> bool:
        is_below_notes = any(get_role(heading.text) == "note" for heading in self._headings[-1:])
        return is_below_notes or bool(self._quotations)

    def _is_withheld_label(self, label: str, kind: LabelKind) -> bool:
        """Classify a heading or a lead-in. A title may mention the GM, unless it is a marker."""
        if not self.blocks and not self.other_lines and kind is LabelKind.HEADING:
            is_marked = is_marker(label) or is_explicit(label, LabelKind.PAGE_TITLE)
            if not is_marked and not self._report.redactor.is_hidden(label):
                return False
            kind = LabelKind.PAGE_TITLE
        return bool(label) and self._report.is_withheld(label, kind, self._line_number)

    def _is_withheld_callout(self, line: str) -> bool:
        if not (callout := CALLOUT.search(line)):
            return False
        return self._is_withheld_label(
            callout["kind"], LabelKind.BLOCK_TYPE
        ) or self._is_withheld_label(callout["title"], LabelKind.CALLOUT_TITLE)

    def _open_block(self, is_table: bool) -> None:
        """Start a table or a list. A list extends the previous list under the same heading."""
        heading = self._headings[-1].text if self._headings else ""
        self._block = block = _Block(heading, self._line_number, is_table, self._is_aside)
        last = self.blocks[-1] if self.blocks else None
        if self._is_secret:
            return
        if (
            last
            and not (is_table or last.is_table)
            and (last.heading, last.is_aside) == (heading, block.is_aside)
        ):
            self._block = last
        else:
            self.blocks.append(block)

    def _track_structure(self, token: Token) -> None:
        """Update the state for the quotation, table or list that `token` opens or closes."""
        source_line = self._source[self._source_index][1]
        match token.type:
            case "blockquote_open":
                self._quotations.append(self._is_withheld_callout(source_line))
            case "blockquote_close":
                self._quotations.pop()
            case "table_open":
                self._open_block(is_table=True)
            case "tr_open" if self._block:
                self._block.lines.append(TableRow(self._line_number, []))
            case "tr_close" if self._block:
                # Restore the cells beyond the last heading, which the parser drops.
                cells = self._block.lines[-1].cells
                source_cells = escapedSplit(source_line.strip(" \t>").removeprefix("|"))
                cells += [cell.strip() for cell in source_cells[len(cells) :] if cell.strip()]
            case "bullet_list_open" | "ordered_list_open":
                if not self._list_depth:
                    self._open_block(is_table=False)
                self._list_depth += 1
            case "bullet_list_close" | "ordered_list_close":
                self._list_depth -= 1
            case "list_item_open":
                self._list_marker = f"{token.info}. " if token.info else "- "
            case "fence" | "code_block":
                self._report.record_omission("a block of code", self._line_number)

    def _add_text(self, text: str, opener: Token) -> None:
        """Add `text` to the cell, heading, list item or paragraph that `opener` starts."""
        block, first_number = self._block, self._line_number
        if opener.type in ("th_open", "td_open") and block:
            block.lines[-1].cells.append(text)
        elif opener.type == "heading_open":
            self._add_heading(opener.tag, text)
        elif self._is_secret or (
            self._quotations and not (block and block.is_aside and self._list_depth)
        ):
            self._report.record_note(first_number)
        elif self._list_depth and block:
            indent = "  " * (self._list_depth - 1)
            for number, line in enumerate((self._list_marker + text).split("\n"), first_number):
                block.lines.append(TableRow(number, [indent + line]))
            self._list_marker = ""
        elif self._is_withheld_label(get_divider_label(text.split("\n")[-1]), LabelKind.LEAD_IN):
            self._is_below_secret_label = True
            self._add_other_lines(text.rpartition("\n")[0])
        else:
            self._add_other_lines(text)

    def _add_other_lines(self, text: str) -> None:
        if self._is_aside and len(self.other_lines) > 1:
            self._report.record_note(self._line_number)
            return
        for number, line in enumerate(text.split("\n") if text else (), self._line_number):
            self.other_lines.append(TableRow(number, [line]))

    def _add_heading(self, tag: str, text: str) -> None:
        self._headings = [heading for heading in self._headings if heading.tag < tag]
        self._is_below_secret_label = False
        is_withheld = self._is_secret or self._is_withheld_label(text, LabelKind.HEADING)
        self._headings.append(_Heading(tag, text, is_withheld))
        self.other_lines.append(TableRow(self._line_number, ["#" if is_withheld else f"# {text}"]))


def _check_other_lines(lines: list[TableRow], block: _Block) -> None:
    """Raise an error if `lines`, which are outside `block`, look like more of its entries."""
    for number, (text,) in lines:
        if text.startswith("|"):
            hint = "Remove the empty line above it."
            raise create_error("This row is cut off from its table.", hint, line=number)
    numbers = [number for number, (text,) in lines if _ONE_OR_TWO_WORDS.fullmatch(text)]
    if len(numbers) > 1 and numbers[-1] - numbers[0] == len(numbers) - 1:
        raise create_error(
            f"These lines look like words, but are not in the list at line {block.line}.",
            'Move them into it, or put "# " before each that is a note.',
            line=numbers[0],
        )


def parse_markdown_table(text: str, report: ParseReport) -> Table:
    """Return the cells of the one table or list in `text` or, if it has neither, its lines."""
    outline = _Outline(text, report)
    other_lines = outline.other_lines
    blocks = [block for block in outline.blocks if not block.is_aside] or outline.blocks
    if any(block.is_table for block in blocks):
        blocks = [block for block in blocks if not block.is_prose]
    if len(blocks) > 1:
        raise make_multiple_tables_error([(block.heading, block.line) for block in blocks])
    if not blocks:
        return Table(other_lines)
    (block,) = blocks
    _check_other_lines(other_lines, block)
    omitted_lines = [other.line for other in outline.blocks if other is not block]
    if omitted_lines := omitted_lines + [line.number for line in other_lines]:
        report.record_omission("text around the list", *omitted_lines)
    title = "\n".join(cells[0] for number, cells in other_lines if number < block.line)
    return Table(block.lines, title, has_header=block.is_table)
