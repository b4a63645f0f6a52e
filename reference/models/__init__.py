"""The whole algorithms: each checks its input, fits, and returns a frozen model."""
