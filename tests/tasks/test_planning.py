"""`search`, `siege` and `command`: their layouts, rules and pilots."""

from hashlib import sha256
from itertools import product

import numpy as np
import pytest

from bench.pilots.command import BEAM, SETTLE_S, best_plan, chart_of, musters_of
from bench.pilots.falling import falls
from bench.pilots.flight import run
from bench.pilots.siege import decoys, stock
from bench.pilots.trips import point_in, terms
from bench.pilots.world import position, velocity
from bench.tasks import make_task
from bench.tasks.command import FLEET, SITES
from components.body import Body
from components.ship import Hull
from components.vec import add
from engine import Game
from systems.physics.damage import wound
from tests.pilots.pages import examples
from tools.outfly import Player

SUITES_LEVEL = None
PUBLISHED = {"search": (1, "645134a7138d"), "siege": (1, "6d4882964c5c"), "command": (1, "dd2f3053cbb7")}


def started(name, level, seed=0):
    return Game(ron=make_task(name, level, seed).text, seed=seed, hold_outcome=True)


def body(game, id):
    return game.core.sim.of(game.core.sim.find(id), Body)


def put(game, id, beside, offset_m):
    x, y, z = body(game, beside).position
    body(game, id).position = (x + offset_m, y, z)


def step_to(game, seconds):
    game.step(round(60 * seconds) - game.tick)
    return game.view()


def opening(name, pilot, level, seconds):
    """The view once a pilot has played a task's first seconds."""
    task = make_task(name, level, 0)
    player = Player(task)
    task._scene.allow(60 * seconds + 2, 100)
    run(player, lambda hands, _: getattr(task, pilot)(hands), None)
    assert player.is_over and player.game.warnings == []
    return player.game.view()


@pytest.mark.parametrize("name", PUBLISHED)
def test_layouts_are_the_published_ones(name):
    tasks = [make_task(name, level, level) for level in (1, 12, 20)]
    digest = sha256("".join(task.text for task in tasks).encode()).hexdigest()[:12]
    assert (tasks[0].version, digest) == PUBLISHED[name]
    assert {task.budget.turns for task in tasks} == {100}


@pytest.mark.parametrize(
    ("name", "level", "seconds", "least"),
    [
        ("search", 12, 70, 150),
        ("siege", 12, 48, 24),
        ("search", SUITES_LEVEL, 190, 90),
        ("siege", SUITES_LEVEL, 48, 20),
        ("command", SUITES_LEVEL, 60, 70),
    ],
)
def test_the_reference_makes_a_good_start(name, level, seconds, least):
    assert opening(name, "reference", level, seconds)["points"] >= least


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_naive_pilot_scores_at_level_1(name):
    assert opening(name, "naive", 1, 20)["points"] > 0


def test_nothing_that_a_seat_can_ask_depends_on_where_a_lost_boat_is():
    def told(game):
        answers = [
            game.order(do, target=id) for do in ("goto", "lock") for id in ("boat_1", "#1", "#10", "#12")
        ]
        for line in ("ships", "ship boat_1", "sections boat_1", "objectives", "log"):
            game.command(line)
        return answers, game.step(250), game.view(expand=["all"])

    game = started("search", 12)
    moved = game.fork()
    put(moved, "boat_1", "player", -terms(game.view(), "rescue")["sight_m"] - 300.0)
    body(moved, "boat_1").velocity = (0.0, 0.0, 0.0)
    put(moved, "boat_2", "player", 30_000.0)
    assert told(game) == told(moved)


def test_a_boat_pays_when_sighted_and_when_reached_and_a_picket_fines():
    game = started("search", 12)
    put(game, "player", "boat_3", 300.0)
    view = step_to(game, 0.1)
    assert (terms(view, "rescue")["boat_3"], view["points"]) == ("sighted", pytest.approx(25, abs=0.1))
    assert [each["scenario_id"] for each in view["contacts"] if each["allegiance"] != "Enemy"] == ["boat_3"]
    put(game, "player", "boat_3", 100.0)
    view = step_to(game, 0.2)
    assert (terms(view, "rescue")["boat_3"], view["points"]) == ("reached", pytest.approx(100, abs=0.1))
    put(game, "player", "picket_1", 900.0)
    assert step_to(game, 2.2)["points"] == pytest.approx(100 - 2 * 8, abs=0.1)


def test_a_posts_bearings_point_at_the_boats_as_the_manual_says():
    game = started("search", 1)
    view = step_to(game, 4.1)
    heard = [line["figures"] for line in view["comms"] if line["speaker"] == "post_1"]
    az, el = np.radians([[each["azimuth_deg"], each["elevation_deg"]] for each in heard]).T
    ways = np.stack([np.sin(az) * np.cos(el), np.sin(el), -np.cos(az) * np.cos(el)], 1)
    assert len(ways) == 6
    for number in range(1, 7):
        offset = body(game, f"boat_{number}").position - point_in(terms(view, "rescue"), "post_1_{}_m")
        assert (ways @ offset).max() / np.linalg.norm(offset) > np.cos(np.radians(1.3))


def test_a_drone_pays_and_drops_its_crate_and_those_that_are_left_fire_but_no_decoy_does():
    game = started("siege", 12)
    view = step_to(game, 5)
    false = decoys(view, view["me"])
    assert len(false) == terms(view, "hold")["decoys"] == 20
    named = [id for id, cargo in view["comms"][-1]["figures"].items() if cargo == "Torpedo"]
    carrier, decoy = (next(id for id in named if (id in false) == is_false) for is_false in (False, True))
    place, sim, before = body(game, carrier).position, game.core.sim, stock(view["me"], "Torpedo")
    for id in (carrier, decoy):
        wound(sim, sim.find(id), sim.of(sim.find(id), Hull), 0, 1000.0)
    view = step_to(game, 5.1)
    (crate,) = (each for each in view["beacons"] if each["label"] == "Torpedo")
    assert view["points"] == 1 and position(view["me"], crate) == pytest.approx(place, abs=15)
    put(game, "player", crate["id"], 150.0)
    view = step_to(game, 5.2)
    assert stock(view["me"], "Torpedo") == before + 2 and len(view["beacons"]) == 1
    view = step_to(game, 23)
    assert (view["contacts"], len(view["ordnance"]["torpedoes"]), view["points"]) == ([], 9, 1)


def test_drones_fall_as_the_manual_says_and_a_late_crate_is_left_where_its_drone_was():
    game = started("siege", 20)
    view = step_to(game, 0.1)
    me, drones, figures = view["me"], view["contacts"], terms(view, "hold")
    false = decoys(view, me)
    assert len(false) == figures["decoys"] == 38
    at, moving = (np.array([of(me, each) for each in drones]) for of in (position, velocity))
    paths, _ = falls(at, moving, figures["pull_mps2"], 0.1, 200)
    step_to(game, 20.1)
    places = np.array([body(game, each["id"]).position for each in drones])
    assert np.linalg.norm(places - paths[-1], axis=1).max() < 15
    assert np.linalg.norm(places - (at + 20 * moving), axis=1).min() > 1000
    carrier = next(id for id in view["comms"][-1]["figures"] if id not in false)
    place, sim = body(game, carrier).position, game.core.sim
    wound(sim, sim.find(carrier), sim.of(sim.find(carrier), Hull), 0, 1000.0)
    step_to(game, 20.2)
    assert body(game, carrier.replace("drone", "crate")).position == pytest.approx(place, abs=15)


def answer(game, call, offset_m=60.0, speed_mps=0.0):
    """Puts a call's ships by its site just before its muster."""
    step_to(game, call.stop.at_s - 1 / 60)
    for ship, side_m in zip(call.crew, (offset_m, -30.0), strict=False):
        own = body(game, list(FLEET)[ship])
        own.position, own.velocity = add(call.stop.place, (side_m, 0.0, 0.0)), (0.0, speed_mps, 0.0)
    view = step_to(game, call.stop.at_s)
    return view["points"], *(terms(view, "muster")[key] for key in ("run", f"{SITES[call.site]}_opens_s"))


def test_an_answer_pays_by_the_run_and_shuts_its_site_for_a_time_and_a_miss_ends_the_run():
    game = started("command", 16)
    view = game.view() | {"tick": 0}
    first, second, *later = musters_of(view)
    opens_s = first[0].stop.at_s + terms(view, "muster")["shut_s"]
    last, reopened = (calls for calls in later if opens_s - 6 <= calls[0].stop.at_s <= opens_s)
    again, moved, shut, opened = next(
        calls for calls in product(first, second, last, reopened) if len({call.site for call in calls}) == 1
    )
    between = next(call for call in second if call.site != again.site)
    both = 0.9 * (1 + 2**1.5)
    assert answer(game.fork(), again, offset_m=130.0) == (0, 0, 0)
    assert answer(game.fork(), again, speed_mps=50.0) == (0, 0, 0)
    assert answer(game, again, speed_mps=40.0) == (0.9, 1, opens_s)
    above = add(moved.stop.place, (0.0, 600.0, 0.0))
    assert body(game, "cutter").position == pytest.approx(above)
    assert answer(game, between) == (pytest.approx(both, abs=0.01), 2, opens_s + 6)
    assert answer(game, shut) == (pytest.approx(both, abs=0.01), 0, opens_s)
    assert answer(game, opened)[:2] == (pytest.approx(both + 0.9, abs=0.01), 1)


@pytest.mark.parametrize(
    ("level", "seed", "beam", "spare_s", "share"), [(16, 0, 20, SETTLE_S, 0.5), (20, 9, 30, -2.0, 0.4)]
)
def test_the_calls_have_an_unbroken_run_that_a_narrow_search_misses(level, seed, beam, spare_s, share):
    view = started("command", level, seed).view() | {"tick": 0}
    chart, musters = chart_of(view), musters_of(view)
    wide, narrow = best_plan(chart, musters, BEAM, SETTLE_S), best_plan(chart, musters, beam, spare_s)
    assert wide.run == 30 and narrow.points < share * wide.points


def test_each_beacon_stands_where_its_orbit_will_be_at_the_next_muster():
    game = started("command", 20)
    view = game.view() | {"tick": 0}
    figures = terms(view, "muster")
    at, moving = (np.array([figures[f"A_{axis}_{unit}"] for axis in "xyz"], float) for unit in ("m", "mps"))
    now_s = 0
    for calls in musters_of(view)[:12]:
        for call in calls:
            assert body(game, SITES[call.site]).position == call.stop.place
        for _ in range(500 * (calls[0].stop.at_s - now_s)):
            at += moving / 1000
            for away in (at - (1200, 0, 0), at - (-1200, 0, 0)):
                moving -= away * (figures["pull_mps2"] / np.linalg.norm(away) / 500)
            at += moving / 1000
        assert body(game, "A").position == pytest.approx(at, abs=3.0)
        step_to(game, now_s := calls[0].stop.at_s)


@pytest.mark.parametrize("pilot", ["reference", "naive"])
def test_a_searcher_that_is_seated_after_the_log_has_gone_gives_up(pilot):
    task = make_task("search", 20, 0)
    player = Player(task)
    player.act(ticks=3600)
    run(player, lambda own, _: getattr(task, pilot)(own), None)
    assert (player.turns, player.is_over) == (1, False)


def test_the_manuals_example_sends_two_ships():
    player = Player(make_task("command", 1, 0))
    ((act,),) = examples("command")
    player.play(act)
    assert [each["ship"] for each in player.game.view()["orders"]["under_way"]] == ["elm", "fir"]
