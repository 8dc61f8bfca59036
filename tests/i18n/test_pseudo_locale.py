"""Build everything in a pseudo-locale, to find overflow and text that no catalog can translate."""

import re
from html.parser import HTMLParser

import pikepdf
import pytest
from pdf_metrics import PAPER_SIZES, assert_text_within_margins, find_min_font_size
from pseudo_locale import translate_message, write_campaign
from support import read_pdf_pages, run_subprocess

pytestmark = pytest.mark.slow

_TEXT_ATTRIBUTES = (
    "alt",
    "title",
    "aria-label",
    "label",
    "placeholder",
    "data-column",
    "data-label",
)
# The product's name, file formats, URLs and file names are the same in every language.
_LITERALS = re.compile(r"Tinkerpress|\bLetter\b|\b[\w:/.-]+\.(?:com|org|net|csv|pdf|html|toml)\S*")
# These flow over any number of pages. Idea words too long for a grid are set as a list.
_FLOWING_DOCUMENTS = re.compile("kit|large|prompts|rulebook|booklet|cards|idea-table")
_TWO_PAGE_SHEETS = re.compile("d20-(sheet|fillable|example)|first-evening")


def find_untranslated_text(text):
    """Return each word of `text` that has a plain vowel, with what surrounds it."""
    text = " ".join(_LITERALS.sub("", text).split())
    matches = re.finditer(r"(?:\b(?=[^\W\d_]{2})\w*[aeiouAEIOU]\w*\W*)+", text)
    return {match[0].strip() for match in matches}


class TextCollector(HTMLParser):
    """Collects the text and the text attributes of a page."""

    def __init__(self):
        super().__init__()
        self.texts, self._is_code = [], False
        # The depth inside a value that is exported under a key alone, which nobody reads.
        self._export_depth = 0

    def handle_starttag(self, tag, attributes):
        self._is_code = tag in ("script", "style", "code")
        names = dict(attributes)
        is_export = "hidden" in names and "data-key" in names and "data-label" not in names
        self._export_depth += tag == "span" and (is_export or self._export_depth > 0)
        self.texts += [value for name, value in attributes if name in _TEXT_ATTRIBUTES and value]

    def handle_endtag(self, tag):
        self._is_code = False
        self._export_depth -= tag == "span" and self._export_depth > 0

    def handle_data(self, data):
        if not self._is_code and not self._export_depth:
            self.texts.append(data)


def assert_translated(texts_by_name):
    """Assert that none of the texts is untranslated. Report each find once, with a source."""
    sources = {
        fragment: name
        for name, texts in texts_by_name.items()
        for text in texts
        for fragment in find_untranslated_text(text)
    }
    assert texts_by_name
    assert not sources, "\n".join(f"{name}: {fragment}" for fragment, name in sources.items())


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    directory = tmp_path_factory.mktemp("pseudo")
    write_campaign(directory)
    return directory


@pytest.fixture(scope="module")
def pseudo_site(campaign):
    run_subprocess("build", cwd=campaign)
    return campaign / "site"


@pytest.fixture(scope="module")
def printed_paths(campaign):
    """A kit and cards, on Letter paper, which is the shorter."""
    options = ("--seed", "1", "--paper", "letter", "-o")
    run_subprocess("kit", *options, "printed", cwd=campaign)
    run_subprocess("cards", *options, "printed/cards.pdf", cwd=campaign)
    run_subprocess("cards", "--random", "9", *options, "printed/random-cards.pdf", cwd=campaign)
    return sorted(campaign.glob("printed/*.pdf"))


def test_pseudo_translation_is_longer_and_detectable():
    message = "Pay <b>{cost}</b> for each attempt, and then roll the dice again."
    translation = translate_message(message)
    assert "<b>{cost}</b>" in translation
    assert 1.25 < len(translation) / len(message) < 1.4
    assert find_untranslated_text(translation.replace("{cost}", "3 days")) == {"days</"}


def test_html_is_translated(pseudo_site):
    texts = {}
    for path in pseudo_site.rglob("*.html"):
        collector = TextCollector()
        collector.feed(path.read_text(encoding="utf-8"))
        texts[path.relative_to(pseudo_site)] = collector.texts
    assert_translated(texts)


def test_css_content_is_translated(pseudo_site):
    texts = {}
    for path in (*pseudo_site.rglob("*.css"), *pseudo_site.rglob("*.html")):
        values = re.findall(r"[{;\s]content:([^;}]*)", path.read_text(encoding="utf-8"))
        texts[path.relative_to(pseudo_site)] = re.findall(r'"([^"]*)"', " ".join(values))
    assert_translated(texts)


def test_pdf_text_and_form_labels_are_translated(pseudo_site, printed_paths):
    texts = {}
    for path in (*pseudo_site.glob("pdf/*-letter.pdf"), *printed_paths):
        with pikepdf.open(path) as pdf:
            dictionaries = (each for each in pdf.objects if isinstance(each, pikepdf.Dictionary))
            keys = ("/TU", "/Alt", "/Title")
            labels = [str(each[key]) for each in dictionaries for key in keys if key in each]
        texts[path.name] = [*read_pdf_pages(path), *labels]
    assert_translated(texts)


def test_odds_are_translated(campaign):
    queries = (
        ("mad-science", "--inventor", "Ádá", "--abhorrent", "--assistants", "2"),
        ("gurps", "--inventor", "Ádá", "--price", "2000", "--budget", "90000"),
        ("gurps", "--project", "Ówl 2"),
        ("riveted", "--inventor", "Ádá"),
        ("d20", "--project", "Ówl 1", "--hit-points", "20"),
        ("clock", "--inventor", "Ádá"),
    )
    outputs = {query: run_subprocess("odds", *query, cwd=campaign) for query in queries}
    assert_translated({query: [re.sub(r"--[\w-]+", "", text)] for query, text in outputs.items()})


@pytest.mark.parametrize("paper", PAPER_SIZES)
def test_sheets_keep_page_counts(pseudo_site, paper):
    paths = pseudo_site.glob(f"pdf/*-{paper}.pdf")
    actual = {
        path.name: len(read_pdf_pages(path))
        for path in paths
        if not _FLOWING_DOCUMENTS.search(path.name)
    }
    assert actual
    assert actual == {
        name: 30 if "pack" in name else 2 if _TWO_PAGE_SHEETS.search(name) else 1 for name in actual
    }


@pytest.mark.parametrize("paper", PAPER_SIZES)
def test_sheets_keep_font_size_and_margins(pseudo_site, paper):
    for path in pseudo_site.glob(f"pdf/*-{paper}.pdf"):
        if not re.search("kit|pack|rulebook|booklet|cards", path.name):
            assert find_min_font_size(path) >= (16 if "large" in path.name else 8), path
            assert_text_within_margins(path, paper)


def test_kit_and_cards_do_not_overflow(printed_paths):
    card_advice = translate_message("Print at 100% and cut between the marks.")
    padding_subtitle = translate_message("Each time that an invention is put to use")
    for path in printed_paths:
        pages = read_pdf_pages(path)
        # A page of cards has its advice in the margin.
        card_indexes = [index for index, page in enumerate(pages) if card_advice in page]
        assert_text_within_margins(path, "letter", card_indexes)
        assert padding_subtitle not in " ".join(pages), f"a sheet ran over its page in {path}"
