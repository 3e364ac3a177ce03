"""What sounds for as long as it runs: drives, jets, torpedo motors, a charging railgun and the cabin."""

from components.body import Body
from components.flight import Handling, Helm
from components.ship import Hull
from components.vec import ZERO, clamp, dot, length, sub, unit
from components.weapons import Missile, Weapons
from content.defs import sections as kinds
from engine.audio.hearing import FULL
from engine.audio.mixer import MUTE, Gains, Note
from engine.audio.stage import Stage, scaled
from systems.hulls.blueprint import Blueprint

IDLE_SPEED = 0.78
"""A drive's pitch rises from this to 1 as it spools up."""
LEVEL_BY_THROTTLE = 0.6
"""An exponent, so that a light touch is still heard."""
DOPPLER_MPS = 1800.0
"""The closing speed that would double a torpedo's pitch."""
SPEEDS = (0.5, 2.0)


def hold_running(stage: Stage) -> None:
    sim = stage.sim
    if stage.own_body:
        stage.loop(stage.own_ship, stage.library.stock("cabin_loop"), FULL)
    for serial, body, hull, helm, handling in sim.query(Body, Hull, Helm, Handling):
        jets = helm.rcs_push != ZERO and helm.rcs != ZERO
        if (handling.burning or jets) and (gains := stage.gains(serial, body.position)) != MUTE:
            blueprint = sim.blueprint(hull.design)
            _drives(stage, serial, blueprint, handling, gains)
            ref = blueprint.design.presentation.rcs_loop_sound
            if jets and (sample := stage.library.find(sim, ref, "rcs_loop")):
                stage.loop(serial, sample, scaled(gains, length(helm.rcs_push) ** LEVEL_BY_THROTTLE))
    for serial, body, hull, weapons in sim.query(Body, Hull, Weapons):
        for mount in weapons.railguns:
            if mount.charge_s is not None:
                gun = sim.blueprint(hull.design).kind(mount.part, kinds.Railgun)
                _charge(stage, serial, gun, mount.charge_s, stage.gains(serial, body.position))
    _torpedoes(stage)


def _drives(stage: Stage, serial: int, blueprint: Blueprint, handling: Handling, gains: Gains) -> None:
    levels: dict[str | None, float] = {}
    for thruster in handling.thrusters:
        if thruster.level > 0.0:
            ref = blueprint.kind(thruster.part, kinds.Thruster).loop_sound
            levels[ref] = max(levels.get(ref, 0.0), thruster.level)
    for ref, level in levels.items():
        if sample := stage.library.find(stage.sim, ref, "thruster_loop"):
            share = level**LEVEL_BY_THROTTLE / len(levels) ** 0.5
            stage.loop(serial, sample, scaled(gains, share), IDLE_SPEED + (1.0 - IDLE_SPEED) * level)


def _charge(stage: Stage, serial: int, gun: kinds.Railgun, charge_s: float, gains: Gains) -> None:
    """It follows the charge, so it stops with the safety and takes up again after a pause."""
    if sample := stage.library.find(stage.sim, gun.charge_sound, "railgun_charge"):
        speed = clamp(sample.seconds / max(gun.charge_seconds, charge_s), *SPEEDS) if sample.stock else 1.0
        stage.hold((serial, "charge", gun.charge_sound), Note(sample, gains, speed, charge_s * speed))


def _torpedoes(stage: Stage) -> None:
    own = stage.own_body
    for serial, body, missile in stage.sim.query(Body, Missile):
        if missile.throttle > 0.0 and (gains := stage.gains(serial, body.position)) != MUTE:
            towards = unit(sub(stage.ear.position, body.position))
            closing_mps = dot(sub(body.velocity, own.velocity if own else ZERO), towards)
            speed = clamp(1.0 + closing_mps / DOPPLER_MPS, *SPEEDS)
            # A motor is small, so it fades with distance faster than a gun or a blast.
            level = max(gains) * missile.throttle**LEVEL_BY_THROTTLE
            stage.loop(serial, stage.library.stock("torpedo_loop"), scaled(gains, level), speed)
