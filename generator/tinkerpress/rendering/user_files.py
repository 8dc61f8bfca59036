"""Resolve the page or image that a campaign's page names, as the GM's editor does."""

import os
import posixpath
import unicodedata
from functools import cache, cached_property
from pathlib import Path

from tinkerpress.campaign import Campaign
from tinkerpress.campaign.front_matter import parse_front_matter
from tinkerpress.campaign.page_files import MAX_PAGE_MEGABYTES, format_path, walk_files
from tinkerpress.errors import create_error
from tinkerpress.formats.files import (
    IMAGE_SUFFIXES,
    MARKDOWN_SUFFIXES,
    read_text,
    require_path_within,
)

from .images import read_image

# The page name that `UserFiles.find_page` returns for a withheld page.
WITHHELD_PAGE = ""


def _normalize_path(path: Path | str) -> str:
    """Return `path` as Windows and macOS compare it, without any Markdown suffix."""
    posix_path = posixpath.normpath(str(path).replace("\\", "/"))
    stem, suffix = posixpath.splitext(unicodedata.normalize("NFC", posix_path).casefold())
    return stem if suffix in MARKDOWN_SUFFIXES else stem + suffix


def _list_path_suffixes(path: Path) -> list[str]:
    """Return the normalized `path`, and the same without each number of leading directories."""
    parts = _normalize_path(path).split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


class UserFiles:
    """An index of the pages and images of `campaign`."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign, self._directory = campaign, campaign.directory or Path()
        # An image is read once for each size, however often it is shown.
        self.read_image = cache(read_image)

    @cached_property
    def _name_by_path(self) -> dict[Path, str]:
        public = {path: name for name, path in self._campaign.pages.items()}
        return public | dict.fromkeys(self._campaign.withheld_pages, WITHHELD_PAGE)

    @cached_property
    def _name_by_normalized_path(self) -> dict[str, str]:
        return {_normalize_path(path): name for path, name in reversed(self._name_by_path.items())}

    @cached_property
    def _name_by_path_suffix(self) -> dict[str, str]:
        # Among files with one name, a public page wins, and then the least deeply nested.
        ranked = sorted(self._name_by_path.items(), key=lambda p: (not p[1], len(p[0].parts)))
        return {key: name for path, name in reversed(ranked) for key in _list_path_suffixes(path)}

    @cached_property
    def _name_by_alias(self) -> dict[str, str]:
        return {
            _normalize_path(alias): name
            for name, path in self._campaign.pages.items()
            for alias in parse_front_matter(read_text(path, MAX_PAGE_MEGABYTES), path).aliases
        }

    @cached_property
    def _images_by_path_suffix(self) -> dict[str, list[Path]]:
        images: dict[str, list[Path]] = {}
        for path in walk_files(self._directory):
            name = path.relative_to(self._directory)
            if path.suffix.lower() in IMAGE_SUFFIXES and not any(p[0] == "." for p in name.parts):
                for key in _list_path_suffixes(name):
                    images.setdefault(key, []).append(path)
        return images

    def find_page(self, destination: str, referrer: Path, search_all: bool) -> str | None:
        """Return the name of the page that the file `referrer` calls `destination`, or None.

        With `search_all`, `destination` may be an alias or a file in any directory.
        """
        path, key = referrer.parent / destination, _normalize_path(destination)
        candidates = [
            self._name_by_path.get(path),
            self._name_by_path.get(Path(f"{path}.md")),
            self._name_by_normalized_path.get(_normalize_path(path)),
            self._name_by_path_suffix.get(key.lstrip("/")) if search_all else None,
        ]
        name = next((candidate for candidate in candidates if candidate is not None), None)
        return self._name_by_alias.get(key) if name is None and search_all else name

    def find_image(self, destination: str, referrer: Path) -> Path | None:
        """Return the image that the file `referrer` calls `destination`, or None if it is missing.

        Raise a UserError if it is outside the campaign directory, or if several files match.
        """
        name = destination.replace("\\", "/")
        for directory in (referrer.parent, self._directory):
            # Unlike Path.is_file, this accepts a name that is too long for the file system.
            if os.path.isfile(directory / name):  # noqa: PTH113
                return require_path_within(self._directory, directory / name)
        paths = self._images_by_path_suffix.get(_normalize_path(name).lstrip("/"), [])
        if len(paths) > 1:
            message = f"It could be {format_path(paths[0])} or {format_path(paths[1])}."
            raise create_error(
                message, "Add its directory to the name, or rename one of the files."
            )
        return require_path_within(self._directory, paths[0]) if paths else None
