"""Loading of a campaign directory, with every error in it reported at once."""

import dataclasses
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from tinkerpress.engine.rules import Rules
from tinkerpress.errors import (
    Diagnostic,
    UserError,
    collect_diagnostics,
    create_error,
    suggest_choice,
)
from tinkerpress.formats.files import require_path_within
from tinkerpress.formatting import slugify
from tinkerpress.i18n import activate_catalog
from tinkerpress.i18n.catalog import ENGLISH
from tinkerpress.redaction import Policy, Redactor, Redactors
from tinkerpress.redaction.labels import normalize_label
from tinkerpress.words.wordlist import load_builtin_word_list
lazy from tinkerpress.words.reading import load_word_list

from . import CONFIG_FILE_NAME, Campaign, get_default_rules
from .config_file import COLUMNS_KEY, INVENTORS_KEY, PROMPTS_KEY, TERMS_KEY, ConfigFile
from .custom_systems import get_system_id, is_system_file, register_custom_systems
from .house_rules import mark_changed_keys
from .language import load_language, read_terms
from .overrides import KeyPath
from .referenced_files import find_invention_files, find_prompt_files, find_referenced_file
from .settings import FORMAT_VERSION, Settings
lazy from .columns import read_column_settings
lazy from .inventors import read_inventors
lazy from .page_files import find_page_files

_SECRETS_KEY = "secrets"


def _select_choices(
    config: ConfigFile, path: KeyPath, names: Iterable[str], choices: tuple[str, ...]
) -> tuple[str, ...]:
    """Return the distinct `names`, the list at `path`, that are in `choices`. Report the others."""
    selected = []
    for index, name in enumerate(map(slugify, names)):
        if name in choices:
            selected.append(name)
        else:
            message = f'"{name}" is not one of the {path[-1]}.'
            config.report_error((*path, str(index)), message, suggest_choice(name, choices))
    return tuple(dict.fromkeys(selected))


def _validate_format_version(config: ConfigFile) -> None:
    if isinstance(version := config.values.get("format"), int) and version > FORMAT_VERSION:
        message = (
            f"This campaign is in format {version}, "
            f"and this Tinkerpress reads up to {FORMAT_VERSION}."
        )
        raise create_error(message, "Upgrade Tinkerpress.", *config.get_location(("format",)))


def _read_policy(config: ConfigFile) -> Policy:
    """Return the labels under `[secrets]`. They apply to the other settings, so they come first."""
    secrets = config.apply_overrides(Settings(), config.find_values(_SECRETS_KEY), ()).secrets
    hidden_keys = set(map(normalize_label, secrets.hide))
    for index, label in enumerate(secrets.show):
        if normalize_label(label) in hidden_keys:
            message = f'"{label}" is in both secrets.hide and secrets.show.'
            path = (_SECRETS_KEY, "show", str(index))
            config.report_error(path, message, "Remove it from one of them.")
    return Policy(secrets.hide, secrets.show)


def _select_systems(config: ConfigFile, names: Iterable[str]) -> tuple[str, ...]:
    """Return the distinct ids of the valid `names` in `systems`. Report the unknown ones."""
    selected = []
    for index, name in enumerate(names):
        if (system_id := get_system_id(name)) in config.registry:
            selected.append(system_id)
        elif not is_system_file(name):
            hint = suggest_choice(system_id, config.registry)
            if system_id in (slugify(path.stem) for path in config.path.parent.glob("*.toml")):
                hint = "For a custom system, write the whole name of its file, with .toml."
            message = f'"{system_id}" is not one of the systems.'
            config.report_error(("systems", str(index)), message, hint)
    return tuple(dict.fromkeys(selected))


def _read_settings(config: ConfigFile, redactor: Redactor) -> Settings:
    """Return the top-level settings."""
    other_tables = (
        *config.registry,
        *config.invalid_ids,
        COLUMNS_KEY,
        INVENTORS_KEY,
        PROMPTS_KEY,
        TERMS_KEY,
        _SECRETS_KEY,
    )
    values = {
        key: value for key, value in config.values.items() if slugify(key) not in other_tables
    }
    settings = config.apply_overrides(Settings(), config.redact_values(values, (), redactor), ())
    config.report_conflicts("theme", settings.theme.find_conflicts())
    return replace(settings, systems=_select_systems(config, settings.systems))


def _activate_language(
    config: ConfigFile,
    settings: Settings,
    is_overridden: bool,
    redactor: Redactor,
    diagnostics: list[Diagnostic],
) -> None:
    """Activate the language of `settings`, which is from --language if `is_overridden`."""
    terms = read_terms(config, redactor) if config.find_values(TERMS_KEY) else {}
    name = settings.translations
    path = find_referenced_file(config, name, ("translations",)) if name else None
    try:
        if path or not name:
            activate_catalog(load_language(settings.language, path, terms))
    except UserError as error:
        for diagnostic in error.diagnostics:
            is_setting = not diagnostic.file and not is_overridden
            diagnostics.append(
                config.create_diagnostic(("language",), diagnostic.message, diagnostic.hint)
                if is_setting
                else diagnostic
            )


def _read_rules(config: ConfigFile, system: str, currency: str, redactor: Redactor) -> Rules:
    """Return the rules of `system` with its house rules, or the standard ones if those conflict."""
    standard: Rules = config.registry[system].standard_rules
    rules = get_default_rules(config.registry[system], currency)
    for key, values in config.find_values(system).items():
        if isinstance(values, dict):
            values = config.redact_values(values, (system,), redactor)
            rules = config.apply_overrides(rules, values, (system,))
        else:
            hint = f'To choose systems, write systems = ["{system}"].'
            config.report_error((key,), f"{key} is a heading for house rules.", hint)
    variants = _select_choices(config, (system, "variants"), rules.variants, rules.VARIANTS)
    rules = replace(rules, variants=variants)
    conflicts = list(rules.find_conflicts())
    config.report_conflicts(system, conflicts)
    return standard if conflicts else mark_changed_keys(config.registry[system], rules)


def _find_unused_tables(config: ConfigFile, campaign: Campaign) -> list[Diagnostic]:
    """Return a remark for the house rules and the inventors of each system that is not in play."""
    tables: list[tuple[str, KeyPath]] = [
        (f"The rules under [{system}]", (system,))
        for system in config.registry
        if config.find_values(system)
    ]
    tables += [
        (f"{inventor.name}'s numbers for {system}", (INVENTORS_KEY, inventor.name, system))
        for inventor in campaign.inventors
        for system in inventor.systems
    ]
    return [
        config.create_diagnostic(
            path,
            f"{subject} do nothing for the site or the kit, because {path[-1]} is not in play.",
            f'To play it, add "{path[-1]}" to systems.',
        )
        for subject, path in tables
        if path[-1] not in campaign.settings.systems
    ]


def load_campaign(
    directory: Path,
    diagnostics: list[Diagnostic],
    with_pages: bool = True,
    with_words: bool = True,
    language: str | None = None,
    with_catalog: bool = True,
) -> Campaign:
    """Return the campaign in `directory`, reading its pages and word list if asked to.

    Errors are appended to `diagnostics`, and defaults replace the invalid values. The catalog
    of `language`, or else of the campaign's language, is activated if `with_catalog`.
    """
    if not (directory / CONFIG_FILE_NAME).exists():
        hint = "Start one with: tinkerpress init DIR"
        raise create_error(f"There is no {CONFIG_FILE_NAME} here.", hint, directory)
    activate_catalog(ENGLISH)
    config = ConfigFile(require_path_within(directory, directory / CONFIG_FILE_NAME), diagnostics)
    _validate_format_version(config)
    redactors = Redactors.from_policy(_read_policy(config))
    prompt_files, withheld_prompt_files = find_prompt_files(config, redactors.prompts)
    register_custom_systems(config, redactors.settings, prompt_files, diagnostics)
    settings = _read_settings(config, redactors.settings)
    if language and language.lower() != settings.language.lower():
        # The campaign's catalog is for its own language.
        settings = replace(settings, language=language, translations="")
    if with_catalog:
        _activate_language(config, settings, bool(language), redactors.settings, diagnostics)
    # Loading a system takes time, so those that the file does not mention stay unloaded.
    rules = {
        system: _read_rules(config, system, settings.currency, redactors.settings)
        for system in config.registry
        if config.find_values(system)
    }

    def get_rules(system: str) -> Rules:
        return rules.get(system) or get_default_rules(config.registry[system], settings.currency)

    has_inventors = config.find_values(INVENTORS_KEY)
    inventors = read_inventors(config, get_rules, redactors.settings) if has_inventors else ()
    column_settings = read_column_settings(config) if config.find_values(COLUMNS_KEY) else {}
    diagnostics.sort(key=lambda diagnostic: (diagnostic.file, diagnostic.line or 0))
    words = load_builtin_word_list()
    if settings.words and (path := find_referenced_file(config, settings.words, ("words",))):
        with collect_diagnostics(diagnostics):
            words = load_word_list(path, redactors.words) if with_words else words
    invention_files = find_invention_files(config, settings.inventions)
    campaign = Campaign(
        directory,
        settings,
        words,
        rules,
        inventors=inventors,
        invention_files=invention_files,
        column_settings=column_settings,
        prompt_files=prompt_files,
        withheld_prompt_files=withheld_prompt_files,
        redactors=redactors,
        registry=config.registry,
    )
    if with_pages:
        with collect_diagnostics(diagnostics):
            pages, withheld_pages, remarks = find_page_files(
                directory, config.text, redactors.pages, diagnostics
            )
            remarks = _find_unused_tables(config, campaign) + remarks
            campaign = dataclasses.replace(
                campaign, pages=pages, withheld_pages=withheld_pages, remarks=tuple(remarks)
            )
    return campaign
