"""Each check of the soak can fail, and a finding ends it with what reproduces it."""

from collections import Counter
from gc import collect
from math import inf, nan
from pathlib import Path

import pytest

from components.controls import Controls
from components.weapons import Damage
from tests.support import ORIGIN, loose_round, planet, player, rock, scenario_text, scene
from tools.soak import plays, watch
from tools.soak.__main__ import main
from tools.soak.watch import Finding, Gauge, Watch


@pytest.fixture
def play(monkeypatch):
    """Every check runs on every tick."""
    for name in ("PLANETS_EVERY_TICKS", "STATE_EVERY_TICKS", "GAUGES_EVERY_TICKS", "SPAN_READINGS"):
        monkeypatch.setattr(watch, name, 1)
    monkeypatch.setattr(watch.gc, "collect", lambda: 0)
    return scene(player(), planet("world", 600, (0, 0, -9000)), rock("stone", 5, (900, 0, 0))).run()


@pytest.mark.parametrize(
    ("id", "field", "value", "told"),
    [
        ("stone", "velocity", (0.0, nan, 0.0), r"not finite at /body/.*/velocity/1 \(nan\)"),
        ("stone", "mass", -inf, "not finite at /body/.*/mass"),
        ("stone", "mass", 3, "saved and loaded"),
        ("stone", "position", (0.0, 0.0, -9000.0), "stone is 633 m inside world"),
        ("player", "position", (0.0, 630.0, -9000.0), "player is 3 m inside world"),
    ],
)
def test_an_unsound_body_is_found(play, id, field, value, told):
    Watch()(play.game)
    setattr(play.of(id), field, value)
    with pytest.raises(Finding, match=told):
        Watch()(play.game)


def test_a_nan_in_an_array_is_found(play):
    loose_round(play, ORIGIN, (nan, 0.0, 0.0), 1.0, Damage.KINETIC, 1.0)
    with pytest.raises(Finding, match="not finite at /rounds/"):
        Watch()(play.game)


def test_a_leak_in_the_state_or_beside_it_is_found(play):
    # What earlier tests left would be freed meanwhile, and hide the rise.
    collect()
    held, litter = play.sim.of_seat(0, Controls).down, []
    for leak, told in (
        (lambda: held.append("x" * 2000), "bytes of state"),
        (lambda: litter.extend(object() for _ in range(5000)), "Python objects"),
    ):
        watching = Watch()
        with pytest.raises(Finding, match=f"{told} keep growing"):
            for _ in range(watch.RISES + 1):
                leak()
                watching(play.game)


def test_memory_may_fill_and_level_off_but_not_keep_growing():
    filling, leaking = Gauge("KiB of peak memory"), Gauge("KiB of peak memory")
    with pytest.raises(Finding):
        for reading in range(100):
            leaking.read(100 * reading)
    for reading in range(100):
        filling.read(1000 * min(reading, 30))


def test_a_finding_fails_the_soak_and_keeps_its_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("buried.content.ron").write_text(scenario_text(player(), planet("world", 600, (0, 0, -50))))
    assert main(["--ticks", "1", "--jobs", "1", "--scenarios", ".", "--only", "buried"]) == 1
    assert "inside world" in capsys.readouterr().out
    (log,) = Path().glob("bench-runs/soak-*/buried-*/game.log")
    assert ("Traceback" in log.read_text(), log.with_name("audit.jsonl").exists()) == (True, True)


def test_a_clean_play_leaves_nothing_and_one_that_does_not_replay_is_found(tmp_path, monkeypatch):
    monkeypatch.setattr(plays, "SPARE_TICKS", 0)
    share, replay = plays.Share("range", 40, seed=1), plays.replay
    clean = plays.spend(share, tmp_path)
    assert (clean.finding, list(tmp_path.iterdir())) == (None, [])
    assert clean.counts >= Counter(ticks=40, plays=1, replay_match=1)

    def replay_altered(audit, *others):
        audit.write_text(audit.read_text().replace('"state_hash":"', '"state_hash":"0'))
        return replay(audit, *others)

    monkeypatch.setattr(plays, "replay", replay_altered)
    assert "replay_mismatch: cause state_hash differs" in plays.spend(share, tmp_path).finding


def test_the_ticks_are_shared_among_every_kind_of_target():
    shares = plays.share_out(2_000_000, 0, [])
    assert sum(share.ticks for share in shares) in range(2_000_000, 2_000_100)
    kinds = {"new-game", "tutorial", "the_toll", "hunt", "task:dock:hard", "task:race:20", "arena:claim"}
    assert kinds < {share.target for share in shares}
