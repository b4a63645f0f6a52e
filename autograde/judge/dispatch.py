"""The judge: hands jobs to threads or to a cluster, and yields the results as they finish."""

import os
from collections.abc import Hashable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from itertools import islice
from typing import Protocol, Self

from autograde.course import Course
from autograde.errors import UserError
from autograde.judge.examiner import Examiner
from autograde.judge.jobs import Job
from autograde.judge.limits import USUAL_TIME, TimeLimits
from autograde.results import NotebookResult

JOBS_AHEAD = 3  # for each worker, so that none is idle while the caller stores a result
SPARE_WORKERS = 2  # keep the processors busy while others wait for the judge
PATIENCE = 1.0  # seconds between counts of a cluster's workers


class _Pool(Protocol):
    def size(self) -> int: ...
    def submit(self, job: Job) -> Future[NotebookResult]: ...
    def close(self) -> None: ...


class Judge:
    """A context manager. Entering it raises UserError where a wanted sandbox does not hold."""

    _pool: _Pool

    def __init__(
        self,
        course: Course,
        seed: int | str,
        workers: int | None = None,
        sandbox: bool = True,
        scheduler: str | None = None,
        time: TimeLimits = USUAL_TIME,
    ) -> None:
        if workers is not None and workers < 1:
            raise UserError("The number of workers must be 1 or more.")
        self._course = course
        self._settings, self._workers, self._scheduler = (seed, sandbox, time), workers, scheduler

    def __enter__(self) -> Self:
        if self._scheduler:
            from autograde.judge.cluster import Cluster

            self._pool = Cluster(self._scheduler, self._settings)
        else:
            self._pool = _Threads(
                Examiner(*self._settings), self._workers or _processors() + SPARE_WORKERS
            )
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.close()

    def grade(self, jobs: Iterable[Job]) -> Iterator[tuple[Hashable, NotebookResult]]:
        """Each job's key and result. Only a few jobs are held at a time."""
        remaining = iter(jobs)
        running: dict[Future[NotebookResult], Job] = {}
        while True:
            room = max(0, JOBS_AHEAD * self._pool.size() - len(running))
            running |= {
                self._pool.submit(replace(job, key=None)): job for job in islice(remaining, room)
            }
            if not running:
                return
            for future in wait(running, PATIENCE, FIRST_COMPLETED).done:
                yield running.pop(future).key, _result(future)


def _result(future: Future[NotebookResult]) -> NotebookResult:
    try:
        return future.result()
    except Exception as error:  # a cluster lost the job
        return NotebookResult(failure=f"{type(error).__name__}: {' '.join(str(error).split())}")


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Threads:
    """Threads suffice: they mostly wait, while workers parse the code and run it."""

    def __init__(self, examiner: Examiner, count: int) -> None:
        self._examiner, self._count = examiner, count
        self._executor = ThreadPoolExecutor(count, "judge")

    def size(self) -> int:
        return self._count

    def submit(self, job: Job) -> Future[NotebookResult]:
        return self._executor.submit(self._examiner.grade, job)

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)
        self._examiner.close()  # which kills the workers that threads are waiting for
        self._executor.shutdown()
