"""The brief view: what has changed since a seat's last reply, in the keys of the whole view."""

from typing import Any

from engine.protocol.report import Json

GONE = "gone"
NAMING_KEYS = ("id", "item", "name")
"""A list whose records have one of these is told record by record."""
CLOSE_M = 500.0
SOON_S = 20.0
"""A rock matters when its surface is that close, or would be reached that soon."""
TOLD_APART = ("events", "until", "commands", "orders", "comms", "objective_log", "bodies")
RECEIPT_KEYS = ("do", "ship", "state", "reason", "words", "released")

_ABSENT: Any = object()


def brief(before: Json, now: Json) -> Json:
    """`now` for one who has been told `before`. Whatever else it leaves out is as it was."""
    told = {key: now[key] for key in ("events", "until", "commands") if now.get(key)}
    told |= _changes(before, now, TOLD_APART)
    news = {
        "orders": _orders(now["orders"]),
        "comms": _appended(before["comms"], now["comms"]),
        "objective_log": _logged(before, now),
        "bodies": _records(_mattering(before["bodies"]), _mattering(now["bodies"])),
    }
    told |= {key: value for key, value in news.items() if value}
    # A key that is still down is easily forgotten.
    if held := now["inputs"]["held"]:
        told["inputs"] = told.get("inputs", {}) | {"held": held}
    return told


def _changes(before: Json, now: Json, skipped: tuple[str, ...] = ()) -> Json:
    changes = {}
    for key, value in now.items():
        if key not in skipped and value != (old := before.get(key, _ABSENT)):
            changes[key] = _change(old, value) if isinstance(value, dict | list) else value
    if before.keys() != now.keys():
        changes |= {key: None for key in before if key not in now and key not in skipped}
    return changes


def _change(old: Any, new: Json | list[Any]) -> object:
    if isinstance(new, dict):
        return _changes(old, new) if isinstance(old, dict) else new
    if isinstance(old, list) and isinstance((new or old)[0], dict):
        by_name = _by_name(old), _by_name(new)
        if len(by_name[0]) == len(old) and len(by_name[1]) == len(new):
            return _records(*by_name)
    return new


def _by_name(records: list[Json]) -> Json:
    key = next((key for key in NAMING_KEYS if records and key in records[0]), None)
    return {str(record.get(key)): record for record in records} if key else {}


def _records(before: Json, now: Json) -> Json:
    told: Json = {name: GONE for name in before if name not in now}
    for name, record in now.items():
        if name not in before:
            told[name] = record
        elif record != before[name]:
            told[name] = _changes(before[name], record)
    return told


def _mattering(bodies: Json) -> Json:
    """Planets, what an objective names, what is in the way, and the rocks that could soon be hit."""
    near = [
        body
        for body in bodies["near"]
        if body["kind"] == "Planet"
        or body.get("surface_m", 0.0) < max(CLOSE_M, SOON_S * body.get("closing_mps", 0.0))
    ]
    return {body["id"]: body for body in (*bodies["named"], *near, *bodies["in_the_way"])}


def _orders(now: Json) -> Json:
    """Those under way are the ones that were answered so, and have not ended."""
    return {key: [*map(_receipt, now[key])] for key in ("answers", "ended") if now[key]}


def _receipt(receipt: Json) -> Json:
    return {key: receipt[key] for key in RECEIPT_KEYS if receipt[key]}


def _appended(before: list[Json], now: list[Json]) -> list[Json]:
    """The new end of a list that may also have lost its start."""
    kept = next(
        (count for count in range(min(len(before), len(now)), 0, -1) if before[-count:] == now[:count]), 0
    )
    return now[kept:]


def _logged(before: Json, now: Json) -> list[Json]:
    """The words of an objective are not repeated, unless it came and went between two views."""
    entries = _appended(before["objective_log"], now["objective_log"])
    told = {card["id"] for view in (before, now) for card in view["objectives"]} if entries else ()
    return [{"kind": each["kind"], "id": each["id"]} if each["id"] in told else each for each in entries]
