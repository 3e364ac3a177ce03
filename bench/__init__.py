"""The referee: seats an agent, steps the game as a process, scores, replays and films the run.

A request goes from an agent (`client`, `agents/`) through the `switchboard` to the `referee`, which turns its
`gestures` into lines for the `stage`. That steps the `game`, writes the `audit`, and takes from each report
the next view and the `score`. `play`, `replay`, `deck` and `sweep/` are the commands that `cli` offers.
"""

SOCKET_VARIABLE = "NOVA_BENCH_SOCKET"
"""Tells an agent where the referee listens."""
