"""The path and query of a request to the viewer of one match. No socket is opened, and nothing is drawn."""

from functools import cache
from pathlib import Path
from random import Random
from typing import Any, cast
from urllib.parse import quote, unquote

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Match, Route

from bench.runs.rundir import AUDIT
from bench.viewer.listing import Listing
from bench.viewer.pictures import Answer, PictureClient, Shot, Shown
from bench.viewer.server import MOST_CLIP_TICKS, PictureQuery, make_app
from tools.fuzz import audits
from tools.fuzz.mutation import FLOATS, STRINGS, WHOLES
from tools.fuzz.oracle import reused_file

TOKEN = "t0ken"
VALUES = (
    *map(str, (*WHOLES, *FLOATS)),
    *STRINGS,
    "nan",
    "inf",
    "true",
    "null",
    "960",
    "run/m",
    "run/.",
    "1_0",
)
PARTS = (TOKEN, *STRINGS, "-", "files", "m", AUDIT, "..", ".", "private", "link", "given", "picture")


class _PictureClient:
    """Stands in for the worker, and checks what it is asked."""

    def ask(self, shot: Shot) -> Answer:
        assert shot.audit.is_relative_to(_listing().root) and shot.tick > 0
        assert 0 <= (shot.to_tick or shot.tick) - shot.tick <= MOST_CLIP_TICKS
        assert all(abs(figure) <= 1000 for figure in shot.look[1:])
        return Shown(b"", "image/png")


@cache
def _listing() -> Listing:
    """Beside its folder lies a file that it must not serve, and inside is a link to that."""
    root = reused_file(f"shown/m/{AUDIT}", audits.of_a_match()).parents[1]
    (root / "link").symlink_to(reused_file("private", b""))
    return Listing(root)


@cache
def _routes() -> list[Route]:
    return cast(list[Route], make_app(_listing(), cast(PictureClient, _PictureClient()), TOKEN).routes)


def seeds() -> list[bytes]:
    addresses = (
        "-/given?key=run/m&tick=2&seat=1",
        "-/picture?key=run/m&tick=2&to=9&last=9&width=640&truth=true",
        "-/picture?key=run/m&seat=1&follow=a&yaw=10&pitch=-5&zoom=2&exact=1",
        "-/run?key=run/m",
        f"-/files/m/{AUDIT}",
        "m/",
    )
    return [f"/{TOKEN}/{each}".encode() for each in addresses]


def mutate(data: bytes, rng: Random) -> bytes:
    path, _, query = data.partition(b"?")
    if query and rng.random() < 0.8:
        pairs = dict(each.partition(b"=")[::2] for each in query.split(b"&"))
        pairs[rng.choice(PictureQuery.__struct_fields__).encode()] = quote(rng.choice(VALUES)).encode()
        return path + b"?" + b"&".join(map(b"=".join, pairs.items()))
    parts = path.split(b"/")
    at = rng.randint(1, len(parts))
    parts[at : at + rng.randint(0, 1)] = [quote(rng.choice(PARTS)).encode()]
    return b"/".join(parts) + b"?" + query


def run(data: bytes) -> bool:
    path, _, query = data.partition(b"?")
    scope: dict[str, Any] = {"type": "http", "method": "GET", "query_string": query, "headers": []}
    scope["path"] = unquote(path.decode("latin-1"))
    for route in _routes():
        match, found = route.matches(scope)
        if match is Match.FULL:
            response: Response = route.endpoint(Request({**scope, **found}))
            assert response.status_code == 403 or scope["path"].startswith(f"/{TOKEN}/"), "no token is needed"
            if isinstance(response, FileResponse):
                assert Path(response.path).resolve().is_relative_to(_listing().root), "it lies outside"
            return response.status_code < 400
    return False
