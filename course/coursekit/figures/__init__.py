"""The lessons' figures: one module a lesson, drawn on the common `canvas`."""
