"""What the `now:` line says of the jobs that a seat holds."""

from collections.abc import Iterator

from content.defs.ships import DEFAULT_ENGAGE_RANGE_M
from engine.fronts.text.anchors import named
from engine.fronts.text.cockpit import Cockpit
from engine.fronts.text.jet_advice import TICK_MPS, Advice
from engine.fronts.text.page import only
from engine.perception.facts import Contact, Freight, Stall
from engine.perception.jobs import short_ids
from engine.protocol.jobs import Job
from systems.orders.board import HOSTILE_STANDOFF_M, AcceptJob, HandIn, Travel
from systems.orders.cargo import Buy
from systems.orders.courses import Approach
from systems.orders.fighting import Stance
from systems.orders.giving import order_refusal

PARKED_SLACK_M = 1000.0
CLOSING_MPS = 50.0


def _held(cockpit: Cockpit) -> list[tuple[Job, str]]:
    """Nearest first, each with the id that is typed for it."""
    jobs = cockpit.facts.jobs["held"] if cockpit.facts.jobs else []
    return sorted(zip(jobs, short_ids(jobs), strict=True), key=lambda each: each[0]["distance_m"])


def _is_visit(job: Job) -> bool:
    return job["kind"] in ("Recover", "Distress")


def _has(hold: Freight | Stall | None, job: Job) -> bool:
    return hold is not None and any(item.id == job["item"] for item, _ in hold.contents)


def _lacks_medkit(cockpit: Cockpit, job: Job) -> bool:
    return job["kind"] == "Distress" and job["state"] != "done" and not _has(cockpit.vessel.freight, job)


def _calls(cockpit: Cockpit) -> Iterator[tuple[str, str | None]]:
    """Each job whose next step is a docking, and with whom."""
    for job, id in _held(cockpit):
        if job["state"] == "done" or _lacks_medkit(cockpit, job):
            yield id, job["station"]
        elif _is_visit(job):
            yield id, job["target"]


def is_visited(cockpit: Cockpit, contact: Contact) -> bool:
    """Whether it is the wreck or the caller of a job."""
    return any(_is_visit(job) and job["target"] == contact.ref for job, _ in _held(cockpit))


def is_outlaw(cockpit: Cockpit, contact: Contact) -> bool:
    return _bounty_on(cockpit, contact) is not None


def _bounty_on(cockpit: Cockpit, contact: Contact) -> str | None:
    jobs = _held(cockpit)
    return next(
        (id for job, id in jobs if job["kind"] == "Neutralize" and job["target"] == contact.ref), None
    )


def hunt(cockpit: Cockpit, enemy: Contact) -> Advice | None:
    """Brings a ship to a job's outlaw bow first. A Goto would arrive braking, with its drives to the guns."""
    if (id := _bounty_on(cockpit, enemy)) is None:
        return None
    if cockpit.vessel.docked:
        return Advice(["undock", "wait 30"], f"to go on with job {id}")
    is_far = enemy.range_m > HOSTILE_STANDOFF_M + PARKED_SLACK_M
    if (is_far or cockpit.vessel.course) and not order_refusal(cockpit.seat, Travel(to=id)):
        return Advice([f"travel {id}", "wait 600"], f"to park out of the reach of {named(enemy)}")
    if enemy.range_m < DEFAULT_ENGAGE_RANGE_M or enemy.closing_mps > CLOSING_MPS / 2.0:
        return None
    steps = [*only({"weapons down": cockpit.is_active(Stance)}), f"face {enemy.number}", "wait 300"]
    return Advice(
        [*steps, f"rcs forward {round(CLOSING_MPS / TICK_MPS)}", "wait 120"], f"to draw {named(enemy)} out"
    )


def approaching(cockpit: Cockpit, host: Contact) -> Advice | None:
    """None where the autopilot would not dock."""
    if order_refusal(cockpit.seat, Approach(target=host.ref)):
        return None
    return Advice([f"approach {host.number}", "wait 600"], f"to dock with {named(host)}")


def docked_errand(cockpit: Cockpit) -> Advice | None:
    stall = cockpit.vessel.stall
    host = stall and cockpit.vessel.contact(stall.serial)
    partner = host.ref if host else None
    for job, id in _held(cockpit):
        item = job["item"] or ""
        if not order_refusal(cockpit.seat, HandIn(job=job["id"])):
            return Advice([f"hand_in {id}", "wait 1"], f"for {job['reward_cr']} credits")
        if job["kind"] == "Recover" and job["target"] == partner:
            if _has(stall, job):
                return Advice([f"take {item} all", "wait 1"], f"for job {id}")
            return Advice(["undock", "wait 30"], f"to finish job {id}, after any stripping")
        if _lacks_medkit(cockpit, job) and not order_refusal(cockpit.seat, Buy(item=item)):
            return Advice([f"buy {item}", "wait 1"], f"for job {id}")
    # Only the scenario's own offers never expire.
    offers = (cockpit.facts.jobs and cockpit.facts.jobs["board"]) or []
    for job, id in zip(offers, short_ids(offers), strict=True):
        if job["expires_in_s"] is None and not order_refusal(cockpit.seat, AcceptJob(job=job["id"])):
            return Advice([f"accept_job {id}", "wait 1"], f"for {job['reward_cr']} credits")
    away = next((id for id, ref in _calls(cockpit) if ref != partner), None)
    return Advice(["undock", "wait 30"], f"to go on with job {away}") if away else None


def flown_errand(cockpit: Cockpit) -> Advice | None:
    for id, ref in _calls(cockpit):
        host = next((each for each in cockpit.vessel.traffic if each.ref == ref), None)
        if host and (advice := approaching(cockpit, host)):
            return advice
        if host is None and not order_refusal(cockpit.seat, Travel(to=id)):
            return Advice([f"travel {id}", "wait 600"], f"to go on with job {id}")
    return None
