"""The language server's reading of a half-typed file, with no lint. The cursor is at the first `|`."""

from functools import cache
from random import Random

from content.source import Source
from engine.fronts.content_tools.lsp.completion import complete
from engine.fronts.content_tools.lsp.hover import hover
from engine.fronts.content_tools.lsp.projects import Buffers, Project, mention_at
from tools.fuzz import editor
from tools.fuzz.oracle import reused_file

NAME = "fuzzed.content.ron"
SCRIPT = "[Scenario((events:[(actions:[%s"


@cache
def _project() -> Project:
    return Project(reused_file(NAME, b"[]"), [], Buffers())


def seeds() -> list[bytes]:
    texts = (
        '[Ship((id:"t|ug",design:(sections:[(source:Prototype(id:"a")',
        '[Item((id:"P",category:Fo|od,refine:Some((inputs:{P:1}',
        '[Station((design:(services:[Tr|ade],builds:["a"]',
        '[Scenario((events:[(filters:[Entity((id:"|a"',
        SCRIPT % 'VariableSet((key:"n",expression:"n|+cargo(a,\'P\')"',
        SCRIPT % 'TimerStart((ke|y:"t"))])]))]',
    )
    return [text.encode() for text in texts]


def mutate(data: bytes, rng: Random) -> bytes:
    return editor.retyped(data, rng)


def run(data: bytes) -> bool:
    before, _, after = data.decode(errors="replace").partition("|")
    source, offset = Source(NAME, before + after), len(before)
    start, end, offers = complete(_project(), source, offset)
    assert 0 <= start <= offset <= end <= len(source.text)
    about = hover(_project(), source, offset)
    if mention := mention_at(source, offset):
        assert source.text[mention.start : mention.end] == mention.name
    return bool(offers or about)
