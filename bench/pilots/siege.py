"""The pilots of `task:siege`: one that plans its shots and its salvage together, and a script."""

from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from bench.client import Gesture, View, order, tap
from bench.pilots.pilot import Pilot
from bench.pilots.salvos import RELOAD_S, STEP_S, TORPEDO_MPS, Salvo, best_salvo, shots
from bench.pilots.trips import courses, goto, now_s, terms, trip_s, trip_under_way_s
from bench.pilots.world import Array, neighbours, norm, position, velocity
from bench.shapes import Contact, Me
from components.items import HULL_PLATE, PDC_ROUND, TORPEDO
from engine.protocol.units import TICKS_PER_S

LOCK_S, GUN_S, DOOR_S = 1.0, 3.0, 0.4
GUNS = ["gun_top", "gun_belly"]
HP_PER_PLATE = 20
FLIGHT_M = 100.0
MOST_CRATES = 5
SAME_GOAL_M = 50.0
TURNS_A_WAVE = 11
"""With fewer left than this for each wave, it looks up less often."""


class Errand(NamedTuple):
    worth: float
    """In drones."""
    goal: Array
    due_s: float = 99.0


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


def decoys(view: View, me: Me) -> set[str]:
    """Those of a fresh wave that will never be close to two others at once, but for the stray."""
    drones, times = _drones(view), np.arange(0.0, 21.0, 0.05)[:, None]
    paths = np.stack([position(me, each) + velocity(me, each) * times for each in drones], 1)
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
        self.me, self.drones = me, drones
        self.times = times = np.arange(0.0, figures["fire_at_s"] - now_s(view) - 0.2, STEP_S)
        self.paths = np.stack(
            [position(me, each) + velocity(me, each) * times[:, None] for each in drones], 1
        )
        self.hp = max(each["health"]["current"] for each in drones if each["health"])
        self.is_last, cargoes = figures["wave"] == figures["waves"], view["comms"][-1]["figures"]
        self.worths = [1.0 + 0.5 * (each["id"] in cargoes and not self.is_last) for each in drones]
        locks_s = np.array([LOCK_S * (each["id"] != me["combat_lock"]) for each in drones])
        self.may_launch = times[:, None] >= np.maximum(locks_s, loaded_s - now_s(view) - 0.05)
        for inbound in view["ordnance"]["torpedoes"]:
            # Its blast would destroy a torpedo that is still close by.
            self.may_launch[abs((inbound["impact_s"] or 99.0) - 0.7 - times) < 0.7] = False

    def course(self, goal: Array) -> Array:
        me, goals = self.me, np.tile(goal, (len(self.times), 1))
        return courses(position(me), velocity(me), goals, me["max_acceleration_mps2"], STEP_S)

    def salvo(self, own: Array) -> Salvo:
        me, figures = self.me, self.figures
        torpedoes = stock(me, TORPEDO) * any(each["id"] == "bay" for each in me["sections"])
        kill_m = figures["blast_m"] * (1.0 - self.hp / figures["blast_hp"])
        choices = shots(self.paths, own, np.array(me["axes"][2]), self.may_launch, kill_m)
        return best_salvo(
            choices, self.worths, 0.1 if self.is_last else 0.6 if torpedoes > 4 else 1.6, torpedoes
        )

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
        self.crates: dict[str, float] = {}
        """When each was dropped, as nearly as is known."""
        self.wave, self.decoys = 0, set[str]()
        self.loaded_s = self.looked_s = 0.0
        self.goal: Array = np.zeros(3)

    def _errands(self, view: View, me: Me, figures: dict[str, Any]) -> list[Errand]:
        """The two crates that begin the best rounds, and the post."""
        time_s, rate, worths = now_s(view), me["max_acceleration_mps2"] or 1.0, _crate_worths(me)
        for each in view["beacons"]:
            self.crates.setdefault(each["id"], max(self.looked_s, time_s - 5.0))
        wanted = (each for each in view["beacons"] if worths.get(each["label"] or ""))
        crates = sorted(wanted, key=lambda each: each["distance_m"])[:MOST_CRATES]
        places, errands = [position(me, each) for each in crates], dict[int, Errand]()
        left_s = [self.crates[each["id"]] + figures["crate_s"] - time_s for each in crates]
        for first, *rest in permutations(range(len(crates)), min(len(crates), 3)) if crates else ():
            clock_s = due_s = trip_under_way_s(places[first] - position(me), velocity(me), rate) - 1.0
            worth = 0.0
            for before, crate in zip([first, first, *rest], [first, *rest], strict=False):
                clock_s += (before != crate) * trip_s(norm(places[crate] - places[before]), rate)
                worth += (clock_s < left_s[crate]) * worths[str(crates[crate]["label"])] * 0.96**clock_s
            if due_s < left_s[first] and (first not in errands or worth > errands[first].worth):
                errands[first] = Errand(worth, places[first], due_s)
        best = sorted(errands.values(), key=lambda errand: -errand.worth)[:2]
        return [*best, Errand(0.6 * best[0].worth if best else 0.0, np.zeros(3))]

    def decide(self, view: View) -> tuple[list[Gesture], int]:
        me, figures, time_s = view["me"], terms(view, "hold"), now_s(view)
        assert me is not None
        if figures["wave"] != self.wave and _drones(view):
            self.wave, self.decoys = figures["wave"], decoys(view, me)
        real = (each for each in _drones(view) if each["id"] not in self.decoys)
        drones = [each for each in real if self.doomed.get(each["id"], 0.0) <= time_s]
        wave = (
            Wave(view, me, drones, self.loaded_s) if drones and figures["fire_at_s"] > time_s + 2.2 else None
        )
        plans = []
        for errand in self._errands(view, me, figures):
            own = wave.course(errand.goal) if wave else errand.goal
            salvo = wave.salvo(own) if wave else Salvo()
            is_kept = norm(errand.goal - self.goal) < SAME_GOAL_M
            plans.append((errand.worth + salvo.worth + 0.3 * is_kept, is_kept, errand, own, salvo))
        _, is_kept, errand, own, salvo = max(plans, key=lambda plan: plan[0])
        self.goal, self.looked_s = errand.goal, time_s
        gestures, wait_s = self._fight(wave, own, salvo, time_s) if wave else ([], 99.0)
        left = view["budget_left"]
        spare_s = (
            3.0 if left["turns"] < TURNS_A_WAVE * left["ticks"] / TICKS_PER_S / figures["wave_s"] else 0.8
        )
        wait_s = min(wait_s, figures["wave"] * figures["wave_s"] - time_s + 0.05)
        news_s = [
            max(errand.due_s + 1.0, 1.0),
            *(each - time_s for each in self.doomed.values() if each > time_s + 1.0),
        ]
        if min(news_s) < wait_s - (max(spare_s, 2.0) if salvo.shots else spare_s):
            wait_s = max(
                min(news_s), GUN_S * any(each.get("order", {}).get("do") == "fire" for each in gestures)
            )
        steering = [] if is_kept else [goto(errand.goal)]
        return [*_repairs(me), *steering, *gestures], max(round(wait_s * TICKS_PER_S), 1)

    def _fight(self, wave: Wave, own: Array, salvo: Salvo, time_s: float) -> tuple[list[Gesture], float]:
        """What to do with the weapons now, and how long until they need more."""
        me, waiting, gestures = wave.me, list(salvo.shots), []
        if (
            waiting
            and wave.may_launch[0, waiting[0].target]
            and waiting[0].launch_s <= 0.5 * waiting[0].room_s + 0.15
        ):
            shot = waiting.pop(0)
            self.doomed |= {wave.drones[each]["id"]: time_s + shot.burst_s + 0.7 for each in shot.kills}
            self.loaded_s = time_s + RELOAD_S
            gestures.append(tap("section.bay"))
            if wave.gun_chance(own, Salvo(0.0, (*waiting, shot._replace(launch_s=wave.times[-1])))):
                return gestures, DOOR_S
        elif chance := wave.gun_chance(own, salvo):
            if chance[0]:
                return [], chance[0]
            letting_go = [order("unlock")] if me["combat_lock"] else []
            return [
                *letting_go,
                order("lock", target=chance[1], slot="combat"),
                order("fire", mounts=_guns(me)),
            ], GUN_S
        if not waiting:
            return gestures, 99.0
        if "fire" in me["active"] and _guns(me):
            gestures.append(order("cease", mounts=_guns(me)))
        gestures.append(order("lock", target=wave.drones[waiting[0].target]["id"], slot="combat"))
        # It looks again just before a distant launch, when it knows which way the ship faces.
        return gestures, waiting[0].launch_s - 0.3 * (waiting[0].launch_s > 2.0)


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
