"""The blocks in the middle of the frame: the flight, the contacts, the weapons, the hull and the hold."""

from collections.abc import Sequence
from itertools import groupby

from components.flight import Phase
from components.items import Item
from components.vec import FORWARD, length, rotate, sub
from engine.fronts.text.anchors import named
from engine.fronts.text.bearings import (
    PORT,
    bearing_text,
    degrees_apart,
    facing_swing,
    parts_text,
    swing_onto,
)
from engine.fronts.text.hands import FREE_LOOK, is_down
from engine.fronts.text.page import clip, counted, heading, row, safe, wrap
from engine.fronts.text.view import View
from engine.perception.actions import controls_refusal
from engine.perception.facts import Condition, Contact, Gate, Health, Kind, Mount, Ports
from engine.perception.figures import closing_text, distance_text, percent_text, speed_text, time_text
from engine.perception.vessel import Vessel
from systems.ship.hold import kilograms

MOST_CONTACTS = 5
MOST_LOADS = 2
NAME_COLUMNS = 23
SETTLED_DEG = 2.0
DOCKING_WITHIN_M = 1000.0
ABEAM_DEG = 90.0
PHASES = {Phase.ALIGN: "turning", Phase.BURN: "burning", Phase.HOLD: "holding"}


def _helm(view: View) -> str:
    vessel = view.vessel
    if course := vessel.course:
        words = [f"autopilot {course.action.lower()} {safe(course.destination or '')}".rstrip()]
        words.append(PHASES[course.phase])
        if course.leg:
            words += [f"{distance_text(course.leg.gap_m)} to go", f"ETA {time_text(course.leg.eta_s)}"]
        return ", ".join(words + ([f"radius {distance_text(course.ring.radius_m)}"] if course.ring else []))
    if vessel.docked and not vessel.docked.at_helm:
        return "the other ship has it"
    words = ["manual", "drive on" if view.action("DRIVE").active else "drive off"]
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


def _docking(view: View, ports: Ports, partner: Contact) -> list[str]:
    flight = view.vessel.flight
    gates = (
        _gate("gap", ports.gap_m, "m"),
        _gate("facing", ports.facing_deg, "deg"),
        _gate("speed", ports.speed_mps, "m/s"),
        _gate("spin", ports.spin_dps, "deg/s"),
    )
    square = facing_swing(view.vessel, flight.aim, PORT) or (0.0, 0.0)
    return [
        *row("dock", ports.refusal or "ready"),
        *row("", ", ".join(gates[:2])),
        *row("", ", ".join(gates[2:])),
        *row("", f"their port is {parts_text(flight.rotation, sub(ports.their_face, ports.my_face), 'm')}"),
        *row(
            "", f"relative drift {parts_text(flight.rotation, sub(flight.velocity, partner.velocity), 'm/s')}"
        ),
        *(row("", f"`face port` swings {bearing_text(square)}") if bearing_text(square) != "ahead" else []),
    ]


def flight_block(view: View) -> list[str]:
    vessel, flight, lock = view.vessel, view.vessel.flight, view.travel_lock
    drift = parts_text(flight.rotation, flight.velocity, "m/s")
    lines = [
        heading("FLIGHT"),
        *row("speed", f"{speed_text(flight.speed_mps)} m/s   drift {drift}"),
        *row("helm", _helm(view)),
    ]
    freed = ["`weapons down`"] * view.action("WEAPONS").active
    freed += ["`freelook off`"] * is_down(view.sim, FREE_LOOK)
    if freed:
        nose = bearing_text(swing_onto(flight.look, rotate(flight.rotation, FORWARD)))
        lines += row("aim", f"moves only the radar and turrets until {' and '.join(freed)}")
        lines += row("nose", nose)
    if flight.rcs_share is not None and flight.rcs_share < 1.0:
        lines += row("jets", f"{percent_text(flight.rcs_share)} charged; they refill while they rest")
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
    elif vessel.ports and lock and vessel.ports.gap_m.value < DOCKING_WITHIN_M:
        lines += _docking(view, vessel.ports, lock)
    return lines


def health_text(health: Health) -> str:
    working = health.condition is Condition.WORKING
    return f"hull {percent_text(health.share)}" + ("" if working else f" {health.condition}")


def contact_rows(view: View, contact: Contact) -> list[str]:
    flight, number = view.vessel.flight, f"#{contact.number}"
    label = safe(contact.label).removesuffix(number).rstrip()
    name = clip(f"{number} {label}", NAME_COLUMNS)
    offset = sub(contact.position, flight.position)
    bearing = bearing_text(swing_onto(flight.look, offset))
    figures = f"{distance_text(contact.range_m):>8}  {bearing:<16} {closing_text(contact.closing_mps)}"
    tags = [named(contact)] if name.rstrip().endswith("...") else []
    if contact.kind is Kind.TORPEDO or contact.health:
        tags.append(contact.relation + " torpedo" * (contact.kind is Kind.TORPEDO))
    elif contact.kind is not Kind.SHIP and contact.kind not in label.lower():
        tags.append(contact.kind)
    tags += [f"radius {distance_text(contact.radius_m)}"] * (contact.kind in (Kind.ASTEROID, Kind.PLANET))
    tags += [health_text(contact.health)] if contact.health else []
    tags += [f"marked {safe(contact.marker)}".rstrip()] if contact.marker is not None else []
    # A long swing, such as `left 106 up 94`, is hard to picture.
    tags += ["behind you"] * (round(degrees_apart(rotate(flight.look, FORWARD), offset)) > ABEAM_DEG)
    tags += ["locked on you"] * contact.locking
    tags += ["TRAVEL LOCK"] * (contact is view.travel_lock) + ["COMBAT LOCK"] * (contact is view.combat_lock)
    lines = wrap("> " if contact is view.cursor else "  ", f"{name}{figures}")
    return lines + (wrap("     ", ", ".join(tags), 5) if tags else [])


def contacts_block(view: View) -> list[str]:
    shown = view.ranked[:MOST_CONTACTS]
    if view.cursor and not any(each is view.cursor for each in shown):
        shown[-1] = view.cursor
    lines = [heading("CONTACTS", "range, bearing from the aim in degrees")]
    lines += [line for contact in shown for line in contact_rows(view, contact)] or ["  none"]
    more = len(view.ranked) - len(shown)
    return lines + ([f"  {more} more: `contacts`, `bodies`"] if more else [])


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


def _radar(view: View) -> str:
    search = view.vessel.targeting.search
    if search is None:
        state = "starting" if view.action("RADAR").active else "off"
        withheld = view.action("RADAR").refusal and not controls_refusal(view.game.seat(0))
        return "withheld by the scenario" if withheld else state
    if search.candidate is None:
        return f"searching for a {search.slot.lower()} lock: nothing near the aim"
    dwell = "locked" if search.dwell_share is None else f"dwell {percent_text(search.dwell_share)}"
    return f"on {named(search.candidate)} for a {search.slot.lower()} lock, {dwell}"


def weapons_block(view: View) -> list[str]:
    vessel, armament = view.vessel, view.vessel.armament
    stance = ("up" if view.action("WEAPONS").active else "down") + (", HOT" if armament.hot else ", safe")
    locks = [named(each) if each else "none" for each in (view.travel_lock, view.combat_lock)]
    lines = [
        heading("WEAPONS"),
        *row("stance", f"{stance}   radar {_radar(view)}"),
        *row("locks", f"travel {locks[0]}   combat {locks[1]}"),
    ]
    if aimed := next((section for section in vessel.targeting.sections if section.aimed_at), None):
        lines += row("", f"aimed at its {safe(aimed.name)}, {percent_text(aimed.health_share)}")
    by_name = sorted(armament.mounts, key=lambda mount: mount.name)
    for number, (name, group) in enumerate(groupby(by_name, key=lambda mount: mount.name)):
        mounts = list(group)
        lines += row("" if number else "mounts", f"{len(mounts)} x {safe(name)}: {mounts_text(mounts)}")
    if view.seat.selection is not None:
        lines += row("chosen", ", ".join(safe(mount.id) for mount in view.selection) or "none")
    for bore in armament.bores:
        doomed = f", through {counted(len(bore.doomed), 'section')}" if bore.doomed else ""
        lines += row("bore", f"on #{bore.strikes}{doomed}" if bore.strikes else "on nothing")
    return lines


def stacks_text(contents: Sequence[tuple[Item, int]]) -> str:
    return ", ".join(f"{count} {item.value}" for item, count in contents) or "empty"


def freight_rows(view: View, most_loads: int | None = MOST_LOADS) -> list[str]:
    freight, flight, lines = view.vessel.freight, view.vessel.flight, []
    lock = view.travel_lock
    for beam in freight.beams if lock and lock.kind is Kind.ASTEROID else ():
        ready = f"{'cutting' if beam.deployed else 'ready'} at {distance_text(beam.range_m or 0.0)}"
        lines += row("beam", beam.refusal or ready)
    for load in freight.loads[:most_loads]:
        place = parts_text(flight.rotation, sub(load.position, load.door or flight.position), "m")
        text = f"#{load.number} holds {stacks_text(load.contents)}{'' if load.fits else ', no room'}"
        lines += row("adrift", f"{text}; from {'the intake' if load.door else 'you'}: {place}")
    return lines


def hull_block(view: View) -> list[str]:
    flight, freight = view.vessel.flight, view.vessel.freight
    health = flight.health
    state = f"{health_text(health)}, {health.hp:.0f}/{health.built_hp:.0f} HP" + ", CRITICAL" * health.low
    hold = f"{kilograms(freight.used_g)} of {kilograms(freight.capacity_g)}, {freight.credits} credits"
    return [
        heading("HULL"),
        *row("ship", f"{safe(flight.name)}: {state}"),
        *row("hold", hold),
        *freight_rows(view),
    ]
