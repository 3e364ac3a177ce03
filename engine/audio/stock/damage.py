"""Hits and blasts."""

import numpy as np

from engine.audio.studio import Layer, Studio, driven, sound


def _shards(s: Studio, low_hz: float, high_hz: float) -> list[Layer]:
    return [s.brief(0.25).metal(s.rng.uniform(low_hz, high_hz), 0.03) for _ in range(6)]


def _stones(s: Studio, low_hz: float, high_hz: float) -> list[Layer]:
    pitches = s.rng.uniform(low_hz, high_hz, 6).tolist()
    return [s.brief(0.08).burst(hz, 2.0 * hz, 0.008, 0.0004) for hz in pitches]


def _blast(s: Studio, size: float) -> Layer:
    """The high bands die first, so it darkens as it rolls away."""
    crack = 0.5 * s.burst(1500.0, 6000.0, 0.03 * size, 0.0005)
    fire = 0.8 * s.burst(350.0, 1600.0, 0.13 * size, 0.002) * s.wander(40.0, 0.5)
    body = s.burst(110.0, 450.0, 0.33 * size, 0.006) * s.wander(13.0, 0.45)
    roll = 0.8 * s.burst(35.0, 120.0, 0.55 * size, 0.04) * s.wander(5.0, 0.4)
    return np.asarray(crack + fire + body + roll + 1.8 * s.thump(130.0, 38.0, 0.2 * size))


@sound(0.3, 0.3, takes=5)
def impact(s: Studio) -> Layer:
    plate = s.metal(s.rng.uniform(430.0, 760.0), 0.04)
    return driven(0.6 * plate + 0.5 * s.burst(700.0, 4000.0, 0.008) + 0.6 * s.thump(260.0, 120.0, 0.02), 1.6)


@sound(0.3, 0.27, takes=4)
def impact_pierce(s: Studio) -> Layer:
    hz = s.rng.uniform(2200.0, 3200.0)
    tear = s.tone(s.curve((0.0, hz), (0.12, 0.45 * hz))) * s.decay(0.035)
    plate = s.metal(s.rng.uniform(900.0, 1300.0), 0.03)
    return 0.4 * (tear + plate + s.burst(1800.0, 6000.0, 0.012)) + 0.6 * s.thump(320.0, 150.0, 0.016)


@sound(0.6, 0.38, takes=3)
def impact_explosive(s: Studio) -> Layer:
    return driven(_blast(s, 0.22) + 0.3 * s.metal(420.0, 0.05), 1.8)


@sound(0.35, 0.27, takes=4)
def impact_rock(s: Studio) -> Layer:
    chips = s.debris(_stones(s, 900.0, 2200.0), 9, 0.015, 0.2)
    return s.burst(220.0, 1300.0, 0.02) + s.thump(170.0, 80.0, 0.028) + 0.4 * chips


@sound(1.5, 0.6, takes=2)
def impact_heavy(s: Studio) -> Layer:
    """A collision or a slug."""
    crunch = s.burst(200.0, 2200.0, 0.08) * s.wander(55.0, 0.9)
    hull = s.metal(s.rng.uniform(115.0, 150.0), 0.3)
    return s.room(driven(1.6 * s.thump(130.0, 42.0, 0.14) + 0.7 * (crunch + hull), 2.0), 0.2, 0.3)


@sound(0.6, 0.25, takes=3)
def plate_lost(s: Studio) -> Layer:
    snap = 0.6 * s.burst(500.0, 3200.0, 0.014) + 0.6 * s.metal(s.rng.uniform(240.0, 340.0), 0.1)
    return np.asarray(snap + 0.3 * s.debris(_shards(s, 700.0, 1600.0), 5, 0.04, 0.3))


@sound(1.6, 0.6, takes=3)
def explosion(s: Studio) -> Layer:
    return driven(_blast(s, 0.6) + 0.4 * s.debris(_shards(s, 400.0, 1500.0), 16, 0.08, 1.0), 2.2)


@sound(3.2, 0.75, takes=2)
def torpedo_detonate(s: Studio) -> Layer:
    return driven(_blast(s, 1.3) + 0.3 * s.debris(_stones(s, 700.0, 2400.0), 50, 0.1, 1.8), 2.8)


@sound(4.8, 0.75)
def destroy_ship(s: Studio) -> Layer:
    """One great blast, lesser ones as the hull goes, and the groan of its frame."""
    lesser = [_blast(s.brief(1.6), 0.45) * s.brief(1.6).curve((1.0, 1.0), (1.6, 0.0)) for _ in range(2)]
    chain = 0.7 * s.place(lesser[0], 0.38) + 0.6 * s.place(lesser[1], 0.83) + 0.4 * s.place(lesser[0], 1.45)
    frame = s.tone(s.curve((0.0, 150.0), (3.5, 62.0)) * s.wander(5.0, 0.03), (1.0, 0.7, 0.6, 0.3, 0.3))
    groan = frame * s.curve((0.4, 0.0), (1.3, 0.16), (3.8, 0.0))
    return driven(
        _blast(s, 1.7) + chain + groan + 0.4 * s.debris(_shards(s, 300.0, 1400.0), 45, 0.2, 3.4), 2.8
    )


@sound(3.0, 0.66)
def destroy_rock(s: Studio) -> Layer:
    split = 0.8 * s.burst(500.0, 3000.0, 0.03) + 1.6 * s.thump(110.0, 40.0, 0.2)
    slide = s.burst(60.0, 520.0, 0.6, 0.03) * s.wander(18.0, 0.7)
    return driven(split + slide + 0.8 * s.debris(_stones(s, 250.0, 1500.0), 110, 0.03, 2.3), 2.0)
