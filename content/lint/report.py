"""Collects the findings of one lint run, and remembers what that run has already checked."""

from collections.abc import Collection

from content.catalog import Catalog
from content.design import ResolvedDesign
from content.errors import MOST_HINTS, Finding, Level, quote, suggest
from content.source import Position


class Report:
    """The findings for some of a catalog's content."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.designs: dict[str, ResolvedDesign | None] = {}  # by key; None if it cannot be built
        self.prototypes: set[str] = set()
        self._findings: dict[tuple[Position, str, str], Finding] = {}
        self._hints_left = MOST_HINTS

    def add(self, finding: Finding) -> None:
        if finding.unknown is not None and self.is_lost(finding.unknown):
            return
        self._findings.setdefault((finding.at, finding.rule, finding.message), finding)

    def error(self, rule: str, at: Position, message: str, hint: str = "") -> None:
        self.add(Finding("error", rule, at, message, hint))

    def warn(self, rule: str, at: Position, message: str, hint: str = "") -> None:
        self.add(Finding("warning", rule, at, message, hint))

    def is_lost(self, name: str) -> bool:
        """Whether the name occurs in something that could not be decoded, and so may be defined there."""
        return any(name in bundle.lost_names for bundle in self.catalog.bundles)

    def unknown(
        self,
        level: Level,
        rule: str,
        at: Position,
        message: str,
        name: str,
        known: Collection[str],
        fix: str = "",
    ) -> None:
        """Reports a name that is not among `known`. `message` has `{}` where the name goes."""
        if name in known:
            return
        self._hints_left -= 1
        hint = suggest(name, known, fix) if self._hints_left >= 0 else fix
        self.add(Finding(level, rule, at, message.replace("{}", quote(name)), hint, name))

    def findings(self) -> list[Finding]:
        return sorted(self._findings.values(), key=lambda finding: (finding.at.file, finding.at.offset))
