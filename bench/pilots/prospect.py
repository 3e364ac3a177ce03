"""Makes a living: makes the world if need be, mines a rock, scoops the ore, docks with a trader and sells."""

from bench.client import tap
from bench.pilots import dock
from bench.pilots.pilot import GaveUp, Pilot
from bench.pilots.prospect_mining import mine, working
from bench.pilots.prospect_screens import make_world, seed_asked_for, sell
from bench.pilots.space import place_of
from bench.shapes import Body, Cargo

SMALLEST_ROCK_M = 40.0
WELL_RADII = 3.5
"""Within this many of a planet's radii, rocks are falling."""
RADIUS_COST = 4.0
"""A big rock's face may lie far inside its radius, and creeping in is slow."""
MOST_TRIES = 3


def stock(cargo: Cargo) -> dict[str, int]:
    return {stack["item"]: stack["count"] for stack in cargo["items"]}


def traders(pilot: Pilot) -> list[str]:
    """The ships that may trade, nearest first."""
    calm = [ship for ship in pilot.view["contacts"] if ship["allegiance"] != "Enemy" and not ship["defeated"]]
    return [ship["id"] for ship in sorted(calm, key=lambda ship: ship["distance_m"])]


def rocks(pilot: Pilot) -> list[str]:
    """Those worth a try, by the length of the trip to one and on to the nearest trader."""
    bodies = pilot.bodies()
    planets = [body for body in bodies if body["kind"] == "Planet"]
    market = pilot.where(traders(pilot)[0])

    def is_free(rock: Body) -> bool:
        return all(abs(place_of(rock) - place_of(each)) > WELL_RADII * each["radius_m"] for each in planets)

    def trip_m(rock: Body) -> float:
        return rock["distance_m"] + abs(place_of(rock) - market) + RADIUS_COST * rock["radius_m"]

    found = [body for body in bodies if body["kind"] == "Asteroid" and body["radius_m"] >= SMALLEST_ROCK_M]
    return [rock["id"] for rock in sorted(filter(is_free, found), key=trip_m)]


def win_ore(pilot: Pilot, candidates: list[str]) -> tuple[str, int]:
    """What was mined and taken aboard. The view does not say whether a rock has ore until it is tried."""
    before = stock(pilot.me["cargo"])
    for rock in candidates[:MOST_TRIES]:
        mine(pilot, rock)
        for ore, count in stock(pilot.me["cargo"]).items():
            if pilot.me["listings"][ore]["category"] == "Raw" and count > before.get(ore, 0):
                return ore, count - before.get(ore, 0)
        pilot.say(f"{pilot.name(rock)} gave nothing.")
    raise GaveUp("no rock gave any ore")


def sell_ore(pilot: Pilot, ore: str, count: int) -> tuple[str, int]:
    """Sells to the first trader that takes any. Returns its name and how many it took."""
    before = stock(pilot.me["cargo"])[ore]
    for id in traders(pilot)[:MOST_TRIES]:
        pilot.say(f"{count} {ore} aboard. On to {pilot.name(id)}.")
        try:
            dock.fly(pilot, id)
        except GaveUp as reason:
            pilot.say(f"No dock there: {reason}.")
            continue
        theirs = pilot.me["docking"]["partner_cargo"]
        listed = pilot.me["listings"][ore]
        paid_for = theirs["credits"] * listed["price_lot"] // max(listed["bid_cr"], 1)
        if affordable := min(count, paid_for, theirs["free_g"] // listed["mass_g"]):
            pilot.say(f"They have {theirs['credits']} credits. Selling {affordable} {ore}.")
            sell(pilot, ore, affordable)
        if sold := before - stock(pilot.me["cargo"]).get(ore, 0):
            return pilot.name(id), sold
        pilot.say("They will not buy. Casting off.")
        pilot.act(tap("flight.dock"), ticks=2)
        pilot.nudge(-dock.inward(pilot) * 40.0)
        pilot.act(ticks=360)
    raise GaveUp(f"nobody would buy {ore}")


def fly(pilot: Pilot, target: str | None = None) -> str:
    """`target` is the world seed at the main menu, and in flight the rock to mine."""
    if pilot.view["game_state"] == "MainMenu":
        make_world(pilot, target or seed_asked_for(pilot))
        target = None
    for kind in ("Mining", "CargoIntake"):
        working(pilot, kind)
    if not traders(pilot):
        raise GaveUp("there is no ship that would trade")
    credits = pilot.me["cargo"]["credits"]
    ore, mined = win_ore(pilot, [target] if target else rocks(pilot))
    buyer, sold = sell_ore(pilot, ore, mined)
    earned = pilot.me["cargo"]["credits"] - credits
    return f"Mined {mined} {ore} and sold {sold} to {buyer} for {earned} credits."
