"""Peak memory on the largest inputs, each in a new process, data and interpreter included."""

import re
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import reference
from benchmarks.algorithms_inputs import blobs, simulated_ratings


def kmeans() -> None:
    reference.fit_kmeans(blobs(1_000_000, 16, 16)[0], 16, n_init=3, rng=0)


def silhouette() -> None:
    reference.silhouette_score(*blobs(50_000, 16, 10))


def als() -> None:
    ratings = reference.SparseRatings.from_triples(*simulated_ratings(1_000_000, 20_000, 100_000))
    reference.fit_collaborative(ratings, rng=0)


JOBS = {
    "k-means, 1,000,000 × 16, k = 16, 3 starts": kmeans,
    "silhouette, 50,000 × 16": silhouette,
    "ALS, 1,000,000 ratings in a 20,000 × 100,000 table": als,
}


def measure(name: str) -> tuple[float, float]:
    """The job's peak resident megabytes and its seconds. Linux only."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_run, name).result()


def _run(name: str) -> tuple[float, float]:
    start = time.perf_counter()
    JOBS[name]()
    seconds = time.perf_counter() - start
    # getrusage would not do: a new process inherits its parent's peak.
    (kibibytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(kibibytes) * 1024 / 1e6, seconds
