"""The roller and prompt pages, in every engine."""

import re
from itertools import product
from pathlib import Path

import pytest
from browsers import serve_directory
from rolling import (
    force_dice,
    get_button_selector,
    is_enabled,
    is_in_pdf_text,
    is_unrolled,
    press_roller,
    read_ideas,
    read_pdf_text,
    read_result,
    select_options,
    split_into_three_dice,
)
from support import read_pdf_pages, run_command, write_test_file
from tinkerpress.campaign import Campaign
from tinkerpress.formatting import format_count, format_days
from tinkerpress.systems import BUILTIN_SYSTEMS
from tinkerpress.systems.gurps.rules import LEVELS
from tinkerpress.words import gadgets
from tinkerpress.words.wordlist import load_builtin_word_list

KINDS = {"Ordinary": False, "Gadgeteer": True, "Quick Gadgeteer": True}


@pytest.fixture
def roller(tab, screen_site):
    tab.open(screen_site / "roller.html")
    return tab


def build_page(page, **files):
    for name, text in files.items():
        write_test_file(f"{name}.toml" if name == "campaign" else f"{name}.csv", text)
    run_command("build --no-pdf")
    return Path("site", page)


def test_roll_persists_through_resize_zoom_back_and_print(tab, screen_site):
    rollers = ("any-ideas", "construction", "success", "preliminary", "decisive", "check", "gadget")

    def read_results():
        tab.wait_until_idle()
        return {name: read_result(tab, name) for name in rollers}

    with serve_directory(screen_site) as home:
        tab.open(home + "roller.html")
        for name in ("check", "any-ideas", *rollers):  # so that both banks of clocks are read
            press_roller(tab, name)
        rolled = read_results()
        assert not any(is_unrolled(tab, name) for name in rollers)
        tab.resize(740, 360)
        assert read_results() == rolled
        tab.zoom(1.5)
        assert read_results() == rolled
        tab.emulate_dark_mode(True)
        assert read_results() == rolled
        tab.navigate_and_go_back(home + "index.html")
        assert read_results() == rolled
        tab.print("page.pdf")
        assert read_results() == rolled
    pdf_text = read_pdf_text("page.pdf")
    ideas = rolled["any-ideas"]
    for word, category in zip(ideas[::2], ideas[1::2], strict=True):
        assert is_in_pdf_text(f"{word} {category}", pdf_text)
    for line in (*rolled["gadget"], *rolled["check"], *rolled["decisive"], "add your bonus"):
        assert is_in_pdf_text(line, pdf_text)
    assert not is_in_pdf_text("Press “", pdf_text) and len(read_pdf_pages("page.pdf")) < 10


def test_back_and_reload_show_no_spurious_roll(roller, screen_site):
    first = press_roller(roller, "gadget")
    assert not is_unrolled(roller, "gadget")
    roller.navigate_and_go_back((screen_site / "index.html").as_uri())
    if roller.name == "chromium":  # its back-forward cache skips file URLs
        assert is_unrolled(roller, "gadget")
        press_roller(roller, "gadget")
    else:
        assert read_result(roller, "gadget") == first
    roller.reload()
    roller.wait_until_idle()
    assert is_unrolled(roller, "gadget")


def test_idea_roller_draws_distinct_words(roller):
    assert read_result(roller, "any-ideas") == ["Press “Roll Ideas” for a result."]
    draws = []
    for _ in range(4):
        press_roller(roller, "any-ideas")
        draws.append(read_ideas(roller, "any-ideas"))
    assert [len(set(draw)) for draw in draws] == [4] * 4 and len(set(map(tuple, draws))) > 2
    select_options(roller, ideas=20)
    longer_draw = read_ideas(roller, "any-ideas")
    assert longer_draw[:4] == draws[-1]
    assert len(set(longer_draw) & {word.text for word in load_builtin_word_list().words}) == 20


@pytest.mark.parametrize("input_method", ["tap", "Space", "Enter"])
def test_tap_and_keyboard_trigger_roll(phone, screen_site, input_method):
    phone.emulate_media(reduced_motion="reduce")
    phone.goto((screen_site / "roller.html").as_uri())
    phone.locator("#any-ideas-result .empty").scroll_into_view_if_needed()
    target = phone.locator(get_button_selector("any-ideas"))
    target.tap() if input_method == "tap" else target.press(input_method)
    phone.locator("#any-ideas-result .word:visible").nth(3).wait_for()


def test_dropdown_change_reuses_dice_and_shows_notice(roller):
    dice = press_roller(roller, "success")[:4]
    roller.evaluate("() => document.querySelector('[name=target]').focus()")
    select_options(roller, target=14)
    assert read_result(roller, "success")[:5] == ["Same roll, read again", *dice]
    first = [line for line in press_roller(roller, "preliminary") if line.isdigit()]
    select_options(roller, difficulty="Tough: highest of 3")
    assert [line for line in read_result(roller, "preliminary") if line.isdigit()][::3] == first


@pytest.mark.parametrize(
    "weights", [[1, 99_998, 1], [3] * 25, list(range(1, 301)), [1] * 5000], ids=len
)
def test_weighted_draw_returns_requested_distinct_count(tab, weights):
    rows = "".join(f"<b>Cog{n},{weight}\n" for n, weight in enumerate(weights))
    tab.open(build_page("roller.html", campaign='words = "w.csv"', w="Word,Weight\n" + rows))
    count = min(20, len(weights))
    select_options(tab, ideas=count)
    for _ in range(3):
        press_roller(tab, "any-ideas")
        drawn = read_ideas(tab, "any-ideas")
        assert len(drawn) == len(set(drawn)) == count and drawn[0].startswith("<b>Cog")


def test_construction_roller_matches_rules(roller):
    rules = BUILTIN_SYSTEMS["mad-science"].standard_rules
    press_roller(roller, "construction")
    for charisma, abhorrent, die in product((-10, -1, 0, 3, 10), ("No", "Yes"), (1, 3, 5)):
        select_options(roller, charisma=f"{charisma:+}", abhorrent=abhorrent)
        total = die + 4 + charisma - 2 * (abhorrent == "Yes")
        lines = force_dice(roller, "construction", "die", die, 4)
        assert lines[:4] == [str(die), "4", f"Total {total}", rules.get_result(total).name]
        assert is_enabled(roller, "mishap") == (rules.get_result(total).key == "mishap")


def test_house_rule_changes_the_roller(tab):
    bands = "mishap = 12\ndetested = 13\nsuccess = 14\ninspired = 15"
    tab.open(build_page("roller.html", campaign=f"[mad-science.construction.up_to]\n{bands}"))
    first, second, total, reaction, _ = press_roller(tab, "construction")
    assert (total, reaction) == (f"Total {int(first) + int(second)}", "Mishap")
    face, location, *_ = press_roller(tab, "mishap")
    locations = ["workshop", "workshop", "outsiders", "Creation", "Creation", "maker"]
    assert location.endswith(locations[int(face) - 1])


def test_gurps_success_rolls(roller):
    rolls = BUILTIN_SYSTEMS["gurps"].standard_rules.rolls
    *dice, total, _, _ = press_roller(roller, "success")
    assert len(dice) == 3 and total == f"Total {sum(map(int, dice))}"
    for target in (3, 6, 10, 14, 15, 16, 30):
        select_options(roller, target=target)
        for total in range(3, 19):
            *_, verdict, margin = force_dice(
                roller, "success", "die", *split_into_three_dice(total)
            )
            assert verdict.lower() == rolls.get_result(total, target)
            side = "over" if total > target else "under"
            distance = "Exactly" if total == target else f"{abs(target - total)} {side}"
            assert margin == f"{distance} the target of {target}"
            assert is_enabled(roller, "any-bugs") == verdict.endswith("uccess")


def test_gurps_bugs_follow_the_roll(roller):
    rules = BUILTIN_SYSTEMS["gurps"].standard_rules
    select_options(roller, target=12)
    press_roller(roller, "success")
    force_dice(roller, "success", "die", 3, 3, 3)
    press_roller(roller, "any-bugs")
    for (kind, gadgeteer), total, face in product(KINDS.items(), (4, 9, 10), range(1, 7)):
        select_options(roller, "#roll-any-bugs", kind=kind)
        force_dice(roller, "success", "die", *split_into_three_dice(total))
        dice = rules.get_bug_dice(rules.get_quality(total, 12), gadgeteer)
        major, minor = rules.count_bugs(dice.major, face), rules.count_bugs(dice.minor, 7 - face)
        lines = force_dice(roller, "any-bugs", "bug-die", face, 7 - face)[:2]
        assert lines == [format_count(major, "major bug"), format_count(minor, "minor bug")]
        assert total != 4 or lines == ["0 major bugs", "0 minor bugs"]


def test_gurps_time(roller):
    rules = BUILTIN_SYSTEMS["gurps"].standard_rules
    press_roller(roller, "time")
    for kind, name in product(KINDS, LEVELS):
        select_options(roller, "#roll-time", kind=kind, level=name.title())
        *dice, length, _ = read_result(roller, "time")
        level, quick = rules.get_complexity(name), kind.startswith("Quick")
        assert len(dice) == (level.quick_dice if quick else level.time_dice)
        expected = rules.get_attempt_days(level, sum(map(int, dice)), quick=quick)
        assert length == f"{format_days(expected)} for one worker"


def test_d20_total_adds_bonus(roller):
    for bonus in (-10, 11, 50):
        select_options(roller, bonus=f"{bonus:+}")
        die, total, *_ = press_roller(roller, "check")
        assert 1 <= int(die) <= 20 and total == f"Total {int(die) + bonus}"


def test_gadget_roller_matches_composed_sentence(roller):
    powers, forms, drawbacks = Campaign().gadget_parts
    for _ in range(3):
        name, rest = press_roller(roller, "gadget")
        pairs = [pair for pair in product(powers, forms) if f"{pair[0].name} " in name]
        possible = {
            gadgets.compose_gadget(*pair, drawback).sentence
            for pair in pairs
            for drawback in drawbacks
        }
        assert f"{name} {rest}" in possible


def test_every_prompt_table_has_a_button(tab):
    long = "A <i>very</i> " + "long " * 380 + "story."
    user_table = f"Result,Weight\nShort.,1\n{long},3\n"
    tab.open(
        build_page("prompts.html", campaign='[prompts]\n"Omens & signs" = "o.csv"', o=user_table)
    )
    tables = [table.word_list for table in Campaign().prompts.values()]
    for n, table in enumerate(tables):
        rolled, text = press_roller(tab, f"prompt-{n}")
        assert text == table.words[int(rolled) - 1].text
    name = f"prompt-{len(tables)}"
    assert press_roller(tab, name) in (["1", "Short."], ["2–4", long])
    assert tab.evaluate("() => document.documentElement.scrollWidth <= innerWidth")


def test_supported_browser_hides_fallback_tables(roller):
    assert "Firefox 128" not in roller.read_text("main") and not roller.is_visible("div.plain")
    assert is_enabled(roller, "construction") and not is_enabled(roller, "mishap")


@pytest.mark.parametrize("feature", ["mod", "@property", ":has"])
def test_unsupported_browser_shows_fallback_tables(chromium, feature):
    page = build_page("roller.html")
    for sheet in Path("site").glob("*.css"):
        write_test_file(sheet, sheet.read_text(encoding="utf-8").replace(feature, f"{feature}-x"))
    chromium.open(page)
    text = chromium.read_text("main")
    assert "Firefox 128" in text and "Disintegration" in text and "Detested" in text
    assert "Press “" not in text and not is_enabled(chromium, "any-ideas")


def test_roller_page_links_open_in_new_tab(screen_site):
    pages = screen_site.rglob("*.html")
    pages = [page for page in pages if 'class="trigger"' in page.read_text(encoding="utf-8")]
    assert len(pages) == 6
    for page in pages:
        for link in re.findall(r'<a\s[^>]*href="[^#][^>]*>', page.read_text(encoding="utf-8")):
            assert 'target="_blank"' in link, page
