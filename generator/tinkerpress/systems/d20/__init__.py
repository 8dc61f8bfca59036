"""The d20 Technical skill: checks add up until the item is built."""

lazy from collections.abc import Iterable

from tinkerpress.engine.projects import FieldValues, Progress, ProjectState
from tinkerpress.engine.system import BookHints, Inventors, Line, LogSpec
from tinkerpress.systems.builtin import BuiltinSystem
lazy from tinkerpress.engine.tables import Table
lazy from tinkerpress.engine.widgets.calculation import Lookup
lazy from tinkerpress.engine.widgets.panel_set import PanelContext, PanelSet

from .forecast import Forecast, ForecastInput, compute_forecast
from .report import build_entries, build_report
from .rules import Technical
lazy from . import returned
lazy from .inventor import INVENTORS
lazy from .lookup import build_lookup
lazy from .panels import Panels, build_preset
lazy from .tables import build_tables, compute_reference_metrics


class TechnicalSystem(BuiltinSystem[Technical, ForecastInput, Forecast]):
    id = "d20"
    rules_type = Technical
    input_type = ForecastInput
    logs = {  # noqa: RUF012
        "player": (
            LogSpec("build", 25, 6, 8, "unlucky-checks"),
            LogSpec("repair", 0, 6, 3, "unlucky-repairs"),
            LogSpec("disable", 0, 6, 3),
        )
    }
    book_hints = BookHints(
        likely_spare_page_count=3,
        printed_rows={"working-time": range(5, 31), "quick-build": range(31)},
    )

    compute_forecast = staticmethod(compute_forecast)
    build_report = staticmethod(build_report)
    build_entries = staticmethod(build_entries)

    @property
    def inventors(self) -> Inventors[Technical, ForecastInput, Forecast]:
        return INVENTORS

    def build_tables(self, rules: Technical) -> list[Table]:
        return build_tables(rules)

    def compute_reference_metrics(self, rules: Technical) -> Iterable[Line]:
        return compute_reference_metrics(rules)

    def build_panels(self, rules: Technical, context: PanelContext) -> PanelSet:
        return Panels(rules)

    def build_play_preset(self, rules: Technical, inputs: ForecastInput) -> dict[str, int]:
        return build_preset(inputs)

    def build_lookup(self, rules: Technical) -> Lookup:
        return build_lookup(rules)

    def count_dice(self, rules: Technical) -> dict[int, int]:
        return {20: 1}

    def read_project(self, rules: Technical, values: FieldValues) -> ProjectState:
        options = self.parse_options(returned.read_options(rules, values))
        return returned.read_project(rules, values, options | self.read_sent_options(values))

    def get_progress_options(self, progress: Progress) -> dict[str, object]:
        return {"completed_points": progress.points}

    def build_progress_entries(self, rules: Technical, progress: Progress) -> dict[str, object]:
        return returned.build_progress_entries(progress)


SYSTEM = TechnicalSystem()
