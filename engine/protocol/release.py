"""Which Voidhelm this is: its version, and a digest of the rules that it plays by."""

from functools import cache
from hashlib import sha256
from pathlib import Path

VERSION = "0.2.0"
"""Stated here because a checkout that is not installed has no metadata to ask."""

ROOT = Path(__file__).parents[2]
RULE_FOLDERS = ("components", "content", "systems", "engine/core", "engine/screens")
"""All that can change what a seed and its inputs lead to. The picture and the sound only read."""


@cache
def rules_digest() -> str:
    """Digests the simulation's source and the base content, as they are installed here."""
    return digest_of(ROOT)


def digest_of(root: Path) -> str:
    """Digests the rules of the Voidhelm under `root`. A checkout's line endings make no difference."""
    files = {
        path.relative_to(root).as_posix(): path
        for folder in RULE_FOLDERS
        for path in (root / folder).rglob("[!.]*")
        if path.suffix in (".py", ".ron")
    }
    digest = sha256()
    for name, path in sorted(files.items()):
        digest.update(b"%b\0%b\0" % (name.encode(), path.read_bytes().replace(b"\r\n", b"\n")))
    return digest.hexdigest()[:16]
