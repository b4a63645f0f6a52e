"""Runs of k-means from given starts: exact, or by mini-batches."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from reference.kernels.assigners import Assigner
from reference.kernels.blocks import pick, row_blocks, squared_norms, thin_product
from reference.kernels.nearest import Points, nearest, own_squared_distances
from reference.notation import Array, Indices, Labels, Matrix, Vector

SHARED_CELLS = 2**18  # runs go in step while their distances together are fewer than this
STALLED = 5e-5  # an iteration that lowers the distortion by less than this share of it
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
    """The result of `run_kmeans` from the best of the starts, which are (runs, k, n).

    Most iterations of a long run change almost nothing. So the starts are compared once they have
    stalled, and only the best one goes on to the end.
    """
    together = max(1, SHARED_CELLS // (len(points.X) * starts.shape[1]))
    groups = np.split(starts, range(together, len(starts), together))
    best = least_distortion(
        run
        for group in groups
        for run in run_in_step(points, group, assigner, max_iter, until_stalled=len(groups) > 1)
    )
    remaining = max_iter - (len(best.history) - 1)
    if best.converged or remaining == 0:
        return best
    (rest,) = run_in_step(points, best.centroids[np.newaxis], assigner, remaining)
    return replace(rest, history=np.append(best.history[:-1], rest.history))


def run_in_step(
    points: Points, centroids: Array, assigner: Assigner, max_iter: int, until_stalled: bool = False
) -> Iterator[Run]:
    """Iterate until no run changes, with work only for the examples that change cluster."""
    X, (runs, k, _) = points.X, centroids.shape
    labels, reassign = assigner(points, centroids)
    totals = _cluster_totals(points, k, labels)
    falls = []  # in each run's inertia, one row an iteration
    lengths = np.ones(runs, dtype=int)  # each run's iterations, up to the first with no change
    for _ in range(max_iter):
        previous, centroids = centroids, _means(points, totals, centroids)
        squared_shifts = np.square(centroids - previous).sum(axis=2)
        falls.append((totals[:, :, -1] * squared_shifts).sum(axis=1))

        rows, found = reassign(centroids, np.sqrt(squared_shifts), labels)
        before = labels.take(rows, axis=1)
        changed = (found != before).ravel().nonzero()[0]
        if len(changed) == 0:
            break
        run, column = np.divmod(changed, len(rows))
        movers, joined, left = rows[column], found.take(changed), before.take(changed)
        labels[run, movers] = joined
        lengths[run] = len(falls) + 1
        falls[-1] += _transfer(points, centroids, totals, movers, run * k + left, run * k + joined)
        if until_stalled and np.all(falls[-1] < STALLED * _rough_inertias(X, centroids, labels)):
            break

    for run, run_falls in enumerate(np.transpose(falls)):
        # Adding the falls back onto the last inertia gives the earlier ones, and nothing cancels.
        inertia = own_squared_distances(X, centroids[run], labels[run]).sum()
        history = np.append(run_falls[: lengths[run]], inertia)[::-1].cumsum()[::-1] / len(X)
        yield Run(centroids[run], labels[run], history, converged=lengths[run] <= len(falls))


def run_minibatch(
    points: Points, start: Matrix, batch_size: int, max_iter: int, rng: np.random.Generator
) -> Run:
    """Repeat `minibatch_step`, for at most max_iter passes over the data."""
    X, k = points.X, len(start)
    centroids, totals = start[np.newaxis], np.zeros((1, k, X.shape[1] + 1))
    history: list[float] = []
    smoothed, best, waited = np.inf, np.inf, 0
    for _ in range(max_iter * -(-len(X) // batch_size)):
        rows = rng.integers(len(X), size=batch_size)
        labels = nearest(points, centroids, rows)[0]
        latest = own_squared_distances(X, centroids[0], labels[0], rows).mean()
        smoothed = smoothed + SMOOTHING * (latest - smoothed) if history else latest
        history.append(latest)
        totals += _cluster_totals(points, k, labels, rows)
        centroids = _means(points, totals, centroids)
        best, waited = (smoothed, 0) if smoothed < best else (best, waited + 1)
        if waited == PATIENCE:
            break
    labels = nearest(points, centroids)[0]
    history.append(own_squared_distances(X, centroids[0], labels[0]).mean())
    return Run(centroids[0], labels[0], np.array(history), converged=waited == PATIENCE)


def _rough_inertias(X: Matrix, centroids: Array, labels: Labels) -> Vector:
    """Each run's inertia, judged from a sample."""
    step, each_run = 1 + len(X) // 64, np.arange(len(labels))[:, np.newaxis]
    residuals = X[::step] - centroids[each_run, labels[:, ::step]]
    return step * np.square(residuals).sum(axis=(1, 2))


def _cluster_totals(points: Points, k: int, labels: Labels, rows: Indices | None = None) -> Array:
    """[Σ (x − origin), count] for each cluster of each run: (runs, k, n + 1)."""
    (runs, count), n = labels.shape, points.X.shape[1]
    totals = np.zeros((runs * k, n + 1))
    clusters = labels + k * np.arange(runs)[:, np.newaxis]
    for block in row_blocks(count, max(runs * k, n)):
        examples = pick(points.X, rows, block)
        members = np.zeros((runs * k, len(examples)))
        members[clusters[:, block], np.arange(len(examples))] = 1
        totals += _weighted_totals(points, members, examples)
    return totals.reshape(runs, k, n + 1)


def _transfer(
    points: Points, centroids: Array, totals: Array, movers: Indices, left: Labels, joined: Labels
) -> Vector:
    """Move examples between clusters' totals, in place. Returns the fall in each run's inertia.

    left and joined count the clusters through all the runs: run · k + label.
    """
    runs, k, n = centroids.shape
    centroids, falls = centroids.reshape(-1, n), np.zeros(runs)
    for block in row_blocks(len(movers), max(runs * k, n)):
        examples, old, new = pick(points.X, movers, block), left[block], joined[block]
        signs, columns = np.zeros((runs * k, len(examples))), np.arange(len(examples))
        signs[old, columns], signs[new, columns] = -1, 1
        totals += _weighted_totals(points, signs, examples).reshape(totals.shape)
        gains = squared_norms(centroids.take(old, axis=0) - examples)
        gains -= squared_norms(centroids.take(new, axis=0) - examples)
        falls += np.bincount(old // k, gains, runs)
    return falls


def _weighted_totals(points: Points, weights: Matrix, examples: Matrix) -> Matrix:
    """weights @ [x − origin, 1]: a product is NumPy's fastest way to add rows up by cluster."""
    terms = np.empty((len(examples), examples.shape[1] + 1))
    np.subtract(examples, points.origin, out=terms[:, :-1])
    terms[:, -1] = 1
    return thin_product(weights, terms)


def _means(points: Points, totals: Array, centroids: Array) -> Array:
    """Each cluster's mean, or its old centroid if it is empty."""
    sums, counts = totals[:, :, :-1], totals[:, :, -1:]
    # Dividing last makes the mean of whole numbers exact, so ties break as in `run_kmeans`.
    return np.divide(sums + counts * points.origin, counts, out=centroids.copy(), where=counts > 0)
