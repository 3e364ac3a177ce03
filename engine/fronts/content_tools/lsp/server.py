"""Speaks the Language Server Protocol: turns each request into offsets, and each answer back."""

import asyncio
import gc
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from components.text import printable
from content.errors import ContentError, Edit, Finding
from content.source import Position, Source
from engine.fronts.content_tools.fmt import formatted
from engine.fronts.content_tools.lsp.completion import Offer, complete
from engine.fronts.content_tools.lsp.hover import hover
from engine.fronts.content_tools.lsp.projects import (
    Buffers,
    Project,
    edits_of,
    end_of_word,
    mention_at,
    target_of,
)
from engine.protocol.release import VERSION

LINT_DELAY_S = 0.005
"""Edits that have queued up are all taken in before the next lint."""
OBJECTS_BETWEEN_COLLECTIONS = 100_000
_ITEM_KINDS = {
    "field": lsp.CompletionItemKind.Field,
    "variant": lsp.CompletionItemKind.Constructor,
    "value": lsp.CompletionItemKind.EnumMember,
    "id": lsp.CompletionItemKind.Reference,
    "function": lsp.CompletionItemKind.Function,
}


class Cursor(NamedTuple):
    project: Project
    source: Source
    offset: int


class Server(LanguageServer):
    def __init__(self, mods: list[Path]) -> None:
        # Whole texts, since pygls applies a part by Python's idea of a line, which is not an editor's.
        super().__init__("voidhelm", VERSION, lsp.TextDocumentSyncKind.Full)
        self._mods, self._buffers = mods, Buffers()
        self._uris: dict[str, str] = {}
        """Of the open files, by real path."""
        self._targets: dict[str, Path] = {}
        """The manifest or loose file of each open file, by URI."""
        self._projects: dict[Path, Project] = {}
        self._told: dict[Path, set[str]] = {}
        """The URIs that show each project's faults."""
        self._stale: set[Path] = set()
        self._timer: asyncio.TimerHandle | None = None

    def _path(self, uri: str) -> Path:
        return Path(self.workspace.get_text_document(uri).path)

    def take_in(self, uri: str, *, is_open: bool = True, moves_others: bool = True) -> None:
        """Notes a file's new text, and has what rests on it linted soon."""
        real = os.path.realpath(self._path(uri))
        if is_open:
            self._uris[real], self._buffers.texts[real] = uri, self.workspace.get_text_document(uri).source
        else:
            self._uris.pop(real, None)
            self._buffers.texts.pop(real, None)
        if moves_others or uri not in self._targets:
            self._targets = {each: target_of(self._path(each), self._buffers) for each in self._uris.values()}
            self._stale |= {*self._targets.values(), *self._projects}
        else:
            self._stale.add(self._targets[uri])
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(LINT_DELAY_S, self.lint)

    def lint(self) -> None:
        while self._stale:
            target = self._stale.pop()
            opened = [uri for uri, each in self._targets.items() if each == target]
            shown: dict[str, list[lsp.Diagnostic]] = {
                uri: [] for uri in (*self._told.pop(target, ()), *opened)
            }
            self._projects.pop(target, None)
            if opened:
                project = self._projects[target] = Project(target, self._mods, self._buffers)
                for fault in project.faults:
                    uri = self.uri_of(fault.at.source) if isinstance(fault, Finding) else None
                    shown.setdefault(uri or opened[0], []).append(
                        self.diagnostic(fault if uri else str(fault))
                    )
                self._told[target] = {uri for uri, each in shown.items() if each}
            for uri, diagnostics in shown.items():
                version = self.workspace.get_text_document(uri).version
                self.text_document_publish_diagnostics(
                    lsp.PublishDiagnosticsParams(uri, diagnostics, version)
                )

    def diagnostic(self, fault: Finding | str) -> lsp.Diagnostic:
        if isinstance(fault, str):
            top = lsp.Range(lsp.Position(0, 0), lsp.Position(0, 0))
            return lsp.Diagnostic(
                top, printable(fault), lsp.DiagnosticSeverity.Error, "unreadable", source=self.name
            )
        is_error = fault.level == "error"
        return lsp.Diagnostic(
            self.word_range(fault.at),
            "\n".join(map(printable, filter(None, (fault.message, fault.hint)))),
            lsp.DiagnosticSeverity.Error if is_error else lsp.DiagnosticSeverity.Warning,
            fault.rule,
            source=self.name,
        )

    def uri_of(self, source: Source) -> str | None:
        """The URI by which the editor knows a source.

        None for a file that the editor cannot open, such as one in a zip.
        """
        path = Path(source.name).absolute()
        return self._uris.get(os.path.realpath(path)) or (path.as_uri() if self._buffers.has(path) else None)

    def range(self, source: Source, start: int, end: int) -> lsp.Range:
        def position(offset: int) -> lsp.Position:
            line = Position(source, offset).line - 1
            before = source.text[source.line_starts[line] : offset]
            units = (
                len(before) if before.isascii() else self.workspace.position_codec.client_num_units(before)
            )
            return lsp.Position(line, units)

        return lsp.Range(position(start), position(end))

    def word_range(self, at: Position) -> lsp.Range:
        return self.range(at.source, at.offset, end_of_word(at))

    def cursor(self, uri: str, position: lsp.Position | None = None) -> Cursor:
        """The project, source and offset at a place in an open file.

        Raises `ContentError` for a file that is not open, or past the limit of size.
        """
        if uri not in self._targets:
            raise ContentError("the file is not open")
        if self._targets[uri] not in self._projects:
            self.lint()
        source = self._buffers.source(self._path(uri))
        offset, starts = len(source.text), source.line_starts
        if position and position.line < len(starts) - 1:
            line = source.text[starts[position.line] : starts[position.line + 1] - 1]
            within = lsp.Position(0, position.character)
            column = self.workspace.position_codec.position_from_client_units([f"{line}\n"], within).character
            offset = starts[position.line] + min(column, len(line))
        return Cursor(self._projects[self._targets[uri]], source, offset)

    def workspace_edit(self, edits: Iterable[tuple[Source, Edit]]) -> lsp.WorkspaceEdit:
        changes: dict[str, list[lsp.TextEdit]] = {}
        for source, (start, end, text) in edits:
            if uri := self.uri_of(source):
                changes.setdefault(uri, []).append(lsp.TextEdit(self.range(source, start, end), text))
        return lsp.WorkspaceEdit(changes)

    def locations(self, places: Iterable[Position]) -> list[lsp.Location]:
        return [lsp.Location(uri, self.word_range(at)) for at in places if (uri := self.uri_of(at.source))]

    def completion_item(self, offer: Offer, order: int, span: lsp.Range) -> lsp.CompletionItem:
        able = self.client_capabilities.text_document
        item = able and able.completion and able.completion.completion_item
        as_snippet = bool(offer.snippet and item and item.snippet_support)
        return lsp.CompletionItem(
            offer.label,
            kind=_ITEM_KINDS[offer.sort],
            documentation=lsp.MarkupContent(lsp.MarkupKind.Markdown, offer.about) if offer.about else None,
            sort_text=f"{order:05}",
            insert_text_format=lsp.InsertTextFormat.Snippet if as_snippet else None,
            text_edit=lsp.TextEdit(span, offer.snippet if as_snippet else offer.text),
        )


@contextmanager
def _refusing() -> Iterator[None]:
    """The editor shows the reason."""
    try:
        yield
    except ContentError as error:
        raise JsonRpcException(str(error), lsp.LSPErrorCodes.RequestFailed.value) from None


def _opened(ls: Server, params: lsp.DidOpenTextDocumentParams) -> None:
    ls.take_in(params.text_document.uri)


def _changed(ls: Server, params: lsp.DidChangeTextDocumentParams) -> None:
    ls.take_in(params.text_document.uri, moves_others=False)


def _saved(ls: Server, params: lsp.DidSaveTextDocumentParams) -> None:
    ls.take_in(params.text_document.uri)


def _closed(ls: Server, params: lsp.DidCloseTextDocumentParams) -> None:
    ls.take_in(params.text_document.uri, is_open=False)


def _completion(ls: Server, params: lsp.CompletionParams) -> list[lsp.CompletionItem] | None:
    with suppress(ContentError):
        cursor = ls.cursor(params.text_document.uri, params.position)
        start, end, offers = complete(*cursor)
        span = ls.range(cursor.source, start, end)
        return [ls.completion_item(offer, order, span) for order, offer in enumerate(offers)]
    return None


def _hover(ls: Server, params: lsp.HoverParams) -> lsp.Hover | None:
    with suppress(ContentError):
        if text := hover(*ls.cursor(params.text_document.uri, params.position)):
            return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, text))
    return None


def _definition(ls: Server, params: lsp.DefinitionParams) -> list[lsp.Location] | None:
    with suppress(ContentError):
        project, source, offset = ls.cursor(params.text_document.uri, params.position)
        if mention := mention_at(source, offset):
            return ls.locations(project.definitions(source, mention))
    return None


def _references(ls: Server, params: lsp.ReferenceParams) -> list[lsp.Location] | None:
    with suppress(ContentError):
        project, source, offset = ls.cursor(params.text_document.uri, params.position)
        if mention := mention_at(source, offset):
            found, whole = project.alike(source, mention), params.context.include_declaration
            return ls.locations(
                Position(file, each.start) for file, each in found if whole or not each.defines
            )
    return None


def _prepare_rename(ls: Server, params: lsp.PrepareRenameParams) -> lsp.Range | None:
    with _refusing():
        project, source, offset = ls.cursor(params.text_document.uri, params.position)
        if mention := mention_at(source, offset):
            project.check_renamable(source, mention)
            return ls.range(source, mention.start, mention.end)
    return None


def _rename(ls: Server, params: lsp.RenameParams) -> lsp.WorkspaceEdit | None:
    ls.lint()
    with _refusing():
        project, source, offset = ls.cursor(params.text_document.uri, params.position)
        if mention := mention_at(source, offset):
            return ls.workspace_edit(project.renaming(source, mention, params.new_name))
    return None


def _code_actions(ls: Server, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    ls.lint()
    uri, lines, actions = params.text_document.uri, params.range, []
    with suppress(ContentError):
        for fault in ls.cursor(uri).project.faults:
            is_here = isinstance(fault, Finding) and lines.start.line <= fault.at.line - 1 <= lines.end.line
            if isinstance(fault, Finding) and is_here and ls.uri_of(fault.at.source) == uri:
                edit = ls.workspace_edit((fault.at.source, each) for each in edits_of(fault))
                if edit.changes:
                    kind, title = lsp.CodeActionKind.QuickFix, printable(fault.hint)
                    actions.append(lsp.CodeAction(title, kind, [ls.diagnostic(fault)], True, edit=edit))
    return actions


def _formatting(ls: Server, params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit] | None:
    """A file that does not parse is left as it is. Its diagnostics say why."""
    with suppress(ContentError):
        source = ls.cursor(params.text_document.uri).source
        if (text := formatted(source)) != source.text:
            is_crlf = "\r\n" in ls.workspace.get_text_document(params.text_document.uri).source
            text = text.replace("\n", "\r\n") if is_crlf else text
            return [lsp.TextEdit(ls.range(source, 0, len(source.text)), text)]
    return None


def make_server(mods: list[Path]) -> Server:
    server = Server(mods)
    feature = server.feature
    feature(lsp.TEXT_DOCUMENT_DID_OPEN)(_opened)
    feature(lsp.TEXT_DOCUMENT_DID_CHANGE)(_changed)
    feature(lsp.TEXT_DOCUMENT_DID_SAVE)(_saved)
    feature(lsp.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=[*'("[{.']))(_completion)
    feature(lsp.TEXT_DOCUMENT_HOVER)(_hover)
    feature(lsp.TEXT_DOCUMENT_DEFINITION)(_definition)
    feature(lsp.TEXT_DOCUMENT_REFERENCES)(_references)
    feature(lsp.TEXT_DOCUMENT_PREPARE_RENAME)(_prepare_rename)
    feature(lsp.TEXT_DOCUMENT_RENAME)(_rename)
    feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]))(
        _code_actions
    )
    feature(lsp.TEXT_DOCUMENT_FORMATTING)(_formatting)
    return server


def serve(mods: list[Path]) -> None:
    server = make_server(mods)
    # A lint makes many objects and few cycles, and the protocol's thousands of classes live for good.
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    server.start_io()
