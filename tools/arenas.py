"""Measures the arenas and the rungs. It plays in this process.

steps  each rung against the one below, each seed from both sides
sides  each rung against itself, the seeds shared out among the rungs in turn
agent  `--agent`, as `bench match` names one, against the top rung, each seed from both sides
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from bench.rungs import RUNGS, Rung
from engine import Game

EXAMPLES = """examples:
  python -m tools.arenas steps duel"""
FIRST_SEED = 1000
"""The arenas and the rungs were tuned on lower ones."""


def play_out(game: Game, numbers: Sequence[int]) -> int | None:
    """Seats these rungs and plays to the end. Returns the seat that won, or None for a draw."""
    rungs, due = [Rung(number) for number in numbers], [0] * len(numbers)
    while playing := [seat for seat in range(len(rungs)) if game.outcome_of(seat) is None]:
        # Every seat that is due is shown the world before any of their orders is given.
        acts = {seat: rungs[seat].act(game.view(seat)) for seat in playing if due[seat] == game.tick}
        for seat, (gestures, ticks) in acts.items():
            due[seat] += ticks
            for gesture in gestures:
                game.send(gesture, seat=seat)
        game.step(min(due[seat] for seat in playing) - game.tick)
    return next((seat for seat in range(len(rungs)) if game.outcome_of(seat) == "Victory"), None)


def _winner(arena: str, seed: int, numbers: Sequence[int]) -> int | None:
    return play_out(Game(f"arena_{arena}", seed=seed, seats=len(numbers)), numbers)


def _result(winner: int | None, seat: int) -> str:
    return "drawn" if winner is None else "won" if winner == seat else "lost"


def _report(what: str, counts: Counter[str]) -> None:
    shares = ", ".join(
        f"{name} {count} ({count / counts.total():.0%})" for name, count in sorted(counts.items())
    )
    print(f"{what}: {shares}; {time.process_time():.0f} s of CPU so far", flush=True)


def _steps(options: argparse.Namespace, seeds: range) -> None:
    for upper in options.rung or RUNGS[1:]:
        pairs = ((upper, upper - 1), (upper - 1, upper))
        results = (
            _result(_winner(options.arena, seed, pairs[seat]), seat) for seed in seeds for seat in (0, 1)
        )
        _report(f"rung {upper} against rung {upper - 1}", Counter(results))


def _sides(options: argparse.Namespace, seeds: range) -> None:
    numbers = options.rung or RUNGS
    every: Counter[str] = Counter()
    for at, number in enumerate(numbers):
        winners = (
            _winner(options.arena, seed, [number] * options.seats) for seed in seeds[at :: len(numbers)]
        )
        counts = Counter("drawn" if winner is None else f"seat {winner}" for winner in winners)
        _report(f"rung {number} against itself", counts)
        every += counts
    _report("in all", every)


def _agent(options: argparse.Namespace, seeds: range) -> None:
    counts: Counter[str] = Counter()
    for seed in seeds:
        for seat in (0, 1):
            agents = [options.agent, f"rung:{RUNGS[-1]}"][:: -1 if seat else 1]
            with tempfile.TemporaryDirectory() as folder:
                command = [
                    sys.executable,
                    "-m",
                    "bench",
                    "match",
                    f"arena:{options.arena}",
                    "--seed",
                    str(seed),
                ]
                command += [f"--seat={agent}" for agent in agents] + ["--out", f"{folder}/run"]
                subprocess.run(command, capture_output=True, check=False)
                score = json.loads(Path(folder, "run", "score.json").read_text(encoding="utf-8"))
            played_out = all(each["ended_by"] == "outcome" for each in score["seats"])
            counts[_result(score["winner"], seat) if played_out else "forfeit"] += 1
    _report(f"{options.agent} against rung {RUNGS[-1]}", counts)


MEASURES = {"steps": (_steps, 50), "sides": (_sides, 400), "agent": (_agent, 50)}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m tools.arenas",
        description=__doc__,
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("measure", choices=MEASURES, help="as above")
    parser.add_argument("arena", help="such as duel")
    parser.add_argument("--seeds", type=int, help="how many (default: 400 for sides, and otherwise 50)")
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED, help=f"(default: {FIRST_SEED})")
    parser.add_argument("--rung", type=int, choices=RUNGS, action="append", help="only this one; repeatable")
    parser.add_argument("--seats", type=int, default=2, help="for sides")
    parser.add_argument("--agent", default="idle", help="for agent (default: idle)")
    options = parser.parse_args()
    measure, count = MEASURES[options.measure]
    measure(options, range(options.first_seed, options.first_seed + (options.seeds or count)))


if __name__ == "__main__":
    main()
