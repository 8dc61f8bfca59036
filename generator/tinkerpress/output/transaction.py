"""All-or-nothing changes to the files of a directory, recoverable after the process is killed.

New files are staged in `new` and replaced files are moved to `old`, both in a work directory. The
commit marker is then created, and the staged files are moved to their destinations.
"""

import os
import signal
import sys
import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

lazy from filelock import lock_descriptor

from .checksums import get_state_directory

_WORK_DIRECTORY = ".tinkerpress-work"
_COMMIT_MARKER = "decided"


@contextmanager
def lock_directory(directory: Path) -> Iterator[None]:
    """Acquire the write lock, create `directory`, and recover any interrupted transaction in it.

    If the block raises, remove the directories that were created, provided that they are empty.
    """
    with ExitStack() as stack:
        # One lock file serves every directory, so that none is left among the user's files.
        # A read-only home directory, or a network drive without locks, must not prevent a write.
        with suppress(OSError):
            get_state_directory().mkdir(parents=True, exist_ok=True)
            lock_file = stack.enter_context((get_state_directory() / "write.lock").open("ab"))
            lock_descriptor(lock_file.fileno())  # released when the file is closed
        missing_directories = [p for p in (directory, *directory.parents) if not p.exists()]
        try:
            directory.mkdir(parents=True, exist_ok=True)
            _recover_transaction(directory)
            yield
        except BaseException:
            for path in missing_directories:
                with suppress(OSError):
                    path.rmdir()
            raise


def commit_files(
    directory: Path, files: Mapping[Path, bytes], removals: Collection[Path] = ()
) -> None:
    """Write `files` and delete `removals` in the locked `directory`, as one transaction.

    A file that already has the right content is not rewritten.
    """
    changed = {path: data for path, data in files.items() if not has_content(path, data)}
    if not changed and not removals:
        return
    # Not a TemporaryDirectory: on Windows, files created in one are readable only by their owner.
    work_directory = directory / _WORK_DIRECTORY
    commit_marker = work_directory / _COMMIT_MARKER
    staged_paths = {path: work_directory / "new" / path.relative_to(directory) for path in changed}
    with _exit_on_signals():
        try:
            work_directory.mkdir(parents=True)
            for path, staged_path in staged_paths.items():
                staged_path.parent.mkdir(parents=True, exist_ok=True)
                staged_path.write_bytes(changed[path])
            for path in filter(os.path.lexists, (*changed, *removals)):
                _move_file(path, work_directory / "old" / path.relative_to(directory))
            commit_marker.touch()
            for path, staged_path in staged_paths.items():
                _move_file(staged_path, path)
        except BaseException as error:
            if commit_marker.exists():
                for path, staged_path in staged_paths.items():
                    if not staged_path.exists():
                        _move_file(path, staged_path)
                commit_marker.unlink()
            if isinstance(error, OSError):
                _set_destination_filename(error, directory)
            raise
        finally:
            _recover_transaction(directory)
    for path in removals:
        for parent in path.relative_to(directory).parents[:-1]:
            with suppress(OSError):  # not empty
                (directory / parent).rmdir()


def has_content(path: Path, data: bytes) -> bool:
    """Return whether `path` is a regular file whose content equals `data`."""
    if path.is_symlink() or not path.is_file():
        return False
    return path.stat().st_size == len(data) and path.read_bytes() == data


def _recover_transaction(directory: Path) -> None:
    """Roll a transaction in `directory` forward if its commit marker exists, otherwise back."""
    work_directory = directory / _WORK_DIRECTORY
    if work_directory.is_symlink() or not work_directory.is_dir():
        return
    source = work_directory / ("new" if (work_directory / _COMMIT_MARKER).exists() else "old")
    for parent, _, filenames in () if source.is_symlink() else os.walk(source):
        for filename in filenames:
            destination = directory / Path(parent, filename).relative_to(source)
            if not os.path.lexists(destination):
                _move_file(Path(parent, filename), destination)
    # The commit marker must outlive the old files, or another recovery would restore them.
    _delete_tree(work_directory / "old")
    _delete_tree(work_directory)


def _delete_tree(path: Path) -> None:
    """Delete the file, symlink or directory `path`, if it exists, without following symlinks."""
    if path.is_symlink() or path.is_file():
        if sys.platform == "win32" and not path.is_symlink():
            path.chmod(0o666)  # Windows does not delete a read-only file
        path.unlink()
    elif path.is_dir():
        for child in path.iterdir():
            _delete_tree(child)
        path.rmdir()


def _move_file(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    source.replace(destination)


def _set_destination_filename(error: OSError, directory: Path) -> None:
    """Set `error.filename` to the destination in `directory`, instead of its staged copy."""
    path = Path(error.filename or directory)
    if path.is_relative_to(directory / _WORK_DIRECTORY):
        path = directory.joinpath(*path.relative_to(directory / _WORK_DIRECTORY).parts[1:])
    error.filename, error.filename2 = str(path), None


@contextmanager
def _exit_on_signals() -> Iterator[None]:
    """Raise SystemExit on SIGTERM or SIGHUP, so that the stack unwinds as it does on Ctrl-C."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for name in ("SIGTERM", "SIGHUP"):
                signal_number = getattr(signal, name, None)
                if signal_number and signal.getsignal(signal_number) == signal.SIG_DFL:
                    signal.signal(signal_number, lambda number, _: sys.exit(128 + number))
                    stack.callback(signal.signal, signal_number, signal.SIG_DFL)
        yield
