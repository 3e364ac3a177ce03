"""What decoding one file keeps track of: its findings, and what had to be left out."""

from functools import cached_property
from itertools import takewhile
from typing import Any, TypeVar

from components.text import counted
from content.defs.node import Node
from content.errors import ContentError, Finding, quote
from content.ron.lexer import Value
from content.ron.pieces import pieces
from content.source import Position, Source

MOST_FINDINGS = 200
N = TypeVar("N", bound=Node)


class Refused(Exception):
    """A value cannot be decoded. The reason is already among the reader's findings."""


class Reader:
    """The state of decoding one source, which belongs to the bundle `bundle_id`."""

    def __init__(self, source: Source, bundle_id: str = "") -> None:
        self.source = source
        self.bundle_id = bundle_id
        self.findings: list[Finding] = []
        # Strings inside refused values. Lint stays quiet about these names, which may well be defined there.
        self.lost_names: set[str] = set()
        self.elements: dict[int, Any] | None = None
        """If given, what each list element has come to, by the `id` of its value. It is not read again."""
        self._errors = 0

    @property
    def failed(self) -> bool:
        return self._errors > 0

    @cached_property
    def unwraps(self) -> bool:
        """Whether the file's header lets a variant share its parentheses with the value inside it."""
        top = takewhile(lambda piece: piece.kind in ("HEADER", "COMMENT"), pieces(self.source.text))
        return any(piece.kind == "HEADER" and "unwrap_variant_newtypes" in piece.text for piece in top)

    @property
    def heeds_warnings(self) -> bool:
        return len(self.findings) < MOST_FINDINGS

    def warn(self, rule: str, offset: int, message: str, hint: str = "") -> None:
        if self.heeds_warnings:
            self.findings.append(Finding("warning", rule, Position(self.source, offset), message, hint))

    def refuse(self, rule: str, offset: int, message: str, hint: str = "") -> Refused:
        """Notes an error, and returns the exception that abandons the value."""
        self.findings.append(Finding("error", rule, Position(self.source, offset), message, hint))
        self._errors += 1
        if self._errors >= MOST_FINDINGS:
            raise ContentError(*self.findings, f"{self.source.name}: gave up after {MOST_FINDINGS} errors")
        return Refused()

    def mismatch(self, value: Value, wanted: str, hint: str = "") -> Refused:
        if not hint and value.name == "Some":
            hint = "this value is not optional, so leave out `Some( )`"
        return self.refuse("wrong-type", value.offset, f"expected {wanted}, found {describe(value)}", hint)

    def placed(self, node: N, offset: int, offsets: dict[str, int] | None = None) -> N:
        """The node, told where it and its fields were written."""
        notes = node.__dict__
        notes["at"] = Position(self.source, offset)
        if offsets:
            notes["offsets"] = offsets
        return node

    def lose(self, value: Value) -> None:
        pending: list[Any] = [value]
        while pending:
            part = pending.pop()
            if isinstance(part, tuple):
                pending += part
            elif part.type == "STRING":
                self.lost_names.add(part.value)
            elif isinstance(part.value, list):
                pending += part.value


def describe(value: Value) -> str:
    """A value as a message names it."""
    if value.name:
        return quote(f"{value.name}(..)")
    if value.type == "STRING":
        return "the string " + quote(f'"{value.value}"')
    if value.type == "NUMBER":
        return "a huge number" if abs(value.value) > 1e30 else f"the number {value.value}"
    if value.type in ("NAME", "KEY"):
        return quote(value.value)
    if value.type in ("TUPLE", "VECTOR"):
        return f"{counted(len(value.value), 'value')} in parentheses"
    return {"LIST": "a list", "MAP": "a map", "STRUCT": "fields in parentheses"}[value.type]


def variant_name(value: Value) -> str:
    """The identifier that a value starts with, or nothing."""
    return str(value.value) if value.type in ("NAME", "KEY") else value.name


def arguments(value: Value) -> list[Value] | None:
    """The plain values inside parentheses: none for a bare name, and `None` for any other form."""
    if value.type == "TUPLE":
        parts: list[Value] = value.value
        return parts
    if value.type == "VECTOR":
        return [Value("NUMBER", value.offset, number) for number in value.value]
    return [] if value.type == "NAME" else None


def unwrapped(value: Value) -> Value:
    """The value inside one extra pair of parentheses, if there is such a pair."""
    return value.value[0] if value.type == "TUPLE" and not value.name and len(value.value) == 1 else value
