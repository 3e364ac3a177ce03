"""Turns what one try left in its folder into a result: scrubbed, judged, and with its story.

FOLDER/run.json    which run it is; locked by the runner while it plays
FOLDER/run/        the run directory
FOLDER/begun       there once the agent may have acted, so that a missing audit is noticed
"""

import os
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from bench.runs.audit import read_events, read_start
from bench.runs.endings import why_unfinished
from bench.runs.rundir import AUDIT, SCORE
from bench.runs.story import STORY, Story, tell
from bench.runs.target import CONTENT_DIR
from bench.runs.track import TRACK, Chart, decode_chart
from bench.support.errors import BenchError
from bench.support.secrets import Secrets
from bench.sweep.index import Failure, MatchScore, Run, Score, TargetEntry, read_run
from bench.sweep.job import Files, Result, read_files
from components.text import clip, first_line
from engine.protocol.report import Json

RECORD = "run.json"
RUN_DIR = "run"
BEGUN = "begun"
RUNNER_LOG = "runner.log"
MAX_MESSAGE_CHARS = 500


def read_record(folder: Path) -> Run:
    return read_run(folder / RECORD)


def with_score(run: Run, score: Json) -> Run:
    """The run with the result, or the failure, that its `score.json` holds."""
    match = msgspec.convert(score, MatchScore) if "seats" in score else None
    own = match.seats[0] if match else msgspec.convert(score, Score)
    failure = Failure(why.kind, why.message) if (why := why_unfinished(score)) else None
    return replace(run, score=own, match=match, failure=failure)


def collect(folder: Path, target: TargetEntry, cause: Failure, keys: tuple[str, ...] = ()) -> Result:
    """Makes the result of a try from its folder. `cause` is its failure, if it left no score."""
    secrets, run_dir = Secrets.around(known=keys), folder / RUN_DIR
    files = read_files(run_dir)
    for name, data in files.items():
        if not name.startswith(f"{CONTENT_DIR}/"):
            files[name] = secrets.scrub(data.replace(os.fsencode(run_dir) + b"/", b""))
    run = read_record(folder)
    failure: Failure | None = cause
    if SCORE in files:
        score = msgspec.json.decode(files[SCORE])
        run = with_score(run, score)
        failure = run.failure
        if "parent" in score:
            failure = Failure("lost", "it is a branch of another run, and no result of its own")
    run, story = _read_audit(files, folder, run, decode_chart(files.pop(TRACK, b"")))
    if failure is None and target.task is None and run.content_hash != target.content_hash:
        failure = Failure("lost", "the installed content is not what the sweep began with")
    elif failure is not None and not run.audited_tick and (folder / BEGUN).exists():
        failure = Failure("lost", f"{first_line(failure.message)}, and its audit is lost")
    if failure is not None:
        message = first_line(secrets.scrub_text(failure.message.replace(f"{run_dir}/", "")))
        failure = Failure(failure.kind, clip(message, MAX_MESSAGE_CHARS))
    return Result(replace(run, failure=failure), files | {STORY: msgspec.json.encode(story)})


def _read_audit(files: Files, folder: Path, run: Run, chart: Chart) -> tuple[Run, Story]:
    """The run with what content it played and how far, and its story."""
    if files.get(AUDIT):
        scrubbed = folder / "scrubbed.jsonl"
        scrubbed.write_bytes(files[AUDIT])
        # A referee that was killed may have left less than one whole line.
        with suppress(BenchError):
            content_hash, story = read_start(scrubbed).content_hash, tell(scrubbed, chart)
            # Whether a run can be resumed must not hang on whether its story can be told.
            tick = story.ticks if story.flaw is None else _last_tick(scrubbed)
            return replace(run, content_hash=content_hash, audited_tick=tick), story
    return run, Story(chart)


def _last_tick(audit: Path) -> int:
    return max((event["tick"] for event in read_events(audit) if event["event"] == "channel_in"), default=0)
