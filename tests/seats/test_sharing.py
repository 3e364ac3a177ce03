import dataclasses
import io
import json
import random

import pytest

from components.body import Body
from components.controls import Controls
from components.registry import COMPONENTS
from components.screens import Screens
from components.sectors import Native, OpenWorld
from components.vec import add
from engine import Game, InputError
from engine.core.game import FromSeat
from engine.core.inputs import Key
from engine.core.saves.envelope import SaveError
from engine.core.saves.slots import load_slot, save_slot
from engine.fronts.channel import Channel
from systems.sectors.grid import SECTOR_M, sector_of, steps_between
from tests.seats.tables import RIVALS, at_tick, seated, ships, table, tallies
from tests.support import DRIVE, GUNSHIP_PDCS, RADAR, STANCE, player, scenario_text

DUEL = "".join(
    f"(name: OnDefeated, filters: [Entity((seat: {seat}))], actions: ["
    f"Outcome((outcome: Defeat, seat: {seat})), Outcome((outcome: Victory, seat: {1 - seat}))]),"
    for seat in (0, 1)
)


def serve(game, *lines):
    output, text = io.BytesIO(), "".join(json.dumps(line) + "\n" for line in lines)
    Channel(game.core, output, lean=True, stop_at_outcome=True).serve_steps(io.BytesIO(text.encode()))
    return [json.loads(line) for line in output.getvalue().splitlines()]


def attack(seat, guns):
    return [
        *({"tick": 1, "seat": seat, "input": wire} for wire in (STANCE, RADAR)),
        {"tick": 80, "seat": seat, "input": RADAR, "phase": "stop"},
        *({"tick": 81, "seat": seat, "input": f"section.{gun}"} for gun in guns),
    ]


def test_two_seats_fight_through_the_channel_and_across_a_save():
    text = scenario_text(*RIVALS, events=DUEL)
    lines = attack(0, GUNSHIP_PDCS[:1]) + attack(1, GUNSHIP_PDCS)
    [end] = serve(Game(ron=text), *lines, {"tick": 3000})
    loser, winner = end["seats"]
    assert [seat["mission"]["outcome"]["kind"] for seat in end["seats"]] == ["Defeat", "Victory"]
    assert winner["tally"]["kills"] == ["red"] and winner["tally"]["outcome_tick"] == end["frame"]
    assert loser["tally"]["damage_taken"] > winner["tally"]["damage_taken"] > 0.0
    assert [each["seat"] for each in end["applied"][:4]] == [0, 0, 1, 1]

    cut, first = random.Random(14).randrange(2, end["frame"]), Game(ron=text)
    serve(first, *(line for line in lines if line["tick"] <= cut), {"tick": cut})
    second = Game.from_save(first.save(), ron=text)
    [again] = serve(second, *(line for line in lines if line["tick"] > cut), {"tick": 3000})
    assert (again["frame"], again["state_hash"]) == (end["frame"], end["state_hash"])


def test_a_step_stops_each_time_that_a_seat_gets_an_outcome():
    events = at_tick(3, "Outcome((outcome: Defeat, seat: 1))") + at_tick(7, "Outcome((outcome: Victory))")
    replies = serve(table(*RIVALS, events=events), *[{"tick": 20}] * 3)
    assert [each["frame"] for each in replies] == [3, 7, 20]


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ({"seat": 2, "input": DRIVE}, "there is no seat 2: this scenario has seats 0 to 1"),
        ({"seat": -1, "input": DRIVE}, "seat must be a whole number"),
        ({"seat": True, "input": DRIVE}, "seat must be a whole number"),
        ({"seat": "1", "input": DRIVE}, "seat must be a whole number"),
        ({"seat": 1}, "seat goes with a payload"),
    ],
)
def test_a_bad_seat_is_refused_and_changes_nothing(line, says):
    error, after = serve(table(*RIVALS), {"tick": 1, **line}, {"tick": 2})
    assert (
        says in error["error"] and after["state_hash"] == serve(table(*RIVALS), {"tick": 2})[0]["state_hash"]
    )


def test_the_library_refuses_a_seat_that_is_not_there_at_once():
    with pytest.raises(InputError, match="there is no seat 1: this scenario has only seat 0"):
        table(player()).press(DRIVE, seat=1)


def test_two_ships_of_one_seat_are_a_fleet_whose_first_is_flown():
    game = table(player(), seated("wing", 0, (900, 0, 0)))
    game.press(DRIVE)
    game.step(20)
    assert [(seat["ship"], seat["ships"]) for seat in game.snapshot()["seats"]] == [
        ("player", ["player", "wing"])
    ]
    assert [any(each["linear_velocity"]) for each in ships(game).values()] == [True, False]


def test_the_world_stands_still_only_while_every_seat_has_a_screen_open():
    game = table(*RIVALS)
    game.send({"key": "Escape"}, seat=1)
    game.step(6)
    assert [seat["pause"] for seat in game.snapshot()["seats"]] == ["Unpaused", "Paused"]
    game.send({"key": "Escape"})
    game.step(6)
    assert game.snapshot()["elapsed"] == pytest.approx(0.1)


@pytest.mark.parametrize("seat", [0, 1])
def test_no_seat_retries_saves_loads_or_cheats_for_the_others(seat):
    game = table(*RIVALS, 'NextScenario((scenario_id: "test", linger: true))')
    game.tap("scenario.scenario_advance", seat=seat)
    game.command("cheats enable", seat=seat)
    [answer] = game.step(2)
    assert answer.state == "refused" and not game.snapshot()["mission"]["cheats"]["armed"]
    assert tallies(game, "attempts") == [1, 1] and not game.core.may_exit
    with pytest.raises(SaveError, match="other seats are playing"):
        save_slot(game.core, "mine")
    with pytest.raises(SaveError, match="other seats are playing"):
        load_slot(game.core, "mine", rewind_clock=True)


def test_a_new_field_on_a_screen_is_saved_and_changes_no_hash(monkeypatch):
    game = table(player())
    seat, before = game.core.seat(0), (game.state_hash, game.core.encode())
    for tag, kind in [("screens", Screens), ("controls", Controls)]:
        grown = dataclasses.make_dataclass("Grown", [("tooltip", str, "new")], bases=(kind,))
        seat.put(
            grown(**{each.name: getattr(seat.one(kind), each.name) for each in dataclasses.fields(kind)})
        )
        monkeypatch.setitem(COMPONENTS, tag, grown)
    assert game.state_hash == before[0] and game.core.encode() != before[1]


def test_held_keys_and_an_open_screen_are_in_the_hash():
    hashes = set()
    for payload in (
        {"pointer": {"to": [5, 5]}},
        {"pointer": {"to": [9, 9]}},
        {"input": "flight.rcs_modifier"},
        {"key": "Escape"},
    ):
        game = table(player())
        game.send(payload)
        game.step()
        hashes.add(game.state_hash)
    assert len(hashes) == 3


def test_the_open_world_streams_round_every_seat():
    far = (20 * SECTOR_M, 0.0, 0.0)
    text = scenario_text(player(), seated("scout", 1, far)).replace(
        'id: "test",', 'id: "open_world", role: OpenWorld,'
    )
    game = Game(ron=text, world_seed=5)
    sim = game.core.sim

    def round_each():
        sectors = [sector_of(body.position) for _, body, _ in sim.query(Body, Native)]
        counts = [
            sum(steps_between(each, centre) <= 2 for each in sectors) for centre in sim.one(OpenWorld).centres
        ]
        assert all(counts) and sum(counts) == len(sectors)
        return counts

    home, _ = round_each()
    scout = sim.of(sim.find("scout"), Body)
    scout.position = add(far, (0.0, 10 * SECTOR_M, 0.0))
    game.step()
    while sim.one(OpenWorld).arriving or sim.one(OpenWorld).leaving:
        game.step()
    assert sim.one(OpenWorld).centres == [(0, 0, 0), (20, 10, 0)] and round_each()[0] == home
    game.load(game.save())


def test_keys_struck_on_a_screen_do_not_fly_the_ship_while_others_play_on():
    game = table(*RIVALS)
    game.tap("system.interface_toggle", seat=1)
    game.step()
    game.core.step([FromSeat(1, Key("KeyW"))])
    game.step(30)
    assert not any(ships(game)["blue"]["linear_velocity"])
