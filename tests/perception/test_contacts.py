"""A seat is shown what the radar sees, and names a ship only once that is earned."""

import pytest

from components.ship import Hull
from engine.perception import perceive
from engine.perception.facts import Kind, Relation
from tests.perception.scenes import AHEAD, ENEMY, FRAIL, as_text, contact, facts_of, vessel
from tests.support import (
    ABOUT_FACE,
    DRIVE,
    GUNSHIP_PDCS,
    RADAR,
    STANCE,
    Play,
    base_game,
    beacon,
    planet,
    player,
    rock,
    scene,
    ship,
)


def whole_text(play):
    return as_text([facts_of(vessel(play)), perceive(play.sim, 0).mission])


def test_a_ship_is_only_a_class_and_a_number_until_the_lock_commits():
    play = Play(base_game("hunt")).press(STANCE, RADAR)
    built_hp = str(play.sim.blueprint(play.of("raider", Hull).design).built_health)
    dwelt = False
    while not vessel(play).targeting.combat:
        seen, search = contact(play, "raider"), vessel(play).targeting.search
        assert (seen.label, seen.id, seen.health) == (f"hostile #{seen.number}", None, None)
        told = as_text(facts_of(vessel(play)))
        assert "raider" not in told.lower() and built_hp not in told
        dwelt |= bool(search and search.dwell_share)
        play.run()
    named = contact(play, "raider")
    assert dwelt and named.number == seen.number
    assert (named.label, named.id, str(named.health.built_hp)) == ("Raider", "raider", built_hp)


def test_a_name_once_earned_outlasts_the_lock_and_is_not_lent_to_other_ships():
    play = scene(player(), ship("first", at=AHEAD), ship("second", at=(1500.0, 0.0, 0.0))).lock("first")
    play.tap(RADAR)
    assert vessel(play).targeting.travel is None
    assert contact(play, "first").label == "first" and "second" not in whole_text(play)


def test_a_ship_that_attacks_unlocked_is_never_named():
    play = scene(player(), ship("stranger", "block_line_warship", AHEAD, ABOUT_FACE, "AI(())"))
    defended = warned = False
    for _ in range(60):
        now = vessel(play.run(5))
        defended |= any(mount.defending for mount in now.armament.mounts)
        warned |= now.targeting.locked_on and contact(play, "stranger").locking
        assert "stranger" not in whole_text(play)
    assert defended and warned


def test_damage_to_an_unknown_ship_does_not_show():
    play = scene(player(), ship("hulk", at=(0.0, 0.0, -1000.0), extra=ENEMY))
    whole = sum(play.of("hulk", Hull).hp)
    play.press(STANCE).run(60).fire(*GUNSHIP_PDCS).run(100)
    assert sum(play.of("hulk", Hull).hp) < whole
    assert contact(play, "hulk").health is None and vessel(play).targeting.sections == ()


def test_a_marker_names_a_ship_and_shows_it_beyond_the_radar():
    far = (0.0, 0.0, -90_000.0)
    mark = 'ObjectiveMarkerAttach((target_id: "wanted", label: "GO HERE"))'
    play = scene(player(), ship("wanted", at=far), ship("other", at=(500.0, 0.0, -90_000.0)), mark)
    wanted = contact(play, "wanted")
    assert (wanted.label, wanted.marker, wanted.health.share) == ("wanted", "GO HERE", 1.0)
    assert contact(play, "other") is None


@pytest.mark.parametrize("cover", [rock("cover", 40, AHEAD), planet("cover", 300, AHEAD, 1.0)])
def test_cover_hides_a_ship_but_not_the_rock_beside_it(cover):
    play = scene(
        player(),
        cover,
        ship("behind", at=(0.0, 0.0, -2500.0)),
        ship("clear", at=(1500.0, 0.0, -2500.0)),
        ship("before", at=(0.0, 0.0, -700.0)),
        rock("stone", 5, (0.0, 0.0, -2200.0)),
    )
    shown = {id for id in ("cover", "behind", "clear", "before", "stone") if contact(play, id)}
    assert shown == {"cover", "clear", "before", "stone"}


def test_contacts_come_nearest_first_with_their_side_range_and_closing_speed():
    play = scene(
        player(),
        ship("foe", FRAIL, (0.0, 0.0, -3000.0), extra=ENEMY),
        ship("friend", FRAIL, (0.0, 0.0, 1000.0), extra="allegiance: Some(Player)"),
        ship("bystander", FRAIL, (2000.0, 0.0, 0.0), extra="allegiance: Some(Neutral)"),
        beacon("buoy", (0.0, 4000.0, 0.0)),
    )
    now = vessel(play.press(DRIVE).run(60))
    friend, bystander, foe, buoy = now.contacts
    assert [each.relation for each in (friend, bystander, foe)] == [
        Relation.OWN,
        Relation.NEUTRAL,
        Relation.HOSTILE,
    ]
    assert (buoy.kind, buoy.label) == (Kind.BEACON, "buoy")
    assert foe.range_m == pytest.approx(3000.0 + now.flight.position[2], abs=1.0)
    assert foe.closing_mps == pytest.approx(now.flight.speed_mps, abs=0.1) and foe.closing_mps > 50.0
    assert friend.closing_mps < -50.0
    assert [each.threat for each in now.contacts] == [False, False, True, False]


def test_reading_changes_nothing_and_a_fact_does_not_follow_the_world():
    def fight(reads):
        play = Play(base_game("arsenal")).lock("ram_target", combat=True).fire("bay_port", "pdc_dorsal")
        for _ in range(150):
            play.run()
            if reads:
                whole_text(play)
        return play

    play = fight(reads=True)
    assert play.game.state_hash == fight(reads=False).game.state_hash
    kept = facts_of(vessel(play))
    before = as_text(kept)
    play.run(30)
    assert as_text(kept) == before != as_text(facts_of(vessel(play)))
