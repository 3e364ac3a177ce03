"""One seed of a task or an arena, played as the referee plays it: its first tick, acts, budget and ending."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, cast

import msgspec

from bench.client import Gesture
from bench.gym.action import Wishes, gestures
from bench.gym.situation import Situation, goal_in, size_up
from bench.tasks import Task
from components.mission import Story
from components.seat import Tally
from engine.core.game import FromSeat
from engine.core.inputs import Aim, Button, Input, Wheel
from engine.core.snapshot.units import number
from engine.fronts.channel.lines import read_line
from engine.fronts.library import Game
from engine.perception.view import glance, read_view, story_of
from engine.protocol.report import Json

AXES = (Aim, Wheel)


class Saved(msgspec.Struct, forbid_unknown_fields=True):
    task: str
    difficulty: str
    version: int
    seed: int
    held: list[str]
    game: bytes


class Match(NamedTuple):
    """One seed of an arena."""

    scenario_id: str
    seed: int
    seats: int
    ticks: int
    mods: tuple[Path, ...]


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
    situations: list[Situation | None]
    """By seat."""

    def __init__(self, played: Task | Match, saved: Saved | None = None) -> None:
        if isinstance(played, Match):
            super().__init__(
                played.scenario_id, seed=played.seed, mods=played.mods, seats=played.seats, hold_outcome=True
            )
            self.last_tick = played.ticks
        else:
            super().__init__(ron=played.text, seed=played.seed, hold_outcome=True)
            self.last_tick = played.budget.ticks
        self.core.one_attempt = True
        self.played = played
        self.step()
        # Read before any load: the scenario of a state from 0.1.0 has no figures.
        self._goal = goal_in(story_of(self.core.seat(0)))
        if saved:
            self.load(saved.game)
            self.held.update(saved.held)
        self.size_up()

    @property
    def task(self) -> Task:
        assert isinstance(self.played, Task)
        return self.played

    @property
    def situation(self) -> Situation | None:
        """That of seat 0, which is a task's only one."""
        return self.situations[0]

    @property
    def held(self) -> set[str]:
        return self._exchanges[0].held

    @property
    def out_of_ticks(self) -> bool:
        return self.tick >= self.last_tick

    def act(self, wishes: Mapping[int, Wishes], ticks: int) -> None:
        """Plays one act of each of these seats, which are given in order.

        Every gesture falls on the first tick, and an axis goes on for all. A seat's outcome ends its own act.
        """
        game = self.core
        first = [
            FromSeat(seat, _input(gesture))
            for seat, own in wishes.items()
            for gesture in gestures(own, self.situations[seat], ticks)
        ]
        lasting = [each for each in first if isinstance(each.sent, AXES)]
        ticks = min(ticks, self.last_tick - game.tick)
        for (seat, sent), reply in zip(first, game.step(first), strict=True):
            self._exchanges[seat].take(sent, reply)
        acting = [game.seat(seat) for seat in wishes]
        for left in reversed(range(ticks)):
            if self._pictures:
                self._follow_tick()
            for ended in [seat for seat in acting if seat.outcome]:
                acting.remove(ended)
                lasting = [each for each in lasting if each.seat != ended.number]
            if not left or not acting:
                break
            game.step(lasting)
        self.size_up()

    def size_up(self) -> None:
        game, played = self.core, self.played
        if isinstance(played, Task):
            self.situations = [
                size_up(glance(game.seat(0), self.held, played.target), played.target, self._goal)
            ]
            return
        # An arena may change a seat's objectives, and with them its target, at any time.
        views = (
            cast(Json, read_view(game, game.seat(seat), self._exchanges[seat])[0])
            for seat in range(played.seats)
        )
        self.situations = [size_up(view, None, goal_in(view)) for view in views]

    def text(self, seat: int = 0) -> str:
        """Text mode's frame. It is a function of the state alone, so its log is empty."""
        from engine.fronts.text.cockpit import Cockpit
        from engine.fronts.text.frame import frame
        from engine.fronts.text.notes import Notes

        return "\n".join(frame(Cockpit(self.core, seat, Notes()))) + "\n"

    def score(self, seat: int = 0) -> dict[str, Any]:
        """The counts of the referee's score for a seat, under its names."""
        own = self.core.seat(seat)
        tally, log = own.one(Tally), own.one(Story).log
        return {
            "outcome": (self.outcome_of(seat) or "none").lower(),
            "ticks": tally.outcome_tick or self.tick,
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
