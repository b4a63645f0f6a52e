"""Examiners as processes of their own, so that parsing and marking use every core.

Both ends are the judge's, so they speak pickle. No worker can reach these pipes.
"""

import json
import os
import pickle
import queue
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, Any

from autograde.errors import UserError
from autograde.judge.jobs import ONE_THREAD, Job, Settings
from autograde.results import NotebookResult

# multiprocessing would import the caller's main script again, and outlive a killed caller.
_BOOT = (
    "import json, sys; sys.path[:] = json.loads(sys.argv.pop()); "
    "from autograde.judge.processes import serve; serve()"
)


class Examiners:
    """As many as there are threads that call `grade` at once."""

    def __init__(self, settings: Settings, ahead: int = 1) -> None:
        """Raises UserError if a sandbox is wanted and does not hold."""
        self._settings, self._lock, self._closed = settings, threading.Lock(), False
        self._all = [_Process(settings) for _ in range(ahead)]
        self._idle = self._all[::-1]
        try:
            self._all[0].wait_until_ready()
        except BaseException:
            self.close()
            raise

    def grade(self, job: Job) -> NotebookResult:
        with self._lock:
            if self._closed:
                return NotebookResult(failure="the judge was closed")
            if not self._idle:
                self._all.append(_Process(self._settings))
                self._idle.append(self._all[-1])
            process = self._idle.pop()
        try:
            result = process.grade(job)
        except UserError as error:
            return NotebookResult(failure=str(error))
        self._idle.append(process)
        return result

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for process in self._all:
            process.hang_up()
        for process in self._all:
            process.wait()


class _Process:
    def __init__(self, settings: Settings) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOT, json.dumps(sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pipesize=2**20,  # so that a notebook goes in one write
            env=os.environ | ONE_THREAD,
            start_new_session=True,  # Ctrl-C is the caller's to handle
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self._process.stdin and self._process.stdout
        self._outgoing, self._incoming = self._process.stdin, self._process.stdout
        self._is_ready = False
        self._send(settings)

    def wait_until_ready(self) -> None:
        if not self._is_ready and (refusal := self._receive()):
            raise UserError(refusal)
        self._is_ready = True

    def grade(self, job: Job) -> NotebookResult:
        self.wait_until_ready()
        self._send(job)
        return self._receive()

    def hang_up(self) -> None:
        with suppress(OSError):
            self._outgoing.close()

    def wait(self) -> None:
        self._process.wait()
        self._incoming.close()

    def _send(self, value: object) -> None:
        with suppress(OSError, ValueError):  # the next read finds out
            _send(self._outgoing, value)

    def _receive(self) -> Any:
        try:
            return pickle.load(self._incoming)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise UserError("a grading process was killed, perhaps for want of memory") from None


def _send(pipe: IO[bytes], value: object) -> None:
    pipe.write(pickle.dumps(value))
    pipe.flush()


def serve() -> None:
    """Grade each job that comes. Stop at once when the caller hangs up, or is killed."""
    from autograde.judge.examiner import Examiner

    # A lesson's own code may print, and on Windows a library that loads may touch standard input.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    try:
        examiner = Examiner(pickle.load(incoming))
    except UserError as error:
        with suppress(OSError):
            _send(outgoing, str(error))
        os._exit(1)
    jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                jobs.put(pickle.load(incoming))
        finally:
            examiner.close()
            os._exit(0)

    threading.Thread(target=listen).start()
    with suppress(OSError):
        _send(outgoing, "")
        while True:
            _send(outgoing, examiner.grade(jobs.get()))
