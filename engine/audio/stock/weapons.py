"""Turrets, torpedoes and the railgun."""

import numpy as np

from engine.audio.studio import Layer, Studio, driven, sound


def _report(s: Studio, pitch: float) -> Layer:
    """One round: a crack, the body of the blast, and the kick of the mount."""
    crack = s.burst(1200.0 * pitch, 4500.0, 0.006, 0.0003)
    body = s.burst(240.0 * pitch, 1500.0 * pitch, 0.018, 0.0005)
    return np.asarray(0.5 * crack + body + 0.9 * s.thump(220.0 * pitch, 70.0 * pitch, 0.022))


@sound(0.5, 0.5, takes=3)
def turret_fire(s: Studio) -> Layer:
    return s.room(driven(_report(s, 1.0) + 0.15 * s.metal(520.0, 0.04), 2.0), 0.1, 0.35)


@sound(0.5, 0.5, takes=3)
def pdc_twin_fire(s: Studio) -> Layer:
    return s.room(driven(_report(s, 1.2) + s.place(_report(s, 1.1), 0.022), 2.0), 0.1, 0.35)


def _beats(s: Studio, rate_hz: float, slip: float) -> Layer:
    count = round(rate_hz * s.seconds)
    return (np.arange(count) + s.rng.uniform(-slip, slip, count)) / rate_hz


def _roar(s: Studio, beat_hz: float, pitch: float) -> Layer:
    """Sustained fire.

    A hundred like reports a second would fuse into one pitch, and a hundred random ones into hiss. So the
    rounds are a rasp of unlike, unevenly spaced grains, under a beat that is slow enough to hear as blows.
    """
    blows = [_report(s.brief(0.16), pitch * s.rng.uniform(0.9, 1.1)) for _ in range(10)]
    rounds = [s.brief(0.04).burst(350.0 * pitch, 2400.0 * pitch, 0.004, 0.0004) for _ in range(10)]
    beats, ticks = _beats(s, beat_hz, 0.07), _beats(s, 100.0, 0.3)
    hammer = s.scatter(blows, beats, s.rng.uniform(0.65, 1.0, len(beats)))
    rasp = s.scatter(rounds, ticks, s.rng.uniform(0.3, 1.0, len(ticks))) * s.wander(3.0, 0.35)
    rumble = s.noise(45.0, 160.0) * s.wander(2.0, 0.3)
    return driven(hammer + 0.42 * rasp + 0.14 * rumble, 2.4)


@sound(4.0, 0.38, loops=True)
def turret_loop(s: Studio) -> Layer:
    return _roar(s, 17.0, 1.0)


@sound(4.0, 0.38, loops=True)
def pdc_twin_loop(s: Studio) -> Layer:
    return _roar(s, 21.0, 1.2)


@sound(1.2, 0.2)
def turret_tail(s: Studio) -> Layer:
    """The last rounds roll away through the hull while the barrels spin down."""
    barrels = s.tone(s.curve((0.0, 520.0), (0.35, 260.0), (1.2, 110.0)), (1.0, 0.5, 0.3)) * s.decay(
        0.28, 0.05
    )
    return s.burst(60.0, 420.0, 0.22, 0.01) + 0.3 * s.burst(400.0, 1600.0, 0.1, 0.01) + 0.22 * barrels


@sound(2.0, 0.58)
def torpedo_launch(s: Studio) -> Layer:
    ram = 1.6 * s.thump(150.0, 48.0, 0.1) + 0.4 * s.metal(210.0, 0.1) + 0.5 * s.burst(300.0, 2500.0, 0.03)
    gas = 0.3 * s.burst(1500.0, 5000.0, 0.18, 0.04) + 0.55 * s.burst(400.0, 1400.0, 0.32, 0.14)
    away = 0.6 * s.burst(90.0, 420.0, 0.5, 0.3) * s.wander(20.0, 0.4)
    return s.room(driven(ram + gas + away, 1.5), 0.2, 0.25)


@sound(1.5, 0.3)
def railgun_charge(s: Studio) -> Layer:
    share = s.t / s.seconds
    hz = 110.0 * 8.0**share
    whine = s.tone(hz, (1.0, 0.4, 0.25, 0.1)) + 0.6 * s.tone(hz * 1.503, (1.0, 0.2))
    throb = 1.0 + 0.35 * s.tone(6.0 + 34.0 * share * share)
    sparks = s.noise(2000.0, 6000.0) * s.wander(70.0, 1.0) * share**3
    hum = s.tone(55.0 + 25.0 * share, (1.0, 0.6, 0.4))
    # It grows steeply enough at the end to stay loud through the fade that every sound is given.
    return (0.5 * whine * throb + 0.2 * sparks + 0.4 * hum) * (0.2 + share * share)


@sound(3.0, 0.75)
def railgun_fire(s: Studio) -> Layer:
    crack = s.burst(1200.0, 8000.0, 0.02, 0.0003)
    arc = s.tone(170.0 + 3200.0 * np.exp(s.t / -0.05), (1.0, 0.4, 0.2)) * s.decay(0.14)
    kick = 1.8 * s.thump(170.0, 38.0, 0.25) + 0.9 * s.burst(120.0, 1200.0, 0.12)
    roll = 0.5 * s.burst(45.0, 260.0, 0.65, 0.08) * s.wander(7.0, 0.5)
    return s.room(driven(crack + 0.7 * arc + kick + roll + 0.25 * s.metal(310.0, 0.7), 2.6), 0.4, 0.35)


@sound(1.0, 0.32)
def railgun_reload(s: Studio) -> Layer:
    slide = s.noise(500.0, 2400.0) * s.curve((0.03, 0.0), (0.24, 0.2), (0.28, 0.0))
    breech = s.thump(190.0, 75.0, 0.05) + 0.6 * s.metal(340.0, 0.08)
    ready = s.note(1174.66, 0.07, 0.45)
    return s.room(0.4 * s.metal(700.0, 0.025) + slide + s.place(breech, 0.27) + 0.2 * ready, 0.1, 0.3)


@sound(0.45, 0.13)
def magazine_reload(s: Studio) -> Layer:
    links = [s.brief(0.08).metal(hz, 0.009) for hz in (800.0, 950.0, 1100.0)]
    feed = s.scatter(links, np.arange(4) * 0.045, np.linspace(0.3, 0.6, 4))
    return feed + s.place(s.thump(220.0, 110.0, 0.03) + 0.5 * s.metal(450.0, 0.035), 0.19)
