"""Checks the objects that a scenario places: each by itself, how many there are, and where they start."""

from collections import Counter
from math import pi, prod

from components.ai import RAILGUN_REACH_SHARE, TORPEDO_RANGE_M, TURRET_REACH_SHARE
from components.ship import CELL_M, at_war
from components.vec import distance
from content.defs.actions import CreateScenarioArea, ScatterObjects, SpawnScenarioObject
from content.defs.events import Event
from content.defs.objects import ASTEROID_REACH, ORE_BY_ASTEROID_KIND, Asteroid, Box, ObjectKind, Planet, Ring
from content.defs.sections import Railgun, SectionKind, Torpedo, Turret
from content.defs.ships import AI, Design, DesignPrototype, DesignSource, Player, Spaceship
from content.defs.stations import StationObject, StationPrototype, StationSource
from content.errors import quote
from content.lint.designs import check_design
from content.lint.report import Report
from content.lint.script import ScriptIndex
from content.lint.ships import check_spaceship
from content.source import Position

MOST_OBJECTS = 20_000
MOST_SHIPS = 1000
MOST_SECTIONS_IN_ALL = 100_000
MOST_HEAPED_PAIRS = 50
"""Of one scatter's ships, likely to start inside each other. Each pair slows every tick until it parts."""
MOST_CLOSE_PAIRS = 50_000
_CLOSE_M = 400.0
"""The game keeps a list of the bodies that are about this near each other, and reads it in every tick."""
_SOLID = (Asteroid, Planet, Spaceship, StationObject)
FAIRNESS_RULES = ("spawned-dead", "close-spawn")


def check_bodies(report: Report, script: ScriptIndex) -> None:
    for ship in script.all(Spaceship):
        check_spaceship(report, ship)
    for rock in script.all(Asteroid):
        _check_rock_kind(report, rock.kind, rock.where("kind"))
        if rock.lock_signature == 0.0:
            report.warn("out-of-range", rock.where("lock_signature"), "`lock_signature` should be above 0")
    for planet in script.all(Planet):
        if planet.relief is not None and not 0.0 < planet.relief < planet.radius:
            report.error(
                "out-of-range", planet.where("relief"), "`relief` must be above 0 and below `radius`"
            )
    regions: list[Box | Ring] = [*script.all(Box), *script.all(Ring)]
    for region in regions:
        _check_region(report, region)
    for scatter in script.all(ScatterObjects):
        _check_scatter(report, scatter)
        _check_heap(report, scatter)
    _check_crowding(report, script)
    _check_placement(report, script)


def _check_rock_kind(report: Report, kind: str, at: Position) -> None:
    report.unknown("error", "asteroid-kind", at, "unknown asteroid kind {}", kind, ORE_BY_ASTEROID_KIND)


def _check_scatter(report: Report, scatter: ScatterObjects) -> None:
    at = scatter.where("asteroid_kinds")
    if not isinstance(scatter.template.kind, Asteroid):
        if scatter.asteroid_kinds:
            report.error("scatter-mix", at, "`asteroid_kinds` needs an `Asteroid` template")
    elif not scatter.asteroid_kinds:
        hint = 'add `asteroid_kinds: [("rock", 1)]`'
        report.error("scatter-mix", at, "a scatter of asteroids needs a mix of kinds", hint)
    for kind, weight in scatter.asteroid_kinds:
        _check_rock_kind(report, kind, at.of_string(kind))
        if weight <= 0.0:
            report.error("scatter-mix", at.of_string(kind), f"the weight of {quote(kind)} must be above 0")
    if scatter.asteroid_radius is not None and scatter.asteroid_radius[0] > scatter.asteroid_radius[1]:
        report.error("backwards-range", scatter.where("asteroid_radius"), "the smaller radius comes first")


def _check_region(report: Report, region: Box | Ring) -> None:
    if isinstance(region, Box) and any(low > high for low, high in zip(region.min, region.max, strict=True)):
        report.error("backwards-range", region.at, "`min` is above `max` on some axis")
    if isinstance(region, Ring) and (region.inner > region.outer or region.y_min > region.y_max):
        report.error("backwards-range", region.at, "`inner` is above `outer`, or `y_min` above `y_max`")


def _pairs_within(scatter: ScatterObjects, sizes_m: list[float]) -> float:
    """About how many pairs of a scatter's copies are nearer than these distances along the three axes."""
    region = scatter.region
    if isinstance(region, Box):
        spans_m = [high - low for low, high in zip(region.min, region.max, strict=True)]
    else:
        spans_m = [
            region.outer - region.inner,
            region.y_max - region.y_min,
            pi * (region.inner + region.outer),
        ]
    chance = prod(2.0 * size / max(span, 2.0 * size) for size, span in zip(sizes_m, spans_m, strict=True))
    return chance * scatter.count * (scatter.count - 1) / 2.0


def _check_crowding(report: Report, script: ScriptIndex) -> None:
    """Warns of so many bodies close together that only looking for those that touch makes a tick slow."""
    cells = Counter(
        tuple(axis // (2.0 * _CLOSE_M) for axis in spawn.base.position)
        for spawn in script.all(SpawnScenarioObject)
        if spawn.is_fixed and isinstance(spawn.kind, _SOLID)
    )
    pairs = sum(count * (count - 1) / 2.0 for count in cells.values())
    for scatter in script.all(ScatterObjects):
        if isinstance(scatter.template.kind, _SOLID):
            abreast = 2.0 * _CLOSE_M / max(scatter.min_separation or 0.0, 1.0)
            pairs += min(_pairs_within(scatter, [_CLOSE_M] * 3), scatter.count * abreast**3 / 2.0)
    if pairs > MOST_CLOSE_PAIRS:
        message = (
            f"about {pairs:.0f} pairs of bodies start close together; over {MOST_CLOSE_PAIRS} slow each tick"
        )
        report.warn("crowded", script.scenario.at, message, "place fewer, or spread them out")


def _check_heap(report: Report, scatter: ScatterObjects) -> None:
    """Checks that scattered ships will not start inside one another.

    A scatter keeps rocks and planets apart by itself, and ships only by `min_separation`.
    """
    kind = scatter.template.kind
    design = check_design(report, kind.design) if isinstance(kind, Spaceship) else None
    if design is None or not design.sections:
        return
    centres = zip(*(section.position for section in design.sections), strict=True)
    widest_cells = max(max(section.base.collider.box) for section in design.sections)
    sizes_m = [CELL_M * (max(axis) - min(axis) + widest_cells) for axis in centres]
    if min(sizes_m) <= 0.0 or (scatter.min_separation or 0.0) >= max(sizes_m):
        return
    if (pairs := _pairs_within(scatter, sizes_m)) > MOST_HEAPED_PAIRS:
        message = (
            f"at most {MOST_HEAPED_PAIRS} pairs of ships may start inside each other, not about {pairs:.0f}"
        )
        hint = f"widen the region, or set `min_separation: {max(sizes_m) + 1.0:.0f}`"
        report.error("limit", scatter.where("count"), message, hint)


def _section_count(report: Report, source: DesignSource) -> int:
    if not isinstance(source, DesignPrototype):
        return len(source.sections)
    ship = report.catalog.ships.get(source.id)
    return len(ship.design.sections) if ship else 0


def _hull_of(report: Report, source: StationSource) -> Design:
    if isinstance(source, StationPrototype) and source.id not in report.catalog.stations:
        return Design()
    return report.catalog.station_design(source).hull


def within_limits(report: Report, script: ScriptIndex) -> bool:
    """Whether the scenario is within the limits on its size.

    Asked first, so that a scenario past a limit is refused before any of its ships is built.
    """
    placed = [(spawn.kind, 1) for spawn in script.all(SpawnScenarioObject)]
    placed += [(scatter.template.kind, scatter.count) for scatter in script.all(ScatterObjects)]
    ships = [(kind.design, max(count, 1)) for kind, count in placed if isinstance(kind, Spaceship)]
    ships += [
        (_hull_of(report, kind.design), max(count, 1))
        for kind, count in placed
        if isinstance(kind, StationObject)
    ]
    totals = (
        ("objects", sum(count for _, count in placed) + len(script.all(CreateScenarioArea)), MOST_OBJECTS),
        ("ships", sum(count for _, count in ships), MOST_SHIPS),
        (
            "sections",
            sum(_section_count(report, each) * count for each, count in ships),
            MOST_SECTIONS_IN_ALL,
        ),
    )
    for noun, total, most in totals:
        if total > most:
            report.error(
                "limit", script.scenario.at, f"a scenario may place at most {most} {noun}, not {total}"
            )
    return all(total <= most for _, total, most in totals)


def _check_placement(report: Report, script: ScriptIndex) -> None:
    by_handler = [
        (handler.name is Event.START, [n for n in nodes if isinstance(n, SpawnScenarioObject) and n.is_fixed])
        for handler, nodes in script.handlers
    ]
    opening = [spawn for at_start, spawns in by_handler if at_start for spawn in spawns]
    instant = {
        id(action)
        for handler, _ in script.handlers
        if handler.name is Event.START
        for action in handler.actions
    }
    opening_bodies = [spawn for spawn in opening if _reach_m(spawn.kind)]
    flown: dict[int, SpawnScenarioObject] = {}
    for spawn in opening:
        if isinstance(spawn.kind, Spaceship) and isinstance(spawn.kind.controller, Player):
            flown.setdefault(spawn.kind.controller.seat, spawn)
    for at_start, spawns in by_handler:
        own_bodies = [] if at_start else [spawn for spawn in spawns if _reach_m(spawn.kind)]
        for spawn in spawns:
            if isinstance(spawn.kind, Spaceship):
                _check_clearance(report, spawn, opening_bodies + own_bodies)
                for player in flown.values():
                    _check_fairness(report, spawn, player, id(spawn) in instant)


def _reach_m(kind: ObjectKind) -> float:
    if isinstance(kind, Asteroid):
        return kind.radius * ASTEROID_REACH[1]
    return kind.surface_radius_m if isinstance(kind, Planet) else 0.0


def _check_clearance(report: Report, ship: SpawnScenarioObject, bodies: list[SpawnScenarioObject]) -> None:
    for body in bodies:
        apart_m, reach_m = distance(ship.base.position, body.base.position), _reach_m(body.kind)
        if apart_m < reach_m:
            message = (
                f"{quote(ship.base.id)} starts {apart_m:.0f} m from the centre of {quote(body.base.id)},"
                f" whose surface may reach {reach_m:.0f} m"
            )
            report.warn("inside-body", ship.base.where("position"), message, "move one of them")
            return


def _firing_range_m(kind: SectionKind) -> float:
    if isinstance(kind, Turret):
        return TURRET_REACH_SHARE * kind.muzzle_speed * kind.projectile_lifetime
    if isinstance(kind, Railgun):
        return RAILGUN_REACH_SHARE * kind.slug_speed * kind.slug_lifetime
    return TORPEDO_RANGE_M if isinstance(kind, Torpedo) else 0.0


def _check_fairness(
    report: Report, spawn: SpawnScenarioObject, player: SpawnScenarioObject, at_start: bool
) -> None:
    ship, own = spawn.kind, player.kind
    assert isinstance(ship, Spaceship) and isinstance(own, Spaceship)
    fights = isinstance(ship.controller, AI) and not ship.controller.non_combatant
    design = check_design(report, ship.design)
    if not fights or design is None or not at_war(ship.side, own.side):
        return
    range_m = max((_firing_range_m(section.kind) for section in design.sections), default=0.0)
    apart_m = distance(spawn.base.position, player.base.position)
    if apart_m < range_m:
        message = f"{quote(spawn.base.id)} appears {apart_m:.0f} m from the player, able to fire"
        note, rule = (report.error, "spawned-dead") if at_start else (report.warn, "close-spawn")
        note(rule, spawn.base.where("position"), message, f"place it more than {range_m:.0f} m away")
