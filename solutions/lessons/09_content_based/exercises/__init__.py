"""Lesson 09: the cost of one regression a user, its gradient, and its exact minimum."""
