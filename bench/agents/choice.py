"""Which model a seat means, and how hard it thinks: `MODEL[@THINKING]`, `--model` and `--thinking`."""

from typing import NamedTuple

from bench.agents.agent import THINKING_LEVELS
from bench.support.errors import BenchError


class Choice(NamedTuple):
    model: str | None = None
    thinking: str | None = None

    @classmethod
    def parse(cls, typed: str) -> "Choice":
        """Parses `MODEL[@THINKING]`. A model's own name may hold an @, as before a date."""
        model, at, level = typed.rpartition("@")
        if not at or (level and not level.isalpha()):
            model, level = typed, ""
        elif level not in THINKING_LEVELS:
            raise BenchError(f"unknown thinking level {level!r}: use one of {', '.join(THINKING_LEVELS)}")
        return cls(model or None, level or None)

    def given(self, model: str | None, thinking: str | None) -> "Choice":
        """This choice with `--model` and `--thinking`, which may add to it but not contradict it."""
        for flag, own, other in (("--model", self.model, model), ("--thinking", self.thinking, thinking)):
            if own and other and own != other:
                raise BenchError(f"--agent says {own!r} and {flag} says {other!r}: give only one")
        return Choice(self.model or model, self.thinking or thinking)

    def name(self, kind: str) -> str:
        return "-".join(filter(None, (kind, (self.model or "default").rpartition("/")[2], self.thinking)))
