"""The check that a campaign's source files are safe to keep in a public repository."""

from collections.abc import Iterator
from pathlib import Path

from tinkerpress.campaign import Campaign
from tinkerpress.campaign.scaffold import read_starter
from tinkerpress.engine.content import get_content_path
from tinkerpress.errors import create_error
from tinkerpress.output.privacy import MANIFEST_FILENAME, find_gm_files
from tinkerpress.redaction import LabelKind, Location

from .unused_files import SecretScanner

# Obsidian keeps deleted notes here. Other names that start with a dot belong to programs.
_TRASH_DIRECTORY_NAME = ".trash"


def check_no_secrets(campaign: Campaign, hint: str) -> None:
    """Raise an error with `hint` if the directory of the fully read `campaign` may hold secrets.

    The error gives only locations, because the log of a public workflow is public too.
    """
    if not (directory := campaign.directory):
        return
    scanner, unreadable_paths = SecretScanner(campaign, directory), []
    source_paths = {path.resolve() for path in campaign.sources}
    for path in _iter_paths(directory):
        scanner.redactor.classify(path.stem, LabelKind.FILE_NAME, Location(path))
        if path.resolve() in source_paths:
            if path.suffix.lower() == ".toml":
                scanner.scan_comments(path)
        # Git stores a symlink without its target.
        elif path.is_file(follow_symlinks=False) and not scanner.scan_file(path):
            unreadable_paths.append(path)
    locations = [
        finding.location
        for redactor in (*campaign.redactors, scanner.redactor)
        for finding in (*redactor.withheld, *redactor.ambiguous)
    ]
    locations += map(Location, find_gm_files(directory))
    first_locations: dict[str, Location] = {}
    for location in locations:
        if str(location.file) not in first_locations and not _is_starter_text(location):
            first_locations[str(location.file)] = location
    listings = {
        "These files hold secrets": list(map(str, first_locations.values())),
        "These unused files cannot be checked, so move them out of the campaign": [
            str(path) for path in unreadable_paths if str(path) not in first_locations
        ],
    }
    if any(listings.values()):
        verb = "holds" if first_locations else "may hold"
        message = f"This campaign {verb} secrets, and anyone can read a public repository."
        sections = (
            "\n  ".join([f"{title}:", *items]) for title, items in listings.items() if items
        )
        raise create_error(message, "\n".join([hint, *sections]))


def _iter_paths(directory: Path) -> Iterator[Path]:
    """Yield the files and directories below `directory`, except programs' and built sites."""
    for path in sorted(directory.iterdir()):
        is_hidden = path.name.startswith(".") and path.name != _TRASH_DIRECTORY_NAME
        if not (is_hidden or (path / MANIFEST_FILENAME).exists()):
            yield path
            if path.is_dir(follow_symlinks=False):
                yield from _iter_paths(path)


def _is_starter_text(location: Location) -> bool:
    """Return whether the line or the file at `location` is an instruction that `init` wrote."""
    path = Path(location.file)
    candidates = (path.name, f"systems/{path.name}")
    name = next((each for each in candidates if get_content_path("starter", each).is_file()), None)
    if not (name and path.is_file()):
        return False
    lines = _read_lines(path)
    selected = lines[location.line - 1 : location.line] if location.line else lines
    starter_lines = {
        *_read_lines(get_content_path("starter", name)),
        *read_starter(name).split("\n"),
    }
    return bool(selected) and set(selected) <= starter_lines


def _read_lines(path: Path) -> list[str]:
    return path.read_text("utf-8-sig", "replace").split("\n")
