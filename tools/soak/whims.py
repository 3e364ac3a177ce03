"""The random pilot: one whim after another, each followed until it is done or the pilot tires of it.

Random keys alone would never dock or mine, so many whims are a reference pilot's flight. Those start from
wherever the last whim left the ship, and are broken off at any point.
"""

from collections.abc import Callable
from contextlib import suppress
from random import Random

from bench.agents.local import LocalAgent
from bench.client import (
    Client,
    Gesture,
    aim,
    command,
    key,
    pointer_press,
    pointer_release,
    pointer_to,
    tap,
    text,
)
from bench.client import order as ordered
from bench.client import wheel as scroll
from bench.pilots import campaign, dock, fight, orbit, tutorial
from bench.pilots.fortune_flying import dock_at
from bench.pilots.pilot import DRIVE, FREE_LOOK, RADAR, RCS, STANCE, GaveUp, Pilot, RunOver, swing
from bench.pilots.prospect_mining import mine, working
from bench.pilots.prospect_screens import listed, make_world
from bench.pilots.space import place_of
from bench.pilots.travel import engage, stop
from bench.referee.referee import Referee
from bench.shapes import Beacon, Body, Contact
from components.items import CORE_ITEMS
from engine.core.inputs import TAPPABLE_KEYS
from tools.fuzz.gestures import DEALS, names_in, order

HELD = (DRIVE, FREE_LOOK, RADAR, RCS, STANCE)
AXES = ("camera.camera_rotate", "flight.rcs_aim")
LOST_M = 12_000.0
"""With nothing nearer than this, little more can happen."""
NEAREST = 4
"""A target is one of this many nearest of its kind."""


class Tired(Exception):
    """The whim's time is up."""


class Whimsical(Pilot):
    def __init__(self, client: Client, rng: Random, world_seed: int | None) -> None:
        super().__init__(client)
        self.rng = rng
        self.world_seed = world_seed
        self.tires_at: int | None = None

    def act(self, *gestures: Gesture, ticks: int = 30) -> None:
        super().act(*gestures, ticks=ticks)
        if self.tires_at is not None and (self.view["tick"] >= self.tires_at or self.view["me"] is None):
            raise Tired

    def say(self, words: str) -> None:
        """Nobody will watch the movie."""

    def let_go(self) -> None:
        self._holding.clear()

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def near(self, *kinds: str) -> str:
        """One of the nearest things that are a `Ship`, `Beacon`, `Asteroid` or `Planet`."""
        things: list[Contact | Beacon | Body] = [body for body in self.bodies() if body["kind"] in kinds]
        things += self.view["contacts"] if "Ship" in kinds else []
        things += self.view["beacons"] if "Beacon" in kinds else []
        if not things:
            raise GaveUp("there is none")
        return self.rng.choice(sorted(things, key=lambda thing: thing["distance_m"])[:NEAREST])["id"]

    def triggers(self) -> list[str]:
        """Of some of the weapons and beams."""
        parts = [part for part in self.me["sections"] if "weapon" in part or part["class"] == "Mining"]
        return [f"section.{part['id']}" for part in parts if self.chance(0.6)]

    def click(self, name: str) -> None:
        self.act(pointer_to(name), pointer_press(), pointer_release(), ticks=1)

    def buttons(self) -> list[str]:
        """The live wires that can be tapped whatever is held."""
        inputs = self.view["inputs"]
        followers = [follower for _, follower in inputs["shared"]]
        return [wire for wire in inputs["live"] if wire not in (*AXES, *HELD, *followers)]


def mash(pilot: Whimsical) -> None:
    """Holds some keys, taps another, and moves the mouse."""
    rng = pilot.rng
    while True:
        pilot.hold_triggers(*pilot.triggers())
        for wire in HELD:
            pilot.hold(wire, pilot.chance(0.35))
        flying = [wire for wire in pilot.buttons() if not wire.startswith("system.")]
        taps = [tap(rng.choice(flying))] if flying else []
        reach_px = rng.choice((0.0, 30.0, 300.0, 3000.0, 1e6))
        x, y = (round(rng.uniform(-reach_px, reach_px), 1) for _ in range(2))
        move = aim(rng.choice(AXES), x, y, rng.choice((1, 1, 30)))
        pilot.act(*taps, move, scroll(rng.randint(-2, 2)), ticks=rng.choice((1, 10, 60, 150, 300)))


def dictate(pilot: Whimsical) -> None:
    """Gives orders at random, for any ship of the fleet, at whatever is about."""
    while True:
        orders = [order(pilot.rng, names_in(pilot.view)) for _ in range(4)]
        pilot.act(*orders, ticks=pilot.rng.choice((1, 10, 60, 300)))


def shoot(pilot: Whimsical) -> None:
    """At anything at all, locked or not."""
    id = pilot.near(*pilot.rng.choice((["Ship"], ["Asteroid"], ["Ship", "Asteroid", "Planet", "Beacon"])))
    pilot.turn(pilot.where(id))
    pilot.try_lock(id, combat=True)
    pilot.raise_weapons()
    while True:
        pilot.hold_triggers(*pilot.triggers())
        pilot.act(tap("targeting.component_next"), ticks=150)


def ram(pilot: Whimsical) -> None:
    """From a nudge to a crash, and then it may keep on pushing."""
    id = pilot.near(*pilot.rng.choice((["Planet"], ["Ship"], ["Asteroid"], ["Ship", "Asteroid", "Planet"])))
    speed_mps = pilot.rng.choice((20.0, 60.0, 150.0, 400.0, 3000.0))
    stop(pilot)
    pilot.face(lambda: pilot.where(id))
    while True:
        pilot.hold(DRIVE, pilot.velocity.ahead < speed_mps)
        steering = pilot.me["turn_rate_dps"] < 1.0
        pilot.act(*([swing(pilot.where(id))] if steering else []), ticks=60)


def autopilot(pilot: Whimsical) -> None:
    pilot.try_lock(pilot.near("Ship", "Beacon", "Asteroid", "Planet"))
    engage(pilot, pilot.rng.choice(("Goto", "Goto", "Orbit", "Stop")))
    while pilot.me["autopilot"]["engaged"]:
        pilot.act(ticks=240)


def tow(pilot: Whimsical) -> None:
    """Docks, trades, and takes the pair's helm for the whims to come."""
    if not pilot.me["docking"]["docked"]:
        stop(pilot)
        dock.fly(pilot, pilot.near("Ship"))
    deal(pilot)
    pilot.act(tap("flight.dock_helm"))


def dig(pilot: Whimsical) -> None:
    working(pilot, "Mining")
    stop(pilot)
    mine(pilot, pilot.near("Asteroid"))


def deal(pilot: Whimsical) -> None:
    """Jettisons some stacks or, when docked, gives, sells, buys or takes them."""
    pilot.act(tap("system.interface_toggle"), ticks=2)
    pilot.click("InterfaceTabInventory")
    for _ in range(3):
        names = [target["name"] for target in pilot.view["ui"].get("targets", [])]
        if rows := [name for name in names if name.startswith("InventoryRow")]:
            pilot.click(pilot.rng.choice(rows))
        for name, share in (("Sell", 0.5), ("All", 0.2), ("Confirm", 1.0)):
            if listed(pilot, f"InventoryDraft{name}") and pilot.chance(share):
                pilot.click(f"InventoryDraft{name}")
    pilot.act(key("Escape"), ticks=120)


def do_business(pilot: Whimsical) -> None:
    """Docks at a station, and there trades, refits and takes jobs at random."""
    if "station" not in pilot.view:
        stations = sorted(pilot.view.get("chart", ()), key=lambda each: each["distance_m"])
        if not stations:
            raise GaveUp("there is no station")
        pilot.act(*map(command, ["cheats enable", f"credits give {pilot.me['id']} 50000"]), ticks=1)
        dock_at(pilot, stations[0]["id"])
    for _ in range(12):
        pilot.act(*(order(pilot.rng, names_in(pilot.view), DEALS) for _ in range(6)), ticks=2)


def run_an_errand(pilot: Whimsical) -> None:
    """Flies to where a job goes next, so that its wreck, hauler or outlaw comes to life."""
    if "jobs" not in pilot.view or not (held := pilot.view["jobs"]["held"]):
        raise GaveUp("there is no job")
    pilot.act(ordered("undock"), ordered("travel", to=pilot.rng.choice(held)["id"]))
    while pilot.me["autopilot"]["engaged"]:
        pilot.act(ticks=240)


def _poke(pilot: Whimsical) -> list[Gesture]:
    """One thing that a hand does to a screen."""
    rng = pilot.rng
    names = [target["name"] for target in pilot.view["ui"].get("targets", [])]
    places: list[str | tuple[float, float]] = [*names, (rng.uniform(0.0, 1280.0), rng.uniform(0.0, 720.0))]
    click = [pointer_to(rng.choice(places)), pointer_press(), pointer_release()]
    typed = text(rng.choice(("7", "99999", "ships", "log", "help ", "漢")))
    others = [
        key(rng.choice(TAPPABLE_KEYS)),
        tap(rng.choice(pilot.buttons())),
        scroll(rng.randint(-3, 3)),
        typed,
    ]
    return click if pilot.chance(0.6) else [rng.choice(others)]


def browse(pilot: Whimsical) -> None:
    """The Tab interface, the shell or the pause menu."""
    pilot.act(pilot.rng.choice((key("Tab"), key("Tab"), text(":"), key("Escape"))), ticks=1)
    for _ in range(15):
        pilot.act(*_poke(pilot), ticks=2)


def restock(pilot: Whimsical) -> None:
    """Cheats, so that a long play does not go quiet for want of ammunition or cargo."""
    id, items = pilot.me["id"], pilot.rng.sample(list(CORE_ITEMS), 3)
    gifts = [f"item give {id} {item} {pilot.rng.choice((1, 10, 40))}" for item in items]
    pilot.act(*map(command, ["cheats enable", f"ammo refill {id}", *gifts]))


def follow_the_story(pilot: Whimsical) -> None:
    """So that the later parts of a mission's script are reached."""
    if not pilot.view["objectives"]:
        raise GaveUp("there is no story")
    pilot.rng.choice((tutorial.fly, campaign.fly))(pilot, None)


WHIMS: dict[Callable[[Whimsical], object], tuple[int, int]] = {
    mash: (10, 900),
    dictate: (8, 1500),
    shoot: (6, 1200),
    ram: (6, 3000),
    autopilot: (5, 2400),
    orbit.fly: (2, 4000),
    fight.fly: (4, 2400),
    tow: (5, 9000),
    dig: (4, 9000),
    deal: (3, 600),
    do_business: (20, 6000),
    run_an_errand: (12, 9000),
    browse: (3, 600),
    restock: (2, 600),
    follow_the_story: (8, 9000),
}
"""How often each comes, and the most ticks for which it is followed."""


def _is_lost(pilot: Whimsical) -> bool:
    me = pilot.view["me"]
    if me is None or me["defeated"]:
        return True
    things = pilot.view["contacts"] + pilot.view["beacons"] + pilot.bodies()
    return all(abs(place_of(thing)) > LOST_M for thing in things)


def _return_to_flight(pilot: Whimsical, scenario: str) -> None:
    """Closes the screens, and starts afresh if the ship is lost or has been left for the menu."""
    pilot.act(ticks=1)
    for _ in range(4):
        if pilot.view["ui"]["pause"] != "Unpaused":
            pilot.act(key("Escape"), ticks=1)
    if pilot.world_seed is None:
        if _is_lost(pilot):
            pilot.act(command(f"scenario load {scenario}"))
    elif pilot.view["game_state"] == "MainMenu":
        pilot.act(key("Escape"), ticks=1)
        make_world(pilot, str(pilot.world_seed))
    elif _is_lost(pilot) and pilot.chance(0.5):
        if pilot.view["me"] is None:
            pilot.click("Outcome Primary Button")
        else:
            pilot.act(key("Escape"), ticks=1)
            pilot.click("Pause Retry Button")


class RandomWhims(LocalAgent):
    """The same seed flies the same play."""

    name = "whims"

    def fly(self, client: Client, referee: Referee) -> None:
        launch = referee.stage.launch
        pilot = Whimsical(client, Random(launch.seed + referee.number), launch.target.world_seed)
        scenario = pilot.view["scenario"] or ""
        with suppress(RunOver):
            while True:
                pilot.tires_at = None
                pilot.let_go()
                with suppress(GaveUp, Tired):
                    _return_to_flight(pilot, scenario)
                    (whim,) = pilot.rng.choices(list(WHIMS), [weight for weight, _ in WHIMS.values()])
                    most_ticks = WHIMS[whim][1]
                    pilot.tires_at = pilot.view["tick"] + pilot.rng.randint(most_ticks // 4, most_ticks)
                    if pilot.view["me"] is not None:
                        whim(pilot)
