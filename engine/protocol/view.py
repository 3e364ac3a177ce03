"""A seat's view as types. Lengths are in metres, angles in degrees. It needs only the standard library."""

from collections.abc import Collection, Mapping
from typing import Any, Literal, NotRequired, TypedDict

from engine.protocol.jobs import ChartedStation, Jobs, Stance
from engine.protocol.stations import KnownStation, NetWorth, Price, Station

NEAR_SURFACE_M = 2000.0
"""A body whose surface is this close is always shown in full."""
EVERY_GROUP = frozenset({"all", "bodies"})

Bearing = list[float]
"""[azimuth, elevation] from the nose: positive to starboard, positive up."""
HullVector = list[float]
"""[starboard, up, ahead]."""


class Health(TypedDict):
    current: float
    max: float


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
    target: NotRequired[str | None]
    """The id of the thing that it is about."""
    figures: NotRequired[dict[str, Any]]
    """What is asked."""
    progress: NotRequired[dict[str, Any]]
    """Where that stands. Only an open objective has it."""


class LogEntry(Objective):
    kind: Literal["posted", "completed"]


class Outcome(TypedDict):
    kind: Literal["Victory", "Defeat"]
    message: str | None


class RadioLine(TypedDict):
    speaker: str
    text: str
    seat: NotRequired[int]
    """Only on what a seat said, whose `text` is in quotes. It is that player's word, and may be a lie."""
    figures: NotRequired[dict[str, Any]]
    """The line's numbers, if the scenario gives any."""


class Stack(TypedDict):
    item: str
    count: int


class Cargo(TypedDict):
    capacity_g: int
    used_g: int
    free_g: int
    credits: int
    items: list[Stack]


class Listing(TypedDict):
    """An item as the catalog has it. The prices are for `price_lot` units."""

    category: str
    mass_g: int
    ask_cr: int
    bid_cr: int
    price_lot: int


class Engaged(TypedDict):
    action: Literal["Stop", "Goto", "Orbit", "GotoPos", "MatchVelocity", "MatchTarget", "Approach"]
    target: Any
    phase: Literal["Align", "Burn", "Hold"]


class BrokeOff(TypedDict):
    reason: Literal[
        "InTheWay", "TooLow", "TooWeak", "TooLate", "RcsEmpty", "NoRcs", "TurnedAway", "OutOfReach"
    ]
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
    their_face_offset_m: HullVector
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
    partner_prices: NotRequired[dict[str, Price]]
    """Of a ship that trades. A station's are under `station`."""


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
    listings: dict[str, Listing]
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
    velocity_mps: HullVector
    spin_dps: list[float]
    """[yaw, pitch, roll]: positive as the nose goes to starboard, as it goes up, and as starboard dips."""
    aim_bearing_deg: Bearing
    """Where the hull is turning to."""
    look_bearing_deg: Bearing
    """Where the radar and the turrets look."""
    rcs_charge: float | None
    max_acceleration_mps2: float
    max_turn_rate_dps: float
    active: list[str]
    """The orders whose work is going on aboard, whether a key or an order began it."""
    axes: list[list[float]]
    """The hull's starboard, up and ahead as unit vectors of the world."""
    fuel_mps: NotRequired[float]
    """The change of velocity that the thrusters and jets can still give, where that has a limit."""


class Sighted(TypedDict):
    """Both keys are there whenever `me` is not None."""

    distance_m: NotRequired[float]
    bearing_deg: NotRequired[Bearing]


class FleetShip(Me, Sighted):
    """Another ship of the seat. Its range and bearing are from `me`, and all else is in its own frame."""


class Contact(Sighted):
    """Under fog, what a lock has not yet earned is None."""

    id: str
    scenario_id: NotRequired[str | None]
    """Only under fog, where `id` is opaque."""
    name: str | None
    allegiance: Literal["Player", "Enemy", "Neutral"] | None
    controller: Literal["Player", "AI", "None"] | None
    health: Health | None
    weapons_hot: bool | None
    ai_target: str | None
    combat_lock: str | None
    collapsing: bool | None
    defeated: bool | None
    neutralized: bool | None
    railgun_charging: NotRequired[bool]
    """Only while it is true, and `weapons_hot` is known."""
    speed_mps: float
    closing_mps: NotRequired[float]
    velocity_mps: NotRequired[HullVector]


class LostContact(Sighted):
    """What the seat has sensed and lost, at the place where it was last sensed."""

    id: str
    scenario_id: str | None
    name: str | None
    kind: str
    allegiance: Literal["Player", "Enemy", "Neutral"]
    velocity_mps: HullVector
    lost_s: float


class Beacon(Sighted):
    id: str
    scenario_id: NotRequired[str | None]
    label: str | None


class Canister(Sighted):
    id: int
    stacks: list[Stack]


class Body(Sighted):
    id: str
    scenario_id: NotRequired[str | None]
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
    named: list[Body]
    """Those that an objective names, whatever tier they are also in."""


class Torpedo(Sighted):
    id: str
    target: str
    closing_mps: NotRequired[float]
    impact_s: float | None
    """At the speed at which it now closes on its target. None while it does not."""


class Ordnance(TypedDict):
    inbound: int
    outbound: int
    torpedoes: list[Torpedo]
    """Those that are homing on a ship of the seat, nearest first."""


class Inputs(TypedDict):
    live: list[str]
    held: list[str]
    shared: list[list[str]]


class CommandAnswer(TypedDict):
    command: str
    state: Literal["ok", "error", "refused"]
    detail: str
    rows: list[str]


class Receipt(TypedDict):
    do: str
    ship: str | None
    state: Literal["done", "under_way", "refused", "broken_off"]
    number: int | None
    order: dict[str, Any]
    reason: str | None
    words: str
    tick: int
    released: list[str]


class Orders(TypedDict):
    answers: list[Receipt]
    """To the orders of the last step."""
    under_way: list[Receipt]
    ended: list[Receipt]
    """Those that were under way, and ended in the last step."""


What = Literal[
    "fired",
    "hit",
    "section_lost",
    "defeated",
    "destroyed",
    "locked",
    "lock_lost",
    "targeted",
    "docked",
    "undocked",
    "hull_low",
    "magazine_empty",
    "canister_taken",
]


class Happening(TypedDict):
    tick: int
    """When it first happened."""
    what: What
    ship: str
    other: NotRequired[str]
    section: NotRequired[str]
    count: NotRequired[int]
    """Only if it happened more than once."""


class Cinematic(TypedDict):
    playing: str
    skippable: str | None


class SeatView(TypedDict):
    game_state: Literal["MainMenu", "Playing"]
    scenario: str | None
    world_seed: int | None
    ui: Ui
    objectives: list[Objective]
    outcome: Outcome | None
    objective_log: list[LogEntry]
    comms: list[RadioLine]
    me: Me | None
    fleet: list[FleetShip]
    contacts: list[Contact]
    beacons: list[Beacon]
    canisters: list[Canister]
    bodies: Bodies
    ordnance: Ordnance
    inputs: Inputs
    commands: list[CommandAnswer]
    orders: Orders
    points: NotRequired[int | float]
    """So far. Only in a scenario that gives points."""
    events: list[Happening]
    """Those of the last step."""
    until: NotRequired[str]
    """The condition that ended the last act, if one did."""
    lost_contacts: NotRequired[list[LostContact]]
    """Only under fog."""
    net_worth: NotRequired[NetWorth]
    """This and the next are only in the open world, and in a scene that has a station."""
    known_stations: NotRequired[list[KnownStation]]
    station: NotRequired[Station]
    """The one at which `me` is docked."""
    jobs: NotRequired[Jobs]
    """This and the next two are only for a seat with a ship in a generated world."""
    chart: NotRequired[list[ChartedStation]]
    stances: NotRequired[list[Stance]]
    cinematic: NotRequired[Cinematic]
    cheats_marked: NotRequired[bool]


def open_groups(bodies: Bodies, grouped: Mapping[str, list[Body]], expand: Collection[str]) -> Bodies:
    """The tiers with the groups in `expand` listed in full. `grouped` has each group's bodies by its key."""
    every = not EVERY_GROUP.isdisjoint(expand)
    keys = [group["key"] for group in bodies["groups"] if every or group["key"] in expand]
    groups: list[BodyGroup] = [
        {**group, "bodies": grouped[group["key"]]} if group["key"] in keys else group
        for group in bodies["groups"]
    ]
    return {**bodies, "groups": groups, "expanded": keys}
