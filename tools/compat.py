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
ENGINE = ("-P", "-m", "engine")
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
    "the economy": ("task:fortune:easy --ticks 45000", "fortune"),
}
"""What each shows, its target and its reference pilot."""
OTHER_RUNS = {
    "a fleet's orders": "play task:command:3 --agent reference",
    "a fleet match": "match arena:fleet --seat rung:5 --seat rung:3",
    "a mining match": "match arena:claim --seat rung:5 --seat rung:2 --seat rung:1 --ticks 9000",
    "a zipped mod": "play starter.zip --agent baseline --ticks 1800",
}
"""What each shows, and its command of the bench."""
PARSERS = """
from tools.fuzz import PARSERS, sample
assert all(sample(name, 300) == {True, False} for name in PARSERS)
print(len(PARSERS))
"""
"""Models, zips, the language server and the rest stand on libraries, which change with Python."""
VERSIONS = (
    "import numpy, platform; print('Python', platform.python_version(), 'and numpy', numpy.__version__)"
)


def _run(*command: object) -> subprocess.CompletedProcess[str]:
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(list(map(str, command)), env=environment, cwd=HOME, capture_output=True, text=True)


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


def _commands(old: Path) -> dict[str, list[str]]:
    """Those of the bench, by what each shows."""
    plays = {
        name: ["play", *target.split(), "--agent", f"cmd:{shlex.quote(str(old))} -m bench.pilots {pilot}"]
        for name, (target, pilot) in PLAYS.items()
    }
    return plays | {name: command.split() for name, command in OTHER_RUNS.items()}


def _verdict(old: Path, new: Path, command: list[str], run_dir: Path) -> tuple[str, int]:
    """What the replay prints, and how many ticks were played."""
    _output(old, *ENGINE, "bench", *command, "--seed", 7, "--out", run_dir)
    score = json.loads((run_dir / "score.json").read_bytes())
    # A fight that was lost shows as much as one that was won.
    if (score.get("agent_status") == "gave_up" and not score["outcome"]) or score.get("forfeits"):
        return f"{run_dir} shows nothing, since a pilot gave up", score["ticks"]
    replayed = _run(new, *ENGINE, "bench", "replay", run_dir, "--ui", "quiet")
    return replayed.stdout.partition("\n")[2].strip() or replayed.stderr, score["ticks"]


def main() -> int:
    HOME.mkdir(parents=True, exist_ok=True)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needs = project["dependencies"]
    oldest_numpy = [need.replace("numpy>=", "numpy==") for need in needs]
    old = _install(project["requires-python"].removeprefix(">="), oldest_numpy)
    new = _install(NEWEST_PYTHON, needs)
    print(f"Played under {_output(old, '-c', VERSIONS)}, replayed under {_output(new, '-c', VERSIONS)}.")
    shutil.rmtree(HOME / "runs", ignore_errors=True)
    _output(old, *ENGINE, "content", "new", "runs/starter")
    _output(old, *ENGINE, "content", "pack", "runs/starter")
    failed = False
    for name, command in _commands(old).items():
        verdict, ticks = _verdict(old, new, command, HOME / "runs" / name.replace(" ", "-"))
        print(f"{name:<17}{ticks:>6} ticks  {verdict}", flush=True)
        failed |= verdict != "replay_match"
    for python in (old, new):
        print(
            f"{_output(python, '-c', PARSERS)} parsers take or refuse a sample under {python.parents[1].name}"
        )
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
