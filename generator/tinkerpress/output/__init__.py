"""The only file writer that commands use.

A write replaces only unmodified generated files, applies to all of its files or to none, and never
puts a GM file in a site directory.
"""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path

from tinkerpress.errors import Diagnostic, UserError
from tinkerpress.formatting import generate_numbered_names

from . import checksums
from .privacy import check_outside_site
from .transaction import commit_files, lock_directory

_MOVE_HINT = "Nothing was changed. Move it away, or give another path with -o."
_FORCE_HINT = "Nothing was changed. Move it away, or add --force to replace it."


def get_gm_path(path: Path) -> Path:
    """Return the path of the GM file that accompanies the players' file `path`."""
    return path.with_stem(f"{path.stem}-gm")


def write_file(
    path: Path,
    data: bytes,
    *,
    gm_data: bytes | None = None,
    numbered: bool = False,
    force: bool = False,
) -> Path:
    """Write `data` to `path`, and `gm`, if given, to the accompanying GM file.

    If `numbered` is true, use the first unused name of path, path-2... Return the path used.
    """
    with lock_directory(path.parent):
        if numbered:
            candidates = _generate_numbered_paths(path)
            path = next(p for p in candidates if _is_unused(p) and _is_unused(get_gm_path(p)))
        files = {path: data} if gm_data is None else {path: data, get_gm_path(path): gm_data}
        _write_files(path.parent, files, files.keys() - {path}, force)
    return path


def write_directory(
    directory: Path,
    files: Mapping[str, bytes],
    *,
    gm_names: Collection[str] = (),
    numbered: bool = False,
    force: bool = False,
    generated_contents: Collection[bytes] = (),
) -> Path:
    """Write `files`, keyed by path relative to `directory`, and return the directory used.

    `gm` holds the keys of the GM files, and `numbered` is as for `write_file`. An existing file
    whose content is in `known` counts as generated.
    """
    root = directory.parent if numbered else directory
    with lock_directory(root):
        if numbered:
            directory = next(filter(_is_unused, _generate_numbered_paths(directory)))
        files_by_path = {directory / name: data for name, data in files.items()}
        _write_files(
            root, files_by_path, [directory / name for name in gm_names], force, generated_contents
        )
    return directory


def check_pdf_paths(
    paths: Iterable[Path], *, gm_paths: Collection[Path] = (), force: bool = False
) -> None:
    """Raise, before a slow layout, the error that writing the PDFs `paths` and `gm` would raise."""
    for path in gm_paths:
        check_outside_site(path)
    check_conflicts(
        [*paths, *gm_paths], lambda path: checksums.is_generated(path.read_bytes()), force
    )


def check_conflicts(
    paths: Iterable[Path], is_replaceable: Callable[[Path], bool], force: bool
) -> None:
    """Raise an error unless each of `paths` is unused or is a file that may be replaced.

    A regular file may be replaced if `is_replaceable` accepts it. `force` allows any file or link.
    """
    diagnostics = []
    for path in paths:
        if _is_unused(path):
            ancestor = next(parent for parent in path.absolute().parents if not _is_unused(parent))
            if not ancestor.is_dir():
                message = "The output needs a directory with this name."
                diagnostics.append(Diagnostic(message, _MOVE_HINT, str(ancestor)))
        elif path.exists() and not path.is_file():
            message = "This is a directory, not a file." if path.is_dir() else "This is not a file."
            diagnostics.append(Diagnostic(message, _MOVE_HINT, str(path)))
        elif not force and path.is_symlink():
            diagnostics.append(
                Diagnostic("This is a link to another file.", _FORCE_HINT, str(path))
            )
        elif not force and not is_replaceable(path):
            message = "Tinkerpress did not write this file, or it has been changed since."
            diagnostics.append(Diagnostic(message, _FORCE_HINT, str(path)))
    if diagnostics:
        raise UserError(*dict.fromkeys(diagnostics))


def _write_files(
    root: Path,
    files: Mapping[Path, bytes],
    gm_paths: Collection[Path],
    force: bool,
    generated_contents: Collection[bytes] = (),
) -> None:
    """Check the paths of `files`, record their checksums, and commit them in the locked `root`."""

    def is_replaceable(path: Path) -> bool:
        existing = path.read_bytes()
        if checksums.normalize_newlines(existing) in (files[path], *generated_contents):
            return True
        return checksums.is_generated(existing)

    for path in gm_paths:
        check_outside_site(path)
    check_conflicts(files, is_replaceable, force)
    checksums.record_checksums(data for data in files.values() if not checksums.is_pdf(data))
    commit_files(
        root,
        {path: checksums.embed_checksum(data, path in gm_paths) for path, data in files.items()},
    )


def _is_unused(path: Path) -> bool:
    return not os.path.lexists(path)


def _generate_numbered_paths(path: Path) -> Iterator[Path]:
    """Return `path`, then path-2, path-3 and so on."""
    return map(path.with_stem, generate_numbered_names(path.stem))
