"""A seat's view of a test's scene."""

import msgspec

from engine.core.exchange import Exchange
from engine.perception.view import read_view
from engine.protocol.view import open_groups


def view_of(play, *expand, seat=0):
    """As it is once it has been through JSON."""
    view, grouped = read_view(play.game, play.game.seat(seat), Exchange())
    view["bodies"] = open_groups(view["bodies"], grouped, expand)
    return msgspec.json.decode(msgspec.json.encode(view))
