"""RON, as `content fmt` lays it out: no value or comment changes, and a second run changes nothing."""

from pathlib import Path
from random import Random

from content.errors import ContentError
from content.ron.parser import decode_source
from content.ron.pieces import pieces
from content.source import Source
from engine.fronts.content_tools.fmt import formatted
from tools.fuzz.mutation import STRINGS
from tools.fuzz.oracle import check_message
from tools.fuzz.ron import ODDITIES

PIECES = (
    *(*ODDITIES, *STRINGS, "\n", "\n\n", "\r\n", "\t", "// c\n", "/* c */", "/* a\n b */", "/* /* c */ */"),
    *("a: 1,", "-1.5e3,", '"a\nb",', 'r#"a"b"#,', "'c',", f'"{"w" * 100}",', "r#a: 1,"),
)


def seeds() -> list[bytes]:
    return [
        b'[A((b: "c", // d\n  e: (1, 2, 3)))]',
        b"#![enable(implicit_some)]\n// a\n(b: {1: [2], /* c */ d: E})\n// f",
        b'(a: Some(r#"b"#),\n\n  c: [\n  // d\n])',
    ]


def mutate(data: bytes, rng: Random) -> bytes:
    at = rng.randint(0, len(data))
    if rng.random() < 0.3:
        return data[:at] + data[at + rng.randint(1, 12) :]
    return data[:at] + rng.choice(PIECES).encode() + data[at:]


def _said(text: str) -> tuple[list[str], list[str]]:
    """The values and the comments' words. A comment may pass a comma or a colon."""
    found = [*pieces(text)]
    values = [each.text for each in found if each.kind not in ("COMMENT", ",")]
    return values, sorted(word for each in found if each.kind == "COMMENT" for word in each.text.split())


def run(data: bytes) -> bool:
    try:
        source = decode_source(Path("fuzzed"), data)
        text = formatted(source)
    except ContentError as error:
        check_message(str(error))
        assert "(laid out)" not in str(error), "what it laid out does not parse"
        return False
    assert _said(text) == _said(source.text), "it says something else"
    assert formatted(Source("again", text)) == text, "a second run changes it"
    return True
