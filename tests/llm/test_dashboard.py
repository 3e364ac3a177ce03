import re

import pytest

TALKER = r"""
with Client() as ship:
    ship.note("[bold]loud[/bold] \x1b]0;title\x07", usage={"input": 1200, "output": 34, "cost": 0.5})
    for _ in range(3):
        ship.act(ticks=5)
    ship.finish()
"""
HIDE_CURSOR, SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"


@pytest.fixture
def terminal(monkeypatch):
    def sized(columns, lines):
        for name, value in {"TTY_COMPATIBLE": 1, "TERM": "xterm", "COLUMNS": columns, "LINES": lines}.items():
            monkeypatch.setenv(name, str(value))

    return sized


def last_picture(run):
    """Each redraw begins by erasing the lines of the one before."""
    return re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", run.err.rpartition("\x1b[2K")[2])


def test_it_shows_the_run_and_an_agents_text_stays_text(bench, terminal):
    terminal(100, 30)
    run = bench.play("--ui", "tui", agent=TALKER)
    run.assert_whole("finish")
    picture = last_picture(run)
    for shown in (
        "seed 7",
        "16/18000",
        "3/300",
        "1,200 in",
        "cost 0.5000",
        "wait 15 ticks",
        "[bold]loud[/bold]",
    ):
        assert shown in picture
    assert "\x1b]" not in run.err
    assert "\x07" not in run.err
    assert run.err.rindex(SHOW_CURSOR) > run.err.rindex(HIDE_CURSOR)
    assert "ended_by             finish" in run.out


@pytest.mark.parametrize(("columns", "lines"), [(80, 24), (30, 16)])
def test_it_fits_the_terminal_in_a_play_and_in_its_replay(bench, terminal, columns, lines):
    terminal(columns, lines)
    played = bench.play("--ui", "tui")
    for run in (played, bench("replay", played.dir, "--ui", "tui")):
        picture = last_picture(run).splitlines()
        assert (run.status, len(picture), max(map(len, picture))) == (0, lines, columns)


def test_without_a_terminal_it_is_the_log(bench, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "0")
    run = bench.play("--ui", "tui")
    assert "start duel, baseline, seed 7" in run.err
    assert "\x1b" not in run.err
