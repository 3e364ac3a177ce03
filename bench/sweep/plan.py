"""Turns what the user typed into the list of runs, refusing whatever is wrong before any of them starts."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from hashlib import blake2b
from itertools import product
from math import perm
from typing import NamedTuple

import msgspec

from bench import agents
from bench.commands.match import Terms, terms_of
from bench.runs.audit import MAX_SEED, as_utf8
from bench.runs.target import Target, short_name
from bench.support import secrets
from bench.support.errors import BenchError
from bench.support.scratch import Scratch
from bench.sweep.index import FORMAT, AgentEntry, Index, TargetEntry
from bench.sweep.job import Content, Job, Player, read_files
from bench.sweep.probe import probe
from engine.protocol.release import VERSION, rules_digest

MAX_RUNS = 50_000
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
    ladder: bool = False

    @property
    def seats(self) -> int:
        return 2 if self.ladder else 1


class Plan(NamedTuple):
    targets: dict[TargetEntry, Content]
    agents: dict[AgentEntry, str]
    """With the line as typed."""
    seeds: list[int]
    warnings: list[str]
    ladder: bool

    def with_programs(self, digest: Callable[[str], str | None]) -> "Plan":
        """This plan, with each agent's program as it is where the runs will be played."""
        found = {
            msgspec.structs.replace(agent, program=digest(line)): line for agent, line in self.agents.items()
        }
        return self._replace(agents=found)

    def empty_index(self) -> Index:
        return Index(
            format=FORMAT,
            version=VERSION,
            rules=rules_digest(),
            targets=[*self.targets],
            agents=[*self.agents],
            seeds=self.seeds,
            ladder=self.ladder,
        )

    def jobs(self) -> Iterator[Job]:
        """Seed by seed, so that a sweep that stops early has treated every target and agent alike."""
        keys = {agent: tuple(secrets.found_in(line)) for agent, line in self.agents.items()}
        players = {agent: Player(line, agent.program) for agent, line in self.agents.items()}
        lineups = self.empty_index().lineups
        for seed, (target, content), (id, seated) in product(
            self.seeds, self.targets.items(), lineups.items()
        ):
            own_keys = tuple(key for agent in seated for key in keys[agent])
            sitting = tuple(players[agent] for agent in seated)
            yield Job(target, content, id, sitting, own_keys, seed, VERSION, rules_digest())


def parse_seeds(typed: str) -> list[int]:
    """`0-9`, `7` or `1,5,20-29`."""
    seeds: set[int] = set()
    for part in typed.split(","):
        if not (match := re.fullmatch(r"\s*([0-9]{1,20})(?:\s*-\s*([0-9]{1,20}))?\s*", part)):
            raise BenchError(f"--seeds {typed!r}: write seeds as 0-9, 7 or 1,5,20-29")
        first, last = int(match[1]), int(match[2] or match[1])
        if not first <= last <= MAX_SEED:
            raise BenchError(f"--seeds {typed!r}: a range runs upwards, within 0 to {MAX_SEED}")
        if len(seeds) + last - first >= MAX_RUNS:
            raise BenchError(f"--seeds {typed!r}: a sweep holds at most {MAX_RUNS:,} runs")
        if twice := seeds.intersection(range(first, last + 1)):
            raise BenchError(f"--seeds {typed!r} has seed {min(twice)} twice: give each once")
        seeds.update(range(first, last + 1))
    return sorted(seeds)


def spell_seeds(seeds: list[int]) -> str:
    have = set(seeds)
    firsts = sorted(seed for seed in have if seed - 1 not in have)
    lasts = sorted(seed for seed in have if seed + 1 not in have)
    return ",".join(f"{a}" if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True))


def make_plan(spec: SweepSpec, on_this_machine: bool) -> Plan:
    seeds = parse_seeds(spec.seeds)
    if len(spec.agents) < spec.seats:
        raise BenchError("a ladder needs two agents or more: give --agent once for each, such as rung:3")
    if (count := len(seeds) * len(spec.targets) * perm(len(spec.agents), spec.seats)) > MAX_RUNS:
        raise BenchError(f"that is {count:,} runs; a sweep holds at most {MAX_RUNS:,}")
    targets = [Target.parse(typed, spec.mods) for typed in spec.targets]
    entries = [_agent(line, targets, on_this_machine) for line in spec.agents]
    _refuse_twins("agents", [entry.line for entry in entries], [entry.id for entry in entries])
    _refuse_twins("targets", spec.targets, list(map(_target_id, targets)))
    terms = [terms_of(target, spec.seats) for target in targets]
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        loaded = list(threads.map(partial(_load, spec), targets, terms))
    warnings = dict.fromkeys(warning for _, _, warnings in loaded for warning in warnings)
    contents = {entry: content for entry, content, _ in loaded}
    return Plan(contents, dict(zip(entries, spec.agents, strict=True)), seeds, [*warnings], spec.ladder)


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
    for id, count in Counter(ids).items():
        if count > 1:
            twins = " and ".join(repr(name) for name, its in zip(typed, ids, strict=True) if its == id)
            raise BenchError(f"the {what} {twins} would share one name in the report: give each once")


def _slug(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.+-]", "_", name)[:MAX_ID_CHARS].lstrip(".") or "_"


def _digest(text: str) -> str:
    return blake2b(os.fsencode(text), digest_size=4).hexdigest()
