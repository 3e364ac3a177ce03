"""The fields that each event carries, which `event.field` reads and bindings stand for."""

from content.defs.events import Event

BINDINGS = {"$id": "id", "$other_id": "other_id"}
NUMBER_FIELDS = frozenset(
    {"count", "price_cr", "previous_cr", "current_cr", "delta_cr", "reward_cr", "x", "y", "z"}
)
"""A payload is stored as text. These read as numbers, and the rest as strings."""

_ONE = ("id", "type_name")
_TWO = (*_ONE, "other_id", "other_type_name")
_STACK = ("item", "count")
_ORDER = ("id", "type_name", "order", "kind")
_JOB = ("id", "kind", "station", "reward_cr", "post_key")
_JOB_EVENTS = (Event.JOB_ACCEPTED, Event.JOB_DONE, Event.JOB_HANDED_IN, Event.JOB_DROPPED)

PAYLOADS: dict[Event, tuple[str, ...]] = {
    **dict.fromkeys(Event, _TWO),
    **dict.fromkeys((Event.START, Event.UPDATE, Event.RESUME), ()),
    Event.TIMER_END: ("key",),
    **dict.fromkeys((Event.CINEMATIC_FINISHED, Event.CINEMATIC_SKIPPED), ("cinematic",)),
    **dict.fromkeys((Event.DEFEATED, Event.NEUTRALIZED, Event.DESTROYED, Event.STOP_COMPLETE), _ONE),
    **{event: _ORDER for event in Event if event.startswith("OnShipOrder")},
    **dict.fromkeys((Event.MINED, Event.STORED, Event.WITHDRAWN), (*_TWO, *_STACK)),
    **dict.fromkeys((Event.PICKED_UP, Event.JETTISONED), (*_ONE, "canister", *_STACK)),
    Event.TRADED: (*_TWO, "trade", *_STACK, "price_cr"),
    Event.CREDITS_CHANGED: (*_ONE, "previous_cr", "current_cr", "delta_cr", "cause"),
    Event.REPAIRED: (*_ONE, "section", *_STACK),
    Event.REBUILT: (*_ONE, "section", "price_cr"),
    Event.SWAPPED: (*_ONE, "section", "price_cr", "from", "to"),
    Event.ADDED: (*_ONE, "section", "price_cr", "part", "at", "point"),
    Event.STRIPPED: (*_ONE, "hull", "section"),
    Event.SHIP_BOUGHT: (*_ONE, "price_cr", "hull"),
    Event.ESCORT_HIRED: (*_ONE, "price_cr", "escort", "hull"),
    Event.STATION_BOUGHT: (*_ONE, "price_cr", "station"),
    **dict.fromkeys(_JOB_EVENTS, _JOB),
    Event.JOB_DROPPED: (*_JOB, "cause"),
    Event.STANCE_CHANGED: ("civilization", "from", "to"),
    Event.SECTOR_ENTERED: ("sector", "from", "x", "y", "z"),
    Event.ACTION_REFUSED: ("action", "id", "reason"),
}
GENERATED_ONLY = (*_JOB_EVENTS, Event.STANCE_CHANGED, Event.SECTOR_ENTERED)
"""These cannot happen in a `Void` world."""
