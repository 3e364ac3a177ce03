"""A scripted model behind an OpenAI-compatible endpoint on loopback, and the tactics that it plays by."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "vault7Quartz9Heron2Mango"
INPUT_TOKENS, CACHED_TOKENS, OUTPUT_TOKENS = 1000, 200, 50
THOUGHT = "The raider is dead ahead."
PROSE = "Closing in while the radar locks."
MALFORMED = {"gestures": [{"press": "flight.main_drive", "tap": "flight.dock"}]}


def next_act(view):
    """Wins the hunt from what the view says, in a few long acts."""
    me, held = view["me"], view["inputs"]["held"]
    if not held:
        return {"gestures": [{"press": "flight.main_drive"}, {"press": "targeting.combat_stance"}]}
    if not me["combat_lock"]:
        return {"gestures": [{"press": "targeting.radar_hold"}], "ticks": 120}
    if "targeting.radar_hold" in held:
        guns = [{"press": f"section.{part['id']}"} for part in me["sections"] if "weapon" in part]
        return {"gestures": [{"release": "targeting.radar_hold"}, {"release": "flight.main_drive"}, *guns]}
    return {"ticks": 300}


def text_of(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def last_view(messages):
    text = next(text for text in map(text_of, reversed(messages)) if '"budget_left"' in text)
    return json.loads(text[text.index('{"tick"') :])


def hunter(messages):
    """Reads a page and makes one malformed act, and then plays to win."""
    if not any(message["role"] == "tool" for message in messages):
        return {"think": THOUGHT, "say": PROSE, "calls": [("page", {"name": "weapons"}), ("act", MALFORMED)]}
    return {"calls": [("act", next_act(last_view(messages)))]}


def in_turn(*turns):
    remaining = iter(turns)
    return lambda _messages: next(remaining)


def refuser(_messages):
    """As providers do, it quotes the key that it turned down."""
    return {"status": 401, "error": f"Incorrect key provided: {KEY}"}


class Model(ThreadingHTTPServer):
    """`script` takes the conversation, and returns `think`, `say` and `calls`, or `status` and `error`.

    It may add `finish`, the reason, and `body`, whose fields replace the reply's.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = hunter
        self.requests = []
        self.authorizations = set()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def tool_results(self):
        return [text_of(message) for message in self.requests[-1]["messages"] if message["role"] == "tool"]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.authorizations.add(self.headers["Authorization"])
        turn = self.server.script(request["messages"])
        if "error" in turn:
            self._send(turn["status"], "application/json", json.dumps({"error": {"message": turn["error"]}}))
            return
        number = len(self.server.requests)
        message = {"role": "assistant", "reasoning_content": turn.get("think"), "content": turn.get("say")}
        for index, (name, arguments) in enumerate(turn.get("calls", ())):
            function = {"name": name, "arguments": json.dumps(arguments)}
            call = {"index": index, "id": f"call_{number}_{index}", "type": "function", "function": function}
            message.setdefault("tool_calls", []).append(call)
        choice = {
            "index": 0,
            "delta" if request.get("stream") else "message": message,
            "finish_reason": turn.get("finish", "tool_calls" if "tool_calls" in message else "stop"),
        }
        usage = {
            "prompt_tokens": INPUT_TOKENS + CACHED_TOKENS,
            "prompt_tokens_details": {"cached_tokens": CACHED_TOKENS},
            "completion_tokens": OUTPUT_TOKENS,
        }
        body = json.dumps(
            {"id": f"r{number}", "model": request["model"], "choices": [choice], "usage": usage}
            | turn.get("body", {})
        )
        if request.get("stream"):
            self._send(200, "text/event-stream", f"data: {body}\n\ndata: [DONE]\n\n")
        else:
            self._send(200, "application/json", body)

    def _send(self, status, kind, body):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())
