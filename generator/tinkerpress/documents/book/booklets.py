"""One system's rules as a booklet: two pages to a side, imposed in folding order."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, repeat

from tinkerpress.i18n import gettext, gettext_noop, ngettext
from tinkerpress.pages.page_set import PageSet
from tinkerpress.pdf.document_spec import PAPER_SIZES, DocumentSpec, Layouts, Placement, Side
from tinkerpress.pdf.layouts import lay_out_sources
from tinkerpress.pdf.pages import Page
from tinkerpress.rendering.links import make_anchor_id

from . import fitting
from .chapters import BookChapter, BookletCover, ChapterBuilder, get_terms_entry
from .formats import BOOKLET
from .pagination import list_sources, paginate_chapters
from .spare_pages import SparePageBuilder

PRINTING_INSTRUCTIONS = gettext_noop(
    "Print on both sides at actual size, flipping on the short edge. "
    "Fold the stack in half, and staple it."
)
_MAX_PAGES, _PAGES_PER_SHEET = 16, 4
# A longer word list or prompt table would outweigh the rules.
_MAX_WORDS, _MAX_PROMPTS = 200, 30
# The section name of the glossary, which is not a page of the site and cannot collide with one.
_TERMS_SECTION = "#terms"
_MAX_OMITTED_TITLES = 6


def compute_folding_order(page_count: int) -> Iterator[tuple[int, int]]:
    """Yield the left and the right page index on each side of a booklet's sheets."""
    for outer in range(0, page_count // 2, 2):
        yield page_count - 1 - outer, outer
        yield outer + 1, page_count - 2 - outer


def _impose_pages(pages: Sequence[Side], paper: str, reading_offset: int) -> list[Side]:
    """Return the sides that fold into `pages`, whose reading order starts at `reading_offset`."""
    height, width = PAPER_SIZES[paper]

    def place_page(index: int, half: int) -> Placement:
        side = pages[index]
        assert side.page
        left = (width / 2 - side.page.width) / 2 + half * width / 2
        return Placement(
            side, left, (height - side.page.height) / 2, reading_order=reading_offset + index
        )

    return [
        Side(None, placements=[place_page(left, 0), place_page(right, 1)])
        for left, right in compute_folding_order(len(pages))
    ]


class Booklet:
    """The booklet of the system `system_id` in `page_set`."""

    def __init__(self, page_set: PageSet, system_id: str) -> None:
        self.view = page_set.pages.views[system_id]
        self._page_set, self._campaign = page_set, page_set.campaign

    @cached_property
    def _short_prompts(self) -> list[str]:
        """The ids of the prompt tables that are short enough for a booklet."""
        return [
            table.id
            for table in self._campaign.prompts.values()
            if len(table.word_list.words) <= _MAX_PROMPTS and not table.word_list.grid
        ]

    @cached_property
    def _cited_prompts(self) -> list[str]:
        """The prompt tables that the rules refer to, and short ones that a house rule mentions."""
        house_rules = "\n".join(self.view.rules.house_rules)
        mentioned = (
            id for id in self._short_prompts if self._campaign.prompts[id].title in house_rules
        )
        return list(dict.fromkeys((*self.view.system.cited_prompts, *mentioned)))

    @cached_property
    def _optional_sections(self) -> list[str]:
        """The names of the sections that can be omitted, highest priority first."""
        pages, view = self._page_set.pages, self.view
        has_words = view.system.draws_ideas and len(self._campaign.words.words) <= _MAX_WORDS
        has_prompts = self._cited_prompts and set(self._cited_prompts) <= set(self._short_prompts)
        return [
            *(["words"] if has_words else []),
            *(["prompts"] if has_prompts else []),
            *([f"{view.id}/rulings"] if view.system.has_prose("rulings") else []),
            *(name for name in pages.user_page_names if pages.all[name].view is view),
            f"{view.id}/odds",
            *([f"{view.id}/example"] if view.system.has_prose("example") else []),
            *([_TERMS_SECTION] if view.about.glossary else []),
        ]

    def _select_pages(self, kept: Collection[str]) -> list[str]:
        """Return the site's pages in a booklet of the sections `kept`, starting with the rules."""
        names = [n for n in self._optional_sections if n in kept and n != _TERMS_SECTION]
        names += ["house-rules"] if self.view.has_house_rules else []
        return [f"{self.view.id}/index", *names]

    def _build_chapter(self, kept: Collection[str]) -> BookChapter:
        """Return the cover, the rules, any house rules and the sections `kept`."""
        pages = self._page_set.pages.all
        omitted = [
            get_terms_entry(self.view).text if name == _TERMS_SECTION else pages[name].title
            for name in self._optional_sections
            if name not in kept
        ]
        if len(omitted) > _MAX_OMITTED_TITLES:
            last = _MAX_OMITTED_TITLES - 1
            omitted[last:] = [
                ngettext("{count} more section", "{count} more sections", len(omitted) - last)
            ]
        names = self._select_pages(kept)
        builder = ChapterBuilder(self._page_set, BOOKLET, names, self._cited_prompts)
        cover = BookletCover(
            omitted, gettext(PRINTING_INSTRUCTIONS), spare_line_count=_PAGES_PER_SHEET - 1
        )
        return builder.build_system_chapter(
            self.view, names[1:], _TERMS_SECTION in kept, cover=cover
        )

    @cached_property
    def _full_chapter(self) -> BookChapter:
        return self._build_chapter(self._optional_sections)

    def build_spare_pages(self, kept: Collection[str]) -> Iterator[BookChapter]:
        """Yield the pages that can pad a booklet of the sections `kept`, the most useful first."""
        printed = self._cited_prompts if "prompts" in kept else ()
        builder = SparePageBuilder(self._page_set, self.view, self._select_pages(kept))
        return builder.build_pages([name for name in self._short_prompts if name not in printed])

    @cached_property
    def likely_chapters(self) -> list[BookChapter]:
        """The full chapter and the spare pages that it is likely to need, to lay out together."""
        count = self.view.system.book_hints.likely_spare_page_count
        if self.view.has_house_rules:
            count = _PAGES_PER_SHEET - 1
        return [self._full_chapter, *islice(self.build_spare_pages(self._optional_sections), count)]

    def _select_sections(self, pages: Sequence[Page]) -> list[str]:
        """Return the sections that should fit, from their lengths in the full chapter's `pages`."""
        anchors = {name: make_anchor_id(name) for name in self._optional_sections}
        anchors[_TERMS_SECTION] = get_terms_entry(self.view).id
        all_anchors = [entry.id for entry in self._full_chapter.subentries]
        lengths = fitting.measure_sections(pages, all_anchors, BOOKLET)
        total = fitting.measure_length(pages, BOOKLET) - sum(lengths[a] for a in anchors.values())
        kept = []
        for name, section_anchor in anchors.items():
            if total + lengths[section_anchor] <= _MAX_PAGES:
                kept.append(name)
                total += lengths[section_anchor]
        return kept

    def _fit_chapter(self, pages: Sequence[Page]) -> tuple[list[str], BookChapter, Sequence[Page]]:
        """Return the kept sections, the chapter and its pages, tightened and then cut to fit."""
        kept, chapter = list(self._optional_sections), self._full_chapter
        if len(pages) <= _MAX_PAGES:
            (chapter,), layouts = fitting.fit_chapters([chapter], {chapter.source: pages}, BOOKLET)
            return kept, chapter, layouts[chapter.source]
        if len(pages) <= fitting.MAX_RETRY_PAGES:
            chapter = fitting.tighten_chapter(chapter)
            pages = fitting.lay_out_chapter(chapter)
        if len(pages) > _MAX_PAGES:
            kept = self._select_sections(pages)
            while True:
                chapter = fitting.tighten_chapter(self._build_chapter(kept))
                pages = fitting.lay_out_chapter(chapter)
                if len(pages) <= _MAX_PAGES or not kept:
                    break
                kept.pop()
        return kept, chapter, pages

    def build_pages(self, layouts: Layouts) -> list[Side]:
        """Return the pages in reading order, padded to a multiple of four."""
        kept, chapter, pages = self._fit_chapter(layouts[self._full_chapter.source])
        notes = SparePageBuilder(self._page_set, self.view, ()).build_notes_page()
        usable = (p for p in self.build_spare_pages(kept) if fitting.is_one_full_page(p, BOOKLET))
        # The most useful page goes last, where it is the back cover.
        spare = list(islice(chain(usable, repeat(notes)), -len(pages) % _PAGES_PER_SHEET))[::-1]
        layouts = {
            **layouts,
            chapter.source: pages,
            **lay_out_sources(page.source for page in spare),
        }
        cover, *rest = paginate_chapters([chapter, *spare], layouts, BOOKLET)
        values = dict(cover.text)
        for index, entry in enumerate(page.entry for page in spare if page.entry):
            values |= {f"spare-{index}": entry.text, f"spare-folio-{index}": len(pages) + index + 1}
        return [cover._replace(text=values), *rest]


def build_booklet_document(selected: Sequence[Booklet], paper: str) -> DocumentSpec:
    """Return one document of the `selected` booklets, each on separate sheets."""

    def build_sides(layouts: Layouts) -> list[Side]:
        sides, page_count = [], 0
        for booklet in selected:
            pages = booklet.build_pages(layouts)
            first, *rest = _impose_pages(pages, paper, page_count)
            page_count += len(pages)
            sides += [first._replace(bookmarks=[(1, booklet.view.about.name)]), *rest]
        return sides

    return DocumentSpec(
        gettext(
            "{systems}: the rules, to fold",
            systems=", ".join(booklet.view.about.name for booklet in selected),
        ),
        (PAPER_SIZES[paper][1], PAPER_SIZES[paper][0]),
        list_sources([each for booklet in selected for each in booklet.likely_chapters], BOOKLET),
        build_sides,
        is_tagged=True,
    )
