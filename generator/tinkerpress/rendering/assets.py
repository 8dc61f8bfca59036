"""The files of the templates package, read without importing Jinja."""

from pathlib import Path

import tinkerpress_templates

TEMPLATE_DIRECTORY = Path(tinkerpress_templates.__path__[0])


def read_asset(path: str) -> bytes:
    """Return the contents of the file at `path` in the templates package."""
    return (TEMPLATE_DIRECTORY / path).read_bytes()


def read_assets(directory: str) -> dict[str, bytes]:
    """Return the contents of each file in `directory` of the templates package, by name."""
    paths = (TEMPLATE_DIRECTORY / directory).iterdir()
    return {path.name: path.read_bytes() for path in paths if path.is_file()}
