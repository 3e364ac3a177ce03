"""The flight that plays each seeded task. Each learns its figures as any agent must: from the objectives."""

from itertools import cycle
from math import ceil

from bench.client import order
from bench.pilots import fight, orbit, prospect
from bench.pilots.pilot import RCS_MPS_PER_TICK, GaveUp, Pilot
from bench.pilots.prospect_mining import mine
from bench.pilots.slingshot import swing_velocity
from bench.pilots.space import NOSE, STARBOARD, UP, Vec, miss_of
from bench.pilots.travel import accelerate, clear_path, close_in, engage, fly_to, goto, stop
from engine.protocol.units import TICKS_PER_S

REFILL_TICKS = 150
"""RCS regains some budget only in a rest of more than 2 s."""
RCS_MPS2 = RCS_MPS_PER_TICK * TICKS_PER_S
CRUISE_MPS = 170.0
CRUISE_BEYOND_M = 900.0
DESCENT_MPS = 110.0
DESCEND_OVER_S = 5.0
TURN_IN_M = 600.0
"""Within this height of the ring, the descent gives way to the orbit's own speed."""
PASS_SHARE = 0.6
"""Of the greatest height that counts as a pass."""
SLOWEST_PASS_MPS = 60.0
HANDS_OFF_M = 1000
CHASE_MPS = 200.0
WEAVE, WEAVE_TICKS = ("right", "up", "left", "down"), 25
MOST_BORES = 6


def figures(pilot: Pilot, objective: str) -> dict[str, float]:
    """What an open objective asks."""
    return next(card["figures"] for card in pilot.view["objectives"] if card["id"] == objective)


def _await_verdict(pilot: Pilot) -> str:
    pilot.wait_for(lambda: False, "the verdict", 15, ticks=TICKS_PER_S)
    raise AssertionError("the wait ends only with the run, or by giving up")


def _cruise(pilot: Pilot, id: str) -> None:
    """Goto by hand: round what is in the way, a burn, a coast, and RCS to brake."""
    stop(pilot)
    clear_path(pilot, id)
    pilot.say(f"No Goto. Flying to {pilot.name(id)} by hand.")
    pilot.face(lambda: pilot.where(id), 0.5)
    accelerate(pilot, CRUISE_MPS)
    pilot.act(ticks=REFILL_TICKS)
    speed_mps = pilot.velocity.ahead
    coast_m = pilot.where(id).ahead - speed_mps**2 / (2.0 * RCS_MPS2)
    pilot.act(ticks=max(round(coast_m / speed_mps * TICKS_PER_S), 1))
    pilot.nudge(-pilot.velocity.across(UP))
    pilot.act(ticks=REFILL_TICKS)


def park(pilot: Pilot, mark: str) -> str:
    within_m = figures(pilot, "park")["within_m"]
    if abs(pilot.where(mark)) > CRUISE_BEYOND_M:
        (goto if pilot.has("Goto") else _cruise)(pilot, mark)
    pilot.say("The rest on RCS.")
    if abs(pilot.where(mark).up) < 0.7 * within_m:
        close_in(pilot, lambda: pilot.where(mark).across(UP), 0.5 * within_m, 80.0)
    else:
        fly_to(pilot, lambda: pilot.where(mark), 0.5 * within_m, 80.0)
    pilot.nudge(-pilot.velocity)
    pilot.say(f"At rest, {abs(pilot.where(mark)):.0f} m from the mark.")
    return _await_verdict(pilot)


def take_orbit(pilot: Pilot, planet: str) -> str:
    asked = figures(pilot, "orbit")
    if "lowest_m" not in asked:
        return orbit.fly(pilot, planet)
    height_m, band_m = (asked["lowest_m"] + asked["highest_m"]) / 2.0, asked["highest_m"] - asked["lowest_m"]
    pilot.say(f"Nose on {pilot.name(planet)}, and down to {height_m:.0f} m by hand.")
    stop(pilot)
    pilot.face(lambda: pilot.where(planet))
    accelerate(pilot, DESCENT_MPS)
    if "slowest_mps" in asked:
        _circle(pilot, planet, height_m, (asked["slowest_mps"] + asked["fastest_mps"]) / 2.0)
    # Orbit takes the ring at the height where it is tapped.
    while (over_m := pilot.body(planet)["surface_m"] - height_m) > 0.2 * band_m:
        if over_m < TURN_IN_M and pilot.velocity.ahead > 0.7 * DESCENT_MPS:
            pilot.nudge(NOSE * (0.5 * DESCENT_MPS - pilot.velocity.ahead))
        else:
            pilot.act(ticks=min(ceil(0.6 * over_m / pilot.me["speed_mps"] * TICKS_PER_S), REFILL_TICKS))
    pilot.say("In the band. Orbit.")
    engage(pilot, "Orbit")
    pilot.wait_for(lambda: orbit.holding(pilot), "the orbit to settle", 60, ticks=TICKS_PER_S)
    return _await_verdict(pilot)


def _circle(pilot: Pilot, planet: str, height_m: float, circular_mps: float) -> None:
    """Spirals onto a level ring on RCS, and trims it until the run ends."""
    while True:
        down, over_m = pilot.where(planet).across(UP).unit(), pilot.body(planet)["surface_m"] - height_m
        onward = Vec(down.ahead, 0.0, -down.starboard)
        share = min(max(1.0 - abs(over_m) / TURN_IN_M, 0.0), 1.0)
        pilot.say("On the ring. Trimming on RCS." if share > 0.9 else "Spiralling down to the ring.")
        wanted = down * min(over_m / DESCEND_OVER_S, DESCENT_MPS) + onward * (circular_mps * share)
        pilot.nudge((wanted - pilot.velocity).across(UP))
        pilot.act(ticks=REFILL_TICKS)


def slingshot(pilot: Pilot, planet: str) -> str:
    asked = figures(pilot, "pass")
    pass_m, pull_mps2, dead_m = asked["within_m"], asked["pull_mps2"], asked.get("hands_off_m", HANDS_OFF_M)
    gate_m, gate = figures(pilot, "gate")["within_m"], pilot.view["beacons"][0]["id"]
    radius_m = pilot.body(planet)["radius_m"]

    def wanted() -> Vec:
        centre, end = pilot.where(planet), pilot.where(gate)
        # From rest, the side away from the gate. Once under way, the side already taken.
        side = (pilot.velocity if pilot.me["speed_mps"] > SLOWEST_PASS_MPS else -end).side_of(centre)
        lowest_m, mu = radius_m + PASS_SHARE * pass_m, pull_mps2 * radius_m**2
        return swing_velocity(centre, end, side, lowest_m, mu, SLOWEST_PASS_MPS)

    def height_m() -> float:
        return abs(pilot.where(planet)) - radius_m

    pilot.say(f"Aiming {PASS_SHARE * pass_m:.0f} m over the side of {pilot.name(planet)} away from the gate.")
    pilot.face(wanted, 0.5)
    # With the planet off a wing, every correction is one that RCS makes quickly.
    side = pilot.where(planet).side_of(wanted())
    pilot.turn(side, STARBOARD if side.starboard > 0.0 else -STARBOARD)
    accelerate(pilot, abs(wanted()))
    pilot.act()
    pilot.say("Engines cold. Trimming on RCS.")
    while (left_s := (height_m() - dead_m) / pilot.me["speed_mps"]) > 0.8:
        pilot.nudge(wanted() - pilot.velocity)
        pilot.act(ticks=min(ceil(0.4 * left_s * TICKS_PER_S), REFILL_TICKS))
    pilot.say("Hands off. Gravity does the turn.")
    while pilot.velocity.dot(pilot.where(planet)) > 0.0 or height_m() < dead_m + 10.0:
        pilot.act(ticks=TICKS_PER_S)
    pilot.say("Through the pass. Trimming for the gate.")
    while pilot.velocity.dot(way := pilot.where(gate)) > 0.0:
        miss = miss_of(way, pilot.velocity.unit() * abs(way))
        change = way.unit() * pilot.me["speed_mps"] - pilot.velocity
        if abs(miss) > 0.3 * gate_m:
            pilot.nudge(change if abs(miss.up) > 0.2 * gate_m else change.across(UP))
        pilot.act(ticks=REFILL_TICKS)
    raise GaveUp("the gate went by")


def run_down(pilot: Pilot, id: str) -> str:
    """Chases a ship that keeps its distance, and weaves, since its rounds are led for a steady course."""
    for way in cycle(WEAVE):
        if not (ship := fight.still_standing(pilot, id)):
            break
        range_m, aimed = ship["distance_m"], pilot.where(id).degrees_from(NOSE) < 20.0
        wanted_mps = min((range_m - fight.KEEP_OFF_M) / 4.0, CHASE_MPS)
        pilot.say("In reach. All turrets firing." if range_m < fight.OPEN_FIRE_M else "Weaving in.")
        locking = pilot.locked(combat=True) == id or pilot.me["radar"]
        pilot.act(
            order("face", target=id, track=True),
            *([] if locking else [order("lock", target=id, slot="combat")]),
            order("burn", on=aimed and ship.get("closing_mps", 0.0) < wanted_mps),
            order("rcs", direction=way, ticks=WEAVE_TICKS),
            order("fire" if range_m < fight.OPEN_FIRE_M else "cease"),
            ticks=TICKS_PER_S,
        )
    return _await_verdict(pilot)


def sell_ore(pilot: Pilot, rock: str) -> str:
    quota = figures(pilot, "sell")["quota"]

    def aboard() -> dict[str, int]:
        return prospect.stock(pilot.me["cargo"])

    for _ in range(MOST_BORES):
        mine(pilot, rock)
        for ore, count in aboard().items():
            if count >= quota:
                prospect.sell_ore(pilot, ore, count)
                return _await_verdict(pilot)
    raise GaveUp(f"{MOST_BORES} bores have not filled the order")
