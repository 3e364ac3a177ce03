import re
from hashlib import sha256
from itertools import combinations
from math import dist, sqrt

import pytest

from bench.tasks import BASICS, DIFFICULTIES, EVALUATION_SEEDS, TASKS, make_task
from bench.tasks.scene import without_terms
from bench.tasks.space import miss_m
from components.vec import ZERO
from content.catalog import load_catalog
from content.lint import check_start
from engine import Game

SHIP_REACH_M = {"wren_trainer": 37, "block_line_warship": 110}
# A task's scores are comparable only while its layouts stay. If you change one, raise its version too.
PUBLISHED = {
    "park": (1, "f6f5ec635faf"),
    "orbit": (1, "ad4e00317037"),
    "slingshot": (1, "e9c29f0e32c1"),
    "dock": (1, "59e45fca82f7"),
    "duel": (2, "65721b618eda"),
    "escort": (2, "655d9f2d8cea"),
    "prospect": (1, "5eb5968d2495"),
    "fortune": (1, "e709e981dffe"),
}


def every_layout(name):
    return [make_task(name, difficulty, seed) for difficulty in DIFFICULTIES for seed in EVALUATION_SEEDS]


def objects(task):
    """Each one's centre, how far it is solid, and how far it pulls."""
    found = {}
    for id, at, kind in re.findall(r'\(id: "(\w+)", name: .*?position: \((.*?)\).*\n +kind: (.*)', task.text):
        figures = {key: float(value) for key, value in re.findall(r"(radius|relief|mass): ([\d.]+)", kind)}
        reach_m = well_m = 0.0
        if kind.startswith("Asteroid"):
            reach_m = 6 * figures["radius"]
        elif kind.startswith("Planet"):
            reach_m, well_m = figures["radius"] + figures["relief"], sqrt(1000 * figures["mass"] / 2.5)
        elif kind.startswith("Spaceship"):
            reach_m = SHIP_REACH_M.get(re.search(r'Prototype\(id: "(\w+)"', kind)[1], 60)
        found[id] = (tuple(map(float, at.split(","))), reach_m, well_m)
    assert {"player", task.target} <= found.keys()
    return found


def fingerprint(name):
    whole = "".join(f"{task.text}{task.goal}" for task in every_layout(name))
    # An objective's terms repeat its message, and bear on no score.
    whole = re.sub(r",\n +target: .*}", "", whole)
    return TASKS[name].version, sha256(whole.encode()).hexdigest()[:12]


@pytest.mark.parametrize(("name", "digest"), [("duel", "372049a957ae"), ("escort", "8ec11084d1b7")])
def test_version_1_is_still_laid_out_as_it_was_published(name, digest):
    tasks = [task.in_version(1) for task in every_layout(name)]
    whole = "".join(f"{without_terms(t.text)}{t.goal}{t.budget.but(None, None, 1800)}" for t in tasks)
    assert sha256(whole.encode()).hexdigest()[:12] == digest


def test_layouts_are_the_published_ones():
    assert {name: fingerprint(name) for name in PUBLISHED} == PUBLISHED


@pytest.mark.parametrize("name", PUBLISHED)
@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_an_objective_gives_as_figures_the_numbers_that_it_words(name, difficulty):
    game = Game(ron=make_task(name, difficulty, 1).text)
    for objective in game.snapshot()["mission"]["objectives"]:
        asked, figures = objective["message"].partition(" You lose")[0], objective["figures"].values()
        assert {float(word) for word in re.findall(r"\b\d[\d.]*\b", asked)} <= set(figures)
        assert f"`{objective['target']}`" in asked and None not in objective["progress"].values()


def test_every_task_has_its_pilots_and_points():
    for task in map(make_task, TASKS):
        assert task.has_pilot("reference") and task.has_pilot("naive") and task.has_points


@pytest.mark.parametrize("name", BASICS)
def test_no_two_seeds_put_the_target_in_one_place(name):
    layouts = every_layout(name)
    assert len({objects(task)[task.target][0] for task in layouts}) == len(layouts)


@pytest.mark.parametrize("name", PUBLISHED)
def test_every_seed_lints_clean(name, tmp_path):
    for seed in EVALUATION_SEEDS:
        task = make_task(name, DIFFICULTIES[seed % 3], seed)
        (path := tmp_path / task.file_name).write_text(task.text)
        catalog = load_catalog(path, installed=False)
        assert catalog.warnings + check_start(catalog, task.scenario_id) == []


@pytest.mark.parametrize("name", PUBLISHED)
def test_nothing_starts_touching_or_falling(name):
    for task in every_layout(name):
        for (a, (at, reach_m, well_m)), (b, other) in combinations(objects(task).items(), 2):
            # A collar is nearer than the hull's farthest point, and the easy dock starts close to one.
            slack_m = 10 if (name, task.difficulty) == ("dock", "easy") else -50
            least_m = max(reach_m, well_m) + max(other[1:]) - slack_m
            assert dist(at, other[0]) > least_m, (task.difficulty, task.seed, a, b)


@pytest.mark.parametrize("name", BASICS)
def test_the_line_to_the_target_is_clear_except_in_the_hard_park(name):
    for task in every_layout(name):
        placed = objects(task)
        end = placed.pop(task.target)[0]
        bodies = {id: thing for id, thing in placed.items() if id.startswith(("rock", "moon"))}
        blocking = [id for id, (at, *sizes) in bodies.items() if miss_m(at, ZERO, end) < max(sizes) + 200]
        assert blocking == (["rock_1"] if (name, task.difficulty) == ("park", "hard") else [])


def test_the_straight_line_to_the_gate_is_no_close_pass():
    for task in every_layout("slingshot"):
        placed = objects(task)
        centre, surface_m, _ = placed["planet"]
        pass_m = int(re.search(r"Pass within (\d+)", task.goal)[1])
        assert miss_m(centre, ZERO, placed["gate"][0]) > surface_m + pass_m


def test_the_largest_seed_makes_a_task():
    assert make_task("orbit", "hard", 2**64 - 1).text != make_task("orbit", "hard", 2**64 - 2).text
