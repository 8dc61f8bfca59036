"""Extracting the text of an HTML fragment."""

import re
from html.parser import HTMLParser

_BLOCK_TAGS = ("p", "br", "div", "li", "td", "h1", "h2", "h3", "h4", "section")
# HTMLParser fails on some of these, such as "<![x", and drops others.
_LITERAL_ANGLE_BRACKET = re.compile(r"<(?!/?[a-zA-Z][^<>]*>)")


class _TextExtractor(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._is_in_code = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._is_in_code = tag in ("script", "style")
        if tag in _BLOCK_TAGS:
            self.parts.append(" ")

    def handle_endtag(self, tag: str) -> None:
        self._is_in_code = False

    def handle_data(self, data: str) -> None:
        if not self._is_in_code:
            self.parts.append(data)


def extract_text(html: str) -> str:
    """Return `html` without its tags. Redact it first, since a tag can mark a secret."""
    parser = _TextExtractor()
    parser.feed(_LITERAL_ANGLE_BRACKET.sub("&lt;", html))
    parser.close()
    return "".join(parser.parts).strip()
