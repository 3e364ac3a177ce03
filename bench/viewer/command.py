"""`bench view`: starts the picture worker and the server, and opens the page."""

import errno
import secrets
import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

from bench.display.console import Console
from bench.support.errors import BenchError
from bench.viewer.pictures import PictureClient

HOST = "127.0.0.1"
USUAL_PORT = 8642
TOKEN_BYTES = 16


def view(path: Path, port: int | None, opens: bool, baseline: Path | None, console: Console) -> int:
    """Serves until it is interrupted."""
    with PictureClient() as pictures, _listening(port) as listener:
        # Only now, so that the worker loads meanwhile.
        import uvicorn

        from bench.sweep.index import read_baseline
        from bench.viewer.listing import Listing
        from bench.viewer.server import make_app

        listing, token = Listing(path, read_baseline(baseline), baseline), secrets.token_hex(TOKEN_BYTES)
        with suppress(LookupError, StopIteration):
            pictures.warm(listing.audit(next(iter(listing.entries))))
        address = f"http://{HOST}:{listener.getsockname()[1]}/{token}/"
        console.result(address)
        console.show_step("Ctrl-C stops the viewer.")
        if opens:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        config = uvicorn.Config(
            make_app(listing, pictures, token),
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
    return 0


def _listening(port: int | None) -> socket.socket:
    """With no port, on the usual one if that is free, and else on any."""
    try:
        listener = socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return _listening(0)
        cause = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
        raise BenchError(f"cannot listen on port {port}: {cause}; --port 0 picks a free one") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
