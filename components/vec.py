"""Vectors, quaternions and 3x3 matrices as tuples of floats.

One tuple is a hundred times cheaper than one small numpy array, and `+ - * /` and `sqrt` round alike on
every machine. Axes are right-handed: +X starboard, +Y up, -Z forward. A quaternion is (x, y, z, w).
"""

from math import sqrt

Vec = tuple[float, float, float]
Quat = tuple[float, float, float, float]
Mat = tuple[Vec, Vec, Vec]
"""Three rows."""

ZERO: Vec = (0.0, 0.0, 0.0)
STARBOARD: Vec = (1.0, 0.0, 0.0)
UP: Vec = (0.0, 1.0, 0.0)
FORWARD: Vec = (0.0, 0.0, -1.0)
IDENTITY: Quat = (0.0, 0.0, 0.0, 1.0)
NO_MATRIX: Mat = (ZERO, ZERO, ZERO)
TINY = 1e-9
"""A length below this has no direction."""


def add(a: Vec, b: Vec) -> Vec:
    return (a[0] + b[0], a[1] + b[1], a[2] + b[2])


def sub(a: Vec, b: Vec) -> Vec:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


def scale(a: Vec, k: float) -> Vec:
    return (a[0] * k, a[1] * k, a[2] * k)


def along(a: Vec, b: Vec, k: float) -> Vec:
    """a + b * k."""
    return (a[0] + b[0] * k, a[1] + b[1] * k, a[2] + b[2] * k)


def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vec, b: Vec) -> Vec:
    ax, ay, az = a
    bx, by, bz = b
    return (ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx)


def length(a: Vec) -> float:
    x, y, z = a
    return sqrt(x * x + y * y + z * z)


def distance(a: Vec, b: Vec) -> float:
    x, y, z = a[0] - b[0], a[1] - b[1], a[2] - b[2]
    return sqrt(x * x + y * y + z * z)


def unit(a: Vec, fallback: Vec = ZERO) -> Vec:
    """The direction of `a`, or `fallback` when it has none."""
    x, y, z = a
    size = sqrt(x * x + y * y + z * z)
    return (x / size, y / size, z / size) if size > TINY else fallback


def limit(a: Vec, most: float) -> Vec:
    """`a`, shortened to `most` if it is longer."""
    x, y, z = a
    size = sqrt(x * x + y * y + z * z)
    return a if size <= most else scale(a, most / size)


def across(a: Vec, direction: Vec) -> Vec:
    """The part of `a` at right angles to a unit direction."""
    return along(a, direction, -dot(a, direction))


def perpendicular(direction: Vec) -> Vec:
    """Some unit vector at right angles to a unit direction."""
    return unit(cross(direction, UP if abs(direction[1]) < 0.9 else STARBOARD), STARBOARD)


def square_to(a: Vec, direction: Vec) -> Vec:
    """The unit vector nearest to `a` that is at right angles to a unit direction."""
    flat = unit(across(a, direction))
    return perpendicular(direction) if flat is ZERO else flat


def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


def rotate(q: Quat, v: Vec) -> Vec:
    """From the local frame of `q` to its parent's."""
    x, y, z, w = q
    vx, vy, vz = v
    tx, ty, tz = 2.0 * (y * vz - z * vy), 2.0 * (z * vx - x * vz), 2.0 * (x * vy - y * vx)
    return (vx + w * tx + y * tz - z * ty, vy + w * ty + z * tx - x * tz, vz + w * tz + x * ty - y * tx)


def unrotate(q: Quat, v: Vec) -> Vec:
    """From the parent's frame to the local frame of `q`."""
    x, y, z, w = q
    vx, vy, vz = v
    tx, ty, tz = 2.0 * (z * vy - y * vz), 2.0 * (x * vz - z * vx), 2.0 * (y * vx - x * vy)
    return (vx + w * tx + z * ty - y * tz, vy + w * ty + x * tz - z * tx, vz + w * tz + y * tx - x * ty)


def compose(a: Quat, b: Quat) -> Quat:
    """The rotation `b`, then `a`."""
    ax, ay, az, aw = a
    bx, by, bz, bw = b
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )


def inverse(q: Quat) -> Quat:
    return (-q[0], -q[1], -q[2], q[3])


def normalized(q: Quat) -> Quat:
    x, y, z, w = q
    size = sqrt(x * x + y * y + z * z + w * w)
    return (x / size, y / size, z / size, w / size) if size > TINY else IDENTITY


def arc(start: Vec, end: Vec) -> Quat:
    """The shortest rotation that takes one unit direction to another."""
    w = 1.0 + dot(start, end)
    if w < TINY:
        return (*perpendicular(start), 0.0)
    return normalized((*cross(start, end), w))


def matrix(q: Quat) -> Mat:
    x, y, z, w = q
    return (
        (1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y - z * w), 2.0 * (x * z + y * w)),
        (2.0 * (x * y + z * w), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z - x * w)),
        (2.0 * (x * z - y * w), 2.0 * (y * z + x * w), 1.0 - 2.0 * (x * x + y * y)),
    )


def apply(m: Mat, v: Vec) -> Vec:
    x, y, z = v
    (a, b, c), (d, e, f), (g, h, i) = m
    return (a * x + b * y + c * z, d * x + e * y + f * z, g * x + h * y + i * z)


def transpose(m: Mat) -> Mat:
    (a, b, c), (d, e, f), (g, h, i) = m
    return ((a, d, g), (b, e, h), (c, f, i))


def turned_tensor(q: Quat, tensor: Mat) -> Mat:
    """A symmetric tensor of the local frame of `q`, as seen from the parent's frame."""
    m = matrix(q)
    a, b, c = (apply(tensor, row) for row in m)
    return (apply(m, a), apply(m, b), apply(m, c))


def invert(m: Mat) -> Mat:
    """The inverse of a matrix that has one."""
    a, b, c = m
    bc = cross(b, c)
    k = 1.0 / dot(a, bc)
    return transpose((scale(bc, k), scale(cross(c, a), k), scale(cross(a, b), k)))


def nearest_on_segment(start: Vec, step: Vec, point: Vec) -> float:
    """How far along `step`, from 0 to 1, the segment comes closest to `point`."""
    squared = dot(step, step)
    return clamp(dot(sub(point, start), step) / squared, 0.0, 1.0) if squared > 0.0 else 0.0


def sphere_span(start: Vec, step: Vec, radius: float) -> tuple[float, float] | None:
    """The multiples of `step` at which a line enters and leaves a sphere about the origin."""
    a, b, c = dot(step, step), dot(start, step), dot(start, start) - radius * radius
    if a < TINY * TINY:
        return (-1.0 / TINY, 1.0 / TINY) if c <= 0.0 else None
    square = b * b - a * c
    if square < 0.0:
        return None
    root = sqrt(square)
    return ((-b - root) / a, (-b + root) / a)


def sphere_entry(start: Vec, step: Vec, radius: float) -> float | None:
    """The share of `step`, from 0 to 1, at which a segment is first within a sphere about the origin."""
    span = sphere_span(start, step, radius)
    return max(span[0], 0.0) if span and span[0] <= 1.0 and span[1] >= 0.0 else None
