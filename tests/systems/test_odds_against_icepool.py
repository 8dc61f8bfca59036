"""The odds against an independent model of the rules in icepool."""

from fractions import Fraction

import pytest
from icepool import Die, Vector, d6, d20
from support import run_json_command


def compute_mean_steps(start, step):
    # One start at a time: from a die of several, icepool scales the mean by its denominator.
    return sum(start.probability(s) * Die([s]).mean_time_to_absorb(step) for s in start)


def build_gurps_die(target):
    def classify_roll(roll):
        if roll <= 4 or (roll == 5 and target >= 15) or (roll == 6 and target >= 16):
            return "critical"
        if roll == 18 or (roll == 17 and target <= 15) or roll >= target + 10:
            return "fumble"
        return "success" if roll <= min(target, 16) else "failure"

    return (3 @ d6).map(classify_roll)


@pytest.mark.parametrize("modifier", range(-7, 8))
def test_mad_science_matches_icepool(modifier):
    names = ["mishap"] * 5 + ["detested"] * 2 + ["success"] * 3 + ["inspired"] * 2 + ["two_copies"]
    result = (2 @ d6 + modifier).clip(0, 12).map(lambda total: names[total])
    charisma = min(modifier, 5)
    forecast = run_json_command(
        f"odds mad-science --cha {charisma} --modifier {modifier - charisma}"
    )
    for key, chance in forecast["outcomes"].items():
        assert chance == pytest.approx(float(result.probability(key)))


@pytest.mark.parametrize("trait", [1, 7, 12, 19, 20, 25])
def test_riveted_matches_icepool(trait):
    dice = {"trivial": d20.lowest(3), "easy": d20.lowest(2), "normal": d20}
    dice |= {"tricky": d20.highest(2), "tough": d20.highest(3)}
    push = (2 @ (d6 % 2)).map({0: "catastrophe", 1: "different", 2: "better"})
    for difficulty, die in dice.items():
        successes = 3 @ die.map(lambda face: int(face <= trait and face != 20))
        odds = run_json_command(f"odds riveted --trait {trait} --difficulty {difficulty}")
        for strategy, best in (("stand", "planned"), ("push", push)):
            result = successes.map({0: "catastrophe", 1: "different", 2: "planned", 3: best})
            assert odds[strategy] == pytest.approx(
                {k: float(result.probability(k)) for k in odds[strategy]}
            )


@pytest.mark.parametrize(
    ("dc", "bonus", "crew", "cap"),
    [(2, 30, 1, 99), (18, 11, 1, 99), (24, 0, 1, 99), (12, -15, 1, 99), (5, -19, 1, 99),
     (22, 5, 3, 99), (22, 11, 2, 13), (20, 11, 1, 7), (30, 25, 4, 30)],
)  # fmt: skip
def test_d20_matches_icepool(dc, bonus, crew, cap):
    odds = run_json_command(
        f"odds d20 --dc {dc} --ranks 21 --bonus {bonus} --workers {crew} --leader {cap}"
    )
    goal, round_total = odds["points"], crew @ (d20 + bonus).clip(0, cap)
    total, unfinished = Die([0]), [1.0]
    while unfinished[-1] > 1e-11:
        total = (total + round_total).clip(0, goal)
        unfinished.append(float(total.probability("<", goal)))
    assert odds["mean_hours"] == pytest.approx(sum(unfinished), abs=1e-7)
    for key, level in (("median_hours", 0.5), ("p90_hours", 0.1)):
        assert odds[key] == next(n for n, p in enumerate(unfinished) if p <= level + 1e-12)


def test_d20_largest_goal_matches_recurrence():
    """Compare with the direct recurrence over all 240,000 points."""
    expected_checks = [0.0] * 31
    for _ in range(240_000):
        expected_checks.append(1 + sum(expected_checks[-31:-11]) / 20)
    odds = run_json_command("odds d20 --dc 50 --ranks 8 --bonus 11")
    assert odds["mean_checks"] == pytest.approx(expected_checks[-1], abs=1e-6)


@pytest.mark.parametrize("target", range(3, 19))
@pytest.mark.parametrize("assistants", [0, 3])
def test_gurps_means(target, assistants):
    theory = build_gurps_die(target).reroll(["failure"], depth="inf")
    theory = theory.map(lambda result: "flawed" if result == "fumble" else "sound")
    attempt = build_gurps_die(target + assistants)

    def step(state):
        if state == "flawed":
            return attempt.map(lambda result: theory if result == "critical" else state)
        return attempt.map(
            lambda r: "done" if state == "done" or r in ("critical", "success") else state
        )

    odds = run_json_command(
        f"odds gurps --skill {target + 10} --price 2000 --assistants {assistants}"
    )
    attempts = compute_mean_steps(theory, step)
    assert odds["p_flawed"] == pytest.approx(float(theory.probability("flawed")))
    assert odds["mean_attempts"] == pytest.approx(float(attempts))
    assert odds["mean_accidents"] == pytest.approx(float(attempts * attempt.probability("fumble")))


@pytest.mark.parametrize("target", [4, 7, 10, 15, 18])
def test_gurps_bugs(target):
    def bugs(roll, first, second):
        if roll <= 4 or (roll == 5 and target >= 15) or (roll == 6 and target >= 16):
            return Vector((0, 0))
        return Vector((0, first // 2) if target - roll >= 3 else (first // 2, second))

    works = (3 @ d6).truncate(None, min(target, 16))
    major, minor = works.map(bugs, d6, d6).marginals
    count = works.map(bugs, d6, d6).map(sum, star=False)
    test = build_gurps_die(9)
    tests = compute_mean_steps(
        count, lambda n: test.map(lambda r: 0 if r == "critical" else max(0, n - (r == "success")))
    )
    odds = run_json_command(f"odds gurps --skill {target + 10} --price 2000")["bugs"]
    expected = (count.probability(0), major.mean(), minor.mean(), tests)
    actual = (odds["p_none"], odds["mean_major"], odds["mean_minor"], odds["mean_tests"])
    assert actual == pytest.approx([float(value) for value in expected])


@pytest.mark.parametrize(
    ("target", "price"), [(7, "2000"), (8, "99.99"), (10, "70000"), (6, "33333")]
)
def test_gurps_cost_percentiles(target, price):
    """Compare with a forward propagation of every possible cost, one attempt at a time."""
    roll = {
        result: float(p)
        for result, p in zip(
            build_gurps_die(target), build_gurps_die(target).probabilities(), strict=True
        )
    }
    works = roll["critical"] + roll["success"]
    flawed = roll["fumble"] / (roll["fumble"] + works)
    states, bills = [(1 - flawed, flawed)], {}  # by accidents so far: sound, flawed
    for attempts in range(1, 900):
        after = [[0.0, 0.0] for _ in range(min(len(states) + 1, 90))]
        for accidents, (sound, flawed_probability) in enumerate(states[:89]):
            bill = Fraction(price) * attempts + 100_000 * (1 + accidents)
            bills[bill] = bills.get(bill, 0) + sound * works
            exposed = flawed_probability * roll["critical"]
            after[accidents][0] += sound * roll["failure"] + exposed * (1 - flawed)
            after[accidents][1] += (
                flawed_probability * (roll["failure"] + roll["success"]) + exposed * flawed
            )
            after[accidents + 1] = [sound * roll["fumble"], flawed_probability * roll["fumble"]]
        states = after
    odds = run_json_command(
        f"odds gurps --skill {target + 10} --complexity average --price {price} --budget 400000"
    )
    assert odds["p_within_budget"] == pytest.approx(
        sum(p for b, p in bills.items() if b <= 400_000), abs=1e-6
    )
    chance, levels = 0, {"median_cost": 0.5, "p90_cost": 0.9}
    for bill in sorted(bills):
        chance += bills[bill]
        for key in [key for key, level in levels.items() if chance >= level]:
            assert odds[key] == float(bill)
            del levels[key]
    assert not levels
