"""Reference pages that pad a booklet to a whole number of sheets."""

from collections.abc import Collection, Iterator, Sequence

from tinkerpress.i18n import gettext
from tinkerpress.pages.page_set import PageSet
from tinkerpress.rendering.system_view import SystemView

from .chapters import BookChapter, ChapterBuilder
from .formats import BOOKLET
from .renderer import render_blocks
from .sections import ContentsEntry
from .typesetter import Typesetter

# The prompt tables that suit any system, and so are tried first.
_GENERAL_PROMPTS = ("drawbacks", "features")


class SparePageBuilder:
    """Builds spare pages for the booklet of `view`, which includes the pages `page_names`."""

    def __init__(self, page_set: PageSet, view: SystemView, page_names: Collection[str]) -> None:
        self._page_set, self._view = page_set, view
        self._builder = ChapterBuilder(page_set, BOOKLET, page_names)

    def build_pages(self, prompt_ids: Sequence[str]) -> Iterator[BookChapter]:
        """Yield the rules at a glance, more odds, and then the tables `prompt_ids`."""
        view, user_prose = self._view, self._page_set.pages.user_prose
        for name, summarized_page in (("at-a-glance", "index"), ("spare-odds", "odds")):
            # Built-in text could contradict a page that the GM has rewritten.
            if view.system.has_prose(name) and f"{view.id}/{summarized_page}" not in user_prose:
                yield self._build_prose_page(name)
        for table_id in sorted(prompt_ids, key=lambda table_id: table_id not in _GENERAL_PROMPTS):
            _, name, table, _ = self._page_set.campaign.prompts[table_id]
            typesetter = Typesetter(BOOKLET, False)
            source = self._builder.render_source(
                "prompt-page", name=name, table=table, typesetter=typesetter
            )
            yield BookChapter(gettext("GM prompts"), source, ContentsEntry(name, ""))

    def _build_prose_page(self, name: str) -> BookChapter:
        builder, view = self._builder, self._view
        prose = builder.load_print_prose(view, name)
        typesetter = Typesetter(BOOKLET, False, builder.omitted_pages, numbers_tables=False)
        context = builder.create_context(prose.name, typesetter, heading_offset=1)
        blocks = render_blocks([*prose.lead_tokens, *prose.tokens], context, typesetter)
        source = builder.render_source(
            "spare-page",
            [view],
            has_dagger=typesetter.has_dagger,
            name=prose.title,
            blocks=blocks,
            context=context,
            cites_house_rules=name == "at-a-glance" and bool(view.rules.house_rules),
        )
        return BookChapter(view.about.name, source, ContentsEntry(prose.title, ""))

    def build_notes_page(self) -> BookChapter:
        """Return the fallback page, for a campaign to which no other applies."""
        return BookChapter(
            gettext("Notes"),
            self._builder.render_source("notes"),
            ContentsEntry(gettext("Notes"), ""),
        )
