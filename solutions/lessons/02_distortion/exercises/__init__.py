"""Lesson 02: the distortion, a test of its history, restarts and k-means++."""
