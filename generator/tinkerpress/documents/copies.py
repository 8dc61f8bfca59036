"""Fill in numbered copies of a sheet with a code, the Ideas that it draws, and secret dice."""

from collections.abc import Sequence
lazy from random import SystemRandom

from tinkerpress.i18n import gettext
from tinkerpress.pdf.document_spec import Layouts, Side
from tinkerpress.pdf.pages import Area, Page
from tinkerpress.words.draw import WordSampler
from tinkerpress.words.wordlist import Entry, WordList

from .sheets import Sheet

# In a list of up to this many words, all that need a fallback font are laid out in advance.
_MAX_PREFETCHED_WORDS = 1000
_MAX_CAPTION_LENGTH = 17


def _format_caption(entry: Entry) -> str:
    """Return the line above an Idea: its rolls, and as much of its category as fits."""
    category, max_length = entry.word.category, _MAX_CAPTION_LENGTH - len(entry.rolls)
    if len(category) > max_length:
        category = f"{category[: max_length - 1]}…" if max_length > 3 else ""
    return (
        f"{entry.rolls} · {category}" if category else gettext("No. {number}", number=entry.rolls)
    )


def get_idea_values(ideas: Sequence[Entry]) -> dict[str, str]:
    """Return the values of the slots word-N and roll-N for `ideas`."""
    values: dict[str, str] = {}
    for number, entry in enumerate(ideas, 1):
        values |= {f"word-{number}": entry.word.text, f"roll-{number}": _format_caption(entry)}
    return values


def _roll_secret_dice(slots: Sequence[str], dice_count: int) -> dict[str, int]:
    """Roll `dice_count` d6 for each of `slots`, unseeded, so that no code reproduces them."""
    random = SystemRandom()
    return {slot: sum(random.choices(range(1, 7), k=dice_count)) for slot in slots}


class CopyBuilder:
    """Builds the copies in one document. Without `with_secrets`, secret dice are left empty."""

    def __init__(
        self, words: WordList, code: str, fillable: bool = False, with_secrets: bool = True
    ) -> None:
        self._words, self._code, self._deck = words, code, WordSampler(words, code)
        self._fillable, self._with_secrets = fillable, with_secrets
        self._slot_cache: dict[tuple[Page, str], list[str]] = {}

    def _find_slots(self, pages: Sequence[Page], prefix: str) -> list[str]:
        """Return the names of the areas on `pages` that start with `prefix`."""
        for page in pages:
            if (page, prefix) not in self._slot_cache:
                self._slot_cache[page, prefix] = [area.name for area in page.find_areas(prefix)]
        return [name for page in pages for name in self._slot_cache[page, prefix]]

    def has_drawn_ideas(self, sheet: Sheet, layouts: Layouts) -> bool:
        """Return whether `sheet` has Ideas that depend on the number of its copy."""
        return bool(self._find_slots(sheet.get_pages(layouts), "word-"))

    def build_copy(self, sheet: Sheet, number: int, layouts: Layouts) -> list[Side]:
        """Return the sides of copy `number` of `sheet`."""
        pages = sheet.get_pages(layouts)
        footer = gettext("Code {code}, sheet {number}", code=self._code, number=number)
        values: dict[str, object] = {"foot": footer}
        if idea_count := len(self._find_slots(pages, "word-")):
            values |= get_idea_values(self._deck.draw(number, idea_count))
        for dice_count in (3, 1) if self._with_secrets else ():
            if slots := self._find_slots(pages, f"{dice_count}d6-"):
                values |= _roll_secret_dice(slots, dice_count)
        form_name = f"{sheet.form_name}_{number}" if self._fillable else ""
        return sheet.build_sides(layouts, values, form_name)

    def list_prefetch_texts(self, sheet: Sheet, layouts: Layouts) -> list[tuple[Area, str]]:
        """Return each text that another code could put in the Idea strip of `sheet`."""
        page = next((page for page in sheet.get_pages(layouts) if page.find_areas("word-")), None)
        if not page or len(self._words.words) > _MAX_PREFETCHED_WORDS:
            return []
        word_area, roll_area = page.find_areas("word-")[0], page.find_areas("roll-")[0]
        entries = self._words.entries
        words = [(word_area, entry.word.text) for entry in entries]
        non_ascii = (entry for entry in entries if not entry.word.category.isascii())
        return words + [(roll_area, _format_caption(entry)) for entry in non_ascii]
