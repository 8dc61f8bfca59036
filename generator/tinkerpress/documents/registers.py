"""The lists of inventions on paper: the register of patents, and an inventor's blueprints."""

from collections.abc import Callable, Sequence

from tinkerpress.formatting import ElidableText
from tinkerpress.i18n import gettext
lazy from tinkerpress.inventions.catalogue import Invention

from .handouts import ANY_RULES_NOTE, build_handout
from .print_context import PrintContext
from .sheets import Sheet

_REGISTER_ROW_COUNT, _LARGE_REGISTER_ROW_COUNT = 28, 13
# These are left for writing in.
_MIN_EMPTY_ROW_COUNT = 3


def fill_log(
    name: str,
    inventions: Sequence[Invention],
    row_count: int,
    get_cells: Callable[[Invention], Sequence[str]],
) -> tuple[range, dict[str, object]]:
    """Return the row numbers and the cells of the log `name`, for the latest of `inventions`."""
    first_number = max(0, len(inventions) - row_count + _MIN_EMPTY_ROW_COUNT) + 1
    values: dict[str, object] = {
        f"{name}-{number}-{column}": ElidableText("; ".join(text.splitlines()))
        for number, invention in enumerate(inventions[first_number - 1 :], first_number)
        for column, text in enumerate(get_cells(invention), 1)
    }
    return range(first_number, first_number + row_count), values


def build_patent_register(context: PrintContext) -> Sheet:
    """Return a page that lists the campaign's public inventions, and has rows for more."""

    def get_cells(invention: Invention) -> list[str]:
        cells = [invention.name, invention.inventor, invention.status_label, invention.does]
        return cells[:3] if context.large_print else [*cells, invention.drawbacks]

    row_count = _LARGE_REGISTER_ROW_COUNT if context.large_print else _REGISTER_ROW_COUNT
    numbers, values = fill_log("patent", context.campaign.inventions.public, row_count, get_cells)
    title, template = gettext("Register of patents"), "paper/register.html"
    sheet = build_handout(context, title, template, note=gettext(ANY_RULES_NOTE), numbers=numbers)
    return sheet._replace(area_values={**sheet.area_values, **values})
