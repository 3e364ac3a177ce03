"""How figures, agents and endings are written, on the terminal and in the report alike."""

import re
from collections import Counter

from bench.support.secrets import MASK
from bench.sweep.climb import ABOVE, BELOW, Crossing
from bench.sweep.compare import TOO_FEW, WINS, Bounds, Change
from bench.sweep.headline import Entry
from bench.sweep.index import AgentEntry, Index, Run
from bench.sweep.results import Cell
from bench.sweep.standings import Ladder, Record
from components.text import clip, displayable

NOTHING = "\N{EN DASH}"
MAX_LABEL_CHARS = 48
FAILURE_NAMES = {
    "agent": "agent or provider",
    "game": "game",
    "bench": "bench",
    "interrupted": "interrupted",
    "lost": "lost",
}
ENDINGS = {
    "ticks": "out of ticks",
    "turns": "out of turns",
    "deadline": "out of time",
    "finish": "finished",
    "agent_exit": "agent exited",
}


def percent(share: float) -> str:
    """A share as a percentage. Only 0 reads as 0, and only 1 as 100."""
    whole = round(share * 100)
    return f"{whole}%" if 0 < whole < 100 or share in (0, 1) else f"{min(max(share, 0.001), 0.999):.1%}"


def figure(value: float | None, key: str = "") -> str:
    if value is None:
        return NOTHING
    if key == WINS:
        return percent(value)
    if key.endswith("cost"):
        return f"${value:,.{4 if 0 < value < 0.1 else 2}f}"
    return f"{value:,.{1 if 0 < abs(value) < 10 and value % 1 else 0}f}"


def span(bounds: Bounds, key: str = WINS) -> str:
    """Both extremes, or the one figure if they meet."""
    return " to ".join(figure(value, key) for value in dict.fromkeys(bounds))


def rating(points: float) -> str:
    return str(round(points))


def ratings(bounds: Bounds | None) -> str:
    """Both extremes, or the one rating if they meet."""
    return " to ".join(dict.fromkeys(map(rating, bounds))) if bounds else NOTHING


def score_line(record: Record) -> str:
    """Wins, draws and losses."""
    counts = record.counts
    return ("{wins}-{draws}-{losses}" + (", {unfinished} open" if counts["unfinished"] else "")).format_map(
        counts
    )


def counts_shown(ladder: Ladder) -> list[str]:
    """The titles of a ladder's counts, less the exceptions that nobody has."""
    every = [standing.record.counts for standing in ladder.standings]
    usual = ("wins", "draws", "losses")
    return [title for title in every[0] if title in usual or any(each[title] for each in every)]


def seeds_compared(change: Change) -> str:
    unfinished = f" ({change.unfinished:,} unfinished)" if change.unfinished else ""
    return count(change.pairs, "seed") + unfinished


def judgement(change: Change) -> str:
    """The verdict, with its p or with the seeds that it would take."""
    if change.verdict == TOO_FEW:
        return f"{TOO_FEW} to tell: it takes at least {change.seeds_needed:,}"
    if change.outweighed and change.verdict in ("better", "worse"):
        most = max(len(change.better), len(change.worse))
        return f"{change.verdict} on {most} ({chance(change.p)}), though not overall"
    return change.verdict + ("" if change.verdict in ("same", "undecided") else f" ({chance(change.p)})")


def scores(span: Bounds | None) -> str:
    return " to ".join(f"{end:z.1f}" for end in span) if span else NOTHING


def headline(entry: Entry) -> str:
    if entry.headline is not None:
        return f"{entry.headline:z.1f}"
    return f"none yet ({scores(entry.bounds)})" if entry.bounds else "none"


def level(at: float) -> str:
    return {float(BELOW): "under 1", float(ABOVE): "over 20"}.get(at, f"{at:.1f}")


def crossing(found: Crossing, index: Index) -> str:
    agent, task = labels(index.agents)[found.agent], displayable(found.task)
    ends = " to ".join(dict.fromkeys(map(level, found.interval or ())))
    interval = f"95% interval: {ends}" if ends else "too few seeds for an interval"
    return f"{task}: {agent} falls to half of the reference at level {level(found.level)} ({interval})"


def endings(cell: Cell) -> str:
    told = (f"{times:,} {displayable(ENDINGS.get(ending, ending))}" for ending, times in cell.endings.items())
    return ", ".join(told) or NOTHING


def tallies(cell: Cell) -> dict[str, int]:
    """The counts that stand beside a win rate, by the titles of their columns."""
    return {
        "unfinished": len(cell.unfinished),
        "deadline": cell.deadline,
        "later wins": cell.later_wins,
        "restarted": cell.restarted,
    }


def tallies_shown(row: list[Cell]) -> list[str]:
    """The titles of the counts that are not zero throughout."""
    counts = list(map(tallies, row))
    return [title for title in counts[0] if any(each[title] for each in counts)]


def chance(p: float) -> str:
    return "p<0.001" if p < 0.001 else f"p={p:.3f}"


def count(number: float, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def verdict(run: Run) -> tuple[str, str]:
    """A class of ending, and the ending in words."""
    if run.failure or run.score is None:
        return "failed", "unfinished"
    if match := run.match:
        if match.winner is None:
            return "none", "a draw"
        return (
            "victory",
            f"seat {match.winner} wins{' by forfeit' if 1 - match.winner in match.forfeits else ''}",
        )
    if run.score.cheated:
        return "cheated", "cheated"
    if run.won_later:
        return "later", f"victory in attempt {run.score.attempts:,}"
    if run.score.points is not None:
        lost = run.score.outcome == "defeat"
        return run.score.outcome, count(run.score.points, "point") + (", defeat" if lost else "")
    if run.score.outcome != "none":
        return run.score.outcome, run.score.outcome
    return "none", ENDINGS.get(run.score.ended_by, run.score.ended_by)


def labels(agents: list[AgentEntry]) -> dict[str, str]:
    """A short name for each agent by its id, and no two alike."""

    def short(line: str) -> str:
        if line.startswith("cmd:"):
            line = re.sub(r"""(?<![^\s'"])[^\s'"]*/""", "", line.removeprefix("cmd:"))
            line = re.sub(r"^python[\d.]* (-m )?", "", line)
            line = re.sub(rf" (-[\w-]+[ =]|\w+=)?{re.escape(MASK)}", "", line)
        line = displayable(line)
        half = MAX_LABEL_CHARS // 2
        return line if len(line) <= MAX_LABEL_CHARS else clip(line, half) + line[-half:]

    names = {agent.id: short(agent.line) for agent in agents}
    uses = Counter(names.values())
    return {id: name if uses[name] == 1 else f"{name} ({id[-8:]})" for id, name in names.items()}


def lineup_labels(index: Index, names: dict[str, str]) -> dict[str, str]:
    """The agents' `names`, and with them one for each line-up."""
    return names | {
        id: " vs ".join(names[each.id] for each in seated) for id, seated in index.lineups.items()
    }
