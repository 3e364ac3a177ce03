"""`python -m tools.fuzz`: runs each target in a process of its own, and prints what came of it."""

import argparse
import re
import subprocess
import sys
from math import inf
from pathlib import Path

import msgspec

from tools.fuzz import PARSERS, WATCHED, target
from tools.fuzz.oracle import own_profile

PLAYED_S = 300.0
ROW = "{:<18}{:>8}{:>12}{:>10}{:>8}{:>10}"


def _fuzz(name: str, seconds: float | None, executions: int, folder: Path) -> bool:
    """True if it found nothing."""
    folder.mkdir(parents=True, exist_ok=True)
    log = folder / "log"
    with log.open("wb") as errors:
        effort = (seconds or inf, executions) if name in PARSERS else (seconds or PLAYED_S, inf)
        command = [sys.executable, "-m", "tools.fuzz.campaign", name, *map(str, effort), str(folder)]
        child = subprocess.run(command, stdout=subprocess.PIPE, stderr=errors)
    if child.returncode or not child.stdout:
        print(f"{name:<18}ended with status {child.returncode}; see {log}", flush=True)
        return False
    tally = msgspec.json.decode(child.stdout)
    edges = re.findall(r" cov: (\d+) ", log.read_text(errors="replace")) or ["-"]
    counts = tally["cpu_s"], tally["executions"], tally["accepted"], edges[-1], len(tally["findings"])
    print(ROW.format(name, *counts), *(f"    {each}" for each in tally["findings"]), sep="\n", flush=True)
    return not tally["findings"]


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m tools.fuzz",
        description="Fuzzes what the product reads, with atheris. Exits with 1 if there is a finding.",
        epilog="examples:\n  python -m tools.fuzz ron saves parsers.zips --seconds 30",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"{', '.join(WATCHED)} (default: all)")
    parser.add_argument(
        "--seconds",
        type=float,
        help=f"of CPU time for each (default: {PLAYED_S:g}, and no limit for a parser)",
    )
    parser.add_argument(
        "--executions", type=int, default=200_000, help="of each parser (default: %(default)s)"
    )
    parser.add_argument(
        "--out", type=Path, default=Path("fuzz-runs"), help="for corpora and findings (default: fuzz-runs)"
    )
    parser.add_argument("--again", type=Path, metavar="FILE", help="run one finding of one TARGET, and stop")
    args = parser.parse_args()
    if unknown := [name for name in args.targets if name not in WATCHED]:
        parser.error(f"unknown target {unknown[0]!r}: choose from {', '.join(WATCHED)}")
    if args.again:
        if len(args.targets) != 1:
            parser.error("--again needs exactly one TARGET")
        with own_profile():
            print("accepted" if target(args.targets[0]).run(args.again.read_bytes()) else "refused")
        return 0
    print(ROW.format("target", "CPU s", "executions", "accepted", "edges", "findings"), flush=True)
    clean = [_fuzz(name, args.seconds, args.executions, args.out / name) for name in args.targets or WATCHED]
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
