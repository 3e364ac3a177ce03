"""What the cues share in one tick: the world, the listener, and the ways to start or hold a sound."""

from collections.abc import Hashable
from random import Random

from components.body import Body
from components.vec import Vec
from components.world import NOBODY
from engine.audio.hearing import FULL, Ear
from engine.audio.library import Library
from engine.audio.mixer import MUTE, SILENT, Gains, Mixer, Note
from engine.audio.samples import Sample
from systems.seats import Seat
from systems.sim import Sim

SEED = 0x50FA
FAR_SIDE = 0.3
NEAR_SIDE = (1.0 - FAR_SIDE * FAR_SIDE) ** 0.5
SPREAD_SPEED = 0.94
"""Of the right-hand copy of a wide loop, so that the two never fall into step."""
MOST_RESTING = 512


def scaled(gains: Gains, level: float) -> Gains:
    return (gains[0] * level, gains[1] * level)


class Stage:
    def __init__(self, seat: Seat, mixer: Mixer) -> None:
        self.seat, self.mixer = seat, mixer
        self.rng = Random(SEED)
        self.library = Library(self.rng)
        self.ear = Ear()
        self.volume = 1.0
        """The user's setting for whatever is started or held next."""
        self.tick = 0
        self.own_ship = NOBODY
        self.own_body: Body | None = None
        self._unseen: frozenset[int] = frozenset()
        self._held: dict[Hashable, Note] = {}
        self._resting: dict[Hashable, int] = {}

    @property
    def sim(self) -> Sim:
        return self.seat.sim

    def begin_tick(self, ear: Ear, unseen: frozenset[int]) -> None:
        # The flown ship is still the seat's own in the tick in which it is destroyed.
        self.ear, self.own_ship = ear, self.seat.ship or self.own_ship
        self._unseen = unseen
        self.own_body = self.sim.get(self.own_ship, Body)

    def gains(self, serial: int, position: Vec) -> Gains:
        """The flown ship is heard in full wherever the listener is, and what fog hides not at all."""
        if serial == self.own_ship != NOBODY:
            return FULL
        if serial in self._unseen:
            return MUTE
        return self.ear.gains(position, self.own_body.position if self.own_body else None)

    def rested(self, key: Hashable, ticks: int) -> bool:
        """Thins out what comes in floods. Once true, it is false for this key for one or two such spans."""
        if self._resting.get(key, 0) > self.tick:
            return False
        self._resting[key] = self.tick + ticks + self.rng.randrange(ticks)
        return True

    def play(
        self, ref: str | None, usual: str, gains: Gains = FULL, *, speed: float = 1.0, vary: float = 0.0
    ) -> None:
        """Plays a sound once.

        `vary` is the share by which pitch and level differ from one playing to the next.
        """
        if max(gains) >= SILENT and (sample := self.library.find(self.sim, ref, usual)):
            if vary:
                speed *= self.rng.uniform(1.0 - vary, 1.0 + vary)
                gains = scaled(gains, self.rng.uniform(1.0 - 2.0 * vary, 1.0))
            self.mixer.play(Note(sample, scaled(gains, self.volume), speed))

    def hold(self, key: Hashable, note: Note) -> None:
        if max(note.gains) >= SILENT:
            self._held[key] = note._replace(gains=scaled(note.gains, self.volume))

    def loop(self, serial: int, sample: Sample, gains: Gains, speed: float = 1.0) -> None:
        """A stock loop aboard the flown ship sounds twice, left and right, and so surrounds the pilot."""
        key = (serial, sample.name)
        # Each ship starts at its own place, so that two of a kind do not sound as one.
        start_s = (serial * 0.618) % sample.seconds if sample.stock else 0.0
        if serial != self.own_ship or not sample.stock:
            self.hold(key, Note(sample, gains, speed, start_s, loops=True))
            return
        level, other_s = gains[0], (start_s + 0.4 * sample.seconds) % sample.seconds
        left, right = scaled((NEAR_SIDE, FAR_SIDE), level), scaled((FAR_SIDE, NEAR_SIDE), level)
        self.hold(key, Note(sample, left, speed, start_s, loops=True))
        self.hold((key, "right"), Note(sample, right, speed * SPREAD_SPEED, other_s, loops=True))

    def end_tick(self) -> None:
        self.mixer.hold(self._held)
        self._held = {}
        self.tick += 1
        if len(self._resting) > MOST_RESTING:
            self._resting = {key: until for key, until in self._resting.items() if until > self.tick}
