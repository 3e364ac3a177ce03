"""Rewords a scenario's hints. Where it names a wire, a text player is told the verb that works it."""

import re
from functools import cache

from components.flight import Manoeuvre
from engine.core.wires import SECTION_PREFIX
from engine.fronts.text.page import safe

VERB_OF_WIRE: dict[str, str] = {}
"""The line that a text player is told where a scenario names the wire. Each verb adds its own."""
COURSES = {
    Manoeuvre.GOTO_POSITION: "goto point",
    Manoeuvre.MATCH_VELOCITY: "match velocity",
    Manoeuvre.MATCH_TARGET: "match",
}
ASIDE = re.compile(r"\([^()]*\)")


def course_name(manoeuvre: Manoeuvre) -> str:
    return COURSES.get(manoeuvre) or manoeuvre.lower()


@cache
def _wires() -> re.Pattern[str]:
    """Made at first use, when every verb has registered."""
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, VERB_OF_WIRE))}|{re.escape(SECTION_PREFIX)}\w+)\b")


def _verb(wire: str) -> str:
    return VERB_OF_WIRE.get(wire) or f"fire {wire.removeprefix(SECTION_PREFIX)}"


def verbs_in(text: str) -> list[str]:
    return list(dict.fromkeys(map(_verb, _wires().findall(text))))


def _aside(found: re.Match[str]) -> str:
    """An aside that names a wire is about the controls, so the keys in it go too."""
    verbs = verbs_in(found[0])
    return f"({', '.join(f'`{verb}`' for verb in verbs)})" if verbs else found[0]


def in_verbs(text: str) -> str:
    """A scenario's text, safe to print and in verbs."""
    return _wires().sub(lambda found: f"`{_verb(found[0])}`", ASIDE.sub(_aside, safe(text)))
