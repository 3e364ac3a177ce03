"""The viewer's addresses. All lie under a secret token, below which files have the report's own links."""

import os
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal, TypeVar
from urllib.parse import quote

import msgspec
from markupsafe import Markup
from msgspec import Meta, Struct
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from bench.runs.audit import as_utf8
from bench.support.errors import BenchError, explain
from bench.viewer.listing import Listing
from bench.viewer.pictures import NotYet, PictureClient, Refused, Shot
from components.text import displayable
from engine.protocol.files import is_inside
from engine.protocol.filming import MOST_TICKS
from engine.protocol.recording import AFTERMATH_FRAMES
from engine.protocol.units import TICKS_PER_S

MOST_CLIP_TICKS = 60 * TICKS_PER_S
MEDIA_TYPES = {".mp4": "video/mp4", ".png": "image/png"}
"""Every other file is sent as plain text, since an agent may have written it."""
HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}

Tick = Annotated[int, Meta(ge=1, le=MOST_TICKS)]
Degrees = Annotated[float, Meta(ge=-360, le=360)]
Q = TypeVar("Q")


class RunQuery(Struct):
    key: str
    tick: Tick = 1
    seat: int = 0


class PictureQuery(RunQuery):
    truth: bool = False
    width: Literal[640, 960, 1280] = 640
    exact: bool = False
    follow: str = ""
    yaw: Degrees = 0.0
    pitch: Degrees = 0.0
    zoom: Annotated[float, Meta(ge=0.1, le=1000)] = 1.0
    last: Tick | None = None
    to: Tick | None = None


def make_app(listing: Listing, pictures: PictureClient, token: str) -> Starlette:
    def page(_: Request) -> Response:
        return HTMLResponse(listing.page())

    def run(request: Request) -> Response:
        return _json(listing.record(_query(request, RunQuery).key))

    def given(request: Request) -> Response:
        asked = _query(request, RunQuery)
        return _json(listing.given(asked.key, asked.seat, asked.tick))

    def picture(request: Request) -> Response:
        answer = pictures.ask(_shot(listing, _query(request, PictureQuery)))
        # Neither is an error of the request, which the browser would log.
        if isinstance(answer, NotYet):
            return _json(answer._asdict())
        if isinstance(answer, Refused):
            return _json(answer._replace(why=displayable(answer.why))._asdict())
        about = msgspec.json.encode({"reached": answer.reached, "ships": answer.ships})
        return Response(answer.data, headers={"X-About": quote(about)}, media_type=answer.media_type)

    def file(request: Request) -> Response:
        return _file(listing.root, request.path_params["path"])

    def guarded(endpoint: Callable[[Request], Response]) -> Callable[[Request], Response]:
        def answer(request: Request) -> Response:
            if secrets.compare_digest(request.path_params.get("token", "").encode(), token.encode()):
                response = _explained(endpoint, request)
            else:
                response = PlainTextResponse("Use the whole address that `voidhelm bench view` printed.", 403)
            response.headers.update(HEADERS)
            return response

        return answer

    endpoints = {"": page, "-/run": run, "-/given": given, "-/picture": picture}
    # PATH itself is listed under the first, since its own address is the page's.
    endpoints |= {"-/files/{path:path}": file, "{path:path}": file}
    routes = [Route(f"/{{token}}/{path}", guarded(endpoint)) for path, endpoint in endpoints.items()]
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"], www_redirect=False)
    return Starlette(routes=[*routes, Route("/", guarded(page))], middleware=[hosts])


def _explained(endpoint: Callable[[Request], Response], request: Request) -> Response:
    try:
        return endpoint(request)
    except (LookupError, FileNotFoundError):
        return PlainTextResponse("There is no such run or file here.", 404)
    except (msgspec.ValidationError, BenchError) as error:
        return PlainTextResponse(as_utf8(str(error)), 400)
    except OSError as error:
        return PlainTextResponse(as_utf8(explain(error)), 400)


def _query(request: Request, kind: type[Q]) -> Q:
    return msgspec.convert(dict(request.query_params), kind, strict=False)


def _json(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")


def _shot(listing: Listing, asked: PictureQuery) -> Shot:
    if asked.to is not None and not asked.tick <= asked.to <= asked.tick + MOST_CLIP_TICKS:
        raise BenchError(
            f"A clip ends after it begins, and lasts at most {MOST_CLIP_TICKS // TICKS_PER_S} s."
        )
    if asked.last is not None and (asked.to or asked.tick) > asked.last + AFTERMATH_FRAMES:
        raise BenchError(f"The run ends at tick {asked.last:,}.")
    size, look = (asked.width, asked.width * 9 // 16), (asked.follow, asked.yaw, asked.pitch, asked.zoom)
    seat = None if asked.truth else asked.seat
    return Shot(
        listing.audit(asked.key).absolute(), asked.tick, size, seat, look, asked.exact, asked.last, asked.to
    )


def _file(root: Path, name: str) -> Response:
    path = root / name
    if not is_inside(path, root):
        raise LookupError(name)
    if path.is_file():
        return FileResponse(path, media_type=MEDIA_TYPES.get(path.suffix, "text/plain; charset=utf-8"))
    if not path.is_dir():
        raise LookupError(name)
    if name and not name.endswith("/"):
        return RedirectResponse(f"./{quote(path.name)}/")
    names = sorted(each.name + "/" * each.is_dir() for each in path.iterdir() if is_inside(each, root))
    link = Markup('<li><a href="./{}">{}</a>')
    items = Markup().join(link.format(quote(os.fsencode(each)), as_utf8(each)) for each in names)
    head = Markup(
        '<!doctype html><meta name="color-scheme" content="light dark"><link rel="icon" href="data:,">'
    )
    body = Markup('<title>{0}</title><body style="font:16px/2 monospace"><h1>{0}</h1><ul>{1}</ul>')
    return HTMLResponse(head + body.format(name or "./", items))
