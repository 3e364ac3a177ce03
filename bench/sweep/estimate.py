"""`bench run --dry-run`: a sweep's tokens and cost, were a model to take the reference pilot's turns."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from bench.agents import parse_agent
from bench.agents.agent import Agent
from bench.agents.model.agent import ModelAgent
from bench.agents.model.settings import COMPACT_AT, PICTURE_TOKENS, USUAL_CONTEXT, OwnSettings
from bench.agents.tools import SYSTEM_PROMPT, TOOLS
from bench.commands.play import Entrant
from bench.commands.unseen import play_unseen
from bench.referee.place import Shown
from bench.referee.process import Launch
from bench.referee.showing import Showing
from bench.runs.audit import ViewKind, read_events
from bench.runs.rundir import AUDIT
from bench.shapes import RunStatus
from bench.support.errors import BenchError
from bench.support.scratch import Scratch
from bench.sweep.index import IDLE, REFERENCE, TargetEntry
from bench.sweep.job import Content
from bench.sweep.plan import SweepSpec, make_plan
from bench.sweep.terminal import aligned
from bench.sweep.wording import figure
from engine.protocol.report import Json, SeatReport, Tally

STATUS_KEYS = ("over", "ended_by", "budget_left")
JSON_CHARS_PER_TOKEN = 2.5
PROSE_CHARS_PER_TOKEN = 3.5
PAGE_TOKENS = 3_000
"""What a model reads of the manual's other pages."""
NOTES_TOKENS = 700
OUTPUT_TOKENS = {
    "off": 150,
    "minimal": 250,
    "low": 500,
    "medium": 1_000,
    "high": 2_500,
    "xhigh": 5_000,
    "max": 5_000,
}
"""In a turn, by thinking level. They are guesses: models differ by several times."""
USUAL_THINKING = "low"
TITLES = ("target", "agent", "runs", "turns", "input", "output", "cost", "uncached")
METHOD = """No model was called. Each is taken to make the turns that the reference pilot made on one seed
(without a reference, all that the budget allows), and may well need more.
cost is with the provider's cache at work, and uncached is without."""


class Tokens(NamedTuple):
    """A run's. Input is `fresh` the first time that it is sent, and `cached` after that."""

    fresh: float = 0.0
    cached: float = 0.0
    output: float = 0.0


def views(audit: Path) -> Iterator[tuple[Shown, Json]]:
    """The first view of each tick at which a seat was given the whole one, and the run's status then."""
    last_tick = 0
    for event in read_events(audit):
        told = event["reply"].get("ok", {}) if event["event"] == "agent_reply" else {}
        if "game_state" in told and told["tick"] > last_tick:
            last_tick = told["tick"]
            view = {key: value for key, value in told.items() if key not in RunStatus.__annotations__}
            report, status = SeatReport(0, view, Tally()), {key: told[key] for key in STATUS_KEYS}
            yield Shown(last_tick, report, msgspec.json.encode(view), told["game_errors"]), status


def replies(audit: Path) -> Iterator[list[bytes]]:
    """The whole reply and the brief one, for each of the audit's `views`."""
    showings = [Showing(kind, audit.parent, None, bytes) for kind in ("full", "brief")]
    for shown, status in views(audit):
        yield [each.after_act(shown, status, "").sent for each in showings]


def tokens_of_run(turns: list[float], whole: float, output: float, context: int) -> Tokens:
    """Follows a conversation in which each turn adds its output and its view, and which is compacted."""
    prompt = len(SYSTEM_PROMPT) / PROSE_CHARS_PER_TOKEN + len(json.dumps(TOOLS)) / PROSE_CHARS_PER_TOKEN
    fresh = cached = written = held = 0.0
    new = prompt + whole + PAGE_TOKENS
    for view in turns:
        if held and held + new > COMPACT_AT * context:
            # The call for notes has no tools, so it shares no cached start with the others.
            fresh, written = fresh + held + new, written + NOTES_TOKENS
            held, new = prompt, NOTES_TOKENS + whole
        fresh, cached, written = fresh + new, cached + held, written + output
        held, new = held + new, output + view
    return Tokens(fresh, cached, written)


def estimate(spec: SweepSpec) -> str:
    """A table, with a row for each target and each agent that may be a language model."""
    plan = make_plan(spec, on_this_machine=False, held=None, baseline=None)
    agents = {entry.id: parse_agent(line) for entry, line in plan.agents.items() if not entry.scripted}
    if not agents:
        raise BenchError("a scripted agent uses no tokens: give a model, as in --agent model:PROVIDER/MODEL")
    runs = len(plan.seeds) * spec.trials
    sizes = {target: _view_sizes(target, content, plan.seeds[0]) for target, content in plan.targets.items()}
    rows = [[*TITLES]]
    for id, agent in agents.items():
        own, output = _habits(agent)
        each_run = {}
        for target, by_kind in sizes.items():
            whole, *turns = by_kind[agent.view(spec.view)]
            each_run[target.name] = (
                len(turns),
                tokens_of_run(turns, whole, output, own.context or USUAL_CONTEXT),
            )
        rows += (_row(name, id, runs, [run], own) for name, run in each_run.items())
        if len(each_run) > 1:
            rows.append(_row("all", id, runs, [*each_run.values()], own))
    unpriced = not all(_habits(agent)[0].is_priced for agent in agents.values())
    advice = "\nFor a cost, give a model: agent its prices, as in model:PROVIDER/MODEL,usd_in=2,usd_out=10."
    return f"{aligned(rows, names=2)}\n\n{METHOD}{advice * unpriced}"


def check_priced(lines: list[str]) -> None:
    """Refuses a model whose cost would stay at 0, and so never reach `--max-cost`."""
    for agent in map(parse_agent, lines):
        if isinstance(agent, ModelAgent) and not agent.settings.own.is_priced:
            raise BenchError(
                f"--max-cost needs what a million tokens of {agent.settings.choice.model} cost: "
                "add ,usd_in=2,usd_out=10 or the like to its --agent (0 for a model of your own)"
            )


def _habits(agent: Agent) -> tuple[OwnSettings, int]:
    """An agent's context and prices, and the tokens that it writes in a turn."""
    if not isinstance(agent, ModelAgent):
        return OwnSettings(), OUTPUT_TOKENS[USUAL_THINKING]
    return agent.settings.own, OUTPUT_TOKENS[agent.settings.choice.thinking or USUAL_THINKING]


def _view_sizes(entry: TargetEntry, content: Content, seed: int) -> dict[ViewKind, list[float]]:
    """The tokens of the first view and of each turn's, in each form."""
    with Scratch() as scratch:
        target = content.unpack(scratch.path / "source", seed)
        flier = REFERENCE if target.task and target.task.has_pilot(REFERENCE) else IDLE
        run_dir = scratch.path / "run"
        play_unseen(Launch(target, seed), Entrant(parse_agent(flier), entry.budget), "", run_dir)
        sizes = [[len(text) / JSON_CHARS_PER_TOKEN for text in pair] for pair in replies(run_dir / AUDIT)]
    if flier == IDLE:
        sizes += sizes[-1:] * (1 + entry.budget.turns - len(sizes))
    full, brief = map(list, zip(*sizes, strict=True))
    return {"full": full, "brief": brief, "pixels": [PICTURE_TOKENS] * len(sizes)}


def _row(
    target: str, agent: str, runs: int, each_run: list[tuple[int, Tokens]], own: OwnSettings
) -> list[str]:
    turns = runs * sum(turns for turns, _ in each_run)
    fresh, cached, output = (runs * sum(column) for column in zip(*(run[1] for run in each_run), strict=True))
    costs = own.cost(0, output, cached, fresh), own.cost(fresh + cached, output)
    counts = map(figure, (runs * len(each_run), turns, round(fresh + cached), round(output)))
    return [target, agent, *counts, *(figure(cost if own.is_priced else None, "cost") for cost in costs)]
