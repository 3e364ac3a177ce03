"""The clock, the frame and its panels."""

from functools import partial

from engine.fronts.text import jobs, panels, stations
from engine.fronts.text.arguments import whole
from engine.fronts.text.cockpit import Cockpit
from engine.fronts.text.verbs.registry import Deed, Words, gate, verb

MOST_WAIT_TICKS = 1_000_000


@verb("wait N", "Let N ticks pass, 60 a second. Nothing else moves time", queues=False)
def wait(cockpit: Cockpit, words: Words) -> Deed:
    ticks = whole(words[0], "N", 0, MOST_WAIT_TICKS)
    return lambda run: run.wait(ticks)


@verb("look", "Print the frame again", queues=False, after_end=True)
def look(cockpit: Cockpit, words: Words) -> Deed:
    return lambda run: None


def _show(panel: panels.Panel, cockpit: Cockpit, words: Words) -> Deed:
    if panel is not panels.objective:
        _ = cockpit.vessel
    if panel in (jobs.jobs, jobs.chart):
        gate(None if cockpit.facts.jobs else "only a generated world has jobs and a chart")
    return lambda run: run.show(panel)


for _panel, _summary in (
    (panels.objective, "What wins, and what is done"),
    (panels.contacts, "Every ship, beacon and canister on the radar"),
    (panels.bodies, "Every planet, asteroid and wreck on the radar"),
    (panels.ship, "Your sections and their health"),
    (panels.cargo, "Your hold, and that of a ship you are docked with"),
    (stations.yard, "What a docked station would rebuild, add, swap or sell you"),
    (stations.stations, "The stations that you have docked at, and their prices then"),
    (jobs.jobs, "Your jobs and goal, a docked station's offers, and stances"),
    (jobs.chart, "The nearest stations, sensed or not"),
):
    verb(_panel.__name__, _summary, queues=False)(partial(_show, _panel))
