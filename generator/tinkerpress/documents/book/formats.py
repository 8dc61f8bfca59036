"""The three page formats of the printed rules. Each fits both A4 and Letter.

Lengths are in millimetres, and font sizes in points.
"""

from typing import NamedTuple

from tinkerpress.documents.print_context import load_stylesheets
from tinkerpress.i18n import cache_by_language
from tinkerpress.rendering.templates import render_template


class BookFormat(NamedTuple):
    name: str
    width: float
    height: float
    side_margin: float
    top_margin: float
    bottom_margin: float
    # The bottom margin of a page that carries a publisher's notice.
    notice_margin: float
    # For tables and running heads.
    small_font_size: float
    # For the tables of a chapter that has no columns.
    wide_table_font_size: float
    max_unbroken_table_height: float
    column_count: int = 1
    gutter: float = 0
    # In a flowchart's own units, so it sets their font size. With 0, flowcharts become lists.
    flowchart_width: int = 0
    # The fraction of that width for the steps of a flowchart that branches on a die roll.
    rolled_step_fraction: float = 0.5
    # The capacity of the contents on a system's opening page.
    max_opening_entries: int = 0
    # The number of distinct drawings that fill gaps, and the smallest gap that gets one.
    ornament_count: int = 8
    min_ornament_gap: float = 33
    # The highest page number that fits in a reference's slot beside the word "page".
    max_unabbreviated_page: int = 999

    @property
    def content_width(self) -> float:
        return self.width - 2 * self.side_margin

    @property
    def min_content_height(self) -> float:
        return self.height - self.top_margin - self.notice_margin

    @property
    def column_width(self) -> float:
        return (self.content_width - self.gutter * (self.column_count - 1)) / self.column_count


BOOK = BookFormat(
    "book", width=210, height=279, side_margin=16, top_margin=21, bottom_margin=16,
    notice_margin=18.5, small_font_size=8.3, wide_table_font_size=9.2,
    max_unbroken_table_height=135, column_count=2, gutter=8, flowchart_width=360,
    max_opening_entries=20, ornament_count=16,
)  # fmt: skip
BOOKLET = BookFormat(
    "booklet", width=140, height=210, side_margin=10, top_margin=16.5, bottom_margin=11,
    notice_margin=16.5, small_font_size=8.2, wide_table_font_size=8.9,
    max_unbroken_table_height=135, flowchart_width=556, rolled_step_fraction=0.42,
    max_opening_entries=20,
)  # fmt: skip
LARGE_PRINT = BookFormat(
    "large", width=210, height=279, side_margin=15, top_margin=25, bottom_margin=17.5,
    notice_margin=34, small_font_size=16, wide_table_font_size=16, max_unbroken_table_height=170,
    ornament_count=20, min_ornament_gap=50, max_unabbreviated_page=99,
)  # fmt: skip


@cache_by_language
def render_chapter_css(format: BookFormat, has_notice: bool) -> str:
    """Return all the CSS of a chapter in `format`. `has_notice` enlarges the bottom margin."""
    margin = format.notice_margin if has_notice else format.bottom_margin
    page_css = render_template("paper/book/pages.css.jinja", format=format, bottom_margin=margin)
    names = ("text", "figures", "openings", format.name)
    return page_css + load_stylesheets(*(f"book/{name}.css" for name in names))
