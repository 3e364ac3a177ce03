"""Rewords a scenario's hints. Where it names a wire, a text player is told the verb that works it."""

import re

from engine.core.inputs import SECTION_PREFIX
from engine.fronts.text.page import safe

VERB_OF_WIRE = {
    "flight.main_drive": "burn on",
    "flight.autopilot_stop": "stop",
    "flight.autopilot_goto": "goto",
    "flight.autopilot_orbit": "orbit",
    "flight.autopilot_off": "manual",
    "flight.dock": "dock",
    "flight.dock_helm": "helm",
    "flight.rcs_modifier": "rcs DIRECTION TICKS",
    "flight.rcs_aim": "rcs DIRECTION TICKS",
    "targeting.combat_stance": "weapons up",
    "targeting.radar_hold": "radar on",
    "targeting.radar_clear": "radar clear",
    "targeting.component_next": "component next",
    "targeting.component_prev": "component prev",
    "camera.camera_rotate": "face TARGET",
    "camera.free_look": "freelook on",
    "scenario.scenario_advance": "continue",
    "scenario.cinematic_skip": "skip",
    "map.map_goto": "goto TARGET",
    "ship.ship_repair": "repair SECTION",
}
WIRE = re.compile(rf"\b(?:{'|'.join(map(re.escape, VERB_OF_WIRE))}|{re.escape(SECTION_PREFIX)}\w+)\b")
ASIDE = re.compile(r"\([^()]*\)")


def _verb(wire: str) -> str:
    return VERB_OF_WIRE.get(wire) or f"fire {wire.removeprefix(SECTION_PREFIX)}"


def verbs_in(text: str) -> list[str]:
    return list(dict.fromkeys(map(_verb, WIRE.findall(text))))


def _aside(found: re.Match[str]) -> str:
    """An aside that names a wire is about the controls, so the keys in it go too."""
    verbs = verbs_in(found[0])
    return f"({', '.join(f'`{verb}`' for verb in verbs)})" if verbs else found[0]


def spoken(text: str) -> str:
    """A scenario's text, safe to print and in verbs."""
    return WIRE.sub(lambda found: f"`{_verb(found[0])}`", ASIDE.sub(_aside, safe(text)))
