"""What the HUD carries from tick to tick: its fades, and the target that it holds after a kill."""

from msgspec.structs import replace

from components import vec
from components.events import KeyRefused
from components.run import TICK_S, ticks_in
from engine.perception import Perception
from engine.perception.facts import Contact, Mission
from engine.perception.vessel import Vessel

KILL_HOLD_TICKS = ticks_in(2.0)
REFUSAL_TICKS = ticks_in(3.0)
CINEMA_FADE_S = 0.4
UNFOLD_S = 0.25
BRUISE_PER_S = 0.25
"""How fast the pale end of the hull's bar, which shows recent damage, shrinks."""


def _towards(level: float, on: bool, step: float) -> float:
    return vec.clamp(level + (step if on else -step), 0.0, 1.0)


def _weapons_matter(vessel: Vessel) -> bool:
    return vessel.weapons_hot or any(
        mount.defending or mount.reload_share is not None for mount in vessel.armament.mounts
    )


def _has_restarted(before: Mission, now: Mission) -> bool:
    return now.scenario != before.scenario or now.elapsed_s < before.elapsed_s


class Memory:
    def __init__(self) -> None:
        self.cinema = 0.0
        """From 0 in flight to 1 in a scene."""
        self.weapons = 0.0
        """How far the list of mounts is unfolded."""
        self.bruised_share = 0.0
        self.target: Contact | None = None
        """What the inset shows."""
        self.killed = False
        self.framed_m = 0.0
        """The target's radius when first shown, so that the inset does not close in as it is shot away."""
        self.refused: KeyRefused | None = None
        """The last key that was refused, while that is news."""
        self.full_hp: dict[int, float] = {}
        """By seat, the most built health that its ships have had, so that a loss does not refill its bar."""
        self._hold_ticks = self._refusal_ticks = 0
        self._last: Mission | None = None

    def advance(self, seen: Perception, *, over: bool = False) -> None:
        last, self._last, vessel = self._last, seen.mission, None if seen.spectating else seen.vessel
        fresh = last is None or _has_restarted(last, seen.mission)
        if seen.resume_key and not fresh:
            return
        step_s = float("inf") if fresh else TICK_S
        self.cinema = _towards(self.cinema, seen.mission.cinematic, step_s / CINEMA_FADE_S)
        self.full_hp = {
            each.seat: max(
                sum(ship.health.built_hp for ship in each.ships),
                0.0 if fresh else self.full_hp.get(each.seat, 0.0),
            )
            for each in seen.standings
        }
        if fresh or vessel is None:
            self.target, self.killed = None, False
        self._refusal_ticks -= 1
        if fresh or self._refusal_ticks <= 0:
            self.refused = None
        if vessel:
            for event in seen.events:
                if isinstance(event, KeyRefused) and event.ship == vessel.serial:
                    self.refused, self._refusal_ticks = event, REFUSAL_TICKS
            self.weapons = _towards(self.weapons, _weapons_matter(vessel), step_s / UNFOLD_S)
            self.bruised_share = max(self.bruised_share - BRUISE_PER_S * step_s, vessel.flight.health.share)
            self._follow_target(vessel, frozen=over or seen.mission.outcome is not None)

    def _follow_target(self, vessel: Vessel, frozen: bool) -> None:
        targeting, target = vessel.targeting, self.target
        if target and target.number in targeting.killed:
            self.killed, self._hold_ticks = True, KILL_HOLD_TICKS
        if target and self.killed and self._hold_ticks and not targeting.combat:
            self._hold_ticks -= 1
            drifted = vec.along(target.position, target.velocity, 0.0 if frozen else TICK_S)
            self.target = replace(target, position=drifted)
            return
        lock = targeting.combat or targeting.travel
        self.target, self.killed = lock.contact if lock else None, False
        if lock and not (target and target.number == lock.contact.number):
            self.framed_m = lock.contact.radius_m
