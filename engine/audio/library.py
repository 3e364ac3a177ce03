"""Finds the sample that content names: a stock sound, or a mod's own file."""

import re
from hashlib import blake2b
from pathlib import Path
from random import Random

import av
import numpy as np

from content.bundles import BASE_ID
from content.catalog import split_ref
from content.errors import quote
from engine.audio.samples import RATE_HZ, Sample, Wave, seamless, with_soft_ends
from engine.audio.stock import one_pass, stock_sample
from engine.audio.studio import RECIPES
from systems.sim import Sim

LONGEST_S = 120
LONGEST_TOGETHER_S = 600
MOST_FILE_MB = 64
SHORTEST_FRAMES = 16
FORMATS = "wav,ogg,flac,mp3"
"""No playlist format is among them, so a sound cannot name another file or an address."""
STOCK_BY_REF = {(BASE_ID, f"sounds/{name}.wav"): name for name in RECIPES}


class Unplayable(Exception):
    """Says why a mod's sound is not used."""


def decode(path: Path) -> Wave:
    """The file as mono at our rate, within full scale."""
    blocks, frames = [], 0
    try:
        if path.stat().st_size > MOST_FILE_MB << 20:
            raise Unplayable(f"it is larger than {MOST_FILE_MB} MB")
        with path.open("rb") as file, av.open(file, "r", options={"format_whitelist": FORMATS}) as container:
            resampler = av.AudioResampler("flt", rate=RATE_HZ)
            for packet in container.demux(audio=0) if container.streams.audio else ():
                # The last packet is empty, and flushes first the decoder and then the resampler.
                for decoded in (*packet.decode(), *([] if packet.size else [None])):
                    for block in resampler.resample(decoded):
                        channels = (
                            np.nan_to_num(block.to_ndarray()).clip(-1.0, 1.0).reshape(block.samples, -1)
                        )
                        blocks.append(channels.mean(axis=1))
                        frames += block.samples
                if frames > LONGEST_S * RATE_HZ:
                    raise Unplayable(f"it is longer than {LONGEST_S} s")
    except (av.FFmpegError, ValueError):
        raise Unplayable("it is not a whole WAV, Ogg, FLAC or MP3 file") from None
    except OSError as error:
        raise Unplayable(error.strerror) from None
    if frames < SHORTEST_FRAMES:
        raise Unplayable("it holds no sound")
    return np.concatenate(blocks).astype(np.float32)


class Library:
    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._own: dict[tuple[str, bool], Sample | None] = {}
        self._own_s = 0.0

    def find(self, sim: Sim, ref: str | None, usual: str) -> Sample | None:
        """The sample that a reference names.

        `usual` is the stock sound that stands in when there is no reference, or its file is unplayable.

        A base path that the game has no sound for is silent.
        """
        if ref is None:
            return self.stock(usual)
        place, loops = split_ref(ref), RECIPES[usual].loops
        if name := STOCK_BY_REF.get(place):
            return one_pass(name) if RECIPES[name].loops and not loops else self.stock(name)
        if place[0] == BASE_ID:
            return None
        key = (ref, loops)
        if key not in self._own:
            try:
                self._own[key] = self._load(sim, *key)
            except Unplayable as reason:
                self._own[key] = None
                sim.warn(f"the sound {quote(ref)} is replaced by a stock one: {reason}")
        return self._own[key] or self.stock(usual)

    def stock(self, name: str) -> Sample:
        takes = RECIPES[name].takes
        return stock_sample(name, self._rng.randrange(takes) if takes > 1 else 0)

    def _load(self, sim: Sim, ref: str, loops: bool) -> Sample:
        path = sim.catalog.asset_path(ref)
        if path is None:
            raise Unplayable("there is no such file in its bundle")
        wave = decode(path)
        if self._own_s + len(wave) / RATE_HZ > LONGEST_TOGETHER_S:
            raise Unplayable(f"the mods' sounds would come to more than {LONGEST_TOGETHER_S} s together")
        self._own_s += len(wave) / RATE_HZ
        # The digest keeps apart the files that two folders or two mods name alike.
        digest = blake2b(ascii((ref, loops)).encode(), digest_size=4).hexdigest()
        name = f"{re.sub(r'[^A-Za-z0-9_]', '_', path.stem)[:40]}.{digest}.wav"
        return Sample(name, seamless(wave) if loops else with_soft_ends(wave))
