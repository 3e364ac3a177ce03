"""One ship of a seat: its own state, and what the seat senses as measured from it."""

from functools import cached_property

from components.body import Identity
from components.weapons import Weapons
from engine.perception import facts
from engine.perception.actions import read_actions
from engine.perception.cargo import read_freight, read_stall
from engine.perception.contacts import Contacts, Sweeps, read_lost
from engine.perception.facts import Contact
from engine.perception.helm import read_break_off, read_course, read_docked, read_flight, read_ports
from engine.perception.hull import read_parts
from engine.perception.station import Host, read_host
from engine.perception.targeting import read_targeting
from engine.perception.weapons import read_armament


class Vessel:
    """What a seat perceives from one of its ships. Each fact is worked out when it is first read."""

    def __init__(self, sweeps: Sweeps, ship: int, fog: bool, full: bool) -> None:
        self.serial = ship
        self._seat, self._contacts = sweeps.seat, Contacts(sweeps, ship, fog, full)

    @property
    def id(self) -> str:
        return self._seat.sim.of(self.serial, Identity).id

    def contact(self, serial: int) -> Contact | None:
        """One thing, if the seat senses it. The ship is no contact of its own."""
        return self._contacts.get(serial)

    @cached_property
    def contacts(self) -> tuple[Contact, ...]:
        """Nearest first, with the seat's other ships among them."""
        return self._contacts.nearest_first(terrain=True)

    @cached_property
    def traffic(self) -> tuple[Contact, ...]:
        """The contacts, less the rocks and planets that are neither locked nor marked."""
        return self._contacts.nearest_first(terrain=False)

    @cached_property
    def lost(self) -> tuple[facts.LastKnown, ...]:
        """Nearest first. Only under fog does a seat remember any."""
        return read_lost(self._seat, self.serial)

    @cached_property
    def flight(self) -> facts.Flight:
        return read_flight(self._seat.sim, self.serial, self._contacts)

    @cached_property
    def course(self) -> facts.Course | None:
        return read_course(self._seat.sim, self.serial, self._contacts)

    @cached_property
    def broke_off(self) -> str | None:
        """Why the autopilot refused or gave up its last course, while that is news."""
        return read_break_off(self._seat.sim, self.serial)

    @cached_property
    def targeting(self) -> facts.Targeting:
        return read_targeting(self._seat, self.serial, self._contacts)

    @property
    def weapons_hot(self) -> bool:
        """`armament.hot`, without the cost of sighting down each bore."""
        return self._seat.sim.of(self.serial, Weapons).hot

    @cached_property
    def armament(self) -> facts.Armament:
        return read_armament(self._seat.sim, self.serial, self._contacts)

    @cached_property
    def ports(self) -> facts.Ports | None:
        return read_ports(self._seat.sim, self.serial)

    @cached_property
    def docked(self) -> facts.Docked | None:
        return read_docked(self._seat.sim, self.serial, self._contacts)

    @cached_property
    def freight(self) -> facts.Freight:
        return read_freight(self._seat.sim, self.serial, self._contacts)

    @cached_property
    def stall(self) -> facts.Stall | None:
        return read_stall(self._seat, self.serial)

    @cached_property
    def host(self) -> Host | None:
        """The station at which it is docked."""
        return read_host(self._seat.sim, self.serial)

    @cached_property
    def parts(self) -> tuple[facts.Part, ...]:
        return read_parts(self._seat.sim, self.serial)

    @cached_property
    def actions(self) -> tuple[facts.Action, ...]:
        return read_actions(self._seat, self.serial)
