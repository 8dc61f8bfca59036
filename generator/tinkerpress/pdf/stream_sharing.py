"""Split pages' operators into content streams, so that copies of a page share most of them.

A viewer concatenates a page's streams (PDF 1.7, 7.8.2), so they can be split between operators.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from sys import intern

from .pages import Page
from .pdf_file import PdfFile

# Surrounds an area's operators, where a stream may be split. It is white space in PDF syntax.
SPLIT_MARKER = "\f"
# Fewer characters of operators take less space repeated in each copy than as a shared stream.
_MIN_SHARED_LENGTH = 400
# A short text in its own stream takes about as much space as this many inline copies.
_MIN_SHARED_USE_COUNT = 5


def _find_split_indexes(copies: Sequence[Sequence[str]]) -> list[int]:
    """Return the segment indexes at which to split `copies`, each the segments of one page."""
    variants = [set(segment) for segment in zip(*copies, strict=True)]
    varying = [each for each in variants if len(each) > 1]
    # With many copies, the same short texts recur often enough to store each once.
    stream_count = len(varying) + len(set[str]().union(*varying))
    is_repetitive = stream_count * _MIN_SHARED_USE_COUNT < len(varying) * len(copies)
    min_length = 0 if is_repetitive else _MIN_SHARED_LENGTH
    indexes, start = {0, len(variants)}, 0
    for is_constant, run in groupby(variants, lambda each: len(each) == 1):
        end = start + len(list(run))
        if is_constant and sum(map(len, copies[0][start:end])) >= min_length:
            indexes |= {start, end}
        start = end
    return sorted(indexes)


def add_page_contents(pdf: PdfFile, sides: Iterable[tuple[Page | None, str]]) -> list[str]:
    """Add streams for `sides`, each a page and its operators. Return each /Contents array."""
    split = [(page, list(map(intern, operators.split(SPLIT_MARKER)))) for page, operators in sides]
    copies = defaultdict(list)
    for page, segments in split:
        copies[page, len(segments)].append(segments)
    ranges = {key: list(pairwise(_find_split_indexes(each))) for key, each in copies.items()}
    references: dict[str, str] = {}
    contents = []
    for page, segments in split:
        streams = [" ".join(segments[start:end]) for start, end in ranges[page, len(segments)]]
        for stream in streams:
            if stream not in references:
                references[stream] = pdf.add_text_stream("", stream)
        contents.append(f"[{' '.join([references[stream] for stream in streams])}]")
    return contents
