"""A rung's play for a miner: cut ore, dock with the buyer, sell, and go out again."""

from collections.abc import Iterator

from bench.client import Gesture, order
from bench.rungs import helm
from bench.rungs.fighter import QUIET_TICKS, lock_on, triggers
from bench.rungs.picture import OwnShip, Picture, Thing
from bench.rungs.skills import Skill
from components.vec import distance
from engine.protocol.units import TICKS_PER_S

WORK_TICKS = 30
WORK_WITHIN_M = 450.0
CRUISE_MPS = 90.0
TURN_FIRST_MPS = 20.0
STANDOFF_M = 85.0
BEAM_WITHIN_M = 130.0
SLACK_MPS = 5.0
SMALL_LOAD = 15
FULL_LOAD = 40
LAST_CALL_S = 15.0
"""With this long to go, it takes whatever it has to the buyer."""
GIVE_UP_TICKS = 240
"""A rock that yields nothing for this long is left."""
SHOOT_WITHIN_M = 700.0


class Miner:
    """Rung 2 fills its hold, 3 shoots back, 4 leaves rocks that a rival is nearer to, and 5 shoots first."""

    def __init__(self, skill: Skill) -> None:
        self._skill = skill
        self._spent: list[str] = []
        self._held = 0
        self._yield_tick = 0

    def pace(self, ship: OwnShip, picture: Picture) -> int:
        goal = self._goal(ship, picture)
        return WORK_TICKS if goal and ship.range_m(goal) < WORK_WITHIN_M else QUIET_TICKS

    def orders(self, ship: OwnShip, picture: Picture, ticks: int) -> Iterator[Gesture]:
        docking, goal = ship.record["docking"], self._goal(ship, picture)
        if docking["docked"]:
            affordable = docking["partner_cargo"]["credits"] // int(picture.figures["price_cr"])
            if count := min(_ore(ship, picture), affordable):
                yield order("sell", ship.id, item=picture.figures["item"], count=count)
            yield order("undock", ship.id)
            return
        cutting = goal is not None and goal != picture.aim and ship.range_m(goal) < BEAM_WITHIN_M
        if cutting != ("mine" in ship.record["active"]):
            yield order("mine", ship.id, on=cutting)
        if _ore(ship, picture) != self._held or not cutting:
            self._held, self._yield_tick = _ore(ship, picture), picture.tick
        elif goal and picture.tick > self._yield_tick + GIVE_UP_TICKS:
            self._spent.append(goal.id)
        if goal is None:
            yield from helm.push(ship, (0.0, 0.0, 0.0), ticks, SLACK_MPS)
        else:
            yield from lock_on(ship, picture, goal, "travel")
            yield from helm.keep_facing(ship, picture, goal)
            if goal == picture.aim and docking["pair"] and docking["pair"]["eligible"]:
                yield order("dock", ship.id)
                return
            if ship.record["speed_mps"] < TURN_FIRST_MPS and not ship.faces(goal):
                return
            wanted = helm.course_to(ship, goal, STANDOFF_M, CRUISE_MPS)
            yield from helm.push(ship, helm.clear_of_solids(ship, picture, wanted, goal.id), ticks, SLACK_MPS)
        if goal is None or ship.record["travel_lock"] == goal.id:
            yield from self._shoot(ship, picture)

    def _goal(self, ship: OwnShip, picture: Picture) -> Thing | None:
        """The rock to cut or the buyer, or None with nothing to cut and nothing to sell."""
        held, figures = _ore(ship, picture), picture.figures
        rocks = [r for r in picture.rocks if r.radius_m < figures["ore_radius_m"] and r.id not in self._spent]
        late = picture.tick > (figures["limit_s"] - LAST_CALL_S) * TICKS_PER_S
        if held >= (FULL_LOAD if self._skill >= Skill.GUARD else SMALL_LOAD) or (
            held and (late or not rocks)
        ):
            return picture.aim

        def rank(rock: Thing) -> tuple[bool, float]:
            range_m = ship.range_m(rock)
            taken = any(distance(foe.position, rock.position) < range_m for foe in picture.foes)
            return taken and self._skill >= Skill.DODGE, range_m

        return min(rocks, key=rank, default=None)

    def _shoot(self, ship: OwnShip, picture: Picture) -> Iterator[Gesture]:
        marks = [
            foe
            for foe in picture.foes
            if ship.range_m(foe) < SHOOT_WITHIN_M
            if self._skill
            >= (Skill.LEAD if picture.contacts[foe.id]["combat_lock"] == ship.id else Skill.FOLLOW)
        ]
        mark = min(marks, key=ship.range_m, default=None)
        if mark:
            yield from lock_on(ship, picture, mark, "combat")
        locked = mark is not None and ship.record["combat_lock"] == mark.id
        yield from triggers(ship, ship.weapons("turret"), locked)


def _ore(ship: OwnShip, picture: Picture) -> int:
    stacks = ship.record["cargo"]["items"]
    return sum(stack["count"] for stack in stacks if stack["item"] == picture.figures["item"])
