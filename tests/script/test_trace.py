"""The trace says why a handler did or did not run, and where it is written."""

import re

from tests.script.scene import Scene, area, count, log, on, put, ship, start, timer, when


def traced(*handlers, ticks, **options):
    lines = []
    Scene(*handlers, trace=lines.append, **options).run(ticks)
    return [re.sub(r"\S*test\.content\.ron", "FILE", line) for line in lines]


def test_each_event_verdict_and_action_comes_with_its_tick_and_line():
    lines = traced(
        start(put("kills", "2"), timer("wave", 0.05)),
        on("OnTimerEnd", log("a"), filters='Timer((key: "waves"))'),
        on("OnTimerEnd", log("b"), filters=when("kills > 0 and kills >= 3")),
        on("OnTimerEnd", count("kills"), 'ObjectiveComplete((id: "o"))'),
        ticks=5,
    )
    assert lines == [
        'tick 0: FILE:1: scenario "test" starts',
        "tick 0: event OnStart",
        "tick 0:   FILE:2: OnStart handler runs",
        'tick 0:     FILE:2: VariableSet(key: "kills", expression: 2)',
        "tick 0:       kills is now 2",
        'tick 0:     FILE:2: TimerStart(key: "wave", seconds: 0.05)',
        'tick 3: event OnTimerEnd(key: "wave")',
        'tick 3:   FILE:3: OnTimerEnd handler refused by Timer(key: "waves") at line 3',
        "tick 3:   FILE:4: OnTimerEnd handler refused by kills >= 3 at line 4: kills is 2",
        "tick 3:   FILE:5: OnTimerEnd handler runs",
        'tick 3:     FILE:5: VariableSet(key: "kills", expression: kills + 1)',
        "tick 3:       kills is now 3",
        'tick 3:     FILE:5: ObjectiveComplete(id: "o")',
        "tick 3:     FILE:5: ObjectiveComplete did nothing: the objective 'o' is not posted",
    ]


def test_a_waiting_update_handler_is_explained_only_when_its_reason_changes():
    lines = traced(
        start(timer("t", 0.5)),
        on("OnTimerEnd", put("n", "1")),
        on("OnUpdate", log("x"), filters=when("n == 2")),
        on(
            "OnUpdate", log("y"), filters=f"Conditional(Or({when('clock > 99')}, {when('speed(ghost) > 1')}))"
        ),
        watches='(variable: "clock", query: "elapsed")',
        ticks=90,
    )
    assert [line.partition(" refused by ")[2] for line in lines if "OnUpdate" in line] == [
        "n == 2 at line 4: n is not set",
        "Conditional(Or(Expression(clock > 99), Expression(speed(ghost) > 1))) at line 5: "
        "clock is 0.016667, speed(ghost) is unavailable",
        "n == 2 at line 4: n is 1",
    ]


def test_a_handler_that_runs_on_every_tick_is_shown_once_a_second_and_when_it_stops():
    lines = traced(start(put("n", "0")), on("OnUpdate", count("n"), filters=when("n < 70")), ticks=130)
    assert [line for line in lines if "OnUpdate" in line or "now" in line][1:] == [
        "tick 1:   FILE:3: OnUpdate handler runs",
        "tick 1:       n is now 1",
        "tick 60:   FILE:3: OnUpdate handler runs on every tick, shown once a second",
        "tick 60:       n is now 60",
        "tick 71:   FILE:3: OnUpdate handler refused by n < 70 at line 3: n is 70",
    ]


def test_a_spent_once_an_unheard_event_and_a_gate_are_explained():
    gated = '(until: (name: OnTimerEnd, filters: [Timer((key: "b"))]), deadline: 9)'
    text = "\n".join(
        traced(
            start(
                timer("a", 0.01),
                timer("b", 0.05),
                f'Cinematic((key: "c", skippable: true, steps: [{gated}]))',
            ),
            on("OnTimerEnd", log("x"), once=True),
            ticks=9,
        )
    )
    assert 'tick 1:   FILE:2: the gate of "c" refused by Timer(key: "b")' in text
    assert "tick 3:   FILE:3: OnTimerEnd handler is `once` and has already run" in text
    assert 'tick 4: FILE:2: step 1 of "c" runs' in text
    assert 'event OnCinematicFinished(cinematic: "c"), which nothing listens for' in text


def test_tracing_changes_no_state():
    script = start(put("n", "0")), on("OnUpdate", count("n"), filters=when("n < 5"))
    assert Scene(*script, trace=[].append).run(9).hash == Scene(*script).run(9).hash


def test_an_entity_filter_names_the_fields_that_differ():
    lines = traced(
        start(area("gate"), ship("boat")),
        on("OnEnter", log("x"), filters='Entity((id: "gate", other_id: "tug"))'),
        ticks=3,
    )
    assert lines[-1].endswith('at line 3: other_id is "boat"')
