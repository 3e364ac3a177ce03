"""One running game: a world, the fixed clock, and the inputs that drive it."""

import gc
from collections.abc import Iterable
from typing import Self

import esper

from components.codec import decode_state, encode_state, state_hash
from components.controls import Controls, Pause
from components.mission import Mission
from components.rng import Rng
from components.run import Clock, Dice
from components.screens import Session
from content.catalog import Catalog
from engine.core.errors import InputError
from engine.core.inputs import Answer, Input, InputTick
from engine.core.preferences import Preferences
from engine.core.seam import Desk, desk_maker
from engine.core.session import begin, run_backdrop
from systems import schedule
from systems.script.runner import tick_outcome
from systems.seats import Seat
from systems.sim import Sim

Reply = Answer | InputError | None


def _run_systems(sim: Sim) -> None:
    """A battle's tick makes thousands of objects that die with it, and collecting among them is wasted."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        esper.process(sim)
    finally:
        if collecting:
            gc.enable()


class Game:
    """Many may live in one process, on one thread at a time."""

    def __init__(self, catalog: Catalog, seed: int = 0, *, hold_outcome: bool = False) -> None:
        """With `hold_outcome`, a Victory or Defeat stands for good, and no button ends the run."""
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
        self._sim.one(Dice).rng = Rng.stream(seed, "gameplay")

    @classmethod
    def decode(cls, catalog: Catalog, state: bytes, *, hold_outcome: bool = False) -> Self:
        """The game whose `encode()` gave this, with the same content."""
        game = cls(catalog, hold_outcome=hold_outcome)
        decode_state(state, game.sim)
        return game

    @property
    def sim(self) -> Sim:
        """The world, made current for esper."""
        self._sim.activate()
        return self._sim

    def seat(self, number: int) -> Seat:
        return Seat(self.sim, number)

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
        return "the outcome of a refereed run stands" if self.outcome_held else None

    @property
    def may_exit(self) -> bool:
        """A referee would take an exit for a failure of the game, which a losing pilot might prefer."""
        return not self.hold_outcome

    def ask_to_exit(self) -> None:
        self.exiting = True

    def desk(self) -> Desk:
        return desk_maker()(self)

    def take_over(self, other: "Game") -> None:
        """Goes on from where the other game stands. That one must not be used again."""
        other._sim.trace = self._sim.trace
        other._sim.share_blueprints(self._sim)
        self._sim = other._sim

    def encode(self) -> bytes:
        return encode_state(self.sim)

    def start(self, scenario_id: str) -> None:
        """Loading costs no tick."""
        begin(self.sim, scenario_id)

    def apply(self, inputs: Iterable[Input]) -> None:
        """Applies inputs between two ticks, for a front in which they must cost no time."""
        controls = InputTick(self.sim, self.hold_outcome, self.desk)
        for sent in inputs:
            controls.apply(sent)

    def step(self, inputs: Iterable[Input] = ()) -> list[Reply]:
        """Applies the inputs in order and runs one tick. Each input's reply is in its place."""
        sim = self.sim
        sim.events, sim.screenshots = [], []
        clock = sim.one(Clock)
        clock.tick += 1
        controls = InputTick(sim, self.hold_outcome, self.desk)
        replies: list[Reply] = []
        for sent in inputs:
            try:
                replies.append(controls.apply(sent))
            except InputError as refusal:
                replies.append(refusal)
            if self._sim is not sim:  # A save was loaded.
                sim, clock = self.sim, self._sim.one(Clock)
                controls = InputTick(sim, self.hold_outcome, self.desk)
        mission = sim.one(Mission)
        if mission.scenario is None:
            return replies
        if sim.one(Session).backdrop:
            clock.game_tick += 1
            run_backdrop(sim)
        elif sim.one(Controls).pause is not Pause.UNPAUSED:
            controls.work_interface()
        elif mission.outcome is None:
            clock.game_tick += 1
            controls.fill_intent()
            _run_systems(sim)
        elif not self.hold_outcome:
            tick_outcome(sim)
        return replies
