"""The order in which events, handlers and actions run, and the filters that choose among them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from components.body import Body
from components.mission import Signals
from systems.script.program import current_program
from tests.script.scene import Scene, area, beacon, count, log, on, put, rock, ship, start, timer, when


def test_time_zero_shows_everything_that_the_start_spawns():
    scene = Scene(start(beacon("a"), ship("b", (0, 0, -900))))
    assert scene.mission.elapsed_ticks == 0
    assert scene.exists("a") and scene.exists("b")


def test_start_fires_once_and_update_on_every_tick():
    scene = Scene(start(put("ticks", "0"), log("start")), on("OnUpdate", count("ticks"))).run(7)
    assert (scene.logged, scene["ticks"]) == (["start"], 7)


def test_a_tick_runs_steps_then_hears_the_world_then_timers_then_update():
    scene = Scene(
        start(
            timer("b", 0.01),
            timer("a", 0.01),
            timer("c", 0.005),
            f'Sequence((key: "s", steps: [(actions: [{log("step")}])]))',
            rock("rock"),
            area("zone", radius=500),
        ),
        on("OnUpdate", log("update"), once=True),
        *(on("OnTimerEnd", log(key), filters=f'Timer((key: "{key}"))') for key in "abc"),
        on("OnEnter", log("enter")),
    ).run(1)
    assert scene.logged == ["step", "enter", "c", "a", "b", "update"]


def test_a_later_handler_of_the_same_event_sees_a_write_and_an_earlier_one_does_not():
    scene = Scene(
        start(put("n", "0")),
        on("OnUpdate", log("earlier"), filters=when("n == 1")),
        on("OnUpdate", put("n", "1")),
        on("OnUpdate", log("later"), filters=when("n == 1")),
    ).run(1)
    assert scene.logged == ["later"]
    assert scene.run(1).logged == ["later", "earlier", "later"]


def test_once_retires_on_passing_even_against_a_second_event_in_that_tick():
    scene = Scene(
        start(timer("early", 0.01), timer("a", 0.1), timer("b", 0.1)),
        on("OnTimerEnd", log("ran"), filters='Conditional(Not(Timer((key: "early"))))', once=True),
    )
    assert scene.run(2).logged == []
    assert scene.run(10).logged == ["ran"]


def test_the_world_changes_only_once_the_queue_is_empty():
    scene = Scene(
        start(ship("a", (0, 0, -900))),
        on("OnUpdate", 'DespawnScenarioObject((id: "a"))', put("seen", "health(a) > 0"), once=True),
    ).run(1)
    assert scene["seen"] is True and not scene.exists("a")


def test_an_action_may_name_what_its_own_list_spawned():
    scene = Scene(start(ship("a", extra="initial_velocity: (9, 0, 0)"), 'ZeroShipMotion((id: "a"))'))
    assert scene.of("a", Body).velocity == (0.0, 0.0, 0.0)


def test_a_failing_action_warns_with_its_place_and_the_list_goes_on(capsys):
    scene = Scene(start(put("x", "1 / 0"), 'ZeroShipMotion((id: "ghost"))', log("went on"), beacon("after")))
    assert scene.logged == ["went on"] and scene.exists("after") and "x" not in scene.variables
    first, second = capsys.readouterr().err.splitlines()
    assert ".content.ron:" in first and "division by zero" in first
    assert "ZeroShipMotion" in second and "'ghost'" in second


def test_a_condition_warns_of_a_missing_object_unless_that_tick_spawns_it(capsys):
    scene = Scene(
        on("OnUpdate", ship("boss"), once=True),
        on("OnUpdate", log("seen"), filters=when("health(boss) > 0"), once=True),
        on("OnUpdate", log("never"), filters=when("health(ghost) > 0")),
    ).run(2)
    (warning,) = capsys.readouterr().err.splitlines()
    assert scene.logged == ["seen"] and "'ghost'" in warning


def test_a_pause_holds_the_clock_the_timers_and_update():
    scene = Scene(start(ship("me", pilot="Player(())"), timer("t", 0.2)), on("OnTimerEnd", log("end")))
    scene.key("Escape").run(60)
    assert (scene.mission.elapsed_ticks, scene.logged) == (0, [])
    assert scene.key("Escape").run(20).logged == ["end"]


ENTERED = 'Entity((id: "zone", type_name: "beacon", other_id: "rock", other_type_name: "asteroid"))'
YES, NO, BROKEN = when("1 < 2"), when("2 < 1"), when("1 / 0 > 0")


@pytest.mark.parametrize(
    ("event", "filters", "passes"),
    [
        ("OnEnter", ENTERED, True),
        ("OnEnter", "Entity(())", True),
        *(
            ("OnEnter", ENTERED.replace(word, '"x"'), False)
            for word in ('"zone"', '"beacon"', '"rock"', '"asteroid"')
        ),
        ("OnUpdate", "Entity(())", False),
        ("OnTimerEnd", "Entity(())", False),
        ("OnTimerEnd", 'Timer((key: "t"))', True),
        ("OnTimerEnd", 'Timer((key: "u"))', False),
        ("OnTimerEnd", 'Cinematic((key: "t"))', False),
        ("OnCinematicFinished", 'Cinematic((key: "scene"))', True),
        ("OnCinematicFinished", 'Cinematic((key: "other"))', False),
        ("OnEnter", "ShipOrder(())", False),
        ("OnShipOrderCanceled", "ShipOrder(())", True),
        ("OnShipOrderCanceled", 'ShipOrder((order: "halt", ship: "boat", kind: Stop))', True),
        ("OnShipOrderCanceled", 'ShipOrder((order: "go"))', False),
        ("OnShipOrderCanceled", 'ShipOrder((ship: "rock"))', False),
        ("OnShipOrderCanceled", "ShipOrder((kind: Move))", False),
        ("OnShipOrderCanceled", 'Entity((id: "boat", type_name: "spaceship"))', True),
        ("OnShipOrderCanceled", 'Entity((id: "boat", other_id: "boat"))', False),
        ("OnUpdate", f"{YES}, {NO}", False),
        ("OnUpdate", BROKEN, False),
        ("OnUpdate", when("5"), False),
        ("OnUpdate", f"Conditional(Not({BROKEN}))", True),
        ("OnUpdate", f"Conditional(Not({YES}))", False),
        ("OnUpdate", f"Conditional(And({YES}, {YES}))", True),
        ("OnUpdate", f"Conditional(And({YES}, {NO}))", False),
        ("OnUpdate", f"Conditional(Or({BROKEN}, {YES}))", True),
        ("OnUpdate", f"Conditional(Or({NO}, {NO}))", False),
    ],
)
def test_a_filter_passes_only_what_it_describes(event, filters, passes):
    scene = Scene(
        start(
            beacon("zone", extra="area_radius: 300"),
            rock("rock"),
            ship("boat", (5000, 0, 0)),
            'StopShip((order: "halt", ship: "boat")), ClearShipOrder((ship: "boat"))',
            timer("t", 0.01),
            'Cinematic((key: "scene", skippable: true, steps: [()]))',
        ),
        on(event, log("fired"), once=True),
        on(event, log("passed"), filters=filters, once=True),
    ).run(2)
    assert scene.logged == (["fired", "passed"] if passes else ["fired"])


@pytest.mark.parametrize(
    ("before", "after", "condition"),
    [("0", "1", "n == 1"), ("1", "true", "n"), ("'a'", "'b'", "n == 'b'"), ("0", "1", "1 < 2 and n > 0")],
)
def test_a_waiting_update_handler_wakes_when_its_variable_changes(before, after, condition):
    scene = Scene(
        start(put("n", before), timer("t", 0.5)),
        on("OnTimerEnd", put("n", after)),
        on("OnUpdate", log("woke"), filters=when(condition), once=True),
    )
    assert scene.run(29).logged == []
    assert scene.run(1).logged == ["woke"]


@pytest.mark.parametrize(
    "filters", [when("n == 0 and elapsed > 0.5"), f"Conditional(Not({when('elapsed <= 0.5')}))"]
)
def test_a_waiting_update_handler_that_reads_the_world_keeps_looking(filters):
    scene = Scene(start(put("n", "0")), on("OnUpdate", log("woke"), filters=filters, once=True))
    assert scene.run(29).logged == []
    assert scene.run(1).logged == ["woke"]


SIDES = st.sampled_from(
    ["n", "m", "clock", "elapsed", "speed(boat)", "0", "1", "2", "0.1", "0.050001", "true", "n + m"]
)
COMPARISONS = st.tuples(SIDES, st.sampled_from(["<", "<=", ">", ">=", "==", "!="]), SIDES).map(" ".join)
CONDITIONS = st.lists(COMPARISONS, min_size=1, max_size=2).map(" or ".join)
WRITES = st.tuples(st.sampled_from("nm"), st.sampled_from(["0", "1", "1.0000005", "2", "3", "true", "'a'"]))


@given(st.lists(st.tuples(CONDITIONS, WRITES), min_size=1, max_size=8), st.lists(WRITES, max_size=10))
def test_handlers_that_sleep_do_just_what_they_would_if_tested_on_every_tick(handlers, writes):
    script = [
        start(*(timer(f"t{tick}", tick / 60 + 0.01) for tick in range(len(writes)))),
        on(
            "OnUpdate", ship("boat", extra="initial_velocity: (1.5, 0, 0)"), filters=when("n == 1"), once=True
        ),
        on("OnUpdate", 'ZeroShipMotion((id: "boat"))', filters=when("m == 2"), once=True),
        *(
            on("OnTimerEnd", put(*write), filters=f'Timer((key: "t{tick}"))')
            for tick, write in enumerate(writes)
        ),
        *(
            on("OnUpdate", log(n), put(*write), filters=when(test))
            for n, (test, write) in enumerate(handlers)
        ),
    ]
    drowsy = Scene(*script, watches='(variable: "clock", query: "elapsed")')
    wakeful = drowsy.decoded()
    for _ in range(12):
        wakeful.sim.cache.clear()
        assert drowsy.run().hash == wakeful.run().hash


def test_a_timer_fires_once_restarts_and_cancels():
    scene = Scene(
        start(timer("t", 1), timer("again", 0.5), timer("doomed", 1), 'TimerCancel((key: "unknown"))'),
        on("OnTimerEnd", timer("t", 1), 'TimerCancel((key: "doomed"))', filters='Timer((key: "again"))'),
        on("OnTimerEnd", log("end"), filters='Conditional(Not(Timer((key: "again"))))'),
    )
    assert scene.run(89).logged == []
    assert scene.run(1).logged == scene.run(120).logged == ["end"]


@pytest.mark.parametrize("seconds", ["0", "0 - 1", "'soon'", "true", "unset"])
def test_a_timer_given_no_positive_number_is_left_as_it_was(seconds, capsys):
    scene = Scene(start(timer("t", 0.5), timer("t", seconds)), on("OnTimerEnd", log("end")))
    assert scene.run(29).logged == [] and scene.run(1).logged == ["end"]
    assert "TimerStart did nothing" in capsys.readouterr().err


def test_events_that_nothing_hears_are_not_kept():
    scene = Scene(start(rock("rock"), area("zone", radius=500))).run(2)
    assert scene.sim.one(Signals).queue == []


@pytest.mark.parametrize("condition", ["elapsed > n + 0.25", "2 * n < elapsed", "n > 1 or elapsed > 0.5"])
def test_a_handler_sleeps_until_a_computed_bound_is_passed(condition):
    scene = Scene(start(put("n", "0.25")), on("OnUpdate", log("woke"), filters=when(condition), once=True))
    (listener,) = current_program(scene.run(29).sim).listeners["OnUpdate"]
    assert (listener.idle, scene.logged) == (True, [])
    assert scene.run(1).logged == ["woke"]


def test_a_handler_that_waits_on_a_distance_sees_an_object_replaced():
    scene = Scene(
        start(ship("boat"), ship("mark", (0, 0, 9000)), timer("t", 0.25)),
        on("OnTimerEnd", 'DespawnScenarioObject((id: "mark"))', ship("mark", (0, 0, 400))),
        on("OnUpdate", log("near"), filters=when("distance(boat, mark) < 500"), once=True),
    )
    assert scene.run(15).logged == []
    assert scene.run(1).logged == ["near"]


def test_a_handler_that_waits_on_a_distance_wakes_on_the_tick_that_it_closes():
    scene = Scene(
        start(ship("boat", extra="initial_velocity: (0, 0, 60)"), ship("mark", (0, 0, 520.5))),
        on("OnUpdate", log("near"), filters=when("distance(boat, mark) < 500"), once=True),
    )
    assert scene.run(20).logged == []
    assert scene.run(1).logged == ["near"]
