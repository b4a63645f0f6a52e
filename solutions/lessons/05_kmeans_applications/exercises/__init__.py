"""Lesson 05: a palette, the examples that stand for clusters, and spreading their labels."""
