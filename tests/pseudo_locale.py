"""A pseudo-locale: English with accented vowels, about 35% longer.

A word that still has a plain vowel did not come from the catalog.
"""

import io
import re

from babel.messages.pofile import read_po, write_po
from support import run_subprocess
from tinkerpress.engine.content import read_content_text

_EXPANSION = 0.35
_ACCENTS = str.maketrans("aeiouAEIOU", "áéíóúÁÉÍÓÚ")
_MARKERS = re.compile(r"(\{\w+\}|</?[a-z]+\d*/?>)")
_CAMPAIGN = """
title = "Ápé Wórks"
seed = "1"
language = "nl"
translations = "pseudo.po"
systems = ["mad-science", "gurps", "riveted", "d20", "systems/clock.toml"]
inventions = ["inventions.csv", "sent"]

[columns]
Status = "public"

[mad-science]
house_rules = ["Nó rérólls."]
lab.cost = 4000

[gurps]
variants = ["wiki", "scaled-testing"]
complexity.simple.time_unit = "months"
bugs.rounding = "up"

[riveted]
difficulty.easy.keep = "worst"

[d20]
quick.build_dc = 14

[inventors."Ádá"]
mad-science = { cha = 1, lab = 2000, magic_user = true }
gurps = { skill = 17, gadgeteer = true, complexity = "average" }
riveted = { trait = 12 }
d20 = { ranks = 8, bonus = 12 }
clock = { craft = 3 }
"""
_INVENTIONS = """\
Name,System,Inventor,Does,Features,Drawbacks,Stats,Uses,Price,Status,Secret
Kíté,mad-science,Ádá,Líft.,Qúíét,Slów,Móvé 3,3,20,working,Háúntéd.
"""
_SENT_FILES = {
    "d20": "option-dc,24\noption-ranks,8\ntotal-points,135\ntotal-checks,6",
    "gurps": "option-skill,20\noption-complexity,average\nfailed-attempts,2\ntotal-spent,9000",
}


def _add_accents(text):
    return text.translate(_ACCENTS)


def _expand_text(text):
    """Return `text` with accents, and with vowels repeated until it is `_EXPANSION` longer."""
    result, deficit = "", 0.0
    for character in text:
        deficit += _EXPANSION
        accented = _add_accents(character)
        extra_count = round(deficit) if accented != character else 0
        result += accented + accented.lower() * extra_count
        deficit -= extra_count
    return result


def translate_message(message):
    """Return the pseudo-translation of `message`. Its placeholders and tags are kept."""
    parts = _MARKERS.split(message)
    return "".join(part if index % 2 else _expand_text(part) for index, part in enumerate(parts))


def _write_catalog(path):
    run_subprocess("export", "--to", "po", "-o", path, cwd=path.parent)
    catalog = read_po(io.BytesIO(path.read_bytes()))
    for message in catalog:
        if message.pluralizable:
            message.string = tuple(map(translate_message, message.id))
        elif message.id:
            message.string = translate_message(message.id)
    with path.open("wb") as file:
        write_po(file, catalog, width=0)


def _build_custom_system():
    """Return a starter system, with accents in all the text that its author wrote."""
    source = read_content_text("starter", "systems", "progress-clock.toml")
    source = re.sub(r"\b(Trinket|Tool|Engine)\b(?= =)", r'"\1"', source)
    keys = "name|summary|currency|time_unit(?:_singular)?|label|title|text"
    text = rf'(\b(?:{keys}) = )("[^"]*")|()("(?:Trinket|Tool|Engine)")'
    return re.sub(text, lambda match: (match[1] or "") + _add_accents(match[2] or match[4]), source)


def write_campaign(directory):
    """Write a campaign in the pseudo-locale to `directory`. Its own text has accents too."""
    _write_catalog(directory / "pseudo.po")
    sent_files = {
        f"sent/{system}.csv": (
            f"field,value\n_system,{system}\n_id,{system}\n_sent,2027-01-08T21:40:00.000Z\n"
            f"name,Ówl {number}\ninventor,Ádá\nstatus,in-progress\n{rows}\n"
        )
        for number, (system, rows) in enumerate(_SENT_FILES.items(), 1)
    }
    files = {
        "campaign.toml": _CAMPAIGN,
        "inventions.csv": _INVENTIONS,
        "systems/clock.toml": _build_custom_system(),
        **sent_files,
    }
    for name, text in files.items():
        (directory / name).parent.mkdir(exist_ok=True)
        (directory / name).write_text(text, encoding="utf-8")
