"""A bad order is refused with its cause, and changes nothing."""

from dataclasses import replace

import pytest

from components.orders import Orders
from components.refusals import Reason
from engine.core.game import FromSeat
from engine.core.inputs import Give
from engine.core.saves import decode_save, encode_save
from engine.core.saves.envelope import SaveError
from systems.orders.driving import MOST_QUEUED_JETS
from systems.orders.status import ended
from tests.orders.scenes import ENEMY, foggy, give, start, wingman
from tests.support import DRIVE, beacon, player, scene, ship

HIDDEN = ship("ghost", at=(0.0, 0.0, -9e5), extra=ENEMY)
OBJECTS = (player(), wingman("wing", (400.0, 0.0, 0.0)), beacon("mark", (0.0, 0.0, -900.0)), HIDDEN)


@pytest.fixture(scope="module")
def play():
    play = scene(*OBJECTS, wingman("theirs", (-400.0, 0.0, 0.0), seat=1)).press(DRIVE).run()
    start(play, "face", target="mark", track=True)
    return play


@pytest.mark.parametrize(
    ("order", "reason", "cause"),
    [
        ("stop", Reason.BAD_ORDER, "an object"),
        ({}, Reason.BAD_ORDER, "needs `do`"),
        ({"do": ["stop"]}, Reason.BAD_ORDER, "needs `do`"),
        ({"do": "gotto"}, Reason.BAD_ORDER, "goto"),
        ({"do": "lock"}, Reason.BAD_ORDER, "missing required field `target`"),
        ({"do": "stop", "target": "mark"}, Reason.BAD_ORDER, "unknown field `target`"),
        ({"do": "stop", "seat": 1}, Reason.BAD_ORDER, "unknown field `seat`"),
        ({"do": "stop", "\x1b[2J": 1}, Reason.BAD_ORDER, "unknown field"),
        ({"do": "burn", "ticks": 3601}, Reason.BAD_ORDER, "from 1 to 3600"),
        (
            {"do": "rcs", "direction": "up", "ticks": 0},
            Reason.BAD_ORDER,
            "rcs: ticks must be a whole number from 1 to 3600, not 0",
        ),
        ({"do": "rcs", "direction": "in", "ticks": 1}, Reason.BAD_ORDER, 'or "up", not "in"'),
        ({"do": "burn", "on": "yes"}, Reason.BAD_ORDER, "on must be true or false"),
        ({"do": "goto", "target": "x" * 257}, Reason.BAD_ORDER, "257 characters; the limit is 256"),
        ({"do": "fire", "mounts": ["x"] * 257}, Reason.BAD_ORDER, "257 entries; the limit is 256"),
        ({"do": "face", "point": [0, 0, 2e9]}, Reason.BAD_ORDER, "to 1000000000"),
        ({"do": "buy", "item": "Rations", "count": 10**9}, Reason.BAD_ORDER, "to 999999999"),
        ({"do": "board", "berth": 1001}, Reason.BAD_ORDER, "from 1 to 1000"),
        ({"do": "turn", "up_deg": float("nan")}, Reason.BAD_ORDER, "up_deg"),
        ({"do": "move", "ship": "wing", "point": [0, 0]}, Reason.BAD_ORDER, "a list of 3"),
        ({"do": "face"}, Reason.BAD_ORDER, "exactly one of"),
        ({"do": "face", "target": "mark", "direction": "port"}, Reason.BAD_ORDER, "exactly one of"),
        ({"do": "buy", "item": "Gold"}, Reason.BAD_ORDER, "Gold"),
        ({"do": "stop", "ship": "theirs"}, Reason.NO_SHIP, "yours are player, wing"),
        ({"do": "fly", "ship": "mark"}, Reason.NO_SHIP, "mark"),
        ({"do": "goto", "target": "ghost"}, Reason.NOT_SENSED, "ghost"),
        ({"do": "goto", "target": "\x1b[2J"}, Reason.NOT_SENSED, r"`\x1b[2J`"),
        ({"do": "goto", "target": ""}, Reason.NOT_SENSED, "nothing"),
        ({"do": "goto", "target": "player"}, Reason.WRONG_TARGET, "own target"),
        ({"do": "goto"}, Reason.NO_TRAVEL_LOCK, "no travel lock"),
        ({"do": "attack", "ship": "wing", "target": "mark"}, Reason.WRONG_TARGET, "only a ship"),
        ({"do": "fire", "mounts": ["pdc_aft_port", "bridge"]}, Reason.NOT_FITTED, "bridge"),
        ({"do": "repair", "section": "brige"}, Reason.NOT_FITTED, "bridge"),
        ({"do": "mine"}, Reason.NOT_FITTED, "no mining beam"),
        ({"do": "sell", "item": "Rations", "count": "all"}, Reason.NOT_DOCKED, "not docked"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(play, order, reason, cause):
    before = play.game.state_hash
    receipt = play.game.answer(FromSeat(0, Give(order)))
    assert (receipt.refused, receipt.reason, play.game.state_hash) == (True, reason, before)
    assert cause in receipt.words and receipt.words.isprintable()


def test_a_seat_orders_its_own_ships_alone(play):
    assert give(play, "stop", seat=1, ship="wing").reason is Reason.NO_SHIP
    assert give(play, "stop", seat=1).ship == "theirs"


@pytest.mark.parametrize("id", ["ghost", "#3", "#4"])
def test_under_fog_a_hidden_thing_is_refused_as_one_that_does_not_exist(id):
    plays = foggy(*OBJECTS[:2], HIDDEN), foggy(*OBJECTS[:2])
    for order in (
        {"do": "goto", "target": id},
        {"do": "attack", "ship": "wing", "target": id},
        {"do": "stop", "ship": id},
    ):
        with_it, without = (give(play, **order) for play in plays)
        assert with_it.refused and with_it == without


def test_jets_queue_only_so_far():
    play = scene(player())
    for _ in range(MOST_QUEUED_JETS):
        start(play, "rcs", direction="up", ticks=1)
    assert give(play, "rcs", direction="up", ticks=1).reason is Reason.TOO_MANY
    assert [end.number for end in ended(play.run(100).game.seat(0))] == list(range(69, 101))


@pytest.mark.parametrize(
    "damage",
    [{"do": "dance"}, {"order": {"target": 3}}, {"mind": None}, {"parts": [9999]}, {"target": 0}],
    ids=str,
)
def test_a_save_whose_order_is_damaged_is_refused(damage):
    play = scene(*OBJECTS)
    start(play, "guard", ship="wing", target="mark")
    decode_save(encode_save(play.game, {}), play.sim.catalog)
    orders = play.of("wing", Orders)
    orders.jobs = [replace(orders.jobs[0], **damage)]
    with pytest.raises(SaveError):
        decode_save(encode_save(play.game, {}), play.sim.catalog)
