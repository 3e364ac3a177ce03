"""The program behind the `window` seat. It sends a person's inputs as acts, and shows a copy of the game.

The copy follows the audit, as a film's does, so the referee and the game do nothing special for it.
"""

import os
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from bench import client as gestures
from bench.client import Client, Gesture
from bench.film.playback import play_ticks, start_game
from bench.referee.process import profile_environment
from bench.requests.gestures import MAX_GESTURES
from bench.shapes import View
from bench.support.scratch import Scratch
from engine.core.errors import UserError
from engine.core.game import CoreGame
from engine.core.inputs import KEY_PREFIX, Aim, Input, Key, KeyTap, PointerMove, Text, Wheel
from engine.core.preferences import Preferences
from engine.core.wires import WIRES
from engine.fronts.window import run_window

SPARE_KEYS = [f"F{number}" for number in range(13, 25)]
AIM_DECIMALS = 3


def as_gestures(inputs: list[Input], ticks: int) -> list[Gesture]:
    """Keys fall on the act's first tick, and the mouse's motion is spread over all of them."""
    made: list[Gesture] = []
    motion: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for sent in inputs:
        match sent:
            case Aim(wire, (x, y)):
                motion[wire][0] += x / ticks
                motion[wire][1] += y / ticks
            case Key(name, down):
                made.append((gestures.press if down else gestures.release)(KEY_PREFIX + name))
            case KeyTap(name):
                made.append(gestures.key(name))
            case Text(text):
                made.append(gestures.text(text))
            case PointerMove(to):
                made.append(gestures.pointer_to(to))
            case Wheel(lines):
                made.append(gestures.wheel(lines))
    for wire, (x, y) in motion.items():
        made.append(gestures.aim(wire, round(x, AIM_DECIMALS), round(y, AIM_DECIMALS), ticks))
    return made


def rebinding(bindings: Mapping[str, str]) -> list[Gesture]:
    """The commands that give a seat these keys. Spare ones come first, so that two actions can swap."""
    steps = [*zip(bindings, SPARE_KEYS, strict=False), *bindings.items()]
    return [gestures.command(f"bind {WIRES[wire].action} {key}") for wire, key in steps]


class RefereeLink:
    """Acts on a thread of its own, so that the window never waits for the referee."""

    def __init__(self, client: Client, game: CoreGame, audit: Path, bindings: Mapping[str, str]) -> None:
        """The copy catches up with the run, which may be a resumed one."""
        self._client, self._game, self._ticks = client, game, play_ticks(game, audit)
        self._view = client.observe()
        self._unsent = rebinding(bindings)
        self._sender = ThreadPoolExecutor(1)
        self._act: Future[View] | None = None
        while self.ticks_in_hand:
            self.step()

    @property
    def ticks_in_hand(self) -> int:
        return max(self._view["tick"] - self._game.tick, 0)

    @property
    def is_busy(self) -> bool:
        return self._act is not None

    @property
    def is_over(self) -> bool:
        return self._view["over"]

    def poll(self) -> None:
        if self._act and self._act.done():
            self._view, self._act = self._act.result(), None

    def act(self, inputs: list[Input], ticks: int) -> None:
        made = self._unsent + as_gestures(inputs, ticks)
        self._unsent = made[MAX_GESTURES:]
        self._act = self._sender.submit(self._client.act, *made[:MAX_GESTURES], ticks=ticks)

    def step(self) -> None:
        """A tick is audited before it is answered, so this never reads up to the audit's end."""
        next(self._ticks)

    def leave(self) -> None:
        """Gives up, unless the run is over."""
        self._sender.shutdown()
        self.poll()
        if not self.is_over:
            self._client.finish("gave_up", "The window was closed.")


@contextmanager
def _blank_profile() -> Iterator[None]:
    """The referee's game has none of the user's mods or keys."""
    before = dict(os.environ)
    with Scratch(None) as home:
        os.environ.update(profile_environment(home.path))
        yield
    os.environ.clear()
    os.environ.update(before)


def main(audit: Path, seat: int, size: tuple[int, int]) -> None:
    with _blank_profile():
        game = start_game(audit)
    # With no path, so that nothing that is changed here replaces the user's own settings.
    game.preferences = Preferences()
    game.preferences.now = settings = Preferences.of_user().now
    with Client() as client:
        link = RefereeLink(client, game, audit, settings.bindings)
        run_window(game, size, game.preferences.preset, mute=False, seat=seat, link=link)
        link.leave()


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]), int(sys.argv[2]), (int(sys.argv[3]), int(sys.argv[4])))
    except UserError as error:
        sys.exit(f"error: {error}")
