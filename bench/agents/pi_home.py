"""Gives pi a folder of its own for one run, with the user's logins and models and nothing else."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

from bench.support import masking
from bench.support.errors import BenchError
from engine.protocol.report import Json

# Linked and not copied: pi renews a login in place, and no key is written anywhere else.
LINKED_FILES = ("auth.json", "models.json", "models-store.json")
# Which model plain `pi` means, and how to reach a provider.
KEPT_SETTINGS = (
    *("defaultProvider", "defaultModel", "retry", "transport", "httpProxy", "httpIdleTimeoutMs"),
    *("websocketConnectTimeoutMs", "deviceId"),
)
# Warming a cache is a paid call that pi does not report as a message.
FIXED_SETTINGS: Json = {"cacheWarming": "off"}
STORED_KEY = re.compile(r'(?i)"(?:[\w-]*(?:key|token|secret)|access|refresh|authorization)"\s*:\s*"([^"]+)"')


def furnish(home: Path) -> None:
    """Fills an empty folder from the user's, and learns the keys there, which an error may quote."""
    users = Path(os.environ.get("PI_CODING_AGENT_DIR") or "~/.pi/agent").expanduser().absolute()
    for name in LINKED_FILES:
        if (users / name).exists():
            (home / name).symlink_to(users / name)
    for name in ("auth.json", "models.json"):
        with suppress(OSError):
            text = (users / name).read_text(encoding="utf-8", errors="replace")
            masking.learn(keys=[key for found in STORED_KEY.findall(text) for key in found.split()[-1:]])
    settings = _read_settings(users / "settings.json")
    kept = {name: settings[name] for name in KEPT_SETTINGS if name in settings}
    (home / "settings.json").write_text(json.dumps(kept | FIXED_SETTINGS), encoding="utf-8")


def _read_settings(path: Path) -> Json:
    try:
        settings = json.loads(path.read_bytes().strip() or b"{}")
    except FileNotFoundError:
        return {}
    except (ValueError, RecursionError) as error:
        raise BenchError(f"{path} is not JSON: {error}") from None
    if not isinstance(settings, dict):
        raise BenchError(f"{path} is not a JSON object")
    return settings
