"""Decides what the HUD shows, and in what order its parts take their room."""

from engine.perception import Perception
from engine.perception.vessel import Vessel
from engine.render.hud.frame import BOTTOM_RIGHT, Frame
from engine.render.hud.marks.cargo import draw_cargo
from engine.render.hud.marks.contacts import draw_contacts, draw_lost, tag_contacts
from engine.render.hud.marks.gunnery import draw_gunnery
from engine.render.hud.marks.locks import draw_locks
from engine.render.hud.marks.motion import draw_motion
from engine.render.hud.marks.ports import close_ports, draw_ports
from engine.render.hud.panels.banners import draw_prompt
from engine.render.hud.panels.fleet import draw_fleet
from engine.render.hud.panels.helm import draw_helm
from engine.render.hud.panels.hold import draw_hold
from engine.render.hud.panels.ship import draw_ship
from engine.render.hud.panels.standings import draw_standings, tag_ships
from engine.render.hud.panels.story import draw_gauges, draw_objectives, draw_radio, draw_title
from engine.render.hud.panels.target import draw_target
from engine.render.hud_memory import Memory


def _marks(frame: Frame, vessel: Vessel) -> None:
    ports = close_ports(vessel)
    docking = ports is not None or vessel.docked is not None
    draw_gunnery(frame, vessel)
    if ports:
        draw_ports(frame, vessel, ports)
    labelled = draw_locks(frame, vessel, docking=docking)
    draw_motion(frame, vessel)
    draw_cargo(frame, vessel)
    draw_contacts(frame, vessel, labelled, docking=docking)
    draw_lost(frame, vessel)


def _instruments(frame: Frame, seen: Perception, memory: Memory, helm: bool) -> None:
    mission, flying = seen.mission, 1.0 - memory.cinema
    vessel = seen.vessel if flying else None
    if vessel:
        frame.panels.opacity = frame.marks.opacity = flying
        draw_ship(frame, vessel.flight, vessel.armament, memory)
        draw_hold(frame, vessel)
        draw_fleet(frame, vessel)
        draw_target(frame, vessel, memory, inset=helm)
        if not mission.outcome:
            draw_helm(frame, vessel, close_ports(vessel), memory.refused, seen.tick, keys=helm)
        frame.panels.opacity = 1.0
    if mission.prompt and not mission.outcome:
        draw_prompt(frame, mission.prompt)
    if mission.title:
        draw_title(frame, mission.title)
    draw_radio(frame, mission.radio)
    if flying:
        frame.panels.opacity = flying
        draw_gauges(frame, mission.gauges)
        draw_objectives(frame, mission.objectives)
        frame.panels.opacity = 1.0
    if vessel and not (mission.outcome or seen.resume_key):
        (_marks if helm else tag_contacts)(frame, vessel)


def _spectacle(frame: Frame, seen: Perception, memory: Memory) -> None:
    draw_standings(frame, seen.standings, memory.full_hp)
    if seen.mission.title:
        draw_title(frame, seen.mission.title)
    # A film has the seats' rails in both top corners.
    draw_gauges(frame, seen.mission.gauges, BOTTOM_RIGHT)
    tag_ships(frame, seen.standings)


def lay_out(frame: Frame, seen: Perception, memory: Memory, *, helm: bool = True) -> None:
    """Panels come first, so that the labels of the marks can keep off them."""
    if seen.spectating:
        _spectacle(frame, seen, memory)
    elif not seen.hidden:
        _instruments(frame, seen, memory, helm)
