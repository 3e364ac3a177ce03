"""What the world remembers of the sectors that are not loaded: only how they differ from their seed.

A thing that differs is frozen whole, and thaws under its old serial. The seed makes the rest again.
"""

from hashlib import blake2b

from components.ai import Mind, Mode
from components.body import Body, Free, Identity, Lifetime
from components.codec import decode_entity, encode_entity
from components.flight import Autopilot
from components.scenery import Rock
from components.sectors import Frozen, Memory, Native, Sector
from components.sensors import Radar
from components.ship import LONG_AGO, Hull, Ship
from components.vec import ZERO
from components.world import NOBODY
from systems.sectors.grid import sector_id, sector_of
from systems.sim import Sim


def _digest(memory: Memory, change: bytes) -> None:
    memory.digest = blake2b(memory.digest.encode() + change, digest_size=16).hexdigest()


def visit(sim: Sim, sector: Sector) -> None:
    """From now on, all that moves in this sector is kept where it is left."""
    memory, id = sim.one(Memory), sector_id(sector)
    if id not in memory.visited:
        memory.visited[id] = None
        _digest(memory, id.encode())


def note_taken(sim: Sim, gone: int) -> None:
    """Keeps the seed from making again a thing of its own that is about to leave the world."""
    if sim.get(gone, Native) is not None:
        memory, id = sim.one(Memory), sim.of(gone, Identity).id
        memory.taken[id] = None
        _digest(memory, id.encode())


def _is_at_home(id: str, sector: Sector) -> bool:
    return id.split("_")[1:4] == [*map(str, sector)]


def has_changed(sim: Sim, serial: int) -> bool:
    """Whether more has befallen a thing than its own drift, orbit or patrol."""
    native, body = sim.get(serial, Native), sim.of(serial, Body)
    if native is None or native.changed:
        return True
    if not _is_at_home(sim.of(serial, Identity).id, sector_of(body.position)):
        return True
    if rock := sim.get(serial, Rock):
        return bool(rock.slots.size or rock.craters) or body.spin != ZERO
    ship = sim.get(serial, Ship)
    return ship is not None and ship.hit_tick != LONG_AGO


def _may_have_moved(sim: Sim, serial: int) -> bool:
    free = sim.get(serial, Free)
    return bool(sim.get(serial, Ship) or (free and free.bed) or sim.of(serial, Body).velocity != ZERO)


def _let_go(component: object) -> None:
    """Drops what a component holds of other entities, which may be gone when it thaws."""
    match component:
        case Free():
            component.well, component.pull, component.bed = NOBODY, ZERO, NOBODY
        case Mind():
            component.target, component.mode = NOBODY, Mode.ROUTINE
        case Radar():
            component.search = component.travel = component.combat = component.fine_part = None
        case Autopilot() if component.course and (component.course.target or component.course.ground):
            component.course = None
        case Native():
            component.changed = True


def unload(sim: Sim, serial: int) -> None:
    """Takes a thing out of the world, and freezes it unless the seed can make it again or it would expire."""
    memory, id = sim.one(Memory), sector_id(sector_of(sim.of(serial, Body).position))
    differs = has_changed(sim, serial) or (id in memory.visited and _may_have_moved(sim, serial))
    if not differs or sim.get(serial, Lifetime) is not None:
        sim.remove(serial, Native)
        sim.retire(serial)
        return
    components, hull, identity = sim.components_of(serial), sim.get(serial, Hull), sim.of(serial, Identity)
    sim.retire(serial)
    for each in components:
        _let_go(each)
    frozen = Frozen(serial, hull.design if hull else None, encode_entity(components), identity.id)
    memory.frozen.setdefault(id, []).append(frozen)
    _digest(memory, frozen.components)


def forget(sim: Sim, id: str) -> None:
    """Drops a frozen thing for good."""
    memory = sim.one(Memory)
    for sector, things in list(memory.frozen.items()):
        if left := [each for each in things if each.id != id]:
            memory.frozen[sector] = left
        else:
            del memory.frozen[sector]
    _digest(memory, id.encode())


def is_waiting(sim: Sim, sector: Sector) -> bool:
    """Whether anything of this sector is frozen."""
    return sector_id(sector) in sim.one(Memory).frozen


def thaw_one(sim: Sim, sector: Sector) -> int:
    """Puts back the last thing that was frozen in a sector. Returns its serial, or `NOBODY` if none is."""
    memory, id = sim.one(Memory), sector_id(sector)
    if id not in memory.frozen:
        return NOBODY
    frozen = memory.frozen[id].pop()
    if not memory.frozen[id]:
        del memory.frozen[id]
    _digest(memory, str(frozen.serial).encode())
    sim.restore(frozen.serial, *decode_entity(frozen.components))
    return frozen.serial
