"""The HUD's colours, type and wording of figures."""

from typing import NamedTuple

from components.scenery import Colour
from engine.perception.facts import Health, Relation, Steering

WHITE: Colour = (0.93, 0.96, 1.0, 1.0)
GREY: Colour = (0.68, 0.74, 0.82, 1.0)
FAINT: Colour = (0.62, 0.72, 0.86, 0.2)
RED: Colour = (1.0, 0.33, 0.3, 1.0)
GREEN: Colour = (0.4, 0.95, 0.6, 1.0)
BLUE: Colour = (0.36, 0.62, 1.0, 1.0)
CYAN: Colour = (0.32, 0.9, 0.96, 1.0)
VIOLET: Colour = (0.76, 0.56, 1.0, 1.0)
YELLOW: Colour = (1.0, 0.9, 0.3, 1.0)
AMBER: Colour = (1.0, 0.74, 0.3, 1.0)
INK: Colour = (0.02, 0.03, 0.05, 1.0)
PANEL: Colour = (0.03, 0.042, 0.07, 0.8)
HAIRLINE: Colour = (0.62, 0.72, 0.86, 0.14)
SHADE: Colour = (0.02, 0.03, 0.05, 0.62)
"""Behind text that has no panel."""

SIDE_COLOURS = {Relation.OWN: GREEN, Relation.HOSTILE: RED, Relation.NEUTRAL: GREY}
STEERING_COLOURS = {Steering.MANUAL: BLUE, Steering.AUTOPILOT: CYAN, Steering.RCS: VIOLET}
WORN_SHARE = 0.6


class Type(NamedTuple):
    """A size of text, in UI units."""

    size: float
    leading: float
    tracking: float = 0.0


CAPTION = Type(11, 15, 0.7)
SMALL = Type(12, 16)
BODY = Type(13, 18)
HEADING = Type(20, 28, 2)
FIGURE = Type(30, 36)
BANNER = Type(40, 52, 12)


def faded(colour: Colour, opacity: float) -> Colour:
    return (colour[0], colour[1], colour[2], colour[3] * opacity)


def mixed(start: Colour, end: Colour, share: float) -> Colour:
    red, green, blue, alpha = (a + (b - a) * share for a, b in zip(start, end, strict=True))
    return (red, green, blue, alpha)


def legible(colour: Colour) -> Colour:
    """A scenario's colour, made opaque and light enough to read on a dark panel."""
    red, green, blue = (min(max(channel, 0.0), 1.0) for channel in colour[:3])
    lightness = 0.3 * red + 0.6 * green + 0.1 * blue
    return mixed((red, green, blue, 1.0), WHITE, max(0.55 - lightness, 0.0))


def ease(share: float) -> float:
    """From 0 to 1, fast at first."""
    return 1.0 - (1.0 - min(max(share, 0.0), 1.0)) ** 3


def health_colour(health: Health, sound: Colour) -> Colour:
    return RED if health.low else AMBER if health.share < WORN_SHARE else sound
