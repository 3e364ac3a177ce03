"""Picks out of the game's stderr what its user should see: warnings, the trace and a cause of death."""

import re
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from components.text import clip

TRACE_PREFIX = "trace: "
# A script's `warning: ...`, or a finding at a place in a file. Errors there explain a mod switched off.
WARNING = re.compile(r"warning: |\S.*?\.ron(:\d+){0,2}: (warning|error): ")
MAX_LAST_WORDS_CHARS = 1000


class GameLog:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._traced_bytes = 0

    def new_traces(self) -> Iterator[str]:
        """The trace lines that have been logged since the last call."""
        with self.path.open("rb") as log:
            log.seek(self._traced_bytes)
            for line in log:
                if line.endswith(b"\n"):
                    self._traced_bytes += len(line)
                    if line.startswith(TRACE_PREFIX.encode()):
                        yield line.decode(errors="replace").rstrip()

    def warnings(self) -> list[str]:
        """Each distinct warning, with its source line and hint, in the order first logged."""
        return list(dict.fromkeys(filter(WARNING.match, self._messages())))

    def last_words(self) -> str:
        said = deque((text for text in self._messages() if not WARNING.match(text)), maxlen=1)
        return clip(said[0], MAX_LAST_WORDS_CHARS) if said else ""

    def _messages(self) -> Iterator[str]:
        """Every message but the trace. Indented lines belong to the line above them."""
        lines: list[str] = []
        with self.path.open(encoding="utf-8", errors="replace") as log:
            for line in filter(None, map(str.rstrip, log)):
                if lines and not line[0].isspace():
                    yield "\n".join(lines)
                    lines = []
                if not line.startswith(TRACE_PREFIX):
                    lines.append(line)
        if lines:
            yield "\n".join(lines)
