"""Works the screens as a driver does: by the names and rectangles in the snapshot."""

from functools import cache

from content.catalog import load_catalog
from engine.core.game import CoreGame, FromSeat
from engine.core.inputs import Command, Key, KeyTap, PointerMove, Text
from engine.core.session import open_menu
from engine.screens.compose import compose
from engine.screens.entry import screens_of
from tests.support import Play, game_from_text, scenario_text


@cache
def catalog():
    return load_catalog(installed=False)


class Driver(Play):
    """Works one seat's screens."""

    def __init__(self, game, number=0):
        super().__init__(game)
        self.number = number

    @property
    def seat(self):
        return self.game.seat(self.number)

    def step(self, inputs):
        return self.game.step([FromSeat(self.number, each) for each in inputs])

    def run(self, ticks=1):
        self.pending = [FromSeat(self.number, each) for each in self.pending]
        return super().run(ticks)

    def send(self, *inputs):
        self.pending += inputs
        return self.run()

    def ui(self):
        return self.snapshot()["ui"]

    def targets(self):
        return {
            target["name"]: list(target["rect"])
            for target in self.game.screens(self.seat).describe()["targets"]
        }

    def click(self, *places):
        for place in places:
            self.send(PointerMove(place)).send(Key("MouseLeft")).send(Key("MouseLeft", down=False))
        return self

    def keys(self, *names):
        return self.send(*map(KeyTap, names))

    def type(self, text):
        return self.send(Text(text))

    def fill(self, field, text):
        x, y, w, h = self.targets()[field]
        return self.click((x + w - 2.0, y + h / 2)).keys(*["Backspace"] * 10).type(text)

    def command(self, line, discreet=False):
        [answer] = self.step([Command(line, discreet)])
        return answer

    def new_world(self, seed):
        return self.click("New Game Button").fill("World Seed Field", str(seed)).click("Create World Button")

    def tally(self):
        return self.snapshot()["tally"]


def words(driver):
    """All the text on the seat's screen."""
    nodes = compose(driver.game, driver.seat).nodes
    return " ".join(getattr(node, key, "") for node in nodes for key in ("text", "note", "label"))


def at_the_menu(seed=7, content=None, **flags):
    game = CoreGame(content or catalog(), seed, **flags, screens=screens_of)
    open_menu(game.sim)
    return Driver(game)


def playing(scenario_id, **flags):
    game = CoreGame(catalog(), 7, **flags, screens=screens_of)
    game.start(scenario_id)
    return Driver(game)


def staged(*on_start, events="", hold_outcome=False, fog=False):
    text = scenario_text(*on_start, events=events)
    game = game_from_text(text.replace("events:", "fog: true, events:", 1) if fog else text)
    game.hold_outcome = hold_outcome
    return Driver(game)
