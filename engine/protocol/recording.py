"""The names in a recording's directory, and which ticks its frames show."""

from pathlib import Path
from typing import NamedTuple

from engine.protocol.units import TICKS_PER_S

CUES = "bench.jsonl"
MIX = "audio.f32le"
WEBM = "bench.webm"
SAMPLES_DIR = "samples"
SCREENSHOTS_DIR = "screenshots"
"""A scenario's screenshots have a folder of their own, so that none can overwrite the recording."""
CLIP = "clip.json"
"""Is there only if some ticks were left out on purpose. It holds the `Clip`."""
STOPPED = "stopped.txt"
"""Is there only if the recording was ended, whole, before its run was. It says why."""
AFTERMATH_FRAMES = 3 * TICKS_PER_S


class Clip(NamedTuple):
    """The ticks of a run that are filmed: one in every `speed`, from `from_tick` to `to_tick`."""

    from_tick: int = 1
    to_tick: int | None = None
    speed: int = 1

    def shows(self, tick: int) -> bool:
        return self.from_tick <= tick and self.reaches(tick) and (tick - self.from_tick) % self.speed == 0

    def reaches(self, tick: int) -> bool:
        return self.to_tick is None or tick <= self.to_tick

    def tick_of(self, frame: int) -> int:
        return self.from_tick + frame * self.speed

    def frames(self, run_ticks: int) -> int:
        """How many frames it has of a run of this length."""
        return len(range(self.from_tick, min(run_ticks, self.to_tick or run_ticks) + 1, self.speed))


WHOLE_RUN = Clip()


def frame_path(frames: Path, index: int) -> Path:
    return frames / f"frame_{index:06d}.png"


def stopped_early(frames: Path) -> bool:
    return (frames / STOPPED).exists()
