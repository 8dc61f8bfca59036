"""The export of PO files."""

from babel.messages.catalog import Catalog
from tinkerpress.i18n.po_export import format_po_file


def test_updating_a_catalog_keeps_its_header_comment():
    old = Catalog(header_comment="# GM = SL")
    assert format_po_file([], None, [old]).startswith("# GM = SL\n")
