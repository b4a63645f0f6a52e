"""Answers to lesson 14 that earn full points. benchmarks/capstone.py has weaker ones."""

from .exercises.faults import detect_faults
from .exercises.segments import find_segments


def detect_faults__odd(X_train, X_val, y_val, X_test):
    print("scoring")
    return [[score] for score in detect_faults(X_train, X_val, y_val, X_test)]


def find_segments__odd(X):
    print("clustering")
    return 7.0 + 10 * find_segments(X)[:, None]
