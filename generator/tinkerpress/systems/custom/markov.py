"""Solve an absorbing Markov chain directly, with no simulation. It knows no game."""

from collections.abc import Iterator, Mapping, Sequence
from heapq import heapify, heappop, heappush

# For each state, the probability of moving to each state. A row may sum to less than 1.
type Matrix = Sequence[Mapping[int, float]]
# For each state: (target, probability, non-negative increment) for each transition.
type WeightedTransitions = Sequence[Sequence[tuple[int, float, int]]]

# Transitions followed in the search for percentiles.
MAX_PERCENTILE_WORK = 60_000_000
# Multiplications in one elimination. Many tracks that both rise and fall need the most.
MAX_ELIMINATION_WORK = 100_000_000
_MAX_ITERATION_WORK, _ROUNDING_ERROR = 60_000_000, 1e-15
# So little probability that all of it together cannot move a percentile.
_NEGLIGIBLE, _TOLERANCE = 1e-20, 1e-12


class WorkCounter:
    """Counts multiplications or their equivalent, as a measure of time on any machine."""

    operation_count = 0


def _iter_components(matrix: Matrix) -> Iterator[list[int]]:
    """Yield the strongly connected components, each before any that leads to it (Tarjan)."""
    finished = len(matrix) + 1
    low_links, stack = [0] * len(matrix), list[int]()
    for root in range(len(matrix)):
        if low_links[root]:
            continue
        stack.append(root)
        low_links[root] = 1
        path = [(root, 1, iter(matrix[root]))]
        while path:
            state, depth, targets = path[-1]
            for target in targets:
                if not low_links[target]:
                    stack.append(target)
                    low_links[target] = len(stack)
                    path.append((target, len(stack), iter(matrix[target])))
                    break
                low_links[state] = min(low_links[state], low_links[target])
            else:
                path.pop()
                if low_links[state] < depth:
                    parent = path[-1][0]
                    low_links[parent] = min(low_links[parent], low_links[state])
                    continue
                component, stack[depth - 1 :] = stack[depth - 1 :], []
                for member in component:
                    low_links[member] = finished
                yield component


class VisitSolver:
    """Computes expected visits to each state, from a sparse LU factorisation of I - `matrix`.

    `exits` is each state's probability of leaving the matrix. Every state must be able to reach
    an exit. Pivots are sums of probabilities, so nothing is lost to cancellation (the GTH method).
    Raises OverflowError past MAX_ELIMINATION_WORK.
    """

    def __init__(
        self, matrix: Matrix, exits: Sequence[float], counter: WorkCounter | None = None
    ) -> None:
        self._counter = counter or WorkCounter()
        self._rows, self._exits = [dict(row) for row in matrix], list(exits)
        self._pivots = [1.0] * len(matrix)
        # For each state, its column at the time that it was eliminated.
        self._columns: dict[int, list[tuple[int, float]]] = {}
        self._components = list(_iter_components(matrix))[::-1]
        self._ranks = [0] * len(matrix)
        # The transitions out of each state's component, which take no part in the elimination.
        self._outflows: list[Mapping[int, float]] = list(self._rows)
        for rank, component in enumerate(self._components):
            for state in component:
                self._ranks[state] = rank
            if len(component) > 1:
                component[:] = self._eliminate(component)
            elif self._rows[state].pop(state, 0):
                self._pivots[state] = self._exits[state] + sum(self._rows[state].values())

    def _eliminate(self, component: list[int]) -> list[int]:
        """Eliminate the states of `component`, least fill-in first, and return them in order."""
        rows, exits = self._rows, self._exits
        sources = {state: set[int]() for state in component}
        for state in component:
            self._outflows[state] = {t: p for t, p in rows[state].items() if t not in sources}
            exits[state] += sum(self._outflows[state].values())
            rows[state] = {t: p for t, p in rows[state].items() if t in sources and t != state}
            for target in rows[state]:
                sources[target].add(state)
        queue = [(len(sources[state]) * len(rows[state]), state) for state in component]
        heapify(queue)
        order, work = [], 0
        while queue:
            estimate, state = heappop(queue)
            row = rows[state]
            if (fill_in := len(sources[state]) * len(row)) > estimate:
                heappush(queue, (fill_in, state))
                continue
            self._counter.operation_count += fill_in
            if (work := work + fill_in) > MAX_ELIMINATION_WORK:
                raise OverflowError
            order.append(state)
            pivot = self._pivots[state] = exits[state] + sum(row.values())
            column = self._columns[state] = [(s, rows[s].pop(state)) for s in sources[state]]
            for source, probability in column:
                factor, source_row = probability / pivot, rows[source]
                exits[source] += factor * exits[state]
                for target, onward in row.items():
                    source_row[target] = source_row.get(target, 0.0) + factor * onward
                source_row.pop(source, None)
            for target in row:
                sources[target] |= sources[state]
                sources[target] -= {state, target}
        return order

    def solve(self, start: Mapping[int, float]) -> dict[int, float]:
        """Return the expected visits to each state reached from the distribution `start`."""
        visits, ranks, pivots = dict(start), self._ranks, self._pivots
        queued = {ranks[state] for state in start}
        queue = sorted(queued)
        while queue:
            component = self._components[heappop(queue)]
            if len(component) > 1:
                self._solve_component(component, visits)
            else:
                visits[component[0]] /= pivots[component[0]]
            for state in component:
                for target, probability in self._outflows[state].items():
                    visits[target] = visits.get(target, 0.0) + visits[state] * probability
                    if ranks[target] not in queued:
                        queued.add(ranks[target])
                        heappush(queue, ranks[target])
        return visits

    def _solve_component(self, component: list[int], visits: dict[int, float]) -> None:
        """Replace the inflow to each state of `component` with its expected visits."""
        for state in component:
            flow = visits.setdefault(state, 0.0) / self._pivots[state]
            for target, probability in self._rows[state].items():
                visits[target] = visits.get(target, 0.0) + flow * probability
        for state in reversed(component):
            returning = sum(visits[source] * p for source, p in self._columns[state])
            visits[state] = (visits[state] + returning) / self._pivots[state]


def sum_visits(matrix: Matrix, counter: WorkCounter | None = None) -> dict[int, float] | None:
    """Return the expected visits from state 0, by moving probability until only rounding is left.

    This has no fill-in, so it suits a large chain with cycles. Return None if it converges slowly.
    """
    rows = [list(row.items()) for row in matrix]
    masses, visits = [1.0] + [0.0] * (len(rows) - 1), [0.0] * len(rows)
    counter, sweep_work = counter or WorkCounter(), sum(map(len, rows), len(rows))
    for _ in range(_MAX_ITERATION_WORK // sweep_work):
        counter.operation_count += sweep_work
        for state, mass in enumerate(masses):
            if mass > _NEGLIGIBLE:
                masses[state] = 0.0
                visits[state] += mass
                for target, probability in rows[state]:
                    masses[target] += mass * probability
        if sum(masses) < _ROUNDING_ERROR:
            return dict(enumerate(visits))
    return None


def find_trapped_states(matrix: Matrix) -> set[int]:
    """Return the states that cannot reach an absorbing state, which is one with an empty row."""
    trapped: set[int] = set()
    for component in _iter_components(matrix):
        members = set(component)
        targets = {target for state in component for target in matrix[state]}
        if targets and all(target in members or target in trapped for target in targets):
            trapped |= members
    return trapped


def compute_percentiles(transitions: WeightedTransitions, levels: Sequence[float]) -> list[int]:
    """Return, for each of the ascending `levels`, the least total reached with that probability.

    A total is the sum of the increments from state 0 to absorption, which must be certain.
    The list is short if MAX_PERCENTILE_WORK runs out first.
    """
    # Probability moves from one total to the next in order. Transitions that add nothing stay
    # within a total and may form cycles, so the solver accounts for them.
    free: list[dict[int, float]] = [{} for _ in transitions]
    paid: list[dict[int, list[tuple[int, float]]]] = [{} for _ in transitions]
    exits = [0.0 if outgoing else 1.0 for outgoing in transitions]
    for state, outgoing in enumerate(transitions):
        for target, probability, increment in outgoing:
            if increment:
                paid[state].setdefault(increment, []).append((target, probability))
                exits[state] += probability
            else:
                free[state][target] = free[state].get(target, 0.0) + probability
    solver = VisitSolver(free, exits) if any(free) else None
    pending, totals = {0: {0: 1.0}}, [0]
    absorbed, work, percentiles = 0.0, 0, list[int]()
    while totals and len(percentiles) < len(levels) and work < MAX_PERCENTILE_WORK:
        total = heappop(totals)
        masses = pending.pop(total)
        if solver and (moving := {s: masses.pop(s) for s in list(masses) if free[s]}):
            for state, mass in solver.solve(moving).items():
                masses[state] = masses.get(state, 0.0) + mass
        for state, mass in masses.items():
            work += len(transitions[state]) + 5
            if not transitions[state]:
                absorbed += mass
            elif mass > _NEGLIGIBLE:
                for increment, targets in paid[state].items():
                    if (later := pending.get(total + increment)) is None:
                        later = pending[total + increment] = {}
                        heappush(totals, total + increment)
                    for target, probability in targets:
                        later[target] = later.get(target, 0.0) + mass * probability
        percentiles += [total for x in levels[len(percentiles) :] if absorbed >= x - _TOLERANCE]
    return percentiles
