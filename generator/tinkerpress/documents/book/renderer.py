"""Render Markdown tokens as blocks of a book, with page references and fitted tables."""

import re
from collections.abc import Iterator
from itertools import count, pairwise
from typing import NamedTuple

from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict
from markupsafe import Markup, escape

from tinkerpress.formatting import insert_no_break_spaces
from tinkerpress.rendering.links import EXTERNAL_SCHEMES
from tinkerpress.rendering.markdown import MARKDOWN
from tinkerpress.rendering.prose import get_plain_text
from tinkerpress.rendering.prose_html import Renderer, Tokens

from .grids import Cell
from .links import BookRenderContext
from .typesetter import Typesetter, render_macro

# Sizes are estimates of the number of characters that would fill the same space.
_ROW_SIZE, _IMAGE_SIZE, _MAX_TABLE_INTRO_SIZE = 80, 1200, 230
# The space before a paragraph's last word, if that is too short for a line of its own.
_WIDOW_SPACE = re.compile(r" (?=\S{1,6}$)")
# WeasyPrint visits every inline element of a block for each of its lines, so a paragraph with
# more tokens than this is continued in a new block.
_MAX_BLOCK_TOKENS = 1000
_BLOCK_BREAK = '<span style="display: block"></span>'
_PUNCTUATION = (".", ",", ";", ":")


class Block(NamedTuple):
    """A paragraph, heading, list or figure."""

    html: Markup
    size: int
    is_figure: bool = False


class _BookRenderer(Renderer):
    """markdown-it calls each public method for the tokens of that type."""

    def __init__(self, context: BookRenderContext, typesetter: Typesetter) -> None:
        self._context, self._typesetter = context, typesetter
        # The item numbers of each open list, or None if it has bullets.
        self._list_counters: list[Iterator[int] | None] = []
        self._link_target = self._link_url = self._moved_punctuation = ""
        self._last_paragraph_token: Token | None = None
        super().__init__()

    def render_tokens(self, tokens: Tokens) -> Markup:
        return Markup(self.render(tokens, MARKDOWN.options, {"page_context": self._context}))

    def renderInline(self, tokens: Tokens, options: OptionsDict, env: EnvType) -> str:
        blocks, start = [], 0
        for index, token in enumerate(tokens):
            starts_with_space = token.type == "softbreak" or token.content.startswith(" ")
            if index - start >= _MAX_BLOCK_TOKENS and token.level == 0 and starts_with_space:
                blocks.append(super().renderInline(tokens[start:index], options, env))
                start = index
        return _BLOCK_BREAK.join([*blocks, super().renderInline(tokens[start:], options, env)])

    def heading_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        meta = tokens[idx].meta
        heading = self._context.record_heading(meta["text"], meta["level"], meta["id"])
        env["closing"] = f"</h{heading.level}>\n"
        return f'<h{heading.level} id="{heading.id}">'

    def paragraph_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        inline = tokens[idx + 1]
        if inline.children and len(inline.content) > _ROW_SIZE // 2:
            self._last_paragraph_token = inline.children[-1]
        return self.renderToken(tokens, idx, options, env)

    def link_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        self._link_target = tokens[idx].meta["target"]
        self._link_url = self._context.get_url(self._link_target)
        return super().link_open(tokens, idx, options, env)

    def link_close(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        target, url = self._link_target, self._link_url
        if url.startswith(EXTERNAL_SCHEMES) and tokens[idx - 1].content not in url:
            return f"{render_macro('render_url', url)}</a>"
        if target.partition("#")[0].removesuffix(".html") in self._typesetter.omitted_pages:
            return f"{render_macro('render_rulebook_note')}</a>"
        if not url and target and self._context.site.resolve_target(target):
            return f"{render_macro('render_omission_note')}</a>"
        if not url.startswith("#"):
            return "</a>"
        # A slot is wider than a short number, so the punctuation that follows it moves inside.
        following = tokens[min(idx + 1, len(tokens) - 1)]
        if following.type == "text" and following.content.startswith(_PUNCTUATION):
            self._moved_punctuation = following.content[0]
        return f"{self._context.render_reference(url, self._moved_punctuation)}</a>"

    def text(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        text = insert_no_break_spaces(tokens[idx].content.removeprefix(self._moved_punctuation))
        self._moved_punctuation = ""
        self._typesetter.record_daggers(text)
        if tokens[idx] is self._last_paragraph_token:
            text = _WIDOW_SPACE.sub("\N{NO-BREAK SPACE}", text)
        # WeasyPrint wraps a word early if a line is full except for a space before an element.
        if text.endswith(" ") and idx + 1 < len(tokens):
            return f"{self._render_text(text[:-1], tokens[idx])}<span> </span>"
        return self._render_text(text, tokens[idx])

    def _render_text(self, text: str, token: Token) -> str:
        """Escape `text`, and put an anchor on any glossary term that `token` defines."""
        for definition in self._context.definitions:
            if definition.token is token:
                match = definition.pattern.search(text)
                start, end = match.span() if match else (0, len(text))
                anchor = self._context.get_term_url(definition.term).removeprefix("#")
                parts = text[:start], text[start:end], text[end:]
                return str(render_macro("render_term", *parts, anchor))
        return str(escape(text))

    # WeasyPrint would paint its own markers after the page's text, out of reading order.
    def bullet_list_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        self._list_counters.append(None)
        return "<ul>"

    def ordered_list_open(
        self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType
    ) -> str:
        self._list_counters.append(count(int(tokens[idx].attrs.get("start", 1))))
        return "<ol>"

    def bullet_list_close(
        self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType
    ) -> str:
        return "</ol>" if self._list_counters.pop() else "</ul>"

    ordered_list_close = bullet_list_close

    def list_item_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        counter = self._list_counters[-1]
        return f'<li data-number="{next(counter)}">' if counter else "<li>"

    def grid(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        rows: list[list[Cell]] = []
        for opening, token in pairwise(tokens[idx].meta["tokens"]):
            if token.type == "tr_open":
                rows.append([])
            elif token.type == "inline":
                html, text = (
                    self.render_tokens([token]),
                    insert_no_break_spaces(get_plain_text(token)),
                )
                is_number = opening.attrs.get("style") == "text-align:right"
                has_markup = any(child.type != "text" for child in token.children)
                # Markdown cannot group columns, so a heading's last word stands in for its group.
                rows[-1].append(Cell(html, text, is_number, has_markup, text.rpartition(" ")[2]))
        return str(render_macro("render_grids", self._typesetter.fit_table(rows)))

    def figure(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        meta, typesetter = tokens[idx].meta, self._typesetter
        view, kind, key = meta["view"], meta["kind"], meta["key"]
        anchor = self._context.register_id(meta["id"])
        if original := typesetter.figures.get((view.id, kind, key)):
            return str(render_macro("render_figure_reference", anchor, *original))
        if kind == "table":
            caption = view.tables[key].title
            html = typesetter.render_table(view, key, anchor, meta.get("rows"))
        else:
            caption = view.diagrams[key].diagram.title
            html = typesetter.render_diagram(view, key, anchor)
        typesetter.figures[view.id, kind, key] = anchor, caption
        return str(html)


def _collapse_tables(tokens: Tokens) -> Iterator[Token]:
    """Yield `tokens` with each table as one "grid" token, since its cells are measured together."""
    remaining = iter(tokens)
    for token in remaining:
        if token.type == "table_open":
            table = [token]
            while table[-1].type != "table_close":
                table.append(next(remaining))
            yield Token("grid", "", 0, meta={"tokens": table})
        else:
            yield token


def _estimate_size(token: Token) -> int:
    if token.type == "grid":
        table = token.meta["tokens"]
        return sum(_ROW_SIZE if each.type == "tr_open" else _estimate_size(each) for each in table)
    if token.type == "figure" and token.meta["kind"] == "table":
        return _ROW_SIZE * len(token.meta["view"].get_figure(token.meta["key"]).rows)
    if token.type == "figure" or any(child.type == "image" for child in token.children or ()):
        return _IMAGE_SIZE
    return len(token.content) + _ROW_SIZE // 2 if token.content else 0


def _split_blocks(tokens: Tokens) -> Iterator[list[Token]]:
    """Yield the tokens of each top-level block."""
    block, depth = [], 0
    for token in _collapse_tables(tokens):
        block.append(token)
        depth += token.nesting
        if depth == 0:
            yield block
            block = []


def render_blocks(
    tokens: Tokens, context: BookRenderContext, typesetter: Typesetter
) -> list[Block]:
    """Render the Markdown `tokens` as top-level blocks."""
    renderer, groups = _BookRenderer(context, typesetter), list(_split_blocks(tokens))
    blocks = [
        Block(
            renderer.render_tokens(each), sum(map(_estimate_size, each)), each[0].type == "figure"
        )
        for each in groups
    ]
    # A heading with only a sentence under it stays with the table that they introduce.
    for index in range(1, len(blocks) - 1):
        before, block, after = groups[index - 1][0], blocks[index], groups[index + 1][0]
        is_table = after.type == "grid" or after.meta.get("kind") == "table"
        if before.type == "heading_open" and is_table and block.size <= _MAX_TABLE_INTRO_SIZE:
            blocks[index] = block._replace(html=render_macro("render_table_intro", block.html))
    return blocks
