"""Split built-in templates into messages, and rewrite them in another language.

A message is a run of literal text, `{{ values }}` and inline markup. It ends at a block-level
element and at any `{% statement %}`. Each value becomes a named placeholder, and each piece of
markup a bare tag, so a catalog can reorder them but cannot add any code or markup of its own.
"""

import html
import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from tinkerpress.formatting import escape_markdown

from .catalog import ENGLISH_HEADING_SEPARATOR, TAG, Catalog

type Syntax = Literal["html", "markdown", "plain"]

_JINJA = re.compile(r"\{#.*?#\}|\{%.*?%\}|\{\{.*?\}\}", re.DOTALL)
_HTML_TAG = re.compile(r"<(style|script)\b.*?</\1>|<!.*?>|<(/?)([\w-]+)[^<>]*>", re.DOTALL)
_TEXT_ATTRIBUTE = re.compile(r'(\s(?:alt|title|aria-label|label|placeholder)=")([^"]*)(?=")')
_INLINE_TAGS = frozenset("a abbr b bdi br cite code em i kbd q small span strong sub sup".split())  # noqa: SIM905
_MARKDOWN_PREFIX = re.compile(r"^\s*(?:#+ |[-*>] |\d+\. )*")
_MARKDOWN_INLINE = (
    ("a", re.compile(r"(\[)([^][]*)(\]\([^()]*\))")),
    ("b", re.compile(r"(\*\*)(.+?)(\*\*)")),
    ("i", re.compile(r"(\*)([^*]+)(\*)")),
    ("code", re.compile(r"(`)([^`]+)(`)")),
)
# A macro that renders a control or a block. Those that render a number are words of a sentence.
_MACRO_CALL = re.compile(
    r"\{\{-?\s*(?:[\w.]*render_(?!(?:number|total)\()\w+|heading|caller|super)\("
)
# While a template is split, one private-use character stands for each token.
_FIRST_MASK = 0xF0000
_MASK = re.compile("([\U000f0000-\U000ffffd])")
_ESCAPES: dict[Syntax, Callable[[str], str]] = {
    "html": lambda text: html.escape(text).replace("&#x27;", "'"),
    "markdown": escape_markdown,
    "plain": str,
}


class _Token(NamedTuple):
    kind: Literal["value", "open", "close", "void", "break"]
    source: str
    tag_name: str = ""


class Segment(NamedTuple):
    message: str
    # The template source of each placeholder and tag in `message`.
    sources: dict[str, str]


def _name_expression(source: str) -> str:
    """Return a placeholder name for `source`: the rule that it shows, or else its variable."""
    if match := re.search(r"""format_rule\(\s*["']([\w.]+)["']\s*[,)]""", source):
        return "_".join(match[1].split(".")[-2:])
    path = re.search(r"[A-Za-z][\w.]*", source)
    name = path[0].rstrip(".").rpartition(".")[2] if path else "value"
    return re.sub(r"^(format|get|render)_", "", name)


class _Splitter:
    """Rewrites each segment of a template with `replace`, which returns None to keep it."""

    def __init__(self, syntax: Syntax, replace: Callable[[Segment], str | None]) -> None:
        self._syntax, self._replace = syntax, replace
        self._tokens: dict[str, _Token] = {}

    def _mask(self, token: _Token) -> str:
        self._tokens[mask := chr(_FIRST_MASK + len(self._tokens))] = token
        return mask

    def _unmask(self, text: str) -> str:
        return _MASK.sub(lambda match: self._unmask(self._tokens[match[0]].source), text)

    def rewrite(self, source: str) -> str:
        text = _JINJA.sub(
            lambda match: self._mask(_Token("value" if match[0][1] == "{" else "break", match[0])),
            source,
        )
        if self._syntax == "markdown":
            return self._unmask("\n".join(self._rewrite_markdown_lines(text)))
        if self._syntax == "html":
            text = _HTML_TAG.sub(self._mask_html_tag, text)
        return self._unmask(self._rewrite_text(text))

    def _mask_html_tag(self, match: re.Match[str]) -> str:
        source = _TEXT_ATTRIBUTE.sub(lambda each: each[1] + self._rewrite_text(each[2]), match[0])
        if (name := match[3]) not in _INLINE_TAGS:
            return self._mask(_Token("break", source))
        kind: Literal["void", "close", "open"] = "close" if match[2] else "open"
        return self._mask(_Token("void" if name == "br" else kind, source, name))

    def _rewrite_markdown_lines(self, text: str) -> Iterator[str]:
        is_fenced = False
        for line in text.split("\n"):
            is_fenced ^= line.startswith("```")
            if is_fenced or line.startswith("```"):
                yield line
                continue
            body = _MARKDOWN_PREFIX.sub("", line)
            masked = body.replace("|", self._mask(_Token("break", "|")))
            for name, pattern in _MARKDOWN_INLINE:
                while match := pattern.search(masked):
                    opening = self._mask(_Token("open", match[1], name))
                    closing = self._mask(_Token("close", match[3], name))
                    masked = masked.replace(match[0], opening + match[2] + closing, 1)
            english = re.sub(r"\b_\(", "(", self._unmask(body))
            suffix = ENGLISH_HEADING_SEPARATOR + english if line.startswith("#") else ""
            yield line.removesuffix(body) + self._rewrite_text(masked) + suffix

    def _get_kind(self, chunk: str) -> str:
        return self._tokens[chunk].kind if chunk in self._tokens else "text"

    def _rewrite_text(self, text: str) -> str:
        """Rewrite each run of `text`. Runs end at a break, and at a tag that has no partner."""
        chunks = [chunk for chunk in _MASK.split(text) if chunk]
        ends, open_indexes = {len(chunks)}, list[int]()
        for index, kind in enumerate(map(self._get_kind, chunks)):
            if kind == "open":
                open_indexes.append(index)
            elif kind == "close" and open_indexes:
                open_indexes.pop()
            elif kind in ("close", "break"):
                ends |= {index, *open_indexes}
                open_indexes.clear()
        result, start = [], 0
        for end in sorted(ends | {*open_indexes}):
            result += [self._rewrite_run(chunks[start:end]), *chunks[end : end + 1]]
            start = end + 1
        return "".join(result)

    def _rewrite_run(self, chunks: list[str]) -> str:
        """Rewrite `chunks`, whose tags are balanced."""
        children: list[list[str]] = []
        depth = 0
        for chunk in chunks:
            if not depth:
                children.append([])
            children[-1].append(chunk)
            depth += {"open": 1, "close": -1}.get(self._get_kind(chunk), 0)
        texts = (first for first, *_ in children if first not in self._tokens)
        if not any(map(str.isalpha, html.unescape("".join(texts)))):
            # Elements with no words between them are separate items, such as a row of links.
            return "".join(
                child[0] + self._rewrite_run(child[1:-1]) + child[-1] if child[1:] else child[0]
                for child in children
            )
        content = [index for index, chunk in enumerate(chunks) if not self._is_padding(chunk)]
        start, end = content[0], content[-1] + 1
        run = "".join(chunks[start:end])
        stripped = run.strip(" \n")
        if (replacement := self._replace(self._create_segment(stripped))) is not None:
            run = run.replace(stripped, replacement)
        return "".join([*chunks[:start], run, *chunks[end:]])

    def _is_padding(self, chunk: str) -> bool:
        """Return whether `chunk` is no part of a sentence when it is at either end of one."""
        if not (token := self._tokens.get(chunk)):
            return chunk.isspace()
        return token.kind == "void" or bool(_MACRO_CALL.match(token.source))

    def _create_segment(self, run: str) -> Segment:
        message, open_names = "", list[str]()
        sources: dict[str, str] = {}
        for chunk in _MASK.split(run):
            if not (token := self._tokens.get(chunk)):
                message += html.unescape(chunk) if self._syntax == "html" else chunk
                continue
            source = self._unmask(token.source)
            if token.kind == "close":
                marker = f"</{open_names.pop()}>"
            else:
                base = _name_expression(source) if token.kind == "value" else token.tag_name
                for number in range(1, len(sources) + 2):
                    name = f"{base}{number}" if number > 1 else base
                    marker = f"{{{name}}}" if token.kind == "value" else f"<{name}>"
                    # Markdown links differ only in their closing token.
                    if marker not in sources or (sources[marker] == source and base != "a"):
                        break
                open_names += [name] if token.kind == "open" else []
            sources[marker] = source
            message += marker
        return Segment(re.sub(r"[ \n]+", " ", message), sources)


def extract_segments(source: str, syntax: Syntax) -> list[Segment]:
    """Return the messages in the literal text of the template `source`."""
    segments: list[Segment] = []
    _Splitter(syntax, segments.append).rewrite(source)
    return segments


def translate_template(source: str, syntax: Syntax, catalog: Catalog) -> str:
    """Return the template `source` with its literal text translated by `catalog`."""

    def escape_text(text: str) -> str:
        escaped = _ESCAPES[syntax](_MASK.sub("", catalog.rename(text)))
        return escaped.replace("{", '{{ "{" }}')

    def translate_segment(segment: Segment) -> str | None:
        text = catalog.get_text(segment.message)
        if text == segment.message == catalog.rename(text):
            return None
        chunks = re.split(rf"(\{{\w+\}}|{TAG.pattern})", text)
        return "".join(segment.sources.get(chunk) or escape_text(chunk) for chunk in chunks)

    return _Splitter(syntax, translate_segment).rewrite(source)
