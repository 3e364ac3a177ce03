"""Checks that the objects which a filter names are able to take part in its event."""

from collections.abc import Callable
from typing import NamedTuple

from content.defs.actions import Gate
from content.defs.events import EntityFilter, Event
from content.defs.objects import Anchor, Asteroid, ObjectKind, Planet
from content.defs.scenario import Handler
from content.defs.sections import CargoIntake, Docking, Mining
from content.defs.ships import Spaceship
from content.defs.stations import StationObject
from content.errors import quote
from content.lint.designs import check_design
from content.lint.report import Report
from content.lint.script import ScriptIndex
from content.source import NOWHERE


class _Need(NamedTuple):
    holds: Callable[[Report, ObjectKind], bool]
    lack: str
    hint: str


def _fitted(section: type, noun: str, stock: str) -> _Need:
    def holds(report: Report, kind: ObjectKind) -> bool:
        if not isinstance(kind, Spaceship):
            return isinstance(kind, StationObject)
        # A start role's ship has no design until it is played.
        design = None if kind.at is NOWHERE else check_design(report, kind.design)
        return design is None or any(isinstance(each.kind, section) for each in design.sections)

    return _Need(
        holds, f"has no {noun}", f"use a design with a `{section.__name__}` section, such as `{stock}`"
    )


def _being(*kinds: type, lack: str) -> _Need:
    return _Need(lambda _, kind: isinstance(kind, kinds), lack, "")


_PORT = _fitted(Docking, "docking port", "light_freighter")
_BEAM = _fitted(Mining, "mining beam", "block_line_warship")
_INTAKE = _fitted(CargoIntake, "cargo intake", "block_line_warship")
_SHIP = _being(Spaceship, StationObject, lack="is not a ship")
_WELL = _Need(
    lambda _, kind: isinstance(kind, Planet | Anchor | Asteroid) and bool(kind.mass),
    "does not pull",
    "`id` is a planet, anchor or rock with a `mass`, and `other_id` is the ship",
)
_DOCKED = (Event.DOCKED, Event.UNDOCKED, Event.TRADED, Event.STORED, Event.WITHDRAWN)
# What `id` and `other_id` must be.
_NEEDS: dict[Event, tuple[_Need | None, _Need | None]] = {
    **dict.fromkeys(_DOCKED, (_PORT, _PORT)),
    **{event: (_WELL, _SHIP) for event in Event if event.startswith("OnOrbit")},
    **dict.fromkeys((Event.DEFEATED, Event.NEUTRALIZED, Event.STOP_COMPLETE), (_SHIP, None)),
    Event.DESTROYED: (_being(Spaceship, StationObject, Asteroid, lack="cannot be destroyed"), None),
    Event.MINED: (_being(Asteroid, lack="is not a rock"), _BEAM),
    Event.PICKED_UP: (_INTAKE, None),
}


def check_parties(report: Report, script: ScriptIndex) -> None:
    has_yards = script.scenario.generated is not None or bool(script.all(StationObject))
    listeners: list[Handler | Gate] = [*script.all(Handler), *script.all(Gate)]
    for listener in (each for each in listeners if each.name in _NEEDS):
        for test in (test for test in listener.filters if isinstance(test, EntityFilter)):
            for field, need in zip(("id", "other_id"), _NEEDS[listener.name], strict=True):
                name = getattr(test, field)
                # A yard can add a section, but only to a ship that has a port already.
                if need is None or name is None or (has_yards and need in (_BEAM, _INTAKE)):
                    continue
                kinds = script.kinds_of(name)
                if kinds and not any(need.holds(report, kind) for kind in kinds):
                    never = "can never dock" if need is _PORT else f"never meets `{listener.name}`"
                    message = f"{quote(name)} {need.lack}, so it {never} and this never passes"
                    report.warn("never-passes", test.where(field), message, need.hint)
