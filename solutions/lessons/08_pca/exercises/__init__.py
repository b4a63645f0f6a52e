"""Lesson 08: finding the principal directions, going down and back, and how many to keep."""
