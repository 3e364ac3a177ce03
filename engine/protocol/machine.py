"""What this machine gives a process: its cores and its memory, within a container's limits."""

import os
import sys
from contextlib import suppress
from pathlib import Path

CGROUP = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, (CGROUP / "cpu.max").read_text().split())
        cores = min(cores, -(-quota // period))
    return cores


def usable_memory_bytes() -> int:
    """The physical memory, or the container's share of it. Windows cannot answer."""
    memory_bytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError, ValueError):
        memory_bytes = min(memory_bytes, int((CGROUP / "memory.max").read_text()))
    return memory_bytes
