"""A glTF file, as text or as a `.glb`. What is read must be fit to hand to OpenGL."""

import struct
from base64 import b64encode
from io import BytesIO
from pathlib import Path
from random import Random
from typing import Any

import msgspec
import numpy as np
from PIL import Image

from engine.render.imported.figures import Figure
from engine.render.imported.gltf import read_model
from engine.render.imported.pictures import Unusable
from tools.fuzz.mutation import mutate_json
from tools.fuzz.oracle import reused_file

WORDS = (
    *(
        "POSITION",
        "NORMAL",
        "COLOR_0",
        "TEXCOORD_0",
        "SCALAR",
        "VEC2",
        "VEC3",
        "VEC4",
        "MAT4",
        "mode",
        "sparse",
    ),
    *("matrix", "scale", "rotation", "translation", "children", "mesh", "camera", "byteStride", "byteOffset"),
    *("normalized", "doubleSided", "extensionsRequired", "KHR_materials_unlit", "uri", "data:,", "a%20b.bin"),
)
TRIANGLE = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0)], np.float32).tobytes() + struct.pack("<3H2x", 0, 1, 2)


def _tree(primitive: dict[str, Any], **more: Any) -> dict[str, Any]:
    """One triangle, whose corners also serve as its other attributes."""
    arrays = ((0, 5126, "VEC3"), (0, 5126, "VEC2"), (1, 5123, "SCALAR"))
    return {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [primitive]}],
        "buffers": [{"byteLength": len(TRIANGLE)}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": 6}],
        "accessors": [
            {"bufferView": view, "componentType": kind, "count": 3, "type": shape}
            for view, kind, shape in arrays
        ],
    } | more


def _glb(text: bytes, buffer: bytes) -> bytes:
    chunks = (
        struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(buffer), b"BIN") + buffer
    )
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def _uri(data: bytes) -> str:
    return "data:application/octet-stream;base64," + b64encode(data).decode()


def seeds() -> list[bytes]:
    Image.new("RGB", (1, 1)).save(picture := BytesIO(), "PNG")
    plain = {"attributes": {"POSITION": 0}}
    moved = {"children": [1], "rotation": [0.0, 0.0, 0.0, 1.0], "scale": [1.0, -1.0, 2.0]}
    material = {
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "baseColorFactor": [1.0, 0.5, 0.5, 1.0]},
        "emissiveFactor": [1.0, 0.0, 0.0],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 2.0}},
        "doubleSided": True,
    }
    trees = (
        _tree(plain | {"mode": 5}, nodes=[moved, {"mesh": 0, "matrix": np.identity(4).ravel().tolist()}]),
        _tree({"attributes": {"POSITION": 0, "NORMAL": 0, "COLOR_0": 0}, "indices": 2}),
        _tree(
            {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0},
            materials=[material],
            textures=[{"source": 0}],
            images=[{"uri": _uri(picture.getvalue())}],
        ),
    )
    texts = (
        _tree(plain, buffers=[{"byteLength": len(TRIANGLE), "uri": uri}]) for uri in (_uri(TRIANGLE), "a.bin")
    )
    return [*(_glb(msgspec.json.encode(tree), TRIANGLE) for tree in trees), *map(msgspec.json.encode, texts)]


def mutate(data: bytes, rng: Random) -> bytes:
    if not data.startswith(b"glTF"):
        return mutate_json(data, rng, WORDS)
    end = 20 + int.from_bytes(data[12:16], "little")
    text, buffer = data[20:end], data[end + 8 :]
    if rng.random() < 0.9:
        return _glb(mutate_json(text, rng, WORDS), buffer)
    at, number = 4 * rng.randrange(11), rng.choice((np.nan, np.inf, -1.0, 1e-40, 9e3, 1e30))
    return _glb(text, buffer[:at] + struct.pack("<f", number) + buffer[at + 4 :])


def _beside(name: str) -> Path:
    if name != "a.bin":
        raise Unusable("it names a file that is not there")
    return reused_file(name, TRIANGLE)


def run(data: bytes) -> bool:
    try:
        root = read_model(reused_file("fuzzed.glb", data), 0, _beside)
    except Unusable as reason:
        assert str(reason).strip(), "a refusal gives no cause"
        return False
    (figure := Figure()).add_model(root, None)
    assert figure.triangles, "there is nothing to draw"
    for patch in figure.body.patches:
        assert np.isfinite(patch.vertices).all() and np.isfinite(patch.finish.glow).all(), "it is not finite"
        assert patch.triangles.shape[1:] == (3,) and patch.triangles.max() < len(patch.vertices)
    return True
