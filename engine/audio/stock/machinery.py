"""Drives, jets, doors and clamps, as they come through a hull."""

import numpy as np

from engine.audio.studio import Layer, Studio, driven, sound

GEARED = (1.0, 0.7, 0.5, 0.45, 0.2, 0.25, 0.1, 0.08)


def _drive(s: Studio, hum_hz: float, bright_hz: float) -> Layer:
    """A rumble, a roar that flutters over it, and the hum of the pumps."""
    rumble = s.noise(hum_hz * 0.7, hum_hz * 2.5) * s.wander(2.0, 0.15)
    roar = s.noise(hum_hz * 3.0, bright_hz) * s.wander(14.0, 0.3)
    hiss = s.noise(bright_hz * 2.0, bright_hz * 5.0) * s.wander(30.0, 0.5)
    hum = s.tone(hum_hz, (1.0, 0.6, 0.35, 0.2)) + 0.6 * s.tone(hum_hz + 0.75, (1.0, 0.4, 0.2))
    return driven(0.9 * rumble + 0.85 * roar + 0.09 * hiss + 0.4 * hum, 1.3)


@sound(4.0, 0.24, loops=True)
def thruster_loop(s: Studio) -> Layer:
    return _drive(s, 55.0, 700.0)


@sound(4.0, 0.26, loops=True)
def thruster_vector_loop(s: Studio) -> Layer:
    return _drive(s, 49.0, 850.0) + 0.02 * s.tone(587.0, (1.0, 0.4)) * s.wander(1.0, 0.6)


@sound(4.0, 0.32, loops=True)
def thruster_capital_loop(s: Studio) -> Layer:
    return _drive(s, 37.0, 480.0) * (1.0 + 0.12 * s.tone(4.5))


@sound(2.0, 0.17, loops=True)
def rcs_loop(s: Studio) -> Layer:
    return s.noise(1200.0, 4000.0) * s.wander(25.0, 0.2) + 0.8 * s.noise(220.0, 700.0)


@sound(2.0, 0.24, loops=True)
def torpedo_loop(s: Studio) -> Layer:
    return s.noise(300.0, 1800.0) * s.wander(45.0, 0.5) + 0.3 * s.tone(660.0, (1.0, 0.4)) * s.wander(6.0, 0.4)


@sound(4.0, 0.022, loops=True)
def cabin_loop(s: Studio) -> Layer:
    hum = s.tone(73.5, (1.0, 0.6, 0.2, 0.1)) + 0.5 * s.tone(110.25, (1.0, 0.3)) * s.wander(0.5, 0.6)
    return 0.7 * hum + s.noise(70.0, 380.0) * s.wander(0.5, 0.15)


def _servo(s: Studio, from_hz: float, to_hz: float, for_s: float) -> Layer:
    hz = s.curve((0.0, from_hz * 0.6), (0.06, from_hz), (for_s - 0.05, to_hz), (for_s, to_hz * 0.7))
    motor = 0.5 * s.tone(hz, GEARED) * s.wander(35.0, 0.25) + 0.25 * s.noise(500.0, 2200.0)
    return np.asarray(motor * s.curve((0.0, 0.0), (0.05, 1.0), (for_s - 0.04, 0.9), (for_s, 0.0)))


def _clunk(s: Studio, hz: float, at_s: float = 0.0) -> Layer:
    knock = (
        s.thump(hz * 0.7, hz * 0.35, 0.045) + 0.5 * s.metal(hz, 0.06) + 0.3 * s.burst(600.0, 3500.0, 0.006)
    )
    return s.place(knock, at_s)


def _hiss(s: Studio, decay_s: float, at_s: float = 0.0) -> Layer:
    return s.place(s.burst(1500.0, 5000.0, decay_s, attack_s=0.02), at_s)


@sound(1.2, 0.3)
def pdc_stow_open(s: Studio) -> Layer:
    return s.room(
        0.6 * _clunk(s, 420.0) + 0.45 * _servo(s, 170.0, 290.0, 0.6) + _clunk(s, 330.0, 0.59), 0.1, 0.3
    )


@sound(2.0, 0.22)
def pdc_stow_close(s: Studio) -> Layer:
    return s.room(
        0.45 * _servo(s, 260.0, 150.0, 1.4) + _clunk(s, 250.0, 1.39) + 0.1 * _hiss(s, 0.1, 1.44), 0.1, 0.3
    )


@sound(0.9, 0.3)
def bay_door(s: Studio) -> Layer:
    slide = 0.4 * _servo(s, 110.0, 150.0, 0.32) + 0.2 * _hiss(s, 0.12)
    return s.room(0.7 * _clunk(s, 280.0) + slide + _clunk(s, 200.0, 0.31), 0.12, 0.3)


@sound(1.0, 0.27)
def mining_door_open(s: Studio) -> Layer:
    return s.room(_clunk(s, 310.0) + 0.5 * _servo(s, 120.0, 230.0, 0.6) + 0.15 * _hiss(s, 0.15), 0.1, 0.3)


@sound(1.1, 0.27)
def mining_door_close(s: Studio) -> Layer:
    return s.room(0.5 * _servo(s, 220.0, 115.0, 0.6) + _clunk(s, 230.0, 0.59), 0.1, 0.3)


@sound(0.9, 0.36)
def mining_pulse(s: Studio) -> Layer:
    beam = s.tone(s.curve((0.0, 330.0), (0.08, 165.0), (0.6, 110.0)), GEARED) * (1.0 + 0.4 * s.tone(31.0))
    grit = s.noise(700.0, 3200.0) * s.wander(60.0, 0.9)
    return s.room((0.6 * beam + 0.25 * grit) * s.decay(0.16, 0.01) + s.thump(140.0, 55.0, 0.09), 0.12, 0.25)


@sound(2.0, 0.55)
def dock_clamp(s: Studio) -> Layer:
    contact = 1.4 * s.thump(110.0, 45.0, 0.16) + 0.6 * s.metal(130.0, 0.3) + 0.4 * s.burst(150.0, 900.0, 0.05)
    latches = _clunk(s, 360.0, 0.28) + _clunk(s, 320.0, 0.4) + 1.3 * _clunk(s, 240.0, 0.56)
    return s.room(contact + 0.55 * latches + 0.12 * _hiss(s, 0.3, 0.7), 0.25, 0.35)


@sound(1.6, 0.42)
def dock_release(s: Studio) -> Layer:
    latches = _clunk(s, 250.0) + 0.8 * _clunk(s, 340.0, 0.12)
    push = s.place(s.thump(90.0, 48.0, 0.14) + 0.3 * s.metal(150.0, 0.2), 0.3)
    return s.room(latches + push + 0.25 * _hiss(s, 0.25, 0.2), 0.2, 0.35)
