"""Scenes in which a seat gives orders."""

from components.orders import Progress
from engine.core.game import FromSeat
from engine.core.inputs import Give
from systems.orders.status import ended, under_way
from tests.support import Play, game_from_text, scenario_text, ship

ENEMY = "allegiance: Some(Enemy)"


def wingman(id, at, design="block_gunship", extra="", seat=0):
    return ship(id, design, at, controller=f"Player((seat: {seat}))", extra=extra)


def foggy(*on_start):
    return Play(game_from_text(scenario_text(*on_start).replace("events:", "fog: true, events:", 1))).run()


def give(play, do, seat=0, **fields):
    """Gives an order between two ticks, and returns the answer."""
    return play.game.answer(FromSeat(seat, Give({"do": do, **fields})))


def start(play, do, **fields):
    receipt = give(play, do, **fields)
    assert receipt.state is Progress.UNDER_WAY, receipt
    return receipt


def do_now(play, do, **fields):
    receipt = give(play, do, **fields)
    assert receipt.state is Progress.DONE, receipt
    return receipt


def going(play):
    return [receipt.do for receipt in under_way(play.game.seat(0))]


def end_of(play, receipt, most_ticks=0):
    """Runs until an order has ended, and returns the report."""

    def report():
        return next((each for each in ended(play.game.seat(0)) if each.number == receipt.number), None)

    play.until(report, most_ticks)
    return report()


def finish(play, do, most_ticks, **fields):
    report = end_of(play, start(play, do, **fields), most_ticks)
    assert report.state is Progress.DONE, report
    return report
