"""Render contexts, which decide a page's URLs, element ids and heading levels.

Prose and templates write each link target relative to the site root. The context converts it.
"""

import posixpath
from collections.abc import Container
from typing import NamedTuple, Protocol

from markupsafe import Markup

from tinkerpress.formatting import make_unique_name, slugify

from .templates import get_macro

_MAX_HEADING_LEVEL = 6
EXTERNAL_SCHEMES = ("http:", "https:", "mailto:")


class Heading(NamedTuple):
    level: int
    id: str
    text: str


class Caption(NamedTuple):
    id: str
    text: str


class SiteMap(Protocol):
    def resolve_target(self, target: str) -> str:
        """Return `target` if it exists, its page if only the fragment is missing, or else ""."""


def make_anchor_id(page: str, fragment: str = "") -> str:
    """Return the id of `page`, or of its `fragment`, in a document that joins several pages."""
    return page.replace("/", ".") + (f"--{fragment}" if fragment else "")


class RenderContext:
    """The context for rendering the page named `page` as its own file in `site`.

    It records each heading, figure and id as it is rendered, so that nothing parses the HTML.
    With `opens_new_tab`, links to other pages open in a new tab.
    """

    is_print = False

    def __init__(self, page: str, site: SiteMap, opens_new_tab: bool = False) -> None:
        self.page, self.site, self.opens_new_tab = page, site, opens_new_tab
        self.headings: list[Heading] = []
        self.captions: list[Caption] = []
        self.ids: set[str] = set()

    def get_url(self, target: str) -> str:
        """Return the URL of `target`, or "" if it is unreachable from this page."""
        path = target.partition("#")[0]
        if not path or target.startswith(EXTERNAL_SCHEMES):
            return target
        if not (target := self.site.resolve_target(target)):
            return ""
        # Relative, so that the site works from a local directory and under any sub-path.
        directory = posixpath.dirname(self.page)
        if directory and target.startswith(f"{directory}/"):
            return target.removeprefix(f"{directory}/")
        return "../" * self.page.count("/") + target

    def render_href(self, target: str) -> Markup:
        """Return the href attribute for `target`. It is empty if `target` is unreachable."""
        url = self.get_url(target)
        if not url:
            return Markup()
        if self.opens_new_tab and not url.startswith("#"):
            return Markup('href="{}" target="_blank"').format(url)
        return Markup('href="{}"').format(url)

    def get_image_url(self, target: str) -> str:
        """Return the URL from which to load the image at `target`."""
        return self.get_url(target)

    def register_id(self, name: str) -> str:
        """Record `name` as a link target, and return the element id to render."""
        self.ids.add(name)
        return name

    def get_heading_level(self, level: int) -> int:
        """Return the level at which to render a heading of that `level`."""
        return level

    def record_heading(self, text: str, level: int, name: str) -> Heading:
        """Record a heading, and return the level and id to render it with."""
        self.headings.append(Heading(self.get_heading_level(level), self.register_id(name), text))
        return self.headings[-1]

    def record_figure(self, caption: str, name: str) -> str:
        """Record a table or a diagram, and return the id to render it with."""
        self.captions.append(Caption(self.register_id(name), caption))
        return self.captions[-1].id

    def render_heading(self, text: str, level: int = 2, id: str = "") -> str:
        """Render a template's heading. Its id is `id`, or else the slug of `text`."""
        name = make_unique_name(id or slugify(text) or "section", self.ids)
        heading = self.record_heading(text, level, name)
        render_html = get_macro("parts/figures.html", "render_heading")
        return render_html(text, heading.level, heading.id)


class JoinedRenderContext(RenderContext):
    """The context for one section of a root-level document that joins the pages `together`.

    With `is_print`, links to the site's other pages are dropped.
    """

    def __init__(self, page: str, site: SiteMap, together: Container[str], is_print: bool) -> None:
        super().__init__(page, site)
        self.joined_pages, self.is_print = together, is_print

    def get_url(self, target: str) -> str:
        if not target or target.startswith(EXTERNAL_SCHEMES):
            return target
        if not (target := self.site.resolve_target(target)):
            return ""
        path, _, fragment = target.partition("#")
        page = path.removesuffix(".html") or self.page
        if page in self.joined_pages:
            return f"#{make_anchor_id(page, fragment)}"
        return "" if self.is_print else target

    def get_image_url(self, target: str) -> str:
        return target

    def register_id(self, name: str) -> str:
        return make_anchor_id(self.page, super().register_id(name))

    def get_heading_level(self, level: int) -> int:
        return min(level + 1, _MAX_HEADING_LEVEL)
