"""GURPS inventing: secret rolls, real money and flawed theories."""

lazy from collections.abc import Iterable

from tinkerpress.engine.projects import FieldValues, Progress, ProjectState
from tinkerpress.engine.system import Inventors, Line, LogSpec
from tinkerpress.systems.builtin import BuiltinSystem
lazy from tinkerpress.engine.tables import Table
lazy from tinkerpress.engine.widgets.calculation import Lookup
lazy from tinkerpress.engine.widgets.panel_set import PanelContext, PanelSet

from .entries import build_entries
from .forecast import Forecast, compute_forecast
from .project import ForecastInput
from .report import build_report
from .rules import Gurps
lazy from . import returned
lazy from .inventor import INVENTORS
lazy from .lookup import build_lookup
lazy from .panels import Panels, build_preset
lazy from .reference_metrics import compute_reference_metrics
lazy from .tables import build_tables


class GurpsSystem(BuiltinSystem[Gurps, ForecastInput, Forecast]):
    id = "gurps"
    rules_type = Gurps
    input_type = ForecastInput
    has_gm_page = True
    logs = {  # noqa: RUF012
        "player": (
            LogSpec("attempt", 8, 3, 7, "unlucky-attempts"),
            LogSpec("test", 15, 3, 6, "unlucky-tests"),
        ),
        "gm": (
            LogSpec("concept", 10, 20, 2),
            LogSpec("prototype", 10, 20, 4, "unlucky-attempts"),
            LogSpec("test", 0, 20, 3, "unlucky-tests"),
        ),
    }
    cited_prompts = ("minor-bugs", "major-bugs")

    compute_forecast = staticmethod(compute_forecast)
    build_report = staticmethod(build_report)
    build_entries = staticmethod(build_entries)

    @property
    def inventors(self) -> Inventors[Gurps, ForecastInput, Forecast]:
        return INVENTORS

    def build_tables(self, rules: Gurps) -> list[Table]:
        return build_tables(rules)

    def compute_reference_metrics(self, rules: Gurps) -> Iterable[Line]:
        return compute_reference_metrics(rules)

    def build_panels(self, rules: Gurps, context: PanelContext) -> PanelSet:
        return Panels(rules)

    def build_play_preset(self, rules: Gurps, inputs: ForecastInput) -> dict[str, int]:
        return build_preset(inputs)

    def build_lookup(self, rules: Gurps) -> Lookup:
        return build_lookup(rules)

    def count_dice(self, rules: Gurps) -> dict[int, int]:
        return {6: 3}

    def read_project(self, rules: Gurps, values: FieldValues) -> ProjectState:
        options = self.parse_options(returned.read_options(rules, values))
        return returned.read_project(rules, values, options | self.read_sent_options(values))

    def get_progress_options(self, progress: Progress) -> dict[str, object]:
        return {"failed_attempts": progress.failed_attempts}

    def build_progress_entries(self, rules: Gurps, progress: Progress) -> dict[str, object]:
        return returned.build_progress_entries(rules, progress)


SYSTEM = GurpsSystem()
