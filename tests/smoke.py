"""Run each command once, on any platform. This script needs no test dependencies."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import urlopen

import pypdfium2

PROGRAM = [sys.executable, "-m", "tinkerpress"]
EXAMPLE_CAMPAIGN = Path(__file__).resolve().parent.parent / "examples/undermarket"
COMMAND_LINES = """
init game
check --campaign game
odds gurps --skill 14 --price 2000
draw --campaign game
gadget
cards --random 2 -o cards.pdf
book riveted --booklet -o booklet.pdf
tables -o tables
export --to foundry -o ideas.json
check --words ideas.json
sheets gurps --fillable --inventor Łucja -o sheet.pdf
sheets gurps --inventor Ζωή -o sheet.pdf
kit mad-science --players 1 -o kit
"""


def run_command(directory, *arguments):
    print("tinkerpress", *map(ascii, arguments), flush=True)
    result = subprocess.run(
        [*PROGRAM, *arguments], cwd=directory, capture_output=True, encoding="utf-8"
    )
    assert result.returncode == 0 and result.stdout, result.stderr


def extract_pdf_text(path):
    with pypdfium2.PdfDocument(path) as pdf:
        return " ".join(page.get_textpage().get_text_range() for page in pdf)


def fetch_preview(directory):
    command = [*PROGRAM, "serve", "--port", "0", "--campaign", EXAMPLE_CAMPAIGN]
    with subprocess.Popen(
        command, cwd=directory, stdout=subprocess.PIPE, encoding="utf-8"
    ) as server:
        try:
            matches = (re.search(r"http\S+/", line) for line in server.stdout)
            url = next(filter(None, matches))[0]
            return urlopen(url).read()
        finally:
            server.terminate()


def main(directory):
    for line in COMMAND_LINES.strip().splitlines():
        run_command(directory, *line.split())
    assert "Ζωή" in extract_pdf_text(directory / "sheet.pdf")
    assert "Mad Science" in extract_pdf_text(directory / "kit/players.pdf")
    for _ in range(2):
        run_command(directory, "build", "--campaign", str(EXAMPLE_CAMPAIGN), "-o", "site")
    assert "Undermarket" in extract_pdf_text(next(directory.glob("site/pdf/rulebook-*.pdf")))
    assert b"Undermarket" in fetch_preview(directory)
    print("Every command works.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        main(Path(temporary_directory))
