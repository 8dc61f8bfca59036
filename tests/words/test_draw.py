"""Seeded sampling. A printed code must draw the same words in every release."""

import re
from collections import Counter
from hashlib import sha256
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import run_command, run_failing_command, run_json_command, write_test_file
from tinkerpress.words.draw import WordSampler, derive_code
from tinkerpress.words.wordlist import Word, WordList, load_builtin_word_list


def test_builtin_list_is_unchanged():
    words = load_builtin_word_list().words
    assert Counter(word.category for word in words) == {
        "form": 50,
        "fantastic": 75,
        "scientific": 75,
    }
    assert len({word.text for word in words}) == 200
    assert {"Implant", "Blade", "Ray", "Disintegration", "Gestate"} <= {word.text for word in words}
    assert (
        sha256(" ".join(word.text for word in words).encode()).hexdigest()[:16]
        == "f5d6a8b2ff5b16a8"
    )


def test_printed_codes_are_unchanged():
    assert run_json_command("draw --seed K7M-4RX --sheet 3")["words"] == [
        "Telescope",
        "Liquefy",
        "Furnace",
        "Hypnosis",
    ]
    assert derive_code("a seed too long to be printed at the foot of a sheet") == "YTTRYM-GGWNDJ"


@given(
    st.lists(st.integers(1, 50), min_size=1, max_size=40),
    st.text(max_size=50),
    st.integers(1, 10**9),
)
def test_draw_matches_reference_algorithm(weights, seed, sheet):
    words = [Word(f"w{n}", weight) for n, weight in enumerate(weights)]
    remaining, expected = list(words), []
    for n in range(len(words)):
        roll = int(sha256(f"{derive_code(seed).casefold()}/{sheet}/{n}".encode()).hexdigest(), 16)
        faces = [word for word in remaining for _ in range(word.weight)]
        expected.append(faces[roll % len(faces)])
        remaining.remove(expected[-1])
    drawn = WordSampler(WordList("", tuple(words)), seed).draw(sheet, len(words))
    assert [entry.word for entry in drawn] == expected


@given(st.text())
def test_code_derivation_is_idempotent(seed):
    assert derive_code(derive_code(seed)) == derive_code(seed)


def test_random_code_is_case_insensitive_and_prefix_stable():
    first = run_json_command("draw")
    assert re.fullmatch(r"\w{3}-\w{3}", first["seed"]) and len(first["words"]) == 4
    assert (
        run_json_command("draw --ideas 9 --seed", first["seed"].lower())["words"][:4]
        == first["words"]
    )
    assert run_json_command("draw --sheet 2 --seed", first["seed"])["words"] != first["words"]
    assert run_json_command("draw")["seed"] != first["seed"]


def test_idea_count_is_limited_to_list_size():
    assert len(set(run_json_command("draw --ideas 200")["words"])) == 200
    assert "only 200 words" in run_failing_command("draw --ideas 201")
    assert run_command("draw --words", write_test_file("two.txt", "Cog\nRod\n")).count("\n") == 3


@pytest.mark.parametrize(
    "total", [1, 2, 6, 7, 13, 20, 21, 35, 100, 101, 200, 201, 999, 2000, 2001, 10_000]
)
@pytest.mark.parametrize("weighted", [False, True])
def test_dice_instruction_is_uniform(total, weighted):
    """Enumerate every outcome of the instruction. Each table number must occur once."""
    words = [Word("heavy", total)] if weighted else [Word(f"w{n}") for n in range(total)]
    word_list = WordList("", tuple(words))
    dice = [
        range(1, int(sides) + 1)
        for sides in re.findall(r"(?:a |\()d(\d+)", word_list.dice_instruction)
    ]
    rolls = [
        (faces[0] - 1) * len(dice[1]) + faces[1] if dice[1:] else faces[0]
        for faces in product(*dice)
    ]
    assert sorted(rolls)[:total] == list(range(1, total + 1))
    assert ("reroll" in word_list.dice_instruction) == (len(rolls) > total)
    if dice[1:] and not word_list.grid:
        assert f"× {len(dice[1])} " in word_list.dice_instruction
