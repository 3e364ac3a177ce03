"""Scenes, the ship's computer, saves, help and leaving."""

from engine.core.saves.slots import DEFAULT_NAME
from engine.fronts.text.verbs.flying import tap
from engine.fronts.text.verbs.registry import MANY, VERBS, Deed, Words, gate, verb
from engine.fronts.text.view import View

PREFACE = (
    "A verb only queues input; `wait N` carries it out. The `now:` line",
    "suggests what to type next. A TARGET is a contact's #number or name.",
    "To hold a control, type its verb once: it stays on until you end it.",
    "A bearing such as `left 27 down 15` is the two verbs that face it.",
)


@verb("skip", "Skip the scene that is playing", works={"scenario.cinematic_skip": ""})
def skip(view: View, words: Words) -> Deed:
    prompt = view.readout.mission.prompt
    gate(
        None if prompt and prompt.verb == "SKIP" else "no scene can be skipped now",
        "`wait` lets one play, and `now:` says when it can",
    )
    return tap(view, prompt.wire if prompt else "", None)


@verb(
    "continue",
    "Go on to the scenario that is queued",
    works={"scenario.scenario_advance": ""},
    queues=False,
    after_end=True,
)
def go_on(view: View, words: Words) -> Deed:
    prompt = view.readout.mission.prompt
    if prompt is None or prompt.verb == "SKIP":
        gate("run ended" if view.over else "no scenario is queued; one may be when this is won or lost")
    return lambda console: console.go_on()


@verb("shell LINE", "One line at the ship's computer; try `shell help`", most=MANY, queues=False)
def shell(view: View, words: Words) -> Deed:
    return lambda console: console.shell(" ".join(words))


@verb("save [NAME]", "Save the whole run", queues=False)
def save(view: View, words: Words) -> Deed:
    return lambda console: console.save(words[0] if words else DEFAULT_NAME)


@verb("load [NAME]", "Go back to a save", queues=False, after_end=True)
def load(view: View, words: Words) -> Deed:
    return lambda console: console.load(words[0] if words else None)


@verb("help", "This list", most=MANY, queues=False)
def show_help(view: View, words: Words) -> Deed:
    asked = [each for each in VERBS.values() if words and each.name == words[0].lower()] or VERBS.values()
    width = max(len(each.usage) for each in asked)
    return lambda console: console.say(
        *PREFACE, *(f"  {each.usage:<{width}}  {each.summary}" for each in asked)
    )


@verb("quit", "Leave, without saving", queues=False, after_end=True)
def leave(view: View, words: Words) -> Deed:
    return lambda console: console.leave()
