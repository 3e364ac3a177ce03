"""The names in a recording's directory, which the game writes and the bench makes a movie of."""

from pathlib import Path

CUES = "bench.jsonl"
MIX = "audio.f32le"
WEBM = "bench.webm"
SAMPLES_DIR = "samples"
STOPPED = "stopped.txt"
"""Is there only if the recording was ended, whole, before its run was. It says why."""


def frame_path(frames: Path, index: int) -> Path:
    return frames / f"frame_{index:06d}.png"


def stopped_early(frames: Path) -> bool:
    return (frames / STOPPED).exists()
