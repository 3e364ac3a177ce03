"""The seeded tasks. A name, a difficulty and a seed give one scenario, the same on every machine.

    task = make_task("dock", "easy", seed=3)
    Path(task.file_name).write_text(task.text)

A new task is a module here, an entry in `TASKS`, and a flight in `bench.pilots.trials`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from bench.support.budget import Budget
from bench.support.errors import BenchError
from bench.tasks import dock, duel, escort, fortune, orbit, park, prospect, slingshot
from bench.tasks.scene import Scene
from bench.tasks.space import Draws

PREFIX = "task:"
DIFFICULTIES = ("easy", "normal", "hard")
DEFAULT_DIFFICULTY = "normal"
EVALUATION_SEEDS = range(50)


class Level(Protocol):
    @property
    def budget(self) -> Budget: ...


class Family(NamedTuple):
    """What all the layouts of one task share."""

    version: int
    """Rises whenever any seed's scenario or budget changes. Scores of two versions are not comparable."""
    summary: str
    target: str
    """The id of the object that the task is chiefly about. The player's is always `player`."""
    levels: Mapping[str, Level]
    lay_out: Callable[[Scene, str], None]
    has_points: bool = False
    """Whether it is scored by the gain in net worth, and so has no Victory."""


TASKS: dict[str, Family] = {
    "park": Family(1, "Come to rest on a beacon.", "mark", park.LEVELS, park.lay_out),
    "orbit": Family(1, "Hold an orbit round a planet.", "planet", orbit.LEVELS, orbit.lay_out),
    "slingshot": Family(1, "Swing round a planet to a gate.", "planet", slingshot.LEVELS, slingshot.lay_out),
    "dock": Family(1, "Dock with another ship.", "host", dock.LEVELS, dock.lay_out),
    "duel": Family(1, "Defeat one armed ship.", "raider", duel.LEVELS, duel.lay_out),
    "escort": Family(1, "See a ship safely past raiders.", "ward", escort.LEVELS, escort.lay_out),
    "prospect": Family(1, "Mine ore, and sell it.", "seam", prospect.LEVELS, prospect.lay_out),
    "fortune": Family(1, "Grow rich in an hour.", "player", fortune.LEVELS, fortune.lay_out, has_points=True),
}
WINNABLE = tuple(name for name, family in TASKS.items() if not family.has_points)


@dataclass(frozen=True, slots=True)
class Task:
    name: str
    difficulty: str
    seed: int
    version: int
    scenario_id: str
    target: str
    goal: str
    budget: Budget
    text: str
    """The whole of a `.content.ron` file."""

    @property
    def file_name(self) -> str:
        return f"{self.scenario_id}.content.ron"


def is_task(typed: str) -> bool:
    return typed.startswith(PREFIX)


def has_points(typed: str) -> bool:
    """Whether a target is a task that is scored in points."""
    family = TASKS.get(typed.split(":")[1]) if is_task(typed) else None
    return family is not None and family.has_points


def parse_task(typed: str) -> tuple[str, str]:
    """The name and difficulty in `task:NAME[:DIFFICULTY]`."""
    name, colon, difficulty = typed.removeprefix(PREFIX).partition(":")
    difficulty = difficulty if colon else DEFAULT_DIFFICULTY
    _family(name, difficulty)
    return name, difficulty


def make_task(name: str, difficulty: str = DEFAULT_DIFFICULTY, seed: int = 0) -> Task:
    """Lays out the task for a seed. Play it with the same seed as the game's own."""
    family = _family(name, difficulty)
    scene = Scene(Draws(f"{name}/{difficulty}/{seed}"), family.levels[difficulty].budget)
    family.lay_out(scene, difficulty)
    id = f"task_{name}_{difficulty}"
    origin = heading(name, difficulty, family.version, seed)
    text = scene.text(id, f"{name.title()} ({difficulty})", family.summary, origin)
    goal = " ".join(scene.briefing().values())
    return Task(name, difficulty, seed, family.version, id, family.target, goal, scene.budget, text)


def heading(name: str, difficulty: str, version: int, seed: int) -> str:
    """The comment that a task's file begins with."""
    return f"{PREFIX}{name}:{difficulty}, version {version}, seed {seed}"


def _family(name: str, difficulty: str) -> Family:
    if name not in TASKS:
        raise BenchError(f"unknown task {name!r}: the tasks are {', '.join(TASKS)}")
    if difficulty not in DIFFICULTIES:
        raise BenchError(f"unknown difficulty {difficulty!r}: use {', '.join(DIFFICULTIES)}")
    return TASKS[name]
