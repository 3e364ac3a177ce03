"""What the helm's settings do to the body: steering, thrust and the RCS jets."""

from math import fsum, sqrt

from components.body import Body
from components.flight import RCS_BUDGET_MPS, Handling, Helm, Intent
from components.run import TICK_S
from components.trig import exponential, turn_between, turned
from components.vec import ZERO, along, length, limit, rotate, scale, sub
from systems.sim import Sim, System

SPOOL_UP = 1.0 - exponential(-6.0 * TICK_S)
SPOOL_DOWN = 1.0 - exponential(-10.0 * TICK_S)
SPOOLED = 1e-3
SETTLED_RAD = 1e-5
BRAKING_SHARE = 0.9
"""The share of the angular limit with which a turn plans to stop."""
RCS_MPS2 = 49.05
RCS_REST_S = 2.0
RCS_REFILL_MPS2 = 100.0


def steer(body: Body, mover: Body, helm: Helm, handling: Handling) -> None:
    """One tick of `Steering` for one ship. `mover` is its body, or the joined one that carries it."""
    if helm.command != helm.aim:
        gap = turn_between(helm.command, helm.aim)
        reach = handling.turn_rate * TICK_S
        helm.command = helm.aim if length(gap) <= reach else turned(helm.command, limit(gap, reach))
    error = turn_between(body.rotation, helm.command)
    error_rad, spin = length(error), length(mover.spin)
    if error_rad < SETTLED_RAD and spin < SETTLED_RAD and helm.command == helm.aim:
        helm.aim = helm.command = body.rotation
        mover.spin = ZERO
        return
    structure, most = handling.structural_limit, handling.angular_limit
    top = min(sqrt(structure), sqrt(2.0 * BRAKING_SHARE * most * error_rad))
    x, y, z = limit(scale(error, 1.0 / max(handling.lag_s, TICK_S)), top)
    i, j, k = mover.spin
    x, y, z = x - i, y - j, z - k
    if x * i + y * j + z * k >= 0.0:
        # The load of spinning leaves less for turning faster. Slowing down is always allowed.
        load = spin * spin
        most = min(most, sqrt(max(structure * structure - load * load, 0.0)))
    x, y, z = limit((x, y, z), most * TICK_S)
    mover.spin = (i + x, j + y, k + z)


class Steering(System):
    """Turns each hull. Its commanded attitude nears the aim at the turn rate, and the hull follows that."""

    def process(self, sim: Sim) -> None:
        for _, body, helm, handling in sim.query(Body, Helm, Handling):
            if not (handling.steerable and handling.at_helm):
                continue
            mover = sim.mover(body) if body.carrier else body
            if not (helm.command == helm.aim == body.rotation and mover.spin == ZERO):
                steer(body, mover, helm, handling)


def _draw_fuel(helm: Helm, asked_mps: float) -> float:
    """Takes fuel for a push, and returns the share of the push that it pays for."""
    if helm.fuel_mps is None:
        return 1.0
    share = 1.0 if asked_mps <= helm.fuel_mps else helm.fuel_mps / asked_mps
    helm.fuel_mps = max(helm.fuel_mps - asked_mps, 0.0)
    return share


def thrust(body: Body, mover: Body, helm: Helm, handling: Handling, held: list[int]) -> None:
    """One tick of `Thrust` for one ship. `held` are the sections whose buttons are down."""
    groups, is_fed = handling.groups, handling.at_helm and helm.fuel_mps != 0.0
    shares = groups[helm.group if helm.group < len(groups) else -1].shares
    x = y = z = i = j = k = 0.0
    handling.burning = False
    for number, thruster in enumerate(handling.thrusters):
        wanted = 0.0 if not is_fed else 1.0 if thruster.part in held else shares[number] * helm.throttle
        level = thruster.level
        if gap := wanted - level:
            level += gap * (SPOOL_UP if gap >= SPOOLED else SPOOL_DOWN if gap <= -SPOOLED else 1.0)
            thruster.level = level
        if level > 0.0:
            handling.burning = True
            (a, b, c), (d, e, f) = thruster.push, thruster.twist
            x, y, z = x + a * level, y + b * level, z + c * level
            i, j, k = i + d * level, j + e * level, k + f * level
    if not handling.burning:
        return
    push, twist = (x, y, z), (i, j, k)
    if helm.fuel_mps is not None:
        share = _draw_fuel(helm, fsum(length(each.push) * each.level for each in handling.thrusters) * TICK_S)
        push, twist = scale(push, share), scale(twist, share)
    mover.velocity = along(mover.velocity, rotate(body.rotation, push), TICK_S)
    if handling.steerable:
        if length(twist) <= handling.angular_limit:
            return
        twist = sub(twist, limit(twist, handling.angular_limit))
    if twist != ZERO:
        mover.spin = along(mover.spin, rotate(body.rotation, twist), TICK_S)


class Thrust(System):
    """Spools each thruster. Controllers cancel the torque as far as the angular limit."""

    def process(self, sim: Sim) -> None:
        for _, body, intent, helm, handling in sim.query(Body, Intent, Helm, Handling):
            if helm.throttle or handling.burning or intent.held:
                thrust(body, sim.mover(body), helm, handling, intent.held)


def push_on_jets(body: Body, mover: Body, helm: Helm) -> None:
    asked_mps = length(helm.rcs) * RCS_MPS2 * TICK_S
    share = 1.0 if asked_mps <= helm.rcs_budget_mps else helm.rcs_budget_mps / asked_mps
    share *= _draw_fuel(helm, share * asked_mps)
    helm.rcs_budget_mps = max(helm.rcs_budget_mps - asked_mps, 0.0)
    helm.rcs_spent = helm.rcs_spent or helm.rcs_budget_mps == 0.0
    helm.rcs_push, helm.rcs_idle_s = scale(helm.rcs, share), 0.0
    mover.velocity = along(mover.velocity, rotate(body.rotation, helm.rcs_push), RCS_MPS2 * TICK_S)


class Jets(System):
    """Applies RCS thrust through the centre of mass, from a budget that recharges while it is not used."""

    def process(self, sim: Sim) -> None:
        for _, body, helm, handling in sim.query(Body, Helm, Handling):
            if helm.rcs != ZERO and handling.at_helm:
                push_on_jets(body, sim.mover(body), helm)
            elif helm.rcs_budget_mps < RCS_BUDGET_MPS:
                helm.rcs_push = ZERO
                helm.rcs_idle_s += TICK_S
                if helm.rcs_idle_s > RCS_REST_S:
                    helm.rcs_budget_mps = min(helm.rcs_budget_mps + RCS_REFILL_MPS2 * TICK_S, RCS_BUDGET_MPS)
                    helm.rcs_spent = helm.rcs_spent and helm.rcs_budget_mps < RCS_BUDGET_MPS / 2.0
