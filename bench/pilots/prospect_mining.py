"""Boring into a rock with the Line Warship's beam, and catching what comes out in its intake."""

from bench.pilots.pilot import GaveUp, Pilot
from bench.pilots.space import NOSE, UP, Vec, place_of
from bench.pilots.travel import close_in, goto
from bench.shapes import Canister
from components.constants import SPOIL_MPS
from engine.protocol.guidance import BEAM_WORK_M, CREEP_MPS, beam_mark, scoop
from engine.protocol.units import TICKS_PER_S

DOOR = Vec(0.0, 15.0, -55.0)
"""The middle of the intake's door, which faces up."""
BOW_M = 50.0
"""With `BEAM_WORK_M`, it leaves the beam only just reaching the rock's farthest point."""
GOTO_BEYOND_M = 800.0
DEEPEST_SHARE = 0.55
"""Of a rock's radius: no surface lies deeper."""
HALT_M = 122.0
"""With the first canister this far ahead, the bow is some 25 m from the rock."""
BORE_S = 5
STREAM_M = 250.0
LEAST_CHANGE_MPS = 0.3
MEASURE_TICKS = 2 * TICKS_PER_S
LEAVE_MPS = 70.0


def working(pilot: Pilot, kind: str) -> str:
    """The id of a working section of a class."""
    for section in pilot.me["sections"]:
        if section["class"] == kind and not section.get("disabled"):
            return section["id"]
    raise GaveUp(f"this ship has no working {kind} section")


def _ours(pilot: Pilot, old: set[int]) -> list[Canister]:
    """The canisters that have come out of the bore, nearest first."""
    new = [
        each for each in pilot.view["canisters"] if each["id"] not in old and each["distance_m"] < STREAM_M
    ]
    return sorted(new, key=lambda each: each["distance_m"])


def _line_up(pilot: Pilot, rock: str) -> None:
    if pilot.body(rock)["surface_m"] > GOTO_BEYOND_M:
        goto(pilot, rock)
    pilot.lock(rock)
    pilot.say(f"Nose on {pilot.name(rock)}, and in on RCS.")
    pilot.face(lambda: pilot.where(rock))
    radii_m = pilot.body(rock)["radius_m"] + BOW_M
    close_in(pilot, lambda: Vec(*beam_mark(pilot.where(rock), radii_m)), 12.0, 60.0)


def _bore(pilot: Pilot, rock: str, old: set[int]) -> bool:
    """The view gives only a rock's farthest point, so the first canister is what shows where its face is."""
    beam = f"section.{working(pilot, 'Mining')}"
    floor_m = DEEPEST_SHARE * pilot.body(rock)["radius_m"] + BOW_M + BEAM_WORK_M - 30.0
    pilot.say("Beam on. Creeping in until it bites.")
    pilot.hold(beam)
    pilot.nudge(NOSE * CREEP_MPS)
    while not _ours(pilot, old) and abs(pilot.where(rock)) > floor_m:
        pilot.act(ticks=TICKS_PER_S)
    if found := _ours(pilot, old):
        pilot.say(f"Ore: {found[0]['stacks'][0]['item']}. Boring as deep as the beam reaches.")
        run_s = (place_of(found[0]).ahead - HALT_M) / (CREEP_MPS + SPOIL_MPS)
        pilot.act(ticks=max(round(run_s * TICKS_PER_S), 1))
    pilot.nudge(NOSE * -CREEP_MPS)
    pilot.act(ticks=BORE_S * TICKS_PER_S if found else 1)
    pilot.hold(beam, False)
    return bool(found)


def _from_door(pilot: Pilot, id: int) -> Vec | None:
    return next((place_of(each) - DOOR for each in pilot.view["canisters"] if each["id"] == id), None)


def _catch(pilot: Pilot, id: int) -> None:
    """Keeps the door under a canister that is coming down on it, until it is in or has stopped coming."""
    while (before := _from_door(pilot, id)) is not None:
        pilot.act(ticks=MEASURE_TICKS)
        if (offset := _from_door(pilot, id)) is None:
            return
        velocity = (offset - before) * (TICKS_PER_S / MEASURE_TICKS)
        if velocity.up > -0.25 * SPOIL_MPS or offset.up < 0.0:
            return
        # The rock is overhead, and the ship keeps its distance from it.
        slide = scoop(offset, UP, velocity, (UP, Vec()))
        if abs(change := Vec(*slide.velocity).across(UP)) > LEAST_CHANGE_MPS:
            pilot.nudge(change)
        else:
            pilot.act(ticks=round(slide.seconds * TICKS_PER_S))


def _scoop(pilot: Pilot, old: set[int]) -> None:
    """The canisters come straight back down the beam's line, so the door need only wait on that line."""
    pilot.say("Nose down, to turn the intake toward the stream of canisters.")
    pilot.turn(-UP)
    while coming := _ours(pilot, old):
        pilot.say(f"{len(coming)} to come. Holding the door on their line.")
        _catch(pilot, coming[0]["id"])
        old.add(coming[0]["id"])


def mine(pilot: Pilot, rock: str) -> None:
    """Works one bore, and ends with room to turn."""
    old = {each["id"] for each in pilot.view["canisters"]}
    _line_up(pilot, rock)
    if _bore(pilot, rock, old):
        _scoop(pilot, old)
        pilot.face(lambda: -pilot.where(rock), 10.0)
    pilot.say("Backing away from the rock.")
    away = (-pilot.where(rock)).across(UP).unit()
    pilot.nudge(away * LEAVE_MPS)
    pilot.act(ticks=3 * TICKS_PER_S)
    pilot.nudge(away * -LEAVE_MPS)
