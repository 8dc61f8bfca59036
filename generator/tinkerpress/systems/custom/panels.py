"""The panels of a custom system. docs/roller.md explains how its expressions become CSS."""

from collections.abc import Mapping
from itertools import takewhile
from typing import NamedTuple
from zlib import crc32

from tinkerpress.engine.rules import Rules
from tinkerpress.engine.widgets.dropdowns import build_list_dropdown
from tinkerpress.engine.widgets.expressions import add_terms, is_equal, var
from tinkerpress.engine.widgets.panel_set import PanelContext, PanelSet
from tinkerpress.engine.widgets.panels import ROLLED, Panel, Roller
from tinkerpress.engine.widgets.random_source import RandomSource
from tinkerpress.engine.widgets.weighted_lists import PromptRoll
from tinkerpress.formatting import get_currency_affixes
from tinkerpress.i18n import gettext

from .chain import compute_initial_state
from .controls import TrackControl, build_input_control, build_track_control
from .css_arithmetic import ONE, Arithmetic, find_references
from .css_expressions import CssCompiler
from .definition import INVENTION_FIELDS, Procedure, Step
from .sheet_fields import get_field_name
from .visits import Amount, Visit, compile_amount, compile_visit

# roller.html only links to a procedure with more steps that roll, controls or CSS than this.
_MAX_COMPACT_ROLLER_COUNT, _MAX_COMPACT_CONTROL_COUNT, _MAX_COMPACT_PROPERTY_COUNT = 3, 8, 600


class StepPanels(NamedTuple):
    """The panels of one step. It has a roller unless it has nothing to compute or to record."""

    step: Step
    # Sets the number of words for the Idea roller inside it.
    draw: Panel | None
    # The cost and time to show before the press, for a step that has no outcomes.
    cost: Amount | None
    time: Amount | None
    roller: Roller | None
    visit: Visit | None
    # By prompt table id.
    prompts: Mapping[str, PromptRoll[object]]


def _list_step_fields(step: Step) -> tuple[str, ...]:
    """Return the fields of `step`. One that draws Ideas also records those that are used."""
    return (*step.fields, "ideas") if step.draw else step.fields


class Panels(PanelSet):
    """One panel with every control, and inside it a roller for each step.

    If an expression can exceed what `Arithmetic` holds, there are none and `is_playable` is false.
    """

    get_field_name = staticmethod(get_field_name)

    def __init__(self, procedure: Procedure, rules: Rules, context: PanelContext) -> None:
        self.procedure, self._context = procedure, context
        self.currency_affixes = get_currency_affixes(rules.currency)
        # roller.html loads the CSS of every system, so panel names must differ between systems.
        self._name = f"custom-{crc32(procedure.id.encode()):x}"
        self._panels: list[Panel] = []
        try:
            self._build_panels()
        except OverflowError:
            self._panels.clear()
        self.is_playable = bool(self._panels)
        self.is_on_roller_page = self.is_playable and self._is_compact()

    @property
    def panel_list(self) -> list[Panel]:
        return self._panels

    @property
    def roller_page_panels(self) -> list[Panel]:
        if not self.is_on_roller_page:
            return []
        return [self.controls, *(s.roller for s in self.steps if s.roller and s.step.dice)]

    def list_tracks_after(self, step: Step | None) -> list[TrackControl]:
        """Return the tracks that `step` is the first to change. None gives the unchanged ones."""
        first_steps = {
            track_id: other_step
            for other_step in reversed(list(self.procedure.steps.values()))
            for outcome in other_step.outcomes
            for track_id in outcome.add
        }
        return [track for name, track in self.tracks.items() if first_steps.get(name) is step]

    def list_fields(self, step: Step) -> list[tuple[str, str]]:
        """Return the worksheet's name for each field that `step` shows, and its entry in the file.

        An invention's column has one field, at its first step. The name is in the title block.
        """
        earlier = takewhile(lambda each: each is not step, self.procedure.steps.values())
        shown = {
            "name",
            *(field for other_step in earlier for field in _list_step_fields(other_step)),
        }
        fields = {
            field if field in INVENTION_FIELDS else get_field_name("note", step.id, number): field
            for number, field in enumerate(_list_step_fields(step), 1)
            if field not in shown or field not in INVENTION_FIELDS
        }
        return list(fields.items())

    def _is_compact(self) -> bool:
        roller_count = sum(bool(panels.step.dice) for panels in self.steps)
        return (
            0 < roller_count <= _MAX_COMPACT_ROLLER_COUNT
            and len(self.inputs) + len(self.tracks) <= _MAX_COMPACT_CONTROL_COUNT
            and sum(len(p.property_names) for p in self._panels) <= _MAX_COMPACT_PROPERTY_COUNT
        )

    def _build_panels(self) -> None:
        procedure, math = self.procedure, Arithmetic("shared")
        self.inputs = [build_input_control(math, spec) for spec in procedure.inputs.values()]
        compiler = CssCompiler(math, {control.spec.id: control.value for control in self.inputs})
        starts = compute_initial_state(procedure, procedure.default_inputs).tracks
        self.tracks = {
            track.id: build_track_control(compiler, track, start)
            for track, start in zip(procedure.tracks.values(), starts, strict=True)
        }
        compiler.variables |= {track_id: track.value for track_id, track in self.tracks.items()}
        self._size_failure = compiler.has_failed
        self.steps = [
            self._build_step(compiler, step, f"{self._name}-{index}")
            for index, step in enumerate(procedure.steps.values())
        ]
        if any(other_step.draw for other_step in self.steps):
            self.ideas = self._context.ideas.build_roller([], {})
            self._panels.append(self.ideas)
        labels = [
            gettext("As rolled above"),
            *(ending.label for ending in procedure.endings.values()),
        ]
        self.ending_dropdown = build_list_dropdown("ending", gettext("How it ended"), labels)
        dropdowns = [dropdown for control in self.inputs for dropdown in control.dropdowns]
        dropdowns += [dropdown for track in self.tracks.values() for dropdown in track.dropdowns]
        required = [name for panel in self._panels for name in self.list_inherited_names(panel)]
        self.controls = Panel(
            self._name, [*dropdowns, self.ending_dropdown], math.collect_properties(required)
        )
        self._panels.append(self.controls)

    @staticmethod
    def list_inherited_names(panel: Panel) -> list[str]:
        """Return the properties of `controls` that the variables or results of `panel` read."""
        expressions = (panel.results if isinstance(panel, Roller) else panel.variables).values()
        names = {name for expression in expressions for name in find_references(expression)}
        return sorted(name for name in names if name.startswith(("shared", "input-", "track-")))

    def _build_step(self, shared: CssCompiler, step: Step, name: str) -> StepPanels:
        draw = cost = time = roller = visit = None
        if step.draw:
            count = shared.compile_in_range(
                step.draw.expression.node, 0, self._context.ideas.max_count
            )
            draw = Panel(f"{name}-draw", variables={"ideas": count.limbs[0]})
            self._panels.append(draw)
        if not step.outcomes:
            cost = compile_amount(shared, [(step.cost, ONE)], is_money=True)
            time = compile_amount(shared, [(step.time, ONE)], is_money=False)
        prompts = {}
        if step.outcomes or cost or time or step.goto in self.procedure.endings:
            compiler, source = CssCompiler(Arithmetic("own"), shared.variables), RandomSource()
            compiler.record_failure(self._size_failure)
            visit = compile_visit(compiler, step, self.tracks, source)
            roller = Roller(name, source=source, results=compiler.arithmetic.collect_properties())
            for index, table in enumerate(
                dict.fromkeys(o.prompt for o in step.outcomes if o.prompt)
            ):
                applies = add_terms(
                    is_equal(var(visit.outcome), outcome_index)
                    for outcome_index, outcome in enumerate(step.outcomes)
                    if outcome.prompt == table
                )
                prompts[table] = self._context.build_prompt_roll(
                    table, f"{name}-prompt-{index}", f"{ROLLED} * {applies}"
                )
            self._panels += [roller, *(prompt.roller for prompt in prompts.values())]
        return StepPanels(step, draw, cost, time, roller, visit, prompts)
