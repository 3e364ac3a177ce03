"""Makes small glTF files, and mods that use them."""

import io
import json
import struct

import numpy as np
from PIL import Image

from tests.support import game_from_file, scenario_text

CORNERS = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)], np.float32)
QUADS = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
FACES = QUADS[:, [0, 1, 2, 0, 2, 3]].astype(np.uint16)
LINKS = """link_points: [(id: "s", position: (0.5, 0, 0), normal: (1, 0, 0)),
    (id: "p", position: (-0.5, 0, 0), normal: (-1, 0, 0))]"""


def png(rows, size=None):
    data, image = io.BytesIO(), Image.fromarray(np.array(rows, np.uint8))
    image.resize(size or (32, 32), Image.Resampling.NEAREST).save(data, "PNG")
    return data.getvalue()


def colour(red, green, blue):
    return {"pbrMetallicRoughness": {"baseColorFactor": [red, green, blue, 1.0]}}


def cubes(material=None, nodes=({"mesh": 0},), roots=(0,), picture=None, faces=FACES):
    """The JSON and the buffer of unit cubes. Seen from +Z, a picture stands upright on one."""
    uv = CORNERS[:, :2] * np.array((1, -1), np.float32) + 0.5
    blobs = [CORNERS.tobytes(), uv.tobytes(), faces.tobytes(), *([picture] if picture else [])]
    starts = np.cumsum([0, *map(len, blobs)]).tolist()
    arrays = ((5126, 8, "VEC3"), (5126, 8, "VEC2"), (5123, faces.size, "SCALAR"))
    primitive = {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}
    tree = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(roots)}],
        "nodes": list(nodes),
        "meshes": [{"primitives": [primitive]}],
        "materials": [material or colour(0.8, 0.0, 0.0)],
        "buffers": [{"byteLength": starts[-1]}],
        "bufferViews": [
            {"buffer": 0, "byteOffset": at, "byteLength": len(blob)}
            for at, blob in zip(starts, blobs, strict=False)
        ],
        "accessors": [
            {"bufferView": n, "componentType": kind, "count": count, "type": shape}
            for n, (kind, count, shape) in enumerate(arrays)
        ],
    }
    if picture:
        tree |= {"images": [{"bufferView": 3, "mimeType": "image/png"}], "textures": [{"source": 0}]}
    return tree, b"".join(blobs)


def glb(tree, buffer):
    text = json.dumps(tree).encode()
    text += b" " * (-len(text) % 4)
    chunks = (
        struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(buffer), b"BIN") + buffer
    )
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def mesh(name="part.glb", placing=""):
    return f'render_mesh: Some("self://{name}#Scene0"), render_mesh_transform: Some(({placing})),'


def part(kind, tracks=""):
    return (
        f'Section((base: (id: "part_section", health: 100, {LINKS}, animations: [{tracks}]), kind: {kind}))'
    )


def write_mod(folder, files, section, *on_start):
    folder.mkdir(exist_ok=True)
    for name, data in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
    (folder / "kit.bundle.ron").write_text(
        f'(content: ["kit.content.ron"], resources: {json.dumps([*files])})'
    )
    scenario = scenario_text(*on_start).replace('"base/', '"dep://base/')
    (folder / "kit.content.ron").write_text(f"[{section}, {scenario[1:]}")
    return folder


def game_of(folder, files, section, *on_start):
    return game_from_file(write_mod(folder, files, section, *on_start))
