"""The cinematic camera: it cuts from ship to ship, to be close to wherever things happen.

A shot has a star, which it moves with, and mostly a foil, which the star is dealing with. The camera stands
at an angle to the line between them, and keeps to one side of that line, so that a cut never swaps them.
"""

from dataclasses import dataclass
from math import acos, radians, sin, tan, tau

from components import vec
from components.body import Body
from components.run import TICK_S
from components.ship import Ship
from components.vec import FORWARD, IDENTITY, STARBOARD, UP, Quat, Vec
from engine.perception import Perception
from engine.render.cameras.drama import STAGE_M, Drama
from engine.render.cameras.obstacles import Obstacles
from engine.render.cameras.subjects import Subject, foil_of
from engine.render.scene import Camera, facing, mix_rotations, turn
from systems.seats import seats

SHORTEST_S, LONGEST_S, CALM_S, KILL_S = 2.0, 4.0, 7.0, 4.0
"""A shot's least length; its most in a fight, and while two ships close; and how long a kill is held."""
HOTTER = 0.5
"""By how much another ship's heat must pass the star's to take the camera early."""
PAIR_RADII, PARTED_RADII = 3.0, 4.5
"""Two hulls within the first of these many of their joint radii share a shot, until they pass the second."""
LONG_LENS_RADII = 10.0
LAG_S = 0.6
SWING_S = 90.0
"""The period of the camera's swing round its star: slow enough for a time-lapse."""
UNDER_WAY_MPS = 25.0
SMALLEST_M = 12.0
KILL_PULL = 0.7
"""The camera backs off from a kill by this share."""
KILL_LIFT = 0.08
"""And the wreck rises by this share of the picture, clear of the outcome's banner."""
RAISED = 0.04
"""The share of the picture's height by which the star lies below the middle, clear of the action rail."""


@dataclass(frozen=True, slots=True)
class Angle:
    round_deg: float
    """From behind the star. At 180 the camera is between it and its foil."""
    above_deg: float
    fov_deg: float
    fill: float
    """The star's radius, as a share of half the picture's height."""
    swing_deg: float


SHOULDER = Angle(10.0, 4.5, 20.0, 0.6, 5.0)
"""A long lens, which draws a far foil in."""
FACE = Angle(138.0, 14.0, 40.0, 0.78, -50.0)
FLANK = Angle(62.0, 24.0, 44.0, 0.72, 50.0)
PAIR = Angle(68.0, 24.0, 42.0, 0.95, 40.0)
VOYAGE = Angle(30.0, 13.0, 50.0, 0.58, 18.0)


@dataclass(slots=True)
class _Shot:
    star: Subject
    foil: Subject | None
    angle: Angle
    side: float
    radius_m: float
    """The star's at the cut, so that the camera does not close in as it is shot away."""
    axes: Quat = IDENTITY
    """Its -Z is the line to the foil."""
    age_s: float = 0.0
    killed_s: float | None = None
    """How long ago the star was put out."""


class Cinematic:
    def __init__(self) -> None:
        self._drama, self._obstacles = Drama(), Obstacles()
        self._shot: _Shot | None = None
        self._last_angles: dict[int, Angle] = {}
        """For each ship in the present fight."""

    def advance(self, seen: Perception, running: bool) -> tuple[Camera, int] | None:
        sim, last = seen.seat.sim, self._shot
        leads = [seat.ship for seat in (seats(sim) if seen.spectating else [seen.seat]) if seat.ship]
        if last:
            last.age_s += TICK_S
            last.killed_s = None if last.killed_s is None else last.killed_s + TICK_S
            last.star = Subject.of(seen, last.star.serial) or last.star.coasted(running)
            last.foil = last.foil and (Subject.of(seen, last.foil.serial) or last.foil.coasted(running))
        if running:
            self._drama.advance(seen, leads)
        if (running or not last) and (star := Subject.of(seen, self._next_star(seen, leads))):
            self._shot = self._set_up(seen, star)
        if (shot := self._shot) is None:
            return None
        if shot.killed_s is None and shot.star.serial in self._drama.killed:
            shot.killed_s = 0.0
        if shot is last:
            shot.axes = mix_rotations(shot.axes, _axes(seen, shot, vec.rotate(shot.axes, UP)), TICK_S / LAG_S)
        return self._camera(seen, shot, cut=shot is not last), shot.star.serial

    def _next_star(self, seen: Perception, leads: list[int]) -> int:
        """Whom to cut to, or nobody if the shot goes on."""
        shot, drama, home = self._shot, self._drama, leads[0] if leads else 0
        if shot is None:
            return home
        star = shot.star.serial
        if (
            drama.killed
            and star not in drama.killed
            and (shot.killed_s is None or shot.killed_s > SHORTEST_S)
        ):
            return drama.killed[0]
        if star in drama.killed or shot.age_s < SHORTEST_S:
            return 0
        other = drama.hottest(seen, besides=star)
        if shot.killed_s is not None:
            return other or home if shot.killed_s > KILL_S else 0
        if Subject.of(seen, star) is None:
            return other or home
        foil = Subject.of(seen, foil_of(seen, star))
        paired = shot.angle is PAIR
        if paired != _is_pair(
            shot.star, shot.foil if paired else foil, PARTED_RADII if paired else PAIR_RADII
        ):
            return star
        if other and drama.heat[other] > drama.heat.get(star, 0.0) + HOTTER and not paired:
            return other
        if shot.age_s < LONGEST_S:
            return 0
        if drama.heat:
            return other or star
        if star not in leads:
            return home
        if (foil and foil.serial) != (shot.foil and shot.foil.serial) or shot.angle in (FACE, FLANK):
            return star
        if shot.age_s < CALM_S or paired:
            return 0
        if len(leads) > 1:
            return leads[(leads.index(star) + 1) % len(leads)]
        return foil.serial if foil and _is_rival(seen, shot.star, foil) else 0

    def _set_up(self, seen: Perception, star: Subject) -> _Shot:
        sim, foil = seen.seat.sim, Subject.of(seen, foil_of(seen, star.serial))
        own = seen.spectating or star.serial in seen.seat.ships
        heat = self._drama.heat
        # Through a long lens, a foil that is close would be hidden behind the star.
        behind = VOYAGE if _is_pair(star, foil, LONG_LENS_RADII) else SHOULDER
        if star.serial in self._drama.killed:
            angles = [FACE]
        elif _is_pair(star, foil, PAIR_RADII):
            angles = [PAIR]
        elif star.serial in heat:
            angles = [FACE, behind, FLANK] if foil and foil.is_hull else [FLANK, VOYAGE]
        elif not own:
            angles = [FACE]
        else:
            angles = [behind if foil and _is_rival(seen, star, foil) else VOYAGE]
        before = self._last_angles.get(star.serial)
        angle = angles[(angles.index(before) + 1) % len(angles) if before in angles else 0]
        self._last_angles = {ship: each for ship, each in self._last_angles.items() if ship in heat}
        self._last_angles[star.serial] = angle
        side = -1.0 if foil and foil.is_hull and foil.serial < star.serial else 1.0
        shot = _Shot(star, foil, angle, side, max(star.radius_m, SMALLEST_M))
        shot.axes = _axes(seen, shot, vec.rotate(sim.of(star.serial, Body).rotation, UP))
        # Of the two sides, the usual one unless something stands in the way there.
        usual = self._obstacles.clear_share(sim, star.position, star.radius_m, _boom(shot))
        shot.side = -side
        if self._obstacles.clear_share(sim, star.position, star.radius_m, _boom(shot)) <= usual:
            shot.side = side
        return shot

    def _camera(self, seen: Perception, shot: _Shot, *, cut: bool) -> Camera:
        star, boom, fov_rad = shot.star, _boom(shot), radians(shot.angle.fov_deg)
        share = self._obstacles.eased_share(seen.seat.sim, star.position, star.radius_m, boom, cut=cut)
        position = vec.along(star.position, boom, share)
        look = vec.unit(vec.sub(_framed(shot)[0], position), FORWARD)
        if shot.angle in (SHOULDER, VOYAGE):
            ahead = vec.rotate(shot.axes, FORWARD)
            look = _leaning(
                look, vec.unit(vec.sub(shot.foil.position, position)) if shot.foil else ahead, fov_rad
            )
        rotation = vec.compose(
            facing(look, vec.rotate(shot.axes, UP)),
            turn(STARBOARD, (RAISED - KILL_LIFT * _aftermath(shot)) * fov_rad),
        )
        return Camera(position, rotation, fov_rad=fov_rad)


def _is_pair(star: Subject, foil: Subject | None, radii: float) -> bool:
    if foil is None or not foil.is_hull:
        return False
    return vec.distance(star.position, foil.position) < radii * (star.radius_m + foil.radius_m)


def _is_rival(seen: Perception, star: Subject, foil: Subject) -> bool:
    """Whether the foil is a ship that is worth a shot of its own."""
    return bool(seen.seat.sim.get(foil.serial, Ship)) and vec.distance(star.position, foil.position) < STAGE_M


def _axes(seen: Perception, shot: _Shot, up: Vec) -> Quat:
    """Along the line to the foil; with none, along the star's way or its nose."""
    star, body = shot.star, seen.seat.sim.get(shot.star.serial, Body)
    if shot.foil:
        line = vec.sub(shot.foil.position, star.position)
        passing = not shot.foil.is_hull and vec.length(line) < 2.0 * star.radius_m
    else:
        line, passing = star.velocity, False
        if body and star.serial not in seen.unseen:
            line = vec.along(line, vec.rotate(body.rotation, FORWARD), UNDER_WAY_MPS)
    # Neither flying through a beacon nor the drift of a wreck may whip the camera round.
    return shot.axes if shot.age_s and (passing or shot.killed_s is not None) else facing(line, up)


def _framed(shot: _Shot) -> tuple[Vec, float]:
    """The centre and radius of what must fill the picture."""
    star, foil = shot.star, shot.foil
    if shot.angle is not PAIR or foil is None:
        return star.position, shot.radius_m
    offset = vec.sub(foil.position, star.position)
    half_m = (vec.length(offset) + shot.radius_m + foil.radius_m) / 2
    # The pair lies across the picture, which is wider than it is tall.
    radius_m = max(0.72 * half_m, 1.15 * shot.radius_m, 1.15 * foil.radius_m)
    return vec.along(star.position, vec.unit(offset), half_m - shot.radius_m), radius_m


def _aftermath(shot: _Shot) -> float:
    """From 0 until the star is put out, easing to 1 within a second or two."""
    return 1.0 - 1.0 / (1.0 + 4.0 * (shot.killed_s or 0.0) ** 2)


def _boom(shot: _Shot) -> Vec:
    """From the star to the camera."""
    angle, (centre, radius_m) = shot.angle, _framed(shot)
    round_rad = shot.side * radians(angle.round_deg + angle.swing_deg * sin(tau * shot.age_s / SWING_S))
    stand = vec.compose(
        shot.axes, vec.compose(turn(UP, round_rad), turn(STARBOARD, -radians(angle.above_deg)))
    )
    pulled = 1.0 + KILL_PULL * _aftermath(shot)
    away_m = pulled * radius_m / (angle.fill * tan(radians(angle.fov_deg) / 2))
    return vec.along(vec.sub(centre, shot.star.position), vec.rotate(stand, FORWARD), -away_m)


def _leaning(look: Vec, foil: Vec, fov_rad: float) -> Vec:
    """Turns a look up to halfway to the foil, as far as the star stays well in the picture."""
    apart_rad = acos(vec.clamp(vec.dot(look, foil), -1.0, 1.0))
    towards = vec.unit(vec.across(foil, look))
    return vec.unit(vec.along(look, towards, tan(min(apart_rad / 2, 0.36 * fov_rad))))
