"""The `System` interface: typed rules, pure functions of them, and the content that shows them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import cached_property
from string import Formatter
from typing import Any, NamedTuple
lazy from pathlib import Path

lazy import tinkerpress_templates

from tinkerpress.errors import Diagnostic, UserError, create_error
from tinkerpress.formatting import format_money
from tinkerpress.i18n import cache_by_language

from .options import Option, read_options
from .projects import FieldValues, Progress, ProjectState
from .rules import Frozen, Rules
lazy from .content import About, Diagram, RuleName, Scenario
lazy from .tables import Table
lazy from .widgets.calculation import Lookup
lazy from .widgets.panel_set import PanelContext, PanelSet

# A label and its formatted value.
Line = tuple[str, str]


class Section(NamedTuple):
    title: str
    lines: Sequence[Line]
    note: str = ""


class Report(NamedTuple):
    """A forecast formatted for readers."""

    title: str
    verdict: str
    sections: Sequence[Section]


class OptionConflictError(UserError):
    """Option values that contradict each other or the rules.

    `message` and `hint` are format strings. A {placeholder} is a key of `values` or a field of
    the forecast input, which the caller formats as a flag or as a key of campaign.toml.
    """

    def __init__(self, message: str, hint: str = "", **values: object) -> None:
        super().__init__(Diagnostic(message, hint))
        self._templates, self._values = (message, hint), values

    @property
    def fields(self) -> list[str]:
        """The input fields that the message and the hint name, in order."""
        names = (name for _, name, _, _ in Formatter().parse(" ".join(self._templates)))
        return [name for name in names if name and name not in self._values]

    def format_messages(self, names: Mapping[str, str]) -> tuple[str, str]:
        """Return the message and the hint, with each input field replaced by its `names` entry."""
        message, hint = (text.format_map({**names, **self._values}) for text in self._templates)
        return message, hint


class Inventors[R: Rules, I: Frozen, F: Frozen](NamedTuple):
    """How a system handles a saved inventor, whose options may describe no job."""

    # The label of each input field that belongs to the inventor and not to the job.
    personal_labels: Mapping[str, str]
    # Returns the worksheet entries that need no job, by box name.
    build_personal_entries: Callable[[R, I], dict[str, object]]
    # Returns the input fields of each sample job, by the job's label.
    build_sample_jobs: Callable[[R], dict[str, dict[str, object]]]
    # The heading of the column of sample jobs.
    sample_heading: str
    # Returns the main figures of a forecast.
    summarize_forecast: Callable[[R, I, F], list[Line]]
    # Raises the OptionConflictError that `compute_forecast` would, without computing a forecast.
    validate_input: Callable[[R, I], None] | None = None
    # The input fields that describe a job. There is a job if any of them is given.
    job_fields: tuple[str, ...] = ()
    # Groups of mutually exclusive fields: a typed one overrides the saved others.
    exclusive_fields: tuple[tuple[str, ...], ...] = ()


class LogSpec(NamedTuple):
    """The size of one numbered log of a worksheet."""

    name: str
    front_entry_count: int
    # The entries in one row of the back, and the back's rows when there is no forecast.
    entries_per_row: int
    default_row_count: int
    # The key in `System.build_entries` that holds the entry count of a 90th-percentile run.
    forecast_key: str = ""


class BookHints(NamedTuple):
    """Optional layout hints for a system's chapter and booklet."""

    # The spare pages that a booklet under the standard rules is expected to need.
    likely_spare_page_count: int = 0
    # Whether the whole booklet is expected to end by page 9.
    has_short_booklet: bool = False
    # The rows of a long table to print, as values of its first column, by table id.
    printed_rows: Mapping[str, range] = {}
    # The number of headings that a tall diagram moves down, by page name and diagram name.
    floated_diagrams: Mapping[tuple[str, str], int] = {}


class System[R: Rules, I: Frozen, F: Frozen](ABC):
    """An invention system with rules R, forecast input I and forecast F.

    Code outside `systems` gets everything about a system from this interface. A system has no
    campaign state: methods take the rules in force. Instances hash by identity.
    """

    id: str
    # Each field is an option of `odds` and `sheets`, annotated by `OptionSpec`.
    input_type: type[I]
    # The file in the campaign that defines the system, if it is not built in.
    source_path: Path | None = None
    has_gm_page = False
    draws_ideas = False
    # Whether `about`, `diagrams` and prose are Jinja source. A user's text must never be.
    has_templated_text = False
    # The logs of each form: "player", and "gm" if the system has a GM page.
    logs: Mapping[str, Sequence[LogSpec]] = {}
    # The ids of the prompt tables that the rules refer to.
    cited_prompts: tuple[str, ...] = ()
    book_hints = BookHints()
    # The boolean input fields that one project can grant to the next: see `Progress.next_options`.
    carried_fields: tuple[str, ...] = ()

    @property
    @abstractmethod
    def standard_rules(self) -> R:
        """The rules before any house rule."""

    @property
    @abstractmethod
    def about(self) -> About:
        """The name, sources, glossary and worked example."""

    @property
    @abstractmethod
    def diagrams(self) -> Mapping[str, Diagram]:
        """The flowcharts, by name."""

    @property
    @abstractmethod
    def content_digest(self) -> bytes:
        """Identifies the system in cache keys, with any data from outside the program."""

    @property
    @abstractmethod
    def inventors(self) -> Inventors[R, I, F]:
        """How the system handles saved inventors."""

    @property
    @abstractmethod
    def form_mappings(self) -> Mapping[str, Any]:
        """How a returned sheet becomes an invention, by form, in the shape of returned.toml."""

    @property
    def rule_names(self) -> Mapping[str, RuleName]:
        """The display name of each setting, by its key or a glob pattern for it."""
        return {}

    @property
    def figure_names(self) -> Mapping[str, str]:
        """A format string that names a table cell, by a glob pattern for "TABLE.COLUMN"."""
        return {}

    @property
    def scenario(self) -> Scenario | None:
        """The introductory scenario, if there is one."""
        return None

    @cached_property
    def options(self) -> Mapping[str, Option]:
        """The options, by the name of the input field."""
        return read_options(self.input_type)

    @abstractmethod
    def has_prose(self, name: str) -> bool:
        """Return whether the system has the page `name`, such as "index" or "spare-odds"."""

    @abstractmethod
    def read_prose(self, name: str) -> str:
        """Return the Markdown source of the page `name`, for which `has_prose` must be true."""

    def build_prose(self, rules: R, name: str) -> str:
        """Return the Markdown source of the page `name`, for a system whose text is generated."""
        return self.read_prose(name)

    def get_diagrams(self, rules: R) -> Mapping[str, Diagram]:
        """Return the flowcharts, for a system whose text is generated from `rules`."""
        return self.diagrams

    def find_errors(self) -> list[Diagnostic]:
        """Return the faults in a user's definition that only a slow search finds."""
        return []

    def read_stored_table(self, table_id: str) -> str | None:
        """Return a table's precomputed CSV under the standard rules, or None if there is none."""
        return None

    @abstractmethod
    def get_template_path(self, part: str) -> str:
        """Return the path in the templates package of `part`, such as "sheet.html".

        Every system has sheet.html, sheet.css, back.html, procedure.html, play.html, roller.html,
        lookup.html, emblem.svg and drawing.svg. `has_gm_page` adds gm.html and gm-back.html,
        `draws_ideas` strip.css.jinja, `scenario` first-evening.html, and `about.handouts` its keys.
        """

    def has_template(self, part: str) -> bool:
        """Return whether the system has the optional `part`, such as "large.css"."""
        return Path(tinkerpress_templates.__path__[0], self.get_template_path(part)).is_file()

    def build_input(self, values: Mapping[str, object]) -> I:
        """Return the forecast input for parsed option `values`, in which None means not given."""
        for field, option in self.options.items():
            if option.required and values.get(field) is None:
                raise create_error(f"Missing option {option.flag}: {option.help}")
        return self.input_type(**{key: value for key, value in values.items() if value is not None})

    def translate_label(self, label: str) -> str:
        """Return one of the labels in `inventors` for display. A user's text is left as it is."""
        return label

    def parse_options(self, raw_values: Mapping[str, object]) -> dict[str, object]:
        """Return those of `raw_values` that are valid, parsed, by the name of the input field."""
        values = {}
        for field, raw_value in raw_values.items():
            if isinstance(raw_value, Fraction):
                raw_value = format_money(raw_value, "#")
            if raw_value is not None:
                with suppress(ValueError):
                    values[field] = self.options[field].parse_value(raw_value)
        return values

    def read_sent_options(self, values: FieldValues) -> dict[str, object]:
        """Return the valid options in the fields of `values` that are named "option-KEY"."""
        raw_values: dict[str, object] = {}
        for field, option in self.options.items():
            if text := values.get(f"option-{option.flag[2:]}"):
                is_flag = option.value_type is bool
                raw_values[field] = text.lower() not in ("no", "false", "0") if is_flag else text
        return self.parse_options(raw_values)

    @contextmanager
    def report_conflicts_as_flags(self) -> Iterator[None]:
        """Convert a OptionConflictError into a user error that names each option by its flag."""
        try:
            yield
        except OptionConflictError as conflict:
            flags = {field: option.flag for field, option in self.options.items()}
            raise create_error(*conflict.format_messages(flags)) from None

    @abstractmethod
    def compute_forecast(self, rules: R, inputs: I, /) -> F:
        """Return the forecast, whose fields are the keys of `odds --json`.

        May raise OptionConflictError.
        """

    def compute_checked_forecast(self, rules: R, inputs: I) -> F:
        """Return the forecast, or raise a user error that names any conflicting flags."""
        with self.report_conflicts_as_flags():
            return self.compute_forecast(rules, inputs)

    @abstractmethod
    def build_report(self, rules: R, inputs: I, forecast: F, /) -> Report:
        """Return `forecast` formatted for readers."""

    @abstractmethod
    def build_entries(self, rules: R, inputs: I, forecast: F, /) -> dict[str, object]:
        """Return the worksheet entries, by box name."""

    @abstractmethod
    def build_tables(self, rules: R) -> list[Table]:
        """Return every table. Rows are computed on demand."""

    def compute_reference_metrics(self, rules: R) -> Iterable[Line]:
        """Return sample figures that show the effect of house rules which change no table."""
        return ()

    @abstractmethod
    def count_dice(self, rules: R) -> dict[int, int]:
        """Return the most dice that one roll needs, by number of sides."""

    @abstractmethod
    def build_panels(self, rules: R, context: PanelContext) -> PanelSet:
        """Return the drop-downs and dice of play.html and roller.html."""

    def build_play_preset(self, rules: R, inputs: I) -> dict[str, int]:
        """Return the URL parameters that set play.html's drop-downs to an inventor's `inputs`."""
        return {}

    @abstractmethod
    def build_lookup(self, rules: R) -> Lookup:
        """Return the drop-downs and calculation of lookup.html."""

    @cached_property
    def get_lookup(self) -> Callable[[R], Lookup]:
        """`build_lookup` with a cache, since a page and its stylesheet both need the result."""
        return cache_by_language(self.build_lookup, max_size=4)

    def count_ideas(self, forecast: F) -> int:
        """Return the number of Ideas that `forecast` earns."""
        return 0

    def read_project(self, rules: R, values: FieldValues, /) -> ProjectState:
        """Return the status and the progress that the fields of a player's sheet imply.

        `values` are a player's text, so ignore any that cannot be parsed. The caller
        applies a checked status button and the fields named "option-KEY".
        """
        return ProjectState()

    def get_progress_options(self, progress: Progress, /) -> dict[str, object]:
        """Return the input fields with which a forecast covers only the work after `progress`."""
        return {}

    def build_progress_entries(self, rules: R, progress: Progress, /) -> dict[str, object]:
        """Return the worksheet entries that carry `progress` forward, by box name."""
        return {}

    def format_own_progress(self, progress: Progress, /) -> list[Line]:
        """Return a label and a value for `progress.tracks` and `progress.time`."""
        return []


AnySystem = System[Any, Any, Any]
