"""The yard: rebuilding, swapping, adding and deleting sections.

Each piece of work is first planned, which changes nothing and may be a refusal, and then done.
"""

from functools import lru_cache
from itertools import count
from math import fsum
from typing import NamedTuple

from components.cargo import CargoGear, Stacks
from components.refusals import Reason, Refusal
from components.ship import Cargo, Hull
from content.defs import sections as kinds
from content.defs.items import mass_g
from content.defs.stations import Service
from content.design import MOST_SECTIONS, ResolvedDesign, ResolvedSection
from content.errors import quote, suggest
from content.recipes import recipe_of, strip_parts
from content.refits import Change, base_key, changed_key, design_of, placed
from systems.cargo.access import charge, purse_refusal, service_refusal
from systems.cargo.prices import ask_cr, owns
from systems.flight.docking import joint_of, partner_of
from systems.hulls.blueprint import Blueprint
from systems.ship.handling import FORCE_PER_MAGNITUDE
from systems.ship.hold import kilograms, stow, take
from systems.ship.purse import Cause, pay
from systems.sim import Sim
from systems.stations.holdings import builds_of
from systems.stations.placing import Layout, Place, Socket, places, same_footprint
from systems.stations.reshaping import reshape

LEAST_THRUST_MPS2 = 10.0
LEAST_TORQUE_PER_MASS = 40.0
"""Both count the sections' mass, without the skin."""
MOST_REMEMBERED = 256


class Bill(NamedTuple):
    """A recipe's parts come from the hold, and then from the station's stock."""

    labour_cr: int
    parts_cr: int
    used: Stacks
    bought: Stacks
    lacking: Stacks

    @property
    def price_cr(self) -> int:
        return self.labour_cr + self.parts_cr


class Work(NamedTuple):
    design: str
    section: ResolvedSection
    """As it will be; or, for a deletion, as it was."""
    bill: Bill | None = None
    returns: Stacks | None = None
    place: Place | None = None


def bill_for(sim: Sim, ship: int, base: kinds.SectionBase, kind: kinds.SectionKind) -> Bill:
    recipe, host = recipe_of(base, kind), partner_of(sim, ship)
    hold, stock = sim.of(ship, Cargo).items, sim.of(host, Cargo).items
    used = {item: min(need, hold.get(item, 0)) for item, need in recipe.parts.items()}
    short = {item: need - used[item] for item, need in recipe.parts.items() if need > used[item]}
    lacking = {item: need - stock.get(item, 0) for item, need in short.items() if need > stock.get(item, 0)}
    parts_cr = int(fsum(ask_cr(sim, host, item, need, ship) for item, need in short.items()))
    return Bill(recipe.credits, parts_cr, {item: n for item, n in used.items() if n}, short, lacking)


def bill_refusal(sim: Sim, ship: int, bill: Bill) -> Refusal | None:
    if bill.lacking:
        lacking = " and ".join(f"{need} more {item}" for item, need in bill.lacking.items())
        return Refusal(Reason.NO_STOCK, f"it needs {lacking} than your hold and the station have")
    return purse_refusal(sim, ship, bill.price_cr)


def _builds_refusal(sim: Sim, ship: int, part: str | None) -> Refusal | None:
    builds = builds_of(sim, partner_of(sim, ship))
    if part in builds:
        return None
    if part is None:
        return Refusal(Reason.NO_SERVICE, "the station does not build that one-off section")
    hint = (
        "" if part in sim.catalog.sections else f"; {suggest(part, builds, 'it builds ' + ', '.join(builds))}"
    )
    return Refusal(Reason.NO_SERVICE, f"the station does not build {quote(part)}{hint}")


def _find(sim: Sim, ship: int, section: str, *, alive: bool) -> int | Refusal:
    ids = [each.id for each in sim.blueprint_of(ship).design.sections]
    if section not in ids:
        return Refusal(
            Reason.NOT_FITTED, f"the ship has no section {quote(section)}; {suggest(section, ids)}"
        )
    part = ids.index(section)
    if bool(sim.of(ship, Hull).hp[part]) == alive:
        return part
    if alive:
        return Refusal(Reason.DESTROYED, f"{quote(section)} has been destroyed; rebuild it first")
    return Refusal(Reason.NOT_NEEDED, f"{quote(section)} has not been lost")


def live_sections_of(sim: Sim, ship: int) -> list[ResolvedSection]:
    sections, hp = sim.blueprint_of(ship).design.sections, sim.of(ship, Hull).hp
    return [section for part, section in enumerate(sections) if hp[part]]


def _powers(sections: list[ResolvedSection]) -> tuple[float, float]:
    """The thrust and the torque for each unit of mass."""
    mass = fsum(each.base.collider.volume for each in sections)
    thrust = fsum(each.kind.magnitude for each in sections if isinstance(each.kind, kinds.Thruster))
    torque = fsum(each.kind.max_torque for each in sections if isinstance(each.kind, kinds.Controller))
    return FORCE_PER_MAGNITUDE * thrust / mass, torque / mass


def _handling_refusal(before: list[ResolvedSection], after: list[ResolvedSection]) -> Refusal | None:
    """A ship that is already below a limit may have any work that takes it no lower."""
    (had_thrust, had_torque), (thrust, torque) = _powers(before), _powers(after)
    if thrust < min(had_thrust, LEAST_THRUST_MPS2):
        return Refusal(Reason.UNSOUND, "it would leave too little thrust for the mass; add a drive first")
    if torque < min(had_torque, LEAST_TORQUE_PER_MASS):
        return Refusal(Reason.UNSOUND, "it would leave too few controllers for the mass; add one first")
    return None


def _is_one_piece(design: ResolvedDesign, live: list[ResolvedSection]) -> bool:
    unreached = {section.id for section in live}
    links: dict[str, list[str]] = {section.id: [] for section in design.sections}
    for a, b in design.mates:
        links[design.sections[a].id].append(design.sections[b].id)
        links[design.sections[b].id].append(design.sections[a].id)
    piece = [live[0].id]
    unreached.remove(piece[0])
    for id in piece:
        for mate in links[id]:
            if mate in unreached:
                unreached.remove(mate)
                piece.append(mate)
    return not unreached


def _change_refusal(sim: Sim, ship: int, key: str, after: list[ResolvedSection]) -> Refusal | None:
    """Why the ship would not be sound with this design and these live sections."""
    design = design_of(sim.catalog, key)
    if not _is_one_piece(design, after):
        return Refusal(Reason.UNSOUND, "it would split the ship")
    built_hp = fsum(section.base.health for section in design.sections)
    hp = dict(
        zip((each.id for each in sim.blueprint_of(ship).design.sections), sim.of(ship, Hull).hp, strict=False)
    )
    left_hp = fsum(min(hp.get(each.id, each.base.health), each.base.health) for each in after)
    if left_hp < design.integrity.collapse_threshold * built_hp:
        return Refusal(Reason.UNSOUND, "the ship is too damaged to bear it; repair or rebuild first")
    return _handling_refusal(live_sections_of(sim, ship), after)


def _billed(
    sim: Sim, ship: int, key: str, section: ResolvedSection, place: Place | None = None
) -> Work | Refusal:
    bill = bill_for(sim, ship, section.base, section.kind)
    return bill_refusal(sim, ship, bill) or Work(key, section, bill, place=place)


def plan_rebuild(sim: Sim, ship: int, section: str) -> Work | Refusal:
    part = service_refusal(sim, ship, Service.REBUILD) or _find(sim, ship, section, alive=False)
    if isinstance(part, Refusal):
        return part
    hull, blueprint = sim.of(ship, Hull), sim.blueprint_of(ship)
    lost = blueprint.design.sections[part]
    if refusal := _builds_refusal(sim, ship, lost.prototype):
        return refusal
    if not any(hull.hp[mate] for mate in blueprint.links[part]):
        return Refusal(Reason.UNSOUND, "no live section is next to it; rebuild one of those first")
    return _billed(sim, ship, hull.design, lost)


def plan_swap(sim: Sim, ship: int, section: str, prototype: str) -> Work | Refusal:
    refusal = service_refusal(sim, ship, Service.REFIT) or _builds_refusal(sim, ship, prototype)
    part = refusal or _find(sim, ship, section, alive=True)
    if isinstance(part, Refusal):
        return part
    old = sim.blueprint_of(ship).design.sections[part]
    change = Change(old.id, prototype, old.position, old.rotation)
    new = placed(sim.catalog, change)
    if new == old:
        return Refusal(Reason.NOT_NEEDED, f"{quote(section)} is a {prototype} already")
    if not same_footprint(old, new):
        return Refusal(Reason.UNSOUND, f"{prototype} is not of the kind and size of {quote(section)}")
    key = changed_key(sim.catalog, sim.of(ship, Hull).design, change)
    after = [new if each is old else each for each in live_sections_of(sim, ship)]
    return _change_refusal(sim, ship, key, after) or _billed(sim, ship, key, new)


class _Found(dict[tuple[object, ...], Place | str]):
    """The place that a search gave, or why there is none, by all that the search depends on."""


def _new_id(sim: Sim, ship: int, prototype: str) -> str:
    hull = sim.of(ship, Hull)
    designs = (sim.blueprint(hull.design).design, sim.catalog.design(base_key(hull.design)))
    taken = {section.id for design in designs for section in design.sections}
    names = (f"{prototype.removesuffix('_section')}_{number}" for number in count(1))
    return next(name for name in names if name not in taken)


@lru_cache(maxsize=2)
def _layout(blueprint: Blueprint, hosts: tuple[int, ...]) -> tuple[Layout, list[Socket]]:
    layout = Layout(blueprint.design.sections)
    return layout, layout.sockets(hosts)


def _search(sim: Sim, ship: int, prototype: str, hosts: list[int], socket: str | None) -> Place | str:
    layout, sockets = _layout(sim.blueprint_of(ship), tuple(hosts))
    chosen = [each for each in sockets if socket in (None, each.id)]
    if not chosen:
        return (
            f"the free sockets are {', '.join(each.id for each in sockets)}"
            if sockets
            else "no socket is free"
        )
    fault, tried = None, set()
    for place in places(placed(sim.catalog, Change(_new_id(sim, ship, prototype), prototype)), chosen):
        if (pose := (place.section.position, place.section.rotation)) not in tried:
            tried.add(pose)
            if (why := layout.fault(place.section)) is None:
                return place
            fault = fault or why
    return fault or "none of its link points faces a free socket"


def find_place(
    sim: Sim, ship: int, prototype: str, at: str | None = None, socket: str | None = None
) -> Place | Refusal:
    """The first sound place for a part: anywhere, on one section, or on one socket of that."""
    hull = sim.of(ship, Hull)
    hosts = [part for part in range(sim.blueprint(hull.design).section_count) if hull.hp[part]]
    if at is not None:
        if isinstance(host := _find(sim, ship, at, alive=True), Refusal):
            return host
        hosts = [host]
    elif socket is not None:
        return Refusal(Reason.BAD_ORDER, "`socket` needs `at`, the section that has it")
    known, asked = sim.cached(_Found), (hull.design, prototype, socket, *hosts)
    if asked not in known:
        if len(known) >= MOST_REMEMBERED:
            known.clear()
        known[asked] = _search(sim, ship, prototype, hosts, socket)
    if isinstance(place := known[asked], Place):
        return place
    return Refusal(
        Reason.NO_PLACE, f"it does not fit on {at}: {place}" if at else "it fits nowhere on the ship"
    )


def add_refusal(sim: Sim, ship: int, place: Place) -> Refusal | None:
    """Why the ship could not bear a part that fits."""
    if sim.blueprint_of(ship).section_count >= MOST_SECTIONS:
        return Refusal(Reason.TOO_MANY, f"a ship may have at most {MOST_SECTIONS} sections")
    live = live_sections_of(sim, ship)
    return _handling_refusal(live, [*live, place.section])


def plan_add(sim: Sim, ship: int, prototype: str, at: str | None, socket: str | None) -> Work | Refusal:
    refusal = service_refusal(sim, ship, Service.REFIT) or _builds_refusal(sim, ship, prototype)
    place = refusal or find_place(sim, ship, prototype, at, socket)
    if isinstance(place, Refusal):
        return place
    new = place.section
    key = changed_key(
        sim.catalog, sim.of(ship, Hull).design, Change(new.id, prototype, new.position, new.rotation)
    )
    return add_refusal(sim, ship, place) or _billed(sim, ship, key, new, place)


def waiting_canisters_refusal(sim: Sim, ship: int) -> Refusal | None:
    gear = sim.get(ship, CargoGear)
    waiting = gear is not None and any(intake.queue for intake in gear.intakes)
    return Refusal(Reason.NO_ROOM, "canisters are waiting to leave an intake; undock to let them go").unless(
        not waiting
    )


def plan_delete(sim: Sim, ship: int, section: str) -> Work | Refusal:
    part = service_refusal(sim, ship, Service.REFIT) or _find(sim, ship, section, alive=True)
    if isinstance(part, Refusal):
        return part
    hull, blueprint, joint = sim.of(ship, Hull), sim.blueprint_of(ship), joint_of(sim, ship)
    old = blueprint.design.sections[part]
    if joint and joint.clamp_of(ship)[0].port == part:
        return Refusal(Reason.UNSOUND, "the ship is docked by that port")
    if [each for each in blueprint.weapons if hull.hp[each]] == [part]:
        return Refusal(Reason.UNSOUND, "it is the ship's last gun")
    if isinstance(old.kind, kinds.CargoIntake) and (refusal := waiting_canisters_refusal(sim, ship)):
        return refusal
    key = changed_key(sim.catalog, hull.design, Change(old.id, None))
    if refusal := _change_refusal(
        sim, ship, key, [each for each in live_sections_of(sim, ship) if each is not old]
    ):
        return refusal
    returns = strip_parts(recipe_of(old.base, old.kind), hull.hp[part] / old.base.health)
    load_g = mass_g(sim.items, sim.of(ship, Cargo).items) + mass_g(sim.items, returns)
    if load_g > (hold_g := design_of(sim.catalog, key).hold_g):
        return Refusal(Reason.NO_ROOM, f"your hold would have {kilograms(load_g)} in {kilograms(hold_g)}")
    return Work(key, old, returns=returns)


def do_work(sim: Sim, ship: int, work: Work, cause: Cause) -> None:
    """Settles the bill and changes the ship."""
    cargo, host = sim.of(ship, Cargo), partner_of(sim, ship)
    if bill := work.bill:
        for item, used in bill.used.items():
            take(cargo, item, used)
        for item, bought in bill.bought.items():
            take(sim.of(host, Cargo), item, bought)
        if owns(sim, ship, host):
            pay(sim, ship, host, bill.parts_cr, cause)
            charge(sim, ship, bill.labour_cr, cause)
        else:
            charge(sim, ship, bill.price_cr, cause)
    for item, returned in (work.returns or {}).items():
        stow(cargo, item, returned)
    reshape(sim, ship, work.design, [work.section.id])
