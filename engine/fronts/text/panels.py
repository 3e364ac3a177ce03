"""The panels, each of which takes the place of the frame's middle for one block."""

from collections.abc import Callable, Iterable

from components.mission import Story
from components.run import Clock
from content.defs.items import Item
from engine.fronts.text.blocks import contact_rows, freight_rows, hull_block, lost_rows, mounts_text
from engine.fronts.text.cockpit import BODIES, Cockpit
from engine.fronts.text.page import clip, heading, row, safe, wrap
from engine.fronts.text.wording import in_verbs
from engine.perception.facts import Stall
from engine.perception.figures import percent_text
from systems.ship.hold import kilograms

Panel = Callable[[Cockpit], list[str]]


def _listing(cockpit: Cockpit, title: str, *, bodies: bool) -> list[str]:
    chosen = [each for each in cockpit.vessel.contacts if (each.kind in BODIES) == bodies]
    rows = [line for contact in chosen for line in contact_rows(cockpit, contact)]
    lost = lost_rows(cockpit, [each for each in cockpit.vessel.lost if (each.kind in BODIES) == bodies])
    return [heading(title, "nearest first; bearings from the aim in degrees"), *(rows or ["  none"]), *lost]


def contacts(cockpit: Cockpit) -> list[str]:
    return _listing(cockpit, "CONTACTS", bodies=False)


def bodies(cockpit: Cockpit) -> list[str]:
    return _listing(cockpit, "BODIES", bodies=True)


def ship(cockpit: Cockpit) -> list[str]:
    parts, mounts = cockpit.vessel.parts, {mount.id: mount for mount in cockpit.vessel.armament.mounts}
    listed = [part for part in parts if part.vital or part.hp < part.full_hp]
    lines = [*hull_block(cockpit), heading("SECTIONS")]
    for part in sorted(listed, key=lambda part: part.hp / part.full_hp):
        share = percent_text(part.hp / part.full_hp)
        lines += wrap("  ", f"{safe(part.id):<24} {share:>4}  {safe(part.name)}")
        if part.id in mounts:
            lines += wrap("     ", mounts_text([mounts[part.id]]), 5)
    return [*lines, f"  and {len(parts) - len(listed)} hull sections that are whole"]


def _lot(item: Item) -> str:
    return "each" if item.price_lot == 1 else f"per {item.price_lot}"


def _bid(stall: Stall | None, item: Item) -> str:
    bid_cr = stall.price_of(item).bid_cr if stall else item.bid_cr
    return "not bought here" if bid_cr is None else f"sells for {bid_cr} {_lot(item)}"


def _ask(stall: Stall, item: Item) -> str:
    ask_cr = stall.price_of(item).ask_cr if stall.prices else None
    return "" if ask_cr is None else f"costs {ask_cr} {_lot(item)}"


def _stacks(contents: Iterable[tuple[Item, int]], price: Callable[[Item], str]) -> list[str]:
    rows = [
        clip(f"  {safe(item.id):<14}{count:>7}{kilograms(count * item.mass_g):>12}   {price(item)}").rstrip()
        for item, count in contents
    ]
    return rows or ["  empty"]


def cargo(cockpit: Cockpit) -> list[str]:
    freight, stall = cockpit.vessel.freight, cockpit.vessel.stall
    room = f"{kilograms(freight.capacity_g - freight.used_g)} free, {freight.credits} credits"
    lines = [
        heading("CARGO", room),
        *_stacks(freight.contents, lambda item: _bid(stall, item)),
    ]
    lines += freight_rows(cockpit, None)
    if stall is None:
        return [*lines, "  Dock to trade. `jettison ITEM [COUNT]` drops cargo."]
    lines.append(heading("THEIR CARGO", f"{kilograms(stall.free_g)} free, {stall.credits} credits"))
    lines += _stacks(stall.contents, lambda item: _ask(stall, item))
    verbs = "`buy`, `sell` or `give`" if stall.trades else "`strip on`, `take credits`; `take` or `give`"
    return [*lines, f"  {verbs} ITEM [COUNT|all|max]"]


def objective(cockpit: Cockpit) -> list[str]:
    story, clock = cockpit.seat.one(Story), cockpit.seat.sim.one(Clock)
    lines = [
        heading("OBJECTIVE"),
        *wrap("  ", in_verbs(cockpit.facts.briefing.description) or "No briefing.", 2),
    ]
    for message in story.objectives.values():
        lines += row("open", in_verbs(message))
    for entry in story.log:
        if entry.kind == "completed":
            tick = entry.tick + clock.tick - clock.game_tick
            lines += row("done", f"at tick {tick}: {in_verbs(entry.message)}")
    if cockpit.facts.briefing.generated and not cockpit.facts.briefing.winnable:
        wins = "Nothing wins the open world: mine, trade, take jobs, salvage or fight."
    elif not cockpit.facts.briefing.winnable:
        wins = "This scenario has no Victory. Fly it as you please."
    elif story.objectives:
        wins = "To win, do what is open. More may follow. The run ends at the tick of a win."
    else:
        wins = "It can be won, but no objective is posted now."
    return lines + wrap("  ", wins, 2)
