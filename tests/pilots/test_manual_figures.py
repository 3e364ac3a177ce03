"""Measures the game, and holds the manual's figures and the pilots' constants to what it finds."""

from itertools import count
from math import asin, cos, sin, sqrt

import pytest
from pytest import approx

from bench.pilots import fight
from bench.pilots import pilot as skills
from components.events import Detonated, Fired
from components.flight import Autopilot, Helm, Phase
from components.scenery import Rock
from components.trig import DEGREE, angle_between
from components.vec import FORWARD, distance, length, rotate
from engine.core.inputs import Wheel
from tests.pilots.pages import row, says
from tests.support import (
    ABOUT_FACE,
    DRIVE,
    RADAR,
    STANCE,
    beacon,
    inline,
    planet,
    player,
    rock,
    scene,
    section,
    ship,
)

SHIPS = {"Gunship": "block_gunship", "Line Warship": "block_line_warship"}
FLOWN = SHIPS | {"Trainer": "wren_trainer"}
WARSHIP = SHIPS["Line Warship"]
STOCKED = "inventory: {PdcRound: 2000, RailSlug: 5, Torpedo: 2}"
RCS = "flight.rcs_modifier"


def ahead(metres):
    return (0.0, 0.0, -metres)


def speed(play):
    return length(play.of("player").velocity)


def apart(play, id):
    return distance(play.of("player").position, play.of(id).position)


def health(play, id="player"):
    return seen["health"]["current"] if (seen := play.seen(id)) else 0.0


def course(play):
    return play.of("player", Autopilot).course


def moving(play, velocity):
    play.of("player").velocity = velocity
    return play


def until_holding(play):
    return play.until(lambda: course(play).phase is Phase.HOLD, 4000)


def rounds(play, id):
    return next(part for part in play.seen()["sections"] if part["id"] == id)["weapon"]["ammo"]["rounds"]


def heard(play, kind):
    return any(isinstance(event, kind) for event in play.events)


# manual


def turned_deg(play):
    return angle_between(rotate(play.of("player").rotation, FORWARD), FORWARD) / DEGREE


def test_pixels_a_degree():
    pixels = 1000 / turned_deg(scene(player()).aim(1000, 0).run(400))
    says("manual", "takes {} pixels a degree", pixels, rel=0.002)
    assert pixels == approx(skills.PIXELS_PER_DEGREE, rel=0.001)


@pytest.mark.parametrize("name", FLOWN)
def test_turning_times(name):
    def ticks(degrees):
        play = scene(player(FLOWN[name])).aim(degrees * 26.18, 0)
        return play.until(lambda: turned_deg(play) > degrees - 1, 600)

    row("manual", name, map(ticks, (10, 30, 90, 170)))


# targeting


def candidate(*objects):
    return scene(player(), *objects).press(RADAR).run(17).seen()["radar"]["candidate"]


def edge(holds, low, high, steps=10):
    """Where `holds` stops being true."""
    assert holds(low) and not holds(high)
    for _ in range(steps):
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return (low + high) / 2


def test_lock_times():
    def ticks(metres):
        play = scene(player(), ship("it", at=ahead(metres))).press(RADAR)
        return play.until(lambda: play.seen()["travel_lock"], 200)

    row("targeting", "Ticks from press to lock", map(ticks, (1000, 2500, 10_000, 20_000)), rel=0, abs=1)


def test_the_radars_cone_and_ranges():
    def within_cone(degrees):
        return candidate(beacon("it", (2000 * sin(degrees * DEGREE), 0, -2000 * cos(degrees * DEGREE))))

    says("targeting", "within {} degrees", edge(within_cone, 10, 26, 6))
    things = [
        lambda at: beacon("it", at),
        lambda at: ship("it", "block_picket", at),
        lambda at: ship("it", at=at),
        lambda at: rock("it", 30, at),
        lambda at: planet("it", 600, at),
    ]

    def range_km(thing):
        play = scene(player(), thing(ahead(2000))).press(RADAR).run(17)

        def shows(km):
            play.of("player").position = (0.0, 0.0, km * 1000 - 2000)
            return play.run().seen()["radar"]["candidate"]

        return edge(shows, 2, 258, 12)

    says(
        "targeting",
        "Rock, `radius_m` {}",
        scene(things[3](ahead(2000))).snapshot()["bodies"][0]["radius"] * 10,
    )
    row("targeting", "Locks within, km", map(range_km, things))


def test_a_short_press_clears_and_the_fine_lock_comes_later():
    def clears(ticks):
        play = scene(player(), beacon("it", ahead(1000))).lock("it")
        return not play.press(RADAR).run(ticks).release(RADAR).run().seen()["travel_lock"]

    says("targeting", "shorter than {} ticks", next(ticks for ticks in count(12) if not clears(ticks)))
    play = scene(player(), ship("it", at=ahead(1000))).lock("it", combat=True).run(50)

    def aim_point():
        return next(part["weapon"]["target"] for part in play.seen()["sections"] if part["weapon"])

    centre = aim_point()
    says("targeting", "{} ticks into a combat lock", 51 + play.until(lambda: aim_point() != centre, 90))


# travel


@pytest.mark.parametrize("name", FLOWN)
def test_goto_times(name):
    def ticks(metres):
        play = scene(player(FLOWN[name]), beacon("it", ahead(metres))).lock("it").tap("flight.autopilot_goto")
        taken = play.until(lambda: not course(play), 4000)
        if name == "Gunship":
            says("travel", "stops {} m from a beacon's centre", apart(play, "it"))
        return taken

    row("travel", name, map(ticks, (2500, 10_000)))


def test_stopping():
    plays = [moving(scene(player()), ahead(mps)).tap("flight.autopilot_stop") for mps in (80, 240, 480)]
    row("travel", "Ticks to stop", (play.until(lambda play=play: not course(play), 900) for play in plays))
    row("travel", "Metres to stop", (length(play.of("player").position) for play in plays))


def test_the_main_drive():
    gained = [
        speed(scene(player(design)).press(DRIVE).run(120).release(DRIVE).run(60)) for design in SHIPS.values()
    ]
    plays = [scene(player(design)).press(DRIVE).run(120) for design in SHIPS.values()]
    rates = [-speed(play) + speed(play.run(60)) for play in plays]
    says("travel", "at {} m/s² in a gunship and {} m/s² in a Line Warship", *rates)
    says("travel", "adds about {} m/s to a gunship", gained[0])


def test_rcs():
    def jets():
        return scene(player()).press(RCS)

    def wheeled(notches):
        play = jets()
        play.pending.append(Wheel(notches))
        return play.run(10).of("player").velocity[1]

    play = jets().aim(0, -skills.RCS_FULL_PIXELS, 10, "flight.rcs_aim")
    tick_mps = speed(play) / 10
    tail_mps = -speed(play) + speed(play.run(skills.RCS_FADE_TICKS))
    assert speed(play.run(30)) == approx(10 * tick_mps + tail_mps)
    assert speed(jets().aim(0, -500, 10, "flight.rcs_aim")) == approx(10 * tick_mps, rel=0.001)
    assert (tick_mps, tail_mps / tick_mps) == approx((skills.RCS_MPS_PER_TICK, skills.RCS_TAIL), rel=0.005)
    assert wheeled(skills.RCS_FULL_NOTCHES) == approx(tick_mps + tail_mps, rel=0.005)
    says("travel", "{} m/s a tick at 33.3 pixels", tick_mps, rel=0.01)
    says("travel", "which adds {} m/s", tail_mps, abs=0.05)
    says("travel", "{} m/s for one notch, and at most {} m/s for one tick", wheeled(1), wheeled(50))
    lifting = jets()
    for _ in range(10):
        lifting.pending.append(Wheel(1.33))
        lifting.run(1)
    says("travel", "1.33 notches give {} m/s a tick", speed(lifting) / 10, rel=0.01)
    says("docking", "push for `{} * D / T` ticks", 1 / tick_mps, rel=0.01)

    play = jets().aim(0, -34, 500, "flight.rcs_aim")
    budget_mps = speed(play)
    says("travel", "RCS holds {} m/s", budget_mps)
    helm = play.of("player", Helm)
    says("travel", "after {} s of rest", play.until(lambda: helm.rcs_budget_mps > budget_mps - 1, 600) / 60)


def test_collisions():
    def lost(mps):
        play = scene(player(), planet("it", 600, ahead(700), mass=0.001))
        whole = health(play)
        return whole - health(moving(play, ahead(mps)).run(300 if mps < 10 else 90))

    row("travel", f"Health lost, of {health(scene(player())):.0f}", map(lost, (4, 50, 150, 300)), rel=0.2)


# orbit


def near_planet(metres):
    return scene(player(), planet("it", 600, ahead(metres)))


def test_the_well():
    play = near_planet(3000)

    def in_well(metres):
        play.of("player").position = (0.0, 0.0, metres - 3000.0)
        return play.run().seen()["gravity_well"]

    says("orbit", "a `radius_m` of {}.", play.snapshot()["bodies"][0]["radius"] * 10, rel=0.001)
    says("orbit", "begins {} m from the centre", edge(in_well, 3000, 5000), rel=0.01)
    pulls = {metres: speed(near_planet(metres).run(6)) * 10 for metres in (1000, 2000, 3000)}
    row("orbit", "Pull, m/s²", pulls.values())
    row("orbit", "Orbit speed, m/s", (sqrt(pull * metres) for metres, pull in pulls.items()))
    rings = [
        course(moving(near_planet(metres), (225.0, 0.0, 0.0)).run().tap("flight.autopilot_orbit")).radius_m
        for metres in (800, 3900)
    ]
    says("orbit", "no lower than {} m and no higher than {} m", *rings, rel=0.01)


def test_taking_an_orbit():
    play = near_planet(7000).lock("it").tap("flight.autopilot_goto")
    says("orbit", "holds after {} ticks, {} m above", until_holding(play), apart(play, "it") - 633, rel=0.1)
    play = moving(near_planet(3990), ahead(320)).run().tap("flight.autopilot_orbit")
    says("orbit", "at 320 m/s, Orbit holds after {} ticks", until_holding(play), rel=0.1)
    assert play.snapshot()["tally"]["damage_taken"] == 0


def test_passes():
    def fly_by(mps, miss_m):
        off = asin(miss_m / 4100)
        start = (mps * sin(off), 0.0, -mps * cos(off))
        play, lowest_m = moving(near_planet(4100), start), 4100
        while (range_m := apart(play.run(10), "it")) < 4100:
            lowest_m = min(lowest_m, range_m)
        assert speed(play) == approx(mps, rel=0.005)
        return lowest_m - 633, angle_between(start, play.of("player").velocity) / DEGREE

    lows, bends = zip(fly_by(200, 2000), fly_by(300, 1500), fly_by(300, 2000), fly_by(500, 1500), strict=True)
    row("orbit", "Lowest `surface_m`", lows)
    row("orbit", "Bend, degrees", bends)


# weapons


def armed(*others, design=WARSHIP):
    return scene(player(design, extra=STOCKED), *others).press(STANCE).run(60)


@pytest.mark.parametrize(
    ("kind", "id"), [("turret", "pdc_aft_port"), ("torpedo_bay", "torpedo_port"), ("railgun", "spinal_lance")]
)
def test_magazines(kind, id):
    play = armed()
    full = rounds(play, id)
    play.fire(id)
    while rounds(play, id):
        play.run(5)
    if kind == "turret":
        says("weapons", "it fires {} rounds a second", full / (play.tick - 60) * 60)
        says("fighting", "A full magazine lasts {} s", (play.tick - 60) / 60)
    emptied = play.release(f"section.{id}").tick
    while not rounds(play, id):
        play.run(5)
    says(
        "weapons",
        f"| `{kind}` | {{}} | {{}} after {{}} s |",
        full,
        rounds(play, id),
        (play.tick - emptied) / 60,
    )


ANVIL = inline(section("core", "basic_controller", (0, 0, 0), patch="(health: Some(100000))"))


def test_a_turrets_reach_and_damage():
    def harm(metres):
        play = armed(ship("it", ANVIL, ahead(metres)), design="block_picket").lock("it", combat=True)
        play.tap("section.pdc").run(130)
        return (100_000 - health(play, "it")) / (500 - rounds(play, "pdc"))

    says("weapons", "A round does {} damage", harm(500))
    says("weapons", "rounds reach only {} m", edge(harm, 1600, 2400, 5))
    assert harm(fight.OPEN_FIRE_M)


def test_torpedo_times_and_blast():
    def seconds(bay):
        boat = inline(section("bay", bay, (0, 0, -1.5)), section("core", "basic_controller", (0, 0, 0)))
        play = scene(player(boat), ship("it", "block_hauler", ahead(3000))).lock("it", combat=True)
        taken = play.tap("section.bay").until(lambda: heard(play, Detonated), 1200) / 60
        blast = next(event for event in play.events if isinstance(event, Detonated))
        says("weapons", "The blast reaches {} m", blast.radius_m)
        return taken

    says("weapons", "covers 3 km in {} s if it is a Serpent", seconds("torpedo"), abs=0.5)
    says("weapons", "or {} s if it is a Lance", seconds("lance_torpedo"), abs=0.5)


def test_the_railgun():
    play = armed(ship("it", ANVIL, ahead(15_000))).fire("spinal_lance")
    charge = play.until(lambda: heard(play, Fired), 200)
    assert charge == approx(fight.CHARGE_TICKS, abs=1)
    says("weapons", "{} ticks after the tap", charge)
    says("weapons", "pushes a Line Warship back at {} m/s", speed(play))
    says("weapons", "crosses {} km a second", 15 * 60 / play.until(lambda: health(play, "it") < 100_000, 90))


def test_slugs_dig_a_tunnel():
    play = armed(rock("it", 40, ahead(1000), "seed: Some(1)"))
    for _ in range(4):
        play.tap("section.spinal_lance").run(830).tap("flight.autopilot_stop")
    first, *_, last = play.of("it", Rock).craters
    says("weapons", "dig a tunnel, {} m each", distance(first.centre, last.centre) * 5 / 3, rel=0.1)


# fighting


def test_what_a_picket_does():
    def picket(metres, settings=""):
        return ship("it", "block_picket", ahead(metres), ABOUT_FACE, f"AI(({settings}))")

    def attacks(metres):
        return scene(player(), picket(metres, "engage_delay: Some(0.1)")).run(30).seen("it")["ai_target"]

    says("fighting", "when you come within {} m", edge(attacks, 3000, 5000, 6))
    play = scene(player(), picket(3000))
    whole = health(play)
    play.until(lambda: heard(play, Fired), 1200)
    says("fighting", "opens fire with turrets at {} m", apart(play, "it"), rel=0.06)
    says("fighting", "One picket takes {} health", whole - health(play.run(600)), rel=0.25)
    says("fighting", "about {} m between centres", apart(play.run(600), "it"), rel=0.1)


def test_point_defence_range():
    raider = ship("it", WARSHIP, ahead(3000), ABOUT_FACE, extra="allegiance: Some(Enemy)")
    play = scene(
        player(), raider, 'ForceTorpedoFire((ship: "it", section: "torpedo_port", target: "player"))'
    )
    while not any(part["weapon"] and part["weapon"]["defense_target"] for part in play.seen()["sections"]):
        assert play.run(5).tick < 900
    torpedo = next(each for each in play.snapshot()["ordnance"] if each["kind"] == "torpedo")
    says("fighting", "from {} m out", length(torpedo["position"]) * 10)
