"""Errors in the rows of a table, grouped into one message for each kind."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tinkerpress.errors import Diagnostic, UserError
from tinkerpress.formatting import format_english_list

_MAX_LISTED_NUMBERS = 8
_MAX_QUOTED_LENGTH = 40


def format_row_numbers(unit: str, numbers: list[int]) -> str:
    """Return a phrase such as "line 4" or "rows 2, 3 and 7". A long list is truncated."""
    items = [str(number) for number in numbers[:_MAX_LISTED_NUMBERS]]
    if len(numbers) > _MAX_LISTED_NUMBERS:
        items.append(f"{len(numbers) - _MAX_LISTED_NUMBERS:,} more")
    return f"{unit}{'s' if len(numbers) > 1 else ''} {format_english_list(items)}"


def quote_excerpt(text: str) -> str:
    """Return `text` in quotes, on one line and truncated for use in a message."""
    text = " ".join(text[:200].split())
    return f'"{text[:_MAX_QUOTED_LENGTH]}…"' if len(text) > _MAX_QUOTED_LENGTH else f'"{text}"'


class RowErrors:
    """Collects row errors. Those that have the same hint are of one kind."""

    def __init__(self, unit: str = "line") -> None:
        # What a row's number counts: "line", "row", "item" or "result".
        self.row_unit = unit
        # The first message and all the row numbers of each kind.
        self._errors_by_hint: dict[str, tuple[str, list[int]]] = {}

    def add(self, number: int, message: str, hint: str) -> None:
        """Record an error in the row `number`."""
        self._errors_by_hint.setdefault(hint, (message, []))[1].append(number)

    def raise_if_any(self) -> None:
        """Raise an error with one problem for each recorded kind, if there is any."""
        diagnostics = []
        for hint, (message, (first_number, *numbers)) in self._errors_by_hint.items():
            if other_numbers := sorted(set(numbers) - {first_number}):
                hint += f" The same goes for {format_row_numbers(self.row_unit, other_numbers)}."
            diagnostics.append(Diagnostic(message, hint, line=first_number))
        if diagnostics:
            raise UserError(*diagnostics)

    @contextmanager
    def attribute_to_file(self, path: Path) -> Iterator[None]:
        """Add the file `path` and the row unit to each problem that the block raises."""
        try:
            yield
        except UserError as error:
            raise UserError(
                *(self._locate(diagnostic, path) for diagnostic in error.diagnostics)
            ) from None

    def _locate(self, diagnostic: Diagnostic, path: Path) -> Diagnostic:
        if diagnostic.file:
            return diagnostic
        if diagnostic.line and self.row_unit != "line":
            return Diagnostic(
                f"In {self.row_unit} {diagnostic.line}: {diagnostic.message}",
                diagnostic.hint,
                str(path),
            )
        return diagnostic._replace(file=str(path))
