"""Runs of k-means from given starts: exact, or by mini-batches."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from reference.kernels.assigners import Assigner, lloyd
from reference.kernels.nearest import nearest, own_squared_distances
from reference.kernels.points import Points
from reference.kernels.seeding import fill_empty, new_seeds
from reference.kernels.totals import cluster_totals, inertias, means, transfer
from reference.notation import Array, Indices, Labels, Matrix, Vector

# The work of one assignment step is about m · k · (1 + n / 32).
BOUNDS_PAY = 2**17  # below this work, bounds cost more than they save
SHARED_WORK = 2**20  # runs without bounds go in step, up to this work together
STALLED = 5e-5  # an iteration that lowers the distortion by less than this share of it
# An inertia below this share of the sum of squares has lost too many of the totals' digits.
CANCELLED = {np.float64: 1e-5, np.float32: 1e-2}
PATIENCE = 10  # mini-batches without progress before stopping
SMOOTHING = 0.1  # the weight of the newest batch in the running distortion


@dataclass(frozen=True, eq=False)
class Run:
    centroids: Matrix
    labels: Labels
    history: Vector  # the distortion at the start, and after each iteration
    converged: bool


def least_distortion(runs: Iterable[Run]) -> Run:
    return min(runs, key=lambda run: run.history[-1])


def best_exact_run(points: Points, starts: Array, assigner: Assigner, max_iter: int) -> Run:
    """The result of Lloyd's iterations from the best of the starts, which are (runs, k, n).

    Most iterations of a long run change almost nothing. So the starts are compared once they have
    stalled, and only the best one goes on to the end.
    """
    (runs, k, n), together = starts.shape, 1
    if (work := len(points.X) * k * (32 + n) // 32) < BOUNDS_PAY:
        assigner, together = lloyd, SHARED_WORK // work
    best = least_distortion(
        run
        for first in range(0, runs, together)
        for run in run_in_step(
            points, starts[first : first + together], assigner, max_iter, runs > together
        )
    )
    remaining = max_iter - (len(best.history) - 1)
    if not best.converged and remaining:
        (rest,) = run_in_step(points, best.centroids[np.newaxis], assigner, remaining)
        best = replace(rest, history=np.append(best.history[:-1], rest.history))
    if best.converged or np.bincount(best.labels, minlength=k).all():
        return best
    return _finish(points, best.centroids, best.history[:-1], converged=False)


def run_in_step(
    points: Points, centroids: Array, assigner: Assigner, max_iter: int, until_stalled: bool = False
) -> Iterator[Run]:
    """Iterate, with sums updated only for the examples that move. Yields each run as it ends."""
    k = centroids.shape[1]
    labels, reassign = assigner(points, centroids)
    sums, counts = cluster_totals(points, k, labels)
    histories = [[start] for start in _distortions(points, sums, counts, centroids, labels)]
    while histories:
        if np.count_nonzero(counts) < counts.size:
            for run in np.flatnonzero(~counts.all(axis=1)).tolist():
                empty, seeds = new_seeds(points.X, centroids[run], labels[run])
                labels[run, seeds] = empty
            sums, counts = cluster_totals(points, k, labels)
        previous, centroids = centroids, means(points, sums, counts, centroids)
        moved = _relabel(points, sums, counts, labels, *reassign(centroids, previous, labels))

        going = []
        for run, latest in enumerate(_distortions(points, sums, counts, centroids, labels)):
            history = histories[run]
            stalled = until_stalled and history[-1] - latest < STALLED * latest
            history.append(latest)
            converged = not moved[run] and _none_to_fill(
                points, counts[run], centroids[run], labels[run]
            )
            if converged or stalled or len(history) > max_iter:
                # A distortion of 0 can rise, as the mean of equal rows is rounded.
                falling = np.maximum.accumulate(history[::-1])[::-1]
                yield Run(centroids[run], labels[run], falling, converged)
            else:
                going.append(run)
        if len(going) < len(histories):
            histories = [histories[run] for run in going]
            centroids, labels, sums, counts = (a[going] for a in (centroids, labels, sums, counts))


def run_minibatch(
    points: Points, start: Matrix, batch_size: int, max_iter: int, rng: np.random.Generator
) -> Run:
    """Repeat `minibatch_step`, for at most max_iter passes over the data."""
    X, k = points.X, len(start)
    centroids = fill_empty(points, start)[0][np.newaxis]
    sums, counts = np.zeros(centroids.shape), np.zeros((1, k))
    history: list[float] = []
    smoothed, best, waited = np.inf, np.inf, 0
    for _ in range(max_iter * -(-len(X) // batch_size)):
        rows = rng.integers(len(X), size=batch_size)
        labels = nearest(points, centroids, rows)
        latest = own_squared_distances(X, centroids[0], labels[0], rows).mean()
        smoothed = smoothed + SMOOTHING * (latest - smoothed) if history else latest
        history.append(latest)
        batch_sums, batch_counts = cluster_totals(points, k, labels, rows)
        sums, counts = sums + batch_sums, counts + batch_counts
        centroids = means(points, sums, counts, centroids)
        best, waited = (smoothed, 0) if smoothed < best else (best, waited + 1)
        if waited == PATIENCE:
            break
    return _finish(points, centroids[0], np.array(history), converged=waited == PATIENCE)


def _finish(points: Points, centroids: Matrix, history: Vector, converged: bool) -> Run:
    """End a run that stopped before its labels settled, with no cluster left empty."""
    centroids, labels = fill_empty(points, centroids)
    last = own_squared_distances(points.X, centroids, labels).mean()
    return Run(centroids, labels, np.append(history, last), converged)


def _none_to_fill(points: Points, counts: Vector, centroids: Matrix, labels: Labels) -> bool:
    return bool(counts.all()) or len(new_seeds(points.X, centroids, labels)[0]) == 0


def _relabel(
    points: Points, sums: Array, counts: Matrix, labels: Labels, rows: Indices | None, found: Labels
) -> Vector:
    """Bring the labels and the totals up to date, in place. Returns how many moved in each run."""
    before = labels if rows is None else labels.take(rows, axis=1)
    changed = (found != before).ravel().nonzero()[0]
    run, movers = np.divmod(changed, found.shape[1])
    if len(changed):
        movers = movers if rows is None else rows[movers]
        moves = np.array([before.take(changed), found.take(changed)])
        labels[run, movers] = moves[1]
        transfer(points, sums, counts, movers, (moves + run * counts.shape[1]).T)
    return np.bincount(run, minlength=len(labels))


def _distortions(
    points: Points, sums: Array, counts: Matrix, centroids: Array, labels: Labels
) -> list[float]:
    """Each run's distortion. Where the totals are too coarse to give it, they are renewed too."""
    found = inertias(points, sums, counts, centroids).tolist()
    for run, inertia in enumerate(found):
        if points.has_outliers or inertia < CANCELLED[points.precision] * points.sum_of_squares:
            found[run] = own_squared_distances(points.X, centroids[run], labels[run]).sum()
            exactly = replace(points, precision=np.float64)
            sums[run] = cluster_totals(exactly, counts.shape[1], labels[run : run + 1])[0][0]
    return [inertia / len(points.X) for inertia in found]
