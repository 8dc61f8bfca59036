"""The manual's examples run, and it leaves nothing out."""

import os
import re
import shlex

import pytest
from support import ROOT, run_command, run_json_command, run_subprocess, write_test_file
from tinkerpress.cli import COMMAND_MODULES, main
from tinkerpress.systems import BUILTIN_SYSTEMS

DOCS = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
CAMPAIGN_DOCS = [f"docs/{name}.md" for name in ("campaigns", "house-rules", "inventors")]
COMMANDS = (ROOT / "docs/commands.md").read_text(encoding="utf-8")


def list_code_blocks(path, language):
    matches = re.findall(rf"(?ms)^(`{{3,}}){language}\n(.*?)^\1$", path.read_text(encoding="utf-8"))
    return [text for _, text in matches]


@pytest.mark.parametrize(
    "path", [path for path in DOCS if list_code_blocks(path, "console")], ids=lambda p: p.name
)
def test_console_examples_match_output(path):
    """A line after a command is part of what it prints."""
    for line in "".join(list_code_blocks(path, "console")).splitlines():
        if line.startswith("$ "):
            output = run_command(line.removeprefix("$ tinkerpress "))
            assert output
        else:
            assert line in output


@pytest.mark.parametrize(
    "example", [block for page in CAMPAIGN_DOCS for block in list_code_blocks(ROOT / page, "toml")]
)
def test_campaign_examples_are_valid(example):
    write_test_file("campaign.toml", example)
    write_test_file("pages/labs.md", *list_code_blocks(ROOT / "docs/pages.md", "markdown"))
    assert "labs.html" in run_command("check")


def read_prose(path):
    """Return the text of `path` without its fenced code blocks."""
    return re.sub(r"(?ms)^(`{3,}).*?^\1$", "", path.read_text(encoding="utf-8"))


def list_anchors(path):
    """Return the anchor that GitHub gives each heading of `path`."""
    headings = re.findall(r"(?m)^#+ (.+)$", read_prose(path))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("path", [*DOCS, ROOT / "CHANGELOG.md"], ids=lambda path: path.name)
def test_links_and_anchors_resolve(path):
    text = re.sub(r"`.*?`", "", read_prose(path))
    for file_name, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", text):
        target = path.parent / file_name if file_name else path
        assert target.exists(), file_name
        assert not anchor or anchor in list_anchors(target), f"{file_name}#{anchor}"


def test_readme_links_every_page():
    readme = read_prose(ROOT / "README.md")
    assert [path.name for path in DOCS[1:] if f"(docs/{path.name})" not in readme] == []


@pytest.mark.parametrize("page", ["architecture.md", "pdf-engine.md"])
def test_source_paths_exist(page):
    paths = re.findall(
        r"`((?:content|templates)/[\w./-]*|\w+/[\w/]+\.py)`", read_prose(ROOT / "docs" / page)
    )
    assert paths
    for path in paths:
        directory, _, rest = path.partition("/")
        package_path = f"{directory}/tinkerpress_{directory}/{rest}"
        candidates = [path, package_path, f"generator/tinkerpress/{path}"]
        assert any((ROOT / candidate).exists() for candidate in candidates), path


@pytest.mark.parametrize("name", COMMAND_MODULES)
def test_every_command_option_is_documented(name):
    assert f"\n## {name}\n" in COMMANDS
    parameters = main.get_command(None, name).params
    flags = [flag for parameter in parameters for flag in parameter.opts]
    assert [flag for flag in flags if flag.startswith("-") and f"`{flag}" not in COMMANDS] == []


@pytest.mark.parametrize("name", COMMAND_MODULES)
def test_help_has_a_working_example(name):
    example = shlex.split(run_command(f"{name} --help").partition("Example: tinkerpress ")[2])
    assert example[0] == name
    with main.get_command(None, name).make_context(name, example[1:]) as context:
        assert context.params


@pytest.mark.parametrize("system", BUILTIN_SYSTEMS)
def test_every_option_and_key_is_documented(system):
    example = re.search(rf"\$ tinkerpress (odds {system} .*?)( --json)?\n", COMMANDS)[1]
    for option in set(re.findall(r"(?m)^  (--[\w-]+)", run_command(f"odds {system} --help"))):
        assert option in COMMANDS
    assert run_command(run_command(f"odds {system} --help").partition("Example: tinkerpress ")[2])
    for key in run_json_command(example).keys() - {"system"}:
        assert f"`{key}`" in COMMANDS


def test_changelog_has_current_version():
    assert f"## {run_command('--version').split()[1]}\n" in (ROOT / "CHANGELOG.md").read_text()


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("sh", "sheets"), ("odds gu", "gurps"), ("odds gurps --work", "--working-model")],
)
def test_shell_completion(typed, offered):
    words = {"COMP_WORDS": f"tinkerpress {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert f"plain,{offered}\n" in run_subprocess(
        env=os.environ | words | {"_TINKERPRESS_COMPLETE": "bash_complete"}
    )


def test_first_game_night_snippets_are_valid():
    guide = (ROOT / "docs/first-game-night.md").read_text(encoding="utf-8")
    lines = [shlex.split(line) for line in re.findall(r"pixi run tinkerpress ([^`\n]+)", guide)]
    assert len(lines) > 5
    for name, *arguments in lines:
        with main.get_command(None, name).make_context(name, arguments) as context:
            assert context.params
