"""Projects that last several evenings, from the returned sheet to the continued one."""

import csv
import io
import json
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from invention_support import export_inventions
from pdf_forms import fill_with_pdfium, read_widgets
from support import (
    ROOT,
    invoke_command,
    read_html_text,
    read_pdf_pages,
    run_command,
    run_failing_command,
    run_json_command,
    write_test_file,
)
from tinkerpress.campaign.loader import load_campaign
from tinkerpress.engine.projects import parse_number
from tinkerpress.site.builder import Site
from tinkerpress.site.pdfs import build_requested_file

PARTY = """
[inventors.Ada.mad-science]
cha = 1
[inventors.Bo.d20]
ranks = 8
bonus = 11
[inventors.Cy.gurps]
skill = 14
"""
GURPS_JOB = "--skill 14 --price 2000 --modifier 3"


@pytest.fixture(autouse=True)
def campaign(isolated_working_directory):
    write_config()
    write_test_file("rows.csv", "")
    Path("back").mkdir()


def write_config(settings=""):
    write_test_file("campaign.toml", f'inventions = ["rows.csv", "back"]\n{PARTY}{settings}')


def send_file(file_name, system, project_id="", hour=19, **fields):
    """Write a file as a Play page does. Each _ in the names of `fields` becomes a hyphen."""
    text = io.StringIO()
    rows = [("field", "value"), ("_system", system), ("_id", project_id or file_name)]
    rows.append(("_sent", f"2027-01-08T{hour}:00:00.000Z"))
    rows += [(name.replace("_", "-"), value) for name, value in fields.items()]
    csv.writer(text).writerows(rows)
    return write_test_file(f"back/{file_name}.csv", text.getvalue())


def fill_sheet(path, **fields):
    fill_with_pdfium(path, {"." + name.replace("_", "-"): text for name, text in fields.items()})


def return_sheet(file_name, arguments, **fields):
    """Print a fillable sheet with `arguments`, fill in `fields` and save it in the campaign."""
    run_command(f"sheets {arguments} --fillable --force -o out.pdf")
    fill_sheet(shutil.move("out.pdf", f"back/{file_name}.pdf"), **fields)


def load_inventions():
    return {each.name: each for each in load_campaign(Path(), []).inventions.public}


def run_forecast_with_assumption(command_line):
    """Return the JSON of a forecast whose failure count is inferred, as stderr must say."""
    result = invoke_command(command_line, "--json")
    assert "That assumes one theory" in result.stderr
    return json.loads(result.stdout)


def count_ideas():
    return run_json_command("odds mad-science --inventor Ada")["ideas"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *(("$1,200", 1200), ("1.200,50 €", Fraction(2401, 2)), ("12 500 gp", 12500)),
        *(("−2", -2), ("+3", 3), ("0.125", Fraction(1, 8)), ("$5k", 5000), ("3 months", 3)),
        *(("2d6", None), ("1-2", None), ("many", None), ("", None), ("#DIV/0!", None)),
    ],
)
def test_numbers_are_parsed_as_players_type_them(text, expected):
    assert parse_number(text) == expected


RIVETED = {"trait": 12, "decisive_1": 3, "decisive_2": 20}


@pytest.mark.parametrize(
    ("system", "fields", "expected"),
    [
        ("d20", {"dc": 24, "build_1_2": 135}, "in-progress"),
        ("d20", {"dc": 24, "carried_points": 250, "build_9_1": 20}, "working"),
        ("d20", {"dc": 24, "carried_points": 250, "build_9_1": 20, "leader": 15}, "in-progress"),
        ("d20", {"dc": 10, "quick_roll": 20}, "working"),
        ("d20", {"dc": 10, "total_points": 500, "status": "broken"}, "broken"),
        ("gurps", {"attempt_1_1": 6, "attempt_2_1": 9}, "in-progress"),
        ("gurps", {"attempt_1_1": 6, "tested_1": "yes"}, "working"),
        ("riveted", RIVETED, "in-progress"),
        ("riveted", RIVETED | {"decisive_3": 13}, "working"),
        ("riveted", RIVETED | {"decisive_1": 14, "decisive_3": 13}, "failed"),
        ("riveted", {"push_1": 2, "push_2": 4}, "failed"),
        ("riveted", {"took_malfunction_7": "yes"}, "failed"),
        ("mad-science", {"total": 4}, "broken"),
        ("mad-science", {"total": 4, "stats": "2d6"}, "working"),
        ("mad-science", {"total": 7}, "working"),
    ],
)
def test_status_is_derived_from_fields(system, fields, expected):
    send_file("a", system, name="Kite", **fields)
    assert load_inventions()["Kite"].status == expected


@pytest.mark.parametrize(
    ("amounts", "expected"), [(("102,000", "104,000"), 104_000), (("$102,000", "$2,000"), 104_000)]
)
def test_spent_column_holds_running_totals_or_single_costs(amounts, expected):
    first, second = amounts
    times = {"attempt_1_1": "2 weeks", "attempt_2_1": "6"}
    send_file("a", "gurps", name="Key", attempt_1_2=first, attempt_2_2=second, **times)
    assert load_inventions()["Key"].progress[:3] == (expected, 20, 2)


def send_spending_log(amounts, **fields):
    rows = {f"attempt_{number}_2": text for number, text in enumerate(amounts, 1)}
    send_file("a", "gurps", name="Key", inventor="Cy", **rows, **fields)


@pytest.mark.parametrize(
    ("amounts", "fields", "expected_spent", "expected_failures"),
    [
        (("102,000", "104,000", "206,000"), {}, 206_000, 2),
        (("102,000", "2,000", "102,000"), {}, 206_000, 2),
        (("2,000", "2,000"), {}, 4000, 2),
        (("202,000", "204,000"), {}, 204_000, 1),
        (("12,000", "14,000", "116,000"), {"facilities": "10,000"}, 116_000, 2),
        (("2,000", "102,000"), {"carried_spent": 1000, "carried_attempts": 3}, 105_000, 4),
        (("106,000", "108,000"), {"carried_attempts": 2}, 108_000, 4),
        (("250", "250"), {"is_scrounging": "yes"}, 250, 2),
    ],
)
def test_costs_decide_spent_and_accidents(amounts, fields, expected_spent, expected_failures):
    send_spending_log(amounts, price=2000, **fields)
    progress = load_inventions()["Key"].progress
    assert (progress.spent, progress.failed_attempts) == (expected_spent, expected_failures)
    assert "could be" not in run_command("check")


@pytest.mark.parametrize(
    ("amounts", "expected"),
    [
        (("102,000", "104,000", "10,600"), "costs ($216,600 in all), but could be running totals"),
        (("102,000", "102,000 + 2,000"), "is not one amount"),
    ],
)
def test_uncertain_spent_is_reported_until_a_row_settles_it(amounts, expected):
    send_spending_log(amounts, price=2000)
    for command in ("check", "odds --project Key", "build --no-pdf"):
        assert expected in run_command(command)
    write_test_file("rows.csv", "Name,Spent\nKey,300000\n")
    assert expected not in run_command("check")


def test_rising_amounts_are_uncertain_only_under_the_old_heading():
    amounts = {"attempt_1_2": "500", "attempt_2_2": "700"}
    send_file("a", "gurps", name="Lock", **amounts)
    assert "could be" not in run_command("check")
    fill_sheet(shutil.copy(ROOT / "tests/version-1.2.0/returned/gurps.pdf", "back"), **amounts)
    assert "running totals ($700), but could be separate costs ($1,200" in run_command("check")


def test_inferred_failure_count_is_reported():
    send_spending_log(("102,000", "204,000"), price=2000)
    expected = "counts as 1 failed attempt. That assumes one theory and 1 accident"
    for command in ("check", "odds --project Key", "sheets --project Key"):
        assert expected in run_command(command)
    assert expected not in run_command("odds gurps --project Key --failed-attempts 2")
    send_spending_log(("102,000", "204,000"), price=2000, failed_attempts=0)
    assert "assumes" not in run_command("check")


@pytest.mark.parametrize("settings", ["", '[columns]\nStatus = "public"\nPoints = "public"\n'])
def test_cell_that_replaces_a_sheet_value_is_reported(settings):
    write_config(settings)
    send_file("a", "d20", name="Cart", inventor="Bo", dc=24, total_points=275)
    write_test_file("rows.csv", "Name,Status,Points\nCart,in-progress,40\n")
    for command in ("check", "odds --project Cart", "sheets --project Cart", "build --no-pdf"):
        output = run_command(command)
        assert output.count("has 40 under Points, which is used in place of 275") == 1
        assert "has in-progress under Status, which is used in place of working" in output
    write_test_file("rows.csv", "Name,Status,Points\nCart,broken,275\n")
    assert "in place of working" in run_command("check")
    assert "in place of" not in run_command("build --no-pdf")


def test_total_of_progress_columns_is_not_an_invention():
    write_test_file("rows.csv", "Name,Spent,Days\nCart,500,3\nKey,200,4\nTotal,700,7\n")
    assert list(load_inventions()) == ["Cart", "Key"]


def test_progress_cell_that_is_not_a_number_is_reported():
    write_test_file("rows.csv", "Name,System,Inventor,Price,Points\nCart,d20,Bo,6500,half\n")
    assert 'row 2, "half" cannot be read as Points' in run_command("odds --project Cart")


def test_party_page_has_no_play_link_for_numbers_beyond_a_dropdown():
    write_config("[inventors.Di.gurps]\nskill = 45\n")
    assert '"Di" needs 45 for "Invention skill"' in run_command("check")
    run_command("build --no-pdf")
    text = read_html_text("site/party.html")
    assert "Play as Cy" in text and "Play as Di" not in text


def test_sheet_from_version_1_2_is_continued_without_its_gm_page():
    shutil.copytree(ROOT / "tests/version-1.2.0/returned", "back", dirs_exist_ok=True)
    assert load_inventions()["Key"].status == "in-progress"
    count = load_inventions()["Key"].progress.failed_attempts
    expected = run_json_command(f"odds gurps --skill 17 --price 900 --failed-attempts {count}")
    # That GM's page says that the theory is flawed.
    assert run_forecast_with_assumption("odds gurps --skill 17 --project key") == expected
    assert 0 < expected["p_flawed"] < 0.5


def test_spreadsheet_progress_is_public_only_if_columns_says_so():
    write_test_file(
        "rows.csv", "Name,System,Inventor,Price,Status,Points\nCart,d20,Bo,6500,In Progress,135\n"
    )
    assert export_inventions()[0].keys() == {"Name", "System", "Inventor", "Price"}
    assert run_json_command("odds --project Cart")["mean_checks"] == pytest.approx(6.791852)
    write_config('[columns]\nStatus = "public"\nPoints = "public"\n')
    assert export_inventions()[0].items() >= {"Status": "in-progress", "Points": "135"}.items()


def test_public_status_is_redacted_and_validated():
    write_config('[columns]\nState = "status"\nSpent = "public"\n')
    write_test_file("rows.csv", "Name,State,Spent\nCart,broken (GM: sabotage),a favour\n")
    assert export_inventions() == [{"Name": "Cart", "Status": "broken", "Spent": "a favour"}]
    write_test_file("rows.csv", "Name,State\nCart,soonish\n")
    assert 'row 2: Status is "soonish"' in run_failing_command("check")


def test_latest_send_wins_even_after_a_rename():
    send_file("b", "d20", "x", 19, name="Cart", dc=24, total_points=40, does="Rolls (GM: badly).")
    send_file("a", "d20", "x", 20, name="Wagon", dc=24, total_points=135, does="'=1+1")
    assert [(each.does, each.progress.points) for each in load_inventions().values()] == [
        ("=1+1", 135)
    ]
    assert '"Cart" on the Play page is superseded by back/a.csv' in run_command("check")


def test_two_projects_with_one_name_are_an_error():
    send_file("a", "d20", name="Cart", inventor="Bo", dc=24, total_points=40)
    send_file("b", "d20", name="Cart", inventor="Bo", dc=24, total_points=135)
    message = run_failing_command("check")
    assert "a.csv" in message and "b.csv" in message


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("_system,d20", "_system,d21", 'line 2: _system is "d21"'),
        ("2027-01-08T19:00:00.000Z", "Friday", 'line 4: _sent is "Friday"'),
        ("name,Cart", "name,Cart,Wagon", "more than two cells"),
        ("name,Cart", "name,Cart\nname,Wagon", "another value on line 5"),
        ("name,Cart", "name,Cart\ntotal-points,lots", 'line 6: total-points is "lots"'),
        ("name,Cart", "does,Rolls.", "has no name"),
    ],
)
def test_invalid_sent_file_is_reported(old, new, expected):
    path = send_file("a", "d20", name="Cart")
    path.write_text(path.read_text().replace(old, new))
    assert expected in run_failing_command("check")


def test_sent_file_is_read_after_a_spreadsheet_program_saves_it():
    write_test_file(
        "back/a.CSV", "\ufeffField;Value;\r\n _System ; D20;\r\n;;\r\nName;Cart, big;\r\n"
    )
    write_test_file("back/notes.csv", "Name\nNot published\n")
    assert list(load_inventions()) == ["Cart, big"]
    assert "notes.csv: This file is not read" in run_command("check")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("odds --project Crat", 'Did you mean "Cart"?'),
        ("odds gurps --project Cart", "uses d20"),
        ("odds --project Cart", "No value of --ranks"),
        ("odds --project Kite", "is working, so no work remains"),
        ("sheets --project Cart --party", "exclude each other"),
        ("odds d20 --dc 24 --ranks 8 --completed-points 270", "so it is finished"),
    ],
)
def test_invalid_project_is_reported(command, expected):
    send_file("a", "d20", name="Cart", dc=24, total_points=135)
    send_file("b", "mad-science", name="Kite", total=8)
    assert expected in run_failing_command(command)


def test_project_targets_override_saved_advantages():
    write_config("gadgeteer = true\n")
    targets = {"skill": 14, "concept": 7, "price": "$2,000", "total_attempts": 6}
    send_file("a", "gurps", name="Key", inventor="Cy", **targets)
    expected = run_json_command(f"odds gurps {GURPS_JOB} --failed-attempts 6")
    assert run_forecast_with_assumption("odds --project Key") == expected


def test_inspired_carries_over_once():
    send_file("z", "mad-science", name="Kite", inventor="Ada", total=10)
    assert count_ideas() == 5
    send_file("m", "mad-science", name="Fan", inventor="Ada", total=11, option_inspired="yes")
    assert count_ideas() == 5
    write_test_file("rows.csv", "Name,System,Inventor\nKite,,\nFan,,\nBell,Mad Science,Ada\n")
    assert count_ideas() == 4
    write_test_file("rows.csv", "")
    send_file("a", "mad-science", name="Bell", inventor="Ada", total=7, option_inspired="yes")
    assert count_ideas() == 4


@pytest.mark.slow
def test_inspired_is_on_the_first_copy_only():
    send_file("a", "mad-science", name="Kite", inventor="Ada", total=10)
    run_command("sheets mad-science --inventor Ada --count 2 --fillable -o back/b.pdf")
    fill_with_pdfium("back/b.pdf", {"_1.name": "Fan", "_2.name": "Bell"})
    options = {name: dict(each.progress.options) for name, each in load_inventions().items()}
    assert (options["Fan"]["inspired"], options["Bell"]["inspired"]) == (True, False)


@pytest.mark.slow
def test_continued_sheet_has_no_secret():
    words = {"describe_1": "Flies", "describe_2": "(GM:", "describe_3": "cursed)"}
    send_file("a", "mad-science", name="Kite", consequence="Soot %%doomed%%", **words)
    run_command("sheets --project Kite -o a.pdf")
    (text,) = read_pdf_pages("a.pdf")
    assert "Flies" in text and "Soot" in text
    assert "cursed" not in text and "doomed" not in text


@pytest.mark.slow
def test_project_starts_on_a_phone_and_ends_on_the_continued_sheet():
    totals = {"option_dc": 24, "total_points": 135, "total_checks": 7}
    send_file("cart", "d20", name="Cart", inventor="Bo", does="Rolls uphill.", **totals)
    assert run_json_command("odds --project Cart")["mean_hours"] == pytest.approx(54.334816)

    return_sheet("continued", "--project Cart")
    names = [name for name, _, _ in read_widgets("back/continued.pdf")[0]]
    assert "restriction" not in dict(load_inventions()["Cart"].progress.options)
    assert "build-8-1" in names and "build-7-1" not in names
    assert load_inventions()["Cart"].progress.points == 135

    fill_sheet("back/continued.pdf", build_8_1="30", build_9_2="275", stats="Speed 40")
    (cart,) = load_inventions().values()
    assert (cart.status, cart.does, cart.stats) == ("working", "Rolls uphill.", "Speed 40")


@pytest.mark.slow
def test_projects_continue_across_three_rounds_of_returned_sheets():
    return_sheet("kite", "mad-science --inventor Ada", name="Kite", next_time=True)
    return_sheet("cart", "d20 --inventor Bo --dc 24", name="Cart", build_1_2="20", build_7_2="135")
    attempts = {"attempt_1_2": "102,000", "attempt_2_2": "104,000"}
    return_sheet("key", f"gurps --inventor Cy {GURPS_JOB}", name="Key", **attempts)
    return_sheet("mole", "riveted --trait 12", name="Mole", push_1="2", push_2="6")
    statuses = {name: each.status for name, each in load_inventions().items()}
    assert statuses == {
        "Kite": "working",
        "Cart": "in-progress",
        "Key": "in-progress",
        "Mole": "failed",
    }
    run_command("build --no-pdf")
    workbench, _, finished = read_html_text("site/gallery.html").partition(" Ada No.")
    assert "Points: 135 of 270" in workbench and "Failed attempts: 2" in workbench
    assert "Mole Failed" in finished and "Cart" not in finished
    assert "On the workbench Cart" in read_html_text("site/party.html")
    assert "d20/play.html?inventor=Bo" in Path("site/party.html").read_text(encoding="utf-8")

    # The second evening.
    run_command("kit --next -o second")
    cover, register, *sheets = read_pdf_pages("second/players.pdf", "-layout")
    assert "Register of patents" in cover and "Mole Failed" in register
    assert len(sheets) == 6 and "Cart" in sheets[2] and "$104,000" in sheets[4]
    assert "Key" in read_pdf_pages("second/gm.pdf")[2]
    assert count_ideas() == 5
    return_sheet("fan", "mad-science --inventor Ada", name="Fan", total="8")
    return_sheet("cart-2", "--project Cart", build_8_1="31", build_9_2="280")
    return_sheet("key-2", "--project Key", attempt_3_2="106,000")

    # The third evening.
    assert count_ideas() == 4
    inventions = load_inventions()
    assert (inventions["Cart"].status, inventions["Key"].progress.spent) == ("working", 106_000)
    expected = run_json_command(f"odds gurps {GURPS_JOB} --failed-attempts 3")
    assert run_forecast_with_assumption("odds --project Key") == expected
    run_command("kit mad-science -o full")
    blueprints = next(page for page in read_pdf_pages("full/players.pdf") if "Patents held" in page)
    assert "Kite" in blueprints and "Fan" in blueprints and "Cart" not in blueprints


@pytest.mark.slow
def test_custom_project_continues_from_its_tracks():
    shutil.copy(ROOT / "content/tinkerpress_content/starter/systems/progress-clock.toml", ".")
    write_test_file("campaign.toml", 'systems = ["progress-clock.toml"]\ninventions = ["back"]\n')
    return_sheet("a", "progress-clock --progress 3", name="Loom")
    assert load_inventions()["Loom"].is_in_progress
    expected = run_json_command("odds progress-clock --progress 3")
    assert run_json_command("odds --project Loom") == expected
    return_sheet("b", "--project Loom")
    assert run_json_command("odds --project Loom") == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("system", "sent", "typed", "expected"),
    [
        ("mad-science", {"card_does": "Digs deep."}, {"total": "8"}, "working"),
        (
            "riveted",
            {"function": "Digs deep.", "option_trait": 12, "preliminary_1": 4},
            {"took_malfunction_7": True},
            "failed",
        ),
        (
            "gurps",
            {"how": "Digs deep.", "option_skill": 17, "price": 900, "total_attempts": 3},
            {"attempt_4_1": "5", "status_working": True},
            "working",
        ),
    ],
)
def test_continued_sheet_supersedes_the_sent_file(system, sent, typed, expected):
    send_file("a", system, name="Mole", **sent)
    return_sheet("b", "--project Mole")
    assert [each.status for each in load_inventions().values()] == ["in-progress"]
    fill_sheet("back/b.pdf", **typed)
    assert [(each.status, each.does) for each in load_inventions().values()] == [
        (expected, "Digs deep.")
    ]


@pytest.mark.slow
@pytest.mark.parametrize("options", ["", "--large-print"])
@pytest.mark.parametrize("sentence", ["It hisses and rolls. ", "蒸気で走る車です。"])
def test_long_text_is_elided_on_paper_but_not_lost(sentence, options):
    does = (sentence * 200).strip()
    send_file(
        "a", "d20", name="Cart", inventor="Bo", does=does, dc=24, total_points=9, total_checks=1
    )
    run_command(f"kit d20 --next -o kit {options}")
    assert "…" in " ".join(read_pdf_pages("kit/players.pdf"))
    return_sheet("b", f"--project Cart {options}", build_2_1="20")
    assert [(each.does, each.progress.points) for each in load_inventions().values()] == [
        (does, 29)
    ]


@pytest.mark.slow
def test_site_offers_each_inventor_a_named_fillable_sheet():
    site = Site(load_campaign(Path(), []), True)
    path = "pdf/d20-fillable-bo-a4.pdf"
    assert f'href="{path}"' in site.get_body("party").html
    write_test_file("back/bo.pdf", build_requested_file(site, path)[path])
    fill_sheet("back/bo.pdf", name="Cart")
    cart = load_inventions()["Cart"]
    assert (cart.inventor, dict(cart.progress.options)["bonus"]) == ("Bo", 11)
