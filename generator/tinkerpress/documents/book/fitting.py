"""Measure laid-out chapters, and restyle those that leave too much of a page empty."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from tinkerpress.pdf.document_spec import POINTS_PER_MM, Layouts
from tinkerpress.pdf.layouts import lay_out_sources
from tinkerpress.pdf.pages import Box, Page
from tinkerpress.rendering.templates import render_template

from .chapters import BookChapter
from .formats import BookFormat

# A chapter is retried with tighter and looser spacing if its last page or an earlier column is
# less full than this. Each retry is another layout, so a very long chapter gets none.
_MIN_LAST_PAGE_FILL, _MIN_COLUMN_FILL, MAX_RETRY_PAGES = 0.4, 0.5, 30
_MIN_STANDALONE_PAGE_FILL = 0.55


def lay_out_chapter(chapter: BookChapter) -> Sequence[Page]:
    return lay_out_sources([chapter.source])[chapter.source]


def _add_stylesheet(chapter: BookChapter, name: str) -> BookChapter:
    css = chapter.source.css + render_template(f"paper/book/{name}.css")
    return chapter._replace(source=chapter.source._replace(css=css))


def tighten_chapter(chapter: BookChapter) -> BookChapter:
    """Return `chapter` with tighter spacing, and with its tall tables allowed to break."""
    return _add_stylesheet(chapter, "tighter")


def find_gaps(page: Page, format: BookFormat) -> list[Box]:
    """Return the unused part of each column. An opening page, with no running head, has none."""
    if not page.find_areas("head"):
        return []
    gaps = [area.box for area in page.find_areas("room")]
    if len(gaps) == 1 and gaps[0].width < page.width / 2:  # the second column is empty
        left, bottom, width = gaps[0].left, gaps[0].bottom, gaps[0].width
        height = page.height - format.top_margin * POINTS_PER_MM - bottom
        gaps.append(Box(page.width - left - width, bottom, width, height))
    return gaps


def _measure_column_fills(page: Page, format: BookFormat) -> list[float]:
    """Return the used fraction of each column of `page`."""
    top = page.height - format.top_margin * POINTS_PER_MM
    return [1 - gap.height / (top - gap.bottom) for gap in find_gaps(page, format)]


def _measure_page_fill(page: Page, format: BookFormat) -> float:
    return fmean(_measure_column_fills(page, format) or [1])


def is_one_full_page(chapter: BookChapter, format: BookFormat) -> bool:
    """Return whether `chapter` takes exactly one page, and fills enough of it to stand alone."""
    first, *others = lay_out_chapter(chapter)
    return not others and _measure_page_fill(first, format) >= _MIN_STANDALONE_PAGE_FILL


def measure_length(pages: Sequence[Page], format: BookFormat) -> float:
    """Return the number of `pages`, counting only the used fraction of the last."""
    return len(pages) - 1 + _measure_page_fill(pages[-1], format)


def measure_sections(
    pages: Sequence[Page], anchors: Sequence[str], format: BookFormat
) -> dict[str, float]:
    """Return the distance from each of `anchors` to the next, in single-column `pages`."""
    starts = {
        anchor: index
        + (format.height - format.top_margin - top / POINTS_PER_MM) / format.min_content_height
        for index, page in enumerate(pages)
        for anchor, top in page.anchors.items()
    }
    spans = pairwise([*(starts[anchor] for anchor in anchors), measure_length(pages, format)])
    return {anchor: end - start for anchor, (start, end) in zip(anchors, spans, strict=True)}


def _measure_underfill(pages: Sequence[Page], format: BookFormat) -> float:
    """Return the total by which `pages` miss their minimum fills, which is 0 if none does."""
    fills = (fill for page in pages[:-1] for fill in _measure_column_fills(page, format))
    last_fill = _measure_page_fill(pages[-1], format) if len(pages) > 1 else 1
    column_underfill = sum(max(0, _MIN_COLUMN_FILL - fill) for fill in fills)
    return max(0, _MIN_LAST_PAGE_FILL - last_fill) + column_underfill


def fit_chapters(
    chapters: Sequence[BookChapter], layouts: Layouts, format: BookFormat
) -> tuple[list[BookChapter], Layouts]:
    """Return `chapters` and their layouts, each restyled if that reduces its underfill."""
    retries = {
        chapter.source: (tighten_chapter(chapter), _add_stylesheet(chapter, "looser"))
        for chapter in chapters
        if len(pages := layouts[chapter.source]) <= MAX_RETRY_PAGES
        and _measure_underfill(pages, format)
    }
    layouts = {
        **layouts,
        **lay_out_sources(each.source for pair in retries.values() for each in pair),
    }

    def choose_style(chapter: BookChapter) -> BookChapter:
        max_pages = len(layouts[chapter.source])
        styles = (chapter, *retries.get(chapter.source, ()))
        candidates = (each for each in styles if len(layouts[each.source]) <= max_pages)
        return min(candidates, key=lambda each: _measure_underfill(layouts[each.source], format))

    return list(map(choose_style, chapters)), layouts
