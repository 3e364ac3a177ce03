"""Loads content and starts a game as the command line asks."""

import secrets
import sys
from collections.abc import Sequence
from pathlib import Path

from components.screens import Bindings
from components.text import printable
from content.catalog import Catalog, load_catalog
from content.errors import ContentError
from content.lint import check_start
from engine.core.errors import UserError
from engine.core.game import CoreGame, ScreensOf
from engine.core.preferences import Preferences
from engine.core.session import begin, new_game_scenario, open_menu, spawns_role


def _trace(text: str) -> None:
    print("trace:", printable(text), file=sys.stderr)


def first_scenario(catalog: Catalog, origin: str) -> str:
    if catalog.default_scenario is None:
        raise UserError(f"{printable(origin)} holds no Scenario")
    return catalog.default_scenario.id


def world_scenario(catalog: Catalog, role: str | None, *, from_file: bool) -> str:
    """What a world seed starts: the file's own scenario if that leaves its seed open, or else New Game's."""
    new_games, own = new_game_scenario(catalog, role), catalog.default_scenario
    if not (from_file and own and own.generated and own.generated.seed is None):
        return new_games
    return own.id if role is None or spawns_role(own) else new_games


def launch(
    scenario: str | None,
    file: Path | None,
    mods: Sequence[Path],
    seed: int | None,
    *,
    world_seed: int | None = None,
    role: str | None = None,
    seats: int | None = None,
    trace: bool = False,
    hold_outcome: bool = False,
    one_attempt: bool = False,
    screens: ScreensOf | None = None,
    stock: Catalog | None = None,
) -> CoreGame:
    """Loads the content and starts a game.

    With no scenario and no file, the game is at the main menu. Warnings go to stderr.

    What `stock` has worked out of its designs is not worked out again.
    """
    try:
        catalog = load_catalog(file, mods)
        if stock is not None:
            catalog.inherit_designs(stock)
        warnings = catalog.warnings
        if world_seed is not None:
            scenario = world_scenario(catalog, role, from_file=file is not None)
        elif file is not None and scenario is None:
            scenario = first_scenario(catalog, str(file))
        if scenario is not None:
            warnings = warnings + check_start(catalog, scenario)
    except ContentError as error:
        raise UserError(str(error)) from None
    for warning in warnings:
        print(warning, file=sys.stderr)
    if seed is None:
        seed = secrets.randbits(64)
        print(f"seed {seed}", file=sys.stderr)
    game = CoreGame(catalog, seed, hold_outcome=hold_outcome or one_attempt, screens=screens)
    game.one_attempt = one_attempt
    game.sim.trace = _trace if trace else None
    game.preferences = Preferences.of_user()
    game.seat(0).one(Bindings).keys = dict(sorted(game.preferences.now.bindings.items()))
    if game.preferences.trouble:
        print(f"warning: {game.preferences.trouble}", file=sys.stderr)
    if scenario is None:
        open_menu(game.sim)
    else:
        begin(game.sim, scenario, world_seed, seated=seats, role=role)
    return game
