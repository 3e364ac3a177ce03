"""Reads a recording's directory, and checks that it is whole, for a movie to be made of it again."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import av
import msgspec
import numpy as np
from numpy.typing import NDArray

from bench.support.errors import BenchError
from engine.media.video import AUDIO_HZ
from engine.protocol.recording import CLIP, CUES, MIX, SAMPLES_DIR, WEBM, WHOLE_RUN, Clip, frame_path
from engine.protocol.units import TICKS_PER_S

SAMPLES_PER_FRAME = AUDIO_HZ // TICKS_PER_S
# A recording's sound may end this much before its picture without having been cut off.
AUDIO_SLACK_SAMPLES = AUDIO_HZ // 10

Positive = Annotated[int, msgspec.Meta(ge=1)]


class _Clip(msgspec.Struct):
    from_tick: Positive
    to_tick: Positive | None
    speed: Positive


class _Voice(msgspec.Struct):
    sample: str


class _Cues(msgspec.Struct):
    voices: list[_Voice]


def read_clip(frames: Path) -> Clip:
    if not (frames / CLIP).exists():
        return WHOLE_RUN
    try:
        return Clip(*msgspec.structs.astuple(msgspec.json.decode((frames / CLIP).read_bytes(), type=_Clip)))
    except (msgspec.DecodeError, UnicodeError) as error:
        raise BenchError(f"{frames / CLIP} is damaged: {error}") from None


def count_frames(frames: Path, at_least: int) -> int:
    matches = (re.fullmatch(r"frame_([0-9]{6,})\.png", path.name) for path in frames.iterdir())
    found = {int(match[1]) for match in matches if match}
    wanted = max(at_least, max(found, default=0) + 1)
    if len(found) < wanted:
        first = next(index for index in range(wanted) if index not in found)
        raise BenchError(
            f"{frame_path(frames, first)} is missing ({len(found)} of {wanted} frames are there)"
        )
    return wanted


def find_sound(frames: Path) -> Path | None:
    """The file that carries the recording's audio. None for bare frames."""
    if not (frames / CUES).exists():
        return frames / WEBM if (frames / WEBM).exists() else None
    try:
        with (frames / CUES).open("rb") as lines:
            cues = map(msgspec.json.Decoder(_Cues).decode, lines)
            samples = {voice.sample.removeprefix(f"{SAMPLES_DIR}/") for cue in cues for voice in cue.voices}
    except (msgspec.DecodeError, UnicodeError) as error:
        raise BenchError(f"{frames / CUES} is damaged: {error}") from None
    for path in (frames / WEBM, frames / MIX, *(frames / SAMPLES_DIR / name for name in sorted(samples))):
        if not path.is_file():
            raise BenchError(f"{path} is missing, though {CUES} says that the recording has sound")
    return frames / WEBM


def sound_by_frame(path: Path, sounded_frames: int) -> Iterator[NDArray[np.float32]]:
    """A file's audio, exactly one frame's worth at a time so that the two cannot drift, and then silence."""
    ready, owed_samples = np.zeros((0, 2), np.float32), sounded_frames * SAMPLES_PER_FRAME
    for block in _decoded(path):
        ready, owed_samples = np.concatenate([ready, block]), owed_samples - len(block)
        while len(ready) >= SAMPLES_PER_FRAME:
            now, ready = np.split(ready, [SAMPLES_PER_FRAME])
            yield now
    if owed_samples > AUDIO_SLACK_SAMPLES:
        raise BenchError(f"{path} is cut off: its sound ends {owed_samples / AUDIO_HZ:.1f} s early")
    while True:
        yield np.pad(ready, ((0, SAMPLES_PER_FRAME - len(ready)), (0, 0)))
        ready = ready[:0]


def _decoded(path: Path) -> Iterator[NDArray[np.float32]]:
    resampler = av.AudioResampler("flt", "stereo", AUDIO_HZ)
    try:
        with av.open(str(path.absolute())) as file:
            if not file.streams.audio:
                raise BenchError(f"{path} has no audio")
            for decoded in file.decode(audio=0):
                for block in resampler.resample(decoded):
                    yield np.asarray(block.to_ndarray(), np.float32).reshape(-1, 2)
    except av.FFmpegError as error:
        raise BenchError(f"{path} is damaged: {error.strerror}") from None
