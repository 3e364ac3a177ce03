"""The `model:` kind of agent. It loads Inspect only once it is to be checked or seated."""

from importlib.util import find_spec

from bench.agents.agent import Agent
from bench.agents.model.settings import EXAMPLE, parse_settings
from bench.referee.referee import Referee
from bench.runs.target import Target
from bench.support import masking
from bench.support.errors import BenchError, GameError


class ModelAgent(Agent):
    default_view = "brief"

    def __init__(self, typed: str = "") -> None:
        masking.learn(typed)
        self.settings = parse_settings(typed)
        self._is_checked = False

    def given(self, model: str | None, thinking: str | None) -> "ModelAgent":
        choice = self.settings.choice.given(model, thinking)
        if not all((choice.model or "").partition("/")):
            raise BenchError(f"model: needs a provider and a model, {EXAMPLE}")
        self.settings, self.name = self.settings._replace(choice=choice), choice.name("model")
        return self

    def check_unattended(self, on_this_machine: bool = True) -> None:
        if on_this_machine:
            self._check(keep=False)
        self._is_checked = True

    def check_seat(self, target: Target) -> None:
        self._check(keep=True)

    def play(self, referee: Referee) -> None:
        try:
            _need_inspect()
            with referee.off_the_clock():
                from bench.agents.model.provider import play
            play(self.settings, referee)
        except GameError:
            raise
        except BenchError as error:
            referee.fail("agent_error", str(error))

    def _check(self, keep: bool) -> None:
        if not self._is_checked:
            _need_inspect()
            from bench.agents.model.provider import check

            check(self.settings, keep)
            self._is_checked = True


def _need_inspect() -> None:
    if find_spec("inspect_ai") is None:
        raise BenchError("--agent model: needs Inspect: pip install 'voidhelm[llm]'")
