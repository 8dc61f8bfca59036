"""What each system's Play page sends, as the campaign reads it back."""

import csv
from pathlib import Path

from rolling import press_with_results, select_options
from support import run_json_command, write_test_file
from test_play import build_dice
from test_saved_work import copy_chat_text, send_csv
from test_saved_work import site_copy as site_copy


def open_named_invention(tab, site, system):
    tab.open(site / system / "play.html")
    tab.type("[name=invention]", "Kite")


def forecast_sent_project(fields):
    """Return the `odds --project` forecast of a campaign whose only returned file is `fields`."""
    write_test_file("campaign.toml", 'inventions = "returned"\n')
    Path("returned").mkdir(exist_ok=True)
    with Path("returned/kite.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(fields.items())
    return run_json_command(f"odds {fields['_system']} --project Kite")


def test_gurps_sends_progress_without_secrets(scripted_tab, site_copy):
    tab = scripted_tab
    open_named_invention(tab, site_copy, "gurps")
    select_options(tab, skill=14, other="+3", assistants=1)
    tab.type("[name=retail-price]", "2000")
    press_with_results(tab, "concept", build_dice("die", 6, 6, 6))
    press_with_results(tab, "prototype", build_dice("die", 2, 2, 2) | build_dice("time-die", 3, 4))
    fields = send_csv(tab)
    keys = ("status", "total-attempts", "total-spent", "total-days")
    assert [fields[key] for key in keys] == ["in-progress", "1", "102000", "4.5"]
    job = "--skill 14 --modifier 3 --assistants 1 --price 2000 --failed-attempts 1"
    assert forecast_sent_project(fields) == run_json_command(f"odds gurps {job}")
    text = copy_chat_text(tab)
    assert "$102,000" in text and "flawed" not in text and "Total" not in text


def test_d20_sends_progress(scripted_tab, site_copy):
    tab = scripted_tab
    open_named_invention(tab, site_copy, "d20")
    select_options(tab, dc="24: $6,500", ranks="11: 4 hours", length=3)
    press_with_results(tab, "build-1", build_dice("die", 9, 9, 9))
    fields = send_csv(tab)
    keys = ("status", "total-checks", "total-days", "price")
    assert [fields[key] for key in keys] == ["in-progress", "3", "1.50", "$6,500"]
    job = "--dc 24 --ranks 11 --bonus 11 --completed-points 60"
    assert forecast_sent_project(fields) == run_json_command(f"odds d20 {job}")


def test_mad_science_sends_a_mishap_as_broken(scripted_tab, site_copy):
    tab = scripted_tab
    open_named_invention(tab, site_copy, "mad-science")
    select_options(tab, charisma="-1")
    assert forecast_sent_project(send_csv(tab))["modifier"] == -1
    press_with_results(tab, "construction", build_dice("die", 1, 2))
    fields = send_csv(tab)
    assert (fields["status"], fields["total"]) == ("broken", "2")


def test_riveted_sends_a_catastrophe_as_failed(scripted_tab, site_copy):
    tab = scripted_tab
    open_named_invention(tab, site_copy, "riveted")
    tab.type("[name=feature-2]", "Folds flat")
    tab.press("[name=took-feature-2]")
    press_with_results(tab, "preliminary", {f"die-{n}-1": n for n in (1, 2, 3)})
    press_with_results(tab, "decisive", {f"die-{n}-1": 20 for n in (1, 2, 3)})
    fields = send_csv(tab)
    keys = ("status", "feature-2", "took-feature-2", "preliminary-2", "option-difficulty")
    assert [fields[key] for key in keys] == ["failed", "Folds flat", "yes", "2", "normal"]
    assert "took-feature-1" not in fields and "push-1" not in fields
