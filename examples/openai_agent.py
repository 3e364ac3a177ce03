"""A start for a loop of your own, on any OpenAI-compatible endpoint. To only seat a model, use model:.

It needs `pip install openai`, and reads OPENAI_API_KEY and, for any other server, OPENAI_BASE_URL.

examples:
  voidhelm bench play hunt --view brief --agent 'cmd:python examples/openai_agent.py --model MODEL'
"""

import argparse
import json
import sys

import openai

from bench.agents.tools import GOAL, SYSTEM_PROMPT, TOOLS, Result
from bench.blame import NUDGE, blame
from bench.client import Client, Refused, well_formed


def play(ship, model):
    """Plays until the run is over, or returns the fault that stopped it."""
    tools = [{"type": "function", "function": {"name": name, **tool}} for name, tool in TOOLS.items()]
    opening = f"{GOAL.format(ship.page('goal'))}\n{Result.opening(ship.observe()).text}"
    messages = [{"role": "system", "content": SYSTEM_PROMPT}, {"role": "user", "content": opening}]
    idle_stops = free_calls = 0
    while True:
        try:
            with ship.calling():
                reply = openai.chat.completions.create(model=model, messages=messages, tools=tools)
        except openai.OpenAIError as error:
            return blame(getattr(error, "status_code", None), error)
        if not reply.choices:
            return blame(answered=False)
        message, used = well_formed(reply.choices[0].message.to_dict()), reply.usage
        usage = {"input": used.prompt_tokens, "output": used.completion_tokens} if used else {}
        ship.note(message.get("content") or "", think=message.get("reasoning_content") or "", usage=usage)
        messages.append(message)
        for call in message.get("tool_calls") or ():
            name, free_calls = call["function"]["name"], free_calls + 1
            try:
                result = ship.ask(name, json.loads(call["function"]["arguments"] or "{}"))
                if name == "act":
                    idle_stops = free_calls = 0
            except (Refused, json.JSONDecodeError) as error:
                result = {"error": str(error)}
            if result.get("over"):
                return None
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": Result.of(result).text})
        if not message.get("tool_calls"):
            idle_stops += 1
            messages.append({"role": "user", "content": NUDGE})
        finish = reply.choices[0].finish_reason
        if fault := blame(finish_reason=finish, idle_stops=idle_stops, free_calls=free_calls):
            return fault


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", required=True, help="as the server names it")
    args = parser.parse_args()
    try:
        with Client() as ship:
            fault = play(ship, args.model)
    except ConnectionError as error:
        sys.exit(str(error))
    if fault:
        print(fault, file=sys.stderr)
        sys.exit(fault.exit_status)
