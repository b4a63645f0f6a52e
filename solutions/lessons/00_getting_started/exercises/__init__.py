"""Lesson 00: distances and scaling."""
