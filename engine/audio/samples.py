"""A sound in memory, and the format that all sound has here."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

RATE_HZ = 44_100
TICK_FRAMES = 735
ONSET_S = 0.0005
ENDING_S = 0.01
SEAM_S = 0.05

Wave = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Sample:
    name: str
    """Its file's name in a recording."""
    wave: Wave
    """Mono, at `RATE_HZ`."""
    stock: str | None = None
    """Which of the game's own sounds it is; None for a mod's."""

    @property
    def seconds(self) -> float:
        return len(self.wave) / RATE_HZ


def rise(frames: int) -> Wave:
    """From 0 to 1, flat at both ends."""
    return np.sin(np.linspace(0.0, np.pi / 2, frames, dtype=np.float32)) ** 2


def with_soft_ends(wave: Wave, ending_s: float = ENDING_S) -> Wave:
    """The wave faded to zero at both ends, so that neither clicks."""
    start, end = (min(round(seconds * RATE_HZ), len(wave) // 2) for seconds in (ONSET_S, ending_s))
    wave = wave.copy()
    wave[:start] *= rise(start)
    wave[len(wave) - end :] *= rise(end)[::-1]
    return wave


def pcm16(wave: Wave) -> bytes:
    """The wave as 16-bit samples, in the machine's byte order."""
    return np.asarray(np.rint(np.clip(wave, -1.0, 1.0) * 32767.0), np.int16).tobytes()


def seamless(wave: Wave) -> Wave:
    """The wave with its end faded over its start, so that it repeats without a click."""
    seam = min(round(SEAM_S * RATE_HZ), len(wave) // 2)
    looped = wave[: len(wave) - seam].copy()
    share = rise(seam)
    looped[:seam] = looped[:seam] * share + wave[len(wave) - seam :] * (1.0 - share)
    return looped
