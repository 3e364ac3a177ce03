"""`python -m bench.pilots NAME [TARGET]`: seats a reference pilot at the referee's socket."""

import argparse
import sys
from functools import partial

from bench.client import Client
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
from bench.pilots.flight import Flight, run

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


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m bench.pilots",
        description="Seats a reference pilot. The referee runs it, as a `cmd:` agent.",
        epilog="pilots:\n"
        + "\n".join(f"  {name:<10} {job}" for name, (_, job) in PILOTS.items())
        + "\n\nexamples:\n  voidhelm bench play range --agent 'cmd:python -m bench.pilots orbit'",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("name", metavar="NAME", choices=PILOTS, help="one of the pilots below")
    parser.add_argument("target", metavar="TARGET", nargs="?", help="the id of a ship, beacon or body")
    arguments = parser.parse_args()
    try:
        with Client() as client:
            run(client, PILOTS[arguments.name][0], arguments.target)
    except OSError as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
