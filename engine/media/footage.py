"""A recording's directory: the names in it, and the checks that it is whole before a movie is made."""

import re
from pathlib import Path

import msgspec

from bench.runs.rundir import frame_path
from bench.support.errors import BenchError

CUES = "bench.jsonl"
MIX = "audio.f32le"
WEBM = "bench.webm"
SAMPLES_DIR = "samples"
STOPPED = "stopped.txt"
"""Is there only if the recording was ended, whole, before its run was. It says why."""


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


def stopped_early(frames: Path) -> bool:
    return (frames / STOPPED).exists()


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
