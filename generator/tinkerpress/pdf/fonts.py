"""The built-in fonts, and their embedding in a PDF (PDF 1.7, 9.6 to 9.10)."""

import zlib
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import batched
from pathlib import Path
from typing import Any, NamedTuple

import tinkerpress_templates
import uharfbuzz as harfbuzz

from .pdf_file import PdfFile


class FontFace(NamedTuple):
    """The CSS descriptors of a font file."""

    family: str
    weight: int
    style: str


FONTS = {
    "Besley-Bold": FontFace("Besley", 700, "normal"),
    "SourceSans3-Regular": FontFace("Source Sans 3", 400, "normal"),
    "SourceSans3-Semibold": FontFace("Source Sans 3", 600, "normal"),
    "SourceSerif4-Regular": FontFace("Source Serif 4", 400, "normal"),
    "SourceSerif4-It": FontFace("Source Serif 4", 400, "italic"),
    "SourceSerif4-Semibold": FontFace("Source Serif 4", 600, "normal"),
}
# Pages hold glyphs that are already shaped and placed, so these tables are of no use in a PDF.
_SHAPING_TABLES = (b"BASE", b"GDEF", b"GPOS", b"GSUB", b"STAT")
_TO_UNICODE_CMAP = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <ffff> endcodespacerange
{}
endcmap CMapName currentdict /CMap defineresource pop end end"""


def get_font_path(name: str) -> Path:
    """Return the path of the built-in font `name`."""
    return Path(tinkerpress_templates.__path__[0], f"fonts/print/{name}.ttf")


@cache
def read_font(name: str) -> bytes:
    return get_font_path(name).read_bytes()


def find_font(family: str, weight: int, style: str) -> str | None:
    """Return the built-in font of `family` nearest to `style` and `weight`, if there is one."""
    distances = {
        name: (face.style != style, abs(face.weight - weight))
        for name, face in FONTS.items()
        if face.family == family
    }
    return min(distances, key=distances.__getitem__, default=None)


@cache
def load_harfbuzz_font(name: str) -> Any:
    """Return the font `name`, scaled to PDF glyph space: thousandths of the font size."""
    font = harfbuzz.Font(harfbuzz.Face(read_font(name)))
    font.scale = (1000, 1000)
    return font


def get_space_glyph(name: str) -> int:
    """Return the glyph id of a space in the font `name`."""
    return int(load_harfbuzz_font(name).get_nominal_glyph(ord(" ")))


@lru_cache(maxsize=64)
def _subset_font(name: str, glyph_ids: frozenset[int]) -> tuple[int, bytes]:
    """Return the length and the deflated bytes of the font `name` with only `glyph_ids`."""
    options = harfbuzz.SubsetInput()
    options.flags = harfbuzz.SubsetFlags.RETAIN_GIDS | harfbuzz.SubsetFlags.NO_HINTING
    options.glyph_set.update(glyph_ids)
    options.drop_table_tag_set.update(int.from_bytes(table) for table in _SHAPING_TABLES)
    data = harfbuzz.subset(load_harfbuzz_font(name).face, options).blob.data
    return len(data), zlib.compress(data)


def _add_descriptor(pdf: PdfFile, name: str, glyph_ids: Iterable[int]) -> tuple[str, str]:
    """Embed `glyph_ids` of the font `name`. Return the subset's name and descriptor reference."""
    length, deflated = _subset_font(name, frozenset(glyph_ids))
    prefix = "".join(chr(65 + zlib.crc32(deflated) // 26**power % 26) for power in range(6))
    file = pdf.add_stream(f"/Length1 {length}/Filter/FlateDecode", deflated)
    italic_angle = -12 if FONTS[name].style == "italic" else 0
    return f"/{prefix}+{name}", pdf.add(
        f"<</Type/FontDescriptor/FontName/{prefix}+{name}/FontFile2 {file}/Flags 32"
        f"/ItalicAngle {italic_angle}/Ascent 850/Descent -250/CapHeight 660/StemV 80"
        "/FontBBox[-500 -400 2000 1100]>>"
    )


def embed_font(pdf: PdfFile, name: str, glyphs: Mapping[int, str]) -> str:
    """Add the font `name` with `glyphs`, the text of each glyph id, and return its reference."""
    glyph_ids, font = sorted(glyphs), load_harfbuzz_font(name)
    base_font, descriptor = _add_descriptor(pdf, name, glyph_ids)
    widths = "".join(f"{glyph}[{font.get_glyph_h_advance(glyph)}]" for glyph in glyph_ids)
    # A glyph has one text in the whole PDF. Where an ASCII character shares its glyph, as a space
    # does with U+00A0, use the ASCII one so that search and copy work.
    texts = {**glyphs, **{font.get_nominal_glyph(code): chr(code) for code in range(32, 127)}}
    pairs = [f"<{glyph:04x}><{texts[glyph].encode('utf-16-be').hex()}>" for glyph in glyph_ids]
    blocks = batched(pairs, 100, strict=False)
    cmap = "\n".join(f"{len(block)} beginbfchar {''.join(block)} endbfchar" for block in blocks)
    return pdf.add(
        f"<</Type/Font/Subtype/Type0/BaseFont{base_font}/Encoding/Identity-H"
        f"/ToUnicode {pdf.add_text_stream('', _TO_UNICODE_CMAP.format(cmap))}"
        f"/DescendantFonts[<</Type/Font/Subtype/CIDFontType2/BaseFont{base_font}"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"
        f"/CIDToGIDMap/Identity/W[{widths}]/FontDescriptor {descriptor}>>]>>"
    )


def embed_input_font(pdf: PdfFile, name: str) -> str:
    """Add the font `name` in WinAnsiEncoding, for typing in fields, and return its reference."""
    font, characters = load_harfbuzz_font(name), bytes(range(32, 256)).decode("cp1252", "replace")
    glyph_ids = [font.get_nominal_glyph(ord(character)) or 0 for character in characters]
    base_font, descriptor = _add_descriptor(pdf, name, glyph_ids)
    widths = " ".join(str(font.get_glyph_h_advance(glyph)) for glyph in glyph_ids)
    return pdf.add(
        f"<</Type/Font/Subtype/TrueType/BaseFont{base_font}/Encoding/WinAnsiEncoding"
        f"/FirstChar 32/LastChar 255/Widths[{widths}]/FontDescriptor {descriptor}>>"
    )
