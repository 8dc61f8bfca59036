"""Render a campaign's pages on demand, for the site or for the book."""

from functools import cached_property
from typing import NamedTuple

from markupsafe import Markup

from tinkerpress.campaign import Campaign
from tinkerpress.rendering.drawings import get_system_svg
from tinkerpress.rendering.links import RenderContext
from tinkerpress.rendering.templates import render_template

from .index import IndexEntry, build_index
from .lookup import get_lookup_html
from .menus import Menus
from .registry import PageRegistry, SitePage


class PageBody(NamedTuple):
    """The HTML below a page's title, and the context that recorded its headings and ids."""

    lead: Markup
    top: Markup
    html: Markup
    page_context: RenderContext


class PageSet:
    """The pages of `campaign`, their menus and their index."""

    # Whether pages may link to the PDFs in `pdf_urls`.
    with_pdfs = False

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.pages = PageRegistry(self)
        self.menus = Menus(self.pages)
        self._bodies: dict[str, PageBody] = {}

    @cached_property
    def pdf_urls(self) -> dict[str, str]:
        """The URL of each generated PDF, by file name."""
        return {}

    @cached_property
    def template_variables(self) -> dict[str, object]:
        """The variables that every page template receives."""
        return {
            **self.pages.context,
            "site": self,
            "campaign": self.campaign,
            "pages": self.pages,
            "menus": self.menus,
            "system_drawing": get_system_svg,
        }

    def render_template(
        self, template: str, page: SitePage, page_context: RenderContext, **variables: object
    ) -> Markup:
        """Render `template` as a part of `page`. An empty `template` gives empty markup."""
        if not template:
            return Markup()
        context = {
            "page": page,
            "page_context": page_context,
            "heading": page_context.render_heading,
            "view": page.view,
        }
        if page.view:
            if "/" not in template:
                template = page.view.system.get_template_path(template)
            context["rules"] = page.view.rules
        return Markup(render_template(template, **self.template_variables | context | variables))

    def render_body(self, name: str, **variables: object) -> PageBody:
        """Render the body of the page `name`, passing `variables` to its template."""
        page = self.pages.all[name]
        page_context = RenderContext(name, self.pages, page.spec.opens_links_in_new_tab)
        lead = page.prose.render_lead(page_context)
        if page.view and page.spec.has_lookup:
            top = get_lookup_html(page.view, page_context)
        else:
            top = self.render_template(page.spec.top_template, page, page_context)
        html = page.prose.render_body(page_context)
        html += self.render_template(page.spec.template, page, page_context, **variables)
        return PageBody(lead, top, html, page_context)

    def get_body(self, name: str) -> PageBody:
        """Return the body of the page `name`, rendering it on first use."""
        if name not in self._bodies:
            self._bodies[name] = self.render_body(name)
        return self._bodies[name]

    def build_index(self) -> dict[str, list[IndexEntry]]:
        """Return the entries of the index, grouped by first letter."""
        pages = [page for page in self.pages.all.values() if page.spec.is_indexed]
        return build_index(
            self.menus, ((page, self.get_body(page.name).page_context) for page in pages)
        )
