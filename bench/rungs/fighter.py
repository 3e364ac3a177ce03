"""A rung's play for one armed ship. The ranges and speeds are those of the stock arenas' weapons."""

from collections.abc import Iterator
from math import inf

from bench.client import Gesture, order
from bench.rungs import helm
from bench.rungs.picture import OwnShip, Picture, Thing, is_loaded
from bench.rungs.skills import Skill
from bench.shapes import Weapon
from components.vec import UP, ZERO, Vec, along, cross, dot, length, scale, sub, unit
from engine.protocol.units import TICKS_PER_S

FIGHT_TICKS = 20
QUIET_TICKS = 60
FIGHT_WITHIN_M = 2300.0
CRUISE_MPS = 100.0
SNIPING_STANDOFF_M = 700.0
BRAWLING_STANDOFF_M = 300.0
"""From the objective, with slugs left and without."""
SLACK_MPS = 12.0
TURRET_WITHIN_M = 900.0
GUARD_WITHIN_S = 3.2
SLUG_MPS = 3500.0
CHARGE_S = 1.2
RAILGUN_WITHIN_M = 2000.0
CROSSING_MPS = 45.0
SIDESTEP_TICKS = 40
DODGE_EVERY_TICKS = 100
LAUNCH_EVERY_TICKS = 100


def triggers(ship: OwnShip, weapons: dict[str, Weapon], wanted: bool) -> Iterator[Gesture]:
    """Presses or lets go those triggers that are not yet as wanted."""
    if mounts := [
        id for id, each in weapons.items() if each["firing"] != wanted and is_loaded(each) >= wanted
    ]:
        yield order("fire" if wanted else "cease", ship.id, mounts=mounts)


def lock_on(ship: OwnShip, picture: Picture, thing: Thing, slot: str) -> Iterator[Gesture]:
    held = ship.record["combat_lock"] if slot == "combat" else ship.record["travel_lock"]
    if held != thing.id and not ship.is_doing("lock", picture.view):
        yield order("lock", ship.id, target=thing.id, slot=slot)


class Fighter:
    def __init__(self, skill: Skill) -> None:
        self._skill = skill
        self._next_launch_tick = 0
        self._step_tick, self._step_way = -DODGE_EVERY_TICKS, ZERO
        """When the last sidestep began, and which way it went."""

    def pace(self, ship: OwnShip, picture: Picture) -> int:
        """The ticks for which this ship can be left to itself."""
        near = any(ship.range_m(foe) < FIGHT_WITHIN_M for foe in picture.foes)
        soon = (picture.impact_s(ship) or inf) < GUARD_WITHIN_S + QUIET_TICKS / TICKS_PER_S
        return FIGHT_TICKS if near or soon else QUIET_TICKS

    def orders(self, ship: OwnShip, picture: Picture, ticks: int) -> Iterator[Gesture]:
        foe, guarding = self._foe(ship, picture), self._must_guard(ship, picture)
        locked = foe is not None and ship.record["combat_lock"] == foe.id and not guarding
        if guarding and (ship.record["combat_lock"] or ship.is_doing("lock", picture.view)):
            yield order("unlock", ship.id, slot="combat") if ship.record["combat_lock"] else _radar_off(ship)
        elif foe and not guarding:
            yield from lock_on(ship, picture, foe, "combat")
        stepping = self._must_dodge(ship, picture)
        if stepping:
            yield self._sidestep(ship, picture)
        if foe and locked:
            shooting = self._has_shot(ship, foe)
            yield from self._fire(ship, picture, foe, shooting)
            charged_s = 0.0 if shooting else _charged_s(ship)
            if charged_s is not None and self._skill >= Skill.LEAD:
                if shooting or stepping or self._skill >= Skill.FOLLOW:
                    yield helm.point_along(ship, self._lead(ship, picture, foe, CHARGE_S - charged_s))
                # The shot is aimed from this course, so the helm is left alone until it has gone.
                return
        if facing := (foe or picture.aim) if self._skill >= Skill.GUARD else (picture.aim or foe):
            yield from helm.keep_facing(ship, picture, facing)
        if picture.tick >= self._step_tick + DODGE_EVERY_TICKS:
            yield from helm.push(ship, self._course(ship, picture, foe), ticks, SLACK_MPS)

    def _foe(self, ship: OwnShip, picture: Picture) -> Thing | None:
        """The nearest. One that is to be stopped, or is already locked, counts as nearer than it is."""

        def rank(foe: Thing) -> float:
            share = 0.5 if foe == picture.aim else 0.75 if foe.id == ship.record["combat_lock"] else 1.0
            return share * ship.range_m(foe)

        return min(picture.foes, key=rank, default=None)

    def _must_guard(self, ship: OwnShip, picture: Picture) -> bool:
        impact_s = picture.impact_s(ship)
        threatened = self._skill >= Skill.GUARD and impact_s is not None and impact_s < GUARD_WITHIN_S
        return threatened and any(map(is_loaded, ship.weapons("turret").values()))

    def _must_dodge(self, ship: OwnShip, picture: Picture) -> bool:
        rested = self._skill >= Skill.DODGE and picture.tick >= self._step_tick + DODGE_EVERY_TICKS
        threats = (each for each in picture.contacts.values() if each.get("railgun_charging"))
        return rested and any(each["combat_lock"] == ship.id for each in threats)

    def _sidestep(self, ship: OwnShip, picture: Picture) -> Gesture:
        up = ship.axes[1]
        rising = dot(ship.velocity, up) < 0.0
        self._step_tick, self._step_way = picture.tick, up if rising else scale(up, -1.0)
        return order("rcs", ship.id, direction="up" if rising else "down", ticks=SIDESTEP_TICKS)

    def _has_shot(self, ship: OwnShip, foe: Thing) -> bool:
        ready = any(map(is_loaded, ship.weapons("railgun").values())) and _charged_s(ship) is None
        return ready and ship.faces(foe) and ship.range_m(foe) < RAILGUN_WITHIN_M

    def _lead(self, ship: OwnShip, picture: Picture, foe: Thing, in_s: float) -> Vec:
        """The way to point a slug that leaves in so many seconds, if the foe holds its course."""
        step_s = min(max(self._step_tick + SIDESTEP_TICKS - picture.tick, 0) / TICKS_PER_S, in_s)
        step = scale(self._step_way, step_s * TICKS_PER_S * helm.JET_MPS_PER_TICK)
        drift = sub(sub(foe.velocity, ship.velocity), step)
        offset = along(along(sub(foe.position, ship.position), drift, in_s), step, step_s / 2.0)
        return along(offset, drift, length(offset) / SLUG_MPS)

    def _fire(self, ship: OwnShip, picture: Picture, foe: Thing, charge: bool) -> Iterator[Gesture]:
        if self._skill < Skill.GUARD:
            yield from triggers(ship, ship.weapons(), True)
            return
        range_m, bays = ship.range_m(foe), ship.weapons("torpedo_bay")
        yield from triggers(ship, ship.weapons("turret"), range_m < TURRET_WITHIN_M)
        yield from triggers(ship, ship.weapons("railgun"), charge)
        if self._skill < Skill.FOLLOW:
            yield from triggers(ship, bays, True)
            return
        # One at a time, each keeps the enemy's weapons cold for a few seconds more.
        loaded = [id for id, bay in bays.items() if is_loaded(bay)]
        if loaded and picture.tick >= self._next_launch_tick:
            self._next_launch_tick = picture.tick + LAUNCH_EVERY_TICKS
            yield order("fire", ship.id, mounts=loaded[:1])
        else:
            yield from triggers(ship, bays, False)

    def _course(self, ship: OwnShip, picture: Picture, foe: Thing | None) -> Vec:
        goal = picture.aim or foe
        sniping = any(is_loaded(gun) or "reloading" in gun for gun in ship.weapons("railgun").values())
        standoff_m = SNIPING_STANDOFF_M if sniping and foe else BRAWLING_STANDOFF_M
        wanted = helm.course_to(ship, goal, standoff_m, CRUISE_MPS) if goal else ZERO
        if foe and ship.range_m(foe) < FIGHT_WITHIN_M and self._skill >= Skill.LEAD:
            wanted = along(wanted, unit(cross(sub(foe.position, ship.position), UP)), CROSSING_MPS)
        return helm.clear_of_solids(ship, picture, wanted)


def _radar_off(ship: OwnShip) -> Gesture:
    return order("radar", ship.id, on=False)


def _charged_s(ship: OwnShip) -> float | None:
    """For how long a railgun has been charging, if one is."""
    return next(
        (gun["charging_secs"] for gun in ship.weapons("railgun").values() if "charging_secs" in gun), None
    )
