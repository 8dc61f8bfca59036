"""Write PDFs from document specs: lay out new sources, then fill and assemble the pages."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from tinkerpress.errors import create_error

from .content_streams import ContentStreams, RenderedSide, get_filled_areas
from .document_spec import DocumentSpec, Side
from .fields import FormFields
from .font_fallback import StyledText, lay_out_fallback_texts
from .layouts import ProgressReporter, lay_out_sources
from .navigation import Annotation, Navigation
from .pages import Page
from .pdf_file import PdfFile
from .stream_sharing import add_page_contents
from .tags import StructureTree
from .text_layout import BASIC_TEXT
from .workers import share_workers

# A PDF is assembled in memory. These limits keep one under 1 GB.
MAX_PAGE_COUNT, MAX_FIELD_COUNT = 80_000, 400_000


class _DocumentWriter:
    """Write the PDF for `spec`. `fallback_pages` has the texts that needed a system font."""

    def __init__(self, spec: DocumentSpec, fallback_pages: Mapping[StyledText, Page]) -> None:
        self.spec, self.pdf = spec, PdfFile()
        self.streams = ContentStreams(self.pdf, fallback_pages)
        self.fields = FormFields(self.pdf, self.streams)
        self.structure = StructureTree(self.pdf) if spec.is_tagged else None

    def _format_media_box(self, page: Page | None) -> str:
        """Return a media box centred on `page`, so that the page's coordinates stay valid."""
        width, height = self.spec.size
        left, bottom = ((page.width - width) / 2, (page.height - height) / 2) if page else (0, 0)
        return f"[{left:.2f} {bottom:.2f} {left + width:.2f} {bottom + height:.2f}]"

    def _write_page(
        self, rendered: RenderedSide, reference: str, entries: str, links: Mapping[int, Annotation]
    ) -> None:
        """Write the page object `reference` with `entries`, its widgets, `links` and tags."""
        widgets = (
            self.fields.add_widgets(rendered.side, reference) if rendered.side.form_name else []
        )
        if self.structure:
            entries += self.structure.add_page(rendered, reference, widgets, links)
        annotations = [widget.reference for widget in widgets]
        annotations += [self.pdf.put(a.reference, f"<<{a.entries}>>") for a in links.values()]
        if annotations:
            entries += f"/Annots[{' '.join(annotations)}]"
        entries = f"/MediaBox{self._format_media_box(rendered.side.page)}{entries}"
        self.pdf.put(reference, f"<</Type/Page/Parent {self.pdf.page_tree}{entries}>>")

    def write_sides(self, sides: Sequence[Side]) -> bytes:
        """Return the PDF file that has one page for each of `sides`."""
        page_references = [self.pdf.reserve() for _ in sides]
        navigation = Navigation(self.pdf, sides, page_references)
        rendered, resources = [], []
        for side in sides:
            xobjects: dict[str, str] = {}
            rendered.append(self.streams.render_side(side, xobjects, 0 if self.structure else None))
            resources.append(self.streams.add_resource_dictionary(xobjects))
        operators = ((each.side.page, "".join(each.operators)) for each in rendered)
        for index, contents in enumerate(add_page_contents(self.pdf, operators)):
            entries = f"/Contents{contents}/Resources {resources[index]}"
            links = navigation.create_links(sides[index])
            self._write_page(rendered[index], page_references[index], entries, links)
        navigation.write_outline()
        self.fields.write_fields()
        if self.structure:
            self.structure.write_root()
        self.streams.embed_fonts()
        return self.pdf.serialize(self.spec.title, page_references)


def _iter_fallback_candidates(sides: Sequence[Side]) -> Iterator[StyledText]:
    """Yield the texts of each side that has a character outside BASIC_TEXT."""
    for side in sides:
        if not BASIC_TEXT.fullmatch("".join(map(str, side.text.values()))):
            yield from ((area.style, text) for area, text in get_filled_areas(side))
        yield from _iter_fallback_candidates([placed.side for placed in side.placements])


def _check_size(sides: Sequence[Side]) -> None:
    """Raise an error if `sides` exceed MAX_PAGE_COUNT or MAX_FIELD_COUNT."""
    form_pages = Counter(side.page for side in sides if side.form_name)
    field_count = sum(
        copy_count * sum(area.kind != "slot" for area in page.areas)
        for page, copy_count in form_pages.items()
        if page
    )
    sizes = ((len(sides), MAX_PAGE_COUNT, "pages"), (field_count, MAX_FIELD_COUNT, "form fields"))
    count, limit, unit = max(sizes, key=lambda size: size[0] / size[1])
    if count > limit:
        raise create_error(
            f"That PDF would have {count:,} {unit}, and the limit is {limit:,}.",
            f"Print it in {-(-count // limit)} or more parts, with a lower --count or --players.",
        )


def iter_pdfs(
    specs: Sequence[DocumentSpec],
    progress: ProgressReporter | None = None,
    while_waiting: Callable[[], object] | None = None,
) -> Iterator[bytes]:
    """Yield the PDF file for each of `specs`. See `lay_out_sources` for the other parameters."""
    sources = (source for spec in specs for source in spec.sources)
    layouts = lay_out_sources(sources, progress, while_waiting)
    for spec in specs:
        sides = spec.build_sides(layouts)
        _check_size(sides)
        texts = [(area.style, text) for area, text in spec.get_prefetch_texts(layouts)]
        texts += _iter_fallback_candidates(sides)
        yield _DocumentWriter(spec, lay_out_fallback_texts(texts, progress)).write_sides(sides)


@share_workers()
def write_pdfs(
    specs: Sequence[DocumentSpec], progress: ProgressReporter | None = None
) -> list[bytes]:
    """Return the PDF file for each of `specs`. `progress` reports on uncached layouts."""
    return list(iter_pdfs(specs, progress))
