"""What a seat hears: the one object that the recorder and the window both listen with.

Call `advance` after every tick, and `mixer.mix` for each 1/60 s of sound.
"""

from components.events import Played
from components.mission import Mission
from engine.audio.cues import hear
from engine.audio.gunfire import Gunfire
from engine.audio.hearing import Ear
from engine.audio.interface import Interface
from engine.audio.mixer import Mixer
from engine.audio.running import hold_running
from engine.audio.stage import Stage
from engine.core.game import CoreGame
from engine.perception import followed, perceive


class Soundscape:
    def __init__(self, game: CoreGame, seat: int) -> None:
        self.mixer = Mixer()
        self._game, self._seat = game, seat
        self._stage = Stage(game.seat(seat), self.mixer)
        self._gunfire = Gunfire(self._stage)
        self._interface = Interface(self._stage)
        self._game_tick = -1

    def advance(self, ear: Ear) -> None:
        """Takes in the tick that has just run. In a frozen world loops stop, and the rest rings out."""
        sim, stage = self._game.sim, self._stage
        seen = perceive(sim, followed(sim, self._seat))
        if sim.one(Mission) is not self._interface.mission:
            self.mixer.hush()
            stage.seat = seen.seat  # Loading a save gives the game another world.
            self._gunfire, self._interface = Gunfire(stage), Interface(stage)
        stage.begin_tick(ear, seen.unseen)
        levels = self._game.preferences.now
        world, interface = levels.master * levels.world, levels.master * levels.interface
        for event in seen.events:
            stage.volume = interface if isinstance(event, Played) and event.route == "Interface" else world
            hear(stage, self._gunfire, event)
        stage.volume = world
        self._gunfire.sustain()
        if sim.now != self._game_tick:
            self._game_tick = sim.now
            hold_running(stage)
        stage.volume = interface
        self._interface.listen()
        stage.end_tick()
