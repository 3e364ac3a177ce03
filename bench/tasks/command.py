"""Command: five unlike ships, more calls than they can answer, and cutters that shut the sites they use."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise
from typing import TypeVar

from bench.pilots import command
from bench.pilots.command import SETTLE_S, Call, Reach, Stop, Trail
from bench.pilots.pilot import Pilot
from bench.tasks.hulls import launch
from bench.tasks.scene import Scene, coordinates, holds, radio, setting, ship, spawning
from bench.tasks.space import Draws, Track
from bench.tasks.task import Task
from components.vec import ZERO, Vec, add, along, distance, scale
from engine.protocol.units import TICKS_PER_S

T = TypeVar("T")
FLEET = {"ash": 35.0, "birch": 50.0, "cedar": 70.0, "elm": 95.0, "fir": 120.0}
"""Each ship's acceleration."""
RATES = tuple(FLEET.values())
BERTHS = tuple((100.0 * (number - 2), 0.0, 0.0) for number in range(len(FLEET)))
SITES = "ABCDEFGHJKLMNPQR"
SITE_GAP_M = 1000.0
MUSTERS, FIRST_S, EVERY_S = 30, 18, 6
MUSTERS_A_LINE = 3
CHOICES = 6
"""Each call is drawn from so many of those that suit best."""
STALE_CREWS, STALE_SITES = 3, 5
"""The true trail repeats no pair, and no site, within so many musters."""
PATIENCE = 8
"""After so many dead ends at a muster, the true call there is for one ship."""
STRETCH = 10
"""In each so many musters the false trails multiply, and then they are starved."""
MOST_TRAILS = 700
"""How many false trails are fed."""
HASTE_S = 2.0
"""What flying by hand may gain on `trip_s`. A false trail is followed until it is later than this."""
WORTHLESS_M = 600
CUTTER_ABOVE_M = 600.0
BEACON = 'Beacon((label: "{}", radius: 15, color: Srgba((red: 0.4, green: 1, blue: 0.6, alpha: 1))))'
FAR = "1e9"


def muster_s(number: int) -> int:
    return FIRST_S + EVERY_S * number


class Maze:
    """Draws the calls. One trail of them can be answered to the end, and false ones fork from it."""

    def __init__(self, task: "Command", draws: Draws, tracks: list[Track]) -> None:
        self.task, self.draws, self.tracks = task, draws, tracks
        self.start = Trail(tuple(Stop(0, berth) for berth in BERTHS), (-1,) * task.cutters)

    def possible(self, number: int, size: int, spare_s: float) -> Reach:
        """Every call for so many ships that a muster could have."""
        stops = [Stop(muster_s(number), track.at(muster_s(number))) for track in self.tracks]
        crews = list(combinations(range(len(FLEET)), size))
        return Reach(
            [Call(site, crew, stop) for site, stop in enumerate(stops) for crew in crews], RATES, spare_s
        )

    def true_trail(self) -> list[Call]:
        """It favours tight calls. At a dead end it goes back a few musters."""
        trails, calls, dead_ends = [self.start], list[Call](), Counter[int]()
        spare_s = SETTLE_S + max(self.task.ramp(2.0, -1.0), 0.1)
        while (number := len(calls)) < MUSTERS:
            size = 2 if self.draws.between(0.0, 1.0) < self.task.ramp(0.0, 2.5) else 1
            crews = {call.crew for call in calls[-STALE_CREWS:] if len(call.crew) > 1}
            sites, trail = {call.site for call in calls[-STALE_SITES:]}, trails[-1]
            reach = self.possible(number, 1 if dead_ends[number] > PATIENCE else size, spare_s)
            timed = sorted(
                (max(reach.due_s(n, trail.last[n], call) for n in call.crew), call)
                for call in reach.open_to(trail)
                if call.crew not in crews and call.site not in sites
            )
            if timed:
                calls.append(self.draws.one_of(timed[-CHOICES:])[1])
                trails.append(trail.after(calls[-1]))
            else:
                del calls[-self.draws.whole(1, 5) :], trails[len(calls) + 1 :]
                dead_ends[number] += 1
        return calls

    def musters(self) -> Iterator[list[Call]]:
        """False calls feed the trails that Goto can fly, or starve even those that need flying by hand."""
        true, truth = self.true_trail(), self.start
        sure, hasty, false_calls = [truth], [truth], round(self.task.ramp(3, 15))
        for number, true_call in enumerate(true):
            is_starved = number % STRETCH >= STRETCH - round(self.task.ramp(0.0, 4.0))
            reach = self.possible(number, len(true_call.crew), -HASTE_S if is_starved else SETTLE_S)
            trails = hasty if is_starved else sure
            takers = Counter(call for trail in trails for call in reach.open_to(trail))
            # No false call may be answered by ships that are waiting for a true one.
            awaited = {
                (call.site, ship) for call in true[number : number + STALE_SITES] for ship in call.crew
            }
            free = self.shuffled(c for c in reach.calls if not all((c.site, n) in awaited for n in c.crew))
            share = 0 if is_starved else MOST_TRAILS // false_calls
            free.sort(key=lambda call: abs(takers[call] - share))
            calls = [true_call]
            for _ in range(false_calls):
                free = [call for call in free if call.site != calls[-1].site]
                calls.append(self.draws.one_of(free[:CHOICES]))
            truth = truth.after(true_call)
            sure = [truth, *self.onward(sure, Reach(calls, RATES, SETTLE_S))]
            hasty = [*sure, *self.onward(hasty, Reach(calls, RATES, -HASTE_S))]
            yield sorted(calls)

    def onward(self, trails: list[Trail], muster: Reach) -> list[Trail]:
        onward = dict.fromkeys(trail.after(call) for trail in trails for call in muster.open_to(trail))
        return self.shuffled(onward)[:MOST_TRAILS]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.draws.between(0.0, 1.0))


class Command(Task):
    summary = "Keep five ships answering calls, past an enemy that shuts what they use."
    target = next(iter(FLEET))
    default_level = "20"
    winnable = False

    @property
    def cutters(self) -> int:
        return round(self.ramp(0.0, 3.2))

    @property
    def within_m(self) -> int:
        return round(1 / self.ramp(1 / 300, 1 / 100) / 10) * 10

    @property
    def slower_mps(self) -> int:
        return round(1 / self.ramp(1 / 1000, 1 / 35))

    @property
    def _shut(self) -> list[str]:
        """The variables that name the shut sites, from the one that was shut first."""
        return [f"shut_{number}" for number in range(1, self.cutters + 1)]

    def lay_out(self, scene: Scene) -> None:
        scene.allow(muster_s(MUSTERS - 1) * TICKS_PER_S + 2, 100)
        tracks = self._tracks(scene.draws)
        for (id, acceleration), at in zip(FLEET.items(), BERTHS, strict=True):
            scene.items.append(launch(f"command_{id}", acceleration))
            scene.at_start(spawning(id, id.title(), at, ship(f"command_{id}", "Player(())")))
        figures: dict[str, float] = {"within_m": self.within_m, "slower_mps": self.slower_mps}
        for site, track in zip(SITES, tracks, strict=False):
            figures |= coordinates(track.start, site + "_{}_m") | coordinates(
                track.velocity, site + "_{}_mps"
            )
        musters = list(Maze(self, scene.draws, tracks).musters())
        for first in range(0, MUSTERS, MUSTERS_A_LINE):
            self._call(scene, musters[first : first + MUSTERS_A_LINE])
        self._judge(scene, dict(zip(SITES, tracks, strict=False)))
        scene.objective(
            "muster",
            f"Answer calls at each of {MUSTERS} musters, which the radio lists: have all of a call's ships "
            f"within {self.within_m} m of its site at that moment, at {self.slower_mps} m/s or less. "
            "Read the manual's page `command`.",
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

    def _tracks(self, draws: Draws) -> list[Track]:
        """The sites, which are well apart half way through."""
        reach_m, places = self.ramp(2200.0, 2800.0), [ZERO]
        while len(places) <= round(self.ramp(10, len(SITES))):
            place = draws.point(reach_m, 0.5 * reach_m)
            if all(distance(place, other) > SITE_GAP_M for other in places):
                places.append(place)
        tracks = []
        for place in places[1:]:
            x, y, z = scale(draws.bearing(180.0, 30.0), self.ramp(0.0, 30.0))
            velocity = (float(round(x)), float(round(y)), float(round(z)))
            tracks.append(Track(along(place, velocity, -muster_s(MUSTERS // 2)), velocity))
        return tracks

    def _call(self, scene: Scene, musters: list[list[Call]]) -> None:
        """Gives some musters in one line. At each, `off_SITE` is the range of a call's worst ship."""
        ids, figures = list(FLEET), {}
        for calls in musters:
            at_s = calls[0].stop.at_s
            crews = {SITES[call.site]: [ids[each] for each in call.crew] for call in calls}
            figures[f"at_{at_s}_s"] = (
                f"'{', '.join(' '.join([site, *crew]) for site, crew in crews.items())}'"
            )
            measures = [setting("musters", "musters + 1"), setting("due", "true")]
            for site, crew in crews.items():
                farthest = f"max(0, {', '.join(f'distance({id}, {site})' for id in crew)})"
                faults = [f"{name} == '{site}'" for name in self._shut]
                faults += [f"speed({id}) > {self.slower_mps}" for id in crew]
                off = f"otherwise(if({' or '.join(faults)}, {FAR}, {farthest}), {FAR})"
                measures.append(setting(f"off_{site}", off))
            scene.after(at_s, *measures)
        words = f"Calls from {musters[0][0].stop.at_s} to {musters[-1][0].stop.at_s} s."
        scene.at_start(radio("Flag", words, figures))

    def _judge(self, scene: Scene, tracks: dict[str, Track]) -> None:
        """Pays for a muster, and then moves the beacons and the cutters on to their places for the next."""
        for site in tracks:
            pay = f"score + (run + 1) * sqrt(run + 1) * (1 - off_{site} / {WORTHLESS_M})"
            shift = (setting(name, later) for name, later in pairwise([*self._shut, f"'{site}'"]))
            answered = holds(f"due and off_{site} <= {self.within_m}")
            scene.on("OnTimerEnd", [answered], setting("score", pay), setting("answered", "true"), *shift)
        scene.at_start(*(setting(name, "0") for name in ("run", "score", "musters")))
        if self.cutters:
            scene.items.append(launch("command_cutter", RATES[-1], "armoured"))
        cutter = ship("command_cutter", "None", "allegiance: Enemy")
        for number, name in enumerate(self._shut, 1):
            id = f"cutter_{number}"
            scene.at_start(spawning(id, "Cutter", (400.0 * number, 2200.0, 0.0), cutter), setting(name, "''"))
            for site, (start, velocity) in tracks.items():
                above = add(start, (0.0, CUTTER_ABOVE_M, 0.0))
                jump = _moving(id, "Cutter", above, velocity, cutter)
                scene.on("OnTimerEnd", [holds(f"due and {name} == '{site}'")], *jump)
        moves = [_moving(site, site, *track, BEACON.format(site)) for site, track in tracks.items()]
        clear = [setting("due", "false"), setting("answered", "false")]
        clear += [setting(f"off_{site}", FAR) for site in tracks]
        scene.at_start(*clear, *(spawn for _, spawn in moves))
        run = setting("run", "if(answered, run + 1, 0)")
        scene.on("OnTimerEnd", [holds("due")], run, *clear, *(each for move in moves for each in move))


def _moving(id: str, name: str, start: Vec, velocity: Vec, kind: str) -> tuple[str, str]:
    """The actions that take an object away, and put it where a drift will be at the next muster."""
    drift = ", ".join(f'"{each:.0f} * ({FIRST_S} + {EVERY_S} * musters)"' for each in velocity)
    spawn = spawning(id, name, start, kind).removesuffix("))") + f", offset: ({drift})))"
    return f'DespawnScenarioObject((id: "{id}"))', spawn
