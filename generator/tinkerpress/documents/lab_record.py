"""The lab record: an inventor's saved numbers, and what lasts between inventions."""

from collections.abc import Sequence
from itertools import batched
from typing import NamedTuple

from tinkerpress.campaign import party
from tinkerpress.engine.projects import FAILED, IN_PROGRESS
from tinkerpress.formatting import ElidableText
from tinkerpress.i18n import gettext
from tinkerpress.rendering.system_view import SystemView
lazy from tinkerpress.inventions.catalogue import Invention

from .handouts import ANY_RULES_NOTE
from .print_context import PrintContext
from .registers import fill_log
from .sheets import Sheet

_MAX_HALF_WIDTH_BOXES = 2
_BLUEPRINT_ROW_COUNT, _LARGE_BLUEPRINT_ROW_COUNT = 15, 13


class _SystemSection(NamedTuple):
    """A system's name, and the area name and label of each of its personal options."""

    name: str
    boxes: list[tuple[str, str]]
    checkboxes: list[tuple[str, str]]


def _arrange_rows(sections: Sequence[_SystemSection]) -> list[Sequence[_SystemSection]]:
    """Give each of `sections` a row, except that those with few boxes go two to a row."""
    narrow = [section for section in sections if len(section.boxes) <= _MAX_HALF_WIDTH_BOXES]
    wide = ([section] for section in sections if section not in narrow)
    return [*wide, *batched(narrow, 2, strict=False)]


def _fill_blueprints(
    context: PrintContext, inventor: party.Inventor | None
) -> tuple[range, dict[str, object]]:
    """Return the row numbers of the blueprints, and the values for what `inventor` has made."""
    inventions = [
        invention
        for invention in (context.campaign.inventions.public if inventor else ())
        if inventor and party.find_inventor([inventor], invention.inventor)
    ]

    def get_cells(invention: Invention) -> list[str]:
        text = " ".join(filter(None, (invention.does, invention.drawbacks)))
        return [invention.name, text]

    built = [invention for invention in inventions if invention.status not in (IN_PROGRESS, FAILED)]
    row_count = _LARGE_BLUEPRINT_ROW_COUNT if context.large_print else _BLUEPRINT_ROW_COUNT
    numbers, values = fill_log("blueprint", built, row_count, get_cells)
    open_names = "\n".join(invention.name for invention in inventions if invention.is_in_progress)
    return numbers, values | {"next": ElidableText(open_names)}


def build_lab_record(
    context: PrintContext,
    views: Sequence[SystemView],
    inventor: party.Inventor | None = None,
    with_back: bool = False,
) -> Sheet:
    """Return a lab record for the systems `views`, with the saved options of any `inventor`."""
    values = context.get_footer_values(None, gettext(ANY_RULES_NOTE))
    values["inventor"] = inventor and inventor.name
    sections, job_lines = [], []
    for view in views:
        labels, options = view.system.inventors.personal_labels, view.system.options
        saved = inventor.systems[view.id] if inventor else {}
        section = _SystemSection(view.about.short_name, [], [])
        for number, field in enumerate(labels, 1):
            area_name, label = f"{view.id}-{number}", view.system.translate_label(labels[field])
            if options[field].value_type is bool:
                section.checkboxes.append((area_name, label))
                values[area_name] = saved.get(field)
            else:
                section.boxes.append((area_name, label))
                for _, text in party.format_options(
                    view.system, view.rules, {field: saved.get(field)}
                ):
                    values[area_name] = text
        sections.append(section)
        job = {field: value for field, value in saved.items() if field not in labels}
        job_lines += party.format_options(view.system, view.rules, job)
    values["saved"] = "; ".join(f"{label}: {text}" for label, text in job_lines)
    rows = _arrange_rows(sections)
    faces = [context.render_source("paper/lab-record.html", section_rows=rows, with_back=with_back)]
    if with_back:
        numbers, blueprint_values = _fill_blueprints(context, inventor)
        values |= blueprint_values
        template = "paper/lab-record-back.html"
        faces.append(context.render_source(template, extra_pages=(), numbers=numbers))
    return Sheet(gettext("Lab record"), faces, values)
