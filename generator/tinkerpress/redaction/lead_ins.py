"""The pass that finds labels in running text: lead-ins, bracketed asides and tags."""

import re
import string

from . import lexicon
from .labels import (
    clean_label,
    has_gm_word,
    has_sensitive_word,
    is_explicit,
    is_marker,
    normalize_label,
)
from .model import Classification, LabelKind, Source
from .scan import Scan

# A label is the text between the previous token and a colon or a dash.
_TOKEN = re.compile(
    # The lookahead only skips letters and spaces quickly: no token starts with one, but "g.m.".
    r"(?=[^\w ]|\w\.)(?:"
    r"(?P<tag>(?<![^\s*])\#[^\W\d][\w/-]*+)"
    r"|(?P<ignored>&\#?\w{1,8};|(?<![^\W_])(?i:[gdsm]\.[mlj]\.))"
    r"|(?P<url>\]\([^()\s]*+\)|://[^\s()\[\]]*+)"
    r"|(?P<colon>(?<!\d)[:：]++|[:：]++(?!\d))"  # noqa: RUF001
    r"|(?P<dash>(?<=[^\S\r\n])-{1,3}(?=\s)|--++|[–—])"
    r"|(?P<open>[(\[])|(?P<close>[)\]])"
    r"|(?P<line>[\r\n])"
    r"|(?P<sentence>[.!?;…](?:[\"”’»]|[*_]++(?=\s))*+(?=[\s*_A-Z])|\|))"
)
_LINE_PREFIX = re.compile(r"(?:\s|>|[-+•*](?=\s)|\d{1,3}[.)](?=\s)|\[[ xX]\])*+")
_BULLET = re.compile(r"^(?:[-+•*]|\d{1,3}[.)])[ \t]", re.MULTILINE)
_EMPHASIZED = re.compile(r"[ \t]*+([*_]{2,}+)([^*_\n:]{1,80}+)[*_]{2,}+[ \t]*+(?![:：–—-])")  # noqa: RUF001
_ASIDE_CONTENT = re.compile(r"(?:(?!\s-+\s|--)[^:：()\[\]–—]){1,200}+")  # noqa: RUF001
_LABEL_BOUNDARY = re.compile(r"[\r\n|]|(?<!\.\w)[.!?;…]\s")
_LABEL_TAIL = re.compile(r"(?:,\s++|\s(?=[*_=~]))(?=[^,]*+\Z)")
# In "Cog - GM: a fake", the dash belongs to the secret.
_DASH_BEFORE = re.compile(r"(?<=[^\s>-])(?: -{1,3}| ?[–—]) *\Z")
_QUOTATION = re.compile(r"[*_\s]*+[\"“‘'«„]")
_SPEAKER = re.compile(r"\n[>*_ -]*+(?![GD]M\b)[A-Z][\w *]{0,20}:")
_MAX_LABEL_WORD_COUNT = 8
_ASIDE_START_WORD_COUNT = 4
_MAX_TAIL_LENGTH = 60
_CELL_SOURCES = (Source.WORDS, Source.PROMPTS, Source.INVENTIONS)


def _match_brackets(text: str) -> dict[int, int]:
    """Return the end offset of each closed bracket pair in `text`, by its start offset."""
    end_offsets = {}
    stacks: dict[bool, list[int]] = {True: [], False: []}
    for bracket in re.finditer(r"[()\[\]]", text):
        stack = stacks[bracket[0] in "()"]
        if bracket[0] in "([":
            stack.append(bracket.start())
        elif stack:
            end_offsets[stack.pop()] = bracket.end()
    return end_offsets


class _LabelPass:
    def __init__(self, scan: Scan, enclosed_only: bool, is_dialogue: bool) -> None:
        self._scan, self._text = scan, scan.text
        self._enclosed_only, self._is_dialogue = enclosed_only, is_dialogue
        self._bracket_ends = _match_brackets(scan.text)
        # The start offsets of the closed brackets that contain the current token.
        self._open_brackets: list[int] = []
        # Tokens before this offset are in text that is already secret.
        self._resume_offset = 0

    def run(self) -> None:
        label_start, previous = 0, "line"
        for token in _TOKEN.finditer("\n" + self._text):
            kind, start, end = str(token.lastgroup), token.start() - 1, token.end() - 1
            if kind == "ignored":
                continue
            while self._open_brackets and self._bracket_ends[self._open_brackets[-1]] <= start:
                self._open_brackets.pop()
            if start >= self._resume_offset - 1:
                if kind in ("colon", "dash") and previous == "open":
                    self._handle_aside(label_start - 1, self._text[label_start:start], kind)
                elif not self._enclosed_only:
                    self._handle_token(kind, start, end, label_start)
            if kind == "open" and start in self._bracket_ends:
                self._open_brackets.append(start)
            # A line break between an opening bracket and its label is only spacing.
            if not (kind == "line" and previous == "open" and start - label_start < 2):
                label_start, previous = end, kind
            if kind == "close" and self._text[end : end + 1] in (":", "*", "]"):
                label_start = self._get_clause_start(start, label_start)

    def _get_clause_start(self, offset: int, default: int) -> int:
        """Return the start of a label such as "Notes (GM)", whose bracket closes at `offset`."""
        line_start = self._scan.get_line_range(offset)[0]
        is_short = offset - line_start <= _MAX_TAIL_LENGTH and line_start >= self._resume_offset
        return line_start if is_short else default

    def _handle_token(self, kind: str, start: int, end: int, label_start: int) -> None:
        if kind in ("colon", "dash"):
            self._handle_lead_in(max(label_start, self._resume_offset), start, end, kind)
        elif kind == "tag":
            tag = self._text[start + 1 : end]
            self._remove(0, None, self._scan.classify(tag, LabelKind.TAG, start))
        elif kind == "open":
            self._handle_unlabelled_aside(start)
        elif kind in ("line", "sentence"):
            self._handle_emphasized_label(end, kind)

    def _remove(self, start: int, end: int | None, classification: Classification) -> None:
        if self._scan.remove(start, end, classification):
            self._resume_offset = len(self._text) + 1 if end is None else end

    def _classify(self, label: str, kind: LabelKind, offset: int, delimiter: str) -> Classification:
        """Classify a `label` before a colon or a dash. "GM - Sam" may only name the GM."""
        if delimiter != "colon" and normalize_label(label) in lexicon.GM_ABBREVIATIONS:
            return self._scan.classify_uncertain(label, kind, offset)
        if len(label.split()) > _MAX_LABEL_WORD_COUNT:
            return Classification.PUBLIC
        return self._scan.classify(label, kind, offset)

    def _handle_aside(self, start: int, label: str, delimiter: str) -> None:
        """Handle "(label: text)", whose bracket opens at `start`."""
        scan, end = self._scan, self._bracket_ends.get(start)
        if self._text.startswith(("[!", "[^"), start):
            return
        is_legacy = scan.redactor.source in _CELL_SOURCES and delimiter == "colon"
        if is_legacy and normalize_label(label) in lexicon.LEGACY_ASIDE_LABELS:
            classification = scan.classify_uncertain(label, LabelKind.ASIDE, start)
        elif end is None and is_explicit(label, LabelKind.ASIDE):
            classification = scan.classify_excerpt("an unclosed aside", start)
        else:
            classification = self._classify(label, LabelKind.ASIDE, start, delimiter)
        if end and self._text[start] == "[":
            if start and self._text[start - 1] == "[" and self._text.startswith("]", end):
                start, end = start - 1, end + 1
            elif self._text.startswith("(", end):
                end = self._bracket_ends.get(end, end)
        self._remove(start, end, classification)

    def _handle_unlabelled_aside(self, start: int) -> None:
        """Handle "(GM only)", which marks the text around it, and "(secretly a spy)"."""
        content = _ASIDE_CONTENT.match(self._text, start + 1)
        if not content or not (end := self._bracket_ends.get(start)) or content[0][0] in "!^":
            return
        is_link = self._text[start] == "[" and self._text[end : end + 1] in ("(", "[", "]")
        first_clause, *other_clauses = _LABEL_BOUNDARY.split(content[0].strip())
        words = first_clause.split()
        is_before_delimiter = not other_clauses and self._text[content.end()] not in "()[]"
        has_label = is_before_delimiter and len(words) <= _MAX_LABEL_WORD_COUNT
        if is_link or has_label:
            return
        label = " ".join(words[:_MAX_LABEL_WORD_COUNT])
        if content.end() == end - 1 and not other_clauses and is_marker(label):
            classification = self._scan.classify_uncertain(label, "marked text", start)
            self._remove(0, None, classification)
        elif self._scan.redactor.is_hidden(label) or has_sensitive_word(
            " ".join(words[:_ASIDE_START_WORD_COUNT])
        ):
            self._remove(start, end, self._scan.classify_uncertain(label, LabelKind.ASIDE, start))

    def _handle_emphasized_label(self, offset: int, previous: str) -> None:
        """Handle "**GM note** text", where emphasis takes the role of the colon."""
        start = self._skip_line_prefix(offset, min(offset + 20, len(self._text)))
        if not (match := _EMPHASIZED.match(self._text, start)):
            return
        label = match[2]
        is_whole_line = previous == "line" and self._text[match.end() : match.end() + 1] in "\r\n"
        if is_whole_line or label.endswith(".") or is_marker(label) or has_gm_word(label):
            classification = self._classify(label, LabelKind.LEAD_IN, start, "emphasis")
            self._remove_passage(start, classification)

    def _skip_line_prefix(self, start: int, end: int) -> int:
        prefix = _LINE_PREFIX.match(self._text, start, end)
        return prefix.end() if prefix else start

    def _handle_lead_in(self, start: int, end: int, content_start: int, delimiter: str) -> None:
        """Handle "label: text", whose label lies between `start` and `end`."""
        scan = self._scan
        start = self._skip_line_prefix(start, end)
        tail_start = max(start, end - _MAX_TAIL_LENGTH)
        for tail in _LABEL_TAIL.finditer(self._text, tail_start, end):
            if is_explicit(self._text[tail.end() : end], LabelKind.LEAD_IN):
                start = tail.end()
                break
        if not (label := clean_label(self._text[start:end])):
            return
        is_speaker = normalize_label(label) in lexicon.GM_ABBREVIATIONS and (
            self._is_dialogue
            or _QUOTATION.match(self._text, content_start)
            or scan.search(_SPEAKER, content_start)
        )
        if is_speaker:
            classification = scan.classify_uncertain(label, "a note or a line of dialogue", start)
        elif len(words := label.split()) <= _MAX_LABEL_WORD_COUNT:
            classification = self._classify(label, LabelKind.LEAD_IN, start, delimiter)
        elif delimiter == "colon" and any(is_marker(" ".join(words[-n:])) for n in (1, 2, 4)):
            label = " ".join(words[-_MAX_LABEL_WORD_COUNT:])
            classification = scan.classify_uncertain(label, LabelKind.LEAD_IN, start)
        else:
            return
        self._remove_passage(start, classification)

    def _remove_passage(self, start: int, classification: Classification) -> None:
        """Remove from the label at `start` to the end of its bracket, its bullet or the text."""
        if not classification.is_withheld:
            return
        end = None
        line_start, line_end = self._scan.get_line_range(start)
        # Release 1.2.0 withheld the rest of a cell, even beyond a bracket.
        if self._open_brackets and self._scan.redactor.source not in _CELL_SOURCES:
            end = self._bracket_ends[self._open_brackets[-1]] - 1
        elif bullet := _BULLET.match(self._text, line_start):
            last_characters = self._text[max(start, line_end - 20) : line_end]
            introduces_list = last_characters.rstrip(string.whitespace + "*_").endswith(":")
            next_bullet = self._scan.search(_BULLET, line_end)
            is_whole_item = (
                start - bullet.end() < 4 and not self._text[bullet.end() : start].strip()
            )
            if is_whole_item:
                start = line_start
                end = next_bullet.start() if next_bullet and not introduces_list else None
        if dash := _DASH_BEFORE.search(self._text, max(start - 8, line_start), start):
            start = dash.start()
        self._remove(start, end, classification)


def find_labels(scan: Scan, enclosed_only: bool, is_dialogue: bool) -> None:
    """Remove the labelled passages of `scan`. With `enclosed_only`, only "(label: text)"."""
    _LabelPass(scan, enclosed_only, is_dialogue).run()
