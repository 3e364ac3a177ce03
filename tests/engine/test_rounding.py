import math
from random import Random

import pytest

from engine.core.snapshot.units import number, units
from engine.perception.view.eye import tenth


@pytest.mark.parametrize(
    ("quick", "plain", "step"),
    [
        (tenth, lambda value: round(value, 1), 0.1),
        (number, lambda value: round(value, 4), 0.0001),
        (units, lambda value: round(value / 10.0, 4), 0.001),
    ],
)
def test_it_gives_the_bits_of_round_at_every_size_and_beside_ties(quick, plain, step):
    dice = Random(1)
    values = [dice.uniform(-1, 1) * 10.0**power for power in range(-8, 20) for _ in range(100)]
    ties = [(round(value / step) + 0.5) * step for value in values]
    beside = [math.nextafter(tie, way) for tie in ties for way in (-math.inf, math.inf)]
    for value in [*values, *ties, *beside, 0, -0.0, 1e300, math.inf, math.nan]:
        assert repr(quick(value)) == repr(plain(value) + 0.0), value
