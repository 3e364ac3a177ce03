import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from components import trig, vec
from components.rng import Rng, name_seed

NUMBERS = st.floats(-50, 50)
VECTORS = st.tuples(NUMBERS, NUMBERS, NUMBERS)
TURNS = VECTORS.map(trig.turn)


@given(NUMBERS)
def test_series_agree_with_libm(x):
    assert trig.sin_cos(x) == approx((math.sin(x), math.cos(x)), abs=1e-9)
    assert trig.exponential(x) == approx(math.exp(x), rel=1e-9)
    assert trig.logarithm(math.exp(x)) == approx(x, abs=1e-9)


@given(st.floats(-3.14, 3.14), st.floats(1e-6, 1e9))
def test_arctangent_undoes_sine_and_cosine(angle, size):
    assert trig.arctangent(size * math.sin(angle), size * math.cos(angle)) == approx(angle, abs=1e-9)


@given(TURNS, TURNS, VECTORS)
def test_quaternions_and_matrices_agree(a, b, v):
    assert vec.rotate(vec.compose(a, b), v) == approx(vec.apply(vec.matrix(a), vec.rotate(b, v)), abs=1e-6)
    assert vec.unrotate(a, vec.rotate(a, v)) == approx(v, abs=1e-6)
    assert vec.rotate(trig.turned(a, trig.turn_between(a, b)), v) == approx(vec.rotate(b, v), abs=1e-6)


@given(TURNS)
def test_a_turned_tensor_and_its_inverse(q):
    tensor, m = ((4.0, 1.0, 0.5), (1.0, 5.0, -2.0), (0.5, -2.0, 6.0)), np.array(vec.matrix(q))
    turned = vec.turned_tensor(q, tensor)
    assert np.array(turned) == approx(m @ tensor @ m.T)
    assert np.array(vec.invert(turned)) @ turned == approx(np.eye(3), abs=1e-9)


def test_an_arc_to_the_opposite_direction_is_a_half_turn():
    assert vec.rotate(vec.arc(vec.UP, (0.0, -1.0, 0.0)), vec.UP) == approx((0, -1, 0))


def test_the_generator_is_splitmix64_and_names_hash_by_fnv():
    rng = Rng(1234567)
    assert [rng.bits(), rng.bits()] == [6457827717110365317, 3203168211198807973]
    assert name_seed("a") == 0xE40C292C


def test_directions_are_unit_and_even():
    rng = Rng.stream(1, "test")
    directions = np.array([rng.direction() for _ in range(4000)])
    assert np.linalg.norm(directions, axis=1) == approx(1)
    assert np.cov(directions.T) == approx(np.eye(3) / 3, abs=0.02)
