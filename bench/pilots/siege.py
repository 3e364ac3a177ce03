"""The pilots of `task:siege`: one that plans its shots and its salvage together, and a script."""

from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from bench.client import Gesture, View, order, tap
from bench.pilots.falling import falls
from bench.pilots.pilot import Pilot
from bench.pilots.salvos import (
    FINE_S,
    LONGEST_S,
    RELOAD_S,
    STEP_S,
    TORPEDO_MPS,
    Salvo,
    best_salvo,
    bursts,
    shots,
)
from bench.pilots.trips import courses, goto, now_s, terms, trip_s, trip_under_way_s
from bench.pilots.world import Array, lengths, neighbours, norm, position, turning, velocity
from bench.shapes import Contact, Me
from components.items import HULL_PLATE, PDC_ROUND, TORPEDO
from engine.protocol.units import TICKS_PER_S

LOCK_S, GUN_S, DOOR_S = 1.0, 3.0, 0.4
GUNS = ["gun_top", "gun_belly"]
HP_PER_PLATE = 20
FLIGHT_M = 95.0
AIM_S = 0.8
"""It looks again so long before a launch, to time it by flying the torpedo from the ship as it is."""
DOOR_STEPS, DELAYS = 8, 70
"""In steps of `FINE_S`: from a tap to its launch, and the latest tap that is tried."""
BAY_M, BAY_MPS = 25.0, 20.0
CARGO_WORTHS = {TORPEDO: 1.5, PDC_ROUND: 0.5, HULL_PLATE: 0.4}
"""What a drone's cargo adds to its worth, in drones."""
MOST_CRATES = 5
SAME_GOAL_M = 50.0
TURNS_A_WAVE = 11
"""With fewer left than this for each wave, it looks up less often."""


class Errand(NamedTuple):
    worth: float
    """In drones."""
    goal: Array
    due_s: float = 99.0


class Crate(NamedTuple):
    item: str
    place: Array
    dropped_s: float
    """As nearly as is known. It may be yet to come."""


class Launch(NamedTuple):
    wait_s: float
    burst_s: float
    kills: dict[int, Array]
    """Where each drone will be destroyed."""


def stock(me: Me, item: str) -> int:
    """In the hold and the magazines."""
    kind = {TORPEDO: "torpedo_bay", PDC_ROUND: "turret"}.get(item)
    magazines = (
        each["weapon"]["ammo"]
        for each in me["sections"]
        if "weapon" in each and each["weapon"]["kind"] == kind
    )
    held = sum(stack["count"] for stack in me["cargo"]["items"] if stack["item"] == item)
    return held + sum(ammo["rounds"] for ammo in magazines if ammo)


def _drones(view: View) -> list[Contact]:
    return [each for each in view["contacts"] if not each["defeated"]]


def _falls(view: View, me: Me, drones: list[Contact], step_s: float, steps: int) -> tuple[Array, Array]:
    at, moving = (np.array([of(me, each) for each in drones]) for of in (position, velocity))
    return falls(at, moving, terms(view, "hold")["pull_mps2"], step_s, steps)


def decoys(view: View, me: Me) -> set[str]:
    """Those of a fresh wave that will never be close to two others at once, but for the stray."""
    drones, figures = _drones(view), terms(view, "hold")
    paths, _ = _falls(view, me, drones, 0.05, round((figures["fire_at_s"] - figures["now_s"] - 1.0) / 0.05))
    cargoes, company = view["comms"][-1]["figures"], neighbours(paths, FLIGHT_M).sum(-1).max(0)
    lonely = (each["id"] for each, count in zip(drones, company, strict=True) if count < 3)
    return {id for id in lonely if cargoes.get(id) != HULL_PLATE}


def _repairs(me: Me) -> list[Gesture]:
    """Plates go to whichever section is weakest, and only where none of a plate is wasted."""
    health = {each["id"]: each["health"]["current"] - each["health"]["max"] for each in me["sections"]}
    orders = []
    for _ in range(stock(me, HULL_PLATE)):
        weakest = min(health, key=lambda id: health[id] * (0.5 if id in GUNS else 1.0))
        if health[weakest] > -(4 if weakest in GUNS else 1) * HP_PER_PLATE:
            break
        health[weakest] += HP_PER_PLATE
        orders.append(order("repair", section=weakest))
    return orders


def _crate_worths(me: Me) -> dict[str, float]:
    """In drones. What would not fit the hold is worth nothing."""
    hurt_hp = sum(each["health"]["max"] - each["health"]["current"] for each in me["sections"])
    free_kg = me["cargo"]["free_g"] / 1000.0
    return {
        TORPEDO: (free_kg >= 300.0) * max(5.0 - 0.6 * stock(me, TORPEDO), 0.0),
        PDC_ROUND: 2.0 if stock(me, PDC_ROUND) < 60 else 0.7,
        HULL_PLATE: (free_kg >= 120.0) * (0.3 + min(hurt_hp / 120.0, 4.0)),
    }


def _guns(me: Me) -> list[str]:
    return [each["id"] for each in me["sections"] if each["id"] in GUNS]


class Wave:
    """The drones that are left to deal with, and where each will be at each step until they fire."""

    def __init__(self, view: View, me: Me, drones: list[Contact], loaded_s: float) -> None:
        figures = self.figures = terms(view, "hold")
        self.view, self.me, self.drones = view, me, drones
        self.times = times = np.arange(0.0, figures["fire_at_s"] - now_s(view) - 0.2, STEP_S)
        self.paths, _ = _falls(view, me, drones, STEP_S, len(times) - 1)
        self.hp = max(each["health"]["current"] for each in drones if each["health"])
        self.kill_m = figures["blast_m"] * (1.0 - self.hp / figures["blast_hp"])
        self.torpedoes = stock(me, TORPEDO) * any(each["id"] == "bay" for each in me["sections"])
        self.is_last, cargoes = figures["wave"] == figures["waves"], view["comms"][-1]["figures"]
        self.worths = [
            1.0 + CARGO_WORTHS.get(cargoes.get(each["id"], ""), 0.0) * (not self.is_last) for each in drones
        ]
        self.price = 0.1 if self.is_last else 0.6 if self.torpedoes > 5 else 1.6
        """Of a torpedo, in drones."""
        locks_s = np.array([LOCK_S * (each["id"] != me["combat_lock"]) for each in drones])
        self.may_launch = times[:, None] >= np.maximum(locks_s, loaded_s - now_s(view) - 0.05)
        for inbound in view["ordnance"]["torpedoes"]:
            # Its blast would destroy a torpedo that is still close by.
            self.may_launch[abs((inbound["impact_s"] or 99.0) - 0.7 - times) < 0.7] = False

    def course(self, goal: Array) -> Array:
        me, goals = self.me, np.tile(goal, (len(self.times), 1))
        return courses(position(me), velocity(me), goals, me["max_acceleration_mps2"], STEP_S)

    def salvo(self, own: Array) -> Salvo:
        choices = shots(self.paths, own, np.array(self.me["axes"][2]), self.may_launch, self.kill_m)
        return best_salvo(choices, self.worths, self.price, self.torpedoes)

    def _muzzle(self) -> tuple[Array, Array, Array]:
        """A torpedo's place, velocity and nose if it leaves at each step, while the ship goes on as it is."""
        me, (yaw, pitch, roll) = self.me, self.me["spin_dps"]
        axes, times = np.array(me["axes"]), FINE_S * np.arange(DOOR_STEPS + DELAYS)[:, None]
        spin = np.radians([pitch, -yaw, roll]) @ axes
        noses = axes[2] @ turning(spin * times.clip(0.0, AIM_S + DOOR_S))
        at, moving = falls(position(me), velocity(me), self.figures["pull_mps2"], FINE_S, len(times) - 1)
        engaged = me["autopilot"]["engaged"]
        drive_mps2 = me["max_acceleration_mps2"] if engaged and engaged["phase"] == "Burn" else 0.0
        gained = np.cumsum(noses * drive_mps2 * FINE_S, 0)
        at += np.cumsum(gained * FINE_S, 0) + BAY_M * noses
        moving += gained + BAY_MPS * noses + BAY_M * np.cross(spin, noses)
        return at[DOOR_STEPS:], moving[DOOR_STEPS:], noses[DOOR_STEPS:]

    def launch(self, target: int) -> Launch | None:
        """The best moment for a tap with this drone locked, if any is worth a torpedo."""
        last = round(min(LONGEST_S, self.times[-1]) / FINE_S) + DELAYS
        paths, drifts = (each[DOOR_STEPS:] for each in _falls(self.view, self.me, self.drones, FINE_S, last))
        steps, offsets = bursts(
            *self._muzzle(), paths[:, target], drifts[:, target], self.figures["pull_mps2"]
        )
        bursts_s = (steps + DOOR_STEPS) * FINE_S
        whole, parts = np.divmod(steps.clip(0, len(paths) - 1), 1)
        places = paths[whole.astype(int)] + drifts[whole.astype(int)] * FINE_S * parts[:, None, None]
        room_m = self.kill_m - lengths(places - (places[:, target] + offsets)[:, None])[..., 0]
        sureness = (0.5 + room_m / 30.0).clip(0.0, 1.0) * (bursts_s < self.times[-1] + 0.2)[:, None]
        worths = sureness @ self.worths
        if worths.max() <= self.price:
            return None
        good = np.flatnonzero(worths > worths.max() - 0.15)
        # A tap that is early can be put off, so it waits for the first third of the window.
        delay = 0 if good[0] == 0 else int(good[min(len(good) // 3, 4)])
        kills = {each: places[delay, each] for each in np.flatnonzero(room_m[delay] > 0.0).tolist()}
        return Launch(delay * FINE_S, bursts_s[delay], kills)

    def gun_chance(self, own: Array, salvo: Salvo) -> tuple[float, str] | None:
        """When, before the next launch, a drone that the salvo leaves is first in reach; and its id."""
        if not _guns(self.me) or stock(self.me, PDC_ROUND) < self.hp / self.figures["round_hp"]:
            return None
        free_s = salvo.shots[0].launch_s - LOCK_S if salvo.shots else self.times[-1]
        left = {*range(len(self.drones))}.difference(*(shot.kills for shot in salvo.shots))
        ranges_m = np.linalg.norm(self.paths - own[:, None], axis=-1)
        firing = np.arange(round(LOCK_S / STEP_S), round(GUN_S / STEP_S))
        chances = (
            (step * STEP_S, -self.worths[each], range_m, self.drones[each]["id"])
            for each in left
            for step in range(0, round((free_s - GUN_S) / STEP_S), 5)
            if (range_m := ranges_m[step + firing, each].max()) < 0.8 * self.figures["gun_m"]
        )
        best = min(chances, default=None)
        return best and (best[0], best[3])


class Warden:
    def __init__(self) -> None:
        self.doomed: dict[str, float] = {}
        """Until when each drone is left to a torpedo that is on its way."""
        self.crates: dict[str, Crate] = {}
        self.aim: tuple[str, float] = ("", 0.0)
        """The drone at which it means to launch, and from when it times the tap."""
        self.wave, self.decoys = 0, set[str]()
        self.loaded_s = self.looked_s = 0.0
        self.goal: Array = np.zeros(3)

    def _errands(self, view: View, me: Me, figures: dict[str, Any]) -> list[Errand]:
        """The two crates that begin the best rounds, and the post."""
        time_s, rate, worths = now_s(view), me["max_acceleration_mps2"] or 1.0, _crate_worths(me)
        known = {id: crate for id, crate in self.crates.items() if crate.dropped_s + 0.5 > time_s}
        for each in view["beacons"]:
            seen = Crate(each["label"] or "", position(me, each), max(self.looked_s, time_s - 5.0))
            known[each["id"]] = self.crates.get(each["id"], seen)._replace(place=seen.place)
        self.crates, errands = known, dict[int, Errand]()
        wanted = (crate for crate in known.values() if worths.get(crate.item))
        crates = sorted(wanted, key=lambda crate: norm(crate.place - position(me)))[:MOST_CRATES]
        places = [crate.place for crate in crates]
        left_s = [crate.dropped_s + figures["crate_s"] - time_s for crate in crates]
        for first, *rest in permutations(range(len(crates)), min(len(crates), 3)) if crates else ():
            clock_s = due_s = trip_under_way_s(places[first] - position(me), velocity(me), rate) - 1.0
            worth = 0.0
            for before, crate in zip([first, first, *rest], [first, *rest], strict=False):
                clock_s += (before != crate) * trip_s(norm(places[crate] - places[before]), rate)
                worth += (clock_s < left_s[crate]) * worths[crates[crate].item] * 0.96**clock_s
            if due_s < left_s[first] and (first not in errands or worth > errands[first].worth):
                errands[first] = Errand(worth, places[first], due_s)
        best = sorted(errands.values(), key=lambda errand: -errand.worth)[:2]
        return [*best, Errand(0.6 * best[0].worth if best else 0.0, np.zeros(3))]

    def _wave(self, view: View, me: Me) -> Wave | None:
        real, time_s = (each for each in _drones(view) if each["id"] not in self.decoys), now_s(view)
        drones = [each for each in real if self.doomed.get(each["id"], 0.0) <= time_s]
        is_open = drones and terms(view, "hold")["fire_at_s"] > time_s + 2.2
        return Wave(view, me, drones, self.loaded_s) if is_open else None

    def _time_launch(self, wave: Wave, time_s: float) -> Launch | None:
        """Notes what a tap that is due now will do."""
        (target, from_s), ids = self.aim, [each["id"] for each in wave.drones]
        if time_s < from_s or target != wave.me["combat_lock"] or target not in ids:
            return None
        if (launch := wave.launch(ids.index(target))) is None:
            self.loaded_s = time_s + RELOAD_S
        elif not launch.wait_s:
            self.loaded_s, cargoes = time_s + RELOAD_S, wave.view["comms"][-1]["figures"]
            for each, place in launch.kills.items():
                self.doomed[ids[each]] = time_s + launch.burst_s + 0.3
                if cargo := cargoes.get(ids[each]):
                    self.crates[ids[each].replace("drone", "crate")] = Crate(
                        cargo, place, time_s + launch.burst_s
                    )
        return launch

    def decide(self, view: View) -> tuple[list[Gesture], int]:
        me, figures, time_s = view["me"], terms(view, "hold"), now_s(view)
        assert me is not None
        if figures["wave"] != self.wave and _drones(view):
            self.wave, self.decoys = figures["wave"], decoys(view, me)
        wave, loaded_s = self._wave(view, me), self.loaded_s
        launch = self._time_launch(wave, time_s) if wave else None
        if launch and launch.wait_s:
            return [], round((launch.wait_s - 0.4 * (launch.wait_s > 1.2)) * TICKS_PER_S)
        if self.loaded_s != loaded_s and (wave := self._wave(view, me)):
            wave.torpedoes -= bool(launch)
        self.aim = ("", 0.0)
        plans = []
        for errand in self._errands(view, me, figures):
            own = wave.course(errand.goal) if wave else errand.goal
            salvo = wave.salvo(own) if wave else Salvo()
            is_kept = norm(errand.goal - self.goal) < SAME_GOAL_M
            plans.append((errand.worth + salvo.worth + 0.3 * is_kept, is_kept, errand, own, salvo))
        _, is_kept, errand, own, salvo = max(plans, key=lambda plan: plan[0])
        self.goal, self.looked_s = errand.goal, time_s
        gestures, wait_s = self._fight(wave, own, salvo, bool(launch)) if wave else ([], 99.0)
        left = view["budget_left"]
        spare_s = (
            3.0 if left["turns"] < TURNS_A_WAVE * left["ticks"] / TICKS_PER_S / figures["wave_s"] else 0.8
        )
        wait_s = min(wait_s, figures["wave"] * figures["wave_s"] - time_s + 0.05)
        news_s = max(errand.due_s, 1.5) if errand.worth else 99.0
        if news_s < wait_s - (max(spare_s, 2.0) if salvo.shots else spare_s):
            wait_s = max(news_s, GUN_S * any(each.get("order", {}).get("do") == "fire" for each in gestures))
        steering = [] if is_kept and me["autopilot"]["engaged"] else [goto(errand.goal)]
        taps = [tap("section.bay")] if launch else []
        return [*_repairs(me), *steering, *taps, *gestures], max(round(wait_s * TICKS_PER_S), 1)

    def _fight(self, wave: Wave, own: Array, salvo: Salvo, is_launching: bool) -> tuple[list[Gesture], float]:
        """What to lock and to gun now, and how long until the weapons need more."""
        me, gestures = wave.me, []
        if chance := wave.gun_chance(own, salvo):
            if chance[0]:
                return [], chance[0]
            if is_launching:
                return [], DOOR_S
            letting_go = [order("unlock")] if me["combat_lock"] else []
            return [
                *letting_go,
                order("lock", target=chance[1], slot="combat"),
                order("fire", mounts=_guns(me)),
            ], GUN_S
        if not salvo.shots:
            return [], 99.0
        if "fire" in me["active"] and _guns(me):
            gestures.append(order("cease", mounts=_guns(me)))
        target, time_s = wave.drones[salvo.shots[0].target]["id"], now_s(wave.view)
        if is_new := target != me["combat_lock"]:
            gestures.append(order("lock", target=target, slot="combat"))
        wait_s = max(salvo.shots[0].launch_s - AIM_S, LOCK_S * is_new, self.loaded_s - time_s, 0.0)
        self.aim = (target, time_s + wait_s - 0.05)
        return gestures, wait_s


def fly(pilot: Pilot) -> str:
    warden = Warden()
    while True:
        gestures, ticks = warden.decide(pilot.view)
        pilot.act(*gestures, ticks=ticks)


def fly_naively(pilot: Pilot) -> str:
    """Torpedoes a drone that will be in company, or else guns the nearest. Fetches the nearest crate."""
    figures = terms(pilot.view, "hold")

    def company(target: Contact) -> int:
        due_s, me = 3.0 + target["distance_m"] / TORPEDO_MPS, pilot.me
        burst, *places = (position(me, each) + velocity(me, each) * due_s for each in (target, *drones))
        return sum(norm(each - burst) < figures["blast_m"] for each in places)

    while True:
        me, drones = pilot.me, sorted(_drones(pilot.view), key=lambda each: each["distance_m"])
        crate = min(pilot.view["beacons"], key=lambda each: (each["id"] == "post", each["distance_m"]))
        gestures, ticks = [*_repairs(me), goto(position(me, crate)), order("unlock", slot="combat")], 120
        if drones and stock(me, TORPEDO) and company(best := max(drones, key=company)) > 1:
            gestures += [order("lock", target=best["id"], slot="combat"), order("fire", mounts=["bay"])]
        elif drones and drones[0]["distance_m"] < figures["gun_m"] - 300 and stock(me, PDC_ROUND):
            gestures += [order("lock", target=drones[0]["id"], slot="combat"), order("fire", mounts=GUNS)]
            ticks = 180
        pilot.act(*gestures, ticks=ticks)
