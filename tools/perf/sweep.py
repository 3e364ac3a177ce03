"""The cost of a sweep: what a second job buys, and building and opening the report of many runs."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import msgspec

from bench.rungs import RUNGS
from bench.runs.rows import Row
from bench.runs.story import STORY, Story
from bench.sweep.index import INDEX, Usage, read_index
from bench.sweep.job import write_files
from bench.sweep.report import REPORT
from bench.tasks.suites import load_suite
from tools.perf import commands

SEEDS_TIMED = 20
TARGETS = ("task:park", "task:dock")
AGENTS = ("reference", "idle")
# What a talkative model adds to a transcript: 100 KB.
THOUGHTS = 200
THOUGHT = "The range is closing, so I will hold the burn for another half second and look again. " * 6
BROWSER_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # Chromium does not start as root without it.
    *["--no-sandbox"] * (os.geteuid() == 0),
]


def _run(*arguments: str) -> commands.Cost:
    return commands.python("-m", "engine", "bench", "run", *arguments)


def speed_up() -> float:
    """How many times as fast two jobs are as one, from command to exit."""
    one, two = (
        _run("hunt", "--seeds", f"1-{SEEDS_TIMED}", "--jobs", jobs, "--out", "out").seconds for jobs in "12"
    )
    return one / two


def run_overhead_s() -> float:
    """What each further run adds to a sweep with one job, when the reference has one act of one tick."""
    flags = ["--agent=reference", "--ticks", "2", "--jobs", "1", "--out", "out"]
    few, many = (_run(*TARGETS, *flags, "--seeds", f"1-{seeds}").seconds for seeds in (1, 1 + SEEDS_TIMED))
    return (many - few) / (SEEDS_TIMED * len(TARGETS))


def ladder_s() -> float:
    """All the rungs against each other in the duel, with two jobs, from command to exit."""
    rungs = [f"--agent=rung:{level}" for level in RUNGS]
    flags = ["--seeds", f"1-{SEEDS_TIMED}", "--jobs", "2", "--out", "out"]
    return commands.python("-m", "engine", "bench", "ladder", "arena:duel", *rungs, *flags).seconds


def frontier_s() -> float:
    """The reference's run of each task of the frontier on one seed, from command to exit."""
    return _run(*load_suite("frontier").tasks, "--agent=reference", "--seeds", "0", "--out", "out").seconds


def build_report(folder: Path, runs: int) -> commands.Cost:
    """Plays one seed, copies it to make up `runs`, and times the command that finds nothing left to play."""
    order = [*TARGETS, *(f"--agent={agent}" for agent in AGENTS), "--jobs", "2", "--out", str(folder)]
    _run(*order, "--seeds", "0")
    index = read_index(folder / INDEX)
    played, index.runs = index.runs, []
    index.seeds = list(range(runs // len(played)))
    for run in played:
        assert run.score is not None
        story = msgspec.json.decode((folder / run.dir / STORY).read_bytes(), type=Story)
        story.rows += [Row(run.score.ticks, "think", THOUGHT)] * THOUGHTS
        files = {STORY: msgspec.json.encode(story)}
        for seed in index.seeds:
            tick = run.score.outcome_tick and run.score.outcome_tick + seed
            usage = Usage(THOUGHTS, input=1000 * seed, cost=seed / 100)
            score = msgspec.structs.replace(run.score, outcome_tick=tick, llm=usage)
            home = (Path(run.dir).parent / f"seed-{seed}").as_posix()
            write_files(folder / home, files)
            index.runs.append(msgspec.structs.replace(run, seed=seed, dir=home, score=score))
    (folder / INDEX).write_bytes(msgspec.json.encode(index))
    return _run(*order, "--seeds", f"0-{index.seeds[-1]}", "--baseline", str(folder))


def opening_s(folder: Path) -> float:
    """How much longer than a blank page Chromium takes to load the report, open its last run and paint."""
    last = read_index(folder / INDEX).runs[-1]
    report = f"{(folder / REPORT).as_uri()}#run/{last.target}/{last.agent}/{last.seed}"
    blank_s, report_s = (min(_paint_s(url) for _ in range(3)) for url in ("about:blank", report))
    return report_s - blank_s


def _paint_s(url: str) -> float:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        flags = [f"--user-data-dir={folder}", f"--screenshot={folder}/shot.png", "--window-size=1280,900"]
        began = perf_counter()
        subprocess.run(["chromium", *BROWSER_FLAGS, *flags, url], check=True, capture_output=True)
        return perf_counter() - began
