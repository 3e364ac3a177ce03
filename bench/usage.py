"""What an agent's model calls cost, summed under the score's names."""

from bench import checks
from bench.errors import RequestError
from bench.snapshot import Json

MAX_USAGE = 10**15
# Each sum in `llm`, with the other name that providers give it.
TOKEN_COUNTS = {"input": "input", "output": "output", "cache_read": "cacheRead", "cache_write": "cacheWrite"}


def with_usage(sums: Json | None, usage: object) -> Json:
    """The sums after one more call."""
    return {key: round((sums or {}).get(key, 0) + amount, 9) for key, amount in usage_spent(usage).items()}


def usage_spent(usage: object) -> Json:
    """One model call's usage under the score's names. Keys that are not summed are left to the audit."""
    if not isinstance(usage, dict):
        raise RequestError(f"usage must be an object, not {checks.quote(usage)}")
    cost = usage.get("cost")
    if isinstance(cost, dict):
        cost = cost.get("total")
    return {
        "messages": 1,
        **{
            key: checks.whole(usage.get(key, usage.get(alias)) or 0, f"usage.{key}", 0, MAX_USAGE)
            for key, alias in TOKEN_COUNTS.items()
        },
        "cost": float(checks.number(cost or 0, "usage.cost", 0, MAX_USAGE)),
    }
