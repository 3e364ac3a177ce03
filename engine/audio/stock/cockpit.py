"""The instruments and the interface. All are in one key, so that two at once make a chord."""

from engine.audio.studio import Layer, Studio, sound

D3, F3, A3, B_FLAT3 = 146.83, 174.61, 220.0, 233.08
D4, F4, F_SHARP4, A4 = 293.66, 349.23, 369.99, 440.0
D5, E5, F_SHARP5, A5 = 587.33, 659.26, 739.99, 880.0
D6, E6, A6 = 1174.66, 1318.51, 1760.0
REEDY = (1.0, 0.15, 0.35, 0.05, 0.14, 0.0, 0.05)
WARM = (1.0, 0.5, 0.25, 0.12, 0.05)


def _beep(s: Studio, hz: float | Layer, at_s: float, for_s: float) -> Layer:
    gate = s.curve((at_s, 0.0), (at_s + 0.006, 1.0), (at_s + for_s - 0.025, 0.8), (at_s + for_s, 0.0))
    return s.tone(hz, REEDY) * gate


def _chord(s: Studio, pitches: tuple[float, ...], at_s: float, decay_s: float) -> Layer:
    """Each pitch twice, a little apart, so that it shimmers."""
    voices = [s.tone(hz * detune, WARM) for hz in pitches for detune in (0.998, 1.003)]
    return s.place(sum(voices[1:], voices[0]) * s.decay(decay_s, attack_s=0.12), at_s) / len(voices)


@sound(0.6, 0.26)
def lock_on(s: Studio) -> Layer:
    return s.room(s.note(A5, 0.035) + s.note(D6, 0.035, 0.06) + s.note(A6, 0.09, 0.12), 0.09, 0.2)


@sound(0.45, 0.2)
def lock_off(s: Studio) -> Layer:
    return s.room(s.note(A5, 0.035) + s.note(D5, 0.06, 0.08), 0.07, 0.2)


@sound(0.35, 0.16)
def radar_deny(s: Studio) -> Layer:
    return _beep(s, A3, 0.0, 0.09) + _beep(s, A3, 0.13, 0.14) + 0.5 * _beep(s, B_FLAT3, 0.13, 0.14)


@sound(0.15, 0.12)
def radar_retarget(s: Studio) -> Layer:
    return s.note(E6, 0.018, attack_s=0.002)


@sound(0.35, 0.2)
def safety_on(s: Studio) -> Layer:
    latch = s.metal(900.0, 0.012) + s.thump(260.0, 150.0, 0.02)
    return 0.5 * latch + s.place(latch, 0.06) + 0.6 * s.note(A4, 0.06, 0.06)


@sound(0.15, 0.24)
def dry_fire(s: Studio) -> Layer:
    return (
        s.metal(1300.0, 0.008) + 0.4 * s.burst(1000.0, 5000.0, 0.003) + s.place(s.metal(620.0, 0.014), 0.035)
    )


@sound(0.6, 0.17)
def ammo_dry(s: Studio) -> Layer:
    return s.room(_beep(s, E5, 0.0, 0.08) + _beep(s, D5, 0.11, 0.08) + _beep(s, A4, 0.22, 0.18), 0.06, 0.2)


@sound(0.9, 0.2)
def warn_lock(s: Studio) -> Layer:
    beeps = [_beep(s, (D6, A5)[number % 2], 0.105 * number, 0.085) for number in range(6)]
    return s.room(sum(beeps[1:], beeps[0]), 0.06, 0.2)


@sound(2.0, 0.26)
def warn_hull(s: Studio) -> Layer:
    whoop = _beep(s, s.curve((0.0, D4), (0.25, A4), (0.42, A4 * 1.03)), 0.0, 0.42)
    return s.room(whoop + s.place(whoop, 0.55) + s.place(whoop, 1.1), 0.12, 0.3)


@sound(1.2, 0.22)
def objective_new(s: Studio) -> Layer:
    return s.room(s.note(D5, 0.14) + s.note(A5, 0.22, 0.13), 0.22, 0.3)


@sound(1.6, 0.27)
def objective_complete(s: Studio) -> Layer:
    run = s.note(D5, 0.12) + s.note(F_SHARP5, 0.12, 0.09) + s.note(A5, 0.14, 0.18) + s.note(D6, 0.3, 0.27)
    return s.room(run, 0.28, 0.3)


@sound(3.0, 0.34)
def victory(s: Studio) -> Layer:
    bells = s.note(A4, 0.25) + s.note(D5, 0.3, 0.14) + s.note(F_SHARP5, 0.4, 0.28) + s.note(A5, 0.6, 0.42)
    return s.room(0.5 * bells + 2.0 * _chord(s, (D3, A3, F_SHARP4), 0.2, 0.9), 0.4, 0.3)


@sound(3.0, 0.34)
def defeat(s: Studio) -> Layer:
    bells = s.note(A4, 0.3) + s.note(F4, 0.35, 0.3) + s.note(D4, 0.7, 0.6)
    return s.room(0.6 * bells + 2.0 * _chord(s, (D3 / 2, D3, F3), 0.5, 0.9), 0.4, 0.3)


@sound(0.35, 0.13)
def radio(s: Studio) -> Layer:
    squelch = s.noise(900.0, 2800.0) * s.curve((0.0, 0.0), (0.005, 1.0), (0.06, 0.5), (0.08, 0.0))
    return 0.3 * squelch + s.note(E6, 0.02, 0.07) + s.note(A6, 0.035, 0.12)


@sound(0.1, 0.08)
def menu_focus(s: Studio) -> Layer:
    return s.note(D6, 0.012, attack_s=0.002)


@sound(0.3, 0.15)
def menu_select(s: Studio) -> Layer:
    return s.note(D5, 0.025) + s.note(A5, 0.045, 0.05)


@sound(0.3, 0.13)
def menu_back(s: Studio) -> Layer:
    return s.note(E5, 0.025) + s.note(A4, 0.045, 0.05)


@sound(0.15, 0.12)
def menu_toggle(s: Studio) -> Layer:
    return s.note(A5, 0.02, attack_s=0.002) + 0.3 * s.metal(1500.0, 0.004)


@sound(0.9, 0.26)
def salvage_pickup(s: Studio) -> Layer:
    stowed = s.thump(180.0, 90.0, 0.05) + 0.3 * s.metal(380.0, 0.05)
    return s.room(stowed + 0.6 * s.note(A5, 0.06, 0.08) + 0.6 * s.note(E6, 0.14, 0.16), 0.14, 0.25)
