"""A ladder's figures: each agent's record and rating in each arena. Unfinished matches leave only bounds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from bench.rungs import RUNGS
from bench.sweep.index import AgentEntry, Index, Run, TargetEntry
from bench.sweep.stats import Span
from engine.protocol.report import Json

ANCHORS = {f"rung:{level}": 800.0 + 200.0 * level for level in RUNGS}
"""By an agent's line: its rating, by definition."""


@dataclass
class Record:
    """How one agent did in some matches."""

    agent: str
    runs: list[Run] = field(default_factory=list)
    """Finished or not."""

    def share_of(self, run: Run) -> float | None:
        """1 for a win, 0.5 for a draw, 0 for a loss, and None while it is unfinished."""
        if run.failure or run.match is None:
            return None
        return 0.5 if run.match.winner is None else float(run.seated[run.match.winner] == self.agent)

    def count(self, share: float | None) -> int:
        return sum(self.share_of(run) == share for run in self.runs)

    @property
    def counts(self) -> dict[str, int]:
        shares = {"wins": 1.0, "draws": 0.5, "losses": 0.0, "unfinished": None}
        forfeits = sum(
            run.seated.index(self.agent) in run.match.forfeits
            for run in self.runs
            if run.match and not run.failure
        )
        return {name: self.count(share) for name, share in shares.items()} | {"forfeits": forfeits}

    @property
    def bounds(self) -> Span:
        """Its share of the points if every unfinished match is lost, and if every one is won."""
        points, begun = self.count(1.0) + self.count(0.5) / 2, max(len(self.runs), 1)
        return points / begun, (points + self.count(None)) / begun


@dataclass
class Standing:
    agent: AgentEntry
    record: Record
    against: dict[str, Record]
    """By the rival's id."""
    bounds: Span | None = None
    """Its rating if it loses each of its unfinished matches, and if it wins each. None before its first."""
    interval: Span | None = None
    """None for an anchor, and while a match that bears on the ratings is unfinished."""

    @property
    def is_anchor(self) -> bool:
        return self.agent.line in ANCHORS

    @property
    def rating(self) -> float | None:
        return self.bounds[0] if self.bounds and (self.is_anchor or self.interval) else None


@dataclass
class Ladder:
    """One target's table, the best first."""

    target: TargetEntry
    standings: list[Standing]

    @property
    def is_anchored(self) -> bool:
        return any(standing.is_anchor and standing.bounds for standing in self.standings)


def ladders(index: Index) -> list[Ladder]:
    """One for each target, or none if the sweep is no ladder."""
    begun = index.runs + index.unfinished()
    return [
        Ladder(target, _standings(index.agents, [run for run in begun if run.target == target.id]))
        for target in (index.targets if index.ladder else ())
    ]


def _standings(agents: list[AgentEntry], runs: list[Run]) -> list[Standing]:
    met: dict[frozenset[str], list[Run]] = defaultdict(list)
    for run in sorted(runs, key=lambda run: (run.seed, run.agent)):
        met[frozenset(run.seated)].append(run)
    standings = []
    for agent in agents:
        against = {each.id: Record(agent.id, met[frozenset((agent.id, each.id))]) for each in agents}
        record = Record(agent.id, [run for each in against.values() for run in each.runs])
        standings.append(Standing(agent, record, against))
    if runs:
        # By id, so that the order in which the agents were typed changes no figure.
        _rate(sorted((each for each in standings if each.record.runs), key=lambda each: each.agent.id), runs)
    return sorted(standings, key=lambda each: (each.bounds is None, -(each.bounds or (0.0,))[0]))


def _rate(standings: list[Standing], runs: list[Run]) -> None:
    anchors = [ANCHORS.get(each.agent.line) for each in standings]
    for standing, anchor in zip(standings, anchors, strict=True):
        standing.bounds = None if anchor is None else (anchor, anchor)
    free = {each.agent.id: at for at, each in enumerate(standings) if not each.is_anchor}
    if not free:
        return
    from bench.sweep.ratings import Pairing, intervals, rate

    places = {each.agent.id: at for at, each in enumerate(standings)}

    def games(some: Iterable[Run], agent: str | None = None, share: float = 0.0) -> list[Pairing]:
        """With `agent`, they are unfinished ones, and it is given this share of each."""
        found = []
        for run in some:
            first, second = sorted(run.seated, key=lambda id: id != agent)
            earned = Record(first).share_of(run)
            found.append(
                Pairing(run.seed, places[first], places[second], share if earned is None else earned)
            )
        return found

    played = games(run for run in runs if not run.failure)
    unfinished = [run for run in runs if run.failure and free.keys() & run.seated]
    if not unfinished:
        ratings, spans = rate(played, anchors), intervals(played, anchors)
        for at in free.values():
            rating, (low, high) = round(ratings[at], 1), spans[at]
            standings[at].bounds = rating, rating
            standings[at].interval = round(min(low, rating), 1), round(max(high, rating), 1)
        return
    for id, at in free.items():
        own = [run for run in unfinished if id in run.seated]
        low, high = (round(rate(played + games(own, id, share), anchors)[at], 1) for share in (0.0, 1.0))
        standings[at].bounds = low, high


def summary(tables: Sequence[Ladder]) -> Json:
    """The `ratings` and `head_to_head` of a ladder's `index.json`."""
    rows = [(ladder.target.id, standing) for ladder in tables for standing in ladder.standings]
    return {
        "ratings": [
            {
                "target": target,
                "agent": each.agent.id,
                "anchor": each.is_anchor,
                "rating": each.rating,
                "rating_interval": each.interval,
                "rating_bounds": each.bounds,
                **each.record.counts,
            }
            for target, each in rows
        ],
        "head_to_head": [
            {"target": target, "agent": each.agent.id, "rival": rival, **record.counts}
            for target, each in rows
            for rival, record in each.against.items()
            if rival != each.agent.id
        ],
    }
