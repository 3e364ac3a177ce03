"""The loop in which a model plays: call it, carry out its tool calls, and keep its context from filling."""

import re

import msgspec
from inspect_ai.model import (
    ChatMessage,
    ChatMessageTool,
    ChatMessageUser,
    Model,
    ModelOutput,
    trim_messages,
)
from inspect_ai.tool import ToolCall, ToolCallError
from inspect_ai.util import LimitExceededError

from bench.agents.model.client import TOOL_INFO, SeatClient
from bench.agents.model.conversation import Conversation, mended, pictures_in
from bench.agents.model.faults import fault_in, fault_of
from bench.agents.model.notes import Notetaker, known_context
from bench.agents.model.settings import MIN_CONTEXT, UNKNOWN_CONTEXT, USUAL_CONTEXT, OwnSettings
from bench.blame import NUDGE, OVERFLOWED, Fault, blame
from bench.client import Refused

# Providers limit the pictures in one request, and its bytes.
MOST_PICTURES = 40
# A reply's characters, for each token of the context: about a quarter of it.
REPLY_CHARS_PER_TOKEN = 0.75
BLIND = re.compile(r"(?i)image|vision|multi-?modal")


def loosen_tools(model: Model) -> None:
    """Stops Inspect from declaring the tools strict, which their optional fields and open orders are not."""
    if hasattr(model.api, "strict_tools"):
        model.api.strict_tools = False


class _Failed(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class Pilot:
    def __init__(self, client: SeatClient, model: Model, own: OwnSettings) -> None:
        self.output: ModelOutput | None = None
        """The latest."""
        self._client, self._model, self._own = client, model, own
        self._context = own.context or min(known_context(model) or UNKNOWN_CONTEXT, USUAL_CONTEXT)
        self._accepted_tokens = 0
        """The input of the latest call that was answered."""
        self._idle_stops = 0
        self._is_blind = False

    async def fly(self, messages: list[ChatMessage]) -> None:
        """Plays until the run is over. `messages` holds the prompt, and grows."""
        client = self._client
        await client.audit_setup(self._model, msgspec.to_builtins(self._own) | {"context": self._context})
        self._talk = Conversation(client, messages)
        await self._talk.take_up()
        await self._show_whole_view()
        try:
            while not client.is_over:
                await self._answer(await self._next_output())
        except _Failed as failed:
            await client.end(failed.fault)

    async def _show_whole_view(self) -> None:
        """Begins a stretch of the conversation. A brief view tells only changes, so it needs this first."""
        client = self._client
        client.most_chars = min(client.most_chars, int(REPLY_CHARS_PER_TOKEN * self._context))
        await self._talk.add(await client.whole_view())
        self._new_notetaker()

    def _new_notetaker(self) -> None:
        self._notetaker = Notetaker(self._model, self._context, self._talk.prompt, self._write_notes)

    async def _next_output(self) -> ModelOutput:
        """Calls the model, after compacting if that is due or the context proves too small."""
        talk, must_compact = self._talk, pictures_in(self._talk.messages) > MOST_PICTURES
        while True:
            try:
                await self._compact_if_due(must_compact)
                must_compact = False
                output = await self._call(talk.messages)
                await self._notetaker.count(talk.messages, output)
                return output
            except _Failed as failed:
                why = failed.fault.why
                if why.startswith(OVERFLOWED) and await self._shed():
                    must_compact = True
                elif pictures_in(talk.messages) and BLIND.search(why) and not self._client.needs_eyes:
                    await self._client.note("the model takes no pictures, so they are left out")
                    self._is_blind = True
                else:
                    raise

    async def _compact_if_due(self, force: bool) -> None:
        talk = self._talk
        if self._is_blind:
            talk.drop_pictures()
        if not any(message.role == "assistant" for message in talk.messages) and not force:
            return
        if notes := await self._notetaker.notes_if_due(talk.messages, force):
            await self._client.note("the conversation is compacted to the model's notes")
            await talk.add(ChatMessageUser(content=notes), afresh=True)
            await self._show_whole_view()

    async def _shed(self) -> bool:
        """After an overflow, drops the older half of the turns. False if there is none left to drop."""
        talk = self._talk
        if not any(message.role == "assistant" for message in talk.messages):
            return False
        first_turn = next(at for at, message in enumerate(talk.messages) if message.role == "assistant")
        kept = talk.messages[:first_turn]
        turns = await trim_messages([*talk.prompt, *talk.messages[first_turn:]], preserve=0.5)
        talk.messages[:] = kept + [message for message in turns if message not in talk.prompt]
        self._context = min(self._context, max(self._accepted_tokens, MIN_CONTEXT))
        await self._client.note(f"the context overflowed, and is now taken to be {self._context} tokens")
        self._new_notetaker()
        return True

    async def _write_notes(self, messages: list[ChatMessage]) -> ModelOutput:
        return await self._call(messages, is_notes=True)

    async def _call(self, messages: list[ChatMessage], is_notes: bool = False) -> ModelOutput:
        """One model call, with Inspect's retries. Raises `_Failed`."""
        try:
            output = await self._model.generate(messages, [] if is_notes else TOOL_INFO)
        except LimitExceededError:
            raise
        except Exception as error:
            raise _Failed(fault_of(error)) from None
        fault = fault_in(output)
        if not output.empty:
            output.choices[0].message = mended(output.message)
        if fault is None or output.usage:
            await self._client.tell(output, self._own, is_notes)
        if fault:
            raise _Failed(fault)
        if not is_notes:
            self.output, self._accepted_tokens = output, output.input_context_tokens or 0
        return output

    async def _answer(self, output: ModelOutput) -> None:
        client, talk, calls = self._client, self._talk, output.message.tool_calls
        await talk.add(output.message)
        for call in calls or ():
            await talk.add(await self._result(call))
        if not calls:
            self._idle_stops += 1
            if fault := blame(idle_stops=self._idle_stops):
                raise _Failed(fault)
            await client.note("the model stopped with the run open, and is nudged")
            await talk.add(ChatMessageUser(content=NUDGE))

    async def _result(self, call: ToolCall) -> ChatMessageTool:
        result = ChatMessageTool(content="", tool_call_id=call.id, function=call.function)
        try:
            result.content = await self._client.use(call.function, call.arguments, call.parse_error)
        except Refused as refusal:
            result.error = ToolCallError("unknown", str(refusal))
        else:
            if call.function == "act":
                self._idle_stops = 0
        return result
