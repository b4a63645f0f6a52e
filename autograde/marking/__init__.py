"""What a person marks with."""
