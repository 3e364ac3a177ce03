"""The `now:` line: verbs that may be typed as they stand, in order, and what they are for.

It is advice from what the seat perceives. It knows no scenario, and the game checks whatever it suggests.
"""

from math import ceil

from components.flight import Handling, Manoeuvre, Phase
from components.mission import Story
from components.orders import OrderLog, Progress
from components.refusals import Reason
from components.run import ticks_in
from components.sensors import Slot
from components.ship import Ship
from components.vec import FORWARD, rotate, sub
from engine.fronts.text.anchors import named
from engine.fronts.text.bearings import degrees_apart, wanted_load
from engine.fronts.text.cockpit import Cockpit
from engine.fronts.text.jet_advice import TURN_TICKS, Advice, docking, mining, scooping, slide
from engine.fronts.text.job_advice import (
    approaching,
    docked_errand,
    flown_errand,
    hunt,
    is_outlaw,
    is_visited,
)
from engine.fronts.text.page import only
from engine.fronts.text.wording import verbs_in
from engine.perception.actions import controls_refusal
from engine.perception.facts import Condition, Contact, Course, Kind
from systems.combat.radar import HOLD_TICKS, dwell_needed_s
from systems.orders.cargo import Mine
from systems.orders.courses import Goto, Stop
from systems.orders.driving import Burn
from systems.orders.fighting import Fire, Stance
from systems.orders.giving import order_refusal
from systems.orders.locking import Lock

PARKED_WITHIN_M = 600.0
"""Between hulls. A Goto parks a little nearer."""
GUN_REACH_M = 1900.0
SURE_REACH_M = 1000.0
"""A job's outlaw comes this near by itself, and a start role has few rounds to waste."""
FIGHT_WITHIN_M = 8000.0
ON_TARGET_DEG = 3.0
SLOW_MPS = 60.0
"""Faster than this, the autopilot stops a ship sooner than the jets do."""
AT_REST_MPS = 1.0
LONGEST_WAIT_TICKS = 3600
NOT_SOLID = (Kind.BEACON, Kind.POINT, Kind.CRATE)


def _lock(cockpit: Cockpit, target: Contact, slot: Slot) -> Advice | None:
    """None if the radar cannot lock it from here."""
    order = Lock(target=target.ref, slot="combat" if slot is Slot.COMBAT else "travel")
    if order_refusal(cockpit.seat, order):
        return None
    steps = ["weapons up"] if slot is Slot.COMBAT and not cockpit.is_active(Stance) else []
    if not any(job.do == Lock.name() and job.target == target.serial for job in cockpit.jobs):
        steps.append(f"lock {target.number}")
    ticks = 10 * ceil((HOLD_TICKS + ticks_in(dwell_needed_s(target.range_m)) + 10) / 10)
    return Advice(
        [*steps, f"wait {ticks}"], f"for a {slot.lower()} lock on {named(target)}", keeps_radar=True
    )


def _under_way(course: Course) -> Advice:
    seconds = course.leg.eta_s + 2.0 if course.leg else 5.0
    ticks = min(60 * ceil(seconds), LONGEST_WAIT_TICKS)
    return Advice([f"wait {ticks}"], "while the autopilot flies")


def _fight(cockpit: Cockpit, enemy: Contact) -> Advice:
    vessel = cockpit.vessel
    if hunting := hunt(cockpit, enemy):
        return _under_way(vessel.course) if vessel.course else hunting
    if enemy is not cockpit.combat_lock and (locking := _lock(cockpit, enemy, Slot.COMBAT)):
        return locking
    firing = cockpit.is_active(Fire)
    if enemy.range_m <= (SURE_REACH_M if is_outlaw(cockpit, enemy) else GUN_REACH_M):
        steps = [] if cockpit.combat_lock else ["weapons up", f"face {enemy.number}"]
        return Advice([*steps, *only({"fire": not firing}), "wait 120"], f"to shoot {named(enemy)}")
    may_close = not (vessel.course or cockpit.action("STOP").refusal or is_outlaw(cockpit, enemy))
    return Advice(
        [*only({"cease": firing, f"goto {enemy.number}": may_close}), "wait 60"],
        "to come within the guns' reach",
    )


def _stand_down(cockpit: Cockpit) -> list[str]:
    """What a fight leaves switched on."""
    firing, raised = cockpit.is_active(Fire), cockpit.is_active(Stance)
    return only({"cease": firing, "weapons down": raised, "radar clear": cockpit.combat_lock})


def _is_circling(course: Course) -> bool:
    """It has settled in orbit, where it stays for ever."""
    return course.action is Manoeuvre.ORBIT and course.phase is Phase.HOLD


def _gap_m(cockpit: Cockpit, goal: Contact) -> float:
    return goal.range_m - goal.radius_m - cockpit.vessel.flight.radius_m


def _is_reached(cockpit: Cockpit, goal: Contact) -> bool:
    """Whether the way to it is done. A planet is reached once the ship can orbit."""
    if goal.kind is Kind.PLANET and not (cockpit.vessel.course or cockpit.action("ORBIT").refusal):
        return True
    slides = goal.kind in NOT_SOLID and cockpit.vessel.flight.rcs_share is not None
    return _gap_m(cockpit, goal) <= (0.0 if slides else PARKED_WITHIN_M)


def _travel(cockpit: Cockpit, goal: Contact) -> Advice:
    vessel, flight, far = cockpit.vessel, cockpit.vessel.flight, _gap_m(cockpit, goal) > PARKED_WITHIN_M
    if vessel.course and vessel.course.action is Manoeuvre.APPROACH:
        return _under_way(vessel.course)
    if not vessel.course and (advice := approaching(cockpit, goal)):
        return advice
    if goal is not cockpit.travel_lock and (locking := _lock(cockpit, goal, Slot.TRAVEL)):
        return locking
    if vessel.course and not (far and _is_circling(vessel.course) and goal.kind is not Kind.PLANET):
        return _under_way(vessel.course)
    if far and not order_refusal(cockpit.seat, Goto(target=goal.ref)):
        return Advice(
            ["goto" if goal is cockpit.travel_lock else f"goto {goal.number}", "wait 600"],
            f"to fly to {named(goal)}",
        )
    if goal.kind is Kind.PLANET and not cockpit.action("ORBIT").refusal:
        return Advice(["orbit", "wait 600"], f"to circle {named(goal)}")
    if abs(goal.closing_mps) > SLOW_MPS and not far and not cockpit.action("STOP").refusal:
        return Advice(["stop", "wait 300"], "to slow down")
    if not far and flight.rcs_share is not None:
        if vessel.ports:
            return docking(vessel, vessel.ports, goal)
        if goal.kind is Kind.ASTEROID and vessel.freight.beams:
            return mining(vessel, goal)
        if goal.kind in NOT_SOLID:
            return slide(
                flight, sub(goal.position, flight.position), goal.velocity, f"to reach {named(goal)}"
            )
    if not far:
        return Advice(["objective"], f"for what to do at {named(goal)}")
    if degrees_apart(rotate(flight.rotation, FORWARD), sub(goal.position, flight.position)) > ON_TARGET_DEG:
        return Advice([f"face {goal.number}", f"wait {TURN_TICKS}"], f"to point at {named(goal)}")
    slow = goal.closing_mps < SLOW_MPS
    return Advice([*only({"burn on": slow}), "wait 60"], f"to fly to {named(goal)}", keeps_drive=slow)


def _idle(cockpit: Cockpit) -> Advice:
    objectives = [each.message for each in cockpit.facts.mission.objectives if not each.done]
    asked = verbs_in(objectives[-1]) if objectives else []
    course, driving = cockpit.vessel.course, cockpit.is_active(Burn)
    if course and not _is_circling(course):
        return _under_way(course)
    if "burn on" in asked:
        return Advice([*only({"burn on": not driving}), "wait 60"], "to gain speed", keeps_drive=True)
    if driving:
        return Advice(["wait 1"], "to coast")
    if objectives:
        return Advice(["objective"], "for what is asked of you")
    if cockpit.cursor and not cockpit.cursor.own and (locking := _lock(cockpit, cockpit.cursor, Slot.TRAVEL)):
        return locking
    return Advice(["wait 60"], "to let a second pass")


def _enemy(cockpit: Cockpit, marked: Contact | None) -> Contact | None:
    """While the scenario points somewhere else, only a ship that is attacking."""
    threats = (each for each in cockpit.ranked if each.threat and each.kind is Kind.SHIP)
    for each in threats if cockpit.vessel.armament.mounts else ():
        chosen = each is cockpit.combat_lock or each.marker is not None or each.locking
        if chosen or (marked is None and each.range_m < FIGHT_WITHIN_M):
            return each
    return None


def _has_stopped(cockpit: Cockpit) -> bool:
    """Its last order was a stop, which is done, and it has been asked nothing since."""
    ended, asked = cockpit.seat.one(OrderLog).ended, cockpit.seat.one(Story).log
    if not ended or (ended[-1].do, ended[-1].state) != (Stop.name(), Progress.DONE):
        return False
    return cockpit.vessel.flight.speed_mps < AT_REST_MPS and not (asked and asked[-1].tick >= ended[-1].tick)


def _peaceful(cockpit: Cockpit, marked: Contact | None) -> Advice:
    vessel, load = cockpit.vessel, wanted_load(cockpit.vessel)
    for verb in ("STOP", "ORBIT") if marked is None or _is_reached(cockpit, marked) else ():
        action = cockpit.action(verb)
        if action.emphasised and not (action.refusal or action.active):
            if verb == "STOP" and _has_stopped(cockpit):
                return Advice(["objective"], "for what else is asked of you")
            return Advice([verb.lower(), "wait 300"], "as you are asked")
    if vessel.docked and vessel.docked.to_strip:
        return Advice(["wait 600"], "while the wreck is stripped")
    if vessel.docked and (errand := docked_errand(cockpit)):
        return errand
    if marked and is_visited(cockpit, marked):
        marked = None  # A job waits for what the pilot has locked.
    if vessel.docked and marked and vessel.stall and marked.number != vessel.stall.number:
        return Advice(["dock", "wait 1"], "to undock")
    if vessel.host and vessel.host.add:
        return Advice(["yard"], "to see what it would build; undock to leave")
    if vessel.docked:
        return Advice(["cargo"], "to see what you can trade; undock to leave")
    chosen = marked or cockpit.travel_lock
    if load and vessel.flight.rcs_share is not None and not vessel.course and not vessel.ports:
        advice = scooping(vessel, load)
        return Advice(only({"mine off": cockpit.is_active(Mine)}) + advice.steps, advice.why)
    if not (vessel.course or cockpit.travel_lock) and (errand := flown_errand(cockpit)):
        return errand
    return _travel(cockpit, chosen) if chosen else _idle(cockpit)


def _is_suspended(cockpit: Cockpit) -> bool:
    refusal = controls_refusal(cockpit.seat)
    return refusal is not None and refusal.reason is Reason.SUSPENDED


def _adrift(cockpit: Cockpit) -> Advice | None:
    """For a neutralized ship that cannot fly to a yard. None for any other."""
    vessel, sim = cockpit.vessel, cockpit.seat.sim
    handling = sim.of(vessel.serial, Handling)
    can_fly = handling.steerable and handling.thrusters
    if can_fly or vessel.docked or not sim.of(vessel.serial, Ship).neutralized:
        return None
    lost = f"since this ship is neutralized and has no {'drive' if handling.steerable else 'controller'}"
    for spare in (each for each in cockpit.ranked if each.own and each.kind is Kind.SHIP):
        if spare.health and spare.health.condition is Condition.WORKING:
            return Advice([f"fly {spare.number}", "wait 1"], lost)
    if cockpit.facts.briefing.world_seed is None or cockpit.facts.briefing.winnable:
        return Advice(["wait 600"], lost)
    return Advice(["quit"], f"or load a save, {lost}")


def advise(cockpit: Cockpit) -> Advice:
    mission = cockpit.facts.mission
    if mission.prompt and mission.prompt.verb == "SKIP":
        return Advice(["skip", "wait 1"], "to skip the scene; a longer wait watches it")
    if mission.prompt:
        return Advice(["continue"], "to go on")
    if cockpit.facts.vessel is None or _is_suspended(cockpit):
        return Advice(["wait 120"], "while the scene plays")
    if cockpit.is_standing and not cockpit.notes.typed:
        return Advice(["wait 300"], "while the standing order flies the ship")
    if cockpit.jets_left and not cockpit.notes.typed:
        return Advice([f"wait {sum(ticks for _, ticks in cockpit.jets_left) + 1}"], "for the jets to finish")
    if adrift := _adrift(cockpit):
        return adrift
    marked = next((each for each in cockpit.ranked if each.marker is not None), None)
    if enemy := _enemy(cockpit, marked):
        advice = _fight(cockpit, enemy)
        steps = advice.steps
    else:
        advice = _peaceful(cockpit, marked)
        steps = _stand_down(cockpit) + advice.steps
    search = cockpit.vessel.targeting.search
    if search and search.dwell_share is None and not advice.keeps_radar:
        steps = ["radar off", *steps]
    if cockpit.is_active(Burn) and not advice.keeps_drive:
        steps = ["burn off", *steps]
    # A verb that only reads changes nothing, so the same advice would come back for ever.
    if not any(step.startswith("wait ") for step in steps):
        steps = [*steps, "wait 60"]
    return Advice(steps, advice.why)


def advice_text(cockpit: Cockpit) -> str:
    steps, why, *_ = advise(cockpit)
    return f"{', '.join(f'`{step}`' for step in steps if step not in cockpit.notes.typed)} {why}"
