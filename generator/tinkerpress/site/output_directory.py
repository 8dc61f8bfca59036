"""Writing the site to a directory that may also contain the user's files.

A manifest in the directory holds the checksum of each file that a build wrote. Without --force,
only a file that still matches its checksum is replaced or removed.
"""

import json
import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import msgspec

from tinkerpress.errors import Diagnostic, UserError, create_error
from tinkerpress.formats.files import IMAGE_SUFFIXES
from tinkerpress.output import check_conflicts
from tinkerpress.output.checksums import compute_checksum, normalize_newlines
from tinkerpress.output.privacy import MANIFEST_FILENAME, check_no_gm_files
from tinkerpress.output.transaction import commit_files, has_content, lock_directory

# The generated file types that can hold campaign content.
_CONTENT_SUFFIXES = (".html", ".pdf", ".csv", ".zip", ".css", *IMAGE_SUFFIXES)


def write_site(directory: Path, site_files: Mapping[str, bytes], force: bool = False) -> list[Path]:
    """Replace the previous build in `directory` with `site_files`, keyed by relative path.

    Return the stale files that were not removed because they had been edited.
    """
    files = {directory / name: data for name, data in site_files.items()}
    manifest_path = directory / MANIFEST_FILENAME
    with lock_directory(directory):
        previous = _read_manifest(directory, force)
        unmodified = {path for path, checksum in previous.items() if _has_checksum(path, checksum)}
        identical = {path for path in files.keys() - unmodified if has_content(path, files[path])}
        stale = previous.keys() - files.keys()
        retained = set() if force else stale - unmodified

        check_no_gm_files(directory, unmodified)
        _check_no_symlinked_parents(directory, site_files)
        # Every build has some files in common, such as the fonts. If the manifest does not list
        # them, the directory holds a build whose manifest was lost.
        if identical - previous.keys():
            _check_no_unlisted_content(directory, files.keys() | previous.keys())

        checksums = {path: previous[path] for path in retained}
        checksums |= {path: compute_checksum(data) for path, data in files.items()}
        manifest = {p.relative_to(directory).as_posix(): value for p, value in checksums.items()}
        files[manifest_path] = json.dumps(manifest, indent=0, sort_keys=True).encode()
        replaceable = {*unmodified, *identical, manifest_path}
        check_conflicts(files, lambda path: path in replaceable, force)
        commit_files(directory, files, stale - retained)
    return sorted(retained)


def _read_manifest(directory: Path, force: bool) -> dict[Path, str]:
    """Return the recorded checksum of each file in the manifest that is still in `directory`."""
    manifest_path = directory / MANIFEST_FILENAME
    if not manifest_path.is_file():
        return {}
    try:
        manifest = msgspec.json.decode(manifest_path.read_bytes(), type=dict[str, str])
    except msgspec.DecodeError, UnicodeError:
        if force:
            return {}
        hint = "Build into an empty directory, or add --force to overwrite the old site."
        raise create_error(
            "This list of the site's files is damaged.", hint, manifest_path
        ) from None
    resolved = directory.resolve()
    return {
        directory / name: checksum
        for name, checksum in manifest.items()
        if (directory / name).is_file()
        and name != MANIFEST_FILENAME
        and not Path(name).anchor
        # The two paths differ if `name` has a symlink or ".." in it.
        and Path(os.path.realpath(directory / name)) == resolved / name
    }


def _has_checksum(path: Path, checksum: str) -> bool:
    """Return whether the file `path` matches `checksum`, ignoring converted line endings."""
    data = path.read_bytes()
    return any(
        compute_checksum(variant) == checksum for variant in (data, normalize_newlines(data))
    )


def _check_no_symlinked_parents(directory: Path, names: Iterable[str]) -> None:
    """Raise an error if writing any of `names` would follow a symlink out of `directory`."""
    parents = {directory / parent for name in names for parent in Path(name).parents[:-1]}
    message = "The site needs a directory with this name, but this is a link."
    hint = "Nothing was changed. Move it away, or give another path with -o."
    if symlinks := sorted(filter(Path.is_symlink, parents)):
        raise UserError(*(Diagnostic(message, hint, str(symlink)) for symlink in symlinks))


def _check_no_unlisted_content(directory: Path, listed_paths: Collection[Path]) -> None:
    """Raise an error if `directory` has a page, PDF, table or image not in `listed_paths`.

    Without a manifest, a withdrawn page cannot be distinguished from a user's file, so it is
    neither safe to remove nor safe to leave, even with --force.
    """
    unlisted = []
    for parent, subdirectories, filenames in directory.walk():
        # Hidden directories and nested sites were not written by this site's builds.
        subdirectories[:] = [
            name
            for name in subdirectories
            if not name.startswith(".") and not (parent / name / MANIFEST_FILENAME).exists()
        ]
        paths = (parent / name for name in filenames if name.endswith(_CONTENT_SUFFIXES))
        unlisted += [path for path in paths if path not in listed_paths]
    if unlisted:
        message = (
            f"This directory holds an earlier site, but its file list, {MANIFEST_FILENAME}, is "
            "missing or incomplete. The files below are not part of the new site, and may show "
            "players something that you have withdrawn."
        )
        hint = (
            "Nothing was changed. Delete them and build again with --force. If one is your own, "
            "move it out, and move it back after the build."
        )
        listing = "".join(f"\n  {path}" for path in sorted(unlisted))
        raise create_error(message, hint + listing, directory)
