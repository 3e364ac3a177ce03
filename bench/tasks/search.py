"""Search: find drifting lifeboats in fog, from a log and unlabelled bearings, and keep off pickets."""

from math import atan2, degrees, hypot

from bench.pilots import search
from bench.pilots.pilot import Pilot
from bench.tasks.hulls import STURDY_HP, design, launch, quick_bridge
from bench.tasks.scene import Scene, coordinates, holds, radio, setting, ship, spawning, vector
from bench.tasks.space import Draws, Track, miss_m
from bench.tasks.task import Task
from components.sensors import RANGE_PER_SIGNATURE
from components.vec import ZERO, add, along, scale, sub
from engine.protocol.units import TICKS_PER_S

BOATS = range(1, 7)
POSTS = {"post_1": (0, 1500, -8000), "post_2": (7000, -2500, 4000), "post_3": (-7000, 500, 4000)}
FIELD_M = (5000.0, 2000.0)
"""The radius and half height of the disc in which each boat is, half way through."""
LIMIT_S, SWEEP_S = 200, 4
WORTH, WORTHLESS_S, SIGHTING_SHARE = 100, 300, 0.25
REACH_M = 150
DRIVE_MPS2 = 70.0
PICKET_M, PICKET_FINE, PICKET_EVERY_S = 1200, 8, 0.5
PICKET_MPS = (20.0, 50.0)


def _track(draws: Draws, speeds_mps: tuple[float, float], clear_m: float) -> Track:
    """A straight drift through the field that never comes near the player's start."""
    while True:
        x, y, z = scale(draws.bearing(180.0, 20.0), draws.between(*speeds_mps))
        velocity = (float(round(x)), float(round(y)), float(round(z)))
        track = Track(along(draws.point(*FIELD_M), velocity, -LIMIT_S / 2), velocity)
        if miss_m(ZERO, track.start, track.at(LIMIT_S)) > clear_m:
            return track


def _error(draws: Draws) -> float:
    """Nearly normal, with a standard deviation of 1."""
    return sum(draws.between(-1.0, 1.0) for _ in range(3))


class Search(Task):
    summary = "Find six lifeboats in fog, from bearings that do not say whose they are."
    default_level = "20"

    def lay_out(self, scene: Scene) -> None:
        scene.fog = True
        scene.allow(LIMIT_S * TICKS_PER_S, 100)
        scene.items += [
            launch("search_launch", DRIVE_MPS2),
            design("search_boat", "Lifeboat", [quick_bridge(ZERO, STURDY_HP)]),
        ]
        scene.at_start(spawning("player", "Candidate", ZERO, ship("search_launch", "Player(())")))
        scene.lose_ship("player", "your ship is disabled or destroyed", "Your ship is lost.")
        scene.at_start(setting("score", "0"), setting("fines", "0"))
        figures: dict[str, float] = {
            "sight_m": round(1 / self.ramp(1 / 1200, 1 / 330), -1),
            "reach_m": REACH_M,
            "log_error_m": round(self.ramp(300, 2500), -1),
            "most_drift_mps": round(self.ramp(0, 62)),
            "bearing_error_deg": round(self.ramp(0.3, 3.0), 1),
            "heard_share": round(self.ramp(1.0, 0.68), 2),
            "false_bearings": round(self.ramp(0, 5)),
            "picket_m": PICKET_M,
            "picket_fine": PICKET_FINE,
        }
        tracks = [self._boat(scene, number, figures) for number in BOATS]
        for sweep in range(LIMIT_S // SWEEP_S - 1):
            self._sweep(scene, sweep, tracks, figures)
        self._pickets(scene)
        for post, place in POSTS.items():
            scene.beacon(post, place, 0.0)
            figures |= coordinates(place, post + "_{}_m")
        scene.objective(
            "rescue",
            f"Come within {REACH_M} m of each of {len(BOATS)} drifting lifeboats, which you sense only from "
            f"{figures['sight_m']:.0f} m. Keep {PICKET_M} m from the pickets. "
            "Read the manual's page `search`.",
            "player",
            figures,
            {"now_s": "elapsed", "fines": "fines", **{f"boat_{n}": f"state_{n}" for n in BOATS}},
        )
        scene.points("score - fines", "Each boat pays the more the sooner you sight it and reach it.")
        reached = " and ".join(f"state_{number} == 'reached'" for number in BOATS)
        scene.win_when(reached, "All are aboard.", "rescue")

    def reference(self, pilot: Pilot) -> str:
        return search.fly(pilot)

    def naive(self, pilot: Pilot) -> str:
        return search.fly_naively(pilot)

    def _boat(self, scene: Scene, number: int, figures: dict[str, float]) -> Track:
        draws, id, state = scene.draws, f"boat_{number}", f"state_{number}"
        sight_m, most_mps = figures["sight_m"], figures["most_drift_mps"]
        track = _track(draws, (0.5 * most_mps, most_mps), sight_m + 300.0)
        fields = (
            f"initial_velocity: {vector(track.velocity)}",
            f"lock_signature: {sight_m / RANGE_PER_SIGNATURE:.3f}",
        )
        error_m = figures["log_error_m"]
        logged = add(
            track.start, (error_m * _error(draws), 0.5 * error_m * _error(draws), error_m * _error(draws))
        )
        scene.at_start(
            spawning(id, f"Lifeboat {number}", track.start, ship("search_boat", "None", *fields)),
            setting(state, "'lost'"),
            radio(
                "Log", "Boat {boat} was put at {x_m}, {y_m}, {z_m}.", {"boat": number, **coordinates(logged)}
            ),
        )
        worth = f"{WORTH} * (1 - elapsed / {WORTHLESS_S})"
        scene.when(
            f"distance(player, {id}) < {sight_m:.0f}",
            setting(state, "'sighted'"),
            setting("score", f"score + {SIGHTING_SHARE} * {worth}"),
            f'ObjectiveMarkerAttach((target_id: "{id}", label: "BOAT {number}"))',
        )
        scene.when(
            f"{state} == 'sighted' and distance(player, {id}) < {REACH_M}",
            setting(state, "'reached'"),
            setting("score", f"score + {1.0 - SIGHTING_SHARE} * {worth}"),
            f'DespawnScenarioObject((id: "{id}"))',
        )
        return track

    def _sweep(self, scene: Scene, sweep: int, tracks: list[Track], figures: dict[str, float]) -> None:
        """One post's bearings, in the order of their azimuths. A boat falls silent once it is sighted."""
        draws, at_s = scene.draws, SWEEP_S * (sweep + 1)
        post, place = list(POSTS.items())[sweep % len(POSTS)]
        sources = [
            (track.at(at_s), f"state_{number} == 'lost'")
            for number, track in zip(BOATS, tracks, strict=True)
            if draws.between(0.0, 1.0) < figures["heard_share"]
        ]
        sources += [(draws.point(*FIELD_M), "true") for _ in range(round(figures["false_bearings"]))]
        bearings = []
        for source, heard in sources:
            (x, y, z), error_deg = sub(source, place), figures["bearing_error_deg"]
            azimuth = round((degrees(atan2(x, -z)) + error_deg * _error(draws) + 180.0) % 360.0 - 180.0, 1)
            bearings.append(
                (azimuth, round(degrees(atan2(y, hypot(x, z))) + error_deg * _error(draws), 1), heard)
            )
        timer = scene.timer(at_s, f"sweep_{sweep}")
        for azimuth, elevation, heard in sorted(bearings):
            told = {"at_s": at_s, "azimuth_deg": azimuth, "elevation_deg": elevation}
            line = radio(post, "Bearing {azimuth_deg}, {elevation_deg}.", told)
            scene.on("OnTimerEnd", [timer, holds(heard)], line)

    def _pickets(self, scene: Scene) -> None:
        ids = [f"picket_{number}" for number in range(1, round(self.ramp(0, 6.4)) + 1)]
        for id in ids:
            track = _track(scene.draws, PICKET_MPS, PICKET_M + 300.0)
            fields = (
                "allegiance: Enemy",
                f"initial_velocity: {vector(track.velocity)}",
                "lock_signature: 2000",
            )
            scene.at_start(spawning(id, "Picket", track.start, ship("search_picket", "None", *fields)))
        if ids:
            scene.items.append(launch("search_picket", DRIVE_MPS2, "armoured"))
            again = f'TimerStart((key: "watch", seconds: {PICKET_EVERY_S}))'
            ranges = ", ".join(f"otherwise(distance(player, {id}), {PICKET_M})" for id in ids)
            nearest = f"min({PICKET_M}, {ranges})"
            fine = setting("fines", f"fines + if({nearest} < {PICKET_M}, {PICKET_FINE * PICKET_EVERY_S}, 0)")
            scene.on("OnTimerEnd", [scene.timer(PICKET_EVERY_S, "watch")], fine, again)
