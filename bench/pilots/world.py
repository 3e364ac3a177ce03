"""The view in the frame of the world, as arrays, for the pilots that plan by calculation."""

import numpy as np
from numpy.typing import NDArray

from bench.pilots.pilot import Pilot
from bench.pilots.space import place_of
from bench.shapes import Contact, Me, Sighted

Array = NDArray[np.float64]
_CROSSING = np.cross(np.eye(3)[:, None], np.eye(3)).reshape(3, 9)
"""A vector times this is the matrix of its cross product."""


def position(me: Me, thing: Sighted | None = None) -> Array:
    """Where a thing is that is sighted from a ship, or else the ship."""
    own = np.array(me["position_m"], dtype=float)
    return (
        own
        if thing is None
        else own + np.array(place_of(thing), dtype=float) @ np.array(me["axes"], dtype=float)
    )


def velocity(me: Me, thing: Contact | None = None) -> Array:
    in_world: Array = np.array((thing or me)["velocity_mps"], dtype=float) @ np.array(me["axes"], dtype=float)
    return in_world


def norm(vector: Array) -> float:
    return float(np.sqrt(vector @ vector))


class Frame:
    """The ship at one moment."""

    def __init__(self, pilot: Pilot) -> None:
        me = self._me = pilot.me
        self.axes: Array = np.array(me["axes"])
        """The hull's starboard, up and ahead, as rows."""
        self.position, self.velocity = position(me), velocity(me)
        yaw, pitch, roll = me["spin_dps"]
        self.spin: Array = np.radians([pitch, -yaw, roll]) @ self.axes

    def place(self, thing: Sighted) -> Array:
        return position(self._me, thing)


def lengths(vectors: Array) -> Array:
    """The length of each vector along the last axis, which is kept. None is quite zero."""
    squares: Array = np.einsum("...i,...i->...", vectors, vectors)
    return np.sqrt(squares + 1e-18)[..., None]


def neighbours(places: Array, within_m: float) -> NDArray[np.bool_]:
    """For every two places, whether they are within this of each other. Leading axes are kept."""
    squares = (places * places).sum(-1)
    products = 2.0 * places @ places.swapaxes(-1, -2)
    near: NDArray[np.bool_] = squares[..., None] + squares[..., None, :] - products < within_m**2
    return near


def units(vectors: Array) -> Array:
    return vectors / lengths(vectors)


def turning(turns: Array) -> Array:
    """For each rotation vector, the matrix by which a row is multiplied to turn it."""
    angle = lengths(turns)
    cross = ((turns / angle) @ _CROSSING).reshape(*turns.shape, 3)
    matrices: Array = (
        np.eye(3) + np.sin(angle)[..., None] * cross + (1.0 - np.cos(angle))[..., None] * (cross @ cross)
    )
    return matrices
