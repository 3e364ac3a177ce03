"""A seeded sample of what `python -m tools.fuzz` does at length. Each target's `run` holds the assertions."""

import pytest

from tools.fuzz import PARSERS, WATCHED, sample

SAMPLES = {"ron": 30, "channel": 30, "requests": 20, "verbs": 12, "saves": 40, "audits": 30}
SAMPLES |= {"matches": 4, "economy": 12, "editor": 12} | dict.fromkeys(PARSERS, 200)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", WATCHED)
def test_changed_input_is_taken_or_clearly_refused(name):
    assert sample(name, SAMPLES[name]) == {True, False}
