"""Convert the site's pages to sections of a book."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from markdown_it.token import Token
from markupsafe import Markup

from tinkerpress.pages.page_set import PageSet
from tinkerpress.pages.registry import SitePage
from tinkerpress.rendering.links import make_anchor_id
from tinkerpress.rendering.prose import Prose
from tinkerpress.rendering.system_view import SystemView
from tinkerpress.rendering.templates import compile_text

from .definitions import find_definitions
from .formats import BOOK, BOOKLET, BookFormat
from .links import BookRenderContext
from .renderer import Block, render_blocks
from .typesetter import Typesetter, render_macro

# With up to this many user pages, the campaign's chapter is expected to end by page 9.
_MAX_EARLY_USER_PAGES = 3
# The templates that replace the site's, after these pages' prose.
_PRINT_TEMPLATES = {
    name: f"paper/book/{name}.html"
    for name in ("words", "prompts", "compare", "rulings", "house-rules")
}


class ContentsEntry(NamedTuple):
    text: str
    id: str


class Section(NamedTuple):
    """One of the site's pages, rendered for a book."""

    page: SitePage
    context: BookRenderContext
    lead: Markup
    blocks: list[Block]
    # The output of the template that follows the prose.
    template_html: Markup

    @property
    def entry(self) -> ContentsEntry:
        return ContentsEntry(self.page.title, make_anchor_id(self.page.name))

    @property
    def all_blocks(self) -> list[Block]:
        """The title and the lead, the prose, then the template's output."""
        header = render_macro(
            "render_title", self.entry, self.context.get_heading_level(1), self.lead
        )
        html = self.template_html
        trailer = [Block(html, len(html))] if html.strip() else []
        return [Block(header, len(header)), *self.blocks, *trailer]


def _float_diagrams(tokens: Sequence[Token], view: SystemView, page_name: str) -> list[Token]:
    """Move down the tall flowcharts that the book hints of `view` name, so they leave no gap."""
    offsets, moved = view.system.book_hints.floated_diagrams, list(tokens)
    for token in tokens:
        if token.type == "figure" and (offset := offsets.get((page_name, token.meta["key"]))):
            start = moved.index(token)
            headings = [n for n, t in enumerate(moved) if n > start and t.type == "heading_open"]
            moved.insert(headings[offset - 1] - 1, moved.pop(start))
    return moved


class SectionBuilder:
    """Builds the sections of a book in `format` that includes the pages `page_names`.

    A booklet prints only the prompt tables `prompt_ids`.
    """

    def __init__(
        self,
        page_set: PageSet,
        format: BookFormat,
        page_names: Collection[str],
        prompt_ids: Sequence[str] = (),
    ) -> None:
        self.page_set, self.format, self.page_names = page_set, format, set(page_names)
        self.pages = page_set.pages
        views = self.pages.views.values()
        self.views = [view for view in views if f"{view.id}/index" in self.page_names]
        self._prompts = [page_set.campaign.prompts[table_id] for table_id in prompt_ids]

    @property
    def omitted_pages(self) -> set[str]:
        """The pages for which a booklet refers to the full rulebook."""
        printed = {name for name, page in self.pages.all.items() if page.spec.is_in_book}
        return printed - self.page_names if self.format is BOOKLET else set()

    def _predict_early_pages(self) -> list[str]:
        """Return the pages that are expected before page 10. A wrong prediction is harmless."""
        rules = [f"{view.id}/index" for view in self.views[:1]]
        if self.format is BOOKLET:
            is_short = any(view.system.book_hints.has_short_booklet for view in self.views)
            return [*self.page_names] if is_short else [*rules, "words", "house-rules"]
        user_pages = [name for name in self.pages.user_page_names if not self.pages.all[name].view]
        if self.format is BOOK and len(user_pages) <= _MAX_EARLY_USER_PAGES:
            return [*rules, *user_pages, "house-rules"]
        return []

    def create_context(
        self, name: str, typesetter: Typesetter, heading_offset: int
    ) -> BookRenderContext:
        """Return the render context of the page `name`, in the chapter of `typesetter`."""
        early_pages = self._predict_early_pages()
        return BookRenderContext(
            name, self.pages, self.page_names, heading_offset, typesetter.anchors, early_pages
        )

    def load_print_prose(self, view: SystemView, name: str, page_name: str = "") -> Prose:
        """Load the print-only prose `name` of `view`, as the page `page_name` if that is given."""
        source = view.system.build_prose(view.rules, name)
        if view.system.has_templated_text:
            source = compile_text(source, markdown=True).render(rules=view.rules)
        prose = Prose(page_name or f"{view.id}/{name}", source, self.pages.views)
        for token in prose.tokens:
            token.meta["rows"] = view.system.book_hints.printed_rows.get(token.meta.get("key", ""))
        return prose

    def _record_template_daggers(self, page: SitePage, typesetter: Typesetter) -> None:
        """Tell `typesetter` about the marked values that the template of `page` prints."""
        match page.spec.name:
            case "house-rules":
                typesetter.has_dagger |= any(view.house_rules for view in self.views)
            case "compare":
                for view in self.views:
                    typesetter.record_daggers(*view.about.compare.values())
            case "rulings" if page.view:
                for ruling in page.view.about.rulings:
                    typesetter.record_daggers(ruling.title, ruling.ruling, ruling.reason)

    def build_section(
        self, name: str, typesetter: Typesetter, heading_offset: int = 1, prose_only: bool = False
    ) -> Section:
        """Render the page `name`, with headings `heading_offset` levels deeper than the site's."""
        page, context = self.pages.all[name], self.create_context(name, typesetter, heading_offset)
        view, prose, is_builtin = page.view, page.prose, name not in self.pages.user_prose
        # Print has only the odds that are needed during play.
        if view and is_builtin and page.spec.name == "odds":
            prose = self.load_print_prose(view, "printed-odds", name)
        tokens = prose.tokens
        if view:
            context.definitions += find_definitions(
                name, tokens, self.page_set.menus.get_terms(view)
            )
            tokens = _float_diagrams(tokens, view, page.spec.name) if is_builtin else tokens
        lead_tokens = prose.lead_tokens
        # The built-in prose of these pages would push a booklet's tables onto the next page.
        if is_builtin and self.format is BOOKLET and name in ("words", "prompts"):
            lead_tokens, tokens = [] if name == "words" else lead_tokens, []
        lead = Markup().join(each.html for each in render_blocks(lead_tokens, context, typesetter))
        blocks = render_blocks(tokens, context, typesetter)
        template = page.spec.template if page.spec.is_in_book and not prose_only else ""
        html = self.page_set.render_template(
            _PRINT_TEMPLATES.get(page.spec.name, template),
            page,
            context,
            views=self.views,
            typesetter=typesetter,
            selected_prompts=self._prompts,
        )
        typesetter.record_daggers(page.title)
        self._record_template_daggers(page, typesetter)
        return Section(page, context, lead, blocks, html)
