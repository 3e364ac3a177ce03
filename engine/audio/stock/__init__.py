"""The game's own sounds. Each is synthesized when it is first heard."""

from functools import cache

from engine.audio.samples import Sample
from engine.audio.stock import cockpit, damage, machinery, weapons  # noqa: F401  (They register the recipes.)
from engine.audio.studio import RECIPES


@cache
def stock_sample(name: str, take: int = 0) -> Sample:
    return Sample(f"{name}-{take + 1}.wav" if take else f"{name}.wav", RECIPES[name].make(take), name)
