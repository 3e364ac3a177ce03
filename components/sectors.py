"""The open world's seed, which part of that endless world is loaded, and what it remembers of the rest."""

from dataclasses import dataclass, field

from components.registry import component, scene_state

Sector = tuple[int, int, int]
"""A cube of space. Sector (0, 0, 0) is centred on the origin."""
FIRST_SECRET_SEED = 1 << 32
"""New Game takes the seeds under this. A world that is drawn from the run's seed has one from here up."""
LIVE_REACH = 2
"""A live block reaches so many sectors to each side of its middle one, unless its scenario says fewer."""


@scene_state("open_world")
class OpenWorld:
    seed: int | None = None
    """None unless the world is generated."""
    centres: list[Sector] = field(default_factory=list)
    """The middle of each seat's live block, by seat. Blocks may overlap."""
    arriving: list[Sector] = field(default_factory=list)
    """The blocks' sectors that are not yet whole, in the order of loading."""
    placed: int = 0
    """How many members of the first of those are in place."""
    leaving: list[int] = field(default_factory=list)
    """What was found outside every block and has yet to be removed."""
    entered: list[Sector] = field(default_factory=list)
    """The sector that each seat was last in, by seat."""
    role: str | None = None
    """The id of the start role."""
    unsettled: list[Sector] = field(default_factory=list)
    """The sectors that a format 1 save had loaded, until the next tick adds their stations."""

    @property
    def shown_seed(self) -> int | None:
        """The seed, if a seat may be told it."""
        return self.seed if self.seed is not None and self.seed < FIRST_SECRET_SEED else None

    reach: int = LIVE_REACH


@dataclass(slots=True)
class Frozen:
    """An entity of a sector that is not loaded."""

    serial: int
    design: str | None
    """Of its hull. A save lists the designs that it needs without thawing anything."""
    components: bytes
    """As `encode_entity` gave them."""
    id: str = ""


@scene_state("memory", hashed=("digest",))
class Memory:
    """How the world differs from what its seed gives. Sectors go by id, and a dict of None is a set."""

    visited: dict[str, None] = field(default_factory=dict)
    """The sectors in which even what only drifts or patrols is kept where it was left."""
    taken: dict[str, None] = field(default_factory=dict)
    """The ids that the seed never makes again, because they have been frozen or destroyed."""
    frozen: dict[str, list[Frozen]] = field(default_factory=dict)
    """By the sector in which each lies."""
    digest: str = ""
    """Of every change to the above. It stands for them in the state hash, whose cost so stays flat."""


@component("native")
class Native:
    """The world made this, and no scenario did. It is unloaded with its sector."""

    changed: bool = False
    """It may differ from what the seed gives, in a way that its body does not show."""
