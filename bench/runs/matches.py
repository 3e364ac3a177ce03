"""What a match has beyond its seats' own runs: whose each event is, and who has won.

A match's audit is the audits of its seats, interleaved. A run with one seat has neither tags nor a winner.
"""

from collections.abc import Iterator, Sequence

from bench.runs.endings import why_unfinished
from engine.protocol.report import Json

PLAYED_OUT = ("outcome", "ticks")
"""Any other ending that is a result is a forfeit."""
SHARED_EVENTS = ("run_start", "note")


def heard_by(event: Json, seats: int) -> Iterator[tuple[int, Json]]:
    """The seats that an event is about, each with the event as a run of its own would have it."""
    if seats == 1:
        yield 0, event
    elif event["event"] == "run_end":
        score = event["score"]
        if "verdict" in score:
            owns = [score | {"actual": view} for view in score["actual"]]
        else:
            owns = score["seats"]
        for number, own in zip(range(seats), owns, strict=True):
            yield number, event | {"reason": own.get("ended_by"), "score": own}
    elif "seat" in event or event["event"] not in SHARED_EVENTS:
        yield range(seats).index(event["seat"]), event


def of_seat(number: int, seats: int, words: str) -> str:
    """Words about one seat, which in a match say which."""
    return f"seat {number}: {words}" if seats > 1 else words


def whole_score(seats: list[Json], agents: Sequence[str]) -> Json:
    """The score of a run whose seats scored these."""
    if len(seats) == 1:
        return seats[0]
    failures = {number: why for number, seat in enumerate(seats) if (why := why_unfinished(seat))}
    forfeits = [
        number
        for number, seat in enumerate(seats)
        if number not in failures and seat["ended_by"] not in PLAYED_OUT
    ]
    last = max(seats, key=lambda seat: (seat["ticks"], seat["ended_by"] in PLAYED_OUT))
    ended_by, unfinished = last["ended_by"] if last["ended_by"] in PLAYED_OUT else "forfeit", None
    if failures:
        # The seats that were only stopped for another's sake are not the cause.
        number = min(failures, key=lambda number: failures[number].kind == "interrupted")
        kind, message = failures[number]
        ended_by = seats[number]["ended_by"]
        unfinished = {"kind": kind, "message": f"seat {number}: {message}" if kind == "agent" else message}
    return {
        "winner": None if failures else _winner(seats, forfeits),
        "agents": [*agents],
        "forfeits": forfeits,
        "ticks": last["ticks"],
        "ended_by": ended_by,
        "unfinished": unfinished,
        "seats": seats,
    }


def _winner(seats: list[Json], forfeits: list[int]) -> int | None:
    """The only seat with a Victory, or else one that was still in play when all the others had forfeited."""
    victors = [number for number, seat in enumerate(seats) if seat["outcome"] == "victory"]
    victors = victors or [
        number
        for number, seat in enumerate(seats)
        if all(
            other == number or (other in forfeits and rival["ticks"] < seat["ticks"])
            for other, rival in enumerate(seats)
        )
    ]
    return victors[0] if len(victors) == 1 else None
