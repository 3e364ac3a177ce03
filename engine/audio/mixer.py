"""Mixes the voices that are sounding into stereo, one tick's worth at a time. It knows nothing of the game.

A voice is either played, and runs to its end, or held, and sounds for as long as each tick asks for it again.
Every change of level is a ramp, so nothing clicks.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from heapq import nlargest
from itertools import count
from threading import Lock
from typing import NamedTuple

import numpy as np

from engine.audio.limiter import Limiter
from engine.audio.samples import RATE_HZ, TICK_FRAMES, Sample, Wave

MOST_PLAYED = 24
MOST_HELD = 12
SILENT = 0.002
RELEASE = 0.7
"""The share of its level that a voice keeps from one tick to the next while it dies away."""
GIVING_WAY = 0.2
_FRAMES = np.arange(TICK_FRAMES, dtype=np.float64)
_RAMP = (np.arange(1, TICK_FRAMES + 1, dtype=np.float32) / TICK_FRAMES)[:, None]

Gains = tuple[float, float]
"""Left and right."""
MUTE: Gains = (0.0, 0.0)


class Note(NamedTuple):
    """How a sample is to sound."""

    sample: Sample
    gains: Gains
    speed: float = 1.0
    start_s: float = 0.0
    """Where in the sample a new voice begins."""
    loops: bool = False


class Heard(NamedTuple):
    """One voice in one tick. The gains are those at the tick's end, with the limiter's."""

    id: int
    sample: Sample
    offset_s: float
    gains: Gains
    speed: float


@dataclass(slots=True, eq=False)
class _Voice:
    id: int
    note: Note
    frame: float
    gains: Gains
    released: bool = False
    release: float = RELEASE

    @property
    def left_to_hear(self) -> float:
        return max(self.gains) * (1.0 - self.frame / len(self.note.sample.wave))

    def next_gains(self) -> Gains:
        left, right = MUTE if self.released else self.note.gains
        gains = (max(left, self.gains[0] * self.release), max(right, self.gains[1] * self.release))
        return MUTE if max(gains) < SILENT else gains

    def read(self, out: Wave) -> bool:
        """Fills one tick, which starts as silence. False once the sample has run out."""
        wave, speed, loops = self.note.sample.wave, self.note.speed, self.note.loops
        first = int(self.frame)
        end = first + int(TICK_FRAMES * speed) + 3
        part = wave.take(np.arange(first, end), mode="wrap") if loops and end > len(wave) else wave[first:end]
        if speed == 1.0 and first == self.frame:
            out[: len(part)] = part[:TICK_FRAMES]
        elif len(part):
            out[:] = np.interp(_FRAMES * speed + (self.frame - first), np.arange(len(part)), part, right=0.0)
        self.frame += TICK_FRAMES * speed
        if loops:
            self.frame %= len(wave)
        return self.frame < len(wave)


class Mixer:
    """One thread may start voices while another mixes."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._ids = count(1)
        self._voices: list[_Voice] = []
        self._played: list[_Voice] = []
        self._held: dict[Hashable, _Voice] = {}
        self._limiter = Limiter()

    def play(self, note: Note) -> None:
        """Starts a note. With too many sounding, the one that has least left to be heard gives way."""
        with self._lock:
            self._played.append(self._start(note, note.gains))
            if len(self._played) > MOST_PLAYED:
                weakest = min(self._played, key=lambda voice: voice.left_to_hear)
                self._played.remove(weakest)
                weakest.released, weakest.release = True, GIVING_WAY
                if weakest.frame == 0.0:
                    self._voices.remove(weakest)

    def hold(self, notes: Mapping[Hashable, Note]) -> None:
        """Keeps the loudest of these sounding, each under its key, and lets every other held voice go."""
        if len(notes) > MOST_HELD:
            notes = dict(nlargest(MOST_HELD, notes.items(), key=lambda item: max(item[1].gains)))
        with self._lock:
            before, self._held = self._held, {}
            for key, note in notes.items():
                if key in before and before[key].note.sample.name == note.sample.name:
                    voice = self._held[key] = before.pop(key)
                    voice.note = note
                else:
                    self._held[key] = self._start(note, MUTE)
            for voice in before.values():
                voice.released = True

    def hush(self) -> None:
        """Lets everything die away at once."""
        with self._lock:
            for voice in self._voices:
                voice.released = True
            self._played, self._held = [], {}

    def _start(self, note: Note, gains: Gains) -> _Voice:
        self._voices.append(_Voice(next(self._ids), note, float(round(note.start_s * RATE_HZ)), gains))
        return self._voices[-1]

    def mix(self) -> tuple[Wave, list[Heard]]:
        """The next tick's sound, shaped (frames, 2), and the voices in it."""
        with self._lock:
            voices, self._voices = self._voices, []
            waves = np.zeros((len(voices), TICK_FRAMES), np.float32)
            levels, offsets = [], []
            for voice, wave in zip(voices, waves, strict=True):
                before, voice.gains = voice.gains, voice.next_gains()
                levels.append((*before, *voice.gains))
                offsets.append(voice.frame / RATE_HZ)
                if voice.read(wave) and not (voice.released and voice.gains == MUTE):
                    self._voices.append(voice)
                elif voice in self._played:
                    self._played.remove(voice)
            ends = waves.T @ np.array(levels, np.float32).reshape(-1, 4)
            block = self._limiter.apply(ends[:, :2] + (ends[:, 2:] - ends[:, :2]) * _RAMP)
            gain = self._limiter.gain
            return block, [
                Heard(v.id, v.note.sample, at_s, (v.gains[0] * gain, v.gains[1] * gain), v.note.speed)
                for v, at_s in zip(voices, offsets, strict=True)
            ]
