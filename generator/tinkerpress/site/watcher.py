"""Watching a campaign directory for changes."""

import os
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from pathlib import Path

from watchfiles import Change, DefaultFilter, watch

from tinkerpress import cache
from tinkerpress.paths import is_within

_POLL_INTERVAL_SECONDS = 0.1


def watch_directory(get_directory: Callable[[], Path]) -> Iterator[None]:
    """Yield once immediately, then after each change in the directory `get_directory()`.

    The directory may be created or replaced, and `get_directory` may return another, at any time.
    """
    while True:
        directory = get_directory()
        identity = _get_identity(directory)
        polls = _poll_changes(directory.resolve()) if identity else _poll_missing_directory()
        with closing(polls), suppress(FileNotFoundError):
            # Start the watcher before the first build, so that no change is missed between them.
            next(polls)
            yield
            for has_changed in polls:
                if get_directory() != directory or _get_identity(directory) != identity:
                    break
                if has_changed:
                    yield


def _get_identity(directory: Path) -> tuple[int, int] | None:
    """Return the inode and ctime of `directory`, or None if it is missing. Inodes can be reused."""
    try:
        status = directory.stat()
    except OSError:
        return None
    return status.st_ino, status.st_ctime_ns


def _poll_missing_directory() -> Generator[bool]:
    """Yield False at each poll interval."""
    while True:
        yield False
        time.sleep(_POLL_INTERVAL_SECONDS)


def _poll_changes(directory: Path) -> Generator[bool]:
    """Yield at each poll whether `directory` has changed, ignoring log files and the cache."""
    default_filter = DefaultFilter()

    def is_relevant(change: Change, filename: str) -> bool:
        path = Path(filename)
        if path.suffix == ".log" or is_within(path, cache.get_cache_directory()):
            return False
        return default_filter(change, os.path.relpath(path, directory))

    for changes in watch(
        directory,
        watch_filter=is_relevant,
        step=20,
        rust_timeout=int(_POLL_INTERVAL_SECONDS * 1000),
        yield_on_timeout=True,
        ignore_permission_denied=True,
    ):
        yield bool(changes)
