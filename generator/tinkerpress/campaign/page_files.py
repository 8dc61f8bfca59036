"""Find a campaign's page files, name them, and decide which are withheld from players."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tinkerpress.errors import Diagnostic, collect_diagnostics, create_error
from tinkerpress.formats.files import MARKDOWN_SUFFIXES, read_text, require_path_within
from tinkerpress.formatting import generate_numbered_names, slugify
from tinkerpress.redaction import LabelKind, Location, Redactor
from tinkerpress.redaction.labels import is_explicit

from .front_matter import parse_front_matter

MAX_PAGE_COUNT, MAX_PAGE_MEGABYTES = 2000, 1
_MAX_NAME_BYTES = 200  # file systems allow 255
_DOCUMENT_SUFFIXES = (".txt", ".doc", ".docx", ".odt", ".rtf", ".html", ".htm")
_REPOSITORY_FILES = {"readme", "license", "licence", "changelog", "contributing"}
_WINDOWS_DEVICE_NAME = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d", re.IGNORECASE)
_TAG_LINE = re.compile(r"^ *(?:#[\w/-]++,? *+)++$", re.MULTILINE)
_TITLE = re.compile(r"\s*+#[^\S\n](.*)")


class PageFiles(NamedTuple):
    # By page name, such as "lore" or "gurps/index".
    public: dict[str, Path]
    withheld: tuple[Path, ...]
    remarks: list[Diagnostic]


def walk_files(directory: Path) -> Iterator[Path]:
    """Yield every file below `directory` in order, without following links to directories."""
    for parent, subdirectories, names in os.walk(directory):
        subdirectories.sort()
        yield from (Path(parent, name) for name in sorted(names))


def format_path(path: Path | str) -> str:
    """Return `path` for a message, with each byte that is not UTF-8 as an escape."""
    return os.fsencode(path).decode(errors="backslashreplace")


def classify_page(path: Path, root: Path, redactor: Redactor) -> None:
    """Record in `redactor` each label that applies to the whole page `path`, which is in `root`."""
    file = format_path(path)
    parts = path.relative_to(root).parts
    for depth, name in enumerate((*parts[:-1], path.stem), 1):
        if is_explicit(name, LabelKind.FILE_NAME) or redactor.is_hidden(name):
            # A secret directory is reported once, however many pages it has.
            location = Location(format_path(root.joinpath(*parts[:depth])))
            redactor.record_withheld(LabelKind.FILE_NAME, location, format_path(name))
            return
        redactor.classify(format_path(name), LabelKind.FILE_NAME, Location(file))
    if file != str(path):
        message = "The name of this file, or of its directory, is not UTF-8 text."
        raise create_error(message, "Rename it.", file)
    text = read_text(require_path_within(root.parent, path), MAX_PAGE_MEGABYTES)
    front_matter = parse_front_matter(text, path)
    if front_matter.is_template or "excalidraw-plugin" in front_matter.properties:
        redactor.record_withheld("a template or a drawing of an Obsidian plug-in", Location(file))
    for key, values in front_matter.properties.items():
        redactor.classify_property(key, values, Location(file))
    redactor.classify(front_matter.title, LabelKind.PAGE_TITLE, Location(file))
    if heading := _TITLE.match(text, front_matter.length):
        location = Location(file, text.count("\n", 0, heading.end()) + 1)
        redactor.classify(heading[1], LabelKind.PAGE_TITLE, location)
    for tag in re.findall(r"#([\w/-]+)", " ".join(_TAG_LINE.findall(text, front_matter.length))):
        redactor.classify(tag, LabelKind.TAG, Location(file))


def _is_withheld(path: Path, root: Path, redactor: Redactor) -> bool:
    """Return whether the page `path` is withheld, and record the reason in `redactor`."""
    # The other labels of a secret page need no answer, so they must not be recorded.
    findings = Redactor(redactor.source, redactor.policy)
    classify_page(path, root, findings)
    for finding in findings.withheld[:1]:
        redactor.record_withheld(finding.description, finding.location, finding.label)
    for finding in () if findings.withheld else findings.ambiguous:
        redactor.classify_uncertain(finding.label, finding.description, finding.location)
    return bool(findings.withheld or findings.ambiguous)


def _get_natural_sort_key(path: Path) -> list[list[str]]:
    """Return a key that ignores case and sorts "Chapter 2" before "Chapter 10"."""
    return [
        [run.zfill(20) if run.isdecimal() else run for run in re.split(r"(\d+)", part.casefold())]
        for part in path.with_suffix("").parts
    ]


def _make_name_part(part: str) -> str:
    name = slugify(part).encode()[:_MAX_NAME_BYTES].decode(errors="ignore") or "page"
    return f"{name}-2" if _WINDOWS_DEVICE_NAME.fullmatch(name) else name


def _assign_names(root: Path, paths: list[Path]) -> dict[str, Path]:
    """Return `paths` by page name. Names are valid and distinct on Windows and macOS too."""
    pages: dict[str, Path] = {}
    used_keys: set[str] = set()
    # Of "C" and "C++", the file whose name equals its slug gets the name without a suffix.
    for path in sorted(paths, key=lambda path: _make_name_part(path.stem) != path.stem.lower()):
        parts = path.relative_to(root).with_suffix("").parts
        candidates = generate_numbered_names("/".join(map(_make_name_part, parts)))
        name = next(name for name in candidates if name.upper() not in used_keys)
        used_keys.add(name.upper())
        pages[name] = path
    return dict(sorted(pages.items(), key=lambda item: _get_natural_sort_key(item[1])))


def _find_unused_markdown(directory: Path, settings_text: str) -> Iterator[Diagnostic]:
    """Yield a remark for each Markdown file in `directory` that `settings_text` does not name."""
    for path in sorted(directory.iterdir()):
        is_used = path.stem.lower() in _REPOSITORY_FILES or path.name in settings_text
        if path.suffix.lower() in MARKDOWN_SUFFIXES and not is_used:
            message = "This file does nothing, because it is not in the directory named pages."
            yield Diagnostic(message, "To publish it, move it there.", format_path(path))


def find_page_files(
    directory: Path, settings_text: str, redactor: Redactor, diagnostics: list[Diagnostic]
) -> PageFiles:
    """Return the pages of the campaign in `directory`, whose campaign.toml is `settings_text`."""
    roots = sorted(path for path in directory.iterdir() if path.name.lower() == "pages")
    root = require_path_within(directory, roots[-1] if roots else directory / "pages")
    public: list[Path] = []
    withheld: list[Path] = []
    remarks = list(_find_unused_markdown(directory, settings_text))
    for path in walk_files(root):
        is_ignored = any(part.startswith((".", "_")) for part in path.relative_to(root).parts)
        if path.suffix.lower() in _DOCUMENT_SUFFIXES and not is_ignored:
            message = "This file does nothing, because it is not Markdown."
            hint = "To publish it, save it as a .md file."
            remarks.append(Diagnostic(message, hint, format_path(path)))
        elif path.suffix.lower() in MARKDOWN_SUFFIXES:
            with collect_diagnostics(diagnostics):
                (withheld if _is_withheld(path, root, redactor) else public).append(path)
        if len(public) > MAX_PAGE_COUNT:
            hint = 'Merge some, or start the names of some files or directories with "_".'
            raise create_error(f"There are over {MAX_PAGE_COUNT:,} public pages.", hint, root)
    return PageFiles(_assign_names(root, public), tuple(withheld), remarks)
