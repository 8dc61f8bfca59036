"""Errors in a user's input, worded so that a GM can act on them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple
lazy from difflib import get_close_matches

_MAX_CHARACTERS_NAMED = 10


class Diagnostic(NamedTuple):
    """An error or a remark: what is wrong, how to fix it, and where it is."""

    message: str
    hint: str = ""
    file: str = ""
    line: int | None = None

    def __str__(self) -> str:
        location = f"{self.file}, line {self.line}" if self.line else self.file
        return f"{location + ': ' if location else ''}{self.message} {self.hint}".strip()


class UserError(Exception):
    """The input is invalid. The command line prints the diagnostics with no traceback."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class MissingGlyphError(UserError):
    """No installed font has a glyph for `characters`."""

    def __init__(self, characters: str) -> None:
        super().__init__(describe_missing_glyphs(characters))
        self.characters, self.args = characters, (characters,)


def describe_missing_glyphs(characters: Iterable[str]) -> Diagnostic:
    """Return the diagnostic for `characters` that no font has."""
    names = [f'"{character}" (U+{ord(character):04X})' for character in sorted(set(characters))]
    message = f"No font on this computer can print {', '.join(names[:_MAX_CHARACTERS_NAMED])}."
    return Diagnostic(message, "Take it out, or install a font that has it.")


def create_error(
    message: str, hint: str = "", file: object = "", line: int | None = None
) -> UserError:
    """Return an error that holds one diagnostic."""
    return UserError(Diagnostic(message, hint, str(file), line))


@contextmanager
def collect_diagnostics(diagnostics: list[Diagnostic]) -> Iterator[None]:
    """Catch a user error and append its diagnostics to the list, so one run reports them all."""
    try:
        yield
    except UserError as error:
        diagnostics.extend(error.diagnostics)


def suggest_choice(typed: str, choices: Iterable[str]) -> str:
    """Return a hint that names the choice closest to `typed`, or else lists all `choices`."""
    choices, typed = list(choices), typed.lower()
    # Such as "charisma" for "cha", or "mad" for "mad-science".
    prefix_matches = [
        choice
        for choice in choices
        if min(len(choice), len(typed)) > 2
        and (typed.startswith(choice) or choice.startswith(typed))
    ]
    if matches := get_close_matches(typed, choices, n=1) or prefix_matches:
        return f"Did you mean {matches[0]}?"
    return f"Choose from: {', '.join(choices)}." if choices else "Remove it."
