"""An editor's side of the language server: a real client, over the server's real pipes."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient


class Editor(LanguageClient):
    def __init__(self) -> None:
        super().__init__("editor", "1")
        self.texts: dict[str, str] = {}
        self.diagnostics: dict[str, list[lsp.Diagnostic]] = {}
        self._version = 0
        self._published: asyncio.Queue[lsp.PublishDiagnosticsParams] = asyncio.Queue()

        @self.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params: lsp.PublishDiagnosticsParams) -> None:
            self.diagnostics[params.uri] = list(params.diagnostics)
            self._published.put_nowait(params)

    def send(self, file: Path, text: str) -> None:
        """Opens the file with this text, or changes it to that. Nothing is saved."""
        uri, self._version = file.as_uri(), self._version + 1
        if uri in self.texts:
            document = lsp.VersionedTextDocumentIdentifier(self._version, uri)
            change = lsp.TextDocumentContentChangeWholeDocument(text)
            self.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))
        else:
            item = lsp.TextDocumentItem(uri, "ron", self._version, text)
            self.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        self.texts[uri] = text

    async def write(self, file: Path, text: str) -> list[lsp.Diagnostic]:
        """As `send`, and waits for the diagnostics of that text."""
        self.send(file, text)
        while True:
            params = await asyncio.wait_for(self._published.get(), 120)
            if (params.uri, params.version) == (file.as_uri(), self._version):
                return list(params.diagnostics)

    def at(self, file: Path, offset: int) -> tuple[lsp.TextDocumentIdentifier, lsp.Position]:
        *lines, last = self.texts[file.as_uri()][:offset].split("\n")
        return lsp.TextDocumentIdentifier(file.as_uri()), lsp.Position(
            len(lines), len(last.encode("utf-16-le")) // 2
        )

    async def offers(self, file: Path, offset: int) -> list[lsp.CompletionItem]:
        found = await self.text_document_completion_async(lsp.CompletionParams(*self.at(file, offset)))
        return list(found.items if isinstance(found, lsp.CompletionList) else found or ())


@asynccontextmanager
async def editor() -> AsyncIterator[Editor]:
    client = Editor()
    await client.start_io(sys.executable, "-m", "engine", "content", "lsp")
    try:
        completion = lsp.CompletionClientCapabilities(completion_item=lsp.ClientCompletionItemOptions(True))
        able = lsp.ClientCapabilities(text_document=lsp.TextDocumentClientCapabilities(completion=completion))
        await client.initialize_async(lsp.InitializeParams(able))
        client.initialized(lsp.InitializedParams())
        yield client
    finally:
        await client.shutdown_async(None)
        client.exit(None)
        await client.stop()  # type: ignore[no-untyped-call]
