"""Builds small scenarios as real content, and plays them through the production wiring."""

import json
import tempfile
from pathlib import Path

from components.body import Body, Free
from components.flight import Helm
from components.ship import Hull
from components.trig import turn_between
from components.vec import FORWARD, add, arc, compose, cross, rotate, scale, sub, unit, unrotate
from components.weapons import Rounds
from content.catalog import load_catalog
from content.lint import check_start
from engine.core.game import CoreGame
from engine.core.inputs import Aim, Button
from engine.core.snapshot import snapshot
from engine.screens.entry import screens_of
from systems.combat.rounds import launch_round, round_figures
from systems.physics.bodies import angular_momentum
from systems.physics.damage import wound

ORIGIN = (0.0, 0.0, 0.0)
PLAIN = (0.0, 0.0, 0.0, 1.0)
ABOUT_FACE = (0.0, 1.0, 0.0, 0.0)
DRIVE, STANCE, RADAR = "flight.main_drive", "targeting.combat_stance", "targeting.radar_hold"
GUNSHIP_PDCS = [
    f"pdc_{place}_{side}" for place in ("forward", "aft", "ventral") for side in ("port", "starboard")
]


def spawn(id, kind, at=ORIGIN, rotation=PLAIN):
    base = f'(id: "{id}", name: "{id}", position: {at}, rotation: {rotation})'
    return f"SpawnScenarioObject((base: {base}, kind: {kind}))"


def ship(id, design="block_gunship", at=ORIGIN, rotation=PLAIN, controller="None", extra=""):
    """`design` is a catalog id or the text that `inline` gives."""
    source = design if design.startswith("Inline") else f'Prototype(id: "{design}")'
    return spawn(id, f"Spaceship((design: {source}, controller: {controller}, {extra}))", at, rotation)


def player(design="block_gunship", at=ORIGIN, rotation=PLAIN, extra=""):
    return ship("player", design, at, rotation, "Player(())", extra)


def section(id, prototype, at, rotation=PLAIN, patch="()"):
    source = f'Prototype(id: "{prototype}_section", patch: {patch})'
    return f'(id: "{id}", position: {at}, rotation: {rotation}, source: {source})'


def inline(*sections, extra=""):
    return f"Inline((sections: [{', '.join(sections)}], {extra}))"


def block(width, height, depth, prototype="reinforced_hull", extra="integrity: (collapse_threshold: 0.0)"):
    """A bare box of hull cells, centred in X and Y, whose near face is cell Z = 0. Ids are `x_y_depth`."""
    cells = [
        section(f"{x}_{y}_{z}", prototype, (x - (width - 1) / 2, y - (height - 1) / 2, -z))
        for z in range(depth)
        for y in range(height)
        for x in range(width)
    ]
    return inline(*cells, extra=extra)


def rock(id, radius, at, extra=""):
    return spawn(
        id, f'Asteroid((radius: {radius}, kind: "rock", texture: "base/textures/asteroid.png", {extra}))', at
    )


def planet(id, radius, at, mass=40000.0):
    return spawn(id, f"Planet((radius: {radius}, planet_type: BarrenRock, seed: 1, mass: {mass}))", at)


def beacon(id, at, extra=""):
    colour = "Srgba((red: 1.0, green: 1.0, blue: 1.0, alpha: 1.0))"
    return spawn(id, f'Beacon((label: "{id}", radius: 20.0, color: {colour}, {extra}))', at)


def scenario_text(*on_start, events=""):
    start = f"(name: OnStart, actions: [{', '.join(on_start)}])"
    head = 'id: "test", name: "Test", description: "", cubemap: "base/textures/cubemap.png"'
    return f"[Scenario(({head}, events: [{start}, {events}]))]"


def game_from_file(path, seed=7):
    catalog = load_catalog(Path(path), installed=False)
    check_start(catalog, catalog.default_scenario.id)
    game = CoreGame(catalog, seed, screens=screens_of)
    game.start(catalog.default_scenario.id)
    return game


def game_from_text(text, seed=7):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "test.content.ron")
        path.write_text(text)
        return game_from_file(path, seed)


def base_game(scenario_id, seed=7):
    game = CoreGame(load_catalog(installed=False), seed, screens=screens_of)
    game.start(scenario_id)
    return game


def scene(*on_start, events="", seed=7):
    return Play(game_from_text(scenario_text(*on_start, events=events), seed))


class Play:
    """A game, and a pilot's hands. Inputs wait for the next tick that is run."""

    def __init__(self, game):
        self.game = game
        self.pending = []
        self.events = []
        self.signals = []
        queue_signal = game.sim.signal
        game.sim.signal = lambda name, **payload: (
            self.signals.append((name, payload)),
            queue_signal(name, **payload),
        )

    @property
    def sim(self):
        return self.game.sim

    @property
    def tick(self):
        return self.game.tick

    def of(self, id, kind=Body):
        return self.sim.of(self.sim.find(id), kind)

    def heard(self, name):
        """The `id` of each scenario event of this name so far."""
        return [payload.get("id") for heard, payload in self.signals if heard == name]

    def snapshot(self, lean=True):
        return json.loads(snapshot(self.game, lean=lean))

    def seen(self, id="player"):
        """A ship as the snapshot has it, or None."""
        return next((each for each in self.snapshot()["ships"] if each["id"] == id), None)

    def run(self, ticks=1):
        for _ in range(ticks):
            inputs, self.pending = self.pending, []
            replies = self.game.step(inputs)
            assert not any(replies), replies
            self.events += self.game.sim.events
        return self

    def until(self, done, most_ticks):
        """Runs until `done()`, and says how many ticks that took."""
        for ticks in range(most_ticks + 1):
            if done():
                return ticks
            self.run()
        raise AssertionError(f"not done within {most_ticks} ticks")

    def press(self, *wires):
        self.pending += [Button(wire) for wire in wires]
        return self

    def release(self, *wires):
        self.pending += [Button(wire, down=False) for wire in wires]
        return self

    def tap(self, *wires):
        return self.press(*wires).run().release(*wires).run()

    def aim(self, x, y, ticks=1, wire="camera.camera_rotate"):
        for _ in range(ticks):
            self.pending.append(Aim(wire, (float(x), float(y))))
            self.run()
        return self

    def look_at(self, id):
        """Swings the aim, or the look direction when that is apart, onto an object."""
        helm = self.of("player", Helm)
        look = helm.look or helm.aim
        toward = unit(sub(self.of(id).position, self.of("player").position))
        pitch, yaw, _ = unrotate(look, turn_between(look, compose(arc(rotate(look, FORWARD), toward), look)))
        return self.aim(-1500.0 * yaw, -1500.0 * pitch)

    def lock(self, id, combat=False):
        """Locks with the stance or free look held, so that the hull does not turn."""
        holding = STANCE if combat else "camera.free_look"
        self.press(holding).run().look_at(id).press(RADAR)
        slot = "combat_lock" if combat else "travel_lock"
        self.until(lambda: self.seen()[slot] == id, 200)
        self.release(RADAR, *([] if combat else [holding]))
        return self.run()

    def fire(self, *sections):
        return self.press(*(f"section.{each}" for each in sections))


def part_of(play, id, section_id):
    sections = play.sim.blueprint(play.of(id, Hull).design).design.sections
    return [each.id for each in sections].index(section_id)


def destroy(play, id, *section_ids):
    """Shoots sections away, and runs the tick in which the hull answers."""
    hull = play.of(id, Hull)
    for part in [part_of(play, id, each) for each in section_ids]:
        wound(play.sim, play.sim.find(id), hull, part, hull.hp[part])
    return play.run()


def momentum(play):
    """Of every free body: linear, and angular about the origin."""
    linear = angular = ORIGIN
    for _, body, _ in play.sim.query(Body, Free):
        own = scale(body.velocity, body.mass)
        linear = add(linear, own)
        angular = add(angular, add(cross(body.position, own), angular_momentum(body)))
    return linear, angular


def loose_round(play, position, velocity, lifetime_s, *damage, owner=0):
    """Puts a round in flight that no gun fired. `damage` is its kind, amount, and a slug's power and rake."""
    launch_round(
        play.sim.one(Rounds),
        position,
        velocity,
        round_figures(play.sim.one(Rounds), owner, None, lifetime_s, *damage),
    )
