"""Scenes, the ship's computer, saves, help and leaving."""

from engine.core.saves.slots import DEFAULT_NAME
from engine.fronts.text.cockpit import Cockpit
from engine.fronts.text.verbs.registry import MANY, VERBS, Deed, Words, gate, saying, verb

PREFACE = (
    "A verb only queues input; `wait N` carries it out. The `now:` line",
    "suggests what to type next. A TARGET is a contact's #number or name.",
    "To hold a control, type its verb once: it stays on until you end it.",
    "A bearing such as `left 27 down 15` is the two verbs that face it.",
)


@verb("skip", "Skip the scene that is playing", works={"scenario.cinematic_skip": ""})
def skip(cockpit: Cockpit, words: Words) -> Deed:
    prompt = cockpit.facts.mission.prompt
    gate(
        None if prompt and prompt.verb == "SKIP" else "no scene can be skipped now",
        "`wait` lets one play, and `now:` says when it can",
    )
    return lambda run: run.skip()


@verb(
    "continue",
    "Go on to the scenario that is queued",
    works={"scenario.scenario_advance": ""},
    queues=False,
    after_end=True,
)
def go_on(cockpit: Cockpit, words: Words) -> Deed:
    prompt = cockpit.facts.mission.prompt
    if prompt is None or prompt.verb == "SKIP":
        gate("run ended" if cockpit.over else "no scenario is queued; one may be when this is won or lost")
    return lambda run: run.go_on()


@verb("shell LINE", "One line at the ship's computer; try `shell help`", most=MANY, queues=False)
def shell(cockpit: Cockpit, words: Words) -> Deed:
    return lambda run: run.shell(" ".join(words))


@verb("save [NAME]", "Save the whole run", queues=False)
def save(cockpit: Cockpit, words: Words) -> Deed:
    return lambda run: run.save(words[0] if words else DEFAULT_NAME)


@verb("load [NAME]", "Go back to a save", queues=False, after_end=True)
def load(cockpit: Cockpit, words: Words) -> Deed:
    return lambda run: run.load(words[0] if words else None)


@verb("help", "This list", most=MANY, queues=False)
def show_help(cockpit: Cockpit, words: Words) -> Deed:
    asked = [each for each in VERBS.values() if words and each.name == words[0].lower()] or VERBS.values()
    width = max(len(each.usage) for each in asked)
    return saying(*PREFACE, *(f"  {each.usage:<{width}}  {each.summary}" for each in asked))


@verb("quit", "Leave, without saving", queues=False, after_end=True)
def leave(cockpit: Cockpit, words: Words) -> Deed:
    return lambda run: run.leave()
