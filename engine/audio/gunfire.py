"""Turret fire. Rapid guns are heard as one burst for each ship: a first report, a roar and a tail."""

from dataclasses import dataclass, field
from math import exp

from components.run import TICK_S
from engine.audio.mixer import Gains
from engine.audio.stage import Stage, scaled
from systems.hulls.rigs import TurretRig

ROARS = {"turret_fire": "turret_loop", "pdc_twin_fire": "pdc_twin_loop"}
ROARS_FROM_HZ = 20.0
QUIET_AFTER_TICKS = 5
"""A gun that has not fired for this long has stopped."""
SHOT_REST = 3
"""In ticks, between the separate shots of slow guns and of guns with a mod's sound."""
REPORT_REST = 8
TAIL_AFTER_TICKS = 10
LEVEL_BY_GUNS = 0.22
"""An exponent: six guns are half as loud again as one."""
MOST_GUNS = 8
DEEPER_PER_GUN = 0.012
SETTLES_TO = 0.7
SETTLES_IN_S = 0.8
"""A long burst steps back, and leaves room to hear what it hits."""
SHARE_BY_RANK = (1.0, 0.6, 0.35, 0.2)
"""Bursts at one level would blur into noise. The nearest leads, and those past these are not heard."""


@dataclass(slots=True)
class _Burst:
    since_tick: int
    gains: Gains
    fired_tick: dict[int, int] = field(default_factory=dict)
    """By part."""


class Gunfire:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._bursts: dict[tuple[int, str], _Burst] = {}

    def shot(self, ship: int, part: int, rig: TurretRig, gains: Gains) -> None:
        stage, ref = self._stage, rig.gun.fire_sound
        usual = "pdc_twin_fire" if len(rig.barrels) > 1 else "turret_fire"
        sample = stage.library.find(stage.sim, ref, usual)
        roar = ROARS.get(sample.stock or "") if sample else None
        if roar is None or min(barrel.interval_s for barrel in rig.barrels) > 1.0 / ROARS_FROM_HZ:
            if stage.rested((ship, ref, usual), SHOT_REST):
                stage.play(ref, usual, gains, vary=0.06)
            return
        burst = self._bursts.setdefault((ship, roar), _Burst(stage.tick, gains))
        if part not in burst.fired_tick and stage.rested((ship, roar), REPORT_REST):
            stage.play(ref, usual, gains, vary=0.04)
        burst.gains, burst.fired_tick[part] = gains, stage.tick

    def _rank(self, entry: tuple[tuple[int, str], _Burst]) -> tuple[bool, float]:
        (ship, _), burst = entry
        return ship != self._stage.own_ship, -max(burst.gains)

    def sustain(self) -> None:
        """Holds the roar of each burst that goes on, and ends the others."""
        stage, shares = self._stage, iter(SHARE_BY_RANK)
        for (ship, roar), burst in sorted(self._bursts.items(), key=self._rank):
            since = stage.tick - QUIET_AFTER_TICKS
            burst.fired_tick = {part: tick for part, tick in burst.fired_tick.items() if tick > since}
            guns, ticks = min(len(burst.fired_tick), MOST_GUNS), stage.tick - burst.since_tick
            if guns:
                settled = SETTLES_TO + (1.0 - SETTLES_TO) * exp(-ticks * TICK_S / SETTLES_IN_S)
                gains = scaled(burst.gains, guns**LEVEL_BY_GUNS * settled * next(shares, 0.0))
                stage.loop(ship, stage.library.stock(roar), gains, 1.0 - DEEPER_PER_GUN * (guns - 1))
                continue
            del self._bursts[ship, roar]
            if ticks > TAIL_AFTER_TICKS and stage.rested((ship, "tail"), REPORT_REST):
                stage.play(None, "turret_tail", burst.gains, vary=0.05)
