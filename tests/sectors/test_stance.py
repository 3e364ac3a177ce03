"""Each row of the table of stances."""

from components.body import Identity
from components.civilizations import Citizen, Downed, Standings
from components.jobs import Career
from components.refusals import Reason
from components.ship import Cargo, Hull, Ship
from components.vec import ZERO
from content.defs.economy_actions import Stance
from systems.combat.provocation import provoke
from systems.physics.damage import wound
from systems.sectors.civilizations import Tie, civilization_of, ties_of
from systems.sectors.grid import HOME
from systems.sectors.stance import acting_stance, credit_job, set_stance, standing_of
from tests.sectors.worlds import dock_at, jump, skip_ahead, world
from tests.support import destroy

SEED, TRADER, START, GUEST = 5, "ship_0_0_0_0", "station_0_0_0_0", "station_0_0_0_3"
OURS = civilization_of(SEED, HOME)
ORDER = [Stance.ENEMY, Stance.NEUTRAL, Stance.ALLY]


def at(stance):
    play = world(SEED)
    set_stance(play.sim, OURS, stance)
    play.signals.clear()
    return play


def changes(play):
    return [(each["civilization"], each["to"]) for name, each in play.signals if name == "OnStanceChanged"]


def shoot(play, id, hp, by="player"):
    wound(play.sim, play.sim.find(id), play.of(id, Hull), 0, hp)
    provoke(play.sim, play.sim.find(id), play.sim.find(by))
    play.of(id, Ship).hit_tick += 1  # The hit belongs to the tick that is about to run.
    return play.run()


def kill(play, count):
    play.sim.one(Standings).downed += [Downed(HOME, 0)] * count
    return play.run()


def test_thirty_hit_points_in_quick_succession_anger_everyone_for_900_seconds_with_no_event():
    play = shoot(at(Stance.ALLY), TRADER, 20.0)
    shoot(skip_ahead(play, 15), TRADER, 20.0)
    shoot(play, START, 40.0, by=GUEST)
    assert play.of(START, Ship).side == "Player"
    shoot(play, TRADER, 10.0)
    assert play.of(START, Ship).side == play.of(TRADER, Ship).side == "Enemy" != play.of(GUEST, Ship).side
    assert skip_ahead(play, 880).of(START, Ship).side == "Enemy"
    assert skip_ahead(play, 20).of(START, Ship).side == "Player" and not changes(play)


def test_only_a_seats_own_defeat_of_a_citizen_is_counted():
    for by, kills in (("player", 1), (GUEST, 0)):
        play = shoot(at(Stance.ALLY), TRADER, 1.0, by)
        drives = [each.id for each in play.sim.blueprint_of(play.sim.find(TRADER)).design.sections]
        destroy(play, TRADER, *(id for id in drives if "drive" in id))
        assert play.of(TRADER, Ship).neutralized and len(standing_of(play.sim, OURS).kill_ticks) == kills


def test_three_kills_in_an_hour_are_a_step_down_to_which_the_neighbours_react_once():
    play, ties = at(Stance.ALLY), ties_of(SEED, OURS)
    before = {each.id: ORDER.index(acting_stance(play.sim, each)) for each, _ in ties}
    kill(skip_ahead(kill(play, 1), 3601), 2)
    assert not changes(play)
    kill(play, 1)
    steps = {each.id: {Tie.ALLIED: -1, Tie.NEUTRAL: 0, Tie.HOSTILE: 1}[tie] for each, tie in ties}
    moved = [
        (id, ORDER[before[id] + by].value) for id, by in steps.items() if by and 0 <= before[id] + by <= 2
    ]
    assert moved and changes(play) == [(OURS.id, "Neutral"), *moved] and 1 in steps.values()


def test_an_enemy_that_was_made_forgets_after_two_hours_and_a_seeded_one_never_does():
    play = kill(at(Stance.NEUTRAL), 3)
    seeded = next(each for x in range(3, 30) if (each := civilization_of(SEED, (x, 0, 0))).side == "Enemy")
    play.sim.one(Standings).downed.append(Downed(seeded.node, 0))
    kill(skip_ahead(play, 7000), 1)
    assert play.game.seat(0).one(Career).outlaw_kills == 1
    assert acting_stance(skip_ahead(play, 7000).sim, OURS) is Stance.ENEMY
    assert acting_stance(skip_ahead(play, 200).sim, OURS) is Stance.NEUTRAL
    assert acting_stance(play.sim, seeded) is Stance.ENEMY


def test_three_jobs_are_a_step_up_which_what_was_frozen_takes_too():
    play = jump(at(Stance.NEUTRAL), (0, 15_900, 160_000))
    for _ in range(3):
        assert not changes(play)
        credit_job(play.sim, OURS)
    assert changes(play) == [(OURS.id, "Ally")]
    ours = [serial for serial, each in jump(play, ZERO).sim.query(Citizen) if each.civilization == HOME]
    assert {play.sim.of(serial, Ship).side for serial in ours} == {"Player"}
    assert START in [play.sim.of(serial, Identity).id for serial in ours]


def test_a_fine_at_a_neighbours_station_makes_peace():
    play, fine = at(Stance.ENEMY), {"do": "pay_fine", "civilization": OURS.name}
    assert play.order(fine).reason is Reason.NOT_DOCKED
    cargo = dock_at(play, GUEST).of("player", Cargo)
    cost, cargo.credits = round(1000 + 9000 * OURS.advancement), 999
    assert play.order(fine).reason is Reason.NO_CREDITS
    cargo.credits = 5000
    assert not play.order(fine).refused and cargo.credits == 5000 - cost
    assert play.of(START, Ship).side == "Neutral" and play.order(fine).reason is Reason.UNWILLING
