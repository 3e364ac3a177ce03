"""Writes a task's objects and rules as the text of an ordinary scenario."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

from bench.support.budget import Budget
from bench.tasks.space import Draws, direction, miss_m
from components.vec import IDENTITY, ZERO, Quat, Vec, along, distance
from engine.protocol.units import TICKS_PER_S

ROCK_REACH = 6.0
"""A rock's farthest point is at most this many nominal radii from its centre."""
ROCK_GAP_M = 300.0
SCENERY_RADIUS_M = (15, 40)
SCENERY_SPREAD_M = 900.0
STOCK_ROUND_HP, ROUND_MPS = 4.0, 1000.0
SPARE_REACH_M = 1000
SIX_GUNS = tuple(
    f"pdc_{place}_{side}" for place in ("forward", "aft", "ventral") for side in ("port", "starboard")
)
GUN_KEYS = "UIJKNM"
TURRETS: dict[str, tuple[str, ...]] = {
    "mining_tug": (),
    "wren_trainer": ("gun_top", "gun_belly"),
    "block_picket": ("pdc",),
    "scrap_skiff": ("pdc_dorsal", "pdc_ventral"),
    "block_gunship": SIX_GUNS,
    "block_line_warship": SIX_GUNS,
}
HELD_S = f"held / {TICKS_PER_S}"
"""How long the condition of `held_for` has been true."""

Terms = Mapping[str, float | str]
"""Numbers and expressions, by name."""


class Room(NamedTuple):
    centre: Vec
    radius_m: float


def number(value: float, decimals: int = 1) -> str:
    """Writes a number, rounded so that the last bits of one machine's sine never reach the text."""
    return f"{round(value, decimals) + 0.0:.{decimals}f}".rstrip("0").rstrip(".")


def vector(values: Iterable[float], decimals: int = 1) -> str:
    return f"({', '.join(number(value, decimals) for value in values)})"


def setting(variable: str, expression: str) -> str:
    return f'VariableSet((key: "{variable}", expression: "{expression}"))'


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def nearing(id: str, from_m: float, to_m: float) -> str:
    """An expression for how much of the way to an object the player has ever come, from 0 to 1."""
    return f"clamp(({from_m:.0f} - closest(player, {id})) / {max(from_m - to_m, 1.0):.0f}, 0, 1)"


def radio(speaker: str, text: str, figures: Terms | None = None) -> str:
    numbers = f", figures: {_map(figures)}" if figures else ""
    return f"NarrativeCue((speaker: {quoted(speaker)}, text: {quoted(text)}{numbers}))"


def coordinates(point: Vec, form: str = "{}_m") -> dict[str, float]:
    """A point as three figures, whose names are this form with x, y and z."""
    return {form.format(axis): round(each) for axis, each in zip("xyz", point, strict=True)}


def completing(objective: str) -> str:
    return f'ObjectiveComplete((id: "{objective}"))'


def about(id: str, other: str | None = None) -> str:
    return f'Entity((id: "{id}"))' if other is None else f'Entity((id: "{id}", other_id: "{other}"))'


def holds(condition: str) -> str:
    """A filter that passes while a condition is true.

    Never once the task is lost, so that no win follows a loss, and nothing asks after a lost ship.
    """
    return f'Expression("alive and {condition}")'


def spawning(id: str, name: str, at: Vec, kind: str, turn: Quat = IDENTITY) -> str:
    base = f'(id: "{id}", name: {quoted(name)}, position: {vector(at)}, rotation: {vector(turn, 5)})'
    return f"SpawnScenarioObject((base: {base},\n        kind: {kind}))"


def weaker_guns(design: str, share: float, reach_m: int = 0) -> tuple[str, ...]:
    """Patches that leave each turret's rounds this share of their damage, and may change how far they fly."""
    reach = f", projectile_lifetime: {number(reach_m / ROUND_MPS, 2)}" if reach_m else ""
    turret = f"Turret((bullet_damage: {number(share * STOCK_ROUND_HP, 2)}{reach}))"
    return tuple(f'"{gun}": (config: (kind: {turret}))' for gun in TURRETS[design] if share < 1.0 or reach)


def raiding(
    design: str,
    engage_m: int,
    keeps_off_m: int,
    gun_share: float,
    *fields: str,
    delay_s: int | None = None,
    patches: Sequence[str] = (),
) -> str:
    """A hostile with turrets. With `keeps_off_m` it fights from so far off, with guns that reach farther."""
    pilot = [f"engage_range: {engage_m}"]
    pilot += [] if delay_s is None else [f"engage_delay: {delay_s}"]
    pilot += [f"standoff_clearance: {keeps_off_m}"] if keeps_off_m else []
    guns = weaker_guns(design, gun_share, keeps_off_m and keeps_off_m + SPARE_REACH_M)
    return ship(
        design, f"AI(({', '.join(pilot)}))", "inventory: {PdcRound: 8000}", *fields, patches=(*guns, *patches)
    )


def ship(design: str, controller: str, *fields: str, patches: Sequence[str] = ()) -> str:
    patched = f", section_patches: {{{', '.join(patches)}}}" if patches else ""
    given = (f'design: Prototype(id: "{design}"{patched})', f"controller: {controller}", *fields)
    return f"Spaceship(({', '.join(given)}))"


class Scene:
    """One task as it is being laid out. The player starts at the origin, facing -Z."""

    def __init__(self, draws: Draws) -> None:
        self.draws = draws
        self.allow(Budget().ticks)
        self.objectives: dict[str, str] = {}
        self.losses: list[str] = []
        """Each way to lose, as words that follow "You lose if"."""
        self.world: str | None = None
        """The scenario's `world`, if it is not empty space."""
        self.fog = False
        """Whether an agent is shown only what its ships sense."""
        self.items: list[str] = []
        """Other items of the file, such as a `Ship((..))` that it spawns."""
        self._points: str | None = None
        self._points_words = ""
        self._terms: dict[str, str] = {}
        self._taken = [Room(ZERO, 0.0)]
        self._start = [setting("alive", "true")]
        self._handlers: list[str] = []
        self._victory = ""
        self._rocks = 0

    # Terms

    def allow(self, ticks: int, turns: int = Budget().turns) -> None:
        """Sets the budget."""
        self.budget = Budget.allowing(ticks, turns)

    def points(self, expression: str, words: str = "") -> None:
        """Sets the points, and the words that tell an agent how they are earned."""
        self._points, self._points_words = expression, words

    def partial_credit(self, share: str) -> None:
        """Gives 100 points for a Victory, and otherwise 50 times an expression that runs from 0 to 1."""
        self.points(f"if(won(), 100, 50 * clamp(otherwise({share}, 0), 0, 1))")

    @property
    def has_points(self) -> bool:
        return self._points is not None

    # Objects

    def generate_world(self, reach: int = 1) -> None:
        """Sets the task in an open world. The game draws that from the run's seed, and shows no seat its own.

        It is as endless with a `reach` of 1 sector, and its far rocks cost a run much less.
        """
        self.world = f"Generated((seed: None, reach: {reach}))"

    def at_start(self, *actions: str) -> None:
        self._start += actions

    def reserve(self, centre: Vec, radius_m: float) -> None:
        """Keeps scenery out of a sphere."""
        self._taken.append(Room(centre, radius_m))

    def player(
        self,
        design: str,
        *fields: str,
        velocity: Vec = ZERO,
        withheld: Sequence[str] = (),
        keys: Sequence[str] = (),
    ) -> None:
        # A `section.<id>` wire presses its first button, so each gun has its own. The mouse is for a person.
        guns = zip(TURRETS.get(design, ()), GUN_KEYS, strict=False)
        bound = (*(f'"{gun}": [Keyboard(Key{key}), Mouse(Left)]' for gun, key in guns), *keys)
        if velocity != ZERO:
            fields += (f"initial_velocity: {vector(velocity)}",)
        if withheld:
            fields += (f"capabilities: ({', '.join(f'{verb}_enabled: false' for verb in withheld)})",)
        kind = ship(design, f"Player((input_mapping: {{{', '.join(bound)}}}))", *fields)
        self.at_start(spawning("player", "Candidate", ZERO, kind))
        self.lose_ship("player", "your ship is disabled or destroyed", "Your ship is lost.")

    def beacon(self, id: str, at: Vec, room_m: float) -> None:
        colour = "Srgba((red: 0.4, green: 1, blue: 0.6, alpha: 1))"
        kind = f'Beacon((label: "{id.upper()}", radius: 15, color: {colour}))'
        self.at_start(spawning(id, id.title(), at, kind))
        self.reserve(at, room_m)

    def planet(self, id: str, name: str, at: Vec, surface_m: float, pull_mps2: float) -> None:
        """Places a planet, whose pull at its surface is `pull_mps2`."""
        relief_m = round(0.04 * surface_m)
        look = self.draws.one_of(("BarrenRock", "DustWorld", "IceWorld", "Volcanic", "Temperate"))
        figures = (
            f"radius: {number(surface_m - relief_m)}, relief: {relief_m}, "
            f"mass: {number(pull_mps2 * surface_m * surface_m / 1000.0)}"
        )
        kind = f"Planet(({figures}, planet_type: {look}, seed: {self.draws.whole(1, 10**6)}))"
        self.at_start(spawning(id, name, at, kind))
        self.reserve(at, well_m(surface_m, pull_mps2))

    def rock(
        self, at: Vec, radius_m: float, kind: str = "plain", name: str = "Asteroid", id: str = ""
    ) -> None:
        if not id:
            self._rocks += 1
            id = f"rock_{self._rocks}"
        figures = f'radius: {number(radius_m)}, kind: "{kind}", seed: {self.draws.whole(1, 10**6)}'
        self.at_start(
            spawning(id, name, at, f'Asteroid(({figures}, texture: "dep://base/textures/asteroid.png"))')
        )
        self.reserve(at, ROCK_REACH * radius_m)

    def place_beside(self, path: Sequence[Vec], lane_m: float, reach_m: float) -> Vec:
        """Room for a body beside a path through some points, leaving a lane this far to every side clear."""
        legs, draws = list(pairwise(path)), self.draws
        off_m = lane_m + reach_m
        while True:
            start, end = draws.one_of(legs)
            way = direction(start, end)
            beside = along(start, way, draws.between(-0.1, 1.2) * distance(start, end))
            at = along(beside, draws.side_of(way), off_m + draws.between(0.0, SCENERY_SPREAD_M))
            if all(miss_m(at, *leg) >= lane_m + reach_m for leg in legs) and all(
                distance(at, room.centre) > room.radius_m + reach_m + ROCK_GAP_M for room in self._taken
            ):
                return at
            # Each refusal widens the search, so that it ends however crowded the path is.
            off_m += 20.0

    def scenery(self, count: int, start: Vec, end: Vec, lane_m: float) -> None:
        for _ in range(count):
            radius_m = self.draws.whole(*SCENERY_RADIUS_M)
            self.rock(self.place_beside((start, end), lane_m, ROCK_REACH * radius_m), radius_m)

    # Rules

    def objective(
        self, id: str, message: str, target: str, figures: Terms | None = None, progress: Terms | None = None
    ) -> None:
        """`figures` are what the message asks, and `progress` is what they are held against."""
        self.objectives[id] = message
        self._terms[id] = f'target: "{target}", figures: {_map(figures)}, progress: {_map(progress)}'

    def on(self, event: str, filters: Sequence[str], *actions: str, once: bool = False) -> None:
        self._handlers.append(_handler(event, filters, actions, once))

    def when(self, condition: str, *actions: str) -> None:
        """Adds a handler that runs once, as soon as the condition is true."""
        self.on("OnUpdate", [holds(condition)], *actions, once=True)

    def timer(self, seconds: float, key: str) -> str:
        """Starts a timer with the scenario, and returns the filter that picks out its end."""
        self.at_start(f'TimerStart((key: "{key}", seconds: "{number(seconds)}"))')
        return f'Timer((key: "{key}"))'

    def after(self, seconds: float, *actions: str) -> None:
        if seconds:
            self.on("OnTimerEnd", [self.timer(seconds, f"timer_{len(self._handlers)}")], *actions)
        else:
            self.at_start(*actions)

    def held_for(self, condition: str, seconds: float) -> str:
        """A condition that is true once another has been, without a break, for this long."""
        self.at_start(setting("held", "0"))
        self.on("OnUpdate", [holds(f"held > 0 and not ({condition})")], setting("held", "0"))
        self.on("OnUpdate", [holds(condition)], setting("held", "held + 1"))
        return f"held >= {round(seconds * TICKS_PER_S)}"

    def lose_on(self, event: str, filter: str, rule: str, message: str) -> None:
        self.losses.append(rule)
        self.on(event, [filter], setting("alive", "false"), _outcome("Defeat", message), once=True)

    def lose_when(self, condition: str, rule: str, message: str) -> None:
        self.lose_on("OnUpdate", holds(condition), rule, message)

    def lose_ship(self, id: str, rule: str, message: str) -> None:
        self.lose_on("OnDefeated", about(id), rule, message)

    def note_health(self, id: str) -> None:
        """Keeps the health with which a ship starts in the variable `ID_whole`."""
        self.on("OnUpdate", [], setting(f"{id}_whole", f"health({id})"), once=True)

    def lose_unless_unscathed(self) -> None:
        # No query finds a ship in OnStart, so its whole health is read on the first tick.
        self.at_start(setting("whole", "0"))
        self.when("whole == 0", setting("whole", "health(player)"))
        self.lose_when("health(player) < whole", "any section of it is damaged", "You have dented the ship.")

    def lose_beyond(self, id: str, metres: int, guard: str = "") -> None:
        rule = f"you get more than {metres} m from `{id}`"
        self.lose_when(f"{guard}distance(player, {id}) > {metres}", rule, "You have left the range.")

    def win_when(self, condition: str, message: str, *objectives: str) -> None:
        """Completes these objectives. It is heard last, so a loss on the same tick stands."""
        actions = (*map(completing, objectives), _outcome("Victory", message))
        self._victory = _handler("OnUpdate", [holds(condition)], actions, once=True)

    # Text

    def briefing(self) -> dict[str, str]:
        """The objectives by id, the last of which also gives the ways to lose and the points."""
        if not self.objectives:
            raise ValueError("a task needs an objective: call `scene.objective`")
        *others, last = self.losses or [""]
        ways = f"{', if '.join(others)}, or if {last}" if others else last
        final = list(self.objectives)[-1]
        sentences = (self.objectives[final], ways and f"You lose if {ways}.", self._points_words)
        return self.objectives | {final: " ".join(filter(None, sentences))}

    @property
    def goal(self) -> str:
        return " ".join(self.briefing().values())

    def text(self, id: str, name: str, description: str, comment: str) -> str:
        posts = [
            f'Objective((id: "{key}", message: {quoted(words)},\n        {self._terms[key]}))'
            for key, words in self.briefing().items()
        ]
        handlers = [_handler("OnStart", [], [*self._start, *posts], False), *self._handlers, self._victory]
        world = f"  world: {self.world},\n" if self.world else ""
        fog = "  fog: true,\n" if self.fog else ""
        points = "" if self._points is None else f"  points: {quoted(self._points)},\n"
        items = "".join(f"{item},\n" for item in self.items)
        return (
            f'// {comment}\n[{items}Scenario((\n  id: "{id}",\n  name: {quoted(name)},\n'
            f'  description: {quoted(description)},\n  cubemap: "dep://base/textures/cubemap.png",\n'
            f"{world}{fog}  goal: {quoted(self.goal)},\n"
            f"  budget: (ticks: {self.budget.ticks}, turns: {self.budget.turns}),\n"
            f"{points}  events: [\n{''.join(handlers)}  ],\n))]\n"
        )


def well_m(surface_m: float, pull_mps2: float) -> float:
    """How far from a planet's centre its pull reaches."""
    return surface_m * sqrt(pull_mps2 / 2.5)


def without_terms(text: str) -> str:
    """A task's text less what changes no rule: its goal, budget and points, and its objectives' figures."""
    return re.sub(r",\n +target: .*\}|\n  (goal|budget|points): .*", "", text)


def _map(terms: Terms | None) -> str:
    entries = (f'"{name}": {json.dumps(value)}' for name, value in (terms or {}).items())
    return f"{{{', '.join(entries)}}}"


def _outcome(kind: str, message: str) -> str:
    return f"Outcome((outcome: {kind}, message: {quoted(message)}))"


def _handler(event: str, filters: Sequence[str], actions: Sequence[str], once: bool) -> str:
    head = f"name: {event}{', once: true' if once else ''}"
    if filters:
        head += f", filters: [{', '.join(filters)}]"
    body = "".join(f"      {action},\n" for action in actions)
    return f"    ({head}, actions: [\n{body}    ]),\n"
