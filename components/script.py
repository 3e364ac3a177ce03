"""How far a scenario's script has got. Its moments are on the clock `Mission.elapsed_ticks`."""

from dataclasses import dataclass, field

from components.registry import component, scene_state
from components.vec import Vec


@dataclass(slots=True)
class Chain:
    """A running sequence or cinematic."""

    path: list[int]
    """Where it is written: a handler's index and an action's, then a step's and an action's, and so on."""
    started_tick: int
    step: int = 0
    due_tick: int = 0
    """The earliest tick on which the current step may run."""
    awaits: str | None = None
    """The event that the current step is still waiting for."""
    deadline_tick: int | None = None


@scene_state("script")
class Script:
    variables: dict[str, float | str | bool] = field(default_factory=dict)
    """A number is always finite."""
    retired: list[int] = field(default_factory=list)
    """The `once` handlers that have run, by index."""
    timers: dict[str, float] = field(default_factory=dict)
    """When each runs out, in seconds."""
    chains: dict[str, Chain] = field(default_factory=dict)
    """By key, oldest first."""
    scatter_spent: int = 0
    """How much of the scenario's growing allowance of scattered copies is used up or has lapsed."""
    auto_advance_ticks: int | None = None
    """How much longer the outcome waits before it takes a lingering switch."""


@component("order")
class Order:
    """The helm order that a ship holds."""

    key: str
    kind: str
    """`Move`, `Align`, `Stop`, `Patrol` or `Orbit`."""
    points: list[Vec] = field(default_factory=list)
    """Where to fly, in turn, or what to face."""
    leg: int = 0
    standoff_m: float | None = None
    tolerance_rad: float = 0.0
    well: int = 0
    engaged: bool = False
    """The autopilot has been given this leg."""
    parked: bool = False
    """The pilot has set it aside to fight."""
    done: bool = False
    """It has completed, and is only holding."""


@component("distractible")
class Distractible:
    """The AI pilot sets an order aside while it is being hit, or else while it has a hostile to fight."""

    by_damage: bool


@component("scattered")
class Scattered:
    """A later scatter keeps clear of this object."""

    reach_m: float
