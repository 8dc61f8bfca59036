"""The JSON documents that Foundry VTT's Import Data command reads."""

import html
import json
from collections.abc import Mapping

# Foundry migrates a document with no core version as pre-v10 data, and refuses one from a version
# newer than its own. This is the first stable v13, the earliest with the schema that is exported.
CORE_VERSION = "13.341"


def escape_foundry_html(text: str) -> str:
    """Return `text` as HTML in which Foundry finds no link and no inline roll."""
    return html.escape(text, quote=False).replace("[", "&#91;")


def add_core_version(document: Mapping[str, object]) -> dict[str, object]:
    """Return `document` with `_stats`. Each embedded page or table result needs it too."""
    return {**document, "_stats": {"coreVersion": CORE_VERSION}}


def serialize_document(document: Mapping[str, object]) -> str:
    """Return the JSON text of the top-level `document`, with its core version."""
    return json.dumps(add_core_version(document), ensure_ascii=False, indent=1) + "\n"
