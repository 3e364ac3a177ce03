"""The failures that the bench reports as a message, with no traceback."""

from pathlib import Path


class BenchError(Exception):
    """A command cannot go on. The message is for the user."""


class UsageError(BenchError):
    """The command line is wrong, and nothing has been started."""


class GameError(BenchError):
    """The game did not load, died, hung or broke the channel's rules."""


class CannotResume(BenchError):
    """A run's audit is lost, damaged, of another run or of other rules. It has been left as it was."""


class RequestError(Exception):
    """An agent's request is refused. The message is for the agent, and the run goes on."""


def explain(error: OSError) -> str:
    reason = error.strerror or str(error)
    return f"{error.filename}: {reason}" if error.filename else reason


def cannot_write(path: Path, error: OSError) -> str:
    """Words a failed write with the name of its file, which the error itself lacks."""
    return f"cannot write {path}: {error.strerror}"
