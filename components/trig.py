"""The few transcendental functions that the simulation needs, as short series.

libm's results differ in the last bit from one platform to the next. These use only `+ - * /` and `sqrt`,
and are good to about 1e-10.
"""

from math import floor, frexp, ldexp, pi, sqrt

from components.vec import TINY, ZERO, Quat, Vec, compose, cross, dot, inverse, length, normalized

HALF_PI = pi / 2.0
TAU = 2.0 * pi
DEGREE = pi / 180.0
LN_2 = 0.6931471805599453


def sin_cos(angle: float) -> tuple[float, float]:
    quarter = floor(angle / HALF_PI + 0.5)
    x = angle - quarter * HALF_PI
    q = x * x
    s = x * (1.0 - q / 6.0 * (1.0 - q / 20.0 * (1.0 - q / 42.0 * (1.0 - q / 72.0 * (1.0 - q / 110.0)))))
    c = 1.0 - q / 2.0 * (1.0 - q / 12.0 * (1.0 - q / 30.0 * (1.0 - q / 56.0 * (1.0 - q / 90.0))))
    quarter &= 3
    if quarter == 0:
        return s, c
    if quarter == 1:
        return c, -s
    return (-s, -c) if quarter == 2 else (-c, s)


def cosine(angle: float) -> float:
    return sin_cos(angle)[1]


def arctangent(y: float, x: float) -> float:
    """The angle of (x, y), in [-pi, pi]; 0 at the origin."""
    size = sqrt(x * x + y * y)
    if size == 0.0:
        return 0.0
    # Halving the angle three times brings its tangent under 0.2, where the series is short.
    t = y / (size + abs(x))
    t /= 1.0 + sqrt(1.0 + t * t)
    t /= 1.0 + sqrt(1.0 + t * t)
    q = t * t
    angle = 8.0 * t * (1.0 - q * (1 / 3 - q * (0.2 - q * (1 / 7 - q * (1 / 9 - q * (1 / 11 - q / 13.0))))))
    if x >= 0.0:
        return angle
    return pi - angle if y >= 0.0 else -pi - angle


def logarithm(value: float) -> float:
    """The natural logarithm of a positive number."""
    mantissa, exponent = frexp(value)
    t = (mantissa - 1.0) / (mantissa + 1.0)
    series = 0.0
    for odd in range(23, 0, -2):
        series = series * t * t + 1.0 / odd
    return 2.0 * t * series + exponent * LN_2


def exponential(value: float) -> float:
    doublings = floor(value / LN_2 + 0.5)
    x = value - doublings * LN_2
    series = 1.0
    for term in range(11, 0, -1):
        series = 1.0 + series * x / term
    return ldexp(series, doublings)


def cube_root(value: float) -> float:
    return exponential(logarithm(value) / 3.0) if value > 0.0 else 0.0


def angle_between(a: Vec, b: Vec) -> float:
    return arctangent(length(cross(a, b)), dot(a, b))


def turn(by: Vec) -> Quat:
    """The rotation about the direction of `by` through its length in radians."""
    x, y, z = by
    angle = sqrt(x * x + y * y + z * z)
    if angle < TINY:
        return (0.5 * x, 0.5 * y, 0.5 * z, 1.0)
    s, c = sin_cos(0.5 * angle)
    s /= angle
    return (x * s, y * s, z * s, c)


def turned(q: Quat, by: Vec) -> Quat:
    """`q` after a further `turn(by)` in the parent's frame."""
    return normalized(compose(turn(by), q))


def turn_between(start: Quat, end: Quat) -> Vec:
    """The shortest `by` for which `turned(start, by)` is `end`."""
    x, y, z, w = compose(end, inverse(start))
    size = sqrt(x * x + y * y + z * z)
    if size < TINY:
        return ZERO
    k = 2.0 * arctangent(size, abs(w)) / size
    return (x * k, y * k, z * k) if w >= 0.0 else (-x * k, -y * k, -z * k)
