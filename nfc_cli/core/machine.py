"""What a run may use here: a cache folder, and the cores and memory that a container or `taskset` allows."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

CACHE_VARIABLE = "NFC_CACHE_DIR"
# The garbage collector's threshold in nfc's own processes. It is more than start-up or a batch of sentences holds,
# since these leave no garbage to find.
OBJECTS_BETWEEN_COLLECTIONS = 500_000


def cache_folder(*names: str) -> Path:
    """A path in nfc's cache, which holds only what can be made or fetched again."""
    from platformdirs import user_cache_path

    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("nfc"), *names)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity") and len(os.sched_getaffinity(0)) == 1:
        return 1
    from joblib import cpu_count  # slow to import

    return cpu_count()


def usable_memory(root: Path = Path("/")) -> int | None:
    """The bytes that new processes can take without swapping or passing a container's limit. None if unknown."""
    return min([*_free_on_machine(root), *_free_in_control_groups(root)], default=None)


def _free_on_machine(root: Path) -> Iterator[int]:
    try:
        yield 1024 * _counters(root / "proc/meminfo")["MemAvailable:"]
    except (OSError, KeyError):
        with suppress(AttributeError, ValueError):
            yield os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2  # the rest is for other programs


def _free_in_control_groups(root: Path) -> Iterator[int]:
    """The bytes left under the limit of this process's cgroup, and of each above it.

    The page cache counts as free, since it is dropped on demand.
    """
    try:
        memberships = [line.split(":", 2) for line in (root / "proc/self/cgroup").read_text().splitlines()]
    except OSError:
        return
    for _, controllers, group in memberships:
        if not controllers:
            mount, limit, used = "sys/fs/cgroup", "memory.max", "anon"
        elif "memory" in controllers.split(","):
            mount, limit, used = "sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"
        else:
            continue
        for level in (below := Path(group.lstrip("/")), *below.parents):
            folder = root / mount / level
            with suppress(OSError, ValueError, KeyError):  # the group is hidden from a container, or has no limit
                yield max(0, int((folder / limit).read_text()) - _counters(folder / "memory.stat")[used])


def _counters(file: Path) -> dict[str, int]:
    return {name: int(value) for name, value, *_ in map(str.split, file.read_text().splitlines())}
