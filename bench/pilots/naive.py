"""The best short script for each basic task and for `fortune`: a loop of a few orders, and no planning."""

from math import sqrt

from bench.client import Gesture, order
from bench.pilots.pilot import RCS_MPS_PER_TICK, Pilot
from bench.pilots.space import Vec, place_of

JETS = (("right", "left"), ("up", "down"), ("forward", "back"))


def _push(pilot: Pilot, wanted: Vec, *orders: Gesture, ticks: int = 150) -> None:
    """One act in which the jets work toward a velocity."""
    change = wanted - pilot.velocity
    parts = zip(JETS, (change.starboard, change.up, change.ahead), strict=True)
    burns = [(ways[mps < 0], round(min(abs(mps) / RCS_MPS_PER_TICK, 50))) for ways, mps in parts]
    pilot.act(*orders, *(order("rcs", direction=way, ticks=n) for way, n in burns if n), ticks=ticks)


def _creep(pilot: Pilot, offset: Vec, *orders: Gesture) -> None:
    """One act toward resting at an offset."""
    _push(pilot, offset.unit() * min(abs(offset) / 5, 2 * sqrt(abs(offset))), *orders)


def _asked(pilot: Pilot) -> dict[str, float]:
    return pilot.view["objectives"][0]["figures"]


def park(pilot: Pilot, mark: str) -> str:
    while True:
        _creep(pilot, pilot.where(mark))


def orbit(pilot: Pilot, planet: str) -> str:
    """Slides down to the height that is asked, and leaves the rest to the autopilot."""
    height_m = _asked(pilot).get("highest_m", 1300) - 100
    while abs(over_m := pilot.body(planet)["surface_m"] - height_m) > 70:
        _creep(pilot, pilot.where(planet).unit() * over_m)
    while True:
        pilot.act(order("orbit"), ticks=3600)


def slingshot(pilot: Pilot, planet: str) -> str:
    """Heads for a point beside the planet, and once past it for the gate."""
    over_m = pilot.body(planet)["radius_m"] + _asked(pilot)["within_m"]
    while len(pilot.view["objectives"]) > 1:
        centre = pilot.where(planet)
        _push(pilot, (centre - pilot.where("gate").side_of(centre) * over_m).unit() * 190)
    while True:
        _push(pilot, pilot.where("gate").unit() * 120)


def dock(pilot: Pilot, host: str) -> str:
    """Squares up, and slides straight at the collar."""
    pilot.act(order("stop"), order("lock", target=host, slot="travel"), ticks=240)
    while not pilot.me["docking"]["docked"] and (pair := pilot.me["docking"]["pair"]):
        offset = Vec(*pair["their_face_offset_m"])
        if pair["eligible"]:
            pilot.act(order("dock"))
        elif pair["facing_deg"] > 5:
            _push(pilot, Vec(), order("face", direction="port"), ticks=300)
        else:
            _creep(pilot, offset * (1 - 5 / abs(offset)))
    return "Docked, or without a lock."


def prospect(pilot: Pilot, rock: str) -> str:
    """Bores once, holds the intake out to the canisters, and takes what it has caught to the trader."""
    pilot.act(order("lock", target=rock, slot="travel"), order("face", target=rock), ticks=420)
    while not pilot.view["canisters"]:
        _push(pilot, pilot.where(rock).unit() * max(pilot.body(rock)["surface_m"] / 5 - 25, 4), order("mine"))
    _push(pilot, Vec(), ticks=480)
    pilot.act(order("mine", on=False), order("turn", up_deg=-90), ticks=420)
    for _ in range(30):
        near = min(map(place_of, pilot.view["canisters"]), key=abs, default=Vec(0, 0, -55))
        _creep(pilot, Vec(near.starboard, 0, near.ahead + 55))
    _push(pilot, Vec(0, -30, 0), ticks=600)
    pilot.act(order("goto", target="trader"), ticks=2400)
    dock(pilot, "trader")
    pilot.act(*(order("sell", item=each["item"], count="all") for each in pilot.me["cargo"]["items"]))
    return "Sold what there was."


def fight(pilot: Pilot, ward: str | None = None) -> str:
    """Charges the nearest hostile, and fires once it is in reach. With none, goes back to the ward."""
    while True:
        foe = min(pilot.hostiles(), key=lambda ship: ship["distance_m"], default=None)
        if foe is None:
            pilot.act(order("cease"), order("goto", target=ward), ticks=120)
            continue
        aimed = abs(foe["bearing_deg"][0]) + abs(foe["bearing_deg"][1]) < 30
        pilot.act(
            order("face", target=foe["id"], track=True),
            *[order("lock", target=foe["id"], slot="combat")]
            if pilot.locked(combat=True) != foe["id"]
            else [],
            order("burn", on=aimed and foe["distance_m"] > 1200 and foe.get("closing_mps", 0) < 100),
            order("fire" if foe["distance_m"] < 1800 else "cease"),
            ticks=90,
        )


def fortune(pilot: Pilot) -> str:
    """Hauls the one good that pays best among the three nearest stations, until a lap of them has none."""
    stops = [each["id"] for each in pilot.view["chart"] if each["stance"] in ("Ally", "Neutral")][:3]
    bids: dict[tuple[str, str], int] = {}
    idle_stops = 0
    while stops and idle_stops < 2 * len(stops):
        here, idle_stops = stops[0], idle_stops + 1
        stops = [*stops[1:], here]
        casting_off = [order("undock")] if "station" in pilot.view else []
        pilot.act(*casting_off, order("travel", to=here), order("approach", target=here), ticks=3600)
        while pilot.me["autopilot"]["engaged"]:
            pilot.act(ticks=900)
        pilot.act(*(order("sell", item=each["item"], count="max") for each in pilot.me["cargo"]["items"]))
        prices = pilot.view["station"].get("prices", {}) if "station" in pilot.view else {}
        bids |= {(here, item): price["bid"] or 0 for item, price in prices.items()}
        asks = {item: ask for item, price in prices.items() if (ask := price["ask"])}
        deals = [(bid / asks[item], to, item) for (to, item), bid in bids.items() if item in asks]
        gain, to, item = max(deals, default=(0.0, "", ""))
        if gain > 1.3 and pilot.me["cargo"]["credits"]:
            pilot.act(order("buy", item=item, count="max"))
            stops.sort(key=to.__ne__)
            idle_stops = len(stops)
    return "Nothing pays any more."
