"""A whole run as bytes, and back. `slots` keeps them under names; this module touches no file."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import msgspec
from msgspec import Struct, field

from components.mission import Mission
from components.text import printable
from content.catalog import Catalog
from content.errors import ContentError
from engine.core.game import CoreGame, ScreensOf
from engine.core.saves.envelope import SaveError, seal, unseal
from engine.core.saves.manifest import ContentManifest, catalog_for, manifest_of
from engine.core.saves.migrations import migrate
from engine.core.saves.soundness import check_state
from engine.core.saves.summary import Summary, summary_of
from engine.core.session import at_menu
from engine.protocol.release import VERSION

Notes = Mapping[str, bytes]
"""What a front keeps beside the state, such as the inputs that it has queued, under the front's name."""


class SaveBody(Struct):
    content_hash: str
    """Of all that was loaded. What decides whether the save opens is `footing`."""
    footing: ContentManifest
    summary: Summary
    state: bytes
    notes: dict[str, bytes] = field(default_factory=dict)


def encode_save(game: CoreGame, notes: Notes | None = None) -> bytes:
    """One state always gives the same bytes."""
    sim = game.sim
    scenario = sim.one(Mission).scenario
    if scenario is None or at_menu(sim):
        raise SaveError("there is nothing to save: no scenario is being played")
    state = game.encode()
    manifest = manifest_of(sim, scenario, state)
    body = SaveBody(sim.catalog.content_hash, manifest, summary_of(sim), state, dict(notes or {}))
    return seal(msgspec.msgpack.encode(body))


@contextmanager
def _opened(data: bytes) -> Iterator[SaveBody]:
    """Gives the body in the present format. What goes wrong in reading it is raised as `SaveError`."""
    encoded, format, release = unseal(data)
    try:
        yield msgspec.msgpack.decode(migrate(encoded, format), type=SaveBody)
    except (msgspec.DecodeError, ContentError, LookupError, TypeError, ValueError, RecursionError) as error:
        cause = error.findings[0].headline if isinstance(error, ContentError) and error.findings else error
        raise SaveError(
            f"Voidhelm {VERSION} cannot read what Voidhelm {release} put in it: "
            + printable(str(cause).partition("\n")[0])
        ) from None


def decode_save(
    data: bytes, catalog: Catalog, *, is_sound: bool = False, screens: ScreensOf | None = None
) -> tuple[CoreGame, Notes]:
    """A new game that stands where the saved one stood. Raises `SaveError` with the cause.

    `is_sound` skips the checks of the state, for bytes that this process has written or has checked before.
    """
    with _opened(data) as body:
        game = CoreGame.decode(catalog_for(body.footing, catalog), body.state, screens=screens)
        if not is_sound:
            check_state(game.sim)
        return game, body.notes


def read_summary(data: bytes) -> Summary:
    """Says what a save is of, with no need of its content. Raises `SaveError` with the cause."""
    with _opened(data) as body:
        return body.summary
