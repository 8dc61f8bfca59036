"""Assemble sections into chapters. A chapter is one source, so it is laid out and cached alone."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from tinkerpress.i18n import gettext
from tinkerpress.pdf.pages import Source
from tinkerpress.rendering.drawings import get_system_svg
from tinkerpress.rendering.links import make_anchor_id
from tinkerpress.rendering.prose import SENTENCE_END
from tinkerpress.rendering.system_view import SystemView
from tinkerpress.rendering.templates import render_template

from .formats import BOOKLET, render_chapter_css
from .renderer import Block
from .sections import ContentsEntry, Section, SectionBuilder
from .typesetter import Typesetter, render_macro

# The last blocks of a chapter are kept together, so that its last page is never nearly empty.
_TARGET_ENDING_SIZE, _MAX_ENDING_SIZE = 900, 2400
# The longest first paragraph that fits on a system's opening page.
_MAX_LEAD_LENGTH = 240
# The order of a system's sections after its rules. A booklet's prompts are last, for quick use.
_SECTION_ORDER = ("house-rules", "words", "example", "rulings", "odds", "user", "terms", "prompts")


class BookletCover(NamedTuple):
    """What a booklet's cover adds to a chapter's opening page."""

    omitted_titles: Sequence[str]
    instructions: str
    # The lines of its contents that are slots, for spare pages.
    spare_line_count: int


class BookChapter(NamedTuple):
    # The text of its running heads.
    title: str
    source: Source
    # Its line in the book's contents, and the lines under that.
    entry: ContentsEntry | None
    subentries: Sequence[ContentsEntry] = ()
    sections: Sequence[Section] = ()
    # The headings of a system's rules, which a book of one system also lists.
    rule_entries: Sequence[ContentsEntry] = ()
    diagram_labels: Mapping[str, str] = {}


def get_terms_entry(view: SystemView) -> ContentsEntry:
    """Return the contents entry of the glossary of `view`."""
    return ContentsEntry(
        gettext("{system} terms", system=view.about.short_name),
        make_anchor_id("", f"{view.id}-terms"),
    )


def _join_blocks(blocks: list[Block]) -> Markup:
    """Join `blocks`, wrapping the last few so that no page break separates them."""
    start, size = len(blocks), 0
    while (
        start and size < _TARGET_ENDING_SIZE and size + blocks[start - 1].size <= _MAX_ENDING_SIZE
    ):
        start -= 1
        size += blocks[start].size
    html = [block.html for block in blocks]
    ending = render_macro("render_unbroken", Markup().join(html[start:]))
    return Markup().join(html[:start]) + ending


class ChapterBuilder(SectionBuilder):
    """Builds the chapters of one book or booklet."""

    def render_source(
        self,
        template: str,
        quoted_views: Iterable[SystemView] = (),
        sections: Sequence[Section] = (),
        has_dagger: bool = False,
        **variables: object,
    ) -> Source:
        """Render a chapter. Its footer has the notices of `quoted_views`, and explains a dagger."""
        notices = [view.about.notice for view in quoted_views if view.about.notice]
        html = render_template(
            f"paper/book/{template}.html",
            format=self.format,
            title=self.page_set.campaign.settings.title,
            notices=[sentence for notice in notices for sentence in SENTENCE_END.split(notice)],
            has_dagger=has_dagger and any(view.house_rules for view in self.views),
            sections=sections,
            **variables,
        )
        images: dict[str, bytes] = {}
        for section in sections:
            if user_prose := self.pages.user_prose.get(section.page.name):
                images |= user_prose.load_print_images()
        return Source(html, render_chapter_css(self.format, bool(notices)), tuple(images.items()))

    def _get_rank(self, name: str) -> int:
        """Return the sort key of the page `name` among a system's sections."""
        kind = "user" if name in self.pages.user_page_names else self.pages.all[name].spec.name
        return _SECTION_ORDER.index(kind)

    def _find_override_note_index(self, rules: Section) -> int:
        """Return the block of `rules` before which to say that house rules override them."""
        # A booklet's first page just fits the built-in opening paragraph and flowchart.
        if self.format is not BOOKLET or rules.page.name in self.pages.user_prose:
            return 0
        return next((n for n, block in enumerate(rules.blocks, 1) if block.is_figure), 0)

    def build_system_chapter(
        self,
        view: SystemView,
        names: Sequence[str],
        has_terms: bool = True,
        number: int | None = None,
        cover: BookletCover | None = None,
    ) -> BookChapter:
        """Return the opening page and the rules of `view`, the pages `names`, and its glossary.

        In a book the opening page may show a chapter `number`. In a booklet it is the `cover`.
        """
        typesetter = Typesetter(self.format, in_columns=True, omitted_pages=self.omitted_pages)
        # The rules end with the free-text house rules, unless the page of house rules follows.
        rules = self.build_section(f"{view.id}/index", typesetter, 0, "house-rules" in names)
        others = [
            self.build_section(name, typesetter) for name in sorted(names, key=self._get_rank)
        ]
        terms_index = sum(self._get_rank(name) < _SECTION_ORDER.index("terms") for name in names)
        terms_entry = get_terms_entry(view) if has_terms else None
        entries = [section.entry for section in others]
        if terms_entry:
            entries.insert(terms_index, terms_entry)
        rule_entries = [ContentsEntry(h.text, h.id) for h in rules.context.headings if h.level == 2]
        sections, candidates = [rules, *others], ([*rule_entries, *entries], entries)
        source = self.render_source(
            "system",
            [view],
            sections,
            typesetter.has_dagger,
            view=view,
            rules=rules,
            override_note_index=self._find_override_note_index(rules),
            before_terms=others[:terms_index],
            after_terms=others[terms_index:],
            drawing=get_system_svg(view.system),
            has_short_lead=0 < len(rules.page.summary) <= _MAX_LEAD_LENGTH,
            contents=next((c for c in candidates if len(c) <= self.format.max_opening_entries), ()),
            terms_entry=terms_entry,
            glossary=self.page_set.menus.get_terms(view),
            number=number,
            cover=cover,
        )
        title, labels = view.about.name, typesetter.diagram_labels
        return BookChapter(title, source, rules.entry, entries, sections, rule_entries, labels)

    def build_campaign_chapter(self, names: Sequence[str], is_first: bool) -> BookChapter:
        """Return a chapter of the campaign's pages `names`. Only the first has a title."""
        typesetter = Typesetter(self.format, in_columns=False)
        sections = [self.build_section(name, typesetter) for name in names]
        quoted_ids = {system_id for system_id, _, _ in typesetter.figures}
        if "house-rules" in names:
            quoted_ids |= {view.id for view in self.views if view.has_house_rules}
        entry = (
            ContentsEntry(gettext("This campaign"), make_anchor_id("", "campaign"))
            if is_first
            else None
        )
        source = self.render_source(
            "campaign",
            (view for view in self.pages.views.values() if view.id in quoted_ids),
            sections,
            typesetter.has_dagger,
            entry=entry,
            html=_join_blocks([block for section in sections for block in section.all_blocks]),
        )
        entries = [section.entry for section in sections]
        return BookChapter(gettext("This campaign"), source, entry, entries, sections)

    def build_shared_chapter(self, name: str, in_columns: bool) -> BookChapter:
        """Return the page `name`, which belongs to no system, as a chapter."""
        typesetter = Typesetter(self.format, in_columns)
        section = self.build_section(name, typesetter, heading_offset=0)
        source = self.render_source(
            "shared", (), [section], typesetter.has_dagger, section=section, in_columns=in_columns
        )
        return BookChapter(section.page.title, source, section.entry, (), [section])
