"""Build the files of the site. Pages are read and rendered on first use."""

import io
import re
import zipfile
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

from markupsafe import Markup
from msgspec import structs

from tinkerpress.campaign import Campaign
from tinkerpress.engine.stored_tables import get_table_csv
from tinkerpress.engine.system_cache import get_system_result
from tinkerpress.pages.page_set import PageBody, PageSet
from tinkerpress.pages.party import PartyMember, get_party_members
from tinkerpress.pages.registry import InventionPage, SitePage
from tinkerpress.pages.specs import INVENTION_PAGE, SYSTEM_PAGES
from tinkerpress.rendering.assets import read_assets
from tinkerpress.rendering.links import JoinedRenderContext, RenderContext, make_anchor_id
from tinkerpress.rendering.system_view import SystemView
from tinkerpress.rendering.templates import render_template

from .downloads import Download, list_downloads
from .rollers import Rollers

ZIP_NAME = "site.zip"
_COMPRESSED_SUFFIXES = (".pdf", ".png", ".jpg", ".webp", ".woff2")
PAPER_NAMES = {"a4": "A4", "letter": "Letter"}
# A string, a comment, punctuation with optional whitespace, or any other whitespace.
_CSS_TOKEN = re.compile(r"""("(?:\\.|[^"\\])*")|/\*.*?\*/\s*|\s*([{};,>])\s*|(\s)\s*""", re.DOTALL)
# An element whose whitespace is text, or a line break and the indentation after it.
_HTML_TOKEN = re.compile(r"(<(pre|textarea)\b.*?</\2>)|(\n)[ \n]+", re.DOTALL)


class PageSection(NamedTuple):
    """A page as part of a longer document. Its title, which `html` lacks, takes the id `anchor`."""

    page: SitePage
    anchor: str
    html: Markup


def minify_css(text: str) -> str:
    """Return the CSS `text` without comments and optional whitespace."""
    return _CSS_TOKEN.sub(r"\1\2\3", text)


def minify_html(text: str) -> str:
    """Return the HTML `text` without indentation and empty lines."""
    return _HTML_TOKEN.sub(r"\1\3", text)


def minify_script(text: str) -> str:
    """Return the JavaScript `text` without indentation and the comments that start a line."""
    return re.sub(r"^\s*(?://.*\n|/\*\*(?s:.*?)\*/\n)?", "", text, flags=re.MULTILINE)


def _render_lookup_css(view: SystemView) -> bytes:
    """Return the stylesheet that computes the look-up of `view`. It is empty if none is needed."""
    if not (calculation := view.system.get_lookup(view.rules).calculation):
        return b""
    return minify_css(render_template("site/sums.css.jinja", calculation=calculation)).encode()


class Site(PageSet):
    """The site of `campaign`. `with_pdfs` says whether its pages may link to the PDFs."""

    def __init__(self, campaign: Campaign, with_pdfs: bool = False) -> None:
        super().__init__(campaign)
        self.with_pdfs = with_pdfs
        self.rollers = Rollers(campaign)

    def include_systems(self, systems: Iterable[str]) -> Site:
        """Return this site, or a new one if any of `systems` is not in play."""
        settings = self.campaign.settings
        missing = tuple(system for system in systems if system not in settings.systems)
        if not missing:
            return self
        extended = structs.replace(settings, systems=settings.systems + missing)
        return Site(replace(self.campaign, settings=extended), self.with_pdfs)

    @cached_property
    def downloads(self) -> list[Download]:
        return list_downloads(self)

    @cached_property
    def pdf_urls(self) -> dict[str, str]:
        """The URL of each PDF by file name. A name without a paper size has the campaign's."""
        urls: dict[str, str] = {}
        for download in self.downloads:
            urls |= {url.rpartition("/")[2]: url for url in map(download.get_path, PAPER_NAMES)}
            urls[f"{download.name}.pdf"] = download.get_path(self.campaign.settings.paper)
        return urls

    @cached_property
    def template_variables(self) -> dict[str, object]:
        """The variables that every template of the site receives."""
        return {
            **super().template_variables,
            "tabs": SYSTEM_PAGES,
            "downloads": self.downloads,
            "with_pdfs": self.with_pdfs,
            "paper": self.campaign.settings.paper,
            "zip_file": ZIP_NAME,
            "page_counts": {},
            "paper_names": PAPER_NAMES,
            "rollers": self.rollers,
        }

    def render_page(self, name: str, body: PageBody) -> str:
        """Return the HTML document of the page `name`, which contains `body`."""
        return self.render_template(
            "site/page.html", self.pages.all[name], body.page_context, body=body
        )

    def _render_invention_pages(self) -> Iterator[tuple[str, str]]:
        """Yield the name and the HTML document of each invention's page."""
        for entry in self.pages.gallery.entries:
            page = InventionPage(entry.name, INVENTION_PAGE, None, self.pages, entry.invention)
            page_context = RenderContext(page.name, self.pages)
            html = self.render_template(INVENTION_PAGE.template, page, page_context, entry=entry)
            body = PageBody(Markup(), Markup(), html, page_context)
            yield page.name, self.render_template("site/page.html", page, page_context, body=body)

    def _render_section(self, name: str, joined_names: Container[str]) -> PageSection:
        """Render the page `name` as a section of a page that joins the pages `joined_names`."""
        page, page_context = (
            self.pages.all[name],
            JoinedRenderContext(name, self.pages, joined_names, is_print=False),
        )
        html = page.prose.render_lead(page_context) + page.prose.render_body(page_context)
        return PageSection(
            page,
            make_anchor_id(name),
            html + self.render_template(page.spec.template, page, page_context),
        )

    def render_all_rules(self) -> list[PageSection]:
        """Render the sections of "All the rules": the built-in pages, then the campaign's."""
        names = [name for name, page in self.pages.all.items() if page.spec.is_in_all_rules]
        names.sort(key=lambda name: name in self.pages.user_page_names)
        joined_names = set(names)
        return [self._render_section(name, joined_names) for name in names]

    def get_party_members(self) -> list[PartyMember]:
        """Return the saved inventors, with their odds."""
        return get_party_members(self.pages)

    def _render_stylesheets(self) -> dict[str, str]:
        """Render each stylesheet that a page uses, by file name."""
        used = {name for page in self.pages.all.values() for name in page.spec.stylesheets}
        if any(view.system.draws_ideas for view in self.pages.views.values()):
            used.add("ideas.css")  # the system's Play template links to it
        available = read_assets("site")
        return {
            name: "".join(
                render_template(f"site/{file_name}", **self.template_variables)
                for file_name in (f"{name}.jinja", name)
                if file_name in available
            )
            for name in ("site.css", *sorted(used))
        }

    def build_files(self) -> dict[str, bytes]:
        """Return every file except the PDFs, their previews and the zip, by path."""
        texts = {
            f"{name}.html": self.render_page(name, self.get_body(name)) for name in self.pages.all
        }
        texts |= {f"{name}.html": html for name, html in self._render_invention_pages()}
        stylesheets = self._render_stylesheets() | self.rollers.render_stylesheets()
        texts |= {name: minify_css(css) for name, css in stylesheets.items()}
        if self.pages.views:
            texts["play.js"] = minify_script(read_assets("site")["play.js"].decode())
        texts["favicon.svg"] = render_template(
            "site/favicon.svg", theme=self.campaign.settings.theme
        )
        for view in self.pages.views.values():
            # A Play page holds every possible result, deeply nested.
            texts[f"{view.id}/play.html"] = minify_html(texts[f"{view.id}/play.html"])
            key = ("sums.css", view.rules)
            if css := get_system_result(view.system, key, partial(_render_lookup_css, view)):
                texts[f"{view.id}/sums.css"] = css.decode()
            for name, table in view.tables.items():
                if table.is_stored:
                    texts[view.get_figure(name).csv] = get_table_csv(view.system, view.rules, table)
        fonts = read_assets("fonts") | read_assets("fonts/web")
        return (
            {name: text.encode() for name, text in texts.items()}
            | {f"fonts/{name}": data for name, data in fonts.items()}
            | self.pages.images
            | self.pages.gallery.images
        )

    def render_downloads(self, page_counts: Mapping[str, int], zip_file: str = ZIP_NAME) -> bytes:
        """Return the Downloads page with `page_counts`, the length of each PDF by path."""
        body = self.render_body("downloads", page_counts=page_counts, zip_file=zip_file)
        return self.render_page("downloads", body).encode()

    def create_zip(self, files: Mapping[str, bytes], page_counts: Mapping[str, int]) -> bytes:
        """Return a zip archive of `files`. See `render_downloads` for `page_counts`."""
        # The copy inside cannot offer the zip itself.
        offline = self.render_downloads(page_counts, zip_file="")
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as bundle:
            for name, data in sorted({**files, "downloads.html": offline}.items()):
                entry = zipfile.ZipInfo(f"site/{name}")  # its date is fixed, and so are the bytes
                entry.external_attr = 0o644 << 16
                is_compressed = name.endswith(_COMPRESSED_SUFFIXES)
                bundle.writestr(
                    entry, data, zipfile.ZIP_STORED if is_compressed else zipfile.ZIP_DEFLATED
                )
        return archive.getvalue()
