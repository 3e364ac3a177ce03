"""The settings screen. What it lays out as targets never depends on the user's preferences."""

from functools import partial

from components.controls import Controls
from components.screens import Bindings, Menu, Screens
from components.vec import clamp
from engine.core.game import CoreGame
from engine.core.preferences import GRAPHICS, WINDOWS
from engine.core.wires import VIEWER, WIRES, key_label, keys_of
from engine.screens.keys import set_bindings
from engine.screens.menus import turn_to
from engine.screens.page import BELOW_RAIL, BUTTON_HEIGHT, Look, Node, Page, Rect, Size, Tone, sentence, tell
from engine.screens.preferences import preferences_of, preferences_refusal
from systems.seats import Seat

VOLUME_STEPS = 20
SLIDERS = ("master", "world", "interface")
TITLES = {"hud_cinematic": "Hide HUD", "rcs_modifier": "RCS", "scenario_advance": "Continue or skip"}
REBINDABLE = [
    wire for wire in WIRES.values() if not (wire.is_axis or wire.follows or wire.context.startswith(VIEWER))
]


def _slide(game: CoreGame, seat: Seat, bus: str, track: Rect, _: object = None) -> None:
    share = clamp((seat.one(Controls).pointer[0] - track.x) / track.w, 0.0, 1.0)
    level = round(share * VOLUME_STEPS) / VOLUME_STEPS
    if level != getattr(game.preferences.now, bus):
        game.preferences.change(bus, level)


def _choices(page: Page, game: CoreGame, rect: Rect, setting: str, values: tuple[str, ...]) -> None:
    preferences = game.preferences
    page.caption(rect.band(0, 16), setting)
    for value, place in zip(values, rect.band(22, 32).split(len(values), 4), strict=True):
        name, choose = (
            f"Settings {setting.title()} {value.title()}",
            partial(preferences.change, setting, value),
        )
        page.tab(place, name, value, choose, preferences.shown(setting) == value)


def _picture_and_sound(page: Page, game: CoreGame, seat: Seat, rect: Rect) -> None:
    _choices(page, game, rect, "graphics", GRAPHICS)
    _choices(page, game, rect.band(76, 54), "window", WINDOWS)
    page.caption(rect.band(152, 16), "Volume")
    for row, bus in enumerate(SLIDERS):
        line, level = rect.band(174 + row * 30, 28), getattr(game.preferences.now, bus)
        page.add(Node(Look.TEXT, line, bus.title(), note=f"{level:.0%}"))
        track = Rect(line.x + 100, line.y, 200, line.h)
        slide = partial(_slide, game, seat, bus, track)
        page.add(
            Node(
                Look.SLIDER,
                track,
                name=f"Settings Volume {bus.title()}",
                share=level,
                click=slide,
                drag=slide,
            )
        )


def _keys(page: Page, seat: Seat, rect: Rect) -> None:
    screens = seat.one(Screens)

    def capture(wire: str) -> None:
        screens.capturing = wire
        tell(screens, None, f"Press a key for {WIRES[wire].action}. Escape cancels.")

    page.caption(rect.band(0, 16), "Keys")
    for index, wire in enumerate(REBINDABLE):
        place = rect.band(22 + index // 2 * 30, 28).split(2, 12)[index % 2]
        waiting = screens.capturing == wire.name
        key = "..." if waiting else key_label(keys_of(seat, wire)[0]) or ""
        text, name = (
            TITLES.get(wire.action, wire.action.replace("_", " ").capitalize()),
            f"Settings Bind {wire.action}",
        )
        page.add(Node(Look.ROW, place, text, name, key, selected=waiting, click=partial(capture, wire.name)))


def settings(page: Page, game: CoreGame, seat: Seat) -> None:
    panel = Rect(140, BELOW_RAIL, 1000, 440)
    inner, back = panel.inset(28), partial(turn_to, seat, Menu.TOP)
    page.cover(0.55, back=back)
    page.add(Node(Look.PANEL, panel, tone=Tone.ACCENT))
    page.text(inner.band(0, 28), "SETTINGS", size=Size.HEADING)
    left = Rect(inner.x, inner.y + 48, 360, 280)
    if refusal := preferences_refusal(seat):
        page.paragraph(left, sentence(refusal))
    else:
        _picture_and_sound(page, game, seat, left)
    _keys(page, seat, Rect(inner.x + 400, left.y, inner.w - 400, left.h))
    foot = inner.band(-BUTTON_HEIGHT, BUTTON_HEIGHT)
    trouble = preferences_of(game, seat).trouble
    if trouble and not seat.one(Screens).message:
        page.paragraph(Rect(foot.x, foot.y - 8, 600, 54), trouble, Tone.WARN)
    else:
        page.report(
            Rect(foot.x, foot.y + 10, 600, 36), seat.one(Screens), "Click an action to give it another key."
        )
    reset, done = Rect(foot.right - 328, foot.y, 328, foot.h).split(2)
    changed = bool(seat.one(Bindings).keys)
    page.button(
        reset,
        "Settings Reset Keys Button",
        "Reset keys",
        partial(set_bindings, game, seat, {}),
        enabled=changed,
    )
    page.button(done, "Settings Back Button", "Back", back, Look.PRIMARY)
