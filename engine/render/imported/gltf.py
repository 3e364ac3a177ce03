"""Reads a glTF file into a tree of nodes. The limits are checked before trimesh reads it."""

import io
import struct
from codecs import BOM_UTF8
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import unquote

import msgspec
import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from components.text import clip
from engine.render.imported.pictures import Unusable, texels_of
from engine.render.scene import Floats, Rgb, Texels, Vertex

LARGEST_FILE_MB = 64
MOST_NODES = 1000
MOST_PRIMITIVES = 1000
MOST_TRIANGLES = 200_000
MOST_NUMBERS = 40 * MOST_TRIANGLES
"""Entries in all the arrays of a file, drawn or not."""
MOST_PICTURES = 16
FARTHEST_CELLS = 1e4
BINARY_CHUNK = "\0"
"""Stands for the buffer inside a `.glb`. No file has that name."""
KNOWN_EXTENSIONS = ("EXT_texture_webp", "KHR_materials_emissive_strength", "KHR_materials_unlit")
FLOAT = 5126
PLAIN_GREY: Rgb = (0.6, 0.6, 0.6)

Index = Annotated[int, Meta(ge=0)]


class _Node(Struct):
    name: str = ""
    children: list[Index] = []


class _Accessor(Struct, rename="camel"):
    count: Index
    component_type: int
    buffer_view: Index | None = None
    sparse: Any = None


class _Primitive(Struct):
    attributes: dict[str, Index]
    indices: Index | None = None


class _Mesh(Struct):
    primitives: list[_Primitive]


class _Base(Struct, rename="camel"):
    base_color_factor: tuple[float, float, float, float] = (1.0, 1.0, 1.0, 1.0)


class _Material(Struct, rename="camel"):
    pbr_metallic_roughness: _Base = msgspec.field(default_factory=_Base)
    emissive_factor: Rgb = (0.0, 0.0, 0.0)
    double_sided: bool = False
    extensions: dict[str, dict[str, Any]] = {}


class _Scene(Struct):
    nodes: list[Index] = []


class _Source(Struct):
    uri: str | None = None


class _Outline(Struct, rename="camel"):
    """What is checked, or is wanted and not kept by trimesh."""

    scenes: list[_Scene] = []
    nodes: list[_Node] = []
    meshes: list[_Mesh] = []
    accessors: list[_Accessor] = []
    materials: list[_Material] = []
    buffers: list[_Source] = []
    images: list[_Source] = []
    extensions_required: list[str] = []


@dataclass(frozen=True, slots=True)
class Finish:
    """What triangles must share to be drawn together."""

    colours: Texels | None = None
    glow: Rgb = (0.0, 0.0, 0.0)
    glows: Texels | None = None


@dataclass(frozen=True, slots=True)
class Patch:
    vertices: NDArray[np.float32]
    """With the columns of `Vertex`."""
    triangles: NDArray[np.uint32]
    finish: Finish


@dataclass(eq=False)
class Node:
    name: str
    matrix: Floats
    """Into its parent's frame."""
    patches: list[Patch] = field(default_factory=list)
    children: list["Node"] = field(default_factory=list)


def read_model(path: Path, scene: int, beside: Callable[[str], Path]) -> Node:
    """One scene of a `.glb` or `.gltf`. `beside` finds a file that it names. Both raise `Unusable`."""
    from trimesh.exchange.gltf import load_gltf

    try:
        text, binary = _chunks(_read(path, LARGEST_FILE_MB << 20))
        tree = msgspec.json.Decoder(dict[str, Any], float_hook=_number).decode(text.removeprefix(BOM_UTF8))
        outline = msgspec.convert(tree, _Outline)
        _check(outline, scene)
        files = _named_files(outline, beside) | {BINARY_CHUNK: binary}
        # Trimesh renames what shares a name, so each thing goes by its number.
        for key in ("nodes", "materials"):
            tree[key] = [each | {"name": str(number)} for number, each in enumerate(tree.get(key, ()))]
        tree["buffers"] = [{"uri": BINARY_CHUNK} | each for each in tree.get("buffers", ())]
        for node in tree["nodes"]:
            node.pop("camera", None)
        with np.errstate(all="ignore"):
            loaded = load_gltf(io.BytesIO(msgspec.json.encode(tree | {"scene": scene})), files)
            return _Reader(outline, tree, loaded).root()
    except Unusable:
        raise
    except Exception as error:  # Trimesh meets damage with an error of any type.
        raise Unusable(
            f"it is not a whole glTF 2 file ({clip(str(error) or type(error).__name__, 100)})"
        ) from None


def _number(written: str) -> float:
    """The format lets a whole number, such as an index, be written as `1.0`."""
    number = float(written)
    return int(number) if number.is_integer() and abs(number) < 2**32 else number


def _read(path: Path, most_bytes: int) -> bytes:
    try:
        if path.stat().st_size > most_bytes:
            raise Unusable(f"it is larger than {LARGEST_FILE_MB} MB, with the files that it names")
        return path.read_bytes()
    except OSError as error:
        raise Unusable(f"{path.name} cannot be read: {error.strerror}") from None


def _chunks(data: bytes) -> tuple[bytes, bytes]:
    """The JSON, and the buffer of a `.glb`: a header of 12 bytes, then each after its length and its type."""
    if not data.startswith(b"glTF"):
        return data, b""
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    return data[20:end], data[end + 8 :]


def _check(outline: _Outline, scene: int) -> None:
    primitives = [each for mesh in outline.meshes for each in mesh.primitives]
    for count, most, what in (
        (len(outline.nodes), MOST_NODES, "nodes"),
        (len(primitives), MOST_PRIMITIVES, "primitives"),
        (len(outline.images), MOST_PICTURES, "pictures"),
    ):
        if count > most:
            raise Unusable(f"it has {count:,} {what}, and a model may have at most {most:,}")
    used = [outline.accessors[number] for each in primitives for number in _accessors(each)]
    if max(sum(each.count for each in arrays) for arrays in (used, outline.accessors)) > MOST_NUMBERS:
        raise _too_many_triangles()
    if unknown := [name for name in outline.extensions_required if name not in KNOWN_EXTENSIONS]:
        raise Unusable(f"it needs the extension {clip(unknown[0], 60)}: export it without that")
    if any(each.sparse or each.buffer_view is None for each in used):
        raise Unusable("it has sparse arrays: export it without them")
    uvs = (each.attributes.get("TEXCOORD_0") for each in primitives)
    if any(number is not None and outline.accessors[number].component_type != FLOAT for number in uvs):
        raise Unusable("its texture coordinates are quantized: export them as floats")
    if scene >= len(outline.scenes):
        raise Unusable(f"it has no scene {scene}")
    placed = outline.scenes[scene].nodes + [child for node in outline.nodes for child in node.children]
    if len(placed) != len(set(placed)):
        raise Unusable("its nodes are not a tree")


def _accessors(primitive: _Primitive) -> list[int]:
    return [*primitive.attributes.values(), *([] if primitive.indices is None else [primitive.indices])]


def _too_many_triangles() -> Unusable:
    return Unusable(f"it has more than {MOST_TRIANGLES:,} triangles")


def _named_files(outline: _Outline, beside: Callable[[str], Path]) -> dict[str, bytes]:
    """By URI. Trimesh is given these and no way to open any other."""
    files: dict[str, bytes] = {}
    for uri in (each.uri for each in (*outline.buffers, *outline.images)):
        if uri is not None and uri not in files and not uri.startswith("data:"):
            files[uri] = _read(beside(unquote(uri)), (LARGEST_FILE_MB << 20) - sum(map(len, files.values())))
    return files


class _Reader:
    """Makes nodes and patches of what trimesh has loaded."""

    def __init__(self, outline: _Outline, tree: dict[str, Any], loaded: dict[str, Any]) -> None:
        self._outline, self._tree, self._loaded = outline, tree, loaded
        self._texels: dict[int, Texels] = {}

    def root(self) -> Node:
        edges, meshes = self._loaded["graph"], self._loaded["geometry"]
        drawn = [edge for edge in edges if "faces" in meshes.get(edge.get("geometry"), ())]
        triangles = sum(len(meshes[edge["geometry"]]["faces"]) for edge in drawn)
        if triangles > MOST_TRIANGLES:
            raise _too_many_triangles()
        if not triangles:
            raise Unusable("its scene has no triangles")
        root = Node("", np.identity(4))
        nodes = {self._loaded["base_frame"]: root}
        for edge in edges:
            parent = nodes[edge["frame_from"]]
            # A further frame, whose name is no number, holds one primitive of its parent's mesh.
            if (frame := edge["frame_to"]).isdigit():
                nodes[frame] = Node(self._outline.nodes[int(frame)].name, _finite(edge["matrix"]))
                parent.children.append(nodes[frame])
        by_node: dict[str, list[dict[str, Any]]] = {}
        for edge in drawn:
            owner = edge["frame_to"] if edge["frame_to"] in nodes else edge["frame_from"]
            by_node.setdefault(owner, []).append(meshes[edge["geometry"]])
        for owner, primitives in by_node.items():
            is_open = _is_open(primitives)
            nodes[owner].patches = [self._patch(each, is_open) for each in primitives if len(each["faces"])]
        return root

    def _patch(self, primitive: dict[str, Any], is_open: bool) -> Patch:
        """A surface that is seen from both sides is given a back, unless it closes on itself."""
        points, triangles = _finite(primitive["vertices"]), primitive["faces"].astype(np.int64)
        vertices = np.zeros((len(points), Vertex.COLUMNS), np.float32)
        vertices[:, Vertex.POSITION], vertices[:, Vertex.COLOUR] = points, PLAIN_GREY
        visual, tints = primitive.get("visual"), primitive.get("vertex_colors")
        finish, has_back = Finish(), False
        if visual is not None:
            number = int(visual.material.name)
            material, tints = self._outline.materials[number], visual.vertex_attributes.get("color")
            vertices[:, Vertex.COLOUR] = np.clip(material.pbr_metallic_roughness.base_color_factor[:3], 0, 1)
            vertices[:, Vertex.UV] = 0.0 if visual.uv is None else _finite(visual.uv * (1, -1) + (0, 1))
            finish, has_back = self._finish(number, visual.material), is_open and material.double_sided
        if tints is not None:
            most = np.iinfo(tints.dtype).max if tints.dtype.kind == "u" else 1.0
            base = 1.0 if visual is None else vertices[:, Vertex.COLOUR]
            vertices[:, Vertex.COLOUR] = base * np.clip(_finite(tints[:, :3]) / most, 0.0, 1.0)
        if "vertex_normals" in primitive:
            vertices[:, Vertex.NORMAL] = _finite(primitive["vertex_normals"])
        else:
            a, b, c = points[triangles.T]
            vertices, triangles = vertices[triangles.ravel()], np.arange(triangles.size).reshape(-1, 3)
            vertices[:, Vertex.NORMAL] = np.cross(b - a, c - a).repeat(3, axis=0)
        if has_back:
            back = vertices.copy()
            back[:, Vertex.NORMAL] *= -1.0
            triangles = np.vstack([triangles, triangles[:, ::-1] + len(vertices)])
            vertices = np.vstack([vertices, back])
        return Patch(vertices, triangles.astype(np.uint32), finish)

    def _finish(self, number: int, loaded: Any) -> Finish:
        material, written = self._outline.materials[number], self._tree["materials"][number]
        strength = material.extensions.get("KHR_materials_emissive_strength", {}).get("emissiveStrength", 1.0)
        red, green, blue = np.clip(np.multiply(material.emissive_factor, strength), 0.0, 100.0).tolist()
        colours = self._picture(
            loaded.baseColorTexture, "baseColorTexture" in written.get("pbrMetallicRoughness", ())
        )
        return Finish(
            colours, (red, green, blue), self._picture(loaded.emissiveTexture, "emissiveTexture" in written)
        )

    def _picture(self, image: Any, is_named: bool) -> Texels | None:
        if image is None:
            if is_named:
                raise Unusable("it has a damaged picture, or one that is not PNG, JPEG or WebP")
            return None
        if id(image) not in self._texels:
            self._texels[id(image)] = texels_of(image)
        return self._texels[id(image)]


def _finite(numbers: Any) -> Floats:
    array = np.asarray(numbers, float)
    if not (np.abs(array) <= FARTHEST_CELLS).all():
        raise Unusable(f"it has a figure that is not a number within {FARTHEST_CELLS:,.0f} of zero")
    return array


def _is_open(primitives: list[dict[str, Any]]) -> bool:
    """Whether some edge has a triangle on one side only. It also proves that every index has its vertex."""
    if any(each["faces"].min(initial=0) < 0 for each in primitives):
        raise IndexError("a negative index")
    corners = np.vstack([_finite(each["vertices"])[each["faces"]] for each in primitives])
    places = np.rint(corners * 1e4).astype(np.int64) @ (1 << 42, 1 << 21, 1)
    starts, ends = places.ravel(), np.roll(places, 1, axis=1).ravel()
    return not np.array_equal(np.sort(starts * 31 + ends), np.sort(ends * 31 + starts))
