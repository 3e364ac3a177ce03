"""The cost of a tick beside a station, and docked at it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from systems.flight.mooring import moor
from tools.perf.ticks import CRUISE_TICKS, run, start

SCENE = """[Scenario((id: "station", name: "", description: "", cubemap: "base/textures/cubemap.png",
  events: [
  (name: OnStart, actions: [
    SpawnScenarioObject((
      base: (id: "station", name: "", position: (0, 0, 0), rotation: (0, 0, 0, 1)),
      kind: Station((design: Prototype("%s"), allegiance: Neutral)),
    )),
    SpawnScenarioObject((
      base: (id: "player", name: "", position: (0, 900, 0), rotation: (0, 0, 0, 1)),
      kind: Spaceship((design: Prototype(id: "light_freighter"), controller: Player(()))),
    )),
  ]),
]))]"""


def near_station_s(station: str, *, docked: bool) -> float:
    """Ten seconds at its port. Unless `docked`, the ship lies there free, and is tested for contact."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "station.content.ron")
        file.write_text(SCENE % station)
        game = start(file)
    assert moor(game.sim, game.sim.find("player"), game.sim.find("station"))
    return run(game, CRUISE_TICKS, press=[] if docked else ["flight.dock"])
