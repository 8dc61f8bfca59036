"""Projects that last several evenings: their options, their continued sheets and their results."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
lazy from difflib import get_close_matches

from tinkerpress.engine.projects import IN_PROGRESS, get_log_offset_key, parse_number
from tinkerpress.engine.system import AnySystem, Line
from tinkerpress.errors import UserError, create_error
from tinkerpress.formats.row_errors import quote_excerpt
from tinkerpress.formatting import ElidableText, format_english_list, format_money, format_number
from tinkerpress.i18n import gettext
from tinkerpress.redaction import Location, Redactor
lazy from tinkerpress.engine.rules import Rules
lazy from tinkerpress.inventions.catalogue import GmRecord, Invention
lazy from tinkerpress.inventions.form_specs import load_form_specs

from . import Campaign, party

# The fields of an earlier sheet that a continued one does not repeat.
_STALE_PREFIXES = (f"status-{IN_PROGRESS}", "total-", "carried-", "option-", "log-offset-")


def require_project(
    campaign: Campaign, name: str, system: str | None, inventor: str | None
) -> GmRecord:
    """Return the invention called `name`, with its private progress applied, or raise an error.

    `system` and `inventor` choose among inventions that have the same name.
    """
    records = [
        record._replace(invention=record.gm_invention) for record in campaign.inventions.gm_records
    ]
    names = {
        party.normalize_name(candidate.invention.name): candidate.invention.name
        for candidate in records
    }
    key, option = party.normalize_name(name), f"--project {quote_excerpt(name)}"
    if key not in names:
        hint = 'List its file in campaign.toml, as in: inventions = ["returned-sheets"]'
        if close_keys := get_close_matches(key, names, n=1):
            hint = f"Did you mean {quote_excerpt(names[close_keys[0]])}?"
        elif names:
            latest = map(quote_excerpt, list(names.values())[-10:])
            hint = f"The latest are {format_english_list(latest)}."
        raise create_error(f"{option} is not one of the campaign's inventions.", hint)
    matches = [
        candidate for candidate in records if party.normalize_name(candidate.invention.name) == key
    ]
    inventor_key = party.normalize_name(inventor or "")
    for narrowed in (
        [candidate for candidate in matches if candidate.invention.system == system],
        [
            candidate
            for candidate in matches
            if party.normalize_name(candidate.invention.inventor) == inventor_key
        ],
        [candidate for candidate in matches if candidate.invention.is_in_progress],
    ):
        matches = [candidate for candidate in narrowed if candidate in matches] or matches
    if len(matches) > 1:
        raise create_error(
            f"{option} matches {len(matches)} inventions.", "Add --inventor NAME, or rename one."
        )
    record = matches[0]
    recorded_system = record.invention.system
    if system and recorded_system not in ("", system):
        message = f"{option} uses {record.invention.system_name}, not {system}."
        raise create_error(message, f"Leave out {system}, or correct its System.")
    if (system or recorded_system) not in campaign.registry:
        hint = f"Set its System in the spreadsheet to one of: {', '.join(campaign.registry)}."
        raise create_error(f"{option} has none of this campaign's systems.", hint)
    invention = record.invention._replace(
        system=system or recorded_system, inventor=inventor or record.invention.inventor
    )
    return record._replace(invention=invention)


def list_open_projects(campaign: Campaign) -> list[GmRecord]:
    """Return the inventions that players know to be in progress, unless the GM knows better."""
    return [
        record
        for record in campaign.inventions.gm_records
        if record.invention.is_in_progress
        and record.gm_invention.is_in_progress
        and not record.is_hidden
    ]


def list_withheld_projects(campaign: Campaign) -> list[str]:
    """Return the quoted names of the inventions that only the GM knows to be in progress."""
    return [
        quote_excerpt(record.invention.name)
        for record in campaign.inventions.gm_records
        if record.gm_invention.is_in_progress
        and (record.is_hidden or not record.invention.is_in_progress)
    ]


def _is_carried(field: str, is_saved: bool, records: Sequence[GmRecord]) -> bool:
    """Return whether the option `field` applies after `records`, one inventor's in one system.

    Sheets have no dates, so this balances those that granted it against those that used it.
    """
    # Rows are in order of time, so a row with no sheet used what the rows above it granted.
    if not records or not records[-1].sheet_values:
        return is_saved
    counts = Counter(
        (bool(dict(progress.options).get(field)), bool(dict(progress.next_options).get(field)))
        for progress in (record.invention.progress for record in records)
    )
    granted, used, renewed = counts[False, True], counts[True, False], counts[True, True]
    if granted != used:
        return granted > used
    return is_saved or (renewed > 0 and not used)


def list_current_inventors(campaign: Campaign, system: str | None = None) -> list[party.Inventor]:
    """Return the saved inventors, with the options that their last results carry over.

    With `system`, only its options are updated, so the inventions are read only if it needs them.
    """
    systems = [
        campaign.registry[system_id] for system_id in ([system] if system else campaign.registry)
    ]
    systems = [candidate for candidate in systems if candidate.carried_fields]
    if not any(party.filter_by_system(campaign.inventors, candidate.id) for candidate in systems):
        return list(campaign.inventors)
    histories = defaultdict(list)
    for record in campaign.inventions.gm_records:
        invention = record.invention
        histories[party.normalize_name(invention.inventor), invention.system].append(record)
    inventors = []
    for inventor in campaign.inventors:
        options = dict(inventor.systems)
        for definition in (candidate for candidate in systems if candidate.id in options):
            records = histories[party.normalize_name(inventor.name), definition.id]
            for field in definition.carried_fields:
                is_saved = bool(options[definition.id].get(field))
                if _is_carried(field, is_saved, records) != is_saved:
                    options[definition.id] = options[definition.id] | {field: not is_saved}
        inventors.append(inventor._replace(systems=options))
    return inventors


def remove_carried_options(
    campaign: Campaign, inventor: party.Inventor, system: AnySystem
) -> party.Inventor:
    """Return the current `inventor` without the options that only a last result grants."""
    saved = party.find_inventor(campaign.inventors, inventor.name) or inventor
    options = {
        field: value
        for field, value in inventor.systems[system.id].items()
        if field not in system.carried_fields or saved.systems[system.id].get(field)
    }
    return inventor._replace(systems=inventor.systems | {system.id: options})


def get_project_options(
    campaign: Campaign, invention: Invention, overrides: party.OptionValues
) -> dict[str, object]:
    """Return the options that forecast the rest of `invention`, with `overrides` applied."""
    system = campaign.registry[invention.system]
    support, options = system.inventors, dict(invention.progress.options)
    rivals = [field for group in support.exclusive_fields if "price" in group for field in group]
    if "price" in system.options and not any(map(options.get, ["price", *rivals])):
        options |= system.parse_options({"price": parse_number(invention.price)})
    inventor = party.find_inventor(campaign.inventors, invention.inventor)
    saved = inventor.systems.get(system.id, {}) if inventor else {}
    if party.has_job(system, options):
        saved = {field: value for field, value in saved.items() if field not in support.job_fields}
    options = party.apply_overrides(system, saved, options, keep_none=True)
    options |= system.parse_options(system.get_progress_options(invention.progress))
    return party.apply_overrides(system, options, overrides)


def require_forecast_options(
    campaign: Campaign, invention: Invention, overrides: party.OptionValues
) -> dict[str, object]:
    """Like `get_project_options`, but raise an error unless there is work left to forecast."""
    name, system = quote_excerpt(invention.name), campaign.registry[invention.system]
    if invention.status not in ("", IN_PROGRESS):
        raise create_error(
            f"The status of {name} is {invention.status}, so no work remains to forecast.",
            f"If it is unfinished, write {IN_PROGRESS} under Status in its row of the spreadsheet.",
        )
    options = get_project_options(campaign, invention, overrides)
    for field, option in system.options.items():
        if option.required and options.get(field) is None:
            raise create_error(
                f"No value of {option.flag} is recorded for {name} or saved for its inventor.",
                f"Give it after the system: tinkerpress odds {system.id} {option.flag} N "
                f"--project {name}",
            )
    return options


def format_progress(campaign: Campaign, invention: Invention) -> list[Line]:
    """Return a label and a value for each total that `invention` records."""
    progress, lines = invention.progress, []
    system = campaign.registry.get(invention.system)
    if progress.points is not None:
        points = format_number(progress.points)
        if progress.goal:
            points = gettext("{done} of {goal}", done=points, goal=format_number(progress.goal))
        lines.append((gettext("Points"), points))
    if system:
        lines += system.format_own_progress(progress)
    if progress.failed_attempts is not None:
        lines.append((gettext("Failed attempts"), format_number(progress.failed_attempts)))
    if progress.spent is not None:
        rules = campaign.get_rules(system.id) if system else None
        currency = rules.currency if rules else campaign.settings.currency or "#"
        lines.append((gettext("Spent"), format_money(progress.spent, currency)))
    if progress.days:
        lines.append((gettext("Days of work"), format_number(progress.days, 2)))
    return lines


def _read_earlier_fields(
    campaign: Campaign, system: AnySystem, record: GmRecord
) -> dict[str, object]:
    """Return the public text of `record`, and of its last sheet's other fields, by box name."""
    spec, invention = load_form_specs(system)["player"], record.invention
    redactor = Redactor(campaign.redactors.inventions.source, campaign.redactors.inventions.policy)
    texts = {
        name: public_text
        for name, text in record.sheet_values
        if not name.startswith(_STALE_PREFIXES)
        and (public_text := redactor.redact(text, Location()).public)
    }
    values: dict[str, object] = {}
    for field, selectors in spec.fields.items():
        text = ", ".join(invention.ideas) if field == "ideas" else getattr(invention, field)
        # The first of several selectors may name a box that only older sheets have.
        if any(candidate.extract_text(texts) == text for candidate in selectors[1:] or selectors):
            continue
        for selector in selectors[:2]:
            if field == "ideas" and "#" in selector.boxes[0]:
                # Each numbered box holds one drawn word, which the player may not have used.
                if not selector.find_filled_names(texts):
                    values |= selector.build_values("\n".join(invention.ideas))
                continue
            # A secret can span several boxes, so only the redacted whole is safe to print.
            for name in selector.find_filled_names(texts) if selector.one_line else ():
                del texts[name]
            values |= selector.build_values(text) if text else {}
    values = {name: True if text == name else text for name, text in texts.items()} | values
    # A Play page or a spreadsheet holds more text than a box does.
    return {
        name: ElidableText(value) if isinstance(value, str) else value
        for name, value in values.items()
    }


def prefill_for_project(
    campaign: Campaign, record: GmRecord, rules: Rules, overrides: Mapping[str, object]
) -> party.PrefilledSheet:
    """Return the sheet that continues `record`. It has a forecast if the options allow one."""
    invention = record.invention
    system, progress = campaign.registry[invention.system], invention.progress
    options = get_project_options(campaign, invention, overrides)
    inventor = party.Inventor(invention.inventor, {system.id: options})
    forecast = party.PrefilledSheet({})
    if any(value is not None for value in overrides.values()):
        system.build_input(options)  # raises if a required option is missing
        forecast = party.prefill_for_inventor(inventor, system, rules)
    elif invention.status in ("", IN_PROGRESS):
        # A player's empty or contradictory boxes must not keep the sheet from printing.
        with suppress(UserError):
            forecast = party.prefill_for_inventor(inventor, system, rules)
    entries = _read_earlier_fields(campaign, system, record)
    entries |= {name: value for name, value in forecast.entries.items() if value is not None}
    totals = system.build_progress_entries(rules, progress)
    # A typed option, such as --failed-attempts, has already corrected its total.
    entries |= {k: v for k, v in totals.items() if k not in forecast.entries}
    entries |= {get_log_offset_key(name): length for name, length in progress.log_lengths}
    entries |= {"name": invention.name, "inventor": invention.inventor, "is-continued": True}
    return forecast._replace(entries=entries)
