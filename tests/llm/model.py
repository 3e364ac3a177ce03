"""A scripted model behind an endpoint on loopback, and the tactics that it plays by."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.llm.wires import WIRES

KEY = "vault7Quartz9Heron2Mango"
INPUT_TOKENS, CACHED_TOKENS, OUTPUT_TOKENS = 1000, 200, 50
BYTES_PER_TOKEN = 3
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
    return json.loads(text[text.index("{") :])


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


def repeating(run):
    """Makes the acts of an earlier run, each at the tick where that run made it."""
    tick, acts = 1, {}
    for event in run.events():
        if event["event"] == "agent_request" and "act" in event["request"]:
            acts[tick] = event["request"]["act"]
        tick = event["tick"] if event["event"] == "channel_in" else tick
    return lambda messages: {
        "think": THOUGHT,
        "say": PROSE,
        "calls": [("act", acts[last_view(messages)["tick"]])],
    }


class Model(ThreadingHTTPServer):
    """`script` takes the conversation, and returns `think`, `say` and `calls`, or `status` and `error`.

    It may add `finish`, the reason, and `body`, whose fields replace the reply's. A call's arguments are sent
    as they are if they are text. Whatever the wire format, the conversation is in that of Chat Completions.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = hunter
        self.check = {"say": "OK"}
        """The turn for the call that checks a model before its run."""
        self.context = None
        """If set, usage is the request's true size, and a request past it is refused."""
        self.requests = []
        self.sizes = []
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
        server, data = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        request, tokens = json.loads(data), len(data) // BYTES_PER_TOKEN
        if "count_tokens" in self.path:
            self._send(200, "application/json", json.dumps({"input_tokens": tokens}))
            return
        wire = WIRES[self.path.partition("?")[0].rpartition("/")[2]]
        request["messages"] = wire.messages(request)
        server.authorizations.add(self.headers["Authorization"] or self.headers["x-api-key"])
        if len(request["messages"]) == 1:
            turn = server.check
        else:
            server.requests.append(request)
            server.sizes.append(tokens)
            overflow = {
                "status": 400,
                "error": f"prompt is too long: {tokens} tokens > {server.context} maximum",
            }
            turn = overflow if tokens > (server.context or tokens) else server.script(request["messages"])
        if "error" in turn:
            self._send(turn["status"], "application/json", json.dumps({"error": {"message": turn["error"]}}))
            return
        number = len(server.requests)
        calls = [
            (
                f"call_{number}_{index}",
                name,
                arguments if isinstance(arguments, str) else json.dumps(arguments),
            )
            for index, (name, arguments) in enumerate(turn.get("calls", ()))
        ]
        usage = (tokens, 0, OUTPUT_TOKENS) if server.context else (INPUT_TOKENS, CACHED_TOKENS, OUTPUT_TOKENS)
        body = {"id": f"r{number}", "model": request["model"]} | wire.reply(request, turn, calls, *usage)
        body |= turn.get("body", {})
        if request.get("stream"):
            self._send(200, "text/event-stream", wire.stream(body))
        else:
            self._send(200, "application/json", json.dumps(body))

    def _send(self, status, kind, body):
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", kind)
            # The providers' own clients would retry too, and sleep between.
            self.send_header("x-should-retry", "false")
            self.end_headers()
            self.wfile.write(body.encode())
