"""Commands that read ships. Every command finds a ship here, so that none can see through fog."""

from collections.abc import Sequence

from components.body import Body, Identity
from components.ship import Cargo, Hull, Ship
from components.text import counted
from components.vec import length
from components.weapons import Mount, Weapons
from engine.perception import perceive
from engine.perception.facts import Contact, Kind
from engine.screens.shell.registry import READONLY, Argument, Call, Refused, Reply, command, unknown
from systems.hulls.measure import health, live_sections
from systems.seats import Seat
from systems.ship.sides import allegiance
from systems.sim import Sim


def _sensed_ships(call: Call) -> list[Contact]:
    vessel = perceive(call.sim, call.seat.number).vessel
    return [each for each in vessel.traffic if each.kind is Kind.SHIP] if vessel else []


def ships_by_id(call: Call) -> dict[str, int]:
    """The ships that the call may speak of. Under fog, one whose id is not earned is `#<number>`."""
    if not call.fogged:
        return {identity.id: serial for serial, identity, _ in call.sim.query(Identity, Ship)}
    own = {call.sim.of(ship, Identity).id: ship for ship in call.seat.ships}
    return {each.id or f"#{each.number}": each.serial for each in _sensed_ships(call)} | own


def _unearned(call: Call) -> dict[int, Contact]:
    """The sensed ships of which the call may tell no more than the radar does, by serial."""
    return {each.serial: each for each in _sensed_ships(call) if each.id is None} if call.fogged else {}


def find_ship(call: Call, id: str) -> int:
    """A ship whose insides the call may read."""
    ships = ships_by_id(call)
    if id not in ships:
        raise unknown("ship", id, ships)
    if call.restricted_by and ships[id] not in call.seat.ships:
        raise Refused(f"{call.restricted_by} does not show the insides of other ships")
    if contact := _unearned(call).get(ships[id]):
        raise Refused(f"{contact.label} has not been locked, so nothing is known of it")
    return ships[id]


def sections_by_id(sim: Sim, ship: int) -> dict[str, int]:
    hull = sim.of(ship, Hull)
    blueprint = sim.blueprint(hull.design)
    return {blueprint.design.sections[part].id: part for part in live_sections(hull, blueprint)}


def find_section(sim: Sim, ship: int, id: str) -> int:
    sections = sections_by_id(sim, ship)
    if id not in sections:
        raise unknown("section", id, sections)
    return sections[id]


def live_mounts(sim: Sim, ship: int) -> list[Mount]:
    return [mount for mount in sim.of(ship, Weapons).mounts if sim.of(ship, Hull).hp[mount.part] > 0.0]


def _section_ids(call: Call, before: Sequence[str]) -> list[str]:
    return list(sections_by_id(call.sim, find_ship(call, before[0])))


SHIP = Argument("ship", lambda call, _: ships_by_id(call))
SECTION = Argument("section", _section_ids)


def summary(seat: Seat, serial: int) -> str:
    """A ship's allegiance, relative to the seat, and its health."""
    sim = seat.sim
    ship, hull = sim.of(serial, Ship), sim.of(serial, Hull)
    blueprint = sim.blueprint(hull.design)
    facts = [
        allegiance(seat, ship.side) or "no side",
        f"health {health(hull, blueprint):.0f}/{blueprint.built_health:.0f}",
    ]
    return ", ".join(facts + ["neutralized"] * ship.neutralized)


def _section_row(sim: Sim, ship: int, part: int) -> str:
    hull = sim.of(ship, Hull)
    blueprint = sim.blueprint(hull.design)
    section, ammo = blueprint.design.sections[part], ""
    for mount in sim.of(ship, Weapons).mounts:
        if mount.part == part:
            limited = mount.magazine if mount.magazine and not mount.magazine.suspended else None
            ammo = f"  ammo {limited.rounds}/{limited.capacity}" if limited else "  ammo unlimited"
    hp = f"{hull.hp[part]:.0f}/{blueprint.parts[part].full_hp:.0f}"
    return f"{section.id:<24} {type(section.kind).__name__:<11} health {hp}{ammo}"


@command("ships", READONLY, "List the ships")
def list_ships(call: Call) -> Reply:
    unearned = _unearned(call)
    rows = [
        f"  {id:<24} {unearned[ship].relation if ship in unearned else summary(call.seat, ship)}"
        for id, ship in sorted(ships_by_id(call).items())
    ]
    return Reply(counted(len(rows), "ship"), rows)


@command("ship", READONLY, "A ship's side, health, hold and magazines", SHIP._replace(name="id"))
def show_ship(call: Call, id: str) -> Reply:
    sim, ship = call.sim, find_ship(call, id)
    cargo, detail = sim.of(ship, Cargo), f"{id}: {summary(call.seat, ship)}"
    stacks = [f"{count} {item}" for item, count in cargo.items.items()]
    rows = [
        detail,
        f"name {sim.of(ship, Identity).name}",
        f"controller {sim.of(ship, Ship).pilot}",
        f"speed {length(sim.of(ship, Body).velocity):.1f} m/s",
        f"hold {', '.join([f'{cargo.credits} credits', *stacks])}",
    ]
    return Reply(detail, rows + [_section_row(sim, ship, mount.part) for mount in live_mounts(sim, ship)])


@command("sections", READONLY, "List a ship's sections", SHIP)
def list_sections(call: Call, id: str) -> Reply:
    sim, ship = call.sim, find_ship(call, id)
    rows = [_section_row(sim, ship, part) for _, part in sorted(sections_by_id(sim, ship).items())]
    return Reply(f"{id}: {counted(len(rows), 'section')}", rows)


@command("section", READONLY, "One section's health and magazine", SHIP, SECTION)
def show_section(call: Call, id: str, section_id: str) -> Reply:
    sim, ship = call.sim, find_ship(call, id)
    part = find_section(sim, ship, section_id)
    row, base = _section_row(sim, ship, part), sim.blueprint_of(ship).design.sections[part].base
    return Reply(" ".join(row.split()), [row, *filter(None, (base.name, base.description))])
