"""Lesson 10: learning features and tastes together, and recommending with them."""
