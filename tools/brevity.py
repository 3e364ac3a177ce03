"""Counts the tokens of the brief view and of the whole one, over every act of some runs.

It needs `tokenizers` 1.0 or later and `huggingface_hub`, and fetches the tokenizer from Hugging Face.
"""

import argparse
from collections import defaultdict
from importlib import import_module
from pathlib import Path

from bench.runs.audit import read_start
from bench.runs.rundir import AUDIT
from bench.sweep.estimate import replies

EXAMPLES = """examples:
  python -m tools.brevity frontier basics"""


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
