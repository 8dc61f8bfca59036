"""The campaign's item cards, as a part of a kit."""

from collections.abc import Sequence

from tinkerpress.engine.projects import WORKING
from tinkerpress.i18n import gettext, gettext_noop
from tinkerpress.inventions.catalogue import GmRecord, Invention

from .cards import DuplexCards, build_gm_cards, build_player_cards
from .handouts import build_handout
from .print_context import PrintContext
from .sheets import Sheet

_FIELD_LABELS = {
    "inventor": gettext_noop("Inventor"),
    "does": gettext_noop("Does"),
    "features": gettext_noop("Features"),
    "drawbacks": gettext_noop("Drawbacks"),
    "stats": gettext_noop("Stats"),
    "uses": gettext_noop("Uses"),
    "price": gettext_noop("Price"),
}


def _list_fields(invention: Invention) -> list[tuple[str, str]]:
    """Return the label and the text of each field of `invention`, including empty ones."""
    fields = [(gettext(label), getattr(invention, field)) for field, label in _FIELD_LABELS.items()]
    if invention.status != WORKING:
        fields.insert(0, (gettext("Status"), invention.status_label))
    return [*fields, *invention.custom_fields]


def _build_listing(context: PrintContext, title: str, inventions: Sequence[object]) -> Sheet:
    """Return a handout that lists `inventions`, each a name and its labelled fields."""
    return build_handout(context, title, "paper/inventions.html", inventions=inventions, name=title)


def build_player_part(
    context: PrintContext, inventions: Sequence[Invention], paper: str
) -> DuplexCards | Sheet:
    """Return the cards of `inventions` or, in large print, a list of them."""
    if not context.large_print:
        return build_player_cards(inventions, paper).add_padding().add_backs()
    listing = [(invention.name, _list_fields(invention)) for invention in inventions]
    return _build_listing(context, gettext("Inventions"), listing)


def build_gm_part(
    context: PrintContext, records: Sequence[GmRecord], paper: str
) -> DuplexCards | Sheet:
    """Return the cards of `records` with their secrets or, in large print, a list of them."""
    if not context.large_print:
        return build_gm_cards(records, paper).add_padding().add_backs()
    listing = []
    for record in records:
        secrets = [
            (gettext("Hidden"), gettext("yes") if record.is_hidden else ""),
            (gettext("Secret"), record.secret),
        ]
        fields = [*_list_fields(record.invention), *secrets, *record.notes]
        listing.append((record.invention.name, fields))
    sheet = _build_listing(context, gettext("The GM’s inventions"), listing)
    has_rolls = any(record.has_rolls for record in records)
    return sheet._replace(faces=[face._replace(is_secret=has_rolls) for face in sheet.faces])
