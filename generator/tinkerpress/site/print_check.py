"""Detection, for `check`, of text that the PDFs cannot print.

Printing everything takes as long as a build, so only unusual text gets a trial layout.
"""

from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path
lazy import html

import msgspec

from tinkerpress.campaign import CONFIG_FILE_NAME, Campaign
from tinkerpress.engine.rules import Rules
from tinkerpress.errors import Diagnostic, UserError, collect_diagnostics
from tinkerpress.systems import BUILTIN_SYSTEMS
lazy from tinkerpress.documents.print_context import PrintContext
lazy from tinkerpress.documents.sheets import build_worksheet
lazy from tinkerpress.pdf.font_fallback import lay_out_fallback_texts
lazy from tinkerpress.pdf.fonts import FONTS, load_harfbuzz_font
lazy from tinkerpress.pdf.layouts import lay_out_sources
lazy from tinkerpress.pdf.pages import Source
lazy from tinkerpress.pdf.text_layout import lay_out_text
lazy from tinkerpress.pdf.writer import write_pdfs

lazy from .builder import Site

# Text up to these lengths fits its box, even in the widest letters.
_SAFE_WORD_LENGTH = 20
_SAFE_NAME_LENGTH = 30
_SAFE_TITLE_LENGTH = 50
_SAFE_CURRENCY_LENGTH = 8
_MAX_ERROR_COUNT = 20
# The built-in fonts have these, so most campaigns are checked without loading HarfBuzz.
COMMON_CHARACTERS = frozenset("–—‘’“”„…†−" + "".join(map(chr, range(0xA0, 0x100))))


def _iterate_strings(value: object) -> Iterator[str]:
    """Yield each string in `value`, which may nest tuples, mappings and structs."""
    stack = [value]
    while stack:
        item = stack.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, (tuple, list)):
            stack += filter(None, item)
        elif isinstance(item, msgspec.Struct):
            stack += msgspec.structs.astuple(item)
        elif isinstance(item, Mapping):
            stack += item.items()


def _find_fallback_characters(value: object) -> set[str]:
    """Return the characters in the strings of `value` that no built-in font has."""
    return {
        character
        for character in set("".join(_iterate_strings(value)))
        if not (character.isascii() or character in COMMON_CHARACTERS)
        and not any(load_harfbuzz_font(font).get_nominal_glyph(ord(character)) for font in FONTS)
    }


def _list_user_rules(campaign: Campaign) -> list[Rules]:
    """Return the rules of each system in play that is custom or overridden, loading no other."""
    return [
        campaign.get_rules(system)
        for system in campaign.settings.systems
        if system in campaign.rules_by_system or system not in BUILTIN_SYSTEMS
    ]


def _validate_glyphs(campaign: Campaign) -> None:
    """Raise an error for the printed characters of `campaign` that no font has."""
    settings = campaign.settings
    values: list[object] = [settings.title, settings.seed, settings.currency, campaign.inventors]
    values += _list_user_rules(campaign)
    values += [system.read_prose("index") for system in campaign.custom_systems]
    values += [campaign.words.words, campaign.inventions.gm_records]
    values += [(table.title, table.word_list.words) for table in campaign.prompts.values()]
    site = Site(campaign) if campaign.pages else None
    for name, path in campaign.pages.items():
        # Only rendering separates public from withheld text, and most pages can skip it.
        source = html.unescape(path.stem + path.read_text(encoding="utf-8"))
        if site and _find_fallback_characters(source) and name in site.pages.all:
            body = site.get_body(name)
            values += [site.pages.all[name].title, body.lead, body.html]
    if characters := sorted(_find_fallback_characters(values)):
        text = " ".join(characters).encode(errors="replace").decode()
        lay_out_sources([Source(f"<p>{text}</p>", 'p { font-family: "Source Serif 4" }')])


def _validate_word_lengths(campaign: Campaign) -> None:
    """Raise an error for the words that do not fit a worksheet's list of Ideas."""
    long_words = [word.text for word in campaign.words.words if len(word.text) > _SAFE_WORD_LENGTH]
    views = Site(campaign).pages.views.values() if long_words else ()
    diagnostics: list[Diagnostic] = []
    for view in (view for view in views if view.system.draws_ideas):
        sheet = build_worksheet(PrintContext(campaign), view, {})
        style = sheet.get_pages(lay_out_sources(sheet.sources))[0].find_areas("word-")[0].style
        other_scripts = []
        for text in long_words:
            with collect_diagnostics(diagnostics):
                if lay_out_text(style, text) is None:
                    other_scripts.append((style, text))
        with collect_diagnostics(diagnostics):
            lay_out_fallback_texts(other_scripts, None)
    if diagnostics:
        located = (item._replace(file=campaign.words.name) for item in diagnostics)
        raise UserError(*list(located)[:_MAX_ERROR_COUNT])


def _validate_kits(campaign: Campaign) -> None:
    """Raise an error if a long title, currency or name from campaign.toml does not fit a kit."""
    currencies = [
        campaign.settings.currency,
        *(rule.currency for rule in _list_user_rules(campaign)),
    ]
    if (
        len(campaign.settings.title) <= _SAFE_TITLE_LENGTH
        and all(len(currency) <= _SAFE_CURRENCY_LENGTH for currency in currencies)
        and all(len(inventor.name) <= _SAFE_NAME_LENGTH for inventor in campaign.inventors)
    ):
        return
    kits = [item for item in Site(campaign, True).downloads if item.name.endswith("-kit")]
    try:
        write_pdfs([kit.build_document(campaign.settings.paper) for kit in kits])
    except UserError as error:
        hint = "Shorten the title, the currency or the inventor's name that it shows."
        path = str(Path(campaign.directory or "", CONFIG_FILE_NAME))
        raise UserError(
            *(item._replace(hint=hint, file=path) for item in error.diagnostics)
        ) from None


def _has_pango() -> bool:
    try:
        import_module("tinkerpress.pdf.weasy")
    except UserError:
        return False
    return True


def find_print_errors(campaign: Campaign) -> list[Diagnostic]:
    """Return the errors that printing `campaign` would raise. Without Pango, there are none."""
    diagnostics: list[Diagnostic] = []
    with collect_diagnostics(diagnostics), campaign.locate_glyph_errors():
        _validate_glyphs(campaign)
    for validate in () if diagnostics else (_validate_word_lengths, _validate_kits):
        with collect_diagnostics(diagnostics), campaign.locate_glyph_errors():
            validate(campaign)
    return list(dict.fromkeys(diagnostics)) if diagnostics and _has_pango() else []
