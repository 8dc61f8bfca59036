"""Redaction of one piece of text, in time that is linear in its length."""

from .comments import find_comments
from .html_elements import find_html_elements
from .lead_ins import find_labels
from .model import Classification, Location, RedactedText, Span
from .scan import Scan
lazy from .redactor import Redactor

_EMPHASIS = "*_~="
_MAX_EMPHASIS_LENGTH = 6


def _include_emphasis(text: str, span: Span) -> Span:
    """Return `span` with any emphasis that wraps exactly it, as in `*(GM: text)*`."""
    start, end = span.start, span.end
    limit = max(0, start - _MAX_EMPHASIS_LENGTH)
    while start > limit and text[start - 1] in _EMPHASIS and text.startswith(text[start - 1], end):
        start, end = start - 1, end + 1
    is_word = start > 0 and text[start - 1].isalnum()
    return span if is_word else span._replace(start=start, end=end)


def _merge_spans(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not merged or span.start > merged[-1].end:
            merged.append(span)
            continue
        last = merged[-1]
        is_ambiguous = span.end > last.end and span.classification is Classification.AMBIGUOUS
        merged[-1] = Span(
            last.start,
            max(last.end, span.end),
            Classification.AMBIGUOUS if is_ambiguous else last.classification,
            last.is_open_ended or span.is_open_ended,
        )
    return merged


def _join_public_parts(text: str, spans: list[Span]) -> str:
    """Return `text` without `spans`, and without the spaces that only set them apart."""
    parts = [text[: spans[0].start]]
    for span, following in zip(spans, [*spans[1:], None], strict=True):
        part = text[span.end : following.start if following else None]
        if not parts[-1] or parts[-1].endswith("\n"):
            part = part.lstrip(" \t")
        elif part[:1] in " \t\r\n.,;:!?)]":
            parts[-1] = parts[-1].rstrip(" \t")
        if part:
            parts.append(part)
    public = "".join(parts)
    return public.rstrip() if spans[-1].end == len(text) else public


def redact_text(
    redactor: Redactor, text: str, location: Location, enclosed_only: bool, is_dialogue: bool
) -> RedactedText:
    """Implement `Redactor.redact`."""
    scan = Scan(redactor, text, location)
    find_comments(scan, enclosed_only)
    find_html_elements(scan)
    find_labels(scan, enclosed_only, is_dialogue)
    if not scan.spans:
        return RedactedText(text)
    spans = _merge_spans([_include_emphasis(text, span) for span in _merge_spans(scan.spans)])
    removed = tuple(text[span.start : span.end] for span in spans)
    return RedactedText(_join_public_parts(text, spans), removed, tuple(spans))
