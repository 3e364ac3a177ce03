"""Reaches a model through Inspect, checks that it answers, and plays a run with it."""

import asyncio
import re
import threading
from functools import cache

from inspect_ai.model import GenerateConfig, Model, get_model
from pydantic import ValidationError

from bench.agents.bridge import ThreadBridge
from bench.agents.model.client import SeatClient, prompt
from bench.agents.model.faults import status_and_words
from bench.agents.model.pilot import Pilot, loosen_tools
from bench.agents.model.settings import PATIENCE, Settings
from bench.referee.referee import Referee
from bench.support.errors import BenchError

CHECK = GenerateConfig(max_tokens=16, max_retries=0)
NO_SUCH_MODEL = re.compile(r"(?i)model.*(not.found|not exist)|(invalid|unknown|not a valid) (model|api.key)")
MARKUP = re.compile(r"\[/?(bold|blue)\]|ERROR(\[/bold\])?: ")


def check(settings: Settings, keep: bool) -> None:
    """Refuses a model that cannot be reached, by one short call. With `keep`, a local one stays loaded."""
    model = _connect(settings, keep)

    async def call() -> None:
        try:
            await model.generate("Say OK.", config=CHECK)
        finally:
            if not keep:
                await model.api.aclose()

    try:
        asyncio.run_coroutine_threadsafe(call(), _loop()).result()
    except Exception as error:
        status, words = status_and_words(error)
        if status in (401, 403):
            keys = " or ".join(model.api.api_key_vars[:1]) or "the key"
            raise BenchError(f"the provider of {model} refuses {keys}: {words}") from None
        if status == 404 or NO_SUCH_MODEL.search(words):
            raise BenchError(f"the provider has no model {model.name} for this key: {words}") from None
        if "ConnectError" in words:
            where = model.api.base_url or "its provider"
            raise BenchError(f"cannot reach {model} at {where}: start its server, or set base_url") from None
        # Any other failure may pass, and the run's own calls are retried.


def play(settings: Settings, referee: Referee) -> None:
    """Plays the seat until its run is over."""
    with referee.off_the_clock():
        model = _connect(settings, keep=True)
    bridge = ThreadBridge()
    pilot = Pilot(SeatClient(bridge), model, settings.own)
    flight = asyncio.run_coroutine_threadsafe(pilot.fly(prompt(referee.briefing)), _loop())
    flight.add_done_callback(lambda _: bridge.leave())
    try:
        bridge.serve(referee)
    finally:
        flight.cancel()
    if error := flight.exception():
        referee.fail("bench_error", f"the model's seat failed: {error!r}")


def _connect(settings: Settings, keep: bool) -> Model:
    name, thinking = settings.choice
    given = PATIENCE | settings.passed_on
    if thinking:
        given["reasoning_effort"] = "none" if thinking == "off" else thinking
    config = {key: given.pop(key) for key in GenerateConfig.model_fields if key in given}
    try:
        model = get_model(name, config=GenerateConfig(**config), memoize=keep, **given)
    except ValidationError as error:
        problem = error.errors()[0]
        raise BenchError(f"the model's {''.join(map(str, problem['loc'][:1]))}: {problem['msg']}") from None
    except Exception as error:
        words = " ".join(MARKUP.sub("", str(getattr(error, "message", error))).split())
        raise BenchError(f"cannot seat {name}: {words}") from None
    loosen_tools(model)
    return model


@cache
def _start_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="models", daemon=True).start()
    return loop


_starting = threading.Lock()


def _loop() -> asyncio.AbstractEventLoop:
    """The one loop of all this process's seats and runs, since Inspect's clients and limits are shared."""
    with _starting:
        return _start_loop()
