"""Checks a scenario's seats and teams, and what its script says to each seat."""

from functools import cache

from content.arenas import ID_PREFIX
from content.defs.actions import Objective
from content.defs.node import Node
from content.defs.scenario import Role, Scenario
from content.defs.ship_actions import SetTeam
from content.defs.ships import Allegiance, Player, Spaceship
from content.errors import quote
from content.lint.report import Report
from content.lint.script import ScriptIndex


def check_seats(report: Report, script: ScriptIndex) -> None:
    players = script.all(Player)
    taken = {player.seat for player in players}
    _check_numbering(report, script, players, taken)
    for node in script.nodes:
        for field in _seat_fields(type(node)):
            # Seat 0 is there even with no ship, to watch.
            if (seat := getattr(node, field)) and seat not in taken:
                message = f"`{node.spelling()}` names seat {seat}, which is not there"
                hint = f"give a ship `controller: Player((seat: {seat}))`"
                report.error("unknown-seat", node.where(field), message, hint)
    _check_arena(report, script.scenario)
    _check_teams(report, script)
    _check_terms(report, script)


@cache
def _seat_fields(kind: type[Node]) -> list[str]:
    return [name for name in kind.__struct_fields__ if name in ("seat", "other_seat", "side")]


def _check_numbering(report: Report, script: ScriptIndex, players: list[Player], taken: set[int]) -> None:
    empty = min(set(range(len(taken) + 1)) - taken)
    for player in players:
        if player.seat > empty:
            message = f"seat {player.seat} has a ship, but seat {empty} has none"
            report.error("empty-seat", player.where("seat"), message, "number the seats from 0, with no gap")
            break
    if any(taken) and script.scenario.role is Role.BACKDROP:
        report.error("backdrop", script.scenario.where("role"), "a `Backdrop` has only seat 0")


def _check_arena(report: Report, scenario: Scenario) -> None:
    if not scenario.seat_range:
        message = f"`fewest_seats` is more than the {scenario.seat_count} that have ships"
        report.error("empty-seat", scenario.where("fewest_seats"), message)
    if scenario.role is not Role.ARENA:
        return
    if not scenario.id.startswith(ID_PREFIX):
        hint = f"write {quote(ID_PREFIX + scenario.id)}"
        report.error("arena", scenario.where("id"), f"an arena's id begins with `{ID_PREFIX}`", hint)
    if not (scenario.goal or "").strip():
        report.error("arena", scenario.where("role"), "an `Arena` needs a `goal`")
    if 1 in scenario.seat_range:
        hint = "give a ship `controller: Player((seat: 1))`, and keep `fewest_seats` above 1"
        report.error("arena", scenario.where("role"), "an `Arena` needs at least two seats", hint)


def _check_teams(report: Report, script: ScriptIndex) -> None:
    named: list[Spaceship | SetTeam] = [*script.all(Spaceship), *script.all(SetTeam)]
    for node in named:
        if node.team == Allegiance.NEUTRAL:
            hint = "give the ship the allegiance `Neutral`, and no team"
            report.error("team", node.where("team"), "`Neutral` is not a team", hint)
        elif isinstance(node, Spaceship) and node.team is not None and node.allegiance is not None:
            report.error("team", node.where("team"), "a ship has a `team` or an `allegiance`, not both")


def _check_terms(report: Report, script: ScriptIndex) -> None:
    """An objective's terms are found again by its id and message, so those must tell them apart."""
    first: dict[tuple[str, str], list[Objective]] = {}
    for objective in script.all(Objective):
        alike = first.setdefault((objective.id, objective.message), [])
        for earlier in alike:
            shared = earlier.seat == objective.seat or None in (earlier.seat, objective.seat)
            if shared and _terms(earlier) != _terms(objective):
                message = (
                    f"{quote(objective.id)} has the same message on line {earlier.at.line}, with other terms"
                )
                hint = "word them differently, or read a variable in `figures`"
                report.error("objective-terms", objective.at, message, hint)
                break
        if all(earlier.seat != objective.seat for earlier in alike):
            alike.append(objective)


def _terms(objective: Objective) -> tuple[object, ...]:
    return objective.target, objective.figures, objective.progress
