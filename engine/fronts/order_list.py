"""`voidhelm orders`: every order with its fields, as a Markdown table or as a JSON Schema."""

import argparse
import json
from collections.abc import Sequence

from msgspec import inspect

from systems.orders.order import Order
from systems.orders.registry import ORDERS, order_schema

EPILOG = """examples:
  voidhelm orders
  voidhelm orders --schema"""


def _values(kind: inspect.Type) -> list[str]:
    match kind:
        case inspect.UnionType():
            return [value for each in kind.types for value in _values(each)]
        case inspect.LiteralType():
            return [json.dumps(value) for value in kind.values]
        case inspect.EnumType():
            return [kind.cls.__name__.upper()]
        case inspect.TupleType():
            return [f"[{', '.join(_values(each)[0] for each in kind.item_types)}]"]
        case inspect.ListType():
            return [f"[{_values(kind.item_type)[0]}, ...]"]
        case inspect.BoolType():
            return ["true", "false"]
        case inspect.NoneType():
            return []
        case _:
            return ["ID" if isinstance(kind, inspect.StrType) else "N"]


def _placeholder(field: inspect.Field) -> str:
    return "TEXT" if field.name == "text" else "/".join(_values(field.type))


def _fields(order: type[Order]) -> str:
    info = inspect.type_info(order)
    assert isinstance(info, inspect.StructType)
    return "; ".join(
        f"{'**' * field.required}`{field.name}`{'**' * field.required}: {_placeholder(field)}"
        + ("" if field.required or field.default is None else f" ({json.dumps(field.default)})")
        for field in info.fields
        if field.name != "ship"
    )


def order_table() -> str:
    rows = [f"| `{name}` | {_fields(kind)} | {kind.summary()} |" for name, kind in ORDERS.items()]
    return "\n".join(["| `do` | Fields: **required**, (default) | Does |", "| --- | --- | --- |", *rows])


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="voidhelm orders",
        description="Lists every order that a ship can be given, with its fields.",
        epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--schema", action="store_true", help="print the JSON Schema of an order instead")
    print(json.dumps(order_schema(), indent=2) if parser.parse_args(arguments).schema else order_table())
    return 0
