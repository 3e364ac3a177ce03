"""Stations and net worth in a seat's view, as types. Prices are in credits."""

from typing import NotRequired, TypedDict


class Price(TypedDict):
    """For the next lot. Each further one is priced by the stock that is then left."""

    ask: int | None
    """What you pay. None when it has none, or will not sell it."""
    bid: int | None
    """What you get. None when it will not buy it."""
    stock: int
    lot: NotRequired[int]
    """How many units the prices cover, if not 1."""


class Locker(TypedDict):
    capacity_g: int
    free_g: int
    items: dict[str, int]


class Offer(TypedDict):
    part: str | None
    gives: str
    price_cr: int
    sections: NotRequired[list[str]]
    """The one to rebuild, or the first few that it could be swapped for."""
    uses: NotRequired[dict[str, int]]
    """The parts that it would take from the hold."""
    why_not: NotRequired[str]


class Batch(TypedDict):
    item: str
    inputs: dict[str, int]
    fee_cr: int


class HullOffer(TypedDict):
    hull: str
    name: str
    gives: str
    price_cr: int
    why_not: NotRequired[str]


class Parked(TypedDict):
    berth: int
    name: str
    gives: str
    items: dict[str, int]


class Station(TypedDict):
    """What it does not offer is left out."""

    id: str | None
    name: str
    services: list[str]
    credits: int
    free_g: int
    prices: NotRequired[dict[str, Price]]
    locker: NotRequired[Locker]
    rebuild: NotRequired[list[Offer]]
    swap: NotRequired[list[Offer]]
    add: NotRequired[list[Offer]]
    refine: NotRequired[list[Batch]]
    hulls: NotRequired[list[HullOffer]]
    parked: NotRequired[list[Parked]]
    price_cr: NotRequired[int]
    """Of the station itself."""
    owned: NotRequired[bool]
    why_not: NotRequired[str]


class KnownStation(TypedDict):
    """As it was `age_s` ago. What the seat keeps there is as it is now."""

    id: str
    name: str
    position_m: list[float]
    distance_m: NotRequired[float]
    bearing_deg: NotRequired[list[float]]
    age_s: int
    services: list[str]
    credits: int
    asks: dict[str, int]
    bids: dict[str, int]
    locker: NotRequired[dict[str, int]]
    parked: NotRequired[list[str]]
    owned: NotRequired[bool]


class NetWorth(TypedDict):
    total: int
    credits: int
    goods: int
    lockers: int
    ships: int
    stations: int
