"""A page's Markdown, parsed into its title, headings, links and embedded tables and diagrams."""

import posixpath
import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it.token import Token
from markupsafe import Markup

from tinkerpress.errors import Diagnostic, suggest_choice
from tinkerpress.formats.files import MARKDOWN_SUFFIXES
from tinkerpress.formatting import slugify
from tinkerpress.i18n.catalog import ENGLISH_HEADING_SEPARATOR

from .links import EXTERNAL_SCHEMES, RenderContext
from .markdown import MARKDOWN
from .prose_html import render_tokens
from .system_view import SystemView

# Element ids that the page template uses.
_RESERVED_IDS = ("main", "look-up")
_STEP_NUMBER = re.compile(r"^\s*\d+[.)]\s+")
SENTENCE_END = re.compile(r"(?<=[.!?])\s")
# The kind of figure that each fence embeds. On screen, a folded table starts collapsed.
_FIGURE_KINDS = {"table": "table", "folded table": "table", "diagram": "diagram"}


class Link(NamedTuple):
    # Relative to the site root.
    target: str
    # As the author typed it.
    destination: str
    file: str
    line: int


def get_plain_text(inline: Token) -> str:
    """Return the text of an `inline` token, without its markup."""
    texts = (" " if c.type.endswith("break") else c.content for c in inline.children or ())
    return "".join(texts).strip()


def make_heading_id(text: str) -> str:
    """Return the id of a heading with that `text`, without any step number, which may change."""
    return slugify(_STEP_NUMBER.sub("", text)) or "section"


def _has_image(inline: Token) -> bool:
    return any(child.type == "image" for child in inline.children or ())


def _find_title_index(tokens: list[Token]) -> int | None:
    """Return the index of the first heading, if it is an h1 with no peer or no text before it."""
    headings = [index for index, token in enumerate(tokens) if token.type == "heading_open"]
    titles = [index for index in headings if tokens[index].tag == "h1" and not tokens[index].level]
    if not titles or titles[0] != headings[0]:
        return None
    preceding = [token for token in tokens[: titles[0]] if token.type == "inline"]
    return titles[0] if len(titles) == 1 or all(map(_has_image, preceding)) else None


class Prose:
    """The page `name`, from Markdown text or tokens, which may embed figures from `views`."""

    def __init__(
        self, name: str, source: str | list[Token], views: Mapping[str, SystemView]
    ) -> None:
        self.name, self._views = name, views
        self.links: list[Link] = []
        self.errors: list[Diagnostic] = []
        # How many times each element id was requested.
        self.ids = dict.fromkeys(_RESERVED_IDS, 1)
        self.figure_count = 0
        # The line of the token that is being processed.
        self._line = 1
        # The English text of each translated heading, by line index, which keeps its id the same.
        self._english_headings: dict[int, str] = {}
        if isinstance(source, str) and ENGLISH_HEADING_SEPARATOR in source:
            lines = [line.partition(ENGLISH_HEADING_SEPARATOR) for line in source.split("\n")]
            self._english_headings = {n: line[2] for n, line in enumerate(lines) if line[2]}
            source = "\n".join(line[0] for line in lines)
        self.tokens = tokens = MARKDOWN.parse(source) if isinstance(source, str) else source
        self.lead_tokens: list[Token] = []
        for token in tokens:
            self._line = token.map[0] + 1 if token.map else self._line
            if token.type == "inline":
                self._resolve_inline(token)
            elif token.type == "fence" and token.info.strip() in _FIGURE_KINDS:
                self._embed_figure(token, _FIGURE_KINDS[token.info.strip()], token.content.strip())
        self.title = self.summary = ""
        start = _find_title_index(tokens)
        if start is not None:
            self.title = get_plain_text(tokens[start + 1])
            if not _has_image(tokens[start + 1]):
                del tokens[start : start + 3]
        start = start or 0
        if tokens[start:] and tokens[start].tag == "p" and not _has_image(tokens[start + 1]):
            self.summary, self.lead_tokens = (
                get_plain_text(tokens[start + 1]),
                tokens[start : start + 3],
            )
            del tokens[start : start + 3]
        self._assign_heading_ids()

    @property
    def file(self) -> str:
        return f"{self.name}.md"

    @property
    def first_sentence(self) -> str:
        return SENTENCE_END.split(self.summary, maxsplit=1)[0]

    def render_lead(self, context: RenderContext) -> Markup:
        """Render the opening paragraph in `context`."""
        return render_tokens(self.lead_tokens, context)

    def render_body(self, context: RenderContext) -> Markup:
        """Render everything except the title and the opening paragraph in `context`."""
        return render_tokens(self.tokens, context)

    def _report_error(self, message: str, hint: str) -> None:
        self.errors.append(Diagnostic(message, hint, self.file, self._line))

    def _reserve_id(self, name: str) -> str:
        """Reserve and return the id `name`, with a numeric suffix if the page already has it."""
        if name not in self.ids:
            self.ids[name] = 1
            return name
        self.ids[name] += 1
        return self._reserve_id(f"{name}-{self.ids[name]}")

    def _assign_heading_ids(self) -> None:
        """Give each heading an id, and a level that skips none, as screen readers expect."""
        open_tags: list[str] = []
        for index, token in enumerate(self.tokens):
            if token.type == "heading_open":
                tag = max(token.tag, "h2")
                open_tags = [*(outer for outer in open_tags if outer < tag), tag]
                text = get_plain_text(self.tokens[index + 1])
                english = self._english_headings.get(token.map[0] if token.map else -1, text)
                heading_id = self._reserve_id(make_heading_id(english))
                token.meta = {"text": text, "level": len(open_tags) + 1, "id": heading_id}

    def _resolve_inline(self, inline: Token) -> None:
        """Store the target of each link of `inline` in the link's meta."""
        for child in inline.children or ():
            if child.type == "link_open":
                child.meta["target"] = self._resolve_url(str(child.attrs["href"]))

    def _resolve_url(self, url: str) -> str:
        """Return `url` relative to the site root, or unchanged if it is external."""
        if url.lower().startswith(EXTERNAL_SCHEMES):
            scheme, _, rest = url.partition(":")
            return f"{scheme.lower()}:{rest}"
        path, _, fragment = unquote(url).partition("#")
        return self._record_link(self._resolve_path(path), fragment, unquote(url))

    def _resolve_path(self, path: str) -> str:
        """Convert `path`, which is relative to this page, to a URL relative to the site root."""
        if not path:
            return f"{self.name}.html"
        stem, suffix = posixpath.splitext(
            posixpath.normpath(posixpath.join(posixpath.dirname(self.name), path))
        )
        if suffix.lower() in ("", *MARKDOWN_SUFFIXES, ".html"):
            stem, suffix = "/".join(slugify(part) or part for part in stem.split("/")), ".html"
        return stem.lstrip("/") + suffix

    def _record_link(self, page_url: str, fragment: str, destination: str) -> str:
        target = f"{page_url}#{make_heading_id(fragment)}" if fragment else page_url
        self.links.append(Link(target, destination, self.file, self._line))
        return target

    def _embed_figure(self, token: Token, kind: str, name: str) -> None:
        """Convert the fence `token` to the table or diagram `name`, or report an error."""
        full_name = name if "/" in name else f"{posixpath.dirname(self.name)}/{name}"
        system, _, key = full_name.partition("/")

        def get_figures(view: SystemView) -> Mapping[str, object]:
            return view.tables if kind == "table" else view.diagrams

        if system not in self._views or key not in get_figures(self._views[system]):
            names = (f"{c.id}/{key}" for c in self._views.values() for key in get_figures(c))
            self._report_error(f'There is no {kind} "{name}".', suggest_choice(full_name, names))
            return
        self.figure_count += 1
        token.type = "figure"
        token.meta = {"kind": kind, "view": self._views[system], "key": key}
        token.meta["id"] = self._reserve_id(f"{kind}-{key}")
