"""The facts that a seat perceives: frozen data that shares nothing with the world it was read from.

Places and directions are in world space, in metres. A share runs from 0 to 1. Text is as its author wrote it,
so whoever shows it makes it safe to show.
"""

from enum import StrEnum

from msgspec import Struct

from components.flight import Manoeuvre, Phase
from components.refusals import Refusal
from components.scenery import Colour
from components.sensors import Kind as Kind
from components.sensors import Relation as Relation
from components.sensors import Slot
from components.stations import Price
from components.vec import Quat, Vec
from content.defs.items import Item


class Condition(StrEnum):
    WORKING = "working"
    NEUTRALIZED = "neutralized"
    BREAKING_UP = "breaking up"


class Health(Struct, frozen=True):
    hp: float
    built_hp: float
    condition: Condition
    low: bool

    @property
    def share(self) -> float:
        return self.hp / self.built_hp


class Contact(Struct, frozen=True):
    """Something on the radar, or marked by the scenario."""

    serial: int
    """The engine's handle on it. It is never shown, since under fog it would tell of hidden spawns."""
    number: int
    """The `n` of `#n`. It keeps this for life, and the seat gives it to no other thing."""
    ref: str
    """The id that orders take."""
    kind: Kind
    relation: Relation
    own: bool
    """It is one of the seat's ships."""
    label: str
    """Its name. A ship that was never locked or marked is only `hostile #2`, and has no `id` or `health`."""
    id: str | None
    """The scenario's."""
    name: str | None
    health: Health | None
    position: Vec
    velocity: Vec
    radius_m: float
    range_m: float
    """Between centres."""
    closing_mps: float
    marker: str | None
    """The label of the objective marker on it."""
    colour: Colour | None
    """A beacon's."""
    locking: bool
    """It has a combat lock on the pilot's ship, or is a torpedo that was fired at it."""
    charging: bool
    """Its railgun is about to fire. Only a ship whose health is known shows it."""

    @property
    def threat(self) -> bool:
        if self.health and self.health.condition is not Condition.WORKING:
            return False
        return self.locking or self.relation is Relation.HOSTILE


class LastKnown(Struct, frozen=True):
    """A contact as it was when it was lost. Only its range and its age are of the present."""

    number: int
    ref: str
    kind: Kind
    relation: Relation
    label: str
    id: str | None
    name: str | None
    position: Vec
    velocity: Vec
    radius_m: float
    range_m: float
    age_s: float


class Steering(StrEnum):
    MANUAL = "manual"
    AUTOPILOT = "autopilot"
    RCS = "rcs"


class Gravity(Struct, frozen=True):
    """The pull on a ship. Under fog, a ship is told of a well only while the seat senses it."""

    pull: Vec
    source: str | None
    """None while the radar does not show what pulls."""
    altitude_m: float


class Flight(Struct, frozen=True):
    name: str
    health: Health
    position: Vec
    rotation: Quat
    look: Quat
    """The radar and the turrets follow its -Z."""
    aim: Quat
    """The attitude that the hull is turning to."""
    velocity: Vec
    speed_mps: float
    radius_m: float
    steering: Steering
    throttle: float
    rcs_share: float | None
    """What is left of the jets' budget; None while they are withheld."""
    gravity: Gravity | None
    fuel_mps: float | None = None
    """None if it has no limit."""


class Leg(Struct, frozen=True):
    """The rest of a Goto."""

    park: Vec
    gap_m: float
    eta_s: float
    flip: Vec | None
    """About where the ship will turn to brake; None once it has."""


class Ring(Struct, frozen=True):
    centre: Vec
    normal: Vec
    """The orbit runs anticlockwise about it."""
    radius_m: float


class Course(Struct, frozen=True):
    action: Manoeuvre
    phase: Phase
    destination: str | None
    leg: Leg | None
    ring: Ring | None


class Section(Struct, frozen=True):
    """A live section of the combat lock."""

    name: str
    position: Vec
    health_share: float
    vital: bool
    """It is more than bare hull."""
    aimed_at: bool


class Lock(Struct, frozen=True):
    contact: Contact
    age_s: float


class Search(Struct, frozen=True):
    slot: Slot
    candidate: Contact | None
    dwell_share: float | None
    """None with no candidate, and on one that is already locked."""


class Targeting(Struct, frozen=True):
    travel: Lock | None
    combat: Lock | None
    search: Search | None
    sections: tuple[Section, ...]
    """Empty until the fine lock has settled."""
    killed: tuple[int, ...]
    """The numbers of locked things that were destroyed in this tick."""
    locked_on: bool
    """Some ship has a combat lock on this one. Under fog, only one that is sensed counts."""


class Mount(Struct, frozen=True):
    id: str
    name: str
    key: str | None
    position: Vec
    rounds: int | None
    """None when ammunition is unlimited."""
    capacity: int
    reserve: int
    """Rounds in the hold, which every mount of its kind draws on."""
    reload_share: float | None
    charge_share: float | None
    firing: bool
    defending: Contact | None
    """The torpedo that it is set on."""


class Bore(Struct, frozen=True):
    """Where a railgun's slug would go if it left now."""

    muzzle: Vec
    end: Vec
    strikes: int | None
    """The number of the first contact in its way."""
    doomed: tuple[Vec, ...]
    """The sections that it would destroy, on a ship whose health is known."""


class Armament(Struct, frozen=True):
    hot: bool
    mounts: tuple[Mount, ...]
    bores: tuple[Bore, ...]


class Gate(Struct, frozen=True):
    value: float
    limit: float

    @property
    def holds(self) -> bool:
        return self.value <= self.limit


class Ports(Struct, frozen=True):
    """The nearest free ports of this ship and its travel lock."""

    my_face: Vec
    my_axis: Vec
    their_face: Vec
    their_axis: Vec
    gap_m: Gate
    facing_deg: Gate
    speed_mps: Gate
    spin_dps: Gate
    refusal: Refusal | None


class Docked(Struct, frozen=True):
    partner: str
    at_helm: bool
    to_strip: int
    """How many of the partner's sections are left, while it is being stripped."""


class Beam(Struct, frozen=True):
    """A mining beam."""

    id: str
    key: str | None
    deployed: float
    range_m: float | None
    """To where its axis meets the locked rock, if that is within reach."""
    refusal: Refusal | None
    """Why a pulse would cut nothing now."""


class Load(Struct, frozen=True):
    """A canister close enough to be read."""

    serial: int
    number: int
    position: Vec
    velocity: Vec
    contents: tuple[tuple[Item, int], ...]
    fits: bool
    gap_m: float
    """From the sphere round the hull."""
    door: Vec | None
    """The nearest working intake's."""
    door_axis: Vec
    """Outward."""
    door_m: float


class Freight(Struct, frozen=True):
    contents: tuple[tuple[Item, int], ...]
    used_g: int
    capacity_g: int
    credits: int
    beams: tuple[Beam, ...]
    loads: tuple[Load, ...]
    """Nearest to a door first."""


class Part(Struct, frozen=True):
    """A live section of the pilot's own ship."""

    index: int
    id: str
    name: str
    hp: float
    full_hp: float
    vital: bool


class Stall(Struct, frozen=True):
    """The hold of the ship that is docked."""

    serial: int
    number: int
    trades: bool
    contents: tuple[tuple[Item, int], ...]
    free_g: int
    credits: int
    prices: dict[str, Price]
    """Of every item, if it trades."""

    def price_of(self, item: Item) -> Price:
        """The catalog's, where it has none."""
        return self.prices.get(item.id) or Price(item.ask_cr, item.bid_cr, 0)


class Briefing(Struct, frozen=True):
    name: str
    description: str
    world_seed: int | None
    """If a seat may be told it."""
    winnable: bool
    generated: bool


class Action(Struct, frozen=True):
    verb: str
    """In capitals, as a scenario's `HintEmphasisSet` spells it."""
    wire: str
    key: str
    refusal: Refusal | None = None
    """Why its key would do nothing now; None if it is usable."""
    active: bool = False
    emphasised: bool = False


class Objective(Struct, frozen=True):
    id: str
    message: str
    done: bool
    news_s: float
    """How much longer it counts as just posted or just done. One that is done then leaves the list."""


class RadioLine(Struct, frozen=True):
    speaker: str
    text: str
    accent: Colour
    age_s: float
    left_s: float


class Title(Struct, frozen=True):
    corner: str
    location: str
    date: str
    note: str
    age_s: float
    left_s: float


class Outcome(Struct, frozen=True):
    victory: bool
    message: str | None


class Mission(Struct, frozen=True):
    scenario: str | None
    elapsed_s: float
    objectives: tuple[Objective, ...]
    radio: tuple[RadioLine, ...]
    """Oldest first."""
    gauges: tuple[tuple[str, str], ...]
    """A label, which may be empty, and a value."""
    title: Title | None
    cinematic: bool
    """A scene is playing, or has taken the controls."""
    outcome: Outcome | None
    prompt: Action | None
    """`SKIP`, `RETRY` or `CONTINUE`, while its key would do that."""
