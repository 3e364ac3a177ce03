"""The game's own sounds. Each is synthesized when it is first heard."""

from functools import cache

from engine.audio.samples import Sample, with_soft_ends
from engine.audio.stock import cockpit, damage, machinery, weapons  # noqa: F401  (They register the recipes.)
from engine.audio.studio import RECIPES

ONE_PASS_ENDING_S = 0.3


@cache
def stock_sample(name: str, take: int = 0) -> Sample:
    return Sample(f"{name}-{take + 1}.wav" if take else f"{name}.wav", RECIPES[name].make(take), name)


@cache
def one_pass(name: str) -> Sample:
    """A loop as a sound that is played once, and so needs a start and an end."""
    return Sample(f"{name}-once.wav", with_soft_ends(stock_sample(name).wave, ONE_PASS_ENDING_S), name)
