"""A ship's luck and the beat that it thinks on. Where things are hidden, neither may depend on them."""

from functools import lru_cache

from components.body import Identity
from components.mission import Mission
from components.rng import Rng, name_seed
from components.run import Dice, OwnDice
from systems.sim import Sim

_number_of = lru_cache(maxsize=1024)(name_seed)


def has_secrets(sim: Sim) -> bool:
    """Whether there is fog, or a seat's rival."""
    scenario = sim.catalog.scenarios.get(sim.one(Mission).scenario or "")
    return sim.shared or (scenario is not None and scenario.fog)


def dice_of(sim: Sim, ship: int) -> Rng:
    """The stream that a ship draws from. In a shared one, unseen fire would show in its shots' scatter."""
    if own := sim.get(ship, OwnDice):
        return own.rng
    if not has_secrets(sim):
        return sim.one(Dice).rng
    sim.add(ship, own := OwnDice(Rng.stream(sim.one(Dice).seed, f"ship {sim.of(ship, Identity).id}")))
    return own.rng


def own_beat(sim: Sim, ship: int) -> int:
    """A number to take turns by. A serial would tell how many unseen things had been made before the ship."""
    return _number_of(sim.of(ship, Identity).id)
