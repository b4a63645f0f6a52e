"""Confine workers: Landlock and seccomp on Linux, Seatbelt on macOS, and resource limits."""

import ctypes
import os
import resource
import signal
import sys
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from types import ModuleType

from autograde.judge import limits
from autograde.worker.files import UnlistedFinder, library_roots, readable

LINUX = sys.platform == "linux"
PR_SET_PDEATHSIG = 1
BACKSTOP_CPU = 120  # seconds; ends a loop even if the judge is suspended

_libc = ctypes.CDLL(None)


class Sandbox:
    """Made once in a nursery, which it confines too, and entered by each of its workers."""

    def __init__(self, home: Path, packages: Collection[str], private: Sequence[str]) -> None:
        # nono's audit log is not used, and importing it takes longer than importing NumPy.
        sys.modules["nono_py.audit"] = ModuleType("nono_py.audit")
        import nono_py

        self._nono = nono_py
        roots = library_roots()
        self._readable = readable(roots, packages, private)
        if LINUX:
            from autograde.worker.syscalls import syscall_filter

            self._filter = syscall_filter()
            # Landlock's layers intersect. The long list is paid for once, here, and a worker
            # adds a short one that narrows writing from all scratch folders to its own.
            self._allow_only(self._readable, home)
            self._readable = roots
        sys.meta_path.append(UnlistedFinder)

    def enter(self, scratch: Path) -> None:
        self._allow_only(self._readable, scratch)
        if LINUX:
            self._filter.load()

    def _allow_only(self, paths: Iterable[Path], writable: Path) -> None:
        rights, mode = self._nono.CapabilitySet(), self._nono.AccessMode
        for path in paths:
            (rights.allow_path if path.is_dir() else rights.allow_file)(str(path), mode.READ)
        rights.allow_path(str(writable), mode.READ_WRITE)
        rights.allow_file(os.devnull, mode.READ_WRITE)
        if not LINUX:
            rights.block_network()
            rights.platform_rule("(deny process-fork)")
        self._nono.apply(rights)


def address_space() -> int:
    """The size of this process in bytes, found without /proc, which a nursery cannot open."""
    return int(os.pread(_STATM, 64, 0).split()[0]) * resource.getpagesize() if LINUX else 0


_STATM = os.open("/proc/self/statm", os.O_RDONLY) if LINUX else -1


def limit_resources(starting_size: int) -> None:
    wanted = {
        resource.RLIMIT_CPU: BACKSTOP_CPU,
        resource.RLIMIT_FSIZE: limits.FILE_SIZE,
        resource.RLIMIT_NOFILE: limits.OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    if LINUX:
        wanted[resource.RLIMIT_AS] = starting_size + limits.MEMORY
        _libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    for kind, amount in wanted.items():
        _, ceiling = resource.getrlimit(kind)
        if ceiling == resource.RLIM_INFINITY or amount < ceiling:
            resource.setrlimit(kind, (amount, amount))
