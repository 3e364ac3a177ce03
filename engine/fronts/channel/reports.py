"""Answers a line that asks for a report: some seats' views, and what a referee scores them by."""

from collections.abc import Mapping, Sequence

import msgspec
from msgspec import Raw

from components.body import Body, Identity
from components.mission import Mission
from components.scenery import Globe, Mark, Rock
from components.screens import Session
from components.seat import Tally
from components.ship import Ship
from engine.core.exchange import Exchange
from engine.core.game import CoreGame
from engine.core.session import at_menu
from engine.core.snapshot import snapshot, tally_record
from engine.core.snapshot.units import Record
from engine.perception.view import read_view
from engine.protocol import report
from engine.protocol.report import Ask, Landmark, Report, SeatReport, ShipFix, Survey
from systems.seats import Seat, seat_of
from systems.ship.sides import allegiance


def _seat_report(game: CoreGame, seat: Seat, exchange: Exchange) -> SeatReport:
    sim = seat.sim
    view, grouped = read_view(game, seat, exchange)
    began_in = None if at_menu(sim) else sim.one(Session).began_in
    tally = report.Tally(**tally_record(seat.one(Tally)))
    return SeatReport(seat.number, dict(view), tally, began_in, Raw(msgspec.json.encode(grouped)))


def _survey(first: Seat) -> Survey:
    sim = first.sim
    ships = []
    for serial, ship, identity, body in sim.query(Ship, Identity, Body):
        seat, side = seat_of(sim, serial), allegiance(first, ship.side)
        number = None if seat is None else seat.number
        ships.append(ShipFix(identity.id, number, side, ship.defeated, body.position, body.velocity))
    bodies = [
        Landmark(identity.id or f"{identity.type_name}#{serial}", body.position, body.radius_m)
        for kind in (Rock, Globe)
        for serial, identity, body, _ in sim.query(Identity, Body, kind)
    ]
    marks = sim.query(Identity, Body, Mark)
    return Survey(
        ships, bodies, [Landmark(identity.id, body.position, 0.0) for _, identity, body, _ in marks]
    )


def encode_report(
    game: CoreGame,
    ask: Ask,
    exchanges: Mapping[int, Exchange],
    *,
    lean: bool,
    applied: Sequence[Record],
    picture: bytes = b"",
) -> bytes:
    """One line of JSON, without its line end. `lean` and `applied` are for any snapshot in it."""
    # The step may have led on to a scenario with fewer seats.
    numbers = [number for number in ask.seats if number in game.sim.seat_numbers]
    seats = [_seat_report(game, game.seat(number), exchanges[number]) for number in numbers]
    sim = game.sim
    winnable = not at_menu(sim) and sim.catalog.winnable(sim.one(Mission).scenario or "")
    answer = Report(game.tick, game.state_hash, sim.catalog.content_hash, winnable, seats, picture=picture)
    answer.seat_count = len(sim.seat_numbers)
    if ask.survey:
        answer.survey = _survey(game.seat(0))
    if ask.snapshot:
        answer.snapshot = Raw(snapshot(game, lean=lean, applied=applied))
    return msgspec.json.encode(answer)
