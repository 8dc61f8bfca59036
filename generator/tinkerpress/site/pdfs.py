"""Build the site's PDFs, their previews and its zip, all at once or on request."""

import functools
import io
from collections.abc import Callable, Sequence
from pathlib import Path
lazy from concurrent.futures import ThreadPoolExecutor

import msgspec
lazy import pypdfium2

from tinkerpress import cache
from tinkerpress.i18n import get_catalog
from tinkerpress.pdf.document_spec import PAPER_SIZES, DocumentSpec
from tinkerpress.pdf.layouts import ProgressReporter, start_workers
from tinkerpress.pdf.pango import get_pango_version
from tinkerpress.pdf.writer import iter_pdfs

from .builder import ZIP_NAME, Site
from .downloads import Download

_PREVIEW_WIDTH = 420


def _render_preview(pdf: bytes) -> bytes:
    """Render the first page of `pdf` as a greyscale PNG."""
    with pypdfium2.PdfDocument(pdf) as document:
        page, file = document[0], io.BytesIO()
        width, height = page.get_size()
        # A booklet's first side is wide, and its cover is the right half.
        left = width / 2 if width > height else 0
        # Drawn large and scaled down, so that small type stays grey and does not break up.
        scale = 3 * _PREVIEW_WIDTH / (width - left)
        image = page.render(scale, crop=(left, 0, 0, 0), grayscale=True).to_pil()
        image.reduce(3).quantize(16).save(file, "PNG", bits=4)
    return file.getvalue()


def _get_preview(pdf: bytes) -> bytes:
    """Return the preview image of `pdf`, from the cache if possible."""
    key = cache.create_key((Path(__file__),), pdf)
    return cache.get_or_compute(key, lambda: _render_preview(pdf))


def _count_pages(pdf: bytes) -> int:
    with pypdfium2.PdfDocument(pdf) as document:
        return len(document)


def _create_document(site: Site, download: Download, paper: str) -> DocumentSpec:
    """Return the document of `download`, with its system's or the campaign's name in its title."""
    view = site.pages.views.get(download.system)
    owner = view.about.name if view else site.campaign.settings.title
    return download.build_document(paper)._replace(title=f"{owner}: {download.title}")


def _build_pdfs(
    site: Site,
    requests: Sequence[tuple[Download, str]],
    progress: ProgressReporter | None = None,
    while_waiting: Callable[[], object] | None = None,
) -> dict[str, bytes]:
    """Return the PDF and preview of each (download, paper) in `requests`, by path."""
    documents = [_create_document(site, download, paper) for download, paper in requests]
    files, previews = {}, {}
    # PDFium releases the interpreter's lock, but is not safe in two threads at once.
    with ThreadPoolExecutor(1) as executor:
        pdfs = iter_pdfs(documents, progress, while_waiting)
        for (download, paper), pdf in zip(requests, pdfs, strict=True):
            files[download.get_path(paper)] = pdf
            if paper == site.campaign.settings.paper:
                previews[download.preview] = executor.submit(_get_preview, pdf)
    return files | {path: preview.result() for path, preview in previews.items()}


def _create_site_key(site: Site) -> str:
    """Return the cache key of all the site's PDFs. It omits the GM's prose and images."""
    campaign = site.campaign
    digests = [view.system.content_digest for view in site.pages.views.values()]
    inputs = (
        get_pango_version(),
        get_catalog().digest,
        digests,
        campaign,
        campaign.prompts,
        campaign.inventions.public,
    )
    return cache.create_key(cache.PROGRAM_DIRECTORIES, *inputs)


def build_site_files(site: Site, progress: ProgressReporter | None = None) -> dict[str, bytes]:
    """Return every file of `site`, by path."""
    key, get_files = _create_site_key(site), functools.cache(site.build_files)

    def compute_digest() -> str:
        """Return a hash of the site's other files, which covers what `key` omits."""
        return cache.create_key((), get_files())

    # The digest is not in the key, so that with no entry the pages render while workers run.
    entry = cache.read_entry(key)
    digest, pdf_files, page_counts = msgspec.msgpack.decode(entry) if entry else ("", {}, {})
    if not entry or digest != compute_digest():
        requests = [(download, paper) for download in site.downloads for paper in PAPER_SIZES]
        with start_workers():
            pdf_files = _build_pdfs(site, requests, progress, while_waiting=get_files)
        paths = (download.get_path(paper) for download, paper in requests)
        page_counts = {path: _count_pages(pdf_files[path]) for path in paths}
        cache.write_entry(key, msgspec.msgpack.encode((compute_digest(), pdf_files, page_counts)))
    files = get_files()
    files |= pdf_files | {"downloads.html": site.render_downloads(page_counts)}
    files[ZIP_NAME] = site.create_zip(files, page_counts)
    return files


def build_requested_file(site: Site, path: str) -> dict[str, bytes]:
    """Return the PDF, preview or zip at `path`, with any files that are built alongside it."""
    if path == ZIP_NAME:
        return build_site_files(site)
    requests = [
        (download, paper)
        for download in site.downloads
        for paper in PAPER_SIZES
        if download.get_path(paper) == path
    ]
    requests += [
        (download, site.campaign.settings.paper)
        for download in site.downloads
        if download.preview == path
    ]
    return _build_pdfs(site, requests)
