"""One seed of one task, played as the referee plays it: the same first tick, acts, budget and ending."""

from typing import Any

import msgspec

from bench.client import Gesture
from bench.gestures import held_after, parse_act
from bench.learning.action import Wishes, gestures
from bench.learning.situation import Situation, size_up
from bench.tasks import Task
from components.mission import Mission
from components.run import Tally
from engine.core.errors import InputError
from engine.core.inputs import Input
from engine.core.snapshot.units import number
from engine.fronts.channel.lines import LANES
from engine.fronts.gym.looking import look
from engine.fronts.library import Game


class Saved(msgspec.Struct, forbid_unknown_fields=True):
    task: str
    difficulty: str
    version: int
    seed: int
    held: list[str]
    game: bytes


def _input(payload: dict[str, Any]) -> Input:
    return LANES[next(iter(payload))](payload)[0]


class Episode(Game):
    situation: Situation | None

    def __init__(self, task: Task, saved: Saved | None = None) -> None:
        super().__init__(ron=task.text, seed=task.seed, hold_outcome=True)
        self.task = task
        self.held = set(saved.held if saved else ())
        if saved:
            self.load(saved.game)
        else:
            self.step()
        self._size_up()

    @property
    def out_of_ticks(self) -> bool:
        return self.tick >= self.task.budget.ticks

    def act(self, wishes: Wishes, ticks: int) -> None:
        self.make(gestures(wishes, self.situation, ticks), ticks)

    def make(self, made: list[Gesture], ticks: int) -> None:
        """Runs one act of the referee's protocol."""
        game, now = self.core, self.tick
        act = parse_act({"gestures": made, "ticks": ticks})
        ticks = min(act.ticks, self.task.budget.ticks - now)
        due: list[list[dict[str, Any]]] = [[] for _ in range(ticks)]
        # A gesture that lasts sends one payload again and again, and it is read once.
        inputs: dict[int, Input] = {}
        for delay, payload in act.payloads:
            if id(payload) not in inputs:
                inputs[id(payload)] = _input(payload)
            if delay <= ticks:
                due[delay - 1].append(payload)
        ran = []
        for tick, payloads in enumerate(due, now + 1):
            replies = game.step([inputs[id(payload)] for payload in payloads])
            if self._picture is not None:
                self._picture.advance(game)
            ran += [
                payload | {"tick": tick}
                for payload, reply in zip(payloads, replies, strict=True)
                if "input" in payload and (payload["phase"] == "stop" or not isinstance(reply, InputError))
            ]
        self.held = held_after(self.held, ran)
        self._size_up()

    def _size_up(self) -> None:
        self.situation = size_up(look(self.core.sim, self.held, self.task.target), self.task.target)

    def text(self) -> str:
        """Text mode's frame. It is a function of the state alone, so its log is empty."""
        from engine.fronts.text.frame import frame
        from engine.fronts.text.seat import Seat
        from engine.fronts.text.view import View

        return "\n".join(frame(View(self.core, Seat()))) + "\n"

    def score(self) -> dict[str, Any]:
        """The counts of the referee's score, under its names."""
        sim = self.core.sim
        tally, log = sim.one(Tally), sim.one(Mission).log
        return {
            "outcome": (self.outcome or "none").lower(),
            "ticks": self.tick,
            "objectives_completed": len({entry.id for entry in log if entry.kind == "completed"}),
            "damage_taken": number(tally.damage_taken),
            "sections_lost": tally.sections_lost,
            "ammo_spent": tally.ammo_spent,
            "kills": len(set(tally.kills)),
            "state_hash": self.state_hash,
        }

    def saved(self) -> Saved:
        task = self.task
        return Saved(task.name, task.difficulty, task.version, task.seed, sorted(self.held), self.save())
