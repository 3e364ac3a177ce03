"""The pilots that can be asked for by name: on the command line, or in a scenario's `pilot`."""

from functools import partial

from bench.pilots import (
    campaign,
    dock,
    escort,
    fight,
    fortune,
    orbit,
    park,
    prospect,
    slingshot,
    tunnel,
    tutorial,
)
from bench.pilots.flight import Flight

PILOTS: dict[str, tuple[Flight, str]] = {
    "park": (park.fly, "stop at TARGET, or at the nearest beacon"),
    "orbit": (orbit.fly, "hold an orbit of TARGET, or of the nearest planet"),
    "slingshot": (slingshot.fly, "swing round the nearest planet to TARGET, or to the farthest beacon"),
    "dock": (dock.fly, "dock with TARGET, or with the nearest ship that would accept"),
    "fight": (fight.fly, "defeat TARGET, or every hostile"),
    "destroy": (partial(fight.fly_at_one, break_up=True), "break up TARGET, or one hostile"),
    "pdc": (partial(fight.fly_at_one, kinds=["turret"]), "defeat one ship with turrets alone"),
    "torpedo": (partial(fight.fly_at_one, kinds=["torpedo_bay"]), "defeat one ship with torpedoes alone"),
    "railgun": (partial(fight.fly_at_one, kinds=["railgun"]), "defeat one ship with the railgun alone"),
    "escort": (escort.fly, "guard TARGET, or the nearest friendly ship, while there is an objective"),
    "tunnel": (tunnel.fly, "shoot a hole through the rock TARGET, or the nearest that hides something"),
    "prospect": (prospect.fly, "mine a rock and sell the ore; TARGET is the rock, or at the menu the seed"),
    "fortune": (fortune.fly, "grow rich in task:fortune, by mining, jobs, trade and refits"),
    "miner": (fortune.fly_miner, "only mine and sell in task:fortune"),
    "tutorial": (tutorial.fly, "win the tutorial"),
    "campaign": (campaign.fly, "win the chapter of Dry Season that is playing"),
}
