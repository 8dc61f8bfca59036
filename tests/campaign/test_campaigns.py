"""Loading of campaign.toml, and its effect on the site, the sheets and the odds."""

import json
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from msgspec import inspect
from support import (
    IMAGE,
    invoke_command,
    read_directory,
    read_html_text,
    read_pdf_pages,
    run_command,
    run_failing_command,
    run_json_command,
    write_test_file,
)
from tinkerpress.campaign.overrides import inspect_type, iterate_settings
from tinkerpress.systems import BUILTIN_SYSTEMS

FACILITIES_OVERRIDE = 'title = "Brass Reef"\n[gurps.complexity.average]\nfacilities = 80000\n'


def test_new_campaign_matches_standard_content():
    run_command("init game")
    assert run_json_command("check --campaign game")["words"] == run_json_command("check")["words"]
    assert run_command("draw --seed 1 --campaign game") == run_command("draw --seed 1")
    before = read_directory("game")
    assert "exists already" in run_failing_command("init game")
    assert read_directory("game") == before


def test_starter_examples_are_valid_when_uncommented():
    run_command("init .")
    text = Path("campaign.toml").read_text(encoding="utf-8")
    write_test_file("campaign.toml", re.sub(r"(?m)^# (\[|\w+ = )", r"\1", text))
    assert "£80,000" in run_command("check")


def test_settings_listing_is_valid_config():
    write_test_file("campaign.toml", run_command("check --settings"))
    assert "standard:" not in run_command("check")


def test_override_applies_to_every_output():
    write_test_file("campaign.toml", FACILITIES_OVERRIDE)
    odds = run_json_command("odds gurps --skill 14 --price 2000 --modifier 3")
    assert odds["median_cost"] == 90_000
    run_command("build --no-pdf")
    assert "$80,000†" in read_html_text("site/gurps/index.html")
    assert "$90,000" in read_html_text("site/gurps/odds.html")
    assert "7,90000," in Path("site/tables/gurps-cost-average.csv").read_text()
    changes = read_html_text("site/house-rules.html")
    assert "$100,000 $80,000†" in changes and "$115,407 $93,926" in changes
    assert "<title>Brass Reef</title>" in Path("site/index.html").read_text(encoding="utf-8")
    run_command("sheets gurps -o a.pdf")
    (page,) = read_pdf_pages("a.pdf")
    assert "$80,000†" in page and "House rules" in page and "Brass Reef" in page


def test_boolean_choice_and_integer_overrides_apply():
    write_test_file(
        "campaign.toml",
        "[mad-science.lab]\ncost_buys_ideas = true\n"
        '[gurps.bugs]\nrounding = "Up"\n[d20]\nworking_day = 10',
    )
    assert run_json_command("odds mad-science")["ideas"] == 14
    assert run_json_command("odds gurps --skill 20 --price 2000")["bugs"][
        "p_none"
    ] == pytest.approx(4 / 108)
    assert run_json_command("odds d20 --dc 18 --ranks 8")["check_hours"] == 10


def test_house_rules_page_shows_standard_values():
    write_test_file(
        "campaign.toml",
        "[mad-science]\nideas.base = 8\nlab.cost_buys_ideas = true\ndrawback_percent = 60\n"
        '[gurps.bugs]\nrounding = "up"',
    )
    run_command("build --no-pdf")
    assert "Ideas in a bare lab 4 8 " in read_html_text("site/house-rules.html")
    assert "60%†" in read_html_text("site/mad-science/index.html")
    assert "halved and rounded up†" in read_html_text("site/gurps/index.html")
    run_command("sheets mad-science -o a.pdf")
    assert read_pdf_pages("a.pdf")[0].count(" · ") == 26


def test_config_accepts_bom_crlf_and_any_key_case():
    write_test_file(
        "campaign.toml",
        '\ufeffTitle = "X"\r\nPaper = "Letter"\r\nsystems = "GURPS"\r\n'
        "[GURPS.Complexity.Average]\r\ntest-days = 3.0\r\n",
    )
    assert run_json_command("odds gurps --skill 20 --price 2000")["test_interval_days"] == 3
    run_command("build --no-pdf")
    assert not Path("site/d20").exists() and "Riveted" not in read_html_text("site/index.html")


def test_all_errors_are_reported_in_one_run():
    write_test_file(
        "campaign.toml",
        'titel = "X"\nwords = "w.txt"\nsystems = ["gurps", "mad-science", "rivetted"]\n'
        "[gurps.complexity.average]\nfacilites = 1\n"
        'modifier = "hard"\ntest_days = -1\npaper = "a4"\n'
        '[mad-science.construction.up_to]\nmishap = 8\n[theme]\naccent = "red;}"\n',
    )
    write_test_file("w.txt", "1-2 Cog\n4 Rod\n")
    write_test_file(
        "pages/lore.md", "# Lore\n\nFirst.\n[a](gurps/ods.md) [b](#nowhere)\n\n{{ gurps.mnth }}\n"
    )
    message = run_failing_command("check")
    for expected in (
        r"campaign.toml, line 1: .*Did you mean title\?",
        r"line 3: .*Did you mean riveted\?",
        r"line 5: .*Did you mean facilities\?",
        r"line 6: .*whole number",
        r"line 7: .*from 1 to",
        r"line 8: .*at the top",
        r"line 10: .*overlap",
        r"line 12: .*colour",
        r"w.txt, line 2: 3 is in no row",
        r"lore.md, line 6: .*Did you mean month\?",
    ):
        assert re.search(expected, message), expected
    assert len(json.loads(invoke_command("check --json").stdout)["problems"]) == 10
    before = read_directory(".")
    assert run_failing_command("build") == message
    # These print no pages, so they do not read them.
    for command in ("sheets d20", "kit", "tables", "export --to csv -o a.csv"):
        assert run_failing_command(command).splitlines()[1:] == message.splitlines()[1:10]
    assert read_directory(".") == before


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("title = X\n", "line 1"),
        ("format = 2\n", "Upgrade"),
        ("[d20]\n[d20]\n", "once"),
        ('words = "no.txt"', "no word list"),
    ],
)
def test_invalid_config_is_rejected(text, expected):
    write_test_file("campaign.toml", text)
    assert expected in run_failing_command("check")


def test_user_pages_and_images_are_published():
    write_test_file("campaign.toml", '[theme]\naccent = "#1f6f5c"\n')
    write_test_file(
        "pages/Old Town.md", "# Old Town\n\nSee [the odds](gurps/odds.md).\n\n![Map](My map.png)\n"
    )
    write_test_file("pages/My map.png", IMAGE)
    write_test_file("pages/secret.png", IMAGE + b"secret")
    write_test_file("pages/d20/index.md", "# Our way\n\nA day is {{ rules.working_day }} hours.\n")
    run_command("build --no-pdf")
    site = read_directory("site")
    (image,) = (data for name, data in site.items() if name.startswith("pictures/"))
    assert image.startswith(b"\x89PNG") and b"secret" not in image
    assert b'href="old-town.html"' in site["index.html"]
    assert b"#1f6f5c" in site["site.css"]
    assert "Our way A day is 8 hours." in read_html_text("site/d20/index.html")
    assert b"d20/index.html#table-prices" not in site["index.html"]


def test_page_is_not_executed_as_template():
    write_test_file("campaign.toml", "")
    code = "{{ 7*7 }} {% include 'x' %} {{ ''.__class__ }} <script>x</script> [a](javascript:x)"
    write_test_file("pages/a.md", f"# A\n\n{code}\n")
    run_command("build --no-pdf")
    page = Path("site/a.html").read_text(encoding="utf-8")
    assert (
        "{{ 7*7 }} {% include" in page and "<script" not in page and 'href="javascript' not in page
    )


@pytest.mark.parametrize("route", ["words", "absolute", "link", "picture", "folder"])
def test_path_outside_campaign_is_rejected(route):
    secret = write_test_file("outside/secret.md", "Hunter2\n").resolve()
    write_test_file("outside/secret.png", IMAGE)
    words = {"words": "../outside/secret.md", "absolute": str(secret)}.get(route, "")
    write_test_file("game/campaign.toml", f"words = '{words}'")
    if route == "folder":
        Path("game/pages").symlink_to(secret.parent)
    else:
        picture = "../../outside/secret.png" if route == "picture" else ""
        write_test_file("game/pages/a.md", f"# A\n\n![x]({picture})" if picture else "# A")
    if route == "link":
        Path("game/pages/b.md").symlink_to(secret)
    message = run_failing_command("build --no-pdf --campaign game")
    assert "campaign's folder" in message and "Hunter2" not in message


@pytest.mark.slow
def test_user_text_is_escaped():
    markup = '<b>{{ 7*7 }}\\ "*x*" </style>'
    write_test_file(
        "campaign.toml",
        f"title = '{markup}'\ncurrency = '<i>*|'\nwords = 'w.txt'\nsystems = ['mad-science']",
    )
    write_test_file("w.txt", f"{markup}\n=1+1\nÉther\n")
    run_command("build")
    for page in ("index", "words", "roller", "mad-science/index"):
        assert markup in read_html_text(f"site/{page}.html")
    assert "<i>*|10,000" in read_html_text("site/mad-science/index.html")
    for pdf in ("rulebook", "idea-table", "mad-science-pack"):
        text = " ".join(read_pdf_pages(f"site/pdf/{pdf}-a4.pdf"))
        assert markup in text and "Éther" in text


@st.composite
def generate_house_rules(draw):
    """Return a config that sets a few rules of one system to any allowed values."""
    system = draw(st.sampled_from(list(BUILTIN_SYSTEMS)))
    settings_types = [
        (keys, inspect_type(kind)[0])
        for keys, _, kind in iterate_settings(BUILTIN_SYSTEMS[system].standard_rules)
    ]
    amounts = [(keys, kind) for keys, kind in settings_types if isinstance(kind, inspect.IntType)]
    selected = draw(
        st.lists(st.sampled_from(amounts), min_size=1, max_size=5, unique_by=lambda a: a[0])
    )
    lines = [f"{'.'.join(keys)} = {draw(st.integers(kind.ge, kind.le))}" for keys, kind in selected]
    return "\n".join([f'systems = ["{system}"]', f"[{system}]", *lines])


def write_valid_config(text):
    write_test_file("campaign.toml", text)
    result = invoke_command("check")
    assert result.exit_code == 0 or "Change one of them" in result.stderr
    assume(result.exit_code == 0)


@given(generate_house_rules())
@settings(max_examples=25)
@pytest.mark.slow
def test_any_valid_campaign_builds(text):
    write_valid_config(text)
    assert "Built" in run_command("build --no-pdf")
    shutil.rmtree("site")


@given(generate_house_rules(), st.integers(1, 20))
@settings(max_examples=80)
def test_probabilities_sum_to_one_under_any_house_rules(text, score):
    write_valid_config(text)
    riveted = run_json_command(f"odds riveted --trait {score} --difficulty tricky")
    for outcomes in (
        run_json_command(f"odds mad-science --modifier {score - 10}")["outcomes"],
        riveted["stand"],
        riveted["push"],
    ):
        assert sum(outcomes.values()) == pytest.approx(1) and min(outcomes.values()) >= 0
    gurps = run_json_command(
        f"odds gurps --skill {score + 15} --complexity average --price 1 --budget {10**15}"
    )
    if gurps["possible"] and gurps["mean_cost"] < 10**13:
        assert gurps["p_within_budget"] == pytest.approx(1)
