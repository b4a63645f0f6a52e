"""Lesson 11: the two steps of EM."""
