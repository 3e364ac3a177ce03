from random import Random

import pytest

from components.events import Cue
from components.items import HULL_PLATE, RAIL_SLUG, RATIONS, STONE_ORE, TORPEDO
from components.ship import Hull, Ship
from components.vec import along
from content.defs.items import mass_g
from systems.cargo.faces import face_of
from systems.cargo.repair import repair
from systems.cargo.trade import Deal, deal_refusal, make_deal, take_credits
from systems.physics.damage import wound
from systems.ship.hold import free_g
from tests.cargo.scenes import (
    NEW_GAME_HOLD,
    TRADER_HOLD,
    all_items,
    canister_bodies,
    cues,
    docked,
    gear,
    hold,
    warship,
)
from tests.support import destroy, part_of, scene

LOOT = f"{TRADER_HOLD}, lootable: true"


def deal(play, *terms):
    return make_deal(play.sim, play.sim.find("player"), *terms)


def purses(play):
    return hold(play).credits, hold(play, "tender").credits


def test_the_new_game_hold_and_the_price_of_stone():
    play = docked(mine=NEW_GAME_HOLD)
    assert play.seen()["cargo"]["used_g"] == 3_520_000
    assert deal(play, Deal.BUY, STONE_ORE, 5) is None
    assert purses(play) == (1980, 520)
    assert deal(play, Deal.BUY, STONE_ORE, 5) is None
    assert deal(play, Deal.SELL, STONE_ORE, 10) is None
    assert purses(play) == (1960 + 30, 540 - 30)
    assert (STONE_ORE in hold(play).items, hold(play, "tender").items[STONE_ORE]) == (False, 30)


@pytest.mark.parametrize(
    ("theirs", "mine", "terms", "reason"),
    [
        (TRADER_HOLD, NEW_GAME_HOLD, (Deal.SELL, TORPEDO, 0), "the quantity must be at least 1"),
        (TRADER_HOLD, NEW_GAME_HOLD, (Deal.BUY, TORPEDO, -1), "the quantity must be at least 1"),
        (TRADER_HOLD, NEW_GAME_HOLD, (Deal.GIVE, TORPEDO, 13), "your hold has only 12"),
        (TRADER_HOLD, NEW_GAME_HOLD, (Deal.BUY, TORPEDO, 4), "the other ship's hold has only 3"),
        (TRADER_HOLD, "credits: 399", (Deal.BUY, TORPEDO, 1), "your purse needs 400 credits, has 399"),
        (TRADER_HOLD, NEW_GAME_HOLD, (Deal.SELL, TORPEDO, 2), "purse needs 600 credits, has 500"),
        (
            "inventory: {StoneOre: 716}",
            NEW_GAME_HOLD,
            (Deal.GIVE, TORPEDO, 1),
            "150 kg free, has 140 kg",
        ),
        (TRADER_HOLD, NEW_GAME_HOLD, (Deal.TAKE, RATIONS, 1), "the other ship is a trader"),
        (LOOT, NEW_GAME_HOLD, (Deal.SELL, TORPEDO, 1), "the other ship does not trade"),
        (LOOT, NEW_GAME_HOLD, (Deal.JETTISON, TORPEDO, 1), "cannot jettison while docked"),
    ],
)
def test_a_refused_deal_says_why_and_moves_nothing(theirs, mine, terms, reason):
    play = docked(theirs, mine)
    before = play.game.state_hash
    assert deal(play, *terms).endswith(reason)
    assert play.game.state_hash == before


def test_nothing_changes_hands_while_undocked():
    play = scene(warship(NEW_GAME_HOLD))
    assert (
        deal(play, Deal.GIVE, TORPEDO, 1) == take_credits(play.sim, play.sim.find("player")) == "not docked"
    )


@pytest.mark.parametrize("neutralized", [False, True])
def test_a_lootable_or_neutralized_partner_gives_up_its_items_and_its_whole_balance(neutralized):
    play = destroy(docked(), "tender", "main_drive") if neutralized else docked(LOOT)
    assert deal(play, Deal.TAKE, RATIONS, 40) is deal(play, Deal.GIVE, RAIL_SLUG, 1) is None
    assert purses(play) == (2000, 500)
    assert take_credits(play.sim, play.sim.find("player")) is None
    assert (purses(play), hold(play).items[RATIONS]) == ((2500, 0), 40)
    assert take_credits(play.sim, play.sim.find("player")) == "the other ship has no credits"


def test_a_trader_keeps_its_credits():
    play = docked()
    assert take_credits(play.sim, play.sim.find("player")) == "the other ship is a trader"


def test_bought_ammunition_reloads_a_dry_weapon():
    play = docked(mine="credits: 400")
    play.press("targeting.combat_stance").run(2).tap("section.torpedo_port").run(30)
    assert deal(play, Deal.BUY, TORPEDO, 1) is None
    assert (cues(play.run(605), Cue.RELOADED), hold(play).items) == (1, {})


def test_each_hull_plate_restores_up_to_20_hp_of_a_surviving_section():
    play = scene(warship("inventory: {HullPlate: 4}"))
    sim, hull, bridge = play.sim, play.of("player", Hull), part_of(play, "player", "bridge")
    assert repair(sim, play.sim.find("player"), bridge) == "the section is not damaged"
    wound(sim, play.sim.find("player"), hull, bridge, 45.0)
    assert repair(sim, play.sim.find("player"), bridge, 4) == "the section takes from 1 to 3 hull plates"
    assert (repair(sim, play.sim.find("player"), bridge), hull.hp[bridge]) == (None, 75.0)
    assert (repair(sim, play.sim.find("player"), bridge, 2), hull.hp[bridge]) == (None, 100.0)
    wound(sim, play.sim.find("player"), hull, bridge, 45.0)
    assert repair(sim, play.sim.find("player"), bridge, 2) == "your hold has only 1 hull plates"
    assert (
        repair(destroy(play, "player", "bridge").sim, play.sim.find("player"), bridge)
        == "the section is gone"
    )
    assert (hold(play).items, play.snapshot()["tally"]["damage_taken"]) == ({HULL_PLATE: 1}, 145.0)


def test_a_repair_ends_the_hull_alarm():
    play = scene(warship("inventory: {HullPlate: 500}"))
    sim, hull = play.sim, play.of("player", Hull)
    sections = range(sim.blueprint(hull.design).section_count)
    for part in sections:
        wound(sim, play.sim.find("player"), hull, part, 0.72 * hull.hp[part])
    assert play.run().of("player", Ship).hull_low
    for part in sections:
        repair(sim, play.sim.find("player"), part)
    assert not play.of("player", Ship).hull_low


@pytest.mark.parametrize("seed", range(6))
def test_no_sequence_of_deals_jettisons_and_pickups_makes_or_loses_anything(seed):
    dice = Random(seed)
    play = docked(LOOT if seed % 3 == 0 else TRADER_HOLD, NEW_GAME_HOLD.replace("}", ", StoneOre: 930}"))
    sim, items, credits, made = play.sim, all_items(play), sum(purses(play)), 0
    for _ in range(400):
        roll = dice.random()
        if roll < 0.7:
            terms = (
                dice.choice(list(Deal)),
                dice.choice(list(items)),
                dice.choice([-1, 0, 1, 1, 2, 9, 30, 900]),
            )
            before, refusal = play.game.encode(), deal_refusal(sim, play.sim.find("player"), *terms)
            assert deal(play, *terms) == refusal
            assert (play.game.encode() == before) is (refusal is not None)
            made += refusal is None
        elif roll < 0.72:
            take_credits(sim, play.sim.find("player"))
        elif roll < 0.78:
            play.tap("flight.dock")
        elif roll < 0.84 and canister_bodies(play):
            door, body = (
                face_of(sim, play.sim.find("player"), gear(play).intakes[0].part),
                dice.choice(canister_bodies(play)),
            )
            body.position = along(door.centre, door.outward, 3.5)
        else:
            play.run(dice.randrange(20))
        assert (all_items(play), sum(purses(play))) == (items, credits)
        for cargo in (hold(play), hold(play, "tender")):
            assert (
                min(
                    free_g(play.sim.items, cargo),
                    cargo.credits,
                    *(count - 1 for count in cargo.items.values()),
                )
                >= 0
            )
    assert made > 20
    assert cues(play, Cue.CANISTER_TAKEN)
    assert all(mass_g(play.sim.items, stacks) <= 200_000 for stacks in gear(play).intakes[0].queue)
