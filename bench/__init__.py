"""The referee: seats an agent, steps the game as a process, scores, replays and films the run.

A request goes from an agent (`client`, `agents/`) through the `switchboard` to the `referee`, which turns its
`gestures` into lines for the `stage`. That steps the `game`, writes the `audit`, and makes of each `snapshot`
the next `view` and the `score`. `play`, `replay`, `deck` and `sweep/` are the commands that `cli` offers.
"""

VERSION = "0.1.0"
"""Written into every audit. Stated here because a checkout that is not installed has no metadata to ask."""

SOCKET_VARIABLE = "NOVA_BENCH_SOCKET"
"""Tells an agent where the referee listens."""
