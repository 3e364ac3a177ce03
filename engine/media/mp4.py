"""Encodes frames and a recording's sound into an MP4 as they come: H.264 in BT.709, and AAC."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from numpy.typing import NDArray

from engine.media.png import Image
from engine.protocol.units import TICKS_PER_S

# A fast preset, given back its look-ahead: much of a frame is still sky, so that halves the file for little.
X264_OPTIONS = {"preset": "superfast", "crf": "18", "x264-params": "mbtree=1:rc-lookahead=10"}
KEYFRAME_EVERY = 2 * TICKS_PER_S
BT709 = 1
AUDIO_HZ = 48_000
AUDIO_BITS_PER_S = 160_000
SAMPLES_PER_FRAME = AUDIO_HZ // TICKS_PER_S
# A recording's sound may end this much before its picture without having been cut off.
AUDIO_SLACK_SAMPLES = AUDIO_HZ // 10

_per_thread = threading.local()


def to_video_frame(image: Image) -> av.VideoFrame:
    """Converts an RGB image for the encoder.

    May be called on any thread. An odd side gains one pixel, since 4:2:0 colour comes in pairs.
    """
    height, width, _ = image.shape
    if height % 2 or width % 2:
        image = np.pad(image, ((0, height % 2), (0, width % 2), (0, 0)), mode="edge")
    if not hasattr(_per_thread, "reformatter"):
        _per_thread.reformatter = VideoReformatter()
    frame: av.VideoFrame = _per_thread.reformatter.reformat(
        av.VideoFrame.from_numpy_buffer(image, format="rgb24"),
        format="yuv420p",
        dst_colorspace=Colorspace.ITU709,
        src_color_range=ColorRange.JPEG,
        dst_color_range=ColorRange.MPEG,
    )
    return frame


class SoundError(Exception):
    """The sound for a movie cannot be read. The message is for the user."""


class Mp4:
    """Encodes frames and their sound. The file is complete only after `finish`."""

    def __init__(self, path: Path, width: int, height: int, sound: Path | None, sounded_frames: int) -> None:
        self._frames = 0
        with ExitStack() as stack:
            self._sound = None if sound is None else _Sound(sound, sounded_frames, stack)
            self._file = stack.enter_context(
                av.open(str(path.absolute()), "w", "mp4", {"movflags": "+faststart"})
            )
            self._video = self._file.add_stream("libx264", TICKS_PER_S, X264_OPTIONS)
            assert isinstance(self._video, av.VideoStream)
            codec = self._video.codec_context
            codec.width, codec.height, codec.pix_fmt = width + width % 2, height + height % 2, "yuv420p"
            codec.color_range = ColorRange.MPEG
            codec.colorspace = codec.color_primaries = codec.color_trc = BT709
            codec.gop_size = KEYFRAME_EVERY
            codec.thread_type = "FRAME"
            if sound is not None:
                self._audio = self._file.add_stream(
                    "aac", AUDIO_HZ, layout="stereo", bit_rate=AUDIO_BITS_PER_S
                )
            self._close = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._close.close()

    def add(self, frame: av.VideoFrame) -> None:
        frame.pts, frame.time_base = self._frames, Fraction(1, TICKS_PER_S)
        self._file.mux(self._video.encode(frame))
        if self._sound is not None:
            # Exactly one frame's worth of sound goes with each frame, so the two cannot drift.
            samples = self._sound.next_frame()
            samples.pts, samples.time_base = self._frames * SAMPLES_PER_FRAME, Fraction(1, AUDIO_HZ)
            self._file.mux(self._audio.encode(samples))
        self._frames += 1

    def finish(self) -> None:
        self._file.mux(self._video.encode(None))
        if self._sound is not None:
            self._file.mux(self._audio.encode(None))


class _Sound:
    """A file's audio, one video frame's worth at a time, and then silence."""

    def __init__(self, path: Path, sounded_frames: int, stack: ExitStack) -> None:
        self._path = path
        self._owed_samples = sounded_frames * SAMPLES_PER_FRAME
        self._ready = np.zeros((2, 0), np.float32)
        try:
            self._file = stack.enter_context(av.open(str(path.absolute())))
        except av.FFmpegError as error:
            raise SoundError(f"{path} is damaged: {error.strerror}") from None
        if not self._file.streams.audio:
            raise SoundError(f"{path} has no audio")
        self._blocks = self._decode()

    def next_frame(self) -> av.AudioFrame:
        while self._ready.shape[1] < SAMPLES_PER_FRAME:
            self._ready = np.concatenate([self._ready, next(self._blocks)], axis=1)
        now, self._ready = np.split(self._ready, [SAMPLES_PER_FRAME], axis=1)
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(now), format="fltp", layout="stereo")
        frame.sample_rate = AUDIO_HZ
        return frame

    def _decode(self) -> Iterator[NDArray[np.float32]]:
        resampler = av.AudioResampler("fltp", "stereo", AUDIO_HZ)
        for decoded in self._file.decode(audio=0):
            for block in resampler.resample(decoded):
                self._owed_samples -= block.samples
                yield np.asarray(block.to_ndarray(), np.float32)
        if self._owed_samples > AUDIO_SLACK_SAMPLES:
            raise SoundError(
                f"{self._path} is cut off: its sound ends {self._owed_samples / AUDIO_HZ:.1f} s early"
            )
        while True:
            yield np.zeros((2, SAMPLES_PER_FRAME), np.float32)
