"""The rulebook: its chapters, title page, contents and index."""

from collections.abc import Sequence
from functools import cached_property
from itertools import batched

from tinkerpress.i18n import gettext
from tinkerpress.pages.index import build_index
from tinkerpress.pages.page_set import PageSet
from tinkerpress.pdf.document_spec import PAPER_SIZES, DocumentSpec, Layouts, Side

from .chapters import BookChapter, ChapterBuilder
from .fitting import fit_chapters
from .formats import BOOK, BookFormat
from .links import BookRenderContext
from .pagination import list_sources, paginate_chapters
from .typesetter import Typesetter

# An edit to one of the user's pages lays out its whole chapter again.
_USER_PAGES_PER_CHAPTER = 20


class Rulebook:
    """The book of `page_set` in `format`, with the systems `system_ids` or else with all."""

    def __init__(
        self, page_set: PageSet, system_ids: Sequence[str] = (), format: BookFormat = BOOK
    ) -> None:
        self._page_set, self._format = page_set, format
        self._system_ids = system_ids or page_set.campaign.settings.systems

    def _select_pages(self) -> list[str]:
        """Return the names of the site's pages that the book includes."""
        pages = self._page_set.pages
        views = [pages.views[system_id] for system_id in self._system_ids]
        draws_ideas = any(view.system.draws_ideas for view in views)
        is_omitted = {
            "compare": len(views) == 1,
            "house-rules": not any(view.has_house_rules for view in views),
            "words": len(views) < len(pages.views) and not draws_ideas,
        }
        names = [
            name
            for name, page in pages.all.items()
            if page.spec.is_in_book and not is_omitted.get(name)
            if page.view is None or page.view in views
        ]
        return ["index", *names] if "index" in pages.user_prose else names

    @cached_property
    def chapters(self) -> list[BookChapter]:
        """Every chapter in order, from the title page to the index."""
        pages, names = self._page_set.pages, self._select_pages()
        builder = ChapterBuilder(self._page_set, self._format, names)
        campaign_pages = [
            name
            for name in ("index", *pages.user_page_names, "house-rules")
            if name in builder.page_names and not pages.all[name].view
        ]
        batches = enumerate(batched(campaign_pages, _USER_PAGES_PER_CHAPTER, strict=False))
        body = [builder.build_campaign_chapter(batch, is_first=n == 0) for n, batch in batches]
        for index, view in enumerate(builder.views):
            system_pages = [name for name in names if pages.all[name].view is view]
            system_pages.remove(f"{view.id}/index")
            number = index + 1 if len(builder.views) > 1 else None
            body.append(builder.build_system_chapter(view, system_pages, number=number))
        if "words" in builder.page_names:
            in_columns = not self._page_set.campaign.words.grid
            body.append(builder.build_shared_chapter("words", in_columns))
        body.append(builder.build_shared_chapter("prompts", in_columns=True))
        body.append(self._build_back_matter(builder, body))
        return [self._build_front_matter(builder, body), *body]

    def _build_front_matter(
        self, builder: ChapterBuilder, body: Sequence[BookChapter]
    ) -> BookChapter:
        """Return the title page, the contents of `body`, and the comparison of the systems."""
        typesetter, views, sections = Typesetter(self._format, in_columns=False), builder.views, []
        if "compare" in builder.page_names:
            sections.append(builder.build_section("compare", typesetter, heading_offset=0))
        source = builder.render_source(
            "front", views, sections, typesetter.has_dagger, views=views, book_chapters=body
        )
        return BookChapter(self._page_set.campaign.settings.title, source, None, (), sections)

    def _build_back_matter(
        self, builder: ChapterBuilder, body: Sequence[BookChapter]
    ) -> BookChapter:
        """Return the index of `body`, and the credits."""
        pages, typesetter = self._page_set.pages, Typesetter(self._format, in_columns=True)
        sections = [section for chapter in body for section in chapter.sections]
        # Only the titles of the user's pages are indexed, so that an edit leaves this cached.
        indexed = [
            (section.page, section.context.index_context)
            for section in sections
            if section.page.spec.is_indexed and section.page.name not in pages.user_page_names
        ]
        term_urls = {
            (term.text, term.target): section.context.get_term_url(term)
            for section in sections
            for term, _, _ in section.context.definitions
        }
        context = BookRenderContext("glossary", pages, builder.page_names, 0, set())
        entries_by_letter = {
            letter: [
                entry._replace(target=url)
                for entry in entries
                if (
                    url := term_urls.get((entry.text, entry.target))
                    or context.get_url(entry.target)
                )
            ]
            for letter, entries in build_index(self._page_set.menus, indexed).items()
        }
        glossary = builder.build_section("glossary", typesetter, heading_offset=0, prose_only=True)
        credits = builder.build_section("credits", typesetter, heading_offset=0)
        source = builder.render_source(
            "back",
            builder.views,
            [glossary, credits],
            typesetter.has_dagger,
            entries_by_letter=entries_by_letter,
            has_user_glossary="glossary" in pages.user_prose,
        )
        entry = glossary.entry._replace(text=gettext("Index"))
        return BookChapter(gettext("Index and credits"), source, entry, [credits.entry])

    def build_document(self, paper: str) -> DocumentSpec:
        """Return the book as a document of size `paper`."""

        def build_sides(layouts: Layouts) -> list[Side]:
            chapters, layouts = fit_chapters(self.chapters, layouts, self._format)
            return paginate_chapters(chapters, layouts, self._format)

        title = gettext("{title}: the rulebook", title=self._page_set.campaign.settings.title)
        sources = list_sources(self.chapters, self._format)
        return DocumentSpec(title, PAPER_SIZES[paper], sources, build_sides, is_tagged=True)
