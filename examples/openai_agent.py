"""Seats a model from any OpenAI-compatible endpoint. Needs `pip install openai`.

It reads OPENAI_API_KEY and, for any other server, OPENAI_BASE_URL.

examples:
  voidhelm bench play hunt --agent 'cmd:python examples/openai_agent.py --model MODEL'
"""

import argparse
import json
import sys

import openai

from bench.agents.tools import TOOLS
from bench.blame import NUDGE, blame
from bench.client import Client, Refused, well_formed


def play(ship, model, usd_in, usd_out):
    """Returns the fault that ended play, if any. A resumed run begins at the view's tick, with keys held."""
    provider = openai.OpenAI().chat.completions.with_raw_response
    tools = [{"type": "function", "function": {"name": name, **tool}} for name, tool in TOOLS.items()]
    messages = [
        {"role": "system", "content": ship.page("manual")},
        {"role": "user", "content": f"Goal: {ship.page('goal')}\nView: {json.dumps(ship.observe())}"},
    ]
    idle_stops = 0
    while True:
        try:
            with ship.calling():
                reply = provider.create(model=model, messages=messages, tools=tools).http_response.json()
        except (openai.OpenAIError, ValueError) as error:
            return blame(getattr(error, "status_code", None), error)
        reply = well_formed(reply) if isinstance(reply, dict) else {}
        choice = (reply.get("choices") or [{}])[0]
        message = {name: value for name, value in (choice.get("message") or {}).items() if value}
        if choice or reply.get("usage"):
            think = message.get("reasoning_content") or message.get("reasoning") or ""
            ship.note(message.get("content", ""), think=think, usage=spent(reply, usd_in, usd_out))
        idle_stops += "tool_calls" not in message
        error = reply.get("error") or choice.get("error")
        finish = "refusal" if "refusal" in message else choice.get("finish_reason")
        if fault := blame(200, error, answered=bool(choice), finish_reason=finish, idle_stops=idle_stops):
            return fault
        messages.append({"role": "assistant", "content": ""} | message)
        if "tool_calls" not in message:
            messages.append({"role": "user", "content": NUDGE})
        for call in message.get("tool_calls", ()):
            name, arguments = call["function"]["name"], call["function"].get("arguments")
            try:
                result = ship.ask(name, json.loads(arguments or "{}"))
                idle_stops = 0 if name == "act" else idle_stops
            except (Refused, json.JSONDecodeError) as error:
                result = {"error": str(error)}
            if result.get("over"):
                return None
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)})


def spent(reply, usd_in, usd_out):
    """One call, under the score's names. Cached tokens are counted apart, and priced as input."""
    usage = reply.get("usage") or {}
    prompt, output = usage.get("prompt_tokens") or 0, usage.get("completion_tokens") or 0
    cached = min(prompt, (usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0)
    cost = (prompt * usd_in + output * usd_out) / 1e6
    return {"input": prompt - cached, "cache_read": cached, "output": output, "cost": cost}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", required=True, help="as the server names it")
    parser.add_argument("--usd-in", type=float, default=0, help="for a million input tokens (default: 0)")
    parser.add_argument("--usd-out", type=float, default=0, help="for a million output tokens (default: 0)")
    args = parser.parse_args()
    try:
        with Client() as ship:
            fault = play(ship, args.model, args.usd_in, args.usd_out)
    except ConnectionError as error:
        sys.exit(str(error))
    except openai.OpenAIError as error:
        fault = blame(error=error)
    if fault:
        print(fault, file=sys.stderr)
        sys.exit(fault.exit_status)


if __name__ == "__main__":
    main()
