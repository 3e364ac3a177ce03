"""Encodes a recording's frames and its mix into a WebM as they come: VP8 and Opus."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from engine.audio.samples import RATE_HZ, Wave
from engine.core.errors import UserError
from engine.media.mp4 import AUDIO_HZ, BT709, KEYFRAME_EVERY
from engine.protocol.units import TICKS_PER_S

# A negative `cpu-used` is a fixed effort. A positive one would let the machine's load choose the quality.
VP8_OPTIONS = {
    "deadline": "realtime",
    "cpu-used": "-16",
    "lag-in-frames": "0",
    "crf": "10",
    "static-thresh": "200",
}
# A game that is killed leaves a file that plays up to its last half second.
MUXER_OPTIONS = {"cluster_time_limit": "250", "flush_packets": "1"}
BITS_PER_PIXEL = 0.15
LEAST_VIDEO_BITS_PER_S = 500_000
AUDIO_BITS_PER_S = 192_000
BT601 = 6
"""VP8 has only this matrix, and some players use it whatever the container says."""
THREADS = min(max((os.cpu_count() or 1) // 4, 1), 4)


class Webm:
    """For one thread at a time. A failure to write is an OSError, and any other a UserError."""

    def __init__(self, path: Path, size: tuple[int, int]) -> None:
        self._path = path
        self._reformatter = VideoReformatter()
        self._pictures = self._sound_frames = 0
        with self._encoding():
            self._file = av.open(str(path.absolute()), "w", "webm", MUXER_OPTIONS)
            video = self._file.add_stream("libvpx", TICKS_PER_S, VP8_OPTIONS)
            audio = self._file.add_stream("libopus", AUDIO_HZ, layout="stereo", bit_rate=AUDIO_BITS_PER_S)
            assert isinstance(video, av.VideoStream) and isinstance(audio, av.AudioStream)
            self._video, self._audio, codec = video, audio, video.codec_context
            (codec.width, codec.height), codec.pix_fmt = size, "yuv420p"
            bits_per_s = round(size[0] * size[1] * TICKS_PER_S * BITS_PER_PIXEL)
            codec.bit_rate = max(bits_per_s, LEAST_VIDEO_BITS_PER_S)
            codec.color_range, codec.colorspace = ColorRange.MPEG, BT601
            codec.color_primaries = codec.color_trc = BT709
            codec.gop_size, codec.thread_count = KEYFRAME_EVERY, THREADS
            audio.codec_context.format = "flt"
            self._file.start_encoding()

    def add(self, picture: av.VideoFrame, sound: Sequence[Wave]) -> None:
        """The next picture, in RGB, and the next part of the mix, which need not be that picture's."""
        with self._encoding():
            frame = self._reformatter.reformat(
                picture,
                format="yuv420p",
                dst_colorspace=Colorspace.ITU601,
                src_color_range=ColorRange.JPEG,
                dst_color_range=ColorRange.MPEG,
            )
            frame.pts, frame.time_base = self._pictures, Fraction(1, TICKS_PER_S)
            self._pictures += 1
            self._file.mux(self._video.encode(frame))
            self._add_sound(sound)

    def close(self, sound: Sequence[Wave]) -> None:
        """Takes the rest of the mix, and completes the file."""
        with self._encoding(), closing(self._file):
            self._add_sound(sound)
            self._file.mux(self._video.encode(None))
            self._file.mux(self._audio.encode(None))

    def _add_sound(self, sound: Sequence[Wave]) -> None:
        for block in sound:
            frame = av.AudioFrame.from_ndarray(np.reshape(block, (1, -1)), format="flt", layout="stereo")
            frame.sample_rate, frame.pts, frame.time_base = RATE_HZ, self._sound_frames, Fraction(1, RATE_HZ)
            self._sound_frames += len(block)
            self._file.mux(self._audio.encode(frame))

    @contextmanager
    def _encoding(self) -> Iterator[None]:
        try:
            yield
        except OSError:
            raise
        except (av.FFmpegError, av.codec.codec.UnknownCodecError) as error:
            raise UserError(f"cannot encode {self._path}: {error}") from error
