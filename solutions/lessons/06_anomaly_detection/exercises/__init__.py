"""Lesson 06: a Gaussian a feature, and choosing and judging its threshold."""
