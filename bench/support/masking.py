"""The filter on all that the referee writes: audits, scores, logs, the rail and the terminal hold no key."""

import re
from collections.abc import Iterable
from typing import Any, TypeVar

from bench.support.secrets import MASK, MIN_SECRET_CHARS, Secrets, found_in

MAX_KEY_BYTES = 8 << 10
MAX_LINE_BYTES = 1 << 20
# An agent that read its key from a file of its own may still print it, as a header or a setting.
LABELLED = re.compile(
    rb"""((?:Bearer |[Kk](?:ey|EY)(?<=(?i:api[-_]key))\\?["']? ?[:=] ?\\?["']?))[\w.~+/=-]{16,}"""
)

T = TypeVar("T")

_learnt: set[str] = set()
_secrets = Secrets.around()
"""They belong to the process, as its environment does."""


def learn(command_line: str = "", keys: Iterable[str] = ()) -> None:
    """Adds these keys, those in the command line and those in the environment to what is masked."""
    global _secrets
    _learnt.update(found_in(command_line), keys)
    _secrets = Secrets.around(known=_learnt)


def masked(value: T, is_record: bool = True) -> T:
    """The same text, or JSON data, without its keys. Any other type passes as it is.

    A record's field names are ours, and stay. In what an agent made up, a name is text like any other.
    """
    result: Any = value
    if isinstance(value, str):
        result = _masked_text(value)
    elif isinstance(value, list):
        result = [masked(item, is_record) for item in value]
    elif isinstance(value, dict):
        result = {
            _masked_text(key, is_field_name=is_record): masked(item, is_record) for key, item in value.items()
        }
    return result  # type: ignore[no-any-return]


def holds_key(value: object) -> bool:
    """Whether this text, or JSON data, has a key anywhere in it, or the mask that stands for one."""
    return MASK in repr(masked(value))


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


def _masked_text(text: str, is_field_name: bool = False) -> str:
    if len(text) < MIN_SECRET_CHARS:
        return text
    return _scrubbed(text.encode(errors="surrogatepass"), is_field_name).decode(errors="surrogatepass")


def _scrubbed(data: bytes, is_field_name: bool = False) -> bytes:
    scrub = _secrets.scrub_name if is_field_name else _secrets.scrub_prose
    return LABELLED.sub(_label_and_mask, scrub(data))


def _label_and_mask(found: re.Match[bytes]) -> bytes:
    return found[1] + MASK.encode()
