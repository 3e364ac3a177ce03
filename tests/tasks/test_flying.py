"""`race`, `rendezvous` and `cripple`: their layouts, rules and pilots."""

import json
import re
from hashlib import sha256

import numpy as np
import pytest

from bench.pilots.cripple import Wreck
from bench.pilots.flight import run
from bench.pilots.orbits import coast, transfer
from bench.pilots.pilot import Pilot
from bench.pilots.rendezvous import orbits_of
from bench.pilots.tours import Tours
from bench.tasks import make_task
from bench.tasks.rendezvous import Orbit
from bench.tasks.wrecks import MOST_TURN_DPS2
from components.flight import Autopilot, Handling, Helm
from components.trig import DEGREE
from components.vec import ZERO, length, rotate
from engine import Game
from systems.orders.registry import KEYS
from systems.script.points import points_of
from tests.orders.scenes import do_now, finish, give
from tests.tasks.flights import outcome, put, start
from tools.outfly import Player, search

NAMES = ("race", "rendezvous", "cripple")
PUBLISHED = {"race": (1, "d0358c1b4212"), "rendezvous": (1, "fbf7396724a7"), "cripple": (1, "45786e607974")}
MU = 6.75e7


def flown(name, pilot, level=None):
    task = make_task(name, level, 0)
    player = Player(task)
    run(player, lambda hands, _: getattr(task, pilot)(hands), None)
    return player


@pytest.mark.parametrize("name", NAMES)
def test_layouts_are_the_published_ones_and_lint_clean(name):
    tasks = [make_task(name, level, level) for level in (1, 10, 20)]
    assert (tasks[0].version, sha256("".join(t.text for t in tasks).encode()).hexdigest()[:12]) == PUBLISHED[
        name
    ]
    for task in tasks:
        assert Game(ron=task.text).warnings == [] and task.budget.turns == 100


@pytest.mark.parametrize(("name", "least"), [("race", 130), ("rendezvous", 280), ("cripple", 150)])
def test_the_reference_scores_and_the_naive_pilot_falls_far_short(name, least):
    reference = flown(name, "reference")
    health = reference.game.view()["me"]["health"]
    assert reference.points > least and health["current"] == health["max"]
    assert flown(name, "naive").points < 0.2 * reference.points


@pytest.mark.parametrize("name", NAMES)
def test_no_order_or_key_engages_an_autopilot(name):
    play = start(name, 1)
    target = make_task(name).target
    finish(play, "lock", 300, target=target, slot="travel")
    aimed = ("match", "goto", "approach", "guard", "attack")
    orders = [(do, {"target": target}) for do in aimed] + [(do, {}) for do in ("stop", "orbit", "hold")]
    for do, fields in orders + [(do, {"point": [0, 0, 900]}) for do in ("goto", "move")]:
        assert give(play, do, **fields).reason is not None, do
    for held in ((), ("flight.rcs_modifier",)):
        for wire in [wire for wire in KEYS if "autopilot" in wire]:
            assert play.press(*held).tap(wire).of("player", Autopilot).course is None


def test_gates_count_in_order_and_the_next_earns_its_share():
    play = start("race", 1)
    put(play, "gate_2").run(2)
    assert points_of(play.sim) < 1
    second, third = play.of("gate_2").position, play.of("gate_3").position
    put(play, "gate").run(3)
    assert (points_of(play.sim), play.of("gate").position, play.of("gate_2").position) == (1, second, third)
    gap = np.subtract(play.of("player").position, second)
    halfway = tuple((gap * (0.5 + 75.0 / np.linalg.norm(gap))).tolist())
    assert points_of(put(play, "gate", halfway).run(2).sim) == pytest.approx(2.0, abs=0.01)
    assert points_of(put(play, "gate", (0.0, 9000.0, 0.0)).run(2).sim) == pytest.approx(2.0, abs=0.01)


def test_the_clock_ends_the_run_and_a_gate_puts_it_off():
    play = put(start("race", 20), "gate")
    start_s, gate_s = map(
        float, re.search(r"starts at (\S+) s.* adds (\S+) s", make_task("race", 20).goal).groups()
    )
    play.until(lambda: outcome(play), 3000)
    assert (play.tick / 60.0, points_of(play.sim)) == (pytest.approx(start_s + gate_s, abs=0.05), 1)


def test_docks_in_any_order_pay_more_and_more_and_give_no_fuel():
    play = start("rendezvous", 1)
    helm = play.of("player", Helm)
    helm.fuel_mps = 50.0
    for id, before, after in (("hulk_3", 0, 1), ("hulk_1", 1, 5)):
        hulk = play.of(id)
        put(play, id, rotate(hulk.rotation, (0.0, 0.0, -200.0)), hulk.velocity)
        finish(play, "lock", 300, target=id, slot="travel")
        finish(play, "face", 400, direction="port")
        put(play, id, rotate(hulk.rotation, (0.0, 0.0, -65.0)), hulk.velocity).run(31)
        assert points_of(play.sim) == pytest.approx((before + after) / 2.0, abs=0.02)
        do_now(play, "dock")
        play.run(3)
        assert (points_of(play.sim), helm.fuel_mps, play.sim.find(id)) == (after, 50.0, 0)


def test_a_tour_passes_over_a_cheap_leg_that_leads_nowhere():
    def circling(degrees):
        angle, speed = np.radians(degrees), np.sqrt(MU / 2900.0)
        out, on = (
            np.array([np.cos(angle), np.sin(angle), 0.0]),
            np.array([-np.sin(angle), np.cos(angle), 0.0]),
        )
        return 2900.0 * out, speed * on

    orbits = {"start": circling(0), "lure": circling(-4), "first": circling(6), "second": circling(12)}
    tours = Tours(orbits, 0.0, 70.0, MU)
    for fuel_mps, ids in ((5.0, []), (15.0, ["lure"]), (55.0, ["first", "second"])):
        assert [leg.id for leg in tours.best(["start"], 0.0, fuel_mps)] == ids


def test_a_transfer_and_a_coast_agree_with_the_layouts_own_orbits():
    first = Orbit((2500.0, 0.0, 0.0), (15.0, 170.0, 30.0), MU)
    end = np.array(first.after(70.0)[:2])
    assert np.array(coast(*np.array(first[:2]), 70.0, MU)) == pytest.approx(end, abs=0.2)
    velocities = transfer(np.array(first.place), end[0], 70.0, np.cross(*first[:2]), MU)
    assert np.array(velocities) == pytest.approx(np.array([first.velocity, end[1]]), abs=0.02)


def test_the_view_foretells_a_hulk_a_lap_ahead_round_the_densest_planet():
    pilot = Pilot(Player(make_task("rendezvous", 20, 0)))
    before, mu = orbits_of(pilot), pilot.view["objectives"][0]["figures"]["mu_m3ps2"]
    pilot.act(ticks=2760)
    for id, (place, _) in orbits_of(pilot).items():
        assert coast(*before[id], 46.0, mu)[0] == pytest.approx(place, abs=50.0), id


@pytest.mark.parametrize("seed", range(3))
def test_a_wreck_moves_only_by_its_thrusters(seed):
    play = start("cripple", 1, seed)
    handling = play.of("player", Handling)
    assert max(length(each.twist) for each in handling.thrusters) <= MOST_TURN_DPS2 * DEGREE
    play.press("flight.main_drive", "flight.roll_left").aim(500, 500).press("flight.rcs_modifier")
    play.aim(30, 30, 5, "flight.rcs_aim").run(20)
    assert (play.of("player").velocity, play.of("player").spin) == (ZERO, ZERO)
    assert play.fire("thruster_a").run(20).of("player").velocity != ZERO


def test_a_pilot_learns_the_thrusters_of_a_tumbling_wreck_from_the_view():
    wreck = Wreck(Pilot(Player(make_task("cripple", 20, 0))))
    for burns in np.eye(len(wreck.ids)):
        wreck.fire(60 * burns, 60)
    thrusters, effects = start("cripple", 20).of("player", Handling).thrusters, wreck.effects()
    assert effects[:, 0] == pytest.approx(np.array([each.push for each in thrusters]), abs=0.2)
    assert effects[:, 1] == pytest.approx(np.array([each.twist for each in thrusters]), abs=0.005)


def test_two_wrecks_look_alike_to_the_view_and_the_shell():
    def told(seed):
        game = Game(ron=make_task("cripple", 1, seed).text)
        game.step()
        for line in ("ships", "ship player", "sections player", "section player thruster_a", "status"):
            game.command(line)
        game.step()
        view = game.view()
        return json.dumps([view["me"], view["commands"], view["inputs"]])

    assert told(1) == told(2)


def test_a_search_finds_what_a_pilot_left_undone():
    class Timid(type(make_task("race"))):
        def reference(self, pilot):
            pilot.act(
                {"order": {"do": "face", "target": "gate"}}, {"order": {"do": "burn", "ticks": 60}}, ticks=120
            )
            return "Enough."

    reference, best = search(Timid(1), 12)
    assert 0.0 < reference < best
