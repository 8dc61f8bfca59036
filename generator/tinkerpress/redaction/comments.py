"""The pass that finds comments, spoilers, and ranges between paired comments."""

import re
from functools import cache

from . import lexicon
from .labels import has_sensitive_word, is_marker, normalize_label
from .model import Source
from .scan import Scan

# For each syntax: its opener, its closer, and the opener of anything that nests in it.
_SYNTAXES = {
    "obsidian": (r"%%", r"%%", None),
    "html": (r"<!--", r"-->", r"<!--"),
    "critic": (r"\{>>", r"<<\}", r"\{>>"),
    "liquid": (r"\{%-?\s*comment\s*-?%\}", r"endcomment\s*-?%\}", r"\{%-?\s*comment"),
    "homebrewery": (r"\{\{(?:secret|gm|dm)(?:,[^\s{}]*)?(?=[ \xa0]+\S)", r"\}\}", r"\{\{"),
    "reference": (r"^ *\[(?://|comment)\]: *(?:#|<>)", r"$", None),
    "reddit": (r">!", r"!<", r">!"),
    "discord": (r"\|\|(?!\|)", r"\|\|", None),
    **{
        f"bbcode_{name}": (rf"\[{name}(?:=[^][\n]*)?\]", rf"\[/{name}\]", rf"\[{name}[]=]")
        for name in ("secret", "spoiler", "gm")
    },
}
_OPENER_PATTERN = "|".join(f"(?P<{name}>{syntax[0]})" for name, syntax in _SYNTAXES.items())
_CODE_PATTERN = r"^[ \t>]*+(?P<fence>```|~~~)[^`\n]*+$|(?P<code>`[^`\n]++`)"
_PERCENTILE = re.compile(r"(?<=\d)%%|(?<=\b[dw])%%", re.IGNORECASE)
_MAX_RANGE_LABEL_LENGTH = 60
_MAX_RANGE_WORD_COUNT = 5


@cache
def _compile_pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.MULTILINE)


def _find_closer(scan: Scan, syntax: str, offset: int) -> re.Match[str] | None:
    """Return the closer for the opener that ends at `offset`, past any nested pairs."""
    _, closer_pattern, nested_pattern = _SYNTAXES[syntax]
    closer = scan.search(_compile_pattern(closer_pattern), offset)
    if not closer or not nested_pattern:
        return closer
    nested = _compile_pattern(nested_pattern)
    depth = len(nested.findall(scan.text, offset, closer.start()))
    while depth and (outer := scan.search(_compile_pattern(closer_pattern), closer.end())):
        depth += len(nested.findall(scan.text, closer.end(), outer.start())) - 1
        closer = outer
    return closer


class _Ranges:
    """Pairs comments such as `<!-- gm -->` and `<!-- /gm -->`, which enclose visible text."""

    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        # The offset and label of each comment that may open a range, by the range's name.
        self._candidates: dict[str, list[tuple[int, str]]] = {}
        # Those that look like an opener even if nothing closes them, by offset.
        self._openers: dict[int, str] = {}

    def add_comment(self, label: str, start: int, end: int) -> None:
        words = normalize_label(label).split("-")
        if not label or len(words) > _MAX_RANGE_WORD_COUNT:
            return
        boundaries = lexicon.RANGE_START_WORDS | lexicon.RANGE_END_WORDS | {"of"}
        name = "-".join(word for word in words if word not in boundaries)
        edge_words = {words[0], words[-1]}
        if label.startswith("/") or edge_words & lexicon.RANGE_END_WORDS:
            self._close_range(name, label, start, end)
            return
        self._candidates.setdefault(name, []).append((start, label))
        line_start, line_end = self._scan.get_line_range(start)
        is_alone = line_end - line_start < end - start + 8 and line_end < len(self._scan.text)
        is_start = bool(edge_words & lexicon.RANGE_START_WORDS) and has_sensitive_word(label)
        if label.startswith("^") or is_start or (is_alone and is_marker(label)):
            self._openers[start] = label

    def _close_range(self, name: str, label: str, start: int, end: int) -> None:
        if self._candidates.get(name):
            start, label = self._candidates[name].pop()
            self._openers.pop(start, None)
        elif self._openers and (not name or has_sensitive_word(name)):
            start, label = self._openers.popitem()
        elif is_marker(name):
            self._remove_range(label, 0, end, start)
            return
        else:
            return
        self._remove_range(label, start, end, start)

    def _remove_range(self, label: str, start: int, end: int | None, offset: int) -> None:
        description = "a range between comments"
        self._scan.remove(start, end, self._scan.classify_uncertain(label, description, offset))

    def finish(self) -> None:
        for start, label in self._openers.items():
            self._remove_range(label, start, None, start)


def _is_table_syntax(scan: Scan, opener: re.Match[str], closer: re.Match[str] | None) -> bool:
    """Return whether `||` may be an empty cell, because its line has other pipes."""
    start, end = scan.get_line_range(opener.start())
    if not closer or closer.start() > end:
        return True
    lone_pipe = scan.search(_compile_pattern(r"(?<![|\\])\|(?!\|)"), start)
    return bool(lone_pipe and lone_pipe.start() < end)


def _is_plain_text(scan: Scan, opener: re.Match[str]) -> bool:
    """Return whether an `opener` that has no closer has an everyday meaning, as in "100%%"."""
    match opener.lastgroup:
        case "obsidian":
            is_percentile = bool(_PERCENTILE.match(scan.text, opener.start()))
            return is_percentile and scan.redactor.source is not Source.PAGES
        case "discord" | "reddit":
            return not scan.text[opener.end() : opener.end() + 1].isalpha()
    # Without a closer, "[secret]" is an aside.
    return str(opener.lastgroup).startswith("bbcode")


def find_comments(scan: Scan, enclosed_only: bool) -> None:
    """Remove the comments and spoilers of `scan`. In a page, mask code, where no marker applies."""
    is_markdown = scan.redactor.source is Source.PAGES
    pattern = _compile_pattern(_OPENER_PATTERN + (f"|{_CODE_PATTERN}" if is_markdown else ""))
    ranges = _Ranges(scan)
    offset = 0
    while opener := pattern.search(scan.text, offset):
        syntax, (start, offset) = str(opener.lastgroup), opener.span()
        if syntax == "fence":
            fence_end = scan.search(_compile_pattern(rf"^[ \t>]*+{opener['fence']}"), offset)
            offset = fence_end.end() if fence_end else offset
        if syntax in ("fence", "code"):
            scan.mask(start, offset, "x")
            continue
        closer = _find_closer(scan, syntax, offset)
        if syntax == "discord" and enclosed_only and _is_table_syntax(scan, opener, closer):
            continue
        if not closer:
            if not _is_plain_text(scan, opener):
                classification = scan.classify_excerpt("an unclosed marker", start)
                if scan.remove(start, None, classification):
                    break
            continue
        if _PERCENTILE.match(scan.text, start):
            classification = scan.classify_excerpt("a comment or a percentage", start)
        else:
            is_comment = syntax in ("obsidian", "html", "critic", "liquid", "reference")
            classification = scan.record_secret("a comment" if is_comment else "a spoiler", start)
        scan.remove(start, closer.end(), classification)
        if classification.is_withheld:
            if syntax in ("obsidian", "html") and closer.start() - offset < _MAX_RANGE_LABEL_LENGTH:
                ranges.add_comment(scan.text[offset : closer.start()].strip(), start, closer.end())
            offset = closer.end()
    ranges.finish()
    scan.finish_pass()
