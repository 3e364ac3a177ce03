"""Finds API keys in the environment and in an agent's command line, and takes them out of what is kept."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from typing import Self
from urllib.parse import quote

MASK = "[redacted]"
# Shorter values are placeholders, and masking them everywhere would maim ordinary words.
MIN_SECRET_CHARS = 8
SECRET_WORDS = re.compile(
    r"(api|access|secret|auth)?(key|token)|secret|pass(word|wd)?|auth(orization)?|credentials?"
)
# A name that ends in one of these says where a key is, or is about something else.
HARMLESS_ENDINGS = re.compile(r"file|path|dir|sock|env|var|name|url|limit|budget|count|mode|type")
KEY_PREFIXES = ("sk-", "gsk_", "xai-", "hf_", "AIza", "ghp_", "github_pat_", "pplx-", "nvapi-", "AKIA")

_VALUE = r"""(?:"([^"]+)"|'([^']+)'|([^\s"'&,}]+))"""
_NAMED = re.compile(
    rf"""(?<![\w-])(?=(?:(-[\w-]+)\s+(?!-)|([\w-]+)["']?\s*[=:]\s*)(?:["']?(?:Bearer|Basic)\s+)?{_VALUE})"""
)
_URL_PASSWORD = re.compile(r"://[^\s/:@]*:([^\s/@]+)@")
_OPAQUE = re.compile(r"(?<![\w/.-])(?=[\w-]*\d)(?=[\w-]*[A-Za-z0-9]{24})[\w-]+(?![\w/.-])")
_ANY_PREFIX = re.compile("|".join(KEY_PREFIXES).encode())
# In JSON, the `n` of an escaped line break may stand right before a key.
_SHAPES = [
    rb"%b(?<!(?<!\\)[A-Za-z0-9_-]%b)[\w-]{16,}" % (prefix, prefix) for prefix in map(str.encode, KEY_PREFIXES)
]


class Secrets:
    def __init__(self, values: Iterable[str]) -> None:
        # A number is never a key, and masking one would break the JSON that holds it.
        kept = {value for value in values if len(value) >= MIN_SECRET_CHARS and not value.isdecimal()}
        spellings = {os.fsencode(way) for value in kept for way in _spellings(value)}
        self._spellings = sorted(spellings, key=len, reverse=True)

    @classmethod
    def around(cls, line: str = "", known: Iterable[str] = ()) -> Self:
        """Those of this process's environment, those in an agent's line, and any that are known already."""
        return cls([*_in_environment(), *found_in(line), *known])

    def scrub(self, data: bytes) -> bytes:
        for spelling in self._spellings:
            data = data.replace(spelling, MASK.encode())
        if _ANY_PREFIX.search(data):
            for shape in _SHAPES:
                data = re.sub(shape, MASK.encode(), data)
        return data

    def scrub_text(self, text: str) -> str:
        return self.scrub(os.fsencode(text)).decode(errors="replace")


def found_in(line: str) -> list[str]:
    """Every value in a command line that is, or may be, a key."""
    named = [line[start:end] for start, end in _named_spans(line)]
    return named + _OPAQUE.findall(line) + [value for value in _in_environment() if value in line]


def without_keys(line: str) -> str:
    """The line less what is surely a key, so that it names the same agent once the key is changed."""
    for start, end in sorted(_named_spans(line), reverse=True):
        line = line[:start] + MASK + line[end:]
    return Secrets(_in_environment()).scrub_text(line)


def shown(line: str) -> str:
    """The line less all that may be a key."""
    return Secrets.around(line).scrub_text(without_keys(line))


def _named_spans(line: str) -> Iterator[tuple[int, int]]:
    spans = [
        match.span(match.lastindex or 0)
        for match in _NAMED.finditer(line)
        if _is_secret(match[1] or match[2])
    ]
    reached = 0
    for start, end in sorted(spans + [match.span(1) for match in _URL_PASSWORD.finditer(line)]):
        if start >= reached:
            yield start, end
            reached = end


def _in_environment() -> Iterator[str]:
    for name, value in os.environ.items():
        if _is_secret(name):
            yield value.strip()
        yield from _URL_PASSWORD.findall(value)


def _is_secret(name: str) -> bool:
    words = re.findall(r"[a-z]+", name.lower())
    return any(map(SECRET_WORDS.fullmatch, words)) and not HARMLESS_ENDINGS.fullmatch(words[-1])


def _spellings(value: str) -> tuple[str, ...]:
    return value, json.dumps(value, ensure_ascii=False)[1:-1], quote(os.fsencode(value), safe="")
