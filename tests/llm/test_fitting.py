import json
from random import Random

from bench.agents.fitting import fitted


def crowded():
    rng = Random(1)
    contacts = [{"id": f"ship{n}", "distance_m": rng.random(), "name": "é" * 200} for n in range(600)]
    return {
        "tick": 5,
        "me": {"id": "player", "position_m": [1, 2, 3]},
        "contacts": contacts,
        "objective_log": [f"entry {n} " * 20 for n in range(900)],
        "bodies": {"groups": [{"key": "far", "bodies": [{"id": f"rock{n}"} for n in range(9000)]}]},
        "commands": [{"detail": '"' * 80_000}],
    }


def test_a_reply_that_fits_is_whole():
    assert json.loads(fitted(crowded(), 10**7)) == crowded()


def test_a_long_reply_keeps_the_nearest_and_the_latest_and_counts_the_rest():
    text, whole = fitted(crowded(), 49_000), crowded()
    view = json.loads(text)
    assert 30_000 < len(text) <= 49_000
    assert (view["tick"], view["me"]) == (whole["tick"], whole["me"])
    kept = len(view["contacts"])
    assert view["contacts"] == sorted(whole["contacts"], key=lambda ship: ship["distance_m"])[:kept]
    assert view["objective_log"][-1] == whole["objective_log"][-1]
    assert view["left_out"]["contacts"] == f"{600 - kept} entries"
    assert view["left_out"].keys() == {
        "contacts",
        "objective_log",
        "bodies.groups[].bodies",
        "commands[].detail",
    }
