"""Works out what each word of a file stands for, from the brackets and fields before it.

It needs no parse, so it serves a file that is half typed.
"""

from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple, get_args, get_origin

from components.constants import MANIFEST_SUFFIX
from content.defs.bundle import Manifest, ModList
from content.defs.expressions import Binary, Query
from content.defs.node import Fielded, Node, Positional
from content.defs.scenario import ContentItem
from content.defs.shapes import Shape, fields_of, shape_of
from content.mods import MOD_LIST
from content.ron.lexer import DEEPEST_NESTING
from content.ron.pieces import CLOSER_OF, Piece, pieces
from content.source import Source

_OPENER_OF = {closer: opener for opener, closer in CLOSER_OF.items()}


class Slot(NamedTuple):
    """What may be written somewhere, and the field to which that belongs."""

    shape: Shape | None = None
    owner: type[Node] | None = None
    field: str = ""

    @property
    def is_expression(self) -> bool:
        return self.shape is not None and (Binary in self.shape.choices or Query in self.shape.choices)

    @property
    def variants(self) -> dict[str, type[Node]]:
        """The definitions that are written here under a name."""
        return {} if self.shape is None or self.is_expression else _variants(self.shape.choices)


_UNKNOWN = Slot()


@cache
def _variants(choices: tuple[Any, ...]) -> dict[str, type[Node]]:
    classes = [each for each in choices if isinstance(each, type) and issubclass(each, Node)]
    return {cls.spelling(): cls for cls in classes if len(choices) > 1 or issubclass(cls, Fielded)}


@cache
def _field_slots(cls: type[Node]) -> dict[str, Slot]:
    slots = {name: Slot(shape, cls, name) for name, shape in fields_of(cls).items()}
    return slots | {alias: slots[name] for alias, name in cls.ALIASES}


@dataclass(slots=True)
class Scope:
    """One pair of brackets."""

    opener: str
    parent: "Scope | None" = None
    name: str = ""
    """What stands before them."""
    item: int = 0
    """Where the item that holds them starts, which tells one scenario from the next."""
    cls: type[Node] | None = None
    """Whose fields are named here."""
    elements: tuple[Slot, ...] = ()
    """For the values that have no name, in order; in a map, for its keys."""
    rest: Slot = _UNKNOWN
    """For any other value."""
    given: list[str] = field(default_factory=list)
    index: int = 0
    key: str | None = None
    is_filled: bool = False

    @property
    def slot(self) -> Slot:
        """For the value that is being read."""
        if self.key is not None:
            return _field_slots(self.cls).get(self.key, self.rest) if self.cls else self.rest
        index = 0 if self.opener == "{" else self.index
        return self.elements[index] if index < len(self.elements) else self.rest

    def advance(self) -> None:
        self.index, self.key, self.is_filled = self.index + 1, None, False


class Place(NamedTuple):
    """A word or a string."""

    piece: Piece
    scope: Scope
    slot: Slot
    key: str | None
    """The name under which it stands, if it follows a colon."""
    following: str
    """The kind of the next piece."""

    @property
    def is_field(self) -> bool:
        return self.scope.opener == "(" and self.following == ":"


def _enter(parent: Scope, opener: Piece, name: str) -> Scope:
    slot = parent.slot
    is_item = parent.parent is not None and parent.parent.parent is None
    scope = Scope(opener.kind, parent, name, opener.start if is_item else parent.item)
    if slot.shape is None:
        return scope
    kind = slot.shape.choices[0]
    if slot.is_expression:
        scope.rest = slot
    elif name == "Some":
        scope.elements = (slot,)
        scope.cls = kind if not slot.variants and isinstance(kind, type) and issubclass(kind, Node) else None
    elif cls := slot.variants.get(name):
        if issubclass(cls, Positional):
            scope.elements = tuple(_field_slots(cls).values())
        else:
            scope.cls, scope.elements = cls, () if issubclass(cls, Fielded) else (Slot(shape_of(cls)),)
    elif get_origin(kind) is not None:
        parts = [Slot(shape_of(part), slot.owner, slot.field) for part in get_args(kind) if part is not ...]
        if get_origin(kind) is dict:
            scope.elements, scope.rest = (parts[0],), parts[1]
        elif get_args(kind)[-1] is not ...:
            scope.elements = tuple(parts)
        else:
            scope.rest = parts[0] if opener.kind == "[" else slot
    elif not slot.variants and issubclass(kind, Node):
        scope.cls = kind
    return scope


def _root(name: str) -> Slot:
    whole = Manifest if name.endswith(MANIFEST_SUFFIX) else ModList if name.endswith(MOD_LIST) else None
    return Slot(shape_of(whole or tuple[ContentItem, ...]))


def _code(text: str) -> list[Piece]:
    found = list(pieces(text))
    if any(piece.text == '"' for piece in found):
        found = list(pieces(text, short_strings=True))
    return [piece for piece in found if piece.kind not in ("COMMENT", "HEADER", "STRAY")]


def places(source: Source) -> list[Place]:
    """Every word and string but the numbers, in order."""
    code, found = _code(source.text), []
    scope, name, depth = Scope("", rest=_root(source.name)), "", 0
    for piece, after in zip(code, [*code[1:], Piece("", 0, "")], strict=False):
        kind = piece.kind
        if kind == ",":
            scope.advance()
        elif kind in CLOSER_OF:
            if (depth := depth + 1) > DEEPEST_NESTING:
                break
            scope = _enter(scope, piece, name)
        elif kind in _OPENER_OF:
            # A closer also ends the brackets that were left open inside its own.
            closed: Scope | None = scope
            levels = 1
            while closed and closed.opener != _OPENER_OF[kind]:
                closed, levels = closed.parent, levels + 1
            if closed and closed.parent:
                scope, depth = closed.parent, depth - levels
                scope.is_filled = True
        elif kind == "WORD" and piece.text[0] in "0123456789-+.":
            scope.is_filled = True
        elif kind != ":":
            if scope.is_filled or (after.kind == ":" and scope.key is not None):
                scope.advance()  # A comma or a value is missing.
            key, slot = scope.key, scope.slot
            if after.kind == ":":
                scope.key = piece.text.removeprefix("r#")
                scope.given.append(scope.key)
            found.append(Place(piece, scope, scope.slot if scope.opener == "(" else slot, key, after.kind))
            scope.is_filled = after.kind not in (":", "(")
        name = piece.text if kind == "WORD" else ""
    return found
