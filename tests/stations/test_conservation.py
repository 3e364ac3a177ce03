"""Random deals, refits, strips and saves: nothing is made or lost but by a rule, and nothing gains."""

from collections import Counter
from random import Random

import pytest

from components.ship import Cargo, Hull
from components.stations import Holdings, Scrap, Station
from content.defs.economy import ClusterType, ShipRole
from content.defs.items import mass_g
from content.overlap import overlaps
from content.recipes import recipe_of, strip_parts
from systems.cargo.prices import open_market
from systems.lifecycle.severing import pieces_of
from tests.cargo.scenes import all_items
from tests.stations.scenes import at_the_emporium, berth, order, payloads, reloaded, seat, worth
from tests.support import destroy, ship

GOODS = ["IronOre", "CarbonOre", "AlloyPlate", "SectionPanel", "FrameSpar", "UnmarkedCores", "Rations"]
KINDS = ["buy", "sell"] * 4 + [
    "store",
    "withdraw",
    "refine",
    "give",
    "add",
    "add",
    "swap",
    "delete",
    "rebuild",
]
RARE = ["buy_hull", "board", "board", "buy_station"]


def items_in(play):
    sim = play.sim
    heaps = [scrap.stacks for _, scrap in sim.query(Scrap)]
    for _, holdings in sim.query(Holdings):
        heaps += [
            *holdings.lockers.values(),
            *(each.items for row in holdings.parked.values() for each in row),
        ]
    return sum(map(Counter, heaps), all_items(play))


def credits_in(play):
    return sum(cargo.credits for _, cargo in play.sim.query(Cargo))


def sections_of(play, id="player"):
    hull = play.of(id, Hull)
    sections = play.sim.blueprint(hull.design).design.sections
    return {each.id: (each, hp) for each, hp in zip(sections, hull.hp, strict=False)}


def whim(rng, play):
    name, sections = rng.choice(RARE if rng.random() < 0.06 else KINDS), sections_of(play)
    section, part = rng.choice(list(sections)), rng.choice(list(play.sim.catalog.sections))
    alike = [
        id
        for id, each in play.sim.catalog.sections.items()
        if type(each.kind) is type(sections[section][0].kind)
    ]
    lost = [id for id, (_, hp) in sections.items() if not hp]
    held = [*play.of("player", Cargo).items, *seat(play).one(Holdings).lockers.get("depot", ())]
    goods = held if held and name != "buy" else GOODS[: rng.choice([2, None])]
    counted = {"item": rng.choice(goods), "count": rng.choice([1, 1, 2, 7, 30, "all", "max"])}
    return name, {
        "refine": counted | {"item": "AlloyPlate"},
        "add": {"part": part, "at": section},
        "swap": {"section": section, "part": rng.choice(alike)},
        "delete": {"section": section},
        "rebuild": {"section": rng.choice(lost or [section])},
        "buy_hull": {"hull": "interceptor"},
        "board": {},
        "buy_station": {},
    }.get(name, counted)


def by_the_rules(play, name, before, made):
    """The items that an order made and used up, by the recipes alone."""
    after = sections_of(play)
    if name == "refine":
        return Counter(AlloyPlate=made["AlloyPlate"]), Counter(
            IronOre=2 * made["AlloyPlate"], CarbonOre=made["AlloyPlate"]
        )
    if name == "delete":
        [(gone, hp)] = [before[id] for id in before.keys() - after.keys()]
        return Counter(strip_parts(recipe_of(gone.base, gone.kind), hp / gone.base.health)), Counter()
    if name in ("add", "swap", "rebuild"):
        [new] = [each for id, (each, hp) in after.items() if before.get(id) != (each, hp)]
        return Counter(), Counter(recipe_of(new.base, new.kind).parts)
    return Counter(), Counter()


def check_sound(play):
    hull, cargo = play.of("player", Hull), play.of("player", Cargo)
    blueprint = play.sim.blueprint(hull.design)
    assert len(pieces_of(hull, blueprint)) == 1 and not list(overlaps(blueprint.design))
    assert mass_g(play.sim.items, cargo.items) <= cargo.capacity_g == blueprint.design.hold_g
    assert all(
        each.credits >= 0 and all(n > 0 for n in each.items.values()) for _, each in play.sim.query(Cargo)
    )


def emporium(rng, *others):
    play = at_the_emporium("mining_tug", "credits: 900000", *others)
    play.of("depot", Cargo).items |= {item: rng.choice([1, 3, 40, 300]) for item in GOODS}
    if cluster := rng.choice([None, *ClusterType, *ClusterType]):
        open_market(
            play.sim, play.sim.find("depot"), cluster, {rng.choice(list(ShipRole)): 1.0}, rng.random() < 0.5
        )
    return destroy(play, "player", "drive_port", "cargo_intake")


def shop_at_random(seed):
    """The hold starts empty, so whatever is sold has first been bought, refined or taken off the ship."""
    rng = Random(seed)
    play, taken = emporium(rng), Counter()
    start = worth(play)
    for step in range(150):
        name, fields = whim(rng, play)
        state, items, credits, sections = (
            play.game.encode(),
            items_in(play),
            credits_in(play),
            sections_of(play),
        )
        purse, was_worth, owned = (
            play.of("player", Cargo).credits,
            worth(play),
            play.of("depot", Station).owner == 0,
        )
        if order(play, name, **fields).refused:
            assert play.game.encode() == state
            continue
        taken[name] += 1
        made, used = items_in(play) - items, items - items_in(play)
        assert (made, used) == by_the_rules(play, name, sections, made), (name, fields)
        burnt, paid = credits - credits_in(play), purse - play.of("player", Cargo).credits
        if name == "buy_station" or (owned and name in ("refine", "buy_hull")):
            assert burnt == paid
        elif owned and name in ("add", "swap", "rebuild"):
            assert 0 < burnt <= paid
        else:
            assert burnt == 0
        assert worth(play) <= (start if name == "sell" and not owned else was_worth), (name, fields)
        check_sound(play)
        if step % 25 == 0:
            state, play = (items_in(play), credits_in(play), worth(play)), reloaded(play.run())
            assert (items_in(play), credits_in(play), worth(play)) == state
    return taken


def test_no_orders_at_one_station_make_or_lose_anything_or_raise_net_worth():
    assert sum(map(shop_at_random, range(4)), Counter()).keys() == {*KINDS, *RARE}


@pytest.mark.parametrize("seed", range(2))
def test_a_strip_broken_by_saves_yields_exactly_the_wrecks_goods_and_parts(seed):
    rng = Random(seed)
    hulk = ship(
        "hulk",
        "scrap_skiff",
        (0.0, 4000.0, 0.0),
        extra="lootable: true, credits: 77, inventory: {Rations: 9}",
    )
    play = emporium(rng, hulk)
    hp = play.of("hulk", Hull).hp
    hp[:] = [each * rng.uniform(0.3, 1.0) for each in hp]
    order(play, "undock")
    sections, items, credits, stripped = (
        sections_of(berth(play, host="hulk"), "hulk"),
        items_in(play),
        credits_in(play),
        [],
    )
    for _ in range(4):
        assert not order(play, "strip").refused
        stripped += [each["section"] for each in payloads(play.run(rng.randrange(200, 500)), "OnStripped")]
        play = reloaded(play)
    yields = [
        strip_parts(recipe_of(each.base, each.kind), hp / each.base.health)
        for each, hp in map(sections.get, stripped)
    ]
    assert stripped and items_in(play) == sum(map(Counter, yields), items) and credits_in(play) == credits
