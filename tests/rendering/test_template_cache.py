"""The output does not depend on the state of the compiled-template cache."""

import os
import shutil
import sys
from pathlib import Path

from support import ROOT, read_directory, run_subprocess, write_test_file


def build_site(output_directory, cache_directory, **extra_environment):
    environment = os.environ | {"TINKERPRESS_CACHE": cache_directory} | extra_environment
    run_subprocess(
        "-m",
        "tinkerpress",
        "build",
        "--no-pdf",
        "-o",
        output_directory,
        program=sys.executable,
        env=environment,
    )
    return read_directory(output_directory)


def test_unusable_or_damaged_cache_gives_same_output():
    write_test_file("campaign.toml", 'systems = ["riveted"]')
    expected = build_site("fresh", "cache")
    stored = read_directory("cache")
    assert stored
    for name, data in stored.items():
        write_test_file(f"cache/{name}", data[: len(data) // 2])
    assert build_site("damaged", "cache") == expected
    assert build_site("unusable", str(write_test_file("a-file", ""))) == expected


def test_changed_filter_invalidates_compiled_templates():
    write_test_file("campaign.toml", 'systems = ["riveted"]')
    expected = build_site("before", "cache")
    shutil.copytree(ROOT / "generator", "modified")
    with Path("modified/tinkerpress/formatting.py").open("a") as code:
        code.write(
            "import jinja2\noriginal = format_probability\n@jinja2.pass_environment\n"
            "def wrapped_filter(environment, *args, **kwargs): return original(*args, **kwargs)\n"
        )
    with Path("modified/tinkerpress/rendering/templates.py").open("a") as code:
        code.write("_FILTERS['percent'] = formatting.wrapped_filter\nopen('used', 'w').close()\n")
    assert build_site("after", "cache", PYTHONPATH="modified") == expected and Path("used").exists()
