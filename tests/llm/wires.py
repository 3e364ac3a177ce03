"""The providers' wire formats, as the scripted model speaks them. A call is its id, name and JSON text."""

import json


class ChatCompletions:
    def messages(self, request):
        return request["messages"]

    def reply(self, request, turn, calls, fresh, cached, output):
        message = {"role": "assistant", "reasoning_content": turn.get("think"), "content": turn.get("say")}
        for index, (id, name, arguments) in enumerate(calls):
            call = {
                "index": index,
                "id": id,
                "type": "function",
                "function": {"name": name, "arguments": arguments},
            }
            message.setdefault("tool_calls", []).append(call)
        choice = {
            "index": 0,
            "delta" if request.get("stream") else "message": message,
            "finish_reason": turn.get("finish", "tool_calls" if calls else "stop"),
        }
        usage = {
            "prompt_tokens": fresh + cached,
            "prompt_tokens_details": {"cached_tokens": cached},
            "completion_tokens": output,
            "total_tokens": fresh + cached + output,
        }
        return {"choices": [choice], "usage": usage}

    def stream(self, body):
        return f"data: {json.dumps(body)}\n\ndata: [DONE]\n\n"


class Responses:
    """OpenAI's newer format."""

    def messages(self, request):
        items = request["input"]
        return [
            {"role": item.get("role", "tool"), "content": item.get("content") or item.get("output")}
            for item in ([{"role": "user", "content": items}] if isinstance(items, str) else items)
            if item.get("type") not in ("function_call", "reasoning")
        ]

    def reply(self, request, turn, calls, fresh, cached, output):
        summary = [{"type": "summary_text", "text": turn.get("think", "")}]
        text = [{"type": "output_text", "text": turn.get("say", ""), "annotations": []}]
        items = [
            {"type": "reasoning", "id": "rs_1", "summary": summary, "encrypted_content": "sealed"},
            {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": text},
            *(
                {"type": "function_call", "call_id": id, "name": name, "arguments": given}
                for id, name, given in calls
            ),
        ]
        usage = {
            "input_tokens": fresh + cached,
            "input_tokens_details": {"cached_tokens": cached},
            "output_tokens": output,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": fresh + cached + output,
        }
        return {"object": "response", "status": "completed", "output": items, "usage": usage}


class Messages:
    """Anthropic's."""

    def messages(self, request):
        messages = [{"role": "system", "content": request["system"]}] if "system" in request else []
        for message in request["messages"]:
            content = message["content"]
            for block in [{"text": content}] if isinstance(content, str) else content:
                if block.get("type") == "tool_result":
                    messages.append({"role": "tool", "content": block["content"]})
                else:
                    messages.append({"role": message["role"], "content": [block]})
        return messages

    def reply(self, request, turn, calls, fresh, cached, output):
        blocks = (
            [{"type": "thinking", "thinking": turn["think"], "signature": "sealed"}]
            if "think" in turn
            else []
        )
        blocks += [{"type": "text", "text": turn["say"]}] if "say" in turn else []
        blocks += [
            {"type": "tool_use", "id": id, "name": name, "input": json.loads(given)}
            for id, name, given in calls
        ]
        return {
            "type": "message",
            "role": "assistant",
            "content": blocks,
            "stop_reason": turn.get("finish", "tool_use" if calls else "end_turn"),
            "usage": {"input_tokens": fresh, "cache_read_input_tokens": cached, "output_tokens": output},
        }

    def stream(self, body):
        events = [{"type": "message_start", "message": body | {"content": [], "stop_reason": None}}]
        for index, block in enumerate(body["content"]):
            events.append({"type": "content_block_start", "index": index, "content_block": block})
            events.append({"type": "content_block_stop", "index": index})
        events.append(
            {"type": "message_delta", "delta": {"stop_reason": body["stop_reason"]}, "usage": body["usage"]}
        )
        events.append({"type": "message_stop"})
        return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


WIRES = {"completions": ChatCompletions(), "responses": Responses(), "messages": Messages()}
