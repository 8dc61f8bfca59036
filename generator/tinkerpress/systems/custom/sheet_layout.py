"""Arrange a procedure on a worksheet: which step shows each Idea, field, track and the log."""

from collections.abc import Mapping
from math import ceil
from typing import NamedTuple

from tinkerpress.engine.rules import Rules
from tinkerpress.formatting import capitalize_first
from tinkerpress.i18n import gettext

from .definition import INVENTION_FIELDS, MAX_DRAW, Formula, Procedure, Step, Track
from .instructions import Instructions
from .sheet_fields import get_field_name, list_loop_steps
from .sheet_heights import SheetHeights, estimate_heights
from .sheet_tracks import Segment, TrackForm, build_track_form, list_possible_values

# Every sheet has these, since they become the card.
_REQUIRED_FIELDS = ("does", "drawbacks", "stats", "uses")
# The slots for a draw whose sizes are too many to enumerate.
_DEFAULT_IDEA_COUNT = 6
# The characters that fit above a short column of the log.
_MAX_HEADING_LENGTH = 7
# The width of a track in sheet.css, in millimetres, by its number of clocks.
_CLOCK_WIDTHS = (0, 32, 44, 62)
_MAX_CLOCK_COLUMN_WIDTH, _MAX_INPUTS_BESIDE_STEP = 94, 5


class SheetTrack(NamedTuple):
    track: Track
    form: TrackForm


class SheetStep(NamedTuple):
    step: Step
    number: int
    # The numbers of its Idea slots, and whether the draw takes exactly that many.
    idea_numbers: range
    has_exact_draw: bool
    # The name and the label of each field to write in.
    fields: list[tuple[str, str]]
    # The tracks that no earlier step changes.
    tracks: list[SheetTrack]
    is_in_loop: bool
    # "" if play simply continues with the next step.
    continuation: str

    @property
    def has_field_beside_text(self) -> bool:
        """Whether it is only a text and one field, which share a row at full width."""
        return len(self.fields) == 1 and not (self.step.outcomes or self.idea_numbers)

    @property
    def clock_column_width(self) -> int:
        """The width of its clocks, in millimetres."""
        return sum(_CLOCK_WIDTHS[len(track.form.clocks)] for track in self.tracks)

    @property
    def has_tracks_beside_table(self) -> bool:
        are_clocks = all(track.form.clocks for track in self.tracks)
        has_table = len(self.step.outcomes) > 1
        return has_table and are_clocks and 0 < self.clock_column_width <= _MAX_CLOCK_COLUMN_WIDTH


class SheetLayout:
    """The worksheet of `procedure`, for the inputs that are known when it is printed.

    If only one step draws Ideas, `idea_count` overrides their number.
    """

    def __init__(
        self,
        procedure: Procedure,
        rules: Rules,
        known_inputs: Mapping[str, int],
        idea_count: int | None = None,
    ) -> None:
        self.procedure, self.instructions = procedure, Instructions(procedure, rules)
        self.wording = self.instructions.wording
        self.get_field_name = get_field_name
        self._known_inputs = known_inputs
        loop_ids = list_loop_steps(procedure)
        self.logged_steps = [procedure.steps[i] for i in loop_ids if procedure.steps[i].dice]
        self._placed_fields = {"name"}
        self._unplaced_tracks = dict(procedure.tracks)
        self._idea_total = 0
        draw_count = sum(bool(step.draw) for step in procedure.steps.values())
        self._idea_override = idea_count if draw_count == 1 else None
        self.steps = [self._place_step(s, s.id in loop_ids) for s in procedure.steps.values()]
        # The tracks that no outcome changes.
        self.other_tracks = self._place_tracks(set(procedure.tracks))
        unplaced = [
            (name, self.wording.get_field_label(name))
            for name in (*_REQUIRED_FIELDS, *(["ideas"] if draw_count else []))
            if name not in self._placed_fields
        ]
        # With no step beside Fig. 1, the purpose takes that space.
        is_purpose_first = not self.has_step_beside_figure and "does" not in self._placed_fields
        self.opening_fields = unplaced[:1] if is_purpose_first else []
        self.final_fields = unplaced[len(self.opening_fields) :]

    def _place_ideas(self, draw: Formula | None) -> tuple[range, bool]:
        counts = list_possible_values(self.procedure, draw, self._known_inputs) if draw else [0]
        if draw and self._idea_override:
            counts = [self._idea_override]
        count = max(0, min(counts[-1], MAX_DRAW)) if counts else _DEFAULT_IDEA_COUNT
        self._idea_total += count
        return range(self._idea_total - count + 1, self._idea_total + 1), counts == [count]

    def _place_fields(self, step: Step) -> list[tuple[str, str]]:
        fields = []
        for number, field in enumerate(step.fields, 1):
            if field in INVENTION_FIELDS and field not in self._placed_fields:
                self._placed_fields.add(field)
                fields.append((field, self.wording.get_field_label(field)))
            elif field not in self._placed_fields:
                fields.append((get_field_name("note", step.id, number), field))
        return fields

    def _place_tracks(self, track_ids: set[str]) -> list[SheetTrack]:
        return [
            SheetTrack(
                self._unplaced_tracks.pop(track_id),
                build_track_form(self.procedure, track_id, self._known_inputs),
            )
            for track_id in list(self._unplaced_tracks)
            if track_id in track_ids
        ]

    def _place_step(self, step: Step, is_in_loop: bool) -> SheetStep:
        number = self.instructions.step_numbers[step.id]
        is_linear = (
            not step.outcomes and self.instructions.step_numbers.get(step.goto) == number + 1
        )
        return SheetStep(
            step,
            number,
            *self._place_ideas(step.draw),
            self._place_fields(step),
            self._place_tracks({name for outcome in step.outcomes for name in outcome.add}),
            is_in_loop,
            "" if is_linear else self.instructions.describe_continuation(step),
        )

    def _list_amounts(self, steps: list[Step], quantity: str) -> list[Formula]:
        sources = (source for step in steps for source in (step, *step.outcomes))
        return list(filter(None, (getattr(source, quantity) for source in sources)))

    @property
    def log_columns(self) -> list[tuple[str, str]]:
        """The heading and the width of each column of the log."""
        steps, unit = self.logged_steps, self.procedure.time_unit_label
        time_heading = (
            gettext("Time") if len(unit) > _MAX_HEADING_LENGTH else capitalize_first(unit)
        )
        columns = [
            (gettext("Step"), "short", len(steps) > 1),
            (gettext("Dice"), "medium", True),
            (gettext("Total"), "short", any(step.total for step in steps)),
            (gettext("Result"), "long", True),
            (gettext("Paid"), "short", self._list_amounts(steps, "cost")),
            (time_heading, "short", self._list_amounts(steps, "time")),
        ]
        return [(heading, width) for heading, width, is_needed in columns if is_needed]

    def find_log_column(self, quantity: str) -> int | None:
        """Return the number, from 1, of the log's column for "cost" or "time", if it has one."""
        logged = [name for name in ("cost", "time") if self._list_amounts(self.logged_steps, name)]
        if quantity not in logged:
            return None
        return len(self.log_columns) - len(logged) + logged.index(quantity) + 1

    def has_unlogged_amounts(self, quantity: str) -> bool:
        """Return whether a step that is not in the log has a "cost" or a "time"."""
        steps = [step for step in self.procedure.steps.values() if step not in self.logged_steps]
        return bool(self._list_amounts(steps, quantity))

    def list_tied_tracks(self, step: Step) -> list[str]:
        """Return the labels of the tracks that one outcome of `step` can fill together."""
        id_lists = map(self.instructions.list_fillable_tracks, step.outcomes)
        tied_ids = {track_id for ids in id_lists if len(ids) > 1 for track_id in ids}
        return [track.label for track in self.procedure.tracks.values() if track.id in tied_ids]

    @property
    def has_step_beside_figure(self) -> bool:
        """Whether the first step is narrow and short enough to go beside Fig. 1."""
        first = self.steps[0]
        return (
            not first.step.outcomes
            and len(self.procedure.inputs) <= _MAX_INPUTS_BESIDE_STEP
            and len(first.fields) + ceil(len(first.idea_numbers) / 3) + len(first.step.text) // 200
            <= 5
        )

    @property
    def clocks(self) -> dict[int, list[Segment]]:
        """One clock of each size on the sheet."""
        tracks = (*(track for item in self.steps for track in item.tracks), *self.other_tracks)
        return {size: clock for track in tracks for size, clock in track.form.clocks.items()}

    @property
    def full_width_steps(self) -> list[SheetStep]:
        return self.steps[1:] if self.has_step_beside_figure else self.steps

    def estimate_heights(self, log_entry_count: int, is_continued: bool = False) -> SheetHeights:
        """Return the heights of the flexible parts, with `log_entry_count` entries in the log."""
        return estimate_heights(self, log_entry_count, is_continued)
