"""The frame's block of jobs, and the panels of jobs and of the chart."""

from engine.fronts.text.cockpit import Cockpit
from engine.fronts.text.page import clip, heading, safe, wrap
from engine.perception.figures import distance_text
from engine.perception.jobs import goal_text, short_ids, stance_text
from engine.protocol.jobs import Job


def _rows(cockpit: Cockpit, jobs: list[Job]) -> list[str]:
    lines = []
    for job, id in zip(jobs, short_ids(jobs), strict=True):
        way = (
            f" {distance_text(job['distance_m'])} away."
            if job["kind"] != "Procure" or job["state"] == "done"
            else ""
        )
        target = next(
            (f" It is #{each.number}." for each in cockpit.vessel.contacts if each.ref == job["target"]), ""
        )
        lines += wrap(
            f"  {id} ", safe(f"{job['kind']}, {job['reward_cr']} cr: {job['task']}{way}{target}"), 6
        )
    return lines


def jobs_block(cockpit: Cockpit) -> list[str]:
    """The frame's lines about jobs. There are none outside a generated world."""
    jobs = cockpit.facts.jobs
    if jobs is None:
        return []
    if jobs["held"]:
        lines = [
            heading("JOBS", "`travel JOB` flies there; `hand_in JOB`; `drop_job JOB`"),
            *_rows(cockpit, jobs["held"]),
        ]
    else:
        lines = [heading("JOBS", "none held; `chart` lists the stations")]
    if jobs["board"] is not None:
        lines += [
            heading("JOB BOARD", "`accept_job JOB`; `discard_job JOB`"),
            *(_rows(cockpit, jobs["board"]) or ["  none"]),
        ]
    return lines


def _stances(cockpit: Cockpit) -> list[str]:
    lines = [heading("STANCES", "3 jobs are a step up, and 3 kills a step down")]
    for each in cockpit.facts.stances:
        fine = f"; `pay_fine {each['name']}` costs {each['fine_cr']} cr" if each["fine_cr"] else ""
        lines += wrap(f"  {each['name']:<14}", stance_text(each) + fine, 16)
    return lines


def jobs(cockpit: Cockpit) -> list[str]:
    goal = cockpit.facts.jobs["goal"] if cockpit.facts.jobs else None
    lines = [heading("GOAL"), *wrap("  ", safe(f"{goal['title']}: {goal_text(goal)}"), 2)] if goal else []
    return [*jobs_block(cockpit), *lines, *_stances(cockpit)]


def chart(cockpit: Cockpit) -> list[str]:
    lines = [heading("CHART", "`travel NAME` flies there, by a name's first word")]
    for each in cockpit.facts.chart:
        where = f"{each['name'].partition(',')[0]:<20}{distance_text(each['distance_m']):>9}"
        lines.append(
            clip(f"  {where}  {each['market']:<14} {each['stance'] or 'dead':<8}{each['civilization']}")
        )
    return [*lines, *_stances(cockpit)]
