"""What a referee asks the channel for in place of a snapshot, and the answer."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Raw, Struct

from components.constants import MOST_SEATS
from components.vec import Vec
from engine.protocol.view import Body

Json = dict[str, Any]


class Ask(Struct, forbid_unknown_fields=True, omit_defaults=True):
    seats: Annotated[list[int], Meta(max_length=MOST_SEATS)]
    """Whose views are wanted."""
    survey: bool = False
    snapshot: bool = False
    decided: bool = False
    """Also the seats whose outcome or `until` came in the last tick, and only those if that cut the step."""
    picture: int | None = None
    """The seat whose picture is wanted."""


class Tally(Struct):
    attempts: int = 1
    ammo_spent: int = 0
    damage_taken: float = 0.0
    sections_lost: int = 0
    kills: list[str] = []
    cheated: bool = False
    outcome_tick: int | None = None


class SeatReport(Struct):
    """All that a seat is shown, and all that it is scored on."""

    seat: int
    view: Json
    """A `SeatView`, with every group of bodies closed."""
    tally: Tally
    began_in: str | None = None
    """The scenario in which this attempt began."""
    grouped: Raw = Raw(b"{}")
    """The bodies in each of the view's groups. Few readers want them, so they are left as JSON."""

    def grouped_bodies(self) -> dict[str, list[Body]]:
        bodies: dict[str, list[Body]] = msgspec.json.decode(self.grouped)
        return bodies


class ShipFix(Struct, array_like=True):
    id: str
    seat: int | None
    allegiance: str | None
    """As seat 0 sees it."""
    defeated: bool
    position_m: Vec
    velocity_mps: Vec


class Landmark(Struct, array_like=True):
    id: str
    position_m: Vec
    radius_m: float


class Survey(Struct):
    """Where everything is in world space, whatever any seat senses. It is for maps of a run."""

    ships: list[ShipFix]
    bodies: list[Landmark]
    beacons: list[Landmark]


class Report(Struct, omit_defaults=True):
    frame: int
    """The tick."""
    state_hash: str
    content_hash: str
    winnable: bool
    seats: list[SeatReport]
    survey: Survey | None = None
    snapshot: Raw = Raw()
    seat_count: int = 1
    picture: bytes = b""
    """A PNG."""


class ErrorLine(Struct, kw_only=True):
    schema: int = 1
    error: str
    line: int


decode_report = msgspec.json.Decoder(Report).decode
decode_error_line = msgspec.json.Decoder(ErrorLine).decode
