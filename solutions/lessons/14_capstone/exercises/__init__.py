"""Lesson 14: two tasks on simulated data, scored by the quality of the result."""

# All that other lessons bar as ready-made, and that a student has installed.
LIBRARIES = (
    "sklearn",
    *(f"scipy:{name}" for name in ("vq", "kmeans2", "whiten", "pdf", "logpdf", "zscore")),
)
