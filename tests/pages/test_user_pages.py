"""A campaign's pages are read as their editors display them."""

import os
import re
import sys
from pathlib import Path

import pytest
from support import (
    IMAGE,
    read_html_text,
    read_pdf_pages,
    run_command,
    run_failing_command,
    run_json_command,
    write_test_file,
)
from tinkerpress.cli.common import open_site


@pytest.fixture(autouse=True)
def campaign_file(isolated_working_directory):
    write_test_file("campaign.toml", 'systems = ["mad-science"]\n')


def render_html(text, name="page"):
    """Return the HTML of the page `name`, whose Markdown is `text`."""
    write_test_file(f"pages/{name}.md", text)
    body = open_site(None).get_body(name)
    return " ".join((body.lead + body.html).split())


def read_title(text):
    write_test_file("pages/page.md", text)
    return open_site(None).pages.all["page"].prose.title


@pytest.mark.parametrize("header", ["---\ndraft: [true\n---\n", "---\ndraft: true\n"])
def test_invalid_front_matter_is_an_error(header):
    write_test_file("pages/a.md", f"{header}# A\n")
    assert re.search(r"a.md, line \d: The properties", run_failing_command("build --no-pdf"))


@pytest.mark.parametrize(
    "text",
    [
        "---\ntitle: Tin Row %%x%%\ndraft: false\ngm: Alice\n---\nSmiths.",
        "---\ntags: [place]\n---\n# Tin Row\nSmiths.",
        "#\xa0Tin Row\n\nSmiths.",
        "![A map](map.png)\n# Tin Row\nSmiths.",
        "![[map.png]]\n\n# Tin Row\nSmiths.\n# More",
        "#place\n\n# Tin Row\nSmiths.",
        "Tin Row\n===\nSmiths.",
    ],
)
def test_title_is_found(text):
    write_test_file("pages/map.png", IMAGE)
    assert read_title(text) == "Tin Row"
    assert render_html(text).startswith("<p>Smiths.</p>") and "tags" not in render_html(text)
    assert ("<img" in render_html(text)) == ("map.png" in text)


def test_headings_get_ids_and_levels():
    page = render_html("# A\n\n## 3D printing\n## 2. Tests\n##### かぎ\n## かき\n[a](#3d-printing)")
    headings = re.findall(r'<h(\d) id="(.*?)"', page)
    assert headings == [("2", "3d-printing"), ("2", "tests"), ("3", "かぎ"), ("2", "かき")]


def test_similar_file_names_get_distinct_urls():
    names = ["かぎ", "かき", "мой", "мои", "C++", "C", "🔥", "💧"]
    for name in names:
        write_test_file(f"pages/{name}.md", f"# {name}\n")
    links = re.findall(
        r'href="(.*?).html"', render_html(" ".join(f"[a]({name}.md)" for name in names))
    )
    assert links[:6] == ["かぎ", "かき", "мой", "мои", "c-2", "c"]
    pages = open_site(None).pages.all
    assert [pages[link].prose.title for link in links] == names


def test_obsidian_syntax_is_rendered():
    write_test_file(
        "pages/places/Salt Pan.md", "---\naliases: [The Pan]\n---\n# Salt Pan\n## The Well\n"
    )
    write_test_file("attachments/Map 2.PNG", IMAGE)
    page = render_html(
        "# A\n\n[[salt pan|the pans]], [[The Pan#The Well]], [[Salt Pan#^a1]], [[Nobody]].\n\n"
        "![[map 2.png|300]]\n\n> [!tip] Mind the *crust*\n> It ==breaks==.[^1] ^a1\n\n"
        "- [ ] Rope\n\n| A |\n|-|\n| [[Salt Pan\\|here]]<br>b |\n\n[^1]: Often."
    )
    for expected in (
        '<a href="places/salt-pan.html">the pans</a>',
        '<a href="places/salt-pan.html#the-well">The Pan › The Well</a>',
        '<a href="places/salt-pan.html">Salt Pan</a>, <a >Nobody</a>',
        'alt="A picture"',
        '"callout"> <p class="callout-title">Mind the <em>crust</em></p> <p>It <mark>breaks</mark>',
        "<li>☐ Rope",
        '<a href="places/salt-pan.html">here</a><br',
        '<li id="note.1"><p>Often.',
    ):
        assert expected in page
    assert "^" not in page and "[[Nobody]] is plain text" in run_command("check")


def test_homebrewery_and_foundry_syntax_is_rendered():
    write_test_file(
        "pages/page.md",
        "```metadata\ntitle: x\n```\n\n<style>\n.page { color: red }\n</style>\n\n# Kit\n\n"
        "{{monster,frame\n## Crab\n**Speed** :: {{pen,color:red slow}}\n:\n"
        "{{wide\nIt nips.\n}}\n}}\n"
        "\\column\n\nA lab is {{mad-science.lab.cost}}.\n{width:50%}\n\n"
        "Ask @UUID[Actor.x1]{Bram} for [[/r 2d6]].\n\n"
        "{{pageNumber,auto}}\n{{footnote Kit}}\n\\page\n",
    )
    run_command("build --no-pdf")
    assert "Crab Speed slow It nips. A lab is 10,000. Ask Bram for 2d6." in read_html_text(
        "site/page.html"
    )
    assert not re.search(r"[{}\\]|metadata|color", read_html_text("site/page.html"))


@pytest.mark.parametrize(
    "destination", ["map (1).png", "<map (1).png>", "map%20(1).png", "MAP (1).png"]
)
def test_image_is_found_by_name(destination):
    write_test_file("pages/map (1).png", IMAGE)
    assert '<img src="pictures/' in render_html(f'![A map]({destination} "Ours")')


@pytest.mark.parametrize("destination", ["a.png", "//[a.png", "x" * 300 + ".png", "a%00.png"])
def test_missing_image_becomes_text(destination):
    assert render_html(f"# A\n\n![A map]({destination})") == "<p>A map</p>"
    assert re.search("page.md, line 3: The image .* is left out", run_command("check"))


def test_dead_links_become_text_and_remote_images_become_links():
    write_test_file("pages/yard.md", "# Yard\n\n## Old gate (Y2)\n")
    page = render_html(
        "[logs](logs/) [gears](app://obsidian.md/gears) [deed](deed.pdf) [[yard#Old gate]] "
        "[odds](mad-science/odds.md#nowhere) ![film](https://example.org/a) "
        "[![film](https://example.org/b)](yard.md)"
    )
    assert re.findall("<a (.*?)>(.*?)</a>", page) == [
        *(("", text) for text in ("logs", "gears", "deed")),
        ('href="yard.html"', "yard › Old gate"),
        ('href="mad-science/odds.html"', "odds"),
        ('href="https://example.org/a"', "film"),
        ('href="yard.html"', "film"),
    ]
    assert run_command("check").count("page.md, line 1: The") == 7
    write_test_file("pages/page.md", "[a](mad-science/ods.md)")
    assert "Did you mean mad-science/odds.md?" in run_command("check")


def test_page_links_to_pdfs_and_public_inventions():
    write_test_file("campaign.toml", 'systems = ["d20"]\npaper = "letter"\ninventions = ["i.csv"]')
    write_test_file("i.csv", "Name,Hidden\nSteam Kite,\nDoom,yes\n")
    links = "[a](../pdf/d20-sheet-a4.pdf) [[rulebook.pdf]] [[Steam Kite]] [a](<Steam Kite.md>)"
    write_test_file("pages/town/a.md", f"{links} [[Doom]]")
    kite = ["../inventions/steam-kite.html"] * 2
    pdfs = ["../pdf/d20-sheet-a4.pdf", "../pdf/rulebook-letter.pdf"]
    for with_pdfs, expected in ((True, pdfs + kite), (False, kite)):
        lead = open_site(None, with_pdfs).get_body("town/a").lead
        assert re.findall('href="(.*?)"', lead) == expected


def test_plugin_code_is_dropped():
    page = render_html(
        "# `=this.file.name`\n\nA `$=dv.view(1)` `INPUT[number:a]`<% tp.date.now() %>\n\n"
        "`VIEW[{a}]`\n\nRoll `dice: 2d6`, not `=SUM(A1)`.\n\n```dataview\nLIST\n```\n\n"
        "```statblock\nhp: 4\n```\n\n```python\nkept\n```"
    )
    text = " ".join(re.sub("<.*?>", "", page).split())
    assert text == "A Roll 2d6, not =SUM(A1). kept" and open_site(None).pages.all["page"].title
    assert re.search("page.md, line 1: Dropped .* code for Obsidian plug-ins", run_command("check"))


def test_line_breaks_are_kept_unless_prose_is_wrapped():
    assert render_html("Race: Elf\nClass: Bard") == "<p>Race: Elf<br> Class: Bard</p>"
    assert "<br" not in render_html("The barge leaves at dawn and " * 3 + "\nreturns at dusk.")


def test_admonition_fence_is_a_callout():
    page = render_html("```ad-tip\ntitle: Tides\nicon: water\n\n| A |\n|-|\n| **low** |\n```")
    assert page.startswith('<blockquote class="callout"> <p class="callout-title">Tides</p>')
    assert "<td><strong>low</strong></td>" in page and "water" not in page


def test_wikilink_alias_does_not_split_a_table_cell():
    page = render_html("| A | B |\n|-|-|\n| See [[page|this]] now | Two |")
    assert '<td>See <a href="page.html">this</a> now</td> <td>Two</td>' in page


def test_pages_sort_naturally():
    for name in ("Chapter 10", "chapter 3", "Chapter 2"):
        write_test_file(f"pages/{name}.md", "")
    assert open_site(None).pages.user_page_names == ["chapter-2", "chapter-3", "chapter-10"]


def test_page_names_are_valid_and_distinct_on_windows():
    for name in ("Aux", "aux-2", "COM1/a", "Gear™", "Geartm", "Map", "map"):
        write_test_file(f"pages/{name}.md", f"# {name}")
    pages = open_site(None).pages
    assert len({name.upper() for name in pages.user_page_names}) == len(
        list(Path("pages").rglob("*.md"))
    )
    assert pages.all["aux-2"].title == "aux-2" and pages.all["aux-2-2"].title == "Aux"
    assert "com1-2/a" in pages.user_page_names


@pytest.mark.skipif(sys.platform != "linux", reason="Other file systems reject such a name.")
def test_undecodable_file_name_is_reported():
    for name in (b"pages/_caf\xe9.md", b"pages/caf\xe9.txt", b"caf\xe9.md"):
        write_test_file(os.fsdecode(name), "")
    assert "caf\\xe9.txt" in run_command("check")
    write_test_file(os.fsdecode(b"pages/caf\xe9.md"), "")
    assert "caf\\xe9.md: The name of this file" in run_failing_command("build --no-pdf")


@pytest.mark.slow
def test_repeated_table_is_printed_once_and_limited():
    block = "```table\nmad-science/results\n```\n"
    assert render_html(block * 300).count("<table") == 300
    run_command("book -o book.pdf")
    assert " ".join(read_pdf_pages("book.pdf")).count("Two copies") < 20
    write_test_file("pages/page.md", block * 501)
    assert "over 500 table and diagram blocks" in run_failing_command("check")


def test_campaign_is_found_from_a_subdirectory():
    write_test_file("pages/town/a.md", "[a](nowhere.md)")
    os.chdir("pages/town")
    assert "leads to no page" in run_command("check")
    write_test_file("a.md", "# A")
    run_command("build --no-pdf")
    assert Path("../../site/town/a.html").exists() and not Path("site").exists()


def test_unused_files_and_rules_get_remarks():
    write_test_file(
        "campaign.toml", 'systems = ["d20"]\nwords = "list.md"\n[riveted]\ncurrency = "£"\n'
    )
    for name in ("lore.md", "README.md", "list.md", "pages/lore.txt"):
        write_test_file(name, "- Cog\n- Rod\n")
    remarks = run_json_command("check")["remarks"]
    assert [(Path(r["file"]).name, r["line"]) for r in remarks] == [
        ("campaign.toml", 3),
        ("lore.md", None),
        ("lore.txt", None),
    ]
    assert run_command("build --no-pdf").count(" nothing") == 3


@pytest.mark.parametrize("unit", ["[[", "@a[", "![", "^[", "[`]`", "> [!a"])
def test_too_many_open_brackets_are_an_error(unit):
    write_test_file("campaign.toml", "")
    write_test_file("pages/a.md", f"# Title\n\n%%\nA comment\n%%\n\n{unit * 20_000}")
    assert "a.md, line 7: This paragraph has over 20 square brackets open" in run_failing_command(
        "check"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x" * 60_000, "over 2,000 characters without a space"),
        ("```\n" + "ж" * 60_000, "over 2,000 characters without a space"),
        ("[a] " * 5000 + "\n\n[a]: https://example.org/" + "x" * 5000, "total over 2 MB"),
        ("> " * 150 + "Deep", "nested too deeply"),
    ],
    ids=["text", "code", "links", "depth"],
)
def test_page_over_a_limit_is_an_error(text, message):
    write_test_file("campaign.toml", "")
    write_test_file("pages/a.md", f"# Title\n\n{'歯車' * 2000}\n\n{text}")
    assert re.search(f"a.md, line 5: .*{message}", run_failing_command("check"))


def test_closed_brackets_are_not_limited():
    write_test_file("campaign.toml", "")
    write_test_file("pages/a.md", "[[index]] [a [b]] \\[ `[` " * 200)
    assert "No problems" in run_command("check")


@pytest.mark.parametrize("directory", ["pages", "tables"])
def test_output_directory_cannot_contain_sources(directory):
    write_test_file("campaign.toml", 'inventions = ["tables/ours.csv"]')
    write_test_file("tables/ours.csv", "Name,Secret\nKey,QUOKKA\n")
    write_test_file("pages/_plans.md", "QUOKKA")
    assert "The output directory contains" in run_failing_command(
        f"build --no-pdf --force -o {directory}"
    )


def test_identical_remarks_on_one_line_are_reported_once():
    write_test_file("pages/page.md", "[[Nobody]] met [[Nobody]].\n\n[[Nobody]] left.\n")
    assert re.findall(r"line (\d): \[\[Nobody", run_command("check")) == ["1", "3"]


def test_home_page_lists_pages_by_directory():
    for name in ("World/Old_Towns/Ashby", "World/People/Orin", "World/People/Phu", "Lore"):
        write_test_file(f"pages/{name}.md", "Text.")
    page = open_site(None).get_body("index").html
    labels = re.findall(r">(Lore|Old Towns|Ashby|People|Orin|Phu)</(h3|a)>", page)
    assert [f"{tag} {text}" for text, tag in labels] == (
        ["a Lore", "h3 Old Towns", "a Ashby", "h3 People", "a Orin", "a Phu"]
    )
