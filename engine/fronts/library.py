"""The game as a Python object: `engine.Game`."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from content.catalog import Catalog, load_catalog
from content.errors import ContentError
from content.lint import check_start
from engine.core.errors import InputError, UserError
from engine.core.exchange import Exchange
from engine.core.game import CoreGame, FromSeat
from engine.core.inputs import Give
from engine.core.launch import first_scenario, world_scenario
from engine.core.packed import Packed
from engine.core.saves import Notes, decode_save, encode_save
from engine.core.saves.envelope import SaveError
from engine.core.screen_controller import Answer
from engine.core.session import begin
from engine.core.snapshot import snapshot
from engine.fronts.channel.lines import Line, parse_line
from engine.perception.happenings import note_happenings
from engine.protocol.arguments import check_whole
from engine.protocol.view import SeatView, open_groups
from engine.screens.entry import screens_of

if TYPE_CHECKING:
    from engine.render.offscreen import Offscreen

AnyPath = str | PathLike[str]
NOTES = "library"
HELD_NOTES = "library held"
DEFAULT_SCENARIO = "tutorial"


def _catalog(file: AnyPath | None, ron: str | None, mods: Iterable[AnyPath]) -> Catalog:
    if file is not None and ron is not None:
        raise ValueError("give file or ron, not both")
    paths = [Path(mods)] if isinstance(mods, str | PathLike) else [Path(mod) for mod in mods]
    if ron is not None:
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "text.content.ron")).write_text(ron, encoding="utf-8")
            return _catalog(file, None, paths)
    return load_catalog(None if file is None else Path(file), paths, installed=False).require_every_mod()


def _number(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise InputError(f"an input cannot hold {value!r}")


class Game:
    """One run. Many may live in a process, used by one thread at a time.

    It reads no settings, saves or installed mods, so the same calls give the same run anywhere.
    """

    warnings: list[str]
    """What lint found in the content, short of an error."""

    def __init__(
        self,
        scenario: str | None = None,
        *,
        seed: int = 0,
        file: AnyPath | None = None,
        ron: str | None = None,
        mods: Iterable[AnyPath] = (),
        world_seed: int | None = None,
        role: str | None = None,
        seats: int | None = None,
        hold_outcome: bool = False,
    ) -> None:
        """Starts `scenario`, or the first one in `file` or `ron`, or the open world of `world_seed`.

        `role` is the id of a start role in that world, in place of the warship.
        `seats` is how many play, where the scenario lets some stay empty.
        With `hold_outcome` a Victory or Defeat stands for good. Raises `UserError` for content with faults.
        """
        if world_seed is not None and scenario is not None:
            raise ValueError("give scenario or world_seed, not both")
        if role is not None and world_seed is None:
            raise ValueError("role goes with world_seed")
        try:
            catalog = _catalog(file, ron, mods)
            if world_seed is not None:
                world_seed, scenario = (
                    check_whole("world_seed", world_seed, 0, 2**32 - 1),
                    world_scenario(catalog, role, from_file=file is not None or ron is not None),
                )
            elif scenario is None and (file is not None or ron is not None):
                scenario = first_scenario(catalog, "the text" if file is None else str(file))
            scenario = DEFAULT_SCENARIO if scenario is None else scenario
            warnings = catalog.warnings + check_start(catalog, scenario)
        except ContentError as error:
            raise UserError(str(error)) from None
        self._hold(
            CoreGame(
                catalog,
                check_whole("seed", seed, 0, 2**64 - 1),
                hold_outcome=hold_outcome,
                screens=screens_of,
            )
        )
        self.warnings = warnings
        begin(
            self.core.sim,
            scenario,
            world_seed,
            role=role,
            seated=None if seats is None else check_whole("seats", seats, 0, 2**32 - 1),
        )

    def _hold(self, game: CoreGame) -> None:
        self.warnings = []
        self._game: CoreGame | None = game
        self._queued: list[tuple[bytes, Line]] = []
        self._pictures: dict[tuple[int, str], Offscreen] = {}
        """By seat and camera."""
        self._exchanges: dict[int, Exchange] = defaultdict(Exchange)

    @classmethod
    def from_save(
        cls,
        data: bytes,
        *,
        file: AnyPath | None = None,
        ron: str | None = None,
        mods: Iterable[AnyPath] = (),
        hold_outcome: bool = False,
    ) -> Self:
        """A game that stands where `save()` left off. Name any content of your own that the run uses."""
        try:
            catalog = _catalog(file, ron, mods)
        except ContentError as error:
            raise UserError(str(error)) from None
        game = cls.__new__(cls)
        game._hold(CoreGame(catalog, hold_outcome=hold_outcome, screens=screens_of))
        game.load(data)
        return game

    @property
    def core(self) -> CoreGame:
        """The engine's own object, for fronts built on this class. It may change in any release."""
        if self._game is None:
            raise ValueError("the game is closed")
        return self._game

    @property
    def tick(self) -> int:
        return self.core.tick

    @property
    def state_hash(self) -> str:
        return self.core.state_hash

    @property
    def outcome(self) -> str | None:
        """`Victory`, `Defeat` or None, for seat 0."""
        return self.outcome_of(0)

    def outcome_of(self, seat: int) -> str | None:
        verdict = self.core.seat(seat).outcome
        return verdict.kind if verdict else None

    @property
    def seats(self) -> int:
        """How many there are. They are numbered from 0."""
        return len(self.core.sim.seat_numbers)

    def send(self, payload: Mapping[str, Any], *, seat: int | None = None) -> None:
        """Queues a line of the channel, without its `tick`. Raises `InputError` if it is malformed.

        It is for `seat`, or else for the seat that the payload names, or else for seat 0.
        """
        if seat is not None and payload.get("seat", seat) != seat:
            raise InputError(f"the payload is for seat {payload['seat']!r}, and was sent for seat {seat!r}")
        named = {} if seat is None else {"seat": seat}
        text, line = self._parsed(msgspec.json.encode({**payload, **named}, enc_hook=_number))
        self.core.seat(line.seat or 0)
        self._queued.append((text, line))

    @staticmethod
    def _parsed(text: bytes) -> tuple[bytes, Line]:
        line = parse_line(0, text)
        if line.input is None or line.tick is not None:
            raise InputError("send takes one payload and no tick; step moves the clock")
        return text, line

    def press(self, *wires: str, seat: int = 0) -> None:
        """Holds wires, or `section.<id>`, down until they are released."""
        for wire in wires:
            self.send({"input": wire}, seat=seat)

    def release(self, *wires: str, seat: int = 0) -> None:
        for wire in wires:
            self.send({"input": wire, "phase": "stop"}, seat=seat)

    def tap(self, *wires: str, seat: int = 0) -> None:
        """Holds wires down for the next tick alone."""
        self.press(*wires, seat=seat)
        self.release(*wires, seat=seat)

    def aim(self, x: float, y: float, wire: str = "camera.camera_rotate", *, seat: int = 0) -> None:
        """Moves an axis in the next tick, in mouse pixels: 26.2 to a degree, +x to starboard, +y down."""
        self.send({"aim": {"name": wire, "delta": (x, y)}}, seat=seat)

    def command(self, line: str, *, seat: int = 0) -> None:
        """Queues a line for the ship's computer. `step` returns its answer."""
        self.send({"command": line}, seat=seat)

    def order(self, do: str, ship: str | None = None, *, seat: int = 0, **fields: Any) -> dict[str, Any]:
        """Gives an order to a ship, by default the flown one, and returns the answer.

        It acts at once, and so ahead of any input that is queued. A refusal is an answer, and raises nothing.
        """
        sent = Give(msgspec.to_builtins({"do": do, "ship": ship, **fields}, enc_hook=_number))
        receipt = self.core.answer(FromSeat(seat, sent))
        self._exchanges[seat].take(sent, receipt)
        answer: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(receipt))
        return answer

    def step(self, ticks: int = 1) -> list[Answer]:
        """Runs `ticks` ticks of 1/60 s, the first with the queued inputs, and returns the commands' answers.

        If an input names nothing, that first tick runs with the others, and then `InputError` is raised.
        """
        game, answers = self.core, []
        ticks = check_whole("ticks", ticks, 0, 2**63 - 1)
        for seat in game.sim.seat_numbers if ticks else ():
            self._exchanges[seat].forget_answers(game.tick)
        for _ in range(ticks):
            queued, self._queued = self._queued, []
            replies = game.step([line.sent for _, line in queued])
            for (_, line), reply in zip(queued, replies, strict=True):
                self._exchanges[line.sent.seat].take(line.sent.sent, reply)
            if game.sim.events:
                for seat in game.sim.seat_numbers:
                    note_happenings(game.seat(seat), self._exchanges[seat].happenings)
            self._follow_tick()
            if refusals := [str(reply) for reply in replies if isinstance(reply, InputError)]:
                raise InputError("\n".join(refusals))
            answers += [reply for reply in replies if isinstance(reply, Answer)]
        return answers

    def view(self, seat: int = 0, *, expand: str | Iterable[str] = ()) -> SeatView:
        """What the referee would show an agent in this seat, without the keys about the run and its budget.

        `expand` opens groups of far bodies, by key or with `"all"`. Answers are those of the last `step`.
        """
        from engine.perception.view import read_view

        view, grouped = read_view(self.core, self.core.seat(seat), self._exchanges[seat])
        view["bodies"] = open_groups(
            view["bodies"], grouped, [expand] if isinstance(expand, str) else [*expand]
        )
        plain: SeatView = msgspec.json.decode(msgspec.json.encode(view))
        return plain

    def snapshot(self, *, lean: bool = True) -> dict[str, Any]:
        """The world as the channel prints it. `lean` leaves out bullets and skin plates."""
        record: dict[str, Any] = msgspec.json.decode(snapshot(self.core, lean=lean))
        return record

    def save(self) -> bytes:
        """The whole run, with the inputs that are queued."""
        notes = {NOTES: b"\n".join(text for text, _ in self._queued)}
        if held := {seat: sorted(each.held) for seat, each in sorted(self._exchanges.items()) if each.held}:
            notes[HELD_NOTES] = msgspec.json.encode(held)
        return encode_save(self.core, notes)

    def load(self, data: bytes) -> None:
        """Goes back, or on, to a save. Raises `SaveError`, having changed nothing, if it cannot be loaded."""
        self._take_up(*decode_save(bytes(data), self.core.sim.catalog))

    def _take_up(self, loaded: CoreGame, notes: Notes) -> None:
        try:
            held = msgspec.json.decode(notes.get(HELD_NOTES, b"{}"), type=dict[int, set[str]])
            self._queued = [self._parsed(text) for text in notes.get(NOTES, b"").splitlines()]
        except (InputError, msgspec.DecodeError, UnicodeDecodeError) as error:
            raise SaveError(f"its queued inputs are damaged: {error}") from None
        self._exchanges.clear()
        for seat in loaded.sim.seat_numbers:
            self._exchanges[seat] = Exchange(held.get(seat, set()), since_tick=loaded.tick)
        self.core.take_over(loaded)
        self._follow_tick()

    def _follow_tick(self) -> None:
        """Lets the camera and the effects take in a tick, once a picture has been asked for."""
        for picture in self._pictures.values():
            picture.onlooker.advance(self.core)

    def fork(self) -> Self:
        """A second game in the same state, which goes its own way from here. It follows no camera."""
        if self._game is None:
            raise ValueError("the game is closed")
        # The memo has `deepcopy` put an empty table in the pictures' place.
        return deepcopy(self, {id(self._pictures): {}})

    def __copy__(self) -> Self:
        """Two games cannot share a world, so this is a deep copy."""
        return deepcopy(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Shares the content and what was compiled from it, which no game changes."""
        if self._game is not None:
            memo[id(self.core.sim.catalog)] = self.core.sim.catalog
        twin = type(self).__new__(type(self))
        memo[id(self)] = twin
        twin.__setstate__(deepcopy(self.__getstate__(), memo))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_game": self._game and Packed.of(self._game)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _game=state["_game"] and state["_game"].unpack())
        for picture in self._pictures.values():
            picture.onlooker.follow_copy(self.core)

    def render(
        self,
        size: Sequence[int] = (1280, 720),
        graphics: str | None = None,
        *,
        seat: int = 0,
        camera: str = "chase",
    ) -> NDArray[np.uint8]:
        """A seat's picture with its HUD, as RGB shaped (height, width, 3). It needs no display.

        The camera and the effects follow the run from the first call for that seat and camera on. With
        several seats, `cinematic` is a spectator's picture, which no fog hides anything from.
        """
        from engine.render.offscreen import Offscreen
        from engine.render.onlooker import Onlooker

        game, (width, height) = self.core, size
        if not (16 <= width <= 4096 and 16 <= height <= 4096):
            raise ValueError(f"each side of a picture is from 16 to 4096 pixels, not {width}x{height}")
        seat = game.seat(seat).number
        picture = self._pictures.get((seat, camera))
        if picture is None or graphics != picture.graphics:
            picture = Offscreen(graphics, Onlooker(seat, camera=camera))
            picture.onlooker.advance(game)
        image = picture.draw(game, (int(width), int(height)))
        self._pictures[seat, camera] = picture
        return image

    def close(self) -> None:
        """Frees the world and the picture. Closing again does nothing."""
        self._game, self._pictures = None, {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
