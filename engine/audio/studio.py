"""The instruments from which the stock sounds are made, and the registry of their recipes.

Every instrument returns a layer as long as the sound. Filters work on the spectrum, so noise made here
repeats without a seam, and so does a tone with a whole number of cycles.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from engine.audio.samples import RATE_HZ, Wave, with_soft_ends

Layer = NDArray[np.floating]
TAU = 2.0 * np.pi
LOWEST_HZ = 28.0
"""What lies below would take up headroom and not be heard."""
FADED_SHARE = 0.2
"""Of a sound's length, over which it is brought to silence."""
PLATE_MODES = (1.0, 1.59, 2.14, 2.65, 3.16, 4.23, 5.4)


class Studio:
    def __init__(self, seconds: float, seed: int) -> None:
        self.seconds = seconds
        self.frames = round(seconds * RATE_HZ)
        self.t = np.arange(self.frames, dtype=np.float32) / RATE_HZ
        self.rng = np.random.default_rng(seed)
        self._hz = np.maximum(np.fft.rfftfreq(self.frames, 1.0 / RATE_HZ), 0.01).astype(np.float32)

    def brief(self, seconds: float) -> "Studio":
        """A studio for one short part of this sound, which `place` puts in."""
        return Studio(seconds, int(self.rng.integers(1 << 32)))

    def _band(self, low_hz: float, high_hz: float) -> Layer:
        below, above = np.square(low_hz / self._hz), np.square(self._hz / high_hz)
        band: Layer = 1.0 / np.sqrt((1.0 + below * below) * (1.0 + above * above))
        return band

    def filtered(self, layer: Layer, low_hz: float, high_hz: float) -> Layer:
        return np.fft.irfft(np.fft.rfft(layer) * self._band(low_hz, high_hz), self.frames)

    def noise(self, low_hz: float, high_hz: float) -> Layer:
        """Pink between the two pitches, with an RMS of 1."""
        spectrum = self.rng.standard_normal(2 * len(self._hz), np.float32).view(np.complex64)
        layer = np.fft.irfft(spectrum * (self._band(low_hz, high_hz) / np.sqrt(self._hz)), self.frames)
        return layer / float(layer.std())

    def wander(self, rate_hz: float, depth: float) -> Layer:
        """A level about 1 that drifts at random, about this fast."""
        return 1.0 + depth * np.tanh(self.noise(rate_hz / 2.0, rate_hz * 1.5))

    def decay(self, decay_s: float, attack_s: float = 0.001) -> Layer:
        # The floor keeps the tail out of the subnormal numbers, which are very slow.
        falling = np.exp(np.maximum(self.t / -decay_s, -20.0))
        level: Layer = falling * np.minimum(self.t / attack_s, 1.0)
        return level

    def curve(self, *points: tuple[float, float]) -> Layer:
        """Straight lines through (seconds, value) points."""
        times, values = zip(*points, strict=True)
        return np.asarray(np.interp(self.t, times, values).astype(np.float32))

    def tone(self, hz: float | Layer, partials: Sequence[float] = (1.0,)) -> Layer:
        """A pitch, steady or moving, with these levels of its harmonics."""
        cycles = np.cumsum(np.broadcast_to(hz, self.frames), dtype=np.float64) / RATE_HZ
        phase = (TAU * (cycles - np.floor(cycles))).astype(np.float32)
        layer = np.zeros(self.frames, np.float32)
        for number, level in enumerate(partials, 1):
            if level:
                layer += level * np.sin(number * phase)
        return layer

    def burst(self, low_hz: float, high_hz: float, decay_s: float, attack_s: float = 0.001) -> Layer:
        return self.noise(low_hz, high_hz) * self.decay(decay_s, attack_s)

    def thump(self, from_hz: float, to_hz: float, decay_s: float) -> Layer:
        """A falling tone, with the overtones that let a small loudspeaker suggest it."""
        hz = to_hz + (from_hz - to_hz) * np.exp(np.maximum(self.t / (-0.4 * decay_s), -20.0))
        return np.tanh(1.8 * self.tone(hz) * self.decay(decay_s))

    def metal(self, hz: float, decay_s: float) -> Layer:
        """A struck plate, whose high modes die first."""
        layer = np.zeros(self.frames, np.float32)
        for ratio in PLATE_MODES:
            pitch = hz * ratio * self.rng.uniform(0.96, 1.04)
            level = self.rng.uniform(0.5, 1.0) / ratio**0.6
            layer += level * np.sin(TAU * pitch * self.t) * self.decay(decay_s / ratio**0.6, 0.0004)
        return layer

    def note(self, hz: float, decay_s: float, at_s: float = 0.0, attack_s: float = 0.004) -> Layer:
        """A soft bell."""
        phase, level = TAU * hz * self.t, self.decay(decay_s, attack_s)
        overtones = 0.3 * np.sin(2.0 * phase) + 0.1 * level * np.sin(3.0 * phase)
        return self.place(level * (np.sin(phase) + level * overtones), at_s)

    def place(self, layer: Layer, at_s: float) -> Layer:
        start = round(at_s * RATE_HZ)
        part = layer[: self.frames - start]
        return np.pad(part, (start, self.frames - start - len(part)))

    def scatter(self, grains: Sequence[Layer], times_s: Layer, levels: Layer) -> Layer:
        """One of the grains at each time. What runs past the end comes round to the start."""
        layer = np.zeros(2 * self.frames + max(map(len, grains)), np.float32)
        picks = self.rng.integers(len(grains), size=len(times_s))
        for pick, at_s, level in zip(picks, times_s.tolist(), levels.tolist(), strict=True):
            start, grain = round(at_s * RATE_HZ) % self.frames, grains[pick]
            layer[start : start + len(grain)] += level * grain
        return layer[: self.frames] + layer[self.frames : 2 * self.frames]

    def debris(self, grains: Sequence[Layer], count: int, from_s: float, to_s: float) -> Layer:
        """A shower that thins out and dies away."""
        late = self.rng.random(count) ** 1.8
        levels = self.rng.uniform(0.3, 1.0, count) * (1.0 - 0.9 * late) ** 2
        return self.scatter(grains, from_s + (to_s - from_s) * late, levels)

    def room(self, layer: Layer, decay_s: float, wet: float, high_hz: float = 2500.0) -> Layer:
        """Adds the echo of a hull."""
        echo = self.burst(150.0, high_hz, decay_s, attack_s=0.02)
        echo *= wet / np.sqrt(np.square(echo).sum())
        size = 2 * self.frames
        heard = np.fft.irfft(np.fft.rfft(layer, size) * np.fft.rfft(echo, size), size)
        return layer + heard[: self.frames]


def driven(layer: Layer, drive: float) -> Layer:
    """Rounds off the peaks, which makes a sound denser at the same height."""
    return np.asarray(np.tanh(layer * (drive / float(np.abs(layer).max()))))


Score = Callable[[Studio], Layer]


@dataclass(frozen=True, slots=True)
class Recipe:
    score: Score
    seconds: float
    peak: float
    """Sets its place in the mix."""
    takes: int
    """A sound that comes often is made several times over, each a little different."""
    loops: bool

    def make(self, take: int) -> Wave:
        studio = Studio(self.seconds, crc32(self.score.__name__.encode()) + take)
        wave = studio.filtered(self.score(studio), LOWEST_HZ, RATE_HZ / 3).astype(np.float32)
        if not self.loops:
            wave = with_soft_ends(wave, FADED_SHARE * self.seconds)
        return wave * (self.peak / float(np.abs(wave).max()))


RECIPES: dict[str, Recipe] = {}


def sound(seconds: float, peak: float, *, takes: int = 1, loops: bool = False) -> Callable[[Score], Score]:
    """Makes a function the stock sound of its name, which content calls `base/sounds/<name>.wav`."""

    def register(score: Score) -> Score:
        RECIPES[score.__name__] = Recipe(score, seconds, peak, takes, loops)
        return score

    return register
