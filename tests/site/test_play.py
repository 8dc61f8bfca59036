"""Each system's Play page against its Python rules, in every engine."""

import gzip
import re
from itertools import product
from pathlib import Path
from urllib.parse import urlencode

import pytest
from browsers import Chromium
from rolling import (
    force_dice,
    is_enabled,
    is_in_pdf_text,
    is_unrolled,
    press_roller,
    press_with_results,
    read_ideas,
    read_pdf_text,
    read_result,
    select_options,
    split_into_three_dice,
)
from support import ROOT, run_command, run_json_command, write_test_file
from tinkerpress.formatting import format_count
from tinkerpress.systems import BUILTIN_SYSTEMS
from tinkerpress.systems.riveted.rules import OUTCOMES


@pytest.fixture
def open_play_page(tab, screen_site):
    def open_page(system):
        tab.open(screen_site / system / "play.html")
        return BUILTIN_SYSTEMS[system].standard_rules

    return open_page


def reveal_secret(tab, roller):
    """Open the GM-only details of `roller`, and return their lines."""
    details = f"#{roller}-secret"
    # A flap that is open but has lost the focus hides its text, and takes two presses.
    for _ in range(2):
        if len(tab.read_lines(details)) == 1:
            tab.press(f"{details} summary")
    return tab.read_lines(details)[1:]


def test_mad_science_play_page_matches_rules(tab, open_play_page):
    rules = open_play_page("mad-science")
    press_roller(tab, "research")
    for labels, options in (
        ({}, ""),
        ({"intelligence": "-5"}, "--int -5"),
        ({"lab": rules.format_amount(3000), "intelligence": "+2"}, "--lab 3000 --int 2"),
        ({"gifted": "Yes", "inspired": "Yes"}, "--lab 3000 --int 2 --magic-user --inspired"),
    ):
        select_options(tab, **labels)
        assert (
            len(set(read_ideas(tab, "research")))
            == run_json_command(f"odds mad-science {options}")["ideas"]
        )
    select_options(tab, lab=rules.format_amount(20_000))
    assert "You have earned 28" in read_result(tab, "research")[-1]
    assert not re.search(r"\d", tab.read_text("#allowance"))
    for count in (1, 7, 8, 100):
        select_options(tab, words=count)
        assert tab.read_lines("#allowance")[-1] == str(rules.get_drawback_allowance(count))
    assert not is_enabled(tab, "mishap")
    select_options(tab, charisma="-10")
    assert press_roller(tab, "construction")[3] == "Mishap"
    assert press_roller(tab, "mishap")[-1].startswith("No: ")
    press_roller(tab, "research")
    assert is_unrolled(tab, "construction") and not is_enabled(tab, "mishap")


def test_riveted_rolls(tab, open_play_page):
    rules = open_play_page("riveted")
    select_options(tab, scale="Years")
    assert tab.read_lines("#time")[-1] == rules.get_faster_scale("years").title()
    assert not is_enabled(tab, "decisive")
    for trait, (name, level) in zip((5, 9, 12, 15, 20), rules.difficulty.items(), strict=True):
        select_options(tab, trait=trait, difficulty=f"{name.title()}: {rules.format_roll(name)}")
        for roller in ("preliminary", "decisive"):
            assert roller == "preliminary" or is_unrolled(tab, roller)
            lines, successes = press_roller(tab, roller), 0
            for _ in range(rules.ROLLS):
                dice = [int(lines.pop(0)) for _ in range(level.dice)]
                is_success = rules.is_success(min(dice) if level.keeps_lowest else max(dice), trait)
                assert lines.pop(0) == ("Success" if is_success else "Failure")
                successes += is_success
            if roller == "preliminary":
                assert lines[0].startswith(format_count(successes, "feature"))
            else:
                assert lines[1] == rules.get_verdict(successes) + "."
                assert is_enabled(tab, "push") == (successes == 3)
    assert force_dice(tab, "decisive", "die-1", 1, 20, 1)[3] == "Failure"


def test_riveted_inventions(tab, open_play_page):
    rules = open_play_page("riveted")

    def force_successes(roller, count):
        for n in range(3):
            force_dice(tab, roller, f"die-{n + 1}", 1 if n < count else 20)

    def assert_invention(invention):
        outcome, _, features, _, drawbacks = tab.read_lines("#invention")
        assert outcome == OUTCOMES[invention.outcome]
        assert (int(features), int(drawbacks)) == (invention.features, invention.drawbacks)
        assert is_enabled(tab, "twists") == (invention.outcome == "different")

    press_roller(tab, "preliminary")
    press_roller(tab, "decisive")
    for preliminary, decisive in product(range(4), repeat=2):
        force_successes("preliminary", preliminary)
        force_successes("decisive", decisive)
        assert_invention(rules.build_invention(preliminary, decisive))
        assert is_enabled(tab, "push") == (decisive == 3)
    press_roller(tab, "push")
    for first, second in product((2, 5), repeat=2):
        force_dice(tab, "push", "die", first, second)
        assert_invention(rules.build_invention(3, 3, first % 2 + second % 2))
    press_roller(tab, "decisive")
    assert is_unrolled(tab, "push")
    assert_invention(rules.build_invention(3, 3))


def test_d20_runs_add_up_to_the_points(tab, open_play_page):
    rules = open_play_page("d20")
    select_options(tab, dc="22: $3,500", supply="2 behind", bonus="+11", workers=2)
    odds = run_json_command("odds d20 --dc 22 --ranks 8 --levels-short 2")
    assert tab.read_lines("#parts-price")[1::2] == [
        str(odds["parts_dc"]),
        f"${odds['parts_price']:,}",
    ]
    assert tab.read_lines("#points")[-1] == str(odds["points"])
    total = checks = 0
    for n in range(1, 7):
        select_options(tab, f"#roll-build-{n}", length=4, leader=25)
        lines = press_roller(tab, f"build-{n}")
        rows = [int(line) for line in lines[3 : lines.index("Checks so far")] if line.isdigit()]
        for die, gain, running in zip(rows[::3], rows[1::3], rows[2::3], strict=True):
            assert total < odds["points"] and gain == min(25, rules.get_points_earned(die + 11))
            total, checks = total + gain, checks + 1
            assert running == total
        days, hours = divmod(-(-checks // 2) * odds["check_hours"], rules.working_day)
        assert lines[-5::2] == [str(checks), str(days), str(hours)]
        assert ("Finished" in lines) == (total >= odds["points"])
        if "Finished" in lines:
            break
        assert len(rows) == 3 * 4
    assert total >= odds["points"] and not is_enabled(tab, f"build-{n + 1}")
    press_roller(tab, "build-1")
    assert is_unrolled(tab, "build-2")


def test_d20_large_goal_negative_check_and_quick_build(tab, open_play_page):
    rules = open_play_page("d20")
    select_options(tab, dc="50: $12,000,000", bonus="-10", length=2)
    select_options(tab, **{"points-1000": "49,000", "points-10": 70, "checks-100": 100})
    press_roller(tab, "build-1")
    assert force_dice(tab, "build-1", "die", 3, 12)[3:10] == [
        *("3", "0", "49070", "12", "2", "49072"),
        f"49072 points, of {rules.get_points(50)} needed",
    ]
    assert read_result(tab, "build-1")[-5::2] == ["102", "102", "0"]
    select_options(tab, dc="18: $1,200", bonus="+11")
    press_roller(tab, "quick-build")
    assert rules.get_quick_build(18).dc == 28
    assert force_dice(tab, "quick-build", "die", 16)[1] == "Not this time"
    assert force_dice(tab, "quick-build", "die", 17)[1] == "Built"


@pytest.mark.parametrize(
    ("labels", "options"),
    [
        ({"model": "Yes, to copy", "tls": 1}, "--working-model --tl-above 1"),
        (
            {"kind": "Gadgeteer", "tls": 3, "new": "Yes"},
            "--gadgeteer --tl-above 3 --new-technology",
        ),
        (
            {"kind": "Quick Gadgeteer", "program": 5, "weird": "Yes"},
            "--quick --program 5 --weird-science",
        ),
        (
            {"described": "+2", "variant": "+3", "other": "-1"},
            "--description 2 --variant 3 --modifier -1",
        ),
    ],
)
def test_gurps_targets_and_costs_agree_with_odds(tab, open_play_page, labels, options):
    open_play_page("gurps")
    select_options(
        tab, skill=28, level="Complex", blueprints="Yes", assistants=3, tools="-2", **labels
    )
    job = "--skill 28 --complexity complex --price 100 --assistants 3 --tools 2"
    odds = run_json_command(f"odds gurps {job} {options}")
    assert tab.read_lines("#costs")[1:6:2] == [
        str(odds["concept_target"]),
        f"${odds['facilities']:,.0f}",
        f"{odds['attempt_cost']:,.0f}% of retail",
    ]
    press_roller(tab, "prototype")
    assert reveal_secret(tab, "prototype")[-1].endswith(f"the target of {odds['prototype_target']}")


def test_gurps_hides_flawed_theory(tab, open_play_page):
    open_play_page("gurps")
    select_options(tab, skill=12)
    assert not is_enabled(tab, "concept")
    select_options(tab, skill=22)
    press_roller(tab, "concept")
    assert force_dice(tab, "concept", "die", 5, 5, 5)[0] == "No theory yet"
    assert not is_enabled(tab, "prototype")
    force_dice(tab, "concept", "die", 3, 3, 3)
    sound = tab.read_lines("main")
    force_dice(tab, "concept", "die", 6, 6, 6)
    assert tab.read_lines("main") == sound and is_enabled(tab, "prototype")
    assert "flawed" in reveal_secret(tab, "concept")[-1]
    press_roller(tab, "prototype")
    for concept, total, expected_text in (
        (18, 4, "Your theory was flawed"),
        (18, 9, "It does not work"),
        (18, 18, "An accident!"),
        (9, 13, "It does not work"),
        (9, 17, "An accident!"),
        (9, 12, "It works!"),
    ):
        force_dice(tab, "concept", "die", *split_into_three_dice(concept))
        assert (
            force_dice(tab, "prototype", "die", *split_into_three_dice(total))[0] == expected_text
        )
        assert is_enabled(tab, "bugs") == (expected_text == "It works!")
    press_roller(tab, "concept")
    assert is_unrolled(tab, "prototype") and not is_enabled(tab, "bugs")


def test_gurps_testing_tracks_remaining_bugs(tab, open_play_page):
    open_play_page("gurps")
    select_options(tab, skill=22, blueprints="Yes")
    press_roller(tab, "prototype")
    force_dice(tab, "prototype", "die", 4, 4, 4)
    assert not is_enabled(tab, "tests-1")
    press_roller(tab, "bugs")
    assert "bug" not in " ".join(force_dice(tab, "bugs", "bug-die", 4, 3))
    assert reveal_secret(tab, "bugs")[:2] == ["2 major bugs", "3 minor bugs"]
    press_roller(tab, "tests-1")
    log = " ".join(force_dice(tab, "tests-1", "test", 10, 18, 9, 5))
    assert "10 Failure: a major bug goes off! 18 Critical failure" in log
    remaining = [str(2 - log.count("fix a major")), str(3 - log.count("fix a minor"))]
    assert reveal_secret(tab, "tests-1")[1::2] == remaining and log.count("you fix") == 2
    press_roller(tab, "tests-2")
    second_log = " ".join(force_dice(tab, "tests-2", "test", 9, 9, 9, 12))
    assert (log + second_log).count("fix a major") == 2 and (log + second_log).count(
        "fix a minor"
    ) == 3
    assert "12 Failure: you learn nothing. Tests so far 8" in second_log
    press_roller(tab, "tests-3")
    assert "no bug left to find. Free of bugs" in " ".join(force_dice(tab, "tests-3", "test", 7))
    assert "every bug. Free of bugs Tests so far 5" in " ".join(
        force_dice(tab, "tests-2", "test", 4)
    )
    assert not is_enabled(tab, "tests-3")
    force_dice(tab, "prototype", "die", 1, 1, 2)
    assert reveal_secret(tab, "bugs")[:2] == ["0 major bugs", "0 minor bugs"]


def test_gurps_quick_gadgeteers(tab, open_play_page):
    rules = open_play_page("gurps")
    assert not is_enabled(tab, "scrounge")
    select_options(tab, tls=2, skill=40)
    assert "Only a Gadgeteer" in tab.read_text("#costs") and not is_enabled(tab, "concept")
    select_options(tab, kind="Quick Gadgeteer")
    press_roller(tab, "concept")
    assert force_dice(tab, "concept", "time-die", 4)[-1] == "That took 4 minutes."
    press_roller(tab, "scrounge")
    force_dice(tab, "scrounge", "price-die", 5)
    assert (
        rules.format_amount(rules.quick.get_scrounge_cost(5))
        in force_dice(tab, "scrounge", "die", 3, 3, 4)[-1]
    )
    assert force_dice(tab, "scrounge", "die", 3, 4, 4)[-1] == "You find no parts."
    press_roller(tab, "concept")
    assert read_result(tab, "scrounge")[-1] == "You find no parts."
    select_options(tab, level="Amazing")
    assert not is_enabled(tab, "scrounge") and tab.is_visible("[name=scrounging]")
    assert "you must buy the parts" in tab.read_text("#roll-scrounge")
    select_options(tab, scrounging=13)
    assert is_enabled(tab, "scrounge")


@pytest.mark.parametrize("has_scripts", [False, True], ids=["css", "script"])
@pytest.mark.parametrize(
    ("system", "setup", "roller", "change"),
    [
        ("gurps", {"skill": 22, "blueprints": "Yes"}, "prototype", {"assistants": 4}),
        ("gurps", {"skill": 22}, "concept", {"skill": 24}),
        ("d20", {"dc": "30: $35,000"}, "build-1", {"bonus": "+30"}),
        ("d20", {}, "repair-1", {"medical": "Yes"}),
        ("mad-science", {}, "construction", {"charisma": "+9"}),
        ("riveted", {}, "preliminary", {"trait": 1}),
    ],
)
def test_dropdown_change_never_rewrites_a_roll(
    tab, open_play_page, has_scripts, system, setup, roller, change
):
    tab.enable_scripts(has_scripts)
    open_play_page(system)
    select_options(tab, **setup)
    result = press_roller(tab, roller)
    select_options(tab, **change)
    tab.wait_until_idle()
    assert read_result(tab, roller) == result if has_scripts else is_unrolled(tab, roller)
    press_roller(tab, roller)
    assert not is_unrolled(tab, roller)


def build_dice(name, *faces):
    return {f"{name}-{n}": face for n, face in enumerate(faces, 1)}


def read_totals(tab):
    return tab.read_lines("#totals")[1:6:2]


def test_gurps_counts_attempts_money_and_days(scripted_tab, open_play_page):
    tab = scripted_tab
    open_play_page("gurps")
    select_options(tab, skill=20, reused="Yes", assistants=1)
    tab.type("[name=retail-price]", "2000")
    press_with_results(tab, "concept", build_dice("die", 5, 5, 5))
    press_with_results(tab, "concept", build_dice("die", 3, 3, 3))
    for dice, time_dice, expected_totals in (
        ((5, 5, 5), (3, 4), ["1", "$12,000", "5.5"]),
        ((6, 6, 6), (1, 1), ["2", "$14,000", "6.5"]),
        # The accident destroyed the reused lab, so this attempt pays for a new one.
        ((3, 3, 3), (6, 6), ["3", "$116,000", "12.5"]),
    ):
        results = build_dice("die", *dice) | build_dice("time-die", *time_dice)
        press_with_results(tab, "prototype", results)
        assert read_totals(tab) == expected_totals


def test_gurps_accident_ruins_scrounged_parts(scripted_tab, open_play_page):
    tab = scripted_tab
    open_play_page("gurps")
    select_options(tab, kind="Quick Gadgeteer", skill=14)
    tab.type("[name=retail-price]", "2000")
    press_with_results(tab, "scrounge", build_dice("die", 3, 3, 3) | build_dice("price-die", 4))
    press_with_results(tab, "concept", build_dice("die", 3, 3, 3))
    assert read_result(tab, "scrounge")[-1].startswith("You find parts for $300")
    press_with_results(tab, "prototype", build_dice("die", 6, 6, 6))
    assert is_unrolled(tab, "scrounge") and read_totals(tab)[1] == "$300"
    press_with_results(tab, "prototype", build_dice("die", 5, 5, 5))
    assert read_totals(tab)[1] == "$1,320"


def test_d20_long_build_keeps_checks_and_days(scripted_tab, open_play_page):
    tab = scripted_tab
    open_play_page("d20")
    select_options(tab, dc="30: $35,000", length=2)
    press_with_results(tab, "build-1", build_dice("die", 9, 9))
    select_options(tab, ranks="11: 4 hours")
    lines = press_with_results(tab, "build-1", build_dice("die", 4, 4))
    assert lines[-7].startswith("70 points") and lines[-5::2] == ["4", "3", "0"]
    assert not is_enabled(tab, "build-2")


@pytest.mark.parametrize("has_scripts", [False, True], ids=["css", "script"])
def test_d20_repair_quick_fix_and_disable(tab, open_play_page, has_scripts):
    def roll(roller, *faces):
        if has_scripts:
            return press_with_results(tab, roller, build_dice("die", *faces))
        press_roller(tab, roller)
        return force_dice(tab, roller, "die", *faces)

    tab.enable_scripts(has_scripts)
    open_play_page("d20")
    odds = run_json_command("odds d20 --dc 18 --ranks 8 --hit-points 25")["mending"]
    select_options(tab, **{"damage-ones": 25})
    assert tab.read_lines("#repair-price")[1::2] == [
        str(odds["parts_dc"]),
        f"${odds['parts_price']}",
    ]
    assert roll("repair-1", 3, 4)[9:11] == ["29 points, of 25 needed", "Finished"]
    select_options(tab, medical="Yes")
    select_options(tab, "#roll-repair-1", length=2)
    assert roll("repair-1", 3, 4)[9] == "5 points, of 25 needed"
    lines = roll("quick-fix", 14)
    assert lines[1] == "Fixed"
    assert lines[-3::2] == [str(odds["quick_fix_dc"]), str(odds["quick_fix_minutes"])]
    assert roll("disable-1", 20)[6] == "31 points, of 25 needed"
    select_options(tab, aim="Bypass it")
    assert roll("disable-1", 20, 20, 20)[12] == "93 points, of 66 needed"


def test_mad_science_counts_words_and_new_ideas_clear_construction(scripted_tab, open_play_page):
    tab = scripted_tab
    open_play_page("mad-science")
    assert not tab.is_visible("[name=words]")
    tab.type("[name=what-it-does]", "A hand-cranked bell that freezes all listeners")
    assert tab.read_lines("#allowance")[1::2] == ["7", "4"]
    press_roller(tab, "construction")
    press_roller(tab, "research")
    assert is_unrolled(tab, "construction")


@pytest.mark.parametrize(
    ("system", "options", "expected_labels"),
    [
        (
            "gurps",
            {"skill": 19, "related_skill": 16, "quick": True, "assistants": 6, "operation": 14},
            {"kind": "Quick Gadgeteer", "skill": "16", "assistants": "6", "operation": "14"},
        ),
        ("d20", {"ranks": 12, "bonus": 15}, {"ranks": "12: 4 hours", "bonus": "+15"}),
        (
            "mad-science",
            {"cha": 2, "intelligence": 1, "lab": 3500, "tinker": True},
            {"charisma": "+2", "intelligence": "+1", "lab": "3,000 gp", "gifted": "Yes"},
        ),
        ("riveted", {"trait": 25}, {"trait": "20"}),
    ],
)
def test_preset_url_sets_an_inventors_numbers(
    scripted_tab, screen_site, system, options, expected_labels
):
    definition = BUILTIN_SYSTEMS[system]
    inputs = definition.input_type(**options)
    query = urlencode(definition.build_play_preset(definition.standard_rules, inputs))
    scripted_tab.open(f"{(screen_site / system / 'play.html').as_uri()}?{query}")
    script = "name => document.querySelector(`[name=${name}]`).selectedOptions[0].text"
    labels = {
        name: " ".join(scripted_tab.evaluate(script, name).split()) for name in expected_labels
    }
    assert labels == expected_labels


def test_printing_keeps_what_was_rolled_and_typed(tab, open_play_page):
    open_play_page("riveted")
    story = " ".join(f"Cog{n}" for n in range(60))
    tab.type("[name=invention]", "The Frost Bell")
    tab.type("[name=game-rules]", story)
    press_roller(tab, "preliminary")
    press_roller(tab, "decisive")
    rollers = ("preliminary", "decisive")
    rolled = [read_result(tab, roller) for roller in rollers]
    tab.print("page.pdf")
    assert [read_result(tab, roller) for roller in rollers] == rolled
    pdf_text = read_pdf_text("page.pdf")
    for line in ("The Frost Bell", story, *rolled[0], *rolled[1]):
        assert is_in_pdf_text(line, pdf_text)


def test_printing_omits_collapsed_secrets(tab, open_play_page):
    open_play_page("gurps")
    select_options(tab, skill=22)
    expected_text = press_roller(tab, "concept")[0]
    tab.print("page.pdf")
    pdf_text = read_pdf_text("page.pdf")
    assert is_in_pdf_text(expected_text, pdf_text) and not is_in_pdf_text("Total", pdf_text)


def test_house_rules_apply_to_play_pages(tab):
    write_test_file(
        "campaign.toml",
        '[gurps.bugs]\nclean_margin = 6\nrounding = "up"\n[riveted.decisive]\npush = 2\n'
        '[riveted.difficulty]\nnormal = { dice = 5, keep = "worst" }',
    )
    run_command("build --no-pdf")
    tab.open(Path("site/gurps/play.html"))
    select_options(tab, skill=22, blueprints="Yes")
    press_roller(tab, "prototype")
    force_dice(tab, "prototype", "die", 3, 2, 2)
    press_roller(tab, "bugs")
    force_dice(tab, "bugs", "bug-die", 1, 2)
    assert reveal_secret(tab, "bugs")[:2] == ["1 major bug", "2 minor bugs"]
    tab.open(Path("site/riveted/play.html"))
    press_roller(tab, "preliminary")
    press_roller(tab, "decisive")
    for n, last in enumerate((1, 2, 13), 1):
        lines = force_dice(tab, "decisive", f"die-{n}", 1, 1, 1, 1, last)
    assert "2 successes" in lines and is_enabled(tab, "push")
    assert tab.evaluate("() => document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("page", ["roller", *(f"{system}/play" for system in BUILTIN_SYSTEMS)])
def test_no_axe_violations_after_all_rolls(browser, screen_site, page):
    axe = (ROOT / ".venv/node_modules/axe-core/axe.min.js").read_text(encoding="utf-8")
    with browser.new_context(no_viewport=True) as context:
        tab = Chromium(context.new_page())
        tab.reset()
        tab.open(screen_site / f"{page}.html")
        if page == "gurps/play":
            select_options(tab, skill=30)
        for summary in tab.page.locator("main summary").all():
            if summary.is_visible():
                summary.click()
                tab.wait_until_idle()
        assert tab.evaluate("() => document.documentElement.scrollWidth <= innerWidth")
        tab.enable_scripts()  # axe needs timers, which never fire while scripts are disabled
        tab.page.evaluate(axe)
        audit = tab.page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")
        assert [(v["id"], v["nodes"][0]["html"]) for v in audit["violations"]] == []


@pytest.mark.parametrize("system", BUILTIN_SYSTEMS)
def test_play_page_gzip_size_is_below_limit(screen_site, system):
    page = screen_site / system / "play.html"
    stylesheets = re.findall(r'rel="stylesheet" href="([^"]*)"', page.read_text(encoding="utf-8"))
    files = [page, *(page.parent / stylesheet for stylesheet in stylesheets)]
    assert sum(len(gzip.compress(file.read_bytes())) for file in files) <= 40_000
