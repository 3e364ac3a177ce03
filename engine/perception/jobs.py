"""What a seat knows of a generated world's jobs, stations and civilizations."""

from dataclasses import asdict
from typing import Any, cast

from components.body import Body
from components.civilizations import Citizen, Standings
from components.jobs import Board, Career, Errand, Posting
from components.run import TICK_S
from components.sectors import OpenWorld
from components.ship import Cargo
from components.text import counted
from components.vec import Vec, distance
from engine.perception.figures import time_text
from engine.protocol.jobs import ChartedStation, Goal, Job, Jobs, Stance
from systems.flight.docking import partner_of
from systems.jobs.board import board_refusal, next_place
from systems.jobs.fines import fine_cr, fines_taken
from systems.jobs.offers import offers_on
from systems.jobs.roles import goal_progress, role_of
from systems.seats import Seat
from systems.sectors.civilizations import customs_of
from systems.sectors.sites import Site, charted
from systems.sectors.stance import KILL_TICKS, acting_stance, civilization_at, standing_of
from systems.sensing.coverage import senses
from systems.sensing.ids import id_for

MOST_CHARTED = 7


def _where(seat: Seat, point: Vec) -> dict[str, Any]:
    range_m = distance(seat.sim.of(seat.ship, Body).position, point)
    return {"position": [round(axis, 1) for axis in point], "distance_m": round(range_m, 1)}


def _task(posting: Posting, is_done: bool, lacks_goods: bool) -> str:
    goods = f"{posting.count} {posting.item}"
    if is_done:
        return f"Hand it in at {posting.station_name}" + (
            f", with the {goods}." if posting.kind.delivers else "."
        )
    raiders = counted(posting.hostiles, "raider")
    setting_off = (
        "Keep with the hauler, as `match` does"
        if posting.under_way
        else "Come within 1 km of the hauler and see it 10 km"
    )
    return {
        Errand.PROCURE: f"Bring {goods} to {posting.station_name}.",
        Errand.RECOVER: f"Dock with the wreck, take its {goods} and undock.",
        Errand.ESCORT: f"{setting_off}, past {raiders}.",
        Errand.DISTRESS: f"Buy {goods}, and then dock with the caller."
        if lacks_goods
        else f"Dock with the caller, with {goods} aboard.",
        Errand.NEUTRALIZE: "Neutralize or destroy the outlaw.",
    }[posting.kind]


def _job(seat: Seat, posting: Posting, *, held: bool, until_tick: int | None = None) -> Job:
    sim = seat.sim
    aboard = sim.of(seat.ship, Cargo).items.get(posting.item or "", 0)
    is_done = held and (posting.done or (posting.kind is Errand.PROCURE and aboard >= posting.count))
    target = sim.find(posting.ships[0]) if posting.ships and not is_done else 0
    job = {
        "id": posting.id,
        "kind": posting.kind.value,
        "state": "done" if is_done else "under_way" if posting.under_way else "open" if held else "offered",
        "task": _task(posting, is_done, aboard < posting.count),
        "reward_cr": posting.reward_cr,
        "station": posting.station,
        "item": posting.item,
        "count": posting.count,
        "hostiles": posting.hostiles,
        "target": id_for(seat, target) if senses(seat, target) else None,
        **_where(seat, next_place(posting)),
        "expires_in_s": None if until_tick is None else round(max(until_tick - sim.now, 0) * TICK_S, 1),
    }
    return cast(Job, job)


def _goal(seat: Seat) -> Goal | None:
    role, progress, tick = role_of(seat.sim), goal_progress(seat), seat.one(Career).goal_tick
    if role is None or progress is None:
        return None
    reached_s = None if tick is None else round(tick * TICK_S, 1)
    return cast(Goal, {"title": role.goal.title, **asdict(progress), "reached_s": reached_s})


def read_jobs(seat: Seat) -> Jobs:
    """For a seat with a ship, in a generated world, like the two below."""
    sim, offers = seat.sim, None
    if sim.of(seat.ship, Body).carrier and not board_refusal(sim, seat.ship):
        board = sim.get(partner_of(sim, seat.ship), Board)
        ends = {slot.offer.id: slot.until_tick for slot in board.slots if slot.offer} if board else {}
        offers = [_job(seat, each, held=False, until_tick=ends.get(each.id)) for each in offers_on(board)]
    held = [_job(seat, each, held=True) for each in seat.one(Career).held]
    return {"board": offers, "held": held, "goal": _goal(seat)}


def _nearest_sites(seat: Seat) -> list[Site]:
    return charted(seat.sim.one(OpenWorld).seed or 0, seat.sim.of(seat.ship, Body).position)[:MOST_CHARTED]


def read_chart(seat: Seat) -> list[ChartedStation]:
    """The nearest stations, where the seed put them. It does not tell what has become of one."""
    rows = [
        {
            "id": site.id,
            "name": site.name,
            **_where(seat, site.position),
            "market": site.market.value,
            "advancement": round(site.advancement, 2),
            "civilization": site.civilization.name,
            "stance": acting_stance(seat.sim, site.civilization).value if site.civilization.side else None,
        }
        for site in _nearest_sites(seat)
    ]
    return cast(list[ChartedStation], rows)


def read_stances(seat: Seat) -> list[Stance]:
    """Of the civilizations on the chart, those whose fines are taken here, and any that has had cause."""
    sim, seed = seat.sim, seat.sim.one(OpenWorld).seed or 0
    fined = fines_taken(sim, seat.ship) if sim.get(partner_of(sim, seat.ship), Citizen) else []
    known = [site.civilization for site in _nearest_sites(seat) if site.civilization.side]
    known += [civilization_at(sim, each.civilization) for each in sim.one(Standings).by_id.values()]
    rows = []
    for civilization in dict.fromkeys(known + fined):
        standing = standing_of(sim, civilization)
        rows.append(
            {
                "id": civilization.id,
                "name": civilization.name,
                "stance": standing.stance,
                "angry_for_s": round(max(standing.angry_until_tick - sim.now, 0) * TICK_S, 1),
                "jobs": standing.jobs,
                "kills": len([tick for tick in standing.kill_ticks if sim.now - tick <= KILL_TICKS]),
                "lawful": customs_of(seed, civilization.node).lawful,
                "fine_cr": fine_cr(civilization) if civilization in fined else None,
            }
        )
    return cast(list[Stance], rows)


def short_ids(jobs: list[Job]) -> list[str]:
    """What follows the `#` of each id, which an order takes too; or all of it, where two would be alike."""
    ends = [job["id"].rpartition("#")[2] for job in jobs]
    return [end if ends.count(end) == 1 else job["id"] for job, end in zip(jobs, ends, strict=True)]


def goal_text(goal: Goal) -> str:
    if goal["reached_s"] is not None:
        return f"reached after {time_text(goal['reached_s'])}."
    return f"{goal['count']} of {goal['needed']} {goal['what']}; {goal['stations_owned']} of 1 station owned."


def stance_text(stance: Stance) -> str:
    words: list[str] = [stance["stance"]]
    if stance["angry_for_s"]:
        words.append(f"hostile for {time_text(stance['angry_for_s'])}")
    tallies = ((stance["jobs"], "job"), (stance["kills"], "kill"))
    words += [counted(count, what) for count, what in tallies if count]
    return ", ".join([*words, "lawful"] if stance["lawful"] else words)
