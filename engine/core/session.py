"""Attempts and the main menu: the only ways in which a pilot can change what is being played."""

from components.controls import Controls, Pause
from components.mission import Mission
from components.screens import Cheats, Inventory, Screens, Session
from components.seat import Crew, Tally
from components.ship import Pilot, Ship
from components.staging import Staging
from components.text import counted
from components.world import NOBODY
from content.catalog import Catalog
from content.defs.economy_actions import SpawnStartRole
from content.defs.scenario import Role, Scenario
from content.errors import ContentError, quote
from content.lint import check_start
from engine.core.errors import UserError
from systems.script.runner import NewGame, present_choice, start_scenario
from systems.seats import Seat, discharge, seats
from systems.sim import Sim

ROLE_SCENARIO = "open_world_role"


def at_menu(sim: Sim) -> bool:
    return sim.one(Mission).scenario is None or sim.one(Session).backdrop


def show(seat: Seat, pause: Pause) -> None:
    """Puts a screen in front, as it is when first opened."""
    screens = seat.one(Screens)
    seat.one(Controls).pause, seat.one(Inventory).draft = pause, None
    seat.put(Screens(clicks=screens.clicks, scenario=screens.scenario))


def start_refusal(sim: Sim, scenario_id: str) -> str | None:
    """Lint's findings go to the log. The refusal names no file, since a screen keeps it in the state."""
    try:
        for warning in check_start(sim.catalog, scenario_id):
            sim.warn(warning.partition("\n")[0])
    except ContentError as error:
        for finding in error.findings:
            sim.warn(f"the scenario {scenario_id!r} cannot start: {finding.headline}")
        return f"{scenario_id} has errors and cannot start; `voidhelm content lint` lists them"
    return None


def new_game_scenario(catalog: Catalog, role: str | None) -> str:
    """What New Game starts: with a start role, one that spawns it. Raises `UserError` for an unknown role."""
    scenario = catalog.new_game_scenario or ""
    if role is None:
        return scenario
    if role not in catalog.start_roles:
        raise UserError(f"unknown start role {quote(role)}; the roles are {', '.join(catalog.start_roles)}")
    return scenario if spawns_role(catalog.scenarios[scenario]) else ROLE_SCENARIO


def spawns_role(scenario: Scenario) -> bool:
    return any(isinstance(node, SpawnStartRole) for node in scenario.walk())


def begin(
    sim: Sim,
    scenario_id: str,
    world_seed: int | None = None,
    *,
    again: bool = False,
    seated: int | None = None,
    role: str | None = None,
) -> None:
    """Drops what was playing. With `again` it counts as a further attempt.

    `seated` is how many seats play, by default all. Raises `UserError` if the scenario cannot take so many.
    """
    if seated is not None and seated not in (allowed := sim.catalog.scenarios[scenario_id].seat_range):
        most = counted(allowed[-1], "seat")
        takes = f"{allowed[0]} to {most}" if len(allowed) > 1 else most
        raise UserError(f"the scenario {quote(scenario_id)} takes {takes}, not {seated}")
    session = sim.one(Session)
    session.began_in, session.backdrop = scenario_id, False
    for seat in seats(sim):
        seat.one(Tally).attempts += again
        show(seat, Pause.UNPAUSED)
    start_scenario(sim, scenario_id, seated, NewGame(world_seed, role))


def retry(sim: Sim) -> None:
    if scenario_id := sim.one(Mission).scenario:
        world_seed, role = present_choice(sim)
        begin(sim, scenario_id, world_seed, again=True, seated=len(sim.seat_numbers), role=role)


def open_menu(sim: Sim) -> None:
    sim.one(Session).backdrop = True
    show(Seat(sim, 0), Pause.UNPAUSED)
    tally = _hide_tally(sim)
    _next_backdrop(sim, None)
    Seat(sim, 0).put(tally)


def run_backdrop(sim: Sim) -> None:
    """One tick of the scenery behind the menu."""
    tally, cheats = _hide_tally(sim), sim.one(Cheats)
    sim.run_systems()
    mission = sim.one(Mission)
    if sim.one(Staging).backdrop_done or mission.outcome:
        _next_backdrop(sim, mission.scenario)
    _unseat(sim)
    Seat(sim, 0).put(tally)
    sim.add(NOBODY, cheats)


def _hide_tally(sim: Sim) -> Tally:
    """Whatever a backdrop counts is counted on a tally that is thrown away."""
    tally = sim.of_seat(0, Tally)
    Seat(sim, 0).put(Tally())
    return tally


def _next_backdrop(sim: Sim, last: str | None) -> None:
    ids = [id for id, scenario in sim.catalog.scenarios.items() if scenario.role is Role.BACKDROP]
    first = ids.index(last) + 1 if last in ids else 0
    for backdrop in ids[first:] + ids[:first]:
        if start_refusal(sim, backdrop) is None:
            start_scenario(sim, backdrop)
            _unseat(sim)
            return
    sim.clear_scene()


def _unseat(sim: Sim) -> None:
    """The menu has one seat, and that has no ship, whatever a backdrop spawns."""
    for serial, ship, _ in sim.query(Ship, Crew):
        ship.pilot = Pilot.NONE
        discharge(sim, serial)
    sim.keep_seats(1)
