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
from content.errors import Level, quote
from content.lint.designs import check_design
from content.lint.report import Report
from content.lint.script import Script

# The first row that an action matches says which pilots it suits.
_SUITS: tuple[tuple[type | UnionType, type | UnionType, str], ...] = (
    (HelmOrder | ClearShipOrder, AI | Unpiloted, "a ship whose controller is `AI` or `None`"),
    (ForceRailgunFire | ForceTorpedoFire, Unpiloted, "a ship whose controller is `None`"),
    (SetAILeash | SetAIEngageRange | SetAIPointDefenseRange, AI, "a ship whose controller is `AI`"),
    (ShipAction, Pilot, "a ship"),
)


def check_orders(report: Report, script: Script) -> None:
    for action in script.nodes:
        if not isinstance(action, ShipAction):
            continue
        if isinstance(action, PatrolShip) and not action.waypoints:
            report.error("empty-route", action.where("waypoints"), "a patrol needs at least one waypoint")
        field = "ship" if hasattr(action, "ship") else "id"
        name: str = getattr(action, field)
        if not script.knows(name):
            continue
        pilots, wanted = next(
            (pilots, wanted) for kinds, pilots, wanted in _SUITS if isinstance(action, kinds)
        )
        ships = [
            k for k in script.kinds_of(name) if isinstance(k, Spaceship) and isinstance(k.controller, pilots)
        ]
        if not ships:
            message = f"`{action.spelling()}` needs {wanted}, which {quote(name)} is not"
            report.error("wrong-controller", action.where(field), message)
        elif isinstance(action, ForceRailgunFire | ForceTorpedoFire | RefillAmmo):
            _check_weapon(report, action, ships)


def _check_weapon(
    report: Report, action: ForceRailgunFire | ForceTorpedoFire | RefillAmmo, ships: list[Spaceship]
) -> None:
    designs = [design for ship in ships if (design := check_design(report, ship.design))]
    if action.section is None or not designs:
        return
    demands: dict[type, tuple[type | UnionType, str, Level]] = {
        ForceRailgunFire: (Railgun, "railgun", "error"),
        ForceTorpedoFire: (Torpedo, "torpedo bay", "error"),
        RefillAmmo: (Weapon, "weapon", "warning"),
    }
    kind, noun, level = demands[type(action)]
    known = {
        section.id for design in designs for section in design.sections if isinstance(section.kind, kind)
    }
    message = f"this ship has no {noun} called {{}}"
    report.unknown(level, "wrong-section", action.where("section"), message, action.section, known)
