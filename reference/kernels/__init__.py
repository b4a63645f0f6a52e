"""The tuned inner loops of the whole algorithms. They trust their input: finite floats."""
