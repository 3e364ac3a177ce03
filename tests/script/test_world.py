"""Spawning, despawning, areas and scatter."""

from itertools import combinations
from math import hypot

import pytest

from components.body import Body
from components.scenery import Rock
from components.script import Scattered
from components.vec import distance
from tests.script.scene import Scene, area, beacon, log, on, rock, ship, start, timer

BOX = "Box(min: (-3000, -100, 1000), max: (3000, 100, 7000))"
ROCK = 'Asteroid((radius: 20, kind: "rock", texture: "base/textures/asteroid.png"))'
BUOY = 'Beacon((label: "B", radius: 5, color: Srgba((red: 1, green: 1, blue: 1, alpha: 1))))'


def scatter(prefix="r", count=40, seed=1, region=BOX, kind=ROCK, extra='asteroid_kinds: [("ice", 1)]'):
    template = f'(base: (id: "t", name: "T", position: (0, 0, 0), rotation: (0, 0, 0, 1)), kind: {kind})'
    return (
        f'ScatterObjects((id_prefix: "{prefix}", count: {count}, seed: {seed}, region: {region}, '
        f"template: {template}, {extra}))"
    )


def bodies(scene):
    return [body for _, _, body in scene.sim.query(Scattered, Body)]


def layout(*actions):
    rows = Scene(start(*actions)).sim.query(Body, Rock)
    return {
        "places": [body.position for _, body, _ in rows],
        "radii": [rock.nominal_m for _, _, rock in rows],
        "kinds": [rock.kind for _, _, rock in rows],
        "shapes": [rock.seed for _, _, rock in rows],
    }


def test_a_live_id_is_not_spawned_again_and_a_despawned_one_is(capsys):
    scene = Scene(
        start(beacon("a", (1, 0, 0)), beacon("a", (2, 0, 0)), area("a")),
        on("OnUpdate", 'DespawnScenarioObject((id: "a"))', beacon("a", (3, 0, 0)), once=True),
    )
    assert scene.of("a", Body).position == (1, 0, 0) and scene.run(1).of("a", Body).position == (3, 0, 0)
    assert capsys.readouterr().err.count("already an object 'a'") == 2


def test_a_body_enters_and_leaves_an_area_once_each():
    passing = 'Entity((id: "zone", other_id: "boat", other_type_name: "spaceship"))'
    scene = Scene(
        start(area("zone", (0, 0, -500), 100), ship("boat", extra="initial_velocity: (0, 0, -600)")),
        on("OnEnter", log("in"), filters=passing),
        on("OnExit", log("out"), filters=passing),
    )
    assert (
        scene.run(30).logged == []
        and scene.run(20).logged == ["in"]
        and scene.run(30).logged == ["in", "out"]
    )


@pytest.mark.parametrize("gone", ["boat", "zone"])
def test_despawning_fires_nothing(gone):
    scene = Scene(
        start(area("zone"), ship("boat"), timer("t", 0.1)),
        on("OnTimerEnd", f'DespawnScenarioObject((id: "{gone}"))'),
        *(on(event, log(event)) for event in ("OnEnter", "OnExit", "OnDefeated", "OnDestroyed")),
    ).run(20)
    assert scene.logged == ["OnEnter"] and not scene.exists(gone)


def test_an_area_made_around_a_rock_is_entered():
    scene = Scene(
        start(rock("rock"), timer("t", 0.1)), on("OnTimerEnd", area("zone")), on("OnEnter", log("in"))
    )
    assert scene.run(6).logged == [] and scene.run(1).logged == ["in"]


def test_copies_are_numbered_and_fill_their_box():
    scene = Scene(start(scatter(count=200, kind=BUOY, extra="")))
    assert scene.exists("r0") and scene.exists("r199") and not scene.exists("r200") and not scene.exists("t")
    for values, low, high in zip(
        zip(*(b.position for b in bodies(scene)), strict=True),
        (-3000, -100, 1000),
        (3000, 100, 7000),
        strict=True,
    ):
        assert low <= min(values) < low + (high - low) / 10 and high - (high - low) / 10 < max(values) <= high


def test_copies_fill_their_ring():
    ring = "Ring(center: (100, 500, -100), inner: 1000, outer: 1200, y_min: -10, y_max: 30)"
    places = [
        body.position for body in bodies(Scene(start(scatter(count=99, region=ring, kind=BUOY, extra=""))))
    ]
    assert all(1000 <= hypot(x - 100, z + 100) <= 1200 and 490 <= y <= 530 for x, y, z in places)
    assert len({(x > 100, z > -100) for x, _, z in places}) == 4


@pytest.mark.parametrize("separation_m", [0, 450])
def test_no_two_scattered_bodies_crowd_each_other_even_from_two_scatters(separation_m):
    extra = f'asteroid_kinds: [("ice", 1)], min_separation: {separation_m}, asteroid_radius: '
    scene = Scene(
        start(scatter("big", 6, extra=extra + "(90, 150)"), scatter("small", 90, extra=extra + "(5, 40)"))
    )
    assert len(bodies(scene)) > 80
    for a, b in combinations(bodies(scene), 2):
        assert distance(a.position, b.position) >= max(separation_m, a.radius_m + b.radius_m)


def test_a_copy_that_finds_no_room_is_dropped():
    assert len(bodies(Scene(start(scatter(region="Box(min: (0, 0, 0), max: (9, 9, 9))"))))) == 1


def test_one_seed_gives_one_layout():
    assert layout(scatter()) == layout(scatter())
    assert layout(scatter())["places"] != layout(scatter(seed=2))["places"]


def test_editing_the_mix_or_the_radii_changes_nothing_else():
    def drawn(radii, mix):
        return layout(scatter(count=200, extra=f"asteroid_radius: {radii}, asteroid_kinds: [{mix}]"))

    plain = drawn((0.1, 0.2), '("ice", 3), ("metal", 1)')
    assert all(0.1 <= radius < 0.2 for radius in plain["radii"]) and len(set(plain["shapes"])) == 200
    assert 130 < plain["kinds"].count("ice") < 170 and set(plain["kinds"]) == {"ice", "metal"}
    remixed, resized = drawn((0.1, 0.2), '("rock", 1)'), drawn((0.2, 0.3), '("ice", 3), ("metal", 1)')
    assert [key for key in plain if plain[key] != remixed[key]] == ["kinds"]
    assert [key for key in plain if plain[key] != resized[key]] == ["radii"]


def test_a_scatter_on_every_tick_adds_nothing_more(capsys):
    assert len(bodies(Scene(on("OnUpdate", scatter())).run(5))) == 40
    assert capsys.readouterr().err.count("still in use") == 1


def test_scatters_past_the_limit_are_refused_until_the_allowance_comes_back(capsys):
    nowhere = scatter(count=4096, region="Box(min: (0, 0, 0), max: (0, 0, 0))", kind=BUOY, extra="")
    scene = Scene(start(*[nowhere] * 4), on("OnUpdate", scatter("late", count=40)))
    assert not scene.run(9).exists("late0") and scene.run(1).exists("late0")
    assert "limit of 16384 copies" in capsys.readouterr().err
