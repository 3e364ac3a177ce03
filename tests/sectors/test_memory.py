import pytest

from components.body import Body
from components.cargo import Canister, Outlet
from components.codec import decode_entity, encode_entity
from components.scenery import Rock
from components.sectors import Memory
from components.ship import Cargo, Hull, Ship
from components.vec import FORWARD, IDENTITY, ZERO
from engine.core.saves import decode_save, encode_save
from engine.core.saves.envelope import SaveError
from systems.cargo.canisters import launch_canister
from systems.physics.carving import scoop_rock
from tests.sectors.worlds import catalog, jump, natives, world
from tests.support import Play, destroy

TRADER, ROCK, OTHER_ROCK = "ship_0_0_0_0", "rock_0_0_0_1", "rock_0_0_0_2"
AWAY = (0.0, 15_900.0, 160_000.0)


def frozen(play):
    return [each for sector in play.sim.one(Memory).frozen.values() for each in sector]


def marked_world():
    """A rock carved, another gone, the trader broken into wrecks and robbed, and a canister adrift."""
    play = world(3)
    sim = play.sim
    assert scoop_rock(sim, sim.find(ROCK), ZERO, 15.0)
    sim.retire(sim.find(OTHER_ROCK))
    destroy(play, TRADER, "plate_33")
    play.of(TRADER, Cargo).items = {"Torpedo": 1}
    launch_canister(sim, {"IronOre": 7}, Outlet((0.0, 500.0, 0.0), FORWARD), IDENTITY, 0.0)
    return play.run(120)


def marks(play):
    sim = play.sim
    return (
        play.of(ROCK, Rock).bricks.tobytes(),
        sim.find(OTHER_ROCK),
        (sim.find(TRADER), play.of(TRADER, Hull).hp, play.of(TRADER, Cargo).items.get("Torpedo")),
        [(serial, hull.hp) for serial, hull in sim.query(Hull) if not sim.get(serial, Ship)],
        [(body.position, canister.stacks) for _, body, canister in sim.query(Body, Canister)],
    )


def test_a_sector_comes_back_as_it_was_left_even_through_a_save():
    play = marked_world()
    before = marks(play)
    assert len(before[3]) == 2, "a wreck and the canister"
    jump(play, AWAY)
    assert not play.sim.find(ROCK) and not play.sim.query(Canister)
    loaded = Play(decode_save(encode_save(play.game), catalog())[0])
    for each in (play, loaded):
        assert marks(jump(each, ZERO)) == before
        assert marks(jump(jump(each, AWAY), ZERO)) == before
    assert play.game.state_hash == loaded.game.state_hash


def test_only_what_differs_from_the_seed_is_kept():
    play = world(3)
    before = natives(play)
    jump(play, AWAY)
    assert {each.serial for each in frozen(play)} and len(frozen(play)) < 10 < len(before)
    assert all(each.design for each in frozen(play)), "no rock was touched"
    assert list(play.sim.one(Memory).frozen) == ["sector_0_0_0"]


def test_the_state_hash_tells_apart_worlds_that_remember_differently():
    def hash_after_leaving(credits):
        play = world(3)
        play.of(TRADER, Cargo).credits = credits
        return jump(play, AWAY).game.state_hash

    assert hash_after_leaving(1) == hash_after_leaving(1) != hash_after_leaving(2)


def test_crossing_a_border_tells_the_script_and_the_first_sector_does_not():
    play = world(3).run(2)
    assert not play.heard("OnSectorEntered")
    jump(play, (-16_100, 15_900, 0))
    (heard,) = (payload for name, payload in play.signals if name == "OnSectorEntered")
    assert heard.items() >= {"sector": "sector_n1_0_0", "from": "sector_0_0_0", "x": -1, "z": 0}.items()


@pytest.mark.parametrize("fault", ["short hull", "twice", "cut"])
def test_a_save_with_an_unsound_frozen_thing_is_refused(fault):
    play = jump(world(3), AWAY)
    thing = frozen(play)[0]
    if fault == "short hull":
        components = decode_entity(thing.components)
        next(each for each in components if isinstance(each, Hull)).hp.pop()
        thing.components = encode_entity(components)
    elif fault == "twice":
        thing.serial = play.game.seat(0).ship
    else:
        thing.components = thing.components[:-5]
    with pytest.raises(SaveError):
        decode_save(encode_save(play.game), catalog())
