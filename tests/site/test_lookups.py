"""Every look-up against `odds`, as three browser engines compute it."""

import gzip
import re
from pathlib import Path
from random import Random

import pytest
from support import run_command, run_json_command, write_test_file
from tinkerpress.formatting import (
    format_count,
    format_days,
    format_hours,
    format_money,
    format_number,
    format_probability,
    format_signed,
)
from tinkerpress.systems import BUILTIN_SYSTEMS
from tinkerpress.systems.d20.forecast import ForecastInput, forecast_work
from tinkerpress.systems.d20.lookup import compute_overshoots
from tinkerpress.systems.gurps.lookup_percentiles import LISTED_PRICES

INVENTORS = {
    "Ordinary": "",
    "Gadgeteer": "--gadgeteer",
    "Quick: buys": "--quick",
    "Quick: scrounges": "--scrounge",
}
DEFAULT_CASE = {
    "inventor": "Ordinary", "skill": 18, "item": "From the price", "ahead": 0, "figures": 20,
    "zeros": 2, "other": 0, "assistants": 0, "tools": 0, "reused": False, "blueprints": False,
}  # fmt: skip
CASES = [
    {"skill": 14, "other": 3, "assistants": 2, "figures": 50, "zeros": 3},
    {"skill": 13, "figures": 1, "zeros": 2},
    {"skill": 13, "figures": 11, "zeros": 1},
    {"skill": 9, "figures": 50, "zeros": 0, "reused": True},
    {"skill": 30, "ahead": 1, "figures": 5, "zeros": 6},
    {"skill": 8, "inventor": "Quick: buys", "figures": 2, "zeros": 4},
    # Assistants are no bonus to the Concept roll.
    {"skill": 14, "assistants": 3},
    {"skill": 14, "inventor": "Gadgeteer"},
    {"skill": 14, "inventor": "Quick: scrounges"},
    {"skill": 9, "inventor": "Quick: buys", "item": "Simple", "figures": 7, "zeros": 0},
    # The most expensive run that the look-up allows: far past 24 bits, 32 bits and six digits.
    {"skill": 40, "other": 1, "inventor": "Gadgeteer", "item": "Amazing", "ahead": 6,
     "figures": 99, "zeros": 8},
    {"skill": 30, "item": "Amazing", "ahead": 1, "figures": 97, "zeros": 7, "reused": True},
    {"skill": 40, "item": "Simple", "tools": 10, "assistants": 6},
    {"skill": 12, "assistants": 4, "blueprints": True},
]  # fmt: skip


def generate_case(rng):
    inventor = rng.choice(list(INVENTORS))
    return {
        "inventor": inventor,
        "skill": rng.randint(12, 30),
        "item": rng.choice(
            [*["From the price"] * 4, "Simple", "Average", "Complex", "Amazing", "6 (program)"]
        ),
        "ahead": rng.randint(0, 1 if inventor == "Ordinary" else 3),
        "figures": rng.choice([1, 2, 5, 10, 20, 50, rng.randint(1, 99)]),
        "zeros": rng.randint(0, 8),
        "other": rng.randint(-3, 6),
        "assistants": rng.randint(0, 6),
        "tools": rng.choice([0, 0, 1, 4]),
        "reused": inventor != "Quick: scrounges" and rng.random() < 0.3,
        "blueprints": rng.random() < 0.15,
    }


def run_gurps_odds(case):
    rating, program, _ = case["item"].partition(" (program)")
    item = f"--program {rating}" if program else f"--complexity {case['item']}"
    options = [
        INVENTORS[case["inventor"]],
        "" if case["item"] == "From the price" else item,
        f"--skill {case['skill']} --tl-above {case['ahead']} --modifier {case['other']}",
        f"--price {case['figures'] * 10 ** case['zeros']}",
        f"--assistants {case['assistants']} --tools {case['tools']}",
        "--leftover-facilities" if case["reused"] else "",
        "--blueprints" if case["blueprints"] else "",
    ]
    return run_json_command(f"odds gurps {' '.join(options)}")


def select_and_read(tab, labels):
    for name, label in labels.items():
        tab.select_option(f".lookup select.{name}", label)
    return tab.read_text(".lookup output").replace("\N{NO-BREAK SPACE}", " ")


def assert_gurps_matches_cli(tab, changes, currency="$"):
    case = DEFAULT_CASE | changes
    odds = run_gurps_odds(case)
    output = select_and_read(
        tab,
        case
        | {
            "zeros": format_money(10 ** case["zeros"], currency),
            "other": format_signed(case["other"]),
            "tools": format_signed(-case["tools"]) if case["tools"] else "The best",
            "reused": "Yes" if case["reused"] else "No",
            "blueprints": "Yes" if case["blueprints"] else "No",
        },
    )
    concept = "No roll needed" if case["blueprints"] else odds["concept_target"]
    targets = f"Concept target {concept} Prototype target {odds['prototype_target']}"
    if not odds["possible"]:
        assert output.startswith(f"No roll is allowed {targets}"), case
        assert f"another +{odds['bonus_needed']}." in output, case
        return

    def format_cost(key):
        return format_money(odds[key], currency).replace("\N{NO-BREAK SPACE}", " ")

    def format_percentile(kind):
        attempts, accidents = odds[f"{kind}_attempts"], odds[f"{kind}_accidents"]
        return f"{format_count(attempts, 'attempt')} {format_count(accidents, 'accident')}"

    has_percentiles = "no typical or unlucky cost" not in output
    if (
        odds["price"] in LISTED_PRICES
        and case["item"] == "From the price"
        and case["inventor"] != "Quick: scrounges"
        and case["ahead"] <= (case["inventor"] == "Ordinary")
        and not case["tools"]
        and currency == "$"
    ):
        assert has_percentiles, case
    percentiles = (
        f"Typical cost {format_cost('median_cost')} Unlucky cost {format_cost('p90_cost')} "
    )
    assert output.partition(" A run is all")[0] == (
        f"{percentiles if has_percentiles else ''}"
        f"Typical run {format_percentile('median')} Unlucky run {format_percentile('p90')} "
        f"Verdict {odds['verdict']} Theory is flawed {format_probability(odds['p_flawed'])} "
        f"Average cost {format_cost('mean_cost')} Average time {format_days(odds['mean_days'])} "
        f"{targets} Complexity {odds['complexity'].title()} "
        f"Retail price {format_cost('price')} Facilities or parts {format_cost('facilities')} "
        f"Each attempt {format_cost('attempt_cost')} Each accident {format_cost('rebuild_cost')}"
    ), case


def assert_d20_matches_cli(tab, dc, ranks, band, bonus, day=8):
    odds = run_json_command(f"odds d20 --dc {dc} --ranks {ranks} --bonus {bonus}")
    output = select_and_read(tab, {"dc": dc, "ranks": band, "bonus": format_signed(bonus)})
    assert output.startswith(
        f"Average time {format_hours(odds['mean_hours'], day)} "
        f"On average {format_count(odds['mean_checks'], 'check')} "
        f"Each check {format_hours(odds['check_hours'], day)} Price ${odds['price']:,} "
        f"Invention points {format_number(odds['points'])} Quick Build DC {odds['quick_build_dc']} "
        f"Quick Build chance {format_probability(odds['p_quick_build'])} "
    ), (dc, ranks, bonus)


def test_gurps_lookup_matches_cli(tab, screen_site):
    tab.open(screen_site / "gurps/odds.html")
    rng = Random(tab.name)
    for case in (*CASES, *(generate_case(rng) for _ in range(16))):
        assert_gurps_matches_cli(tab, case)
    assert select_and_read(tab, {"inventor": "Ordinary", "ahead": 2}).startswith("Too far ahead")


def test_lookup_choices_survive_back(tab, screen_site):
    tab.open(screen_site / "gurps/odds.html")
    default_output = select_and_read(tab, {})
    tab.type(".lookup select.skill", "25")
    tab.wait_until("() => document.querySelector('select.skill').value == '25'")
    expected_output = select_and_read(tab, {})
    tab.navigate_and_go_back((screen_site / "credits.html").as_uri())
    tab.wait_until("() => document.querySelector('select.skill').value == '25'")
    assert select_and_read(tab, {}) == expected_output != default_output


def test_d20_lookup_matches_cli(tab, screen_site):
    tab.open(screen_site / "d20/odds.html")
    rng, bands = (
        Random(tab.name),
        {3: "1–5", 8: "6–10", 11: "11–15", 16: "16–20", 25: "21 or more"},
    )
    cases = [(18, 8, 11), (9, 3, 6), (2, 25, 40), (50, 3, -5), (50, 25, 40)]
    cases += [(rng.randint(2, 50), rng.choice([*bands]), rng.randint(-5, 40)) for _ in range(20)]
    for dc, ranks, bonus in cases:
        assert_d20_matches_cli(tab, dc, ranks, bands[ranks], bonus)


def test_house_rules_apply_to_lookups(tab):
    write_test_file(
        "campaign.toml",
        'systems = ["gurps", "d20"]\n[d20]\nworking_day = 10\n[gurps]\ncurrency = "# crowns"\n'
        "quick.cost_divisor = 7\nquick.scrounge_adds = -2\nprototype.leftover_divisor = 3\n"
        "prototype.attempt_percent = 35\nrolls.critical_success = 3\nassistants.bonus = 2\n"
        "complexity.average.facilities = 999999999\n",
    )
    run_command("build --no-pdf")
    tab.open(Path("site/gurps/odds.html"))
    for inventor in INVENTORS:
        case = {"inventor": inventor, "skill": 19, "ahead": 1, "assistants": 1, "figures": 31}
        assert_gurps_matches_cli(tab, case | {"reused": "scrounges" not in inventor}, "# crowns")
    tab.open(Path("site/d20/odds.html"))
    assert_d20_matches_cli(tab, 27, 12, "11–15", 14, day=10)


def test_riveted_and_mad_science_lookups_match_cli(tab, screen_site):
    tab.open(screen_site / "riveted/odds.html")
    for trait, difficulty in ((12, "Normal"), (1, "Tough"), (20, "Trivial"), (7, "Easy")):
        odds = run_json_command(f"odds riveted --trait {trait} --difficulty {difficulty}")
        chances = [*list(odds["stand"].values())[1:], *odds["push"].values()]
        output = select_and_read(tab, {"a": trait, "b": difficulty})
        assert re.findall(r"\S+%", output) == [format_probability(chance) for chance in chances]
    tab.open(screen_site / "mad-science/odds.html")
    for cha, abhorrent, other in ((0, "Yes", 0), (-5, "Yes", -5), (5, "No", 5), (2, "No", -1)):
        flag = "--abhorrent" if abhorrent == "Yes" else ""
        odds = run_json_command(f"odds mad-science --cha {cha} --modifier {other} {flag}")
        output = select_and_read(
            tab, {"a": format_signed(cha), "b": abhorrent, "c": format_signed(other)}
        )
        assert re.findall(r"\S+%", output) == [
            format_probability(p) for p in odds["outcomes"].values()
        ]


@pytest.mark.parametrize("bonus", [-5, 0, 11, 25, 40])
def test_d20_overshoot_approximation_matches_forecast(bonus):
    rules, overshoots = BUILTIN_SYSTEMS["d20"].standard_rules, compute_overshoots(bonus)
    gain = sum(max(0, face + bonus) for face in range(1, 21)) / 20
    for dc in rules.PRINTED_DCS:
        goal = rules.get_points(dc)
        checks = goal / gain + overshoots[min(goal, len(overshoots) - 1)] / 1e6
        exact = forecast_work(rules, ForecastInput(1, bonus=bonus), goal).mean_checks
        assert checks == pytest.approx(exact, abs=2e-6, rel=0)


def test_collapsed_table_expands(tab, screen_site):
    tab.open(screen_site / "gurps/odds.html")
    assert tab.read_lines(".fold") == ["Verdicts by skill and complexity"]
    tab.press(".fold summary")
    assert "Routine (12)" in tab.read_lines(".fold")
    assert tab.evaluate("() => document.documentElement.scrollWidth") <= 360


def test_odds_page_gzip_size_is_below_limit(screen_site):
    pages = list(screen_site.glob("*/odds.html"))
    assert len(pages) == 4
    for page in pages:
        names = re.findall(r'rel="stylesheet" href="(.*?)"', page.read_text(encoding="utf-8"))
        files = [page, *(page.parent / name for name in names)]
        assert sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) <= 40_000, page
