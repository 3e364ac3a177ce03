"""Turns what the user typed into the list of runs, refusing whatever is wrong before any of them starts."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from hashlib import blake2b
from itertools import permutations, product
from typing import Literal, NamedTuple

import msgspec

from bench import agents
from bench.agents.program import runs_a_program
from bench.agents.sandbox import Isolation, bubblewrap
from bench.commands.match import Terms, terms_of
from bench.runs.audit import ViewKind, as_utf8
from bench.runs.target import Target, short_name
from bench.support import secrets
from bench.support.errors import BenchError
from bench.support.scratch import Scratch
from bench.sweep.climb import FIRST_LEVEL, level_of
from bench.sweep.index import FORMAT, IDLE, REFERENCE, AgentEntry, Index, SuiteEntry, TargetEntry
from bench.sweep.job import Content, Job, Player, read_files
from bench.sweep.probe import probe
from bench.sweep.seeds import MAX_RUNS, SECRET, parse_seeds, secret_seeds
from bench.tasks import NUMBERED, is_task
from bench.tasks.suites import is_suite, load_suite
from engine.protocol.machine import usable_cores
from engine.protocol.release import VERSION, rules_digest

MAX_ID_CHARS = 48


class SweepSpec(NamedTuple):
    """A sweep as the user typed it."""

    targets: list[str]
    agents: list[str]
    seeds: str
    mods: list[str]
    goal: str | None
    ticks: int | None
    turns: int | None
    deadline: float | None
    command: Literal["run", "ladder", "climb"] = "run"
    trials: int = 1
    isolation: Isolation | None = None
    view: ViewKind | None = None

    @property
    def seats(self) -> int:
        return 2 if self.command == "ladder" else 1


class Plan(NamedTuple):
    spec: SweepSpec
    targets: dict[TargetEntry, Content]
    agents: dict[AgentEntry, str]
    """With the line as typed."""
    seeds: list[int]
    suites: list[SuiteEntry]
    warnings: list[str]

    def with_programs(self, digest: Callable[[str], str | None]) -> "Plan":
        """This plan, with each agent's program as it is where the runs will be played."""
        found = {
            msgspec.structs.replace(agent, program=digest(line)): line for agent, line in self.agents.items()
        }
        return self._replace(agents=found)

    def with_level(self, level: int) -> "Plan":
        """This plan of a climb, with one more level."""
        target = Target.parse(f"{self.spec.targets[0]}:{level}", [])
        entry, content, _ = _load(self.spec, target, terms_of(target, 1))
        return self._replace(
            targets=dict(
                sorted([*self.targets.items(), (entry, content)], key=lambda each: level_of(each[0]))
            )
        )

    def empty_index(self) -> Index:
        spec = self.spec
        return Index(
            format=FORMAT,
            version=VERSION,
            rules=rules_digest(),
            targets=[*self.targets],
            agents=[*self.agents],
            seeds=self.seeds,
            secret=spec.seeds.startswith(SECRET),
            trials=spec.trials,
            view=spec.view,
            isolation=_isolation_kind(spec.isolation),
            ladder=spec.command == "ladder",
            suites=self.suites,
            climbed=next(iter(self.targets)).name.rpartition(":")[0] if spec.command == "climb" else None,
        )

    def jobs(self) -> Iterator[Job]:
        """Seed by seed, so that a sweep that stops early has treated every target and agent alike."""
        keys = {agent: tuple(secrets.found_in(line)) for agent, line in self.agents.items()}
        players = {agent: Player(line, agent.program) for agent, line in self.agents.items()}
        index, isolation = self.empty_index(), self.spec.isolation
        for seed, trial, (target, content), (id, seated) in product(
            self.seeds, range(1, index.trials + 1), self.targets.items(), index.lineups.items()
        ):
            if trial <= index.trials_of(target.id, seated):
                own_keys = tuple(key for agent in seated for key in keys[agent])
                sitting = tuple(players[agent] for agent in seated)
                yield Job(
                    target,
                    content,
                    id,
                    sitting,
                    own_keys,
                    seed,
                    VERSION,
                    rules_digest(),
                    trial,
                    isolation,
                    index.view,
                )


def make_plan(spec: SweepSpec, on_this_machine: bool, held: Index | None, baseline: Index | None) -> Plan:
    """Checks a sweep and lists its runs.

    `held` is the sweep that is resumed. It and the baseline lend their secret seeds.
    """
    if spec.seeds.startswith(SECRET):
        drawn = [seed for index in (held, baseline) if index and index.secret for seed in index.seeds]
        seeds = secret_seeds(spec.seeds, [*dict.fromkeys(drawn)])
    else:
        seeds = parse_seeds(spec.seeds)
    if len(spec.agents) < spec.seats:
        raise BenchError("a ladder needs two agents or more: give --agent once for each, such as rung:3")
    if spec.isolation and on_this_machine:
        bubblewrap()
    targets, suites = (_levels(spec, held), []) if spec.command == "climb" else _targets(spec)
    entries = [_agent(line, targets, on_this_machine) for line in spec.agents]
    _refuse_twins("agents", [entry.line for entry in entries], [entry.id for entry in entries])
    lines = dict(zip(entries, spec.agents, strict=True))
    anchored = [each for each in targets if not suites or any(_target_id(each) in s.targets for s in suites)]
    for anchor in (IDLE, REFERENCE) if suites or spec.command == "climb" else ():
        if anchor not in spec.agents:
            lines[msgspec.structs.replace(_agent(anchor, anchored, on_this_machine), added=True)] = anchor
    most_targets = len(NUMBERED) if spec.command == "climb" else len(targets)
    lineups = permutations(lines, spec.seats)
    plays = sum(1 if all(agent.scripted for agent in seated) else spec.trials for seated in lineups)
    if (count := len(seeds) * most_targets * plays) > MAX_RUNS:
        raise BenchError(f"that is {count:,} runs; a sweep holds at most {MAX_RUNS:,}")
    terms = [terms_of(target, spec.seats) for target in targets]
    with ThreadPoolExecutor(usable_cores()) as threads:
        loaded = list(threads.map(partial(_load, spec), targets, terms))
    warnings = dict.fromkeys(warning for _, _, warnings in loaded for warning in warnings)
    if spec.seeds.startswith(SECRET) and not spec.isolation and any(map(runs_a_program, spec.agents)):
        warnings[
            "Without --isolate, an agent's program can read the secret seeds from the sweep's folder."
        ] = None
    return Plan(spec, {entry: content for entry, content, _ in loaded}, lines, seeds, suites, [*warnings])


def _isolation_kind(isolation: Isolation | None) -> Literal["none", "files", "files and network"]:
    if isolation is None:
        return "none"
    return "files" if isolation.network else "files and network"


def _targets(spec: SweepSpec) -> tuple[list[Target], list[SuiteEntry]]:
    """The targets in the order typed, with each suite's tasks in its place. Suites may share a task."""
    suites = {typed: load_suite(typed) for typed in spec.targets if is_suite(typed)}
    _refuse_twins("suites", [*suites], [suite.name for suite in suites.values()])
    lists = {typed: suite.tasks for typed, suite in suites.items()}
    parsed = {
        each: Target.parse(each, spec.mods) for typed in spec.targets for each in lists.get(typed, [typed])
    }
    ids = {typed: _target_id(target) for typed, target in parsed.items()}
    for listed in ([typed for typed in spec.targets if typed not in suites], *lists.values()):
        _refuse_twins("targets", [*listed], [ids[typed] for typed in listed])
    entries = [SuiteEntry(as_utf8(s.name), tuple(ids[typed] for typed in s.tasks)) for s in suites.values()]
    return [*{ids[typed]: target for typed, target in parsed.items()}.values()], entries


def _levels(spec: SweepSpec, held: Index | None) -> list[Target]:
    """The levels that a climb has played, and the one that it starts with."""
    (typed,) = spec.targets
    task = Target.parse(typed, spec.mods).task if is_task(typed) else None
    if task is None or task.typed == typed:
        raise BenchError(f"a climb takes a task without a level, such as task:race, and not {typed!r}")
    if not {*NUMBERED} <= {*task.levels}:
        raise BenchError(f"{typed} cannot be climbed: its levels are {', '.join(task.levels)}, not 1 to 20")
    played = map(level_of, held.targets) if held and held.climbed else []
    return [Target.parse(f"{typed}:{level}", []) for level in sorted({FIRST_LEVEL, *played})]


def _agent(line: str, targets: list[Target], on_this_machine: bool) -> AgentEntry:
    try:
        if as_utf8(line) != line:
            raise BenchError(f"the agent {line!r} is not valid text")
        agent = agents.parse_agent(line)
        agent.check_unattended(on_this_machine)
        for target in targets:
            agent.check_seat(target)
    except BenchError as error:
        raise BenchError(secrets.Secrets.around(line).scrub_text(str(error))) from None
    name = _slug(secrets.Secrets.around(line).scrub_text(agent.name))
    return AgentEntry(
        name if name == line.replace("rung:", "rung-") else f"{name}-{_digest(secrets.without_keys(line))}",
        secrets.shown(line),
        scripted=agent.is_scripted,
    )


def _target_id(target: Target) -> str:
    if target.task:
        return f"task-{target.task.slug}"
    name = short_name(target.typed) if target.arena is None else f"arena-{target.arena}"
    return name if name == _slug(name) else f"{_slug(name)}-{_digest(name)}"


def _load(spec: SweepSpec, target: Target, terms: Terms) -> tuple[TargetEntry, Content, list[str]]:
    found, task = probe(target, spec.seats), target.task
    content = Content(as_utf8(target.typed))
    if task is None:
        with Scratch() as scratch:
            content = Content(content.typed, target.keep_copy(scratch.path), read_files(scratch.path))
    usual_goal = None if task else terms.goal
    entry = TargetEntry(
        id=_target_id(target),
        name=task.typed if task else as_utf8(short_name(target.typed)),
        content_hash=found.content_hash,
        winnable=task.winnable if task else found.winnable,
        has_points=target.has_points,
        budget=terms.budget.but(spec.ticks, spec.turns, spec.deadline),
        goal=usual_goal if spec.goal is None else secrets.Secrets.around().scrub_text(spec.goal),
        task=target.task_played,
    )
    return entry, content, found.warnings


def _refuse_twins(what: str, typed: list[str], ids: list[str]) -> None:
    # An id names a folder, and macOS takes two that differ only in case for the same.
    ids = [id.lower() for id in ids]
    for id, count in Counter(ids).items():
        if count > 1:
            twins = " and ".join(repr(name) for name, its in zip(typed, ids, strict=True) if its == id)
            raise BenchError(f"the {what} {twins} would share one name in the report: give each once")


def _slug(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.+-]", "_", name)[:MAX_ID_CHARS].lstrip(".") or "_"


def _digest(text: str) -> str:
    return blake2b(os.fsencode(text), digest_size=4).hexdigest()
