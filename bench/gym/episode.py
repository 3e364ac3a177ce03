"""One seed of a scenario, played as the referee plays it: its first tick, acts, budget and ending."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, cast

from bench.client import Gesture
from bench.gym.action import Wishes, gestures
from bench.gym.plans import Plan, plan_of
from bench.tasks import Task
from bench.tasks.situation import Situation, size_up
from components.mission import Story
from components.seat import Tally
from engine.core.game import CoreGame, FromSeat
from engine.core.inputs import Aim, Button, Input, Wheel
from engine.core.saves import decode_save
from engine.core.session import begin
from engine.core.snapshot.units import number
from engine.fronts.channel.lines import read_line
from engine.fronts.library import Game
from engine.perception.happenings import note_happenings
from engine.perception.view.glance import glance
from engine.protocol.report import Json
from engine.protocol.view import Happening
from engine.screens.entry import screens_of

if TYPE_CHECKING:
    from engine.render.offscreen import Offscreen

AXES = (Aim, Wheel)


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
    """By seat, as is the next."""
    points: list[float | None]

    def __init__(self, played: Task | Plan, save: bytes | None = None, *, is_sound: bool = False) -> None:
        """Starts afresh, or goes on from a `save`, whose state is checked unless it `is_sound`."""
        self.plan = plan = plan_of(played) if isinstance(played, Task) else played
        if save is None:
            self._hold(CoreGame(plan.catalog, plan.seed, hold_outcome=True, screens=screens_of))
            begin(self.core.sim, plan.scenario_id, seated=plan.seats)
        else:
            loaded, notes = decode_save(save, plan.catalog, is_sound=is_sound, screens=screens_of)
            loaded.hold_outcome, loaded.seed = True, plan.seed
            self._hold(loaded)
            self._take_up(loaded, notes)
        self.core.one_attempt = plan.task is not None or plan.seats is not None
        self.step(int(save is None))
        self.size_up()

    @property
    def task(self) -> Task:
        assert self.plan.task
        return self.plan.task

    @property
    def situation(self) -> Situation | None:
        """That of seat 0, which is a task's only one."""
        return self.situations[0]

    @property
    def held(self) -> set[str]:
        return self._exchanges[0].held

    @property
    def pictures(self) -> "dict[tuple[int, str], Offscreen]":
        """Those that follow it, by seat and camera."""
        return self._pictures

    @property
    def out_of_ticks(self) -> bool:
        return self.tick >= self.plan.ticks

    def events(self, seat: int = 0) -> list[Happening]:
        """The view's `events`: those of the last act."""
        return [*self._exchanges[seat].happenings.values()]

    def act(self, wishes: Mapping[int, Wishes], ticks: int) -> None:
        """Plays one act of each of these seats, which are given in order.

        Every gesture falls on the first tick, and an axis goes on for all. A seat's outcome ends its own act.
        """
        game, exchanges = self.core, self._exchanges
        first = [
            FromSeat(seat, _input(gesture))
            for seat, own in wishes.items()
            for gesture in gestures(own, self.situations[seat], ticks)
        ]
        lasting = [each for each in first if isinstance(each.sent, AXES)]
        ticks = min(ticks, self.plan.ticks - game.tick)
        for who in wishes:
            exchanges[who].forget_answers(game.tick)
        for (who, sent), reply in zip(first, game.step(first), strict=True):
            exchanges[who].take(sent, reply)
        sim, acting = game.sim, [game.seat(seat) for seat in wishes]
        for left in reversed(range(ticks)):
            if self._pictures:
                self._follow_tick()
            for seat in acting:
                if sim.events:
                    note_happenings(seat, exchanges[seat.number].happenings)
                if seat.outcome:
                    acting = [each for each in acting if each is not seat]
                    lasting = [each for each in lasting if each.seat != seat.number]
            if not left or not acting:
                break
            game.step(lasting)
        self.size_up()

    def size_up(self) -> None:
        game, task, ticks_left = self.core, self.plan.task, self.plan.ticks - self.tick
        target = task.target if task else None
        views = [
            glance(game.seat(seat), self._exchanges[seat].held, target) for seat in game.sim.seat_numbers
        ]
        self.situations = [size_up(view, target, ticks_left) for view in views]
        self.points = [view.get("points") for view in views]

    def agents_view(self, seat: int) -> Json:
        """The whole view, with `tick`."""
        return {"tick": self.tick, **cast(Json, self.view(seat))}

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
