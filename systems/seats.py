"""Seats: who commands which ships. Whatever reads or steers the world does so for one of them."""

from dataclasses import dataclass
from typing import TypeVar

from components.mission import Mission, Verdict
from components.seat import Crew, Fleet, Knowledge, Tally
from components.ship import Ship
from components.world import NOBODY, seat_serial
from systems.sim import Sim

T = TypeVar("T")


@dataclass(slots=True)
class Seat:
    """A handle on one seat of one world. It holds no state, and is stale once a save has been loaded."""

    sim: Sim
    number: int

    def one(self, kind: type[T]) -> T:
        """The seat's own component of a `seat_state` or `seat_scene_state` type."""
        return self.sim.of_seat(self.number, kind)

    def put(self, *components: object) -> None:
        """Replaces some of the seat's own components."""
        self.sim.add(seat_serial(self.number), *components)

    @property
    def ship(self) -> int:
        """The one that its wires fly, or `NOBODY`."""
        return self.sim.of_seat(self.number, Fleet).flown

    @property
    def ships(self) -> list[int]:
        return self.one(Fleet).ships

    @property
    def keys(self) -> dict[int, list[str]]:
        """The buttons that drive each section of the ship that it flies, by part."""
        return self.sim.of(ship, Crew).keys if (ship := self.ship) else {}

    @property
    def outcome(self) -> Verdict | None:
        """Its own, or else the one that was declared for all."""
        return self.sim.of_seat(self.number, Fleet).outcome or self.sim.one(Mission).outcome

    def learn(self, serial: int) -> None:
        """From now on the seat may name this thing."""
        if serial not in (known := self.one(Knowledge).known):
            known.append(serial)


def seats(sim: Sim) -> list[Seat]:
    """By number. Seat 0 is always there, and the others for as long as a scenario has ships for them."""
    return [Seat(sim, number) for number in sim.seat_numbers]


def seats_named(sim: Sim, number: int | None) -> list[Seat]:
    """The seat that an action of the script names, or all if it names none."""
    return [seat for seat in seats(sim) if number in (None, seat.number)]


def seat_of(sim: Sim, ship: int) -> Seat | None:
    crew = sim.get(ship, Crew)
    return None if crew is None else Seat(sim, crew.seat)


def tally_of(sim: Sim, ship: int) -> Tally | None:
    """Where what befalls a ship is counted: its seat's tally, until that seat's play has ended."""
    crew = sim.get(ship, Crew)
    return None if crew is None or sim.of_seat(crew.seat, Fleet).ended else sim.of_seat(crew.seat, Tally)


def is_flown(sim: Sim, ship: int) -> bool:
    """Whether some seat's wires fly this ship."""
    seat = seat_of(sim, ship)
    return seat is not None and seat.ship == ship


def enlist(sim: Sim, ship: int, crew: Crew) -> None:
    """Adds a ship to a seat's fleet. The seat flies it if it has no other."""
    sim.open_seat(crew.seat)
    sim.add(ship, crew)
    fleet = sim.of_seat(crew.seat, Fleet)
    fleet.ships.append(ship)
    fleet.flown = fleet.flown or ship


def discharge(sim: Sim, ship: int) -> None:
    """Takes a ship from its seat, if it has one. The wires go to the first that is left."""
    if seat := seat_of(sim, ship):
        sim.remove(ship, Crew)
        fleet = seat.one(Fleet)
        fleet.ships.remove(ship)
        fleet.lost.append(ship)
        fleet.last_side = sim.of(ship, Ship).side
        if fleet.flown == ship:
            fleet.flown = fleet.ships[0] if fleet.ships else NOBODY


def forget_in_seats(sim: Sim, gone: int) -> None:
    """Lets go of something that is about to leave the world."""
    for _, knowledge in sim.query(Knowledge):
        if gone in knowledge.known:
            knowledge.known.remove(gone)
    discharge(sim, gone)
