"""Checks that keep GM files and campaign sources out of a site directory."""

import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from tinkerpress.errors import Diagnostic, UserError, create_error
from tinkerpress.paths import is_within

from .checksums import GM_MARKER

MANIFEST_FILENAME = ".tinkerpress-site.json"


def check_outside_site(gm_path: Path) -> None:
    """Raise an error if `gm_path` is in a site directory, as typed or through a symlink."""
    equivalent_paths = (
        Path(os.path.normpath(gm_path.absolute())),
        Path(os.path.realpath(gm_path.parent), gm_path.name),
        Path(os.path.realpath(gm_path)),
    )
    for directory in (parent for path in equivalent_paths for parent in path.parents):
        if (directory / MANIFEST_FILENAME).exists():
            message = f"This GM file would be in the site {directory}, where players can read it."
            raise create_error(message, "Give a path outside the site with -o.", gm_path)


def check_no_gm_files(site_directory: Path, generated_paths: Collection[Path]) -> None:
    """Raise an error if `site_directory` contains a GM PDF that is not in `generated_paths`."""
    message = "This file is for the GM alone, and players could read it on the site."
    hint = f"Nothing was changed. Move it out of {site_directory}, or give another path with -o."
    if gm_paths := find_gm_files(site_directory, generated_paths):
        raise UserError(*(Diagnostic(message, hint, str(path)) for path in gm_paths))


def check_sources_outside_site(source_paths: Iterable[Path], site_directory: Path) -> None:
    """Raise an error if any of a campaign's `source_paths` is within `site_directory`."""
    if not site_directory.exists():
        return
    for path in source_paths:
        if is_within(path, site_directory):
            message = f"The output directory contains {path}, which players could then read."
            raise create_error(
                message, "Give the site a directory of its own with -o.", site_directory
            )


def find_gm_files(directory: Path, excluded_paths: Collection[Path] = ()) -> list[Path]:
    """Return the sorted paths of the GM PDFs below `directory`, other than `excluded_paths`."""
    return sorted(p for p in _find_pdfs(directory) if p not in excluded_paths and _is_gm_file(p))


def _is_gm_file(path: Path) -> bool:
    # The name is tested too, because a PDF viewer may drop the marker when it saves.
    return path.stem.lower().rpartition("-")[2] == "gm" or GM_MARKER in path.read_bytes()


def _find_pdfs(directory: Path) -> Iterator[Path]:
    """Yield each PDF below `directory`, following symlinks as an upload does."""
    visited = set()
    for parent, subdirectories, filenames in os.walk(directory, followlinks=True):
        resolved = os.path.realpath(parent)
        if resolved in visited or Path(parent).name == ".git":
            subdirectories.clear()
            continue
        visited.add(resolved)
        paths = (Path(parent, name) for name in filenames if name.lower().endswith(".pdf"))
        yield from filter(Path.is_file, paths)
