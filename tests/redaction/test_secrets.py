"""Every kind of secret gets a marker word, and every output is searched for the markers."""

import io
import zipfile
from pathlib import Path

import pikepdf
import pypdfium2
import pytest
from pdf_forms import fill_with_pdfium
from PIL import Image
from support import read_directory, run_subprocess, write_test_file

# One unbroken word each, so that neither wrapping nor a URL slug can alter it.
GM_MARKERS = ["hushsecret", "hushhidden", "hushcolumn", "hushbug"]
OTHER_MARKERS = [
    *("hushheading", "hushinventor", "hushdoes", "hushpicture", "hushcomment"),
    *("hushpage", "hushnote", "hushprompt"),
]
PUBLIC_NAME = "Fogkettle"


def extract_text(name, data):
    """Return all text in the file `name`, including archives and PDF metadata, in lower case."""
    parts = [name, data.decode("latin-1")]
    if name.endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts += [extract_text(inner, archive.read(inner)) for inner in archive.namelist()]
    elif name.endswith(".pdf"):
        parts += [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data)]
        with pikepdf.open(io.BytesIO(data)) as pdf:
            # Bookmarks, fields, alternative text and metadata.
            plain = [item for item in pdf.objects if isinstance(item, pikepdf.Dictionary)]
            parts += [item.to_json().decode() for item in plain]
    return "\n".join(parts).lower()


def find_leaks(text):
    return [word for word in (*GM_MARKERS, *OTHER_MARKERS) if word in text]


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    directory = tmp_path_factory.mktemp("secrets")
    write_test_file(
        directory / "campaign.toml",
        'systems = ["gurps"]\nwords = "words.csv"\ninventions = ["ours.csv", "back"]\n'
        '[prompts]\nDrawbacks = "drawbacks.txt"\n[inventors.Ada.gurps]\nskill = 15\n',
    )
    write_test_file(
        directory / "words.csv", "Word,Notes\n" + "".join(f"{w},hushnote\n" for w in "ABCDEFGH")
    )
    write_test_file(directory / "drawbacks.txt", "It find_leaks. %%hushprompt%%\nIt hums.\n")
    Image.new("RGB", (40, 30), "red").save(directory / "hushpicture.png")
    write_test_file(
        directory / "ours.csv",
        "Name,System,Inventor,Does,Picture,Secret,Hidden,Hushheading\n"
        f"{PUBLIC_NAME},gurps,Ada,Boils. %%hushcomment%%,,Hushsecret,,Hushcolumn\n"
        "Hushhidden,gurps,Ada,Hushdoes,hushpicture.png,,yes,\n"
        "Hushhidden two,gurps,Hushinventor,,,,yes,\n",
    )
    (directory / "back").mkdir()
    run_subprocess(
        "sheets", "gurps", "--fillable", "--count", "2", "-o", "back/a.pdf", cwd=directory
    )
    fill_with_pdfium(directory / "back/a.pdf", {".name": "Lamp"})
    bugs = {".name": "Lamp", ".major-1": "Hushbug", "_2.name": "Hushpage", "_2.minor-1": "Hushbug"}
    fill_with_pdfium(directory / "back/a-gm.pdf", bugs)
    output_directory = tmp_path_factory.mktemp("outputs")
    commands = [
        "build -o site",
        "cards -o cards.pdf",
        "cards --random 9 -o loot.pdf",
        "kit --players 1 -o kit",
        "sheets gurps --party --backs -o sheets.pdf",
        *(f"export --inventions --to {to} -o all.{to}" for to in ("csv", "markdown", "foundry")),
        *(f"export --to {to} -o words.{to}" for to in ("csv", "markdown", "foundry")),
    ]
    for command in commands:
        run_subprocess(*command.split(), "--campaign", directory, cwd=output_directory)
    write_test_file(
        output_directory / "gadgets.json",
        run_subprocess("gadget", "--count", "30", "--json", cwd=directory),
    )
    return {
        name: extract_text(name, data) for name, data in read_directory(output_directory).items()
    }


def is_gm_file(name):
    return name in ("cards-gm.pdf", "kit/gm.pdf", "sheets-gm.pdf")


def test_player_files_contain_no_marker(outputs):
    leaks = {name: find_leaks(text) for name, text in outputs.items() if not is_gm_file(name)}
    assert {name: words for name, words in leaks.items() if words} == {}


def test_text_is_extracted_from_every_file_type(outputs):
    matching_files = {name for name, text in outputs.items() if PUBLIC_NAME.lower() in text}
    assert matching_files >= {
        "cards.pdf",
        "kit/players.pdf",
        "all.csv",
        "all.markdown",
        "all.foundry",
    }
    assert {Path(name).suffix for name in matching_files if name.startswith("site/")} >= {
        ".html",
        ".zip",
    }


@pytest.mark.parametrize("name", ["cards-gm.pdf", "kit/gm.pdf"])
def test_gm_files_contain_every_secret(outputs, name):
    assert [word for word in GM_MARKERS if word not in outputs[name]] == []
