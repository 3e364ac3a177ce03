"""Checks that each action on a ship names a ship that can obey it."""

from types import UnionType

from content.defs.sections import Railgun, Torpedo, Weapon
from content.defs.ship_actions import (
    ClearShipOrder,
    ForceRailgunFire,
    ForceTorpedoFire,
    HelmOrder,
    PatrolShip,
    RefillAmmo,
    SetAIEngageRange,
    SetAILeash,
    SetAIPointDefenseRange,
    ShipAction,
)
from content.defs.ships import AI, Pilot, Spaceship, Unpiloted
from content.defs.stations import StationObject
from content.errors import Level, quote
from content.lint.designs import check_design
from content.lint.report import Report
from content.lint.script import ScriptIndex
from content.source import NOWHERE

# The first row that an action matches says which pilots it suits.
_SUITS: tuple[tuple[type | UnionType, type | UnionType, str], ...] = (
    (HelmOrder | ClearShipOrder, AI | Unpiloted, "a ship whose controller is `AI` or `None`"),
    (ForceRailgunFire | ForceTorpedoFire, Unpiloted, "a ship whose controller is `None`"),
    (SetAILeash | SetAIEngageRange | SetAIPointDefenseRange, AI, "a ship whose controller is `AI`"),
    (ShipAction, Pilot, "a ship"),
)
# The section that an action may name, what messages call it, and how much a wrong one matters.
_WEAPONS: dict[type, tuple[type | UnionType, str, Level]] = {
    ForceRailgunFire: (Railgun, "railgun", "error"),
    ForceTorpedoFire: (Torpedo, "torpedo bay", "error"),
    RefillAmmo: (Weapon, "weapon", "warning"),
}


def check_orders(report: Report, script: ScriptIndex) -> None:
    # Many actions may name one id, which many ships may bear, so each pairing is looked into once.
    alike: dict[tuple[type[ShipAction], str, str], list[ShipAction]] = {}
    for action in script.nodes:
        if isinstance(action, ShipAction):
            field = "ship" if hasattr(action, "ship") else "id"
            alike.setdefault((type(action), field, getattr(action, field)), []).append(action)
        if isinstance(action, PatrolShip) and not action.waypoints:
            report.error("empty-route", action.where("waypoints"), "a patrol needs at least one waypoint")
    for (cls, field, name), actions in alike.items():
        if not script.knows(name):
            continue
        pilots, wanted = next((pilots, wanted) for kinds, pilots, wanted in _SUITS if issubclass(cls, kinds))
        ships = [
            k for k in script.kinds_of(name) if isinstance(k, Spaceship) and isinstance(k.controller, pilots)
        ]
        if pilots is Pilot and any(isinstance(kind, StationObject) for kind in script.kinds_of(name)):
            continue
        if not ships:
            message = f"`{cls.spelling()}` needs {wanted}, which {quote(name)} is not"
            for action in actions:
                report.error("wrong-controller", action.where(field), message)
        elif cls in _WEAPONS:
            _check_weapons(report, actions, ships)


def _check_weapons(report: Report, actions: list[ShipAction], ships: list[Spaceship]) -> None:
    # A start role's ship has no design until it is played.
    ships = [ship for ship in ships if ship.at is not NOWHERE]
    designs = [design for ship in ships if (design := check_design(report, ship.design))]
    kind, noun, level = _WEAPONS[type(actions[0])]
    known = {
        section.id for design in designs for section in design.sections if isinstance(section.kind, kind)
    }
    message = f"this ship has no {noun} called {{}}"
    for action in actions:
        if designs and (section := getattr(action, "section", None)) is not None:
            report.unknown(level, "wrong-section", action.where("section"), message, section, known)
