"""What an agent's model calls cost, summed under the score's names."""

from typing import Annotated

import msgspec
from msgspec import Meta

from bench.requests.reading import Form, Reader, as_object
from bench.support.errors import RequestError
from engine.protocol.report import Json

MAX_USAGE = 10**15
# Each sum in `llm`, with the other name that providers give it.
TOKEN_COUNTS = {"input": "input", "output": "output", "cache_read": "cacheRead", "cache_write": "cacheWrite"}

Tokens = Annotated[int, Meta(ge=0, le=MAX_USAGE)]


class Usage(Form, frozen=True):
    input: Tokens = 0
    output: Tokens = 0
    cache_read: Tokens = 0
    cache_write: Tokens = 0
    cost: Annotated[float, Meta(ge=0, le=MAX_USAGE)] = 0.0


def with_usage(sums: Json | None, usage: object) -> Json:
    """The sums after one more call."""
    return {key: round((sums or {}).get(key, 0) + amount, 9) for key, amount in usage_spent(usage).items()}


def usage_spent(usage: object) -> Json:
    """One model call's usage under the score's names. Keys that are not summed are left to the audit."""
    given = as_object(usage, "usage")
    cost = given.get("cost")
    summed = {key: given.get(key, given.get(alias)) for key, alias in TOKEN_COUNTS.items()}
    summed["cost"] = cost.get("total") if isinstance(cost, dict) else cost
    try:
        return {"messages": 1, **msgspec.structs.asdict(Reader().read(Usage, summed, "usage"))}
    except RequestError as error:
        raise RequestError(f"usage.{error}") from None
