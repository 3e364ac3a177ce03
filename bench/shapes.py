"""The view as types, for agents' editors and type checkers. Lengths are in metres, angles in degrees."""

from typing import Any, Literal, NotRequired, TypedDict

Bearing = list[float]
"""[azimuth, elevation] from the nose: positive to starboard, positive up."""


class Health(TypedDict):
    current: float
    max: float


class BudgetLeft(TypedDict):
    ticks: int
    turns: int
    seconds: int


class UiTarget(TypedDict):
    name: str
    rect: list[int]
    button: bool


class Ui(TypedDict):
    pause: Literal["Unpaused", "Paused", "Interface", "Commands"]
    targets: NotRequired[list[UiTarget]]


class Objective(TypedDict):
    id: str
    message: str


class LogEntry(Objective):
    kind: Literal["posted", "completed"]


class Outcome(TypedDict):
    kind: Literal["Victory", "Defeat"]
    message: str | None


class RadioLine(TypedDict):
    speaker: str
    text: str


class Stack(TypedDict):
    item: str
    count: int


class Cargo(TypedDict):
    capacity_g: int
    used_g: int
    free_g: int
    credits: int
    items: list[Stack]


class Engaged(TypedDict):
    action: Literal["Stop", "Goto", "Orbit", "GotoPos", "MatchVelocity"]
    target: Any
    phase: Literal["Align", "Burn", "Hold"]


class BrokeOff(TypedDict):
    reason: Literal["InTheWay", "TooLow", "TooWeak", "TooLate"]
    message: str


class Autopilot(TypedDict):
    engaged: Engaged | None
    completed: str | None
    broke_off: NotRequired[BrokeOff]


class Radar(TypedDict):
    slot: Literal["Travel", "Combat"] | None
    candidate: str | None
    dwell_target: str | None
    dwell_secs: float
    dwell_needed: float
    dwell_fill: float | None


class Connection(TypedDict):
    ship: str
    my_port: str
    their_port: str
    helm: Literal["neutral", "held"]
    helm_holder: str | None
    drives: bool


class Approach(TypedDict):
    my_port: str
    their_port: str
    eligible: bool
    gap_m: float
    capture_m: float
    their_face_offset_m: list[float]
    """[starboard, up, ahead]."""
    their_face_bearing_deg: Bearing
    align_bearing_deg: Bearing
    facing_deg: float
    capture_deg: float
    relative_mps: float
    max_relative_mps: float
    relative_spin_dps: float
    max_relative_spin_dps: float
    gap_ok: bool
    facing_ok: bool
    motion_ok: bool


class Docking(TypedDict):
    docked: bool
    connection: Connection | None
    pair: Approach | None
    partner_cargo: NotRequired[Cargo]


class Ammo(TypedDict):
    rounds: int
    capacity: int


class Weapon(TypedDict):
    kind: Literal["turret", "torpedo_bay", "railgun"]
    firing: bool
    on_target: bool | None
    ammo: Ammo | None
    charging_secs: NotRequired[float]
    reloading: NotRequired[bool]


Section = TypedDict(
    "Section",
    {
        "id": str,
        "class": str,
        "health": Health,
        "alive": bool,
        "disabled": NotRequired[bool],
        "weapon": NotRequired[Weapon],
    },
)


class HullPlates(TypedDict):
    total: int
    damaged: int
    lost: int


class Me(TypedDict):
    id: str
    name: str | None
    position_m: list[float]
    speed_mps: float
    velocity_bearing_deg: Bearing | None
    turn_rate_dps: float
    health: Health
    cargo: Cargo
    weapons_hot: bool | None
    combat_lock: str | None
    travel_lock: str | None
    autopilot: Autopilot
    radar: Radar | None
    gravity_well: str | None
    collapsing: bool
    defeated: bool
    docking: Docking
    sections: list[Section]
    hull_plates: HullPlates
    withheld_capabilities: list[str]


class Sighted(TypedDict):
    """Both keys are there whenever `me` is not None."""

    distance_m: NotRequired[float]
    bearing_deg: NotRequired[Bearing]


class Contact(Sighted):
    id: str
    name: str | None
    allegiance: Literal["Player", "Enemy", "Neutral"] | None
    controller: Literal["Player", "AI", "None"]
    health: Health | None
    weapons_hot: bool | None
    ai_target: str | None
    combat_lock: str | None
    collapsing: bool
    defeated: bool
    neutralized: bool
    speed_mps: float
    closing_mps: NotRequired[float]


class Beacon(Sighted):
    id: str
    label: str | None


class Canister(Sighted):
    id: int
    stacks: list[Stack]


class Body(Sighted):
    id: str
    name: str | None
    kind: Literal["Asteroid", "Planet"]
    radius_m: float
    surface_m: NotRequired[float]
    closing_mps: NotRequired[float]
    why: NotRequired[str]


class BodyGroup(TypedDict):
    key: str
    count: int
    nearest_surface_m: float
    farthest_surface_m: float
    largest_radius_m: float
    bodies: NotRequired[list[Body]]


class Bodies(TypedDict):
    near: list[Body]
    in_the_way: list[Body]
    groups: list[BodyGroup]
    expanded: list[str]


class Ordnance(TypedDict):
    inbound: int
    outbound: int


class Inputs(TypedDict):
    live: list[str]
    held: list[str]
    shared: list[list[str]]


class CommandAnswer(TypedDict):
    command: str
    state: Literal["ok", "error", "refused"]
    detail: str
    rows: list[str]


class Cinematic(TypedDict):
    playing: str
    skippable: str | None


class View(TypedDict):
    tick: int
    game_seconds: float
    over: bool
    ended_by: str | None
    budget_left: BudgetLeft
    game_errors: list[str]
    ignored: NotRequired[list[str]]
    game_state: Literal["MainMenu", "Playing"]
    scenario: str | None
    world_seed: int | None
    ui: Ui
    objectives: list[Objective]
    outcome: Outcome | None
    objective_log: list[LogEntry]
    comms: list[RadioLine]
    me: Me | None
    contacts: list[Contact]
    beacons: list[Beacon]
    canisters: list[Canister]
    bodies: Bodies
    ordnance: Ordnance
    inputs: Inputs
    commands: list[CommandAnswer]
    cinematic: NotRequired[Cinematic]
    cheats_marked: NotRequired[bool]
