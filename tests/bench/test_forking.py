"""A game from the fork server is the game that a new process would have been."""

import os
import signal
from contextlib import closing, contextmanager

import psutil
import pytest

from bench.referee import forking
from bench.referee.forking import ForkServer
from bench.referee.process import GameProcess, Launch
from bench.runs.target import Target
from bench.support.errors import GameError
from bench.support.interrupts import Interrupts
from tests.sweep.harness import gone, wait_for

pytestmark = pytest.mark.skipif(not forking.CAN_FORK, reason="games are forked only on Linux")

BURN = [{"tick": 1, "input": "flight.main_drive", "phase": "start"}, {"tick": 40}]


@pytest.fixture
def server():
    with closing(ForkServer()) as server:
        yield server


@pytest.fixture
def started(tmp_path):
    @contextmanager
    def start(typed, seed, server):
        run_dir = tmp_path / str(len([*tmp_path.iterdir()]))
        run_dir.mkdir()
        launch = Launch(Target.parse(typed, [], seed).written_in(run_dir), seed, server=server)
        with Interrupts() as interrupts:
            game = GameProcess(launch, run_dir, interrupts)
            try:
                game.send(launch.asking(BURN))
                yield game
            finally:
                game.kill()

    return start


def test_a_forked_game_has_its_own_seed_and_log_and_nothing_of_the_games_before_it(started, server):
    def report(typed, seed, server):
        with started(typed, seed, server) as game:
            answer = game.receive()
            assert (psutil.Process(game.pid).ppid() == os.getpid()) == (server is None)
            game.wait()
            return answer

    first = report("task:duel", 1, server)
    with started("nowhere", 1, server) as game:
        with pytest.raises(GameError, match="unknown scenario"):
            game.receive()
        # It tells the referee first, and its log as it exits.
        wait_for(game.log.path.read_text)
    assert report("task:duel", 2, server) == report("task:duel", 2, None) != first
    assert report("task:duel", 1, server) == first
    assert game.log.path.read_text().count("unknown scenario") == 1


@pytest.mark.usefixtures("bench")
@pytest.mark.parametrize("victim", ["game", "server"])
def test_a_kill_leaves_no_game_and_the_next_one_starts(started, server, victim):
    with started("duel", 1, server) as game:
        game.receive()
        process = psutil.Process(game.pid)
        killed = process if victim == "game" else process.parent()
        killed.send_signal(signal.SIGKILL)
        wait_for(lambda: gone(killed))
        with pytest.raises(GameError, match="ended from outside"):
            game.wait()
    wait_for(lambda: gone(process))
    with started("duel", 1, server) as game:
        assert game.receive().report.frame == 40
        assert psutil.Process(game.pid).ppid() != os.getpid()


@pytest.mark.usefixtures("bench")
def test_edited_rules_get_a_new_server(started, server):
    parents = []
    for rules in ("old", "old", "new"):
        server.expect(rules)
        with started("duel", 1, server) as game:
            parents.append(psutil.Process(game.pid).ppid())
    assert parents[0] == parents[1] != parents[2]
    assert not psutil.pid_exists(parents[0])
