"""The frame: who and when, the objective, a summary, the blocks or a panel, and the log; or the end card."""

from components.mission import Story
from components.run import TICK_S
from components.seat import Tally
from components.text import counted
from engine.fronts.text.advice import advice_text
from engine.fronts.text.anchors import named
from engine.fronts.text.blocks import contacts_block, fleet_block, flight_block, hull_block, weapons_block
from engine.fronts.text.cockpit import Cockpit
from engine.fronts.text.jobs import jobs_block
from engine.fronts.text.page import COLUMNS, clip, heading, row, safe, wrap
from engine.fronts.text.panels import Panel
from engine.fronts.text.scope import scope
from engine.fronts.text.stations import station_block
from engine.fronts.text.wording import in_verbs
from engine.perception.facts import Kind
from engine.perception.figures import distance_text, time_text
from systems.orders.fighting import Fire

LEAST_ROWS = 22
DAY_S = 86_400.0


def day_of(tick: int) -> int:
    return int(tick * TICK_S / DAY_S) + 1


def _identity(cockpit: Cockpit) -> list[str]:
    tick, seed = cockpit.facts.tick, cockpit.facts.briefing.world_seed
    seat = f"  seat {cockpit.seat.number}" if cockpit.seat.sim.shared else ""
    when = f"{seat}  day {day_of(tick)}  tick {tick}"
    name = safe(cockpit.facts.briefing.name) + ("" if seed is None else f", world {seed}")
    return ["=" * COLUMNS, clip(f"VOIDHELM  {name}", COLUMNS - len(when)) + when]


def _progress(cockpit: Cockpit) -> str:
    """With no total: a scenario may post more objectives as these are done."""
    story = cockpit.seat.one(Story)
    done = len({entry.id for entry in story.log if entry.kind == "completed"} - {*story.objectives})
    return f"{done} done" + (f", {len(story.objectives)} open" if story.objectives else "")


def _objectives(cockpit: Cockpit) -> list[str]:
    mission = cockpit.facts.mission
    first, *others = [in_verbs(each.message) for each in mission.objectives if not each.done] or ["none"]
    lines = wrap(
        f"OBJECTIVE: [{_progress(cockpit)}] " if cockpit.seat.one(Story).log else "OBJECTIVE: ", first, 2
    )
    for message in others:
        lines += wrap("  also: ", message, 2)
    for label, value in mission.gauges:
        lines += wrap("  gauge: ", safe(f"{label} {value}"))
    return lines


def _threat(cockpit: Cockpit) -> str:
    vessel = cockpit.facts.vessel
    threats = [each for each in vessel.contacts if each.threat] if vessel else []
    ships = [each for each in threats if each.kind is not Kind.TORPEDO]
    inbound = [each for each in threats if each.kind is Kind.TORPEDO and each.locking]
    words = [f"{len(inbound)} TORPEDO INBOUND at {distance_text(inbound[0].range_m)}"] if inbound else []
    if ships:
        more = f" and {len(ships) - 1} more" if ships[1:] else ""
        words.append(f"{named(ships[0])} at {distance_text(ships[0].range_m)}{more}")
    if vessel and vessel.targeting.locked_on:
        words.append("you are locked")
    return "; ".join(words) or "none"


def _summary(cockpit: Cockpit) -> list[str]:
    waiting = cockpit.notes.typed or [f"rcs {direction} {ticks}" for direction, ticks in cockpit.jets_left]
    if not cockpit.notes.typed and any(job.do == Fire.name() for job in cockpit.jobs):
        waiting.append("fire, once the weapons are hot")
    return [
        *wrap("threat: ", _threat(cockpit), 2),
        *(wrap("queued: ", safe(", ".join(waiting)), 2) if waiting else []),
        *wrap("now: ", advice_text(cockpit), 2),
        "more: `actions` lists what you can do; `help` lists every verb",
    ]


def _blocks(cockpit: Cockpit) -> list[str]:
    if cockpit.facts.vessel is None:
        return [heading("FLIGHT"), "  You have no ship."]
    if host := cockpit.vessel.host:
        middle = [*station_block(cockpit, host), *jobs_block(cockpit), *fleet_block(cockpit)]
        return [*flight_block(cockpit), *middle, *contacts_block(cockpit), *hull_block(cockpit)]
    return [
        *flight_block(cockpit),
        *scope(cockpit.vessel.flight, cockpit.ranked, cockpit.cursor),
        *contacts_block(cockpit),
        *jobs_block(cockpit),
        *fleet_block(cockpit),
        *weapons_block(cockpit),
        *hull_block(cockpit),
    ]


def _radio(cockpit: Cockpit) -> list[str]:
    mission = cockpit.facts.mission
    lines = [
        line
        for each in mission.radio
        for line in wrap("  ", f"{safe(each.speaker)}: {in_verbs(each.text)}", 4)
    ]
    if title := mission.title:
        lines[:0] = wrap("  ", safe(", ".join(filter(None, (title.location, title.date, title.note)))), 4)
    return [heading("RADIO"), *lines] if lines else []


def _log(cockpit: Cockpit) -> list[str]:
    entries = cockpit.notes.log.recent
    rows = [clip(f"{'*' if each.anchor else ' '} {each.tick:>6} {each.text}").rstrip() for each in entries]
    return [heading("LOG", "by tick; `focus last` goes to the newest *"), *rows]


def _end_card(cockpit: Cockpit) -> list[str]:
    mission, tally = cockpit.facts.mission, cockpit.seat.one(Tally)
    outcome, tick = mission.outcome, tally.outcome_tick or cockpit.facts.tick
    word = "SHIP LOST" if outcome is None else "VICTORY" if outcome.victory else "DEFEAT"
    lines = [heading(word, f"at tick {tick}")]
    lines += wrap("  ", in_verbs(outcome.message), 2) if outcome and outcome.message else []
    lines += [
        f"OBJECTIVE: {_progress(cockpit)}",
        *row("time", time_text(mission.elapsed_s)),
        *row("kills", str(len(tally.kills))),
        *row("fired", counted(tally.ammo_spent, "round")),
        *row("damage", f"{tally.damage_taken:.0f} HP taken, {counted(tally.sections_lost, 'section')} lost"),
        *row("run", f"attempt {tally.attempts}{', marked for cheating' if tally.cheated else ''}"),
    ]
    onward = ""
    if mission.prompt:
        onward = f"`continue` to {'try again' if mission.prompt.verb == 'RETRY' else 'go on'}, "
    return [*lines, f"now: {onward}`load` a save, or `quit`"]


def frame(cockpit: Cockpit, panel: Panel | None = None) -> list[str]:
    if cockpit.over:
        body = _end_card(cockpit)
    else:
        body = [*_objectives(cockpit), *_summary(cockpit), *(panel or _blocks)(cockpit), *_radio(cockpit)]
    lines = [*_identity(cockpit), *body, *_log(cockpit)]
    return [*lines, *[""] * (LEAST_ROWS - 1 - len(lines)), "=" * COLUMNS]
