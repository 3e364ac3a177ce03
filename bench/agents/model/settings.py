"""Reads what follows `model:`, which is `PROVIDER/MODEL[@THINKING][,NAME=VALUE...]`."""

import json
import re
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta

from bench.agents.choice import Choice
from bench.support.errors import BenchError

MIN_CONTEXT = 8_000
"""Room for the manual, the tools, a whole view and a few turns."""
USUAL_CONTEXT = 128_000
"""The most that is used unless more is asked for, since every turn pays for the whole conversation."""
UNKNOWN_CONTEXT = 32_000
"""Taken for a model that Inspect does not know. Some local servers drop what does not fit, in silence."""
COMPACT_AT = 0.75
"""The share of its context past which a conversation gives way to the model's notes."""
PICTURE_TOKENS = 600
PATIENCE: dict[str, Any] = {"attempt_timeout": 600, "max_retries": 5}
"""Inspect's own defaults are to wait, and to retry, for ever."""
EXAMPLE = "as in --agent model:openai/gpt-5@low,usd_in=1.25,usd_out=10"

Price = Annotated[float, Meta(ge=0, le=1e6)]


class OwnSettings(msgspec.Struct, frozen=True, omit_defaults=True):
    """The settings that are not passed on to Inspect. Prices are dollars for a million tokens."""

    context: Annotated[int, Meta(ge=MIN_CONTEXT, le=10**9)] | None = None
    usd_in: Price | None = None
    usd_out: Price | None = None
    usd_cache_read: Price | None = None
    usd_cache_write: Price | None = None

    @property
    def is_priced(self) -> bool:
        return self.usd_in is not None

    def cost(self, input: float, output: float, cache_read: float = 0, cache_write: float = 0) -> float:
        """What these tokens cost, in dollars. A cached token with no price of its own counts as input."""
        counts = input, output, cache_read, cache_write
        prices = self.usd_in, self.usd_out, self.usd_cache_read, self.usd_cache_write
        usual = self.usd_in or 0
        return sum(n * (usual if usd is None else usd) for n, usd in zip(counts, prices, strict=True)) / 1e6


class Settings(NamedTuple):
    choice: Choice
    own: OwnSettings
    passed_on: dict[str, Any]


def parse_settings(typed: str) -> Settings:
    model, *pairs = (part.strip() for part in re.split(r",(?=\s*[\w-]+\s*=)", typed.strip().rstrip(",")))
    if "," in model:
        raise BenchError(f"after the model come settings as NAME=VALUE, {EXAMPLE}")
    given: dict[str, Any] = {}
    for pair in pairs:
        name, value = (part.strip() for part in pair.split("=", 1))
        if (name := name.replace("-", "_")) in given:
            raise BenchError(f"the model's {name} is given twice")
        given[name] = _value(value)
    if "api_key" in given:
        raise BenchError("any user of the machine can read a command line: put the key in the environment")
    if "system_message" in given:
        raise BenchError("every model's system prompt is the manual: say what you want in --goal")
    own = parse_own({name: given.pop(name) for name in OwnSettings.__struct_fields__ if name in given})
    return Settings(Choice.parse(model), own, given)


def parse_own(given: dict[str, Any]) -> OwnSettings:
    try:
        own = msgspec.convert(given, OwnSettings)
    except msgspec.ValidationError as error:
        problem, _, name = str(error).replace("`", "").partition(" - at $.")
        raise BenchError(f"the model's {name}: {problem.lower()}") from None
    prices = (own.usd_in, own.usd_out, own.usd_cache_read, own.usd_cache_write)
    if None in prices[:2] and any(price is not None for price in prices):
        raise BenchError(f"a model's prices need both usd_in and usd_out, {EXAMPLE}")
    return own


def _value(typed: str) -> Any:
    """JSON if it is that, and else text. Python's `True` and `False` count as JSON's."""
    try:
        return json.loads(typed.lower() if typed in ("True", "False") else typed)
    except (ValueError, RecursionError):
        return typed
