"""`python -m tests.golden.record` plays this version's golden runs, into a folder of its name."""

import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_LZMA, ZipFile

from bench.cli import main as bench
from engine.protocol.release import VERSION
from tests.engine import melee

HOME = Path(__file__).parent
NEW_GAME = ["--session", "new-game", "--world-seed", "42"]
PLAYS = {
    "melee": ["melee.content.ron", "--agent", "baseline", "--ticks", "700"],
    "prospect": ["task:prospect:easy", "--agent", "reference"],
    "open_world": [
        *NEW_GAME,
        "--agent",
        f"cmd:'{sys.executable}' -m bench.pilots prospect",
        "--ticks",
        "700",
    ],
}
"""Every weapon, the AI, gravity, crashes and a script; mining, docking and trade; menus and sectors."""


def record():
    if (folder := HOME / VERSION).exists() and "--again" not in sys.argv:
        sys.exit(
            f"{folder} exists. A released version's results never change: raise VERSION in "
            "engine/protocol/release.py first. If this one is not released yet, pass --again"
        )
    with TemporaryDirectory() as scratch, chdir(scratch):
        Path("melee.content.ron").write_text(melee.TEXT)
        for name, arguments in PLAYS.items():
            if bench(["play", *arguments, "--seed", "7", "--ui", "quiet", "--out", name]):
                sys.exit(f"{name} could not be played")
        folder.mkdir(exist_ok=True)
        for name in PLAYS:
            with ZipFile(folder / f"{name}.zip", "w", ZIP_LZMA) as packed:
                for kept in (*Path(name).glob("*.json*"), *Path(name).glob("content/*")):
                    packed.write(kept, kept.relative_to(name))


if __name__ == "__main__":
    record()
