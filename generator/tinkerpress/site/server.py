"""The preview server, which listens on the loopback interface and rebuilds on each change."""

import mimetypes
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Lock, Thread
from time import perf_counter
from typing import Any
from urllib.parse import unquote

from tinkerpress.errors import UserError, create_error
from tinkerpress.rendering.templates import render_template

from .builder import Site
from .watcher import watch_directory
lazy from .pdfs import build_requested_file

_HOST = "127.0.0.1"
# Use Python's built-in table, because the Windows registry may map .css to text/plain.
_MIME_TYPES = mimetypes.MimeTypes()


def _format_error(error: Exception) -> str:
    """Return the message that the user sees for the build error `error`."""
    if isinstance(error, UserError | OSError):
        return str(error)
    return (
        f"Tinkerpress could not build the site ({type(error).__name__}: {error}).\n"
        "Undo your last change, and please report this as a bug."
    )


def _render_error_page(error: Exception) -> bytes:
    lines = _format_error(error).split("\n")
    return render_template("site/fault.html", faults=lines).encode(errors="replace")


class Preview:
    """The last successful build of the site from `load_site`, and the error of any later build."""

    def __init__(self, load_site: Callable[[], Site], log: Callable[[str], None]) -> None:
        self.load_site, self.log = load_site, log
        self.site: Site | None = None
        self.files: dict[str, bytes] = {}
        self.error_page = b""
        # PDFium is not thread-safe, and loading a site changes the process's active catalog.
        self._build_lock = Lock()

    def rebuild(self) -> None:
        """Build the site, and log the result only if it differs from the previous one.

        Otherwise a log file in the campaign directory would trigger rebuilds without end.
        """
        with self._build_lock:
            self._rebuild()

    def _rebuild(self) -> None:
        start_time = perf_counter()
        try:
            site = self.load_site()
            files = site.build_files()
        except Exception as error:
            if (error_page := _render_error_page(error)) != self.error_page:
                self.error_page = error_page
                self.log(_format_error(error))
        else:
            has_changed = bool(self.error_page) or files != self.files
            self.site, self.files, self.error_page = site, files, b""
            if has_changed:
                self.log(f"Built in {perf_counter() - start_time:.2f} s.")

    def get_response(self, path: str) -> tuple[HTTPStatus, bytes]:
        """Return the status and the body for `path`, which is relative to the site's root."""
        if path in self.files and not (self.error_page and path.endswith(".html")):
            return HTTPStatus.OK, self.files[path]
        with self._build_lock:
            if self.error_page or self.site is None:
                return HTTPStatus.INTERNAL_SERVER_ERROR, self.error_page
            try:
                with self.site.campaign.locate_glyph_errors():
                    files = build_requested_file(self.site, path)
            except Exception as error:
                return HTTPStatus.INTERNAL_SERVER_ERROR, _render_error_page(error)
        return (HTTPStatus.OK, files[path]) if path in files else (HTTPStatus.NOT_FOUND, b"")


class _RequestHandler(BaseHTTPRequestHandler):
    def __init__(self, preview: Preview, *args: Any) -> None:
        self.preview = preview
        super().__init__(*args)

    def handle(self) -> None:
        with suppress(ConnectionError):  # the client disconnected
            super().handle()

    def do_GET(self) -> None:
        path = unquote(self.path.partition("?")[0])[1:]
        if not path or path.endswith("/"):
            path += "index.html"
        status, body = self.preview.get_response(path)
        if status == HTTPStatus.NOT_FOUND:
            return self.send_error(status)
        content_type = _MIME_TYPES.guess_type(path)[0] if status == HTTPStatus.OK else "text/html"
        self.send_response(status)
        self.send_header("Content-Type", content_type or "application/octet-stream")
        self.send_header("Content-Length", str(len(body)))
        # Unlike no-store, no-cache allows the back/forward cache, which preserves dice rolls.
        self.send_header("Cache-Control", "no-cache")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Disable request logging."""


class PreviewServer(ThreadingHTTPServer):
    """An HTTP server for `preview` that fails to start if `port` is in use."""

    def __init__(self, preview: Preview, port: int) -> None:
        # On Windows, SO_REUSEADDR lets a socket bind to a port on which another is listening.
        self.allow_reuse_address = sys.platform != "win32"
        super().__init__((_HOST, port), partial(_RequestHandler, preview))


def serve_preview(preview: Preview, get_directory: Callable[[], Path], port: int) -> None:
    """Serve `preview` on `port` until interrupted. Rebuild it when `get_directory()` changes."""
    try:
        server = PreviewServer(preview, port)
    except OSError as error:
        message = f"Port {port} cannot be used: {error.strerror}."
        raise create_error(message, "Give another number with --port.") from None
    with server:
        changes = watch_directory(get_directory)
        next(changes)
        preview.rebuild()
        Thread(target=server.serve_forever, daemon=True).start()
        preview.log(f"Open http://{_HOST}:{server.server_port}/ and press Ctrl-C here to stop.")
        for _ in changes:
            preview.rebuild()
