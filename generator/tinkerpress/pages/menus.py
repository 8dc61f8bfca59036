"""Navigation links for the pages that a campaign has."""

from functools import cached_property
from textwrap import shorten
from typing import NamedTuple

from tinkerpress.formatting import slugify
from tinkerpress.i18n import gettext, gettext_noop
from tinkerpress.rendering.system_view import SystemView

from .registry import PageRegistry

# The masthead's width in characters, and how many further links its menu holds.
_MASTHEAD_WIDTH, _MAX_FOLDED_LINKS = 36, 20
_MAX_LABEL_LENGTH = 40
_LABELS = {
    "gallery": gettext_noop("Gallery"),
    "party": gettext_noop("Party"),
    "house-rules": gettext_noop("House rules"),
}


class Link(NamedTuple):
    text: str
    target: str


class Term(NamedTuple):
    text: str
    meaning: str
    id: str
    # The URL of the rule that explains it.
    target: str


class Menus:
    """The menus of a site that has `pages`."""

    def __init__(self, pages: PageRegistry) -> None:
        self.pages = pages

    @cached_property
    def campaign_pages(self) -> list[str]:
        """The names of the pages that only this campaign has."""
        builtin = [
            name
            for name in _LABELS
            if name in self.pages.all and name not in self.pages.user_page_names
        ]
        return [*builtin, *sorted(self.pages.user_page_names, key=lambda name: name.count("/"))]

    @cached_property
    def campaign_page_groups(self) -> list[tuple[str, list[str]]]:
        """`campaign_pages` by directory, each with its name, which is "" at the top level."""
        groups: dict[str, list[str]] = {}
        for name in self.campaign_pages:
            groups.setdefault(name.rpartition("/")[0], []).append(name)
        paths = self.pages.campaign.pages
        return [
            (directory and paths[names[0]].parent.name.replace("_", " "), names)
            for directory, names in groups.items()
        ]

    @cached_property
    def masthead_links(self) -> list[Link]:
        """The campaign's pages for the masthead. Each target is a page's name."""
        return [
            Link(gettext(_LABELS[name]) if name in _LABELS else self._shorten_title(name), name)
            for name in self.campaign_pages[: len(_LABELS) + _MAX_FOLDED_LINKS]
        ]

    def _shorten_title(self, name: str) -> str:
        title = self.pages.all[name].title
        short = shorten(title, _MAX_LABEL_LENGTH, placeholder="…")
        return title[:_MAX_LABEL_LENGTH] + "…" if short == "…" else short

    @cached_property
    def visible_links(self) -> list[Link]:
        """The masthead links that fit one row on a phone."""
        available_width = _MASTHEAD_WIDTH
        for count, link in enumerate(self.masthead_links):
            available_width -= max(len(link.text), len(gettext("More"))) + 2
            if available_width < 0:
                return self.masthead_links[: max(count, 1)]
        return self.masthead_links

    @property
    def folded_links(self) -> list[Link]:
        """The remaining masthead links."""
        return self.masthead_links[len(self.visible_links) :]

    @property
    def start_link(self) -> Link:
        """The home page's main button."""
        views = list(self.pages.views.values())
        if not views:
            name = next(iter(self.campaign_pages), "credits")
            return Link(self.pages.all[name].title, f"{name}.html")
        if any(view.system.draws_ideas for view in views):
            return Link(gettext("Roll some Ideas"), "roller.html#ideas")
        if len(views) == 1:
            return self.get_play_links(views[0])[0]
        return Link(gettext("Roll the dice"), "roller.html")

    def get_play_links(self, view: SystemView) -> list[Link]:
        """Return links to the pages that roll dice for the system."""
        rollers = (Link(gettext(label), url) for label, url in view.about.shortcuts.items())
        return [Link(gettext("Start an invention"), f"{view.id}/play.html"), *rollers]

    def get_card_links(self, view: SystemView) -> list[Link]:
        """Return the links on the system's card on the home page."""
        return [
            Link(gettext("Rules"), f"{view.id}/index.html"),
            Link(gettext("Play"), f"{view.id}/play.html"),
            Link(gettext("Sheets"), f"downloads.html#{view.id}"),
        ]

    def get_terms(self, view: SystemView) -> list[Term]:
        """Return the system's glossary."""
        about = view.about
        return [
            Term(
                gettext(text),
                meaning,
                slugify(f"{view.id} {text}"),
                f"{view.id}/{about.glossary_links[text]}",
            )
            for text, meaning in about.glossary.items()
        ]
