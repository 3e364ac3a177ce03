import pytest
from pytest import approx

from components.body import Body, Identity
from components.ship import Hull
from components.vec import length
from tests.support import GUNSHIP_PDCS, block, destroy, inline, momentum, player, scene, section, ship

ENEMY = "allegiance: Some(Enemy)"


def wrecks(play):
    return [
        (body, hull)
        for _, body, hull, name in play.sim.query(Body, Hull, Identity)
        if name.type_name == "wreck"
    ]


def ends(play):
    return [name for name, _ in play.signals if name in ("OnDefeated", "OnNeutralized", "OnDestroyed")]


def test_the_piece_with_the_controller_stays_the_ship():
    cells = [section(f"cell_{z}", "reinforced_hull", (0, 0, z)) for z in range(1, 6)]
    design = inline(
        section("core", "basic_controller", (0, 0, 0)), *cells, extra="presentation: (skin: true)"
    )
    play = destroy(scene(player(design)), "player", "cell_1")
    assert [each["id"] for each in play.seen()["sections"]] == ["core"]
    assert play.seen()["health"] == {"current": 100, "max": 1100}
    assert [hull.hp[:6] for _, hull in wrecks(play)] == [[0, 0, 200, 200, 200, 200]]
    assert play.snapshot()["tally"]["sections_lost"] == 5
    assert play.snapshot()["tally"]["damage_taken"] == 1000


def test_severing_conserves_momentum_less_what_the_lost_section_takes():
    play = scene(ship("spar", block(1, 1, 7), (50, 0, 0), extra="initial_velocity: (30, -5, 8)"))
    play.of("spar").spin = (0.4, 0.7, 0.0)
    expected = scene(ship("spar", block(1, 1, 7), (50, 0, 0), extra="initial_velocity: (30, -5, 8)"))
    expected.of("spar").spin = (0.4, 0.7, 0.0)
    linear, angular = momentum(expected.run())
    # The middle cell sits at the centre of mass, so its share is a seventh, and a cube's own spin.
    middle = expected.of("spar")
    middle.mass, middle.inertia = 1.0, ((100 / 6, 0, 0), (0, 100 / 6, 0), (0, 0, 100 / 6))
    lost_linear, lost_angular = momentum(expected)
    destroy(play, "spar", "0_0_3")
    assert len(wrecks(play)) == 1
    assert momentum(play)[0] == approx([a - b for a, b in zip(linear, lost_linear, strict=True)])
    assert momentum(play)[1] == approx([a - b for a, b in zip(angular, lost_angular, strict=True)])


def test_a_wreck_drifts_clear_and_can_be_shot_apart():
    play = destroy(scene(ship("spar", block(1, 1, 5))), "spar", "0_0_2").run(130)
    [(body, _)] = wrecks(play)
    assert length(body.velocity) == approx(2)
    assert play.snapshot()["tally"]["damage_taken"] == 0


@pytest.mark.parametrize(
    ("design", "lost"),
    [
        ("block_gunship", GUNSHIP_PDCS),
        ("block_gunship", ["bridge", "control_aft"]),
        ("block_hauler", ["main_drive"]),
    ],
)
def test_a_ship_is_neutralized_by_its_last_gun_controller_or_drive(design, lost):
    play = destroy(scene(ship("foe", design, extra=ENEMY)), "foe", *lost[1:])
    assert not play.seen("foe")["neutralized"]
    destroy(play, "foe", lost[0])
    assert play.seen("foe")["neutralized"]
    assert ends(play) == ["OnDefeated", "OnNeutralized"]
    destroy(play, "foe", *[each["id"] for each in play.seen("foe")["sections"]])
    assert ends(play) == ["OnDefeated", "OnNeutralized", "OnDestroyed"]
    assert play.snapshot()["tally"]["kills"] == ["foe"]


def test_a_hull_under_its_threshold_sheds_within_a_second():
    play = scene(ship("slab", block(4, 4, 1, extra="integrity: (collapse_threshold: 0.9)"), extra=ENEMY))
    destroy(play, "slab", "0_0_0", "3_3_0")
    assert play.seen("slab")["collapsing"]
    assert all(each["disabled"] for each in play.seen("slab")["sections"])
    assert 0 < len(play.run(30).seen("slab")["sections"]) < 14
    assert play.run(30).seen("slab") is None
    assert ends(play) == ["OnDefeated", "OnDestroyed"]


def test_locks_and_the_autopilot_let_go_of_a_target_that_dies():
    play = scene(player(), ship("foe", block(1, 1, 1), (0, 0, -3000), extra=ENEMY))
    play.lock("foe").lock("foe", combat=True).fire(*GUNSHIP_PDCS).tap("flight.autopilot_goto").run(100)
    me = destroy(play, "foe", "0_0_0").run(5).seen()
    assert (me["travel_lock"], me["combat_lock"]) == (None, None)
    assert me["autopilot"] == {"engaged": None, "completed": None}
    assert play.heard("OnCombatLockEnd") == play.heard("OnTravelLockEnd") == ["foe"]


@pytest.mark.parametrize("lost", [["main_drive"], ["bridge", "control_aft"]])
def test_the_autopilot_lets_go_with_the_last_thruster_or_controller(lost):
    play = scene(player(extra="initial_velocity: (0, 0, -400)")).tap("flight.autopilot_stop").run(30)
    assert destroy(play, "player", *lost).run().seen()["autopilot"] == {"engaged": None, "completed": None}
