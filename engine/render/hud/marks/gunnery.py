"""A railgun's bore line with what it would destroy, and a line from each turret to its torpedo."""

from components import vec
from engine.perception.facts import Bore, Contact
from engine.perception.vessel import Vessel
from engine.render.hud.frame import Frame
from engine.render.hud.lens import Lens
from engine.render.hud.marks.locks import SECTIONS_FROM_REACH
from engine.render.hud.marks.shapes import world_line
from engine.render.hud.sheet import Sheet
from engine.render.hud.style import AMBER, CYAN, faded

SECTION_M = 4.0
CLEAR_RADII = 2.0


def ring_doomed(sheet: Sheet, lens: Lens, bore: Bore, struck: Contact) -> None:
    for place in bore.doomed:
        if at := lens.spot(place, struck.velocity):
            sheet.disc(at, vec.clamp(lens.reach(place, SECTION_M), 2.5, 12.0), faded(AMBER, 0.8), 1.1)


def draw_gunnery(frame: Frame, vessel: Vessel) -> None:
    lens, velocity = frame.lens, vessel.flight.velocity
    for bore in vessel.armament.bores:
        muzzle, end = lens.when_drawn(bore.muzzle, velocity), lens.when_drawn(bore.end, velocity)
        world_line(frame, muzzle, end, faded(AMBER, 0.5), 1.1, dash=0.0 if bore.strikes else 7.0)
        struck = next((each for each in vessel.contacts if each.number == bore.strikes), None)
        if struck and bore.doomed and lens.reach(struck.position, struck.radius_m) >= SECTIONS_FROM_REACH:
            ring_doomed(frame.marks, lens, bore, struck)
        elif struck and (at := lens.spot(end)):
            frame.marks.disc(at, 6.0 if bore.doomed else 2.5, AMBER, 1.3 if bore.doomed else 0.0)
    for mount in vessel.armament.mounts:
        if torpedo := mount.defending:
            start = lens.when_drawn(mount.position, velocity)
            line = vec.sub(lens.when_drawn(torpedo.position, torpedo.velocity), start)
            # It starts clear of the hull, which would otherwise be scored across by every mount's.
            clear = vec.add(start, vec.limit(line, CLEAR_RADII * vessel.flight.radius_m))
            world_line(frame, clear, vec.add(start, line), faded(CYAN, 0.35), 1.0)
