"""Redaction of a page's block tokens. It removes whole nodes, so it cannot change their neighbours.

Markers that can span blocks, such as comments, must already be gone: see `Redactor.redact`.
"""

import re
from dataclasses import dataclass, field

from markdown_it.token import Token

from tinkerpress.formats import obsidian

from .labels import has_sensitive_word, is_explicit, is_marker
from .markdown_tables import redact_table, split_row
from .model import Classification, LabelKind, Location
from .redactor import Redactor

_CALLOUT_LINE = re.compile(rf"^[ \t>]*+{obsidian.CALLOUT.pattern}", re.MULTILINE)
_UNFORMATTED_LABEL = re.compile(r"(?![*_]{2})[^:#(\[]{2,40}")
# A paragraph that consists of a label: "**GM only**" or "GM notes:".
_LABEL_ONLY = re.compile(r"[*_]{2,}+[^*_:\n]{1,80}+[*_:\s]++|[^:\n]{1,80}+:++[*_\s]*+")
_DELIMITER_ROW = re.compile(r"^(?P<header>.*+)\n(?=.*?\|)[ \t|:]*+-[ \t|:-]*+$", re.MULTILINE)
_PLAYER_SPEECH = re.compile(r"^[>*_ -]*+Player\b[\w *]{0,20}:", re.IGNORECASE | re.MULTILINE)
_TAG = re.compile(r"(?<!\S)#([\w/-]+)")
_LEAF_TYPES = ("paragraph_open", "heading_open", "table_open")
_LIST_TYPES = ("bullet_list_open", "ordered_list_open")
_PUBLIC, _SECRET = Classification.PUBLIC, Classification.SECRET


@dataclass
class _Block:
    """A leaf block, such as a paragraph or a table, or a container with its descendants."""

    # The opening token first. A container has only its opening and closing tokens.
    tokens: list[Token]
    parent: _Block | None
    # Its index in document order, and the index after its last descendant.
    index: int
    end: int
    children: list[_Block] = field(default_factory=list)

    @property
    def type(self) -> str:
        return self.tokens[0].type

    def find_ancestor(self, *types: str) -> _Block | None:
        block = self.parent
        while block and block.type not in types:
            block = block.parent
        return block


def _build_blocks(tokens: list[Token]) -> list[_Block]:
    """Return the blocks of `tokens` in document order."""
    blocks: list[_Block] = []
    parent: _Block | None = None
    remaining = iter(tokens)
    for token in remaining:
        if token.nesting < 0 and parent:
            parent.tokens.append(token)
            parent.end, parent = len(blocks), parent.parent
            continue
        blocks.append(block := _Block([token], parent, len(blocks), len(blocks) + 1))
        if parent:
            parent.children.append(block)
        if token.type in _LEAF_TYPES:
            while block.tokens[-1].type != token.type.replace("_open", "_close"):
                block.tokens.append(next(remaining))
        elif token.nesting > 0:
            parent = block
    return blocks


class _BlockRedaction:
    def __init__(self, tokens: list[Token], redactor: Redactor, file: str) -> None:
        self._redactor, self._file = redactor, file
        self._blocks = _build_blocks(tokens)
        self._is_dialogue = any(_PLAYER_SPEECH.search(token.content) for token in tokens)
        # Blocks before `_withheld_end` are removed. Those before `_secret_end` are not even
        # classified, whereas labels in ambiguous content are, so that one error lists them all.
        self._withheld_end = self._secret_end = 0
        self._removed_indexes: set[int] = set()
        # The index after the last table, if it had a withheld column.
        self._secret_table_end = -1

    def run(self) -> list[Token]:
        for block in self._blocks:
            is_withheld = block.index < self._withheld_end
            is_public = block.index >= self._secret_end and self._redact_block(block)
            # A secret heading in a secret list item has a section that outlasts the item.
            is_nested_heading = is_withheld and block.parent and block.type == "heading_open"
            if is_nested_heading and is_explicit(block.tokens[1].content, LabelKind.HEADING):
                self._withhold_section(block, _SECRET)
            if is_withheld or not is_public:
                self._removed_indexes.add(block.index)
        top_level = (block for block in self._blocks if not block.parent)
        return [token for block in top_level for token in self._get_public_tokens(block)]

    def _get_public_tokens(self, block: _Block) -> list[Token]:
        """Return the tokens that remain of `block`. A container goes with its last child."""
        if not block.children:
            return [] if block.index in self._removed_indexes else block.tokens
        inner = [token for child in block.children for token in self._get_public_tokens(child)]
        return inner and [block.tokens[0], *inner, block.tokens[1]]

    def _get_location(self, block: _Block, line_offset: int = 0) -> Location:
        source_map = block.tokens[0].map
        return Location(self._file, source_map[0] + 1 + line_offset if source_map else None)

    def _withhold_until(self, end: int, classification: Classification) -> None:
        """Withhold the blocks after the current one, up to the index `end`, if not public."""
        if classification.is_withheld:
            self._withheld_end = max(self._withheld_end, end)
        if classification is _SECRET:
            self._secret_end = max(self._secret_end, end)

    def _withhold_section(self, block: _Block, classification: Classification) -> None:
        """Withhold up to the next heading that is no deeper. After a paragraph, that is any."""
        is_covered = block.index < self._withheld_end and classification is not _SECRET
        if not classification.is_withheld or (is_covered and block.type != "heading_open"):
            return
        quote = block.find_ancestor("blockquote_open")
        start, end = block.tokens[0], block.index + 1
        while end < (quote.end if quote else len(self._blocks)):
            token = self._blocks[end].tokens[0]
            if (
                token.type == "heading_open"
                and token.tag <= start.tag
                and token.level <= start.level
            ):
                break
            end += 1
        self._withhold_until(end, classification)

    def _redact_block(self, block: _Block) -> bool:
        """Redact `block`, and return whether any of it remains."""
        token, location = block.tokens[0], self._get_location(block)
        result = _PUBLIC
        match block.type:
            case "heading_open":
                is_title = block.index == 0 and token.tag == "h1"
                kind = LabelKind.PAGE_TITLE if is_title else LabelKind.HEADING
                result = self._classify_title(block.tokens[1], kind, location)
                self._withhold_section(block, result)
            case "fence":
                result = self._redactor.classify(token.info, LabelKind.BLOCK_TYPE, location)
                # Without its closing line, code extends over any markers that follow it.
                is_unclosed = token.meta.get("is_unclosed") and not result.is_withheld
                if is_unclosed and ("||" in token.content or has_sensitive_word(token.content)):
                    result = self._redactor.classify_uncertain("unclosed code", "a block", location)
            case "table_open":
                tokens, has_withheld_column = redact_table(block.tokens, self._redactor, self._file)
                block.tokens = tokens or block.tokens
                self._secret_table_end = block.end if has_withheld_column else -1
                return bool(tokens)
            case "paragraph_open":
                return self._redact_text(block, block.tokens[1])
            case "code_block":
                # Indented prose parses as a code block, so only fenced code is exempt.
                return self._redact_text(block, token)
        return not result.is_withheld

    def _classify_title(self, title: Token, kind: LabelKind, location: Location) -> Classification:
        """Classify the heading `title`, and remove any aside from it."""
        result = self._redactor.classify(title.content, kind, location)
        # If `show` lists the whole title, its parts need no further answer.
        if result.is_withheld or has_sensitive_word(title.content):
            return result
        redacted = self._redactor.redact(title.content, location)
        title.content = redacted.public
        return (
            redacted.spans[-1].classification if redacted.spans and not title.content else _PUBLIC
        )

    def _redact_text(self, block: _Block, text: Token) -> bool:
        """Redact the token `text`, which has the content of `block`. Return whether any remains."""
        if self._is_secret_table_fragment(block, text.content):
            return False
        self._redact_callout_lines(block, text)
        if not _CALLOUT_LINE.fullmatch(text.content):
            self._redact_marker_lines(block, text)
            self._redact_passages(block, text)
        return bool(text.content.strip())

    def _is_secret_table_fragment(self, block: _Block, text: str) -> bool:
        """Return whether `text` is rows that did not parse, of a table with a withheld column."""
        location = self._get_location(block)
        if block.index == self._secret_table_end and text.startswith("|"):
            self._secret_table_end = block.end
            self._redactor.record_withheld("rows below a table with a secret column", location)
            return True
        table = _DELIMITER_ROW.search(text) if "|" in text else None
        return any(
            self._redactor.classify(heading, LabelKind.COLUMN_HEADING, location).is_withheld
            for heading in (split_row(table["header"]) if table else ())
        )

    def _redact_callout_lines(self, block: _Block, text: Token) -> None:
        """Withhold from a secret `[!type] Title` line to the end of its quotation."""
        line_offset = offset = 0
        for match in _CALLOUT_LINE.finditer(text.content):
            line_offset += text.content.count("\n", offset, match.start())
            offset, location = match.start(), self._get_location(block, line_offset)
            title = Token("inline", "", 0, content=match["title"].strip())
            result = self._redactor.classify(match["kind"], LabelKind.BLOCK_TYPE, location)
            if not result.is_withheld and title.content:
                result = self._classify_title(title, LabelKind.CALLOUT_TITLE, location)
            if result.is_withheld:
                self._withhold_until((block.find_ancestor("blockquote_open") or block).end, result)
                text.content = text.content[:offset].rstrip()
                return

    def _redact_marker_lines(self, block: _Block, text: Token) -> None:
        """Treat a line that says only "GM notes", with no colon or emphasis, as a heading."""
        lines = text.content.split("\n")
        for index, line in enumerate(lines):
            if _UNFORMATTED_LABEL.fullmatch(line) and is_marker(line):
                location = self._get_location(block, index)
                result = self._redactor.classify_uncertain(line, LabelKind.HEADING, location)
                if result.is_withheld:
                    text.content = "\n".join(lines[:index])
                    self._withhold_following(block, result, is_heading=True, has_colon=True)
                    return

    def _redact_passages(self, block: _Block, text: Token) -> None:
        """Remove the labelled passages of `text`, and the blocks that they introduce."""
        content, location = text.content, self._get_location(block)
        result = self._redactor.redact(content, location, is_dialogue=self._is_dialogue)
        # A tag covers its whole paragraph, even from inside a labelled passage.
        tags = _TAG.findall(" ".join(result.removed))
        text.content = "" if any(is_explicit(tag, LabelKind.TAG) for tag in tags) else result.public
        if result.spans and (span := result.spans[-1]).is_open_ended:
            is_heading = not result.public and bool(_LABEL_ONLY.fullmatch(content))
            has_colon = content.rstrip("*_ \n").endswith(":")
            self._withhold_following(block, span.classification, is_heading, has_colon)

    def _withhold_following(
        self, block: _Block, classification: Classification, is_heading: bool, has_colon: bool
    ) -> None:
        """Withhold what the label at the end of `block` introduces.

        `is_heading` says that the label has no text of its own, and `has_colon` that the block
        ends with a colon.
        """
        if container := block.find_ancestor("list_item_open", "footnote_reference_open"):
            # "- GM notes:" with nothing nested in it introduces the items after it.
            if is_heading and has_colon and container.end == block.end and container.parent:
                container = container.parent
            self._withhold_until(container.end, classification)
        elif is_heading:
            self._withhold_section(block, classification)
        elif block.end < len(self._blocks):
            following = self._blocks[block.end]
            is_quote = following.type == "blockquote_open" and not _is_callout(following)
            is_introduced = has_colon or is_quote or following.type in _LIST_TYPES
            is_sibling = following.parent is block.parent
            if is_introduced and is_sibling and following.type != "heading_open":
                self._withhold_until(following.end, classification)


def _is_callout(quote: _Block) -> bool:
    first = quote.children[0].tokens if quote.children else []
    return any(obsidian.CALLOUT.match(token.content) for token in first[1:2])


def redact_blocks(tokens: list[Token], redactor: Redactor, file: str) -> list[Token]:
    """Return the public part of the block `tokens`, whose source maps refer to `file`."""
    return _BlockRedaction(tokens, redactor, file).run()
