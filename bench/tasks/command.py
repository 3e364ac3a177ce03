"""Command: five unlike ships, more calls than they can answer, and cutters that shut the sites they use."""

from collections.abc import Iterator
from itertools import combinations, pairwise
from math import inf
from typing import NamedTuple

from bench.pilots import command
from bench.pilots.command import LATEST_S, Call
from bench.pilots.pilot import Pilot
from bench.pilots.trips import trip_s
from bench.tasks.hulls import launch
from bench.tasks.scene import Scene, Terms, coordinates, holds, radio, setting, ship, spawning, vector
from bench.tasks.space import Draws
from bench.tasks.task import Task
from components.vec import ZERO, Vec, add, distance
from engine.protocol.units import TICKS_PER_S

FLEET = {"ash": 35.0, "birch": 50.0, "cedar": 70.0, "elm": 95.0, "fir": 120.0}
"""Each ship's acceleration."""
SITES = "ABCDEFGHJK"
SITE_GAP_M = 1000.0
WITHIN_M = 300
MUSTERS, FIRST_S, EVERY_S = 30, 18, 6
NOTICE = 11
"""How many musters ahead the calls are made."""
TIGHT_CHOICES = 6
STALE_CREWS, STALE_CALLS = 4, 12
"""The true trail repeats no pair, and no call, within so many musters."""
FORKS = 3
FORK_LIVES = (0, 2.4)
CUTTER_MPS2 = 90.0
FAR = "1e9"
EVERY_CALL = [
    Call(site, crew)
    for size in (1, 2)
    for crew in combinations(range(len(FLEET)), size)
    for site in range(len(SITES))
]


def muster_s(number: int) -> int:
    return FIRST_S + EVERY_S * number


class Trail(NamedTuple):
    """Where one way of answering the calls so far leaves the fleet."""

    last: tuple[tuple[int, int], ...]
    """Each ship's last site and the time of that muster. The site after the last is the start."""
    shut: tuple[int, ...]

    def after(self, call: Call, number: int) -> "Trail":
        here = call.site, muster_s(number)
        last = tuple(here if ship in call.crew else each for ship, each in enumerate(self.last))
        return Trail(last, (*self.shut, call.site)[1:])


class Maze:
    """Draws the calls. One trail of them can be answered to the end, and false ones fork from it."""

    def __init__(self, task: "Command", draws: Draws, places: list[Vec]) -> None:
        self.task, self.draws = task, draws
        self.start = Trail(((len(places), 0),) * len(FLEET), (-1,) * task.cutters)
        self.latest_s = task.ramp(-3.0, 1.0)
        """How late a ship may be in parking for a call to count as in its reach."""
        gaps_m = [[distance(start, end) for end in places] for start in (*places, ZERO)]
        self.trips_s = [[[trip_s(gap_m, rate) for gap_m in row] for row in gaps_m] for rate in FLEET.values()]

    def late_s(self, trail: Trail, call: Call, number: int) -> float:
        if call.site in trail.shut:
            return inf
        due_s = (trail.last[n][1] + self.trips_s[n][trail.last[n][0]][call.site] for n in call.crew)
        return max(due_s) - muster_s(number)

    def in_reach(self, trail: Trail, number: int, size: int) -> list[Call]:
        """The calls for so many ships that could be answered next, the tightest last."""
        timed = sorted(
            (self.late_s(trail, call, number), call) for call in EVERY_CALL if len(call.crew) == size
        )
        return [call for late_s, call in timed if late_s < self.latest_s]

    def true_trail(self) -> list[Call]:
        """At a dead end it goes back a few musters and eases a little, so that it always gets through."""
        trails, calls = [self.start], list[Call]()
        while (number := len(calls)) < MUSTERS:
            size = 2 if self.draws.between(0.0, 1.0) < self.task.ramp(0.0, 2.5) else 1
            # Left to itself it would settle into a round of the same few calls.
            stale = {call.crew for call in calls[-STALE_CREWS:] if len(call.crew) > 1}
            open = (self.in_reach(trails[-1], number, each) for each in (size, 1))
            fresh = (
                [c for c in each if c.crew not in stale and c not in calls[-STALE_CALLS:]] for each in open
            )
            if choices := next(filter(None, fresh), None):
                calls.append(self.draws.one_of(choices[-TIGHT_CHOICES:]))
                trails.append(trails[-1].after(calls[-1], number))
            else:
                del calls[-self.draws.whole(2, 10) :], trails[len(calls) + 1 :]
                self.latest_s += 0.01
        return calls

    def spoils(self, trail: Trail, call: Call, number: int, true: list[Call]) -> bool:
        """Whether, after this call, some true one that follows is out of reach."""
        for later in range(number + 1, min(number + NOTICE, MUSTERS)):
            trail, call = trail.after(call, later - 1), true[later]
            if self.late_s(trail, call, later) > LATEST_S:
                return True
        return False

    def musters(self) -> Iterator[list[Call]]:
        true, trail, forks = self.true_trail(), self.start, list[Trail]()
        for number, true_call in enumerate(true):
            calls, onward = [true_call], []
            # No false call may be answered by ships that are waiting for a true one.
            awaited = {(call.site, ship) for call in true[number : number + NOTICE] for ship in call.crew}
            for way in [*[trail] * FORKS, *forks[::FORKS][: round(self.task.ramp(*FORK_LIVES))]]:
                taken = {call.site for call in calls}
                free = [
                    call
                    for call in self.in_reach(way, number, len(true_call.crew))
                    if call.site not in taken and not all((call.site, ship) in awaited for ship in call.crew)
                ]
                if false := [call for call in free if self.spoils(way, call, number, true)] or free:
                    calls.append(self.draws.one_of(false[-TIGHT_CHOICES:]))
                    onward += [way.after(calls[-1], number)] * (1 if way is trail else FORKS)
            trail, forks = trail.after(true_call, number), onward
            yield sorted(calls)


class Command(Task):
    summary = "Keep five ships answering calls, past an enemy that shuts what they use."
    target = next(iter(FLEET))
    default_level = "12"
    winnable = False

    @property
    def cutters(self) -> int:
        return round(self.ramp(0.0, 3.2))

    @property
    def _shut(self) -> list[str]:
        """The variables that name the shut sites, from the one that was shut first."""
        return [f"shut_{number}" for number in range(1, self.cutters + 1)]

    def lay_out(self, scene: Scene) -> None:
        scene.allow(muster_s(MUSTERS - 1) * TICKS_PER_S + 2, 100)
        places = self._places(scene.draws)
        for number, (id, acceleration) in enumerate(FLEET.items()):
            scene.items.append(launch(f"command_{id}", acceleration))
            at = (100.0 * (number - 2), 0.0, 0.0)
            scene.at_start(spawning(id, id.title(), at, ship(f"command_{id}", "Player(())")))
        figures: dict[str, float] = {"within_m": WITHIN_M}
        for site, place in zip(SITES, places, strict=True):
            scene.beacon(site, place, WITHIN_M)
            figures |= coordinates(place, site + "_{}_m")
        self._post_cutters(scene)
        for number, calls in enumerate(Maze(self, scene.draws, places).musters()):
            self._muster(scene, number, calls)
        self._judge(scene, places)
        scene.objective(
            "muster",
            f"Answer calls at each of {MUSTERS} musters, which the radio announces: have all of a call's "
            f"ships within {WITHIN_M} m of its site at that moment. Read the manual's page `command`.",
            self.target,
            figures,
            {"run": "run", "musters_left": f"{MUSTERS} - musters", "now_s": "elapsed"}
            | {name: name for name in self._shut},
        )
        scene.points(
            "score", "A call pays up to the length of your unbroken run of musters, to the power 1.5."
        )

    def reference(self, pilot: Pilot) -> str:
        return command.fly(pilot)

    def naive(self, pilot: Pilot) -> str:
        return command.fly_naively(pilot)

    def _places(self, draws: Draws) -> list[Vec]:
        reach_m, places = self.ramp(2200.0, 3400.0), [ZERO]
        while len(places) <= len(SITES):
            place = draws.point(reach_m, 0.5 * reach_m)
            if all(distance(place, other) > SITE_GAP_M for other in places):
                places.append(place)
        return places[1:]

    def _post_cutters(self, scene: Scene) -> None:
        if self.cutters:
            scene.items.append(launch("command_cutter", CUTTER_MPS2, "armoured"))
        for number in range(1, self.cutters + 1):
            cutter = ship("command_cutter", "None", "allegiance: Enemy")
            scene.at_start(
                spawning(f"cutter_{number}", "Cutter", (400.0 * number, 2200.0, 0.0), cutter),
                setting(f"shut_{number}", "''"),
            )

    def _muster(self, scene: Scene, number: int, calls: list[Call]) -> None:
        ids, at_s = list(FLEET), muster_s(number)
        crews = {SITES[site]: [ids[each] for each in crew] for site, crew in calls}
        words = "; ".join(f"{site}: {' and '.join(crew)}" for site, crew in crews.items())
        figures: Terms = {"at_s": at_s, **{site: f"'{' '.join(crew)}'" for site, crew in crews.items()}}
        scene.after(max(at_s - NOTICE * EVERY_S, 0), radio("Flag", f"Muster at {at_s} s. {words}.", figures))
        measures = [setting("musters", str(number + 1)), setting("due", "true")]
        for site, crew in crews.items():
            farthest = f"max(0, {', '.join(f'distance({id}, {site})' for id in crew)})"
            shut = " or ".join(f"{name} == '{site}'" for name in self._shut) or "false"
            measures.append(setting(f"off_{site}", f"if({shut}, {FAR}, otherwise({farthest}, {FAR}))"))
        scene.after(at_s, *measures)

    def _judge(self, scene: Scene, places: list[Vec]) -> None:
        """Pays for a muster, once each `off_SITE` is the range of the farthest ship of an open call."""
        for site, place in zip(SITES, places, strict=True):
            answered = [holds(f"due and off_{site} <= {WITHIN_M}")]
            pay = setting("score", f"score + (run + 1) * sqrt(run + 1) * (1 - off_{site} / {2 * WITHIN_M})")
            shift = (setting(name, later) for name, later in pairwise([*self._shut, f"'{site}'"]))
            turn = setting("turn", f"if(turn >= {self.cutters}, 1, turn + 1)")
            scene.on("OnTimerEnd", answered, pay, setting("answered", "true"), *shift, turn)
            post = f"position: {vector(add(place, (0.0, 1.5 * WITHIN_M, 0.0)))}, arrival_standoff: 0"
            for each in range(1, self.cutters + 1):
                move = f'MoveShipTo((order: "shut", ship: "cutter_{each}", {post}))'
                scene.on("OnTimerEnd", [*answered, holds(f"turn == {each}")], move)
        clear = [setting("due", "false"), setting("answered", "false")]
        clear += [setting(f"off_{site}", FAR) for site in SITES]
        scene.at_start(*clear, *(setting(name, "0") for name in ("run", "score", "musters", "turn")))
        scene.on("OnTimerEnd", [holds("due")], setting("run", "if(answered, run + 1, 0)"), *clear)
