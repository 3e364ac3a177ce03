"""Audits that were recorded once. Those of this version replay exactly, and those of every version open."""

import shutil

import pytest

from bench.runs.audit import read_events, read_start
from bench.runs.target import Target
from bench.runs.verdict import last_view
from engine.protocol.release import VERSION
from tests.bench.conftest import real_bench
from tests.golden.record import HOME, PLAYS

__all__ = ["real_bench"]

ADVICE = """
An audit must replay exactly under the version that made it. If you meant to change a rule or the stock
content, raise VERSION in engine/protocol/release.py, and run `python -m tests.golden.record`
(with `--again` while that version is unreleased). Commit what it writes.
"""


@pytest.mark.parametrize("name", PLAYS)
def test_results_change_only_with_the_version(name, real_bench):
    packed = HOME / VERSION / f"{name}.zip"
    assert packed.exists(), f"version {VERSION} has no golden audits{ADVICE}"
    shutil.unpack_archive(packed, name)
    replay = real_bench("replay", name, "--ui", "quiet")
    assert replay.out.endswith("replay_match\n"), replay.out + replay.err + ADVICE


@pytest.mark.parametrize("packed", sorted(HOME.glob("*/*.zip")), ids=lambda path: str(path.relative_to(HOME)))
def test_an_audit_of_any_version_opens(packed, tmp_path):
    shutil.unpack_archive(packed, tmp_path)
    start = read_start(tmp_path / "audit.jsonl")
    *events, ending = read_events(tmp_path / "audit.jsonl")
    *_, last = (event for event in events if event["event"] == "channel_in")
    assert start.version == packed.parent.name
    assert Target.kept_in(tmp_path, start.scenario, start.content, start.world_seed).typed == start.scenario
    assert last_view(last["tick"], last["observation"])["tick"] == ending["score"]["ticks"]
