"""`make compat`: audits made under the oldest Python and numpy must replay exactly under the newest.

Both Pythons come from conda-forge, into `build/compat/`. This file needs only the standard library.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HOME = ROOT / "build" / "compat"
NEWEST_PYTHON = "3.15"
"""The newest for which every dependency has a wheel."""
PLAYS = {
    "guns": ("hunt", "fight"),
    "torpedoes": ("arsenal", "torpedo ram_target"),
    "carving": ("arsenal", "tunnel"),
    "gravity": ("slingshot", "slingshot"),
    "docking": ("docking_warship_tender", "dock"),
    "a task": ("task:escort:hard", "escort"),
    "a mission": ("the_toll", "campaign"),
    "the open world": ("--session new-game --world-seed 42 --ticks 36000 --turns 600", "prospect"),
}
"""What each shows, its target and its reference pilot."""
VERSIONS = (
    "import numpy, platform; print('Python', platform.python_version(), 'and numpy', numpy.__version__)"
)


def _run(*command: object) -> subprocess.CompletedProcess[str]:
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True)


def _output(*command: object) -> str:
    ran = _run(*command)
    if ran.returncode:
        sys.exit(f"{shlex.join(ran.args)} failed:\n{ran.stdout}{ran.stderr}")
    return ran.stdout.strip()


def _install(version: str, requirements: list[str]) -> Path:
    """Returns the environment's Python."""
    prefix = HOME / f"python-{version}"
    python = prefix / "bin" / "python"
    if not python.exists():
        if not shutil.which("micromamba"):
            sys.exit(
                f"micromamba is missing. It fetches Python {version}: put it on the PATH, and run this again"
            )
        source = ("--override-channels", "-c", "conda-forge")
        _output("micromamba", "create", "--yes", "--prefix", prefix, *source, f"python={version}", "pip")
    _output(python, "-m", "pip", "install", "--upgrade", "--only-binary", ":all:", *requirements)
    return python


def _verdict(old: Path, new: Path, target: str, pilot: str, run_dir: Path) -> tuple[str, int]:
    """What the replay prints, and how many ticks were played."""
    agent = "cmd:" + shlex.join([str(old), "-m", "bench.pilots", *pilot.split()])
    bench = ("-P", "-m", "engine", "bench")
    _output(old, *bench, "play", *target.split(), "--seed", 7, "--agent", agent, "--out", run_dir)
    score = json.loads((run_dir / "score.json").read_bytes())
    if score["agent_status"] != "done":
        sys.exit(f"{run_dir} shows nothing, since its pilot gave up: {score['agent_report']}")
    replayed = _run(new, *bench, "replay", run_dir, "--ui", "quiet")
    return replayed.stdout.partition("\n")[2].strip() or replayed.stderr, score["ticks"]


def main() -> int:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needs = project["dependencies"]
    oldest_numpy = [need.replace("numpy>=", "numpy==") for need in needs]
    old = _install(project["requires-python"].removeprefix(">="), oldest_numpy)
    new = _install(NEWEST_PYTHON, needs)
    print(f"Played under {_output(old, '-c', VERSIONS)}, replayed under {_output(new, '-c', VERSIONS)}.")
    shutil.rmtree(HOME / "runs", ignore_errors=True)
    failed = False
    for name, (target, pilot) in PLAYS.items():
        verdict, ticks = _verdict(old, new, target, pilot, HOME / "runs" / name.replace(" ", "-"))
        print(f"{name:<15}{ticks:>6} ticks  {verdict}", flush=True)
        failed |= verdict != "replay_match"
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
