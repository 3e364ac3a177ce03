import pytest

from components.run import TICK_S
from engine.fronts.window.pace import MOST_TICKS_A_FRAME, Pace


@pytest.mark.parametrize("frames_per_s", [10, 30, 60, 144, 250])
def test_the_game_keeps_to_the_wall_clock_at_any_frame_rate(frames_per_s):
    pace, ticks = Pace(100.0), 0
    for frame in range(1, 10 * frames_per_s):
        ticks += pace.ticks_due(100.0 + frame / frames_per_s)
        assert 0.0 <= pace.blend < 1.0
        assert (ticks + pace.blend) * TICK_S == pytest.approx(frame / frames_per_s)


def test_a_stall_is_not_caught_up_on():
    pace = Pace(0.0)
    assert pace.ticks_due(30.0) == MOST_TICKS_A_FRAME
    assert pace.ticks_due(30.0 + TICK_S) == 1
