"""Encodes pictures and sound into an MP4 or a WebM as they come, and joins such files as they are."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from fractions import Fraction
from heapq import merge
from pathlib import Path
from typing import Any, NamedTuple

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from numpy.typing import NDArray

from engine.protocol.units import TICKS_PER_S

FRAME_S = Fraction(1, TICKS_PER_S)
KEYFRAME_EVERY = 4 * TICKS_PER_S
BT709, BT601 = 1, 6
AUDIO_HZ = 48_000
LEAST_VIDEO_BITS_PER_S = 500_000


class Format(NamedTuple):
    container: str
    container_options: dict[str, str]
    video_codec: str
    video_options: dict[str, str]
    """They allow no B-frames, so that a picture is stored in its turn and parts join anywhere."""
    bits_per_pixel: float
    """The most that the video may take. Zero for no limit."""
    matrix: Colorspace
    matrix_tag: int
    audio_codec: str
    audio_options: dict[str, str]


MP4 = Format(
    "mp4",
    {"movflags": "+faststart"},
    "libx264",
    # A fixed quantiser needs no look-ahead, and gives every part of a movie the same quality up to its edges.
    {"preset": "ultrafast", "qp": "21", "x264-params": "stitchable=1:bframes=0:deblock=0,0"},
    0.0,
    Colorspace.ITU709,
    BT709,
    "aac",
    {"b": "160000", "aac_coder": "fast"},
)
WEBM = Format(
    "webm",
    # A game that is killed leaves a file that plays up to its last half second.
    {"cluster_time_limit": "250", "flush_packets": "1"},
    "libvpx",
    # A negative `cpu-used` is a fixed effort. A positive one would let the machine's load choose the quality.
    {"deadline": "realtime", "cpu-used": "-16", "lag-in-frames": "0", "crf": "10", "static-thresh": "200"},
    0.15,
    # VP8 has only this matrix, and some players use it whatever the container says.
    Colorspace.ITU601,
    BT601,
    "libopus",
    {"b": "192000", "compression_level": "1"},
)


class EncodingError(Exception):
    """FFmpeg failed, for another cause than the disk. The message is for the user."""


class VideoFile:
    """A file of pictures, sound or both. It is for one thread at a time, and is complete after `finish`."""

    def __init__(
        self, path: Path, form: Format, size: tuple[int, int] | None, *, sound: bool, threads: int = 1
    ) -> None:
        """With no `size` it holds only sound."""
        self._form = form
        self._reformatter = VideoReformatter()
        self._pictures = self._sound_frames = 0
        with _encoding(form):
            self._file = av.open(str(path.absolute()), "w", form.container, form.container_options)
            self._video = self._add_video(size, threads) if size else None
            self._audio = self._add_audio() if sound else None
            self._file.start_encoding()

    def add_picture(self, image: NDArray[np.uint8]) -> None:
        """Takes packed RGB or RGBA, top row first. The caller may change it afterwards."""
        assert self._video is not None
        with _encoding(self._form):
            frame = self._reformatter.reformat(
                av.VideoFrame.from_numpy_buffer(image, format="rgba" if image.shape[2] == 4 else "rgb24"),
                format="yuv420p",
                dst_colorspace=self._form.matrix,
                src_color_range=ColorRange.JPEG,
                dst_color_range=ColorRange.MPEG,
            )
            frame.pts, frame.time_base = self._pictures, FRAME_S
            self._pictures += 1
            self._file.mux(self._video.encode(frame))

    def add_sound(self, block: NDArray[np.float32], rate_hz: int) -> None:
        """Takes the next part of the sound, shaped (frames, 2), which need not be the last picture's."""
        assert self._audio is not None
        with _encoding(self._form):
            frame = av.AudioFrame.from_ndarray(np.reshape(block, (1, -1)), format="flt", layout="stereo")
            frame.sample_rate, frame.pts, frame.time_base = rate_hz, self._sound_frames, Fraction(1, rate_hz)
            self._sound_frames += len(block)
            self._file.mux(self._audio.encode(frame))

    def finish(self) -> None:
        with _encoding(self._form), closing(self._file):
            for stream in (self._video, self._audio):
                if stream is not None:
                    self._file.mux(stream.encode(None))

    def _add_video(self, size: tuple[int, int], threads: int) -> av.VideoStream:
        form = self._form
        video = self._file.add_stream(form.video_codec, TICKS_PER_S, form.video_options)
        assert isinstance(video, av.VideoStream)
        codec = video.codec_context
        (codec.width, codec.height), codec.pix_fmt = size, "yuv420p"
        if form.bits_per_pixel:
            bits_per_s = round(size[0] * size[1] * TICKS_PER_S * form.bits_per_pixel)
            codec.bit_rate = max(bits_per_s, LEAST_VIDEO_BITS_PER_S)
        codec.color_range, codec.colorspace = ColorRange.MPEG, form.matrix_tag
        codec.color_primaries = codec.color_trc = BT709
        codec.gop_size, codec.thread_count, codec.thread_type = KEYFRAME_EVERY, threads, "FRAME"
        return video

    def _add_audio(self) -> av.AudioStream:
        form = self._form
        audio = self._file.add_stream(form.audio_codec, AUDIO_HZ, form.audio_options, layout="stereo")
        assert isinstance(audio, av.AudioStream)
        if any(each.name == "flt" for each in audio.codec_context.codec.audio_formats or ()):
            audio.codec_context.format = "flt"
        return audio


def join(path: Path, form: Format, pictures: Sequence[Path], sound: Path) -> None:
    """Makes one file of several that hold pictures, in order, and one that holds all their sound."""
    with _encoding(form), ExitStack() as files:
        first, heard = (files.enter_context(av.open(str(each.absolute()))) for each in (pictures[0], sound))
        out = files.enter_context(av.open(str(path.absolute()), "w", form.container, form.container_options))
        # `opaque` copies a stream's description as it is, where the default would open an encoder for it.
        video = out.add_stream_from_template(first.streams.video[0], opaque=True)
        audio = out.add_stream_from_template(heard.streams.audio[0], opaque=True)
        tracks = _picture_packets(pictures, video), _packets(heard, audio)
        for packet in merge(*tracks, key=lambda packet: packet.pts * packet.time_base):
            out.mux(packet)


def _packets(file: av.container.InputContainer, into: av.stream.Stream) -> Iterator[Any]:
    for packet in file.demux():
        if packet.size:
            packet.stream = into
            yield packet


def _picture_packets(parts: Sequence[Path], into: av.stream.Stream) -> Iterator[Any]:
    number = 0
    for part in parts:
        with av.open(str(part.absolute())) as file:
            for packet in _packets(file, into):
                packet.time_base, packet.pts, packet.dts, packet.duration = FRAME_S, number, number, 1
                number += 1
                yield packet


@contextmanager
def _encoding(form: Format) -> Iterator[None]:
    """A failure to write stays an OSError."""
    try:
        yield
    except OSError:
        raise
    except (av.FFmpegError, av.codec.codec.UnknownCodecError) as error:
        raise EncodingError(f"cannot encode the {form.container.upper()}: {error}") from error
