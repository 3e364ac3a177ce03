"""A tag on each canister that is close, and a line to the nearest from the intake's door."""

from engine.perception.facts import Load
from engine.perception.vessel import Vessel
from engine.render.hud.frame import Frame
from engine.render.hud.labels import Line
from engine.render.hud.marks.shapes import brackets, world_line
from engine.render.hud.sheet import Box
from engine.render.hud.style import AMBER, CYAN, RED, faded

TAGGED_WITHIN_M = 100.0
LINE_WITHIN_M = 200.0
MOST_TAGS = 4
MOST_STACKS = 3
CANISTER_M = 6.0
LEAST_REACH = 7.0


def _tag(load: Load) -> list[Line]:
    lines = [Line(f"{count} {item.name}", AMBER) for item, count in load.contents[:MOST_STACKS]]
    if more := len(load.contents[MOST_STACKS:]):
        lines.append(Line(f"and {more} more", AMBER))
    return lines if load.fits else [*lines, Line("no room", RED)]


def draw_cargo(frame: Frame, vessel: Vessel) -> None:
    lens, loads = frame.lens, vessel.freight.loads
    wanted = next((load for load in loads if load.fits), None)
    if wanted and wanted.door and wanted.door_m <= LINE_WITHIN_M:
        door = lens.when_drawn(wanted.door, vessel.flight.velocity)
        world_line(frame, door, lens.when_drawn(wanted.position, wanted.velocity), CYAN, 1.5, 5.0)
    tagged = []
    for load in loads:
        if load.gap_m <= TAGGED_WITHIN_M and (at := lens.spot(load.position, load.velocity)):
            reach = max(lens.reach(load.position, CANISTER_M), LEAST_REACH)
            brackets(frame.marks, at, reach, 0.4 * reach, faded(AMBER, 0.8), 1.0)
            frame.labels.keep_off(Box.around(at, reach))
            tagged.append((at, reach, _tag(load)))
    for tag in tagged[:MOST_TAGS]:
        frame.labels.place(*tag)
