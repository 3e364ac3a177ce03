"""One line of text mode, planned and not carried out. The first line says where the ship is."""

from functools import cache
from random import Random

from engine.fronts.text.cockpit import Cockpit, Refused
from engine.fronts.text.notes import Notes
from engine.fronts.text.page import safe
from engine.fronts.text.verbs.registry import plan_line
from tools.fuzz import verbs
from tools.fuzz.oracle import check_message

PLACES = ("hunt", verbs.STATION)


@cache
def _cockpit(at_station: bool) -> Cockpit:
    game = verbs.game_in(PLACES[at_station])
    game.step()
    return Cockpit(game, 0, Notes())


def seeds() -> list[bytes]:
    rng = Random(0)
    return [b"%b\n%b" % (place.encode(), verbs.line(rng)) for place in PLACES for _ in range(60)]


def mutate(data: bytes, rng: Random) -> bytes:
    place, _, line = data.partition(b"\n")
    return place + b"\n" + (verbs.reworded(line, rng) if rng.random() < 0.7 else verbs.line(rng))


def run(data: bytes) -> bool:
    place, _, line = data.decode(errors="replace").partition("\n")
    cockpit = _cockpit(place == verbs.STATION)
    cockpit.seat.sim.activate()
    try:
        plan_line(cockpit, line)
    except Refused as refusal:
        check_message(safe(str(refusal)))
        return False
    return True
