"""Seeded nonsense for any screen."""

from engine.core.bindings import KEYS
from engine.core.inputs import TAPPABLE_KEYS, Button, Command, Key, KeyTap, PointerMove, Text, Wheel
from engine.core.wires import WIRES
from engine.screens.shell.dispatch import COMMANDS

BUTTONS = [wire.name for wire in WIRES.values() if not wire.is_axis]
WORDS = [
    *(
        "player",
        "raider",
        "other",
        "hunt",
        "on",
        "low",
        "master",
        "dock",
        "interface_toggle",
        "bridge",
        "Rations",
    ),
    *("F1", "Enter", "ArrowUp", "0", "7", "0.5", "-1", "9" * 30, '"', "漢", "\x1b[2J", "e\u0301", "\n", " "),
]


def _line(rng):
    return " ".join([rng.choice(sorted(COMMANDS)), *rng.choices(WORDS, k=rng.randrange(4))])


def nonsense(rng, targets):
    """The inputs of one tick."""
    anywhere = (rng.uniform(-50, 1330), rng.uniform(-50, 770))
    down, up, key = Key("MouseLeft"), Key("MouseLeft", down=False), rng.choice(KEYS)
    moves = [
        (12, [PointerMove(rng.choice([*targets] or [anywhere])), down, up]),
        (2, [PointerMove(anywhere), down, up]),
        (2, [rng.choice((down, up)), PointerMove(anywhere)]),
        (2, [Wheel(rng.choice((1.0, -1.0, 0.3, -1e6, 1e6)))]),
        (5, [KeyTap(rng.choice(TAPPABLE_KEYS))]),
        (2, [Key(key), Key(key, down=False)]),
        (4, [Button(rng.choice(BUTTONS), rng.random() < 0.6)]),
        (2, [Text(rng.choice(WORDS))]),
        (1, [Text(":" + _line(rng)), *map(KeyTap, ("Tab", "Enter", "Escape"))]),
        (1, [Command(_line(rng), rng.random() < 0.3)]),
    ]
    return rng.choices([inputs for _, inputs in moves], [weight for weight, _ in moves])[0]
