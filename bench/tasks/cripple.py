"""Cripple: fly a wreck through gates on thrusters that nothing describes."""

from bench.client import order
from bench.pilots import cripple
from bench.pilots.pilot import Pilot
from bench.pilots.space import Vec
from bench.tasks.gates import AUTOPILOTS, Rules, set_course, wind
from bench.tasks.scene import Scene, vector
from bench.tasks.task import Task
from bench.tasks.wrecks import wreck
from components.vec import scale

GATES = 40
LEG_M = (500.0, 300.0)
STRAIGHT_MPS2 = (10.0, 6.0)
"""The most push with no turn, at the first level and the last. Each thruster stays about as strong."""
KEYS = "UIJKNMYB"
EASING = 0.78
"""The share of a level's spare time that the next level keeps."""
LAST_TRUE_LEVEL = 4
"""Up to this level, one thruster pushes nearly through the centre of mass."""


class Cripple(Task):
    summary = "Bring a wreck home on unlabelled, lopsided thrusters."
    target = "gate"
    default_level = "20"
    winnable = False

    def lay_out(self, scene: Scene) -> None:
        draws = scene.draws
        scene.allow(ticks=9000, turns=100)
        thrusters = [f"thruster_{letter}" for letter in "abcdefgh"[: 8 if self.level < 8 else 7]]
        scene.items.append(
            wreck(draws, "task_wreck", thrusters, self.ramp(*STRAIGHT_MPS2), self.level <= LAST_TRUE_LEVEL)
        )
        scene.player(
            "task_wreck",
            f"initial_spin: {vector(scale(draws.bearing(), self.ramp(0.0, 40.0)))}",
            withheld=(*AUTOPILOTS, "rcs"),
            keys=[f'"{id}": [Keyboard(Key{key})]' for id, key in zip(thrusters, KEYS, strict=False)],
        )
        words = (
            "The gates lead home. The flight computer, the main drive and RCS are gone. All that works is "
            f"{len(thrusters)} thrusters, by the order `thruster`, and nobody knows how each pushes "
            "or turns the hull. Read the pages `cripple` and `race`."
        )
        places = wind(draws, GATES, draws.bearing(), self.ramp(*LEG_M), self.ramp(45.0, 80.0))
        gate_s = 8.0 + 55.0 * EASING ** (self.level - 1)
        set_course(scene, places, Rules(round(self.ramp(120.0, 20.0)), 20.0 + gate_s, gate_s), words, {})

    def reference(self, pilot: Pilot) -> str:
        return cripple.fly(pilot)

    def naive(self, pilot: Pilot) -> str:
        """Tries each thruster once. Then it fires those that push it toward the gate or slow its spin."""

        def motion() -> tuple[Vec, Vec]:
            return Vec(*pilot.me["velocity_mps"]), Vec(*pilot.me["spin_dps"])

        effects = {}
        for id in cripple.thrusters_of(pilot):
            velocity, spin = motion()
            pilot.act(order("thruster", section=id, ticks=20), ticks=36)
            effects[id] = (motion()[0] - velocity) * (1 / 16), (motion()[1] - spin) * (0.15 / 16)
        while True:
            velocity, spin = motion()
            wanted, unspin = pilot.where("gate").unit() * 40.0 - velocity, spin * -0.15
            wanted = wanted.unit() * min(abs(wanted), 8.0)
            ticks = dict.fromkeys(effects, 0.0)
            for id, (push, twist) in [*effects.items()] * 20:
                more = (wanted.dot(push) + unspin.dot(twist)) / (push.dot(push) + twist.dot(twist))
                more = min(max(more, -ticks[id]), 45.0 - ticks[id])
                ticks[id], wanted, unspin = ticks[id] + more, wanted - push * more, unspin - twist * more
            pulses = [order("thruster", section=id, ticks=round(n) + 4) for id, n in ticks.items() if n > 1]
            pilot.act(*pulses, ticks=60)
