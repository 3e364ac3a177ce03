"""Locks, magazines, and the railgun's forecast."""

import pytest

from components.events import PartLost
from components.sensors import Slot
from components.vec import distance
from tests.perception.scenes import AHEAD, ENEMY, FRAIL, vessel
from tests.support import (
    GUNSHIP_PDCS,
    RADAR,
    STANCE,
    Play,
    base_game,
    block,
    inline,
    player,
    rock,
    scene,
    section,
    ship,
)

LANCER = inline(section("gun", "railgun_lance", (0, 0, -2)), section("bridge", "basic_controller", (0, 0, 0)))


def test_the_dwell_fills_and_then_the_fine_lock_picks_one_section():
    play = Play(base_game("hunt")).press(STANCE, RADAR).run(37)
    search = vessel(play).targeting.search
    assert search.slot is Slot.COMBAT and search.dwell_share == pytest.approx(0.5, abs=0.05)
    targeting = vessel(play.run(30)).targeting
    assert targeting.combat.contact.label == "Raider" and targeting.search.dwell_share is None
    assert targeting.sections == ()
    assert sum(each.aimed_at for each in vessel(play.run(90)).targeting.sections) == 1


def test_a_mount_shows_its_key_rounds_reserve_and_reload():
    def mount():
        return next(each for each in vessel(play).armament.mounts if each.id == "pdc_forward_port")

    play = Play(base_game("hunt"))
    assert (mount().key, mount().rounds, mount().reserve, mount().reload_share) == ("U", 500, 2000, None)
    play.press(STANCE).run(60).fire("pdc_forward_port").run(60)
    assert mount().firing and mount().rounds == pytest.approx(400, abs=5)
    play.release("section.pdc_forward_port").run(90)
    assert mount().reload_share == pytest.approx(0.5, abs=0.02)
    play.run(100)
    assert mount().rounds == 500 and mount().reserve == pytest.approx(1900, abs=5)


def test_the_bore_rings_the_sections_that_the_slug_then_destroys():
    play = scene(player(LANCER), ship("wall", block(5, 5, 4), AHEAD, extra=ENEMY))
    assert vessel(play).armament.bores == ()
    (bore,) = vessel(play.lock("wall", combat=True)).armament.bores
    assert bore.strikes == play.sim.find("wall") and bore.end[2] == pytest.approx(-1495.0, abs=1.0)
    play.tap("section.gun").run(45)
    assert vessel(play).armament.mounts[0].charge_share == pytest.approx(0.5, abs=0.05)
    lost = [event.position for event in play.run(70).events if isinstance(event, PartLost)]
    assert len(bore.doomed) == len(lost) > 20
    assert all(min(distance(ringed, each) for each in lost) < 1.0 for ringed in bore.doomed)


def test_the_bore_tells_nothing_of_an_unknown_ships_health_and_stops_at_rock():
    wall = ship("wall", block(3, 3, 2), AHEAD, extra=ENEMY)
    play = scene(player(LANCER), wall).press(STANCE).run()
    assert [(each.strikes, each.doomed) for each in vessel(play).armament.bores] == [
        (play.sim.find("wall"), ())
    ]
    play = scene(player(LANCER), wall, rock("stone", 20, (0.0, 0.0, -700.0))).press(STANCE).run()
    assert vessel(play).armament.bores[0].strikes == play.sim.find("stone")


def test_a_kill_is_reported_but_a_despawn_is_not():
    def kills(play):
        reported = []
        while play.sim.find("foe"):
            assert play.tick < 600
            reported += vessel(play.run()).targeting.killed
        return reported

    foe = ship("foe", FRAIL, (0.0, 0.0, -600.0), extra=ENEMY)
    shot = scene(player(), foe).lock("foe", combat=True).fire(*GUNSHIP_PDCS)
    number = shot.sim.find("foe")
    assert kills(shot) == [number]
    removal = '(name: OnTimerEnd, actions: [DespawnScenarioObject((id: "foe"))])'
    removed = scene(player(), foe, 'TimerStart((key: "go", seconds: "2"))', events=removal)
    assert kills(removed.lock("foe", combat=True)) == []
