"""The CPU time and the memory of this process, with all that it has started."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path


def family() -> dict[int, list[str]]:
    """By process id, the fields of /proc/ID/stat that follow the name."""
    everyone = {}
    for name in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError):  # It has ended meanwhile.
            everyone[int(name)] = Path(f"/proc/{name}/stat").read_text().rpartition(")")[2].split()
    members = [os.getpid()]
    for member in members:
        members.extend(pid for pid, fields in everyone.items() if int(fields[1]) == member)
    return {pid: everyone[pid] for pid in members}


def cpu_seconds() -> float:
    """User and system time, of children that have ended too."""
    ticks = sum(int(field) for fields in family().values() for field in fields[11:15])
    return ticks / os.sysconf("SC_CLK_TCK")


def megabytes() -> float:
    """The sum of PSS, in which a page counts once however many share it.

    Mapped files are left out. They are page cache, which a loader that reads its files uses too.
    """
    kibibytes = 0
    for pid in family():
        with suppress(OSError):
            for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines():
                if line.startswith(("Pss_Anon:", "Pss_Shmem:")):
                    kibibytes += int(line.split()[1])
    return kibibytes * 1024 / 1e6
