"""The code that runs in workers. It must never import the reference or the exercises."""
