"""What has passed between a front and one seat, which the view shows and the world does not keep."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from components.orders import Receipt
from engine.core.errors import InputError
from engine.core.game import Reply
from engine.core.inputs import Button, Input
from engine.core.screen_controller import Answer
from engine.protocol.view import Happening

Happenings = dict[Hashable, Happening]


@dataclass(slots=True)
class Exchange:
    held: set[str] = field(default_factory=set)
    """The wires that were pressed and not released. The world knows only their keys, which wires share."""
    commands: list[Answer] = field(default_factory=list)
    receipts: list[Receipt] = field(default_factory=list)
    happenings: Happenings = field(default_factory=dict)
    until: str | None = None
    """The condition that has ended the seat's act."""
    since_tick: int = 0
    """The answers are those of the ticks after this one."""

    def take(self, sent: Input, reply: Reply) -> None:
        if isinstance(sent, Button):
            is_down = sent.down and not isinstance(reply, InputError)
            (self.held.add if is_down else self.held.discard)(sent.wire)
        elif isinstance(reply, Answer):
            self.commands.append(reply)
        elif isinstance(reply, Receipt):
            self.receipts.append(reply)
            self.held.difference_update(reply.released)

    def forget_answers(self, tick: int) -> None:
        self.commands, self.receipts, self.since_tick = [], [], tick
        self.happenings, self.until = {}, None
