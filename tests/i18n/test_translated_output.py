"""Commands in a language whose catalog changes every message."""

import re
from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path

import pytest
from catalog_support import format_entry, write_translated_campaign
from pdf_forms import fill_with_pdfium
from pypdf import PdfReader
from rolling import press_roller
from support import (
    read_directory,
    read_html_text,
    read_pdf_pages,
    run_command,
    run_json_command,
    write_test_file,
)
from tinkerpress.campaign.language import load_language
from tinkerpress.campaign.loader import load_campaign
from tinkerpress.cli.common import open_site
from tinkerpress.engine.projects import parse_days, parse_number
from tinkerpress.formatting import format_dice, format_money, insert_no_break_spaces
from tinkerpress.i18n import activate_catalog
from tinkerpress.i18n.sorting import get_initial, get_sort_key
from tinkerpress.inventions.catalogue import Invention
from tinkerpress.inventions.drawing_names import select_drawing
from tinkerpress.rendering.messages import extract_messages
from tinkerpress.site.server import Preview
from tinkerpress.words.gadgets import compose_gadget

# Special in HTML, Jinja, Markdown, CSS or JSON.
SYNTAX = '<xmp>&amp;"{{ 7*7 }}{%*[`\\'
ALL_SYSTEMS = 'systems = ["mad-science", "gurps", "riveted", "d20", "single-roll.toml"]\n'


@cache
def format_catalog(suffix):
    """Return entries that append `suffix` to every message that has no context."""
    messages = {each.key: each.forms for _, each in extract_messages() if not each.context}
    return "".join(
        format_entry(forms if forms[1:] else forms[0], *(form + suffix for form in forms))
        for forms in messages.values()
    )


def format_gadget_entries():
    """Return entries in which an article depends on the form, and a name is one compound word."""
    entries = ""
    forms = {each.forms[0] for _, each in extract_messages() if each.context == "gadget name"}
    for index, pattern in enumerate(sorted(forms - {"The {power} {form}"})):
        noun = pattern.split()[-1]
        name = ("Der {power}%s", "Das {power}%s", "El %s {power}")[index % 3] % f"{noun.lower()}ö"
        entries += format_entry(pattern, name, context="gadget name")
    return entries


def list_field_names(path):
    """Return the names without the checksum of the prefilled text, which readers ignore."""
    return {re.sub(r"_[0-9a-f]{8}_", "_", name) for name in PdfReader(path).get_fields()}


def list_anchors(files):
    return {
        name: set(re.findall(rb' (?:id|href|name|src)="[^"?]*', data))
        for name, data in files.items()
        if name.endswith(".html")
    }


@pytest.mark.slow
def test_site_keeps_its_urls_and_shows_translations_as_text():
    run_command("init . --starter single-roll")
    write_translated_campaign(format_catalog(SYNTAX), settings=ALL_SYSTEMS)
    run_command("build --no-pdf --language en -o before")
    run_command("build --no-pdf -o translated")
    run_command("build --no-pdf --language en -o after")
    english, translated = read_directory("before"), read_directory("translated")
    assert read_directory("after") == english
    assert translated.keys() == english.keys()
    english_anchors = list_anchors(english)
    for name, anchors in list_anchors(translated).items():
        assert anchors == english_anchors[name], name
        assert b'<html lang="it"' in translated[name]
        assert b"<xmp>" not in translated[name], name
        assert SYNTAX in read_html_text(f"translated/{name}"), name
    assert [
        name for name in translated if name.endswith(".css") and b"xmp" in translated[name]
    ] == []


@pytest.mark.slow
@pytest.mark.parametrize("system", ["mad-science", "gurps", "riveted", "d20", "single-roll"])
def test_sheet_keeps_its_field_names_and_is_read_in_another_language(system):
    run_command("init . --starter single-roll")
    settings = ALL_SYSTEMS + 'inventions = ["returned-sheets"]'
    write_translated_campaign(format_catalog("’"), settings=settings)
    for name, language in (("before", "en"), ("translated", "it"), ("after", "en")):
        run_command(f"sheets {system} --fillable --seed a --language {language} -o {name}.pdf")
    assert Path("after.pdf").read_bytes() == Path("before.pdf").read_bytes()
    assert read_pdf_pages("translated.pdf") != read_pdf_pages("before.pdf")
    assert PdfReader("translated.pdf").root_object["/Lang"] == "it"
    assert list_field_names("translated.pdf") == list_field_names("before.pdf")
    fill_with_pdfium("translated.pdf", {"name": "Aquilone"})
    Path("translated.pdf").rename("returned-sheets/a.pdf")
    assert "Aquilone" in run_command("export --to csv --inventions --language en")


def test_code_draws_the_same_rows():
    english = run_json_command("draw --seed a")["words"]
    entries = (format_entry(word, f"Z{word[::-1]}", context="Idea word") for word in english)
    write_translated_campaign("".join(entries))
    assert run_json_command("draw --seed a")["words"] == [f"Z{word[::-1]}" for word in english]


@pytest.mark.parametrize(
    "arguments",
    ["single-roll --language en", "--language en single-roll", "single-roll --language=en"],
)
def test_language_option_applies_to_a_custom_system(arguments):
    run_command("init . --starter single-roll")
    expected = run_command("odds single-roll")
    write_translated_campaign(format_catalog("’"), settings=ALL_SYSTEMS)
    assert run_command("odds single-roll") != expected
    assert run_command(f"odds {arguments}") == expected


def test_starter_system_is_added_in_the_language_of_the_campaign():
    entries = format_entry("Bold", 'Molto "audace"', context="starter")
    write_translated_campaign(entries, settings=ALL_SYSTEMS)
    run_command("init . --starter single-roll")
    assert 'Molto "audace"' in run_command("odds single-roll")


@pytest.mark.slow
def test_preview_follows_the_language_and_the_catalog():
    preview = Preview(lambda: open_site(Path()), log=lambda text: None)
    for suffix in ("Ž", "Đ", ""):
        write_translated_campaign(format_catalog(suffix), settings='systems = ["d20"]')
        if not suffix:
            write_test_file("campaign.toml", 'systems = ["d20"]')
        preview.rebuild()
        for path in ("index.html", "d20/index.html", "d20/odds.html", "d20/play.html"):
            page = preview.get_response(path)[1].decode()
            assert set(re.findall("[ŽĐ]", page)) == set(suffix), path


def test_gadget_roller_and_drawing_follow_the_name_pattern(tab):
    write_translated_campaign(format_gadget_entries(), settings='systems = ["riveted"]')
    run_command("build --no-pdf")
    powers, forms, drawbacks = load_campaign(Path(), []).gadget_parts
    gadgets = {
        compose_gadget(power, form, drawbacks[0]).name: form.idea.lower()
        for power, form in product(powers, forms)
    }
    for name, drawing in gadgets.items():
        assert select_drawing(Invention(name)) == drawing
    tab.open(Path("site/roller.html"))
    for _ in range(4):
        assert press_roller(tab, "gadget")[0].removesuffix(":") in gadgets


def test_numbers_money_and_dice_follow_the_catalog():
    entries = format_entry("{count}d{sides}", "{count}W{sides}", context="dice")
    entries += format_entry("{symbol}{amount}", "{amount} {symbol}", context="money")
    activate_catalog(load_language("it", write_test_file("my.po", entries)))
    assert [format_money(amount, "$") for amount in (1500, 2.5)] == ["1.500 $", "2,50 $"]
    assert insert_no_break_spaces(f"{format_dice(2, 6)} Würfel") == "2W6\xa0Würfel"


@pytest.mark.parametrize(
    ("language", "text", "amount", "days"),
    [
        ("it", "1.500", 1500, 1500),
        ("it", "1,500", 1500, None),
        ("en", "1,500", 1500, 1500),
        ("en", "1.500", 1500, None),
        ("en", "2,5", 2.5, 2.5),
        ("en", "1.234,5", 1234.5, 1234.5),
        ("en", "6 Stunden", 6, Fraction(1, 4)),
        ("en", "2 meses", 2, 60),
        ("en", "1,5 Mio. $", 1_500_000, None),
        ("it", "3 giorni", 3, 3),
    ],
)
def test_typed_number_is_read_unless_it_is_ambiguous(language, text, amount, days):
    entries = format_entry(("{count} day", "{count} days"), "{count} giorno", "{count} giorni")
    activate_catalog(load_language(language, write_test_file("my.po", entries)))
    assert (parse_number(text), parse_days(text)) == (amount, days)


def test_ambiguous_number_in_a_returned_file_is_reported():
    write_test_file("campaign.toml", 'inventions = ["sent"]')
    rows = "_system,d20\n_id,a\n_sent,2027-01-08T13:05:00.000Z\nname,Kite\ntotal-days,1.125\n"
    write_test_file("sent/a.csv", f"field,value\n{rows}")
    assert '"1.125" could be thousands or decimals' in run_command("check")
    assert "Days" not in run_command("export --to csv --inventions")


def test_alphabet_decides_the_sort_order():
    (context,) = {each.context for _, each in extract_messages() if "ghijk" in each.forms[0]}
    entries = format_entry(
        "abcdefghijklmnopqrstuvwxyz", "abcdefghijklmnñopqrstuvwxyz", context=context
    )
    activate_catalog(load_language("it", write_test_file("my.po", entries)))
    words = ["Árbol", "asa", "Nuez", "Ñandú", "oro"]
    assert sorted(set(words), key=get_sort_key) == words
    assert "".join(map(get_initial, words)) == "AANÑO"


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "it"])
def test_term_is_renamed_everywhere_and_stays_text(language):
    name = "Aether <xmp>{{7}}*"
    entries = format_catalog("’") if language == "it" else ""
    settings = f'systems = ["mad-science"]\n[terms]\n"Magic-User" = "{name}"\n"Zzz" = "A"'
    write_translated_campaign(entries, language, settings)
    run_command("build --no-pdf")
    run_command("kit -o kit")
    assert name in read_html_text("site/mad-science/index.html")
    assert name in " ".join(read_pdf_pages("kit/players.pdf"))
    texts = {path: read_html_text(path) for path in Path("site").rglob("*.html")}
    texts |= {path: " ".join(read_pdf_pages(path)) for path in Path("kit").glob("*.pdf")}
    texts["odds"] = run_command("odds mad-science --magic-user")
    assert [key for key, text in texts.items() if re.search("(?i)(?<!-)magic.user", text)] == []
    assert 'The term "Zzz" is in no built-in text' in run_command("check")


@pytest.mark.slow
def test_odds_pages_and_reports_have_no_english_separators(chromium):
    run_command("init . --starter single-roll")
    write_translated_campaign("", settings=ALL_SYSTEMS)
    run_command("build --no-pdf")
    texts = {"odds": run_command("odds gurps --skill 14 --price 2000 --budget 150000")}
    for path in Path("site").glob("*/odds.html"):
        chromium.open(path)
        texts[path] = " ".join(chromium.read_lines("main"))
    assert len(texts) == 6
    for name, text in texts.items():
        assert re.search(r"\d,\d\b", text), name
        assert re.findall(r".{0,20}(?:\d,\d{3}|\d\.\d\d?)(?!\d).{0,20}", text) == [], name
