"""Lesson 01: the two steps of k-means, its start and its loop."""
