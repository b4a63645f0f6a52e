"""Lesson 12: linkage, the tree of merges, its cuts, and the adjusted Rand index."""
