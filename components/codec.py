"""The whole state as bytes: one msgpack encoding, whose digest is the state hash."""

from functools import lru_cache
from hashlib import sha256
from typing import Any

import msgspec
import numpy as np

from components.registry import COMPONENTS
from components.world import World


@lru_cache(maxsize=64)
def _pack_empty(dtype: np.dtype[Any], shape: tuple[int, ...]) -> msgspec.Raw:
    """Every untouched rock holds two empty arrays, and a world holds hundreds of rocks."""
    return msgspec.Raw(msgspec.msgpack.encode((dtype.newbyteorder("<").str, shape, b"")))


def _pack_array(value: Any) -> Any:
    if not isinstance(value, np.ndarray):
        raise TypeError(f"the state holds {value!r}, a {type(value).__name__}; it takes plain data only")
    if not value.size:
        return _pack_empty(value.dtype, value.shape)
    little = np.ascontiguousarray(value, value.dtype.newbyteorder("<"))
    return (little.dtype.str, little.shape, little.data)


def _unpack_array(_: type[Any], value: Any) -> Any:
    dtype, shape, data = value
    return np.frombuffer(data, dtype).reshape(shape).copy()


_ENCODER = msgspec.msgpack.Encoder(enc_hook=_pack_array)


def encode_state(world: World) -> bytes:
    tables = {tag: rows for tag in sorted(COMPONENTS) if (rows := world.query(COMPONENTS[tag]))}
    return _ENCODER.encode(tables)


def decode_state(data: bytes, world: World) -> None:
    """Fills a new world from what `encode_state` gave."""
    for tag, table in msgspec.msgpack.decode(data, type=dict[str, msgspec.Raw]).items():
        kind: Any = COMPONENTS[tag]
        for serial, value in msgspec.msgpack.decode(
            table, type=list[tuple[int, kind]], dec_hook=_unpack_array
        ):
            world.restore(serial, value)


def state_hash(world: World) -> str:
    return sha256(encode_state(world)).hexdigest()[:32]
