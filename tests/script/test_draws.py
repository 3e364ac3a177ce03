"""Numbers and places that a scenario draws from the run's seed, and ground that is alike for every seat."""

import pytest

from components.body import Body, Identity
from components.scenery import Rock
from components.script import Script
from components.vec import FORWARD, distance, rotate
from engine import Game
from engine.core.errors import UserError
from tests.script.scene import put, scenario, start

PLAIN = "(0, 0, 0, 1)"
ROCK = 'Asteroid((radius: 10, kind: "rock", texture: "base/textures/asteroid.png"))'


def draw(key, low, high, whole="false"):
    return f'VariableDraw((key: "{key}", low: {low}, high: {high}, whole: {whole}))'


def boat(seat, fields=""):
    pilot = f"Player((seat: {seat})), initial_velocity: (0, 0, -5)"
    kind = f'Spaceship((design: Prototype(id: "block_cutter"), controller: {pilot}))'
    base = f'(id: "boat_{seat}", name: "B", position: (0, 0, 3000), rotation: {PLAIN})'
    return f"SpawnScenarioObject((base: {base}, kind: {kind}, {fields}))"


def field(fields):
    template = f'(base: (id: "r", name: "R", position: (0, 0, 0), rotation: {PLAIN}), kind: {ROCK})'
    region = "Ring(center: (0, 0, 0), inner: 0, outer: 400, y_min: -50, y_max: 50)"
    head = 'id_prefix: "r", count: 13, seed: 1, asteroid_kinds: [("rock", 1)]'
    return f"ScatterObjects(({head}, region: {region}, template: {template}, {fields}))"


def started(*actions, head="", **options):
    text = scenario("t", start(*actions)).replace("events:", f"{head} events:")
    return Game(ron=f"[{text}]", **options)


def body(game, id):
    return game.core.sim.of(game.core.sim.find(id), Body)


def rocks(game):
    return {each.id: at for _, each, at, _ in game.core.sim.query(Identity, Body, Rock)}


def test_a_draw_follows_the_seed_and_keeps_to_its_range():
    def drawn(seed):
        return started(draw("x", 2, 3), draw("n", 0.5, 3, "true"), seed=seed).core.sim.one(Script).variables

    draws = [drawn(seed) for seed in range(12)]
    assert drawn(5) == draws[5]
    assert len({each["x"] for each in draws}) == 12 and all(2 <= each["x"] < 3 for each in draws)
    assert {each["n"] for each in draws} == {1, 2, 3}


@pytest.mark.parametrize("bad", [draw("x", 3, 2), draw("x", 0.2, 0.8, "true"), draw("x", '"true"', 2)])
def test_a_draw_from_an_empty_range_does_nothing_and_says_so(bad, capsys):
    assert started(bad).core.sim.one(Script).variables == {}
    assert "VariableDraw did nothing" in capsys.readouterr().err


def test_a_spawn_adds_its_offset_and_a_drawn_point():
    fields = 'offset: ("out", 0, 7), within: Box(min: (0, 10, 0), max: (0, 20, 0))'
    games = [started(put("out", "500"), boat(0, fields), seed=seed) for seed in range(3)]
    plain = body(started(boat(0)), "boat_0").position
    moves = [[a - b for a, b in zip(body(game, "boat_0").position, plain, strict=True)] for game in games]
    assert all((x, z) == pytest.approx((500, 7)) and 10 <= y <= 20 for x, y, z in moves)
    assert len({y for _, y, _ in moves}) == 3


def test_a_spawn_too_far_out_does_nothing(capsys):
    assert not started(boat(0, "offset: (1e11, 0, 0)")).core.sim.find("boat_0")
    assert "from the origin" in capsys.readouterr().err


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_every_seat_starts_alike_on_ground_that_is_alike(seats):
    boats = [boat(seat, f"side: {seat}") for seat in range(4)]
    game = started(*boats, field("varied: true, mirrored: true"), head="fewest_seats: 2,", seats=seats)
    ground = list(rocks(game).values())
    assert game.seats == seats and not game.core.sim.find(f"boat_{seats}")
    assert len(ground) == 12

    def outlook(seat):
        own = body(game, f"boat_{seat}")
        assert own.velocity == pytest.approx([5 * part for part in rotate(own.rotation, FORWARD)], abs=1e-6)
        return sorted(distance(own.position, rock.position) + rock.radius_m for rock in ground)

    assert all(outlook(seat) == pytest.approx(outlook(0)) for seat in range(seats))
    assert distance(body(game, "boat_0").position, body(game, "boat_1").position) > 4000
    pairs = [(a, b) for at, a in enumerate(ground) for b in ground[:at]]
    assert all(distance(a.position, b.position) >= a.radius_m + b.radius_m for a, b in pairs)


def test_only_a_varied_scatter_follows_the_seed():
    def first(fields, seed):
        return rocks(started(field(fields), seed=seed))["r0"].position

    assert first("", 1) == first("", 2)
    assert first("varied: true", 1) == first("varied: true", 1) != first("varied: true", 2)


def test_a_count_of_seats_that_the_scenario_does_not_take_is_refused():
    with pytest.raises(UserError, match="takes 2 to 3 seats, not 4"):
        started(boat(0), boat(1, "side: 1"), boat(2, "side: 2"), head="fewest_seats: 2,", seats=4)
