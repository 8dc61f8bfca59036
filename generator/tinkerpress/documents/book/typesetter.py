"""Typeset the figures of one chapter: number them, and fit its tables to the page."""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import batched, count, groupby

from markupsafe import Markup

from tinkerpress.formatting import HOUSE_RULE_MARK
from tinkerpress.i18n import gettext
from tinkerpress.pdf.document_spec import POINTS_PER_MM
from tinkerpress.rendering.system_view import SystemView
from tinkerpress.rendering.templates import get_macro
from tinkerpress.words.prompts import PromptTable
from tinkerpress.words.wordlist import WordList

from .formats import BookFormat
from .grids import (
    Cell,
    Grid,
    TableLimits,
    build_figure_cells,
    build_text_cells,
    fit_table,
    measure_ems,
    merge_repeated_rows,
)

_MAX_SINGLE_COLUMN_WORDS = 40
# A longer note that repeats the previous table's becomes a reference to that table.
_MAX_REPEATED_NOTE_LENGTH = 80
# The width fraction of each part of a long table that is folded side by side, by part count.
_FOLD_WIDTHS = {2: 0.45, 3: 0.3}
# A flowchart that is taller than this fraction of a page becomes a list, which can break.
_MAX_FLOWCHART_HEIGHT = 0.88


def render_macro(name: str, *arguments: object) -> Markup:
    """Call the book's macro `name` with `arguments`."""
    return Markup(get_macro("paper/book/parts.html", name)(*arguments))


class Typesetter:
    """The state that the sections of one chapter share.

    A link to one of `omitted_pages` refers to the full rulebook. `numbers_tables` is false for a
    standalone page.
    """

    def __init__(
        self,
        format: BookFormat,
        in_columns: bool,
        omitted_pages: Container[str] = (),
        numbers_tables: bool = True,
    ) -> None:
        self.format, self.omitted_pages = format, omitted_pages
        # The anchor and the caption of each figure so far, by system id, kind and key.
        self.figures: dict[tuple[str, str, str], tuple[str, str]] = {}
        # "Fig. N" for each flowchart, by its anchor.
        self.diagram_labels: dict[str, str] = {}
        # The anchors so far, which tell whether a reference points above or below.
        self.anchors: set[str] = set()
        # Whether the footer must explain the dagger that marks a house rule.
        self.has_dagger = False
        self._width = format.column_width if in_columns else format.content_width
        self._font_size = format.small_font_size if in_columns else format.wide_table_font_size
        self._table_numbers, self._diagram_numbers = count(1), count(1)
        self._numbers_tables, self._previous_note = numbers_tables, ""

    def record_daggers(self, *texts: str) -> None:
        """Set `has_dagger` if any of `texts`, which the chapter prints, has a marked value."""
        self.has_dagger |= any(HOUSE_RULE_MARK in text for text in texts)

    def fit_table(self, rows: list[list[Cell]], width_fraction: float = 1) -> list[Grid]:
        """Split `rows` into grids that fit `width_fraction` of the text width."""
        self.record_daggers(*(cell.text for row in rows for cell in row))
        width, max_height = self._width * width_fraction, self.format.max_unbroken_table_height
        return fit_table(rows, TableLimits(width, max_height, self._font_size))

    def fit_word_grid(self, words: WordList) -> list[Grid]:
        """Return the grids of a word list that is rolled by row and column."""
        column_count, format = len(words.grid[0]), self.format
        rows = [
            [number, *(entry.word.text for entry in row), *[""] * (column_count - len(row))]
            for number, row in enumerate(words.grid, 1)
        ]
        limits = TableLimits(self._width, format.max_unbroken_table_height, format.small_font_size)
        return fit_table(
            build_text_cells([[gettext("Row"), *range(1, column_count + 1)], *rows]), limits
        )

    def count_entries_per_line(self, words: WordList) -> int:
        """Return how many entries of `words` to put on a line, from 1 to 3."""
        if len(words.words) <= _MAX_SINGLE_COLUMN_WORDS:
            return 1
        longest = max((f"{entry.rolls}  {entry.word.text}" for entry in words.entries), key=len)
        # A list's font is larger than a table's, and another entry may have wider letters.
        return max(
            1,
            min(
                3, int(self._width * POINTS_PER_MM / self._font_size / measure_ems(longest) / 1.25)
            ),
        )

    def fit_prompt_tables(
        self, tables: Iterable[PromptTable]
    ) -> Iterator[tuple[Sequence[PromptTable], str, list[Grid]]]:
        """Yield `tables` with their dice and grids, pairing those that have the same rolls."""
        groups = groupby(
            tables, lambda t: (t.word_list.dice_instruction, [e.rolls for e in t.word_list.entries])
        )
        for (dice, rolls), group in groups:
            for pair in batched(group, 2, strict=False):
                columns = ([entry.word.text for entry in table.word_list.entries] for table in pair)
                headings = [gettext("Roll"), *(table.title for table in pair)]
                rows = [headings, *zip(rolls, *columns, strict=True)]
                yield pair, dice, self.fit_table(build_text_cells(rows))

    def fit_comparison(self, views: Sequence[SystemView]) -> list[Grid]:
        """Return the grids of the table that compares the systems `views`."""
        names = [view.about.short_name for view in views]
        answers = [view.about.compare for view in views]
        rows = [
            [gettext(question), *(each.get(question, "") for each in answers)]
            for question in answers[0]
        ]
        return self.fit_table(build_text_cells([[gettext("System"), *names], *rows]))

    def render_table(
        self, view: SystemView, key: str, anchor: str, row_keys: Iterable[int] | None
    ) -> Markup:
        """Render the table `key` of `view`, limited to any `row_keys`, and its chart."""
        full_figure = view.get_figure(key)
        figure = merge_repeated_rows(
            full_figure if row_keys is None else full_figure.select(row_keys)
        )
        folds = [self.fit_table(build_figure_cells(figure))]
        if any(grid.is_tight for grid in folds[0]):
            folds = [self.fit_table(build_figure_cells(figure, use_short_labels=True))]
        for fold_count, fraction in _FOLD_WIDTHS.items() if figure.is_foldable else ():
            parts = figure.split(fold_count)
            candidate = [self.fit_table(build_figure_cells(part), fraction) for part in parts]
            if all(len(grids) == 1 for grids in candidate):
                folds = candidate
        number, note = next(self._table_numbers) if self._numbers_tables else 0, figure.table.note
        if number and len(note) > _MAX_REPEATED_NOTE_LENGTH and note == self._previous_note:
            note = gettext("Read it as you do Table {number}.", number=number - 1)
        self._previous_note = figure.table.note
        self.has_dagger |= figure.is_changed
        self.record_daggers(figure.table.title, note)
        html = render_macro("render_table", figure, folds, anchor, number, note)
        # A chart only repeats its table, and outside a two-column format it would cost a page.
        if figure.plot and self.format.column_count > 1:
            html += render_macro("render_plot", full_figure, next(self._diagram_numbers))
        return html

    def render_diagram(self, view: SystemView, key: str, anchor: str) -> Markup:
        """Render the flowchart `key` of `view` as a drawing or, if that is too tall, as a list."""
        flowchart, number, format = view.diagrams[key], next(self._diagram_numbers), self.format
        self.diagram_labels[anchor] = gettext("Fig. {number}", number=number)
        for step in flowchart.diagram.steps:
            exits = (text for exit in step.exits for text in (exit.label, exit.text))
            self.record_daggers(step.title, step.text, step.then, *exits)
        if width := format.flowchart_width:
            is_rolled = flowchart.diagram.steps[-1].faces
            drawing = flowchart.rewrap(width, format.rolled_step_fraction if is_rolled else 0.5)
            height = drawing.height / width * format.column_width
            if height <= format.min_content_height * _MAX_FLOWCHART_HEIGHT:
                return render_macro("render_diagram", drawing, anchor, number)
        return render_macro("render_steps", flowchart.diagram, anchor, number)
