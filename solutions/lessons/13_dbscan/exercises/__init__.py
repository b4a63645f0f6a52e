"""Lesson 13: the core points, their clusters and their borders."""
