"""Get the layout of each source from the cache, or compute it in worker processes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec

from tinkerpress import cache
from tinkerpress.errors import MissingGlyphError

from .fonts import FONTS, get_font_path
from .pages import Page, Resources, Source
from .pango import get_pango_version
from .workers import share_workers
lazy from .weasy.font_config import load_font_config
lazy from .weasy.layout import lay_out_source

# A source's encoded pages. A missing glyph is returned, not raised, so that all are reported.
type LayoutResult = bytes | MissingGlyphError
# Wraps the results of a long job in a progress display, given a label and their count.
type ProgressReporter = Callable[[Iterable[LayoutResult], str, int], Iterable[LayoutResult]]

_DEPENDENCIES = (
    *(Path(__file__).with_name(name) for name in ("pages.py", "fonts.py", "weasy")),
    *map(get_font_path, FONTS),
)
# Two sources with fewer characters of HTML are laid out in the time that workers take to start.
_MIN_PARALLEL_HTML_LENGTH = 150_000


def compute_layout_key(source: Source) -> str:
    """Return the cache key for the layout of `source`."""
    return cache.create_key(_DEPENDENCIES, get_pango_version(), source)


def _compute_marker_key() -> str:
    """Return the key of the empty cache entry that is stored with this version's first layout."""
    return compute_layout_key(Source("", ""))


def _compute_layout(source: Source) -> LayoutResult:
    """Lay out `source`, and return its pages encoded for the cache and the parent process."""
    try:
        pages = lay_out_source(source)
    except MissingGlyphError as error:
        return error
    resources = pages[0].resources
    for page in pages:  # The pages share their resources, so encode them once.
        page.resources = Resources([], {}, {})
    return msgspec.msgpack.encode((resources, pages))


def _decode_layout(data: bytes) -> list[Page]:
    """Return the pages that `_compute_layout` encoded as `data`."""
    resources, pages = msgspec.msgpack.decode(data, type=tuple[Resources, list[Page]])
    for page in pages:
        page.resources = resources
    return pages


def _load_layout_engine(_index: int) -> None:
    load_font_config()


@contextmanager
def start_workers() -> Iterator[None]:
    """Share workers in the block. If no layout is cached, they load while it renders sources."""
    with share_workers() as pool:
        if pool.size > 1 and not pool.executor and cache.read_entry(_compute_marker_key()) is None:
            # The results are not read, because the first layout reports any error again.
            pool.map(_load_layout_engine, range(pool.size))
        yield


def compute_layouts(sources: Sequence[Source]) -> Iterator[LayoutResult]:
    """Return the layout of each of `sources` in order. Call this in a `share_workers` block.

    Workers start on them at once. A small job runs in this process, as the iterator is read.
    """
    html_length = sum(len(source.html) for source in sources)
    is_large = len(sources) > 2 or (len(sources) == 2 and html_length >= _MIN_PARALLEL_HTML_LENGTH)
    with share_workers() as pool:
        if pool.executor or (is_large and pool.size > 1):
            return pool.map(_compute_layout, sources)
    return map(_compute_layout, sources)


@share_workers()
def lay_out_sources(
    sources: Iterable[Source],
    progress: ProgressReporter | None = None,
    while_waiting: Callable[[], object] | None = None,
) -> dict[Source, list[Page]]:
    """Return the pages of each of `sources`. `progress` reports on those that are not cached.

    `while_waiting` is called once the workers have started on those.
    """
    keys = {source: compute_layout_key(source) for source in dict.fromkeys(sources)}
    encoded = {source: data for source, key in keys.items() if (data := cache.read_entry(key))}
    # The longest go first, so that the workers finish together.
    missing = sorted((s for s in keys if s not in encoded), key=lambda source: -len(source.html))
    results: Iterable[LayoutResult] = compute_layouts(missing)
    if while_waiting:
        while_waiting()
    if progress and len(missing) > 2:
        results = progress(results, "Laying out pages", len(missing))
    missing_characters = ""
    for result, source in zip(results, missing, strict=True):
        if isinstance(result, MissingGlyphError):
            missing_characters += result.characters
            continue
        encoded[source] = result
        if not source.is_secret:
            cache.write_entry(keys[source], result)
    if missing:
        cache.write_entry(_compute_marker_key(), b"")
    if missing_characters:
        raise MissingGlyphError(missing_characters)
    return {source: _decode_layout(data) for source, data in encoded.items()}
