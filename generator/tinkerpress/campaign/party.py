"""The campaign's saved inventors: their options, their odds and their prefilled worksheets."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
lazy from fractions import Fraction

from tinkerpress.engine.rules import Frozen, Rules
from tinkerpress.errors import create_error
from tinkerpress.formatting import (
    capitalize_first,
    format_number,
    format_signed,
    make_unique_name,
    slugify,
)
from tinkerpress.i18n import cache_by_language, gettext
lazy from tinkerpress.engine.options import derive_option_label
lazy from tinkerpress.engine.system import AnySystem, Line

# Option values by the name of the forecast input's field. None means that it was not given.
type OptionValues = Mapping[str, object]
_MAX_LISTED_NAME_COUNT = 20
_MAX_SLUG_LENGTH = 40


class Inventor(NamedTuple):
    name: str
    # The saved options for each system that the inventor uses.
    systems: dict[str, dict[str, object]]


class PrefilledSheet(NamedTuple):
    """The values that are printed on a worksheet."""

    # By field name.
    entries: dict[str, object]
    # The number of Ideas earned, or 0 if the system draws none or no option was given.
    idea_count: int = 0


class Odds(NamedTuple):
    """An inventor's odds in one system, with a row of text for each job."""

    headings: list[str]
    rows: list[list[str]]


def normalize_name(name: str) -> str:
    """Return the key by which names are compared, ignoring case, spacing and apostrophe style."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split())


def find_inventor(party: Iterable[Inventor], name: str) -> Inventor | None:
    """Return the inventor in `party` who has this `name`, or None."""
    key = normalize_name(name)
    return next((inventor for inventor in party if normalize_name(inventor.name) == key), None)


def filter_by_system(party: Iterable[Inventor], system: str) -> list[Inventor]:
    """Return the inventors in `party` who have options for `system`."""
    return [inventor for inventor in party if system in inventor.systems]


def index_by_slug(party: Iterable[Inventor]) -> dict[str, Inventor]:
    """Return the inventors in `party` by a unique form of the name that suits a file name."""
    inventors: dict[str, Inventor] = {}
    for inventor in party:
        slug = slugify(inventor.name)[:_MAX_SLUG_LENGTH].strip("-") or "inventor"
        inventors[make_unique_name(slug, inventors)] = inventor
    return inventors


def get_sheet_name(system: str, slug: str) -> str:
    """Return the name of the download that is the fillable sheet of the inventor `slug`."""
    return f"{system}-fillable-{slug}"


def require_inventor(party: Sequence[Inventor], name: str, system: str) -> Inventor:
    """Return the inventor in `party` who has this `name` and uses `system`, or raise an error."""
    inventor = find_inventor(party, name)
    if inventor and system in inventor.systems:
        return inventor
    name = inventor.name if inventor else name
    hint = f'Save them in campaign.toml, under [inventors."{name}".{system}].'
    if inventor:
        raise create_error(f"{name} has no numbers saved for {system}.", hint)
    if names := [other.name for other in filter_by_system(party, system)]:
        hint = f"Those saved for {system} are: {', '.join(names[:_MAX_LISTED_NAME_COUNT])}."
    raise create_error(f'No inventor called "{name}" is saved.', hint)


def apply_overrides(
    system: AnySystem, values: OptionValues, overrides: OptionValues, keep_none: bool = False
) -> dict[str, object]:
    """Return `values` with `overrides` applied. With `keep_none`, None clears a value."""
    active_overrides = {
        field: value for field, value in overrides.items() if keep_none or value is not None
    }
    for fields in system.inventors.exclusive_fields:
        if any(active_overrides.get(field) for field in fields):
            values = {field: value for field, value in values.items() if field not in fields}
    return {**values, **active_overrides}


def merge_options(
    inventor: Inventor, system: AnySystem, overrides: OptionValues
) -> dict[str, object]:
    """Return the saved options of `inventor` for `system`, with `overrides` applied."""
    return apply_overrides(system, inventor.systems.get(system.id, {}), overrides)


def has_job(system: AnySystem, values: OptionValues) -> bool:
    """Return whether `values` describe something to build, and not only the inventor."""
    return any(values.get(field) is not None for field in system.inventors.job_fields)


def _is_incomplete(system: AnySystem, values: OptionValues) -> bool:
    """Return whether `values` lack an option that `system` requires."""
    options = system.options.values()
    return any(option.required and values.get(option.field) is None for option in options)


def prefill_from_options(system: AnySystem, rules: Rules, values: OptionValues) -> PrefilledSheet:
    """Return the worksheet for `values`, which is blank if none is given."""
    if all(value is None for value in values.values()):
        return PrefilledSheet({})
    forecast_input = system.build_input(values)
    forecast = system.compute_checked_forecast(rules, forecast_input)
    entries = system.build_entries(rules, forecast_input, forecast)
    return PrefilledSheet(entries, system.count_ideas(forecast))


def prefill_for_inventor(
    inventor: Inventor, system: AnySystem, rules: Rules, overrides: OptionValues | None = None
) -> PrefilledSheet:
    """Return the next worksheet of `inventor`. Without a job, it has only personal values."""
    values, support = merge_options(inventor, system, overrides or {}), system.inventors
    entries: dict[str, object] = {"inventor": inventor.name}
    if _is_incomplete(system, values) and values == inventor.systems.get(system.id, {}):
        return PrefilledSheet(entries)
    forecast_input = system.build_input(values)
    if has_job(system, values):
        job = prefill_from_options(system, rules, values)
        return PrefilledSheet(
            entries | support.build_personal_entries(rules, forecast_input) | job.entries,
            job.idea_count,
        )
    if support.validate_input:
        sample = next(iter(support.build_sample_jobs(rules).values()))
        with system.report_conflicts_as_flags():
            support.validate_input(rules, system.build_input(values | sample))
    idea_count = 0
    if system.draws_ideas:
        idea_count = system.count_ideas(system.compute_checked_forecast(rules, forecast_input))
    return PrefilledSheet(
        entries | support.build_personal_entries(rules, forecast_input), idea_count
    )


def format_options(system: AnySystem, rules: Rules, values: OptionValues) -> list[Line]:
    """Return a label and a formatted value for each of `values`."""
    labels, options = system.inventors.personal_labels, system.options
    lines = []
    for field in {**labels, **values}:
        value, option = values.get(field), options[field]
        if isinstance(value, bool):
            text = gettext("yes") if value else gettext("no")
        elif isinstance(value, Fraction) or (isinstance(value, int) and option.is_money):
            text = rules.format_amount(value)
        elif isinstance(value, int):
            text = (
                format_signed(value)
                if option.minimum is not None and option.minimum < 0
                else format_number(value)
            )
        else:
            choice_labels = dict(zip(option.choices, option.choice_labels, strict=False))
            text = choice_labels.get(str(value)) or capitalize_first(
                rules.get_label(str(value or ""))
            )
        if text:
            label = labels.get(field) or option.label or derive_option_label(option.help)
            lines.append((system.translate_label(label), text))
    return lines


@cache_by_language
def summarize_forecast(system: AnySystem, rules: Rules, forecast_input: Frozen) -> list[Line]:
    """Return the main figures of a forecast. It is cached because inventors often match."""
    forecast = system.compute_checked_forecast(rules, forecast_input)
    return system.inventors.summarize_forecast(rules, forecast_input, forecast)


def compute_inventor_odds(inventor: Inventor, system: AnySystem, rules: Rules) -> Odds | None:
    """Return the odds at any saved job and at the sample jobs, or None if an option is missing."""
    saved, support = inventor.systems[system.id], system.inventors
    if _is_incomplete(system, saved):
        return None
    jobs = {gettext("As saved"): saved} if has_job(system, saved) else {}
    personal = {field: value for field, value in saved.items() if field not in support.job_fields}
    jobs |= {name: personal | sample for name, sample in support.build_sample_jobs(rules).items()}
    rows = []
    for name, values in jobs.items():
        lines = summarize_forecast(system, rules, system.build_input(values))
        rows.append([name, *(figure for _, figure in lines)])
    return Odds(
        [system.translate_label(support.sample_heading), *(label for label, _ in lines)], rows
    )
