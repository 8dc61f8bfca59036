"""The registry of a site's pages. Each page's prose is parsed on first use."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from tinkerpress.engine import content
from tinkerpress.errors import Diagnostic, UserError, collect_diagnostics
from tinkerpress.formatting import slugify
from tinkerpress.inventions.catalogue import Invention
from tinkerpress.rendering.prose import Prose
from tinkerpress.rendering.system_view import SystemView
from tinkerpress.rendering.templates import compile_text
from tinkerpress.words.wordlist import load_builtin_word_list
lazy from tinkerpress.rendering.page_parser import ParsedPage, parse_page
lazy from tinkerpress.rendering.placeholders import PlaceholderFiller
lazy from tinkerpress.rendering.user_files import UserFiles
lazy from tinkerpress.rendering.user_prose import UserProse

from .gallery import INVENTIONS_DIRECTORY, Gallery
from .specs import SHARED_PAGES, SYSTEM_PAGES, USER_PAGE, PageSpec
lazy from .page_set import PageSet


@dataclass
class SitePage:
    name: str
    spec: PageSpec
    view: SystemView | None
    pages: PageRegistry

    @property
    def title(self) -> str:
        return self.prose.title

    @property
    def summary(self) -> str:
        return self.prose.summary

    @cached_property
    def prose(self) -> Prose:
        """The campaign's text for this page, or else the built-in text."""
        return self.pages.user_prose.get(self.name) or self.builtin_prose

    @cached_property
    def builtin_prose(self) -> Prose:
        """The built-in text of this page, with the rules' numbers filled in."""
        view = self.view
        context: dict[str, object] = {**self.pages.context, "view": view}
        if view and self.spec.name == "example":
            context |= view.example._asdict()
        elif view:
            context["rules"] = view.rules
        name = self.spec.name
        source = (
            view.system.build_prose(view.rules, name)
            if view
            else content.read_content_text("pages", f"{name}.md")
        )
        if view is None or view.system.has_templated_text:
            source = compile_text(source, markdown=True).render(context)
        prose = Prose(self.name, source, self.pages.views)
        if prose.errors:
            raise UserError(*prose.errors)
        return prose


@dataclass
class InventionPage(SitePage):
    """A page without prose: its template renders all of it."""

    invention: Invention

    @property
    def title(self) -> str:
        return self.invention.name

    @property
    def summary(self) -> str:
        return self.invention.does


class PageRegistry:
    """Every page of `site` in reading order, in `all`. `user_page_names` lists the GM's."""

    def __init__(self, site: PageSet) -> None:
        self._site = site
        self.campaign = campaign = site.campaign
        self.views: Mapping[str, SystemView] = {
            system: SystemView(campaign.registry[system], campaign.get_rules(system))
            for system in campaign.settings.systems
        }
        self.context: Mapping[str, object] = {
            "title": campaign.settings.title,
            "views": list(self.views.values()),
            "words": campaign.words,
        }
        builtin = {
            f"{view.id}/{spec.name}": spec
            for view in self.views.values()
            for spec in SYSTEM_PAGES
            if view.system.has_prose(spec.name)
        }
        builtin |= {spec.name: spec for spec in SHARED_PAGES if self._has_content(spec.name)}
        self.user_page_names = [name for name in campaign.pages if name not in builtin]
        specs = dict.fromkeys(self.user_page_names, USER_PAGE) | builtin
        self.all = {
            name: SitePage(name, spec, self._get_view(name), self) for name, spec in specs.items()
        }
        self._parsed_pages: dict[str, ParsedPage] = {}
        self._template_ids: dict[str, set[str]] = {}
        # Errors that prevent parsing a page, and invalid placeholders.
        self.parse_errors: list[Diagnostic] = []

    def __contains__(self, name: object) -> bool:
        """Return whether the site has the page `name`, which may be an invention's."""
        if name in self.all:
            return True
        return str(name).startswith(f"{INVENTIONS_DIRECTORY}/") and name in self._invention_names

    def _has_content(self, name: str) -> bool:
        """Return whether the campaign has anything to show on the shared page `name`."""
        campaign, views = self.campaign, self.views.values()
        match name:
            case "house-rules":
                return any(view.has_house_rules for view in views)
            case "roller" | "glossary" | "all-rules":
                return bool(views)
            case "prompts":
                return bool(views or campaign.prompt_files)
            case "compare":
                return len(views) > 1
            case "words":
                draws_ideas = any(view.system.draws_ideas for view in views)
                is_customized = (
                    name in campaign.pages or campaign.words.words != load_builtin_word_list().words
                )
                return draws_ideas or is_customized
            case "party":
                return bool(campaign.inventors)
            case "gallery" | "gallery-by-system":
                return bool(campaign.settings.inventions)
        return True

    def _get_view(self, name: str) -> SystemView | None:
        """Return the system whose directory contains the page `name`."""
        return self.views.get(name.partition("/")[0]) if "/" in name else None

    @cached_property
    def gallery(self) -> Gallery:
        """The public inventions. May raise a UserError."""
        return Gallery(self.campaign, self.all)

    @cached_property
    def _invention_names(self) -> dict[str, str]:
        """The slug of each public invention's name, by the name of its page."""
        with suppress(UserError):  # commands that use the inventions report their errors
            return {page: slugify(item.name) for page, item in self.gallery.inventions.items()}
        return {}

    @cached_property
    def _invention_pages(self) -> dict[str, str]:
        return {name: page for page, name in reversed(self._invention_names.items())}

    def find_invention_page(self, name: str) -> str | None:
        """Return the page of the first public invention that is called `name`."""
        return self._invention_pages.get(slugify(name))

    def find_pdf_url(self, file_name: str) -> str | None:
        """Return the URL of the generated PDF `file_name`."""
        key = file_name.lower()
        return self._site.pdf_urls.get(key) if key.endswith(".pdf") else None

    def has_anchor(self, name: str, fragment: str) -> bool:
        """Return whether the page `name` has an element with the id `fragment`."""
        page = self.all.get(name)
        if not page or fragment in page.prose.ids:
            return bool(page)
        if name not in self._template_ids:
            # The template may itself render links to this page, so prevent a recursion.
            self._template_ids[name] = set()
            if page.spec is not USER_PAGE:
                self._template_ids[name] = self._site.render_body(name).page_context.ids
        return fragment in self._template_ids[name]

    @cached_property
    def _user_link_targets(self) -> set[str]:
        return {link.target for prose in self.user_prose.values() for link in prose.links}

    def resolve_target(self, target: str) -> str:
        """Return `target` if it exists, its page if only the fragment is missing, or else ""."""
        path, _, fragment = target.partition("#")
        name = path.removesuffix(".html")
        if name != path and name not in self:
            return ""
        if path.endswith(".pdf") and not self._site.with_pdfs and target in self._user_link_targets:
            return ""
        if fragment and target in self._user_link_targets and not self.has_anchor(name, fragment):
            return path
        if fragment and name in self.campaign.pages and self.all[name].spec is not USER_PAGE:
            page = self.all[name]
            if fragment not in page.prose.ids and fragment in page.builtin_prose.ids:
                return path
        return target

    def parse_user_page(self, name: str) -> ParsedPage:
        """Return the redacted tokens of the campaign's page `name`, which are parsed once."""
        if name not in self._parsed_pages:
            path, view = self.campaign.pages[name], self._get_view(name)
            filler = PlaceholderFiller(self.campaign, view.id if view else None, str(path))
            self._parsed_pages[name] = ParsedPage([])
            with collect_diagnostics(self.parse_errors):
                redactor = self.campaign.redactors.pages
                self._parsed_pages[name] = parse_page(path, redactor, filler.fill_text)
            self.parse_errors += filler.problems
        return self._parsed_pages[name]

    def _classify_ambiguous_pages(self) -> None:
        """Record the labels inside each page that is itself ambiguous, so one error lists all."""
        redactor = self.campaign.redactors.pages
        files = {str(finding.location.file) for finding in redactor.ambiguous}
        for path in self.campaign.withheld_pages:
            if str(path) in files:
                with suppress(UserError):
                    parse_page(path, redactor, lambda text, line: text)

    @cached_property
    def user_prose(self) -> dict[str, UserProse]:
        """The prose that the GM wrote, by page name."""
        if self.campaign.withheld_pages:
            self._classify_ambiguous_pages()
        if not self.campaign.pages:
            return {}
        files = UserFiles(self.campaign)
        return {
            name: UserProse(name, path, files, self) for name, path in self.campaign.pages.items()
        }

    @property
    def images(self) -> dict[str, bytes]:
        """Every image that a page shows or links to, by URL."""
        return {
            url: data for prose in self.user_prose.values() for url, data in prose.images.items()
        }
