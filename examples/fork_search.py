"""Forks a fight, tries several futures, and plays the best one.

The gunship locks the raider. Then each future burns toward it for a while and opens fire at some range.
A future is scored by winning, then by damage taken, then by rounds spent.

examples:
  python examples/fork_search.py --seed 3
"""

import argparse
from itertools import product
from math import dist

from engine import Game

BURN_TICKS = (60, 150)
OPEN_FIRE_M = (2400, 1500)
LOOK_TICKS, LAST_TICK = 15, 1500
METRES_PER_UNIT = 10


def fight(game: Game, burn_ticks: int, open_fire_m: int) -> None:
    game.press("flight.main_drive")
    game.step(burn_ticks)
    game.release("flight.main_drive")
    while game.outcome is None and game.tick < LAST_TICK:
        ships = {ship["id"]: ship for ship in game.snapshot()["ships"]}
        me, raider = ships["player"], ships["raider"]
        if dist(me["position"], raider["position"]) * METRES_PER_UNIT < open_fire_m:
            game.press(*(f"section.{each['id']}" for each in me["sections"] if each["weapon"]))
        game.step(LOOK_TICKS)


def cost(game: Game) -> tuple[bool, float, int]:
    tally = game.snapshot()["tally"]
    return game.outcome != "Victory", tally["damage_taken"], tally["ammo_spent"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, default=7, help="the gameplay seed (default: 7)")
    with Game("hunt", seed=parser.parse_args().seed) as game:
        game.press("targeting.combat_stance", "targeting.radar_hold")
        game.step(70)
        game.release("targeting.radar_hold")

        futures = {}
        for plan in product(BURN_TICKS, OPEN_FIRE_M):
            with game.fork() as future:
                fight(future, *plan)
                futures[plan] = cost(future), future.state_hash
                _, damage, rounds = cost(future)
                print(
                    f"burn {plan[0]:3} ticks, fire at {plan[1]} m: {future.outcome} by tick {future.tick}, "
                    f"{damage:.0f} HP lost, {rounds} rounds"
                )

        best = min(futures, key=futures.__getitem__)
        fight(game, *best)
        foreseen = game.state_hash == futures[best][1]
        print(
            f"played burn {best[0]}, fire at {best[1]}: {game.outcome}; the same bits as foreseen: {foreseen}"
        )


if __name__ == "__main__":
    main()
