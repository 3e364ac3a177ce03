"""What the scenario is telling the pilot: objectives, the radio, its staging and the outcome."""

from itertools import takewhile

from components import mission as state
from components.mission import RADIO_LINES_SHOWN
from components.run import TICK_S, ticks_in
from components.seat import Fleet
from components.sectors import OpenWorld
from components.staging import Staging
from components.staging import Title as StagedTitle
from engine.core.wires import ADVANCE, SKIP, WIRES, live_wires
from engine.perception.actions import key_of
from engine.perception.facts import Action, Briefing, Mission, Objective, Outcome, RadioLine, Title
from systems.script.gauges import gauge_rows
from systems.seats import Seat
from systems.sim import Sim

NEWS_TICKS = ticks_in(3.0)


def _objectives(story: state.Story, now: int) -> tuple[Objective, ...]:
    """Those just done, then the open ones."""
    recent = list(takewhile(lambda entry: now - entry.tick < NEWS_TICKS, reversed(story.log)))
    news = {entry.id: (entry, (entry.tick + NEWS_TICKS - now) * TICK_S) for entry in reversed(recent)}
    done = [
        Objective(id, entry.message, True, news_s)
        for id, (entry, news_s) in news.items()
        if id not in story.objectives
    ]
    open_now = [
        Objective(id, message, False, news[id][1] if id in news else 0.0)
        for id, message in story.objectives.items()
    ]
    return (*done, *open_now)


def _prompt(seat: Seat, mission: state.Mission, hold_outcome: bool) -> Action | None:
    if mission.switch and not (hold_outcome and mission.outcome):
        verb, wire = "RETRY" if mission.switch.scenario == mission.scenario else "CONTINUE", ADVANCE
    elif mission.skippable and not mission.outcome:
        verb, wire = "SKIP", SKIP
    else:
        return None
    return Action(verb, wire, key_of(seat, wire)) if WIRES[wire] in live_wires(seat) else None


def read_mission(seat: Seat, hold_outcome: bool) -> Mission:
    sim, story = seat.sim, seat.one(state.Story)
    mission, card, now = sim.one(state.Mission), sim.one(Staging).title, sim.now

    def times(shown: state.RadioLine | StagedTitle) -> tuple[float, float]:
        return (now - shown.since_tick) * TICK_S, (shown.until_tick - now) * TICK_S

    title = None
    if card and now < card.until_tick:
        title = Title(card.corner, card.location, card.date, card.note, *times(card))
    verdict = seat.outcome
    return Mission(
        scenario=mission.scenario,
        elapsed_s=mission.elapsed_ticks * TICK_S,
        objectives=_objectives(story, now),
        radio=tuple(
            RadioLine(line.speaker, line.text, line.accent, *times(line))
            for line in story.comms[-RADIO_LINES_SHOWN:]
            if now < line.until_tick
        ),
        gauges=tuple(gauge_rows(sim)),
        title=title,
        cinematic=mission.cinematic is not None or seat.one(Fleet).suspended,
        outcome=Outcome(verdict.kind == "Victory", verdict.message) if verdict else None,
        prompt=_prompt(seat, mission, hold_outcome),
    )


def read_briefing(sim: Sim) -> Briefing:
    """What the scenario list and the pause menu say of the scenario."""
    scenario = sim.catalog.scenarios[sim.one(state.Mission).scenario or ""]
    world, winnable = sim.one(OpenWorld), sim.catalog.winnable(scenario.id)
    return Briefing(
        scenario.name or scenario.id, scenario.description, world.shown_seed, winnable, world.seed is not None
    )
