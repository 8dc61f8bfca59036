"""Riveted mad science: six rolls, and Double or Nothing."""

lazy from collections.abc import Iterable

from tinkerpress.engine.projects import FieldValues, ProjectState
from tinkerpress.engine.system import BookHints, Inventors, Line
from tinkerpress.systems.builtin import BuiltinSystem
lazy from tinkerpress.engine.tables import Table
lazy from tinkerpress.engine.widgets.calculation import Lookup
lazy from tinkerpress.engine.widgets.panel_set import PanelContext, PanelSet

from .forecast import Forecast, ForecastInput, compute_forecast
from .report import build_entries, build_report
from .rules import Riveted
lazy from . import returned
lazy from .inventor import INVENTORS
lazy from .lookup import build_lookup
lazy from .panels import Panels, build_preset
lazy from .tables import build_tables, compute_reference_metrics


class RivetedSystem(BuiltinSystem[Riveted, ForecastInput, Forecast]):
    id = "riveted"
    rules_type = Riveted
    input_type = ForecastInput
    cited_prompts = ("features", "twists", "drawbacks", "malfunctions")
    book_hints = BookHints(has_short_booklet=True)

    compute_forecast = staticmethod(compute_forecast)
    build_report = staticmethod(build_report)
    build_entries = staticmethod(build_entries)

    @property
    def inventors(self) -> Inventors[Riveted, ForecastInput, Forecast]:
        return INVENTORS

    def build_tables(self, rules: Riveted) -> list[Table]:
        return build_tables(rules)

    def compute_reference_metrics(self, rules: Riveted) -> Iterable[Line]:
        return compute_reference_metrics(rules)

    def build_panels(self, rules: Riveted, context: PanelContext) -> PanelSet:
        return Panels(rules, context)

    def build_play_preset(self, rules: Riveted, inputs: ForecastInput) -> dict[str, int]:
        return build_preset(inputs)

    def build_lookup(self, rules: Riveted) -> Lookup:
        return build_lookup()

    def count_dice(self, rules: Riveted) -> dict[int, int]:
        # Double or Nothing uses any two of the d20s.
        return {20: max(2, *(level.dice for _, level in rules.difficulty.items()))}

    def read_project(self, rules: Riveted, values: FieldValues) -> ProjectState:
        options = self.parse_options(returned.read_options(rules, values))
        return returned.read_project(rules, values, options | self.read_sent_options(values))


SYSTEM = RivetedSystem()
