"""Nothing gives away the name, id or health of a ship that was never locked."""

import re

from components.ship import Hull
from engine.fronts.text.verbs.registry import VERBS
from engine.screens.shell.registry import COMMANDS
from systems.physics.damage import wound
from tests.cargo.scenes import NEW_GAME_HOLD, warship
from tests.support import inline, section, ship
from tests.text.typist import Typist

ID, NAME, UNSEEN = "zqxjkid", "Vwyxname", "zqxjkfar"
SECRETS = re.compile("zqxjk|vwyx|7717|7,717|7777|7,777", re.IGNORECASE)
# Its health as built is 7777, and 7717 once the middle section is shot out and the last one adrift.
SPINE = inline(
    section("head", "basic_controller", (0, 0, 0), patch="(health: 7717)"),
    section("neck", "light_hull", (0, 0, 1), patch="(health: 30)"),
    section("tail", "light_hull", (0, 0, 2), patch="(health: 30)"),
)


def stranger(id, at, design=SPINE, controller="None"):
    text = ship(id, design, at, controller=controller, extra="allegiance: Some(Enemy)")
    return text.replace(f'name: "{id}"', f'name: "{NAME}"')


def sweep(typist, number):
    """Tries the true names too, so only what was not typed may count as given away."""
    names = [str(number), f"#{number}", "hostile", "z", "v", ID[:-1], NAME[:-1].lower(), ID, NAME, UNSEEN]
    lines = [
        f"{verb} {name}".strip()
        for verb in [
            *(each for each in VERBS if each not in ("wait", "quit", "save", "load")),
            "act 1",
            "shell help",
        ]
        for name in [
            "",
            *(names if VERBS.get(verb) is None or "TARGET" in VERBS[verb].usage else names[-3:-2]),
        ]
    ]
    lines += ["shell cheats enable", "focus last", "save", "load"]
    for command in COMMANDS.values():
        rests = names[1:2] + names[-5:] if command.arguments else [""]
        fill = " ".join(["head", "1"][: max(len(command.arguments) - 1, 0)])
        lines += [f"shell {command.name} {rest} {fill if rest else ''}" for rest in rests]
    return [(line, typist.ask(line).text) for line in lines]


def test_no_verb_panel_error_event_or_shell_command_tells_of_a_ship_never_locked():
    typist = Typist.at(
        warship(NEW_GAME_HOLD),
        stranger(ID, (0.0, 0.0, -140.0)),
        stranger(UNSEEN, (0.0, 0.0, 150_000.0)),
        stranger("zqxjkgun", (1500.0, 0.0, 0.0), "block_gunship", "AI(())"),
        f'Objective((id: "kill_{ID}", message: "Deal with it."))',
        f'VariableSet((key: "{ID}_hp", expression: "7717"))',
    )
    number = typist.number(ID)
    typist.do("look")
    wound(typist.sim, number, typist.of(ID, Hull), 1, 30.0)
    typist.do("weapons up", "radar on", "wait 30", "radar off", "wait 200")
    assert (
        any("opens fire" in line for line in typist.told) and f"hostile #{number}" in typist.blocks[-1].text
    )
    assert not SECRETS.search("\n".join(block.text for block in typist.blocks))
    typist.do("save before")
    answers = {}
    for line, text in sweep(typist, number):
        for word in line.split():
            text = re.sub(f"`[^`]*{re.escape(word)}[^`]*`", "`_`", text) if SECRETS.search(word) else text
        assert not SECRETS.search(text), f"{line}\n{text}"
        answers[line] = text
    # A right guess is answered as a wrong one is.
    assert answers[f"face {ID}"] == answers[f"face {ID[:-1]}"]
    listed = answers["contacts"].split("== CONTACTS")[1].split("== LOG")[0]
    assert f"#{number} hostile" in listed and "%" not in listed

    typist.do("load before")
    typist.lock(ID, combat=True)
    assert NAME in typist.do("look").text and "7717/7777" in typist.do(f"shell ship {ID}").text
