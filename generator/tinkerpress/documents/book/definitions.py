"""Find where a system's rules define each glossary term, which may be far below its heading."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from markdown_it.token import Token

from tinkerpress.pages.index import normalize_term
from tinkerpress.pages.menus import Term


class Definition(NamedTuple):
    """The text or table `token` that defines `term`, and a `pattern` that finds the term in it."""

    term: Term
    token: Token
    pattern: re.Pattern[str]


def _is_heading(token: Token) -> bool:
    return token.type == "heading_open"


def _find_mentions(section: Sequence[Token], pattern: re.Pattern[str]) -> Iterator[Token]:
    """Yield the tokens below the heading of `section` that match: bold text, text, then tables."""
    heading, _, *body = section
    children = [child for token in body for child in token.children or ()]
    for previous, child in pairwise(children):
        if previous.type == "strong_open" and pattern.match(child.content):
            yield child
    if pattern.search(heading.meta["text"]):
        return
    yield from (each for each in children if each.type == "text" and pattern.search(each.content))
    for token in body:
        if token.type == "figure" and token.meta["kind"] == "table":
            rows = token.meta["view"].get_figure(token.meta["key"]).rows
            if any(pattern.search(cell) for row in rows for cell in row.values()):
                yield token


def find_definitions(
    page_name: str, tokens: Sequence[Token], terms: Iterable[Term]
) -> Iterator[Definition]:
    """Yield a definition for each of `terms` that the page's `tokens` mention under its heading."""
    heading_indexes = {token.meta["id"]: n for n, token in enumerate(tokens) if _is_heading(token)}
    # A token can carry only one anchor.
    used = set()
    for term in terms:
        target_page, _, fragment = term.target.partition(".html#")
        if target_page != page_name or (start := heading_indexes.get(fragment)) is None:
            continue
        section = [tokens[start], *takewhile(lambda t: not _is_heading(t), tokens[start + 1 :])]
        pattern = re.compile(rf"\b{re.escape(normalize_term(term.text))}\w*", re.IGNORECASE)
        if token := next((t for t in _find_mentions(section, pattern) if id(t) not in used), None):
            used.add(id(token))
            yield Definition(term, token, pattern)
