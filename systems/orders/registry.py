"""Every order, by name, and the reading of one from JSON."""

from typing import Any, Union

import msgspec

from components.complaints import complaint
from components.orders import Job
from components.refusals import Reason, Refusal
from components.text import clip, printable
from content.errors import quote, suggest
from systems.orders import (
    aiming,
    board,
    cargo,
    courses,
    docking,
    driving,
    fighting,
    locking,
    radio,
    standing,
    stations,
)
from systems.orders.order import Order

MOST_WORDS_CHARACTERS = 300

ORDERS: dict[str, type[Order]] = {
    kind.name(): kind
    for module in (
        driving,
        courses,
        docking,
        locking,
        fighting,
        aiming,
        cargo,
        stations,
        board,
        standing,
        radio,
    )
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, Order) and kind.__module__ == module.__name__
    if kind.__struct_config__.tag != kind.__name__
}
"""In the order of the HUD's hints. A class with no tag of its own is only a base for others."""
KEYS = {key.wire: (kind, key) for kind in ORDERS.values() for key in kind.keys}
CHORDS = {key.wire: (kind, key) for kind in ORDERS.values() for key in kind.chords}


def _bad(words: str) -> Refusal:
    return Refusal(Reason.BAD_ORDER, clip(printable(words), MOST_WORDS_CHARACTERS))


def read_order(sent: object) -> Order | Refusal:
    """A field that is null counts as absent, since some callers must send every field of a schema."""
    if not isinstance(sent, dict):
        return _bad('an order is an object, such as {"do": "stop"}')
    fields = {name: value for name, value in sent.items() if value is not None}
    name = fields.get("do")
    if not isinstance(name, str):
        return _bad(f"an order needs `do`, which is one of {', '.join(ORDERS)}")
    if name not in ORDERS:
        return _bad(f"unknown order {quote(name)}; {suggest(name, ORDERS, 'see the list of orders')}")
    kind = ORDERS[name]
    try:
        return msgspec.convert(fields, kind)
    except msgspec.ValidationError as error:
        return _bad(f"{name}: {_fault(kind, fields) or error}")


def _fault(kind: type[Order], given: dict[Any, object]) -> str | None:
    """What is wrong with one field. None if each is right, and the order itself objects to the mix."""
    fields = {field.name: field for field in msgspec.structs.fields(kind)}
    for key in given:
        if key != "do" and key not in fields:
            return f"unknown field {quote(str(key))}; it takes {', '.join(fields)}"
    for key, field in fields.items():
        if key in given:
            try:
                msgspec.convert(given[key], field.type)
            except msgspec.ValidationError:
                return complaint(key, given[key], msgspec.inspect.type_info(field.type))
        elif field.required:
            return f"missing required field `{key}`; it takes {', '.join(fields)}"
    return None


def order_of(job: Job) -> Order:
    """Raises `KeyError` or `msgspec.ValidationError` for a job that no order made."""
    return msgspec.convert(job.order, ORDERS[job.do])


def order_schema() -> dict[str, Any]:
    """The JSON Schema of an order."""
    return msgspec.json.schema(Union[tuple(ORDERS.values())])  # noqa: UP007
