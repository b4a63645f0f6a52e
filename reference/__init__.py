"""The algorithms of the course, in NumPy.

Each lesson has a module of exercise functions: the model answers, and the oracle for every grade.
"""

from reference.anomaly import (
    estimate_gaussian,
    gaussian_log_density,
    precision_recall_f1,
    select_threshold,
    split_for_anomalies,
)
from reference.applications import propagate_labels, quantize, representatives
from reference.basics import squared_distances, standardize
from reference.choosing_k import best_k_by_silhouette, elbow, silhouette_samples
from reference.collaborative import (
    cofi_cost,
    cofi_gradients,
    normalize_ratings,
    predict_ratings,
    recommend,
    similar_movies,
)
from reference.content_based import content_cost, content_gradient, fit_user
from reference.faster_kmeans import elkan_candidates, minibatch_step, update_bounds
from reference.kmeans import assign_clusters, init_centroids, run_kmeans, update_centroids
from reference.mixtures import responsibilities, update_mixture
from reference.multivariate import (
    estimate_covariance,
    mahalanobis_squared,
    multivariate_log_density,
)
from reference.objective import best_run, distortion, first_increase, kmeans_plus_plus
from reference.pca import choose_components, fit_pca, project, reconstruct

__all__ = [
    "assign_clusters",
    "best_k_by_silhouette",
    "best_run",
    "choose_components",
    "cofi_cost",
    "cofi_gradients",
    "content_cost",
    "content_gradient",
    "distortion",
    "elbow",
    "elkan_candidates",
    "estimate_covariance",
    "estimate_gaussian",
    "first_increase",
    "fit_pca",
    "fit_user",
    "gaussian_log_density",
    "init_centroids",
    "kmeans_plus_plus",
    "mahalanobis_squared",
    "minibatch_step",
    "multivariate_log_density",
    "normalize_ratings",
    "precision_recall_f1",
    "predict_ratings",
    "project",
    "propagate_labels",
    "quantize",
    "recommend",
    "reconstruct",
    "representatives",
    "responsibilities",
    "run_kmeans",
    "select_threshold",
    "silhouette_samples",
    "similar_movies",
    "split_for_anomalies",
    "squared_distances",
    "standardize",
    "update_bounds",
    "update_centroids",
    "update_mixture",
]
