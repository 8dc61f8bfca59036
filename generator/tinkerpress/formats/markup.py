"""Conversion between plain text and the Markdown or HTML that is pasted into table cells."""

import re
from functools import cache

lazy from markdown_it import MarkdownIt

from tinkerpress.formatting import escape_markdown

from .obsidian import strip_inline_syntax

_MAYBE_MARKUP = re.compile(r"[*_`\\\[<]|&#?\w+;|==|\{@|^#", re.MULTILINE)
_BLOCK_TAGS = "p|br|hr|div|section|article|blockquote|ul|ol|li|dl|dt|dd|table|tr|caption|h[1-6]"
_INLINE_TAGS = "a|b|i|u|em|strong|span|font|small|big|mark|code|abbr|img|thead|tbody|tfoot|td|th"
# Any other tag stays, since "<target>" may be a placeholder and "<del>" changes the meaning.
_KNOWN_TAG = re.compile(rf"(?i)</?(?:(?P<block>{_BLOCK_TAGS})|(?P<inline>{_INLINE_TAGS}))[\s/>]")
# Rolls and links of virtual tabletops. The first group that matches is the text that they display.
_TABLETOP_SYNTAX = re.compile(
    r"(?:\[\[/[^\[\]\n]{1,200}\]\]|@\w+\[[^\[\]\n]{1,200}\])\{([^{}\n]{1,200})\}"
    r"|\[\[/(?:r|roll|damage) ([^\[\]#\n]{1,200})[^\[\]\n]{0,200}\]\]"
    r"|\[\[(\d*d\d[^\[\]\n]{0,200})\]\]"
    r"|\{@(?:dice|damage|spell|item|creature|condition|skill|action|sense|[bi]) "
    r"([^{}|\n]{1,200}+)[^{}\n]{0,200}\}"
)
# CommonMark would read "2d6*10 or 1d4*5" as emphasis, and join the numbers.
_MULTIPLICATION_SIGN = re.compile(r"(?<=[^\W_]|\))\*(?=[\d(])|(?<=\d)\*(?=\w)")


@cache
def _get_parser() -> MarkdownIt:
    return MarkdownIt("commonmark")


def _convert_tag(tag: str) -> str:
    if not (known := _KNOWN_TAG.match(tag)):
        return tag
    if known["block"]:
        return "\n"
    return " " if known["inline"].lower() in ("td", "th") else ""


def strip_markup(text: str) -> str:
    """Return the text that the Markdown or HTML `text` displays, with its line breaks.

    Redact `text` first: this removes the tags that mark a secret, but not their content.
    """
    if not _MAYBE_MARKUP.search(text):
        return text
    text = _TABLETOP_SYNTAX.sub(lambda match: match[match.lastindex or 0].strip(), text)
    text = re.sub(r"(?m)^#{1,6} (?!\d)", "", strip_inline_syntax(text))
    parts = []
    for token in (
        _get_parser().parseInline(_MULTIPLICATION_SIGN.sub("&#42;", text))[0].children or ()
    ):
        if token.type == "html_inline":
            parts.append(_convert_tag(token.content))
        elif token.type in ("softbreak", "hardbreak"):
            parts.append("\n")
        elif token.type == "code_inline":
            parts.append(token.content.replace("&#42;", "*"))
        elif token.type != "image":
            parts.append(token.content)
    return "".join(parts).strip()


def escape_obsidian_text(text: str) -> str:
    """Return `text` escaped so that Markdown, with Obsidian's additions, displays it unchanged."""
    return re.sub(r"[%^]|=(?==)|(?<==)=", r"\\\g<0>", escape_markdown(text))
