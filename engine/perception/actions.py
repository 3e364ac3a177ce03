"""The key hints: what each key would do now. They come from the orders' declarations."""

from components.controls import Controls, Pause
from components.orders import Job
from components.refusals import Reason, Refusal
from components.staging import Staging
from engine.core.wires import WIRES, key_label, keys_of
from engine.perception.facts import Action
from systems.orders.jobs import seat_refusal
from systems.orders.order import Key, Order, Recipient
from systems.orders.registry import ORDERS
from systems.seats import Seat

Hinted = list[tuple[type[Order], Key]]

HINTED: Hinted = [(kind, key) for kind in ORDERS.values() for key in (*kind.keys, *kind.chords) if key.hint]
PAUSED = Refusal(Reason.PAUSED, "the game is paused")


def key_of(seat: Seat, wire: str) -> str:
    return key_label(keys_of(seat, WIRES[wire])[0]) or wire


def controls_refusal(seat: Seat) -> Refusal | None:
    """Why no key reaches the flown ship."""
    paused = seat.one(Controls).pause is not Pause.UNPAUSED
    return PAUSED if paused and not seat.outcome else seat_refusal(seat)


def read_actions(seat: Seat, ship: int, hinted: Hinted = HINTED) -> tuple[Action, ...]:
    to, blocked = Recipient(seat.sim, ship, Job()), controls_refusal(seat)
    emphasis, actions = seat.sim.one(Staging).emphasis, []
    for kind, key in hinted:
        verb, refusal = kind.hint(to, key), blocked or kind.for_key(to, key).refusal(to)
        label = key_of(seat, key.wire)
        if key.modifier:
            label = f"{key_of(seat, key.modifier)}+{label}"
        elif key.yields and label == key.wire:
            continue  # Its key works something else.
        actions.append(Action(verb, key.wire, label, refusal, kind.is_active(to), verb in emphasis))
    return tuple(actions)


def read_action(seat: Seat, ship: int, hint: str) -> Action:
    """The one action whose key has this hint, which costs less than reading them all."""
    return read_actions(seat, ship, [pair for pair in HINTED if pair[1].hint == hint])[0]
