"""A ship docked at a station that has every service and plenty of everything."""

from components.ship import Cargo
from components.stations import Station
from engine.core.exchange import Exchange
from engine.core.saves import decode_save, encode_save
from engine.perception.view import read_view
from systems.cargo.prices import open_market
from systems.flight.mooring import moor
from systems.orders.giving import give_order
from systems.seats import Seat
from systems.stations.worth import net_worth
from tests.support import ORIGIN, Play, player, scene, section, spawn

TO_PORT, TO_STARBOARD = (0.0, 0.7071, 0.0, 0.7071), (0.0, -0.7071, 0.0, 0.7071)


def waystation(id="depot", at=ORIGIN, extra="allegiance: Neutral"):
    return spawn(id, f'Station((design: Prototype("block_waystation"), {extra}))', at)


def fort(at=ORIGIN, extra="allegiance: Neutral", stock="{}"):
    """A bar of three cells with a turret on top and a port at each end."""
    sections = [
        section("bridge", "basic_controller", (0, 0, 0)),
        section("west", "reinforced_hull", (-1, 0, 0)),
        section("east", "reinforced_hull", (1, 0, 0)),
        section("west_port", "docking_port", (-2, 0, 0), TO_PORT),
        section("east_port", "docking_port", (2, 0, 0), TO_STARBOARD),
        section("gun", "pdc_kinetic_turret", (0, 0.75, 0)),
    ]
    hull = f"(integrity: (collapse_threshold: Some(0.1)), sections: [{', '.join(sections)}])"
    services = "services: [Trade, Storage], storage_cap_g: 50000"
    design = f"Inline((hull: {hull}, {services}, stock: {stock}, credits: 900))"
    return spawn("depot", f"Station((design: {design}, {extra}))", at)


def berth(play, id="player", host="depot"):
    assert moor(play.sim, play.sim.find(id), play.sim.find(host))
    return play


def at_the_depot(design="mining_tug", mine="credits: 50000", *others, events=""):
    """The stock waystation, as it is."""
    pilot = player(design, (-500.0, 0.0, 0.0), extra=mine)
    return berth(scene(waystation(extra="allegiance: Player"), pilot, *others, events=events))


def at_the_emporium(design="mining_tug", mine="credits: 500000", *others, market=None, events=""):
    """The waystation, made to build every part, stock every item, and sell two hulls and itself."""
    play = at_the_depot(design, mine, *others, events=events)
    station, cargo = play.of("depot", Station), play.of("depot", Cargo)
    station.builds, station.hulls = list(play.sim.catalog.sections), ["salvage_hauler", "interceptor"]
    station.for_sale, station.locker_g = True, 1_000_000
    cargo.capacity_g, cargo.items = 200_000_000, dict.fromkeys(play.sim.items, 40)
    if market:
        open_market(play.sim, play.sim.find("depot"), *market)
    return play


def seat(play):
    return Seat(play.sim, 0)


def order(play, do, **fields):
    return give_order(seat(play), {"do": do, **fields})


def do(play, name, **fields):
    """Gives an order that must be taken."""
    receipt = order(play, name, **fields)
    assert not receipt.refused, receipt.words
    return receipt


def refused(play, name, **fields):
    """Gives an order that must be refused and change nothing. Returns its reason and words."""
    before = play.game.encode()
    receipt = order(play, name, **fields)
    assert receipt.refused and play.game.encode() == before, receipt
    return f"{receipt.reason}: {receipt.words}"


def worth(play):
    return net_worth(seat(play)).total


def view(play):
    return read_view(play.game, seat(play), Exchange())[0]


def reloaded(play):
    return Play(decode_save(encode_save(play.game), play.sim.catalog)[0])


def payloads(play, event):
    return [payload for name, payload in play.signals if name == event]
