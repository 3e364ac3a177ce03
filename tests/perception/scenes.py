"""Scenes and look-ups that perception's and the HUD's tests share."""

from functools import cached_property

import msgspec

from engine.perception import perceive
from engine.perception.vessel import Vessel
from tests.support import ABOUT_FACE, inline, player, scene, section, ship

ENEMY = "allegiance: Some(Enemy)"
AHEAD = (0.0, 0.0, -1500.0)
GOTO, DOCK = "flight.autopilot_goto", "flight.dock"
TENDER = inline(
    section("port", "docking_port", (0, 0, -2)),
    section("bridge", "basic_controller", (0, 0, -1)),
    section("hull", "reinforced_hull", (0, 0, 0)),
    section("drive", "basic_thruster", (0, 0, 1)),
)
FRAIL = inline(section("cell", "light_hull", (0, 0, 0)))


def vessel(play):
    return perceive(play.sim, 0).vessel


def facts_of(vessel):
    """Every fact of a ship, read now."""
    names = [name for name, member in vars(Vessel).items() if isinstance(member, cached_property)]
    return {name: getattr(vessel, name) for name in names}


def as_text(facts):
    return msgspec.json.encode(facts, enc_hook=str).decode()


def contact(play, id):
    """None if the seat is not shown it."""
    return next((each for each in vessel(play).contacts if each.serial == play.sim.find(id)), None)


def action(play, verb):
    return next(each for each in vessel(play).actions if each.verb == verb)


def nose_to_nose(gap_m):
    """Two tenders with their ports that far apart, and a travel lock."""
    host = ship("host", TENDER, (0.0, 0.0, -50.0 - gap_m), ABOUT_FACE)
    return scene(player(TENDER), host).lock("host")
