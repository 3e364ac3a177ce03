"""Under fog a seat knows what its ships sense, by ids of its own, and remembers what it has lost."""

import pytest

from components.body import Body
from components.events import Fired
from components.flight import Autopilot, Manoeuvre
from components.sensors import Radar, Tracks
from components.vec import distance
from components.world import NOBODY
from engine.core.game import FromSeat
from engine.core.inputs import Button
from engine.core.saves import decode_save, encode_save
from engine.core.saves.envelope import SaveError
from engine.perception import perceive
from engine.perception.facts import Kind, Relation
from engine.perception.figures import distance_text
from engine.render.builder import SceneBuilder
from engine.render.scene import Camera
from systems.sensing.ids import find_sensed, id_for
from systems.sensing.survey import MOST_LOST
from tests.hud.test_layout import laid_out, words
from tests.perception.fogged import FAR, fogged, move, seated
from tests.perception.scenes import AHEAD, ENEMY, GOTO, contact, vessel
from tests.support import GUNSHIP_PDCS, RADAR, STANCE, beacon, planet, player, rock, scene, ship

ORIGIN = (0.0, 0.0, 0.0)


def test_contacts_are_numbered_by_first_sighting_and_keep_their_numbers():
    play = fogged(ship("late", at=FAR), ship("far", at=(0.0, 0.0, -2500.0)), player(), ship("near", at=AHEAD))
    assert [each.ref for each in vessel(play).contacts] == ["#2", "#3"] and contact(play, "near").ref == "#2"
    move(move(play, "near", (400_000.0, 0.0, 0.0)), "late", (900.0, 0.0, 0.0))
    move(play, "near", AHEAD)
    assert [contact(play, id).ref for id in ("near", "far", "late")] == ["#2", "#3", "#4"]
    assert vessel(play).lost == () and id_for(play.game.seat(0), play.sim.find("player")) == "player"


def test_a_lock_earns_a_name_and_an_id_and_leaves_the_reference_as_it_was():
    play = fogged(player(), rock("lode", 20, AHEAD), beacon("gate", (900.0, 0.0, 0.0)))
    seat, lode, gate = play.game.seat(0), contact(play, "lode"), contact(play, "gate")
    assert (lode.id, lode.name, lode.label, gate.id, gate.label) == (None, None, "asteroid #3", None, "gate")
    assert (find_sensed(seat, "lode"), find_sensed(seat, "#3")) == (NOBODY, lode.serial)
    lode = contact(play.lock("lode"), "lode")
    assert (lode.id, lode.label, lode.ref, find_sensed(seat, "lode")) == ("lode", "lode", "#3", lode.serial)


@pytest.mark.parametrize(
    "id", ["hidden", "nothing", "#0", "#2", "#9", "#-1", "#", "", "#²", "#" + "9" * 5000]
)
@pytest.mark.parametrize("made", [fogged, scene])
def test_what_is_hidden_is_found_no_more_than_what_does_not_exist(made, id):
    assert find_sensed(made(player(), ship("hidden", at=FAR)).game.seat(0), id) == NOBODY


def test_a_lost_contact_stays_where_it_was_last_sensed_even_when_it_dies_unseen():
    play = fogged(player(), ship("foe", at=AHEAD, extra=ENEMY)).run(3)
    was_at = play.of("foe", Body).position
    move(play, "foe", FAR).run(59)
    (last,) = vessel(play).lost
    assert (last.label, last.position, last.age_s) == ("hostile #2", was_at, pytest.approx(1.0, abs=1e-3))
    assert vessel(play).contacts == () and find_sensed(play.game.seat(0), "#2") == NOBODY
    play.sim.retire(play.sim.find("foe"))
    (later,) = vessel(play.run(60)).lost
    assert (later.ref, later.position, later.age_s) == ("#2", was_at, pytest.approx(2.0, abs=1e-3))
    assert f"{distance_text(later.range_m)}, lost 0:02 ago" in words(laid_out(play))


def test_what_goes_while_it_is_sensed_is_not_remembered():
    play = fogged(player(), ship("foe", at=AHEAD))
    play.sim.retire(play.sim.find("foe"))
    assert vessel(play.run(2)).lost == () and len(play.game.seat(0).one(Tracks).numbers) == 1


def test_the_memory_is_bounded_and_ships_are_forgotten_last():
    rocks = [rock(f"r{n}", 4, (60.0 * n - 3000.0, 500.0, 0.0)) for n in range(MOST_LOST + 5)]
    play = move(fogged(player(), ship("foe", at=AHEAD), *rocks), "foe", FAR)
    before = {each.serial: each.ref for each in vessel(play).contacts}
    assert len(before) > MOST_LOST
    lost = vessel(move(play, "player", (400_000.0, 0.0, 0.0))).lost
    assert len(lost) == MOST_LOST and [each.kind for each in lost].count(Kind.SHIP) == 1
    assert {each.serial: each.ref for each in vessel(move(play, "player", ORIGIN)).contacts} == before


def test_the_memory_survives_a_save_and_a_damaged_one_is_refused():
    play = move(fogged(player(), ship("foe", at=AHEAD)), "foe", FAR).run(5)
    lost, catalog = vessel(play).lost, play.sim.catalog
    loaded, _ = decode_save(encode_save(play.game, {}), catalog)
    assert perceive(loaded.sim, 0).vessel.lost == lost != ()
    play.game.seat(0).one(Tracks).numbers.clear()
    with pytest.raises(SaveError, match="a contact has no number"):
        decode_save(encode_save(play.game, {}), catalog)


def test_without_fog_nothing_is_remembered_and_only_then_is_the_full_form_full():
    things = (player(), ship("foe", at=AHEAD))
    clear, foggy = (move(made(*things), "foe", FAR) for made in (scene, fogged))
    assert clear.game.seat(0).one(Tracks).numbers == {} and vessel(clear).contacts == vessel(clear).lost == ()
    assert [each.id for each in perceive(clear.sim, 0, full=True).vessel.contacts] == ["foe"]
    assert perceive(foggy.sim, 0, full=True).vessel.contacts == ()


def test_a_goto_flies_to_where_its_target_was_lost():
    play = fogged(player(), ship("foe", at=(0.0, 0.0, -4000.0))).lock("foe").tap(GOTO)
    was_at = play.of("foe", Body).position
    course = move(play, "foe", (400_000.0, 0.0, 0.0)).of("player", Autopilot).course
    assert (course.action, course.vector) == (Manoeuvre.GOTO_POSITION, was_at)
    assert distance(vessel(play).course.leg.park, course.vector) < 1000.0


def test_a_seat_senses_with_all_its_ships_and_shares_nothing_with_another():
    play = fogged(
        seated("lead", 0, "blue", ORIGIN),
        seated("scout", 0, "blue", (0.0, 0.0, -399_000.0)),
        seated("foe", 1, "red", FAR),
    )
    mine, theirs = (perceive(play.sim, seat) for seat in (0, 1))
    assert [each.id for each in mine.fleet] == ["lead", "scout"]
    told = [[(each.ref, each.relation, each.own) for each in seen.vessel.contacts] for seen in (mine, theirs)]
    assert told == [
        [("scout", Relation.OWN, True), ("#3", Relation.HOSTILE, False)],
        [("#2", Relation.HOSTILE, False)],
    ]
    assert {"OTHER SHIPS", "scout", "399 km", "100%"} <= set(words(laid_out(play)))


def test_a_lock_from_a_ship_that_is_not_sensed_gives_no_warning():
    play = fogged(seated("player", 1, "red", ORIGIN), seated("prey", 0, "blue", AHEAD))
    play.of("prey", Radar).range_m = 100.0
    play.pending += [FromSeat(1, Button(STANCE)), FromSeat(1, Button(RADAR))]
    play.until(lambda: play.of("player", Radar).combat, 200)
    seen = perceive(play.sim, 0)
    assert play.sim.events and not seen.events and not seen.vessel.targeting.locked_on
    play.of("prey", Radar).range_m = 10_000.0
    assert vessel(play.run()).targeting.locked_on


def test_a_ship_behind_a_planet_is_neither_drawn_nor_heard_firing():
    play = fogged(
        seated("player", 0, "blue", ORIGIN),
        planet("moon", 600, (0.0, 0.0, -6000.0), mass=1.0),
        seated("foe", 1, "red", (0.0, 0.0, -12_000.0)),
    )
    triggers = (STANCE, *(f"section.{id}" for id in GUNSHIP_PDCS))
    play.pending += [FromSeat(1, Button(STANCE))]
    play.run(90)
    play.pending += [FromSeat(1, Button(wire)) for wire in triggers[1:]]
    play.until(lambda: any(isinstance(event, Fired) for event in play.sim.events), 120)
    mine, theirs = (perceive(play.sim, seat) for seat in (0, 1))
    assert (mine.events, mine.rounds.size) == ([], 0) and theirs.events and theirs.rounds.size
    beside_foe = Camera((0.0, 0.0, -11_500.0), size=(320, 180))
    drawn = [SceneBuilder(seat).scene(play.sim, beside_foe.size, camera=beside_foe).props for seat in (0, 1)]
    assert [[prop.position for prop in props] for props in drawn] == [[], [play.of("foe", Body).position]]
