"""Secrets in pages are withheld or are an error, and the public text around them is unchanged."""

import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import (
    IMAGE,
    read_directory,
    read_pdf_pages,
    run_command,
    run_failing_command,
    write_test_file,
)
from tinkerpress.campaign.loader import load_campaign
from tinkerpress.cli.common import open_site
from tinkerpress.pages.validation import find_page_errors
from tinkerpress.site.builder import Site

SETTINGS = 'systems = ["riveted"]\n'
# Blocks that are withheld whole, and that cover nothing after them.
SECRET_BLOCKS = [
    "%%QUOKKA%%",
    "%%\nQUOKKA\n\n## QUOKKA\n```\n%%",
    "<!-- QUOKKA -->",
    "<!--\n\n![QUOKKA](no-such.png) [[QUOKKA]] {{ gurps.quokka }}\n\n-->",
    "[//]: # (QUOKKA)",
    "||QUOKKA|| >!QUOKKA!< [spoiler]QUOKKA\n\nQUOKKA[/spoiler]",
    "(GM: QUOKKA (QUOKKA)) [secret:: [[QUOKKA]] QUOKKA]",
    "secret:: QUOKKA",
    "**GM note:** QUOKKA\nQUOKKA",
    "GM note: the culprits are:\n\n- QUOKKA\n\n- QUOKKA",
    "GM only: he says:\n\n> QUOKKA",
    "GM only: the prices are:\n\n| QUOKKA |\n|-|",
    "- **Secret**: QUOKKA\n  - QUOKKA",
    "- GM notes:\n- QUOKKA",
    "QUOKKA #gm-only",
    "QUOKKA\nGM note: QUOKKA #draft",
    "> GM note: QUOKKA\n:::\nQUOKKA",
    "**GM:** QUOKKA",
    "| GM notes | Secret |\n|-|-|\n| QUOKKA \\| QUOKKA | QUOKKA |",
    "{% comment %}QUOKKA{% endcomment %}",
    "> [!secret]\n> QUOKKA",
    "> [!SECRET]+ QUOKKA\nQUOKKA\n>\n> > [!note] QUOKKA",
    ">[!gm-note] QUOKKA",
    "> [!warning]- GM only\n> QUOKKA",
    "> [!note|secret]\n> QUOKKA",
    "\t> [!secret]\n\t> QUOKKA",
    "> [!secret]\n> See[^x].\n\n[^x]: QUOKKA[^y]\n\n[^y]: QUOKKA",
    "<section id='secret-a1' class='secret'>\n\nQUOKKA<section>a</section>QUOKKA\n\n</section>",
    '<DIV\n class="wide gm-only"><!-- </div> -->QUOKKA</DIV>',
    "<span hidden>QUOKKA</span>",
    '<p style="display: none">QUOKKA</p>',
    "<details><summary><b>GM notes</b></summary>QUOKKA</details>",
    "{{secret\nQUOKKA\n{{note\nQUOKKA\n}}\nQUOKKA\n}}",
    "{{secret QUOKKA}}",
    "::: secret\nQUOKKA\n\nQUOKKA\n:::",
    "::: secret\n::: note\nQUOKKA\n:::\nQUOKKA\n:::",
    '!!! secret "QUOKKA"\n\n    QUOKKA\n\n\n    QUOKKA',
    "```ad-secret\nQUOKKA\n```",
    "```secret\nQUOKKA\n```",
    "```ad-note\ncollapse: open\ntitle: GM only\nQUOKKA\n```",
]
# Secrets that share a block or a section with public text.
MIXED_BLOCKS = [
    "Tides\nsecret:: QUOKKA",
    "- **Odo** rules. **Secret:** QUOKKA.\n- Tides",
    "**DM only**\n\nQUOKKA\n\n## Tides",
    "## GM info\nQUOKKA\n\n### QUOKKA\n\n## Tides",
    "## The cargo (secret)\nQUOKKA\n## Tides",
    "- Secret: QUOKKA\n  ## GM only\n\nQUOKKA\n\n## Tides",
    "- ## GM only\n\nQUOKKA\n\n## Tides",
    "| Who | GM notes | Secret |\n|-|-|-|\n| Tides | QUOKKA | QUOKKA |\nAl | QUOKKA",
    "| Who | Secret | Job |\n|-|-|-|\n| Tides | a | b |\n| a|b | QUOKKA | c |",
    "| Tides | Secret |\n|-|-|\n| a | b |\n\n| c | QUOKKA |",
    "| Who | Notes |\n|-|-|\n| Tides ||QUOKKA|| | GM only: QUOKKA |\n| QUOKKA | #secret |",
    "| Who | Secret |\n|-|-|\n| [[Odo|Tides]] | QUOKKA |",
    "Tides\n\n| Who | Secret |\n|-|\n| Odo | QUOKKA |",
    "> [!note] Tides\n> > [!dm]\n> > QUOKKA",
    "> [!note] Tides\n> [!secret] QUOKKA\n>\n> QUOKKA",
    "> [!note] Tides\n> GM note: QUOKKA",
    "- Tides\n  > [!secret]\n  > QUOKKA",
    "````ad-note\nTides %%QUOKKA%%\n```ad-gm\nQUOKKA\n```\n````",
    "[Tides][map][^a]\n\n## GM only\n\n[map]: https://QUOKKA.example\n\n[^a]: QUOKKA\n\n## Fares",
]
AMBIGUOUS_BLOCKS = [
    "## Nur für den Spielleiter\n\nQUOKKA\n\n## Tides",
    "## Notes du MJ\n\nQUOKKA\n\n## Tides",
    "## Cellar (secret door)\n\nQUOKKA\n\n## Tides",
    "**Geheimnisse**\n\nQUOKKA\n\n## Tides",
    "GM notes\n\nQUOKKA\n\n## Tides",
    "GM: QUOKKA\nAda: I open it.",
    "> [!geheim]\n> QUOKKA",
    "> [!note] Secretos\n> QUOKKA",
    "| Tides | Versteckt |\n|-|-|\n| QUOKKA | ja |",
    "| Odo | Mayor |\n|-|-|\n| Secret | QUOKKA |",
    "| Odo | Mayor |\n|-|-|\n| **GM only** | |\n| QUOKKA | QUOKKA |",
    "| A | B | C | D | Secret |\n|-|-|-|-|-|\n| Odo ||40|| QUOKKA |",
    "<!-- gm-only -->\nQUOKKA\n<!-- /gm-only -->",
    "%% GM start %%\nQUOKKA\n%% GM end %%",
    "%%QUOKKA\n\nQUOKKA",
    "```\ncode\n\n## GM only\n\nQUOKKA",
    '<section class="secret">QUOKKA\n\nQUOKKA',
]


@pytest.fixture(autouse=True)
def campaign_file(isolated_working_directory):
    write_test_file("campaign.toml", SETTINGS)


def render_page(text):
    """Return the HTML of a page with the Markdown `text`, and the redactor that read it."""
    directory = write_test_file("pages/page.md", text).parent.parent
    site = Site(load_campaign(directory, []))
    assert list(find_page_errors(site.pages)) == []
    body = site.get_body("page")
    return " ".join((body.lead + body.html).split()), site.campaign.redactors.pages


def answer_labels(key, redactor):
    """List every ambiguous label of `redactor` under the `key` "hide" or "show"."""
    labels = json.dumps(sorted({finding.label for finding in redactor.ambiguous}))
    write_test_file("campaign.toml", f"{SETTINGS}[secrets]\n{key} = {labels}\n")


@pytest.mark.parametrize("block", SECRET_BLOCKS)
def test_secret_block_is_removed_and_recorded(block):
    html, redactor = render_page(f"# Barge\n\nBefore.\n\n{block}\n\nAfter.\n")
    assert html == "<p>Before.</p> <p>After.</p>"
    assert redactor.withheld and not redactor.ambiguous


@pytest.mark.parametrize("block", MIXED_BLOCKS)
def test_public_part_of_block_remains(block):
    html, redactor = render_page(f"# Barge\n\nBefore.\n\n{block}\n\nAfter.\n")
    assert "quokka" not in html.lower() and not redactor.ambiguous
    assert "Before." in html and "Tides" in html and "After." in html


@pytest.mark.parametrize("block", AMBIGUOUS_BLOCKS)
def test_ambiguous_block_needs_one_answer(block):
    text = f"# Barge\n\nBefore.\n\n{block}\n"
    html, redactor = render_page(text)
    assert "QUOKKA" not in html and "page.md, line" in run_failing_command("build --no-pdf")
    answer_labels("hide", redactor)
    html, redactor = render_page(text)
    assert "QUOKKA" not in html and "Before." in html and not redactor.ambiguous


def test_shown_labels_are_published_after_one_answer():
    write_test_file(
        "pages/Secrets/Odo.md", "## Geheim\n\nPLUGH\n\n### Cellar (secret door)\n\nHidden: DC 15."
    )
    site = Site(load_campaign(write_test_file("pages/a.md", "").parent.parent, []))
    assert list(find_page_errors(site.pages)) == []
    answer_labels("show", site.campaign.redactors.pages)
    html = open_site(None).get_body("secrets/odo").html
    assert "PLUGH" in html and "Hidden: DC 15." in html


LABELS = st.builds(
    lambda words, space, emphasis, transform: emphasis + transform(space.join(words)) + emphasis,
    st.sampled_from(
        [("GM", "note"), ("GM", "only"), ("Secret",), ("DM", "Wissen"), ("Notes", "du", "MJ")]
    ),
    st.sampled_from([" ", "  ", "\xa0", "-"]),
    st.sampled_from(["", "*", "**", "__", "***", "=="]),
    st.sampled_from([str, str.upper, str.lower]),
)
TEMPLATES = [
    "### {}\n\nQUOKKA\n\n- QUOKKA",
    "{}: QUOKKA",
    "{} : QUOKKA",
    "{} — QUOKKA",
    "{}:\n- QUOKKA",
    "{}: these:\n\n> QUOKKA",
    "({}: QUOKKA)",
    "[{}:: QUOKKA]",
    "> [!note] {}\n> QUOKKA",
    "::: note {}\nQUOKKA\n:::",
    "~~~ad-note\ntitle: {}\nQUOKKA\n~~~",
    "| {} |\n|-|\n| QUOKKA |",
    "<details><summary>{}</summary>\n\nQUOKKA\n\n</details>",
]
PUBLIC_BLOCKS = ["Shown.", "- Shown.", "> Shown.", "| Shown. |\n|-|\n| 1 |", "```\nShown.\n```"]


def nest_block(block, marker):
    """Return `block` inside the quotation or list item that `marker` starts."""
    prefix = marker if marker == "> " else " " * len(marker)
    return marker + block.replace("\n", f"\n{prefix}")


@given(
    LABELS,
    st.sampled_from(TEMPLATES),
    st.lists(st.sampled_from(["> ", "+ ", "1. "]), max_size=3),
    st.sampled_from(PUBLIC_BLOCKS),
    st.sampled_from(PUBLIC_BLOCKS),
)
@settings(max_examples=150)
def test_any_marker_is_withheld_and_neighbours_are_unchanged(
    label, template, containers, before, after
):
    block = template.format(label)
    for container in containers:
        block = nest_block(block, container)
    text = f"# Barge\n\n{before}\n\n{block}\n\n## Next\n\n{after}"
    write_test_file("campaign.toml", SETTINGS)
    html, redactor = render_page(text)
    if redactor.ambiguous:
        assert "QUOKKA" not in html
        answer_labels("hide", redactor)
        html, redactor = render_page(text)
    assert html == render_page(f"# Barge\n\n{before}\n\n## Next\n\n{after}")[0]
    assert redactor.withheld and not redactor.ambiguous


@given(st.lists(st.sampled_from([*SECRET_BLOCKS, *PUBLIC_BLOCKS]), max_size=6))
@settings(max_examples=60)
def test_secret_blocks_in_any_order(blocks):
    html, _ = render_page("\n\nText.\n\n".join(["# Barge", *blocks]))
    assert "QUOKKA" not in html
    assert html.count("Shown.") == sum(block in PUBLIC_BLOCKS for block in blocks)


def test_removal_keeps_tables_code_and_line_numbers():
    html, _ = render_page("| A |\n|-|\n| 1 %%x%% |\n%%x%%\n| 2 |\n\n`%%` and The Secret Door")
    assert "<td>1</td> </tr> <tr> <td>2</td>" in html
    assert "<code>%%</code> and The Secret Door" in html
    html, _ = render_page("- Open\n- GM note: QUOKKA\n\n| Name |\n|---|\n| Odo |\n")
    assert "<li>Open</li> </ul>" in html and "<td>Odo</td>" in html
    _, redactor = render_page("---\ntags: a\n---\n%%\nx\n%%\n```ad-note\ntitle: A\n## Geheim\n```")
    assert [finding.location.line for finding in redactor.ambiguous] == [9]


def test_markers_do_not_apply_in_closed_code():
    html, redactor = render_page("```\nGM note: %%PLUGH%%\n```")
    assert "GM note: %%PLUGH%%" in html and not redactor.ambiguous


def test_running_prose_needs_no_answer():
    text = "Ask the GM before you open the secret door. The Hidden Blade is yours."
    html, redactor = render_page(text)
    assert html == f"<p>{text}</p>" and not redactor.ambiguous


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("a", "---\ndraft: true\n---\n"),
        ("a", "\ufeff\r\n---\r\nDraft: 'Yes'  # for now\r\n---\r\n"),
        ("a", "---\npublish: false\n---\n"),
        ("a", "---\nabout: |\n  One\n  ---\ndraft: true\n---\n"),
        ("a", "---\ntags:\n  - place\n  - '#gm-only'\n---\n"),
        ("a", "---\nvisibility: private\n---\n"),
        ("a", "---\ndate: {{date}}\n---\n"),
        ("a", "+++\ndraft = true\n+++\n"),
        ("a", "# GM notes\n"),
        ("a", "# The cargo (GM only)\n"),
        ("a", "# Plans\n#npc #gm-only\n\n"),
        ("_a", ""),
        ("town/_drafts/Secrets", ""),
        (".trash/a", ""),
        ("DM only/a", ""),
    ],
)
def test_secret_page_is_withheld_without_questions(name, header):
    write_test_file(f"pages/{name}.md", f"{header}## Geheim\n\nQUOKKA")
    site = open_site(None)
    assert not site.pages.user_page_names and len(site.campaign.redactors.pages.withheld) == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [("GM Notes 2", ""), ("Secrets", ""), ("GM/Odo", ""), ("a", "---\ngeheim: ja\n---\n")],
)
def test_ambiguous_page_is_an_error(name, text):
    write_test_file(f"pages/{name}.md", text)
    assert "hide = [" in run_failing_command("build --no-pdf")


def test_links_and_embeds_reveal_nothing_of_withheld_text():
    write_test_file("pages/_QUOKKA/Odo.md", "---\naliases: [QUOKKA alias]\n---\n## QUOKKA\n")
    write_test_file("pages/Town.md", "Open.\n\n## GM only\n\n### QUOKKA\n\n![[map.png]]")
    write_test_file("pages/map.png", IMAGE)
    links = "[[_QUOKKA/Odo#QUOKKA]] [[Town#QUOKKA]] ![[Town#QUOKKA]] ![[Odo]] ![[QUOKKA alias]]"
    html, _ = render_page(links)
    assert html == '<p><a >Odo</a> <a href="town.html">Town</a> </p>'
    assert open_site(None).pages.images == {}


@pytest.mark.slow
def test_no_secret_reaches_any_built_file():
    blocks = "\n\nText.\n\n".join([*SECRET_BLOCKS, *MIXED_BLOCKS])
    write_test_file("pages/barge.md", f"# Barge\n\nAt dawn.\n\n{blocks}")
    write_test_file(
        "pages/a.md", "See [[QUOKKA twist|this]], [that](_gm/quokka.md).\n\n![[QUOKKA twist]]"
    )
    write_test_file("pages/QUOKKA twist.md", "---\ndraft: true\n---\nQUOKKA")
    write_test_file("pages/_gm/quokka.md", "QUOKKA")
    run_command("build")
    zipfile.ZipFile("site/site.zip").extractall("site/unzipped")
    for name, data in read_directory("site").items():
        assert b"quokka" not in (name.encode() + data).lower(), name
    book = " ".join(read_pdf_pages("site/pdf/rulebook-a4.pdf"))
    assert "At dawn." in book and "QUOKKA" not in book
