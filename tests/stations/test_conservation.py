"""Random deals, refits, jobs, strips and saves: nothing is made or lost but by a rule, and no loop gains."""

from collections import Counter
from random import Random

import pytest

from components.codec import encode_entity
from components.jobs import Board, Career, Errand
from components.ship import Cargo, Hull
from components.stations import Holdings, Station
from components.vec import add
from components.world import seat_serial
from content.defs.economy import ClusterType, ShipRole
from content.defs.items import mass_g
from content.overlap import overlaps
from content.recipes import recipe_of, strip_parts
from systems.cargo.prices import open_market
from systems.flight.docking import partner_of
from systems.jobs.offers import offers_on
from systems.lifecycle.severing import pieces_of
from systems.ship.hold import stow
from tests.sectors.worlds import WorldPlay, dock_at, jump, offer_of, settle, world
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
JOBS = ["accept_job", "hand_in", "drop_job", "discard_job", "discard_job"]
START = "station_0_0_0_0"
RARE = ["buy_hull", "board", "board", "buy_station"]


def holds_of(play):
    """The player's and its partner's."""
    ship = play.sim.find("player")
    return play.sim.of(ship, Cargo), play.sim.of(partner_of(play.sim, ship), Cargo)


def items_in(play):
    holdings = seat(play).one(Holdings)
    heaps = [*holdings.lockers.values(), *(each.items for row in holdings.parked.values() for each in row)]
    return sum(map(Counter, [*heaps, *(cargo.items for cargo in holds_of(play))]), Counter())


def credits_in(play):
    return sum(cargo.credits for cargo in holds_of(play))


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
    held = [
        *play.of("player", Cargo).items,
        *(id for each in seat(play).one(Holdings).lockers.values() for id in each),
    ]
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


def audited(play, host, name, fields):
    """Gives an order, checks the books, and says whether it was taken."""
    before, items, credits, sections = books(play), items_in(play), credits_in(play), sections_of(play)
    purse, owned = play.of("player", Cargo).credits, play.of(host, Station).owner == 0
    was_worth = worth(play)
    job = next((each for each in seat(play).one(Career).held if each.id == fields.get("job")), None)
    if order(play, name, **fields).refused:
        assert books(play) == before
        return False
    made, used = items_in(play) - items, items - items_in(play)
    burnt, paid = credits - credits_in(play), purse - play.of("player", Cargo).credits
    if name == "hand_in":
        assert (made, used, paid) == (Counter(), Counter({job.item: job.count}), -job.reward_cr)
    else:
        assert (made, used) == by_the_rules(play, name, sections, made), (name, fields)
    if name == "buy_station" or (owned and name in ("refine", "buy_hull", "discard_job")):
        assert burnt == paid
    elif owned and name in ("add", "swap", "rebuild"):
        assert 0 < burnt <= paid
    else:
        assert burnt == 0
    assert worth(play) <= was_worth or (name in ("sell", "hand_in") and not owned), (name, fields)
    check_sound(play)
    return True


def books(play):
    """All that an order at a station could change."""
    ship = play.sim.find("player")
    serials = (ship, partner_of(play.sim, ship), seat_serial(0))
    return [encode_entity(play.sim.components_of(each)) for each in serials]


def saved(play):
    """The same game after a tick, a save and a load."""
    state = items_in(play.run()), credits_in(play), worth(play)
    play = WorldPlay(reloaded(play).game)
    assert (items_in(play), credits_in(play), worth(play)) == state
    return play


def shop_at_random(seed):
    """The hold starts empty, so whatever is sold has first been bought, refined or taken off the ship."""
    rng = Random(seed)
    play, taken = emporium(rng), Counter()
    start = worth(play)
    for step in range(150):
        name, fields = whim(rng, play)
        taken[name] += audited(play, "depot", name, fields)
        assert worth(play) <= start
        play = play if step % 50 else saved(play)
    return +taken


def test_no_orders_at_one_station_make_or_lose_anything_or_raise_net_worth():
    assert sum(map(shop_at_random, range(4)), Counter()).keys() == {*KINDS, *RARE}


def job_whim(rng, play):
    offers = [each.id for each in offers_on(play.sim.get(play.sim.find(START), Board))]
    held, name = [each.id for each in seat(play).one(Career).held], rng.choice(JOBS)
    return name, {"job": rng.choice((offers if name in ("accept_job", "discard_job") else held) or ["none"])}


def deliver(play):
    """Hands in a Procure whose goods were fetched from elsewhere. Says what that added to net worth."""
    before, cargo = worth(play), play.of("player", Cargo)
    job = offer_of(play, START, Errand.PROCURE)
    stow(cargo, job.item, job.count)
    assert audited(play, START, "accept_job", {"job": job.id}) and audited(
        play, START, "hand_in", {"job": job.id}
    )
    assert worth(play) - before == job.reward_cr
    return worth(play.run(2)) - before


def work_at_random(seed):
    """Nothing else is brought from outside, so only that one job may raise net worth."""
    rng = Random(seed)
    play, taken = dock_at(world(seed, role="industrial"), START), Counter()
    cargo = play.of("player", Cargo)
    cargo.credits, cargo.items = 30_000, {}
    most = worth(play) + deliver(play)
    for step in range(120):
        name, fields = job_whim(rng, play) if rng.random() < 0.3 else whim(rng, play)
        taken[name] += audited(play, START, name, fields)
        assert worth(play) <= most
        play = saved(play) if step == 60 else play
    before, home = worth(play), play.of("player").position
    order(play, "undock")
    assert worth(jump(play, (0.0, 400_000.0, 0.0))) == before and not play.sim.find(START)
    play.of("player").position = add(home, (0.0, 2000.0, 0.0))
    assert worth(dock_at(settle(play), START)) == before
    return +taken


def test_nor_do_jobs_in_the_open_world_or_leaving_and_coming_back():
    assert work_at_random(5).keys() >= {
        "accept_job",
        "drop_job",
        "discard_job",
        "buy",
        "sell",
        "store",
        "add",
    }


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
