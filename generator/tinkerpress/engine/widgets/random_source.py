"""The hash that turns a roller's clocks into random values, and the dice read from those."""

from hashlib import sha256

from .expressions import add_terms, var

PERIODS = (997, 991, 983, 977)  # clock periods in milliseconds; the last clock times the press
MODULUS = 997
# Hash rounds that mix the clocks before any value is read.
WARM_UP_ROUNDS = 12
# Values are computed in blocks, so that a roller with few dice does little work.
BLOCK_SIZE = 10
BLOCK_COUNT = 4
# Up to this many sides, one value modulo the die is fair to 0.1%. Beyond it two are added.
_MAX_SINGLE_VALUE_SIDES = 1000
CONSTANTS = [
    int.from_bytes(sha256(b"%d" % k).digest()) % MODULUS
    for k in range(WARM_UP_ROUNDS + 2 * BLOCK_SIZE * BLOCK_COUNT)
]


class RandomSource:
    """Allocates a roller's random values, so that no two of its dice share one."""

    def __init__(self) -> None:
        self._value_count = 0

    def allocate_value(self, sides: int = _MAX_SINGLE_VALUE_SIDES) -> str:
        """Return an unused value that is near uniform modulo any number up to `sides`."""
        first = self._value_count
        self._value_count += 1 if sides <= _MAX_SINGLE_VALUE_SIDES else 2
        assert self._value_count <= BLOCK_SIZE * BLOCK_COUNT
        return add_terms(var(f"v{n}") for n in range(first, self._value_count))

    def allocate_die(self, sides: int) -> str:
        """Return the expression for the face of a new die."""
        return f"(mod({self.allocate_value(sides)}, {sides}) + 1)"

    def allocate_dice(self, name: str, count: int, sides: int = 6) -> dict[str, str]:
        """Return `count` new dice, as the results NAME-1, NAME-2 and so on."""
        return {f"{name}-{n}": self.allocate_die(sides) for n in range(1, count + 1)}

    @property
    def block_classes(self) -> list[str]:
        """The CSS classes that compute the allocated values."""
        return [f"block-{first // BLOCK_SIZE}" for first in range(0, self._value_count, BLOCK_SIZE)]


def sum_dice(name: str, count: int) -> str:
    """Return the sum of the first `count` of the dice called `name`."""
    return add_terms(var(f"{name}-{n}") for n in range(1, count + 1))
