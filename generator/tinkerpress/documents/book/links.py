"""Resolve the links, anchors and heading levels of one of the site's pages inside a book."""

from collections.abc import Container, Iterable

from markupsafe import Markup

from tinkerpress.pages.menus import Term
from tinkerpress.rendering.links import (
    Heading,
    JoinedRenderContext,
    RenderContext,
    SiteMap,
    make_anchor_id,
)

from .definitions import Definition
from .typesetter import render_macro


class BookRenderContext(JoinedRenderContext):
    """The context of `page` in a book of `included_pages`.

    It adds `heading_offset` to each heading's level, and records each id in `chapter_anchors`.
    `early_pages` are expected to have one-digit page numbers, so references to them are narrower.
    """

    def __init__(
        self,
        page: str,
        site: SiteMap,
        included_pages: Container[str],
        heading_offset: int,
        chapter_anchors: set[str],
        early_pages: Iterable[str] = (),
    ) -> None:
        super().__init__(page, site, included_pages, is_print=True)
        self.definitions: list[Definition] = []
        # Records the headings with the ids that they have on the site.
        self.index_context = RenderContext(page, site)
        self._heading_offset, self._chapter_anchors = heading_offset, chapter_anchors
        self._early_urls = {f"#{make_anchor_id(name)}" for name in early_pages}
        chapter_anchors.add(make_anchor_id(page))

    def render_reference(self, url: str, punctuation: str = "", direction: str = "") -> Markup:
        """Render a slot for the page number of `url`, followed by `punctuation`.

        If `url` is on the same page, the slot says `direction`. By default that is "above" for an
        anchor that is already rendered, and "below" for any other.
        """
        if not direction:
            direction = "above" if url.removeprefix("#") in self._chapter_anchors else "below"
        is_early = url.partition("--")[0] in self._early_urls
        return render_macro("render_reference", url, direction, punctuation, is_early)

    def get_term_url(self, term: Term) -> str:
        """Return the URL of the definition of `term`, or else that of its heading."""
        for definition in self.definitions:
            if definition.term == term:
                return f"#{self.register_id(definition.token.meta.get('id') or f'term--{term.id}')}"
        return self.get_url(term.target)

    def register_id(self, name: str) -> str:
        self._chapter_anchors.add(book_id := super().register_id(name))
        return book_id

    def record_heading(self, text: str, level: int, name: str) -> Heading:
        self.index_context.record_heading(text, level, name)
        return super().record_heading(text, level, name)

    def get_heading_level(self, level: int) -> int:
        return super().get_heading_level(level + self._heading_offset - 1)
