"""Measure the text on the pages of a PDF."""

import re
from collections import Counter
from html import unescape

from support import read_pdf_pages, run_subprocess

MM = 72 / 25.4
PAPER_SIZES = {"a4": (595, 842), "letter": (612, 792)}


def read_word_boxes(path):
    """Return, for each page, every word's left, top, right and bottom, and its text."""
    pages = run_subprocess("-bbox", path, "-", program="pdftotext").split("<page ")[1:]
    word = r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)<'
    return [[(*map(float, w[:4]), w[4]) for w in re.findall(word, page)] for page in pages]


def count_font_sizes(path, *options):
    """Return the number of characters at each font size, in points."""
    text = run_subprocess(
        "-xml", "-i", "-stdout", "-zoom", "3", *options, path, program="pdftohtml"
    )
    sizes = dict(re.findall(r'<fontspec id="(\d+)" size="(\d+)"', text))
    counts = Counter()
    for font, run in re.findall(r'<text [^>]*font="(\d+)">(.*?)</text>', text):
        counts[int(sizes[font]) / 3] += len("".join(unescape(re.sub("<.*?>", "", run)).split()))
    return +counts


def find_min_font_size(path):
    return min(count_font_sizes(path))


def list_fonts(path):
    return [line.split() for line in run_subprocess(path, program="pdffonts").splitlines()[2:]]


def assert_text_within_margins(path, paper, unframed_indexes=()):
    """Assert that no word overlaps another, leaves the frame or is in the unprintable margin.

    The pages at `unframed_indexes` are checked only for overlaps.
    """
    width, height = PAPER_SIZES[paper]
    frame_margin = (width - 189 * MM) / 2
    pages = read_word_boxes(path)
    assert any(pages), path
    for index, words in enumerate(pages):
        words.sort(key=lambda word: word[1])
        midlines = [
            (left + 1, top + (bottom - top) / 2, right - 1, text)
            for left, top, right, bottom, text in words
        ]
        for n, (left, middle, right, text) in enumerate(midlines):
            for other in midlines[n + 1 : n + 40]:
                is_separate = abs(other[1] - middle) > 5 or other[0] >= right or other[2] <= left
                assert is_separate, (path, text, other[3])
        for left, top, right, bottom, text in () if index in unframed_indexes else words:
            assert min(top, height - bottom) >= 9 * MM, (path, text)
            assert min(left, width - right) >= frame_margin - 1, (path, text)


def read_secret_dice(path):
    """Return the pre-rolled dice on each GM page."""
    pages = [page for page in read_pdf_pages(path, "-layout") if "Silent" in page]
    boxes = [page.partition("before play.")[2].partition("GURPS")[0] for page in pages]
    return [[int(word) for word in text.split() if word.isdigit()] for text in boxes]
