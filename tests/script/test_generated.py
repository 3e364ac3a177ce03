"""The actions that need a generated world."""

from components.jobs import Board, Errand
from components.mission import Story
from components.script import Script
from components.ship import Cargo, Ship
from systems.sectors.civilizations import civilization_of
from systems.sectors.grid import HOME
from tests.sectors.worlds import dock_at, generated, jump, offer_of
from tests.support import player

START = "station_0_0_0_0"
NEUTRAL_SEED = next(seed for seed in range(99) if civilization_of(seed, HOME).side == "Neutral")


def refusals(play):
    return [each["reason"] for name, each in play.signals if name == "OnActionRefused"]


def on_docking(*actions):
    events = f"(name: OnDocked, actions: [{', '.join(actions)}])"
    return generated("seed: 5", player("block_line_warship"), events=events)


def test_a_posted_job_is_offered_once_for_each_station_and_names_its_key():
    play = on_docking('PostJob((station: "$id", key: "ice", item: "WaterIce", count: 3, reward_cr: 77))')
    dock_at(dock_at(dock_at(play, START), START), "ship_0_0_0_0")
    assert refusals(play) == ["duplicate_job", "no_job_board"]
    assert [each.id for each in play.of(START, Board).posted] == [f"{START}#ice"]
    assert dock_at(play, START).order({"do": "discard_job", "job": "ice"}).refused
    play.do({"do": "accept_job", "job": "ice"})
    heard = next(each for name, each in play.signals if name == "OnJobAccepted")
    assert (heard["post_key"], str(heard["reward_cr"]), heard["station"]) == ("ice", "77", START)


def test_set_stance_moves_the_bodys_whole_civilization():
    play = dock_at(
        on_docking('SetStance((body: "$id", stance: Enemy))', 'SetStance((body: "$other_id", stance: Ally))'),
        START,
    )
    assert play.of("ship_0_0_0_0", Ship).side == "Enemy" and refusals(play) == ["no_civilization"]


def test_with_no_role_chosen_the_first_is_spawned():
    play = generated("seed: None", 'SpawnStartRole((id: "player"))')
    assert play.seen()["docking"]["docked"] and play.seen()["cargo"]["credits"] == 2200


def test_a_script_hears_a_job_from_start_to_end_a_stance_and_a_border():
    names = (
        "OnJobAccepted",
        "OnJobDone",
        "OnJobHandedIn",
        "OnJobDropped",
        "OnStanceChanged",
        "OnSectorEntered",
    )
    handlers = [f'(name: {name}, actions: [Objective((id: "{name}", message: "Heard."))])' for name in names]
    play = dock_at(
        generated(f"seed: {NEUTRAL_SEED}", player("block_line_warship"), events=", ".join(handlers)), START
    )
    play.of("player", Cargo).items = {"Medkit": 3}
    for number in range(4):
        job = offer_of(play, START, Errand.DISTRESS)
        play.do({"do": "accept_job", "job": job.id})
        if number:
            dock_at(dock_at(play, job.ships[0]), START)
        play.do({"do": "hand_in" if number else "drop_job", "job": job.id})
    jump(play.do({"do": "undock"}), (16_100, 15_900, 0))
    assert set(play.game.seat(0).one(Story).objectives) == set(names)


def test_a_script_reads_the_players_sector():
    events = '(name: OnUpdate, actions: [VariableSet((key: "at", expression: "sector()"))])'
    play = generated("seed: 5", player(), events=events)
    assert jump(play, (0, -16_100, 33_000)).sim.one(Script).variables["at"] == "sector_0_n1_1"
