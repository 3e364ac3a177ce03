"""What every seat gives a language model: one prompt, one set of tools, and their replies as content."""

import json
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from bench.agents.fitting import MAX_REPLY_CHARS, fitted
from engine.protocol.report import Json

TOOLS: dict[str, Json] = json.loads(Path(__file__).with_suffix(".json").read_bytes())
"""By name: a `description`, and the JSON Schema of its `parameters`. pi's relay reads the same file."""
SYSTEM_PROMPT = (Path(__file__).parents[1] / "manual" / "manual.md").read_text(encoding="utf-8")
"""The manual and nothing else: no text of a scenario's or of another seat's is ever the system's."""
GOAL = "Goal: {}"
FIRST_VIEW = "The first view:\n"
VIEW_UNDER_WAY = "The run is under way. The keys in inputs.held are still down. The view now:\n"


class Result(NamedTuple):
    """A reply of the referee's, as a model is shown it."""

    text: str
    image: Json | None
    """Its `media_type`, and its `data` in base64."""

    @classmethod
    def of(cls, reply: Json, most_chars: int = MAX_REPLY_CHARS) -> "Result":
        rest = {key: value for key, value in reply.items() if key != "image"}
        return cls(fitted(rest, most_chars), reply.get("image"))

    @classmethod
    def opening(cls, view: Json, most_chars: int = MAX_REPLY_CHARS) -> "Result":
        """The whole view that a conversation begins or goes on from."""
        text, image = cls.of(view, most_chars)
        return cls((VIEW_UNDER_WAY if view.get("tick", 1) > 1 else FIRST_VIEW) + text, image)

    @property
    def image_url(self) -> str | None:
        return f"data:{self.image['media_type']};base64,{self.image['data']}" if self.image else None


def digests() -> Json:
    """Tells one release's prompt and tools from another's."""
    texts = {"prompt": SYSTEM_PROMPT + GOAL + FIRST_VIEW + VIEW_UNDER_WAY, "tools": json.dumps(TOOLS)}
    return {
        f"{name}_digest": blake2b(text.encode(), digest_size=8).hexdigest() for name, text in texts.items()
    }
