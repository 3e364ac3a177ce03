"""`python -m tools.soak`: prints each share as it is spent, then the counts. A finding makes it exit 1."""

import argparse
import os
import sys
from collections import Counter
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from tempfile import mkdtemp

from bench.runs.rundir import RUNS_DIR
from bench.runs.verdict import MATCH
from tools.soak.plays import share_out, spend
from tools.soak.watch import SIMULATED

TOTALS = (SIMULATED, "plays", "acts", MATCH)


def _positive(typed: str) -> int:
    if not typed.isdecimal() or not int(typed):
        raise argparse.ArgumentTypeError(f"{typed!r} is not a whole number above 0")
    return int(typed)


def _scenario_files(typed: str) -> list[Path]:
    if not (files := sorted(Path(typed).glob("*.content.ron"))):
        raise argparse.ArgumentTypeError(f"{typed} holds no .content.ron file")
    return files


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m tools.soak",
        description="Random pilots fly every scenario, task and arena, and the open world.\n"
        "The game must not raise, hold a NaN, have a body inside a planet or keep growing,\n"
        f"and each audit must replay. The run directory of a finding is kept under {RUNS_DIR}/.",
        epilog="examples:\n  python -m tools.soak --ticks 200000 --jobs 2\n"
        "  python -m tools.soak --only hunt",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--ticks", type=_positive, default=2_000_000, metavar="N", help="in all (default: %(default)s)")
    add(
        "--jobs",
        type=_positive,
        default=os.cpu_count(),
        metavar="J",
        help="plays at once (default: a core each)",
    )
    add(
        "--scenarios", type=_scenario_files, default=[], metavar="DIR", help="also fly its .content.ron files"
    )
    add("--seed", type=int, default=0, metavar="N", help="another seed makes other plays (default: 0)")
    add("--only", default="", metavar="TEXT", help="spend only the shares whose target has this in its name")
    return parser


def main(argv: list[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_args(argv)
    shares = share_out(options.ticks, options.seed, options.scenarios)
    if not (shares := [share for share in shares if options.only in share.target]):
        parser.error(f"no target has {options.only!r} in its name")
    Path(RUNS_DIR).mkdir(exist_ok=True)
    out = Path(mkdtemp(prefix="soak-", dir=RUNS_DIR))
    counts: Counter[str] = Counter()
    findings = 0
    with Pool(options.jobs) as pool:
        for spent in pool.imap(partial(spend, out=out), shares):
            counts += spent.counts
            findings += spent.finding is not None
            figures = f"{spent.counts[SIMULATED]:>8} ticks {spent.counts['plays']:>3} plays"
            print(f"{figures}  {spent.share.target}  {spent.finding or 'clean'}", flush=True)
    totals = [f"{counts.pop(name, 0)} {name}" for name in TOTALS]
    print("events:", ", ".join(f"{name} {count}" for name, count in sorted(counts.items())))
    print(*totals, f"{findings} findings", sep=", ")
    if not findings:
        out.rmdir()
    return int(findings > 0)


if __name__ == "__main__":
    sys.exit(main())
