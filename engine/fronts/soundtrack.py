"""Writes a recording's sound as it comes: the mix, the voices of each frame, and the samples they name."""

import wave
from collections import deque
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path

import msgspec
import numpy as np

from engine.audio.hearing import Ear
from engine.audio.mixer import Heard
from engine.audio.samples import RATE_HZ, TICK_FRAMES, Sample, Wave, pcm16, rise
from engine.audio.soundscape import Soundscape
from engine.core.game import CoreGame
from engine.protocol.files import append_whole, write_atomically
from engine.protocol.recording import CUES, MIX, SAMPLES_DIR

FADED_TICKS = 6
"""A recording may stop in the middle of a sound. Its last ticks are held back, so that they can be faded."""


class Soundtrack:
    def __init__(self, directory: Path, seat: int) -> None:
        self._seat = seat
        self._samples = directory / SAMPLES_DIR
        self._samples.mkdir()
        with ExitStack() as stack:
            self._cues = stack.enter_context((directory / CUES).open("xb", buffering=0))
            self._mix = stack.enter_context((directory / MIX).open("xb", buffering=0))
            self._files = stack.pop_all()
        self._soundscape: Soundscape | None = None
        self._held_back: deque[Wave] = deque()
        self._copied: set[str] = set()
        self._frame = 0

    def capture(self, game: CoreGame, ear: Ear) -> list[Wave]:
        """Call it after every tick. Returns the part of the mix that is now final."""
        self._soundscape = self._soundscape or Soundscape(game, self._seat)
        self._soundscape.advance(ear)
        block, voices = self._soundscape.mixer.mix()
        line = {"frame": self._frame, "voices": [self._cue(voice) for voice in voices]}
        append_whole(self._cues, msgspec.json.encode(line) + b"\n")
        self._frame += 1
        self._held_back.append(block)
        return [self._write(self._held_back.popleft())] if len(self._held_back) > FADED_TICKS else []

    def close(self) -> list[Wave]:
        """Returns the rest of the mix."""
        with self._files:
            fades = rise(len(self._held_back) * TICK_FRAMES)[::-1].reshape(-1, TICK_FRAMES, 1)
            return [self._write(block * fade) for block, fade in zip(self._held_back, fades, strict=True)]

    def _write(self, block: Wave) -> Wave:
        append_whole(self._mix, np.asarray(block, "<f4").tobytes())
        return block

    def _cue(self, voice: Heard) -> dict[str, object]:
        if voice.sample.name not in self._copied:
            self._copy(voice.sample)
        return {
            "id": voice.id,
            "sample": voice.sample.name,
            "offset_s": round(voice.offset_s, 6),
            "gain_l": round(voice.gains[0], 4),
            "gain_r": round(voice.gains[1], 4),
            "speed": round(voice.speed, 6),
        }

    def _copy(self, sample: Sample) -> None:
        file = BytesIO()
        with wave.open(file, "wb") as wav:
            wav.setparams((1, 2, RATE_HZ, len(sample.wave), "NONE", ""))
            wav.writeframes(pcm16(sample.wave))
        write_atomically(self._samples / sample.name, file.getvalue(), sync=False)
        self._copied.add(sample.name)
