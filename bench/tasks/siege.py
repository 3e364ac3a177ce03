"""Siege: ever stronger waves of drones, too few shots for them, and salvage that has to be fetched."""

from typing import NamedTuple

from bench.pilots import siege
from bench.pilots.pilot import Pilot
from bench.tasks.hulls import PUSH_PER_MAGNITUDE, design, quick_bridge, section
from bench.tasks.scene import Scene, about, holds, quoted, radio, setting, ship, spawning, vector
from bench.tasks.space import Draws, Track, aiming, miss_m
from bench.tasks.task import Task
from components.items import HULL_PLATE, PDC_ROUND, TORPEDO
from components.vec import FORWARD, ZERO, along, length, scale, sub, unit
from engine.protocol.units import TICKS_PER_S

WAVES, WAVE_S, FUSE_S = 8, 26, 22
KNOTS_S = (8.0, 20.0)
"""When in a wave the paths of its flights cross."""
KNOT_M = (900.0, 1700.0)
KNOT_RADIUS_M, DRONE_GAP_M, STRANGER_GAP_M = 40.0, 28.0, 110.0
KNOT_TRIES = 60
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
    track: Track
    """From the start of its wave."""
    cargo: str | None
    """What the radio says that it carries."""
    is_decoy: bool = False


def _warden(blast_m: float) -> str:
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
    magnitude = DRIVE_MPS2 * MASS / PUSH_PER_MAGNITUDE
    sections = [
        quick_bridge((0, 1, 1), SECTION_HP),
        section("bay", "dart_torpedo", (0, 0, -2.5), hp=SECTION_HP, kind=bay),
        section("gun_top", "pdc_kinetic_turret", (0, 0.75, -1), hp=SECTION_HP, kind=gun),
        section("gun_belly", "pdc_kinetic_turret", (0, -0.75, -1), (0, 0, 1, 0), hp=SECTION_HP, kind=gun),
        section("drive", "basic_thruster", (0, 0, 2), magnitude=magnitude, hp=SECTION_HP),
        *(section(f"hold_{number}", "cargo_hull", cell, hp=HOLD_HP) for number, cell in enumerate(cells)),
    ]
    return design("siege_warden", "Warden", sections)


def _nearest_m(first: Track, second: Track) -> float:
    return miss_m(ZERO, *(sub(first.at(time_s), second.at(time_s)) for time_s in (0.0, WAVE_S)))


class Siege(Task):
    summary = "Beat off wave after wave with too few shots, and live on what you salvage."
    default_level = "20"
    winnable = False

    def lay_out(self, scene: Scene) -> None:
        scene.allow(WAVES * WAVE_S * TICKS_PER_S, 100)
        blast_m, hit_hp = round(1 / self.ramp(1 / 450, 1 / 155), -1), round(self.ramp(15, 65))
        stores = {TORPEDO: round(self.ramp(4, 2.6)), PDC_ROUND: round(self.ramp(600, -150)), HULL_PLATE: 5}
        hold = ", ".join(f"{item}: {number}" for item, number in stores.items() if number > 0)
        fields = f"inventory: {{{hold}}}", "capabilities: (point_defense_enabled: false)"
        scene.items.append(_warden(blast_m))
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
        figures["decoys"] = 2 * self.decoy_pairs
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
    def decoy_pairs(self) -> int:
        return max(round(self.ramp(-3.0, 20.0)), 0)

    def _drones(self, draws: Draws, wave: int) -> list[Drone]:
        """Three flights, each of which passes through one place at one moment, a stray, and the decoys."""
        drones, loads = list[Drone](), [TORPEDO, TORPEDO]
        loads.insert(draws.whole(0, 2), PDC_ROUND)
        for number, load in enumerate(loads):
            share = (number + draws.between(0.2, 0.8)) / 3.0
            leader, *rest = self._knot(draws, drones, share, 3 + (wave + number > 5))
            drones += [Drone(leader, load), *(Drone(track, None) for track in rest)]
        [stray] = self._knot(draws, drones, draws.between(0.0, 1.0), 1)
        drones.append(Drone(stray, HULL_PLATE))
        for _ in range(self.decoy_pairs):
            claim = draws.one_of([*loads, None, None])
            first, second = self._knot(draws, drones, draws.between(0.0, 1.0), 2)
            drones += [Drone(first, claim, is_decoy=True), Drone(second, None, is_decoy=True)]
        # Their numbers must not tell which fly together.
        return sorted(drones, key=lambda drone: length(drone.track.start))

    def _knot(self, draws: Draws, strangers: list[Drone], share: float, size: int) -> list[Track]:
        """So many tracks that meet at this share of the way through `KNOTS_S`, clear of the strangers."""
        (early_s, late_s), fastest_mps = KNOTS_S, self.ramp(40.0, 290.0)
        # A stranger may be passing just there, just then, so a place is given only so many tries.
        while True:
            knot, tracks = scale(draws.bearing(180.0, 35.0), draws.between(*KNOT_M)), list[Track]()
            for _ in range(KNOT_TRIES):
                velocity = scale(draws.bearing(180.0, 40.0), draws.between(0.5, 1.0) * fastest_mps)
                crossing = along(knot, draws.bearing(), KNOT_RADIUS_M)
                track = Track(along(crossing, velocity, -(early_s + share * (late_s - early_s))), velocity)
                is_clear = all(_nearest_m(track, other.track) > STRANGER_GAP_M for other in strangers)
                if is_clear and all(_nearest_m(track, other) > DRONE_GAP_M for other in tracks):
                    tracks.append(track)
                if len(tracks) == size:
                    return tracks

    def _wave(self, scene: Scene, wave: int, hit_hp: int) -> None:
        start_s, hull = WAVE_S * (wave - 1), f"siege_drone_{wave}"
        bay = f"Torpedo((blast_radius: 100, blast_damage: {hit_hp}, projectile_lifetime: 15))"
        sections = [section("bay", "dart_torpedo", ZERO, hp=50 + 10 * wave, kind=bay)]
        scene.items.append(design(hull, "Drone", sections, "integrity: (collapse_threshold: 0), "))
        drones = {f"drone_{wave}_{n}": each for n, each in enumerate(self._drones(scene.draws, wave), 1)}
        arrivals = [setting("wave", str(wave)), setting("fire_at_s", str(start_s + FUSE_S))]
        for id, (track, *_) in drones.items():
            kind = ship(hull, "None", "allegiance: Enemy", f"initial_velocity: {vector(track.velocity)}")
            arrivals.append(spawning(id, "Drone", track.start, kind, aiming(FORWARD, unit(track.velocity))))
        cargoes = {id: drone.cargo for id, drone in drones.items() if drone.cargo}
        words = ", ".join(f"{id} has {cargo}" for id, cargo in cargoes.items())
        manifest = {id: f"'{cargo}'" for id, cargo in cargoes.items()}
        scene.after(start_s, *arrivals, radio("Post", f"Wave {wave}: {words}.", manifest))
        firing = scene.timer(start_s + FUSE_S, f"fire_{wave}")
        leaving = scene.timer(start_s + FUSE_S + 0.5, f"leave_{wave}")
        for id, (track, cargo, is_decoy) in drones.items():
            is_left = holds(f"otherwise(health({id}), 0) > 0")
            scene.on("OnTimerEnd", [leaving, is_left], f'DespawnScenarioObject((id: "{id}"))')
            if not is_decoy:
                drop = (
                    self._crate(scene, id.replace("drone", "crate"), cargo, track, start_s) if cargo else []
                )
                scene.on("OnDefeated", [about(id), IN_TIME], setting("score", "score + wave"), *drop)
                fire = f'ForceTorpedoFire((ship: "{id}", section: "bay", target: "player"))'
                scene.on("OnTimerEnd", [firing, is_left], fire)

    def _crate(self, scene: Scene, id: str, cargo: str, track: Track, start_s: int) -> list[str]:
        """Sets the rules of a drone's crate, and returns the actions that drop it."""
        gone = setting(id, "false"), f'DespawnScenarioObject((id: "{id}"))'
        laden = " + ".join(f"{kg} * cargo(player, {item})" for item, kg in KILOGRAMS.items())
        fits = f"{laden} <= {HOLD_KG - KILOGRAMS[cargo] * CRATES[cargo]}"
        give = f'GiveItems((ship: "player", item: {cargo}, count: {CRATES[cargo]}))'
        scene.at_start(setting(id, "false"))
        scene.when(f"{id} and otherwise(distance(player, {id}), 1e9) < {CRATE_M} and {fits}", give, *gone)
        scene.on("OnTimerEnd", [f'Timer((key: "{id}"))', holds(id)], *gone)
        kind = f"Beacon((label: {quoted(cargo)}, radius: 8, color: {CRATE_COLOUR}))"
        drift = ", ".join(f'"{each:.1f} * (elapsed - {start_s})"' for each in track.velocity)
        dropping = spawning(id, "Crate", track.start, kind).removesuffix("))") + f", offset: ({drift})))"
        return [dropping, setting(id, "true"), f'TimerStart((key: "{id}", seconds: {CRATE_S}))']
