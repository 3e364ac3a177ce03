"""Writes a film's sound as it comes: the mix, the voices of each frame, and the samples they name."""

import wave
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from engine.audio.mixer import Heard
from engine.audio.samples import RATE_HZ, TICK_FRAMES, Sample, Wave, pcm16, rise
from engine.media.video import VideoFile
from engine.protocol.files import append_whole, write_atomically
from engine.protocol.recording import CUES, MIX, SAMPLES_DIR

FADED_TICKS = 6


class Mixed(NamedTuple):
    """The sound of one frame."""

    block: Wave
    voices: list[Heard]


class Soundtrack:
    """Gives each frame's sound to the files that want it."""

    def __init__(self, frames: Path | None, webm: VideoFile | None, movie: VideoFile | None) -> None:
        self._folder = _Folder(frames, webm) if frames and webm else None
        self._movie = _Fader(partial(movie.add_sound, rate_hz=RATE_HZ)) if movie else None

    def add(self, mixed: Mixed, aftermath: bool) -> None:
        """Writes one frame's sound. The aftermath is only in the movie."""
        if self._folder and not aftermath:
            self._folder.add(mixed)
        if self._movie:
            self._movie.add(mixed.block)

    def finish(self) -> None:
        for each in (self._folder, self._movie):
            if each is not None:
                each.finish()


class _Fader:
    """A film may stop in the middle of a sound. Its last frames are held back, so that they can be faded."""

    def __init__(self, write: Callable[[Wave], None]) -> None:
        self._write = write
        self._held_back: deque[Wave] = deque()

    def add(self, block: Wave) -> None:
        self._held_back.append(block)
        if len(self._held_back) > FADED_TICKS:
            self._write(self._held_back.popleft())

    def finish(self) -> None:
        fades = rise(len(self._held_back) * TICK_FRAMES)[::-1].reshape(-1, TICK_FRAMES, 1)
        for block, fade in zip(self._held_back, fades, strict=True):
            self._write(block * fade)


class _Folder:
    """The files of sound in a recording's directory."""

    def __init__(self, directory: Path, webm: VideoFile) -> None:
        self._webm = webm
        self._samples = directory / SAMPLES_DIR
        self._samples.mkdir()
        with ExitStack() as stack:
            self._cues = stack.enter_context((directory / CUES).open("xb", buffering=0))
            self._mix = stack.enter_context((directory / MIX).open("xb", buffering=0))
            self._files = stack.pop_all()
        self._fader = _Fader(self._write)
        self._copied: set[str] = set()
        self._frame = 0

    def add(self, mixed: Mixed) -> None:
        line = {"frame": self._frame, "voices": [self._cue(voice) for voice in mixed.voices]}
        append_whole(self._cues, msgspec.json.encode(line) + b"\n")
        self._frame += 1
        self._fader.add(mixed.block)

    def finish(self) -> None:
        with self._files:
            self._fader.finish()

    def _write(self, block: Wave) -> None:
        append_whole(self._mix, np.asarray(block, "<f4").tobytes())
        self._webm.add_sound(block, RATE_HZ)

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
