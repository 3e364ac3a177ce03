"""Checks that a recording's directory is whole before a movie is made of it."""

import re
from pathlib import Path

import msgspec

from bench.support.errors import BenchError
from engine.protocol.recording import CUES, MIX, SAMPLES_DIR, WEBM, frame_path


class _Voice(msgspec.Struct):
    sample: str


class _Cues(msgspec.Struct):
    voices: list[_Voice]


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
