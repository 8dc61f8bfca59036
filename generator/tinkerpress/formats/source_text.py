"""Markdown source that keeps each line's number in the original file while it is edited."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

_DELETED = "\0"
_CONTROL_CHARACTER = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f]")  # invalid in HTML
_MARKERS_ONLY = re.compile(r"(?:[\0 \t>#*+-]|\d++[.)])*+")
_FENCE = (
    r"^[ \t>]*+(?:[-*+] +|\d+[.)] +)?(?P<fence>`{3,9}+|~{3,9}+)[^`\n]*\n"
    r"(?:.*\n)*?[ \t>]*+(?P=fence)[`~]*+"
)


def compile_outside_code(pattern: str) -> re.Pattern[str]:
    """Compile `pattern` to skip fenced and inline code. A skipped match has the group "code"."""
    return re.compile(rf"{pattern}|(?P<code>{_FENCE}|`[^`\n]+`)", re.MULTILINE | re.IGNORECASE)


class SourceText:
    """`text`, whose lines have `line_numbers` in their file. The default counts from 1."""

    def __init__(self, text: str, line_numbers: Sequence[int] = ()) -> None:
        self.text = _CONTROL_CHARACTER.sub("", text)
        self.line_numbers = line_numbers or range(1, text.count("\n") + 2)

    @cached_property
    def _line_offsets(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def get_line_number(self, offset: int) -> int:
        """Return the file's line number for the character at `offset` in the text."""
        return self.line_numbers[bisect_right(self._line_offsets, offset) - 1]

    def find_matches(self, pattern: re.Pattern[str]) -> list[re.Match[str]]:
        """Return the matches of a `pattern` from `compile_outside_code`."""
        return [match for match in pattern.finditer(self.text) if not match["code"]]

    def replace_matches(
        self, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]
    ) -> SourceText:
        """Return a copy with those matches replaced. `replace` must keep the line count."""
        text = pattern.sub(lambda match: match["code"] or replace(match), self.text)
        return SourceText(text, self.line_numbers)

    def delete_spans(self, spans: Iterable[tuple[int, int]]) -> SourceText:
        """Return a copy without the (start, end) `spans`, or the lines that they leave empty."""
        parts, offset = [], 0
        for start, end in sorted(spans):
            if end > offset:
                start = max(start, offset)
                newline_count = self.text.count("\n", start, end)
                parts += [self.text[offset:start], _DELETED + f"\n{_DELETED}" * newline_count]
                offset = end
        lines = "".join([*parts, self.text[offset:]]).split("\n")
        kept = [
            (number, line.replace(_DELETED, ""))
            for number, line in zip(self.line_numbers, lines, strict=True)
            if _DELETED not in line or not _MARKERS_ONLY.fullmatch(line)
        ]
        return SourceText("\n".join(line for _, line in kept), [number for number, _ in kept])
