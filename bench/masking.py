"""The filter on all that the referee writes: audits, scores, logs, the rail and the terminal hold no key."""

import re
from collections.abc import Iterable
from typing import Any, TypeVar

from bench.secrets import MASK, MIN_SECRET_CHARS, Secrets, found_in

MAX_KEY_BYTES = 8 << 10
MAX_LINE_BYTES = 1 << 20
# An agent that read its key from a file of its own may still print it, as a header or a setting.
LABELLED = re.compile(
    rb"""((?:Bearer |[Kk](?:ey|EY)(?<=(?i:api[-_]key))\\?["']? ?[:=] ?\\?["']?))[\w.~+/=-]{16,}"""
)
# These stand where keys do, as in `--fire-key section.pdc_1`, and an agent must still be able to send them.
WIRE = re.compile(r"(?:flight|camera|targeting|section|scenario)\.\w+")

T = TypeVar("T")

_learnt: set[str] = set()
_secrets = Secrets.around()
"""They belong to the process, as its environment does."""


def learn(command_line: str = "", keys: Iterable[str] = ()) -> None:
    """From now on these keys, those in the line and those in the environment are known in any text."""
    global _secrets
    _learnt.update(key for key in (*found_in(command_line), *keys) if not WIRE.fullmatch(key))
    _secrets = Secrets.around(known=_learnt)


def masked(value: T) -> T:
    """The same text, or JSON data, without its keys. Any other type passes as it is."""
    result: Any = value
    if isinstance(value, str):
        if len(value) >= MIN_SECRET_CHARS:
            result = _scrubbed(value.encode(errors="surrogatepass")).decode(errors="surrogatepass")
    elif isinstance(value, list):
        result = [masked(item) for item in value]
    elif isinstance(value, dict):
        result = {masked(key): masked(item) for key, item in value.items()}
    return result  # type: ignore[no-any-return]


class MaskedStream:
    """Masks a program's output a line at a time, since one read may end in the middle of a key."""

    def __init__(self) -> None:
        self._open_line = b""

    def feed(self, data: bytes) -> bytes:
        lines, newline, self._open_line = (self._open_line + data).rpartition(b"\n")
        ready = _scrubbed(lines + newline)
        if len(self._open_line) > MAX_LINE_BYTES:
            endless = _scrubbed(self._open_line)
            ready, self._open_line = ready + endless[:-MAX_KEY_BYTES], endless[-MAX_KEY_BYTES:]
        return ready

    def rest(self) -> bytes:
        return _scrubbed(self._open_line)


def _scrubbed(data: bytes) -> bytes:
    return LABELLED.sub(_label_and_mask, _secrets.scrub(data))


def _label_and_mask(found: re.Match[bytes]) -> bytes:
    return found[1] + MASK.encode()
