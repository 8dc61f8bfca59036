"""The Markdown parser: CommonMark with tables, footnotes and Obsidian's syntax, and no raw HTML."""

import re
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.footnote import footnote_plugin

from tinkerpress.formats import brackets, obsidian

_LINE_BREAK_TAG = re.compile(r"<br ?/?>", re.IGNORECASE)
_TASK_MARKER = re.compile(r"\[([ xX])\] ")


def _parse_line_break_tag(state: StateInline, silent: bool) -> bool:
    """Parse <br>, the only supported HTML tag: a table cell has no other line break."""
    if not (match := _LINE_BREAK_TAG.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("hardbreak", "br", 0).markup = match[0]
    state.pos = match.end()
    return True


def _clean_paragraphs(state: StateCore) -> None:
    """Remove Obsidian's block ids, and replace each task marker with a ballot box."""
    for index, token in enumerate(state.tokens):
        if token.type == "inline" and state.tokens[index - 1].type == "paragraph_open":
            token.content = obsidian.BLOCK_ID.sub("", token.content)
            task = _TASK_MARKER.match(token.content)
            if task and state.tokens[index - 2].type == "list_item_open":
                token.content = ("☐ " if task[1] == " " else "☑ ") + token.content[task.end() :]


def _simplify_footnotes(state: StateCore) -> None:
    """Make the footnotes an ordered list, and drop back references and link definitions."""
    state.tokens = [t for t in state.tokens if t.type not in ("footnote_anchor", "definition")]
    for token in state.tokens:
        if token.type.startswith("footnote_"):
            token.tag = "ol" if "block" in token.type else "li"
        if token.type == "footnote_block_open":
            token.attrs["class"] = "footnotes"


# Redaction needs link definitions as tokens, to remove those in secret sections.
MARKDOWN = MarkdownIt("js-default", {"inline_definitions": True})
MARKDOWN.use(footnote_plugin).use(brackets.bracket_limit_plugin).use(obsidian.obsidian_plugin)
MARKDOWN.use(container_plugin, "box", validate=lambda info, marker: bool(info.strip()))
MARKDOWN.inline.ruler.before("autolink", "line_break_tag", _parse_line_break_tag)
MARKDOWN.core.ruler.before("inline", "clean_paragraphs", _clean_paragraphs)
MARKDOWN.core.ruler.after("footnote_tail", "simplify_footnotes", _simplify_footnotes)


def parse_inline_content(blocks: list[Token], env: dict[str, Any]) -> list[Token]:
    """Finish parsing the block tokens `blocks`, with the link and footnote definitions in `env`."""
    state = StateCore("", MARKDOWN, env, blocks)
    MARKDOWN.core.process(state)
    return state.tokens
