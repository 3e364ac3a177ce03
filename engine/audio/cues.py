"""The sound of each event."""

from math import ceil

from components.body import Body
from components.events import BrokeUp, Cue, Detonated, Event, Fired, Notice, PartLost, Played, Struck
from components.ship import Hull
from components.weapons import Damage
from components.world import NOBODY
from content.defs import sections as kinds
from engine.audio.gunfire import Gunfire
from engine.audio.hearing import FULL
from engine.audio.mixer import MUTE, Gains
from engine.audio.stage import Stage, scaled

# The least number of ticks between two sounds of one kind from one place.
HIT_REST, PLATE_REST, BLAST_REST, MACHINE_REST, ALARM_REST = 3, 8, 10, 12, 60
HITS = {Damage.KINETIC: "impact", Damage.PIERCE: "impact_pierce", Damage.EXPLOSIVE: "impact_explosive"}
ZONES = 2
HEAVY_FROM_HP = 40.0
HEAVIEST_HP = 300.0
OWN_HIT_SPEED = 0.72
"""A hit on the flown hull is deeper than one on another's."""
SHOT_DOWN_LEVEL = 0.6
SHOT_DOWN_SPEED = 1.35

COCKPIT = {
    Cue.LOCK_ON: ("lock_on", 1),
    Cue.LOCK_OFF: ("lock_off", 1),
    Cue.RADAR_DENIED: ("radar_deny", 1),
    Cue.RETARGET: ("radar_retarget", 4),
    Cue.SAFETY_ON: ("safety_on", 1),
    Cue.MAGAZINE_EMPTY: ("ammo_dry", ALARM_REST // 2),
    Cue.HOSTILE_LOCK: ("warn_lock", ALARM_REST),
    Cue.HULL_LOW: ("warn_hull", ALARM_REST),
}
"""Heard only aboard: the stock sound, for which a design may name its own `<name>_sound`; its rest."""

MACHINERY = {
    Cue.TURRET_RISE: ("stow_open_sound", "pdc_stow_open"),
    Cue.TURRET_STOW: ("stow_close_sound", "pdc_stow_close"),
    Cue.BAY_DOOR: ("door_sound", "bay_door"),
    Cue.DRY_TRIGGER: ("dry_fire_sound", "dry_fire"),
    Cue.RELOADED: ("reload_sound", "magazine_reload"),
    Cue.DOCKED: ("", "dock_clamp"),
    Cue.UNDOCKED: ("", "dock_release"),
    Cue.BEAM_DEPLOY: ("door_open_sound", "mining_door_open"),
    Cue.BEAM_STOW: ("door_close_sound", "mining_door_close"),
    Cue.BEAM_PULSE: ("pulse_sound", "mining_pulse"),
    Cue.INTAKE_DOOR: ("door_sound", "bay_door"),
    Cue.CANISTER_TAKEN: ("take_sound", "salvage_pickup"),
    Cue.CANISTER_EJECTED: ("eject_sound", "torpedo_launch"),
}
"""The field in which a section of the right kind names its own sound, and the stock sound."""


def hear(stage: Stage, gunfire: Gunfire, event: Event) -> None:
    match event:
        case Struck():
            _struck(stage, event)
        case Fired():
            _fired(stage, gunfire, event)
        case PartLost():
            _part_lost(stage, event)
        case Notice() if event.cue in COCKPIT:
            _cockpit(stage, event)
        case Notice() if event.cue in MACHINERY:
            _machinery(stage, event)
        case Detonated():
            _detonated(stage, event)
        case BrokeUp():
            usual = "destroy_rock" if event.design is None else "destroy_ship"
            stage.play(event.sound, usual, stage.gains(event.body, event.position), vary=0.04)
        case Played():
            if stage.rested(event.sound, 1):
                stage.play(event.sound, "menu_select", scaled(FULL, event.volume))


def _fired(stage: Stage, gunfire: Gunfire, shot: Fired) -> None:
    blueprint, gains = stage.sim.blueprint(shot.design), stage.gains(shot.ship, shot.position)
    match blueprint.design.sections[shot.part].kind:
        case kinds.Turret():
            gunfire.shot(shot.ship, shot.part, blueprint.turrets[shot.part], gains)
        case kinds.Torpedo(launch_sound=ref) if stage.rested((shot.ship, "launch", ref), HIT_REST):
            stage.play(ref, "torpedo_launch", gains, vary=0.04)
        case kinds.Railgun(fire_sound=ref) if stage.rested((shot.ship, "slug", ref), 1):
            stage.play(ref, "railgun_fire", gains, vary=0.02)


def _zone(stage: Stage, body: int, gains: Gains) -> int:
    """Damage is thinned by how loud it is, not body by body, or a fleet and its wrecks would be a wall."""
    return -1 if body == stage.own_ship else ceil(max(gains) * ZONES)


def _struck(stage: Stage, hit: Struck) -> None:
    name = "impact_rock" if hit.on_rock else HITS[hit.kind]
    gains = stage.gains(hit.body, hit.position)
    zone = _zone(stage, hit.body, gains)
    if stage.rested((zone, name), HIT_REST):
        speed = OWN_HIT_SPEED if hit.body == stage.own_ship else 1.0
        stage.play(None, name, gains, speed=speed, vary=0.15)
    if hit.amount >= HEAVY_FROM_HP and stage.rested((zone, "heavy"), MACHINE_REST):
        level = min(hit.amount / HEAVIEST_HP, 1.0) ** 0.5
        stage.play(None, "impact_heavy", scaled(gains, level), vary=0.08)


def _part_lost(stage: Stage, lost: PartLost) -> None:
    sections = stage.sim.blueprint(lost.design).design.sections
    if lost.part < len(sections):
        ref, usual, rest = sections[lost.part].base.destroy_sound, "explosion", BLAST_REST
    else:
        ref, usual, rest = None, "plate_lost", PLATE_REST
    gains = stage.gains(lost.body, lost.position)
    if stage.rested((_zone(stage, lost.body, gains), ref, usual), rest):
        stage.play(ref, usual, gains, vary=0.12)


def _detonated(stage: Stage, burst: Detonated) -> None:
    gains = stage.gains(NOBODY, burst.position)
    if burst.radius_m:
        bay = stage.sim.blueprint(burst.design).kind(burst.part, kinds.Torpedo)
        stage.play(bay.detonation_sound, "torpedo_detonate", gains, vary=0.06)
    else:
        stage.play(None, "explosion", scaled(gains, SHOT_DOWN_LEVEL), speed=SHOT_DOWN_SPEED, vary=0.1)


def _cockpit(stage: Stage, notice: Notice) -> None:
    name, rest = COCKPIT[notice.cue]
    hull = stage.sim.get(notice.ship, Hull)
    if notice.ship == stage.own_ship and hull and stage.rested(name, rest):
        stage.play(getattr(stage.sim.blueprint(hull.design).design.presentation, f"{name}_sound"), name)


def _machinery(stage: Stage, notice: Notice) -> None:
    body, hull = stage.sim.get(notice.ship, Body), stage.sim.get(notice.ship, Hull)
    if body is None or hull is None or notice.part is None:
        return
    field, usual = MACHINERY[notice.cue]
    kind = stage.sim.blueprint(hull.design).design.sections[notice.part].kind
    if notice.cue is Cue.RELOADED and isinstance(kind, kinds.Railgun):
        usual = "railgun_reload"
    if stage.own_ship and stage.own_ship in (notice.ship, notice.other):
        gains = FULL
    else:
        gains = MUTE if notice.cue is Cue.DRY_TRIGGER else stage.gains(notice.ship, body.position)
    ref = getattr(kind, field, None)
    # A ship's mounts move together, and six copies of one sound would only be that sound six times as loud.
    if stage.rested((notice.ship, ref, usual), 1 if notice.cue is Cue.DRY_TRIGGER else MACHINE_REST):
        stage.play(ref, usual, gains)
