"""`pi`: a language model in the seat, through the pi coding agent's RPC mode and our relay extension."""

import os
import re
import shutil
from contextlib import ExitStack
from pathlib import Path

import msgspec

from bench.agents import pi_home
from bench.agents.agent import THINKING_LEVELS, Agent
from bench.agents.choice import Choice
from bench.agents.command import STOP_S, Sitting
from bench.agents.tools import GOAL, Result, digests
from bench.blame import NUDGE, Fault, blame
from bench.referee.referee import MALFORMED_KEPT_CHARS, Referee
from bench.requests.reading import without_lone_surrogates
from bench.support import masking
from bench.support.errors import BenchError, RequestError
from bench.support.scratch import Scratch
from components.text import clip
from engine.protocol.report import Json

PROGRAM_VARIABLE = "NOVA_BENCH_PI"
CHECKOUT_COPY = Path(__file__).resolve().parents[2] / ".pi-runtime" / "pi"
INSTALL_ADVICE = f"install pi with `make pi`, or name its program in {PROGRAM_VARIABLE}"
RELAY = Path(__file__).with_name("relay.ts")
# The model gets the referee's tools and the manual, and nothing of the user's own set-up but the login.
ARGUMENTS = (
    *("--mode", "rpc", "--no-session", "--no-extensions", "--no-skills", "--no-prompt-templates"),
    *("--no-context-files", "--no-mcp", "--no-approve", "--no-builtin-tools"),
    *("--tools", "observe,act,page,finish", "--extension", str(RELAY)),
)
# pi gives a failed call as one text, in which the HTTP status, if any, comes first.
HTTP_STATUS = re.compile(r"(?:^|failed: |API error \()([45]\d\d)\b")
QUESTIONS = ("get_state", "get_available_models", "get_available_thinking_levels")
READ_BYTES = 1 << 16


class Pi(Agent):
    def __init__(self, model: str | None = None, thinking: str | None = None) -> None:
        self.model, self.thinking = self._choice = Choice(model, thinking)
        self.name = self._choice.name("pi")

    def given(self, model: str | None, thinking: str | None) -> "Pi":
        return Pi(*self._choice.given(model, thinking))

    def check_unattended(self, on_this_machine: bool = True) -> None:
        if on_this_machine and shutil.which(_program()) is None:
            raise BenchError(f"there is no program {_program()!r}: {INSTALL_ADVICE}")

    def play(self, referee: Referee) -> None:
        with Scratch() as home:
            try:
                pi_home.furnish(home.path)
            except BenchError as error:
                referee.fail("agent_error", str(error))
                return
            argv = [_program(), *ARGUMENTS, "--agent-dir", str(home.path)]
            for flag, value in (("--model", self.model), ("--thinking", self.thinking)):
                argv += [flag, value] if value else []
            _Conversation(referee, self).hold(argv)

    def unlike_its_label(self, state: Json, models: list[Json], levels: list[str]) -> str | None:
        """Why the pi that has started, with these models and levels to choose from, is another agent."""
        model = state.get("model") or {}
        name = f"{model.get('provider')}/{model.get('id')}"
        siblings = [each["id"] for each in models if each["provider"] == model.get("provider")]
        if siblings and model["id"] not in siblings:
            return f"pi does not know {name}, and would bill it as another model: add it to pi's models.json"
        # pi also reads a level from MODEL:LEVEL.
        suffix = (self.model or "").partition(":")[2].rpartition(":")[2]
        asked = self.thinking or (suffix if not name.endswith(f":{suffix}") else None)
        if siblings and asked in THINKING_LEVELS and asked != state.get("thinkingLevel"):
            return f"{name} has no thinking level {asked!r}: use one of {', '.join(levels)}"
        return None


def parse_pi(typed: str) -> Pi:
    if not typed.strip():
        raise BenchError("pi: needs a model, as in --agent pi:PROVIDER/MODEL@low. Plain pi uses its own")
    return Pi(*Choice.parse(typed))


class _Conversation(Sitting):
    """Prompts pi on its stdin, and turns the events on its stdout into the audit's."""

    start_advice = f"\n{INSTALL_ADVICE}"

    def __init__(self, referee: Referee, agent: Pi) -> None:
        super().__init__(referee)
        self._agent = agent
        self._answers: dict[str, Json] = {}
        """To the questions that pi is asked before it is prompted."""
        self._unread = bytearray()
        self._unsent = b""
        self._arguments: dict[str, object] = {}
        """Of each tool call under way, by its id: the event that ends a call does not repeat them."""
        self._fault: Fault | None = None
        """Of the last call. It stands only once pi has given up retrying."""
        self._model = ""
        self._idle_stops = self._free_calls = 0

    def hold(self, argv: list[str], streams: tuple[int, ...] = ()) -> None:
        with ExitStack() as stack:
            (its_input, commands), (events, its_output) = os.pipe(), os.pipe()
            self._commands = stack.enter_context(os.fdopen(commands, "wb", buffering=0))
            self._events = stack.enter_context(os.fdopen(events, "rb", buffering=0))
            for fd in (commands, events):
                os.set_blocking(fd, False)
            super().hold(argv, (its_input, its_output))

    def _serve(self) -> None:
        self._board.watch(self._events.fileno(), self._read_events)
        for question in QUESTIONS:
            self._send({"type": question})
        super()._serve()

    def _begin(self) -> None:
        """Prompts pi, unless it would play as another model or level than its name says."""
        state, models, levels = (self._answers[question] for question in QUESTIONS)
        if reason := self._agent.unlike_its_label(state, models["models"], levels["levels"]):
            self._referee.fail("agent_error", reason)
            return
        referee, model = self._referee, state.get("model") or {}
        referee.audit.write(
            "agent_setup",
            model=f"{model.get('provider')}/{model.get('id')}",
            base_url=model.get("baseUrl"),
            through="pi",
            settings={"thinking": state["thinkingLevel"], "context": model.get("contextWindow")},
            **digests(),
        )
        view, image = Result.opening(msgspec.json.decode(referee.view()))
        images = [{"type": "image", "data": image["data"], "mimeType": image["media_type"]}] if image else []
        self._prompt(f"{GOAL.format(referee.briefing)}\n{view}", images=images)

    def _answer(self, line: bytes) -> bytes:
        # What the model said before it called a tool goes into the audit before the call does.
        self._read_events()
        return super()._answer(line)

    def _see_out(self) -> None:
        self._send({"type": "abort"})
        self._board.unwatch(self._commands.fileno())
        self._commands.close()
        if not self._serve_until_gone(STOP_S):
            self._referee.audit.note("pi is still running, and is being killed")

    def _end_by_exit(self) -> None:
        """Ends the run as unfinished, because pi has exited.

        pi leaves by itself only when it is broken or badly set up, which is no loss of the model's.
        """
        if self._process.status is not None:
            log = self._referee.agent_log
            said = log.read_text(encoding="utf-8", errors="replace").strip().splitlines()
            cause = next((line for line in said if "error" in line.lower()), said[0] if said else "")
            ending = ": ".join(filter(None, (self._how_it_ended(), cause.strip())))
            self._referee.fail("agent_error", f"{ending}\nits log is {log}")
        super()._end_by_exit()

    def _prompt(self, message: str, **more: object) -> None:
        self._send({"type": "prompt", "message": message, **more})

    def _send(self, command: Json) -> None:
        self._unsent += msgspec.json.encode(command) + b"\n"
        self._write_commands()

    def _write_commands(self) -> None:
        """Writes the queued commands to pi's stdin.

        A large view overfills the pipe, and a pi that never reads must not hang the referee.
        """
        try:
            self._unsent = self._unsent[self._commands.write(self._unsent) or 0 :]
        except BrokenPipeError:
            self._unsent = b""
        self._board.unwatch(self._commands.fileno())
        if self._unsent:
            self._board.watch_writable(self._commands.fileno(), self._write_commands)

    def _read_events(self) -> None:
        data = self._events.read(READ_BYTES)
        if data == b"":
            self._board.unwatch(self._events.fileno())
        self._unread += data or b""
        if data and b"\n" in data:
            *lines, self._unread = self._unread.split(b"\n")
            for line in filter(bytearray.strip, lines):
                try:
                    self._on_event(msgspec.json.decode(without_lone_surrogates(bytes(line))))
                except (msgspec.DecodeError, UnicodeError):
                    said = masking.masked(line.decode(errors="replace"))
                    self._referee.audit.note(f"pi printed: {clip(said, MALFORMED_KEPT_CHARS)}")

    def _on_event(self, event: object) -> None:
        audit = self._referee.audit
        match event:
            case {"type": "turn_start" | "compaction_start"}:
                self._referee.calls.begin()
            case {"type": "message_update"}:
                self._referee.calls.heard()
            case {"type": "message_end", "message": {"role": "assistant"} as message}:
                self._on_message(dict(message))
            case {"type": "compaction_end", "result": {"usage": dict(usage)}}:
                audit.note("pi has summarized the conversation to fit the model's context")
                self._referee.calls.end()
                self._count(usage)
            case {"type": "compaction_end", "errorMessage": str(error)} if self._fault is not None:
                # pi answers an overflow with a summary, and that call can fail in its turn.
                if "recovery failed: " in error:
                    self._fault = blame(_status_in(error), error)
            case {"type": "tool_execution_start", "toolCallId": str(call), "toolName": name, "args": given}:
                self._arguments[call] = given
                audit.write("agent_tool", name=name, args=given, is_error=False)
            case {"type": "tool_execution_end", "toolCallId": str(call), "toolName": name, **rest}:
                result = "".join(_blocks(rest.get("result"), "text"))
                given, failed = self._arguments.pop(call, None), bool(rest.get("isError"))
                audit.write("agent_tool", name=name, args=given, is_error=failed, result=result)
                self._free_calls += 1
                if name == "act" and not failed:
                    self._idle_stops = self._free_calls = 0
                if fault := blame(free_calls=self._free_calls):
                    self._referee.end_by_fault(fault)
            case {"type": "response", "command": str(question), "data": dict(data)} if question in QUESTIONS:
                self._answers[question] = data
                if len(self._answers) == len(QUESTIONS):
                    self._begin()
            case {"type": "response", "success": False, **rest}:
                self._referee.fail("agent_error", f"pi refused the prompt: {rest.get('error')}")
            case {"type": "agent_settled"} if self._referee.ended_by is None:
                self._on_settled()

    def _on_message(self, message: Json) -> None:
        # pi matches a model's name loosely, and has a default of its own.
        if (model := f"{message.get('provider')}/{message.get('model')}") != self._model:
            self._model = model
            self._referee.audit.note(f"the model is {model}")
        for event, kind in (("agent_thinking", "thinking"), ("agent_text", "text")):
            for text in filter(str.strip, _blocks(message, kind)):
                self._referee.audit.write(event, text=text)
        stop, usage = message.get("stopReason"), message.get("usage") or {}
        error = str(message.get("errorMessage")) if stop == "error" else ""
        self._fault = blame(_status_in(error), error, finish_reason=message.get("rawStopReason"))
        if stop not in ("error", "aborted") or usage.get("totalTokens"):
            self._count(usage)
        if self._fault is None:
            self._referee.calls.end()
        else:
            self._referee.audit.note(str(self._fault))

    def _count(self, usage: Json) -> None:
        self._referee.audit.write("agent_usage", usage=usage)
        try:
            self._referee.add_usage(usage)
        except RequestError as error:
            self._referee.audit.note(f"this usage is not in the score: {error}")

    def _on_settled(self) -> None:
        self._idle_stops += 1
        fault = self._fault or blame(idle_stops=self._idle_stops)
        if fault is None:
            self._referee.audit.note("the model stopped with the run open, and is nudged")
            self._prompt(NUDGE)
        else:
            self._referee.end_by_fault(fault)


def _program() -> str:
    return os.environ.get(PROGRAM_VARIABLE) or (str(CHECKOUT_COPY) if CHECKOUT_COPY.exists() else "pi")


def _blocks(message: object, kind: str) -> list[str]:
    match message:
        case {"content": list(content)}:
            blocks = (block for block in content if isinstance(block, dict) and block.get("type") == kind)
            return [str(block.get(kind) or "") for block in blocks]
        case _:
            return []


def _status_in(error: str) -> int | None:
    found = HTTP_STATUS.search(error)
    return int(found[1]) if found else None
