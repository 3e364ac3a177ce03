"""A mod's glTF models and rock textures."""

import base64
import json
import math
from dataclasses import replace

import numpy as np
import pytest

from components import vec
from components.ship import Hull
from components.weapons import Weapons
from content.defs import sections as kinds
from engine.cli import main
from engine.render.imported import gltf, replacements
from engine.render.imported.figures import Figure
from engine.render.imported.pictures import Unusable, read_texture
from engine.render.scene import Surface, Vertex
from tests.render.gltf_files import FACES, colour, cubes, game_of, glb, mesh, part, png, write_mod
from tests.render.shoot import around, changed, fixed_camera, middle
from tests.support import ORIGIN, destroy, inline, rock, section, ship, spawn

ASTERN = fixed_camera((0, 0, 50), ORIGIN)
ONE = ship("it", inline(section("a", "part", ORIGIN)))
TWO = ship(
    "it",
    inline(
        section("a", "part", ORIGIN),
        section("b", "part", (1, 0, 0)),
        extra="integrity: (collapse_threshold: 0.0)",
    ),
)
HULL = part(f"Hull(({mesh()}))")
CENTRE = (240, 135)
RED, GREEN, BLUE = range(3)
TEXTURED = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
RED_OVER_BLUE = png([[(255, 0, 0)], [(0, 0, 255)]])


@pytest.fixture
def film(shoot, tmp_path):
    def start(model, section=HULL, things=(ONE,), **files):
        files = {"part.glb": model if isinstance(model, bytes) else glb(*model), **files}
        return shoot(game=game_of(tmp_path / "kit", files, section, ASTERN, *things))

    return start


def hue(image, pixel=CENTRE):
    """The channel that outshines both others there, if one does."""
    channels = around(image, pixel).mean(axis=(0, 1))
    return int(channels.argmax()) if channels.max() > 1.5 * np.sort(channels)[1] else None


def corners(shot):
    """The lowest and highest corner of all that is modelled, in the ship's frame."""
    points = [
        vec.add(piece.offset, vec.rotate(piece.rotation, tuple(point)))
        for prop in shot.scene().props
        for piece in prop.pieces
        if piece.model.surface is Surface.MODELLED
        for point in piece.model.vertices[:, Vertex.POSITION].tolist()
    ]
    return pytest.approx([*np.min(points, axis=0), *np.max(points, axis=0)], abs=1e-3)


def test_a_unit_cube_fills_its_section_in_its_own_colour(film):
    shot = film(cubes(colour(0.0, 0.8, 0.0)))
    assert hue(shot.image()) == GREEN and corners(shot) == [-5, -5, -5, 5, 5, 5]


def test_nodes_nest_and_the_transform_scales_then_turns_then_moves(film):
    nodes = [{"children": [1], "scale": [2, 1, 1]}, {"mesh": 0, "translation": [1, 0, 0]}]
    placing = f"position: (0, 0, -1), rotation: (0, 0, {0.5**0.5}, {0.5**0.5}), scale: (0.5, 0.2, 1)"
    shot = film(cubes(nodes=nodes), part(f"Hull(({mesh(placing=placing)}))"))
    assert corners(shot) == [-1, 5, -15, 1, 15, -5]


def test_a_mirrored_node_still_faces_outward(film):
    plain, mirrored = (film(cubes(nodes=[{"mesh": 0, "scale": [x, 1, 1]}])).image() for x in (1, -1))
    assert changed(plain, mirrored).sum() < 20


def test_a_sheet_is_seen_from_behind_only_if_it_is_double_sided(film):
    seen = [
        hue(film(cubes(colour(0, 0.8, 0) | {"doubleSided": both}, faces=FACES[4])).image())
        for both in (False, True)
    ]
    assert seen == [None, GREEN]


def test_a_texture_stands_upright_and_a_gltf_with_its_files_is_the_same_as_a_glb(film):
    tree, buffer = cubes(TEXTURED, picture=RED_OVER_BLUE)
    image = film((tree, buffer)).image()
    assert (hue(image, (240, 120)), hue(image, (240, 150))) == (RED, BLUE)
    tree["images"] = [{"uri": "../art/my%20skin.png"}]
    tree["buffers"][0]["uri"] = "data:application/octet-stream;base64," + base64.b64encode(buffer).decode()
    files = {"gltf/part.gltf": b"\xef\xbb\xbf" + json.dumps(tree).encode(), "art/my skin.png": RED_OVER_BLUE}
    assert np.array_equal(film(b"", part(f"Hull(({mesh('gltf/part.gltf')}))"), **files).image(), image)


def test_emission_shines_with_no_light_and_follows_its_picture(film):
    material = colour(0, 0, 0) | {"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}}
    shot = film(cubes(material, picture=RED_OVER_BLUE))
    dark = shot.image(suns=[replace(sun, colour=(0.0, 0.0, 0.0)) for sun in shot.scene().suns])
    assert (hue(dark, (240, 120)), hue(dark, (240, 150))) == (RED, BLUE) and dark[120, 240, RED] > 150


def test_a_modelled_section_is_scorched_and_lost_like_any_other(film):
    shot = film(cubes(colour(0, 0.8, 0)), things=[TWO])
    at, whole = shot.pixel("it", "b"), shot.image()
    shot.of("it", Hull).hp[1] = 5.0
    assert (
        around(shot.run().image(sprites=shot.scene().sprites[:0]), at, 15)[..., GREEN].mean()
        < 0.8 * around(whole, at, 15)[..., GREEN].mean()
    )
    destroy(shot, "it", "b")
    assert shot.run().scene().props[0].pieces[0].model.vertices[:, 0].max() == pytest.approx(5.0)


def test_a_turrets_joints_carry_their_models_as_it_aims(film):
    barrel = f'(offset: (0, 0, -2), {mesh()} muzzle: Some((id: "m", fire_rate: 1)))'
    hinge = f"(offset: (0, 1, 0), axis: Some((1, 0, 0)), children: [{barrel}])"
    root = f"(offset: (0, 0, 0), axis: Some((0, -1, 0)), children: [{hinge}])"
    figures = "muzzle_speed: 1000, projectile_lifetime: 2, bullet_damage: 4, bullet_kind: Kinetic"
    shot = film(cubes(), part(f"Turret((root: {root}, {figures}))"))
    [turret] = shot.of("it", Weapons).turrets
    assert corners(shot) == [-5, 5, -25, 5, 15, -15]
    turret.yaw = math.pi / 2
    assert corners(shot) == [-25, 5, -5, -15, 15, 5]
    turret.pitch = math.pi / 2
    assert corners(shot) == [-5, 25, -5, 5, 35, 5]


def moved_origin(tmp_path, nodes, roots, motion, prefix):
    """Where the middle of each moving node's cube is at the end of the track, by its place at the start."""
    (tmp_path / "door.glb").write_bytes(glb(*cubes(nodes=nodes, roots=roots)))
    figure = Figure((kinds.Animation(kinds.Cue.MUZZLE_DOOR, prefix, motion, 1.0, 1.0),))
    figure.add_model(gltf.read_model(tmp_path / "door.glb", 0, None), None)
    places = {}
    for limb in figure.limbs:
        start = tuple(limb.patches[0].vertices[:, Vertex.POSITION].mean(axis=0).round(3).tolist())
        rotation, shift = limb.pose({kinds.Cue.MUZZLE_DOOR: 1.0})
        places[start] = tuple(np.round(vec.add(shift, vec.rotate(rotation, start)), 3).tolist())
    return places


def test_a_track_moves_the_nodes_of_its_prefix_in_their_own_frames(tmp_path):
    turned = {
        "name": "door_a",
        "translation": [1, 0, 0],
        "rotation": [0, 0.5**0.5, 0, 0.5**0.5],
        "children": [1],
    }
    nodes = [turned, {"name": "leaf", "mesh": 0, "translation": [0, 1, 0]}, {"name": "wall", "mesh": 0}]
    assert moved_origin(tmp_path, nodes, (0, 2), kinds.Translate((0.0, 0.0, 2.0)), "door") == {
        (10, 10, 0): (30, 10, 0)
    }
    assert moved_origin(tmp_path, nodes, (0, 2), kinds.RotateX(90.0), "door") == {(10, 10, 0): (20, 0, 0)}
    slats = [
        {"name": f"slat_{name}", "mesh": 0, "translation": [x, 0, 0]}
        for name, x in (("l1", 1.5), ("l2", 0.5), ("r1", -1.5))
    ]
    folded = moved_origin(tmp_path, slats, (0, 1, 2), kinds.Fold(90.0, 1.0, 0.2), "slat")
    assert folded == {(15, 0, 0): (19, 0, 0), (5, 0, 0): (17, 0, 0), (-15, 0, 0): (-19, 0, 0)}


def test_nodes_past_a_sections_limit_stand_still_and_a_ship_past_its_own_is_stock(tmp_path, capsys):
    doors = glb(*cubes(nodes=[{"name": "door", "mesh": 0}] * 65, roots=range(65)))
    track = """(cue: MuzzleDoor, node_prefix: "door", motion: RotateX(degrees: 9),
        open_seconds: 1, close_seconds: 1)"""
    rows = [
        ship(f"row{n}", inline(*(section(f"s{x}", "part", (x, 0, 0)) for x in range(n))), (0, 99 * n, 0))
        for n in (8, 9)
    ]
    sim = game_of(tmp_path, {"part.glb": doors}, part(f"Hull(({mesh()}))", track), *rows).sim
    eight, nine = (replacements.figures_of(sim, sim.blueprint_of(sim.find(id))) for id in ("row8", "row9"))
    assert (len(eight), len(eight[0].limbs), len(eight[0].body.patches), nine) == (8, 64, 1, {})
    assert "512 moving nodes" in capsys.readouterr().err


def test_whole_numbers_may_be_written_with_a_point(tmp_path):
    tree, buffer = cubes(nodes=[{"mesh": 0, "translation": [2, 0, 0.5]}])
    (tmp_path / "a.glb").write_bytes(glb(json.loads(json.dumps(tree), parse_int=float), buffer))
    [node] = gltf.read_model(tmp_path / "a.glb", 0, None).children
    assert (node.matrix[:3, 3].tolist(), len(node.patches[0].triangles)) == ([2, 0, 0.5], 12)


def test_a_texture_over_2048_pixels_is_shrunk(tmp_path):
    (tmp_path / "wide.png").write_bytes(png([[(0, 0, 0)]], (4096, 2)))
    assert read_texture(tmp_path / "wide.png").pixels.shape == (1, 2048, 3)


def test_a_bays_door_and_torpedo_are_its_own(film):
    figures = """spawn_offset: (0, 0, -2), spawn_rotation: (0, 0, 0, 1), fire_rate: 1, spawner_speed: 1,
        projectile_lifetime: 9, arm_time: 9, arm_distance: 900, nav_constant: 3, linear_damping: 0,
        blast_radius: 9, blast_damage: 9, projectile_render_mesh: Some("self://part.glb#Scene0")"""
    track = """(cue: MuzzleDoor, node_prefix: "door", motion: Translate(offset: (0, 2, 0)),
        open_seconds: 1, close_seconds: 1)"""
    shot = film(cubes(nodes=[{"name": "door", "mesh": 0}]), part(f"Torpedo(({figures}, {mesh()}))", track))
    shot.of("it", Weapons).bays[0].door = 0.5
    assert corners(shot) == [-5, 5, -5, 5, 15, 5]
    [model] = replacements.projectile_models(
        shot.sim, shot.sim.blueprint_of(shot.sim.find("it")).design.sections[0].kind.projectile_render_mesh
    )
    assert model.reach_m == pytest.approx(75**0.5)


@pytest.mark.parametrize("range_m", [120, 4000])
def test_a_rock_wears_its_texture_near_and_far(film, range_m):
    textured = spawn(
        "it", 'Asteroid((radius: 20, kind: "rock", texture: "self://rock.png"))', (0, 0, -range_m)
    )
    shot = film(cubes(), things=[textured], **{"rock.png": png([[(0, 200, 0)]])})
    assert hue(shot.image(), middle(shot.drawn("props"))) == GREEN
    assert hue(film(cubes(), things=[rock("it", 20, (0, 0, -range_m))]).image()) != GREEN


def edited(edit, **making):
    tree, buffer = cubes(**making)
    edit(tree)
    return glb(tree, buffer)


def naming(uri):
    return edited(lambda tree: tree["buffers"][0].update(uri=uri))


FAULTS = {
    "not a whole glTF 2 file": [b"", b"glTF", glb(*cubes())[:-9], glb(*cubes(faces=FACES + 9)), b"[]"],
    "at most 1,000": [glb(*cubes(nodes=[{"mesh": 0}] * 1001))],
    "1,001 primitives": [edited(lambda tree: tree.update(meshes=tree["meshes"] * 1001))],
    "17 pictures": [edited(lambda tree: tree.update(images=[{}] * 17))],
    "more than 200,000 triangles": [
        edited(
            lambda tree: tree["accessors"].append({"count": 10**12, "componentType": 5126, "type": "MAT4"})
        ),
        glb(*cubes(nodes=[{"mesh": 0}] * 1000, roots=range(1000), faces=FACES.repeat(20, axis=0))),
    ],
    "not a tree": [glb(*cubes(nodes=[{"mesh": 0, "children": [0]}]))],
    "no triangles": [glb(*cubes(nodes=[{}]))],
    "not a number within": [glb(*cubes(nodes=[{"mesh": 0, "scale": [1e30, 1, 1]}]))],
    "KHR_draco": [edited(lambda tree: tree.update(extensionsRequired=["KHR_draco_mesh_compression"]))],
    "at most 4096 pixels": [glb(*cubes(TEXTURED, picture=png([[(0, 0, 0)]], (4097, 1))))],
    "damaged picture": [glb(*cubes(TEXTURED, picture=each)) for each in (b"junk", RED_OVER_BLUE[:60])],
    "not a file among": [
        *map(naming, ("../outside.bin", "/etc/hostname", "https://models.invalid/a.bin", "%00"))
    ],
}


@pytest.mark.parametrize(
    ("cause", "data"),
    [(cause, data) for cause, each in FAULTS.items() for data in each],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_lint_names_a_bad_model_and_its_cause(tmp_path, capsys, cause, data):
    (tmp_path / "outside.bin").write_bytes(cubes()[1])
    main(["content", "lint", str(write_mod(tmp_path / "kit", {"part.glb": data}, HULL, ONE)), "--json"])
    [finding] = [each for each in json.loads(capsys.readouterr().out) if each["rule"] == "bad-asset"]
    assert "part.glb" in finding["message"] and cause in finding["message"]


def test_lint_opens_pictures_and_sounds_too(tmp_path, capsys):
    drive = part('Thruster((magnitude: 1, loop_sound: Some("self://hum.wav")))')
    stone = spawn("it", 'Asteroid((radius: 20, kind: "rock", texture: "self://rock.png"))')
    main(
        [
            "content",
            "lint",
            str(write_mod(tmp_path / "kit", {"hum.wav": b"RIFF", "rock.png": b"no"}, drive, stone)),
        ]
    )
    said = capsys.readouterr().out
    assert "the sound `hum.wav` cannot be used" in said and "the picture `rock.png` cannot be used" in said


def test_a_bad_or_too_heavy_model_is_named_once_and_the_stock_art_stands(film, capsys, monkeypatch):
    stock = film(b"", part("Hull(())"), [TWO]).image()
    shot = film(b"junk", things=[TWO])
    assert np.array_equal(shot.image(), stock) and shot.run(2).image().any()
    assert capsys.readouterr().err.count("the model `part.glb` is replaced by the stock one") == 1
    monkeypatch.setattr(replacements, "MOST_SHIP_TRIANGLES", 23)
    assert np.array_equal(film(cubes(), things=[TWO]).image(), stock)
    assert "more than 23 triangles" in capsys.readouterr().err


def test_a_file_past_the_size_limit_is_not_read(tmp_path):
    with (tmp_path / "big.glb").open("wb") as file:
        file.truncate((gltf.LARGEST_FILE_MB << 20) + 1)
    with pytest.raises(Unusable, match="larger than 64 MB"):
        gltf.read_model(tmp_path / "big.glb", 0, None)


def test_real_models_open(corpus):
    paths = sorted((corpus.parent / "models").glob("*.glb"))
    assert paths
    for path in paths:
        figure = Figure()
        figure.add_model(gltf.read_model(path, 0, None), None)
        assert figure.triangles > 40 and 3.0 < figure.reach_m < 20.0, path.name


@pytest.mark.parametrize("modelled", [True, False])
def test_the_scene_that_times_models_loads_without_a_warning(modelled, monkeypatch, capsys):
    from tools.perf import drawing, models

    monkeypatch.setattr(drawing, "frame_s", lambda frames, drawn: len([*next(frames).sim.query(Hull)]))
    assert models.frame_s(modelled=modelled) == 10
    assert capsys.readouterr().err == ""
