"""Giving a wire or a section another key."""

from components.controls import Controls
from components.screens import Bindings
from engine.core.bindings import binding_refusal, key_refusal
from engine.core.game import CoreGame
from engine.core.wires import FLIGHT, Wire, keys_of
from engine.screens.preferences import preferences_of
from systems.seats import Seat


def _let_go(seat: Seat, keys: tuple[str, ...] | list[str]) -> None:
    """Releases keys that are about to be unbound. Their wire's release would lift only its new key."""
    controls = seat.one(Controls)
    controls.down = [key for key in controls.down if key not in keys]


def set_bindings(game: CoreGame, seat: Seat, keys: dict[str, str]) -> None:
    seat.one(Bindings).keys = dict(sorted(keys.items()))
    preferences_of(game, seat).change("bindings", dict(sorted(keys.items())))


def bind_wire(game: CoreGame, seat: Seat, wire: Wire, key: str | None) -> str | None:
    """Binds a wire to a key, or with None to its default. Returns the refusal, if there is one."""
    keys = seat.one(Bindings).keys
    if refusal := binding_refusal(keys, wire, key):
        return refusal
    _let_go(seat, keys_of(seat, wire))
    others = {name: bound for name, bound in keys.items() if name != wire.name}
    set_bindings(game, seat, others | {wire.name: key} if key else others)
    return None


def bind_section(seat: Seat, part: int, key: str) -> str | None:
    """Binds a section to a key for this attempt only, since its keys belong to its scenario."""
    if refusal := key_refusal(seat.one(Bindings).keys, key, FLIGHT):
        return refusal
    keys = seat.keys
    _let_go(seat, keys.get(part, []))
    keys[part] = [key]
    return None
