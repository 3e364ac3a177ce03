"""Searches for more points than a task's reference pilot earns, by forking the game.

The reference plays first, and the game is forked before each of its acts. Each try changes one act. By
turns, it then plays the rest as they were, or hands the game back to the reference. It is kept if the points
rise. This shows that there is room above the reference; it does not find how much.

examples:
  python -m tools.outfly task:race:10 --seeds 100 101 102
"""

import argparse
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from random import Random
from typing import Any

from bench.client import Client
from bench.pilots.flight import run
from bench.requests.gestures import read_act
from bench.requests.reading import Reader
from bench.support.errors import BenchError
from bench.tasks import Task, find_task
from engine import Game, InputError

Act = dict[str, Any]
JITTERS = {"ticks": 12.0, "point": 100.0, "bearing_deg": 15.0, "delta": 3.0, "wheel": 0.1}
"""The spread of a change to each number that an act may hold."""
LATE_ACTS = 5.0
"""A try changes one of about so many last acts, or of four times as many if the reference then goes on."""


class Player(Client):
    """Plays a task's budget on a `Game`, with no referee."""

    def __init__(self, task: Task, game: Game | None = None, turns: int = 0) -> None:
        if game is None:
            game = Game(ron=task.text, seed=task.seed, hold_outcome=True)
            game.step()
        self.task, self.game, self.turns = task, game, turns

    @property
    def is_over(self) -> bool:
        budget = self.task.budget
        return bool(self.game.outcome) or self.game.tick >= budget.ticks or self.turns >= budget.turns

    @property
    def points(self) -> float:
        return float(self.game.view()["points"])

    def fork(self) -> "Player":
        return Player(self.task, self.game.fork(), self.turns)

    def play(self, act: Act) -> None:
        game, (payloads, ticks, _) = self.game, read_act(act, Reader())
        start, self.turns = game.tick, self.turns + 1
        stops = sorted({delay - 1 for delay, _ in payloads if delay <= ticks} | {0})
        for begins, ends in zip(stops, [*stops[1:], ticks], strict=True):
            for delay, payload in payloads:
                if delay - 1 == begins:
                    game.send(payload)
            last = min(start + ends, self.task.budget.ticks)
            # Under the referee too, a line that names nothing is dropped and the act goes on.
            while not game.outcome and game.tick < last:
                with suppress(InputError):
                    game.step(last - game.tick)

    def ask(self, verb: str, arguments: dict[str, Any]) -> Any:
        if verb == "act":
            self.play(arguments)
        elif verb != "observe":
            return {"ended_by": "finish"}
        tick, budget = self.game.tick, self.task.budget
        left = {"ticks": budget.ticks - tick, "turns": budget.turns - self.turns, "seconds": budget.deadline}
        status = {"tick": tick, "game_seconds": tick / 60.0, "over": self.is_over, "ended_by": None}
        return {**self.game.view(expand=arguments.get("expand", ())), **status, "budget_left": left}


class Recorder(Player):
    """Keeps each act, with a fork of the game as it stood before."""

    def __init__(self, task: Task, game: Game | None = None, turns: int = 0) -> None:
        super().__init__(task, game, turns)
        self.steps: list[tuple[Player, Act]] = []

    def hand_over(self) -> None:
        """Lets the reference pilot play the rest."""
        run(self, lambda pilot, _: self.task.reference(pilot), None)

    def play(self, act: Act) -> None:
        self.steps.append((self.fork(), {**act, "gestures": list(act["gestures"])}))
        super().play(act)


def _numbers(node: Any) -> Iterator[tuple[dict[str, Any], str]]:
    """Each place in an act that has a jitter."""
    if isinstance(node, dict):
        yield from ((node, key) for key in node if key in JITTERS)
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from _numbers(child)


def changed(act: Act, dice: Random) -> Act:
    """The act with one gesture dropped, or one of its numbers moved."""
    act = deepcopy(act)
    if act["gestures"] and dice.random() < 0.15:
        del act["gestures"][dice.randrange(len(act["gestures"]))]
        return act
    owner, key = dice.choice(list(_numbers(act)))
    was, spread = owner[key], JITTERS[key] * dice.choice((0.3, 1.0, 3.0))
    if key == "ticks":
        owner[key] = max(round(dice.gauss(was, spread)), 1)
    else:
        owner[key] = dice.gauss(was, spread) if key == "wheel" else [dice.gauss(each, spread) for each in was]
    return act


def search(task: Task, tries: int) -> tuple[float, float]:
    """The reference's points, and the most that were found."""
    reference, dice = Recorder(task), Random(task.seed)
    reference.hand_over()
    best, steps = reference.points, reference.steps
    for attempt in range(tries):
        is_replanned = attempt % 2 == 1
        back = int(dice.expovariate(1 / LATE_ACTS) * (4 if is_replanned else 1))
        at = max(len(steps) - 1 - back, 0)
        before, act = steps[at]
        player = Recorder(task, before.game.fork(), before.turns)
        for each in [changed(act, dice), *([] if is_replanned else [act for _, act in steps[at + 1 :]])]:
            if not player.is_over:
                player.play(each)
        if is_replanned and not player.is_over:
            player.hand_over()
        if player.points > best:
            best, steps = player.points, steps[:at] + player.steps
    return reference.points, best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", help="a task that has points and a reference pilot, such as task:race:10")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0], help="default: 0")
    parser.add_argument("--tries", type=int, default=60, help="for each seed (default: 60)")
    given = parser.parse_args()
    try:
        task = find_task(given.task)
    except BenchError as error:
        parser.error(str(error))
    if not (task.has_points and task.has_pilot("reference")):
        parser.error(f"{task.typed} needs points and a reference pilot")
    for seed in given.seeds:
        reference, best = search(task.at(seed=seed), given.tries)
        print(f"{task.typed} seed {seed}: reference {reference:g}, search {best:g}", flush=True)


if __name__ == "__main__":
    main()
