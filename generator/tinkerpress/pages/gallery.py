"""The model of the gallery pages. It shows only public inventions."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from markupsafe import Markup

from tinkerpress.campaign import Campaign
from tinkerpress.campaign.party import normalize_name
from tinkerpress.campaign.projects import format_progress
from tinkerpress.engine.projects import WORKING
from tinkerpress.engine.system import Line
from tinkerpress.errors import Diagnostic, collect_diagnostics
from tinkerpress.formatting import generate_numbered_names, slugify
from tinkerpress.i18n import gettext
from tinkerpress.i18n.sorting import get_sort_key
from tinkerpress.inventions.catalogue import Invention
from tinkerpress.inventions.drawing_names import select_drawing
from tinkerpress.rendering import drawings
from tinkerpress.rendering.images import EncodedImage, read_image

INVENTIONS_DIRECTORY = "inventions"
_THUMBNAIL_PIXELS, _IMAGE_PIXELS = 480, 1400
_MAX_SLUG_LENGTH = 60  # a character takes up to 4 bytes of a file name
_WINDOWS_DEVICE_NAME = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d")


class GalleryEntry(NamedTuple):
    invention: Invention
    # Counted from 1, in file order.
    number: int
    # The name of the invention's page.
    name: str
    # The name of the drawing that replaces a missing image.
    drawing: str
    thumbnail: EncodedImage | None
    image: EncodedImage | None

    @property
    def inventor(self) -> str:
        return self.invention.inventor

    @property
    def system(self) -> str:
        return self.invention.system_label

    @property
    def badge(self) -> str:
        """The label of a finished invention's status, unless it works."""
        invention = self.invention
        is_notable = invention.status != WORKING and not invention.is_in_progress
        return invention.status_label if is_notable else ""


class GalleryGroup(NamedTuple):
    title: str
    id: str
    entries: list[GalleryEntry]

    @property
    def workbench(self) -> list[GalleryEntry]:
        return [entry for entry in self.entries if entry.invention.is_in_progress]

    @property
    def finished(self) -> list[GalleryEntry]:
        return [entry for entry in self.entries if not entry.invention.is_in_progress]


def _generate_page_names(
    inventions: Sequence[Invention], reserved: Container[str]
) -> Iterator[str]:
    """Yield a unique page name for each of `inventions`. A later one never changes an earlier."""
    candidates: dict[str, Iterator[str]] = {}
    used_names = set()
    for invention in inventions:
        stem = slugify(invention.name)[:_MAX_SLUG_LENGTH].strip("-") or "invention"
        name = next(
            name
            for name in candidates.setdefault(
                stem, generate_numbered_names(f"{INVENTIONS_DIRECTORY}/{stem}")
            )
            if name not in used_names
            and name not in reserved
            and not _WINDOWS_DEVICE_NAME.fullmatch(name.partition("/")[2])
        )
        used_names.add(name)
        yield name


def validate_images(inventions: Iterable[Invention], diagnostics: list[Diagnostic]) -> None:
    """Read each image of `inventions` once, and add its errors to `diagnostics`."""
    for path in sorted({invention.picture for invention in inventions if invention.picture}):
        with collect_diagnostics(diagnostics):
            read_image(path, _THUMBNAIL_PIXELS)


class Gallery:
    """The gallery of the public inventions of `campaign`, whose pages avoid `reserved_names`."""

    def __init__(self, campaign: Campaign, reserved_names: Container[str]) -> None:
        self._campaign, inventions = campaign, campaign.inventions.public
        page_names = _generate_page_names(inventions, reserved_names)
        self.inventions = dict(zip(page_names, inventions, strict=True))

    @cached_property
    def entries(self) -> list[GalleryEntry]:
        """The entry of each invention. Raises if an image is unreadable."""
        read_cached = cache(read_image)
        return [
            GalleryEntry(
                invention,
                number,
                name,
                "" if invention.picture else select_drawing(invention),
                read_cached(invention.picture, _THUMBNAIL_PIXELS) if invention.picture else None,
                read_cached(invention.picture, _IMAGE_PIXELS) if invention.picture else None,
            )
            for number, (name, invention) in enumerate(self.inventions.items(), 1)
        ]

    @property
    def workbench(self) -> list[GalleryEntry]:
        """The entries that are in progress."""
        return GalleryGroup("", "", self.entries).workbench

    def list_progress(self, entry: GalleryEntry) -> list[Line]:
        """Return a label and a value for each total that `entry` records."""
        return format_progress(self._campaign, entry.invention)

    @cached_property
    def drawings(self) -> dict[str, Markup]:
        """The SVG of each drawing in use, by name."""
        names = sorted({entry.drawing for entry in self.entries if entry.drawing})
        return {name: drawings.get_drawing_svg(name) for name in names}

    @property
    def images(self) -> dict[str, bytes]:
        """The data of each image, by URL."""
        images = (image for entry in self.entries for image in (entry.thumbnail, entry.image))
        return dict(filter(None, images))

    def _group_entries(
        self, get_title: Callable[[GalleryEntry], str], default_title: str
    ) -> dict[str, GalleryGroup]:
        """Return the entries grouped and sorted by `get_title`, with the untitled group last."""
        groups: dict[str, GalleryGroup] = {}
        id_counts: Counter[str] = Counter()
        for entry in self.entries:
            title = get_title(entry)
            if (key := normalize_name(title)) not in groups:
                base_id = f"by.{slugify(title or default_title)}"
                id_counts[base_id] += 1
                group_id = base_id if id_counts[base_id] == 1 else f"{base_id}.{id_counts[base_id]}"
                groups[key] = GalleryGroup(title or default_title, group_id, [])
            groups[key].entries.append(entry)
        return dict(
            sorted(groups.items(), key=lambda group: (not group[0], get_sort_key(group[0])))
        )

    @cached_property
    def by_inventor(self) -> dict[str, GalleryGroup]:
        """The group of each inventor, by normalized name."""
        return self._group_entries(lambda entry: entry.inventor, gettext("Inventor unknown"))

    @cached_property
    def by_system(self) -> dict[str, GalleryGroup]:
        """The group of each system, by normalized label."""
        return self._group_entries(lambda entry: entry.system, gettext("No system"))

    def list_facts(self, entry: GalleryEntry) -> list[tuple[str, str, str]]:
        """Return the label, the text and any link URL of each single-line field of `entry`."""
        invention = entry.invention
        inventor_group = self.by_inventor[normalize_name(entry.inventor)]
        system_group = self.by_system[normalize_name(entry.system)]
        facts = (
            (gettext("Inventor"), entry.inventor, f"gallery.html#{inventor_group.id}"),
            (gettext("System"), entry.system, f"gallery-by-system.html#{system_group.id}"),
            (gettext("Status"), invention.status_label, ""),
            *((label, text, "") for label, text in self.list_progress(entry)),
            (gettext("Uses"), invention.uses, ""),
            (gettext("Price"), invention.price, ""),
            (gettext("Ideas"), ", ".join(invention.ideas), ""),
            *((label, text, "") for label, text in invention.custom_fields),
        )
        return [(label, text, url) for label, text, url in facts if text]

    def get_adjacent_entries(self, entry: GalleryEntry) -> dict[str, GalleryEntry]:
        """Return the entries before and after `entry`, by link label."""
        indexes = {gettext("Previous"): entry.number - 2, gettext("Next"): entry.number}
        entries = self.entries
        return {
            label: entries[index] for label, index in indexes.items() if 0 <= index < len(entries)
        }
