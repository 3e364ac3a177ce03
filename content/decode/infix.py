"""Parses an infix expression such as `elapsed >= 30 and speed(player) < 5`."""

import re

from content.decode.reader import Reader, Refused
from content.decode.scalars import finite, string
from content.defs.expressions import (
    Binary,
    BinaryOp,
    Call,
    Expr,
    Function,
    Literal,
    Name,
    Query,
    QueryKind,
    Unary,
    UnaryOp,
)
from content.errors import quote, suggest
from content.ron.lexer import Value

# Bounds the depth of the tree too, and so the recursion of whatever evaluates it.
MOST_TOKENS = 256
DEEPEST_NESTING = 64

_TOKEN = re.compile(
    r"""(?:[0-9][0-9_]*+(?:\.[0-9_]*+)?|\.[0-9]++)(?:[eE][-+]?[0-9]++)?(?!\w)
    |\w++|"[^"]*+"|'[^']*+'|[=!<>]=|&&|\|\||\S""",
    re.VERBOSE,
)
_NOT, _COMPARISON, _NEGATE = 3, 4, 7
_PRECEDENCE = {"or": 1, "and": 2, "+": 5, "-": 5, "*": 6, "/": 6} | dict.fromkeys(
    ("==", "!=", "<", "<=", ">", ">="), _COMPARISON
)
_USAGE = {
    QueryKind.SPEED: "speed(id)",
    QueryKind.DISTANCE: "distance(id, id)",
    QueryKind.CLOSEST: "closest(id, id)",
    QueryKind.RELATIVE_SPEED: "relative_speed(id, id)",
    QueryKind.HEALTH: "health(id)",
    QueryKind.FUEL: "fuel(id)",
    QueryKind.CREDITS: "credits(id)",
    QueryKind.NET_WORTH: "net_worth(id)",
    QueryKind.CARGO: "cargo(id, Item)",
}
_OF_NO_OBJECT = (QueryKind.SECTOR, QueryKind.SEATS, QueryKind.LEVEL, QueryKind.WON, QueryKind.NET_WORTH)
_PARAMETERS = {
    Function.MIN: "a, b, ..",
    Function.MAX: "a, b, ..",
    Function.CLAMP: "x, low, high",
    Function.IF: "condition, a, b",
    Function.OTHERWISE: "a, b",
}
"""Any other function takes `x`."""
_MEANT = {"=": "==", "&&": "and", "||": "or", "!": "not", "AND": "and", "OR": "or"}


def parse_infix(reader: Reader, value: Value) -> Expr:
    return _Parser(reader, value).whole()


class _Parser:
    def __init__(self, reader: Reader, value: Value) -> None:
        self.reader = reader
        self.depth = 0
        text = string(reader, value)
        start = reader.source.text.index('"', value.offset) + 1
        # Escapes move the characters about, and then all that is known is where the string starts.
        exact = reader.source.text.startswith(text, start)
        words = [(found[0], found.start()) for found in _TOKEN.finditer(text)] + [("", len(text))]
        if len(words) > MOST_TOKENS + 1:
            raise reader.refuse("limit", value.offset, f"an expression may have at most {MOST_TOKENS} parts")
        self.pending = [(word, start + at if exact else value.offset) for word, at in reversed(words)]

    @property
    def ahead(self) -> str:
        return self.pending[-1][0]

    def unexpected(self, wanted: str) -> Refused:
        word, offset = self.pending[-1]
        found = quote(word) if word else "its end"
        hint = f"write `{_MEANT[word]}`" if word in _MEANT else ""
        return self.reader.refuse("expression", offset, f"the expression needs {wanted}, not {found}", hint)

    def take(self, word: str) -> None:
        if self.ahead != word:
            raise self.unexpected(f"`{word}`")
        self.pending.pop()

    def whole(self) -> Expr:
        expression = self.above(0)
        if self.ahead:
            raise self.unexpected("an operator")
        return expression

    def above(self, floor: int) -> Expr:
        """An expression whose operators all bind more tightly than `floor`."""
        self.depth += 1
        if self.depth > DEEPEST_NESTING:
            message = f"an expression may nest at most {DEEPEST_NESTING} deep"
            raise self.reader.refuse("limit", self.pending[-1][1], message)
        left, compared = self.operand(), False
        while (precedence := _PRECEDENCE.get(self.ahead, 0)) > floor:
            word, offset = self.pending.pop()
            if compared and precedence == _COMPARISON:
                raise self.reader.refuse(
                    "expression", offset, "comparisons do not chain", "join them with `and`"
                )
            compared = precedence == _COMPARISON
            left = self.reader.placed(Binary(BinaryOp(word), left, self.above(precedence)), offset)
        self.depth -= 1
        return left

    def operand(self) -> Expr:
        word = self.ahead
        if word not in ("(", "-") and (
            word in ("and", "or") or not re.match(r"""\w|\.\d|["'].""", word, re.S)
        ):
            raise self.unexpected("a value")
        offset = self.pending.pop()[1]
        if word == "(":
            inner = self.above(0)
            self.take(")")
            return inner
        if word in ("-", "not"):
            operand = self.above(_NEGATE if word == "-" else _NOT)
            if word == "-" and isinstance(operand, Literal) and isinstance(operand.value, float):
                return self.reader.placed(Literal(0.0 - operand.value), offset)
            return self.reader.placed(Unary(UnaryOp(word), operand), offset)
        return self.reader.placed(self.leaf(word, offset), offset)

    def leaf(self, word: str, offset: int) -> Expr:
        if word[0] in "\"'":
            return Literal(word[1:-1])
        if word[0] in "0123456789.":
            try:
                return Literal(finite(self.reader, offset, float(word.replace("_", ""))))
            except ValueError:
                raise self.reader.refuse("expression", offset, f"{quote(word)} is not a number") from None
        if word in ("true", "false"):
            return Literal(word == "true")
        if word == QueryKind.ELAPSED:
            return Query(QueryKind.ELAPSED)
        if word == QueryKind.EVENT and self.ahead == ".":
            self.take(".")
            return Query(QueryKind.EVENT, field=self.argument("a field"))
        if word in _OF_NO_OBJECT and self.ahead == "(" and (word not in _USAGE or self.pending[-2][0] == ")"):
            self.take("(")
            self.take(")")
            return Query(QueryKind(word))
        if self.ahead != "(":
            return Name(word)
        return self.call(Function(word), offset) if word in tuple(Function) else self.query(word, offset)

    def call(self, function: Function, offset: int) -> Call:
        self.take("(")
        given = [self.above(0)]
        while self.ahead == ",":
            self.take(",")
            given.append(self.above(0))
        self.take(")")
        usage = _PARAMETERS.get(function, "x")
        if not (len(given) >= 2 if usage.endswith("..") else len(given) == usage.count(",") + 1):
            raise self.reader.refuse("expression", offset, f"this is written `{function}({usage})`")
        return Call(function, tuple(given))

    def query(self, word: str, offset: int) -> Query:
        if word not in _USAGE:
            raise self.reader.refuse(
                "expression",
                offset,
                f"unknown query {quote(word)}",
                suggest(word, [*_USAGE, *_OF_NO_OBJECT, *Function]),
            )
        kind = QueryKind(word)
        self.take("(")
        names = [self.argument()]
        while self.ahead == ",":
            self.take(",")
            names.append(self.argument())
        self.take(")")
        if len(names) != _USAGE[kind].count(",") + 1:
            raise self.reader.refuse("expression", offset, f"this query is written `{_USAGE[kind]}`")
        if kind is not QueryKind.CARGO:
            return Query(kind, tuple(names))
        return Query(kind, (names[0],), names[1])

    def argument(self, wanted: str = "an id") -> str:
        if not re.match(r"""\w|["'].""", self.ahead, re.S):
            raise self.unexpected(wanted)
        word = self.pending.pop()[0]
        return word[1:-1] if word[0] in "\"'" else word
