"""Find the errors and dead links in the pages that a GM wrote."""

from collections.abc import Iterator
lazy from difflib import get_close_matches

from tinkerpress.errors import Diagnostic
from tinkerpress.rendering.prose import Prose

from .registry import PageRegistry
from .specs import SHARED_PAGES

_MAX_FIGURE_COUNT = 500
_MAX_NAME_COMPARISONS = 2000


def find_page_errors(pages: PageRegistry) -> Iterator[Diagnostic]:
    """Yield each error in the pages that the GM wrote."""
    written = pages.user_prose.values()
    if sum(prose.figure_count for prose in written) > _MAX_FIGURE_COUNT:
        largest = max(written, key=lambda prose: prose.figure_count)
        message = f"The pages have over {_MAX_FIGURE_COUNT} table and diagram blocks in all."
        yield Diagnostic(message, "Show each once, and link to it.", largest.file)
        return
    yield from pages.parse_errors
    for prose in written:
        yield from prose.errors


def find_page_remarks(pages: PageRegistry) -> tuple[Diagnostic, ...]:
    """Return the campaign's remarks, followed by those on each page that the GM wrote."""
    remarks = list(pages.campaign.remarks)
    for prose in pages.user_prose.values():
        in_page = dict.fromkeys((*prose.remarks, *_find_broken_links(pages, prose)))
        remarks += sorted(in_page, key=lambda remark: remark.line or 0)
    return tuple(remarks)


def _find_broken_links(pages: PageRegistry, prose: Prose) -> Iterator[Diagnostic]:
    """Yield a remark for each link in `prose` whose page or heading does not exist."""
    for link_index, (target, destination, file, line) in enumerate(prose.links):
        path, _, fragment = target.partition("#")
        name = path.removesuffix(".html")
        if name != path and name not in pages:
            # A shared page appears once the campaign has content for it.
            if all(name != spec.name for spec in SHARED_PAGES):
                message = f"The link {destination} is plain text, because it leads to no page."
                # Each suggestion costs a comparison with every page name.
                is_cheap = link_index * len(pages.all) < _MAX_NAME_COMPARISONS
                similar = get_close_matches(name, pages.all, 1, 0.8) if is_cheap else []
                hint = f"Did you mean {similar[0]}.md?" if similar else ""
                yield Diagnostic(message, hint, file, line)
        elif fragment and not pages.has_anchor(name, fragment):
            message = f"The link {destination} leads to no heading, so it opens its page."
            yield Diagnostic(message, "", file, line)
