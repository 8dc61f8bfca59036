"""Remove the code of Obsidian plug-ins, which only Obsidian can run."""

import re
from collections.abc import Iterator

from markdown_it.token import Token

from tinkerpress.formats.source_text import compile_outside_code

TEMPLATER_COMMAND = compile_outside_code(r"<%(?s:(?!<%).)*?%>")
_FENCE_LANGUAGE = re.compile(
    r"(?:dataview|datacore|meta-bind|statblock|js-engine|encounter|leaflet|zoommap|button|query"
    r"|tasks|base|calendarium|chronos|timeline|aat-|mermaid|chart|tracker|folder-?overview|ccard"
    r"|custom-frames|compressed-json|iron-vault|pf2e-stats|daggerheart|table-of-contents|toc)"
    r"(?:jsx?|s)?\b"
)
_INLINE_CODE = re.compile(
    r"\$=|=\s*+(?:\(*this\b|\[\[|[a-z]+\()|(?:INPUT|VIEW|BUTTON)\[|button-\w|dice(?:-mod|[+-])?:"
)
_DICE_FORMULA = re.compile(r"dice(?:-mod|[+-])?:\s*+(\d*d[\d%][\dd +*-]*+)(?:\|.*)?")


def _strip_inline_code(inline: Token) -> bool:
    """Remove plug-in code from `inline`, but keep dice formulas. Return whether any was removed."""
    children = []
    for child in inline.children or ():
        if child.type == "code_inline" and (dice := _DICE_FORMULA.fullmatch(child.content)):
            children.append(Token("text", "", 0, content=dice[1].strip()))
        elif child.type != "code_inline" or not _INLINE_CODE.match(child.content):
            children.append(child)
    has_changed = len(children) != len(inline.children or ())
    inline.children = children
    return has_changed


def strip_plugin_code(tokens: list[Token], lines: list[int]) -> Iterator[Token]:
    """Yield `tokens` without plug-in code, and append the line of each removal to `lines`."""
    for token in tokens:
        is_plugin_block = token.type == "fence" and _FENCE_LANGUAGE.match(
            token.info.strip().lower()
        )
        if is_plugin_block or (token.type == "inline" and _strip_inline_code(token)):
            lines.append(token.map[0] + 1 if token.map else 1)
        if not is_plugin_block:
            yield token
