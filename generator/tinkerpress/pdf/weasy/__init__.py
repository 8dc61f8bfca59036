"""Convert HTML to `Page` data. This is the only package that imports WeasyPrint.

tests/pdf/test_weasyprint.py covers each undocumented WeasyPrint API that it uses.
"""

import contextlib
import ctypes.util
import io
import sys
from collections.abc import Iterator

from tinkerpress.errors import create_error

_INSTALL_COMMAND = {
    "darwin": "brew install pango",
    "win32": "pixi install (see docs/installing.md)",
}.get(sys.platform, "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0")

# WeasyPrint uses these only for system fonts and for automatic hyphenation.
_DEFERRED_PACKAGES = ("fontTools", "pyphen")


@contextlib.contextmanager
def _skip_library_search() -> Iterator[None]:
    """On Linux, load libraries only by file name. The search for other names runs 54 programs."""
    find_library = ctypes.util.find_library
    if sys.platform == "linux":
        ctypes.util.find_library = lambda name: None
    try:
        yield
    finally:
        ctypes.util.find_library = find_library


@contextlib.contextmanager
def _defer_imports() -> Iterator[None]:
    """Make each import of _DEFERRED_PACKAGES in the block lazy."""
    mode, previous_filter = sys.get_lazy_imports(), sys.get_lazy_imports_filter()
    sys.set_lazy_imports_filter(lambda _importer, name, _: name.startswith(_DEFERRED_PACKAGES))
    sys.set_lazy_imports("all")
    try:
        yield
    finally:
        sys.set_lazy_imports(mode)
        sys.set_lazy_imports_filter(previous_filter)


try:
    # WeasyPrint prints its own install hint.
    with contextlib.redirect_stdout(io.StringIO()), _skip_library_search(), _defer_imports():
        import weasyprint  # noqa: F401
except OSError:
    raise create_error(
        "PDFs need the Pango library, which is not installed.",
        f"Install it with: {_INSTALL_COMMAND}\n"
        'Until then, "tinkerpress build --no-pdf" makes the site.',
    ) from None
