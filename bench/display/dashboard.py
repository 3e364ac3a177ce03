"""`--ui tui`: a live picture of a run on the terminal, drawn from the audit's events alone."""

import time
from collections import deque
from itertools import groupby

import msgspec
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from bench.requests.usage import usage_spent
from bench.runs.audit import RunStart
from bench.runs.rows import LANE_COLOURS, Narrator, Row, joined_waits
from bench.support.errors import RequestError
from components.text import clip, displayable
from engine.protocol.report import Json

REFRESHES_PER_S = 4
MAX_ROWS = 200
MAX_ROW_CHARS = 400
NEARBY_SHOWN = 6
BAR_COLUMNS = 12
GUTTER_COLUMNS = 13
NOTE_COLOUR = (0x70, 0x76, 0x80)
ACCENT = "#7CFF9B"
WARNING = "#FFC65C"
FRAME = "#4A515C"


class Dashboard:
    """The live display of one run.

    Events arrive on the referee's thread and are drawn on another, which reads only whole values.
    """

    def __init__(self, console: Console) -> None:
        self._console = console
        self._narrator = Narrator()
        self._start = RunStart(scenario="")
        self._started = time.monotonic()
        self._rows: deque[Row] = deque(maxlen=MAX_ROWS)
        self._observation: Json | msgspec.Raw = {}
        self._spent: Json = {}
        self._ending: str | None = None
        self._live = Live(
            console=console,
            get_renderable=self._draw,
            refresh_per_second=REFRESHES_PER_S,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._live.start()

    def close(self) -> None:
        """Stops redrawing, and leaves the last picture on the screen."""
        self._live.stop()

    def print_above(self, text: str) -> None:
        self._console.print(Text(text), soft_wrap=True)

    def take(self, event: Json) -> None:
        match event:
            case {"event": "run_start"}:
                self._start = msgspec.convert(event, RunStart)
            case {"event": "channel_in", "observation": observation}:
                self._observation = observation
            case {"event": "agent_usage", "usage": usage}:
                self._add_usage(usage)
            case {"event": "note", "text": text}:
                self._add(Row(self._narrator.tick, "note", text))
            case {"event": "run_end", "reason": reason}:
                self._ending = reason
        # The gestures of one act share a row, or a broadside would push the agent's words off the screen.
        for lane, rows in groupby(self._narrator.rows(event), key=lambda row: row.lane):
            self._add(Row(self._narrator.tick, lane, "; ".join(row.text for row in rows)))

    def _add_usage(self, usage: object) -> None:
        try:
            spent = usage_spent(usage)
        except RequestError:
            return
        self._spent = {key: self._spent.get(key, 0) + amount for key, amount in spent.items()}

    def _add(self, row: Row) -> None:
        if self._rows and (total := joined_waits(self._rows[-1], row)):
            self._rows[-1] = total._replace(tick=self._rows[-1].tick)
        else:
            self._rows.append(row._replace(text=clip(row.text, MAX_ROW_CHARS)))

    def _draw(self) -> RenderableType:
        seen = self._observation
        view: Json = msgspec.json.decode(seen) if isinstance(seen, msgspec.Raw) else seen
        world = Table.grid(expand=True)
        world.add_column(ratio=1)
        world.add_column(ratio=1)
        ship, nearby = _ship(view), _nearby(view)
        height = max(NEARBY_SHOWN, ship.row_count) + 2
        world.add_row(_panel(ship, "ship", height), _panel(nearby, "nearest", height))
        top = Group(self._header(view), self._gauges(), world)
        # The cursor rests on an empty last line, where an echoed ^C cannot wrap and shift the picture.
        room = self._console.height - len(self._console.render_lines(top)) - 1
        transcript = [_panel(self._transcript(room - 2), "transcript", room)] if room > 2 else []
        return Group(top, *transcript, Text())

    def _header(self, view: Json) -> RenderableType:
        start = self._start
        minutes, seconds = divmod(int(time.monotonic() - self._started), 60)
        parts = [start.scenario, start.agent, f"seed {start.seed}", f"{minutes}:{seconds:02d}"]
        if self._narrator.cheated_tick is not None:
            parts.append("CHEATED")
        if state := (view.get("outcome") or {}).get("kind") or self._ending:
            parts.append(state)
        colour = ACCENT if self._narrator.cheated_tick is None else WARNING
        aims = "; ".join(card["message"] for card in view.get("objectives", ())) or start.goal
        return Group(_plain("   ".join(parts), f"bold {colour}"), _plain(aims, _colour("goal")))

    def _gauges(self) -> RenderableType:
        budget, spent = self._start.budget, self._spent
        line = _plain("")
        for label, used, most in (
            ("ticks", self._narrator.tick, budget.ticks),
            ("turns", len(self._narrator.turn_ticks), budget.turns),
        ):
            line += Text(f"{label} ") + _bar(used, most) + Text(f" {used}/{most}   ")
        if not spent:
            return line
        tokens = f"{spent['input']:,} in, {spent['cache_read']:,} cached, {spent['output']:,} out"
        return Group(line, _plain(f"model {spent['messages']} calls, {tokens}, cost {spent['cost']:.4f}"))

    def _transcript(self, height: int) -> RenderableType:
        lines: list[Text] = []
        width = max(1, self._console.width - 4 - GUTTER_COLUMNS)
        for row in reversed(self._rows.copy()):
            wrapped = Text(displayable(row.text)).wrap(self._console, width)
            gutters = [f"{row.tick:>6} {row.lane}", *[""] * len(wrapped)]
            lines[:0] = (
                _plain(gutter.ljust(GUTTER_COLUMNS) + line.plain, _colour(row.lane))
                for gutter, line in zip(gutters, wrapped, strict=False)
            )
            if len(lines) >= height:
                break
        return Group(*lines[-height:])


def _ship(view: Json) -> Table:
    table = _grid(2)
    if not (me := view.get("me")):
        table.add_row(_plain("no player ship" if view else "loading"))
        return table
    health, helm = me["health"] or {"current": 0, "max": 0}, (me["autopilot"] or {}).get("engaged")
    magazines = [ammo for part in me["sections"] if (ammo := part.get("weapon", {}).get("ammo"))]
    rounds = f", {sum(ammo['rounds'] for ammo in magazines)} rounds" if magazines else ""
    locks = [f"{slot} {me[key]}" for slot in ("combat", "travel") if me[key := f"{slot}_lock"]]
    for label, value in (
        ("hull", _bar(health["current"], health["max"]) + _plain(f" {health['current']:.0f} HP")),
        ("speed", _plain(f"{me['speed_mps']:.0f} m/s")),
        ("helm", _plain(f"{helm['action']} ({helm['phase']})" if helm else "manual")),
        ("locks", _plain(", ".join(locks) or "none")),
        ("guns", _plain(("hot" if me["weapons_hot"] else "safe") + rounds)),
        ("held", _plain(", ".join(wire.partition(".")[2] for wire in view["inputs"]["held"]) or "nothing")),
    ):
        table.add_row(_plain(label, "dim"), value)
    return table


def _nearby(view: Json) -> Table:
    table = _grid(3)
    if not view.get("me"):
        return table
    bodies = view["bodies"]["in_the_way"] + view["bodies"]["near"]
    things = [*view["contacts"], *view["beacons"], *bodies]
    for thing in sorted(things, key=_range_m)[:NEARBY_SHOWN]:
        hostile = thing.get("allegiance") == "Enemy"
        style = "dim strike" if thing.get("defeated") else _colour("err") if hostile else ""
        azimuth, elevation = thing["bearing_deg"]
        cells = (thing["id"], f"{_range_m(thing):>6.0f} m", f"{azimuth:>+4.0f}° {elevation:>+3.0f}°")
        table.add_row(*(_plain(cell, style) for cell in cells))
    return table


def _range_m(thing: Json) -> float:
    return float(thing["surface_m" if "surface_m" in thing else "distance_m"])


def _grid(columns: int) -> Table:
    """Makes a table.

    The first column of three, or the second of two, takes the slack and is what gets cut.
    """
    table = Table.grid(padding=(0, 1), expand=True)
    for number in range(columns):
        table.add_column(no_wrap=True, ratio=1 if number == 3 - columns else None)
    return table


def _panel(inside: RenderableType, title: str, height: int) -> Panel:
    return Panel(inside, title=Text(title, "default"), title_align="left", border_style=FRAME, height=height)


def _bar(part: float, whole: float) -> Text:
    filled = min(BAR_COLUMNS, round(BAR_COLUMNS * part / whole)) if whole else 0
    return Text.assemble(("━" * filled, ACCENT), ("─" * (BAR_COLUMNS - filled), FRAME), no_wrap=True)


def _plain(text: object, style: str = "") -> Text:
    """Makes text that is shown as it was written, and never read as markup or escapes."""
    return Text(displayable(str(text or "")), style, no_wrap=True, overflow="ellipsis")


def _colour(lane: str) -> str:
    return "#{:02X}{:02X}{:02X}".format(*LANE_COLOURS.get(lane, NOTE_COLOUR))
