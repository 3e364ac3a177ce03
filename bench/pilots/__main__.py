"""`python -m bench.pilots NAME [TARGET]`: seats a reference pilot at the referee's socket."""

import argparse
import sys

from bench.client import Client
from bench.pilots.flight import run
from bench.pilots.roster import PILOTS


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
