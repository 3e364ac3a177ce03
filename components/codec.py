"""The whole state as bytes: one msgpack encoding. The state hash is the digest of its simulated part."""

from collections.abc import Collection
from functools import cache, lru_cache
from hashlib import sha256
from typing import Any

import msgspec
import numpy as np

from components.registry import COMPONENTS, HASHED
from components.world import World


@lru_cache(maxsize=64)
def _pack_empty(dtype: np.dtype[Any], shape: tuple[int, ...]) -> msgspec.Raw:
    """Encodes an empty array.

    Every untouched rock holds two empty arrays, and a world holds hundreds of rocks.
    """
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


def _tables(world: World) -> dict[str, list[tuple[int, Any]]]:
    return {tag: rows for tag in sorted(COMPONENTS) if (rows := world.query(COMPONENTS[tag]))}


def encode_state(world: World) -> bytes:
    return _ENCODER.encode(_tables(world))


@cache
def _table_decoder(kind: Any) -> msgspec.msgpack.Decoder[list[tuple[int, Any]]]:
    return msgspec.msgpack.Decoder(list[tuple[int, kind]], dec_hook=_unpack_array)


def decode_state(data: bytes, world: World) -> None:
    """Fills a new world from what `encode_state` gave."""
    for tag, table in msgspec.msgpack.decode(data, type=dict[str, msgspec.Raw]).items():
        kind: Any = COMPONENTS[tag]
        for serial, value in _table_decoder(kind).decode(table):
            world.restore(serial, value)


def encode_entity(components: Collection[object]) -> bytes:
    return _ENCODER.encode(
        {tag: each for tag in sorted(COMPONENTS) for each in components if isinstance(each, COMPONENTS[tag])}
    )


def decode_entity(data: bytes) -> list[object]:
    """The components that `encode_entity` was given."""
    return [
        msgspec.msgpack.decode(value, type=COMPONENTS[tag], dec_hook=_unpack_array)
        for tag, value in msgspec.msgpack.decode(data, type=dict[str, msgspec.Raw]).items()
    ]


def state_hash(world: World) -> str:
    """Of the simulation alone: no screen or camera counts."""
    tables = _tables(world)
    for tag, names in HASHED.items():
        if names:
            tables[tag] = [(serial, [getattr(row, name) for name in names]) for serial, row in tables[tag]]
        else:
            del tables[tag]
    return sha256(_ENCODER.encode(tables)).hexdigest()[:32]
