"""Parse a campaign's page into tokens that contain no secrets and no plug-in code."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from markdown_it.token import Token

from tinkerpress.campaign.front_matter import parse_front_matter
from tinkerpress.campaign.page_files import MAX_PAGE_MEGABYTES
from tinkerpress.errors import create_error
from tinkerpress.formats import brackets, obsidian
from tinkerpress.formats.files import read_text
from tinkerpress.formats.source_text import SourceText
from tinkerpress.redaction import Classification, Location, Redactor
from tinkerpress.redaction.markdown_blocks import redact_blocks

from . import dialects
from .markdown import MARKDOWN, parse_inline_content
from .page_limits import check_nesting_level, check_text_limits
from .plugin_code import TEMPLATER_COMMAND, strip_plugin_code
from .prose import make_heading_id

_ADMONITION_OPTION = re.compile(
    r"(title|collapse|icon|color|metadata):[ \t]*(.*)\n?", re.IGNORECASE
)
_FOOTNOTE_REFERENCE = re.compile(r"\[\^([^\[\]\s]+)\]")
# The line lengths at which an editor wraps prose.
_WRAPPED_LINE_LENGTHS = range(60, 121)


class ParsedPage(NamedTuple):
    tokens: list[Token]
    # From the front matter.
    title: str = ""
    withheld_heading_ids: frozenset[str] = frozenset()
    plugin_code_lines: tuple[int, ...] = ()


def _make_paragraph(content: str, row: int) -> list[Token]:
    return [
        Token("paragraph_open", "p", 1, map=[row, row + 1], block=True),
        Token("inline", "", 0, map=[row, row + 1], content=content, children=[]),
        Token("paragraph_close", "p", -1, block=True),
    ]


def _split_callout_titles(tokens: list[Token]) -> list[Token]:
    """Return `tokens` with the `[!type] Title` line of each callout as a paragraph of its own."""
    result: list[Token] = []
    for token in tokens:
        opens_quote = [t.type for t in result[-2:]] == ["blockquote_open", "paragraph_open"]
        match = obsidian.CALLOUT.match(token.content) if opens_quote else None
        if match and token.map and (body := token.content[match.end() :]):
            result[-1:-1] = _make_paragraph(match[0].strip(), token.map[0])
            token.content = body
            token.map = result[-1].map = [token.map[0] + 1, token.map[1]]
        result.append(token)
    return result


def _format_callouts(tokens: list[Token]) -> None:
    """Give each callout its class, and replace its `[!type] Title` line with the title."""
    for quote, paragraph, inline in zip(tokens, tokens[1:], tokens[2:], strict=False):
        is_quoted = (quote.type, paragraph.type) == ("blockquote_open", "paragraph_open")
        if is_quoted and (match := obsidian.CALLOUT.match(inline.content)):
            quote.attrs["class"], paragraph.attrs["class"] = "callout", "callout-title"
            kind = "" if quote.meta.get("is_container") else match["kind"].partition("|")[0]
            inline.content = match["title"].strip() or kind.capitalize()


def _remove_unused_footnotes(tokens: list[Token], env: dict[str, Any]) -> list[Token]:
    """Return `tokens` without the footnotes that no public text refers to, directly or not."""
    definitions: dict[str, list[Token]] = {}
    body: list[Token] = []
    destinations = [body]
    for token in tokens:
        if token.type == "footnote_reference_open":
            destinations.append(definitions.setdefault(token.meta["label"], []))
        destinations[-1].append(token)
        if token.type == "footnote_reference_close":
            destinations.pop()
    labels = env.get("footnotes", {}).get("refs", {})
    withheld = {key[1:] for key in labels} - definitions.keys()
    # A referenced definition is appended to `body`, so its own references are followed too.
    index = 0
    while index < len(body):
        if (token := body[index]).type == "inline":
            for label in _FOOTNOTE_REFERENCE.findall(token.content):
                body += definitions.pop(label, ())
            token.content = _FOOTNOTE_REFERENCE.sub(
                lambda match: "" if match[1] in withheld else match[0], token.content
            )
        index += 1
    return body


def _keep_line_breaks(inline: Token) -> None:
    """Make each line break of `inline` visible, as Obsidian does, unless an editor wrapped it."""
    lines = inline.content.split("\n")
    is_wrapped = all(len(line) in _WRAPPED_LINE_LENGTHS for line in lines[:-1]) and any(
        line.lstrip()[:1].islower() for line in lines[1:]
    )
    for child in inline.children or ():
        if child.type == "softbreak" and not is_wrapped:
            child.type = "hardbreak"


def _remove_empty_blocks(tokens: list[Token]) -> list[Token]:
    """Return `tokens` without the paragraphs, headings and quotations that have no content."""
    result: list[Token] = []
    for token in tokens:
        if token.type in ("paragraph_close", "heading_close") and not result[-1].children:
            del result[-2:]
        elif token.type == "blockquote_close" and result[-1].type == "blockquote_open":
            result.pop()
        else:
            result.append(token)
    return result


class _PageParser:
    def __init__(
        self, path: Path, redactor: Redactor, fill_placeholders: Callable[[str, int], str]
    ) -> None:
        self._path, self._redactor, self._fill_placeholders = path, redactor, fill_placeholders
        self._env: dict[str, Any] = {}
        self._plugin_code_lines: list[int] = []
        self._has_ambiguous_range = self._is_homebrewery = False

    def _preprocess(self, source: SourceText) -> SourceText:
        """Return `source` without the markers that can span blocks, and in the parser's syntax."""
        location = Location(str(self._path), source.line_numbers[0])
        spans = self._redactor.redact(source.text, location, enclosed_only=True).spans
        # An ambiguous range stays, so that its labels are classified. `parse` then drops the page.
        secrets = [span[:2] for span in spans if span.classification is Classification.SECRET]
        self._has_ambiguous_range |= len(secrets) < len(spans)
        source = source.delete_spans(secrets)
        commands = [match.span() for match in source.find_matches(TEMPLATER_COMMAND)]
        self._plugin_code_lines += [source.get_line_number(start) for start, _ in commands]
        source = source.delete_spans(commands)
        self._is_homebrewery |= dialects.is_homebrewery(source)
        source = dialects.normalize_containers(dialects.normalize_syntax(source))
        return dialects.strip_homebrewery_layout(source) if self._is_homebrewery else source

    def _parse_blocks(self, source: SourceText, base_level: int = 0) -> Iterator[Token]:
        """Yield the block tokens of `source`, with source maps that refer to the file.

        Containers and admonition fences become Obsidian callouts.
        """
        source = self._preprocess(source)
        lines, numbers = source.text.split("\n"), source.line_numbers
        tokens: list[Token] = []
        MARKDOWN.block.parse(source.text, MARKDOWN, self._env, tokens)
        for token in tokens:
            start = token.map[0] if token.map else 0
            token.level += base_level
            if token.type == "fence" and token.map:
                line_count = len(token.content.removesuffix("\n").split("\n"))
                token.meta["is_unclosed"] = token.map[1] - start <= line_count + 1
            if token.map:
                token.map = [numbers[start] - 1, numbers[start]]
                check_nesting_level(token.level, self._path, numbers[start])
            if token.type == "fence" and token.info.strip().lower().startswith("ad-"):
                yield from self._parse_admonition(token)
                continue
            if token.type == "tr_open":
                token.content = lines[start]
            elif token.type.startswith("container_"):
                token.type = "blockquote_open" if token.nesting > 0 else "blockquote_close"
                token.tag, token.meta = "blockquote", {"is_container": True}
            yield token
            if token.meta.get("is_container") and token.map:
                kind, _, title = token.info.strip().replace("]", "").partition(" ")
                yield from _make_paragraph(f"[!{kind}] {title}", token.map[0])

    def _parse_admonition(self, fence: Token) -> Iterator[Token]:
        """Yield a callout for the Admonition plug-in's `fence`."""
        kind, _, title = fence.info.strip()[len("ad-") :].replace("]", "").partition(" ")
        offset = 0
        while option := _ADMONITION_OPTION.match(fence.content, offset):
            title = option[2] if option[1].lower() == "title" else title
            offset = option.end()
        row = fence.map[0] if fence.map else 0
        title = self._redactor.redact(
            title, Location(str(self._path), row + 1), enclosed_only=True
        ).public
        yield Token("blockquote_open", "blockquote", 1, map=fence.map, block=True)
        yield from _make_paragraph(f"[!{kind or 'note'}] {title}", row)
        if text := fence.content[offset:].removesuffix("\n"):
            first_line = row + 2 + fence.content.count("\n", 0, offset)
            numbers = range(first_line, first_line + text.count("\n") + 1)
            yield from self._parse_blocks(SourceText(text, numbers), fence.level + 1)
        yield Token("blockquote_close", "blockquote", -1, block=True)

    def parse(self) -> ParsedPage:
        file, text = str(self._path), read_text(self._path, MAX_PAGE_MEGABYTES)
        front_matter = parse_front_matter(text, self._path)
        body, first_line = text[front_matter.length :], text.count("\n", 0, front_matter.length) + 1
        source = SourceText(body, range(first_line, first_line + body.count("\n") + 1))
        all_tokens = _split_callout_titles(list(self._parse_blocks(source)))
        tokens = redact_blocks(all_tokens, self._redactor, file)
        tokens = [] if self._has_ambiguous_range else tokens
        public_ids = set(map(id, tokens))
        heading_ids = set()
        for index, token in enumerate(all_tokens):
            if token.type == "definition" and id(token) not in public_ids:
                self._env["references"].pop(token.meta["id"], None)
            elif token.type == "heading_open" and id(token) not in public_ids:
                heading_ids.add(make_heading_id(all_tokens[index + 1].content))
        tokens = self._parse_inline(_remove_unused_footnotes(tokens, self._env))
        title = self._redactor.redact(front_matter.title, Location(file, 1), enclosed_only=True)
        plugin_code_lines = tuple(sorted(self._plugin_code_lines))
        return ParsedPage(tokens, title.public, frozenset(heading_ids), plugin_code_lines)

    def _parse_inline(self, tokens: list[Token]) -> list[Token]:
        """Return the public block `tokens` with their inline content parsed."""
        _format_callouts(tokens)
        for token in tokens:
            if token.type == "inline" and self._is_homebrewery:
                token.content = re.sub(" ?:: ?", " ", token.content)  # a definition list
            if token.map and token.content:
                token.content = self._fill_placeholders(token.content, token.map[0] + 1)
        try:
            tokens = parse_inline_content(tokens, self._env)
        except brackets.BracketLimitError as error:
            raise create_error(
                brackets.ERROR_MESSAGE, brackets.ERROR_HINT, self._path, error.row + 1
            ) from None
        tokens = _remove_empty_blocks(list(strip_plugin_code(tokens, self._plugin_code_lines)))
        check_text_limits(tokens, self._path)
        for token in tokens:
            _keep_line_breaks(token)
        return tokens


def parse_page(
    path: Path, redactor: Redactor, fill_placeholders: Callable[[str, int], str]
) -> ParsedPage:
    """Parse the page in `path`. Raise a UserError if it exceeds a limit.

    `fill_placeholders` receives each public text and its line number, and returns the new text.
    """
    return _PageParser(path, redactor, fill_placeholders).parse()
