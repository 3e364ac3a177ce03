"""Commands that read ships. Every command finds a ship here, so that a discreet call earns nothing."""

from collections.abc import Sequence

from components.body import Body, Identity
from components.ship import Cargo, Hull, Ship
from components.vec import length
from components.weapons import Mount, Weapons
from engine.core.naming import Kind, is_known, label_of, relation_of
from engine.screens.contacts import sensed
from engine.screens.shell.registry import READONLY, Argument, Call, Refusal, Reply, command, counted, unknown
from systems.hulls.measure import health, live_sections
from systems.sim import Sim


def _hidden(call: Call, ship: int) -> bool:
    return call.discreet and not is_known(call.sim, ship)


def ships_by_id(call: Call) -> dict[str, int]:
    sim = call.sim
    seen = sensed(sim) if call.discreet else []
    return {
        f"#{serial}" if _hidden(call, serial) else identity.id: serial
        for serial, identity, _ in sim.query(Identity, Ship)
        if not _hidden(call, serial) or serial in seen
    }


def find_ship(call: Call, id: str) -> int:
    ships = ships_by_id(call)
    if id not in ships:
        raise unknown("ship", id, ships)
    if call.game.one_attempt and ships[id] != call.seat.ship:
        raise Refusal("a task does not show the insides of other ships")
    if _hidden(call, ships[id]):
        raise Refusal(
            f"{label_of(call.sim, ships[id], Kind.SHIP)} has not been locked, so nothing is known of it"
        )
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


def standing(sim: Sim, serial: int) -> str:
    ship, hull = sim.of(serial, Ship), sim.of(serial, Hull)
    blueprint = sim.blueprint(hull.design)
    facts = [ship.side or "no side", f"health {health(hull, blueprint):.0f}/{blueprint.built_health:.0f}"]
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
    sim = call.sim
    rows = [
        f"  {id:<24} {relation_of(sim, ship) if _hidden(call, ship) else standing(sim, ship)}"
        for id, ship in sorted(ships_by_id(call).items())
    ]
    return Reply(counted(len(rows), "ship"), rows)


@command("ship", READONLY, "A ship's side, health, hold and magazines", SHIP._replace(name="id"))
def show_ship(call: Call, id: str) -> Reply:
    sim, ship = call.sim, find_ship(call, id)
    cargo, detail = sim.of(ship, Cargo), f"{id}: {standing(sim, ship)}"
    stacks = [f"{count} {item.value}" for item, count in cargo.items.items()]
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
