import re
from pathlib import Path

import pytest

import content
from content.errors import ContentError
from content.lint import check_start
from tests.content.pieces import (
    CUBE_LINKS,
    RED,
    catalog_ship,
    findings,
    load,
    on,
    placed,
    planet,
    rock,
    scatter,
    scenario,
    section,
    ship,
    spawn,
    start,
    write,
)

ROCK = spawn("a", rock())
HULK, PILOTED, PLAYER = (spawn("a", ship(pilot=pilot)) for pilot in ("None", "AI(())", "Player(())"))
RAIDER = spawn("r", ship("block_picket", "AI(())"), "(0, 0, 1700)")
CUE = 'NarrativeCue((speaker: "s", text: "t"))'
WIN = "Outcome((outcome: Victory))"
TIMER = 'TimerStart((key: "t", seconds: "1"))'
WATCH = '(variable: "w", query: "elapsed")'
CAMERA = "SetCamera((position: (0, 0, 1), look_at: (0, 0, 0)))"
MIX = 'asteroid_kinds: [("ice", 1)]'
MUZZLE = 'muzzle: (id: "m", fire_rate: 1)'
REFS = ", ".join(
    f'{name}: "base/x"'
    for name in ("render_mesh", "canister_mesh", "door_sound", "eject_sound", "take_sound")
)
TIMES = "open_seconds: 1, close_seconds: 1"
DOOR = f'animations: [(cue: IntakeDoor, node_prefix: "", motion: RotateX(degrees: 1), {TIMES})]'
OTHER_MUZZLE = MUZZLE.replace('"m"', '"n"')
BEACON = spawn("b", f'Beacon((label: "B", radius: 5, color: {RED}))')
GATE = BEACON.replace("radius: 5", "radius: 5, area_radius: 50")
ORIGIN = placed("a", "(0, 0, 0)")


def chain(*steps):
    return f'Sequence((key: "c", steps: [{", ".join(steps)}]))'


def read(expression):
    return f'VariableSet((key: "k", expression: "{expression}"))'


def switch(extra):
    return f'NextScenario((scenario_id: "hunt", {extra}))'


def turret(root=MUZZLE, extra=""):
    figures = "muzzle_speed: 1, projectile_lifetime: 1, bullet_damage: 1, bullet_kind: Pierce"
    return section(f"Turret((root: (offset: (0, 0, 0), {root}), {figures}, {extra}))")


def child(*joints):
    return "children: [{}]".format(", ".join(f"(offset: (0, 0, 0), {fields})" for fields in joints))


def entering(fields, *spawns):
    return scenario(on("OnStart", *spawns), on("OnEnter", filters=f"Entity(({fields}))"))


def intake(base=DOOR, gap=1, width=5):
    figures = (
        f"detection_range: 9, capture_gap: {gap}, aperture_width: {width}, aperture_height: 5, eject_speed: 1"
    )
    return section(f"CargoIntake(({figures}, {REFS}))", base)


def patched(patch, name="pdc"):
    return start(spawn("a", ship("block_picket", patches=f'"{name}": {patch}')))


def pilot_of(design, mapping):
    return start(spawn("a", ship(design, f"Player((input_mapping: {{{mapping}}}))")))


def link(id, normal="(1, 0, 0)"):
    return f'(id: "{id}", position: (0.5, 0, 0), normal: {normal})'


ERRORS = [
    ("unknown-object", start('DespawnScenarioObject((id: "x"))')),
    ("unknown-object", scenario(on("OnEnter", filters='Conditional(Not(Entity((other_id: "x"))))'))),
    ("unknown-object", start(read("speed(x)"))),
    ("unknown-object", start(extra='watches: [(variable: "w", query: "health(x)")],')),
    ("unknown-object", start(scatter(ship(pilot='AI((orbit: "x"))')))),
    ("unknown-object", start(chain('(until: (name: OnEnter, filters: [Entity((id: "x"))]), deadline: 1)'))),
    ("spawned-twice", start(ROCK, chain(f"(actions: [{ROCK}])"))),
    ("unknown-scenario", start('NextScenario((scenario_id: "x", linger: true))')),
    ("empty-name", start('TimerCancel((key: ""))')),
    ("empty-name", start(read("1"), 'HudReadout((slot: " ", variable: "k"))')),
    ("empty-name", start('VariableSet((key: "k", expression: Term(Factor(Name("")))))')),
    ("repeated-watch", start(extra=f"watches: [{WATCH}, {WATCH}],")),
    ("writes-watch", start('VariableSet((key: "w", expression: "1"))', extra=f"watches: [{WATCH}],")),
    ("missing-watch", start(read("scenario_elapsed"))),
    ("missing-watch", start(read("player_speed"))),
    ("timer-duration", start(TIMER.replace('"1"', '"-2"'))),
    ("no-steps", start(chain())),
    ("gate-deadline", start(chain("(until: (name: OnUpdate))"))),
    ("out-of-range", start(chain("(after: -1)"))),
    ("bad-number", start(chain("(after: inf)"))),
    ("started-twice", start(chain("()"), chain("()"))),
    ("started-twice", start(TIMER, TIMER)),
    ("unknown-key", scenario(on("OnCinematicFinished", filters='Cinematic((key: "x"))'))),
    ("unknown-key", scenario(on("OnShipOrderFailed", filters='ShipOrder((order: "x"))'))),
    (
        "transparent-accent",
        start(CUE.replace("text", f"accent: {RED.replace('alpha: 1', 'alpha: 0')}, text")),
    ),
    ("out-of-range", start('PlaySound((sound: "base/x", route: Hull, volume: 1.5))')),
    (
        "out-of-range",
        start('CinematicTitle((corner: TopLeft, location: "", date: "", note: "", seconds: 0))'),
    ),
    ("outside-folder", start('Screenshot((path: "../x.png"))')),
    ("outside-folder", start('Screenshot((path: "/x.png"))')),
    ("wrong-controller", start(PLAYER, 'StopShip((order: "o", ship: "a"))')),
    ("wrong-controller", start(HULK, 'SetAILeash((ship: "a"))')),
    ("wrong-controller", start(PILOTED, 'ForceRailgunFire((ship: "a", section: "x"))')),
    ("wrong-controller", start(ROCK, 'ZeroShipMotion((id: "a"))')),
    ("empty-route", start(HULK, 'PatrolShip((order: "o", ship: "a", waypoints: []))')),
    (
        "out-of-range",
        start(HULK, 'ForceAlign((order: "o", ship: "a", look_at: (0, 0, 1), tolerance_degrees: -1))'),
    ),
    (
        "out-of-range",
        start(HULK, 'MoveShipTo((order: "o", ship: "a", position: (0, 0, 1), arrival_standoff: -1))'),
    ),
    ("out-of-range", start(PILOTED, 'SetAILeash((ship: "a", leash: (center: (0, 0, 0), radius: 0)))')),
    ("out-of-range", start(PILOTED, 'SetAIEngageRange((ship: "a", range: 0))')),
    ("wrong-section", start(HULK, 'ForceTorpedoFire((ship: "a", section: "bridge", target: "a"))')),
    ("patrol-stops", start(spawn("a", ship(pilot="AI((patrol: [(0, 0, 0)], patrol_stops: [1, 2]))")))),
    ("out-of-range", start(spawn("a", ship(pilot="AI((patrol: [(0, 0, 0)], patrol_stops: [-1]))")))),
    ("asteroid-kind", start(spawn("a", rock('kind: "Ice"')))),
    ("asteroid-kind", start(scatter(rock(), MIX.replace("ice", "gold")))),
    ("scatter-mix", start(scatter(rock()))),
    ("scatter-mix", start(scatter(rock(), MIX.replace("1", "0")))),
    ("scatter-mix", start(scatter(planet(), MIX))),
    ("out-of-range", start(scatter(planet(), count=4097))),
    ("backwards-range", start(scatter(rock(), f"{MIX}, asteroid_radius: (9, 2)"))),
    (
        "backwards-range",
        start(scatter(planet(), region="Ring(center: (0, 0, 0), inner: 9, outer: 1, y_min: 0, y_max: 0)")),
    ),
    ("out-of-range", start(spawn("a", planet(radius=0)))),
    ("out-of-range", start(spawn("a", planet("mass: 0")))),
    ("out-of-range", start(spawn("a", planet("relief: 100")))),
    ("out-of-range", start(spawn("a", planet("sea_level: 2")))),
    ("out-of-range", start(spawn("a", rock(), "(0, 2e9, 0)"))),
    ("bad-number", start(spawn("a", ship(extra="initial_velocity: (0, NaN, 0)")))),
    ("limit", start(scatter(ship(), count=20))),
    ("open-world", start(extra="role: OpenWorld,")),
    ("spawned-dead", start(PLAYER, RAIDER)),
    ("unknown-design", start(spawn("a", ship("block_gunshp")))),
    ("unknown-prototype", catalog_ship(placed("a", "(0, 0, 0)", "hull"))),
    ("bad-patch", patched("()", "gun")),
    ("bad-patch", patched("(config: (kind: Thruster(())))")),
    ("bad-patch", patched('(config: (kind: Turret((muzzles: {"left": ()}))))')),
    ("out-of-range", patched("(config: (health: 0))")),
    ("reload-unlimited", patched("(config: (kind: Turret((ammunition: Unlimited))))")),
    ("split-design", patched("(position: (0, 0, -9))")),
    ("over-capacity", start(spawn("a", ship(extra="inventory: {HullPlate: 230, PdcRound: 1}")))),
    ("zero-count", start(spawn("a", ship(extra="inventory: {Rations: 0}")))),
    ("empty-design", catalog_ship()),
    ("repeated-section", catalog_ship(ORIGIN, placed("a", "(1, 0, 0)"))),
    ("split-design", catalog_ship(ORIGIN, placed("b", "(1, 1, 0)"))),
    ("split-design", catalog_ship(ORIGIN, placed("b", "(1, 0, 0)", "basic_thruster_section"))),
    ("overlap", catalog_ship(ORIGIN, placed("b", "(0.5, 0, 0)"))),
    ("two-mates", catalog_ship(ORIGIN, placed("b", "(1, 0, 0)"), placed("c", "(1, 0, 0)"))),
    ("link-point", section(base=f"link_points: [{link('a')}, {link('a')}]")),
    ("link-point", section(base=f"link_points: [{link('a', '(2, 0, 0)')}]")),
    ("out-of-range", section(health=0)),
    ("out-of-range", section(base="collider: Cuboid(size: (1, 0, 1))")),
    ("out-of-range", section("Thruster((magnitude: -1))")),
    ("out-of-range", section("Controller((steering_lag: 0, max_torque: 1))")),
    ("out-of-range", section("Controller((steering_lag: 1, max_torque: 0))")),
    ("out-of-range", turret(MUZZLE.replace("1", "0"))),
    ("out-of-range", turret(f"{MUZZLE}, speed: 0")),
    ("reload-unlimited", turret(extra="reload: Batch((delay: 1, amount: 1))")),
    ("out-of-range", turret(extra="ammunition: Limited(1), reload: Batch((delay: 0, amount: 1))")),
    ("out-of-range", turret(extra="ammunition: Limited(1), reload: Batch((delay: 1, amount: 0))")),
    ("muzzle", turret("")),
    ("muzzle", turret(f"{MUZZLE}, {child(MUZZLE)}")),
    ("hinge-axis", turret(f"{MUZZLE}, axis: (0, 0, 0)")),
    ("hinge-axis", turret(f"{MUZZLE}, axis: (0, 0, 1)")),
    ("hinge-axis", turret(f"{MUZZLE}, axis: (1, 1, 0)")),
    ("hinge-repeat", turret("axis: (0, 1, 0), " + child(f"axis: (0, -1, 0), {MUZZLE}"))),
    ("hinge-split", turret(f"{MUZZLE}, " + child(f"axis: (1, 0, 0), {OTHER_MUZZLE}"))),
    ("hinge-split", turret(child(f"axis: (1, 0, 0), {MUZZLE}", f"axis: (1, 0, 0), {OTHER_MUZZLE}"))),
    ("joint-limits", turret(f"{MUZZLE}, axis: (1, 0, 0), min: 1, max: 0")),
    ("opening", intake(base="")),
    ("opening", intake(base=f"{DOOR}, collider: Sphere(radius: 1)")),
    ("intake", intake(gap=9)),
    ("intake", intake(width=11)),
    ("campaign-member", 'Campaign((id: "c", name: "", scenarios: ["x"]))'),
    (
        "campaign-member",
        start(extra="role: Lesson,") + ', Campaign((id: "c", name: "", scenarios: ["test"]))',
    ),
    ("backdrop", start("BackdropDone(())", extra="role: Backdrop,")),
]
WARNINGS = [
    ("spawned-twice", scenario(on("OnStart", ROCK), on("OnDocked", ROCK))),
    ("unknown-objective", start('ObjectiveComplete((id: "x"))')),
    ("unset-variable", start(read("x + 1"))),
    ("unset-variable", start('HudReadout((slot: "s", variable: "x"))')),
    ("gate-deadline", start(chain("(deadline: 1)"))),
    ("unknown-key", start('TimerCancel((key: "x"))')),
    ("unknown-key", start('CancelCinematic((key: "x"))')),
    ("unknown-key", scenario(on("OnTimerEnd", filters='Timer((key: "x"))'))),
    ("stopwatch", scenario(on("OnUpdate", filters='Expression("w > 5")'), extra=f"watches: [{WATCH}],")),
    ("stopwatch", scenario(on("OnUpdate", read("k + 1")))),
    ("never-passes", scenario(on("OnStart", filters="Entity(())"))),
    (
        "never-passes",
        start(HULK, chain('(until: (name: OnExit, filters: [Entity((id: "a"))]), deadline: 1)')),
    ),
    ("no-controller", catalog_ship(ORIGIN) + ", " + pilot_of("mine", "")),
    ("unknown-object", start(scatter(ship()), 'DespawnScenarioObject((id: "s_01"))')),
    ("unknown-type", scenario(on("OnEnter", filters='Entity((type_name: "ship"))'))),
    ("unknown-hint", start('HintEmphasisSet((verb: "FIRE"))')),
    ("crowded-cues", start(CUE, CUE)),
    ("cue-with-outcome", start(CUE, WIN)),
    ("dwell", start(CUE.replace("text", "dwell: 31, text"))),
    ("outcome-with-switch", start(WIN, switch("linger: false"))),
    ("switch-delay", start(switch("linger: true, delay: 1"))),
    ("switch-delay", start(switch("linger: false, delay: 61"))),
    ("auto-advance", start("Outcome((outcome: Defeat, auto_advance_secs: 301))")),
    ("wrong-section", start(HULK, 'RefillAmmo((id: "a", section: "x"))')),
    ("inside-body", start(HULK, spawn("p", planet(), "(0, 105, 0)"))),
    ("inside-body", start(HULK, spawn("p", rock(), "(0, 30, 0)"))),
    ("crowded", start(scatter(rock(), 'asteroid_kinds: [("rock", 1)]', count=400))),
    ("crowded", start(*(spawn(f"r{n}", rock()) for n in range(400)))),
    ("close-spawn", scenario(on("OnStart", PLAYER), on("OnDocked", RAIDER))),
    ("no-button", pilot_of("block_picket", "")),
    ("unknown-button", pilot_of("block_picket", '"pdc": [Keyboard(Q)]')),
    ("unknown-section", pilot_of("block_cutter", '"gun": [Mouse(Left)]')),
    (
        "shared-button",
        catalog_ship(
            placed("a", "(0, 0, 0)", "mining_beam_section"),
            placed("b", "(1, 0, 0)", "mining_beam_section"),
            placed("c", "(2, 0, 0)", "basic_controller_section"),
        )
        + ", "
        + pilot_of("mine", '"a": [Mouse(Left)], "b": [Mouse(Left)]'),
    ),
    ("unknown-style", catalog_ship(ORIGIN, extra='presentation: (style: "armored")')),
    ("joint-limits", turret(f"{MUZZLE}, min: 0")),
    ("campaign-repeat", 'Campaign((id: "c", name: "", scenarios: ["hunt", "hunt"]))'),
    ("backdrop", start(CAMERA, extra="role: Backdrop,")),
    ("backdrop", start(CAMERA, "BackdropDone(())", switch("linger: true"), extra="role: Backdrop,")),
    ("repeated-item", f"{start()}, {start()}"),
    ("missing-file", start(sky="self://sky.png")),
]
CLEAN = [
    start(ROCK, 'DespawnScenarioObject((id: "a"))', ROCK),
    start(scatter(rock(), MIX), 'DespawnScenarioObject((id: "s_2"))'),
    start(scatter(ship()), 'StopShip((order: "o", ship: "s_0"))'),
    start(TIMER, chain(f"(after: 1, actions: [{TIMER}, {CUE}])", f"(after: 4, actions: [{CUE}])")),
    scenario(on("OnStart", PLAYER), on("OnUpdate", filters='Expression("elapsed > 3 and speed(a) < 5")')),
    start(PLAYER, RAIDER.replace("1700", "1900")),
    start(PLAYER, RAIDER.replace("AI(())", "AI((non_combatant: true))")),
    start(spawn("a", ship(extra="inventory: {HullPlate: 230}"))),
    patched("(config: (kind: Turret((ammunition: Unlimited, reload: Disabled))))"),
    start(scatter(ship(), "min_separation: 200", count=1000)),
    start(
        scatter(
            ship(), count=1000, region="Ring(center: (0, 0, 0), inner: 0, outer: 1e4, y_min: 0, y_max: 0)"
        )
    ),
    turret("axis: (0, -2, 0), " + child(f"axis: (1, 0, 0), {MUZZLE}")),
    turret("axis: (1, 0, 0), " + child(MUZZLE, OTHER_MUZZLE, "axis: (0, 1, 0)")),
    entering('id: "b", other_id: "a"', GATE, HULK),
    intake(),
    'Style((id: "s")), ' + catalog_ship(ORIGIN, extra='presentation: (style: "s")'),
    # The two turned cubes' upright bounds cross, though the cubes only touch.
    catalog_ship(
        *(
            placed(id, at, turn="(0, 0.3826834, 0, 0.9238795)")
            for id, at in (("a", "(0, 0, 0)"), ("b", "(0.70711, 0, 0.70711)"), ("c", "(1.41421, 0, 0)"))
        )
    ),
    section(base=f"collider: Cuboid(size: (1.5, 1, 1)), {CUBE_LINKS}")
    + ", "
    + catalog_ship(ORIGIN, placed("b", "(1, 0, 0)", "part")),
]


def tripped(folder, text):
    return {(finding.level, finding.rule) for finding in findings(write(folder, text))}


@pytest.mark.parametrize(("rule", "text"), ERRORS, ids=[rule for rule, _ in ERRORS])
def test_each_error_is_found(tmp_path, rule, text):
    assert ("error", rule) in tripped(tmp_path, text)


@pytest.mark.parametrize(("rule", "text"), WARNINGS, ids=[rule for rule, _ in WARNINGS])
def test_each_warning_is_found_and_nothing_else(tmp_path, rule, text):
    assert tripped(tmp_path, text) == {("warning", rule)}


@pytest.mark.parametrize("text", CLEAN, ids=range(len(CLEAN)))
def test_near_misses_are_clean(tmp_path, text):
    assert tripped(tmp_path, text) == set()


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (entering('id: "a", other_id: "b"', GATE, HULK), "swap them"),
        (entering('id: "b", other_id: "a"', BEACON, HULK), "give the beacon an `area_radius`"),
        (start(scatter(ship()), 'DespawnScenarioObject((id: "s_3"))'), "the copies are `s_0` to `s_2`"),
        (pilot_of("block_picket", '"pdc": [Keyboard(F)]'), "did you mean `KeyF`"),
        (catalog_ship(ORIGIN, placed("b", "(0, 0, 10)")), "not in metres"),
        (catalog_ship(ORIGIN, placed("b", "(0, 0, 2)")), "face to face"),
        (start(spawn("a", 'Station((design: Prototype(id: "block_waystation")))')), "leave out `id:`"),
    ],
    ids=range(7),
)
def test_a_newcomers_slip_gets_the_hint_that_mends_it(tmp_path, text, says):
    (finding,) = findings(write(tmp_path, text))
    assert says in finding.hint


def test_every_rule_is_documented():
    root = Path(content.__file__).parent
    manual = (root.parent / "docs" / "content-tools.md").read_text(encoding="utf-8")
    files = [*root.rglob("*.py"), *(root.parent / "engine" / "fronts" / "content_tools").rglob("*.py")]
    source = "".join(path.read_text(encoding="utf-8") for path in files)
    rules = set(
        re.findall(r'(?:\.error\(|\.warn\(|\.refuse\(|"error",|"warning",|level,)\s*"([a-z-]+)"', source)
    )
    assert {rule for rule, _ in ERRORS + WARNINGS} - {"spawned-dead", "close-spawn"} <= rules
    assert [rule for rule in rules - {"warning"} if f"`{rule}`" not in manual] == []


def test_a_start_is_refused_with_every_error_in_what_it_uses(tmp_path):
    items = [
        start(spawn("a", ship("mine")), 'TimerCancel((key: ""))'),
        catalog_ship(placed("a", "(0, 0, 0)", "part")),
    ]
    catalog = load(tmp_path, *items, section(health=0), section(id="unused", health=0))
    with pytest.raises(ContentError, match="`test` cannot start") as caught:
        check_start(catalog, "test")
    assert [finding.rule for finding in caught.value.findings] == ["empty-name", "out-of-range"]
    assert check_start(catalog, "hunt") == []


def test_an_unfair_start_is_only_warned_of(tmp_path):
    (warning,) = check_start(load(tmp_path, start(PLAYER, RAIDER)), "test")
    assert "warning: `r` appears 1700 m" in warning


def test_an_unknown_scenario_lists_the_known_ones(tmp_path):
    with pytest.raises(ContentError, match=r"(?s)did you mean `hunt`.*arsenal, docking"):
        check_start(load(tmp_path), "hnt")


def test_replacing_a_stock_section_is_checked_against_the_ships_built_from_it(tmp_path):
    path = write(tmp_path, section(id="light_hull_section"))
    (found,) = findings(path)
    assert (found.level, found.rule, found.at.file) == ("error", "split-design", str(path))
    assert "replacing `light_hull_section` breaks `" in found.message
