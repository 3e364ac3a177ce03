"""A lean snapshot's sections are printed from what earlier ones printed."""

import msgspec

from components.ship import Hull
from engine import Game
from engine.core.snapshot import snapshot
from systems.seats import Seat


def test_lean_sections_are_the_full_ones_without_plates_whatever_befalls_a_hull():
    game = Game("hunt")
    sim = game.core.sim
    hull = sim.of(Seat(sim, 0).ship, Hull)
    built = sim.blueprint(hull.design).design.sections
    seen = []

    def look():
        lean, full = (msgspec.json.decode(snapshot(game.core, lean=lean))["ships"] for lean in (True, False))
        for short, long in zip(lean, full, strict=True):
            assert short["sections"] == [section | {"fixtures": []} for section in long["sections"]]
        seen.append(msgspec.json.encode([ship["sections"] for ship in lean]))
        return [part["id"] for ship in lean for part in ship["sections"] if part["weapon"]]

    armed = look()
    gun = next(part for part, section in enumerate(built) if section.id in armed)
    game.press("targeting.combat_stance")
    game.step(2)
    game.press(f"section.{built[gun].id}")
    game.step(2)
    look()
    for hp in (1.0, 0.0):
        hull.hp[gun] = hp
        look()
    hull.collapse_tick = game.tick
    look()
    assert len(set(seen)) == 5
