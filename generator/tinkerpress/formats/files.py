"""Read the user's files, within size limits and the campaign directory."""

from pathlib import Path

from tinkerpress.errors import create_error
from tinkerpress.paths import is_within

MEGABYTE = 1_000_000
MARKDOWN_SUFFIXES = (".md", ".markdown")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".svg")


def read_bytes(path: Path, max_megabytes: int) -> bytes:
    """Return the contents of `path`. Raise a UserError if it is missing or too large."""
    if not path.is_file():
        message = "This is a folder, not a file." if path.is_dir() else "There is no such file."
        raise create_error(message, "Check the name and where it is.", path)
    if path.stat().st_size > max_megabytes * MEGABYTE:
        raise create_error(
            f"The file is over the limit of {max_megabytes} MB.", "Make it smaller.", path
        )
    return path.read_bytes()


def read_text(path: Path, max_megabytes: int) -> str:
    """Return the contents of `path` as UTF-8 text, with no byte-order mark and LF line endings."""
    data = read_bytes(path, max_megabytes)
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        raise create_error(
            "This is not UTF-8 text.",
            'Save it again with the encoding UTF-8 (from a spreadsheet, as "CSV UTF-8").',
            path,
            data.count(b"\n", 0, error.start) + 1,
        ) from None


def require_path_within(directory: Path, path: Path) -> Path:
    """Return `path` if it is within the campaign, which may have come from a stranger."""
    if "\0" in str(path) or not is_within(path, directory):
        raise create_error("This is outside the campaign's folder.", "Copy the file into it.", path)
    return path
