"""Helpers that run commands and read their output."""

import html
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner
from tinkerpress.cli import main

ROOT = Path(__file__).parent.parent
PROGRAM = Path(sys.executable).with_name("tinkerpress")
IMAGE = (ROOT / "examples/undermarket/pictures/map.png").read_bytes()


def invoke_command(command_line, *arguments):
    return CliRunner().invoke(
        main, [*shlex.split(command_line), *map(str, arguments)], catch_exceptions=False
    )


def run_command(command_line, *arguments):
    """Return the stdout of a command, asserting success and no warnings on stderr."""
    result = invoke_command(command_line, *arguments)
    # An export to stdout prints its summary on stderr.
    warnings = re.sub(r"\AWithheld from players:\n(?:  .*\n)+", "", result.stderr)
    assert (result.exit_code, warnings) == (0, ""), result.stderr
    return result.stdout


def run_failing_command(command_line, *arguments):
    """Return the stderr of a command, asserting a non-zero exit status."""
    result = invoke_command(command_line, *arguments)
    assert result.exit_code != 0
    return result.stderr


def run_json_command(command_line, *arguments):
    return json.loads(run_command(command_line, *arguments, "--json"))


def run_subprocess(*args, program=PROGRAM, **options):
    result = subprocess.run([program, *args], capture_output=True, text=True, **options)
    assert (result.returncode, result.stderr) == (0, ""), result.stderr
    return result.stdout


def write_test_file(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read_directory(directory):
    files = (path for path in Path(directory).rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in files}


def read_html_text(path):
    text = re.sub(r"<[^>]*>", " ", Path(path).read_text(encoding="utf-8"))
    return " ".join(html.unescape(text).split())


def read_pdf_pages(path, *options):
    """Return the extracted text of each page of the PDF `path`."""
    text = run_subprocess(*options, path, "-", program="pdftotext")
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]


def read_idea_words(path):
    """Return the Idea words on each page of the PDF `path`, in order."""
    pages = read_pdf_pages(path, "-layout", "-x", "461", "-y", "95", "-W", "150", "-H", "690")
    return [re.findall(r"\d+ · \w+ (\w+)", page) for page in pages]


def list_words():
    """Return the Idea words of the campaign in the working directory."""
    return [word["word"] for word in run_json_command("check")["words"]]
