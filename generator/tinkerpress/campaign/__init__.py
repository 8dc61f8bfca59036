"""A campaign: the standard content, overridden by a GM's words, house rules and pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from tinkerpress.engine.rules import Rules
from tinkerpress.errors import Diagnostic, MissingGlyphError, create_error
from tinkerpress.paths import is_same_file
from tinkerpress.redaction import Redactors
from tinkerpress.systems import BUILTIN_SYSTEMS, SystemRegistry
from tinkerpress.words.wordlist import WordList, load_builtin_word_list
lazy from tinkerpress.engine.system import AnySystem
lazy from tinkerpress.inventions.catalogue import Catalogue
lazy from tinkerpress.inventions.loader import read_inventions
lazy from tinkerpress.words.gadgets import GadgetParts, build_gadget_parts
lazy from tinkerpress.words.prompts import PromptTable, load_prompt_tables

from .party import Inventor
from .settings import Settings
lazy from .glyph_errors import locate_missing_glyphs

CONFIG_FILE_NAME = "campaign.toml"


def get_default_rules(system: AnySystem, currency: str) -> Rules:
    """Return the standard rules of `system`, in the campaign's `currency` unless that is ""."""
    rules: Rules = system.standard_rules
    return replace(rules, currency=currency) if currency else rules


@dataclass(frozen=True)
class Campaign:
    directory: Path | None = None
    settings: Settings = field(default_factory=Settings)
    words: WordList = field(default_factory=load_builtin_word_list)
    # The rules of each system that campaign.toml overrides. Read them through `get_rules`.
    rules_by_system: dict[str, Rules] = field(default_factory=dict)
    # The public Markdown files, by page name: "lore" or "gurps/index".
    pages: dict[str, Path] = field(default_factory=dict)
    # The Markdown files that are withheld from players.
    withheld_pages: tuple[Path, ...] = ()
    # Diagnostics that are not errors, such as a file that has no effect.
    remarks: tuple[Diagnostic, ...] = ()
    inventors: tuple[Inventor, ...] = ()
    # The spreadsheets, and the directories of returned sheets.
    invention_files: tuple[Path, ...] = ()
    # The role of each heading under [columns].
    column_settings: dict[str, str] = field(default_factory=dict)
    # The campaign's public prompt tables, by name.
    prompt_files: dict[str, Path] = field(default_factory=dict)
    withheld_prompt_files: tuple[Path, ...] = ()
    redactors: Redactors = field(default_factory=Redactors.from_policy)
    # Every system that the campaign knows. `settings.systems` names those that are in play.
    registry: SystemRegistry = field(default_factory=lambda: BUILTIN_SYSTEMS)

    @property
    def custom_systems(self) -> list[AnySystem]:
        """The custom systems in play. No built-in system is loaded."""
        return [
            self.registry[name] for name in self.settings.systems if name not in BUILTIN_SYSTEMS
        ]

    @property
    def sources(self) -> list[Path]:
        """The files and directories that the campaign is read from. Any may hold secrets."""
        if not self.directory:
            return []
        names = filter(None, (CONFIG_FILE_NAME, self.settings.words, self.settings.translations))
        return [
            *(self.directory / name.replace("\\", "/") for name in names),
            *filter(None, (system.source_path for system in self.custom_systems)),
            *self.pages.values(),
            *self.withheld_pages,
            *self.prompt_files.values(),
            *self.withheld_prompt_files,
            *self.invention_files,
        ]

    def validate_export_path(self, output: Path, words_path: Path | None, force: bool) -> None:
        """Raise an error if `output` is one of the campaign's sources, or is `words_path`."""
        # An export has no secrets, so not even --force may replace the spreadsheet with it.
        sources = list(self.invention_files)
        if not force:
            sources += [*self.sources, *([words_path] if words_path else [])]
        if any(is_same_file(output, path) for path in sources):
            message = "The export would replace one of your own files."
            raise create_error(message, "Give --output another name.", output)

    def get_rules(self, system: str) -> Rules:
        """Return the rules of `system`, with the campaign's house rules."""
        overridden = self.rules_by_system.get(system)
        return overridden or get_default_rules(self.registry[system], self.settings.currency)

    @cached_property
    def inventions(self) -> Catalogue:
        """The inventions, read on first use, which may raise a user error."""
        if not (self.directory and self.invention_files):
            return Catalogue()
        return read_inventions(
            self.invention_files,
            self.directory,
            self.redactors.inventions,
            self.column_settings,
            self.registry,
            self.rules_by_system,
        )

    @cached_property
    def prompts(self) -> dict[str, PromptTable]:
        """The prompt tables by id, read on first use, which may raise a user error."""
        return load_prompt_tables(self.prompt_files, self.redactors.prompts)

    @cached_property
    def gadget_parts(self) -> GadgetParts:
        """The lists from which the campaign's gadgets are sampled."""
        return build_gadget_parts(self.words, self.prompts["drawbacks"])

    @contextmanager
    def locate_glyph_errors(self) -> Iterator[None]:
        """Add the source files and lines to any missing-glyph error that the block raises."""
        try:
            yield
        except MissingGlyphError as error:
            raise locate_missing_glyphs(error, self) from None

    @property
    def default_idea_count(self) -> int:
        """The number of Ideas of an inventor with no advantages."""
        for system in self.registry.values():
            if system.draws_ideas:
                forecast = system.compute_forecast(
                    self.get_rules(system.id), system.build_input({})
                )
                return min(system.count_ideas(forecast), len(self.words.words))
        return 1
