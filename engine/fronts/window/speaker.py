"""Live sound. pyglet's audio thread pulls from the mixer, so a slow frame leaves no gap in it."""

import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
from pyglet import media
from pyglet.media.codecs.base import AudioData, AudioFormat, StreamingSource
from pyglet.media.drivers.base import AbstractAudioPlayer
from pyglet.media.drivers.silent.adaptation import SilentDriver

from engine.audio.mixer import Mixer
from engine.audio.samples import RATE_HZ, TICK_FRAMES, pcm16
from engine.audio.soundscape import Soundscape
from engine.audio.stock import stock_sample
from engine.audio.studio import RECIPES
from engine.core.game import CoreGame

STREAM_HZ = 2 * RATE_HZ
"""pyglet buffers at least 32 KiB. At the mix's own rate, that would put a shot 186 ms behind its flash."""
NEVER_S = 1e4
BUFFER_S = 0.09
PULSE_BUFFER_S = 0.2
"""pyglet's PulseAudio driver cuts its buffer in two, and neither half may run dry."""
SWITCH_S = 0.001
"""The audio thread waits this long for the interpreter after each of its many calls into C."""


class _Stream(StreamingSource):
    def __init__(self, mixer: Mixer) -> None:
        self.audio_format = AudioFormat(2, 16, STREAM_HZ)  # type: ignore[assignment]
        self._mixer = mixer
        self._last = np.zeros((1, 2), np.float32)
        self._ready = b""

    def is_precise(self) -> bool:
        return True

    def get_audio_data(self, num_bytes: int, compensation_time: float = 0.0) -> AudioData:
        while len(self._ready) < num_bytes:
            block, _ = self._mixer.mix()
            doubled = np.empty((2 * TICK_FRAMES, 2), np.float32)
            doubled[::2], doubled[1::2] = (np.concatenate([self._last, block[:-1]]) + block) / 2, block
            self._last = block[-1:]
            self._ready += pcm16(doubled)
        data, self._ready = self._ready[:num_bytes], self._ready[num_bytes:]
        return AudioData(data, len(data))


def _start(mixer: Mixer) -> media.Player | None:
    driver = media.get_audio_driver()  # type: ignore[no-untyped-call]
    if isinstance(driver, SilentDriver):
        return None
    sys.setswitchinterval(SWITCH_S)
    pulse = type(driver).__name__ == "PulseAudioDriver"
    AbstractAudioPlayer.audio_buffer_length = PULSE_BUFFER_S if pulse else BUFFER_S
    # A live stream has no timeline to keep to, and pyglet would cut pieces out of it to keep to one.
    AbstractAudioPlayer.audio_desync_time_minor = AbstractAudioPlayer.audio_desync_time_critical = NEVER_S
    player = media.Player()
    try:
        player.queue(_Stream(mixer))
        player.play()
    except (media.exceptions.MediaException, AssertionError):
        # A sound server with no output accepts the connection, and fails only now.
        return None
    return player


@contextmanager
def live_sound(game: CoreGame, seat: int) -> Iterator[Soundscape | None]:
    """Plays a seat's sound for as long as the block lasts. It yields None when there is no audio device."""
    soundscape = Soundscape(game, seat)
    player = _start(soundscape.mixer)
    if player is None:
        print("there is no audio device, so the game is silent", file=sys.stderr)
        yield None
        return
    # Made ahead, so that the first blast does not stall the frame in which it happens.
    studio = ThreadPoolExecutor(1, "studio")
    for name, recipe in RECIPES.items():
        for take in range(recipe.takes):
            studio.submit(stock_sample, name, take)
    try:
        yield soundscape
    finally:
        studio.shutdown(cancel_futures=True)
        player.delete()
