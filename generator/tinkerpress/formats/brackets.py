"""A markdown-it plugin that limits open brackets: the parser scans the paragraph for each one."""

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline

MAX_OPEN_BRACKETS = 20
ERROR_MESSAGE = f"This paragraph has over {MAX_OPEN_BRACKETS} square brackets open at once."
ERROR_HINT = "Close them, or write each as \\[."


class BracketLimitError(Exception):
    """Raised by `MarkdownIt.parse`. `row` is the start of the paragraph's source map."""

    row = 0


def _check_bracket_depth(state: StateInline, silent: bool) -> bool:
    if state.level > MAX_OPEN_BRACKETS and state.src[state.pos] == "[":
        raise BracketLimitError
    return False


def _parse_inline_tokens(state: StateCore) -> None:
    """Run markdown-it's "inline" core rule, adding the row to any TooManyOpen."""
    for token in state.tokens:
        if token.type == "inline":
            try:
                token.children = state.md.inline.parse(token.content, state.md, state.env, [])
            except BracketLimitError as error:
                error.row = token.map[0] if token.map else 0
                raise


def bracket_limit_plugin(parser: MarkdownIt) -> None:
    """Make `parser` raise BracketLimitError above MAX_OPEN_BRACKETS.

    Pass it to `use`.
    """
    parser.core.ruler.at("inline", _parse_inline_tokens)
    parser.inline.ruler.before("link", "bracket_depth", _check_bracket_depth)
