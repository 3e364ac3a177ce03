"""The referee: seats an agent, steps the game as a process, scores, replays and films the run."""

VERSION = "0.1.0"
"""Written into every audit. Stated here because a checkout that is not installed has no metadata to ask."""

SOCKET_VARIABLE = "NOVA_BENCH_SOCKET"
"""Tells an agent where the referee listens."""
