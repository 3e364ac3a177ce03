"""The blocks in the middle of the frame: the flight, the contacts, the weapons, the hull and the hold."""

from collections.abc import Sequence
from itertools import groupby

from components.flight import Phase
from components.refusals import Reason
from components.text import counted
from components.vec import FORWARD, Vec, length, rotate, sub
from content.defs.items import Item
from engine.fronts.text.anchors import named
from engine.fronts.text.bearings import (
    bearing_text,
    degrees_apart,
    parts_text,
    swing_onto,
)
from engine.fronts.text.cockpit import BODIES, Cockpit
from engine.fronts.text.page import clip, heading, only, row, safe, wrap
from engine.fronts.text.stations import worth_rows
from engine.fronts.text.wording import course_name
from engine.perception.facts import Condition, Contact, Flight, Gate, Health, Kind, LastKnown, Mount, Ports
from engine.perception.figures import closing_text, distance_text, percent_text, speed_text, time_text
from engine.perception.vessel import Vessel
from systems.orders.aiming import FreeLook
from systems.orders.driving import Burn
from systems.orders.fighting import Stance
from systems.orders.status import active_orders
from systems.sensing.ids import number_for
from systems.ship.hold import kilograms

MOST_CONTACTS = 5
MOST_LOADS = MOST_LOST = 2
NAME_COLUMNS = 23
SETTLED_DEG = 2.0
DOCKING_WITHIN_M = 1000.0
ABEAM_DEG = 90.0
PHASES = {Phase.ALIGN: "turning", Phase.BURN: "burning", Phase.HOLD: "holding"}


def _helm(cockpit: Cockpit) -> str:
    vessel = cockpit.vessel
    if cockpit.is_standing:
        return f"standing order: {_doing(cockpit)}; `manual` ends it"
    if course := vessel.course:
        words = [f"autopilot {course_name(course.action)} {safe(course.destination or '')}".rstrip()]
        words.append(PHASES[course.phase])
        if course.leg:
            words += [f"{distance_text(course.leg.gap_m)} to go", f"ETA {time_text(course.leg.eta_s)}"]
        return ", ".join(words + ([f"radius {distance_text(course.ring.radius_m)}"] if course.ring else []))
    if vessel.docked and not vessel.docked.at_helm:
        return "the other ship has it"
    words = ["manual", "drive on" if cockpit.is_active(Burn) else "drive off"]
    if is_turning(vessel):
        words.append("turning")
    if vessel.broke_off:
        words.append(f"autopilot off: {vessel.broke_off}")
    return ", ".join(words)


def is_turning(vessel: Vessel) -> bool:
    flight = vessel.flight
    return degrees_apart(rotate(flight.rotation, FORWARD), rotate(flight.aim, FORWARD)) > SETTLED_DEG


def _gate(name: str, gate: Gate, unit: str) -> str:
    return f"{name} {speed_text(gate.value)} {unit} " + ("ok" if gate.holds else f"(max {gate.limit:g})")


def _docking(cockpit: Cockpit, ports: Ports, partner: Contact) -> list[str]:
    flight = cockpit.vessel.flight
    gates = (
        _gate("gap", ports.gap_m, "m"),
        _gate("facing", ports.facing_deg, "deg"),
        _gate("speed", ports.speed_mps, "m/s"),
        _gate("spin", ports.spin_dps, "deg/s"),
    )
    return [
        *row("dock", ports.refusal or "ready"),
        *row("", ", ".join(gates[:2])),
        *row("", ", ".join(gates[2:])),
        *row("", f"their port is {parts_text(flight.rotation, sub(ports.their_face, ports.my_face), 'm')}"),
        *row(
            "", f"relative drift {parts_text(flight.rotation, sub(flight.velocity, partner.velocity), 'm/s')}"
        ),
        *([] if ports.facing_deg.holds else row("", "`face port` squares up")),
    ]


def flight_block(cockpit: Cockpit) -> list[str]:
    vessel, flight, lock = cockpit.vessel, cockpit.vessel.flight, cockpit.travel_lock
    drift = parts_text(flight.rotation, flight.velocity, "m/s")
    lines = [
        heading("FLIGHT"),
        *row("speed", f"{speed_text(flight.speed_mps)} m/s   drift {drift}"),
        *row("helm", _helm(cockpit)),
    ]
    raised, looking = cockpit.is_active(Stance), cockpit.is_active(FreeLook)
    if freed := only({"`weapons down`": raised, "`freelook off`": looking}):
        nose = bearing_text(swing_onto(flight.look, rotate(flight.rotation, FORWARD)))
        lines += row("aim", f"moves only the radar and turrets until {' and '.join(freed)}")
        lines += row("nose", nose)
    if flight.rcs_share is not None and flight.rcs_share < 1.0:
        lines += row("jets", f"{percent_text(flight.rcs_share)} charged; they refill while they rest")
    if flight.fuel_mps is not None:
        lines += row("fuel", f"{flight.fuel_mps:.1f} m/s left for the drive and the jets")
    well = "not in a gravity well"
    if gravity := flight.gravity:
        way = bearing_text(swing_onto(flight.look, gravity.pull))
        well = (
            f"{safe(gravity.source or 'unseen')}, altitude {distance_text(gravity.altitude_m)}, "
            f"pulls {speed_text(length(gravity.pull))} m/s2 toward {way}"
        )
    lines += row("well", well)
    if vessel.docked:
        lines += row("dock", f"docked with {safe(vessel.docked.partner)}")
        if vessel.docked.to_strip:
            lines += row("", f"stripping it, {counted(vessel.docked.to_strip, 'section')} left")
    elif vessel.ports and lock and vessel.ports.gap_m.value < DOCKING_WITHIN_M:
        lines += _docking(cockpit, vessel.ports, lock)
    return lines


def health_text(health: Health) -> str:
    working = health.condition is Condition.WORKING
    return f"hull {percent_text(health.share)}" + ("" if working else f" {health.condition}")


def _name_column(contact: Contact | LastKnown) -> str:
    number = f"#{contact.number}"
    return clip(f"{number} {safe(contact.label).removesuffix(number).rstrip()}", NAME_COLUMNS)


def _place(flight: Flight, contact: Contact | LastKnown, offset: Vec) -> str:
    return f"{distance_text(contact.range_m):>8}  {bearing_text(swing_onto(flight.look, offset)):<16}"


def contact_rows(cockpit: Cockpit, contact: Contact) -> list[str]:
    flight, name = cockpit.vessel.flight, _name_column(contact)
    offset = sub(contact.position, flight.position)
    figures = f"{_place(flight, contact, offset)} {closing_text(contact.closing_mps)}"
    tags = [named(contact)] if name.rstrip().endswith("...") else []
    if contact.kind is Kind.TORPEDO:
        tags.append(f"{contact.relation} torpedo")
    elif contact.health:
        tags.append("yours" if contact.own else contact.relation)
    elif contact.kind is not Kind.SHIP and contact.kind not in contact.label.lower():
        tags.append(contact.kind)
    if contact.kind in (Kind.ASTEROID, Kind.PLANET):
        tags.append(f"radius {distance_text(contact.radius_m)}")
    tags += [health_text(contact.health)] if contact.health else []
    tags += [f"marked {safe(contact.marker)}".rstrip()] if contact.marker is not None else []
    # A long swing, such as `left 106 up 94`, is hard to picture.
    behind = round(degrees_apart(rotate(flight.look, FORWARD), offset)) > ABEAM_DEG
    tags += only(
        {"behind you": behind, "locked on you": contact.locking, "railgun charging": contact.charging}
    )
    tags += only(
        {"TRAVEL LOCK": contact is cockpit.travel_lock, "COMBAT LOCK": contact is cockpit.combat_lock}
    )
    lines = wrap("> " if contact is cockpit.cursor else "  ", f"{name}{figures}")
    return lines + (wrap("     ", ", ".join(tags), 5) if tags else [])


def contacts_block(cockpit: Cockpit) -> list[str]:
    # The seat's other ships have a block of their own.
    ranked = [each for each in cockpit.ranked if not each.own or each is cockpit.cursor]
    shown = ranked[:MOST_CONTACTS]
    if cockpit.cursor and not any(each is cockpit.cursor for each in shown):
        shown[-1] = cockpit.cursor
    lines = [heading("CONTACTS", "range, bearing from the aim in degrees")]
    lines += [line for contact in shown for line in contact_rows(cockpit, contact)] or ["  none"]
    lost = [each for each in cockpit.vessel.lost if each.kind not in BODIES]
    recent = sorted((each for each in lost if each.kind is Kind.SHIP), key=lambda each: each.age_s)[
        :MOST_LOST
    ]
    more = len(ranked) + len(lost) - len(shown) - len(recent)
    lines += [f"  {more} more: `contacts`, `bodies`"] if more else []
    return lines + lost_rows(cockpit, recent)


def lost_rows(cockpit: Cockpit, lost: Sequence[LastKnown]) -> list[str]:
    flight, lines = cockpit.vessel.flight, []
    for each in lost:
        figures = _place(flight, each, sub(each.position, flight.position))
        lines += wrap("  ", f"{_name_column(each)}{figures} {time_text(each.age_s)} ago")
    return [heading("LOST", "where each was last sensed"), *lines] if lines else []


def _doing(cockpit: Cockpit) -> str:
    """Its orders that are under way, with their targets, and whatever else is switched on."""
    seat, jobs = cockpit.seat, cockpit.jobs
    orders = {job.do: f"{job.do} #{number_for(seat, job.target)}" if job.target else job.do for job in jobs}
    active = [name for name in active_orders(seat.sim, cockpit.vessel.serial) if name not in orders]
    return ", ".join([*orders.values(), *([] if cockpit.is_standing else active)]) or "no orders"


def fleet_block(cockpit: Cockpit) -> list[str]:
    """The ships that the seat is not flying, and what each has been told to do."""
    lines = []
    for ship in cockpit.facts.fleet:
        if contact := cockpit.vessel.contact(ship.serial):
            doing = _doing(cockpit.aboard(ship))
            state = f"{health_text(ship.flight.health)}, {speed_text(ship.flight.speed_mps)} m/s, {doing}"
            lines += wrap("  ", f"{_name_column(contact)}{distance_text(contact.range_m):>8}  {state}", 5)
    return (
        [heading("FLEET", "`order SHIP VERB...` commands one; `fly SHIP` takes it"), *lines] if lines else []
    )


def mounts_text(mounts: Sequence[Mount]) -> str:
    rounds = [mount.rounds for mount in mounts if mount.rounds is not None]
    words = [f"{sum(rounds)}/{sum(mount.capacity for mount in mounts)}" if rounds else "unlimited"]
    words += [f"{reserve} in the hold"] if (reserve := max(mount.reserve for mount in mounts)) else []
    states = {
        "firing": [mount.firing for mount in mounts],
        "reloading": [mount.reload_share is not None for mount in mounts],
        "charging": [mount.charge_share is not None for mount in mounts],
        "defending": [mount.defending is not None for mount in mounts],
    }
    words += [state if all(held) else f"{sum(held)} {state}" for state, held in states.items() if any(held)]
    return ", ".join(words)


def _radar(cockpit: Cockpit) -> str:
    search = cockpit.vessel.targeting.search
    if search is None:
        radar = cockpit.action("RADAR")
        if radar.refusal and radar.refusal.reason is Reason.WITHHELD:
            return "withheld by the scenario"
        return "starting" if radar.active else "off"
    if search.candidate is None:
        return f"searching for a {search.slot.lower()} lock: nothing near the aim"
    dwell = "locked" if search.dwell_share is None else f"dwell {percent_text(search.dwell_share)}"
    return f"on {named(search.candidate)} for a {search.slot.lower()} lock, {dwell}"


def weapons_block(cockpit: Cockpit) -> list[str]:
    vessel, armament = cockpit.vessel, cockpit.vessel.armament
    stance = ("up" if cockpit.is_active(Stance) else "down") + (", HOT" if armament.hot else ", safe")
    locks = [named(each) if each else "none" for each in (cockpit.travel_lock, cockpit.combat_lock)]
    lines = [
        heading("WEAPONS"),
        *row("stance", f"{stance}   radar {_radar(cockpit)}"),
        *row("locks", f"travel {locks[0]}   combat {locks[1]}"),
    ]
    if aimed := next((section for section in vessel.targeting.sections if section.aimed_at), None):
        lines += row("", f"aimed at its {safe(aimed.name)}, {percent_text(aimed.health_share)}")
    by_name = sorted(armament.mounts, key=lambda mount: mount.name)
    for number, (name, group) in enumerate(groupby(by_name, key=lambda mount: mount.name)):
        mounts = list(group)
        lines += row("" if number else "mounts", f"{len(mounts)} x {safe(name)}: {mounts_text(mounts)}")
    if cockpit.notes.selection is not None:
        lines += row("chosen", ", ".join(safe(mount.id) for mount in cockpit.selection) or "none")
    for bore in armament.bores:
        doomed = f", through {counted(len(bore.doomed), 'section')}" if bore.doomed else ""
        lines += row("bore", f"on #{bore.strikes}{doomed}" if bore.strikes else "on nothing")
    return lines


def stacks_text(contents: Sequence[tuple[Item, int]]) -> str:
    return ", ".join(f"{count} {safe(item.id)}" for item, count in contents) or "empty"


def freight_rows(cockpit: Cockpit, most_loads: int | None = MOST_LOADS) -> list[str]:
    freight, flight, lines = cockpit.vessel.freight, cockpit.vessel.flight, []
    lock = cockpit.travel_lock
    for beam in freight.beams if lock and lock.kind is Kind.ASTEROID else ():
        ready = f"{'cutting' if beam.deployed else 'ready'} at {distance_text(beam.range_m or 0.0)}"
        lines += row("beam", beam.refusal or ready)
    for load in freight.loads[:most_loads]:
        place = parts_text(flight.rotation, sub(load.position, load.door or flight.position), "m")
        text = f"#{load.number} holds {stacks_text(load.contents)}{'' if load.fits else ', no room'}"
        lines += row("adrift", f"{text}; from {'the intake' if load.door else 'you'}: {place}")
    return lines


def hull_block(cockpit: Cockpit) -> list[str]:
    flight, freight = cockpit.vessel.flight, cockpit.vessel.freight
    health = flight.health
    state = (
        f"{health_text(health)}, {health.hp:.0f}/{health.built_hp:.0f} HP{', CRITICAL' if health.low else ''}"
    )
    hold = f"{kilograms(freight.used_g)} of {kilograms(freight.capacity_g)}, {freight.credits} credits"
    return [
        heading("HULL"),
        *row("ship", f"{safe(flight.name)}: {state}"),
        *row("hold", hold),
        *(row("cargo", stacks_text(freight.contents)) if cockpit.vessel.host else []),
        *worth_rows(cockpit),
        *freight_rows(cockpit),
    ]
