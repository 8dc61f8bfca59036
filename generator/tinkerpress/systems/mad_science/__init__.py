"""Mad Science: random Ideas, a terse description and one reaction roll."""

lazy from collections.abc import Iterable

from tinkerpress.engine.projects import FieldValues, ProjectState
from tinkerpress.engine.system import BookHints, Inventors, Line
from tinkerpress.systems.builtin import BuiltinSystem
lazy from tinkerpress.engine.tables import Table
lazy from tinkerpress.engine.widgets.calculation import Lookup
lazy from tinkerpress.engine.widgets.panel_set import PanelContext, PanelSet

from .forecast import Forecast, ForecastInput, compute_forecast
from .report import build_entries, build_report
from .rules import MadScience
lazy from . import returned
lazy from .inventor import INVENTORS
lazy from .lookup import build_lookup
lazy from .panels import Panels, build_preset
lazy from .tables import build_tables, compute_reference_metrics


class MadScienceSystem(BuiltinSystem[MadScience, ForecastInput, Forecast]):
    id = "mad-science"
    rules_type = MadScience
    input_type = ForecastInput
    draws_ideas = True
    carried_fields = ("inspired",)
    cited_prompts = ("drawbacks", "features")
    book_hints = BookHints(likely_spare_page_count=1, floated_diagrams={("index", "mishap"): 2})

    compute_forecast = staticmethod(compute_forecast)
    build_report = staticmethod(build_report)
    build_entries = staticmethod(build_entries)

    @property
    def inventors(self) -> Inventors[MadScience, ForecastInput, Forecast]:
        return INVENTORS

    def build_tables(self, rules: MadScience) -> list[Table]:
        return build_tables(rules)

    def compute_reference_metrics(self, rules: MadScience) -> Iterable[Line]:
        return compute_reference_metrics(rules)

    def build_panels(self, rules: MadScience, context: PanelContext) -> PanelSet:
        return Panels(rules, context)

    def build_play_preset(self, rules: MadScience, inputs: ForecastInput) -> dict[str, int]:
        return build_preset(rules, inputs)

    def build_lookup(self, rules: MadScience) -> Lookup:
        return build_lookup()

    def count_dice(self, rules: MadScience) -> dict[int, int]:
        return {6: 2}

    def count_ideas(self, forecast: Forecast) -> int:
        return forecast.ideas

    def read_project(self, rules: MadScience, values: FieldValues) -> ProjectState:
        options = self.parse_options(returned.read_options(rules, values))
        return returned.read_project(rules, values, options | self.read_sent_options(values))


SYSTEM = MadScienceSystem()
