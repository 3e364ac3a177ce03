"""A seeded sample of what `python -m tools.fuzz` does at length. Each target's `run` holds the assertions."""

from random import Random

import pytest

from tools.fuzz import WATCHED, target

SAMPLES = {"ron": 30, "infix": 600, "channel": 30, "requests": 20, "verbs": 12, "saves": 40, "audits": 30}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", WATCHED)
def test_changed_input_is_taken_or_clearly_refused(name):
    fuzzed, rng = target(name), Random(7)
    seeds = fuzzed.seeds()
    verdicts = {fuzzed.run(fuzzed.mutate(rng.choice(seeds), rng)) for _ in range(SAMPLES[name])}
    assert verdicts == {True, False}
