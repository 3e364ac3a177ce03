"""Says whose fault it is when a call to a model goes wrong. It needs only the standard library.

    if fault := blame(status, error, finish_reason=finish_reason, idle_stops=idle_stops):
        print(fault, file=sys.stderr)
        sys.exit(fault.exit_status)

The provider's fault leaves a run unfinished, to be resumed. The model's ends it, with no win.
"""

import re
from typing import Literal, NamedTuple

NUDGE = "The run is still open, and the world waits for you. Call act to go on, or finish to end it."
"""What to tell a model that has stopped for the first time since its last act."""
PROVIDER_FAILED = 75
"""The exit status that sysexits.h calls EX_TEMPFAIL."""
OVERFLOWED = "its context overflowed"
MOST_FREE_CALLS = 50
"""Tool calls in a row that may spend no turn. Each costs tokens, and a wait on a provider costs no time."""

_BUSY = re.compile(r"(?i)rate.?limit|too many requests|throttl|overloaded|unavailable|quota")
_OVERFLOW = re.compile(
    r"(?i)context.(length|window|size)|(prompt|input) (is )?too (long|large)|request_too_large"
    r"|(maximum|max|allowed) (prompt |input )?length|input token count|range of input length"
    r"|too many tokens|token limit|reduce the length|token count of \d+ exceeds"
)
_REFUSAL = re.compile(
    r"(?i)content.?(filter|policy|management)|prompt blocked|invalid_prompt|refused to complete"
)
_REFUSED_FINISH = re.compile(
    r"(?i)refusal|content_filter|guardrail|sensitive|safety|prohibited|blocklist|recitation|spii"
)
_TOO_LARGE = 413


class Fault(NamedTuple):
    whose: Literal["provider", "model"]
    why: str

    def __str__(self) -> str:
        return f"the {self.whose} failed: {self.why}"

    @property
    def exit_status(self) -> int:
        """What a `cmd:` agent exits with, to tell the referee."""
        return PROVIDER_FAILED if self.whose == "provider" else 0


def blame(
    status: int | None = None,
    error: object = None,
    *,
    answered: bool = True,
    finish_reason: str | None = None,
    idle_stops: int = 0,
    free_calls: int = 0,
) -> Fault | None:
    """Whose fault a call was, once its retries are spent, or None if play goes on.

    `status` is the HTTP status, if there was one, and `error` what was raised or stood in the reply's body.
    `answered` is false for a reply with no choices. `finish_reason` is the provider's own word, or "refusal".
    `idle_stops` counts the replies that called no tool since the last act, this one included.
    `free_calls` counts the tool calls since the last act, refused ones too.
    """
    if finish_reason and _REFUSED_FINISH.search(finish_reason):
        return Fault("model", f"it refused ({finish_reason})")
    if error or (status or 0) >= 400:
        return _blame_error(status or 0, str(error or f"status {status}"))
    if not answered or finish_reason == "error":
        return Fault("provider", "its reply holds no answer")
    if idle_stops >= 2:
        return Fault("model", "it stopped twice with no act between")
    if free_calls > MOST_FREE_CALLS:
        return Fault("model", f"it made over {MOST_FREE_CALLS} tool calls with no act between")
    return None


def _blame_error(status: int, error: str) -> Fault:
    """An error that is not known to be the model's, such as a wrong key, says nothing of how it plays."""
    if status != 429 and status < 500 and not _BUSY.search(error):
        if status == _TOO_LARGE or _OVERFLOW.search(error):
            return Fault("model", f"{OVERFLOWED}: {error}")
        if _REFUSAL.search(error):
            return Fault("model", f"it refused: {error}")
    return Fault("provider", error)
