"""Checksums that identify a generated file that has not been modified.

A PDF holds its own checksum in a comment. CSV and JSON have no comments, so their checksums are
stored in the user's state directory, which survives clearing the cache.
"""

from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from platformdirs import user_state_path

_MARKER = b"%Tinkerpress "
GM_MARKER = _MARKER + b"gm "
_CHECKSUMS_FILENAME = "written.txt"


def get_state_directory() -> Path:
    """Return the user's state directory for Tinkerpress, which may not exist yet."""
    return user_state_path("tinkerpress", appauthor=False)


def compute_checksum(data: bytes) -> str:
    """Return the hexadecimal SHA-256 of `data`."""
    return sha256(data).hexdigest()


def is_pdf(data: bytes) -> bool:
    """Return whether `data` starts with a PDF header."""
    return data.startswith(b"%PDF-")


def normalize_newlines(data: bytes) -> bytes:
    """Return `data` with LF line endings, so that a conversion by Git or FTP is not an edit."""
    # sed also appends CR to a last line that has no line ending.
    return data.replace(b"\r\n", b"\n").removesuffix(b"\r")


def embed_checksum(data: bytes, is_for_gm: bool) -> bytes:
    """Return a PDF with its checksum and audience in a comment, or other `data` unchanged."""
    if not is_pdf(data):
        return data
    # No byte offset points past the last startxref, so a line can be inserted there.
    offset = data.rindex(b"startxref")
    comment = (GM_MARKER if is_for_gm else _MARKER) + compute_checksum(data).encode()
    return b"".join((data[:offset], comment, b"\n", data[offset:]))


def is_generated(data: bytes) -> bool:
    """Return whether `data` is empty or is unmodified output, and so is safe to overwrite."""
    if not data:
        return True
    if is_pdf(data) and _MARKER in data:
        head, _, remainder = data.rpartition(_MARKER)
        checksum, _, tail = remainder.partition(b"\n")
        return checksum.removeprefix(b"gm ") == compute_checksum(head + tail).encode()
    return compute_checksum(normalize_newlines(data)) in _read_checksums()


def record_checksums(contents: Iterable[bytes]) -> None:
    """Store the checksums of `contents`. If that fails, overwriting them later requires --force."""
    checksums = {compute_checksum(normalize_newlines(data)) for data in contents}
    if checksums and (unrecorded := checksums - _read_checksums()):
        with (
            suppress(OSError),
            (get_state_directory() / _CHECKSUMS_FILENAME).open("a", encoding="ascii") as file,
        ):
            file.write("".join(f"{checksum}\n" for checksum in sorted(unrecorded)))


def _read_checksums() -> set[str]:
    """Return the checksums that `record_checksums` has stored."""
    path = get_state_directory() / _CHECKSUMS_FILENAME
    try:
        return set(path.read_text("ascii", "replace").split())
    except OSError:
        return set()
