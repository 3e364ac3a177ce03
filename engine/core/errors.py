"""Faults that are the user's to mend. They are shown as a message, never as a traceback."""


class UserError(Exception):
    """The run cannot start or go on."""


class InputError(Exception):
    """One input is refused, and the game goes on."""
