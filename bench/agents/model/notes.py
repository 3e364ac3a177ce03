"""Compaction: before its context overflows, a model writes notes, which then stand for the turns so far."""

from collections.abc import Awaitable, Callable
from typing import Any

from inspect_ai.model import (
    ChatMessage,
    CompactionSummary,
    Model,
    ModelInfo,
    ModelOutput,
    compaction,
    get_model_info,
    set_model_info,
)

from bench.agents.model.client import TOOL_INFO
from bench.agents.model.conversation import pictures_in
from bench.agents.model.settings import COMPACT_AT, PICTURE_TOKENS

ASK = (
    "Your context is nearly full, and the turns so far are about to be dropped. You will keep the manual and "
    "the goal, and be shown the whole view. Call no tool now. Write the notes that you will need, in under "
    "500 words: what you have learnt of this ship and this world, what worked and what did not, what you "
    "need from the pages that you read, and your plan. Carry over whatever still matters from earlier notes."
)
HAND_BACK = "Your own notes on the turns so far, which have been dropped:\n{}"
BYTES_PER_TOKEN = 3

Call = Callable[[list[ChatMessage]], Awaitable[ModelOutput]]


def known_context(model: Model) -> int | None:
    """How many tokens of input the model takes, if the weights that are loaded say, or else Inspect."""
    loaded = getattr(getattr(model.api, "model", None), "config", None)
    info = get_model_info(model)
    return getattr(loaded, "max_position_embeddings", None) or (info.input_tokens if info else None)


class Notetaker:
    """Follows one stretch of a conversation, from its start or its latest notes to the next."""

    def __init__(self, model: Model, context: int, prompt: list[ChatMessage], call: Call) -> None:
        """`call` is how the model is asked for its notes."""
        self._writer = _Writer(model, context, call)
        summary = CompactionSummary(threshold=int(COMPACT_AT * context), model=self._writer, prompt=ASK)
        self._compact = compaction(summary, prompt, TOOL_INFO, self._writer)

    async def count(self, messages: list[ChatMessage], output: ModelOutput) -> None:
        """Takes the provider's own count of these messages in place of an estimate."""
        await self._compact.record_output(messages, output)

    async def notes_if_due(self, messages: list[ChatMessage], force: bool) -> str | None:
        try:
            await self._compact.compact_input(messages, force)
        except RuntimeError:
            # Inspect finds too little room after the notes. Only the provider can say if they fit.
            if self._writer.output is None:
                raise
        output = self._writer.output
        return None if output is None else HAND_BACK.format(output.message.text)


class _Writer(Model):
    """Stands in for the model in Inspect's compaction, so that its call is billed and blamed."""

    def __init__(self, model: Model, context: int, call: Call) -> None:
        super().__init__(model.api, model.config)
        self.output: ModelOutput | None = None
        self._context, self._call = context, call
        # Inspect cuts the summary's input to the context that it finds under this name.
        set_model_info(str(self), ModelInfo(context_length=context))

    def __str__(self) -> str:
        return f"voidhelm/notes-{self._context}"

    async def generate(self, input: Any, *_: Any, **__: Any) -> ModelOutput:
        self.output = self.output or await self._call(input)
        return self.output

    async def count_tokens(self, input: Any, *_: Any, **__: Any) -> int:
        """Estimates what the provider has yet to count. Inspect would make a call, or fetch a tokenizer."""
        calls = [call.arguments for message in input for call in getattr(message, "tool_calls", None) or ()]
        size = len(str(calls)) + sum(len(message.text.encode()) for message in input)
        return size // BYTES_PER_TOKEN + PICTURE_TOKENS * pictures_in(input)
