"""Which screens are showing, from back to front."""

from functools import partial

from components.controls import Controls, Pause
from components.screens import Menu, Screens
from engine.core.game import CoreGame
from engine.core.session import at_menu, show
from engine.core.wires import PANES, open_panes, turn_pane
from engine.screens.menus import main_menu, new_game, outcome_banner, pause_menu
from engine.screens.page import Page
from engine.screens.panes.chart import map_pane
from engine.screens.panes.frame import tab_bar
from engine.screens.panes.inventory import inventory_pane
from engine.screens.panes.jobs import jobs_pane
from engine.screens.panes.ship import ship_pane
from engine.screens.panes.station import station_pane
from engine.screens.scenarios import scenario_list
from engine.screens.settings import settings
from engine.screens.shell.terminal import terminal
from systems.seats import Seat

PANE_LAYOUTS = {
    "map": (map_pane, 0.97),
    "ship": (ship_pane, 0.2),
    "inventory": (inventory_pane, 0.6),
    "station": (station_pane, 0.6),
    "jobs": (jobs_pane, 0.6),
}
"""Each with how much it darkens the picture."""


def _interface(page: Page, seat: Seat) -> None:
    current = seat.one(Controls).pane
    lay_out, darkness = PANE_LAYOUTS[PANES[current]]
    page.cover(darkness, back=partial(show, seat, Pause.UNPAUSED))
    lay_out(page, seat)
    panes = open_panes(seat)
    for index, place in zip(panes, tab_bar(seat).split(len(panes), 4), strict=True):
        title = PANES[index].title()
        page.tab(place, f"InterfaceTab{title}", title, partial(turn_pane, seat, index), index == current)


def compose(game: CoreGame, seat: Seat) -> Page:
    """Lays out all that the seat has on screen. It changes nothing."""
    page = Page()
    controls, menu = seat.one(Controls), seat.one(Screens).menu
    pause = controls.beneath if controls.pause is Pause.COMMANDS else controls.pause
    page.hides_hud = at_menu(seat.sim)
    if menu is Menu.SETTINGS:
        settings(page, game, seat)
    elif menu is Menu.SCENARIOS:
        scenario_list(page, game, seat)
    elif at_menu(seat.sim):
        main_menu(page, game, seat)
        if menu is Menu.NEW_GAME:
            new_game(page, game, seat)
    elif pause is Pause.PAUSED:
        pause_menu(page, game, seat)
    elif pause is Pause.INTERFACE and seat.ship:
        _interface(page, seat)
    elif pause is Pause.INTERFACE:  # Other seats played on, and this one's last ship was lost.
        page.back = partial(show, seat, Pause.UNPAUSED)
        outcome_banner(page, game, seat)
    else:
        page.back = partial(show, seat, Pause.PAUSED)
        outcome_banner(page, game, seat)
    if controls.pause is Pause.COMMANDS:
        terminal(page, game, seat)
    return page
