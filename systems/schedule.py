"""The one place that orders the systems. A tick runs them from top to bottom."""

from systems.ai.pilots import AiPilots
from systems.cargo.intakes import Intakes
from systems.cargo.mining import MiningBeams, SpoilHeaps
from systems.combat.blasts import Explosions
from systems.combat.defense import PointDefense
from systems.combat.fine_lock import FineLock
from systems.combat.launchers import Launchers
from systems.combat.locks import LockKeeping, forget_target
from systems.combat.magazines import Reloading
from systems.combat.radar import RadarKey
from systems.combat.rounds import RoundFlight
from systems.combat.torpedoes import TorpedoFuses, TorpedoGuidance
from systems.combat.triggers import Safety
from systems.combat.turrets import Turrets
from systems.flight.autopilot import Autopilots
from systems.flight.courses import forget_destination
from systems.flight.docking import cast_off
from systems.flight.motors import Jets, Steering, Thrust
from systems.jobs.progress import Jobs, note_destroyed
from systems.lifecycle.areas import Areas
from systems.lifecycle.integrity import Integrity
from systems.lifecycle.lifetimes import Expiry
from systems.orders.controls import FlightControls, SpendIntent
from systems.orders.jobs import CarryOutOrders, ReviewOrders, forget_orders
from systems.physics.bodies import Carrying, Motion
from systems.physics.carving import Carving
from systems.physics.collisions import Collisions
from systems.physics.gravity import Gravity
from systems.script.orders import ShipOrders
from systems.script.runner import ScriptRunner
from systems.seats import forget_in_seats
from systems.sectors.memory import note_taken
from systems.sectors.restocking import Restock
from systems.sectors.stance import Grievances, Stances
from systems.sectors.streaming import Streaming
from systems.sectors.traffic import HeavingTo
from systems.sensing.survey import Survey
from systems.sim import Sim, System
from systems.stations.keeping import StationKeeping
from systems.stations.worth import book_station

SCHEDULE: tuple[type[System], ...] = (
    Streaming,
    # Decide.
    HeavingTo,
    StationKeeping,
    AiPilots,
    ShipOrders,
    CarryOutOrders,
    FlightControls,
    RadarKey,
    LockKeeping,
    FineLock,
    Safety,
    PointDefense,
    Autopilots,
    # Change velocities. Weapons fire from where the hull is, at the velocity with which it is about to move.
    Steering,
    Thrust,
    Jets,
    TorpedoGuidance,
    Gravity,
    Reloading,
    Turrets,
    Launchers,
    MiningBeams,
    SpoilHeaps,
    Intakes,
    Carrying,
    Collisions,
    # Move.
    Motion,
    Carrying,
    RoundFlight,
    TorpedoFuses,
    # Take the consequences.
    Explosions,
    Carving,
    Grievances,
    Integrity,
    Stances,
    Restock,
    Expiry,
    Areas,
    Jobs,
    ReviewOrders,
    SpendIntent,
    ScriptRunner,
    Survey,
)
ON_LEAVING = (
    note_destroyed,
    book_station,
    forget_orders,
    cast_off,
    forget_target,
    forget_destination,
    forget_in_seats,
    note_taken,
)
"""Whatever holds on to things lets go of one that leaves the world, in this order."""


def install(sim: Sim) -> None:
    sim.on_leaving = ON_LEAVING
    sim.schedule = [(sim.holders[system.needs], system().process) for system in SCHEDULE]
