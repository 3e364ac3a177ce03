"""The frame: who and when, the objective, the spine, the middle and the log. At the end, the end card."""

from components.mission import Mission
from components.run import TICK_S
from components.seat import Tally
from engine.fronts.text.anchors import named
from engine.fronts.text.blocks import contacts_block, flight_block, hull_block, weapons_block
from engine.fronts.text.nudge import nudge
from engine.fronts.text.page import COLUMNS, clip, counted, heading, row, safe, wrap
from engine.fronts.text.panels import Panel
from engine.fronts.text.scope import scope
from engine.fronts.text.spelling import spoken
from engine.fronts.text.view import View
from engine.perception.facts import Kind
from engine.perception.figures import distance_text, time_text

LEAST_ROWS = 22
DAY_S = 86_400.0


def day_of(tick: int) -> int:
    return int(tick * TICK_S / DAY_S) + 1


def _identity(view: View) -> list[str]:
    tick, seed = view.readout.tick, view.briefing.world_seed
    when = f"  day {day_of(tick)}  tick {tick}"
    name = safe(view.briefing.name) + ("" if seed is None else f", world {seed}")
    return ["=" * COLUMNS, clip(f"VOIDHELM  {name}", COLUMNS - len(when)) + when]


def _progress(view: View) -> str:
    """With no total: a scenario may post more objectives as these are done."""
    mission = view.sim.one(Mission)
    done = len({entry.id for entry in mission.log if entry.kind == "completed"} - {*mission.objectives})
    return f"{done} done" + (f", {len(mission.objectives)} open" if mission.objectives else "")


def _story(view: View) -> list[str]:
    mission = view.readout.mission
    first, *others = [spoken(each.message) for each in mission.objectives if not each.done] or ["none"]
    lines = wrap(f"OBJECTIVE: [{_progress(view)}] " if view.sim.one(Mission).log else "OBJECTIVE: ", first, 2)
    for message in others:
        lines += wrap("  also: ", message, 2)
    for label, value in mission.gauges:
        lines += wrap("  gauge: ", safe(f"{label} {value}"))
    return lines


def _threat(view: View) -> str:
    vessel = view.readout.vessel
    threats = [each for each in vessel.contacts if each.threat] if vessel else []
    ships = [each for each in threats if each.kind is not Kind.TORPEDO]
    inbound = [each for each in threats if each.kind is Kind.TORPEDO and each.locking]
    words = [f"{len(inbound)} TORPEDO INBOUND at {distance_text(inbound[0].range_m)}"] if inbound else []
    if ships:
        more = f" and {len(ships) - 1} more" if ships[1:] else ""
        words.append(f"{named(ships[0])} at {distance_text(ships[0].range_m)}{more}")
    return "; ".join(words + ["you are locked"] * bool(vessel and vessel.targeting.locked_on)) or "none"


def _spine(view: View) -> list[str]:
    queue = view.queue
    waiting = [*queue.typed] or [f"rcs {direction} {ticks}" for direction, ticks in queue.jets]
    waiting += ["fire, once the weapons are hot"] * bool(queue.triggers and not queue.typed)
    return [
        *wrap("threat: ", _threat(view), 2),
        *(wrap("queued: ", safe(", ".join(waiting)), 2) if waiting else []),
        *wrap("now: ", nudge(view), 2),
        "more: `actions` lists what you can do; `help` lists every verb",
    ]


def _middle(view: View) -> list[str]:
    if view.readout.vessel is None:
        return [heading("FLIGHT"), "  You have no ship."]
    return [
        *flight_block(view),
        *scope(view.vessel.flight, view.ranked, view.cursor),
        *contacts_block(view),
        *weapons_block(view),
        *hull_block(view),
    ]


def _radio(view: View) -> list[str]:
    mission = view.readout.mission
    lines = [
        line for each in mission.radio for line in wrap("  ", f"{safe(each.speaker)}: {spoken(each.text)}", 4)
    ]
    if title := mission.title:
        lines[:0] = wrap("  ", safe(", ".join(filter(None, (title.location, title.date, title.note)))), 4)
    return [heading("RADIO"), *lines] if lines else []


def _log(view: View) -> list[str]:
    entries = view.seat.memory.recent
    rows = [clip(f"{'*' if each.anchor else ' '} {each.tick:>6} {each.text}").rstrip() for each in entries]
    return [heading("LOG", "by tick; `focus last` goes to the newest *"), *rows]


def _end_card(view: View) -> list[str]:
    mission, tally = view.readout.mission, view.sim.one(Tally)
    outcome, tick = mission.outcome, tally.outcome_tick or view.readout.tick
    word = "SHIP LOST" if outcome is None else "VICTORY" if outcome.victory else "DEFEAT"
    lines = [heading(word, f"at tick {tick}")]
    lines += wrap("  ", spoken(outcome.message), 2) if outcome and outcome.message else []
    lines += [
        f"OBJECTIVE: {_progress(view)}",
        *row("time", time_text(mission.elapsed_s)),
        *row("kills", str(len(tally.kills))),
        *row("fired", counted(tally.ammo_spent, "round")),
        *row("damage", f"{tally.damage_taken:.0f} HP taken, {counted(tally.sections_lost, 'section')} lost"),
        *row("run", f"attempt {tally.attempts}" + ", marked for cheating" * tally.cheated),
    ]
    onward = ""
    if mission.prompt:
        onward = f"`continue` to {'try again' if mission.prompt.verb == 'RETRY' else 'go on'}, "
    return [*lines, f"now: {onward}`load` a save, or `quit`"]


def frame(view: View, panel: Panel | None = None) -> list[str]:
    if view.over:
        body = _end_card(view)
    else:
        body = [*_story(view), *_spine(view), *(panel or _middle)(view), *_radio(view)]
    lines = [*_identity(view), *body, *_log(view)]
    return [*lines, *[""] * (LEAST_ROWS - 1 - len(lines)), "=" * COLUMNS]
