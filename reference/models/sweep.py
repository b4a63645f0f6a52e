"""Scoring a clustering, and comparing values of k."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from reference.choosing_k import elbow
from reference.kernels.silhouette import silhouettes
from reference.models.inputs import Seed, as_labels, as_matrix, check_cluster_count, column_names
from reference.models.kmeans import KMeans, fit_kmeans
from reference.notation import Vector


def silhouette_score(X: ArrayLike, labels: ArrayLike) -> float:
    """The mean of `silhouette_samples`, in linear memory. Labels may be numbers or text.

    >>> round(silhouette_score([[0], [1], [10], [11]], ["low", "low", "high", "high"]), 3)
    0.9
    """
    X = as_matrix(X, keep_float32=True)
    names, codes = np.unique(as_labels(labels, len(X), "labels"), return_inverse=True)
    if len(names) < 2:
        raise ValueError("labels name only one cluster: a silhouette needs two or more")
    return float(silhouettes(X, codes).mean())


@dataclass(frozen=True, eq=False)
class Sweep:
    ks: Vector  # increasing
    distortions: Vector
    silhouettes: Vector  # NaN where there is only one cluster
    models: dict[int, KMeans]

    @property
    def elbow_k(self) -> int:
        if len(self.ks) < 3:
            raise ValueError("an elbow needs three points: sweep over more values of k")
        return elbow(self.ks, self.distortions)

    @property
    def silhouette_k(self) -> int:
        if np.isnan(self.silhouettes).all():
            raise ValueError("no k gave two clusters: sweep over a larger k, on rows that differ")
        return int(self.ks[np.nanargmax(self.silhouettes)])


def sweep_k(X: ArrayLike, ks: Iterable[int], n_init: int = 10, rng: Seed = None) -> Sweep:
    """Fit k-means for each k, and score each fit by its distortion and its silhouette.

    >>> sweep = sweep_k([[0], [1], [10], [11], [20], [21]], range(1, 6), rng=0)
    >>> sweep.silhouette_k, sweep.models[3].inertia
    (3, 1.5)
    """
    X, columns = as_matrix(X), column_names(X)
    ks, rng = list(ks), np.random.default_rng(rng)
    if not ks:
        raise ValueError("ks is empty: give the values of k to try, such as range(1, 10)")
    for k in ks:
        check_cluster_count(k, len(X))
    models = {
        int(k): replace(fit_kmeans(X, k, n_init=n_init, rng=rng), columns=columns)
        for k in sorted(set(ks))
    }
    distortions = [model.history[-1] for model in models.values()]
    scores = [
        silhouette_score(X, model.labels) if np.ptp(model.labels) > 0 else np.nan
        for model in models.values()
    ]
    return Sweep(np.array(list(models)), np.array(distortions), np.array(scores), models)
