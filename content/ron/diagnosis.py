"""Turns "the parser stopped here" into the mistake that an author most likely made, and its place."""

import re
from collections.abc import Iterator
from contextlib import suppress

from content.errors import ContentError, Edit, Fix, quote
from content.ron.lexer import CURLY_QUOTES, Value, syntax_error, tokens
from content.ron.pieces import CLOSER_OF, outer_brackets, pieces
from content.source import Position, Source

_OPENERS = ("OPEN", "OPEN_LIST", "OPEN_MAP")
_CLOSERS = ("CLOSE", "CLOSE_LIST", "CLOSE_MAP")
_VALUE_STARTS = ("NUMBER", "STRING", "NAME", "KEY", "VECTOR", *_OPENERS)
_INDENT = re.compile(r"[ \t]*")
# Brackets are only counted if the file ends within this many tokens of the fault, so junk is refused quickly.
MOST_TOKENS_AHEAD = 100_000


def explain(source: Source, stop: Value, expected: str) -> ContentError:
    """The error for a parse that could not take the token `stop`, where it `expected` another type."""
    seen: list[Value] = []
    before: list[Value] = []
    with suppress(ContentError):
        for token in tokens(source):
            seen.append(token)
            if token.offset < stop.offset:
                before.append(token)
            elif len(seen) - len(before) > MOST_TOKENS_AHEAD:
                break
    if not before and stop.type == "END":
        return syntax_error(source, 0, "the file is empty", "a content file is a list, such as `[]`")
    if before and before[-1].type == "STRING" and (error := _runaway_string(source, before[-1], stop)):
        return error
    if before and before[-1].type == "NAME" and _has_odd_quote(source, stop):
        return syntax_error(
            source, before[-1].offset, "a string here has no opening quote", 'start it with `"`'
        )
    if seen[-1].type == "END" and (error := _unbalanced(source, seen, before, stop)):
        return error
    return _out_of_place(source, before, stop, expected)


def _has_odd_quote(source: Source, stop: Value) -> bool:
    line = source.text[source.line_starts[Position(source, stop.offset).line - 1] :].partition("\n")[0]
    return len(re.findall(r'(?<!\\)"', line)) % 2 == 1


def _runaway_string(source: Source, string: Value, stop: Value) -> ContentError | None:
    """Diagnoses a missing closing quote.

    A string that lost its closing quote ends at the next one's opening quote, right against a word.
    """
    if source.text[stop.offset - 1] != '"' or stop.type in ("KEY", "COLON", *_CLOSERS):
        return None
    first_line = string.value.partition("\n")[0]
    if curly := re.search(f"[{CURLY_QUOTES}](?=\\s*(?:[,)\\]]|$))", first_line):
        message = f"curly quote {curly[0]} where a straight quote is needed"
        at = string.offset + 1 + curly.start()
        return syntax_error(source, at, message, Fix('type `"`', Edit(at, at + 1, '"')))
    hint = 'end it with `"`, and write `\\"` for a quote inside it'
    return syntax_error(source, string.offset, "this string has no closing quote, or holds a bare one", hint)


def _unbalanced(source: Source, seen: list[Value], before: list[Value], stop: Value) -> ContentError | None:
    marks = [token.value for token in seen if token.type in _OPENERS or token.type in _CLOSERS]
    for opener, closer in CLOSER_OF.items():
        surplus = marks.count(opener) - marks.count(closer)
        if surplus > 0 and (culprit := _left_open(source, [*before, stop], opener)):
            message = f"this `{opener}` is never closed: a `{closer}` is missing"
            hint = f"add `{closer}` at or before line {Position(source, culprit[1].offset).line}"
            return syntax_error(source, culprit[0].offset, message, hint)
        if surplus < 0:
            run = [*before, stop]
            message = f"brackets do not match: a `{opener}` is missing, or there is a `{closer}` too many"
            if pair := _never_opened(source, run):
                opens, closes = (Position(source, token.offset).line for token in pair)
                hint = f"compare this line with line {closes}, which closes it"
                hint = "count the brackets on this line" if opens == closes else hint
                return syntax_error(source, pair[0].offset, message, hint)
            return syntax_error(source, stop.offset, message, "the slip is here or shortly before")
    return None


def _indented(source: Source, run: list[Value]) -> Iterator[tuple[Value, int, bool]]:
    """Each token, its line's indentation, and whether it starts that line."""
    next_line, indent = 0, 0
    for token in run:
        if leads := token.offset >= next_line:
            line = Position(source, token.offset).line
            found = _INDENT.match(source.text, source.line_starts[line - 1])
            next_line, indent = source.line_starts[line], len(found[0].expandtabs(4)) if found else 0
        yield token, indent, leads


def _left_open(source: Source, run: list[Value], opener: str) -> tuple[Value, Value] | None:
    """The bracket that lacks its closer, and the token by which it should have come.

    Counting blames an outer bracket, since each closer is taken by the one inside it. Indentation knows
    better: a bracket that is open when the text has come back to its own level is the one.
    """
    stack: list[tuple[Value, int]] = []
    nested = False
    for token, indent, leads in _indented(source, run):
        nested = nested or indent > 0
        if leads and nested and stack and stack[-1][0].value == opener:
            level = stack[-1][1]
            if indent < level or (indent == level and token.type not in _CLOSERS):
                return stack[-1][0], token
        if token.type in _OPENERS:
            stack.append((token, indent))
        elif token.type in _CLOSERS and stack and token is not run[-1]:
            stack.pop()
    return next(((token, run[-1]) for token, _ in reversed(stack) if token.value == opener), None)


def _never_opened(source: Source, run: list[Value]) -> tuple[Value, Value] | None:
    """The line that lacks an opener, and the closer which, for want of it, takes one from further out."""
    levels: list[int] = []
    heads: dict[int, Value] = {}  # the latest line at each level that does not start with a closer
    for token, indent, leads in _indented(source, run):
        if leads and token.type not in _CLOSERS:
            heads[indent] = token
        if token.type in _OPENERS:
            levels.append(indent)
        elif token.type in _CLOSERS and (not levels or levels.pop() < indent) and indent in heads:
            return heads[indent], token
    return None


def _missing_colon(before: list[Value]) -> Value | None:
    """Finds a field name that lacks its colon.

    `base (..)` parses as a variant, so the colon is only missed at the next field.
    """
    depth = 0
    for index in reversed(range(len(before))):
        depth += (before[index].type in _CLOSERS) - (before[index].type in _OPENERS)
        if depth < 0:
            first = before[index + 1 : index + 2]
            return first[0] if first and first[0].type == "NAME" and first[0].value.islower() else None
    return None


def _out_of_place(source: Source, before: list[Value], stop: Value, expected: str) -> ContentError:
    shown = _shown(stop)
    depth = sum((token.type in _OPENERS) - (token.type in _CLOSERS) for token in before)
    if depth == 0 and before:
        hint = "a file holds one value: put all its items in one `[ ]` list"
        return syntax_error(source, stop.offset, f"{shown} follows the end of the file's value", hint)
    last = before[-1] if before else stop
    if stop.type in _VALUE_STARTS and last.type == "NAME" and before[-2].type in ("COMMA", "OPEN"):
        hint = f"write `{last.value[:40]}: ..` for a field"
        return syntax_error(source, stop.offset, f"a colon or comma is missing before {shown}", hint)
    if stop.type in _VALUE_STARTS and last.type not in ("COMMA", "KEY", "COLON", *_OPENERS):
        line = Position(source, last.offset).line
        hint = "" if line == Position(source, stop.offset).line else f"add `,` at the end of line {line}"
        is_vector = last.type == "VECTOR"
        text, start = source.text, last.offset
        end = outer_brackets(text, start)[1] + 1 if is_vector else next(pieces(text, start)).end
        fix = Fix(hint or "add `,`", Edit(end, end, ","))
        return syntax_error(source, stop.offset, f"a comma is missing before {shown}", fix)
    if last.type == "KEY":
        return syntax_error(source, last.offset, f"the field {quote(last.value)} has no value")
    if stop.type == "KEY" and (name := _missing_colon(before)):
        return syntax_error(source, name.offset, f"a colon is missing after {quote(name.value)}")
    if stop.type == "KEY":
        hint = "fields stand inside their own `( )`; look for a missing parenthesis before this"
        return syntax_error(source, stop.offset, f"the field {shown} stands among plain values", hint)
    if stop.type == "COLON" and last.type == "STRING":
        return syntax_error(source, last.offset, "a field's name takes no quotes", "a map is written `{ }`")
    if expected == "NAME" and stop.type in _VALUE_STARTS:
        return syntax_error(source, stop.offset, f"expected a field's name before {shown}")
    if stop.type in _CLOSERS and last.type == "NAME" and before[-2].type == "COMMA" and expected == "COLON":
        return syntax_error(source, last.offset, f"the field {quote(last.value)} has no value")
    hint = "it does not match the bracket that is open" if stop.type in _CLOSERS else ""
    return syntax_error(source, stop.offset, f"unexpected {shown}", hint)


def _shown(token: Value) -> str:
    if token.type == "STRING":
        return quote(f'"{token.value}"')
    return {"END": "end of file", "VECTOR": "`(`"}.get(token.type) or quote(str(token.value))
