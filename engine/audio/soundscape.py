"""A game's sound: the one object that the recorder and the window both listen with.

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
from engine.core.game import Game


class Soundscape:
    def __init__(self, game: Game) -> None:
        self.mixer = Mixer()
        self._game = game
        self._stage = Stage(game.sim, self.mixer)
        self._gunfire = Gunfire(self._stage)
        self._interface = Interface(self._stage)
        self._game_tick = -1

    def advance(self, ear: Ear) -> None:
        """Takes in the tick that has just run. In a frozen world loops stop, and the rest rings out."""
        sim, stage = self._game.sim, self._stage
        if sim.one(Mission) is not self._interface.mission:
            self.mixer.hush()
            stage.sim = sim  # Loading a save gives the game another.
            self._gunfire, self._interface = Gunfire(stage), Interface(stage)
        stage.begin_tick(ear)
        levels = self._game.preferences.now
        world, interface = levels.master * levels.world, levels.master * levels.interface
        for event in sim.events:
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
