"""Lesson 07: the covariance matrix, and the distance and density that it defines."""
