"""Which Voidhelm this is: its version, and a digest of the rules that it plays by."""

import os
from collections.abc import Iterator
from functools import cache, lru_cache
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


def installed_rules() -> str:
    """`rules_digest` as it would be in a new process. The files are read again only if one has changed."""
    stats = ((name, file.stat()) for name, file in _rule_files(ROOT))
    return _digest_given(tuple((name, each.st_size, each.st_ctime_ns) for name, each in stats))


@lru_cache(maxsize=1)
def _digest_given(_stamps: object) -> str:
    return digest_of(ROOT)


def digest_of(root: Path) -> str:
    """Digests the rules of the Voidhelm under `root`. A checkout's line endings make no difference."""
    digest = sha256()
    for name, file in sorted(_rule_files(root)):
        with open(file, "rb", buffering=0) as opened:  # noqa: PTH123 (a Path costs more than the reading)
            digest.update(b"%b\0%b\0" % (name.encode(), opened.readall().replace(b"\r\n", b"\n")))
    return digest.hexdigest()[:16]


def _rule_files(root: Path) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Each file, after its name from `root` on."""
    folders = [folder for folder in RULE_FOLDERS if (root / folder).is_dir()]
    for folder in folders:
        for entry in os.scandir(f"{root}/{folder}"):
            if entry.is_dir(follow_symlinks=False):
                if entry.name != "__pycache__":
                    folders.append(f"{folder}/{entry.name}")
            elif entry.name.endswith((".py", ".ron")) and not entry.name.startswith("."):
                yield f"{folder}/{entry.name}", entry
