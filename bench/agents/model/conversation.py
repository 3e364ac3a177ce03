"""A model's conversation, which is written to the audit as it grows so that a resumed run goes on with it."""

from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageTool,
    ChatMessageUser,
    ContentText,
)
from inspect_ai.tool import ToolCallError
from pydantic import TypeAdapter, ValidationError

from bench.agents.model.client import SeatClient, plain
from bench.referee.referee import Referee
from bench.runs.audit import read_events
from engine.protocol.report import Json

EVENT = "agent_message"
NO_PICTURE = "(The picture is left out.)"
LOST = "Your earlier turns are lost."
CUT_OFF = "The run was interrupted here. The view that follows shows whether this call was carried out."

_MESSAGE: TypeAdapter[ChatMessage] = TypeAdapter(ChatMessage)


class Conversation:
    def __init__(self, client: SeatClient, messages: list[ChatMessage]) -> None:
        """`messages` holds the prompt, and is added to in place."""
        self.messages = messages
        self.prompt = messages.copy()
        self._client = client

    async def take_up(self) -> None:
        """Adds what the seat's earlier sittings said, if any, and answers the calls that they left open."""
        try:
            self.messages += [*map(_MESSAGE.validate_python, await self._client.do(_audited))]
        except ValidationError:
            await self._client.note("the audit's conversation cannot be read, so the model starts afresh")
            await self.add(ChatMessageUser(content=LOST), afresh=True)
        answered = 0
        while isinstance(last := self.messages[-1 - answered], ChatMessageTool):
            answered += 1
        if isinstance(last, ChatMessageAssistant):
            for call in (last.tool_calls or [])[answered:]:
                error = ToolCallError("cancelled", CUT_OFF)
                await self.add(
                    ChatMessageTool(content="", tool_call_id=call.id, function=call.function, error=error)
                )

    async def add(self, message: ChatMessage, afresh: bool = False) -> None:
        """With `afresh`, the message takes the place of all but the prompt."""
        if afresh:
            self.messages[:] = self.prompt
        self.messages.append(message)
        fields = {
            "message": plain(_without_pictures(message).model_dump(exclude_none=True)),
            "afresh": afresh,
        }
        await self._client.do(lambda referee: referee.audit.write(EVENT, **fields))

    def drop_pictures(self) -> None:
        self.messages[:] = map(_without_pictures, self.messages)


def pictures_in(messages: list[ChatMessage]) -> int:
    return sum(part.type == "image" for message in messages for part in message.content_list)


def mended(message: ChatMessageAssistant) -> ChatMessageAssistant:
    """The message with nothing in it that could not be sent back to a provider."""
    return ChatMessageAssistant.model_validate(plain(message.model_dump()))


def _without_pictures(message: ChatMessage) -> ChatMessage:
    if isinstance(message.content, str):
        return message
    parts = [ContentText(text=NO_PICTURE) if part.type == "image" else part for part in message.content]
    return message.model_copy(update={"content": parts})


def _audited(referee: Referee) -> list[Json]:
    """The seat's messages since its latest compaction."""
    messages: list[Json] = []
    with referee.off_the_clock():
        for event in read_events(referee.stage.audit.path):
            if event["event"] == EVENT and event.get("seat", 0) == referee.number:
                if event.get("afresh"):
                    messages.clear()
                messages.append(event.get("message", {}))
    return messages
