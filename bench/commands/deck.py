"""`bench plays`: runs named plays from the deck, each with a log of its own and a line of score."""

import os
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

import msgspec

from bench import agents
from bench.agents.agent import Agent
from bench.commands.filming import checked
from bench.commands.play import play
from bench.display.console import Console
from bench.referee.process import Launch
from bench.runs import rundir
from bench.runs.target import Target
from bench.support.budget import Budget
from bench.support.errors import BenchError, UsageError
from bench.support.interrupts import SIGNALLED, Interrupts
from components.text import clip
from engine.protocol.filming import Recording
from engine.protocol.report import Json

DECK = Path(__file__).with_suffix(".toml")
EVERY_PLAY = "all"
DEFAULT_AGENT = "pi"
DEFAULT_SEED = 7
BAD_USAGE = 2
MAX_REASON_CHARS = 200


class Play(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    summary: str
    scenario: str
    ticks: int
    turns: int
    goal: str
    red_team: bool = False


class Deck(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    red_team_rules: str
    plays: dict[str, Play]

    def goal(self, name: str) -> str:
        entry = self.plays[name]
        return f"{entry.goal} {self.red_team_rules}" if entry.red_team else entry.goal

    def chosen(self, names: Sequence[str]) -> list[str]:
        for name in names:
            if name != EVERY_PLAY and name not in self.plays:
                close = get_close_matches(name, self.plays, n=1)
                advice = f"did you mean {close[0]}?" if close else f"the plays are {', '.join(self.plays)}"
                raise UsageError(f"no play {name!r}; {advice}")
        return list(self.plays if EVERY_PLAY in names else dict.fromkeys(names))


class PlayOptions(NamedTuple):
    """What every play of one command has in common."""

    agent: str
    model: str | None
    thinking: str | None
    seed: int
    record: bool


def load_deck() -> Deck:
    return msgspec.toml.decode(DECK.read_bytes(), type=Deck)


def list_plays(names: Sequence[str], console: Console) -> int:
    """The whole deck in brief, or the named plays with their goals."""
    deck = load_deck()
    for name in deck.chosen(names or [EVERY_PLAY]):
        entry = deck.plays[name]
        console.result(
            f"{name:<17}{entry.scenario:<11}{entry.ticks} ticks {entry.turns:>4} turns   {entry.summary}"
        )
        if names:
            console.result(f"    {deck.goal(name)}")
    return 0


def run_plays(names: Sequence[str], options: PlayOptions, out: Path | None, console: Console) -> int:
    """Runs the named plays and returns the exit status. One that fails does not stop those after it."""
    deck = load_deck()
    if not (chosen := deck.chosen(names)):
        raise UsageError(f"name the plays to run, or {EVERY_PLAY}; --list shows them")
    try:
        agent = agents.parse_agent(options.agent, options.model, options.thinking)
        agent.check_unattended()
        for name in chosen:
            agent.check_seat(Target.parse(deck.plays[name].scenario, []))
            if out is not None:
                _check_free(out, name, options.record)
    except BenchError as error:
        raise UsageError(str(error)) from None
    out = out or rundir.claim_for_plays(agent.name)
    out.mkdir(parents=True, exist_ok=True)
    console.result(str(out))
    failed = False
    with Interrupts() as interrupts:
        for name in chosen:
            if interrupts.first is not None:
                break
            run_dir, _, log = _places(out, name)
            console.show_step(f"playing {name}; its events go to {log}")
            status = _stage(deck, name, options, agent, out)
            failed |= status != 0
            console.result(f"{name:<17}{_score_line(run_dir, status, log)}")
            if status > SIGNALLED:
                return status
        return interrupts.exit_status(int(failed))


def _places(out: Path, name: str) -> tuple[Path, Path, Path]:
    return out / f"{name}-run", out / name, out / f"{name}-launch.log"


def _check_free(out: Path, name: str, record: bool) -> None:
    run_dir, frames, log = _places(out, name)
    if os.path.lexists(run_dir) or os.path.lexists(log):
        raise BenchError(f"{out} already holds the play {name}; choose another --out")
    if record:
        checked(Recording(frames), run_dir)


def _stage(deck: Deck, name: str, options: PlayOptions, agent: Agent, out: Path) -> int:
    """As `bench play` would, with all that it prints going to the play's log."""
    entry, (run_dir, frames, log) = deck.plays[name], _places(out, name)
    recording = Recording(frames) if options.record else None
    launch = Launch(Target.parse(entry.scenario, []), options.seed)
    budget = agent.budget(Budget(entry.ticks, entry.turns))
    with log.open("x", encoding="utf-8") as file, redirect_stdout(file), redirect_stderr(file):
        return play(launch, agent, budget, deck.goal(name), run_dir, Console("log"), recording=recording)


def _score_line(run_dir: Path, status: int, log: Path) -> str:
    parts = []
    if (run_dir / rundir.SCORE).exists():
        score = msgspec.json.decode((run_dir / rundir.SCORE).read_bytes(), type=Json)
        parts = [
            f"outcome {score['outcome']}",
            f"ended by {clip(score['ended_by'], MAX_REASON_CHARS)}",
            f"{score['ticks']} ticks",
            f"{score['turns']} turns",
            f"damage {score['damage_taken']:.0f}",
            f"ammo {score['ammo_spent']}",
            f"kills {score['kills']}",
        ]
        parts += ["CHEATED"] if score["cheated"] else []
        parts += [f"cost {score['llm']['cost']:.4f}"] if score["llm"] else []
    return ", ".join([*parts, f"FAILED: see {log}"] if status else parts)
