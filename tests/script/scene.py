"""Writes small scripts as real content, a handler to a line, and plays them through `CoreGame`."""

import tempfile
from pathlib import Path

from components.mission import Mission, Story
from components.script import Script
from components.ship import Hull
from content.catalog import load_catalog
from engine.core.game import CoreGame
from engine.core.inputs import KeyTap
from engine.screens.entry import screens_of
from systems.physics.damage import wound
from tests import support
from tests.support import ORIGIN, PLAIN, Play


def on(event, *actions, filters="", once=False):
    listed = ", ".join(filter(None, actions))
    return f"(name: {event}, once: {str(once).lower()}, filters: [{filters}], actions: [{listed}]),\n"


def start(*actions):
    return on("OnStart", *actions)


def when(condition):
    return f'Expression("{condition}")'


def put(key, expression):
    return f'VariableSet((key: "{key}", expression: "{expression}"))'


def count(key):
    return put(key, f"{key} + 1")


def timer(key, seconds):
    return f'TimerStart((key: "{key}", seconds: "{seconds}"))'


def log(text):
    """Leaves a mark that `Scene.logged` reads back."""
    return f'NarrativeCue((speaker: "log", text: "{text}"))'


def ship(id, at=ORIGIN, design="block_cutter", pilot="None", rotation=PLAIN, extra=""):
    return support.ship(id, design, at, rotation, pilot, extra)


def beacon(id, at=ORIGIN, extra=""):
    return support.beacon(id, at, extra)


def rock(id, at=ORIGIN, radius=10):
    return support.rock(id, radius, at)


def planet(id, at, radius=600, mass=40000):
    return support.planet(id, radius, at, mass)


def area(id, at=ORIGIN, radius=300):
    return f'CreateScenarioArea((id: "{id}", name: "A", position: {at}, rotation: {PLAIN}, radius: {radius}))'


def scenario(id, *handlers, watches=""):
    head = (
        f'id: "{id}", name: "T", description: "", cubemap: "base/textures/cubemap.png", watches: [{watches}]'
    )
    return f"Scenario(({head}, events: [\n{''.join(handlers)}])),"


class Scene(Play):
    """It starts without lint, so that what the runner does with a mistake is tested too."""

    def __init__(self, *handlers, watches="", others="", trace=None):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "test.content.ron")
            path.write_text(f"[{scenario('test', *handlers, watches=watches)}{others}]")
            game = CoreGame(load_catalog(path, installed=False), screens=screens_of)
        game.sim.trace = trace
        game.start("test")
        super().__init__(game)

    @classmethod
    def over(cls, game):
        scene = cls.__new__(cls)
        Play.__init__(scene, game)
        return scene

    def __getitem__(self, name):
        return self.variables[name]

    @property
    def variables(self):
        return self.sim.one(Script).variables

    @property
    def mission(self):
        return self.sim.one(Mission)

    @property
    def story(self):
        return self.sim.of_seat(0, Story)

    @property
    def logged(self):
        return [line.text for line in self.story.comms]

    @property
    def hash(self):
        return self.game.state_hash

    def exists(self, id):
        return bool(self.sim.find(id))

    def has(self, id, kind):
        return self.sim.get(self.sim.find(id), kind) is not None

    def decoded(self):
        """Another game, made from this one's saved state alone."""
        return Scene.over(CoreGame.decode(self.sim.catalog, self.game.encode(), screens=screens_of))

    def run_to(self, tick):
        return self.run(tick - self.tick)

    def wait_for(self, text, most_ticks=2000):
        self.until(lambda: text in self.logged, most_ticks)
        return self

    def key(self, name):
        self.pending.append(KeyTap(name))
        return self

    def destroy(self, id, section=None):
        """Deals lethal damage to one section, or to all of them."""
        hull = self.of(id, Hull)
        for part, placed in enumerate(self.sim.blueprint(hull.design).design.sections):
            if section in (None, placed.id) and hull.hp[part]:
                wound(self.sim, self.sim.find(id), hull, part, hull.hp[part])
