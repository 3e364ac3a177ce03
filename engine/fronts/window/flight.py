"""The window's loop: events, the ticks that are due, then one frame."""

import sys
import time
from typing import Any

from components.controls import Controls, Pause
from components.mission import Mission
from components.screens import Menu, Screens
from components.text import printable
from engine.audio.hearing import Ear
from engine.audio.soundscape import Soundscape
from engine.core.game import CoreGame, FromSeat
from engine.core.inputs import Key, KeyTap
from engine.core.screen_controller import in_flight
from engine.core.session import at_menu
from engine.fronts.window.devices import Devices
from engine.fronts.window.pace import Pace
from engine.fronts.window.reloading import Reloader
from engine.fronts.window.sizes import SIDE_PX
from engine.perception import followed
from engine.render.picture import Picture
from systems.seats import Seat

QUIT = Key("KeyQ")
HINTS = {
    Pause.UNPAUSED: "Esc pauses and frees the mouse",
    Pause.PAUSED: "Paused: Esc resumes, Q quits",
    Pause.INTERFACE: "Tab goes back to the helm",
    Pause.COMMANDS: "Esc closes the shell",
}
SHORTEST_FRAME_S = 1 / 250
"""For a display that does not make a frame wait."""
SCREEN_FRAME_S = 1 / 60
LONGEST_NAME = 60


class Flight:
    def __init__(
        self, game: CoreGame, seat: int, window: Any, graphics: str | None, soundscape: Soundscape | None
    ) -> None:
        self._game, self._window, self._soundscape = game, window, soundscape
        self._seat_number = seat
        self._picture = picture = Picture(self._size(), graphics, seat=seat, piloted=True)
        self._devices, self._ear = Devices(), Ear()
        self._notice = ""
        self._plays_unattended = False
        """A modder who watches the scenario is typing in another window."""
        window.push_handlers(self._devices)
        window.set_minimum_size(SIDE_PX[0], SIDE_PX[0])
        print(f"drawing {picture.preset.name} on {picture.renderer_name}", file=sys.stderr)
        print(f"{HINTS[Pause.UNPAUSED]}; then Q quits", file=sys.stderr)

    @property
    def _seat(self) -> Seat:
        return self._game.seat(followed(self._game.sim, self._seat_number))

    @property
    def _pause(self) -> Pause:
        return self._seat.one(Controls).pause

    @property
    def _is_at_top_menu(self) -> bool:
        return self._pause is Pause.PAUSED and self._seat.one(Screens).menu is Menu.TOP

    @property
    def _hint(self) -> str:
        return HINTS[self._pause]

    @property
    def _wants_mouse(self) -> bool:
        return in_flight(self._seat) and self._devices.focused

    def run(self, reloader: Reloader | None = None) -> CoreGame | None:
        """Until the person quits, or until the reloader has a game to take over, which it returns."""
        if reloader:
            self._devices.focused, self._plays_unattended = reloader.focused, True
        # The first frame builds the sky and the models, and the game's time should not start before it.
        self._draw(1.0)
        pace = Pace(time.perf_counter())
        while not (self._window.has_exit or self._game.exiting):
            if reloader:
                if successor := reloader.successor(self._game):
                    reloader.focused = self._devices.focused
                    self._leave_window()
                    return successor
                self._notice = reloader.notice
            began_s = time.perf_counter()
            self._window.dispatch_events()
            is_moving = self._play(pace.ticks_due(began_s))
            self._dress_window()
            self._draw(pace.blend if is_moving else 1.0)
            least_s = SHORTEST_FRAME_S if is_moving and in_flight(self._seat) else SCREEN_FRAME_S
            time.sleep(max(began_s + least_s - time.perf_counter(), 0.0))
        return None

    def _leave_window(self) -> None:
        """Hands it on as it was found. The next picture reads every model and texture afresh."""
        self._window.remove_handlers(self._devices)
        self._window.set_exclusive_mouse(False)
        self._picture.release()

    def _play(self, ticks: int) -> bool:
        """Runs the ticks that are due. False if the world has not kept up with the clock."""
        for ticks_left in range(ticks, 0, -1):
            self._tick(ticks_left)
        return True

    def _tick(self, ticks_left: int) -> None:
        game, inputs = self._game, self._devices.take(ticks_left)
        if in_flight(self._seat) and not (self._devices.focused or self._plays_unattended):
            inputs.append(KeyTap("Escape"))
        game.step([FromSeat(self._seat.number, sent) for sent in inputs])
        self._window.has_exit |= QUIT in inputs and self._is_at_top_menu
        self._take_in()

    def _take_in(self, *, over: bool = False) -> None:
        """Lets the picture and the sound follow the tick that has just run."""
        game = self._game
        self._picture.advance(game, over=over)
        if self._soundscape:
            self._soundscape.advance(self._ear)
        if game.sim.screenshots:
            game.sim.warn("a scenario's screenshots are saved only with --record")

    def _dress_window(self) -> None:
        """Captures the mouse while it has a ship to fly, and keeps the mode and the title true."""
        sim, devices = self._game.sim, self._devices
        mission = sim.one(Mission)
        borderless = self._game.preferences.now.window == "borderless"
        if borderless != self._window.fullscreen:
            self._window.set_fullscreen(borderless)
        devices.size = self._window.get_size()
        if devices.steering != self._wants_mouse:
            devices.steering = not devices.steering
            self._window.set_exclusive_mouse(devices.steering)
        name = sim.catalog.scenarios[mission.scenario].name if mission.scenario else ""
        caption = f"Voidhelm - {printable(name[:LONGEST_NAME])} - {self._hint}"
        if at_menu(sim):
            caption = "Voidhelm - Main menu"
        if caption != self._window.caption:
            self._window.set_caption(caption)

    def _size(self) -> tuple[int, int]:
        width, height = (
            min(max(side, SIDE_PX[0]), SIDE_PX[1]) for side in self._window.get_framebuffer_size()
        )
        return width, height

    def _draw(self, blend: float) -> None:
        self._window.switch_to()
        self._picture.resize(self._size())
        camera = self._picture.draw(self._game, blend, self._notice).camera
        self._ear = Ear(camera.position, camera.rotation)
        self._picture.present()
        self._window.flip()
