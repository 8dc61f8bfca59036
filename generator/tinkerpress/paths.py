"""Path comparison by file identity.

Comparing path strings is not enough: on a case-insensitive file system, `Site` and `site` are one
directory, and `os.path.realpath` leaves both spellings as they are on macOS.
"""

import os
from pathlib import Path


def is_same_file(first: Path, second: Path) -> bool:
    """Return whether `first` and `second` both exist and are the same file or directory."""
    try:
        return first.samefile(second)
    except OSError:
        return False


def is_within(path: Path, directory: Path) -> bool:
    """Return whether `path`, with symlinks resolved, is the existing `directory` or is below it."""
    resolved = Path(os.path.realpath(path))
    return any(is_same_file(ancestor, directory) for ancestor in (resolved, *resolved.parents))
