"""The parts of the game's snapshot that the referee reads, in the game's own units (1 u = 10 m).

Keys not named here are skipped while decoding, and so are the sections of all ships but the player's.
"""

from typing import Any

import msgspec
from msgspec import Raw, Struct, field

Json = dict[str, Any]
Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]

ZERO: Vector = (0.0, 0.0, 0.0)


class Weapon(Struct):
    kind: str
    firing: bool = False
    on_target: bool | None = None
    ammo: Json | None = None
    reload: Json | None = None
    charge: float | None = None


class Section(Struct):
    id: str
    kind: str = field(name="class")
    health: Json | None = None
    alive: bool = True
    disabled: bool = False
    weapon: Weapon | None = None


class PortPair(Struct):
    my_port: str | None
    their_port: str | None
    my_face: Vector
    their_face: Vector
    their_axis: Vector
    gap: float
    capture_distance: float
    facing_deg: float
    capture_deg: float
    relative_speed: float
    maximum_relative_speed: float
    relative_spin_dps: float
    maximum_relative_spin_dps: float
    gap_holds: bool
    facing_holds: bool
    motion_holds: bool
    eligible: bool


class Docking(Struct):
    docked: bool = False
    connection: Json | None = None
    pair: PortPair | None = None


class Ship(Struct):
    id: str
    controller: str
    position: Vector
    rotation: Quaternion
    linear_velocity: Vector
    angular_velocity: Vector = ZERO
    name: str | None = None
    allegiance: str | None = None
    health: Json | None = None
    collapsing: bool = False
    defeated: bool = False
    neutralized: bool = False
    weapons_hot: bool | None = None
    capabilities: dict[str, bool] = {}
    cargo: Json | None = None
    travel_lock: str | None = None
    combat_lock: str | None = None
    ai_target: str | None = None
    gravity_well: str | None = None
    autopilot: Json = field(default_factory=lambda: {"engaged": None, "completed": None})
    radar: Json | None = None
    docking: Docking = field(default_factory=Docking)
    hull_cells_built: int = 0
    sections: Raw = Raw(b"[]")


class Beacon(Struct):
    id: str
    position: Vector
    label: str | None = None


class Body(Struct):
    id: str
    kind: str
    position: Vector
    radius: float
    name: str | None = None


class Canister(Struct):
    id: int
    position: Vector
    stacks: list[Json]


class Ordnance(Struct):
    kind: str
    owner: str | None = None


class RoundsInFlight(Struct):
    player: int = 0
    others: int = 0


class Mission(Struct):
    objectives: list[Json] = []
    outcome: Json | None = None
    comms: list[Json] = []
    log: list[Json] = []
    cinematic: Json = {}


class Screen(Struct):
    pause: str = "Unpaused"
    targets: list[Json] = []


class Inputs(Struct):
    live: list[str] = []
    shared: list[list[str]] = []


class Applied(Struct):
    command: str | None = None
    state: str | None = None
    detail: str | None = None
    rows: list[str] = []


class Tally(Struct):
    attempts: int = 1
    ammo_spent: int = 0
    damage_taken: float = 0.0
    sections_lost: int = 0
    kills: list[str] = []
    cheated: bool = False
    outcome_tick: int | None = None


class Snapshot(Struct):
    game_state: str
    ships: list[Ship]
    state_hash: str
    content_hash: str
    tally: Tally
    frame: int | None = None
    """The tick."""
    scenario: str | None = None
    world_seed: int | None = None
    began_in: str | None = None
    ui: Screen = field(default_factory=Screen)
    mission: Mission = field(default_factory=Mission)
    input: Inputs = field(default_factory=Inputs)
    applied: list[Applied] = []
    beacons: list[Beacon] = []
    bodies: list[Body] = []
    canisters: list[Canister] = []
    ordnance: list[Ordnance] = []
    rounds_in_flight: RoundsInFlight = field(default_factory=RoundsInFlight)

    @property
    def player(self) -> Ship | None:
        return next((ship for ship in self.ships if ship.controller == "Player"), None)


class ErrorLine(Struct, kw_only=True):
    schema: int = 1
    error: str
    line: int


decode_snapshot = msgspec.json.Decoder(Snapshot).decode
decode_sections = msgspec.json.Decoder(list[Section]).decode
decode_error_line = msgspec.json.Decoder(ErrorLine).decode
