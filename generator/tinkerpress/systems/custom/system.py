"""The `System` implementation for a procedure from a TOML file."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any
lazy from hashlib import sha256

from tinkerpress.engine.content import About, Diagram
from tinkerpress.engine.options import Option
from tinkerpress.engine.rules import Frozen, Rules
from tinkerpress.engine.system import Inventors, Line, LogSpec, Report, System
from tinkerpress.errors import Diagnostic
from tinkerpress.formatting import format_number
from tinkerpress.i18n import gettext
from tinkerpress.redaction import Redactor
lazy from tinkerpress.engine.projects import FieldValues, Progress, ProjectState
lazy from tinkerpress.engine.system_cache import get_system_result
lazy from tinkerpress.engine.tables import Table
lazy from tinkerpress.engine.widgets.calculation import Lookup
lazy from tinkerpress.engine.widgets.panel_set import PanelContext, PanelSet

from .chain import State
from .definition import Procedure, ProcedureError
from .forecast import Forecast, forecast_procedure
from .inputs import (
    build_input_type,
    build_options,
    get_input_values,
    get_start_state,
    get_track_field,
)
from .reader import read_procedure
from .source import SourceFile
lazy from .controls import build_preset
lazy from .inventor import build_inventors
lazy from .lookup import build_lookup
lazy from .overview import build_about, build_diagrams
lazy from .panels import Panels
lazy from .prose import generate_prose
lazy from .report import build_report, format_tracks
lazy from .sheet_layout import SheetLayout
lazy from .tables import build_tables
lazy from .validation import count_dice, find_errors
lazy from .wording import Wording
lazy from .workload import estimate_forecast_work
lazy from .worksheet import (
    build_entries,
    build_form_mappings,
    build_logs,
    build_progress_entries,
    build_sheet_layout,
    read_project,
)


class CustomSystem(System[Rules, Frozen, Forecast]):
    """The system in the file at `path`, whose text passes through `redactor`."""

    def __init__(
        self, path: Path, redactor: Redactor, user_prompt_ids: Collection[str] = ()
    ) -> None:
        self.source = SourceFile(path, redactor)
        self.procedure: Procedure = read_procedure(self.source, user_prompt_ids)
        self.id, self.source_path = self.procedure.id, path
        self.input_type = build_input_type(self.options)
        steps = self.procedure.steps.values()
        self.draws_ideas = any(step.draw for step in steps)
        prompts = (outcome.prompt for step in steps for outcome in step.outcomes)
        self.cited_prompts = tuple(dict.fromkeys(filter(None, prompts)))

    def __repr__(self) -> str:
        return f"CustomSystem({self.id})"

    @contextmanager
    def locate_errors(self) -> Iterator[None]:
        """Convert a ProcedureError into a user error that names the file, line and key."""
        try:
            yield
        except ProcedureError as error:
            raise self.source.convert_error(error) from None

    def get_input_values(self, inputs: Frozen) -> dict[str, int]:
        """Return the integer that expressions read for each input, by id."""
        return get_input_values(self.procedure, inputs)

    def get_wording(self, rules: Rules) -> Wording:
        return Wording(self.procedure, rules)

    def get_start_state(self, inputs: Frozen) -> State | None:
        """Return the state that a continued project starts from, or None for a new project."""
        return get_start_state(self.procedure, inputs)

    @cached_property
    def options(self) -> Mapping[str, Option]:
        return build_options(self.procedure)

    @cached_property
    def standard_rules(self) -> Rules:
        return Rules(currency=self.procedure.currency)

    @property
    def about(self) -> About:
        return build_about(self.procedure, self.get_wording(self.standard_rules))

    @property
    def diagrams(self) -> Mapping[str, Diagram]:
        return self.get_diagrams(self.standard_rules)

    def get_diagrams(self, rules: Rules) -> Mapping[str, Diagram]:
        return build_diagrams(self.procedure, self.get_wording(rules))

    @cached_property
    def content_digest(self) -> bytes:
        # The labels depend on the campaign's redaction policy as well as on the file.
        return sha256(repr((self.id, self.source.text, self.source.public_texts)).encode()).digest()

    @property
    def inventors(self) -> Inventors[Rules, Frozen, Forecast]:
        return build_inventors(self)

    @cached_property
    def form_mappings(self) -> Mapping[str, Any]:
        return build_form_mappings(self)

    @cached_property
    def logs(self) -> Mapping[str, Sequence[LogSpec]]:  # type: ignore[override]
        return build_logs(self)

    def has_prose(self, name: str) -> bool:
        return name in ("index", "play", "odds", "printed-odds")

    def read_prose(self, name: str) -> str:
        return self.build_prose(self.standard_rules, name)

    def build_prose(self, rules: Rules, name: str) -> str:
        tables, diagram_names = self.build_tables(rules), list(self.get_diagrams(rules))
        return generate_prose(name, self.procedure, self.get_wording(rules), tables, diagram_names)

    def find_errors(self) -> list[Diagnostic]:
        errors = map(self.source.convert_error, find_errors(self.procedure))
        return sorted((error.diagnostics[0] for error in errors), key=lambda each: each.line or 0)

    def get_template_path(self, part: str) -> str:
        return f"systems/custom/{part}"

    def compute_forecast(self, rules: Rules, inputs: Frozen, /) -> Forecast:
        with self.locate_errors():
            values, start = self.get_input_values(inputs), self.get_start_state(inputs)
            return forecast_procedure(self.procedure, values, start)

    def build_report(self, rules: Rules, inputs: Frozen, forecast: Forecast, /) -> Report:
        return build_report(self.procedure, rules, inputs, forecast)

    def build_entries(
        self, rules: Rules, inputs: Frozen, forecast: Forecast, /
    ) -> dict[str, object]:
        with self.locate_errors():
            return build_entries(self, rules, inputs, forecast)

    def build_sheet_layout(
        self, rules: Rules, entries: Mapping[str, object], idea_count: int | None = None
    ) -> SheetLayout:
        """Return the arrangement of the worksheet that has `entries`, for the paper templates."""
        return build_sheet_layout(self, rules, entries, idea_count)

    def read_project(self, rules: Rules, values: FieldValues, /) -> ProjectState:
        return read_project(self, rules, values)

    def build_progress_entries(self, rules: Rules, progress: Progress, /) -> dict[str, object]:
        return build_progress_entries(self.procedure, progress)

    def build_tables(self, rules: Rules) -> list[Table]:
        return build_tables(self.procedure, rules, self._forecast_means, self._forecast_work)

    @cached_property
    def _forecast_work(self) -> int:
        def compute_work() -> bytes:
            return str(estimate_forecast_work(self.procedure)).encode()

        return int(get_system_result(self, "work", compute_work))

    def _forecast_means(self, changes: dict[str, int]) -> Forecast:
        """Return the forecast, without percentiles, for the default inputs with `changes`."""
        with self.locate_errors():
            values = self.procedure.default_inputs | changes
            return forecast_procedure(self.procedure, values, with_percentiles=False)

    def count_dice(self, rules: Rules) -> dict[int, int]:
        with self.locate_errors():
            return count_dice(self.procedure)

    def build_panels(self, rules: Rules, context: PanelContext) -> PanelSet:
        with self.locate_errors():
            return Panels(self.procedure, rules, context)

    def build_play_preset(self, rules: Rules, inputs: Frozen) -> dict[str, int]:
        return build_preset(self.procedure, inputs)

    def build_lookup(self, rules: Rules) -> Lookup:
        with self.locate_errors():
            return build_lookup(self, rules)

    def get_progress_options(self, progress: Progress, /) -> dict[str, object]:
        tracks = self.procedure.tracks
        return {get_track_field(name): value for name, value in progress.tracks if name in tracks}

    def format_own_progress(self, progress: Progress, /) -> list[Line]:
        options = {field: value for field, value in progress.options if field in self.options}
        with self.locate_errors():
            inputs = self.get_input_values(self.build_input(options))
            lines = format_tracks(self.procedure, inputs, dict(progress.tracks))
        if progress.time:
            label = gettext("Time, in {unit}", unit=self.procedure.time_unit)
            lines.append((label, format_number(progress.time, 2)))
        return lines

    def count_ideas(self, forecast: Forecast) -> int:
        return forecast.idea_count
