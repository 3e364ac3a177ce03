from math import dist
from random import Random

import pytest

from components.ai import Mind
from components.body import Body
from components.flight import Autopilot
from components.jobs import Board, Career, Errand
from components.refusals import Reason
from components.sectors import Memory
from components.ship import Cargo, Hull, Ship
from components.stations import Holdings
from components.vec import ZERO, add
from engine.core.saves import decode_save, encode_save
from engine.perception import perceive
from systems.jobs.offers import offers_on
from systems.stations.worth import net_worth
from tests.sectors.worlds import WorldPlay, catalog, dock_at, jump, offer_of, skip_ahead, world
from tests.support import destroy

START, SPIRE = "station_0_0_0_0", "station_0_0_0_1"


def offered(kind, role=None):
    """A world whose player is docked at the start station, and an offer there of this kind."""
    play = dock_at(world(5, role=role), START)
    return play, offer_of(play, START, kind)


def accepted(kind, role=None):
    play, job = offered(kind, role)
    return play.do({"do": "accept_job", "job": job.id}), job


def held(play):
    return perceive(play.sim, 0).jobs["held"]


def hand_in(play, job):
    """What the hand-in paid, all of it from the station's purse."""
    mine, theirs = dock_at(play, START).of("player", Cargo), play.of(START, Cargo)
    before = mine.credits, theirs.credits
    play.do({"do": "hand_in", "job": job.id})
    assert mine.credits - before[0] == before[1] - theirs.credits and not held(play)
    return mine.credits - before[0]


def heard(play):
    return [(name, each.get("cause")) for name, each in play.signals if name.startswith("OnJob")]


def refusal(play, **order):
    """The reason for which an order is refused. It changes nothing."""
    before, receipt = play.game.state_hash, play.order(order)
    assert receipt.words and play.game.state_hash == before
    return receipt.reason


def wreck(play, id):
    hull = play.of(id, Hull)
    destroy(play, id, *(each.id for each in play.sim.blueprint(hull.design).design.sections))
    assert not play.sim.find(id)


def test_a_procure_takes_its_goods_pays_and_is_followed_by_a_job_that_takes_a_flight():
    play, job = accepted(Errand.PROCURE)
    fee = job.reward_cr - 3 * catalog().items[job.item].cost_cr(job.count) // 2
    assert fee in (50, 100, 150, 200, 250) and job.item not in play.of(START, Cargo).items
    assert refusal(play, do="hand_in", job=job.id) is Reason.NO_STOCK
    play.of("player", Cargo).items = {job.item: job.count + 1}
    assert held(play)[0]["state"] == "done"
    assert refusal(dock_at(play, SPIRE), do="hand_in", job=job.id) is Reason.NOT_DOCKED
    dock_at(play, START).of(START, Cargo).credits = job.reward_cr - 1
    assert refusal(play, do="hand_in", job=job.id) is Reason.NO_CREDITS
    play.of(START, Cargo).credits = 5000
    assert hand_in(play, job) == job.reward_cr and play.of("player", Cargo).items == {job.item: 1}
    assert play.of(START, Board).slots[1].offer.kind is not Errand.PROCURE
    assert heard(play) == [("OnJobAccepted", None), ("OnJobHandedIn", None)]


def test_a_recover_is_done_on_undocking_with_the_wrecks_stack():
    play, job = accepted(Errand.RECOVER)
    assert held(play)[0]["target"] == job.ships[0] and held(play)[0]["distance_m"] > 9000
    assert refusal(play, do="hand_in", job=job.id) is Reason.NOT_DONE
    dock_at(play, job.ships[0]).do({"do": "take", "item": job.item, "count": "all"}).run(15)
    assert not job.done and play.do({"do": "undock"}).run(15) and job.done
    assert hand_in(play, job) == job.reward_cr and play.sim.find(job.ships[0])


def test_a_distress_call_needs_a_medkit_and_spends_it():
    play, job = accepted(Errand.DISTRESS)
    assert not dock_at(play, job.ships[0]).run(15).heard("OnJobDone")
    play.of("player", Cargo).items = {"Medkit": 2}
    assert play.run(15).heard("OnJobDone") == [job.id] and play.of("player", Cargo).items == {"Medkit": 1}
    assert hand_in(play, job) in range(390, 791, 100) and not play.sim.find(job.ships[0])


@pytest.mark.parametrize("outright", [False, True])
def test_a_neutralize_is_done_when_the_outlaw_is_beaten(outright):
    play, job = accepted(Errand.NEUTRALIZE)
    assert play.of(job.ships[0], Ship).side == "Enemy"
    if outright:
        wreck(play, job.ships[0])
    else:
        destroy(play, job.ships[0], "bridge").run(15)
    assert hand_in(play, job) in range(500, 901, 100)


def test_a_hauler_waits_for_its_escort_flies_10_km_and_must_have_it_near_at_the_end():
    play, job = accepted(Errand.ESCORT)
    hauler, start = play.of(job.ships[0]), job.place
    assert len(job.ships) == 1 + job.hostiles and play.run(30).of(job.ships[0]).velocity == ZERO
    for raider in job.ships[1:]:
        play.of(raider, Mind).non_combatant = True
    play.do({"do": "undock"}).of("player").position = add(start, (300.0, 300.0, 0.0))
    play.until(lambda: dist(hauler.velocity, ZERO) > 99, 900)
    assert held(play)[0]["state"] == "under_way" and dist(start, job.destination) == pytest.approx(10_000)
    hauler.position, hauler.velocity = add(job.destination, (0.0, 250.0, 0.0)), ZERO
    assert not play.run(30).heard("OnJobDone")
    play.of("player").position = add(job.destination, (0.0, 2000.0, 0.0))
    assert play.run(15).heard("OnJobDone") and hand_in(play, job) == job.reward_cr
    assert not any(map(play.sim.find, job.ships))


@pytest.mark.parametrize("kind", [Errand.RECOVER, Errand.DISTRESS, Errand.ESCORT])
def test_a_job_is_lost_with_its_wreck_caller_or_hauler(kind):
    play, job = accepted(kind)
    wreck(play, job.ships[0])
    assert (
        heard(play)[-1] == ("OnJobDropped", "Lost")
        and not held(play)
        and not any(map(play.sim.find, job.ships))
    )


def test_a_job_is_lost_with_its_station():
    play, _ = accepted(Errand.PROCURE)
    destroy(play, START, "bridge", "lower_bridge").run(15)
    assert heard(play)[-1] == ("OnJobDropped", "Lost")


def test_a_held_job_outlasts_its_offer_its_sector_and_a_save_and_a_dropped_one_leaves_nothing():
    play, job = accepted(Errand.RECOVER)
    first = play.of(START, Board).slots[0].offer.id
    jump(skip_ahead(play.do({"do": "undock"}), 4000), (0, 15_900, 160_000))
    play = WorldPlay(decode_save(encode_save(play.game), catalog())[0])
    assert held(play)[0]["target"] is None and not play.order({"do": "travel", "to": job.id}).refused
    play.do({"do": "manual"}).do({"do": "drop_job", "job": job.id.partition("#")[2]})
    assert not [
        each for sector in play.sim.one(Memory).frozen.values() for each in sector if each.id in job.ships
    ]
    offers = offers_on(dock_at(jump(play, ZERO), START).of(START, Board))
    assert len(offers) == 3 and first not in [each.id for each in offers]


def test_a_dropped_jobs_slot_waits_out_its_time_and_a_discard_costs_100_and_renews_at_once():
    play, job = accepted(Errand.DISTRESS)
    board, cargo = play.of(START, Board), play.of("player", Cargo)
    assert len(offers_on(play.do({"do": "drop_job", "job": job.id}).run(30).of(START, Board))) == 2
    assert heard(play)[-1] == ("OnJobDropped", "Abandoned")
    assert (
        refusal(play, do="accept_job", job=job.id)
        is refusal(play, do="drop_job", job=job.id)
        is Reason.NO_JOB
    )
    other, cargo.credits = board.slots[0].offer.id, 199
    assert play.do({"do": "discard_job", "job": other}) and cargo.credits == 99
    assert refusal(play, do="discard_job", job=board.slots[0].offer.id) is Reason.NO_CREDITS
    assert board.slots[0].offer.id != other and len(offers_on(skip_ahead(play, 1200).of(START, Board))) == 3


def test_no_run_of_orders_at_one_board_earns_more_than_the_offers_that_were_on_it():
    play, rng = dock_at(world(5), START), Random(1)
    seat, board, cargo = play.game.seat(0), play.of(START, Board), play.of("player", Cargo)
    cargo.items, cargo.credits = (
        {id: 40 for id, item in catalog().items.items() if item.category == "Raw"},
        9000,
    )
    for slot in range(3):
        offer_of(play, START, Errand.PROCURE, slot)
    most, before = sum(each.reward_cr for each in offers_on(board)), net_worth(seat).total
    for _ in range(300):
        jobs = [each.id for each in offers_on(board) + seat.one(Career).held] or ["none"]
        do = rng.choice(["accept_job", "hand_in", "hand_in", "discard_job"])
        play.order({"do": do, "job": rng.choice(jobs)})
        assert net_worth(seat).total <= before + most
    assert 0 < sum(seat.one(Career).handed_in.values()) <= 3


def test_travel_reaches_a_station_that_is_out_of_sensor_range():
    play = world(5)
    assert refusal(play, do="travel", to="station_9") is Reason.WRONG_TARGET
    site = perceive(play.sim, 0).chart[-1]
    assert not play.sim.find(site["id"]) and not play.order({"do": "travel", "to": site["name"]}).refused
    play.of("player").position = add(tuple(site["position"]), (0.0, 900.0, 0.0))
    play.until(lambda: play.of("player", Autopilot).arrived, 1500)
    assert dist(play.of("player").position, play.of(site["id"], Body).position) < 700


def test_a_goal_needs_its_count_and_a_station_and_ends_nothing():
    play, job = accepted(Errand.PROCURE, role="industrial")
    seat, goal = play.game.seat(0), lambda: perceive(play.sim, 0).jobs["goal"]
    seat.one(Career).ore_deliveries, play.of("player", Cargo).items = 5, {job.item: job.count}
    hand_in(play, job)
    assert play.run(15) and (goal()["count"], goal()["needed"], goal()["reached_s"]) == (6, 6, None)
    seat.one(Holdings).owned_cr[SPIRE] = 1
    assert play.run(15) and goal()["reached_s"] > 0 and seat.outcome is None


def test_a_seat_holds_at_most_twelve_jobs():
    play, job = offered(Errand.PROCURE)
    play.game.seat(0).one(Career).held = [job] * 12
    assert refusal(play, do="accept_job", job=job.id) is Reason.TOO_MANY
