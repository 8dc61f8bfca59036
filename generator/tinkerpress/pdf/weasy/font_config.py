"""Register the built-in fonts with WeasyPrint, and detect when one does not load."""

import atexit
import locale
import shutil
import sys
import tempfile
from functools import cache
from typing import Any

from weasyprint import CSS
from weasyprint.text import fonts as weasyprint_fonts

from tinkerpress.errors import UserError, create_error
from tinkerpress.pdf.fonts import FONTS, read_font

from .environment import BASE_URL, MemoryFetcher, capture_warnings


def create_font_error(family: str) -> UserError:
    """Return the error for the built-in font `family`, which did not load."""
    return create_error(
        f'The font "{family}" could not be loaded, so the pages would be laid out wrongly.',
        f"Fonts are copied to the temporary directory {tempfile.gettempdir()}. Set the TMPDIR "
        "environment variable to a directory that has free space and only English letters in its "
        "path, and run the command again. If that fails, reinstall Tinkerpress.",
    )


def _load_font(config: Any, name: str) -> bool:
    """Add the built-in font `name` to `config`, and return whether it loaded."""
    family, weight, style = FONTS[name]
    descriptors = f'font-family: "{family}"; font-weight: {weight}; font-style: {style}'
    css = f"@font-face {{ {descriptors}; src: url({name}) }}"
    fetcher = MemoryFetcher({name: read_font(name)})
    try:
        with capture_warnings() as warnings:
            CSS(string=css, base_url=BASE_URL, url_fetcher=fetcher, font_config=config)
    except UnicodeEncodeError:  # The temporary path is outside the Windows code page.
        return False
    return not warnings


@cache
def load_font_config() -> Any:
    """Return a FontConfiguration with every built-in font. Raise if one fails to load."""
    if sys.platform == "win32":
        # Fontconfig takes paths in the ANSI code page (WeasyPrint issue 2528). WeasyPrint encodes
        # them with locale.getpreferredencoding(), which is UTF-8 by default from Python 3.15.
        weasyprint_fonts.PREFERRED_ENCODING = locale.getencoding()
    config = weasyprint_fonts.FontConfiguration()
    for name, face in FONTS.items():
        if not _load_font(config, name):
            raise create_font_error(face.family)
    # FontConfiguration.__del__ would remove its font copies, but gc.freeze at exit prevents that.
    atexit.register(shutil.rmtree, config._folder, ignore_errors=True)
    return config
