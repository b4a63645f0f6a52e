"""Lesson 03: the elbow, the silhouette, and choosing k by it."""
