"""Counts the tokens of the brief view and of the whole one, over every act of some runs.

It needs the package `tokenizers`, 1.0 or later, and fetches the tokenizer from Hugging Face.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

import msgspec

from bench.referee.place import Shown
from bench.referee.showing import Showing
from bench.runs.audit import read_events, read_start
from bench.runs.rundir import AUDIT
from bench.shapes import RunStatus
from engine.protocol.report import Json, SeatReport, Tally

EXAMPLES = """examples:
  python -m tools.brevity frontier basics"""
STATUS_KEYS = ("over", "ended_by", "budget_left")


def views(audit: Path) -> Iterator[tuple[Shown, Json]]:
    """The first view of each tick at which a seat was given the whole one, and the run's status then."""
    last_tick = 0
    for event in read_events(audit):
        told = event["reply"].get("ok", {}) if event["event"] == "agent_reply" else {}
        if "game_state" in told and told["tick"] > last_tick:
            last_tick = told["tick"]
            view = {key: value for key, value in told.items() if key not in RunStatus.__annotations__}
            report, status = SeatReport(0, view, Tally()), {key: told[key] for key in STATUS_KEYS}
            yield Shown(last_tick, report, msgspec.json.encode(view), told["game_errors"]), status


def replies(audit: Path) -> Iterator[list[bytes]]:
    """For each of those, the whole reply and the brief one."""
    showings = [Showing(kind, audit.parent, None, bytes) for kind in ("full", "brief")]
    for shown, status in views(audit):
        yield [each.after_act(shown, status, "").sent for each in showings]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=EXAMPLES, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path, help="runs or sweeps")
    parser.add_argument("--agent", default="reference", help="whose runs count (default: %(default)s)")
    parser.add_argument("--tokenizer", default="openai-community/gpt2", help="(default: %(default)s)")
    args = parser.parse_args()
    tokenizer = import_module("tokenizers").Tokenizer.from_pretrained(args.tokenizer).compile()
    totals: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
    for audit in sorted(path for folder in args.folders for path in folder.rglob(AUDIT)):
        if (start := read_start(audit)).agent == args.agent:
            for pair in replies(audit):
                counts = [1, *(len(tokenizer.encode(each.decode())) for each in pair)]
                for name in (start.scenario, "all"):
                    totals[name] = [total + count for total, count in zip(totals[name], counts, strict=True)]
    print(f"{'':28}{'views':>7}{'whole':>8}{'brief':>8}{'share':>7}")
    for name, (views, whole, brief) in sorted(totals.items(), reverse=True):
        print(f"{name:28}{views:7}{whole // views:8}{brief // views:8}{brief / whole:7.0%}")


if __name__ == "__main__":
    main()
