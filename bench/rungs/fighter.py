"""A rung's play for one armed ship. The ranges and speeds are those of the stock arenas' weapons."""

from collections.abc import Iterator
from math import cos, radians

from bench.client import Gesture, order
from bench.rungs import helm
from bench.rungs.picture import OwnShip, Picture, Thing, is_loaded
from bench.rungs.skills import Skill
from bench.shapes import Weapon
from components.vec import UP, ZERO, Vec, along, cross, dot, length, sub, unit

FIGHT_TICKS = 20
QUIET_TICKS = 60
FIGHT_WITHIN_M = 2600.0
CRUISE_MPS = 130.0
STANDOFF_M = 350.0
SLACK_MPS = 12.0

SPRAY_WITHIN_M = 1800.0
TURRET_WITHIN_M = 900.0
GUARD_WITHIN_S = 3.2
SLUG_MPS = 4000.0
CHARGE_S = 0.8
RAILGUN_WITHIN_M = 2200.0
SURE_SHOT_WITHIN_M = 1500.0
NOSE_ON = cos(radians(8.0))
CROSSING_MPS = 45.0
WEAVE_MPS = 20.0
WEAVE_TICKS = 60
PIN_WITHIN_M = 2400.0
PIN_EVERY_TICKS = 120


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

    def pace(self, ship: OwnShip, picture: Picture) -> int:
        """The ticks for which this ship can be left to itself."""
        near = any(ship.range_m(foe) < FIGHT_WITHIN_M for foe in picture.foes)
        soon = (picture.impact_s(ship) or 99.0) < GUARD_WITHIN_S + QUIET_TICKS / helm.TICKS_PER_S
        return FIGHT_TICKS if near or soon else QUIET_TICKS

    def orders(self, ship: OwnShip, picture: Picture, ticks: int) -> Iterator[Gesture]:
        foe, guarding = self._foe(ship, picture), self._must_guard(ship, picture)
        locked = foe is not None and ship.record["combat_lock"] == foe.id and not guarding
        if guarding and (ship.record["combat_lock"] or ship.is_doing("lock", picture.view)):
            yield order("unlock", ship.id, slot="combat") if ship.record["combat_lock"] else _radar_off(ship)
        elif foe and not guarding:
            yield from lock_on(ship, picture, foe, "combat")
        shot_in_s = None
        if foe and locked:
            shot_in_s = self._shot_in_s(ship, foe)
            yield from self._fire(ship, picture, foe, shot_in_s == CHARGE_S)
        if foe and shot_in_s is not None and self._skill >= Skill.LEAD:
            # A shot is aimed from a steady course, so the jets rest until it has gone.
            if shot_in_s == CHARGE_S or self._skill >= Skill.TIME:
                yield helm.point_along(ship, _lead(ship, foe, shot_in_s))
            return
        if facing := foe or picture.aim:
            yield from helm.keep_facing(ship, picture, facing)
        yield from helm.push(ship, self._course(ship, picture, foe), ticks, SLACK_MPS)

    def _foe(self, ship: OwnShip, picture: Picture) -> Thing | None:
        """What the objective says to stop, unless its guard is upon the ship; or else the nearest."""

        def rank(foe: Thing) -> float:
            share = 0.5 if foe == picture.aim else 0.75 if foe.id == ship.record["combat_lock"] else 1.0
            return share * ship.range_m(foe)

        return min(picture.foes, key=rank, default=None)

    def _must_guard(self, ship: OwnShip, picture: Picture) -> bool:
        impact_s = picture.impact_s(ship)
        threatened = self._skill >= Skill.GUARD and impact_s is not None and impact_s < GUARD_WITHIN_S
        return threatened and any(map(is_loaded, ship.weapons("turret").values()))

    def _shot_in_s(self, ship: OwnShip, foe: Thing) -> float | None:
        """Until the railgun fires, if it is charging or should begin to now."""
        for gun in ship.weapons("railgun").values():
            if "charging_secs" in gun:
                return min(CHARGE_S - gun["charging_secs"], CHARGE_S - 0.05)
            within_m = SURE_SHOT_WITHIN_M if self._skill >= Skill.TIME else RAILGUN_WITHIN_M
            nose_on = dot(ship.nose, unit(sub(foe.position, ship.position))) > NOSE_ON
            if is_loaded(gun) and nose_on and ship.range_m(foe) < within_m:
                return CHARGE_S
        return None

    def _fire(self, ship: OwnShip, picture: Picture, foe: Thing, charge: bool) -> Iterator[Gesture]:
        range_m, bays = ship.range_m(foe), ship.weapons("torpedo_bay")
        within_m = TURRET_WITHIN_M if self._skill >= Skill.GUARD else SPRAY_WITHIN_M
        yield from triggers(ship, ship.weapons("turret"), range_m < within_m)
        yield from triggers(ship, ship.weapons("railgun"), charge)
        if self._skill < Skill.TIME:
            yield from triggers(ship, bays, True)
            return
        # One at a time, each keeps the enemy's weapons cold for a few seconds more.
        loaded = [id for id, bay in bays.items() if is_loaded(bay)]
        if loaded and range_m < PIN_WITHIN_M and picture.tick >= self._next_launch_tick:
            self._next_launch_tick = picture.tick + PIN_EVERY_TICKS
            yield order("fire", ship.id, mounts=loaded[:1])
        else:
            yield from triggers(ship, bays, False)

    def _course(self, ship: OwnShip, picture: Picture, foe: Thing | None) -> Vec:
        goal = picture.aim or foe
        wanted = helm.course_to(ship, goal, STANDOFF_M, CRUISE_MPS) if goal else ZERO
        if foe and ship.range_m(foe) < FIGHT_WITHIN_M and self._skill >= Skill.LEAD:
            sight = unit(sub(foe.position, ship.position))
            abeam = unit(cross(sight, UP))
            wanted = along(wanted, abeam, CROSSING_MPS)
            if self._skill >= Skill.WEAVE and ship.range_m(foe) < RAILGUN_WITHIN_M:
                rising = picture.tick // WEAVE_TICKS % 2
                wanted = along(wanted, cross(abeam, sight), WEAVE_MPS if rising else -WEAVE_MPS)
        return helm.clear_of_solids(ship, picture, wanted)


def _radar_off(ship: OwnShip) -> Gesture:
    return order("radar", ship.id, on=False)


def _lead(ship: OwnShip, foe: Thing, in_s: float) -> Vec:
    """The way to point a slug that leaves in so many seconds, if neither ship changes course."""
    drift = sub(foe.velocity, ship.velocity)
    offset = along(sub(foe.position, ship.position), drift, in_s)
    return along(offset, drift, length(offset) / SLUG_MPS)
