"""The `now:` line: verbs that may be typed as they stand, in order, and what they are for.

It is advice from the readout. It knows no scenario, and the game checks whatever it suggests.
"""

from math import ceil

from components.flight import Manoeuvre, Phase
from components.run import ticks_in
from components.sensors import Slot
from components.vec import FORWARD, rotate, sub
from engine.fronts.text.anchors import named
from engine.fronts.text.bearings import degrees_apart, wanted_load
from engine.fronts.text.guidance import TURN_TICKS, Advice, docking, mining, scooping, slide
from engine.fronts.text.hands import FREE_LOOK, is_beaming, is_down
from engine.fronts.text.spelling import verbs_in
from engine.fronts.text.view import View
from engine.perception.facts import Contact, Course, Kind
from systems.combat.radar import HOLD_TICKS, dwell_needed_s

PARKED_WITHIN_M = 600.0
"""Between hulls. A Goto parks a little nearer."""
GUN_REACH_M = 1900.0
FIGHT_WITHIN_M = 8000.0
ON_TARGET_DEG = 3.0
SLOW_MPS = 60.0
"""Faster than this, the autopilot stops a ship sooner than the jets do."""
LONGEST_WAIT_TICKS = 3600
TO_GAIN_SPEED = "to gain speed"
"""The one purpose for which a lit drive is left on."""


def _lock(view: View, target: Contact, slot: Slot) -> Advice:
    vessel, steps = view.vessel, []
    search, raised = vessel.targeting.search, view.action("WEAPONS").active
    if slot is Slot.COMBAT and not raised:
        steps.append("weapons up")
    elif slot is Slot.TRAVEL and vessel.course and not is_down(view.sim, FREE_LOOK):
        steps.append("manual")
    look = rotate(vessel.flight.look, FORWARD)
    on_it = search and search.slot is slot and search.candidate is target
    if not on_it or degrees_apart(look, sub(target.position, vessel.flight.position)) > ON_TARGET_DEG:
        steps.append(f"face {target.number}")
    ticks = 10 * ceil((HOLD_TICKS + ticks_in(dwell_needed_s(target.range_m)) + 10) / 10)
    steps += ["radar on"] * (not on_it) + [f"wait {ticks}"]
    return Advice(steps, f"for a {slot.lower()} lock on {named(target)}")


def _under_way(course: Course) -> Advice:
    seconds = course.leg.eta_s + 2.0 if course.leg else 5.0
    ticks = min(60 * ceil(seconds), LONGEST_WAIT_TICKS)
    return Advice([f"wait {ticks}"], "while the autopilot flies")


def _fight(view: View, enemy: Contact) -> Advice:
    vessel = view.vessel
    if enemy is not view.combat_lock and not view.action("RADAR").refusal:
        return _lock(view, enemy, Slot.COMBAT)
    firing = any(mount.firing for mount in vessel.armament.mounts)
    if enemy.range_m <= GUN_REACH_M:
        by_eye = [] if view.combat_lock else ["weapons up", f"face {enemy.number}"]
        return Advice([*by_eye, *["fire"] * (not firing), "wait 120"], f"to shoot {named(enemy)}")
    close = [f"goto {enemy.number}"] * (vessel.course is None and not view.action("STOP").refusal)
    return Advice(["cease"] * firing + [*close, "wait 60"], "to come within the guns' reach")


def _stand_down(view: View) -> list[str]:
    """What a fight leaves switched on."""
    steps = ["cease"] * any(mount.firing for mount in view.vessel.armament.mounts)
    return steps + ["weapons down"] * view.action("WEAPONS").active + ["radar clear"] * bool(view.combat_lock)


def _travel(view: View, goal: Contact) -> Advice:
    vessel, flight = view.vessel, view.vessel.flight
    if goal is not view.travel_lock and not view.action("RADAR").refusal:
        return _lock(view, goal, Slot.TRAVEL)
    if vessel.course:
        return _under_way(vessel.course)
    far = goal.range_m - goal.radius_m - flight.radius_m > PARKED_WITHIN_M
    if far and not view.action("GOTO").refusal:
        return Advice(["goto", "wait 600"], f"to fly to {named(goal)}")
    if goal.kind is Kind.PLANET and not view.action("ORBIT").refusal:
        return Advice(["orbit", "wait 600"], f"to circle {named(goal)}")
    if abs(goal.closing_mps) > SLOW_MPS and not far and not view.action("STOP").refusal:
        return Advice(["stop", "wait 300"], "to slow down")
    if not far and flight.rcs_share is not None:
        if vessel.ports:
            return docking(vessel, vessel.ports, goal)
        if goal.kind is Kind.ASTEROID and vessel.freight.beams:
            return mining(vessel, goal)
        if goal.kind in (Kind.BEACON, Kind.POINT, Kind.CRATE):
            return slide(
                flight, sub(goal.position, flight.position), goal.velocity, f"to reach {named(goal)}"
            )
    if not far:
        return Advice(["objective"], f"for what to do at {named(goal)}")
    if degrees_apart(rotate(flight.rotation, FORWARD), sub(goal.position, flight.position)) > ON_TARGET_DEG:
        return Advice([f"face {goal.number}", f"wait {TURN_TICKS}"], f"to point at {named(goal)}")
    return Advice(["burn on"] * (goal.closing_mps < SLOW_MPS) + ["wait 60"], f"to fly to {named(goal)}")


def _idle(view: View) -> Advice:
    objectives = [each.message for each in view.readout.mission.objectives if not each.done]
    asked = verbs_in(objectives[-1]) if objectives else []
    course, driving = view.vessel.course, view.action("DRIVE").active
    if course and not (course.action is Manoeuvre.ORBIT and course.phase is Phase.HOLD):
        return _under_way(course)
    if "burn on" in asked:
        return Advice(["burn on"] * (not driving) + ["wait 60"], TO_GAIN_SPEED)
    if driving:
        return Advice(["burn off", "wait 1"], "to coast")
    if objectives:
        return Advice(["objective"], "for what is asked of you")
    if view.cursor and not view.action("RADAR").refusal:
        return Advice(_lock(view, view.cursor, Slot.TRAVEL).steps, f"to lock {named(view.cursor)}")
    return Advice(["wait 60"], "to let a second pass")


def _enemy(view: View, marked: Contact | None) -> Contact | None:
    """While the scenario points somewhere else, only a ship that is attacking."""
    threats = (each for each in view.ranked if each.threat and each.kind is Kind.SHIP)
    for each in threats if view.vessel.armament.mounts else ():
        chosen = each is view.combat_lock or each.marker is not None or each.locking
        if chosen or (marked is None and each.range_m < FIGHT_WITHIN_M):
            return each
    return None


def _peaceful(view: View, marked: Contact | None) -> Advice:
    vessel, load = view.vessel, wanted_load(view.vessel)
    for verb in ("STOP", "ORBIT"):
        action = view.action(verb)
        if action.emphasised and not (action.refusal or action.active):
            return Advice([verb.lower(), "wait 300"], "as you are asked")
    if vessel.docked and marked and marked.label != vessel.docked.partner:
        return Advice(["dock", "wait 1"], "to undock")
    if vessel.docked:
        return Advice(["cargo"], "to see what you can trade; dock again to leave")
    chosen = marked or view.travel_lock
    if load and vessel.flight.rcs_share is not None and not vessel.course and not vessel.ports:
        advice = scooping(vessel, load)
        return Advice(["mine off"] * is_beaming(view.sim, vessel) + advice.steps, advice.why)
    return _travel(view, chosen) if chosen else _idle(view)


def advise(view: View) -> Advice:
    mission = view.readout.mission
    if mission.prompt and mission.prompt.verb == "SKIP":
        return Advice(["skip", "wait 1"], "to skip the scene; a longer wait watches it")
    if mission.prompt:
        return Advice(["continue"], "to go on")
    if view.readout.vessel is None or view.action("CANCEL").refusal == "a scene has the controls":
        return Advice(["wait 120"], "while the scene plays")
    if view.queue.jets and not view.queue.typed:
        return Advice([f"wait {sum(ticks for _, ticks in view.queue.jets) + 1}"], "for the jets to finish")
    marked = next((each for each in view.ranked if each.marker is not None), None)
    if enemy := _enemy(view, marked):
        steps, why = _fight(view, enemy)
    else:
        steps, why = _peaceful(view, marked)
        steps = _stand_down(view) + steps
    search = view.vessel.targeting.search
    if search and search.dwell_share is None and "radar on" not in steps:
        steps = ["radar off", *steps]
    if view.action("DRIVE").active and why != TO_GAIN_SPEED and not {"burn on", "burn off"} & {*steps}:
        steps = ["burn off", *steps]
    return Advice(steps, why)


def nudge(view: View) -> str:
    steps, why = advise(view)
    return f"{', '.join(f'`{step}`' for step in steps if step not in view.queue.typed)} {why}"
