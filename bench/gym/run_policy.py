"""The program behind `--agent policy:`: it loads a function, and flies by it until the run is over."""

import sys
from collections.abc import Callable
from typing import cast

from bench.client import Client
from bench.gym.action import ACTION_SETS, DEFAULT_TICKS_PER_STEP, check_ticks_per_step, gestures, read_action
from bench.gym.observation import Observation, encode
from bench.gym.options import one_of
from bench.support.importing import import_users
from bench.tasks.situation import size_up
from engine.protocol.report import Json

Function = Callable[[Observation], object]


def load(module: str, name: str) -> Function:
    loaded = import_users(module)
    function = getattr(loaded, name, None)
    if not callable(function):
        sys.exit(f"error: {loaded.__file__ or module} has no function {name!r}")
    return cast(Function, function)


def fly(client: Client, function: Function, target: str | None) -> None:
    ticks = check_ticks_per_step(getattr(function, "ticks_per_step", DEFAULT_TICKS_PER_STEP))
    action_set = getattr(function, "action_set", "full")
    one_of("action_set", action_set, ACTION_SETS)
    view = cast(Json, client.observe())
    while not view["over"]:
        now = size_up(view, target, view["budget_left"]["ticks"])
        wishes = read_action(function(encode(now)), action_set)
        view = cast(Json, client.act(*gestures(wishes, now, ticks), ticks=ticks))


def main(module: str, name: str, target: str | None = None) -> None:
    function = load(module, name)
    with Client() as client:
        fly(client, function, target)


if __name__ == "__main__":
    main(*sys.argv[1:])
