"""The broad phase for solid bodies: which pairs may touch in this tick."""

from dataclasses import dataclass

from components.body import Body, Solid
from components.run import TICK_S
from components.vec import ZERO, Vec, distance, length, scale, sphere_entry, sub
from systems.sim import Sim

SLACK_M = 200.0
"""The list of neighbours holds until some body strays this far from where it was made."""
SKIN_M = 5.0

Entry = tuple[int, Body, Solid]


@dataclass(slots=True)
class Neighbours:
    solids: list[Entry]
    anchors: list[tuple[Body, Vec, float]]
    """Each movable body, where it was, and how far from there it may reach."""
    pairs: list[tuple[Entry, Entry]]

    def holds(self) -> bool:
        for body, anchor, reach_m in self.anchors:
            moved_m = 0.0 if body.position is anchor else distance(body.position, anchor)
            if body.velocity != ZERO:
                moved_m += length(body.velocity) * TICK_S
            if moved_m + body.radius_m > reach_m:
                return False
        return True


def _find_neighbours(solids: list[Entry]) -> Neighbours:
    """Sweeps along the axis over which the bodies are most spread."""
    places = [body.position for _, body, _ in solids]
    axis = max(range(3), key=lambda n: max(p[n] for p in places) - min(p[n] for p in places))
    reaches = [b.radius_m + (SLACK_M + length(b.velocity) * TICK_S if b.mass else 0.0) for _, b, _ in solids]
    order = sorted(range(len(solids)), key=lambda n: places[n][axis] - reaches[n])
    found = []
    for rank, i in enumerate(order):
        end = places[i][axis] + reaches[i] + SKIN_M
        for later in range(rank + 1, len(order)):
            j = order[later]
            if places[j][axis] - reaches[j] > end:
                break
            movable = solids[i][1].mass or solids[j][1].mass
            if movable and distance(places[i], places[j]) <= reaches[i] + reaches[j] + SKIN_M:
                found.append((min(i, j), max(i, j)))
    anchors = [(b, b.position, reach) for (_, b, _), reach in zip(solids, reaches, strict=True) if b.mass]
    return Neighbours(solids, anchors, [(solids[i], solids[j]) for i, j in sorted(found)])


def meeting_pairs(sim: Sim) -> list[tuple[Entry, Entry]]:
    """The pairs whose bounding spheres meet in this tick, by serial. The cache changes only the cost."""
    solids = sim.query(Body, Solid)
    if len(solids) < 2:
        return []
    known: Neighbours | None = sim.cache.get(Neighbours)
    if known is None or known.solids is not solids or not known.holds():
        known = sim.cache[Neighbours] = _find_neighbours(solids)
    meeting = []
    for pair in known.pairs:
        a, b = pair[0][1], pair[1][1]
        step = scale(sub(a.velocity, b.velocity), TICK_S)
        if sphere_entry(sub(a.position, b.position), step, a.radius_m + b.radius_m + SKIN_M) is not None:
            meeting.append(pair)
    return meeting
