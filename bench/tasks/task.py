"""`Task`: one object that owns a task's layout, budget, points, shaping and pilots."""

import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from bench.support.budget import Budget
from bench.support.errors import BenchError
from bench.tasks.scene import Scene
from bench.tasks.space import Draws

if TYPE_CHECKING:
    from bench.pilots.pilot import Pilot
    from bench.tasks.situation import Situation

PREFIX = "task:"
DIFFICULTIES = ("easy", "normal", "hard")
DEFAULT_DIFFICULTY = "normal"
TOP_LEVEL = 20
NUMBERED = tuple(map(str, range(1, TOP_LEVEL + 1)))


class Task:
    """A subclass is a task, and an instance is one level and seed of it: the same on every machine."""

    name = ""
    """What follows `task:`, up to the level."""
    version = 1
    """Rises whenever any seed's scenario, points, ticks or turns change. Two versions do not compare."""
    kept_versions: tuple[int, ...] = ()
    """The earlier ones that `lay_out` still makes, when `self.version` is one of them."""
    summary = ""
    target = "player"
    """The id of the object that the task is chiefly about. The player's is always `player`."""
    levels: tuple[str, ...] = NUMBERED
    """As they are typed, from the easiest."""
    default_level = ""
    """If empty, `normal` where there is such a level, and otherwise the first."""
    winnable = True
    """Whether it has a Victory."""
    folder: Path | None = None
    """Where the files are that its text names as `self://`."""

    def __init__(self, level: str | int | None = None, seed: int = 0, name: str = "") -> None:
        self.name = name or self.name or f"{type(self).__module__}:{type(self).__name__}"
        if level is None:
            usual = DEFAULT_DIFFICULTY if DEFAULT_DIFFICULTY in self.levels else self.levels[0]
            level = self.default_level or usual
        self.difficulty, self.seed = str(level), seed
        """The level as it is typed."""
        if self.difficulty not in self.levels:
            raise BenchError(f"{PREFIX}{self.name} has no level {self.difficulty!r}: use {self._choices()}")

    # What a subclass gives

    def lay_out(self, scene: Scene) -> None:
        """Places the objects, and states the rules, budget and points. Draw only from `scene.draws`."""
        raise NotImplementedError("a task must define `lay_out(self, scene)`")

    def reference(self, pilot: "Pilot") -> str:
        """Flies the task well, from the view alone. Returns its report, or raises `GaveUp`."""
        raise NotImplementedError

    def naive(self, pilot: "Pilot") -> str:
        """As `reference`, but it is the best short script: the floor that an agent has to beat."""
        raise NotImplementedError

    def potential(self, now: "Situation") -> float:
        """How near the task is to being won, from -1 to 0. A shaped reward pays the change in it."""
        return 0.0

    # The level

    @property
    def level(self) -> int:
        """The level's number. Named levels count from 1."""
        return int(self.difficulty) if self.difficulty.isdecimal() else self.levels.index(self.difficulty) + 1

    def ramp(self, at_first: float, at_top: float) -> float:
        """A figure that runs evenly from level 1 to level 20."""
        return at_first + (at_top - at_first) * (self.level - 1) / (TOP_LEVEL - 1)

    def at(self, level: str | int | None = None, seed: int | None = None) -> Self:
        """The same task at another level or seed."""
        return type(self)(
            self.difficulty if level is None else level, self.seed if seed is None else seed, self.name
        )

    def in_version(self, version: int) -> Self:
        """The same level and seed as an earlier version laid them out, for a state saved under it."""
        if version not in (*self.kept_versions, type(self).version):
            raise BenchError(f"this release has no version {version} of {PREFIX}{self.name}")
        task = self.at()
        task.version = version
        return task

    def _choices(self) -> str:
        numbers = [level for level in self.levels if level.isdecimal()]
        names = [level for level in self.levels if not level.isdecimal()]
        return ", ".join(names + ([f"{numbers[0]} to {numbers[-1]}"] if len(numbers) > 1 else numbers))

    # Names. None that a seat is shown holds the seed.

    @property
    def typed(self) -> str:
        return f"{PREFIX}{self.name}:{self.difficulty}"

    @property
    def slug(self) -> str:
        """Names it in a folder's name or an id."""
        return re.sub(r"\W+", "_", self.name, flags=re.ASCII).strip("_")[-40:] + f"-{self.difficulty}"

    @property
    def scenario_id(self) -> str:
        return self._own_id

    @property
    def _own_id(self) -> str:
        return "task_" + re.sub(r"\W", "_", self.slug, flags=re.ASCII)

    @property
    def file_name(self) -> str:
        return f"{self._own_id}.content.ron"

    # The layout

    @cached_property
    def _scene(self) -> Scene:
        scene = Scene(Draws(f"{self._draws_name}/{self.difficulty}/{self.seed}"))
        self.lay_out(scene)
        return scene

    @property
    def _draws_name(self) -> str:
        """A user's class draws alike however it is imported."""
        return type(self).__name__.lower()

    @property
    def goal(self) -> str:
        return self._scene.goal

    @property
    def budget(self) -> Budget:
        return self._scene.budget

    @property
    def has_points(self) -> bool:
        return self._scene.has_points

    @cached_property
    def text(self) -> str:
        """The whole of a `.content.ron` file. Play it with the task's seed as the game's own."""
        title = f"{type(self).__name__} ({self.difficulty})"
        origin = heading(self.name, self.difficulty, self.version, self.seed)
        return self._scene.text(self.scenario_id, title, self.summary, origin)

    def has_pilot(self, kind: str) -> bool:
        """Whether it defines `reference`, or `naive`."""
        return getattr(type(self), kind) is not getattr(Task, kind)


def heading(name: str, difficulty: str, version: int, seed: int) -> str:
    """The comment that a task's file begins with."""
    return f"{PREFIX}{name}:{difficulty}, version {version}, seed {seed}"
