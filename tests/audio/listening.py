"""Plays a scene and listens to it from the player's ship."""

import numpy as np

from components.body import Body
from engine.audio.hearing import Ear
from engine.audio.soundscape import Soundscape
from systems.seats import Seat
from tests.support import Play, game_from_text, scenario_text

AMBIENT = "cabin_loop"


class Listening(Play):
    def __init__(self, game):
        super().__init__(game)
        self.soundscape = Soundscape(game, 0)
        self.ear = Ear()
        self.blocks, self.voices = [], []

    def run(self, ticks=1):
        for _ in range(ticks):
            super().run()
            if body := self.sim.get(Seat(self.sim, 0).ship, Body):
                self.ear = Ear(body.position, body.rotation)
            self.soundscape.advance(self.ear)
            block, voices = self.soundscape.mixer.mix()
            self.blocks.append(block)
            self.voices.append([voice for voice in voices if voice.sample.stock != AMBIENT])
        return self

    def mix(self, last_ticks=0):
        return np.concatenate(self.blocks[-last_ticks:])

    def sounding(self):
        return {name_of(voice) for voice in self.voices[-1]}

    def starts(self, name=None):
        """Each voice so far, as it was in its first tick."""
        first = {}
        for voice in (voice for voices in self.voices for voice in voices):
            first.setdefault(voice.id, voice)
        return [voice for voice in first.values() if name in (None, name_of(voice))]

    def names(self):
        return {name_of(voice) for voice in self.starts()}


def name_of(voice):
    return voice.sample.stock or voice.sample.name.partition(".")[0]


def listen(*on_start, events=""):
    return Listening(game_from_text(scenario_text(*on_start, events=events)))


def play_sound(ref, volume=1.0):
    return f'PlaySound((sound: "{ref}", route: Interface, volume: Some({volume})))'


def first_tick(*actions):
    return f"(name: OnUpdate, once: true, actions: [{', '.join(actions)}])"


def rms(samples):
    return np.sqrt(np.mean(np.square(samples), axis=0))
