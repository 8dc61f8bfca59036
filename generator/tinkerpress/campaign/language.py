"""Load the catalog of a campaign: the built-in one for its language, its own, and its terms."""

from collections.abc import Mapping
from pathlib import Path

from tinkerpress.engine.content import get_content_path
from tinkerpress.errors import create_error
from tinkerpress.formats.files import read_text
from tinkerpress.i18n.catalog import ENGLISH, Catalog
from tinkerpress.redaction import Redactor
lazy from tinkerpress.i18n.po_files import PoFile, load_catalog

from .config_file import TERMS_KEY, ConfigFile
from .overrides import format_value, normalize_whitespace

_MAX_PO_MEGABYTES = 10
_MAX_TERM_COUNT, _MAX_TERM_LENGTH = 200, 60


def _get_primary_language(language: str) -> str:
    return language.replace("_", "-").partition("-")[0].lower()


def list_builtin_languages() -> list[str]:
    """Return the code of English and of each language that has a built-in catalog."""
    return ["en", *sorted(path.stem for path in get_content_path("locales").glob("*.po"))]


def read_po_files(language: str, translations_path: Path | None) -> list[PoFile]:
    """Return any built-in catalog of `language`, followed by the file `translations_path`."""
    primary = _get_primary_language(language)
    is_builtin = primary in list_builtin_languages()[1:]
    paths = [get_content_path("locales", f"{primary}.po")] if is_builtin else []
    paths += [translations_path] if translations_path else []
    return [PoFile(path, read_text(path, _MAX_PO_MEGABYTES)) for path in paths]


def load_language(
    language: str, translations_path: Path | None = None, terms: Mapping[str, str] | None = None
) -> Catalog:
    """Return the catalog for `language`. Raise an error if nothing translates into it."""
    if language.lower() == "en" and not translations_path and not terms:
        return ENGLISH
    files = read_po_files(language, translations_path)
    if not files and _get_primary_language(language) != "en":
        hint = (
            f"Choose from: {', '.join(list_builtin_languages())}. For another language, run "
            f"tinkerpress export --to po --language {language} -o {language}.po, translate that "
            f'file, and set translations = "{language}.po" in campaign.toml.'
        )
        raise create_error(f'There is no translation into the language "{language}".', hint)
    return load_catalog(language, files, terms or {})


def read_terms(config: ConfigFile, redactor: Redactor) -> dict[str, str]:
    """Return the new name of each term under [terms]."""
    terms, example = {}, 'Under [terms], write it like: "Magic-User" = "Aetherist"'
    for term, value in config.list_entries(TERMS_KEY, _MAX_TERM_COUNT, example):
        path = (TERMS_KEY, term)
        public = redactor.redact(value, config.get_location(path))[0] if type(value) is str else ""
        names = normalize_whitespace(term), normalize_whitespace(public)
        if all(0 < len(name) <= _MAX_TERM_LENGTH for name in names):
            terms[names[0]] = names[1]
        else:
            message = f'The term "{term}" cannot be renamed to {format_value(value)}.'
            hint = f"Each is text of up to {_MAX_TERM_LENGTH} characters. {example}"
            config.report_error(path, message, hint)
    return terms
