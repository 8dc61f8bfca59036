"""The GitHub workflows, as far as they can run locally. scripts/lint checks their syntax."""

import os
import subprocess
from itertools import product
from pathlib import Path

import pytest
import yaml
from support import (
    PROGRAM,
    ROOT,
    read_directory,
    read_html_text,
    run_command,
    run_failing_command,
    run_subprocess,
    write_test_file,
)
from tinkerpress.systems import BUILTIN_SYSTEMS

WORKFLOW = ".github/workflows/pages.yml"
REPOSITORY_URL = "https://github.com/ada/tinkerpress"


def read_workflow(directory):
    return yaml.safe_load(Path(directory, WORKFLOW).read_text())


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        (f" {REPOSITORY_URL}/ ", REPOSITORY_URL),
        (f"{REPOSITORY_URL}.git", f"{REPOSITORY_URL}.git"),
        (f"{REPOSITORY_URL}?tab=readme-ov-file#manual", REPOSITORY_URL),
        (f"{REPOSITORY_URL}/blob/main/docs/hosting.md", REPOSITORY_URL),
        ("github.com/ada/tinkerpress", REPOSITORY_URL),
        ("https://ada:token@github.com/ada/tinkerpress", REPOSITORY_URL),
        ("git@github.com:ada/tinkerpress.git", f"{REPOSITORY_URL}.git"),
        ("git@github.com:1984/tinkerpress", "https://github.com/1984/tinkerpress"),
        ("ssh://git@github.com:22/ada/tinkerpress", REPOSITORY_URL),
        ("https://git.example.org:8443/a/b/c", "https://git.example.org:8443/a/b/c"),
    ],
)
def test_repository_url_is_normalized(url, expected):
    run_command("init game --github", url)
    assert read_workflow("game")["env"]["TINKERPRESS"] == expected


@pytest.mark.parametrize(
    "url", ["", "tinkerpress", "../a/b", f'{REPOSITORY_URL}"', "github.com/ada"]
)
def test_invalid_url_writes_nothing(url):
    assert "not the address" in run_failing_command("init game --github", url)
    assert read_directory(".") == {}


def test_workflow_can_be_added_to_existing_campaign():
    assert "only the site" in run_command("init game") and not Path("game/.github").exists()
    write_test_file("game/campaign.toml", 'title = "Ours"')
    write_test_file(f"game/{WORKFLOW}", "an older one")
    assert "--force" in run_failing_command("init game --github", REPOSITORY_URL)
    run_command("init game --force --github", REPOSITORY_URL)
    assert Path("game/campaign.toml").read_text() == 'title = "Ours"'
    assert "publish" in read_workflow("game")["jobs"]


def run_build_step(is_private):
    """Run the workflow's build step in `game`. Return its result and the directory to upload."""
    *_, build, upload, _ = read_workflow("game")["jobs"]["publish"]["steps"]
    assert build["env"] == {"IS_PRIVATE": "${{ github.event.repository.private }}"}
    environment = os.environ | {
        "IS_PRIVATE": is_private,
        "RUNNER_TEMP": str(Path.cwd()),
        "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}",
    }
    command = ["bash", "-ec", build["run"]]
    result = subprocess.run(command, cwd="game", env=environment, capture_output=True, text=True)
    return result, Path(upload["with"]["path"].replace("${{ runner.temp }}", str(Path.cwd())))


@pytest.mark.slow
@pytest.mark.parametrize("is_private", ["true", "false"])
def test_build_step_creates_uploaded_directory(is_private):
    run_command("init game --github", REPOSITORY_URL)
    write_test_file("game/campaign.toml", 'title = "Ours"\nsystems = ["riveted"]')
    write_test_file("game/site/index.html", "an old site, uploaded by mistake")
    if is_private == "true":
        write_test_file("game/pages/plot.md", "# Plot\n\n%%MARKER%%")
    result, site_directory = run_build_step(is_private)
    assert result.returncode == 0, result.stderr
    assert "Ours" in read_html_text(site_directory / "index.html")


@pytest.mark.parametrize("is_private", ["false", ""])
def test_build_step_rejects_secrets_unless_repository_is_private(is_private):
    run_command("init game --private --github", REPOSITORY_URL)
    write_test_file("game/pages/plot.md", "# Plot\n\n%%MARKER%%")
    result, site_directory = run_build_step(is_private)
    assert result.returncode == 1 and "plot.md" in result.stderr
    assert "MARKER" not in result.stdout + result.stderr
    assert not site_directory.exists()


@pytest.mark.parametrize(
    ("filename", "content"),
    [
        ("campaign.toml", 'title = "Ours (GM: MARKER)"'),
        ("words.txt", "Cog\nRod (GM: MARKER)\nSpring"),
        ("words.txt", "# MARKER\nCog\nRod\nSpring"),
        ("backers.txt", "A widow (GM: MARKER)\nA prince"),
        ("inventions.csv", "Name,Secret\nLamp,MARKER"),
        ("inventions.csv", "Name,Hidden\nMARKER,yes"),
        ("inventions.csv", "Name,True owner\nLamp,MARKER"),
        ("pages/plot.md", "# Plot\n\n## GM notes\n\nMARKER"),
        ("pages/plot.md", "---\ndraft: true\n---\n# MARKER"),
        ("pages/_plot.md", "# MARKER"),
        ("unused.csv", "Name,Secret\nLamp,MARKER"),
        ("campaign.toml", 'title = "Ours"  # GM: MARKER'),
        ("campaign.toml", '# Secret plot\n# MARKER\ntitle = "Ours"'),
        ("old/unused.csv", "Name,Secret\nLamp,MARKER"),
        ("old/cast.csv", "Who,Secret\nButler,MARKER\nCook,MARKER"),
        ("old/sent.csv", "field,value\n_system,d20\nname,Lamp (GM: MARKER)"),
        ("plot.md", "# Plot\n\n## GM notes\n\nMARKER"),
        ("plot.md", "> [!secret]\n> MARKER"),
        ("plot.md", "::: secret\nMARKER\n:::"),
        ("old/plot.md", "---\ndraft: true\n---\nMARKER"),
        (".trash/plot.md", "%%MARKER%%"),
        ("pages/plot.txt", "The butler.\nGM: MARKER"),
        ("returned-sheets/plot.txt", "(GM: MARKER)"),
        ("plot.docx", b"PK\x03\x04\xff MARKER"),
        ("plot.pdf", "%PDF- MARKER"),
        ("GM notes.docx", "MARKER"),
        ("friday/renamed.pdf", "%PDF-\n%Tinkerpress gm MARKER"),
    ],
)
def test_init_requires_private_option_for_campaign_with_secrets(filename, content):
    run_command("init game")
    settings = 'words = "words.txt"\ninventions = ["inventions.csv"]\n'
    write_test_file("game/campaign.toml", settings + '[prompts]\nBackers = "backers.txt"')
    write_test_file("game/inventions.csv", "Name,Does,Secret,Hidden\nLamp,Glows.,,no")
    run_command("init game --github", REPOSITORY_URL)
    Path("game", WORKFLOW).unlink()
    write_test_file(f"game/{filename}", content)
    message = run_failing_command("init game --force --github", REPOSITORY_URL)
    assert filename in message and "--private" in message and "MARKER" not in message
    assert not Path("game", WORKFLOW).exists()
    run_command("init game --private --github", REPOSITORY_URL)
    assert Path("game", WORKFLOW).exists()


@pytest.mark.parametrize(
    "language", ["en", *sorted(path.stem for path in ROOT.glob("content/*/locales/*.po"))]
)
def test_unused_files_and_comments_without_secrets_are_accepted(language):
    starters = "--starter progress-clock --starter single-roll --starter skill-challenge"
    run_command(f"init game {starters} --language {language}")
    with Path("game/campaign.toml").open("a") as file:
        file.write("# We play on Fridays.\n")
    write_test_file("game/README.md", "# Our game\n\nWe play on Fridays.")
    write_test_file("game/old/words.csv", "Word,Weight\nCog,1\nRod,2")
    write_test_file("game/returned-sheets/a.csv", "field,value\n_system,d20\nname,Lamp")
    write_test_file("game/map.png", (ROOT / "tests/version-1.2.0/campaign/bell.png").read_bytes())
    sheet = ROOT / "tests/version-1.2.0/returned/gurps.pdf"
    write_test_file("game/returned-sheets/b.pdf", sheet.read_bytes())
    assert WORKFLOW in run_command("init game --github", REPOSITORY_URL)


def test_secret_added_after_starter_notes_is_found():
    run_command("init game")
    write_test_file("game/words.txt", Path("game/words.txt").read_text() + "# The butler did it\n")
    assert "words.txt" in run_failing_command("init game --github", REPOSITORY_URL)


def test_existing_pages_of_new_campaign_are_checked():
    write_test_file("game/pages/_plot.md", "# The plot")
    assert "_plot.md" in run_failing_command("init game --github", REPOSITORY_URL)
    assert not Path("game", WORKFLOW).exists()


def test_built_site_in_campaign_directory_is_not_secret():
    run_command("init game")
    run_command("build --no-pdf --campaign game -o game/site")
    write_test_file("game/site/previews/gm-prompts.png", "")
    assert WORKFLOW in run_command("init game --github", REPOSITORY_URL)


def test_private_option_requires_github_option():
    assert "--github" in run_failing_command("init game --private")
    assert read_directory(".") == {}


def test_release_attaches_zip_and_every_kit(site):
    release = yaml.safe_load((ROOT / ".github/workflows/release.yml").read_text())
    attach = release["jobs"]["attach"]["steps"][-1]["run"]
    arguments = run_subprocess(
        "-c", f'gh() {{ echo "$@"; }}; {attach}', program="sh", cwd=site.parent
    )
    kits = product(BUILTIN_SYSTEMS, ("players", "gm"), ("a4", "letter"))
    expected = {
        "site/site.zip",
        *(f"site/pdf/{s}-{audience}-kit-{paper}.pdf" for s, audience, paper in kits),
    }
    assert {word for word in arguments.split() if "/" in word} == expected
    assert all((site.parent / name).is_file() for name in expected)
