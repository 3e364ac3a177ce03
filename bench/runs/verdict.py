"""How two runs' last views are compared, and how near is near enough under other rules."""

from engine.protocol.report import Json

MATCH = "replay_match"
CLOSE = "replay_close"
UNVERIFIED = "replay_unverified"
MISMATCH = "replay_mismatch"

CLOSE_ABSOLUTE = 10.0
CLOSE_SHARE = 0.05


def last_view(tick: int, observation: Json) -> Json:
    """The facts of a view that a replay is judged on."""
    me = observation["me"] or {}
    return {
        "tick": tick,
        "outcome": observation["outcome"],
        "world_seed": observation.get("world_seed"),
        "position_m": me.get("position_m"),
        "health": me.get("health"),
        "contacts": [
            {key: ship.get(key) for key in ("id", "distance_m", "health", "defeated")}
            for ship in observation["contacts"]
        ],
    }


def are_close(a: Json | None, b: Json | None) -> bool:
    if a is None or b is None or _exact(a) != _exact(b):
        return False
    return all(_near(x, y) for x, y in zip(_loose(a), _loose(b), strict=True))


def _exact(view: Json) -> object:
    ships = [(ship["id"], ship["defeated"]) for ship in view["contacts"]]
    # An outcome freezes the world, so the tick at which it is seen says nothing.
    return view["outcome"] or view["tick"], view["world_seed"], len(view["position_m"] or ()), ships


def _loose(view: Json) -> list[object]:
    figures = [*(view["position_m"] or ()), _current(view["health"])]
    for ship in view["contacts"]:
        figures += [ship["distance_m"], None if ship["defeated"] else _current(ship["health"])]
    return figures


def _current(health: object) -> object:
    return health.get("current") if isinstance(health, dict) else health


def _near(a: object, b: object) -> bool:
    if isinstance(a, int | float) and isinstance(b, int | float):
        return abs(a - b) <= max(CLOSE_ABSOLUTE, CLOSE_SHARE * max(abs(a), abs(b)))
    return a == b
