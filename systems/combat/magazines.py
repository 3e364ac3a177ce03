"""Ammunition: spending rounds, and reloading from the hold."""

from components.events import Cue
from components.items import PDC_ROUND
from components.run import TICK_S
from components.ship import Cargo
from components.stations import Station
from components.weapons import Magazine, Mount, Weapons
from systems.seats import tally_of
from systems.ship.hold import take
from systems.sim import Sim, System


def has_round(mount: Mount) -> bool:
    magazine = mount.magazine
    return magazine is None or magazine.rounds > 0 or magazine.suspended


def fill(magazine: Magazine) -> None:
    magazine.rounds, magazine.reloading_s = magazine.capacity, 0.0


def spend(sim: Sim, serial: int, weapons: Weapons, mount: Mount, wanted: int) -> int:
    """Takes up to `wanted` rounds and says how many there were. Each shot restarts the reload's delay."""
    magazine = mount.magazine
    if magazine is not None and not magazine.suspended:
        wanted = min(wanted, magazine.rounds)
        magazine.rounds -= wanted
        magazine.reloading_s, weapons.reloading = 0.0, True
        if not magazine.rounds:
            sim.notice(Cue.MAGAZINE_EMPTY, serial, mount.part)
    if tally := tally_of(sim, serial):
        tally.ammo_spent += wanted
    return wanted


class Reloading(System):
    """Refills magazines from the hold, or a station's turrets from its reserve.

    Runs before the weapons do, so a magazine that fired in this tick shows no reload.
    """

    def process(self, sim: Sim) -> None:
        for serial, weapons, cargo in sim.query(Weapons, Cargo):
            if not weapons.reloading:
                continue
            weapons.reloading = False
            for mount in weapons.mounts:
                magazine = mount.magazine
                if magazine is None or not magazine.batch or magazine.rounds == magazine.capacity:
                    continue
                weapons.reloading = True
                station = sim.get(serial, Station) if magazine.item == PDC_ROUND else None
                stock = int(station.reserve_rounds) if station else cargo.items.get(magazine.item, 0)
                stock = 0 if magazine.suspended else stock
                magazine.reloading_s = magazine.reloading_s + TICK_S if stock else 0.0
                if magazine.reloading_s >= magazine.delay_s:
                    moved = min(magazine.batch, magazine.capacity - magazine.rounds, stock)
                    magazine.rounds, magazine.reloading_s = magazine.rounds + moved, 0.0
                    if station:
                        station.reserve_rounds -= moved
                    else:
                        take(cargo, magazine.item, moved)
                    sim.notice(Cue.RELOADED, serial, mount.part)
