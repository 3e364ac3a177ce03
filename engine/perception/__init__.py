"""What a seat knows and can do now. `perceive` reads a world into the plain data of `facts`.

Fog is applied here and nowhere else: every view, frame, map and HUD is a presentation of a `Perception`.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from components.controls import Controls, Pause
from components.events import Event
from components.run import Clock
from components.sectors import OpenWorld
from components.weapons import Rounds
from engine.perception.actions import key_of
from engine.perception.contacts import Sweeps
from engine.perception.events import read_events
from engine.perception.facts import Briefing, Mission
from engine.perception.jobs import read_chart, read_jobs, read_stances
from engine.perception.mission import read_briefing, read_mission
from engine.perception.sights import read_rounds, read_unseen, read_unsensed_terrain
from engine.perception.standings import Standing, read_standings
from engine.perception.station import KnownStation, read_known_stations, read_worth
from engine.perception.vessel import Vessel
from engine.protocol.jobs import ChartedStation, Jobs, Stance
from systems.seats import Seat
from systems.sensing.coverage import senses, under_fog
from systems.sim import Sim
from systems.stations.worth import NetWorth


class Perception:
    """One seat's facts at one moment. Each is worked out when first read, so read it before the next tick."""

    def __init__(self, seat: Seat, hold_outcome: bool, full: bool, *, spectating: bool = False) -> None:
        self.seat = seat
        self.tick = seat.sim.one(Clock).tick
        self.spectating = spectating
        self.fog = under_fog(seat.sim) and not spectating
        """The scenario says `fog: true`, and this is a seat's own view."""
        self._hold_outcome, self._full = hold_outcome, full and not self.fog
        self._sweeps = Sweeps(seat)

    @property
    def hidden(self) -> bool:
        """The pilot has switched the HUD off."""
        return self.seat.one(Controls).hud_hidden

    @property
    def resume_key(self) -> str | None:
        """While the seat has a screen open, the key that closes it."""
        pause = self.seat.one(Controls).pause
        if pause is Pause.INTERFACE:
            return key_of(self.seat, "system.interface_toggle")
        return "Esc" if pause in (Pause.PAUSED, Pause.COMMANDS) else None

    @cached_property
    def mission(self) -> Mission:
        return read_mission(self.seat, self._hold_outcome)

    @cached_property
    def briefing(self) -> Briefing:
        return read_briefing(self.seat.sim)

    @cached_property
    def vessel(self) -> Vessel | None:
        """The ship that the seat's wires fly."""
        return Vessel(self._sweeps, ship, self.fog, self._full) if (ship := self.seat.ship) else None

    @cached_property
    def fleet(self) -> tuple[Vessel, ...]:
        """All the seat's ships, in the order in which it was given them."""
        flown = self.vessel
        return tuple(
            flown if flown and flown.serial == ship else Vessel(self._sweeps, ship, self.fog, self._full)
            for ship in self.seat.ships
        )

    @cached_property
    def stations(self) -> list[KnownStation]:
        return read_known_stations(self.seat)

    @cached_property
    def jobs(self) -> Jobs | None:
        """None but for a seat with a ship in a generated world."""
        is_generated = self.seat.sim.one(OpenWorld).seed is not None
        return read_jobs(self.seat) if is_generated and self.seat.ship else None

    @cached_property
    def chart(self) -> list[ChartedStation]:
        return read_chart(self.seat) if self.jobs else []

    @cached_property
    def stances(self) -> list[Stance]:
        return read_stances(self.seat) if self.jobs else []

    @cached_property
    def worth(self) -> NetWorth | None:
        return read_worth(self.seat)

    @cached_property
    def events(self) -> list[Event]:
        """What happened in this tick. Under fog, only what the seat has sensed."""
        return read_events(self.seat) if self.fog else self.seat.sim.events

    @cached_property
    def unseen(self) -> frozenset[int]:
        """The serials that the picture and the sound leave out. Without fog there are none."""
        return read_unseen(self.seat) if self.fog else frozenset()

    @cached_property
    def unsensed_terrain(self) -> frozenset[int]:
        """The rocks and planets that fog hides. A film shows them all the same, so that none pops up."""
        return read_unsensed_terrain(self.seat) if self.fog else frozenset()

    @cached_property
    def rounds(self) -> NDArray[np.float64]:
        """`Rounds.table`, less what fog hides. It is not to be changed."""
        return read_rounds(self.seat) if self.fog else self.seat.sim.one(Rounds).table

    @cached_property
    def standings(self) -> tuple[Standing, ...]:
        """Every seat's, for a spectator. A seat is told none."""
        return read_standings(self.seat.sim) if self.spectating else ()

    def senses(self, serial: int) -> bool:
        return self.seat.sim.exists(serial) if self._full else senses(self.seat, serial)


def perceive(sim: Sim, seat: int, *, hold_outcome: bool = False, full: bool = False) -> Perception:
    """What a seat knows now. It changes nothing.

    `hold_outcome` is the game's: with it, no key leads on from an outcome. `full` asks for every body, with
    its name and health, as the referee's view does; a scenario with `fog: true` overrules it.
    """
    return Perception(Seat(sim, seat), hold_outcome, full)


def spectate(sim: Sim) -> Perception:
    """The whole world, with no fog, for a film of several seats. It must never reach one that plays."""
    return Perception(Seat(sim, 0), hold_outcome=True, full=True, spectating=True)


def followed(sim: Sim, seat: int) -> int:
    """The seat that a picture or a sound follows: its own, or seat 0 in a next scenario that lacks it."""
    return seat if seat in sim.seat_numbers else 0
