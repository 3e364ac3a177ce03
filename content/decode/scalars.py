"""Decodes numbers, strings, booleans, vectors and bare names."""

from collections.abc import Iterable
from enum import StrEnum

from components.vec import TINY, normalized
from content.decode.reader import Reader, Refused, arguments, variant_name
from content.decode.versions import refuse_foreign_variant
from content.defs.node import LARGEST, Q
from content.errors import Fix, quote, suggest
from content.ron.lexer import Value

LARGEST_SEED = 2**64 - 1
LONGEST_STRING = 10_000
_VECTOR_TYPES = {2: "Vec2", 3: "Vec3", 4: "Quat"}


def finite(reader: Reader, offset: int, amount: float) -> float:
    """The number as a float, with no negative zero. Refuses one that is too large or NaN."""
    if not -LARGEST <= amount <= LARGEST:
        raise reader.refuse("bad-number", offset, f"a number must be finite, and at most {LARGEST:g} in size")
    return amount + 0.0


def _unquoted(value: Value) -> str:
    if value.type != "STRING":
        return ""
    return Fix("leave out the quotes", swap=(f'"{value.value}"', value.value))


def quoted(name: Value) -> Fix:
    """The hint for a bare word that should be a string."""
    return Fix("write " + quote(f'"{name.value}"'), swap=(name.value, f'"{name.value}"'))


def number(reader: Reader, value: Value) -> float:
    if value.type != "NUMBER":
        raise reader.mismatch(value, "a number", _unquoted(value))
    return finite(reader, value.offset, value.value)


def whole(reader: Reader, value: Value, largest: int = int(LARGEST)) -> int:
    if value.type != "NUMBER" or not isinstance(value.value, int):
        raise reader.mismatch(value, "a whole number")
    if not 0 <= value.value <= largest:
        raise reader.refuse("bad-number", value.offset, f"this whole number must be from 0 to {largest}")
    return value.value


def signed(reader: Reader, value: Value) -> int:
    if value.type != "NUMBER" or not isinstance(value.value, int):
        raise reader.mismatch(value, "a whole number")
    finite(reader, value.offset, value.value)
    return value.value


def item_id(reader: Reader, value: Value) -> str:
    """Quoted or bare."""
    return identifier(reader, value) if value.type == "NAME" else string(reader, value)


def seed(reader: Reader, value: Value) -> int:
    return whole(reader, value, LARGEST_SEED)


def boolean(reader: Reader, value: Value) -> bool:
    if value.type == "NAME" and value.value in ("true", "false"):
        return bool(value.value == "true")
    name = variant_name(value)
    hint = suggest(name, ("true", "false")) if name and name != "Some" else ""
    raise reader.mismatch(value, "`true` or `false`", hint)


def string(reader: Reader, value: Value) -> str:
    if value.type != "STRING":
        bare = value.type == "NAME" and value.value != "None"
        raise reader.mismatch(value, "a string", quoted(value) if bare else "")
    text: str = value.value
    if len(text) > LONGEST_STRING:
        raise reader.refuse("limit", value.offset, f"a string may have at most {LONGEST_STRING} characters")
    return text


def asset(reader: Reader, value: Value) -> str:
    """A reference that names its bundle, so that it means the same wherever it is passed."""
    ref = string(reader, value)
    return f"dep://{reader.bundle_id}/{ref.removeprefix('self://')}" if ref.startswith("self://") else ref


def identifier(reader: Reader, value: Value) -> str:
    if value.type != "NAME":
        raise reader.mismatch(value, "a bare name", _unquoted(value))
    return str(value.value)


def vector(reader: Reader, value: Value, size: int) -> tuple[float, ...]:
    if value.type == "VECTOR" and not value.name and len(value.value) == size:
        numbers: tuple[float, ...] = value.value
        finite(reader, value.offset, max(max(numbers), -min(numbers)))
        return numbers
    parts = arguments(value)
    if parts is None or value.name not in ("", _VECTOR_TYPES[size]) or len(parts) != size:
        form = {2: "(low, high)", 3: "(x, y, z)", 4: "(x, y, z, w)"}[size]
        raise reader.mismatch(value, f"{size} numbers, as in `{form}`", _vector_hint(value, size))
    return tuple([number(reader, part) for part in parts])


def _vector_hint(value: Value, size: int) -> str:
    if value.type == "LIST":
        return "write `( )`, not `[ ]`"
    count = 0 if value.name else len(arguments(value) or ())
    if (count, size) == (3, 4):
        return "a rotation is a quaternion, not angles: `(0, 0.7071, 0, 0.7071)` is a quarter turn to port"
    return "a number has no comma in it: write `4000` and `1.5`" if count > size else ""


def quaternion(reader: Reader, value: Value) -> Q:
    x, y, z, w = vector(reader, value, 4)
    if x * x + y * y + z * z + w * w <= TINY:
        raise reader.refuse(
            "bad-number", value.offset, "a rotation cannot be all zeros", "`(0, 0, 0, 1)` is no turn"
        )
    return normalized((x, y, z, w))


def unknown_variant(reader: Reader, value: Value, names: Iterable[str]) -> Refused:
    """The error for a value that is none of the variants that may stand here."""
    name = variant_name(value)
    if not name or name == "Some":
        names = list(names)
        is_name = value.type == "STRING" and value.value in names
        wanted = "one of " + ", ".join(map(quote, names[:9])) + (", ..." if len(names) > 9 else "")
        return reader.mismatch(value, wanted, _unquoted(value) if is_name else "")
    refuse_foreign_variant(reader, value.offset, name)
    return reader.refuse("unknown-name", value.offset, f"unknown name {quote(name)}", suggest(name, names))


def member(reader: Reader, value: Value, members: dict[str, StrEnum]) -> StrEnum:
    name = variant_name(value)
    if name not in members:
        raise unknown_variant(reader, value, members)
    if value.name:
        raise reader.refuse("parentheses", value.offset, f"`{name}` takes no parentheses")
    return members[name]
