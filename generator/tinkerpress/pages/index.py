"""The index: every term, rule, ruling and table, and the campaign's own pages, from A to Z."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tinkerpress.i18n import create_alternation, gettext, pgettext
from tinkerpress.i18n.sorting import get_initial, get_sort_key
from tinkerpress.rendering.links import RenderContext

from .menus import Menus
from .registry import SitePage


class IndexEntry(NamedTuple):
    text: str
    target: str
    # The name of the system or page that holds it.
    section: str


def _strip_prefix(text: str) -> str:
    """Return `text` without a leading step number or article, which would affect sorting."""
    articles = pgettext("comma-separated articles that the index drops from a title", "The, A, An")
    return re.sub(rf"^(\d+\. )?(({create_alternation(articles)})( |(?<=['’])))?", "", text)


def normalize_term(text: str) -> str:
    """Return a key that is equal for a term, its plural, and the term with a parenthesis."""
    endings = pgettext(
        "comma-separated endings in which a singular and a plural differ", "s, y, ies"
    )
    return re.sub(rf"({create_alternation(endings)}| \(.*\))$", "", _strip_prefix(text).lower())


def _iter_entries(
    menus: Menus, rendered_pages: Iterable[tuple[SitePage, RenderContext]]
) -> Iterator[IndexEntry]:
    """Yield an entry for each glossary term, campaign page, heading and caption."""
    terms = set()
    for view in menus.pages.views.values():
        for term in menus.get_terms(view):
            terms.add((normalize_term(term.text), view.about.short_name))
            yield IndexEntry(term.text, term.target, view.about.short_name)
    for name in menus.campaign_pages:
        yield IndexEntry(menus.pages.all[name].title, f"{name}.html", gettext("This campaign"))
    for page, context in rendered_pages:
        section = page.view.about.short_name if page.view else page.title
        for name, text in [(h.id, h.text) for h in context.headings] + context.captions:
            if (normalize_term(text), section) not in terms:
                yield IndexEntry(text, f"{page.name}.html#{name}", section)


def build_index(
    menus: Menus, rendered_pages: Iterable[tuple[SitePage, RenderContext]]
) -> dict[str, list[IndexEntry]]:
    """Return the sorted index entries, grouped by first letter."""
    entries: dict[tuple[str, str, str], IndexEntry] = {}
    for entry in _iter_entries(menus, rendered_pages):
        text = _strip_prefix(entry.text)
        # A term comes before a heading of the same name. The GM's pages may share a title.
        page_key = entry.target if "#" not in entry.target else ""
        if text:
            capitalized = entry._replace(text=text[0].upper() + text[1:])
            entries.setdefault((get_sort_key(text), entry.section, page_key), capitalized)
    letters: dict[str, list[IndexEntry]] = {}
    for _, entry in sorted(entries.items()):
        letters.setdefault(get_initial(entry.text), []).append(entry)
    return letters
