"""Siege: ever stronger waves of drones, too few shots for them, and salvage that has to be fetched."""

from typing import NamedTuple

import numpy as np

from bench.pilots import siege
from bench.pilots.falling import falls, squares
from bench.pilots.pilot import Pilot
from bench.pilots.world import Array
from bench.tasks.hulls import PUSH_PER_MAGNITUDE, design, quick_bridge, section
from bench.tasks.scene import Scene, about, holds, number, quoted, radio, setting, ship, spawning, vector
from bench.tasks.space import Draws, aiming
from bench.tasks.task import Task
from components.items import HULL_PLATE, PDC_ROUND, TORPEDO
from components.pull import MU_PER_MASS
from components.vec import FORWARD, ZERO, Vec, along, length, scale, unit
from engine.protocol.units import TICKS_PER_S

WAVES, WAVE_S, FUSE_S = 8, 26, 22
KNOTS_S = (8.0, 20.0)
"""When in a wave the paths of its flights cross."""
KNOT_M = (900.0, 1700.0)
KNOT_RADIUS_M, DRONE_GAP_M, STRANGER_GAP_M = 40.0, 34.0, 110.0
KNOT_TRIES = 30
STEP_S, STEPS, LEG_STEPS = 0.25, 90, 8
"""A path has a place for each step until its drone leaves. A crate's place is found along legs of it."""
POST_GAP_M = 250.0
PULL_M, CORE_M = 20_000, 10
"""A well pulls evenly out to `CORE_M` above its surface, so the post's has a surface this far off."""
BLAST_HP = 600
GUN_M, ROUND_HP = 1500, 10
DRIVE_MPS2, MASS = 80.0, 13.25
HOLD_KG = 900
KILOGRAMS = {TORPEDO: 150.0, PDC_ROUND: 0.2, HULL_PLATE: 10.0}
CRATES = {TORPEDO: 2, PDC_ROUND: 25, HULL_PLATE: 12}
CRATE_M, CRATE_S = 200, 30
CRATE_COLOUR = "Srgba((red: 1, green: 0.8, blue: 0.2, alpha: 1))"
SECTION_HP, HOLD_HP = 300, 2000
IN_TIME = holds("elapsed < fire_at_s")
KEYS = '"bay": [Keyboard(Digit1)], "gun_top": [Keyboard(KeyU)], "gun_belly": [Keyboard(KeyJ)]'


class Drone(NamedTuple):
    path: Array
    """From the start of its wave."""
    velocity: Vec
    cargo: str | None = None
    """What the radio says that it carries."""
    is_decoy: bool = False

    @property
    def start(self) -> Vec:
        x, y, z = self.path[0].tolist()
        return x, y, z


def _warden(blast_m: float, drive_mps2: float) -> str:
    cells = ((x, 0, z) for x in (-1, 0, 1) for z in (-1, 0, 1))
    gun = (
        f"Turret((muzzle_speed: 2000, projectile_lifetime: {GUN_M / 2000}, bullet_damage: {ROUND_HP / 2}, "
        'muzzles: {"main": (fire_rate: 10)}, '
        "ammunition: Limited(20), reload: Batch((delay: 0.5, amount: 20))))"
    )
    bay = (
        f"Torpedo((spawner_speed: 20, blast_radius: {blast_m:.0f}, blast_damage: {BLAST_HP}, "
        "projectile_lifetime: 15, ammunition: Limited(1), reload: Batch((delay: 1, amount: 1))))"
    )
    magnitude = drive_mps2 * MASS / PUSH_PER_MAGNITUDE
    sections = [
        quick_bridge((0, 1, 1), SECTION_HP),
        section("bay", "dart_torpedo", (0, 0, -2.5), hp=SECTION_HP, kind=bay),
        section("gun_top", "pdc_kinetic_turret", (0, 0.75, -1), hp=SECTION_HP, kind=gun),
        section("gun_belly", "pdc_kinetic_turret", (0, -0.75, -1), (0, 0, 1, 0), hp=SECTION_HP, kind=gun),
        section("drive", "basic_thruster", (0, 0, 2), magnitude=magnitude, hp=SECTION_HP),
        *(section(f"hold_{number}", "cargo_hull", cell, hp=HOLD_HP) for number, cell in enumerate(cells)),
    ]
    return design("siege_warden", "Warden", sections)


def _is_clear(path: Array, others: list[Drone], gap_m: float) -> bool:
    if not others:
        return True
    apart = np.array([other.path for other in others]) - path
    starts, steps = apart[:, :-1], np.diff(apart, axis=1)
    x, y, z = np.moveaxis(starts * steps, -1, 0)
    shares = (-(x + y + z) / (squares(steps) + 1e-9)).clip(0.0, 1.0)
    return bool(squares(starts + shares[..., None] * steps).min() > gap_m * gap_m)


class Siege(Task):
    summary = "Beat off wave after wave with too few shots, and live on what you salvage."
    default_level = "20"
    winnable = False

    def lay_out(self, scene: Scene) -> None:
        scene.allow(WAVES * WAVE_S * TICKS_PER_S, 100)
        blast_m, hit_hp = round(1 / self.ramp(1 / 450, 1 / 140), -1), round(self.ramp(15, 65))
        stores = {TORPEDO: round(self.ramp(4, 2.6)), PDC_ROUND: round(self.ramp(600, -150)), HULL_PLATE: 5}
        hold = ", ".join(f"{item}: {number}" for item, number in stores.items() if number > 0)
        fields = f"inventory: {{{hold}}}", "capabilities: (point_defense_enabled: false)"
        scene.items.append(_warden(blast_m, DRIVE_MPS2 + self.pull_mps2))
        scene.at_start(
            spawning(
                "player",
                "Candidate",
                ZERO,
                ship("siege_warden", f"Player((input_mapping: {{{KEYS}}}))", *fields),
            ),
            setting("score", "0"),
        )
        scene.lose_ship("player", "your ship is disabled or destroyed", "Your ship is lost.")
        scene.beacon("post", ZERO, 0.0)
        if self.pull_mps2:
            mass = self.pull_mps2 * (PULL_M + CORE_M) * (PULL_M + CORE_M) / MU_PER_MASS
            well = f"Anchor((body_radius: {PULL_M}, mass: {mass:.0f}))"
            scene.at_start(spawning("well", "Post's pull", ZERO, well))
        for wave in range(1, WAVES + 1):
            self._wave(scene, wave, hit_hp)
        figures = {
            "blast_m": blast_m,
            "blast_hp": BLAST_HP,
            "gun_m": GUN_M,
            "round_hp": ROUND_HP,
            "hit_hp": hit_hp,
        }
        figures |= {"crate_m": CRATE_M, "crate_s": CRATE_S, "wave_s": WAVE_S, "waves": WAVES}
        figures |= {"decoys": self.decoys, "pull_mps2": self.pull_mps2}
        scene.objective(
            "hold",
            f"Destroy the drones of each wave within {FUSE_S} s, before they fire on you. "
            "Ammunition and hull plates come only from the crates that they drop. "
            "Read the manual's page `siege`.",
            "player",
            figures | {f"crate_{item}": number for item, number in CRATES.items()},
            {"wave": "wave", "now_s": "elapsed", "fire_at_s": "fire_at_s"},
        )
        scene.points("score", "A drone pays the number of its wave, unless it is a decoy.")

    def reference(self, pilot: Pilot) -> str:
        return siege.fly(pilot)

    def naive(self, pilot: Pilot) -> str:
        return siege.fly_naively(pilot)

    @property
    def decoys(self) -> int:
        return 2 * max(round(self.ramp(-2.8, 19.0)), 0)

    @property
    def pull_mps2(self) -> int:
        return max(round(self.ramp(-8.0, 24.0)), 0)

    def _drones(self, draws: Draws, wave: int) -> list[Drone]:
        """Three flights, each of which passes through one place at one moment, a stray, and the decoys."""
        drones, loads = list[Drone](), [TORPEDO, TORPEDO]
        loads.insert(draws.whole(0, 2), PDC_ROUND)
        sizes = [3 + (wave + flight > 5) for flight in range(3)]
        for flight, (load, size) in enumerate(zip(loads, sizes, strict=True)):
            leader, *rest = self._knot(draws, drones, (flight + draws.between(0.2, 0.8)) / 3.0, size, 0)
            drones += [leader._replace(cargo=load), *rest]
        [stray] = self._knot(draws, drones, draws.between(0.0, 1.0), 1, 0)
        drones.append(stray._replace(cargo=HULL_PLATE))
        total = len(drones) + self.decoys
        while size := min(draws.one_of(sizes), total - len(drones)):
            false = self._knot(draws, drones, draws.between(0.0, 1.0), min(size, 2), max(size - 2, 0))
            claimant, claim = draws.whole(0, size - 1), draws.one_of(loads)
            for index, each in enumerate(false):
                drones.append(each._replace(cargo=claim if index == claimant else None, is_decoy=True))
        # Their numbers must not tell which fly together.
        return sorted(drones, key=lambda drone: length(drone.start))

    def _knot(self, draws: Draws, strangers: list[Drone], share: float, size: int, wide: int) -> list[Drone]:
        """So many that meet at this share of the way through `KNOTS_S`, and so many that just miss them."""
        (early_s, late_s), miss_m = KNOTS_S, 1 / self.ramp(1 / 900, 1 / 160)
        step = round((early_s + share * (late_s - early_s)) / STEP_S)
        # A stranger may be passing just there, just then, so a place is given only so many tries.
        while True:
            knot = scale(draws.bearing(180.0, 35.0), draws.between(*KNOT_M))
            met = self._meeting(draws, strangers, knot, step, size)
            missed = self._meeting(draws, strangers + met, along(knot, draws.bearing(), miss_m), step, wide)
            if len(met + missed) == size + wide:
                return met + missed

    def _meeting(self, draws: Draws, strangers: list[Drone], knot: Vec, step: int, size: int) -> list[Drone]:
        """Up to so many drones that are at a knot at one step, and keep clear of the strangers."""
        drones, fastest_mps, tries = list[Drone](), self.ramp(40.0, 290.0), range(KNOT_TRIES)
        if not size:
            return drones
        places = np.array([along(knot, draws.bearing(), KNOT_RADIUS_M) for _ in tries])
        velocities = np.array([scale(draws.bearing(180.0, 40.0), draws.between(0.5, 1.0)) for _ in tries])
        before, earlier = falls(places, fastest_mps * velocities, self.pull_mps2, -STEP_S, step)
        after, _ = falls(places, fastest_mps * velocities, self.pull_mps2, STEP_S, STEPS - step)
        paths = np.vstack([before[:0:-1], after]).swapaxes(0, 1)
        for path, (x, y, z) in zip(paths, earlier[-1].tolist(), strict=True):
            if (
                len(drones) < size
                and squares(path).min() > POST_GAP_M * POST_GAP_M
                and _is_clear(path, strangers, STRANGER_GAP_M)
                and _is_clear(path, drones, DRONE_GAP_M)
            ):
                drones.append(Drone(path, (x, y, z)))
        return drones

    def _wave(self, scene: Scene, wave: int, hit_hp: int) -> None:
        start_s, hull = WAVE_S * (wave - 1), f"siege_drone_{wave}"
        bay = f"Torpedo((blast_radius: 100, blast_damage: {hit_hp}, projectile_lifetime: 15))"
        sections = [section("bay", "dart_torpedo", ZERO, hp=50 + 10 * wave, kind=bay)]
        scene.items.append(design(hull, "Drone", sections, "integrity: (collapse_threshold: 0), "))
        drones = {f"drone_{wave}_{n}": each for n, each in enumerate(self._drones(scene.draws, wave), 1)}
        arrivals = [setting("wave", str(wave)), setting("fire_at_s", str(start_s + FUSE_S))]
        for id, drone in drones.items():
            kind = ship(hull, "None", "allegiance: Enemy", f"initial_velocity: {vector(drone.velocity)}")
            arrivals.append(spawning(id, "Drone", drone.start, kind, aiming(FORWARD, unit(drone.velocity))))
        cargoes = {id: drone.cargo for id, drone in drones.items() if drone.cargo}
        words = ", ".join(f"{id} has {cargo}" for id, cargo in cargoes.items())
        manifest = {id: f"'{cargo}'" for id, cargo in cargoes.items()}
        scene.after(start_s, *arrivals, radio("Post", f"Wave {wave}: {words}.", manifest))
        firing = scene.timer(start_s + FUSE_S, f"fire_{wave}")
        leaving = scene.timer(start_s + FUSE_S + 0.5, f"leave_{wave}")
        for id, drone in drones.items():
            is_left = holds(f"otherwise(health({id}), 0) > 0")
            scene.on("OnTimerEnd", [leaving, is_left], f'DespawnScenarioObject((id: "{id}"))')
            if not drone.is_decoy:
                drop = self._crate(scene, id.replace("drone", "crate"), drone, start_s)
                scene.on("OnDefeated", [about(id), IN_TIME], setting("score", "score + wave"), *drop)
                fire = f'ForceTorpedoFire((ship: "{id}", section: "bay", target: "player"))'
                scene.on("OnTimerEnd", [firing, is_left], fire)

    def _crate(self, scene: Scene, id: str, drone: Drone, start_s: int) -> list[str]:
        """Sets the rules of a drone's crate, and returns the actions that drop it."""
        if (cargo := drone.cargo) is None:
            return []
        gone = setting(id, "false"), f'DespawnScenarioObject((id: "{id}"))'
        laden = " + ".join(f"{kg} * cargo(player, {item})" for item, kg in KILOGRAMS.items())
        fits = f"{laden} <= {HOLD_KG - KILOGRAMS[cargo] * CRATES[cargo]}"
        give = f'GiveItems((ship: "player", item: {cargo}, count: {CRATES[cargo]}))'
        scene.at_start(setting(id, "false"))
        scene.when(f"{id} and otherwise(distance(player, {id}), 1e9) < {CRATE_M} and {fits}", give, *gone)
        scene.on("OnTimerEnd", [f'Timer((key: "{id}"))', holds(id)], *gone)
        kind = f"Beacon((label: {quoted(cargo)}, radius: 8, color: {CRATE_COLOUR}))"
        leg_s = LEG_STEPS * STEP_S
        flown = [
            f"clamp(elapsed - {start_s + n * leg_s:.0f}, 0, {leg_s:.0f})" for n in range(STEPS // LEG_STEPS)
        ]
        drift = ", ".join(
            quoted(" + ".join(f"{number(mps)} * {time}" for mps, time in zip(axis, flown, strict=True)))
            for axis in (np.diff(drone.path[::LEG_STEPS], axis=0) / leg_s).T.tolist()
        )
        dropping = spawning(id, "Crate", drone.start, kind).removesuffix("))") + f", offset: ({drift})))"
        return [dropping, setting(id, "true"), f'TimerStart((key: "{id}", seconds: {CRATE_S}))']
