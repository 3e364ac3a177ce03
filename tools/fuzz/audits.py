"""An audit: read, replayed, and told as the movie's rail tells it."""

import tempfile
from contextlib import chdir, suppress
from functools import cache
from pathlib import Path
from random import Random

from bench.commands.replay import AGENT_EVENTS, replay
from bench.display.console import Console
from bench.film.timeline import Story, Timeline
from bench.runs.rundir import AUDIT
from bench.support.errors import BenchError
from tools.fuzz import requests
from tools.fuzz.mutation import mutate_json, mutate_lines
from tools.fuzz.oracle import Enough, scratch_file
from tools.fuzz.staging import inner_games, play_match, refereed

MOST_FRAMES = 100
WORDS = (
    *(*requests.WORDS, *AGENT_EVENTS, "run_start", "run_end", "channel_in", "channel_out", "refusal"),
    *("verdict", "actual", "world_seed", "cheats_marked", "error", "docking", "task:dock", "0.0.1"),
    *("run_over", "run_resume", "clock", "agent_finish", "unfinished", "rules", "overrides", "seconds_left"),
    *("seat", "seats", "winner", "forfeits", "parent", "arena:claim", "arena:duel"),
)
RARE_EVENTS = (
    b'{"event":"agent_tool","name":"act","result":"No.\\n\\nWhy.","is_error":true}',
    b'{"event":"refusal","detail":{"game":"unknown wire","line":2}}',
    b'{"t":0,"event":"run_resume","tick":1,"seconds_left":1800}',
    b'{"t":0,"event":"clock","seconds_left":5.0}',
    b'{"event":"agent_text","text":"Hello."}',
    b'{"event":"run_end","reason":"replay_match","score":{"verdict":"replay_match","actual":null}}',
)


@cache
def seeds() -> list[bytes]:
    rng, audits = Random(0), []
    for scenario in ("hunt", "docking", "hunt", "slingshot"):
        with tempfile.TemporaryDirectory() as folder:
            with refereed(scenario, Path(folder)) as referee:
                for line in (b'{"act":{"ticks":1}}', b'{"act":{"ticks":2}}', requests.request(rng)):
                    referee.answer(line)
                referee.answer(requests.request(rng))
            audits.append(Path(folder, AUDIT).read_bytes())
    # Another version's audit is judged more loosely, by other code.
    foreign = audits[0].replace(b'"version":"', b'"version":"0').replace(b'_hash":"', b'_hash":"0')
    return [*audits, foreign, of_a_match()]


@cache
def of_a_match() -> bytes:
    acts = ([b'{"act":{"ticks":1}}'] * 2, [b'{"act":{"gestures":[{"order":{"do":"stop"}}],"ticks":2}}'])
    with tempfile.TemporaryDirectory() as folder:
        play_match("duel", acts, Path(folder))
        return Path(folder, AUDIT).read_bytes()


def mutate(data: bytes, rng: Random) -> bytes:
    if rng.random() < 0.2:
        first, _, rest = data.partition(b"\n")
        return mutate_json(first, rng, WORDS) + b"\n" + rest
    return mutate_lines(
        data, rng, lambda line: mutate_json(line, rng, WORDS), lambda: rng.choice(RARE_EVENTS)
    )


def _tell(audit: Path) -> None:
    story = Story(audit)
    timeline = Timeline(story, min(max(story.last_tick, 1), MOST_FRAMES))
    for frame in (0, timeline.frames // 2, timeline.frames - 1):
        shown = [timeline.header(frame), *(line.text for line in timeline.lines(frame))]
        assert all(map(str.isprintable, shown)), "the rail holds a control character"


def run(data: bytes) -> bool:
    # The command line reports these two errors as messages.
    with scratch_file(AUDIT, data) as audit, chdir(audit.parent), inner_games():
        with suppress(BenchError, OSError):
            _tell(audit)
        with suppress(BenchError, OSError, Enough):
            return replay(audit, None, None, Console("log")) == 0
    return False
