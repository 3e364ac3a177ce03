"""Command: five unlike ships, more calls than they can answer, and a cutter that shuts the sites they use."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, combinations
from math import sqrt
from typing import TypeVar

import numpy as np

from bench.pilots import command
from bench.pilots.command import SETTLE_S, Call, Chart, Stop, Trails, best_plan, site_stops
from bench.pilots.pilot import Pilot
from bench.tasks.gates import any_side
from bench.tasks.hulls import launch
from bench.tasks.scene import Scene, coordinates, holds, radio, setting, ship, spawning
from bench.tasks.space import Draws, Track
from bench.tasks.task import Task
from components.vec import ZERO, Vec, along, distance, length, scale, unit
from engine.protocol.units import TICKS_PER_S

T = TypeVar("T")
FLEET = {"ash": 35.0, "birch": 50.0, "cedar": 70.0, "elm": 95.0, "fir": 120.0}
"""Each ship's acceleration."""
RATES = tuple(FLEET.values())
BERTHS = tuple((100.0 * (number - 2), 0.0, 0.0) for number in range(len(FLEET)))
SITES = "ABCDEFGHJKLMNPQR"
SITE_GAP_M = 1000.0
ORBIT_SHARES = (0.5, 1.3)
"""Of the speed that would keep a site on a circle round one pole at the origin."""
MUSTERS, FIRST_S, EVERY_S = 30, 18, 6
MUSTERS_A_LINE = 3
CHOICES = 6
"""Each call is drawn from so many of those that suit best."""
STALE_CREWS, STALE_SITES = 3, 5
"""The true trail repeats no pair, and no site, within so many musters."""
PATIENCE = 8
"""After so many dead ends at a muster, its true call is for one ship. As many more ease the one before."""
STRETCH, STARVED = 9, 4
"""In each so many musters the false trails multiply, and in up to so many of them they are starved."""
MOST_TRAILS, MOST_FOLLOWED, SAMPLE = 8000, 40_000, 2000
"""How many false trails are fed, how many are followed, and by how many of them a call is judged."""
SHUT_MUSTERS = 11
MOST_MAZES, NARROW_BEAM, NARROW_POINTS = 5, 300, 500.0
"""Up to so many mazes are drawn, for one in which a search of this width finds no more than these points."""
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

    def __init__(self, task: "Command", draws: Draws, stops: list[list[Stop]]) -> None:
        """`stops` has each site at each muster."""
        self.task, self.draws, self.stops = task, draws, stops
        berths = [Stop(0, at) for at in BERTHS]
        self.chart = Chart(berths, RATES, chain(*stops), [0] * len(stops[0]), task.shut_s)

    def possible(self, number: int, size: int) -> list[Call]:
        """Every call for so many ships that a muster could have."""
        crews = list(combinations(range(len(FLEET)), size))
        return [Call(site, crew, stop) for site, stop in enumerate(self.stops[number]) for crew in crews]

    def true_trail(self) -> list[Call]:
        """It favours tight calls. At a dead end it goes back a few musters, and farther if it recurs."""
        trails, calls, dead_ends = [self.chart.start], list[Call](), Counter[int]()
        least_s = SETTLE_S + max(self.task.ramp(2.0, -1.0), 0.1)
        while (number := len(calls)) < MUSTERS:
            size = 2 if self.draws.between(0.0, 1.0) < self.task.ramp(0.0, 2.5) else 1
            crews = {call.crew for call in calls[-STALE_CREWS:] if len(call.crew) > 1}
            sites = {call.site for call in calls[-STALE_SITES:]}
            is_eased = any(count > PATIENCE * (at - number + 1) > 0 for at, count in dead_ends.items())
            timed = sorted(
                (spare_s, call)
                for call in self.possible(number, 1 if is_eased else size)
                if call.crew not in crews and call.site not in sites
                if (spare_s := self.chart.spare_s(trails[-1], call)[0]) >= least_s
            )
            if timed:
                calls.append(self.draws.one_of(timed[:CHOICES])[1])
                trails.append(self.chart.after(trails[-1], calls[-1]))
            else:
                back = self.draws.whole(1, 5 + dead_ends[number] // PATIENCE)
                del calls[-back:], trails[len(calls) + 1 :]
                dead_ends[number] += 1
        return calls

    def musters(self) -> Iterator[list[Call]]:
        """False calls feed the trails that Goto can fly, or starve even those that need flying by hand."""
        true, chart = self.true_trail(), self.chart
        truth = sure = hasty = chart.start
        false_calls = round(self.task.ramp(3, 15))
        for number, true_call in enumerate(true):
            is_starved = number % STRETCH >= STRETCH - round(self.task.ramp(0.0, STARVED))
            trails, least_s = (hasty, -HASTE_S) if is_starved else (sure, SETTLE_S)
            wanted = 0 if is_starved else MOST_TRAILS // false_calls
            sample = trails[:SAMPLE]
            # No false call may be answered by ships that are waiting for a true one.
            awaited = {
                (call.site, ship) for call in true[number : number + STALE_SITES] for ship in call.crew
            }
            possible = self.possible(number, len(true_call.crew))
            free = self.shuffled(c for c in possible if not all((c.site, n) in awaited for n in c.crew))
            takers = {call: int((chart.spare_s(sample, call) >= least_s).sum()) for call in free}
            free.sort(key=lambda call: abs(takers[call] * len(trails) // len(sample) - wanted))
            calls = [true_call]
            for _ in range(false_calls):
                free = [call for call in free if call.site != calls[-1].site]
                calls.append(self.draws.one_of(free[:CHOICES]))
            truth = chart.after(truth, true_call)
            sure = np.vstack([truth, self.onward(sure, calls, SETTLE_S)])
            hasty = np.vstack([truth, self.onward(hasty, calls, -HASTE_S)])
            yield sorted(calls)

    def hardest(self) -> list[list[Call]]:
        mazes = []
        for _ in range(round(self.task.ramp(1, MOST_MAZES))):
            musters = list(self.musters())
            plans = (best_plan(self.chart, musters, NARROW_BEAM, s) for s in (SETTLE_S, 0.0, -HASTE_S / 2))
            mazes.append((max(plan.points for plan in plans), musters))
            if mazes[-1][0] <= NARROW_POINTS:
                break
        return min(mazes)[1]

    def onward(self, trails: Trails, calls: list[Call], least_s: float) -> Trails:
        chart = self.chart
        onward = np.vstack([chart.after(trails[chart.spare_s(trails, c) >= least_s], c) for c in calls])
        _, firsts = np.unique(chart.digests(onward, calls[0].stop.at_s), return_index=True)
        return onward[firsts[:MOST_FOLLOWED]]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.draws.between(0.0, 1.0))


class Command(Task):
    summary = "Keep five ships answering calls, past an enemy that shuts what they use."
    target = next(iter(FLEET))
    default_level = "20"
    winnable = False

    @property
    def shut_s(self) -> int:
        """From an answer to the next muster at which its site is open."""
        return EVERY_S * (1 + max(round(self.ramp(-1.0, SHUT_MUSTERS)), 0))

    @property
    def has_cutter(self) -> bool:
        return self.shut_s > EVERY_S

    @property
    def pull_mps2(self) -> int:
        """Of each pole, on the sites alone."""
        return max(round(self.ramp(-15.0, 18.0)), 0)

    @property
    def within_m(self) -> int:
        return round(1 / self.ramp(1 / 300, 1 / 100) / 10) * 10

    @property
    def slower_mps(self) -> int:
        return round(1 / self.ramp(1 / 1000, 1 / 35))

    def lay_out(self, scene: Scene) -> None:
        scene.allow(muster_s(MUSTERS - 1) * TICKS_PER_S + 2, 100)
        tracks = self._tracks(scene.draws)
        for (id, acceleration), at in zip(FLEET.items(), BERTHS, strict=True):
            scene.items.append(launch(f"command_{id}", acceleration))
            scene.at_start(spawning(id, id.title(), at, ship(f"command_{id}", "Player(())")))
        figures: dict[str, float] = {"within_m": self.within_m, "slower_mps": self.slower_mps}
        figures |= {"shut_s": self.shut_s, "pull_mps2": self.pull_mps2}
        for site, track in zip(SITES, tracks, strict=False):
            figures |= coordinates(track.start, site + "_{}_m") | coordinates(
                track.velocity, site + "_{}_mps"
            )
        stops = site_stops(figures, [*map(muster_s, range(MUSTERS))])
        musters = Maze(self, scene.draws, stops).hardest()
        scene.at_start(*_placing(stops[0]))
        for first in range(0, MUSTERS, MUSTERS_A_LINE):
            self._call(scene, musters[first : first + MUSTERS_A_LINE], stops[first + 1 :])
        self._judge(scene, SITES[: len(tracks)])
        scene.objective(
            "muster",
            f"Answer calls at each of {MUSTERS} musters, which the radio lists: have all of a call's ships "
            f"within {self.within_m} m of its site at that moment, at {self.slower_mps} m/s or less. "
            "Read the manual's page `command`.",
            self.target,
            figures,
            {"run": "run", "musters_left": f"{MUSTERS} - musters", "now_s": "elapsed"}
            | {f"{site}_opens_s": f"opens_{site}" for site in SITES[: len(tracks)] if self.has_cutter},
        )
        scene.points(
            "score", "A call pays up to the length of your unbroken run of musters, to the power 1.5."
        )

    def reference(self, pilot: Pilot) -> str:
        return command.fly(pilot)

    def naive(self, pilot: Pilot) -> str:
        return command.fly_naively(pilot)

    def _tracks(self, draws: Draws) -> list[Track]:
        """The sites as they start. They are well apart then if they orbit, and otherwise half way."""
        reach_m, places = self.ramp(2200.0, 2400.0), [ZERO]
        while len(places) <= round(self.ramp(10, len(SITES))):
            place = draws.point(reach_m, 0.5 * reach_m)
            if all(distance(place, other) > SITE_GAP_M for other in places):
                places.append(place)
        tracks = []
        for place in places[1:]:
            if self.pull_mps2:
                speed_mps = sqrt(self.pull_mps2 * length(place)) * draws.between(*ORBIT_SHARES)
                tracks.append(Track(place, scale(any_side(draws, unit(place)), speed_mps)))
                continue
            x, y, z = scale(draws.bearing(180.0, 30.0), self.ramp(0.0, 30.0))
            velocity = (float(round(x)), float(round(y)), float(round(z)))
            tracks.append(Track(along(place, velocity, -muster_s(MUSTERS // 2)), velocity))
        return tracks

    def _call(self, scene: Scene, musters: list[list[Call]], next_stops: list[list[Stop]]) -> None:
        """Gives some musters in one line. At each, `off_SITE` is the range of a call's worst ship."""
        ids, figures = list(FLEET), {}
        for calls, onward in zip(musters, [*next_stops, []], strict=False):
            at_s = calls[0].stop.at_s
            crews = {SITES[call.site]: [ids[each] for each in call.crew] for call in calls}
            figures[f"at_{at_s}_s"] = (
                f"'{', '.join(' '.join([site, *crew]) for site, crew in crews.items())}'"
            )
            measures = [setting("musters", "musters + 1"), setting("due", "true")]
            for site, crew in crews.items():
                farthest = f"max(0, {', '.join(f'distance({id}, {site})' for id in crew)})"
                faults = [f"opens_{site} > {at_s}"]
                faults += [f"speed({id}) > {self.slower_mps}" for id in crew]
                off = f"otherwise(if({' or '.join(faults)}, {FAR}, {farthest}), {FAR})"
                measures.append(setting(f"off_{site}", off))
            scene.after(at_s, *measures, *_placing(onward))
        words = f"Calls from {musters[0][0].stop.at_s} to {musters[-1][0].stop.at_s} s."
        scene.at_start(radio("Flag", words, figures))

    def _judge(self, scene: Scene, sites: str) -> None:
        """Pays for a muster, and then moves the beacons and the cutter on to their places for the next."""
        for site in sites:
            pay = f"score + (run + 1) * sqrt(run + 1) * (1 - off_{site} / {WORTHLESS_M})"
            opens = setting(f"opens_{site}", f"{muster_s(-1) + self.shut_s} + {EVERY_S} * musters")
            answered = holds(f"due and off_{site} <= {self.within_m}")
            actions = [setting("score", pay), setting("answered", "true"), opens]
            scene.on("OnTimerEnd", [answered], *actions, setting("latest", f"'{site}'"))
        counts = ("run", "score", "musters", *(f"opens_{site}" for site in sites))
        scene.at_start(*(setting(name, "0") for name in counts), setting("latest", "''"))
        if self.has_cutter:
            scene.items.append(launch("command_cutter", RATES[-1], "armoured"))
            cutter = ship("command_cutter", "None", "allegiance: Enemy")
            scene.at_start(spawning("cutter", "Cutter", (400.0, 2200.0, 0.0), cutter))
            for site in sites:
                jump = _moving("cutter", "Cutter", site, (0.0, CUTTER_ABOVE_M, 0.0), cutter)
                scene.on("OnTimerEnd", [holds(f"due and latest == '{site}'")], *jump)
        moves = [_moving(site, site, site, ZERO, BEACON.format(site)) for site in sites]
        clear = [setting("due", "false"), setting("answered", "false")]
        clear += [setting(f"off_{site}", FAR) for site in sites]
        scene.at_start(*clear, *(spawn for _, spawn in moves))
        run = setting("run", "if(answered, run + 1, 0)")
        scene.on("OnTimerEnd", [holds("due")], run, *clear, *(each for move in moves for each in move))


def _placing(stops: list[Stop]) -> list[str]:
    """The actions that say where the sites will be at the next muster."""
    places = (coordinates(stop.place, "{}_" + site) for site, stop in zip(SITES, stops, strict=False))
    return [setting(name, str(figure)) for place in places for name, figure in place.items()]


def _moving(id: str, name: str, site: str, offset: Vec, kind: str) -> tuple[str, str]:
    """The actions that take an object away, and put it by a site's next place."""
    place = ", ".join(f'"{axis}_{site}"' for axis in "xyz")
    spawn = spawning(id, name, offset, kind).removesuffix("))") + f", offset: ({place})))"
    return f'DespawnScenarioObject((id: "{id}"))', spawn
