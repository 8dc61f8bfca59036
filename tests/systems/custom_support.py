"""Helpers that write custom systems and load them."""

import json

from support import write_test_file
from tinkerpress.engine.content import read_content_text
from tinkerpress.redaction import Redactor, Source
from tinkerpress.systems.custom.system import CustomSystem

# Every kind of input, two tracks, and a second roll that reads a track.
TRIAL = """\
name = "Trial"
currency = "gp"

[inputs.bonus]
label = "Bonus"
min = -2
max = 15
default = 5
personal = true

[inputs.dc]
label = "Difficulty"
min = 10
max = 25
default = 15

[inputs.price]
label = "Price"
min = 1
max = 100000
default = 200
money = true

[tracks.successes]
label = "Successes"
size = 3
goto = "proof"

[tracks.failures]
label = "Failures"
size = 3
goto = "scrap"

[[steps]]
id = "buy"
title = "Buy"
cost = "price / 2"

[[steps]]
id = "build"
title = "Build"
dice = "1d20"
total = "sum + bonus"
time = 5
goto = "build"
outcomes = [
  { when = "sum == 20 or total >= dc + 10", label = "Great", add = { successes = 2 } },
  { when = "total >= dc", label = "Good", add = { successes = 1 } },
  { when = "total > dc - 10", label = "Bad", add = { failures = 1 } },
  { label = "Awful", add = { failures = 1, successes = -1 }, cost = "price / 10" },
]

[[steps]]
id = "proof"
title = "Proof"
dice = "2d6"
total = "sum - failures"
time = 1
outcomes = [
  { when = "total >= 6", label = "Sound", goto = "works" },
  { label = "Odd", prompt = "Drawbacks", goto = "quirky" },
]

[endings.works]
label = "Works"

[endings.quirky]
label = "Quirky"

[endings.scrap]
label = "Scrap"
status = "failed"
"""

# A pool whose size and reading depend on an input.
CLOCK = """\
name = "Clock"
time_unit = "weeks"
inputs.rating = { label = "Dice", min = 0, max = 4, default = 2 }
inputs.size = { label = "Size", choices = { Medium = 6, Large = 8 }, default = "Medium" }
tracks.progress = { label = "Progress", size = "size", goto = "finished" }
endings.finished.label = "Finished"

[[steps]]
id = "work"
title = "Work"
dice = { count = "rating if rating > 0 else 2", sides = 6 }
total = "highest if rating > 0 else lowest"
time = 1
cost = 2
goto = "work"
outcomes = [
  { when = "rating > 0 and count(6) >= 2", label = "A", add = { progress = 5 } },
  { when = "total == 6", label = "B", add = { progress = 3 } },
  { when = "total >= 4", label = "C", add = { progress = 2 } },
  { label = "D", add = { progress = 1 }, cost = 1 },
]
"""


def read_starter(name):
    return read_content_text("starter", "systems", f"{name}.toml")


def load_system(text):
    return CustomSystem(write_test_file("mine.toml", text), Redactor(Source.SETTINGS))


def write_campaign(text, settings=""):
    """Write a campaign in the current directory, whose only system is `text`, with the id mine."""
    write_test_file("mine.toml", text)
    write_test_file("campaign.toml", f'systems = ["mine.toml"]\n{settings}')


def format_toml(value):
    """Return `value` as an inline TOML value."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {format_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(format_toml, value)) + "]"
    return json.dumps(value)


def format_document(values):
    return "".join(f"{key} = {format_toml(value)}\n" for key, value in values.items())


def compute_forecast(system, **values):
    """Return the forecast of `system` for options that are named as in campaign.toml."""
    fields = {option.key: field for field, option in system.options.items()}
    inputs = system.build_input({fields[key]: value for key, value in values.items()})
    return system.compute_checked_forecast(system.standard_rules, inputs)
