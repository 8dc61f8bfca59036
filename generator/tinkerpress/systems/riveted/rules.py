"""The rules of Riveted mad science, as read from rules.toml."""

from collections.abc import Iterator
from fractions import Fraction
from math import comb
from typing import Annotated, ClassVar, Literal, NamedTuple, get_args

from msgspec import Meta

from tinkerpress.engine.rules import Frozen, RuleConflict, Rules, check_ascending
from tinkerpress.formatting import format_count, format_list, format_range
from tinkerpress.i18n import gettext, gettext_noop, pgettext

lazy from .labels import get_difficulty_labels, get_scale_labels

Successes = Annotated[int, Meta(ge=1, le=3)]
# The lists hold six entries and the preliminary rolls can take three.
Entries = Annotated[int, Meta(ge=0, le=3)]
Scale = Literal[
    "instantly", "seconds", "minutes", "hours", "days", "weeks",
    "months", "years", "decades", "generations", "centuries",
]  # fmt: skip
OUTCOMES = {
    "better": gettext_noop("Better than planned"),
    "planned": gettext_noop("As planned"),
    "different": gettext_noop("Works differently"),
    "catastrophe": gettext_noop("Catastrophic Malfunction"),
}


class Difficulty(Frozen, frozen=True):
    dice: Annotated[int, Meta(ge=1, le=5)]
    keep: Literal["best", "worst"]

    @property
    def keeps_lowest(self) -> bool:
        """Low rolls succeed, so the best die is the lowest."""
        return self.keep == "best"

    @property
    def roll(self) -> str:
        """The dice of one roll, in words."""
        if self.dice == 1:
            return format_count(1, "die", "dice")
        if self.keeps_lowest:
            return pgettext("dice", "lowest of {number}", number=self.dice)
        return pgettext("dice", "highest of {number}", number=self.dice)


class Difficulties(Frozen, frozen=True):
    trivial: Difficulty
    easy: Difficulty
    normal: Difficulty
    tricky: Difficulty
    tough: Difficulty


class Decisive(Frozen, frozen=True):
    different: Successes
    planned: Successes
    push: Successes


class DoubleOrNothing(Frozen, frozen=True):
    better_features: Entries
    different_features: Entries
    different_drawbacks: Entries


class Invention(NamedTuple):
    outcome: str
    features: int
    drawbacks: int


class Push(NamedTuple):
    """A row of the Double or Nothing table."""

    dice: str
    outcome: str
    chance: Fraction
    result: str


class Riveted(Rules, frozen=True):
    ROLLS: ClassVar[int] = 3
    ENTRIES_EACH: ClassVar[int] = 3
    LADDER: ClassVar[tuple[str, ...]] = get_args(Scale)

    steps_faster: Annotated[int, Meta(ge=0, le=10)]
    always_fails: Annotated[int, Meta(ge=2, le=21)]
    difficulty: Difficulties
    decisive: Decisive
    double_or_nothing: DoubleOrNothing

    def find_conflicts(self) -> Iterator[RuleConflict]:
        thresholds = self.decisive
        yield from check_ascending(
            {"decisive.different": thresholds.different, "decisive.planned": thresholds.planned}
        )
        if thresholds.push < thresholds.planned:
            keys = ("decisive.push", "decisive.planned")
            yield keys, f"{keys[0]} cannot be below {keys[1]}: only a working plan can be pushed."

    @property
    def scale_labels(self) -> dict[str, str]:
        """The display name of each step of `LADDER`, in order."""
        return get_scale_labels()

    @property
    def difficulty_labels(self) -> dict[str, str]:
        """The display name of each difficulty."""
        return get_difficulty_labels()

    def get_label(self, identifier: str) -> str:
        return (get_difficulty_labels() | get_scale_labels()).get(identifier, identifier)

    def get_faster_scale(self, scale: str) -> str:
        """Return the time that a mad scientist needs for a project of `scale`."""
        return self.LADDER[max(0, self.LADDER.index(scale) - self.steps_faster)]

    def is_success(self, face: int, trait: int) -> bool:
        """Return whether the kept die's `face` succeeds against `trait`."""
        return face <= trait and face < self.always_fails

    def compute_success_probability(self, trait: int, difficulty: Difficulty) -> Fraction:
        """Return the chance that one roll succeeds."""
        p_success = Fraction(sum(self.is_success(face, trait) for face in range(1, 21)), 20)
        return (
            1 - (1 - p_success) ** difficulty.dice
            if difficulty.keeps_lowest
            else p_success**difficulty.dice
        )

    def format_roll(self, difficulty: str) -> str:
        """Return the dice of one roll at `difficulty`, with any dagger."""
        key = f"difficulty.{difficulty}"
        return self.add_dagger(self.get_value(key).roll, key)

    def get_outcome(self, successes: int) -> str:
        """Return the key in OUTCOMES for `successes` decisive successes."""
        if successes >= self.decisive.planned:
            return "planned"
        return "different" if successes >= self.decisive.different else "catastrophe"

    def format_successes(self, outcome: str) -> str:
        """Return the decisive successes that give an outcome, in words."""
        counts = [count for count in range(self.ROLLS + 1) if self.get_outcome(count) == outcome]
        if counts == [0]:
            return self.add_dagger(gettext("No successes"), "decisive.different")
        if counts[1:]:
            text = gettext("{range} successes", range=format_range(counts[0], counts[-1]))
        else:
            text = format_count(counts[0], "success", "successes")
        return self.add_dagger(text, "decisive.different", "decisive.planned")

    def can_push(self, successes: int) -> bool:
        """Return whether `successes` decisive successes allow Double or Nothing."""
        return successes >= self.decisive.push

    def get_verdict(self, successes: int) -> str:
        """Return what `successes` decisive successes mean, in words."""
        text = gettext(OUTCOMES[self.get_outcome(successes)])
        if self.can_push(successes):
            text = gettext("{outcome}; you may go Double or Nothing", outcome=text)
        return self.add_dagger(text, "decisive")

    def get_push_effect(self, odd_dice: int) -> Invention:
        """Return the outcome of Double or Nothing, and the entries that it adds."""
        additions = self.double_or_nothing
        return (
            Invention("catastrophe", 0, 0),
            Invention("different", additions.different_features, additions.different_drawbacks),
            Invention("better", additions.better_features, 0),
        )[odd_dice]

    def get_push(self, odd_dice: int) -> Push:
        """Return the row of the Double or Nothing table when `odd_dice` of the two dice are odd."""
        outcome, features, drawbacks = self.get_push_effect(odd_dice)
        result = gettext(OUTCOMES[outcome])
        additions = [format_count(features, "feature")] if features else []
        additions += [format_count(drawbacks, "drawback")] if drawbacks else []
        if additions:
            result = gettext(
                "{outcome}: add {entries}", outcome=result, entries=format_list(additions)
            )
        if outcome == "catastrophe":
            result = gettext("{outcome}: the main function fails", outcome=result)
        keys = [key for key, _ in self.double_or_nothing.items() if key.startswith(outcome)]
        return Push(
            (gettext("Both even"), gettext("One of each"), gettext("Both odd"))[odd_dice],
            outcome,
            Fraction(comb(2, odd_dice), 4),
            self.add_dagger(result, *(f"double_or_nothing.{key}" for key in keys)),
        )

    def list_pushes(self) -> list[Push]:
        """Return the Double or Nothing table, best result first."""
        return [self.get_push(odd_dice) for odd_dice in (2, 1, 0)]

    @property
    def average_push(self) -> dict[str, Fraction]:
        """The features and drawbacks that Double or Nothing adds, on average."""
        effects = [
            (self.get_push(odd_dice).chance, self.get_push_effect(odd_dice))
            for odd_dice in range(3)
        ]
        return {
            "features": sum((chance * effect.features for chance, effect in effects), Fraction()),
            "drawbacks": sum((chance * effect.drawbacks for chance, effect in effects), Fraction()),
        }

    def build_invention(
        self, preliminary: int, decisive: int, odd_dice: int | None = None
    ) -> Invention:
        """Return the invention for these success counts. `odd_dice` is None without a push."""
        final = (
            Invention(self.get_outcome(decisive), 0, 0)
            if odd_dice is None
            else self.get_push_effect(odd_dice)
        )
        return Invention(
            final.outcome, preliminary + final.features, self.ROLLS - preliminary + final.drawbacks
        )

    @property
    def sure_failure(self) -> str:
        """The sentence that says which faces fail at any Trait."""
        if self.always_fails > 20:
            return (
                self.add_dagger(gettext("No face of the die fails by itself"), "always_fails") + "."
            )
        faces = format_range(self.always_fails, None if self.always_fails < 20 else 20)
        return gettext(
            "A roll of {faces} always fails.", faces=self.add_dagger(faces, "always_fails")
        )
