"""Lesson 04: Elkan's test, its bounds, and a mini-batch step."""
