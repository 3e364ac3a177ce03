"""Actions that need a generated world: start roles, jobs and stances."""

from components.civilizations import Citizen
from components.jobs import Errand
from components.sectors import OpenWorld
from components.ship import Ship
from content.defs.economy_actions import PostJob, SetStance, SpawnStartRole
from systems.flight.mooring import moor
from systems.jobs.board import has_board
from systems.jobs.offers import board_of, new_posting
from systems.jobs.progress import show_board
from systems.jobs.roles import role_of, spawn_role
from systems.script.dispatch import Dispatch, action
from systems.script.queries import ScriptError
from systems.script.refusing import refuse
from systems.seats import Seat
from systems.sectors.placing import place_start_station
from systems.sectors.stance import civilization_at, set_stance


@action(SpawnStartRole, deferred=True)
def spawn_start_role(run: Dispatch, spawned: SpawnStartRole) -> None:
    """With no role chosen it is the first, and with no world round it the ship is at the origin."""
    sim, world = run.sim, run.sim.one(OpenWorld)
    role = role_of(sim) or next(iter(sim.catalog.start_roles.values()), None)
    if role is None or sim.find(spawned.id):
        raise ScriptError(f"there is already an object {spawned.id!r}" if role else "no start role is loaded")
    world.role = role.id
    ship = spawn_role(sim, spawned.id, role)
    if ship and world.seed is not None and (station := place_start_station(sim, world.seed)):
        moor(sim, ship, station)
        show_board(Seat(sim, 0), ship)


@action(PostJob, deferred=True)
def post_job(run: Dispatch, job: PostJob) -> None:
    sim, station = run.sim, run.sim.find(job.station)
    if not station:
        refuse(sim, job, job.station, "unknown_station")
    elif not has_board(sim, station) or sim.of(station, Ship).neutralized:
        refuse(sim, job, job.station, "no_job_board")
    elif job.key in (board := board_of(sim, station)).keys:
        refuse(sim, job, job.station, "duplicate_job")
    else:
        posting = new_posting(sim, station, job.key, Errand.PROCURE, job.reward_cr)
        posting.item, posting.count, posting.key = job.item, job.count, job.key
        board.keys.append(job.key)
        board.posted.append(posting)


@action(SetStance, deferred=True)
def change_stance(run: Dispatch, change: SetStance) -> None:
    sim, body = run.sim, run.sim.find(change.body)
    if citizen := sim.get(body, Citizen):
        set_stance(sim, civilization_at(sim, citizen.civilization), change.stance)
    else:
        refuse(sim, change, change.body, "no_civilization" if body else "unknown_body")
