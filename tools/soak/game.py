"""The game as the referee starts it, with a `Watch` after each tick. A finding ends it as a crash would."""

import argparse
import gc
import json
import os
import sys
from pathlib import Path

from engine.core.launch import launch
from engine.fronts.channel import Channel
from engine.screens.entry import screens_of
from tools.soak.watch import Watch

COUNTS_PREFIX = "counts: "
"""Of a line in the game's log."""


def main() -> None:
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--scenario")
    parser.add_argument("--scenario-file", type=Path)
    parser.add_argument("--seats", type=int)
    parser.add_argument("--one-attempt", action="store_true")
    options, _ = parser.parse_known_args()
    seed = int(os.environ["NOVA_SEED"])
    game = launch(
        options.scenario,
        options.scenario_file,
        [],
        seed,
        seats=options.seats,
        hold_outcome=True,
        one_attempt=options.one_attempt,
        screens=screens_of,
    )
    watch = Watch()
    gc.freeze()
    try:
        channel = Channel(game, sys.stdout.buffer, lean=True, after_tick=watch, stop_at_outcome=True)
        channel.serve_steps(sys.stdin.buffer)
    finally:
        for gauge in watch.gauges:
            print(f"lowest {gauge.name} in each span:", *gauge.floors, file=sys.stderr)
        print(COUNTS_PREFIX + json.dumps(watch.counts), file=sys.stderr)


if __name__ == "__main__":
    main()
