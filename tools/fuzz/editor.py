"""A half-typed file of a mod, given to the language server, and each request at its cursor: the first `|`."""

import asyncio
from contextlib import suppress
from functools import cache
from random import Random
from typing import Any

import msgspec
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from engine.fronts.content_tools.lsp.server import Server, make_server
from tools.fuzz.mutation import STRINGS
from tools.fuzz.oracle import reused_file
from tools.fuzz.ron import ODDITIES

MISSION = """[Item((id: "Parcel", about: "\U0001f680", category: Food, mass_g: 10, ask_cr: 4, bid_cr: 3)),
Scenario((id: "run", events: [(name: OnStart, actions: [
  CreateScenarioArea((id: "gate", position: (0, 0, -900), radius: 50)), // gate
  VariableSet((key: "laps", expression: "laps + cargo(gate, Parcel)")),
]), (name: OnEnter, filters: [Entity((id: "gate")), Expression("event.id == 'gate'")], actions: [])]))]"""
TYPED = (
    *ODDITIES,
    *STRINGS,
    *"'{}\\.|",
    "\r",
    "\r\n",
    "\ufeff",
    "\U0001f680",
    "Some(",
    "id:",
    "event.",
    "r#",
)


def retyped(data: bytes, rng: Random) -> bytes:
    """Moves the cursor, or types or deletes something somewhere."""
    text, roll = data.decode(errors="replace"), rng.random()
    if roll < 0.35:
        text = text.replace("|", "")
    at = rng.randint(0, len(text))
    typed = "|" if roll < 0.35 else "" if roll < 0.6 else rng.choice(TYPED)
    return (text[:at] + typed + text[at + (0 if typed else rng.choice((1, 4, 30))) :]).encode()


class _Editor:
    """The other end of the server's pipe."""

    def write(self, data: bytes) -> None:
        msgspec.json.decode(data)

    def close(self) -> None:
        """There is no pipe."""


@cache
def _server() -> Server:
    server = make_server([])
    server.protocol.set_writer(_Editor(), include_headers=False)
    server.protocol.handle_message(
        lsp.InitializeRequest(0, lsp.InitializeParams(lsp.ClientCapabilities()))  # type: ignore[arg-type]
    )
    return server


def seeds() -> list[bytes]:
    return [MISSION.replace(word, f"|{word}", 1).encode() for word in ("Parcel", "gate", "laps", "radius")]


def mutate(data: bytes, rng: Random) -> bytes:
    return retyped(data, rng)


def _ask(method: str, params: object) -> Any:
    """Calls the handler itself, since pygls would only log what it raises."""
    with suppress(JsonRpcException):
        answer = _server().protocol.fm.features[method](params)
        _server().protocol._converter.unstructure(answer)
        return answer
    return None


async def _edit(text: str, position: lsp.Position) -> bool:
    server = _server()
    reused_file("mods/post/post.bundle.ron", b'(content: ["run.content.ron"])')
    uri = reused_file("mods/post/run.content.ron", b"[]").as_uri()
    server.workspace.put_text_document(item := lsp.TextDocumentItem(uri, "ron", 1, text))
    _ask(lsp.TEXT_DOCUMENT_DID_OPEN, lsp.DidOpenTextDocumentParams(item))
    file, whole = lsp.TextDocumentIdentifier(uri), lsp.Range(lsp.Position(0, 0), lsp.Position(999, 0))
    server.lint()
    for method, params in {
        lsp.TEXT_DOCUMENT_COMPLETION: lsp.CompletionParams(file, position),
        lsp.TEXT_DOCUMENT_HOVER: lsp.HoverParams(file, position),
        lsp.TEXT_DOCUMENT_DEFINITION: lsp.DefinitionParams(file, position),
        lsp.TEXT_DOCUMENT_REFERENCES: lsp.ReferenceParams(lsp.ReferenceContext(True), file, position),
        lsp.TEXT_DOCUMENT_PREPARE_RENAME: lsp.PrepareRenameParams(file, position),
        lsp.TEXT_DOCUMENT_CODE_ACTION: lsp.CodeActionParams(file, whole, lsp.CodeActionContext([])),
        lsp.TEXT_DOCUMENT_FORMATTING: lsp.DocumentFormattingParams(file, lsp.FormattingOptions(2, True)),
    }.items():
        _ask(method, params)
    return _ask(lsp.TEXT_DOCUMENT_RENAME, lsp.RenameParams(file, position, "other")) is not None


def run(data: bytes) -> bool:
    before, _, after = data.decode(errors="replace").partition("|")
    *lines, last = before.split("\n")
    position = lsp.Position(len(lines), len(last.encode("utf-16-le")) // 2)
    return asyncio.run(_edit(before + after, position))
