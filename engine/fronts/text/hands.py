"""Turns what the verbs have queued into the keys and mouse motion of one tick."""

from collections.abc import Callable, Iterator

from components.controls import Controls
from components.flight import Autopilot
from components.sensors import Radar
from components.ship import Hull
from components.trig import DEGREE, turn
from components.vec import FORWARD, compose, rotate
from components.weapons import Weapons
from engine.core.inputs import Aim, Button, Input, Key, Wheel
from engine.core.wires import RADAR_HOLD, SECTION_PREFIX, WIRES, keys_of
from engine.fronts.text.bearings import AXES, facing_swing, swing_onto
from engine.fronts.text.errands import is_errand, run_errand
from engine.fronts.text.seat import Queue
from engine.perception import perceive
from engine.perception.vessel import Vessel
from systems.combat.radar import HOLD_TICKS
from systems.orders.controls import RADIANS_PER_PIXEL, RCS_PER_NOTCH, RCS_PER_PIXEL
from systems.seats import Seat
from systems.sim import Sim

DRIVE, JETS, JET_AXIS = "flight.main_drive", "flight.rcs_modifier", "flight.rcs_aim"
STANCE, FREE_LOOK, MOUSE = "targeting.combat_stance", "camera.free_look", "camera.camera_rotate"
DOWN, UP, FLICK = "down", "up", "flick"
FULL_PX, FULL_NOTCHES = 2.0 / RCS_PER_PIXEL, 2.0 / RCS_PER_NOTCH
PUSHES: dict[str, Input] = {
    AXES[0][0]: Aim(JET_AXIS, (FULL_PX, 0.0)),
    AXES[0][1]: Aim(JET_AXIS, (-FULL_PX, 0.0)),
    AXES[1][0]: Wheel(FULL_NOTCHES),
    AXES[1][1]: Wheel(-FULL_NOTCHES),
    AXES[2][0]: Aim(JET_AXIS, (0.0, FULL_PX)),
    AXES[2][1]: Aim(JET_AXIS, (0.0, -FULL_PX)),
}
NO_SWING = (0.0, 0.0)
MOST_SWING_DEG = 1e9


def _key(sim: Sim, wire: str) -> str | None:
    if wire in WIRES:
        return keys_of(Seat(sim, 0), WIRES[wire])[0]
    sections = sim.blueprint(sim.of(sim.player, Hull).design).design.sections
    bound = Seat(sim, 0).keys.items()
    return next((keys[0] for part, keys in bound if SECTION_PREFIX + sections[part].id == wire), None)


def is_down(sim: Sim, wire: str) -> bool:
    down = sim.one(Controls).down
    return bool(down) and _key(sim, wire) in down


def is_beaming(sim: Sim, vessel: Vessel) -> bool:
    return any(is_down(sim, SECTION_PREFIX + beam.id) for beam in vessel.freight.beams)


def will_be_down(sim: Sim, queue: Queue, wire: str) -> bool:
    """Once what is queued has been done."""
    return queue.moves[wire][-1] == DOWN if wire in queue.moves else is_down(sim, wire)


def hold(sim: Sim, queue: Queue, wire: str, down: bool) -> None:
    if will_be_down(sim, queue, wire) != down:
        queue.moves.setdefault(wire, []).append(DOWN if down else UP)


def is_workable(sim: Sim, queue: Queue) -> bool:
    """Whether the verbs could have queued this. One that comes out of a save may hold anything."""
    return (
        all(queue.moves.values())
        and all(direction in PUSHES for direction, _ in queue.jets)
        and all(abs(angle) <= MOST_SWING_DEG for angle in queue.swing_deg)
        and all(is_errand(sim, errand) for errand in queue.errands)
    )


def let_go(sim: Sim) -> list[Input]:
    return [Key(key, down=False) for key in sim.one(Controls).down]


def _moves(sim: Sim, queue: Queue) -> Iterator[Input]:
    search = sim.of(sim.player, Radar).search
    for wire, moves in list(queue.moves.items()):
        # Let go any sooner, the radar's key would count as a tap and drop a lock.
        if wire == RADAR_HOLD and search and search.ticks < HOLD_TICKS and is_down(sim, wire):
            continue
        move = moves.pop(0)
        if not moves:
            del queue.moves[wire]
        if move != UP:
            yield Button(wire)
        if move != DOWN:
            yield Button(wire, down=False)


def _triggers(sim: Sim, queue: Queue) -> Iterator[Input]:
    """A press counts only if the weapons were hot in the tick before, and stay so in this one."""
    staying = is_down(sim, STANCE) or sim.of(sim.player, Radar).combat
    if queue.triggers and staying and sim.of(sim.player, Weapons).hot:
        mounts, queue.triggers = queue.triggers, []
        yield from (Button(SECTION_PREFIX + mount, down=False) for mount in mounts)
        yield from (Button(SECTION_PREFIX + mount) for mount in mounts)


def _swing(sim: Sim, queue: Queue) -> Iterator[Input]:
    vessel, (right, up) = perceive(sim, 0).vessel, queue.swing_deg
    facing, queue.facing, queue.swing_deg = queue.facing, "", NO_SWING
    if facing and vessel:
        looking = is_down(sim, STANCE) or is_down(sim, FREE_LOOK)
        attitude = vessel.flight.look if looking else vessel.flight.aim
        swing = facing_swing(vessel, attitude, facing) or NO_SWING
        if (right, up) != NO_SWING:
            # What was typed after `face` is measured from where that leaves the aim.
            faced = compose(attitude, turn((swing[1] * DEGREE, -swing[0] * DEGREE, 0.0)))
            beyond = compose(faced, turn((up * DEGREE, -right * DEGREE, 0.0)))
            swing = swing_onto(attitude, rotate(beyond, FORWARD))
        right, up = swing
    yield Aim(MOUSE, (right * DEGREE / RADIANS_PER_PIXEL, -up * DEGREE / RADIANS_PER_PIXEL))


def _jets(sim: Sim, queue: Queue, *, swinging: bool) -> Iterator[Input]:
    """The jets' key freezes the aim, so a swing goes first."""
    if queue.jets and not swinging:
        direction, ticks = queue.jets[0]
        queue.jets[:1] = [(direction, ticks - 1)] if ticks > 1 else []
        yield from (Button(JETS), PUSHES[direction])
    elif is_down(sim, JETS):
        yield Button(JETS, down=False)


def inputs(sim: Sim, queue: Queue, tell: Callable[[str], None]) -> Iterator[Input]:
    """Each input is applied before the next is made, so the keys and the screens can be seen to answer."""
    queue.typed = []
    taps, queue.taps = queue.taps, []
    for wire in taps:
        yield from (Button(wire), Button(wire, down=False))
    if not sim.player:
        return
    while queue.errands:
        yield from run_errand(sim, queue.errands.pop(0), tell)
    if queue.moves:
        yield from _moves(sim, queue)
    yield from _triggers(sim, queue)
    # An autopilot that lets go resets the aim, and a key that has yet to move decides what swings.
    cancelling = sim.of(sim.player, Autopilot).course and (taps or is_down(sim, DRIVE) or is_down(sim, JETS))
    ready = not (cancelling or STANCE in queue.moves or FREE_LOOK in queue.moves)
    if swinging := ready and (bool(queue.facing) or queue.swing_deg != NO_SWING):
        swinging = not (queue.jets and sim.of(sim.player, Autopilot).course)
    yield from _jets(sim, queue, swinging=swinging)
    if swinging:
        yield from _swing(sim, queue)
