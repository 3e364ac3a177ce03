"""Finds API keys in the environment and in an agent's command line, and takes them out of what is kept.

A name alone does not make a key: `--sort-key distance` is a setting. What is surely a key is no part of who
an agent is. What only may be one is hidden too, but still tells two agents apart.
"""

import json
import os
import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cache, lru_cache
from pathlib import Path
from typing import Self
from urllib.parse import quote

MASK = "[redacted]"
# Shorter values are placeholders, and masking them everywhere would maim ordinary words.
MIN_SECRET_CHARS = 8
# Providers' keys are at least this long, and settings seldom are.
LONG_CHARS = 16
KEY_PREFIXES = ("sk-", "gsk_", "xai-", "hf_", "AIza", "ghp_", "github_pat_", "pplx-", "nvapi-", "AKIA")

# These three match a name's words in lower case, with a space between them.
_SURE_NAME = re.compile(
    r"\b((api|access|secret|auth) ?(key|token)|secret|pass(word|wd|phrase)|authorization|credentials?)\b"
)
_DOUBTFUL_NAME = re.compile(r"\b(key|token|pass|auth)\b")
_NAME_OF_SOMETHING_ELSE = re.compile(r" (file|path|dir|sock|env|var|name|url|limit|budget|count|mode|type)$")

_VALUE = r"""(?:"([^"]+)"|'([^']+)'|([^\s"'&,}]+))"""
_NAMED = re.compile(
    rf"""(?<![\w-])(?=(?:(-[\w-]+)\s+(?!-)|([\w-]+)["']?\s*[=:]\s*)(?:["']?(?:Bearer|Basic)\s+)?{_VALUE})"""
)
_URL_PASSWORD = re.compile(r"://[^\s/:@]*:([^\s/@]+)@")
_OPAQUE = re.compile(r"(?<![\w/.-])(?=[\w-]*\d)(?=[\w-]*[A-Za-z0-9]{24})[\w-]+(?![\w/.-])")
_NUMBER = re.compile(r"[-+]?\d*\.?\d+")
_WIRE = re.compile(r"(?:flight|camera|targeting|section|scenario)\.\w+")
_LIKE_A_FIELD_NAME = re.compile(r"[a-z]{1,15}(?:_[a-z]{1,15})*")
_ANY_PREFIX = re.compile("|".join(KEY_PREFIXES).encode())
# In JSON, the `n` of an escaped line break may stand right before a key.
_SHAPES = [
    rb"%b(?<!(?<!\\)[A-Za-z0-9_-]%b)[\w-]{16,}" % (prefix, prefix) for prefix in map(str.encode, KEY_PREFIXES)
]


class _IsKey(IntEnum):
    NO = 0
    MAYBE = 1
    SURELY = 2


class Secrets:
    """Keys to mask. One that is a plain word is never masked in a field's name, which it may be part of."""

    def __init__(self, values: Iterable[str]) -> None:
        kept = set(filter(_can_be_masked, values))
        words = set(filter(_LIKE_A_FIELD_NAME.fullmatch, kept))
        spellings = {os.fsencode(way) for value in kept - words for way in _spellings(value)}
        self._spellings = sorted(spellings, key=len, reverse=True)
        self._words = sorted(map(str.encode, words), key=len, reverse=True)

    @classmethod
    def around(cls, line: str = "", known: Iterable[str] = ()) -> Self:
        """Collects the keys in this process's environment and in an agent's line, and those in `known`."""
        return cls([*_in_environment(), *found_in(line), *known])

    def scrub(self, data: bytes) -> bytes:
        """Masks the keys in a whole file, which may be JSON."""
        data = self.scrub_name(data)
        for word in self._words:
            data = re.sub(rb'%b(?!\w{0,64}":)' % word, MASK.encode(), data)
        return data

    def scrub_prose(self, data: bytes) -> bytes:
        data = self.scrub_name(data)
        for word in self._words:
            data = data.replace(word, MASK.encode())
        return data

    def scrub_name(self, data: bytes) -> bytes:
        for spelling in self._spellings:
            data = data.replace(spelling, MASK.encode())
        if _ANY_PREFIX.search(data):
            for shape in _SHAPES:
                data = re.sub(shape, _mask_if_random, data)
        return data

    def scrub_text(self, text: str) -> str:
        return self.scrub_prose(os.fsencode(text)).decode(errors="replace")


def found_in(line: str) -> list[str]:
    """Every value in a command line that is, or may be, a key."""
    if not line:
        return []
    named = [line[start:end] for start, end in _named_spans(line, _IsKey.MAYBE)]
    return named + _OPAQUE.findall(line) + [value for value in _in_environment() if value in line]


def without_keys(line: str) -> str:
    """Who an agent is: its line less what is surely a key. It may hold a doubtful one, so never store it."""
    return Secrets(filter(_looks_random, _in_environment())).scrub_text(_less_named(line, _IsKey.SURELY))


def shown(line: str) -> str:
    """The line less all that may be a key."""
    return Secrets.around(line).scrub_text(_less_named(line, _IsKey.MAYBE))


def _less_named(line: str, at_least: _IsKey) -> str:
    for start, end in sorted(_named_spans(line, at_least), reverse=True):
        line = line[:start] + MASK + line[end:]
    return line


def _named_spans(line: str, at_least: _IsKey) -> Iterator[tuple[int, int]]:
    spans = [
        match.span(match.lastindex or 0)
        for match in _NAMED.finditer(line)
        if _is_key(match[1] or match[2], match[match.lastindex or 0]) >= at_least
    ]
    reached = 0
    for start, end in sorted(spans + [match.span(1) for match in _URL_PASSWORD.finditer(line)]):
        if start >= reached:
            yield start, end
            reached = end


def _in_environment() -> Iterator[str]:
    for name, value in os.environ.items():
        if _is_key(name, value.strip()):
            yield value.strip()
        if "@" in value:
            yield from _URL_PASSWORD.findall(value)


@lru_cache(maxsize=4096)
def _is_key(name: str, value: str) -> _IsKey:
    """Judges a variable, flag or setting. The less that its name says, the more its value must."""
    words = " ".join(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    hints = [*_SURE_NAME.finditer(words)] or [*_DOUBTFUL_NAME.finditer(words)]
    if not hints or _NAME_OF_SOMETHING_ELSE.search(words):
        return _IsKey.NO
    hint, is_long = hints[-1], len(value) >= LONG_CHARS
    ends_the_name = hint.end() == len(words)
    if hint.re is _SURE_NAME and ends_the_name:
        return _IsKey.SURELY
    if not _can_be_masked(value):
        return _IsKey.NO
    if _looks_random(value):
        return _IsKey.SURELY if is_long else _IsKey.MAYBE
    # Most names that end in `key` are about something else, as in `--sort-key`.
    is_likely = ends_the_name and (is_long or words == "key" or hint[0] != "key")
    return _IsKey.MAYBE if hint.re is _SURE_NAME or is_likely else _IsKey.NO


def _can_be_masked(value: str) -> bool:
    """False for placeholders, numbers and the game's own words, which no record can do without."""
    if len(value) < MIN_SECRET_CHARS or _NUMBER.fullmatch(value) or _WIRE.fullmatch(value):
        return False
    return _looks_random(value) or value not in _manual()


@cache
def _manual() -> str:
    pages = (Path(__file__).parents[1] / "manual").glob("*.md")
    return "\n".join(page.read_text(encoding="utf-8") for page in pages)


def _looks_random(value: str) -> bool:
    """True if some stretch of it is too long for a word, or mixes digits in among its letters."""
    return any(
        len(run) >= LONG_CHARS or re.search(r"\d[A-Za-z]", run)
        for run in re.findall(r"[A-Za-z0-9]{8,}", value)
    )


def _mask_if_random(found: re.Match[bytes]) -> bytes:
    """Masks a match only if it looks random.

    A model or a file may begin as a key does: `xai-grok-fast-reasoning`.
    """
    return MASK.encode() if _looks_random(found[0].decode()) else found[0]


def _spellings(value: str) -> tuple[str, ...]:
    return value, json.dumps(value, ensure_ascii=False)[1:-1], quote(os.fsencode(value), safe="")
