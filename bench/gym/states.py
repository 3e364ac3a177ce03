"""An episode as bytes, and back."""

from collections import OrderedDict
from hashlib import blake2b

import msgspec

from bench.gym.episode import Episode
from bench.gym.plans import Plan, plan_of, plan_of_text, refusing
from bench.tasks import Task
from engine.core.errors import UserError
from engine.core.saves.envelope import SaveError

MOST_VOUCHED = 100_000
_vouched: OrderedDict[bytes, None] = OrderedDict()
"""The digests of the latest states that this process has written or checked. They need no further check."""


class Saved(msgspec.Struct, forbid_unknown_fields=True):
    task: str
    """With the next two, empty or 0 for a scenario that is no task."""
    difficulty: str
    version: int
    seed: int
    held: list[str]
    game: bytes
    text: str = ""
    """The task's scenario. A state of 0.1.0 has neither this nor `ticks`, and is laid out again."""
    ticks: int = 0
    scenario: str = ""


def _digest(state: bytes) -> bytes:
    return blake2b(state, digest_size=16).digest()


def _vouch(digest: bytes) -> None:
    _vouched[digest] = None
    if len(_vouched) > MOST_VOUCHED:
        _vouched.popitem(last=False)


def save_state(episode: Episode) -> bytes:
    plan, task = episode.plan, episode.plan.task
    named = (task.name, task.difficulty, task.version) if task else ("", "", 0)
    held, game = sorted(episode.held), episode.save()
    state = msgspec.msgpack.encode(
        Saved(*named, plan.seed, held, game, plan.text, plan.ticks, plan.scenario_id)
    )
    _vouch(_digest(state))
    return state


def restore_state(state: bytes, played: Task | Plan) -> Episode:
    """The episode of a state of this task, at any level, or of this scenario. Raises `SaveError`."""
    try:
        saved = msgspec.msgpack.decode(state, type=Saved)
    except (msgspec.DecodeError, TypeError) as error:
        raise SaveError(f"this is no state from save_state: {error}") from None
    ours = played.name if isinstance(played, Task) else played.scenario_id
    if (theirs := saved.task or saved.scenario) != ours or bool(saved.task) != isinstance(played, Task):
        raise SaveError(f"the state is of {theirs!r}, and this environment plays {ours!r}")
    is_sound = (digest := _digest(state)) in _vouched
    try:
        plan = _plan(saved, played, is_sound)
    except UserError as error:
        raise SaveError(f"the state's scenario cannot be played: {error}") from None
    episode = Episode(plan, saved.game, is_sound=is_sound)
    if not episode.held.issuperset(saved.held):  # In 0.1.0 the game's own save did not keep them.
        episode.held.update(saved.held)
        episode.size_up()
    _vouch(digest)
    return episode


def _plan(saved: Saved, played: Task | Plan, is_sound: bool) -> Plan:
    if not 0 <= saved.seed < 1 << 64:
        raise UserError(f"{saved.seed} is no seed")
    if isinstance(played, Plan):
        return played._replace(seed=saved.seed, ticks=saved.ticks)
    with refusing():
        task = played.at(saved.difficulty, saved.seed)
        if not saved.text:
            return plan_of(task.in_version(saved.version))
    task.version = saved.version
    return plan_of_text(task, saved.text, saved.ticks, is_sound=is_sound)
