"""Number a PDF's objects and serialize them (PDF 1.7, 7.5.7 and 7.5.8)."""

import re
import zlib
from itertools import accumulate, batched
from struct import Struct

from tinkerpress.i18n import get_catalog

_HEADER = b"%PDF-1.7\n%\xf0\x9f\x96\xa4\n"
# Higher levels take several times as long, and save only a few percent.
_COMPRESSION_LEVEL = 3
# A viewer inflates a whole object stream to read one object.
_MAX_OBJECTS_PER_STREAM = 1000
# A cross-reference entry: its type, then a file offset, or an object stream and an index in it.
_XREF_ENTRY, _XREF_WIDTHS = Struct(">BIH"), "[1 4 2]"
_FREE, _IN_FILE, _IN_STREAM = range(3)


def encode_string(text: str) -> str:
    """Return `text` as a PDF text string."""
    return f"<feff{text.encode('utf-16-be', 'replace').hex()}>"


def encode_name(text: str) -> str:
    """Return `text` as a PDF name."""
    return "/" + re.sub(rb"[^\w-]", lambda match: b"#%02x" % match[0][0], text.encode()).decode()


def _encode_stream(entries: str, stream: bytes) -> bytes:
    """Return a stream object with the dictionary `entries` and the data `stream`."""
    dictionary = f"<<{entries}/Length {len(stream)}>>".encode("latin-1")
    return b"%bstream\n%b\nendstream" % (dictionary, stream)


def _deflate_stream(entries: str, stream: bytes) -> bytes:
    """Return a stream object with the dictionary `entries` and `stream` compressed."""
    deflated = zlib.compress(stream, _COMPRESSION_LEVEL)
    return _encode_stream(f"{entries}/Filter/FlateDecode", deflated)


def _encode_object_stream(objects: tuple[tuple[int, str], ...]) -> bytes:
    """Return an object stream that holds `objects`, each an object number and its syntax."""
    offsets = accumulate((len(syntax) + 1 for _, syntax in objects), initial=0)
    pairs = zip(objects, offsets, strict=False)
    index = "".join([f"{number} {offset} " for (number, _), offset in pairs])
    text = index + "\n".join([syntax for _, syntax in objects])
    entries = f"/Type/ObjStm/N {len(objects)}/First {len(index)}"
    return _deflate_stream(entries, text.encode("latin-1"))


def _serialize_objects(objects: list[str | bytes], trailer: str) -> bytes:
    """Return the file that has `objects`, numbered from 1. Those of type bytes are streams."""
    plain = [(number, each) for number, each in enumerate(objects, 1) if isinstance(each, str)]
    streams = [(number, each) for number, each in enumerate(objects, 1) if isinstance(each, bytes)]
    xref = [_XREF_ENTRY.pack(_FREE, 0, 0xFFFF)] * (len(objects) + 1)
    for batch in batched(plain, _MAX_OBJECTS_PER_STREAM, strict=False):
        stream_number = len(xref)
        streams.append((stream_number, _encode_object_stream(batch)))
        xref.append(b"")
        for index, (number, _) in enumerate(batch):
            xref[number] = _XREF_ENTRY.pack(_IN_STREAM, stream_number, index)
    file = bytearray(_HEADER)
    for number, stream in streams:
        xref[number] = _XREF_ENTRY.pack(_IN_FILE, len(file), 0)
        file += b"%d 0 obj\n%b\nendobj\n" % (number, stream)
    xref.append(_XREF_ENTRY.pack(_IN_FILE, len(file), 0))
    entries = f"/Type/XRef/W{_XREF_WIDTHS}/Size {len(xref)}{trailer}"
    ending = (len(xref) - 1, _deflate_stream(entries, b"".join(xref)), len(file))
    return bytes(file + b"%d 0 obj\n%b\nendobj\nstartxref\n%d\n%%%%EOF\n" % ending)


class PdfFile:
    """A PDF under construction. Adding an object returns its reference, such as "12 0 R"."""

    def __init__(self) -> None:
        # By reference, in the order of their object numbers.
        self.objects: dict[str, str | bytes] = {}
        self.page_tree = self.reserve()
        self.catalog = {
            "Type": "/Catalog",
            "Pages": self.page_tree,
            "Lang": f"({get_catalog().language})",
            "ViewerPreferences": "<</DisplayDocTitle true>>",
        }

    def add(self, syntax: str | bytes) -> str:
        reference = f"{len(self.objects) + 1} 0 R"
        self.objects[reference] = syntax
        return reference

    def reserve(self) -> str:
        """Add a placeholder object, which others can refer to before `put` sets it."""
        return self.add("null")

    def remove_last(self) -> None:
        """Remove the most recent object. Nothing may refer to it."""
        self.objects.popitem()

    def put(self, reference: str, syntax: str, stream: bytes | None = None) -> str:
        """Set the object `reference`. With `stream`, `syntax` is its dictionary's entries."""
        self.objects[reference] = syntax if stream is None else _encode_stream(syntax, stream)
        return reference

    def add_stream(self, entries: str, stream: bytes) -> str:
        return self.add(_encode_stream(entries, stream))

    def add_text_stream(self, entries: str, text: str) -> str:
        return self.add(_deflate_stream(entries, text.encode()))

    def serialize(self, title: str, page_references: list[str]) -> bytes:
        """Return the complete file, with `title` and the pages `page_references` in order."""
        kids = " ".join(page_references)
        self.put(self.page_tree, f"<</Type/Pages/Kids[{kids}]/Count {len(page_references)}>>")
        catalog = "".join(f"/{key} {value}" for key, value in self.catalog.items())
        root = self.add(f"<<{catalog}>>")
        info = self.add(f"<</Title{encode_string(title)}/Producer(Tinkerpress)>>")
        return _serialize_objects(list(self.objects.values()), f"/Root {root}/Info {info}")
