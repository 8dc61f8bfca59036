"""Instant gadgets, from the built-in words and from a campaign's."""

from collections import Counter

from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, run_command, run_failing_command, run_json_command, write_test_file
from tinkerpress.campaign import Campaign
from tinkerpress.words import gadgets
from tinkerpress.words.wordlist import Word, WordList, load_builtin_word_list


def make_campaign(*words):
    return Campaign(words=WordList("user", words))


def test_every_built_in_word_has_its_phrases():
    phrases = gadgets.load_phrases()
    assert [*phrases.forms, *phrases.powers] == [
        word.text.casefold() for word in load_builtin_word_list().words
    ]
    _, does, drawbacks = zip(*phrases.powers.values(), strict=True)
    assert len({*(form.subject for form in phrases.forms.values()), *does, *drawbacks}) == 350
    assert all(text[0].islower() and text.endswith(".") for text in does)
    assert all(text[0].isupper() and text.endswith(".") for text in drawbacks)


def test_parts_compose_into_sentences():
    chosen = [
        next(part for part in choices if part.idea == idea)
        for choices, idea in zip(
            Campaign().gadget_parts, ("Sorrow", "Lantern", "Werewolf"), strict=True
        )
    ]
    assert (
        gadgets.compose_gadget(*chosen).sentence
        == "The Sorrow Lantern: its light shows where anyone last wept. Runs on silver."
    )


def test_seeded_draw_is_deterministic_and_prefix_stable():
    short_run = run_json_command("gadget --count 3 --seed friday")
    assert short_run["seed"] == "friday"
    assert (
        short_run["gadgets"] == run_json_command("gadget --count 400 --seed FRIDAY")["gadgets"][:3]
    )
    assert run_command("gadget --count 3 --seed friday").splitlines() == [
        *(
            f"{gadget['name']}: {gadget['does']} {gadget['drawback']}"
            for gadget in short_run["gadgets"]
        ),
        "Code friday",
    ]
    unseeded = run_json_command("gadget")
    assert run_json_command("gadget --seed", unseeded["seed"]) == unseeded


def test_fifty_gadgets_have_distinct_parts():
    drawn = run_json_command("gadget --count 50 --seed loot")["gadgets"]
    assert len({gadget["ideas"][0] for gadget in drawn}) == 50
    assert len({gadget["ideas"][1] for gadget in drawn}) == 50
    assert len({gadget["drawback"] for gadget in drawn}) == 50


def test_list_without_phrases_uses_builtin_phrases():
    write_test_file("words.txt", "Barnacle\nMirror\nFrost\n")
    drawn = run_json_command("gadget --count 150 --seed sea --words words.txt")["gadgets"]
    assert {idea for gadget in drawn for idea in gadget["ideas"]} == {"Barnacle", "Mirror", "Frost"}
    for gadget in drawn:
        word = gadget["ideas"][0]
        assert ("freezes" if word == "Frost" else f"“{word}”") in gadget["does"]
        assert ("Mirror" in gadget["ideas"]) == gadget["name"].endswith("Mirror")


def test_user_phrases_are_used():
    campaign = make_campaign(
        Word("Cutlass", category="Form", does="cuts any rope."),
        Word("barnacle", does="sticks to any hull", drawback="smells of low tide"),
    )
    assert gadgets.draw_gadgets(campaign.gadget_parts, "sea", 1)[0].sentence == (
        "The Barnacle Cutlass: cuts any rope, and sticks to any hull. Smells of low tide."
    )


def test_sampling_follows_weights():
    drawn = gadgets.draw_gadgets(
        make_campaign(Word("Rum", 9), Word("Tar", 1)).gadget_parts, "sea", 2000
    )
    assert 1750 < Counter(gadget.ideas[0] for gadget in drawn)["Rum"] < 1850


@given(
    st.lists(
        st.builds(
            Word,
            st.sampled_from(["Bell", "Frost", "{x}", "かぎ", "rum"]),
            st.integers(1, 3),
            st.sampled_from(["", "form", "sea"]),
            does=st.sampled_from(["", "hums", "It hums."]),
            drawback=st.sampled_from(["", "leaks"]),
        ),
        min_size=1,
        unique_by=lambda word: word.text,
    )
)
def test_any_list_gives_complete_sentences(words):
    for gadget in gadgets.draw_gadgets(make_campaign(*words).gadget_parts, "any", 5):
        assert gadget.does.endswith(".") and gadget.drawback.endswith(".")
        assert gadget.ideas and set(gadget.ideas) <= {word.text for word in words}


def test_count_above_limit_is_an_error():
    assert "10000" in run_failing_command("gadget --count 10001")


def test_user_drawbacks_replace_builtin_drawbacks():
    write_test_file("campaign.toml", '[prompts]\nDrawbacks = "sea.txt"\n')
    write_test_file("sea.txt", "Smells of bilge.\nNeeds a tot of rum\n")
    drawn = run_json_command("gadget --count 200")["gadgets"]
    assert {gadget["drawback"] for gadget in drawn} == {"Smells of bilge.", "Needs a tot of rum."}


def test_documented_list_gives_documented_gadget():
    manual = (ROOT / "docs/gadgets.md").read_text(encoding="utf-8")
    write_test_file("words.csv", manual.partition("```csv\n")[2].partition("```")[0])
    output = run_command("gadget --count 40 --seed sea --words words.csv")
    assert "The Barnacle Cutlass: sticks to any hull. Smells of low tide.\n" in output
