"""Checks that each station starts at rest, or on a circular orbit if it is in a well."""

from math import sqrt

from components.pull import FADE_FROM, well_size
from components.vec import TINY, dot, length, sub
from content.defs.actions import SpawnScenarioObject
from content.defs.objects import Anchor, Asteroid, Planet
from content.defs.stations import StationObject
from content.errors import quote
from content.lint.report import Report
from content.lint.script import ScriptIndex

WITHIN_SHARE = 0.05


def check_station_orbits(report: Report, script: ScriptIndex) -> None:
    spawns = script.all(SpawnScenarioObject)
    sources = [spawn for spawn in spawns if getattr(spawn.kind, "mass", None)]
    bodies: list[Planet | Anchor | Asteroid] = [
        *script.all(Planet),
        *script.all(Anchor),
        *script.all(Asteroid),
    ]
    # Where a scattered or generated well lies, and how far a rock's reaches, is known only in play.
    if script.scenario.generated or sum(bool(body.mass) for body in bodies) > len(sources):
        return
    if any(isinstance(source.kind, Asteroid) for source in sources):
        return
    for spawn in spawns:
        if isinstance(spawn.kind, StationObject):
            _check_orbit(report, spawn, spawn.kind, sources)


def _check_orbit(
    report: Report, spawn: SpawnScenarioObject, station: StationObject, sources: list[SpawnScenarioObject]
) -> None:
    velocity, at = station.initial_velocity, station.where("initial_velocity")
    wells = []
    for source in sources:
        body, out = source.kind, sub(spawn.base.position, source.base.position)
        assert isinstance(body, Planet | Anchor)
        mu, reach_m = well_size(
            body.mass, body.surface_radius_m if isinstance(body, Planet) else body.body_radius
        )
        if mu and TINY < (range_m := length(out)) < reach_m:
            wells.append((mu / (range_m * range_m), range_m, reach_m, out, source.base.id))
    if not wells:
        if any(velocity):
            report.error("station-orbit", at, "a station outside every well must start at rest")
        return
    pull, range_m, reach_m, out, id = max(wells)
    orbit_mps, speed_mps = sqrt(pull * range_m), length(velocity)
    # Where the pull fades, an orbit is slower than this.
    least_mps = 0.0 if range_m > FADE_FROM * reach_m else (1.0 - WITHIN_SHARE) * orbit_mps
    climbs = abs(dot(velocity, out)) / range_m > WITHIN_SHARE * orbit_mps
    if climbs or not least_mps <= speed_mps <= (1.0 + WITHIN_SHARE) * orbit_mps:
        message = f"a station in the well of {quote(id)} must start on a circular orbit"
        report.error(
            "station-orbit", at, message, f"give it {orbit_mps:.1f} m/s, square to the line between them"
        )
