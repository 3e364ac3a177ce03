"""Turns a line from an agent into a typed request, and says what it ignored."""

from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta, field

from bench.client import MAX_PROSE_CHARS
from bench.requests.gestures import ACT_KEYS, Act, Name, read_act
from bench.requests.reading import (
    MAX_NESTING,
    Form,
    Reader,
    as_object,
    json_excerpt,
    nests_too_deep,
    without_lone_surrogates,
)
from bench.support.errors import RequestError
from components.text import clip

MAX_REQUEST_BYTES = 1 << 20
MAX_NOTE_BYTES = 8 << 20
MAX_EXPAND_KEYS = 64
GAVE_UP = ("gave_up", "give_up", "fail", "failed", "failure", "lost", "defeat", "aborted")


class Observe(Form, frozen=True):
    expand: Annotated[list[Name], Meta(max_length=MAX_EXPAND_KEYS)] = field(default_factory=list)
    image: bool = False


class Page(Form, frozen=True):
    name: str = ""


class Note(Form, frozen=True):
    say: str = ""
    think: str = ""
    usage: dict[str, Any] | None = None
    calling: bool | None = None
    """Whether a call to the provider is under way from here on."""


class Finish(Form, frozen=True):
    status: Literal["done", "gave_up"] = "done"
    report: str = ""


Arguments = Observe | Act | Page | Note | Finish


class Request(NamedTuple):
    verb: str
    arguments: Arguments
    ignored: list[str]
    """What the request held that had no effect, in words for the agent."""


def decode_line(line: bytes) -> object:
    """The JSON in a line, with U+FFFD for any lone surrogate."""
    is_note = line.lstrip(b" \t{").startswith(b'"note"')
    most_bytes = MAX_NOTE_BYTES if is_note else MAX_REQUEST_BYTES
    if len(line) > most_bytes:
        raise RequestError(f"a {'note' if is_note else 'request'} may be at most {most_bytes} bytes long")
    try:
        sent = msgspec.json.decode(without_lone_surrogates(line))
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise RequestError(f"a request is one line of JSON, with finite numbers: {error}") from None
    if line.count(b"[") + line.count(b"{") > MAX_NESTING and nests_too_deep(sent):
        raise RequestError(f"a request may nest at most {MAX_NESTING} deep")
    return sent


def parse_request(sent: object) -> Request:
    """Reads a decoded line, or the `request` of an audit's `agent_request`. Raises `RequestError`."""
    verbs = [key for key in sent if key in READERS] if isinstance(sent, dict) else []
    if isinstance(sent, dict) and len(verbs) > 1:
        verbs = [verb for verb in verbs if sent[verb] is not None]
    if not isinstance(sent, dict) or len(verbs) != 1:
        raise RequestError(
            f"a request is an object with exactly one of {', '.join(READERS)}, not {json_excerpt(sent)}"
        )
    verb, reader = verbs[0], Reader()
    for key, value in sent.items():
        if key != verb:
            reader.pass_over(key, value, "a request", READERS, (), ARGUMENT_KEYS)
    arguments = READERS[verb](sent[verb], reader)
    return Request(verb, arguments, reader.ignored)


def act_in(sent: object) -> Act | None:
    """The act that an audited request stands for, or None if it is another request or was refused."""
    with suppress(RequestError):
        if isinstance(arguments := parse_request(sent).arguments, Act):
            return arguments
    return None


def _read_note(given: object, reader: Reader) -> Note:
    note = reader.read(Note, given, "note")
    say, think = _cut(note.say, "say", reader), _cut(note.think, "think", reader)
    return msgspec.structs.replace(note, say=say, think=think)


def _read_finish(given: object, reader: Reader) -> Finish:
    given = as_object(given, "finish")
    status = given.get("status")
    if isinstance(status, str):
        status = status.strip().lower().replace(" ", "_")
        if status in GAVE_UP[1:]:
            reader.ignore(f'status {json_excerpt(status)}, which is recorded as "gave_up"')
        given = given | {"status": "gave_up" if status in GAVE_UP else status}
    finish = reader.read(Finish, given, "finish")
    return Finish(finish.status, _cut(finish.report, "report", reader))


def _cut(prose: str, key: str, reader: Reader) -> str:
    if len(prose) > MAX_PROSE_CHARS:
        reader.ignore(f"the end of {key}, past {MAX_PROSE_CHARS} characters")
    return clip(prose, MAX_PROSE_CHARS)


READERS: dict[str, Callable[[object, Reader], Arguments]] = {
    "observe": lambda given, reader: reader.read(Observe, given, "observe"),
    "act": read_act,
    "page": lambda given, reader: reader.read(Page, given, "page"),
    "note": _read_note,
    "finish": _read_finish,
}
ARGUMENT_KEYS = {*ACT_KEYS, *Observe.__struct_fields__, *Note.__struct_fields__, *Finish.__struct_fields__}
