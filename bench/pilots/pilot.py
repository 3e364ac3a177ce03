"""What every pilot shares: acting, reading the view, turning, RCS, locks and triggers."""

from collections.abc import Callable
from math import ceil, hypot, inf

from bench.client import Client, Gesture, aim, press, release, tap, wheel
from bench.pilots.space import NOSE, STARBOARD, UP, Vec, place_of, toward
from bench.shapes import Beacon, Body, Contact, Me, Section
from engine.protocol.units import TICKS_PER_S

DRIVE = "flight.main_drive"
RCS = "flight.rcs_modifier"
STANCE = "targeting.combat_stance"
RADAR = "targeting.radar_hold"
FREE_LOOK = "camera.free_look"

PIXELS_PER_DEGREE = 26.18
TURN_DPS = 40.0
SETTLE_TICKS = 120
"""With `TURN_DPS`, a first guess at how long a turn takes. The view says when it is really over."""
STILL_DPS = 0.1
RCS_FULL_PIXELS = 33.33
RCS_FULL_NOTCHES = 1.333
RCS_MPS_PER_TICK = 0.8175
RCS_TAIL = 0.66
"""A push fades after its last tick, and the fade is worth this many ticks more."""
RCS_FADE_TICKS = 6
RCS_LEAST_MPS = 0.05
SEARCH_TICKS = 17
"""The radar key has to be down this long to search. A shorter press clears a lock."""
IN_LINE_DEG = 0.3
SQUINTS = [Vec(), *(way * 0.02 for way in (UP, STARBOARD, -UP, -STARBOARD))]
"""Looking a degree to one side tells apart two things that lie on nearly one line."""


class GaveUp(Exception):
    """The pilot cannot do what was asked. The message says why."""


class Missing(GaveUp):
    """A thing is not in the world, or no longer."""


class RunOver(Exception):
    """The referee has ended the run, so nothing more can be flown."""


def swing(direction: Vec) -> Gesture:
    """The mouse move that takes the aim from straight ahead to a direction."""
    move = direction.side_of(NOSE) * (direction.degrees_from(NOSE) * PIXELS_PER_DEGREE)
    return aim("camera.camera_rotate", round(move.starboard, 1) + 0.0, round(-move.up, 1) + 0.0)


class Pilot:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.view = client.observe()
        self._holding: set[str] = set(self.view["inputs"]["held"])
        self._said = ""

    # Acting

    def say(self, words: str) -> None:
        """Puts a line on the movie's rail, unless it was the last one."""
        if words != self._said:
            self._said = words
            self.client.note(words)

    def hold(self, wire: str, down: bool = True) -> None:
        """Has a button go down, or up, with the next act, so that it costs no turn of its own."""
        (self._holding.add if down else self._holding.discard)(wire)

    def act(self, *gestures: Gesture, ticks: int = 30) -> None:
        held = set(self.view["inputs"]["held"])
        buttons = [*map(release, sorted(held - self._holding)), *map(press, sorted(self._holding - held))]
        self.view = self.client.act(*buttons, *gestures, ticks=ticks)
        if self.view["over"]:
            raise RunOver(self.view["ended_by"])

    def wait_for(self, done: Callable[[], object], what: str, most_s: float, ticks: int = 30) -> None:
        """Lets time pass, `ticks` a turn, until `done()` is true."""
        last_tick = self.view["tick"] + most_s * TICKS_PER_S
        while not done():
            if self.view["tick"] > last_tick:
                raise GaveUp(f"waited {most_s:.0f} s for {what}")
            self.act(ticks=ticks)

    # Reading the view

    @property
    def me(self) -> Me:
        if self.view["me"] is None:
            raise GaveUp("there is no ship to fly")
        return self.view["me"]

    @property
    def velocity(self) -> Vec:
        return toward(self.me["velocity_bearing_deg"] or [0.0, 0.0]) * self.me["speed_mps"]

    def has(self, capability: str) -> bool:
        """Whether the scenario grants one of `Dock Goto Lock Orbit PointDefense Rcs Stop`."""
        return capability not in self.me["withheld_capabilities"]

    def need(self, capability: str) -> None:
        if not self.has(capability):
            raise GaveUp(f"this scenario withholds {capability}")

    def bodies(self) -> list[Body]:
        """Every rock and planet, with the groups of far ones opened."""
        if any("bodies" not in group for group in self.view["bodies"]["groups"]):
            self.view = self.client.observe("all")
        tiers = self.view["bodies"]
        far = [body for group in tiers["groups"] for body in group["bodies"]]
        return tiers["in_the_way"] + tiers["near"] + far

    def contact(self, id: str) -> Contact | None:
        return next((ship for ship in self.view["contacts"] if ship["id"] == id), None)

    def hostiles(self) -> list[Contact]:
        """The hostile contacts that are still in the fight."""
        return [
            ship for ship in self.view["contacts"] if ship["allegiance"] == "Enemy" and not ship["defeated"]
        ]

    def body(self, id: str) -> Body:
        tiers = self.view["bodies"]
        near = [body for body in tiers["in_the_way"] + tiers["near"] if body["id"] == id]
        if found := near or [body for body in self.bodies() if body["id"] == id]:
            return found[0]
        marks = [thing["id"] for thing in self.view["contacts"] + self.view["beacons"]]
        if id in marks:
            raise GaveUp(f"{id!r} is not a rock or a planet")
        known = sorted(marks + [body["id"] for body in self.bodies()])
        raise Missing(f"nothing is called {id!r}; there is {', '.join(known[:20]) or 'nothing in view'}")

    def find(self, id: str) -> Contact | Beacon | Body:
        beacon = next((beacon for beacon in self.view["beacons"] if beacon["id"] == id), None)
        return self.contact(id) or beacon or self.body(id)

    def where(self, id: str) -> Vec:
        return place_of(self.find(id))

    def name(self, id: str) -> str:
        thing = self.find(id)
        return str(thing.get("name") or thing.get("label") or id)

    def drift(self, offset: Callable[[], Vec], ticks: int = 60) -> Vec:
        """Coasts, and measures how fast an offset changes, in m/s. The hull must not be turning."""
        before = offset()
        self.act(ticks=ticks)
        return (offset() - before) * (TICKS_PER_S / ticks)

    # Turning

    def settle(self, below_dps: float = STILL_DPS) -> None:
        """Waits for the hull, which the view shows, to catch up with the aim, which the mouse moves."""
        self.wait_for(lambda: self.me["turn_rate_dps"] <= below_dps, "the hull to stop turning", 30)

    def turn(self, direction: Vec, part: Vec = NOSE) -> None:
        """Turns the hull until one of its own directions, such as a side port's, lies along another."""
        ticks = SETTLE_TICKS + ceil(direction.degrees_from(part) / TURN_DPS * TICKS_PER_S)
        if part == NOSE:
            self.act(swing(direction), ticks=ticks)
        else:
            # The mouse has no roll. Three quick swings add up to one, and the hull takes the short way.
            self.act(swing(part), ticks=1)
            self.act(swing(direction.turned(part, NOSE)), ticks=1)
            self.act(swing(NOSE.turned(part, NOSE)), ticks=ticks)
        self.settle()

    def face(self, direction: Callable[[], Vec], within_deg: float = 1.0) -> None:
        """Points the nose. It asks for the direction again after each turn, and makes at most three."""
        self.settle()
        for _ in range(3):
            if direction().degrees_from(NOSE) <= within_deg:
                return
            self.turn(direction())

    # RCS

    def nudge(self, change_mps: Vec) -> None:
        """Changes the velocity without turning. Up and down is slow: the wheel gives 1.4 m/s a turn."""
        self.need("Rcs")
        self.hold(RCS)
        level_mps = hypot(change_mps.starboard, change_mps.ahead)
        if level_mps > RCS_LEAST_MPS:
            ticks = ceil(level_mps / RCS_MPS_PER_TICK)
            push = change_mps * (RCS_FULL_PIXELS / RCS_MPS_PER_TICK / (ticks + RCS_TAIL))
            x, y = round(push.starboard, 1) + 0.0, round(-push.ahead, 1) + 0.0
            self.act(aim("flight.rcs_aim", x, y, ticks), ticks=ticks + RCS_FADE_TICKS)
        if abs(change_mps.up) > RCS_LEAST_MPS:
            pulses = change_mps.up / (RCS_MPS_PER_TICK * (1.0 + RCS_TAIL))
            turns = ceil(abs(pulses))
            for _ in range(turns):
                self.act(wheel(round(pulses / turns * RCS_FULL_NOTCHES, 2)), ticks=RCS_FADE_TICKS)
        self.hold(RCS, False)

    # Radar

    def locked(self, *, combat: bool = False) -> str | None:
        return self.me["combat_lock"] if combat else self.me["travel_lock"]

    def try_lock(self, id: str, *, combat: bool = False) -> bool:
        """Looks at a thing without turning the hull, and holds the radar on it. False if it does not show."""
        # Either key parts the look from the helm. The stance also picks the combat slot.
        look = STANCE if combat else FREE_LOOK
        for squint in SQUINTS:
            if self.locked(combat=combat) == id:
                break
            self.hold(look)
            self.hold(RADAR)
            self.act(swing(self.where(id).unit() + squint), ticks=SEARCH_TICKS)
            while self._candidate() == id and self.locked(combat=combat) != id:
                self.act(ticks=45)
            seen = self._candidate()
            self.hold(look, False)
            self.hold(RADAR, False)
            self.act(ticks=1)
            if seen is None or not self._in_line(seen, id):
                break
        return self.locked(combat=combat) == id

    def _in_line(self, rival: str, id: str) -> bool:
        """Whether the radar's candidate is in line with the wanted thing, or cannot be placed.

        The radar also offers things that the view cannot place, such as torpedoes.
        """
        try:
            return self.where(rival).degrees_from(self.where(id)) < IN_LINE_DEG
        except Missing:
            return True

    def _candidate(self) -> str | None:
        radar = self.me["radar"]
        return radar["candidate"] if radar else None

    def lock(self, id: str, *, combat: bool = False) -> None:
        """Locks a thing. A combat lock also raises the weapons, for as long as it stands."""
        if not self.try_lock(id, combat=combat):
            self.face(lambda: self.where(id), 5.0)
            if not self.try_lock(id, combat=combat):
                raise GaveUp(f"cannot lock {self.name(id)}: it is too far, or hidden")

    def clear_lock(self) -> None:
        """Drops the combat lock or, with none, the travel lock."""
        self.act(tap("targeting.radar_clear"), ticks=3)

    # Weapons

    def raise_weapons(self, raised: bool = True) -> None:
        """Raises or lowers the weapons, to fire with no lock. A trigger counts from the tick after."""
        self.hold(STANCE, raised)
        self.act(ticks=2)

    def weapons(self, kind: str) -> list[Section]:
        """The working weapons of a kind: `turret`, `torpedo_bay` or `railgun`."""
        armed = (part for part in self.me["sections"] if "weapon" in part and not part.get("disabled"))
        return [part for part in armed if part["weapon"]["kind"] == kind]

    def loaded(self, kind: str) -> list[str]:
        """The triggers of those with something in the magazine. Those that bear lead, fullest first."""
        ranked = [
            (not weapon["on_target"], -(weapon["ammo"]["rounds"] if weapon["ammo"] else inf), part["id"])
            for part in self.weapons(kind)
            for weapon in [part["weapon"]]
        ]
        return [f"section.{id}" for _, rounds, id in sorted(ranked) if rounds]

    def can_fire(self, kind: str) -> bool:
        """Whether a weapon of this kind is loaded, or will be."""
        # On the tick of its last round a weapon shows no reload yet, only that it is firing.
        busy = (part["weapon"].get("reloading") or part["weapon"]["firing"] for part in self.weapons(kind))
        return bool(self.loaded(kind)) or any(busy)

    def fire(self, kind: str, ticks: int = 30) -> None:
        """Taps each loaded weapon of a kind: one torpedo from each bay, or one slug from each railgun."""
        self.act(*map(tap, self.loaded(kind)), ticks=ticks)

    def hold_triggers(self, *triggers: str) -> None:
        """From the next act on, these are down and all others are up. The weapons must already be hot."""
        self._holding = {wire for wire in self._holding if not wire.startswith("section.")} | {*triggers}
