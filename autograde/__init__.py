"""The instructor's side of the course: building the notebooks and grading them."""
