"""One running game: a world, the fixed clock, and the inputs that drive it."""

import gc
from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

from components.codec import decode_state, encode_state, state_hash
from components.controls import Controls, Pause
from components.mission import Mission
from components.orders import Receipt
from components.rng import Rng
from components.run import Clock, Dice
from components.screens import Session
from components.world import NOBODY
from content.catalog import Catalog
from engine.core.errors import InputError
from engine.core.inputs import Input, InputTick
from engine.core.preferences import Preferences
from engine.core.screen_controller import Answer, ScreenController
from engine.core.session import begin, run_backdrop
from systems import schedule
from systems.script.runner import tick_outcome
from systems.seats import Seat
from systems.sim import Sim


class FromSeat(NamedTuple):
    """An input, and the seat that sends it. One that comes bare is seat 0's."""

    seat: int
    sent: Input


ScreensOf = Callable[["CoreGame", Seat], ScreenController]
Reply = Answer | Receipt | InputError | None


def _run_systems(sim: Sim) -> None:
    """A battle's tick makes thousands of objects that die with it, and collecting among them is wasted."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        sim.run_systems()
    finally:
        if collecting:
            gc.enable()


class CoreGame:
    """One running game, as the fronts drive it. Many may live in one process, on one thread at a time."""

    def __init__(
        self, catalog: Catalog, seed: int = 0, *, hold_outcome: bool = False, screens: ScreensOf | None = None
    ) -> None:
        """With `hold_outcome`, a Victory or Defeat stands for good, and no button ends the run.

        The screens lie above the core, so whoever needs menus, panes or the shell passes them in.
        """
        self._screens = screens
        self.hold_outcome = hold_outcome
        self.one_attempt = False
        """As in a task: no retry, load or way out, and the shell neither cheats nor pries."""
        self.seed = seed
        """The one that it was started with. It is no part of the state, and a load leaves it as it is."""
        self.preferences = Preferences()
        self.exiting = False
        """An Exit button has been clicked. It is for the front to end the run."""
        self.kept_saves: dict[str, bytes] = {}
        """With `hold_outcome`, saves are kept here and never on disk."""
        self._sim = Sim(catalog)
        schedule.install(self._sim)
        self._sim.add(NOBODY, Dice(Rng.stream(seed, "gameplay"), seed))

    @classmethod
    def decode(
        cls, catalog: Catalog, state: bytes, *, hold_outcome: bool = False, screens: ScreensOf | None = None
    ) -> Self:
        """The game whose `encode()` gave this, with the same content."""
        game = cls(catalog, hold_outcome=hold_outcome, screens=screens)
        decode_state(state, game.sim)
        return game

    @property
    def sim(self) -> Sim:
        """The world, made current for esper."""
        self._sim.activate()
        return self._sim

    def seat(self, number: int) -> Seat:
        """The seat of that number. Raises `InputError` if there is none."""
        sim = self.sim
        if number not in sim.seat_numbers:
            there = f"seats 0 to {len(sim.seat_numbers) - 1}" if sim.shared else "only seat 0"
            raise InputError(f"there is no seat {number}: this scenario has {there}")
        return Seat(sim, number)

    @property
    def tick(self) -> int:
        return self._sim.one(Clock).tick

    @property
    def state_hash(self) -> str:
        return state_hash(self.sim)

    @property
    def outcome_held(self) -> bool:
        return self.hold_outcome and self._sim.one(Mission).outcome is not None

    @property
    def restart_refusal(self) -> str | None:
        """Why the pilot may not drop this attempt, whether by a retry, a load, the menu or the shell."""
        if self.one_attempt:
            return "a task is one attempt"
        if self._sim.shared:
            return "other seats are playing"
        return "the outcome of a refereed run stands" if self.outcome_held else None

    @property
    def may_exit(self) -> bool:
        """A referee would take an exit for a failure of the game, which a losing pilot might prefer."""
        return not (self.hold_outcome or self._sim.shared)

    def ask_to_exit(self) -> None:
        self.exiting = True

    def screens(self, seat: Seat) -> ScreenController:
        if self._screens is None:
            raise RuntimeError("this game has no screens: make it with `screens=screens_of`")
        return self._screens(self, seat)

    def take_over(self, other: "CoreGame") -> None:
        """Goes on from where the other game stands. That one must not be used again."""
        other._sim.trace = self._sim.trace
        self._sim = other._sim

    def encode(self) -> bytes:
        return encode_state(self.sim)

    def start(self, scenario_id: str) -> None:
        """Loading costs no tick."""
        begin(self.sim, scenario_id)

    def _send(self, sent: Input | FromSeat, controls: dict[int, InputTick]) -> Reply:
        """Applies one input. `controls` keeps what each seat has sent so far in this tick."""
        number, sent = sent if isinstance(sent, FromSeat) else (0, sent)
        if (tick := controls.get(number)) is None:
            tick = controls[number] = InputTick(self.seat(number), self.hold_outcome, self.screens)
        try:
            return tick.apply(sent)
        finally:
            self._sim.activate()  # A load makes another world, even if it then fails.
            if self._sim is not tick.seat.sim:
                controls.clear()

    def apply(self, inputs: Iterable[Input | FromSeat]) -> None:
        """Applies inputs between two ticks, for a front in which they must cost no time."""
        controls: dict[int, InputTick] = {}
        for sent in inputs:
            self._send(sent, controls)

    def answer(self, sent: Input | FromSeat) -> Reply:
        """Applies one input now, as if it came first in the next tick, and returns its reply."""
        clock = self.sim.one(Clock)
        clock.tick += 1
        try:
            return self._send(sent, {})
        finally:
            clock.tick -= 1

    def step(self, inputs: Iterable[Input | FromSeat] = ()) -> list[Reply]:
        """Applies the inputs in order and runs one tick. Each input's reply is in its place."""
        sim = self.sim
        sim.events, sim.screenshots = [], []
        sim.one(Clock).tick += 1
        controls: dict[int, InputTick] = {}
        replies: list[Reply] = []
        for sent in inputs:
            try:
                replies.append(self._send(sent, controls))
            except InputError as refusal:
                replies.append(refusal)
            sim = self._sim  # It is another once a save has been loaded.
        if sim.one(Mission).scenario is None:
            return replies
        if sim.one(Session).backdrop:
            sim.one(Clock).game_tick += 1
            run_backdrop(sim)
        else:
            self._play_tick(sim, controls)
        return replies

    def stand_still(self) -> None:
        """Lets a tick pass in which nothing happens, so that the effects of a run that is over play out."""
        sim = self.sim
        sim.events, sim.screenshots = [], []
        sim.one(Clock).tick += 1

    def _play_tick(self, sim: Sim, controls: dict[int, InputTick]) -> None:
        """The world stands still only while every seat has a screen open, and in a match never.

        There it would tell a seat of its rival's screens, and let two of them run out the referee's ticks.
        """
        ticks, frozen = [], not (self.hold_outcome and sim.shared)
        for number in sim.seat_numbers:
            ticks.append(
                controls.get(number) or InputTick(Seat(sim, number), self.hold_outcome, self.screens)
            )
            if sim.of_seat(number, Controls).pause is Pause.UNPAUSED:
                frozen = False
            else:
                ticks[-1].work_interface()
        if frozen:
            return
        if sim.one(Mission).outcome is None:
            sim.one(Clock).game_tick += 1
            for each in ticks:
                each.fill_intent()
            _run_systems(sim)
        elif not self.hold_outcome:
            tick_outcome(sim)
