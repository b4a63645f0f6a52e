"""Start workers, by forking them from warm processes that hold no secret and nobody's work."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import IO, Any

from autograde import paths
from autograde.worker.wire import ORDER_SIZE

CAN_FORK = hasattr(os, "fork")
NEVER_READABLE = ("reference", "autograde")
READY_MADE = (*NEVER_READABLE, "sklearn", "faiss", "surprise", "statsmodels")

# On Windows a virtual environment's python.exe is a launcher, whose CPU time says nothing.
_PYTHON = getattr(sys, "_base_executable", sys.executable)
_BOOT = (
    "import json, sys; settings = json.loads(sys.argv.pop()); sys.path[:] = settings['path']; "
    "from autograde.worker.start import main; main(settings)"
)
_PASSED_ON = ("LD_LIBRARY_PATH", "SYSTEMROOT")  # without which Python may not start
_ONE_THREAD = ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM", "NUMBA_NUM")


class GraderError(Exception):
    """Something went wrong that is not the student's doing."""


class Breed(Enum):
    """Each has its own nursery, since a fork costs more for all that its parent has imported."""

    PLAIN = auto()  # NumPy alone
    LIBRARIES = auto()  # imports SciPy and the like as answers ask for them
    INSTRUCTOR = auto()  # the same, and may read scikit-learn
    REFERENCE = auto()  # holds the reference, and never runs a student's code


@dataclass(frozen=True)
class Process:
    pid: int
    scratch: Path
    incoming: IO[bytes]
    outgoing: IO[bytes]
    poll: Callable[[], int | None]  # the exit code, once there is one
    dismiss: Callable[[], None]


class Nurseries:
    """Safe to share between threads. A nursery starts when it is first needed."""

    def __init__(self, sandbox: bool) -> None:
        self._sandbox = sandbox
        self._home = Path(tempfile.mkdtemp(prefix="judge-")).resolve()
        self._started: dict[Breed, _Forker] = {}
        self._spawned: set[subprocess.Popen[bytes]] = set()
        self._lock, self._closed = threading.Lock(), False

    def start(self, breed: Breed, libraries: Sequence[str] = ()) -> Process:
        with self._lock:
            if self._closed:
                raise GraderError("the judge was closed")
            if not CAN_FORK:
                return self._spawn(breed)
            if breed not in self._started or self._started[breed].has_ended():
                self._started[breed] = _Forker(lambda control: self._launch(breed, control)[0])
            forker = self._started[breed]
        return forker.fork(libraries)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for forker in self._started.values():
            forker.close()
        for process in list(self._spawned):
            process.kill()
        shutil.rmtree(self._home, ignore_errors=True)

    def _spawn(self, breed: Breed) -> Process:
        """A whole new interpreter for one task: slow, but all that Windows has."""
        process, scratch = self._launch(breed, subprocess.PIPE)
        assert process.stdout and process.stdin
        self._spawned.add(process)

        def dismiss() -> None:
            process.kill()
            process.wait()
            self._spawned.discard(process)
            shutil.rmtree(scratch, ignore_errors=True)

        return Process(process.pid, scratch, process.stdout, process.stdin, process.poll, dismiss)

    def _launch(self, breed: Breed, channel: Any) -> tuple[subprocess.Popen[bytes], Path]:
        folder = Path(tempfile.mkdtemp(dir=self._home))
        barred = NEVER_READABLE if breed is Breed.INSTRUCTOR else READY_MADE
        # The import hooks that .pth files install are not run, so our own folders are named.
        ours = [Path(paths.__file__).parent.parent, paths.COURSEKIT.parent]
        # The working folder is left out, because it may hold students' own .py files.
        folders = [Path(entry) for entry in sys.path if Path(entry).resolve() != Path.cwd()] + ours
        settings = {
            "path": list(dict.fromkeys(str(entry.resolve()) for entry in folders)),
            "forks": CAN_FORK,
            "sandbox": self._sandbox,
            "preload": ["reference"] if breed is Breed.REFERENCE else [],
            "packages": list(barred),
            "private": [str(paths.BUILT_IN)],
        }
        environment = {
            **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
            **{f"{library}_THREADS": "1" for library in _ONE_THREAD},
            **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "MPLCONFIGDIR"), str(folder)),
            **{"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MPLBACKEND": "agg"},
        }
        process = subprocess.Popen(
            [_PYTHON, "-S", "-P", "-c", _BOOT, json.dumps(settings)],
            stdin=channel,
            stdout=channel,
            cwd=folder,
            env=environment,
            # Ctrl-C must not reach workers, where it would look like the student's own crash.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        return process, folder


class _Forker:
    """The judge's end of one nursery."""

    def __init__(self, launch: Callable[[socket.socket], subprocess.Popen[bytes]]) -> None:
        self._control, theirs = socket.socketpair()
        with theirs:
            self._process = launch(theirs)
        self._replies = self._control.makefile("rb")
        self._lock, self._greeted = threading.Lock(), False

    def has_ended(self) -> bool:
        if self._process.poll() is not None:
            self.close()
        return self._process.returncode is not None

    def fork(self, libraries: Sequence[str]) -> Process:
        (from_worker, theirs_out), (theirs_in, to_worker) = os.pipe(), os.pipe()
        incoming, outgoing = os.fdopen(from_worker, "rb"), os.fdopen(to_worker, "wb")
        try:
            pid, scratch = self._order("fork", libraries, [theirs_in, theirs_out])
        except GraderError:
            incoming.close()
            outgoing.close()
            raise
        finally:
            os.close(theirs_in)
            os.close(theirs_out)

        def dismiss() -> None:
            with suppress(GraderError):  # a nursery takes its workers with it
                self._order("dismiss", pid)

        return Process(
            pid, Path(scratch), incoming, outgoing, lambda: self._order("poll", pid), dismiss
        )

    def close(self) -> None:
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        self._process.wait()
        self._replies.close()
        self._control.close()

    def _order(self, verb: str, argument: object, pipes: Sequence[int] = ()) -> Any:
        order = json.dumps([verb, argument]).encode().ljust(ORDER_SIZE)
        with self._lock:
            try:
                if not self._greeted and (problem := json.loads(self._replies.readline())):
                    raise GraderError(problem)
                self._greeted = True
                socket.send_fds(self._control, [order], pipes)
                return None if verb == "dismiss" else json.loads(self._replies.readline())
            except (OSError, ValueError):
                raise GraderError("the process that starts workers has ended") from None
