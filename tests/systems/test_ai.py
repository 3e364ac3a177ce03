import pytest
from pytest import approx

from components.ai import Mind, Mode
from components.events import Fired
from components.ship import Hull
from components.trig import DEGREE, angle_between
from components.vec import FORWARD, ZERO, distance, length, rotate, sub
from components.weapons import Damage
from tests.support import ABOUT_FACE, destroy, inline, loose_round, planet, player, rock, scene, section, ship

ANVIL = inline(section("core", "basic_controller", (0, 0, 0), patch="(health: Some(1e9))"))
NOSE_UP = (0.7071, 0, 0, 0.7071)
BROADSIDE = (0, 0.7071, 0, 0.7071)


def ai(id="foe", at=(0, 0, -3000), settings="", design="block_picket", extra=""):
    return ship(id, design, at, ABOUT_FACE, f"AI(({settings}))", extra)


def target(play, id="foe"):
    return play.seen(id)["ai_target"]


def shots(play, id="foe"):
    return [each for each in play.events if isinstance(each, Fired) and each.ship == play.sim.find(id)]


def sting(play, id="foe"):
    x, y, z = play.of(id).position
    loose_round(
        play, (x, y + 30.0, z), (0.0, -3000.0, 0.0), 1.0, Damage.KINETIC, 1.0, owner=play.game.seat(0).ship
    )
    return play.run(7)


def test_an_ai_closes_circles_nose_on_and_shoots():
    play = scene(player(ANVIL, rotation=NOSE_UP), ai(at=(2000, 0, -3500))).run(1800)
    for _ in range(10):
        foe, me = play.run(60).of("foe"), play.of("player")
        assert distance(foe.position, me.position) - 55 == approx(1000, abs=250)
        assert angle_between(rotate(foe.rotation, FORWARD), sub(me.position, foe.position)) < 18 * DEGREE
        assert length(foe.velocity) == approx(105, abs=25)
    assert play.snapshot()["tally"]["damage_taken"] > 500


def test_turrets_fire_in_bursts_and_only_within_reach():
    play = scene(player(ANVIL, rotation=BROADSIDE), ai())
    play.until(lambda: shots(play), 900)
    assert distance(play.of("foe").position, ZERO) == approx(1800, abs=40)
    assert len(shots(play.run(275))) == approx(180, abs=12)


def test_a_delayed_ai_keeps_its_routine_until_three_seconds_after_a_hit():
    play = scene(player(ANVIL), ai(settings="engage_delay: 60")).run(300)
    assert target(sting(play).run(165)) is None
    assert target(play.run(20)) == "player"


def test_a_hostile_beyond_the_engage_range_is_left_alone_after_the_spawn():
    play = scene(player(ANVIL), ai(at=(0, 0, -5000), settings="engage_delay: 0.1")).run(60)
    assert target(play) is None
    play.of("player").position = (0.0, 0.0, -1200.0)
    assert target(play.run(6)) == "player"


@pytest.mark.parametrize(
    "others",
    [
        [ai(settings="non_combatant: true")],
        [ai(settings="sensor_range: 0")],
        [ai(design="block_cutter")],
        [ai(), rock("cover", 40, (0, 0, -1500))],
        [ai(extra="allegiance: Some(Neutral)")],
    ],
)
def test_who_does_not_fight(others):
    assert target(scene(player(ANVIL), *others).run(60)) is None


def test_an_armed_neutral_answers_only_its_attacker():
    bystander = ship("ally", "block_cutter", (0, 0, -2500), extra="allegiance: Some(Player)")
    play = scene(player(ANVIL), ai(extra="allegiance: Some(Neutral)"), bystander).run(10)
    assert target(sting(play)) == "player"


def test_an_ai_evades_when_hit_and_keeps_its_target():
    play = sting(scene(player(ANVIL, rotation=BROADSIDE), ai(at=(0, 0, -1050))).run(10))
    assert play.of("foe", Mind).mode is Mode.EVADE
    play.until(lambda: play.of("foe", Mind).mode is Mode.ENGAGE, 1000)
    assert target(play) == "player"
    assert shots(play)


def test_an_ai_breaks_off_at_its_leash_and_goes_home():
    play = scene(player(ANVIL), ai(at=(0, 0, -8000), settings="leash: 1500")).run(30)
    assert target(play) == "player"
    play.until(lambda: target(play) is None, 900)
    play.until(lambda: distance(play.of("foe").position, (0, 0, -8000)) < 1200, 3000)


def test_an_idle_ai_brakes():
    assert length(scene(ai(extra="initial_velocity: (150, 0, 0)")).run(600).of("foe").velocity) < 2


def test_a_patrol_visits_its_waypoints_waits_and_keeps_clear_of_a_rock():
    route = "patrol: [(0, 0, -5000), (0, 0, 0)], patrol_stops: [5, 0]"
    play = scene(ai(at=ZERO, settings=route, design="block_gunship"), rock("stone", 60, (0, 0, -2500)))
    visits, nearest_m = [], 1e9
    for _ in range(900):
        nearest_m = min(nearest_m, distance(play.run(6).of("foe").position, (0, 0, -2500)))
        if [play.of("foe", Mind).waypoint] != visits[-1:]:
            visits.append(play.of("foe", Mind).waypoint)
    assert visits[:3] == [0, 1, 0]
    assert nearest_m > play.of("stone").radius_m + play.of("foe", Hull).arm_m + 200


def test_an_ai_told_to_orbit_holds_a_ring():
    play = scene(ai(settings='orbit: "world"'), planet("world", 600, (0, 0, -500))).run(1800)
    assert play.seen("foe")["autopilot"]["engaged"] == {"action": "Orbit", "target": "world", "phase": "Hold"}


def test_a_neutralized_ai_stops_and_is_ignored():
    play = scene(ai(), ai("ally", (0, 0, 0), extra="allegiance: Some(Player)")).run(30)
    assert (target(play), target(play, "ally")) == ("ally", "foe")
    destroy(play, "foe", "pdc").run(12)
    assert (target(play), target(play, "ally")) == (None, None)
    assert play.seen("foe")["autopilot"]["engaged"] is None


def test_a_warship_uses_every_weapon():
    stock = "inventory: {PdcRound: 1000}"
    play = scene(
        player(ANVIL, rotation=BROADSIDE), ai(at=(0, 0, -5000), design="block_line_warship", extra=stock)
    )
    sections = play.sim.blueprint(play.of("foe", Hull).design).design.sections
    assert {type(sections[each.part].kind).__name__ for each in shots(play.run(1500))} == {
        "Turret",
        "Torpedo",
        "Railgun",
    }
