"""Picks out of a seat's views the few events that decided its run, with repeats folded together."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from components.text import clip, counted
from engine.protocol.report import Json
from engine.protocol.units import TICKS_PER_S

MAX_MOMENTS = 14
MAX_FOLDS = 2000
MAX_TEXT_CHARS = 200
MAX_NAMES = 4
FOLD_TICKS = 10 * TICKS_PER_S
"""Sections that one ship loses within this of the first are one moment."""
UNTOLD_REASONS = ("replaced", "taken_over", "destroyed", "outcome")
"""An order that ends for one of these was ended on purpose, or by something that is told anyway."""
KINDS = ("end", "cheat", "goal", "down", "hit", "loss", "refusal", "note")
"""The most telling first."""


class Moment(NamedTuple):
    tick: int
    kind: str
    text: str
    seat: int = 0


@dataclass
class _Fold:
    tick: int
    kind: str
    text: str
    names: list[str]
    times: int = 1

    def moment(self, seat: int) -> Moment:
        text = self.text
        if self.names:
            more = f" and {left} more" if (left := self.times - len(self.names)) else ""
            text += f" {counted(self.times, 'section')}: {', '.join(self.names)}{more}"
        elif self.times > 1 and self.kind != "hit":
            text += f" ({self.times:,} times)"
        return Moment(self.tick, self.kind, text, seat)


class Moments:
    def __init__(self, seat: int, is_match: bool) -> None:
        """In a match, each seat tells only what befalls its own ships."""
        self._seat, self._is_match = seat, is_match
        self._own: set[str] = set()
        self._names: dict[str, str] = {}
        """For the opaque ids of fog, whatever else the seat has learnt to call those ships."""
        self._folds: dict[object, _Fold] = {}
        self._losing: dict[str, int] = {}
        """By ship, the tick of its latest moment of losses."""

    def add(self, tick: int, kind: str, text: str, key: object = None, name: str | None = None) -> None:
        """One with the `key`, or else the text, of an earlier one is counted in that."""
        text = clip(text, MAX_TEXT_CHARS)
        if fold := self._folds.get(key or text):
            fold.times += 1
            fold.names += [name] if name and len(fold.names) < MAX_NAMES else []
        elif len(self._folds) < MAX_FOLDS:
            self._folds[key or text] = _Fold(tick, kind, text, [name] if name else [])

    def take(self, tick: int, view: Json, before: Json | None) -> None:
        """Takes a view, and the seat's view before it."""
        self._own.update(ship["id"] for ship in (view["me"], *view.get("fleet", ())) if ship)
        for ship in view["contacts"]:
            if "scenario_id" in ship and (name := ship["scenario_id"] or ship["name"]):
                self._names[ship["id"]] = name
        if before is None:
            return
        for event in view["events"] if "events" in view else _changes(tick, view, before):
            self._take_event(event)
        for entry in view["objective_log"][len(before["objective_log"]) :]:
            if entry["kind"] == "completed":
                self.add(tick, "goal", f"Objective met: {entry['id']}")
            else:
                self.add(tick, "note", f"New objective: {entry['message']}")
        orders = view.get("orders", {})
        for receipt in (*orders.get("answers", ()), *orders.get("ended", ())):
            if receipt["state"] in ("refused", "broken_off") and receipt["reason"] not in UNTOLD_REASONS:
                what = receipt["state"].replace("_", " ")
                self.add(receipt["tick"], "refusal", f"Order {receipt['do']} {what}: {receipt['words']}")

    def _take_event(self, event: Json) -> None:
        if self._is_match and event["ship"] not in self._own:
            return
        tick, other = event["tick"], event.get("other")
        ship: str = self._names.get(event["ship"]) or event["ship"]
        match event["what"]:
            case "hit":
                self.add(tick, "hit", f"First hit on {ship}", ("hit", event["ship"]))
            case "section_lost":
                first: int = self._losing.get(ship) or tick
                first = self._losing[ship] = first if tick - first <= FOLD_TICKS else tick
                self.add(tick, "loss", f"{ship} lost", (ship, first), event.get("section") or "?")
            case "defeated":
                self.add(tick, "down", f"{ship} is out of the fight")
            case "destroyed":
                self.add(tick, "down", f"{ship} is destroyed")
            case "docked":
                self.add(
                    tick,
                    "note",
                    f"{ship} docked" + (f" with {self._names.get(other, other)}" if other else ""),
                )

    def every(self) -> list[Moment]:
        return [fold.moment(self._seat) for fold in self._folds.values()]


def deciding(moments: list[Moment]) -> list[Moment]:
    """The most telling few, in the order of their ticks. Of one kind, the first and the last come first."""
    ranked: list[tuple[int, int, Moment]] = []
    for rank, kind in enumerate(KINDS):
        alike = sorted(moment for moment in moments if moment.kind == kind)
        ranked += [(min(n, len(alike) - 1 - n), rank, moment) for n, moment in enumerate(alike)]
    kept = [moment for _, _, moment in sorted(ranked)[:MAX_MOMENTS]]
    return sorted(kept, key=lambda moment: (moment.tick, -KINDS.index(moment.kind)))


def _changes(tick: int, view: Json, before: Json) -> Iterator[Json]:
    """The events that two views imply, for the audits of 0.1.0, whose views list none."""
    ships = {ship["id"]: ship for ship in filter(None, (view["me"], *view["contacts"]))}
    for was in filter(None, (before["me"], *before["contacts"])):
        event, now = {"tick": tick, "ship": was["id"]}, ships.get(was["id"])
        if now is None:
            if was is before["me"] and view["outcome"]:
                yield event | {"what": "destroyed"}
            continue
        if now["health"] and was["health"] and now["health"]["current"] < was["health"]["current"]:
            yield event | {"what": "hit"}
        standing = {section["id"] for section in now.get("sections", ()) if section["alive"]}
        for section in was.get("sections", ()):
            if section["alive"] and section["id"] not in standing:
                yield event | {"what": "section_lost", "section": section["id"]}
        if now["defeated"] and not was["defeated"]:
            yield event | {"what": "defeated"}
