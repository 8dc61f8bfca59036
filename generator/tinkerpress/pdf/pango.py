"""Read Pango's version without importing WeasyPrint, which a cached layout does not need."""

import ctypes
import os
import sys
from contextlib import suppress
from functools import cache
lazy from ctypes.util import find_library

# The names and directories that weasyprint/text/ffi.py tries.
_LIBRARY_NAMES = ("libpango-1.0.so.0", "libpango-1.0.dylib", "libpango-1.0-0.dll", "pango-1.0-0")
_DEFAULT_DLL_DIRECTORIES = (
    r"C:\msys64\ucrt64\bin;C:\msys64\mingw64\bin;C:\Program Files\GTK3-Runtime Win64\bin"
)


@cache
def get_pango_version() -> int:
    """Return Pango's version, such as 15603 for 1.56.3, or 0 if the library is not found."""
    if sys.platform == "win32":
        directories = os.environ.get("WEASYPRINT_DLL_DIRECTORIES", _DEFAULT_DLL_DIRECTORIES)
        for directory in directories.split(";"):
            with suppress(OSError):
                os.add_dll_directory(directory)
    for name in _LIBRARY_NAMES:
        with suppress(OSError):
            return int(ctypes.CDLL(name).pango_version())
    # This search is slow on Linux, so it comes last. Homebrew's directory needs it.
    if path := find_library("pango-1.0"):
        with suppress(OSError):
            return int(ctypes.CDLL(path).pango_version())
    return 0
