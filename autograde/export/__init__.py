"""What goes back to the LMS: its gradebook file filled in, and the feedback."""
