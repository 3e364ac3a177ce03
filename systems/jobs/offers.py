"""Draws the jobs that a station's board offers."""

from components.body import Body, Identity, Solid
from components.civilizations import Citizen
from components.items import MEDKIT, ItemCategory
from components.jobs import Board, BoardSlot, Errand, Posting
from components.rng import Rng
from components.run import ticks_in
from components.scenery import Well
from components.sectors import OpenWorld
from components.ship import Cargo
from components.stations import Market, Station
from components.vec import Vec, along, distance, nearest_on_segment, sub
from components.weapons import Weapons
from content.defs.economy import ClusterType, JobMix
from content.defs.items import Item
from systems.jobs.roles import role_of
from systems.seats import Seat
from systems.sectors.draws import count_between, one_of, weighted
from systems.sectors.sites import start_site
from systems.sim import Sim

SLOTS = 3
FEE_STEP_CR, FEE_STEPS = 50, 5
GOODS = (2, 8)
CARGO_CR = (300, 2400)
CARGO_A_RAIDER_CR, MOST_RAIDERS = 700, 3
OUT_M, HAULER_OUT_M, LEG_M = 10_000.0, 1500.0, 10_000.0
CLEAR_M = 600.0
STATION_CLEAR_M = 6000.0
"""A job's hostiles and a station's turrets are out of each other's reach."""
TRIES = 40
WEIGHTS = {
    JobMix.TRADE: (4.0, 1.0, 4.0, 1.0, 1.0),
    JobMix.SALVAGE: (1.0, 5.0, 1.0, 2.0, 1.0),
    JobMix.COMBAT: (1.0, 1.0, 1.0, 3.0, 4.0),
    None: (1.0, 1.0, 1.0, 1.0, 1.0),
}
"""In the order of `Errand`. A seat with no start role has no mix."""
FIGHTS = (Errand.ESCORT, Errand.NEUTRALIZE)
WANTED = {
    ClusterType.ASTEROID_RICH.value: (ItemCategory.RAW,),
    ClusterType.ROCK_ONLY.value: (ItemCategory.RAW,),
    ClusterType.PLANET_HEAVY.value: (ItemCategory.FOOD, ItemCategory.RAW),
    ClusterType.DERELICT_FIELD.value: (ItemCategory.PARTS, ItemCategory.REPAIR),
}
NEVER_WANTED = (ItemCategory.AMMO, ItemCategory.CONTRABAND)
SALVAGE = (ItemCategory.PARTS, ItemCategory.REPAIR)
HEAVIEST_LOAD_G, DEAREST_LOAD_CR = 800_000, 600
"""A job's goods fit the smallest stock hold, and no draw pays many times what the others do."""


def new_posting(sim: Sim, station: int, label: str, kind: Errand, reward_cr: int) -> Posting:
    identity, citizen, at = (
        sim.of(station, Identity),
        sim.get(station, Citizen),
        sim.of(station, Body).position,
    )
    posting = Posting(f"{identity.id}#{label}", kind, reward_cr, identity.id, identity.name, at, at)
    posting.civilization = citizen.civilization if citizen else None
    return posting


def _wanted(sim: Sim, station: int) -> list[Item]:
    """What a Procure may ask for. It is nothing that the station sells, or the job would pay for no work."""
    market, stock = sim.get(station, Market), sim.of(station, Cargo).items
    items = [
        sim.items[id] for id in sorted(sim.items) if not (id in stock or (market and id in market.targets))
    ]
    items = [item for item in items if item.category not in NEVER_WANTED and not item.refine]
    categories = WANTED.get(market.cluster or "", ()) if market else ()
    return [item for item in items if item.category in categories] or items


def _ask_for(rng: Rng, posting: Posting, items: list[Item]) -> int:
    """Names the job's goods, and returns what they cost at ask."""
    item = one_of(rng, items)
    posting.item = item.id
    most = min(HEAVIEST_LOAD_G // item.mass_g, DEAREST_LOAD_CR // max(item.cost_cr(1), 1))
    posting.count = max(min(count_between(rng, *GOODS), most), 1)
    return item.cost_cr(posting.count)


def _is_clear(sim: Sim, station: int, start: Vec, end: Vec) -> bool:
    """Whether a leg keeps clear of every body and well, and out of reach of the other stations."""
    step = sub(end, start)
    for serial, body, _ in sim.query(Body, Solid):
        well = sim.get(serial, Well)
        clear_m = CLEAR_M + (well.reach_m if well else body.radius_m)
        if serial != station and sim.get(serial, Station) is not None:
            clear_m = STATION_CLEAR_M
        if (
            distance(along(start, step, nearest_on_segment(start, step, body.position)), body.position)
            < clear_m
        ):
            return False
    return True


def _find_room(sim: Sim, rng: Rng, station: int, posting: Posting) -> bool:
    """Chooses where the job is done. False if nowhere is clear."""
    is_escort = posting.kind is Errand.ESCORT
    for _ in range(TRIES):
        way = rng.direction()
        start = along(posting.station_position, way, HAULER_OUT_M if is_escort else OUT_M)
        end = along(start, way, LEG_M) if is_escort else start
        if _is_clear(sim, station, start, end):
            posting.place, posting.destination = start, end if is_escort else None
            return True
    return False


def _draw(sim: Sim, rng: Rng, station: int, label: str, weights: dict[Errand, float]) -> Posting | None:
    kind, fee_cr = weighted(rng, weights), FEE_STEP_CR * count_between(rng, 1, FEE_STEPS)
    posting = new_posting(sim, station, label, kind, fee_cr)
    if kind is Errand.PROCURE:
        posting.reward_cr += 3 * _ask_for(rng, posting, _wanted(sim, station)) // 2
    elif not _find_room(sim, rng, station, posting):
        return None
    elif kind is Errand.RECOVER:
        salvage = [sim.items[id] for id in sorted(sim.items) if sim.items[id].category in SALVAGE]
        posting.reward_cr += 2 * _ask_for(rng, posting, salvage)
    elif kind is Errand.ESCORT:
        cargo_cr = count_between(rng, *CARGO_CR)
        posting.reward_cr += cargo_cr // 2
        posting.hostiles = min(MOST_RAIDERS, 1 + cargo_cr // CARGO_A_RAIDER_CR)
    elif kind is Errand.DISTRESS:
        posting.item, posting.count = MEDKIT, 1
        posting.reward_cr += 200 + fee_cr + 3 * sim.items[MEDKIT].cost_cr(1) // 2
    else:
        posting.reward_cr, posting.hostiles = 400 + 2 * fee_cr, 1
    return posting


def renew(seat: Seat, station: int, slot: BoardSlot, *, may_procure: bool = True) -> None:
    """Posts a slot's next job. Without `may_procure`, it is one that takes a flight."""
    sim, id = seat.sim, seat.sim.of(station, Identity).id
    seed, role = sim.one(OpenWorld).seed or 0, role_of(sim)
    number = next(n for n, each in enumerate(sim.of(station, Board).slots, 1) if each is slot)
    weights = dict(zip(Errand, WEIGHTS[role.jobs if role else None], strict=True))
    if not (may_procure and _wanted(sim, station)):
        del weights[Errand.PROCURE]
    if number == 1 and id == start_site(seed).id and not sim.of(seat.ship, Weapons).mounts:
        weights = {kind: weight for kind, weight in weights.items() if kind not in FIGHTS}
    slot.postings += 1
    label, times = f"{number}.{slot.postings}", sim.catalog.price_table.jobs
    slot.offer, slot.held = _draw(sim, Rng.stream(seed, f"{id}#{label}"), station, label, weights), ""
    is_escort = slot.offer is not None and slot.offer.kind is Errand.ESCORT
    slot.until_tick = sim.now + ticks_in(times.escort_offer_seconds if is_escort else times.offer_seconds)


def board_of(sim: Sim, station: int) -> Board:
    """The station's board, which is made if it has none yet."""
    if sim.get(station, Board) is None:
        sim.add(station, Board([BoardSlot() for _ in range(SLOTS)]))
    return sim.of(station, Board)


def renew_expired(seat: Seat, station: int) -> None:
    for slot in board_of(seat.sim, station).slots:
        if seat.sim.now >= slot.until_tick and not slot.held:
            renew(seat, station, slot)


def offers_on(board: Board | None) -> list[Posting]:
    return [*(slot.offer for slot in board.slots if slot.offer), *board.posted] if board else []
