"""The main menu, the New Game modal, the pause menu and the outcome banner."""

from functools import partial

from components.controls import Controls, Pause
from components.mission import Mission
from components.run import Dice
from components.screens import Menu, Screens, Session
from components.sectors import OpenWorld
from content.defs.economy import StartRole
from engine.core.game import CoreGame
from engine.core.saves.envelope import SaveError
from engine.core.saves.slots import load_slot, save_slot, slot_names
from engine.core.session import begin, new_game_scenario, open_menu, retry, show, start_refusal
from engine.core.wires import ADVANCE
from engine.screens.editing import filled, whole_number
from engine.screens.page import (
    BUTTON_HEIGHT,
    CENTRE,
    HEIGHT,
    WIDTH,
    Click,
    Look,
    Node,
    Page,
    Rect,
    Size,
    Tone,
    sentence,
    tell,
)
from engine.screens.panes.frame import key_labels
from systems.script.runner import confirm
from systems.seats import Seat

LARGEST_SEED = (1 << 32) - 1
SEED_FIELD = "World Seed Field"
MESSAGE_COLUMNS = 72
MESSAGE_ROWS = 4


def turn_to(seat: Seat, menu: Menu) -> None:
    screens = seat.one(Screens)
    screens.menu = menu
    screens.message = screens.chosen = screens.focus = screens.pressed = ""


def start_from_menu(
    seat: Seat, scenario_id: str, world_seed: int | None = None, role: str | None = None
) -> None:
    if refusal := start_refusal(seat.sim, scenario_id):
        tell(seat.one(Screens), refusal)
    else:
        begin(seat.sim, scenario_id, world_seed, again=seat.sim.one(Session).began_in is not None, role=role)


def _draw_seed(seat: Seat) -> None:
    screens = seat.one(Screens)
    screens.seed = filled(str(seat.sim.one(Dice).rng.below(LARGEST_SEED + 1)))
    screens.message, screens.focus = "", SEED_FIELD


def _open_new_game(seat: Seat) -> None:
    turn_to(seat, Menu.NEW_GAME)
    _draw_seed(seat)


def _turn_role(seat: Seat, by: int) -> None:
    screens, roles = seat.one(Screens), [None, *seat.sim.catalog.start_roles]
    at = roles.index(screens.role) if screens.role in roles else 0
    screens.role = roles[(at + by) % len(roles)]


def _chosen_role(seat: Seat) -> StartRole | None:
    return seat.sim.catalog.start_roles.get(seat.one(Screens).role or "")


def _role_choice(page: Page, seat: Seat, place: Rect) -> None:
    row, role = place.band(22, BUTTON_HEIGHT), _chosen_role(seat)
    page.caption(place.band(0, 16), "Start as")
    page.button(row._replace(w=40), "Previous Role Button", "<", partial(_turn_role, seat, -1))
    page.text(row, role.name if role else "Free captain", Tone.ACCENT, align=CENTRE)
    page.button(row._replace(x=row.right - 40, w=40), "Next Role Button", ">", partial(_turn_role, seat, 1))
    about = (
        f"{role.about} Goal: {role.goal.title}." if role else "The stock start: in open space, with no goal."
    )
    page.paragraph(place.band(70, 60), about)


def _create_world(seat: Seat) -> None:
    screens = seat.one(Screens)
    seed = whole_number(screens.seed.text)
    if not screens.seed.text:
        tell(screens, f"The seed is empty. Type a number from 0 to {LARGEST_SEED}.")
    elif seed is None:
        tell(screens, "A seed is written with the digits 0 to 9 only: no sign, space or letter.")
    elif seed > LARGEST_SEED:
        tell(screens, f"That seed is too large. The largest is {LARGEST_SEED}.")
    else:
        id = role.id if (role := _chosen_role(seat)) else None
        start_from_menu(seat, new_game_scenario(seat.sim.catalog, id), seed, id)


def _save(game: CoreGame, seat: Seat) -> None:
    try:
        aside = save_slot(game)
        tell(seat.one(Screens), None, f"Saved. The last one is kept as {aside}." if aside else "Saved.")
    except SaveError as error:
        tell(seat.one(Screens), sentence(str(error)))


def _resume_saved(game: CoreGame, seat: Seat) -> None:
    controls, names = seat.one(Controls), slot_names(game)
    try:
        if not names:
            raise SaveError("nothing has been saved yet")
        load_slot(game, names[0], rewind_clock=False)
    except SaveError as error:
        tell(seat.one(Screens), sentence(str(error)))
        return
    # The keys that are really held, and the pointer, replace the saved ones.
    loaded = game.seat(seat.number).one(Controls)
    loaded.down, loaded.pointer = controls.down, controls.pointer


def _items(page: Page, first: Rect, items: list[tuple[str, str, Click, bool]], look: Look) -> None:
    for row, (name, text, click, enabled) in enumerate(items):
        page.button(first.band(row * (first.h + 8), first.h), name, text, click, look, enabled=enabled)


def main_menu(page: Page, game: CoreGame, seat: Seat) -> None:
    page.add(Node(Look.SHADE, Rect(0, 0, 620, HEIGHT)))
    page.text(Rect(92, 232, 520, 72), "VOIDHELM", size=Size.TITLE)
    page.text(Rect(96, 306, 520, 20), "A space game that programs can play", Tone.DIM)
    has_world = seat.sim.catalog.new_game_scenario is not None
    items: list[tuple[str, str, Click, bool]] = [
        ("New Game Button", "New game", partial(_open_new_game, seat), has_world),
        # Always enabled: what the pointer lights is state, which must not depend on the disk.
        ("Continue Button", "Continue", partial(_resume_saved, game, seat), True),
        ("Scenarios Button", "Scenarios", partial(turn_to, seat, Menu.SCENARIOS), True),
        ("Settings Button", "Settings", partial(turn_to, seat, Menu.SETTINGS), True),
        ("Exit Button", "Exit", game.ask_to_exit, game.may_exit),
    ]
    _items(page, Rect(96, 352, 280, 44), items, Look.ITEM)
    if seat.one(Screens).menu is Menu.TOP:
        page.report(Rect(96, 612, 520, 40), seat.one(Screens), "")
    page.add(Node(Look.KEY, Rect(96, 656, 280, 22), ":", note="command shell"))


def new_game(page: Page, game: CoreGame, seat: Seat) -> None:
    panel = Rect(400, 232, 480, 444)
    screens, inner = seat.one(Screens), panel.inset(28)
    cancel = partial(turn_to, seat, Menu.TOP)
    page.cover(0.6, "New Game Overlay", cancel)
    page.submit = create = partial(_create_world, seat)
    page.add(Node(Look.PANEL, panel, name="New Game Panel", tone=Tone.ACCENT))
    page.text(inner.band(0, 28), "NEW GAME", size=Size.HEADING)
    page.text(inner.band(32, 20), "One ship, and a world without edges.", Tone.DIM)
    page.caption(inner.band(72, 16), "World seed")
    row = inner.band(94, BUTTON_HEIGHT)
    page.add(
        Node(
            Look.FIELD, row._replace(w=276), name=SEED_FIELD, entry=screens.seed, limit=len(str(LARGEST_SEED))
        )
    )
    page.button(
        row._replace(x=row.x + 284, w=140), "Randomize Seed Button", "Randomize", partial(_draw_seed, seat)
    )
    page.report(inner.band(144, 40), screens, "The same seed always makes the same world.")
    _role_choice(page, seat, inner.band(196, 130))
    left, right = inner.band(-BUTTON_HEIGHT, BUTTON_HEIGHT).split(2)
    page.button(left, "Cancel New Game Button", "Cancel", cancel)
    page.button(right, "Create World Button", "Create world", create, Look.PRIMARY)


def pause_menu(page: Page, game: CoreGame, seat: Seat) -> None:
    panel = Rect(470, 208, 340, 440)
    inner, resume = panel.inset(28), partial(show, seat, Pause.UNPAUSED)
    page.cover(0.6, back=resume)
    page.add(Node(Look.PANEL, panel, tone=Tone.ACCENT))
    page.text(inner.band(0, 28), "MENU" if seat.sim.shared else "PAUSED", size=Size.HEADING, align=CENTRE)
    name, seed = (
        seat.sim.catalog.scenarios[seat.sim.one(Mission).scenario or ""].name,
        seat.sim.one(OpenWorld).shown_seed,
    )
    page.text(inner.band(32, 20), name if seed is None else f"{name}, seed {seed}", Tone.DIM, align=CENTRE)
    may_restart, may_save = game.restart_refusal is None, not (game.one_attempt or seat.sim.shared)
    items: list[tuple[str, str, Click, bool]] = [
        ("Pause Save Button", "Save", partial(_save, game, seat), may_save),
        ("Pause Retry Button", "Retry", partial(retry, seat.sim), may_restart),
        ("Pause Settings Button", "Settings", partial(turn_to, seat, Menu.SETTINGS), True),
        ("Back To Menu Button", "Main menu", partial(open_menu, seat.sim), may_restart),
        ("Pause Exit Button", "Exit", game.ask_to_exit, game.may_exit),
    ]
    page.button(inner.band(76, BUTTON_HEIGHT), "Resume Button", "Resume", resume, Look.PRIMARY)
    _items(page, inner.band(124, BUTTON_HEIGHT), items, Look.BUTTON)
    note = "The other seats play on." if seat.sim.shared else ""
    page.report(inner.band(364, 36), seat.one(Screens), note)


def outcome_banner(page: Page, game: CoreGame, seat: Seat) -> None:
    """Lays out the seat's outcome, or the loss of its last ship in the open world, which has no outcome."""
    mission = seat.sim.one(Mission)
    if outcome := seat.outcome:
        word, message = outcome.kind.upper(), outcome.message or ""
    elif not seat.ship and seat.sim.one(OpenWorld).seed is not None:
        word, message = "SHIP LOST", "" if game.restart_refusal else "Retry begins this world anew."
    else:
        return
    tone = Tone.GOOD if word == "VICTORY" else Tone.BAD
    rows = min(sum(len(line) // MESSAGE_COLUMNS + 1 for line in message.splitlines()), MESSAGE_ROWS)
    width = min(max(len(message) * 9 + 48, 420), 680)
    may_restart = game.restart_refusal is None
    height = (128 if may_restart else 84) + 18 * rows
    panel = Rect((WIDTH - width) // 2, HEIGHT - 24 - height, width, height)
    inner = panel.inset(16)
    page.add(Node(Look.PANEL, panel, tone=tone))
    page.text(inner.band(0, 46), word, tone, Size.BANNER, CENTRE)
    page.paragraph(inner.band(52, 18 * rows), message, Tone.PLAIN, CENTRE)
    if not may_restart:
        return
    left, right = Rect(WIDTH // 2 - 184, inner.bottom - 32, 368, 32).split(2)
    onward = mission.switch is not None and mission.switch.scenario != mission.scenario
    text = "Continue" if onward else "Retry"
    if mission.switch is not None:
        text += f" [{key_labels(seat, ADVANCE)}]"
    page.button(
        left, "Outcome Primary Button", text, partial(confirm if onward else retry, seat.sim), Look.PRIMARY
    )
    page.button(right, "Outcome Menu Button", "Main menu", partial(open_menu, seat.sim))
