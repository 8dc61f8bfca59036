"""Obsidian's additions to Markdown: wikilinks, highlights, block ids and callout markers.

Comments (`%%...%%`) are secret markers, so the `redaction` package removes them.
"""

import re

lazy from markdown_it import MarkdownIt
lazy from markdown_it.rules_inline import StateInline

# In a table, the "|" before the alias is escaped with a backslash.
WIKILINK = re.compile(
    r"(?P<embed>!?)\[\[(?P<target>[^\[\]|\n]{1,300}?)(?:\\?\|(?P<alias>[^\[\]\n]{0,300}))?\]\](?!\()"
)
HIGHLIGHT = re.compile(r"(?<![\\=])==(?=[^\s=])([^=\n]{1,500})(?<=\S)==")
BLOCK_ID = re.compile(r"(?:^|\s)\^[A-Za-z0-9-]+$")
CALLOUT = re.compile(r"\[!(?P<kind>[^\]\n]++)\][+-]?(?P<title>.*)\n?")


def escape_wikilink_pipes(row: str) -> str:
    """Return the table `row` with the "|" in each wikilink escaped, so that it ends no cell."""
    return WIKILINK.sub(lambda link: re.sub(r"\\?\|", r"\\|", link[0]), row)


def strip_inline_syntax(text: str) -> str:
    """Return `text` with wikilinks and highlights as their plain text, and without embeds."""

    def get_link_text(link: re.Match[str]) -> str:
        return "" if link["embed"] else link["alias"] or re.split("[/#]", link["target"])[-1]

    return HIGHLIGHT.sub(r"\1", WIKILINK.sub(get_link_text, text))


def _parse_wikilink(state: StateInline, silent: bool) -> bool:
    match = WIKILINK.match(state.src, state.pos, state.posMax)
    if not match or state.linkLevel:
        return False
    if not silent:
        target, alias = match["target"].strip(), (match["alias"] or "").strip()
        link = state.push("link_open", "a", 1)
        link.attrs["href"] = target
        link.meta = {"is_wikilink": True, "is_embed": bool(match["embed"]), "alias": alias}
        default_text = target.partition("#^")[0].strip("#").replace("#", " › ")
        state.push("text", "", 0).content = alias or default_text
        state.push("link_close", "a", -1)
    state.pos = match.end()
    return True


def _parse_highlight(state: StateInline, silent: bool) -> bool:
    if not (match := HIGHLIGHT.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        outer_end = state.posMax
        state.push("mark_open", "mark", 1)
        state.pos, state.posMax = match.span(1)
        state.md.inline.tokenize(state)
        state.push("mark_close", "mark", -1)
        state.posMax = outer_end
    state.pos = match.end()
    return True


def obsidian_plugin(parser: MarkdownIt) -> None:
    """Add inline rules for `[[page|alias]]`, `![[image]]` and `==highlight==` to `parser`."""
    parser.inline.ruler.before("link", "wikilink", _parse_wikilink)
    parser.inline.ruler.before("emphasis", "highlight", _parse_highlight)
