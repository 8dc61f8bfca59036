"""Estimate a worksheet's height, and share out the spare height of a single page.

All lengths are in millimetres, and follow the system's sheet.css. If an estimate is too low, the
page's type shrinks, and failing that it flows on to another page.
"""

from math import ceil
from typing import NamedTuple

lazy from .sheet_layout import SheetLayout, SheetStep

_BODY_HEIGHT, _FULL_WIDTH, _OPENING_WIDTH = 224, 183, 113
_BESIDE_FIELD_WIDTH = 98
_LINE_HEIGHT, _CHARACTER_WIDTH = 3.85, 1.45
# A section's padding and the extra height of its heading's line, and the same for a panel.
_SECTION_HEIGHT, _PANEL_LABEL_HEIGHT, _FIGURE_FRAME_HEIGHT = 5.5, 5.5, 7
_CLOCK_HEIGHT, _LOG_ROW_HEIGHT, _IDEA_ROW_HEIGHT = 38, 7.2, 12.5
_MIN_PANEL_HEIGHT, _FLOWING_PANEL_HEIGHT, _MAX_PANEL_HEIGHT = 11, 15, 24
_MIN_FIGURE_HEIGHT, _MAX_FIGURE_HEIGHT = 40, 90
_MIN_NOTES_HEIGHT = 10
_TABLE_CELLS_PER_ROW, _TABLE_ROW_HEIGHT = 22, 9


class SheetHeights(NamedTuple):
    is_single_page: bool
    figure: float
    panel: float
    # The height of a panel for notes, or 0 for none.
    notes: float = 0


def _measure_text(width: float, *texts: str) -> float:
    length = sum(len(text) + 1 for text in texts)
    return ceil(length * _CHARACTER_WIDTH / width) * _LINE_HEIGHT


def _measure_step(layout: SheetLayout, item: SheetStep, width: float) -> float:
    """Return the height of `item` without its fields and the log."""
    step, instructions = item.step, layout.instructions
    height = _SECTION_HEIGHT + _measure_text(width, step.title * 2, step.text)
    height += _measure_text(width, *instructions.describe_step(step))
    height += ceil(len(item.idea_numbers) / (width // 36)) * _IDEA_ROW_HEIGHT
    width -= item.clock_column_width if item.has_tracks_beside_table else 0
    width -= 28 if step.dice and not item.is_in_loop else 0
    table_height = _measure_text(width, item.continuation) + 1 if item.continuation else 0
    table_height += _LINE_HEIGHT + 1 if len(step.outcomes) > 1 else 0
    table_height += _LINE_HEIGHT if layout.list_tied_tracks(step) else 0
    for outcome, condition in zip(
        step.outcomes, layout.wording.describe_conditions(step), strict=True
    ):
        cells = (condition, outcome.label, outcome.text)
        effects = instructions.describe_effects(step, outcome)
        table_height += _measure_text(width * 0.62, *cells, *effects) + 1.2
    if item.has_tracks_beside_table:
        return height + max(table_height, _CLOCK_HEIGHT)
    clock_rows = ceil(item.clock_column_width / _FULL_WIDTH)
    box_rows = [ceil(len(form.box_fields) / 20) or 1 for _, form in item.tracks if not form.clocks]
    return height + table_height + clock_rows * _CLOCK_HEIGHT + sum(9 + 10 * n for n in box_rows)


def _measure_inputs(layout: SheetLayout) -> float:
    procedure = layout.procedure
    height = _SECTION_HEIGHT + _measure_text(_OPENING_WIDTH - 25, procedure.summary)
    box_width = 0.0
    for item in procedure.inputs.values():
        if item.kind != "choice":
            box_width += 7 if item.kind == "switch" else 23 if item.is_money else 14
            box_width += len(item.label) * _CHARACTER_WIDTH
        else:
            options = (f"{label} = 0 (X)" for label in item.choices)
            height += _measure_text(_OPENING_WIDTH, item.label, *options) * 1.4
    return height + ceil(box_width / _OPENING_WIDTH) * 9


def estimate_heights(layout: SheetLayout, log_entry_count: int, is_continued: bool) -> SheetHeights:
    """Return the heights that fill one page, or the defaults if `layout` needs more."""
    opening, opening_panel_count = _measure_inputs(layout), len(layout.opening_fields)
    if layout.has_step_beside_figure:
        opening += _measure_step(layout, layout.steps[0], _OPENING_WIDTH)
        opening_panel_count = len(layout.steps[0].fields)
    steps, endings = layout.full_width_steps, layout.procedure.endings.values()
    short_steps = [item for item in steps if item.has_field_beside_text]
    steps = [item for item in steps if not item.has_field_beside_text]
    short_heights = [_measure_step(layout, item, _BESIDE_FIELD_WIDTH) for item in short_steps]
    rest = sum(_measure_step(layout, item, _FULL_WIDTH) for item in steps)
    rest += log_entry_count / 2 * _LOG_ROW_HEIGHT + 5.5 if log_entry_count else 0
    for value in layout.procedure.values.values():
        rest += _measure_text(_FULL_WIDTH, value.label, layout.wording.describe_named_value(value))
        rest += ceil(len(value.entries) / _TABLE_CELLS_PER_ROW) * _TABLE_ROW_HEIGHT
    rest += 3 if layout.procedure.values else 0
    rest += len(layout.other_tracks) * _CLOCK_HEIGHT
    ending_height = sum(_measure_text(100, ending.label, ending.text) + 0.8 for ending in endings)
    rest += _SECTION_HEIGHT + max(_LINE_HEIGHT + ending_height, 15)
    rest += _LOG_ROW_HEIGHT if is_continued else 0  # the line for the earlier totals
    panel_count = sum(ceil(len(item.fields) / 3) for item in steps) + ceil(
        len(layout.final_fields) / 4
    )

    def measure(panel: float) -> tuple[float, float]:
        """Return the height of Fig. 1 and the page's spare height, with panels `panel` high."""
        row = opening + opening_panel_count * (panel + _PANEL_LABEL_HEIGHT)
        figure = max(row - _FIGURE_FRAME_HEIGHT, _MIN_FIGURE_HEIGHT)
        used = figure + _FIGURE_FRAME_HEIGHT + rest + panel_count * (panel + _PANEL_LABEL_HEIGHT)
        used += sum(max(height, panel + _PANEL_LABEL_HEIGHT + 3) for height in short_heights)
        return figure, _BODY_HEIGHT - used

    for panel in range(_MAX_PANEL_HEIGHT, _MIN_PANEL_HEIGHT - 1, -1):
        figure, spare = measure(panel)
        if spare >= 0:
            notes = spare - _PANEL_LABEL_HEIGHT - 4
            if notes >= _MIN_NOTES_HEIGHT:
                return SheetHeights(True, round(figure), panel, round(notes))
            return SheetHeights(True, round(figure + spare), panel)
    # Smaller type recovers about this much.
    if spare > -22:
        return SheetHeights(True, round(figure), _MIN_PANEL_HEIGHT)
    figure, _ = measure(_FLOWING_PANEL_HEIGHT)
    return SheetHeights(False, round(min(figure, _MAX_FIGURE_HEIGHT)), _FLOWING_PANEL_HEIGHT)
