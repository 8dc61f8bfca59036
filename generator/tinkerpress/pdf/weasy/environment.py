"""Give WeasyPrint its files from memory, and capture its warnings."""

import logging
import ssl
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from weasyprint.urls import URLFetcher, URLFetcherResponse

# Relative URLs need a base. Nothing is fetched from it.
BASE_URL = "https://tinkerpress.invalid/"


class MemoryFetcher(URLFetcher):  # type: ignore[misc]
    """Serve `files` by relative URL, with no access to the disk or the network."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        # The default context would load the system's certificates, which is slow and not needed.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        super().__init__(ssl_context=context, allowed_protocols=(), fail_on_errors=True)
        self.files = files

    def fetch(self, url: str, headers: object = None) -> Any:
        return URLFetcherResponse(url, self.files[url.removeprefix(BASE_URL)])


class _WarningHandler(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


@contextmanager
def capture_warnings() -> Iterator[list[str]]:
    """Yield a list that receives each warning that WeasyPrint logs in the block."""
    logger, handler = logging.getLogger("weasyprint"), _WarningHandler()
    logger.addHandler(handler)
    try:
        yield handler.messages
    finally:
        logger.removeHandler(handler)
