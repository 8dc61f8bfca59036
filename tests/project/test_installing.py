"""Installation from a wheel, from a git URL and with pixi."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, read_directory, run_subprocess

pytestmark = [pytest.mark.external_tools, pytest.mark.timeout(1200)]


def check_output(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def copy_checkout():
    for name in check_output(
        "git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT
    ).splitlines():
        if (ROOT / name).exists():
            Path("source", name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, Path("source", name))
    return Path("source").resolve()


def build_wheel_from_sdist(source):
    check_output(sys.executable, "-m", "build", "--outdir", "dist", source)
    return next(Path("dist").glob("*.whl"))


def create_git_repository(source):
    check_output("git", "init", cwd=source)
    check_output("git", "add", ".", cwd=source)
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    check_output("git", *identity, "commit", "-m.", cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("make_requirement", [build_wheel_from_sdist, create_git_repository])
def test_installed_package_builds_identical_site(site, make_requirement):
    source = copy_checkout()
    # Pin the dependencies to the installed versions, so that only the packaging can differ.
    pins = check_output(sys.executable, "-m", "pip", "freeze", "--exclude", "tinkerpress")
    Path("pins.txt").write_text("\n".join(line for line in pins.splitlines() if "==" in line))
    check_output(sys.executable, "-m", "venv", "installed")
    check_output(
        "installed/bin/pip", "install", "--constraint", "pins.txt", make_requirement(source)
    )
    shutil.rmtree(source)
    environment = os.environ | {"PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo", "LC_ALL": "C"}
    run_subprocess("build", program="installed/bin/tinkerpress", env=environment)
    built, expected = read_directory("site"), read_directory(site)
    assert built.keys() == expected.keys()
    assert [name for name in built if built[name] != expected[name]] == []


def test_pixi_environment_runs_commands_with_its_own_libraries():
    manifest = copy_checkout() / "pyproject.toml"
    # Solve for this platform only, without downloading the conda-to-PyPI name mapping.
    platform = {"x86_64": "linux-64", "aarch64": "linux-aarch64"}[os.uname().machine]
    platform_settings = f'platforms = ["{platform}"]\nconda-pypi-map = {{}}'
    manifest.write_text(re.sub(r"(?m)^platforms = .*", platform_settings, manifest.read_text()))
    pixi = (ROOT / ".venv/tools/bin/pixi", "run", "--manifest-path", manifest, "python")
    assert "Every command works" in check_output(*pixi, "source/tests/smoke.py")
    memory_map = check_output(
        *pixi, "-c", "import weasyprint; print(open('/proc/self/maps').read())"
    )
    libraries = re.findall(r"/.*/lib(?:pango|gobject|harfbuzz|fontconfig).*", memory_map)
    assert libraries and all("/source/.pixi/" in library for library in libraries)
