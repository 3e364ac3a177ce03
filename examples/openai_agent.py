"""Seats a model from any OpenAI-compatible endpoint. Needs `pip install openai`.

It reads OPENAI_API_KEY and, for any other server, OPENAI_BASE_URL.

examples:
  voidhelm bench play hunt --agent 'cmd:python examples/openai_agent.py --model MODEL'
"""

import argparse
import json
import os
import sys

import openai

from bench.agents.tools import TOOLS
from bench.client import Client, Refused

NUDGE = "The run is still open. Call act to go on, or finish to end it."


def play(ship, model, usd_in, usd_out):
    provider = openai.OpenAI()
    tools = [{"type": "function", "function": {"name": name, **tool}} for name, tool in TOOLS.items()]
    messages = [
        {"role": "system", "content": ship.page("manual")},
        {"role": "user", "content": f"Goal: {ship.page('goal')}\nView: {json.dumps(ship.observe())}"},
    ]
    nudged = False
    while True:
        answer = provider.chat.completions.create(model=model, messages=messages, tools=tools)
        message = answer.choices[0].message
        thinking = getattr(message, "reasoning_content", None) or getattr(message, "reasoning", None)
        ship.note(message.content or "", think=thinking or "", usage=spent(answer.usage, usd_in, usd_out))
        messages.append(message.model_dump(exclude_none=True))
        if not message.tool_calls:
            if nudged:
                return
            nudged = True
            messages.append({"role": "user", "content": NUDGE})
        for call in message.tool_calls or []:
            try:
                result = ship.ask(call.function.name, json.loads(call.function.arguments or "{}"))
            except (Refused, json.JSONDecodeError) as error:
                result = {"error": str(error)}
            if result.get("over"):
                return
            messages.append({"role": "tool", "tool_call_id": call.id, "content": json.dumps(result)})


def spent(usage, usd_in, usd_out):
    """One call, under the score's names. Cached tokens are counted apart, and priced as input."""
    if usage is None:
        return None
    cached = getattr(usage.prompt_tokens_details, "cached_tokens", None) or 0
    return {
        "input": usage.prompt_tokens - cached,
        "cache_read": cached,
        "output": usage.completion_tokens,
        "cost": (usage.prompt_tokens * usd_in + usage.completion_tokens * usd_out) / 1e6,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", required=True, help="as the server names it")
    parser.add_argument(
        "--usd-in", type=float, default=0, help="price of a million input tokens (default: 0)"
    )
    parser.add_argument(
        "--usd-out", type=float, default=0, help="price of a million output tokens (default: 0)"
    )
    args = parser.parse_args()
    try:
        with Client() as ship:
            play(ship, args.model, args.usd_in, args.usd_out)
    except ConnectionError as error:
        sys.exit(str(error))
    except openai.OpenAIError as error:
        print(f"the provider failed: {error}", file=sys.stderr)
        # With this status a sweep sets the run apart and tries it again, instead of counting a loss.
        sys.exit(os.EX_TEMPFAIL)


if __name__ == "__main__":
    main()
