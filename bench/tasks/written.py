"""`task:PATH`: a mod or a content file whose first scenario states its own goal, budget and points."""

import re
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from bench.pilots.pilot import Pilot
from bench.pilots.roster import PILOTS
from bench.support.budget import Budget
from bench.support.errors import BenchError
from bench.tasks.task import NUMBERED, PREFIX, Task, heading
from content.catalog import load_catalog
from content.decode.reader import Reader
from content.defs.actions import Objective
from content.defs.expressions import Query, QueryKind
from content.defs.scenario import Scenario
from content.errors import ContentError
from content.lint import check_start
from content.ron.lexer import Value, tokens
from content.ron.parser import parse
from content.source import Source


class Written(NamedTuple):
    """What was read from the path."""

    scenario: Scenario
    winnable: bool
    levelled: bool
    """Whether anything asks `level()`."""
    folder: Path
    mod_id: str
    sources: list[Source]
    """Its content files, in load order."""


def read_written(name: str) -> Written:
    """Refuses what does not lint, or could not be scored."""
    try:
        catalog = load_catalog(Path(name).expanduser(), installed=False)
        if (scenario := catalog.default_scenario) is None:
            raise ContentError("it holds no Scenario")
        check_start(catalog, scenario.id)
    except ContentError as error:
        raise BenchError(f"cannot load {PREFIX}{name}: {error}") from None
    winnable = catalog.winnable(scenario.id)
    faults = {
        "give it a `goal`, which is what the agent is told": not (scenario.goal or "").strip(),
        "give it `points`, or a Victory": scenario.points is None and not winnable,
        "a task has one seat": scenario.seat_count > 1,
        f"`pilot` must be one of {', '.join(PILOTS)}": scenario.pilot not in (None, *PILOTS),
    }
    for fault in filter(faults.get, faults):
        raise BenchError(f"{scenario.at}: the scenario is no task: {fault}")
    bundle = catalog.bundles[-1]
    nodes = (node for item in bundle.items if isinstance(item, Scenario) for node in item.walk())
    levelled = any(isinstance(node, Query) and node.kind is QueryKind.LEVEL for node in nodes)
    sources = bundle.sources[1:] if bundle.manifest else bundle.sources
    folder = (
        bundle.files.on_disk(bundle.folder)
        if bundle.manifest and bundle.manifest.resources
        else bundle.folder
    )
    return Written(scenario, winnable, levelled, folder, bundle.id, sources)


class WrittenTask(Task):
    """Its text is all the mod's content as one file, with the level written into each scenario."""

    def __init__(self, level: str | int | None, seed: int, name: str, written: Written | None = None) -> None:
        self._written = written = written or read_written(name)
        self._scenario = scenario = written.scenario
        self.default_level = str(scenario.level)
        self.levels = NUMBERED if written.levelled else (self.default_level,)
        self.summary, self.winnable, self.folder = scenario.description, written.winnable, written.folder
        super().__init__(level, seed, name)

    def at(self, level: str | int | None = None, seed: int | None = None) -> Self:
        level, seed = self.difficulty if level is None else level, self.seed if seed is None else seed
        return type(self)(level, seed, self.name, self._written)

    @property
    def target(self) -> str:  # type: ignore[override]
        return self._aim or "player"

    @cached_property
    def _aim(self) -> str | None:
        """The first target that an objective names."""
        objectives = (node for node in self._scenario.walk() if isinstance(node, Objective))
        return next((objective.target for objective in objectives if objective.target), None)

    @property
    def scenario_id(self) -> str:
        return self._scenario.id

    @property
    def goal(self) -> str:
        return self._scenario.goal or ""

    @property
    def budget(self) -> Budget:
        own = self._scenario.budget
        return Budget.allowing(own.ticks, own.turns, own.deadline)

    @property
    def has_points(self) -> bool:
        return self._scenario.points is not None

    @cached_property
    def text(self) -> str:
        items = "".join(_items(source, self.level) for source in self._written.sources)
        own = items.replace(f'"dep://{self._written.mod_id}/', '"self://')
        unwraps = any(Reader(source).unwraps for source in self._written.sources)
        header = "#![enable(unwrap_variant_newtypes)]\n" * unwraps
        return f"// {heading(self.name, self.difficulty, self.version, self.seed)}\n{header}[{own}]\n"

    def has_pilot(self, kind: str) -> bool:
        return kind == "reference" and self._scenario.pilot is not None

    def reference(self, pilot: Pilot) -> str:
        flight, _ = PILOTS[self._scenario.pilot or ""]
        return flight(pilot, self._aim)


def _items(source: Source, level: int) -> str:
    """The inside of a file's list, ending in a comma unless it is empty."""
    *_, last, close, _ = tokens(source)
    whole = parse(source)
    text = source.text[: close.offset] + ("" if last.type in ("COMMA", "OPEN_LIST") else ",")
    for item in reversed(whole.value):
        if item.name == Scenario.spelling():
            text = _at_level(text, item if item.type == "STRUCT" else item.value[0], level)
    return text[whole.offset + 1 :]


def _at_level(text: str, scenario: Value, level: int) -> str:
    for key, value in scenario.value:
        if key.value == "level":
            return text[: value.offset] + re.sub(r"[-+\w.]+", str(level), text[value.offset :], count=1)
    first = scenario.value[0][0].offset
    return f"{text[:first]}level: {level}, {text[first:]}"
