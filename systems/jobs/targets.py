"""The ships that a job brings into the world when it is accepted, and takes out when it ends."""

from components.ai import Mind
from components.body import Body, Solid
from components.items import PDC_ROUND
from components.jobs import Errand, Posting
from components.mission import Story
from components.rng import Rng
from components.sectors import Native, OpenWorld
from components.ship import Ship
from components.vec import FORWARD, Vec, along, arc, distance, square_to, sub, unit
from content.defs.objects import ObjectBase
from content.defs.ships import AI, Allegiance, DesignPrototype, Spaceship, Unpiloted
from systems.lifecycle.spawn import spawn_object
from systems.seats import Seat
from systems.sectors.derelicts import abandon
from systems.sectors.draws import proper_name
from systems.sectors.memory import forget
from systems.sectors.ships import CIVILIAN, INDUSTRIAL, LEASH_M, SCAVENGER
from systems.sim import Sim

AMBUSH_SHARE, AMBUSH_ASIDE_M, AMBUSH_M = 0.75, 2500.0, 3000.0
BERTH_M = 300.0
HOSTILE_DESIGN = "outlaw_skiff"
"""It has one slow turret, so that an armed start role outguns it."""
STANDOFF_M = 500.0
"""Near enough that it cannot dodge what is fired back."""
ROUNDS = {PDC_ROUND: 500}
"""What a hostile carries for its turrets."""


def _free_spot(sim: Sim, at: Vec, rng: Rng) -> Vec:
    """The point, or one near it if something has come there since the job was posted."""
    way = rng.direction()
    while any(distance(at, body.position) < body.radius_m + BERTH_M for _, body, _ in sim.query(Body, Solid)):
        at = along(at, way, BERTH_M)
    return at


def _spawn(sim: Sim, rng: Rng, posting: Posting, what: str, at: Vec, ship: Spaceship) -> int:
    id = f"job_{posting.id.removeprefix('station_').replace('#', '_').replace('.', '_')}_{len(posting.ships)}"
    facing = arc(FORWARD, unit(sub(posting.place, posting.station_position)))
    base = ObjectBase(id, f"{proper_name(rng)} {what}", _free_spot(sim, at, rng), facing)
    posting.ships.append(id)
    if serial := spawn_object(sim, base, ship):
        sim.add(serial, Native(changed=True))
    return serial


def _hostile(engage_range_m: float) -> Spaceship:
    pilot = AI(engage_range=engage_range_m, leash=LEASH_M, engage_delay=1.0, standoff_clearance=STANDOFF_M)
    return Spaceship(DesignPrototype(HOSTILE_DESIGN), pilot, Allegiance.ENEMY, inventory=ROUNDS)


def _lay_ambush(sim: Sim, rng: Rng, posting: Posting, destination: Vec) -> None:
    leg = sub(destination, posting.place)
    aside = square_to(rng.direction(), unit(leg))
    lair = along(along(posting.place, leg, AMBUSH_SHARE), aside, AMBUSH_ASIDE_M)
    for number in range(posting.hostiles):
        at = along(lair, unit(leg), 2.0 * BERTH_M * number)
        _spawn(sim, rng, posting, "raider", at, _hostile(AMBUSH_M))


def bring_targets(seat: Seat, posting: Posting) -> None:
    """Spawns what the job is about, and marks it for the seat, which then senses it at any range."""
    sim, at = seat.sim, posting.place
    rng = Rng.stream(sim.one(OpenWorld).seed or 0, f"{posting.id} ships")
    match posting.kind:
        case Errand.PROCURE:
            return
        case Errand.RECOVER:
            goods = {posting.item or "": posting.count}
            wreck = Spaceship(DesignPrototype(SCAVENGER.design), Unpiloted(), inventory=goods, lootable=True)
            if target := _spawn(sim, rng, posting, "wreck", at, wreck):
                abandon(sim, target, rng)
        case Errand.ESCORT:
            hauler = Spaceship(DesignPrototype(INDUSTRIAL.design), AI(), Allegiance.PLAYER)
            if target := _spawn(sim, rng, posting, "hauler", at, hauler):
                sim.of(target, Mind).ordered = True
            _lay_ambush(sim, rng, posting, posting.destination or at)
        case Errand.DISTRESS:
            caller = Spaceship(DesignPrototype(CIVILIAN.design), AI(), Allegiance.NEUTRAL)
            target = _spawn(sim, rng, posting, "caller", at, caller)
        case Errand.NEUTRALIZE:
            target = _spawn(sim, rng, posting, "outlaw", at, _hostile(AI().engage_range))
    if target:
        seat.one(Story).markers[target] = f"{posting.kind} job"
        seat.learn(target)


def unmark(seat: Seat, posting: Posting) -> None:
    for id in posting.ships[:1]:
        seat.one(Story).markers.pop(seat.sim.find(id), None)


def dismiss_targets(seat: Seat, posting: Posting) -> None:
    """The job's ships leave. Those that are beaten or docked stay, as does the wreck of a done Recover."""
    sim = seat.sim
    unmark(seat, posting)
    for id in posting.ships:
        if not (serial := sim.find(id)):
            forget(sim, id)
            continue
        is_earned = posting.done if posting.kind is Errand.RECOVER else sim.of(serial, Ship).neutralized
        if not (is_earned or sim.of(serial, Body).carrier):
            sim.retire(serial)
