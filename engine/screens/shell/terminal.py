"""The shell on screen: its prompt, its history and what it has printed."""

from components.controls import Controls, Pause
from components.screens import Screens, Shell, ShellLine
from components.seat import Tally
from components.text import printable
from engine.core.game import CoreGame
from engine.core.snapshot.units import Record
from engine.screens.editing import EDITING_KEYS, edit, filled, insert
from engine.screens.page import BELOW_RAIL, RIGHT, Look, Node, Page, Rect, Size, Tone
from engine.screens.preferences import preferences_of
from engine.screens.shell.dispatch import candidates, completed, dispatch, parse, parse_state
from engine.screens.shell.registry import Call, Preference
from systems.seats import Seat

PROMPT = "cmd> "
COLUMNS = 140
ROWS = 21
LEADING = 18
LONGEST_LINE = COLUMNS - len(PROMPT)
KEPT_LINES = 500
KEPT_HISTORY = 100
MOST_CANDIDATES = 40
LINES_PER_NOTCH = 3
PANEL = Rect(24, BELOW_RAIL, 1232, 488)
TONES = {"typed": Tone.ACCENT, "ok": Tone.PLAIN, "refused": Tone.WARN, "error": Tone.BAD}


def open_shell(seat: Seat) -> None:
    controls, screens = seat.one(Controls), seat.one(Screens)
    controls.beneath, controls.pause = controls.pause, Pause.COMMANDS
    screens.pressed = screens.hovered = screens.capturing = ""


def type_in(seat: Seat, text: str) -> None:
    insert(seat.one(Shell).prompt, text, LONGEST_LINE)


def scroll(seat: Seat, lines: int) -> None:
    shell = seat.one(Shell)
    shell.scroll = max(min(shell.scroll + lines, len(shell.lines) - ROWS), 0)


def _print(shell: Shell, row: str | Preference, voice: str) -> None:
    if isinstance(row, Preference):
        shell.lines.append(ShellLine(row.text, voice, row.setting))
    else:
        text = printable(row[: COLUMNS * ROWS])
        shell.lines += [ShellLine(text[at : at + COLUMNS], voice) for at in range(0, len(text), COLUMNS)]
    del shell.lines[:-KEPT_LINES]
    shell.scroll = 0


def _enter(game: CoreGame, seat: Seat, shell: Shell) -> None:
    line, shell.prompt, shell.recalled = shell.prompt.text.strip(), filled(""), 0
    if not line:
        return
    if shell.history[-1:] != [line]:
        shell.history = [*shell.history, line][-KEPT_HISTORY:]
    _print(shell, PROMPT + line, "typed")
    _, state, reply = dispatch(Call(game, seat, on_screen=True), line)
    for row in reply.rows[-KEPT_LINES:]:
        _print(shell, row, state)


def _complete(game: CoreGame, seat: Seat, shell: Shell) -> None:
    call, line = Call(game, seat), shell.prompt.text
    longer = completed(call, line)
    if longer != line:
        shell.prompt = filled(longer[:LONGEST_LINE])
    elif words := candidates(call, line):
        _print(shell, "  ".join(words[:MOST_CANDIDATES]) + "  ..." * (len(words) > MOST_CANDIDATES), "ok")


def press(game: CoreGame, seat: Seat, key: str) -> None:
    shell, controls = seat.one(Shell), seat.one(Controls)
    if key in EDITING_KEYS:
        edit(shell.prompt, key)
    elif key in ("Enter", "NumpadEnter"):
        _enter(game, seat, shell)
    elif key == "Tab":
        _complete(game, seat, shell)
    elif key == "Escape":
        controls.pause = controls.beneath
    elif key in ("PageUp", "PageDown"):
        scroll(seat, (ROWS - 1) * (1 if key == "PageUp" else -1))
    elif key in ("ArrowUp", "ArrowDown"):
        back = min(max(shell.recalled + (1 if key == "ArrowUp" else -1), 0), len(shell.history))
        if back != shell.recalled:
            shell.recalled, shell.prompt = back, filled(shell.history[-back] if back else "")


def _hint(game: CoreGame, seat: Seat, line: str) -> str | None:
    """The line as Tab would leave it, or else how its command is used."""
    longer, (spec, _) = completed(Call(game, seat), line).rstrip(), parse(line)
    return longer if len(longer) > len(line) else spec.usage if spec else None


def describe(game: CoreGame, seat: Seat) -> Record:
    prompt = seat.one(Shell).prompt
    line = prompt.text
    return {
        "prompt": line,
        "cursor": prompt.caret,
        "parse": parse_state(line),
        "hint": _hint(game, seat, line),
    }


def terminal(page: Page, game: CoreGame, seat: Seat) -> None:
    inner, preferences = PANEL.inset(20), preferences_of(game, seat)
    shell, marked = seat.one(Shell), seat.one(Tally).cheated
    page.cover(0.5)
    page.add(Node(Look.PANEL, PANEL, tone=Tone.WARN if marked else Tone.ACCENT, share=1.0))
    head = inner.band(0, 16)._replace(y=inner.y - 4)
    page.caption(head, "Ship's computer" + ": this run is marked" * marked)
    page.caption(head, "Tab completes   Up recalls   PgUp scrolls   Esc closes", RIGHT)
    end = len(shell.lines) - shell.scroll
    lines = shell.lines[max(end - ROWS, 0) : end]
    for row, line in enumerate(lines, ROWS - len(lines)):
        value = preferences.shown(line.setting) if line.setting else ""
        page.text(inner.band(26 + row * LEADING, LEADING), line.text + value, TONES[line.voice])
    page.add(Node(Look.RULE, inner.band(-34, 1)))
    typed = shell.prompt.text
    hint = _hint(game, seat, typed) or "" if typed else "help"
    ghost = hint[len(typed) :] if hint.startswith(typed) else f"   {hint}"
    tone = Tone.BAD if parse_state(typed) == "Invalid" else Tone.PLAIN
    page.add(Node(Look.PROMPT, inner.band(-22, 24), PROMPT, note=ghost, tone=tone, entry=shell.prompt))
    if preferences.trouble:
        page.text(Rect(PANEL.x, PANEL.bottom + 2, PANEL.w, 20), preferences.trouble, Tone.WARN, Size.CAPTION)
