"""The failures that the bench reports as a message, with no traceback."""


class BenchError(Exception):
    """A command cannot go on. The message is for the user."""


class UsageError(BenchError):
    """The command line is wrong, and nothing has been started."""


class GameError(BenchError):
    """The game did not load, died, hung or broke the channel's rules."""


class RequestError(Exception):
    """An agent's request is refused. The message is for the agent, and the run goes on."""
