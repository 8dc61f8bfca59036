"""A saved inventor of a custom system: the inputs that are marked `personal`."""

from tinkerpress.engine.rules import Frozen, Rules
from tinkerpress.engine.system import Inventors
from tinkerpress.i18n import gettext

from .definition import Input
from .forecast import Forecast
from .inputs import get_input_field
from .report import summarize_forecast
from .tables import list_sample_values
from .worksheet import build_personal_entries
lazy from .system import CustomSystem

_MAX_SAMPLE_JOB_COUNT = 6


def _build_sample_jobs(
    system: CustomSystem, rules: Rules, item: Input | None
) -> dict[str, dict[str, object]]:
    """Return a job for each typical value of `item`, or the default job if it is None."""
    if item is None:
        return {gettext("Any"): {}}
    field, wording = get_input_field(item.id), system.get_wording(rules)
    if item.choices:
        return {label: {field: label.lower()} for label in item.choices}
    values = list_sample_values(item, _MAX_SAMPLE_JOB_COUNT)
    return {wording.format_input(item, value): {field: value} for value in values}


def build_inventors(system: CustomSystem) -> Inventors[Rules, Frozen, Forecast]:
    procedure = system.procedure
    items = procedure.inputs.values()
    labels = {get_input_field(item.id): item.label for item in items if item.is_personal}
    varied = next((item for item in items if not item.is_personal), None)

    def validate_input(rules: Rules, inputs: Frozen) -> None:
        with system.locate_errors():
            system.get_start_state(inputs)

    return Inventors(
        personal_labels=labels,
        build_personal_entries=lambda rules, inputs: build_personal_entries(system, rules, inputs),
        build_sample_jobs=lambda rules: _build_sample_jobs(system, rules, varied),
        sample_heading=varied.label if varied else gettext("Project"),
        summarize_forecast=lambda rules, _, forecast: summarize_forecast(
            procedure, rules, forecast
        ),
        validate_input=validate_input,
        job_fields=tuple(field for field in system.options if field not in labels),
    )
