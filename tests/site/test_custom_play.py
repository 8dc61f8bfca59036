"""A custom system's Play page, roller and look-up against its Python rules, in every engine."""

import csv
import re
import subprocess
from collections import Counter
from urllib.parse import urlencode

import pytest
from browsers import Chromium
from rolling import is_enabled, press_roller, read_ideas, read_result, select_options
from support import ROOT, run_subprocess
from tinkerpress.formatting import format_probability
from tinkerpress.redaction import Redactor, Source
from tinkerpress.systems.custom.chain import advance_state, compute_initial_state
from tinkerpress.systems.custom.forecast import forecast_procedure
from tinkerpress.systems.custom.rolls import apply_roll
from tinkerpress.systems.custom.system import CustomSystem

FORGE = """\
name = "Forge <b>{{ 7 * 7 }}</b>"
currency = "gp"
inputs.pool = { label = "Pool </style>", min = 1, max = 3, default = 2, personal = true }
inputs.price = { label = "Price", min = 1, max = 100000, default = 200, money = true }
tracks.heat = { label = "Heat <i>", size = "pool + 2", goto = "done" }
tracks.cracks = { label = "Cracks", size = 3, goto = "scrap" }
values.penalty = { label = "Penalty", by = "cracks", table = { 0 = 0, 1 = 1, 2 = 2, 3 = 3 } }
endings.done = { label = "Done", text = "It *rings*." }
endings.scrap = { label = "Scrap", status = "failed" }

[[steps]]
id = "buy"
title = "Buy"
draw = "pool"
fields = ["name", "does", "Alloy"]
cost = "price / 2"

[[steps]]
id = "strike"
title = "Strike"
dice = { count = "pool", sides = 8 }
total = "highest - penalty"
time = 1
goto = "strike"
outcomes = [
  { when = "total >= 6", label = "True", add = { heat = 2 } },
  { when = "total >= 4", label = "Fair", add = { heat = 1, cracks = 1 }, text = "Cool it." },
  { label = "Split", add = { cracks = 2, heat = -1 }, cost = "price / 10", prompt = "Twists" },
]
"""
_CAPTURE_CSV_SCRIPT = """
HTMLAnchorElement.prototype.click = () => {};
URL.createObjectURL = file => { file.text().then(text => document.body.dataset.csv = text) };"""
# Firefox evaluates in a sandbox, whose globals the page does not see.
_INJECT_SCRIPT = """text => {
  document.head.append(Object.assign(document.createElement("script"), {text}));
}"""


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    directory = tmp_path_factory.mktemp("forge")
    (directory / "forge.toml").write_text(FORGE, encoding="utf-8")
    # With a narrow price it is small enough for roller.html.
    small = FORGE.replace("1, max = 100000", "198, max = 200").replace("Forge", "Small")
    (directory / "small.toml").write_text(small, encoding="utf-8")
    (directory / "campaign.toml").write_text(
        'systems = ["forge.toml", "small.toml"]', encoding="utf-8"
    )
    run_subprocess("build", "--no-pdf", cwd=directory)
    return directory


@pytest.fixture(scope="module")
def system(campaign):
    return CustomSystem(campaign / "forge.toml", Redactor(Source.SETTINGS))


def set_track(tab, track_id, before, after):
    for number in range(min(before, after), max(before, after)):
        tab.press(f"[name=track-{track_id}-box{number + 1}]")


def play_project(tab, procedure):
    """Play to an ending, comparing each result with Python's. Return the ending and the rolls."""
    inputs, sizes, step = {"pool": 2, "price": 200}, {"heat": 4, "cracks": 3}, "strike"
    state, roll_count = compute_initial_state(procedure, inputs)._replace(node_id=step), 0
    while state.node_id == step:
        lines = press_roller(tab, "step-strike")
        variables = inputs | dict(zip(sizes, state.tracks, strict=True))
        highest = max(map(int, lines[:2]))
        result = apply_roll(procedure.steps[step], variables | {"highest": highest})
        outcome = procedure.steps[step].outcomes[result.outcome_index]
        following = advance_state(procedure, sizes, state, result)
        assert lines[2:4] == [f"Total: {highest - variables['cracks']}", outcome.label]
        assert f"{result.cost} gp" in lines
        ending = procedure.endings.get(following.node_id)
        assert lines[-1] == (ending.label if ending else "Repeat this step.")
        assert is_enabled(tab, "prompt-strike-1") == bool(outcome.prompt)
        changes = list(zip(sizes, state.tracks, following.tracks, strict=True))
        shown = re.findall(r"(?:making|leaving) (\d) of", " ".join(lines))
        assert shown == [str(after) for _, before, after in changes if before != after]
        for change in changes:
            set_track(tab, *change)
        assert read_result(tab, "step-strike") == lines
        state, roll_count = following, roll_count + 1
    select_options(tab, **{"input-pool": 3})
    assert read_result(tab, "step-strike") == lines
    return ending, roll_count


def test_project_without_script_matches_python(tab, campaign, system):
    tab.open(campaign / "site/forge/play.html")
    press_roller(tab, "ideas-buy")
    assert len(read_ideas(tab, "ideas-buy")) == 2
    play_project(tab, system.procedure)


def test_project_with_script_is_restored_and_totalled(scripted_tab, campaign, system):
    tab, page = scripted_tab, campaign / "site/forge/play.html"
    tab.open(page)
    ending, roll_count = play_project(tab, system.procedure)
    lines = read_result(tab, "step-strike")
    tab.open(page, keep_storage=True)
    assert read_result(tab, "step-strike") == lines
    assert tab.read_lines("#totals")[-1] == str(roll_count)
    tab.evaluate(_INJECT_SCRIPT, _CAPTURE_CSV_SCRIPT)
    tab.press("#send-work")
    tab.wait_until("() => document.body.dataset.csv")
    fields = dict(csv.reader(tab.evaluate("() => document.body.dataset.csv").splitlines()))
    assert fields["status"] == ending.status
    progress = system.read_project(system.standard_rules, fields).progress
    assert {("heat", 4), ("cracks", 3)} & set(progress.tracks)
    assert dict(progress.options)["input_price"] == 200
    assert progress.days == roll_count


def test_earlier_step_clears_later_steps(scripted_tab, campaign):
    scripted_tab.open(campaign / "site/forge/play.html")
    lines = press_roller(scripted_tab, "step-strike")
    assert any(line.startswith("Total:") for line in lines)
    press_roller(scripted_tab, "step-buy")
    assert read_result(scripted_tab, "step-strike") == ["Press “Roll: Strike” for a result."]


def test_preset_sets_digits_and_cost_is_exact(scripted_tab, campaign, system):
    inputs = system.build_input({"input_price": 99_999})
    query = urlencode(system.build_play_preset(system.standard_rules, inputs))
    scripted_tab.open(f"{(campaign / 'site/forge/play.html').as_uri()}?{query}")
    assert "49,999.50 gp" in press_roller(scripted_tab, "step-buy")


def test_dice_are_uniform_and_independent(tab, campaign):
    tab.open(campaign / "site/forge/play.html")
    script = """() => Array.from({length: 640}, (_, n) => {
      const thrown = document.querySelector("#roll-step-strike .thrown");
      [n, 7 * n, 3, 5].forEach((seed, k) => thrown.style.setProperty("--s" + k, seed % 997));
      return [1, 2].map(die => getComputedStyle(thrown).getPropertyValue("--die-" + die)).join();
    })"""
    counts = Counter(tab.evaluate(script))
    pairs = [f"{first},{second}" for first in range(1, 9) for second in range(1, 9)]
    assert set(counts) <= set(pairs)
    # The 99.9th percentile of chi-square with 63 degrees of freedom.
    assert sum((counts[pair] - 10) ** 2 / 10 for pair in pairs) < 103.4


def test_lookup_matches_forecast(tab, campaign, system):
    tab.open(campaign / "site/forge/odds.html")
    tab.select_option("select.input-pool", 3)
    tab.select_option("select.input-price", "1,000\N{NO-BREAK SPACE}gp")
    forecast = forecast_procedure(system.procedure, {"pool": 3, "price": 1000})
    lines = tab.read_lines(".lookup output")
    assert lines[:2] == ["Done", format_probability(forecast.endings["done"])]
    assert " ".join(system.standard_rules.format_amount(forecast.mean_cost).split()) in lines
    assert lines[-1].startswith("Only some values are listed for: Price.")


@pytest.mark.parametrize("page", ["roller", "forge/play", "forge/odds"])
def test_no_axe_violations_and_text_stays_text(browser, campaign, page):
    axe = (ROOT / ".venv/node_modules/axe-core/axe.min.js").read_text(encoding="utf-8")
    with browser.new_context(no_viewport=True) as context:
        tab = Chromium(context.new_page())
        tab.reset()
        tab.enable_scripts()
        tab.open(campaign / f"site/{page}.html")
        if page != "forge/odds":
            press_roller(tab, "small-strike" if page == "roller" else "step-strike")
        assert "Pool </style>" in tab.read_text("main")
        assert tab.evaluate("() => document.documentElement.scrollWidth <= innerWidth")
        tab.page.evaluate(axe)
        audit = tab.page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")
        assert [(v["id"], v["nodes"][0]["html"]) for v in audit["violations"]] == []


def test_html_checker_reports_no_errors(campaign):
    pages = [campaign / f"site/{name}.html" for name in ("roller", "forge/play", "forge/odds")]
    checker = ROOT / ".venv/node_modules/vnu-jar/build/dist/vnu.jar"
    command = ["java", "-jar", checker, "--errors-only", *pages]
    assert subprocess.run(command, capture_output=True, text=True, check=False).stderr == ""
