"""The panels, each of which takes the place of the frame's middle for one block."""

from collections.abc import Callable, Iterable

from components.items import Item
from components.mission import Mission
from components.run import Clock
from engine.fronts.text.blocks import contact_rows, freight_rows, hull_block, mounts_text
from engine.fronts.text.page import clip, heading, row, safe, wrap
from engine.fronts.text.spelling import spoken
from engine.fronts.text.view import BODIES, View
from engine.perception.figures import percent_text
from systems.ship.hold import kilograms

Panel = Callable[[View], list[str]]


def _listing(view: View, title: str, *, bodies: bool) -> list[str]:
    chosen = [each for each in view.vessel.contacts if (each.kind in BODIES) == bodies]
    rows = [line for contact in chosen for line in contact_rows(view, contact)]
    return [heading(title, "nearest first; bearings from the aim in degrees"), *(rows or ["  none"])]


def contacts(view: View) -> list[str]:
    return _listing(view, "CONTACTS", bodies=False)


def bodies(view: View) -> list[str]:
    return _listing(view, "BODIES", bodies=True)


def ship(view: View) -> list[str]:
    parts, mounts = view.vessel.parts, {mount.id: mount for mount in view.vessel.armament.mounts}
    listed = [part for part in parts if part.vital or part.hp < part.full_hp]
    lines = [*hull_block(view), heading("SECTIONS")]
    for part in sorted(listed, key=lambda part: part.hp / part.full_hp):
        share = percent_text(part.hp / part.full_hp)
        lines += wrap("  ", f"{safe(part.id):<24} {share:>4}  {safe(part.name)}")
        if part.id in mounts:
            lines += wrap("     ", mounts_text([mounts[part.id]]), 5)
    return [*lines, f"  and {len(parts) - len(listed)} hull sections that are whole"]


def _stacks(contents: Iterable[tuple[Item, int]], price: Callable[[Item], str]) -> list[str]:
    rows = [
        clip(f"  {item.value:<14}{count:>7}{kilograms(count * item.mass_g):>12}   {price(item)}").rstrip()
        for item, count in contents
    ]
    return rows or ["  empty"]


def cargo(view: View) -> list[str]:
    freight, stall = view.vessel.freight, view.vessel.stall
    room = f"{kilograms(freight.capacity_g - freight.used_g)} free, {freight.credits} credits"
    lines = [heading("CARGO", room), *_stacks(freight.contents, lambda item: f"sells for {item.bid} each")]
    lines += freight_rows(view, None)
    if stall is None:
        return [*lines, "  Dock to trade. `jettison ITEM [COUNT]` drops cargo."]
    lines.append(heading("THEIR CARGO", f"{kilograms(stall.free_g)} free, {stall.credits} credits"))
    lines += _stacks(stall.contents, lambda item: f"costs {item.ask} each" if stall.trades else "")
    verbs = "`buy`, `sell` or `give`" if stall.trades else "`take credits`; `take` or `give`"
    return [*lines, f"  {verbs} ITEM [COUNT|all]"]


def objective(view: View) -> list[str]:
    mission, clock = view.sim.one(Mission), view.sim.one(Clock)
    lines = [heading("OBJECTIVE"), *wrap("  ", spoken(view.briefing.description) or "No briefing.", 2)]
    for message in mission.objectives.values():
        lines += row("open", spoken(message))
    for entry in mission.log:
        if entry.kind == "completed":
            tick = entry.tick + clock.tick - clock.game_tick
            lines += row("done", f"at tick {tick}: {spoken(entry.message)}")
    if view.briefing.world_seed is not None:
        wins = "Nothing wins the open world: mine, trade, salvage or fight."
    elif not view.briefing.winnable:
        wins = "This scenario has no Victory. Fly it as you please."
    elif mission.objectives:
        wins = "To win, do what is open. More may follow. The run ends at the tick of a win."
    else:
        wins = "It can be won, but no objective is posted now."
    return lines + wrap("  ", wins, 2)
