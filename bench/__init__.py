"""The bench: seats an agent, steps the game as a process, and scores, replays and films the run.

An agent (`client`, `agents`) sends `requests` to the `referee`, which turns them into lines for the game and
keeps the audit and the score (`runs`). `cli` offers the `commands`, the `sweep` and the `viewer`.
"""

SOCKET_VARIABLE = "NOVA_BENCH_SOCKET"
"""Tells an agent where the referee listens."""
