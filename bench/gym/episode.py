"""One seed of one task, played as the referee plays it: the same first tick, acts, budget and ending."""

from typing import Any

import msgspec

from bench.client import Gesture
from bench.gym.action import Wishes, gestures
from bench.gym.situation import Situation, goal_in, size_up
from bench.tasks import Task
from components.mission import Story
from components.seat import Tally
from engine.core.inputs import Aim, Button, Input, Wheel
from engine.core.snapshot.units import number
from engine.fronts.channel.lines import read_line
from engine.fronts.library import Game
from engine.perception.view import glance, story_of

AXES = (Aim, Wheel)


class Saved(msgspec.Struct, forbid_unknown_fields=True):
    task: str
    difficulty: str
    version: int
    seed: int
    held: list[str]
    game: bytes


def _input(gesture: Gesture) -> Input:
    """What the referee's line for a gesture becomes in the game."""
    if "press" in gesture:
        return Button(gesture["press"])
    if "release" in gesture:
        return Button(gesture["release"], down=False)
    if "aim" in gesture:
        return Aim(gesture["aim"], tuple(gesture["delta"]))
    if "wheel" in gesture["pointer"]:
        return Wheel(gesture["pointer"]["wheel"])
    pointed = read_line(gesture).input
    assert pointed is not None
    return pointed


class Episode(Game):
    situation: Situation | None

    def __init__(self, task: Task, saved: Saved | None = None) -> None:
        super().__init__(ron=task.text, seed=task.seed, hold_outcome=True)
        self.core.one_attempt = True
        self.task = task
        self.step()
        # Read before any load: the scenario of a state from 0.1.0 has no figures.
        self._goal = goal_in(story_of(self.core.seat(0)))
        if saved:
            self.load(saved.game)
            self.held.update(saved.held)
        self.size_up()

    @property
    def held(self) -> set[str]:
        return self._exchanges[0].held

    @property
    def out_of_ticks(self) -> bool:
        return self.tick >= self.task.budget.ticks

    def act(self, wishes: Wishes, ticks: int) -> None:
        """Every gesture falls on the first tick, and an axis goes on for all. An outcome ends the act."""
        game = self.core
        first = [_input(gesture) for gesture in gestures(wishes, self.situation, ticks)]
        lasting = [sent for sent in first if isinstance(sent, AXES)]
        ticks = min(ticks, self.task.budget.ticks - game.tick)
        take = self._exchanges[0].take
        for sent, reply in zip(first, game.step(first), strict=True):
            take(sent, reply)
        for left in reversed(range(ticks)):
            if self._pictures:
                self._follow_tick()
            if not left or game.outcome_held:
                break
            game.step(lasting)
        self.size_up()

    def size_up(self) -> None:
        target = self.task.target
        self.situation = size_up(glance(self.core.seat(0), self.held, target), target, self._goal)

    def text(self) -> str:
        """Text mode's frame. It is a function of the state alone, so its log is empty."""
        from engine.fronts.text.cockpit import Cockpit
        from engine.fronts.text.frame import frame
        from engine.fronts.text.notes import Notes

        return "\n".join(frame(Cockpit(self.core, 0, Notes()))) + "\n"

    def score(self) -> dict[str, Any]:
        """The counts of the referee's score, under its names."""
        seat = self.core.seat(0)
        tally, log = seat.one(Tally), seat.one(Story).log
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
