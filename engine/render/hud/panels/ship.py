"""Bottom left: speed, the jets' budget, the hull, and a gauge for each mount while the weapons are in use."""

from components.scenery import Colour
from engine.perception.facts import Armament, Condition, Flight, Health, Mount, Steering
from engine.perception.figures import percent_text, speed_text
from engine.render.hud.frame import BOTTOM_LEFT, PADDING, Frame
from engine.render.hud.sheet import RIGHT, Box, Sheet, stamped
from engine.render.hud.style import (
    AMBER,
    BLUE,
    BODY,
    CAPTION,
    CYAN,
    FAINT,
    FIGURE,
    GREY,
    RED,
    SMALL,
    STEERING_COLOURS,
    VIOLET,
    WHITE,
    ease,
    faded,
    health_colour,
)
from engine.render.hud.text import capitals, fit
from engine.render.hud_memory import Memory

WIDTH = 252.0
SPEED_HEIGHT = 48.0
HULL_HEIGHT = 38.0
RCS_PIPS = 10
PIP_PITCH = 7.0
STANCE_HEIGHT = 22.0
BATTERY_HEIGHT = 32.0
FIGURE_COLUMNS = 6
MOST_BATTERIES = 5
LOW_SHARE = 0.2


def _batteries(armament: Armament) -> list[tuple[str, list[Mount]]]:
    """Mounts of one name share a row. Past the most rows, the rest share the last."""
    by_name: dict[str, list[Mount]] = {}
    for mount in armament.mounts:
        by_name.setdefault(mount.name, []).append(mount)
    rows = list(by_name.items())
    if len(rows) > MOST_BATTERIES:
        rows[MOST_BATTERIES - 1 :] = [
            ("Other", [each for _, row in rows[MOST_BATTERIES - 1 :] for each in row])
        ]
    return rows


def _gauge(sheet: Sheet, box: Box, mount: Mount) -> None:
    share = 1.0 if mount.rounds is None else mount.rounds / max(mount.capacity, 1)
    colour = RED if share < LOW_SHARE else AMBER if mount.firing or mount.defending else faded(WHITE, 0.85)
    sheet.bar(box, 1.0, faded(RED, 0.3) if mount.rounds == 0 else FAINT)
    sheet.bar(box, share, colour if mount.charge_share is None else faded(WHITE, 0.3))
    sheet.bar(box, mount.charge_share or 0.0, CYAN)
    sheet.bar(Box(box.left, box.bottom + 2.0, box.right, box.bottom + 4.0), mount.reload_share or 0.0, BLUE)


def _battery(sheet: Sheet, row: Box, name: str, mounts: list[Mount]) -> None:
    y, right = row.top + 8.0, row.right
    counted = [mount.rounds for mount in mounts if mount.rounds is not None]
    if reserve := max(mount.reserve for mount in mounts):
        right -= sheet.text((right, y), f" +{reserve}", SMALL, GREY, RIGHT)
    rounds = str(sum(counted)) if counted else "unlimited"
    right -= sheet.text((right, y), rounds, SMALL, RED if rounds == "0" else WHITE, RIGHT)
    sheet.text((row.left, y), fit(name, sheet.columns(right - row.left, SMALL) - 1), SMALL, GREY)

    # A key is shown once if it works them all, and otherwise by each gauge that has the room.
    left, keys = row.left, [mount.key or "" for mount in mounts]
    if len(set(keys)) == 1 and keys[0]:
        left += sheet.text((left, y + 14.0), fit(keys[0], 8), CAPTION, faded(GREY, 0.8)) + 4.0
    gap = min(5.0, (row.right - left) / len(mounts) / 4)
    pitch = (row.right - left + gap) / len(mounts)
    for place, (mount, key) in enumerate(zip(mounts, keys, strict=True)):
        x = start = left + place * pitch
        if len(set(keys)) > 1 and key and len(key) <= sheet.columns(pitch / 2.5, CAPTION):
            x += sheet.text((x, y + 14.0), key, CAPTION, faded(GREY, 0.8)) + 2.0
        _gauge(sheet, Box(x, y + 12.0, start + pitch - gap, y + 16.0), mount)


def _stance(armament: Armament) -> tuple[str, Colour]:
    if armament.hot:
        return "HOT", RED
    return ("POINT DEFENCE", AMBER) if any(mount.defending for mount in armament.mounts) else ("SAFE", GREY)


@stamped
def _hull(sheet: Sheet, row: Box, health: Health, bruised_share: float) -> None:
    colour, y = health_colour(health, WHITE), row.top + 8.0
    working = health.condition is Condition.WORKING
    sheet.text(
        (row.left, y),
        "HULL" if working else capitals(health.condition, 16),
        CAPTION,
        GREY if working else RED,
    )
    sheet.text((row.right, y), percent_text(health.share), BODY, colour, RIGHT)
    track = Box(row.left, y + 12.0, row.right, y + 17.0)
    sheet.bar(track, 1.0, FAINT)
    sheet.bar(track, bruised_share, faded(RED, 0.8))
    sheet.bar(track, health.share, colour)


def _speed(sheet: Sheet, row: Box, flight: Flight) -> None:
    y, share = row.centre[1] - 2.0, flight.rcs_share
    figure = speed_text(flight.speed_mps)
    used = sheet.text((row.left - 1.0, y), figure, FIGURE if len(figure) <= FIGURE_COLUMNS else BODY, WHITE)
    sheet.text((row.left + used + 4.0, y + 6.0), "m/s", SMALL, STEERING_COLOURS[flight.steering])
    if flight.fuel_mps is not None:
        sheet.text((row.right, y - 7.0), "FUEL", CAPTION, GREY if flight.fuel_mps else RED, RIGHT)
        sheet.text((row.right, y + 7.0), f"{speed_text(flight.fuel_mps)} m/s", SMALL, WHITE, RIGHT)
    elif share is not None and (share < 1.0 or flight.steering is Steering.RCS):
        sheet.text((row.right, y - 7.0), "RCS", CAPTION, VIOLET, RIGHT)
        for pip in range(RCS_PIPS):
            left = row.right + 2.0 + (pip - RCS_PIPS) * PIP_PITCH
            track = Box(left, y + 3.0, left + PIP_PITCH - 2.0, y + 10.0)
            sheet.bar(track, 1.0, FAINT)
            sheet.bar(track, share * RCS_PIPS - pip, VIOLET)


def draw_ship(frame: Frame, flight: Flight, armament: Armament, memory: Memory) -> None:
    sheet, unfolded = frame.panels, ease(memory.weapons)
    batteries = _batteries(armament)
    weapons_height = STANCE_HEIGHT + len(batteries) * BATTERY_HEIGHT * unfolded if batteries else 0.0
    box = frame.stack(BOTTOM_LEFT, WIDTH, SPEED_HEIGHT + HULL_HEIGHT + weapons_height)
    sheet.panel(box)
    left, right = box.left + PADDING, box.right - PADDING
    foot = box.bottom - SPEED_HEIGHT
    _speed(sheet, Box(left, foot, right, box.bottom), flight)
    _hull(sheet, Box(left, foot - HULL_HEIGHT + 9.0, right, foot), flight.health, memory.bruised_share)
    if not batteries:
        return
    stance, colour = _stance(armament)
    sheet.text((left, box.top + 17.0), "WEAPONS", CAPTION, GREY)
    sheet.text((right, box.top + 17.0), stance, CAPTION, colour, RIGHT)
    for number, (name, mounts) in enumerate(batteries):
        top = box.top + STANCE_HEIGHT + 7.0 + number * BATTERY_HEIGHT
        if number + 0.8 <= len(batteries) * unfolded:
            _battery(sheet, Box(left, top, right, top + BATTERY_HEIGHT), name, mounts)
