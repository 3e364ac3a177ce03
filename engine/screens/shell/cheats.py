"""The cheats. The dispatcher lets none but `cheats enable` run until that has marked the run."""

from components.screens import Cheats
from components.seat import Tally
from components.ship import Cargo
from components.text import counted
from components.weapons import Magazine
from content.errors import quote
from engine.screens.editing import whole_number
from engine.screens.shell.registry import (
    CHEAT,
    READONLY,
    Argument,
    Call,
    Failure,
    Refused,
    Reply,
    command,
    one_of,
    unknown,
)
from engine.screens.shell.ships import SECTION, SHIP, find_section, find_ship, live_mounts
from systems.combat.magazines import fill
from systems.ship.hold import room_refusal, stow
from systems.ship.purse import MOST_CREDITS, Cause, change_credits

ARM = "cheats enable"
SWITCH = ("on", "off")
MOST_DIGITS = 12


@command("cheats status", READONLY, "Whether this run is clean or marked")
def status(call: Call) -> Reply:
    if call.sim.one(Cheats).armed:
        return Reply("armed: this run is marked")
    if call.seat.one(Tally).cheated:
        return Reply("not armed: this attempt is clean, but the score records an earlier one's cheats")
    return Reply("not armed: this attempt is clean")


@command(ARM, CHEAT, "Arm the cheats, and mark the run for good")
def enable(call: Call) -> Reply:
    sim = call.sim
    call.seat.one(Tally).cheated = True
    if not sim.one(Cheats).armed:
        sim.one(Cheats).armed_tick = sim.now
    return status(call)


def _filled(call: Call, id: str, section_id: str | None = None) -> list[Magazine]:
    sim, ship = call.sim, find_ship(call, id)
    part = None if section_id is None else find_section(sim, ship, section_id)
    magazines = [
        each.magazine for each in live_mounts(sim, ship) if each.magazine and part in (None, each.part)
    ]
    if not magazines and section_id is not None:
        raise Failure(f"{quote(section_id)} has no magazine")
    for magazine in magazines:
        fill(magazine)
    return magazines


@command("ammo infinite", CHEAT, "Switch unlimited ammunition", SHIP, Argument.among(SWITCH))
def infinite(call: Call, id: str, switch: str) -> Reply:
    switch = one_of("switch", switch, SWITCH)
    for magazine in _filled(call, id):
        magazine.suspended = switch == "on"
    return Reply(f"{id}: unlimited ammunition {switch}")


@command("ammo refill", CHEAT, "Fill a ship's magazines", SHIP)
@command("ammo refill section", CHEAT, "Fill one magazine", SHIP, SECTION)
def refill(call: Call, id: str, section_id: str | None = None) -> Reply:
    return Reply(f"{id}: filled {counted(len(_filled(call, id, section_id)), 'magazine')}")


@command(
    "item give",
    CHEAT,
    "Add items to a hold",
    SHIP,
    Argument("item", lambda call, _: call.sim.items),
    Argument("quantity"),
)
def give(call: Call, id: str, name: str, quantity: str) -> Reply:
    cargo = call.sim.of(find_ship(call, id), Cargo)
    if name not in call.sim.items:
        raise unknown("item", name, call.sim.items)
    count = whole_number(quantity) if len(quantity) <= MOST_DIGITS else None
    if not count:
        raise Failure(f"a quantity is a whole number from 1 to {'9' * MOST_DIGITS}, not {quote(quantity)}")
    if refusal := room_refusal(call.sim.items, cargo, {name: count}):
        raise Refused(f"the hold {refusal}")
    stow(cargo, name, count)
    return Reply(f"{id}: added {count} {name}")


def _credits(amount: str) -> int:
    digits = amount[1:] if amount[:1] in "+-" else amount
    size = whole_number(digits) if len(digits) <= MOST_DIGITS else None
    if size is None:
        raise Failure(f"an amount is a whole number of at most {MOST_DIGITS} digits, not {quote(amount)}")
    return -size if amount[0] == "-" else size


def _set_purse(call: Call, id: str, balance_cr: int) -> Reply:
    ship = find_ship(call, id)
    if not 0 <= balance_cr <= MOST_CREDITS:
        raise Refused(f"a purse holds from 0 to {MOST_CREDITS} credits, not {balance_cr}")
    change_credits(call.sim, ship, balance_cr - call.sim.of(ship, Cargo).credits, Cause.CHEAT)
    return Reply(f"{id}: {counted(balance_cr, 'credit')}")


@command("credits give", CHEAT, "Add credits to a purse, or take them", SHIP, Argument("amount"))
def give_credits(call: Call, id: str, amount: str) -> Reply:
    return _set_purse(call, id, call.sim.of(find_ship(call, id), Cargo).credits + _credits(amount))


@command("credits set", CHEAT, "Set a purse", SHIP, Argument("amount"))
def set_credits(call: Call, id: str, amount: str) -> Reply:
    return _set_purse(call, id, _credits(amount))
